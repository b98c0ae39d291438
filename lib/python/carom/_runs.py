"""A scene from its start to its end, as the command runs it."""

from dataclasses import dataclass

import numpy as np

from ._arrays import Array, whole
from ._core import Error, notes_on_empty_measurements
from ._files import Path, warn_of
from ._overrides import Overrides
from ._world import World


@dataclass(frozen=True, eq=False)
class Run:
    """A world at the end of its scene, and the rows of its log as records. An empty cell is nan."""
    world: World
    log: Array


def run_scene(path: Path, overrides: Overrides | None = None, *, every: int = 100, threads: int = 0) -> Run:
    """Runs a .toml scene, with other values for some of its keys, such as {"contact.friction": 0.1}.

    The log has a row at the start, every so many steps, and at the end of each stage and of the run.
    """
    if whole(every, "every") == 0:
        raise Error("every is 0; it must be a number of steps from 1 up")
    world = World.from_scene(path, overrides, threads=threads)
    stages = world._world.stage_count()
    if stages == 0 and world.last_step is None:
        raise Error(f"{path}: world.steps is missing; add it or world.duration")
    last_step = world.last_step or 0
    rows = [world.log_row()]
    while world.stage < stages or world.steps < last_step:
        if world.steps % every == 0:
            world.restart_averages()
        until_row = every - world.steps % every
        if stages > 0:
            world.run_stage(until_row)
        else:
            world.step(min(until_row, last_step - world.steps))
        if world.steps > rows[-1]["step"]:
            rows.append(world.log_row())
    warn_of(world.warnings() + notes_on_empty_measurements(world._world))
    return Run(world, np.array([tuple(row.values()) for row in rows], [(name, float) for name in rows[0]]))
