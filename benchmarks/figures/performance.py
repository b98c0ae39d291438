"""The tables of docs/reference/performance.md and its figure, from the benchmarks.

A piece of work has its time in one table. Where it is a baseline, only the ratio is given.
"""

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


def argument_of(run: Run) -> int:
    return int(run["name"].split(":")[1].split("/")[0])


def times_as_long(runs: list[Run]) -> str:
    return table(["case", "times as long"], ([scene_of(run), f"{1 / run['ratio']:.2f}"] for run in runs))


def by_instruction_set(suite: Suite, name: str, pattern: str) -> list[list[Run]]:
    """With the widest that the machine has, and with AVX2 too if that is narrower."""
    widest = suite.runs(name, pattern)
    narrower = [suite.runs(f"{name}-avx2", pattern, "avx2")] if widest[0]["simd"] == "avx512" else []
    return [widest, *narrower]


def speed_headings(sets: list[list[Run]]) -> list[str]:
    return [heading for runs in sets for heading in [f"{runs[0]['simd']} ms", "times faster"]]


def speeds(runs: Iterable[Run]) -> list[str]:
    return [cell for run in runs for cell in [ms(run["carom_ms"]), f"{run['ratio']:.1f}"]]


def nanoflann_runs(suite: Suite) -> list[list[Run]]:
    return by_instruction_set(suite, "nanoflann", "^versus_nanoflann.*:1000000/")


def nanoflann(suite: Suite) -> str:
    sets = nanoflann_runs(suite)
    rows = [[scene_of(runs[0]), f"{runs[0]['pairs']:,.0f}", ms(runs[0]["nanoflann_ms"]), *speeds(runs)]
            for runs in zip(*sets)]
    means = [cell for runs in sets
             for cell in ["", f"**{geometric_mean(run['ratio'] for run in runs):.1f}**"]]
    return table(["scene", "pairs", "nanoflann ms", *speed_headings(sets)],
                 [*rows, ["geometric mean", "", "", *means]])


def lists(suite: Suite) -> str:
    sets = by_instruction_set(suite, "lists", "^lists_versus.*:1000000/")
    return table(["rows", "neighbors", "nanoflann ms", *speed_headings(sets), "more bytes a point"], (
        [scene_of(runs[0]).split("_")[0], f"{runs[0]['neighbors']:.0f}", ms(runs[0]["nanoflann_ms"]),
         *speeds(runs), f"{runs[0]['bytes_beyond_list']:.0f}"] for runs in zip(*sets)))


def lammps(suite: Suite) -> str:
    return table(["scene", "LAMMPS ms", "times faster"], (
        [scene_of(run)]
        + ([ms(run["lammps_ms"]), f"{run['ratio']:.1f}"] if "ratio" in run else [run["label"], ""])
        for run in suite.runs("lammps", "^versus_lammps")))


def awkward(suite: Suite) -> str:
    return table(["scene", "pairs", "ms", "cost"], (
        [scene_of(run), f"{run['pairs']:,.0f}", ms(run["carom_ms"]), f"{run['cost']:.2f}"]
        for run in suite.runs("awkward", "^awkward")))


def costs(suite: Suite) -> str:
    baselines = {"three_hundred": "brute force", "periodic": "open"}
    return table(["case", "ms", "beside", "time as a multiple", "for each ball"], (
        [scene_of(run), ms(run["carom_ms"]), baselines.get(scene_of(run), "a million"),
         f"{1 / run['ratio']:.3g}", f"{run['cost']:.2f}"]
        for run in suite.runs("costs", "^costs")))


def memory(suite: Suite) -> str:
    return table(["scene", "first call, times as long", "MB", "budget", "MB more, warm"], (
        [scene_of(run), f"{run['real_time'] / run['warm_ms']:.1f}", f"{run['megabytes']:,.0f}",
         f"{run['allowed_megabytes']:,.0f}", f"{run['warm_megabytes']:.1f}"]
        for run in suite.runs("memory", "^cold")))


def huge(suite: Suite) -> str:
    return table(["balls", "first call ms", "second ms", "MB", "budget"], (
        [f"{int(run['name'].split('/')[2]):,}", ms(run["real_time"]), ms(run["warm_ms"]),
         f"{run['megabytes']:,.0f}", f"{run['allowed_megabytes']:,.0f}"]
        for run in suite.runs("huge", "^huge")))


def threads(suite: Suite) -> str:
    return table(["work", "case", "threads", "speed-up"], (
        [*run["name"].split("/")[1:3], str(run["threads"]), f"{run['ratio']:.2f}"]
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
    return table(["a million", "pairs", "ms", "times as long as `uniform`"], (
        [scene_of(run), f"{run['box_pairs']:,.0f}", ms(run["carom_ms"]),
         f"{run['carom_ms'] / run['balls_ms']:.1f}"] for run in suite.runs("boxes", "^boxes")))


def steps(suite: Suite) -> str:
    return table(["regime", "balls", "contacts a ball", "steps", "carom ms", "LAMMPS ms", "times faster"], (
        [scene_of(run), f"{run['balls']:,.0f}", f"{run['contacts_a_ball']:.2f}", f"{run['steps']:,.0f}",
         ms(run["carom_ms"])]
        + ([ms(run["lammps_ms"]), f"{run['ratio']:.1f}"] if "ratio" in run else ["", ""])
        for run in suite.runs("steps", "^steps", "avx2")))


def custom_law(suite: Suite) -> str:
    return times_as_long(suite.runs("custom_law", "^custom_law", "avx2"))


def shear(suite: Suite) -> str:
    return times_as_long(suite.runs("shear", "^shear", "avx2"))


def measurements(suite: Suite) -> str:
    return times_as_long(suite.runs("measurements", "^measurements"))


def hosts(suite: Suite) -> str:
    return table(["regime", "the host", "times as long"], (
        [*run["name"].split("/")[1:3], f"{run['ratio']:.2f}"]
        for run in suite.runs("hosts", "^hosts", "avx2")))


def swept(suite: Suite) -> str:
    return table(["a million", "pairs", "ms", "times as long as at rest"], (
        [scene_of(run), f"{run['pairs']:,.0f}", ms(run["carom_ms"]),
         f"{run['carom_ms'] / run['baseline_ms']:.1f}"] for run in suite.runs("swept", "^swept")))


def hard_bed(suite: Suite) -> str:
    return times_as_long(suite.runs("hard_bed", "^hard_bed", "avx2"))


def equipment(suite: Suite) -> str:
    *meshes, sparse, dense = suite.runs("equipment", "^equipment/")
    return table(["case", "ms", "times as long as in the cylinder"], [
        *([f"200 steps in {700 * argument_of(run):,} triangles", ms(run["mesh_ms"]), f"{run['ratio']:.2f}"]
          for run in meshes),
        *([f"a fill to {argument_of(run)}%", ms(run["real_time"]), ""] for run in [sparse, dense])])


def walls(suite: Suite) -> str:
    runs = suite.runs("walls", "^walls/")
    return table(["case", "ms", "times as long as the baseline", "with divided steps"], (
        [scene_of(whole), ms(whole["costly_ms"]), f"{whole['ratio']:.2f}", f"{divided['ratio']:.2f}"]
        for whole, divided in zip(runs[::2], runs[1::2])))


def reading(suite: Suite) -> str:
    return table(["file", "rows", "MB", "ms"], (
        [scene_of(run), f"{run['rows']:,.0f}", ms(run["megabytes"]), ms(run["best_ms"])]
        for run in suite.runs("reading", "^read/")))


def octree(suite: Suite) -> str:
    build = suite.runs("octree-build", "^octree_versus.*:1000000/")[0]
    few, every = suite.runs("octree-update", "^octree_update/balls:1000000/")
    rows = [("build, and list the pairs", build, "nanoflann, two threads", "nanoflann_ms"),
            ("update after a small move of 1%", few, "a rebuild", "rebuild_ms"),
            ("update after a small move of all", every, "a rebuild", "rebuild_ms")]
    return table(["work", "ms", "baseline", "times as long"], (
        [work, ms(run["carom_ms"]), baseline, f"{run['carom_ms'] / run[key]:.2g}"]
        for work, run, baseline, key in rows))


def queries(suite: Suite) -> str:
    runs = suite.runs("queries", "^queries/")
    return table(["times as fast as `Octree`", "10,000 balls", "a million"], (
        [scene_of(both[0]), *(f"{run['octree_ms'] / run['carom_ms']:.1f}" for run in both)]
        for both in zip(runs[::2], runs[1::2])))


def bvh(suite: Suite) -> str:
    runs = suite.runs("bvh", "^bvh_(versus|refit)/")
    works = {"nearest": ("the 8 nearest, as a batch", "nanoflann"),
             "nearest_singly": ("the same, one at a time", "nanoflann"),
             "rays": ("first hits, as a batch", "Embree"),
             "rays_singly": ("the same, one at a time", "Embree"),
             "build_nanoflann": ("a build", "nanoflann"), "build_embree": ("the same", "Embree"),
             "bvh_refit": ("a refit", "a build")}
    return table(["work", "beside", "`uniform`, 10,000", "a million", "`clusters`, 10,000", "a million"], (
        [*words, *(f"{run['ratio']:.2f}" + (f" ({ms(run['carom_ms'])} ms)" if work != "build_embree" else "")
                   for run in runs if work in run["name"].split("/"))] for work, words in works.items()))


def bvh_mesh(suite: Suite) -> str:
    runs = suite.runs("bvh-mesh", "^bvh_versus_mesh")
    return table(["first hits on a mesh, beside Embree", "10,000 triangles", "a million"], (
        [words, *(f"{run['ratio']:.2f} ({ms(run['carom_ms'])} ms)" for run in runs
                  if work in run["name"].split("/"))]
        for work, words in {"batch": "as a batch", "singly": "one at a time"}.items()))


def bvh_threads(suite: Suite) -> str:
    works = ["a build of balls", "a build of the mesh", "the 8 nearest", "rays on the mesh"]
    return table(["work", "times as fast on two threads"], (
        [work, f"{run['ratio']:.2f}"] for work, run in zip(works, suite.runs("bvh-threads", "^bvh_threads"))))


def bvh_scenes(suite: Suite) -> str:
    runs = sorted(suite.runs("bvh-scenes", "^bvh_scenes"), key=lambda run: -run["ratio"])
    return table(["scene", "times as long as `uniform`"], (
        [scene_of(run), f"{run['ratio']:.2f}"] for run in runs[:3]))


def python(suite: Suite) -> str:
    run = suite.script("python", Path(__file__).parents[1] / "versus_scipy.py")
    return table(["scipy ms", "times faster"],
                 [[ms(run["scipy_ms"]), f"{run['scipy_ms'] / run['carom_ms']:.0f}"]])


TABLES: dict[str, Callable[[Suite], str]] = {
    function.__name__: function
    for function in [nanoflann, lists, lammps, awkward, costs, memory, huge, threads, projection, boxes,
                     steps, shear, measurements, custom_law, hosts, hard_bed, swept, equipment, walls,
                     reading, octree, queries, bvh, bvh_mesh, bvh_threads, bvh_scenes, python]
}


def draw(suite: Suite) -> Any:
    sets = nanoflann_runs(suite)
    figure, axes = panels(1, 1)
    figure.set_figwidth(8)
    ours = [(runs, "carom_ms", f"carom, {runs[0]['simd']}", color)
            for runs, color in zip(sets, [BLUE, ORANGE])]
    series = [(sets[0], "nanoflann_ms", "nanoflann", GRAY), *reversed(ours)]
    for place, (runs, key, label, color) in enumerate(series):
        middles = [k + 0.28 * (place - len(sets) / 2) for k in range(len(runs))]
        bars = axes[0, 0].bar(middles, [run[key] for run in runs], 0.26, label=label, color=color, zorder=2)
        axes[0, 0].bar_label(bars, fmt="%.0f", fontsize=7)
    axes[0, 0].set_xticks(range(len(sets[0])), [scene_of(run) for run in sets[0]])
    axes[0, 0].set_ylabel("milliseconds for a million balls")
    axes[0, 0].legend(ncol=3, loc="lower center", bbox_to_anchor=(0.5, 1))
    return figure
