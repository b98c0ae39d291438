# Shortcuts for the CMake presets. Unlike plain CMake, they first install the Debian packages that are missing.
# docs/contributing.md describes each target. ARGS goes to the program that a target runs.

configure = cmake --preset $(1) --log-level=WARNING $(CMAKE_FLAGS)
as_root = $$([ $$(id -u) = 0 ] || echo sudo)

.PHONY: build run install test test-aarch64 package reference bench figures profile stress sanitize race fuzz lint format clean
.NOTPARALLEL:

build: build-packages
	$(call configure,release)
	cmake --build --preset release

run: build-packages
	$(call configure,release)
	cmake --build --preset release --target bin/carom
	build/release/bin/carom run --view build/run.html $(ARGS)
	@echo "Open build/run.html in a browser to see the run."

install: build-packages
	$(call configure,release)
	cmake --build --preset release --target carom_products
	$(if $(PREFIX),,$(as_root)) cmake --install build/release $(if $(PREFIX),--prefix $(PREFIX))

test: test-packages build
	ctest --preset release $(ARGS)

test-aarch64:
	dpkg --print-foreign-architectures | grep -qx arm64 || $(as_root) dpkg --add-architecture arm64
	@cmake/install-packages.sh build aarch64
	cmake -B build/aarch64 -G Ninja --toolchain cmake/aarch64.cmake -DCAROM_BUILD_IO=OFF -DCAROM_BUILD_APPS=OFF \
	    -DCAROM_BUILD_BENCHMARKS=OFF -DCAROM_BUILD_MPI=OFF -DCAROM_UNITY_BUILD=ON
	cmake --build build/aarch64 --target golden_digests dynamics_tests generate_tests
	ctest --test-dir build/aarch64 --output-on-failure -j 2 -R '^(golden|dynamics|generate)$$'

package: build package-packages
	cd build/release && cpack

reference: reference-packages
	mkdir -p build && doxygen docs/Doxyfile

bench: build-packages peers-packages
	$(call configure,release)
	cmake --build --preset release --target carom_benchmarks
	build/release/bin/carom_benchmarks --benchmark_counters_tabular=true $(ARGS)

figures: build-packages peers-packages figures-packages
	$(call configure,release)
	cmake --build --preset release --target bin/carom bin/carom-mpi carom_benchmarks carom_python \
	  mechanics_tests experiments_tests
	/usr/bin/python3 -B benchmarks/figures/draw.py build/release docs $(ARGS)

# Without ARGS, sixty searches of a million balls.
PROFILE = build/profile
profile: build-packages profile-packages
	$(call configure,release)
	cmake --build --preset release --target bin/carom
	mkdir -p $(PROFILE)
	build/release/bin/carom generate uniform -o $(PROFILE)/uniform.npy
	perf record -q -e cpu-clock -g -o $(PROFILE)/perf.data build/release/bin/carom \
	    $(or $(ARGS),contacts $(PROFILE)/uniform.npy --repeat 60)
	/usr/bin/python3 -B benchmarks/figures/flame_graph.py $(PROFILE)/perf.data $(PROFILE)/flame.svg

stress: build-packages
	$(call configure,release)
	cmake --build --preset release --target long_run_tests stress_tests mixed_tests mpi_tests
	build/release/bin/long_run_tests
	tests/stress/run.py build/release/bin/stress_tests build/release/bin/mixed_tests \
	    "mpirun --allow-run-as-root --oversubscribe -n 2 build/release/bin/mpi_tests --gtest_filter=*Mixed*" $(ARGS)

race: build-packages
	$(call configure,race)
	cmake --build --preset race
	ctest --preset race $(ARGS)

sanitize: build-packages test-packages sanitize-packages
	$(call configure,sanitize)
	cmake --build --preset sanitize
	ctest --preset sanitize $(ARGS)

FUZZERS = readers meshes scenes checkpoints resumes outputs
more_seeds_readers = tests/io/samples
more_seeds_meshes = tests/io/samples
more_seeds_scenes = tests/compatibility/programs/files tests/fuzz/seeds/resumes
more_seeds_resumes = tests/compatibility/programs/files
# The dictionary is the short strings of the parsers, which a fuzzer would take hours to guess.
fuzz: build-packages sanitize-packages
	$(call configure,fuzz)
	cmake --build build/fuzz --target $(addprefix fuzz_,$(FUZZERS))
	grep -rhoE '"[A-Za-z_<][A-Za-z0-9_ <>=:.-]{0,30}"' lib/src/io lib/src/options | sort -u >build/fuzz/words
	$(foreach name,$(FUZZERS),mkdir -p build/fuzz/$(name) && CAROM_SIMD=avx2 build/fuzz/bin/fuzz_$(name) \
	    -artifact_prefix=build/fuzz/ -dict=build/fuzz/words -timeout=20 -max_len=8192 -mutate_depth=3 -max_total_time=300 $(ARGS) \
	    build/fuzz/$(name) tests/fuzz/seeds/$(name) $(more_seeds_$(name)) </dev/null && ) true

lint: build-packages lint-packages
	.ci/lint.py $(ARGS)

format: lint-packages
	.ci/lint.py --format $(ARGS)

clean:
	rm -rf build

%-packages:
	@cmake/install-packages.sh $*
