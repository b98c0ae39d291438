"""Pair tests and time against the number of balls, for each method. Also prints the tables beside them."""

from typing import Any

from canvas import BLUE, GRAY, ORANGE, panels
from command import Command, Report

STYLES = {
    "brute": {"label": "brute force", "color": GRAY, "marker": "s", "markersize": 7},
    "octree": {"label": "octree (one thread)", "color": ORANGE, "marker": "^", "markersize": 6},
    "hash": {"label": "hash", "color": BLUE, "marker": "o", "markersize": 3.5},
}
SPREAD_COUNTS = [10, 32, 100, 320, 1000, 3200, 10_000, 32_000, 200_000, 1_000_000]
CROWD_COUNTS = [10, 32, 100, 320, 1000, 3200]
# Far wider than the space that the centers fill, so every ball touches every other.
CROWD_RADIUS = "1000"
UNEVEN_SETS = ["dilute", "packed", "graded", "boulder", "clusters", "strays", "sheet"]
UNEVEN_COUNT = 200_000


def draw(carom: Command) -> Any:
    spread = [compare(carom, "uniform", count) for count in SPREAD_COUNTS]
    crowd = [compare(carom, "uniform", count, "--radius", CROWD_RADIUS) for count in CROWD_COUNTS]
    for name in UNEVEN_SETS:
        compare(carom, name, UNEVEN_COUNT)

    figure, axes = panels(2, 2)
    plot_case(axes[:, 0], "Spread evenly", spread)
    plot_case(axes[:, 1], "All in one place", crowd)
    axes[0, 0].legend()
    axes[1, 0].set_ylabel(f"milliseconds, with {spread[0]['threads']} threads")
    axes[0, 0].set_ylabel("pair tests")
    return figure


def compare(carom: Command, name: str, count: int, *options: str) -> Report:
    report = carom.report("compare", carom.generate(name, count), *options)
    costs = [f"{row['method']} {row['pair_tests']:,} tests, {row['milliseconds']:.3g} ms"
             for row in report["methods"] if "pairs" in row]
    print(name, *options, f"n={count:,}: {report['methods'][-1]['pairs']:,} pairs;", "; ".join(costs))
    return report


def plot_case(column: Any, title: str, reports: list[Report]) -> None:
    for axes, key in zip(column, ["pair_tests", "milliseconds"]):
        for method, style in STYLES.items():
            points = [(report["balls"], row[key]) for report in reports for row in report["methods"]
                      if row["method"] == method and key in row]
            axes.loglog(*zip(*points), **style)
    column[0].set_title(title)
    column[-1].set_xlabel("balls")
