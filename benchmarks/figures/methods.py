"""The figure and tables of docs/methods.md: pair tests and time against the number of balls."""

from dataclasses import dataclass
from typing import Any

from canvas import BLUE, GRAY, ORANGE, panels
from command import Command, Report
from performance import ms, table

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


@dataclass
class Comparisons:
    spread: list[Report]
    crowd: list[Report]
    uneven: list[Report]


def measure(carom: Command) -> Comparisons:
    def compare(name: str, count: int, *options: str) -> Report:
        return carom.report("compare", carom.generate(name, count), *options)

    return Comparisons([compare("uniform", count) for count in SPREAD_COUNTS],
                       [compare("uniform", count, "--radius", CROWD_RADIUS) for count in CROWD_COUNTS],
                       [compare(name, UNEVEN_COUNT) for name in UNEVEN_SETS])


def tables(measured: Comparisons) -> dict[str, str]:
    def pairs(report: Report) -> str:
        return f"{report['methods'][-1]['pairs']:,}"

    def tests(report: Report) -> list[str]:
        return [f"{row['pair_tests']:,}" if "pairs" in row else "skipped" for row in report["methods"]]

    def times(report: Report) -> list[str]:
        return [ms(row["milliseconds"]) if "pairs" in row else "skipped" for row in report["methods"]]

    def by_count(reports: list[Report], counts: list[int]) -> str:
        header = ["balls", "pairs", *(f"{method} {unit}" for unit in ["tests", "ms"] for method in STYLES)]
        return table(header, ([f"{report['balls']:,}", pairs(report), *tests(report), *times(report)]
                              for report in reports if report["balls"] in counts))

    return {"spread": by_count(measured.spread, [10, 100, 1000, 10_000, 1_000_000]),
            "crowd": by_count(measured.crowd, [100, 1000, 3200]),
            "uneven": table(["set", "pairs", "octree ms", "hash ms"], (
                [name, pairs(report), *times(report)[1:]]
                for name, report in zip(UNEVEN_SETS, measured.uneven)))}


def draw(measured: Comparisons) -> Any:
    figure, axes = panels(2, 2)
    plot_case(axes[:, 0], "Spread evenly", measured.spread)
    plot_case(axes[:, 1], "All in one place", measured.crowd)
    axes[0, 0].legend()
    axes[1, 0].set_ylabel(f"milliseconds, with {measured.spread[0]['threads']} threads")
    axes[0, 0].set_ylabel("pair tests")
    return figure


def plot_case(column: Any, title: str, reports: list[Report]) -> None:
    for axes, key in zip(column, ["pair_tests", "milliseconds"]):
        for method, style in STYLES.items():
            points = [(report["balls"], row[key]) for report in reports for row in report["methods"]
                      if row["method"] == method and key in row]
            axes.loglog(*zip(*points), **style)
    column[0].set_title(title)
    column[-1].set_xlabel("balls")
