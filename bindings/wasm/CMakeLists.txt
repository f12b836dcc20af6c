# attacca.wasm, the module inside the npm package. web/player/src/exports.ts lists the same names.
set(exports malloc free atc_status_text)
foreach(call render play goto stinger stop stop_now pause resume reset_resume at
    cancel_timed set set_now set_label get set_volume set_layer save restore)
  list(APPEND exports atc_player_${call})
endforeach()
foreach(call render play pause stop stop_now at switch_section set_layer set_layer_gain
    set_tempo set_swing)
  list(APPEND exports atc_arrangement_${call})
endforeach()
list(TRANSFORM exports PREPEND LINKER:--export=)

add_executable(attacca_wasm bridge.c player.c arrangement.c)
attacca_compile_settings(attacca_wasm)
set_target_properties(attacca_wasm PROPERTIES OUTPUT_NAME attacca SUFFIX .wasm
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(attacca_wasm PRIVATE attacca::sequencing_static)
# With -O0 here, clang leaves alone any wasm-opt that it finds.
target_link_options(attacca_wasm PRIVATE -O0 -mexec-model=reactor ${exports} LINKER:--export-dynamic
  LINKER:--import-undefined LINKER:--strip-all LINKER:--stack-first LINKER:-z,stack-size=524288)
