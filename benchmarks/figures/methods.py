"""The figure and tables of docs/reference/methods.md: pair tests and time against the number of balls."""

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
    lead: list[Report]


def measure_lead(carom: Command) -> list[Report]:
    """From the octree to the hash, with one gain at a time. The best of three turns."""
    search = ["contacts", carom.generate("uniform", SPREAD_COUNTS[-1])]
    hashed = [*search, "--repeat", "3"]
    turns = [[carom.report(*search, "--method", "octree", "--threads", "1"),
              carom.report(*hashed, "--threads", "1", simd="scalar"),
              carom.report(*hashed, "--threads", "1"),
              carom.report(*hashed)] for _ in range(3)]
    return [min(reports, key=lambda report: float(report["milliseconds"])) for reports in zip(*turns)]


def measure(carom: Command) -> Comparisons:
    def compare(name: str, count: int, *options: str) -> Report:
        return carom.report("compare", carom.generate(name, count), *options)

    return Comparisons([compare("uniform", count) for count in SPREAD_COUNTS],
                       [compare("uniform", count, "--radius", CROWD_RADIUS) for count in CROWD_COUNTS],
                       [compare(name, UNEVEN_COUNT) for name in UNEVEN_SETS],
                       measure_lead(carom))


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

    names = ["octree, one thread", "hash, one thread, no vectors", f"with {measured.lead[-1]['simd']}",
             f"on {measured.lead[-1]['threads']} threads"]
    lead = [report["milliseconds"] for report in measured.lead]
    return {"lead": table(["a million of `uniform`", "times as fast as the row above"], (
                [name, f"{lead[k - 1] / lead[k]:.1f}" if k > 0 else ""] for k, name in enumerate(names))),
            "spread": by_count(measured.spread, [10, 100, 1000, 32_000]),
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
