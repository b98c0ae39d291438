"""Runs the carom command."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Report = dict[str, Any]


@dataclass
class Command:
    program: Path
    scratch: Path

    def generate(self, name: str, count: int) -> str:
        """The path of a new file with one of the standard sets of balls."""
        path = str(self.scratch / f"{name}-{count}.npy")
        self._run("generate", name, "-n", str(count), "-o", path)
        return path

    def report(self, *arguments: str, simd: str = "") -> Report:
        """What a subcommand prints with --json."""
        report: Report = json.loads(self._run(*arguments, "--json", simd=simd))
        return report

    def _run(self, *arguments: str, simd: str = "") -> bytes:
        environment = {**os.environ, "CAROM_SIMD": simd}
        return subprocess.check_output([self.program.resolve(), *arguments], env=environment)
