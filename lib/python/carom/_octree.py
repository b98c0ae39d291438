"""A tree of balls, and queries on it."""

import math
import threading
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._arrays import Array, axes, ball_columns, one_each, real, reals, record, rows, view, whole, wholes

HIT = record(("id", "u8"), ("time", "f8"), ("point", "f8", 3), ("normal", "f8", 3))
NEAR = record(("id", "u8"), ("distance", "f8"))


def split(answers: tuple[bytes, bytes], kind: DTypeLike = np.uint64) -> list[Array]:
    ends = np.cumsum(view(answers[1], np.uint64), dtype=np.int64)
    return list(np.split(view(answers[0], kind), ends)[:-1])


def first_hits_in(block: bytes, kind: "np.dtype[Any]") -> Array:
    """A miss has the id -1, unless the id of some hit is too large for a signed number."""
    hits = np.frombuffer(block, kind)
    if (hits["id"][hits["time"] < math.inf] >= 2 ** 63).any():
        return hits
    return hits.view(record(*((name, form.replace("u8", "i8"), *shape) for name, form, *shape in kind.descr)))


def point(center: ArrayLike) -> tuple[float, float, float]:
    x, y, z = axes(np.asarray(center)[np.newaxis], "center")
    return float(x[0]), float(y[0]), float(z[0])


def paths(origins: ArrayLike, directions: ArrayLike, duration: ArrayLike, radii: ArrayLike | None,
          skip_leaving: bool) -> Array:
    """Laid out as a C++ Ray, or with radii as a Sweep."""
    start = axes(origins, "origins") if radii is None else ball_columns(origins, radii)
    end = one_each(reals(duration, "duration"), len(start[0]), "duration")
    numbers = rows(*start, *axes(directions, "directions"), end)
    laid_out = np.zeros(len(numbers), record(("numbers", "f8", numbers.shape[1]), ("skip_leaving", "?")))
    laid_out["numbers"], laid_out["skip_leaving"] = numbers, skip_leaving
    return laid_out.view(np.float64)


class Octree:
    """A copy of some balls that can be changed and asked about. Their radii default to 0, and ids to rows.

    Each query takes N x 2 or N x 3 arrays, and answers its rows in parallel. Ties go to the lower id.
    """
    __slots__ = ("_tree", "_lock", "__weakref__")

    def __init__(self, centers: ArrayLike = (), radii: ArrayLike = 0, ids: ArrayLike | None = None, *,
                 margin: float = 0, strict: bool = False, threads: int = 0) -> None:
        balls = ball_columns(centers, radii)
        names = wholes(np.arange(len(balls[0])) if ids is None else ids, np.uint64, "ids")
        self._tree = _core.Octree(balls, names, real(margin, "margin"), bool(strict),
                                  whole(threads, "threads", 31))
        self._lock = threading.Lock()

    def __len__(self) -> int:
        with self._lock:
            return self._tree.size()

    def __contains__(self, id: int) -> bool:
        with self._lock:
            return 0 <= id < 2 ** 64 and self._tree.contains(whole(id, "id"))

    def insert(self, id: int, center: ArrayLike, radius: float) -> None:
        """Adds a ball under a new id."""
        with self._lock:
            self._tree.insert(whole(id, "id"), *point(center), real(radius, "radius"))

    def move(self, id: int, center: ArrayLike) -> None:
        """Gives a ball another center."""
        with self._lock:
            self._tree.move(whole(id, "id"), *point(center))

    def replace(self, id: int, center: ArrayLike, radius: float) -> None:
        """Gives a ball another center and radius."""
        with self._lock:
            self._tree.replace(whole(id, "id"), *point(center), real(radius, "radius"))

    def remove(self, id: int) -> None:
        """Takes a ball out."""
        with self._lock:
            self._tree.remove(whole(id, "id"))

    def pairs(self) -> NDArray[np.int64]:
        """The P x 2 ids of the balls that touch, ascending."""
        with self._lock:
            return view(self._tree.pairs(), np.uint64, 2)

    def overlapping(self, centers: ArrayLike, radii: ArrayLike) -> list[NDArray[np.int64]]:
        """For each of these balls, the ids of those that touch it, ascending."""
        with self._lock:
            return split(self._tree.overlapping_balls(rows(*ball_columns(centers, radii))))

    def overlapping_boxes(self, mins: ArrayLike, maxes: ArrayLike) -> list[NDArray[np.int64]]:
        """The same for boxes, by their least and greatest corners."""
        with self._lock:
            boxes = rows(*axes(mins, "mins"), *axes(maxes, "maxes"))
            return split(self._tree.overlapping_boxes(boxes))

    def nearest(self, points: ArrayLike, count: int = 1, *,
                to: Literal["surface", "center"] = "surface") -> Array:
        """A row for each point, of the nearest balls by distance, with the fields id and distance."""
        if to not in ("surface", "center"):
            raise _core.Error(f'to is {to!r}; it must be "surface" or "center"')
        queries = rows(*axes(points, "points"))
        with self._lock:
            found, _ = self._tree.nearest(queries, whole(count, "count"), to == "center")
            return view(found, NEAR).reshape(len(queries), min(count, self._tree.size()))

    def first_hit(self, origins: ArrayLike, directions: ArrayLike, duration: ArrayLike = math.inf, *,
                  radii: ArrayLike | None = None, skip_leaving: bool = False) -> Array:
        """Where each ray, or with radii each moving ball, first touches: id, time, point and normal.

        A path is origin + time * direction, for times up to duration. One that misses has an infinite time,
        and the id -1. With skip_leaving, touches that do not lead into a ball are passed over.
        """
        cast = self._tree.first_ray_hits if radii is None else self._tree.first_sweep_hits
        with self._lock:
            return first_hits_in(cast(paths(origins, directions, duration, radii, skip_leaving)), HIT)

    def all_hits(self, origins: ArrayLike, directions: ArrayLike, duration: ArrayLike = math.inf, *,
                 radii: ArrayLike | None = None, skip_leaving: bool = False) -> list[Array]:
        """For each such path, the first touch of each ball on the way, by time."""
        cast = self._tree.all_ray_hits if radii is None else self._tree.all_sweep_hits
        with self._lock:
            return split(cast(paths(origins, directions, duration, radii, skip_leaving)), HIT)
