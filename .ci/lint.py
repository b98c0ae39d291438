#!/usr/bin/python3
"""Check the named files and folders, or the whole project. Any finding is a failure."""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = [".ci", "apps", "benchmarks", "cmake", "docs", "lib", "setup.py", "tests"]
BUILD = ROOT / "build" / "lint"
FLAKE8 = [sys.executable, "-m", "flake8", "--max-line-length=110"]
MYPY = [sys.executable, "-m", "mypy", "--disallow-untyped-defs", f"--cache-dir={BUILD / 'mypy'}"]
# A Node.js that is not Debian's own does not look there.
ESLINT = ["env", "NODE_PATH=/usr/share/nodejs", "eslint", "--format=unix", "--max-warnings=0"]
CLANG_FORMAT = "clang-format-19"
# A kernel's source is the same for every instruction set, so reading it for the scalar one is enough.
SCALAR_ONLY = "-DHWY_BROKEN_TARGETS=(HWY_AVX3_DL|HWY_AVX3|HWY_AVX2|HWY_SSE4)"
COMPILER = ["clang++-19", "-std=c++20", SCALAR_ONLY, "-Ilib/include", "-Ilib/src",
            "-isystem/usr/include/eigen3"]
# The standard headers that nearly every file gets through carom's own, and spends most of its time on.
READ_ONCE = "algorithm array cmath functional memory optional span stdexcept string variant vector".split()
CLANG_TIDY = [
    "clang-tidy-22",  # The first in Debian to pass over library headers, which halves its time.
    "--quiet",
    f"-p={BUILD}",
    f"--config-file={ROOT / '.clang-tidy'}",
    f"--extra-arg={SCALAR_ONLY}",
]


def files_under(paths: list[Path]) -> list[Path]:
    return sorted({file for path in paths for file in [path, *path.rglob("*")] if file.is_file()})


def run_on(command: list[str], files: list[Path]) -> bool:
    return not files or subprocess.run([*command, *files], cwd=ROOT).returncode == 0


def sources_of(unit: Path) -> list[Path]:
    """The project's files behind one compile command, which may be for a unity file that CMake wrote."""
    if not unit.is_relative_to(BUILD):
        return [unit]
    return [Path(name).resolve() for name in re.findall(r'#include "(.+)"', unit.read_text())]


def covers(source: Path, file: Path) -> bool:
    """Whether checking `source` is a way to check `file`."""
    if file.suffix in (".cpp", ".c"):
        return file == source
    return file.parent == source.parent or f'{file.parent.name}/{file.name}"' in source.read_text()


def units_for(files: list[Path]) -> list[Path]:
    subprocess.run(["cmake", "--preset", "lint"], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    units = sorted({Path(command["file"]).resolve() for command in commands})
    return [
        unit for unit in units if any(covers(source, file) for source in sources_of(unit) for file in files)
    ]


def tidy_unit(unit: Path) -> bool:
    start = time.monotonic()
    result = subprocess.run([*CLANG_TIDY, unit], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    first, *others = sources_of(unit)
    name = (first.parent if others else first).relative_to(ROOT)
    findings = result.stdout if result.returncode != 0 else ""
    print(f"clang-tidy {name}: {time.monotonic() - start:.0f} s\n{findings}", end="", flush=True)
    return result.returncode == 0


def tidy(files: list[Path]) -> bool:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return not files or all(list(pool.map(tidy_unit, units_for(files))))


def compile_alone(files: list[Path]) -> bool:
    """The builds of CI join each folder's files, which would hide one that lacks an include."""
    core = [file for file in files if file.suffix == ".cpp" and file.is_relative_to(ROOT / "lib/src")
            and file.relative_to(ROOT / "lib/src").parts[0] not in ("io", "mpi")]
    if not core:
        return True
    header = BUILD / "standard.hpp"
    header.parent.mkdir(parents=True, exist_ok=True)
    header.write_text("".join(f"#include <{name}>\n" for name in READ_ONCE))
    run_on([*COMPILER, "-fpch-instantiate-templates", "-o", f"{header}.pch"], [header])
    check = [*COMPILER, "-fsyntax-only", "-include-pch", f"{header}.pch"]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return all(list(pool.map(lambda file: run_on(check, [file]), core)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH")
    parser.add_argument("--format", action="store_true", help="reformat the C++ files instead")
    arguments = parser.parse_args()
    for path in arguments.paths:
        if not path.exists():
            parser.error(f"{path} does not exist")

    files = files_under([path.resolve() for path in arguments.paths] or [ROOT / name for name in FOLDERS])
    cpp = [file for file in files if file.suffix in (".cpp", ".hpp", ".h", ".c")]
    python = [file for file in files if file.suffix == ".py"]
    shell = [file for file in files if file.suffix == ".sh" or file == ROOT / ".ci" / "run"]
    if arguments.format:
        return 0 if run_on([CLANG_FORMAT, "-i"], cpp) else 1

    passed = [
        run_on([CLANG_FORMAT, "--dry-run", "--Werror"], cpp),
        run_on([sys.executable, str(ROOT / ".ci" / "layers.py")], [ROOT / "lib"]),
        run_on(FLAKE8, python),
        run_on(MYPY, [file for file in python if not file.is_relative_to(ROOT / "tests")]),
        run_on(["shellcheck"], shell),
        run_on(ESLINT, [file for file in files if file.suffix == ".js"]),
        compile_alone(cpp),
        tidy(cpp),
    ]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
