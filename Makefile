# Short commands over CMake. Each installs the packages that it lacks; docs/building.md has more.

BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=
SETUP ?= scripts/setup

MAKEFLAGS += --no-print-directory
configure = cmake -S . -B "$(BUILD)" --log-level=NOTICE $(CMAKE_FLAGS)
compile = cmake --build "$(BUILD)" --parallel $(JOBS) --target
bake_demo = mkdir -p "$(BUILD)/demo" && "$(BUILD)/attacca" bake demo/demo.msong -o "$(BUILD)/demo/demo.mmusic"
c_folders = $(wildcard include src tests bench fuzz examples bindings soak)
c_files = find $(c_folders) -name '*.[ch]'

.PHONY: all demo test bench soak install deb web web-demo two-files platforms format lint clean
.NOTPARALLEL:

all:
	@$(SETUP) build
	@$(configure)
	@$(compile) attacca_product

demo: all
	$(bake_demo)
	$(BUILD)/attacca play $(BUILD)/demo/demo.mmusic --script demo/demo.script \
		--fallback $(BUILD)/demo/demo.wav

test:
	@$(SETUP) test
	@$(configure)
	@$(compile) all attacca_check_floors
	@ctest --test-dir "$(BUILD)" --parallel $(JOBS) --output-on-failure --no-tests=error
	@if grep '^\[  SKIPPED \] [a-z]' "$(BUILD)/Testing/Temporary/LastTest.log"; then \
		echo "Those tests were skipped: see \"Test data\" in docs/building.md."; fi

bench:
	@$(SETUP) bench
	@$(configure)
	@$(compile) attacca_benchmarks attacca
	@for source in $(wildcard bench/bench_*.c); do "$(BUILD)/$${source%.c}" || exit; done
	@ATTACCA_BUILD="$(abspath $(BUILD))" node web/editor/tests/bench.js

soak:
	@$(SETUP) test
	@$(configure)
	@$(compile) soak
	"$(BUILD)/tests/soak" $(SOAK_FLAGS)

install: all
	cmake --install "$(BUILD)" --prefix "$(PREFIX)"

deb: all
	@$(SETUP) deb
	cd "$(BUILD)" && cpack

web: all
	@$(SETUP) web
	@cmake -S . -B "$(BUILD)/wasm" --log-level=NOTICE --toolchain cmake/toolchains/wasm.cmake \
		--no-warn-unused-cli -DATTACCA_RUNTIME_ONLY=ON $(CMAKE_FLAGS)
	@cmake --build "$(BUILD)/wasm" --parallel $(JOBS)
	$(bake_demo)
	node web/player/build.js "$(BUILD)/wasm/attacca.wasm" "$(BUILD)/npm"
	"$(BUILD)/attacca" pack "$(BUILD)/demo/demo.mmusic" -o "$(BUILD)/demo/demo.mpack"
	node web/demo/build.js "$(BUILD)"/npm/*.tgz "$(BUILD)/demo/demo.mpack" "$(BUILD)/web-demo"

web-demo: web
	web/node_modules/.bin/esbuild --servedir="$(BUILD)/web-demo" --serve=127.0.0.1:8000

two-files:
	@$(SETUP) scripts
	scripts/amalgamate "$(BUILD)/two-files/attacca"

platforms: all
	@$(SETUP) platforms
	JOBS=$(JOBS) tests/platform/run "$(BUILD)"

format:
	@$(SETUP) lint
	$(c_files) | xargs clang-format -i
	npm --prefix web run --silent format
	scripts/reference >docs/api.md

# The largest files go first, so that no core waits at the end.
lint:
	@$(SETUP) lint test bench
	@$(configure)
	$(c_files) | xargs clang-format --dry-run --Werror
	npm --prefix web run --silent lint
	$(c_files) | grep '\.c$$' | xargs ls -S | xargs -P $(JOBS) -n 1 \
		clang-tidy -p "$(BUILD)" --quiet --extra-arg=-fno-caret-diagnostics
	for script in abi amalgamate reference; do \
		mypy --strict --cache-dir="$(BUILD)/mypy" scripts/$$script || exit; done
	scripts/reference | diff docs/api.md - || { echo "Run make format."; exit 1; }

clean:
	rm -rf "$(BUILD)"
