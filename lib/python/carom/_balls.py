"""Sets of balls, and where they come from."""

import json
import os
import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Array, axes, ball_columns, one_each, reals, view, wholes
from ._options import Domain

Path = str | os.PathLike[str]
WHOLE_COLUMNS = {"id": np.uint64, "type": np.uint32, "frozen": np.uint8}


@dataclass(frozen=True, eq=False)
class Balls:
    """One row for each ball. Vectors are N x 3. What a file does not give is None."""
    centers: NDArray[np.float64]
    radii: NDArray[np.float64]
    ids: NDArray[np.uint64] | None = None
    velocities: NDArray[np.float64] | None = None
    spins: NDArray[np.float64] | None = None
    masses: NDArray[np.float64] | None = None
    types: NDArray[np.uint32] | None = None
    frozen: NDArray[np.uint8] | None = None

    def __len__(self) -> int:
        return len(self.radii)


@dataclass(frozen=True, eq=False)
class BallFile:
    """What a file, or one frame of it, holds. Its domain is open unless it says which axes are periodic."""
    balls: Balls
    domain: Domain
    step: int | None
    time: float | None


def balls_of(blocks: dict[str, bytes]) -> Balls:
    columns = {name: view(block, WHOLE_COLUMNS.get(name, float)) for name, block in blocks.items()}
    count = len(columns["radius"])

    def given(name: str) -> Array | None:
        return columns[name] if len(columns[name]) == count else None

    def vectors(prefix: str) -> Array | None:
        parts = [given(prefix + axis) for axis in "xyz"]
        if all(part is None for part in parts):
            return None
        return np.column_stack([np.zeros(count) if part is None else part for part in parts])

    return Balls(np.column_stack([columns[axis] for axis in "xyz"]), columns["radius"], given("id"),
                 vectors("v"), vectors("w"), given("mass"), given("type"), given("frozen"))


def columns_of(centers: ArrayLike, radii: ArrayLike, vectors: dict[str, ArrayLike | None],
               scalars: dict[str, ArrayLike | None]) -> dict[str, Array]:
    columns = dict(zip(["x", "y", "z", "radius"], ball_columns(centers, radii)))
    for name, values in vectors.items():
        if values is not None:
            columns |= {name + axis: column for axis, column in zip("xyz", axes(values, name))}
    for name, values in scalars.items():
        if values is not None:
            kind = WHOLE_COLUMNS.get(name)
            column = wholes(values, kind, name) if kind else reals(values, name)
            columns[name] = one_each(column, len(columns["x"]), name)
    return {name: np.ascontiguousarray(column, WHOLE_COLUMNS.get(name, float))
            for name, column in columns.items()}


def read_balls(path: Path, *, radius: float | None = None, columns: str = "", format: str = "",
               frame: int | None = None) -> BallFile:
    """Reads any file that the command reads, with options named as its flags. Its notes become warnings."""
    blocks, domain, step, time, notes = _core.read_balls(os.fsencode(path), radius, columns, format, frame)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    members = {key: tuple(value) if isinstance(value, list) else value
               for key, value in json.loads(domain).items()}
    return BallFile(balls_of(blocks), Domain(**members), step, time)  # type: ignore[arg-type]


def read_mesh(path: Path) -> NDArray[np.float64]:
    """The T x 3 x 3 corners of an STL file, for a Mesh."""
    return view(_core.read_mesh(os.fsencode(path)), float, 3, 3)


def generate(name: str, count: int, seed: int = 1) -> Balls:
    """One of the standard sets of balls, such as "uniform"."""
    return balls_of(_core.generate(name, count, seed))
