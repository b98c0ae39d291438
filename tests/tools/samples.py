"""The code samples of the README and the manual."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def samples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)


def split_includes(code):
    """The include lines of a sample, and the rest."""
    lines = code.splitlines(keepends=True)
    return ["".join(line for line in lines if line.startswith("#include") == wanted)
            for wanted in [True, False]]
