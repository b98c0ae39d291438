"""Has CMake build the compiled part of the Python package."""

import os
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup  # type: ignore[import]
from setuptools.command.build_ext import build_ext  # type: ignore[import]


class BuildWithCMake(build_ext):
    def build_extension(self, extension: Extension) -> None:
        parts = ["APPS", "TESTS", "BENCHMARKS", "MPI"]
        subprocess.check_call([
            "cmake", "-S", Path(__file__).parent, "-B", self.build_temp, "-DCAROM_BUILD_PYTHON=ON",
            "-DCAROM_UNITY_BUILD=ON", f"-DPython_EXECUTABLE={sys.executable}",
            *(f"-DCAROM_BUILD_{part}=OFF" for part in parts)])
        subprocess.check_call(["cmake", "--build", self.build_temp, "-j", str(os.cpu_count())])
        module = Path(self.get_ext_fullpath(extension.name))
        module.parent.mkdir(parents=True, exist_ok=True)
        self.copy_file(os.path.join(self.build_temp, "python/carom", module.name), str(module))


setup(ext_modules=[Extension("carom._core", [])], cmdclass={"build_ext": BuildWithCMake})
