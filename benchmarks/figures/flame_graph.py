#!/usr/bin/python3
"""Draws a recording of `perf record -g` as a flame graph, and prints the functions that take over 1%."""

import argparse
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from canvas import panels, save

Stack = tuple[str, ...]

# Frames that only hand work on. Without them a kernel stands right on its stage.
PLUMBING = re.compile(r"FunctionRef|Team::|Crew::|Threads::|work_under|^std::(_|function)|^_start|^__libc_st")
COLORS = {"parallel": "#cccccc", "hash": "#f0a640", "reduce": "#f2d45c", "search": "#f5c58a",
          "octree": "#f5c58a", "dynamics": "#7cc0ea", "laws": "#6fcfae", "walls": "#dba6c6"}
CAROM_COLOR, OTHER_COLOR = "#f3e3c8", "#e8e8e8"
WIDTH_INCHES, ROW_INCHES, LETTERS_ACROSS = 16, 0.2, 300


@dataclass
class Frame:
    samples: int = 0
    callees: dict[str, "Frame"] = field(default_factory=dict)


def plain_name(symbol: str) -> str:
    """Without template arguments, parameters, lambdas and the instruction set."""
    name, count = symbol.replace("(anonymous namespace)::", "").replace("operator()", ""), 1
    while count:
        name, count = re.subn(r"<[^<>]*>|\([^()]*\)|\{[^{}]*\}", "", name)
    name = re.sub(r"\bN_[A-Z0-9_]+::| const\b| \[clone .*", "", name)
    return re.sub("(::)+", "::", name).rstrip(":").split(" ")[-1] or symbol


def read_stacks(recording: Path) -> Counter[Stack]:
    """How often each stack was seen, with its outermost function first."""
    script = subprocess.check_output(["perf", "script", "--no-inline", "-F", "ip,sym", "-i", recording],
                                     text=True)
    stacks: Counter[Stack] = Counter()
    for sample, count in Counter(re.sub(r"(?m)^[ \t]*[0-9a-f]+ ", "", script).split("\n\n")).items():
        symbols = sample.strip().splitlines()
        # The innermost stays, since its time is its own.
        names = [name for k, name in enumerate(map(plain_name, symbols))
                 if k == 0 or not (name == "[unknown]" or PLUMBING.search(name))][::-1]
        if names:
            stacks[tuple(name for name, caller in zip(names, ["", *names]) if name != caller)] += count
    return stacks


def merged(stacks: Counter[Stack]) -> Frame:
    root = Frame()
    for stack, count in stacks.items():
        frame = root
        frame.samples += count
        for name in stack:
            frame = frame.callees.setdefault(name, Frame())
            frame.samples += count
    return root


def bars(caller: Frame, total: int, left: float = 0, row: int = 0) -> Iterator[tuple[str, float, float, int]]:
    """The name, start, width and row of each function above `caller` that is wide enough to see."""
    for name, frame in sorted(caller.callees.items()):
        width = frame.samples / total
        if width > 0.001:
            yield name, left, width, row
            yield from bars(frame, total, left, row + 1)
        left += width


def draw(stacks: Counter[Stack]) -> Any:
    root = merged(stacks)
    figure, [[axes]] = panels(1, 1)
    shown = list(bars(root, root.samples))
    for name, left, width, row in shown:
        scopes = name.split("::")
        color = COLORS.get(scopes[1], CAROM_COLOR) if scopes[0] == "carom" else OTHER_COLOR
        axes.barh(row, 100 * width, 0.92, 100 * left, color=color, edgecolor="white", linewidth=0.5, zorder=2)
        letters = int(width * LETTERS_ACROSS * 0.85)
        label = "::".join(scopes[-2:]) if len("::".join(scopes[-2:])) <= letters else scopes[-1]
        if letters > 3:
            axes.text(100 * left + 0.1, row, label[:letters], fontsize=7, va="center", family="monospace",
                      parse_math=False)
    rows = max(row for *_, row in shown) + 1
    figure.set_size_inches(WIDTH_INCHES, 0.8 + ROW_INCHES * rows)
    axes.set(xlim=(0, 100), ylim=(-0.6, rows), yticks=[],
             xlabel=f"% of {root.samples:,} samples, on all threads")
    return figure


def print_shares(stacks: Counter[Stack]) -> None:
    within: Counter[str] = Counter()
    alone: Counter[str] = Counter()
    for stack, count in stacks.items():
        within.update(dict.fromkeys(stack, count))
        alone[stack[-1]] += count
    print(f"{'within':>7} {'alone':>7}")
    for name, count in within.most_common():
        if count > 0.01 * stacks.total():
            print(f"{count / stacks.total():7.1%} {alone[name] / stacks.total():7.1%}  {name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", type=Path, help="such as perf.data")
    parser.add_argument("picture", type=Path, help="its name ends in .svg, .pdf or .png")
    arguments = parser.parse_args()
    stacks = read_stacks(arguments.recording)
    if not stacks:
        raise SystemExit(f"{arguments.recording} has no samples")
    print_shares(stacks)
    save(draw(stacks), arguments.picture)


if __name__ == "__main__":
    main()
