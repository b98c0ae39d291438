"""Sets of balls."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Array, axes, ball_columns, one_each, reals, rows, signed, view, whole, wholes

VECTORS = {"centers": "", "velocities": "v", "spins": "w"}
SCALARS = {"radii": "radius", "ids": "id", "masses": "mass", "types": "type", "frozen": "frozen",
           "clumps": "clump"}
WHOLE_COLUMNS = {"id": np.uint64, "type": np.uint32, "frozen": np.uint8, "clump": np.uint64}


@dataclass(init=False, eq=False, slots=True)
class Balls:
    """A copy of some balls, one row for each. None stands for a column's default.

    Vectors are given as N x 2 or N x 3, and kept as N x 3. Any other column may be given as one number.
    """
    centers: NDArray[np.float64]
    radii: NDArray[np.float64]
    ids: NDArray[np.int64] | None
    velocities: NDArray[np.float64] | None
    spins: NDArray[np.float64] | None
    masses: NDArray[np.float64] | None
    types: NDArray[np.uint32] | None
    frozen: NDArray[np.uint8] | None
    clumps: NDArray[np.uint64] | None
    """Balls that share a positive number move as one."""

    def __init__(self, centers: ArrayLike = (), radii: ArrayLike | None = None, *,
                 ids: ArrayLike | None = None, velocities: ArrayLike | None = None,
                 spins: ArrayLike | None = None,
                 masses: ArrayLike | None = None, types: ArrayLike | None = None,
                 frozen: ArrayLike | None = None, clumps: ArrayLike | None = None) -> None:
        if radii is None and np.size(centers) > 0:
            raise TypeError("balls need radii: one number, or one for each")
        *xyz, radius = ball_columns(centers, 0 if radii is None else radii)
        self.centers, self.radii = rows(*xyz), radius.astype(np.float64)
        for name, values in {"velocities": velocities, "spins": spins}.items():
            setattr(self, name, None if values is None else rows(*axes(values, name)))
        for name, values in {"ids": ids, "masses": masses, "types": types, "frozen": frozen,
                             "clumps": clumps}.items():
            setattr(self, name, None if values is None else scalars(values, len(self), name).copy())
        self.ids = None if self.ids is None else signed(self.ids)

    def __len__(self) -> int:
        return len(self.radii)


def scalars(values: ArrayLike, count: int, name: str) -> Array:
    kind = WHOLE_COLUMNS.get(SCALARS[name])
    return one_each(wholes(values, kind, name) if kind else reals(values, name).astype(float), count, name)


def balls_of(blocks: dict[str, bytes]) -> Balls:
    """From the columns of a C++ Balls, where an empty one stands for its default."""
    columns = {name: view(block, WHOLE_COLUMNS.get(name, float)) for name, block in blocks.items()}
    count = len(columns["radius"])
    given = {name: column for name, column in columns.items() if len(column) == count}
    members = {name: given[column] for name, column in SCALARS.items() if column in given}
    for name, prefix in VECTORS.items():
        if any(prefix + axis in given for axis in "xyz"):
            members[name] = rows(*(given.get(prefix + axis, np.zeros(count)) for axis in "xyz"))
    return Balls(**members)


def columns_of(balls: Balls) -> dict[str, Array]:
    """The other way. Members are checked again, since they may have been replaced."""
    if not isinstance(balls, Balls):
        raise TypeError(f"balls must be a carom.Balls, not {type(balls).__name__}")
    columns: dict[str, Array] = {}
    for name in [*VECTORS, *SCALARS]:
        values = getattr(balls, name)
        if values is not None and name in VECTORS:
            columns |= {VECTORS[name] + axis: column for axis, column in zip("xyz", axes(values, name))}
        elif values is not None:
            columns[SCALARS[name]] = scalars(values, len(balls.centers), name)
    return {name: np.ascontiguousarray(column, WHOLE_COLUMNS.get(name, float))
            for name, column in columns.items()}


def generate(name: str, count: int, seed: int = 1) -> Balls:
    """One of the standard sets of balls, such as "uniform"."""
    return balls_of(_core.generate(name, whole(count, "count"), whole(seed, "seed")))
