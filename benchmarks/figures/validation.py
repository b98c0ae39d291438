"""Runs the example scenes against three laws of granular matter, for docs/reference/validation.md."""

import csv
import math
import re
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, linear_regression
from typing import Any

from canvas import BLUE, GRAY, panels
from command import Command
from performance import table

EXAMPLES = Path(__file__).resolve().parents[2] / "apps/examples"
GRAVITY = 9.81
GRAIN = 0.01  # The mean diameter, in all three.
BULK_DENSITY = 0.6 * 2500
SILO_RADIUS = 0.04
SILO_FRICTION = 0.4

Rows = list[dict[str, float]]


@dataclass
class Study:
    x: list[float]
    measured: list[float]
    law: Any  # The fitted law as a function of x, or None.
    text: str


def read_rows(path: Path) -> Rows:
    with path.open() as file:
        return [{key: float(value or "nan") for key, value in row.items()} for row in csv.DictReader(file)]


def run(command: Command, example: str, surface_energy: float = 0, **changes: float) -> tuple[Rows, Rows]:
    """The log and the last state of an example, with other values for some of its keys."""
    text = (EXAMPLES / f"{example}.toml").read_text()
    if surface_energy > 0:
        text = text.replace("[contact]", '[contact]\ncohesion = "jkr"')
        text = text.replace("[[material]]", f"[[material]]\nsurface_energy = {surface_energy}")
    for key, value in changes.items():
        text, count = re.subn(rf"\b{key} = [-\d.e]+", f"{key} = {value}", text)
        if count != 1:
            raise SystemExit(f"{example}.toml has {key} {count} times")
    scene, log, state = (command.scratch / name for name in ["scene.toml", "log.csv", "state.csv"])
    scene.write_text(text)
    command.report("run", str(scene), "--log", str(log), "--every", "100", "-o", str(state))
    return read_rows(log), read_rows(state)


def discharge_rate(command: Command, opening: float) -> float:
    log, _ = run(command, "hopper", from_radius=opening / 2)
    steady = [row for row in log if row["outlet0_balls"] > 50 and row["balls"] > 0.4 * log[0]["balls"]]
    return linear_regression([row["time"] for row in steady], [row["outlet0_mass"] for row in steady]).slope


def beverloo(command: Command) -> Study:
    openings = [grains * GRAIN for grains in [6, 7, 8, 9, 10]]
    rates = [discharge_rate(command, opening) for opening in openings]
    slope, intercept = linear_regression(openings, [rate**0.4 for rate in rates])

    def law(grains: float) -> float:
        return float((slope * grains * GRAIN + intercept) ** 2.5)

    c, k = slope**2.5 / (BULK_DENSITY * math.sqrt(GRAVITY)), -intercept / slope / GRAIN
    x = [opening / GRAIN for opening in openings]
    rows = [[f"{grains:.0f}", f"{rate:.2f}", f"{law(grains):.2f}"] for grains, rate in zip(x, rates)]
    return Study(x, rates, law, table(["opening, in grains", "kg/s", "Beverloo"], rows)
                 + f"\n\nThe fit has C = {c:.2f} and k = {k:.1f}.")


def janssen(command: Command) -> Study:
    masses = [0.2, 0.4, 0.7, 1, 1.5, 2, 3]
    loads = [fmean(-row["wall1_force_z"] / GRAVITY for row in run(command, "silo", mass=mass)[0][-100:])
             for mass in masses]

    def carried(mass: float, limit: float) -> float:
        return limit * (1 - math.exp(-mass / limit))

    limit = min((grams / 1000 for grams in range(50, 5000)),
                key=lambda limit: sum((carried(m, limit) - load) ** 2 for m, load in zip(masses, loads)))
    ratio = BULK_DENSITY * math.pi * SILO_RADIUS**3 / (2 * SILO_FRICTION * limit)
    rows = [[f"{m:g}", f"{load:.2f}", f"{carried(m, limit):.2f}"] for m, load in zip(masses, loads)]
    return Study(masses, loads, lambda mass: carried(mass, limit),
                 table(["kg in the silo", "kg on the floor", "Janssen"], rows)
                 + f"\n\nThe fit levels off at {limit:.2f} kg, which means K = {ratio:.2f}.")


def angle_of_repose(balls: Rows) -> float:
    """From the highest ball in each cell of the heap's flank, by its distance from the axis."""
    tops: dict[tuple[int, int], tuple[float, float]] = {}
    for ball in balls:
        cell = (math.floor(ball["x"] / (1.5 * GRAIN)), math.floor(ball["y"] / (1.5 * GRAIN)))
        tops[cell] = max(tops.get(cell, (-1, 0)), (ball["z"], math.hypot(ball["x"], ball["y"])))
    flank = [(out, z) for z, out in tops.values() if 0.04 < out < 0.11]
    return math.degrees(math.atan(-linear_regression(*zip(*flank)).slope))


def heap(command: Command) -> Study:
    frictions = [0, 0.05, 0.15, 0.3]
    angles = [angle_of_repose(run(command, "heap", rolling_friction=value)[1]) for value in frictions]
    rows = [[f"{value:g}", f"{angle:.1f}"] for value, angle in zip(frictions, angles)]
    return Study(frictions, angles, None, table(["`rolling_friction`", "degrees"], rows))


def sticky_heap(command: Command) -> Study:
    energies = [0, 0.3, 0.6]
    angles = [angle_of_repose(run(command, "heap", value, rolling_friction=0.05)[1]) for value in energies]
    rows = [[f"{value:g}", f"{angle:.1f}"] for value, angle in zip(energies, angles)]
    return Study(energies, angles, None, table(["`surface_energy`, J/m^2", "degrees"], rows))


def studies(command: Command) -> dict[str, Study]:
    return {"beverloo": beverloo(command), "janssen": janssen(command), "heap": heap(command),
            "sticky_heap": sticky_heap(command)}


def draw(results: dict[str, Study]) -> Any:
    labels = [("Hopper", "opening, in grains", "discharge, kg/s", "Beverloo"),
              ("Silo", "mass in the silo, kg", "mass that the floor carries, kg", "Janssen"),
              ("Heap", "rolling friction", "angle of repose, degrees", ""),
              ("Cohesive heap", "surface energy, J/m²", "angle of repose, degrees", "")]
    figure, axes = panels(1, 4)
    for plot, study, (title, x_label, y_label, law) in zip(axes[0], results.values(), labels):
        if study.law:
            fine = [study.x[0] + (study.x[-1] - study.x[0]) * k / 50 for k in range(51)]
            plot.plot(fine, [study.law(x) for x in fine], color=GRAY, label=f"{law}, fitted")
        plot.plot(study.x, study.measured, "o" if study.law else "o-", color=BLUE, label="carom")
        plot.set(title=title, xlabel=x_label, ylabel=y_label, ylim=(0, 1.15 * max(study.measured)))
        plot.legend(loc="lower right")
    return figure
