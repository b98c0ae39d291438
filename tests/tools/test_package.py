"""Builds the README's program outside the checkout, in each way that docs/guide/embedding.md gives."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from samples import ROOT, samples, split_includes

BUILD = Path(os.environ["CAROM"]).parents[1]
GOLDEN = (ROOT / "tests/package/golden.txt").read_text()
FIND_PACKAGE, ADD_SUBDIRECTORY, FETCH_CONTENT = samples("docs/guide/embedding.md", "cmake")
CORE_PACKAGE = FIND_PACKAGE.replace(" COMPONENTS io", "").replace(" carom::io", "")
ONLY_THE_CORE = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ["fmt", "GTest", "ZLIB", "MPI"]]
# Only the best instruction set is run here, and each other one would be compiled for nothing.
FEWER_KERNELS = "-DHWY_BROKEN_TARGETS=HWY_SSE4+HWY_AVX3_DL"


def run(*words, **options):
    outcome = subprocess.run(words, capture_output=True, text=True, **options)
    if outcome.returncode != 0:
        raise AssertionError(f"{shlex.join(map(str, words))}\n{outcome.stdout}{outcome.stderr}")
    return outcome.stdout


class Host(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.program = self.folder / "app.cpp"
        self.program.write_text(samples("README.md", "cpp")[0])

    def install(self, build):
        """To one place, and then moved to another."""
        run("cmake", "--install", build, "--prefix", self.folder / "first")
        return (self.folder / "first").rename(self.folder / "moved")

    def check_host(self, name, lines, *options):
        source = self.folder / name
        shutil.copytree(ROOT / "tests/package", source, dirs_exist_ok=True)
        (source / "way.cmake").write_text(lines)
        run("cmake", "-S", source, "-B", source / "build", "-GNinja", f"-DPROGRAM={self.program}",
            "-DCAROM_WAY=way.cmake", *options)
        run("cmake", "--build", source / "build")
        self.assertEqual(run(source / "build/app", cwd=self.folder), "0 touches 1\n")
        self.assertEqual(run(source / "build/digests"), GOLDEN)
        return source / "build"

    def check_pkg_config(self, prefix, package, compiler, source):
        """Returns what the program prints."""
        folder = next(prefix.glob("**/pkgconfig"))
        environment = {**os.environ, "PKG_CONFIG_PATH": str(folder), "LD_LIBRARY_PATH": str(folder.parent)}
        flags = run("pkg-config", "--cflags", "--libs", package, env=environment).split()
        if "gfortran" in compiler:
            compiler += " " + run("pkg-config", "--variable=fortran_module", package, env=environment)
        run(*compiler.split(), "-Wall", "-Werror", source, *flags, "-o", "program", cwd=self.folder)
        return run(self.folder / "program", env=environment, cwd=self.folder)

    def check_installed(self, prefix, lines):
        self.check_host("found", lines, f"-DCMAKE_PREFIX_PATH={prefix}")
        examples = ROOT / "apps/examples"
        for package, compiler, source, output in [
            ("carom", "g++ -std=c++20", self.program, "0 touches 1\n"),
            ("carom-c", "gcc -std=c99 -pedantic", examples / "pairs.c", "0 touches 1\n0 touches 2\n"),
            ("carom-c", "gfortran -std=f2008", examples / "neighbors.f90",
             "1: 2\n2: 1 3\n3: 2\n4:\ncopper: 12 neighbors at 2.553\n"),
            ("carom-c", "gfortran -std=f2008 -fcheck=all", ROOT / "tests/compatibility/programs/program.f90",
             ""),
        ]:
            self.assertEqual(self.check_pkg_config(prefix, package, compiler, source), output)
        module = "find_package(carom REQUIRED COMPONENTS fortran)\ntarget_link_libraries(app carom::fortran)"
        for language, source, package in [("C", "pairs.c", CORE_PACKAGE),
                                          ("Fortran", "neighbors.f90", module)]:
            host = self.folder / language
            host.mkdir()
            (host / "CMakeLists.txt").write_text(
                f"cmake_minimum_required(VERSION 3.25)\nproject(app {language})\n"
                f"add_executable(app {examples / source})\n{package}")
            run("cmake", "-S", host, "-B", host / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
            run("cmake", "--build", host / "build")
            self.assertRegex(run(host / "build/app"), "^(0 touches 1|1: 2)")


class Installed(Host):
    def test_this_build_serves_after_it_is_moved(self):
        prefix = self.install(BUILD)
        self.assertIn("carom 0.", run(prefix / "bin/carom", "--version"))
        self.check_installed(prefix, FIND_PACKAGE)

    def test_a_plugin_keeps_its_own_standard_and_exports_nothing_of_carom(self):
        self.program.write_text("""#include <carom/carom.hpp>
            static_assert(__cplusplus > 202002L);
            extern "C" [[gnu::visibility("default")]] int plugin() { return carom::World().size(); }""")
        environment = {**os.environ, "PKG_CONFIG_PATH": str(next(self.install(BUILD).glob("**/pkgconfig")))}
        flags = run("pkg-config", "--cflags", "--libs", "carom", env=environment).split()
        plugin = self.folder / "plugin.so"
        compiler = "g++ -std=c++23 -O2 -shared -fPIC -fvisibility=hidden"
        run(*compiler.split(), self.program, *flags, "-o", plugin)
        exported = run("nm", "-DC", "--defined-only", "-j", plugin).splitlines()
        self.assertIn("plugin", exported)
        self.assertEqual([name for name in exported if "carom" in name], [])

    def test_each_header_compiles_alone(self):
        headers = [path for path in (ROOT / "lib/include").rglob("*.h*") if path.parent.name != "mpi"]
        run("g++", "-std=c++20", "-fsyntax-only", "-w", f"-I{ROOT}/lib/include", "-I/usr/include/eigen3",
            "-xc++", *headers)

    def test_the_samples_of_the_manual_run(self):
        pages = sorted(path.relative_to(ROOT) for path in ROOT.glob("docs/**/*.md") if path.stem != "mpi")
        (self.folder / "start.csv").write_text("x,y,z,radius\n0,2,0,0.5\n")
        (self.folder / "scene.toml").write_text(samples("docs/reference/scenes.md", "toml")[0])
        includes, functions = "", ""
        for page in pages:
            parts = [split_includes(sample) for sample in samples(page, "cpp")]
            includes += "".join(part[0] for part in parts)
            # A sample may use what those above it on its page declare.
            functions += "".join("{\n" + part[1] for part in parts) + "}" * len(parts) + "\n"
        given = (ROOT / "tests/package/given.hpp").read_text()
        self.program.write_text(f"{includes}{given}\nint main() {{\n{functions}}}\n")
        self.check_pkg_config(self.install(BUILD), "carom-io", "g++ -std=c++20 -Wno-unused", self.program)
        for sample in [sample for page in pages for sample in samples(page, "python")]:
            run("/usr/bin/python3", "-c", sample, cwd=self.folder)

    def test_the_sample_of_mpi_runs_on_two_ranks(self):
        includes, body = split_includes(samples("docs/guide/mpi.md", "cpp")[0])
        self.program.write_text(f"{includes}int main() {{\nMPI_Init(0, 0);\n{{{body}}}\nMPI_Finalize();\n"
                                'puts("0 touches 1");\n}\n')
        lines = FIND_PACKAGE.replace("COMPONENTS io", "COMPONENTS mpi").replace("carom::io", "carom::mpi")
        build = self.check_host("host", lines, f"-DCMAKE_PREFIX_PATH={self.install(BUILD)}")
        run("mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "2", build / "app", cwd=self.folder)
        run("bash", "-n", input=samples("docs/guide/mpi.md", "sh")[0])


class FromSource(Host):
    def test_fetched_or_as_a_subdirectory_and_shared_by_a_host_with_fast_math(self):
        repository = self.folder / "carom.git"
        for name in ["cmake", "lib"]:
            shutil.copytree(ROOT / name, repository / name)
        shutil.copy(ROOT / "CMakeLists.txt", repository)
        for step in ["init -b main", "add .", "-c user.name=test -c user.email= commit -m carom"]:
            run("git", *step.split(), cwd=repository)
        lines = FETCH_CONTENT.replace("${CAROM_URL}", repository.as_uri())
        options = ["-DCAROM_INSTALL=ON", "-DBUILD_SHARED_LIBS=ON", "-DCAROM_UNITY_BUILD=ON", *ONLY_THE_CORE,
                   f"-DCMAKE_CXX_FLAGS=-O1 -march=native -ffast-math {FEWER_KERNELS}"]
        self.check_host("host", lines, *options)
        # With the folders that were fetched into, nothing has to be compiled again.
        lines = ADD_SUBDIRECTORY.replace("(carom)", "(build/_deps/carom-src _deps/carom-build)")
        prefix = self.install(self.check_host("host", lines, *options))
        self.check_installed(prefix, CORE_PACKAGE)

        exported = run("nm", "-DC", "--defined-only", "-j", next(prefix.glob("**/libcarom.so")))
        names = set(re.findall(r"^carom::(\w+)", exported, re.MULTILINE))
        headers = "".join(path.read_text() for path in prefix.glob("include/carom/*.hpp"))
        self.assertIn("World", names)
        self.assertEqual([name for name in names if not re.search(rf"\b{name}\b", headers)], [])
        self.assertNotRegex(exported, r"(?m)^(std|tbb|hwy)::|^carom::(\w+::Impl|dynamics|PairSearch)::")
