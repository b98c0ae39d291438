"""The errors that the tests of single contacts record, for docs/reference/validation.md."""

import json
import re
import subprocess
from pathlib import Path

from performance import table


def errors_in(test: dict[str, str]) -> str:
    """A recorded error is the only kind of property that is spelled as a decimal fraction."""
    errors = {key: float(text) for key, text in test.items() if re.fullmatch(r"\d\.\d+", str(text))}
    return ", ".join(f"{key.replace('_', ' ')} {100 * error:.2f}%" for key, error in errors.items())


def measure(program: Path, scratch: Path, suites: list[str]) -> str:
    report = scratch / "single_contacts.json"
    chosen = ":".join(f"{suite}.*" for suite in suites)
    subprocess.check_output([program.resolve(), f"--gtest_filter={chosen}", f"--gtest_output=json:{report}"])
    tests = [test for suite in json.loads(report.read_text())["testsuites"] for test in suite["testsuite"]]
    return table(["test", "errors"], [
        [f"{number}. " + sentence_of(test["name"]), errors_in(test)]
        for number, test in enumerate(filter(errors_in, tests), 1)])


def sentence_of(name: str) -> str:
    sentence = re.sub("(?<!^)(?=[A-Z])", " ", name).capitalize()
    for word, spelling in {"jkr": "JKR", "bagnolds": "Bagnold's", "eulers": "Euler's"}.items():
        sentence = re.sub(word, spelling, sentence, flags=re.IGNORECASE)
    return sentence


TABLES = {"single_contacts": ("mechanics_tests", ["ChungAndOoi"]),
          "further_terms": ("mechanics_tests", ["Sticking", "BondedChain", "InAFluid"]),
          "experiments": ("experiments_tests", ["ScriptedWall", "FreeWall", "Clumps", "DeformingCell"])}
