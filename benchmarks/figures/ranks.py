"""The tables of docs/guide/mpi.md."""

from performance import ms, table
from suite import Run, Suite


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


TABLES = {function.__name__: function for function in [speed, traffic]}
