"""The tables of docs/performance.md and its figure, from the benchmarks."""

from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from canvas import BLUE, GRAY, ORANGE, panels
from suite import Run, Suite


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [header, ["---"] + ["---:"] * (len(header) - 1), *rows]
    return "\n".join("| " + " | ".join(line) + " |" for line in lines)


def ms(milliseconds: float) -> str:
    return f"{milliseconds:,.0f}" if milliseconds >= 10 else f"{milliseconds:.2g}"


def scene_of(run: Run) -> str:
    return str(run["name"]).split("/")[1]


def nanoflann_runs(suite: Suite) -> list[list[Run]]:
    return [suite.runs(f"nanoflann-{simd}", "^versus_nanoflann.*:1000000/", simd)
            for simd in ["avx512", "avx2"]]


def nanoflann(suite: Suite) -> str:
    both = nanoflann_runs(suite)
    rows = [[scene_of(wide), f"{wide['pairs']:,.0f}", ms(wide["nanoflann_ms"]), ms(wide["carom_ms"]),
             f"{wide['ratio']:.1f}", ms(narrow["carom_ms"]), f"{narrow['ratio']:.1f}"]
            for wide, narrow in zip(*both)]
    means = [f"**{geometric_mean(run['ratio'] for run in runs):.1f}**" for runs in both]
    rows.append(["geometric mean", "", "", "", means[0], "", means[1]])
    wide_name, narrow_name = (runs[0]["simd"] for runs in both)
    return table(["scene", "pairs", "nanoflann ms", f"{wide_name} ms", "times faster", f"{narrow_name} ms",
                  "times faster"], rows)


def lists(suite: Suite) -> str:
    both = [suite.runs(f"lists-{simd}", "^lists_versus.*:1000000/", simd) for simd in ["avx512", "avx2"]]
    wide_name, narrow_name = (runs[0]["simd"] for runs in both)
    return table(["rows", "neighbors", "nanoflann ms", f"{wide_name} ms", "times faster", f"{narrow_name} ms",
                  "times faster", "more bytes a point"], (
        [scene_of(wide).split("_")[0], f"{wide['neighbors']:.0f}", ms(wide["nanoflann_ms"]),
         ms(wide["carom_ms"]), f"{wide['ratio']:.1f}", ms(narrow["carom_ms"]), f"{narrow['ratio']:.1f}",
         f"{wide['bytes_beyond_list']:.0f}"] for wide, narrow in zip(*both)))


def lammps(suite: Suite) -> str:
    return table(["scene", "carom ms", "LAMMPS ms", "times faster"], (
        [scene_of(run), ms(run["carom_ms"])]
        + ([ms(run["lammps_ms"]), f"{run['ratio']:.1f}"] if "ratio" in run else [run["label"], ""])
        for run in suite.runs("lammps", "^versus_lammps")))


def awkward(suite: Suite) -> str:
    return table(["scene", "pairs", "ms", "`uniform` ms", "cost"], (
        [scene_of(run), f"{run['pairs']:,.0f}", ms(run["carom_ms"]), ms(run["baseline_ms"]),
         f"{run['cost']:.2f}"]
        for run in suite.runs("awkward", "^awkward")))


def costs(suite: Suite) -> str:
    baselines = {"three_hundred": "brute force", "periodic": "open"}
    return table(["case", "ms", "beside", "its ms", "time as a multiple", "for each ball"], (
        [scene_of(run), ms(run["carom_ms"]), baselines.get(scene_of(run), "a million"),
         ms(run["baseline_ms"]), f"{1 / run['ratio']:.3g}", f"{run['cost']:.2f}"]
        for run in suite.runs("costs", "^costs")))


def memory(suite: Suite) -> str:
    runs = suite.runs("memory", "^cold") + suite.runs("memory-huge", "^huge")
    header = ["scene", "balls", "first call ms", "second ms", "MB", "64 a ball + 24 a pair", "MB more, warm"]
    return table(header, (
        [scene_of(run), f"{int(run['name'].split('/')[2]):,}", ms(run["real_time"]), ms(run["warm_ms"]),
         f"{run['megabytes']:,.0f}", f"{run['allowed_megabytes']:,.0f}", f"{run['warm_megabytes']:.1f}"]
        for run in runs))


def threads(suite: Suite) -> str:
    return table(["work", "case", "threads", "ms", "on one thread, ms", "speed-up"], (
        [*run["name"].split("/")[1:3], str(run["threads"]), ms(run["carom_ms"]), ms(run["one_thread_ms"]),
         f"{run['ratio']:.2f}"]
        for run in suite.runs("threads", "^threads")))


def projection(suite: Suite) -> str:
    cores = [8, 32, 64, 128]
    header = ["work", "case", *(f"{count} cores" for count in cores), "64 at 400 GB/s",
              "64, cautious", "serial share", "GB moved"]
    return table(header, (
        [*run["name"].split("/")[1:3], *(f"{run[f'projected_{count}']:.1f}" for count in cores),
         f"{run['bounded_64']:.1f}", f"{run['cautious_64']:.1f}", f"{run['serial_percent']:.2f}%",
         f"{run['megabytes'] / 1e3:.1f}"]
        for run in suite.runs("projection", "^projection")))


def boxes(suite: Suite) -> str:
    return table(["a million", "pairs", "ms", "`uniform` ms"], (
        [scene_of(run), f"{run['box_pairs']:,.0f}", ms(run["carom_ms"]), ms(run["balls_ms"])]
        for run in suite.runs("boxes", "^boxes")))


def steps(suite: Suite) -> str:
    return table(["regime", "balls", "contacts a ball", "steps", "carom ms", "LAMMPS ms", "times faster"], (
        [scene_of(run), f"{run['balls']:,.0f}", f"{run['contacts_a_ball']:.2f}", f"{run['steps']:,.0f}",
         ms(run["carom_ms"])]
        + ([ms(run["lammps_ms"]), f"{run['ratio']:.1f}"] if "ratio" in run else ["", ""])
        for run in suite.runs("steps", "^steps", "avx2")))


def hosts(suite: Suite) -> str:
    return table(["regime", "the host", "plain step ms", "hosted step ms", "times as long"], (
        [*run["name"].split("/")[1:3], ms(run["plain_ms"]), ms(run["hosted_ms"]), f"{run['ratio']:.2f}"]
        for run in suite.runs("hosts", "^hosts", "avx2")))


def swept(suite: Suite) -> str:
    return table(["a million", "pairs", "ms", "all at rest, ms"], (
        [scene_of(run), f"{run['pairs']:,.0f}", ms(run["carom_ms"]), ms(run["baseline_ms"])]
        for run in suite.runs("swept", "^swept")))


def hard_bed(suite: Suite) -> str:
    return table(["ten steps", "`impulse` ms", "`hertz` ms", "times as long"], (
        [scene_of(run), ms(run["carom_ms"]), ms(run["baseline_ms"]), f"{1 / run['ratio']:.1f}"]
        for run in suite.runs("hard_bed", "^hard_bed", "avx2")))


def equipment(suite: Suite) -> str:
    mesh, *fills = suite.runs("equipment", "^equipment/")
    return table(["case", "ms"], [
        ["200 steps in the cylinder", ms(mesh["carom_ms"])],
        [f"200 steps in the mesh: {mesh['ratio']:.2f} times as long", ms(mesh["mesh_ms"])],
        *([f"a fill to {run['name'].split(':')[1][:2]}%", ms(run["real_time"])] for run in fills)])


def reading(suite: Suite) -> str:
    return table(["file", "rows", "MB", "ms"], (
        [scene_of(run), f"{run['rows']:,.0f}", ms(run["megabytes"]), ms(run["best_ms"])]
        for run in suite.runs("reading", "^read/")))


def octree(suite: Suite) -> str:
    build = suite.runs("octree-build", "^octree_versus.*:1000000/")[0]
    few, every = suite.runs("octree-update", "^octree_update/balls:1000000/")
    return table(["work", "ms", "beside", "its ms"], [
        ["build, and list the pairs", ms(build["carom_ms"]), "nanoflann, two threads",
         ms(build["nanoflann_ms"])],
        ["update after a small move of 1%", ms(few["carom_ms"]), "a rebuild", ms(few["rebuild_ms"])],
        ["update after a small move of all", ms(every["carom_ms"]), "a rebuild", ms(every["rebuild_ms"])]])


def queries(suite: Suite) -> str:
    runs = suite.runs("queries", "^queries/")
    return table(["thousands a second", "10,000 balls", "1,000,000 balls"], (
        [scene_of(few), ms(few["query_rate"] / 1e3), ms(many["query_rate"] / 1e3)]
        for few, many in zip(runs[::2], runs[1::2])))


def python(suite: Suite) -> str:
    run = suite.script("python", Path(__file__).parents[1] / "versus_scipy.py")
    return table(["pairs", "scipy ms", "carom ms", "times faster"], [[
        f"{run['pairs']:,}", ms(run["scipy_ms"]), ms(run["carom_ms"]),
        f"{run['scipy_ms'] / run['carom_ms']:.0f}"]])


TABLES: dict[str, Callable[[Suite], str]] = {
    function.__name__: function
    for function in [nanoflann, lists, lammps, awkward, costs, memory, threads, projection, boxes, steps,
                     hosts, hard_bed, swept, equipment, reading, octree, queries, python]
}


def draw(suite: Suite) -> Any:
    wide, narrow = nanoflann_runs(suite)
    figure, axes = panels(1, 1)
    figure.set_figwidth(8)
    series = [(wide, "nanoflann_ms", "nanoflann", GRAY),
              (narrow, "carom_ms", f"carom, {narrow[0]['simd']}", ORANGE),
              (wide, "carom_ms", f"carom, {wide[0]['simd']}", BLUE)]
    for place, (runs, key, label, color) in enumerate(series):
        middles = [k + 0.28 * (place - 1) for k in range(len(runs))]
        bars = axes[0, 0].bar(middles, [run[key] for run in runs], 0.26, label=label, color=color, zorder=2)
        axes[0, 0].bar_label(bars, fmt="%.0f", fontsize=7)
    axes[0, 0].set_xticks(range(len(wide)), [scene_of(run) for run in wide])
    axes[0, 0].set_ylabel("milliseconds for a million balls")
    axes[0, 0].legend(ncol=3, loc="lower center", bbox_to_anchor=(0.5, 1))
    return figure
