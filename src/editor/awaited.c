// Stands in for the engine, the bake and arrangements in a build that lacks them.
// NOLINTBEGIN
#include "attacca/arrangement.h"
#include "bake/bake.h"
#include "engine/engine.h"
#pragma GCC diagnostic ignored "-Wunused-parameter"
__attribute__((weak)) atc_status
atc_engine_create(const atc_song *song, const atc_engine_options *options, atc_engine **engine) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) void atc_engine_destroy(atc_engine *engine) {
}
__attribute__((weak)) atc_music *atc_engine_music(atc_engine *engine) {
    return NULL;
}
__attribute__((weak)) void atc_engine_attach(atc_engine *engine, atc_player *player) {
}
__attribute__((weak)) atc_status atc_engine_set_song(atc_engine *engine, const atc_song *song) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) atc_status atc_engine_seek(atc_engine *engine, double tick) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) atc_status atc_engine_play(atc_engine *engine) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) atc_status atc_engine_stop(atc_engine *engine) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) atc_status atc_engine_send(atc_engine *engine, const char *track,
                                                 const atc_message *message) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) atc_engine_state atc_engine_get_state(atc_engine *engine) {
    return (atc_engine_state){0};
}
__attribute__((weak)) void atc_engine_take_peaks(atc_engine *engine, int32_t track,
                                                 float peaks[static 2]) {
}
__attribute__((weak)) atc_file_hashes *atc_file_hashes_create(const atc_host *host) {
    return NULL;
}
__attribute__((weak)) void atc_file_hashes_destroy(atc_file_hashes *hashes) {
}
__attribute__((weak)) bool atc_bake_output(const atc_song *song, const atc_bake_request *request,
                                           char path[static PATH_MAX]) {
    return false;
}
__attribute__((weak)) atc_status atc_bake(const atc_song *song, const atc_bake_request *request,
                                          atc_bake_report *report) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) bool atc_bake_is_current(const atc_song *song,
                                               const atc_bake_request *request) {
    return false;
}
__attribute__((weak)) atc_status atc_project_parse(const char *text, size_t size,
                                                   const atc_host *host, atc_project **project) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) atc_status atc_project_write(const atc_project *project, char *text,
                                                   size_t capacity, size_t *length) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) void atc_project_close(atc_project *project) {
}
__attribute__((weak)) atc_status atc_project_def_sized(const atc_project *project,
                                                       atc_project_def *def, size_t size) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) atc_status atc_project_layer_sized(const atc_project *project, int32_t index,
                                                         atc_project_layer *layer, size_t size) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) atc_status atc_project_section_sized(const atc_project *project,
                                                           int32_t index,
                                                           atc_project_section *section,
                                                           size_t size) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) atc_status atc_arrangement_create(atc_project *project,
                                                        const atc_arrangement_options *options,
                                                        atc_arrangement **arrangement) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) void atc_arrangement_destroy(atc_arrangement *arrangement) {
}
__attribute__((weak)) void atc_arrangement_render(atc_arrangement *arrangement, float *out,
                                                  size_t frames) {
}
__attribute__((weak)) atc_status atc_arrangement_play(atc_arrangement *arrangement) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) atc_status atc_arrangement_pause(atc_arrangement *arrangement) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) atc_status atc_arrangement_stop(atc_arrangement *arrangement) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) atc_status atc_arrangement_stop_now(atc_arrangement *arrangement) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) atc_status atc_arrangement_switch_section(atc_arrangement *arrangement,
                                                                const char *section,
                                                                const atc_change *change) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) atc_status atc_arrangement_set_layer(atc_arrangement *arrangement,
                                                           const char *layer, bool enabled,
                                                           const atc_change *change) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) atc_status atc_arrangement_set_layer_gain(atc_arrangement *arrangement,
                                                                const char *layer, double gain,
                                                                const atc_change *change) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) atc_status atc_arrangement_set_tempo(atc_arrangement *arrangement,
                                                           double bpm) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) atc_status atc_arrangement_capture(atc_arrangement *arrangement,
                                                         atc_project **project) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) bool atc_arrangement_poll_sized(atc_arrangement *arrangement,
                                                      atc_arrangement_event *event, size_t size) {
    return false;
}
__attribute__((weak)) atc_status atc_arrangement_state_sized(atc_arrangement *arrangement,
                                                             atc_arrangement_state *state,
                                                             size_t size) {
    return ATC_UNSUPPORTED;
}
__attribute__((weak)) bool atc_arrangement_pending_sized(atc_arrangement *arrangement,
                                                         int32_t index,
                                                         atc_arrangement_event *change,
                                                         size_t size) {
    return false;
}
// NOLINTEND
