#!/usr/bin/python3
"""Measures carom on this machine, and redraws the manual's figures and tables of speed."""

import argparse
import re
import tempfile
from pathlib import Path

import methods
import performance
import pictures
import ranks
import single_contacts
import validation
from canvas import save
from command import Command
from suite import Suite

PARTS = ["pictures", "methods", "validation", "ranks", *performance.TABLES]


def rewrite(page: Path, name: str, text: str) -> None:
    """Replaces what stands between the page's two markers for `name`."""
    markers = re.compile(f"(<!-- {name} -->\n).*?(<!-- /{name} -->)", re.DOTALL)
    rewritten, count = markers.subn(lambda found: f"{found[1]}\n{text}\n\n{found[2]}", page.read_text())
    if count != 1:
        raise SystemExit(f"{page} has no place marked for {name}")
    page.write_text(rewritten)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build tree with the command and the benchmarks")
    parser.add_argument("docs", type=Path, help="the folder of the manual")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS, help="redo just these parts")
    parser.add_argument("--reuse", action="store_true", help="take the benchmarks' last results")
    arguments = parser.parse_args()
    suite = Suite(arguments.build / "bin/carom_benchmarks", arguments.build / "measured", arguments.reuse)
    program = arguments.build / "bin/carom"
    for part in arguments.only:
        if part == "pictures":
            with tempfile.TemporaryDirectory() as scratch:
                pictures.draw(Command(program, Path(scratch)), arguments.docs / "figures")
        elif part == "methods":
            with tempfile.TemporaryDirectory() as scratch:
                measured = methods.measure(Command(program, Path(scratch)))
            save(methods.draw(measured), arguments.docs / "figures/methods.svg")
            for name, text in methods.tables(measured).items():
                rewrite(arguments.docs / "reference/methods.md", name, text)
        elif part == "ranks":
            for name, make_table in ranks.TABLES.items():
                rewrite(arguments.docs / "guide/mpi.md", name, make_table(suite))
        elif part == "validation":
            with tempfile.TemporaryDirectory() as scratch:
                studies = validation.studies(Command(program, Path(scratch)))
                for name, (tests, suites) in single_contacts.TABLES.items():
                    errors = single_contacts.measure(program.with_name(tests), Path(scratch), suites)
                    rewrite(arguments.docs / "reference/validation.md", name, errors)
            save(validation.draw(studies), arguments.docs / "figures/validation.svg")
            for name, study in studies.items():
                rewrite(arguments.docs / "reference/validation.md", name, study.text)
        else:
            rewrite(arguments.docs / "reference/performance.md", part, performance.TABLES[part](suite))
        if part == "nanoflann":
            save(performance.draw(suite), arguments.docs / "figures/nanoflann.svg")


if __name__ == "__main__":
    main()
