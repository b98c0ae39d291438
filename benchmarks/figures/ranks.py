"""The tables of docs/guide/mpi.md."""

from statistics import linear_regression

from performance import ms, table
from suite import Run, Suite

BILLION, NODES, RANKS_A_NODE = 1e9, 64, 8


def speed(suite: Suite) -> str:
    run = suite.runs("ranks-speed", "^ranks/speed")[0]
    rows = [["carom, one rank of two threads", "threads_ms"], ["carom, two ranks of one thread", "ranks_ms"],
            ["LAMMPS, two ranks", "lammps_ms"]]
    return table(["", "ms", "cost"], ([name, ms(run[key]), f"{run[key] / run['threads_ms']:.2f}"]
                                      for name, key in rows if key in run))


def ranks_of(run: Run) -> int:
    return int(run["name"].split("/")[2])


def traffic(suite: Suite) -> str:
    clusters = suite.runs("ranks-clusters", "^ranks/clusters")[0]
    busiest = clusters["balls"] * ranks_of(clusters) / clusters["all_balls"]
    header = ["ranks", "balls", "ghosts", "neighbor ranks", "MB sent to start", "MB sent a step",
              "MB of memory"]
    return table(header, (
        [str(ranks_of(run)), *(f"{run[key]:,.0f}" for key in ["balls", "ghosts", "neighbor_ranks"]),
         f"{run['bytes_sent'] / 1e6:.0f}", f"{run['bytes_a_step'] / 1e6:.2f}", ms(run["peak_bytes"] / 1e6)]
        for run in suite.runs("ranks-traffic", "^ranks/traffic"))
    ) + f"\n\nOn `clusters` with 8 ranks, the busiest has {busiest:.2f} times the mean number of balls."


def billion(suite: Suite) -> str:
    """A wider bed of the same depth, whose ghosts follow a part's rim."""
    runs = suite.runs("ranks-traffic", "^ranks/traffic")
    last, balls = runs[-1], BILLION / (NODES * RANKS_A_NODE)
    rim = (balls / last["balls"]) ** 0.5
    slope, base = linear_regression(*([run[key] for run in runs[1:]] for key in ["balls", "peak_bytes"]))
    megabytes = last["bytes_a_step"] * rim / 1e6
    memory = (base + slope * balls) / 1e9
    return table(["projected", "for a rank", "for a node"], [
        ["balls", f"{balls:,.0f}", f"{balls * RANKS_A_NODE:,.0f}"],
        ["ghosts", f"{round(last['ghosts'] * rim, -3):,.0f}", ""],
        ["MB sent a step", f"{megabytes:.1f}", f"{megabytes * RANKS_A_NODE:.0f}"],
        ["GB of memory", f"{memory:.1f}", f"{memory * RANKS_A_NODE:.0f}"]])


TABLES = {function.__name__: function for function in [speed, traffic, billion]}
