"""The look that all figures share. Only this file imports matplotlib."""

from pathlib import Path
from typing import Any

import matplotlib  # type: ignore[import]
from matplotlib.figure import Figure  # type: ignore[import]

# Okabe and Ito's colors, which color-blind readers can tell apart.
GRAY, ORANGE, BLUE = "#666666", "#e69f00", "#0072b2"

matplotlib.rcParams.update({
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
    # Text stays text and names are fixed, so that files are small and change only with the numbers.
    "svg.fonttype": "none",
    "svg.hashsalt": "carom",
})


def panels(rows: int, columns: int) -> tuple[Any, Any]:
    """A figure, and its axes by row and column."""
    figure = Figure(figsize=(4.6 * columns, 3.3 * rows), layout="constrained")
    return figure, figure.subplots(rows, columns, sharex="col", squeeze=False)


def save(figure: Any, path: Path) -> None:
    figure.savefig(path, metadata={"Date": None})
    print(f"wrote {path}")
