# Shortcuts for the CMake presets. On Debian and Ubuntu, each installs the packages it lacks.
#
#   make            build/favilla, and the libraries in build/lib
#   make demo       draws the campfire
#   make package    writes a .deb and a tarball to build/package; `make package-test` tries them
#   make examples   builds the programs of examples/ in build/examples
#   make range      plays the shooting range of examples/range
#   make test       runs the tests
#   make slow       runs the long ones: compute shaders, LÖVE, the soak and the largest limits
#   make sanitize   runs them under AddressSanitizer and UndefinedBehaviorSanitizer
#   make tsan       runs those that start threads under ThreadSanitizer
#   make fuzz       runs the fuzzers briefly; FUZZ=godot MINUTES=10 searches with one
#   make coverage   fails if the tests run under 95% of the core's lines
#   make bench      runs the benchmarks, with osgParticle, Godot and three.js beside them
#   make web        builds the npm package in web/
#   make features   times every feature, and rewrites those tables in docs/performance.md
#   make editor     builds the editor in web/editor/dist, and serves it
#   make web-test   tests the package and the editor, in Node.js and Chromium
#   make cross      compares the bits that GCC, Clang, 64-bit Arm and Windows give
#   make godot      compares imported scenes with the same in Godot 3; GODOT=corpus for real ones
#   make docs       rewrites docs/reference.md and schema/effect.schema.json
#   make gallery    redraws the pictures of docs/gallery.md
#   make lint       clang-format, clang-tidy, shellcheck, luacheck, tsc and eslint
#   make format     rewrites the code with clang-format
#   make clean      removes build/
#
# CMAKE_FLAGS goes to CMake, as in `make CMAKE_FLAGS=-DFAVILLA_WERROR=ON`.

BUILD_PACKAGES := cmake gcc libc6-dev pkg-config libjansson-dev libepoxy-dev libglfw3-dev \
	libstb-dev libwebp-dev libplist-dev libexpat1-dev libtiff-dev nettle-dev zlib1g-dev \
	libassimp-dev libyaml-dev libxxhash-dev
DRAW_PACKAGES := libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri libgles2 libopengl0
TEST_BUILD_PACKAGES := libcmocka-dev glslang-tools libsdl2-dev
TEST_PACKAGES := $(BUILD_PACKAGES) $(TEST_BUILD_PACKAGES) $(DRAW_PACKAGES) locales xvfb xauth \
	xdotool python3-jsonschema
CLANG_PACKAGES := clang libclang-rt-dev lld llvm
# Node.js's own packages include npm, and conflict with Debian's.
NODE_PACKAGES := $(if $(shell command -v npm),,nodejs npm)
BENCH_BUILD_PACKAGES := $(BUILD_PACKAGES) g++ libopenscenegraph-dev
BENCH_PACKAGES := $(BENCH_BUILD_PACKAGES) godot3-server jq
CROSS_PACKAGES := cmake gcc libc6-dev pkg-config libjansson-dev clang \
	$(if $(filter x86_64,$(shell uname -m)),gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user \
	gcc-mingw-w64-x86-64-win32 libepoxy-dev wine64)
WEB_PACKAGES := cmake $(NODE_PACKAGES) clang lld wasi-libc libclang-rt-dev-wasm32
LINT_PACKAGES := $(BENCH_BUILD_PACKAGES) $(TEST_BUILD_PACKAGES) clang-format clang-tidy shellcheck \
	lua-check mingw-w64-x86-64-dev
SLOW_PACKAGES := $(TEST_PACKAGES) love
GODOT_PACKAGES := $(TEST_PACKAGES) godot3-runner
BROWSER_PACKAGES := $(DRAW_PACKAGES) chromium-headless-shell
PACKING_PACKAGES := dpkg-dev file
PACKAGE_TEST_PACKAGES := $(DRAW_PACKAGES) g++ git libsdl2-dev

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CODE_FOLDERS := include src tools tests bench examples web/wasm
CODE = $(shell find $(CODE_FOLDERS) -name '*.[ch]' -o -name '*.cpp')
SCRIPTS = .ci/run $(shell find scripts $(CODE_FOLDERS) -name '*.sh')
# How many states the static analyser may explore in one function. This is Clang's own default.
ANALYZER_STATES ?= 225000
ANALYZER_FLAGS := $(addprefix -extra-arg=,-Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_STATES))

MAKEFLAGS += --no-print-directory
NEED := @sh scripts/install-packages.sh
CONFIGURE := cmake --log-level=WARNING $(CMAKE_FLAGS) --preset
BUILD := cmake --build --parallel $(JOBS) --preset

.PHONY: all examples range package package-test web editor web-test demo test slow sanitize tsan fuzz coverage \
	cross godot docs gallery bench features lint ci-packages format clean
.NOTPARALLEL:

all:
	$(NEED) $(BUILD_PACKAGES)
	$(CONFIGURE) release
	$(BUILD) release

package: all
	$(NEED) $(PACKING_PACKAGES)
	rm -f build/package/*.deb build/package/*.tar.gz
	cpack --config build/CPackConfig.cmake

package-test: package
	$(NEED) $(PACKAGE_TEST_PACKAGES)
	@JOBS=$(JOBS) sh scripts/package-check.sh build/package

examples:
	$(NEED) $(BUILD_PACKAGES) $(DRAW_PACKAGES) libsdl2-dev
	$(CONFIGURE) release -DFAVILLA_EXAMPLES=ON
	$(BUILD) release

range: examples
	build/examples/example_range

demo: all
	$(NEED) $(DRAW_PACKAGES)
	build/favilla render effects/campfire.json -o build/campfire.png
	@echo "The picture is $(CURDIR)/build/campfire.png"
	@echo "To see it move: build/favilla view effects/campfire.json"

test sanitize tsan:
	$(NEED) $(TEST_PACKAGES) $(if $(filter sanitize,$@),$(CLANG_PACKAGES))
	$(CONFIGURE) $@
	$(BUILD) $@
	ctest --parallel $(JOBS) --preset $@

fuzz:
	$(NEED) $(TEST_PACKAGES) $(CLANG_PACKAGES)
	$(CONFIGURE) sanitize
	$(BUILD) fuzz
	sh scripts/fuzz.sh build/sanitize/tests/fuzz $(FUZZ)

coverage:
	$(NEED) $(TEST_PACKAGES) $(CLANG_PACKAGES)
	$(CONFIGURE) coverage
	$(BUILD) coverage
	rm -rf build/coverage/counts
	ctest --parallel $(JOBS) --preset coverage
	sh scripts/coverage.sh build/coverage

slow:
	$(NEED) $(SLOW_PACKAGES)
	$(CONFIGURE) test
	$(BUILD) test
	ctest --parallel $(JOBS) --preset slow

cross:
	$(NEED) $(CROSS_PACKAGES)
	@JOBS=$(JOBS) CMAKE_FLAGS='$(CMAKE_FLAGS)' sh scripts/cross-check.sh

godot:
	$(NEED) $(GODOT_PACKAGES)
	$(CONFIGURE) test
	$(BUILD) test --target test_godot_judge
	build/tests/import/godot/test_godot_judge $(GODOT)

docs: all
	build/tools/reference/favilla_reference >docs/reference.md
	build/tools/reference/favilla_json_schema tools/reference/values.schema.json \
		>schema/effect.schema.json

gallery: all
	$(NEED) $(DRAW_PACKAGES) imagemagick
	sh scripts/gallery.sh build/favilla

bench: web
	$(NEED) $(BENCH_PACKAGES)
	$(CONFIGURE) bench
	$(BUILD) bench
	node web/bench/particles.js

web/node_modules: web/package-lock.json
	$(NEED) $(WEB_PACKAGES)
	npm --prefix web ci --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error

web: web/node_modules
	$(NEED) $(WEB_PACKAGES)
	npm --prefix web run --silent bindings
	cmake --log-level=WARNING $(CMAKE_FLAGS) -S web/wasm -B build/wasm --toolchain toolchain.cmake
	cmake --build build/wasm --parallel $(JOBS)
	npm --prefix web run --silent build

features:
	$(NEED) $(BENCH_BUILD_PACKAGES)
	$(CONFIGURE) bench
	$(BUILD) bench --target run_bench_features

editor: web
	npm --prefix web run --silent editor

web-test: all web
	$(NEED) $(BROWSER_PACKAGES)
	npm --prefix web test --silent
	npm --prefix web run --silent editor:test

lint: web
	$(NEED) $(LINT_PACKAGES)
	@clang-format --dry-run --Werror $(CODE)
	shellcheck $(SCRIPTS)
	luacheck --quiet examples tests
	npm --prefix web run --silent lint
	clang-tidy -quiet -p build/wasm web/wasm/*.c
	clang-tidy -quiet src/json/disk_windows.c tests/cross/windows_files.c -- \
		--target=x86_64-w64-mingw32 -Iinclude -Isrc
	$(CONFIGURE) lint
	run-clang-tidy -quiet -j $(JOBS) -p build/lint $(ANALYZER_FLAGS) >build/lint/log 2>&1 || \
		{ grep -v -e 'clang-tidy.* -p' -e 'warnings generated' build/lint/log; exit 1; }

# All at once, since only one installation can run at a time.
ci-packages:
	$(NEED) $(sort $(SLOW_PACKAGES) $(GODOT_PACKAGES) $(BROWSER_PACKAGES) $(PACKING_PACKAGES) \
		$(PACKAGE_TEST_PACKAGES) $(CLANG_PACKAGES) $(CROSS_PACKAGES) $(WEB_PACKAGES) $(LINT_PACKAGES))

format:
	$(NEED) clang-format
	@clang-format -i $(CODE)

clean:
	rm -rf build
