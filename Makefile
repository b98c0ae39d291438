# Shortcuts for the CMake presets. Unlike plain CMake, they first install the Debian packages that are missing.
# docs/contributing.md describes each target. ARGS goes to the program that a target runs.

configure = cmake --preset $(1) --log-level=WARNING $(CMAKE_FLAGS)

.PHONY: build run test bench figures sanitize lint format clean build-packages figures-packages lint-packages
.NOTPARALLEL:

build: build-packages
	$(call configure,release)
	cmake --build --preset release

run: build-packages
	$(call configure,release)
	cmake --build --preset release --target bin/carom
	build/release/bin/carom run $(ARGS)

test: build
	ctest --preset release $(ARGS)

bench: build-packages
	$(call configure,release)
	cmake --build --preset release --target carom_benchmarks
	build/release/bin/carom_benchmarks --benchmark_counters_tabular=true $(ARGS)

figures: build-packages figures-packages
	$(call configure,release)
	cmake --build --preset release --target bin/carom
	/usr/bin/python3 -B benchmarks/figures/draw.py build/release/bin/carom docs/figures $(ARGS)

sanitize: build-packages
	$(call configure,sanitize)
	cmake --build --preset sanitize
	ctest --preset sanitize $(ARGS)

lint: build-packages lint-packages
	.ci/lint.py $(ARGS)

format: lint-packages
	.ci/lint.py --format $(ARGS)

clean:
	rm -rf build

build-packages figures-packages lint-packages:
	@cmake/install-packages.sh $(@:-packages=)
