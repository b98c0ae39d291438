#!/usr/bin/python3
"""Measures the carom command on this machine, and draws the manual's figures."""

import argparse
import tempfile
from pathlib import Path

import methods
from canvas import save
from command import Command

FIGURES = {"methods": methods.draw}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("carom", type=Path, help="the command to measure")
    parser.add_argument("folder", type=Path, help="where to write NAME.svg")
    parser.add_argument("--only", choices=FIGURES, help="draw just this figure")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        carom = Command(arguments.carom, Path(scratch))
        for name in [arguments.only] if arguments.only else FIGURES:
            save(FIGURES[name](carom), arguments.folder / f"{name}.svg")


if __name__ == "__main__":
    main()
