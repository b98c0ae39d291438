"""Runs the benchmark program."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Run = dict[str, Any]


@dataclass
class Suite:
    program: Path
    folder: Path  # Where results are kept.
    reuse: bool  # Whether results that are already there will do.
    measured: set[str] = field(default_factory=set)

    def runs(self, name: str, pattern: str, simd: str = "") -> list[Run]:
        path = self.folder / f"{name}.json"
        if name not in self.measured and not (self.reuse and path.exists()):
            self.folder.mkdir(exist_ok=True)
            command = [str(self.program.resolve()), f"--benchmark_filter={pattern}"]
            environment = {**os.environ, "CAROM_SIMD": simd}
            subprocess.run([*command, f"--benchmark_out={path}"], env=environment, check=True)
            self.measured.add(name)
        results = json.loads(path.read_text())
        return [{**run, "simd": results["context"]["simd"]} for run in results["benchmarks"]]

    def script(self, name: str, script: Path) -> Run:
        """What a benchmark of the Python package prints."""
        path = self.folder / f"{name}.json"
        if not (self.reuse and path.exists()):
            self.folder.mkdir(exist_ok=True)
            environment = {**os.environ, "PYTHONPATH": str(self.folder.parent / "python")}
            path.write_bytes(subprocess.check_output([sys.executable, "-B", script], env=environment))
        run: Run = json.loads(path.read_text())
        return run
