"""Neighbor lists, for a program with its own force law and integrator."""

import threading
from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._arrays import Array, are_flat, ball_columns, real, reals, view
from ._options import Domain, Method, Periodic
from ._results import NeighborListStats
from ._search import MAX_PAIRS, Groups, ball_set, search_options


def edges_of(cell: ArrayLike) -> Array:
    edges = reals(cell, "cell")
    if edges.shape != (3, 3):
        raise _core.Error(f"cell has the shape {edges.shape}; it must be (3, 3), with an edge in each row")
    return np.ascontiguousarray(edges, np.float64)


class NeighborList:
    """Each ball's neighbors out to a skin beyond its reach. Some are only within the skin, so test each.

    full: list each pair at both its balls, and not only at the lower.
    cutoff: if not 0, the reach of every pair. No radii are needed then.
    radii: whether the reach of two balls is the "sum" of their radii, or the "larger".
    shifts, offsets, distances: what to give for each entry. With any of these, a periodic cell may be as
        small as it likes: a pair is listed once for each image in reach.

    The other options are those of find_pairs. Arrays are the list's own memory, so they are read-only. No
    update changes one that you still hold.
    """
    __slots__ = ("_list", "_lock", "_has_cutoff", "_period", "__weakref__")

    def __init__(self, *, skin: float = 0, full: bool = False, cutoff: float = 0,
                 radii: Literal["sum", "larger"] = "sum", shifts: bool = False, offsets: bool = False,
                 distances: bool = False, periodic: Periodic = None, margin: float = 0, strict: bool = False,
                 method: Method = "hash", threads: int = 0, max_pairs: int = MAX_PAIRS) -> None:
        if not isinstance(radii, str) or radii not in ("sum", "larger"):
            raise _core.Error('radii must be "sum" or "larger" here; the radii themselves go to update')
        options = search_options(periodic, margin, strict, method, threads, max_pairs)
        self._list = _core.NeighborList(options, real(skin, "skin"), bool(full), real(cutoff, "cutoff"),
                                        radii == "larger", bool(shifts), bool(offsets), bool(distances))
        self._lock, self._has_cutoff = threading.RLock(), cutoff > 0
        is_one_period = periodic is not None and not isinstance(periodic, Domain) and np.ndim(periodic) == 0
        self._period = real(periodic, "periodic") if is_one_period else None

    def _set(self, centers: ArrayLike, radii: ArrayLike | None, groups: Groups | None,
             name: str = "radii") -> tuple[Array, ...]:
        if (radii is None) != self._has_cutoff:
            raise TypeError(f"a list with a cutoff takes no {name}" if self._has_cutoff
                            else f"a list without a cutoff needs {name}")
        return ball_set(centers, 0 if radii is None else radii, groups)

    def _repeat_axes_of(self, *sets: ArrayLike) -> None:
        """One period is for all the axes that there are. A flat scene must have no images along z."""
        if self._period is not None:
            self._list.set_cell(np.diag([self._period, self._period, 0 if are_flat(*sets) else self._period]))

    def set_cell(self, cell: ArrayLike) -> None:
        """Replaces periodic by three edges, one in each row. A row of zeros leaves that direction open."""
        with self._lock:
            self._list.set_cell(edges_of(cell))
            self._period = None

    def update(self, centers: ArrayLike, radii: ArrayLike | None = None, *,
               groups: Groups | None = None) -> bool:
        """Call whenever the balls or the cell have changed. Returns whether it had to search again."""
        with self._lock:
            self._repeat_axes_of(centers)
            return self._list.update(self._set(centers, radii, groups), None)

    def update_between(self, centers: ArrayLike, radii: ArrayLike | None = None,
                       other_centers: ArrayLike | None = None, other_radii: ArrayLike | None = None, *,
                       groups: Groups | None = None, other_groups: Groups | None = None) -> bool:
        """The same for a row for each ball of the first set, that lists balls of the other.

        With a cutoff, write update_between(fluid, other_centers=boundary).
        """
        if other_centers is None:
            raise TypeError("other_centers is missing; without radii, give it by its name")
        sets = (self._set(centers, radii, groups),
                self._set(other_centers, other_radii, other_groups, "other_radii"))
        with self._lock:
            self._repeat_axes_of(centers, other_centers)
            return self._list.update(*sets)

    def _part(self, block_of: Callable[[], bytes], kind: DTypeLike, *row_shape: int) -> Array:
        with self._lock:
            return view(memoryview(block_of()).toreadonly(), kind, *row_shape)

    def __len__(self) -> int:
        with self._lock:
            return self._list.size()

    def skin(self) -> float:
        """The one in use, which is thinner than the option where a periodic cell has no room for that."""
        with self._lock:
            return self._list.skin()

    def stats(self) -> NeighborListStats:
        """What the latest update has cost."""
        with self._lock:
            return NeighborListStats(*self._list.stats())

    def neighbors(self, row: int) -> NDArray[np.uint32]:
        """Those of one ball, ascending. For all balls, starts() and rows() are much faster."""
        with self._lock:
            starts, row = self.starts(), range(len(self))[row]
            return self.rows()[starts[row]:starts[row + 1]]

    def starts(self) -> NDArray[np.int64]:
        """The neighbors of ball i are rows()[starts()[i]:starts()[i + 1]], ascending."""
        return self._part(self._list.starts, np.int64)

    def rows(self) -> NDArray[np.uint32]:
        """Every ball's neighbors, one ball after another."""
        return self._part(self._list.rows, np.uint32)

    def shifts(self) -> NDArray[np.int32]:
        """For each of rows(): how many of each edge to add to that center."""
        return self._part(self._list.shifts, np.int32, 3)

    def offsets(self) -> NDArray[np.float64]:
        """For each of rows(): the vector from the ball to that image of its neighbor."""
        return self._part(self._list.offsets, np.float64, 3)

    def distances(self) -> NDArray[np.float64]:
        """The lengths of the offsets."""
        return self._part(self._list.distances, np.float64)


def spatial_order(centers: ArrayLike, radii: ArrayLike = 0, *, periodic: Periodic = None,
                  threads: int = 0) -> NDArray[np.uint32]:
    """Rows in an order that keeps neighbors close in memory, as in centers[order]."""
    options = search_options(periodic, threads=threads)
    return view(_core.spatial_order(options, ball_columns(centers, radii)), np.uint32)
