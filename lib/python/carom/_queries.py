"""The queries that every tree answers."""

from __future__ import annotations

import itertools
import math
import threading
from collections.abc import Iterator, Sequence
from typing import Any, Generic, Literal, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._arrays import Array, axes, ball_columns, box_columns, one_each, real, reals, record, rows, view, whole

Lists = TypeVar("Lists")

HIT = record(("id", "u8"), ("time", "f8"), ("point", "f8", 3), ("normal", "f8", 3))
NEAR = record(("id", "u8"), ("distance", "f8"))


class Answers(Sequence[Array]):
    """The answers to a batch of queries, as compressed rows: answer k is items[starts[k]:starts[k + 1]]."""
    __slots__ = ("items", "starts")

    def __init__(self, items: Array, starts: NDArray[np.int64]) -> None:
        self.items = items
        self.starts = starts

    @property
    def counts(self) -> NDArray[np.int64]:
        """How many items each answer has."""
        return np.diff(self.starts)

    def __len__(self) -> int:
        return len(self.starts) - 1

    @overload
    def __getitem__(self, query: int) -> Array: ...

    @overload
    def __getitem__(self, query: slice) -> list[Array]: ...

    def __getitem__(self, query: int | slice) -> Array | list[Array]:
        chosen = range(len(self))[query]
        if isinstance(chosen, range):
            return [self[k] for k in chosen]
        return self.items[self.starts[chosen]:self.starts[chosen + 1]]

    def __iter__(self) -> Iterator[Array]:
        return (self.items[start:end] for start, end in itertools.pairwise(self.starts.tolist()))

    def __repr__(self) -> str:
        return f"<Answers to {len(self)} queries, with {len(self.items)} items>"


def answers_in(blocks: tuple[bytes, bytes], kind: DTypeLike = np.uint64) -> Answers:
    return Answers(view(blocks[0], kind), view(blocks[1], np.uint64))


def first_hits_in(block: bytes, kind: "np.dtype[Any]") -> Array:
    """A miss has the id -1, unless the id of some hit is too large for a signed number."""
    hits = np.frombuffer(block, kind)
    if (hits["id"][hits["time"] < math.inf] >= 2 ** 63).any():
        return hits
    return hits.view(record(*((name, form.replace("u8", "i8"), *shape) for name, form, *shape in kind.descr)))


def point(center: ArrayLike) -> tuple[float, float, float]:
    x, y, z = axes(np.asarray(center)[np.newaxis], "center")
    return float(x[0]), float(y[0]), float(z[0])


def one_or_many(vectors: ArrayLike, name: str) -> Array:
    array = np.asarray(vectors)
    return rows(*axes(array[np.newaxis] if array.shape in [(2,), (3,)] else array, name))


def paths(origins: ArrayLike, directions: ArrayLike, duration: ArrayLike, radii: ArrayLike | None,
          skip_leaving: bool) -> Array:
    """Laid out as a C++ Ray, or with radii as a Sweep."""
    starts, ways = one_or_many(origins, "origins"), one_or_many(directions, "directions")
    if len({len(starts), len(ways)} - {1}) > 1:
        raise _core.Error(f"there are {len(starts)} origins for {len(ways)} directions; "
                          "give as many of each, or a single one")
    origins, directions = np.broadcast_arrays(starts, ways)
    start = axes(origins, "origins") if radii is None else ball_columns(origins, radii)
    end = one_each(reals(duration, "duration"), len(start[0]), "duration")
    numbers = rows(*start, *axes(directions, "directions"), end)
    laid_out = np.zeros(len(numbers), record(("numbers", "f8", numbers.shape[1]), ("skip_leaving", "?")))
    laid_out["numbers"], laid_out["skip_leaving"] = numbers, skip_leaving
    return laid_out.view(np.float64)


class Queries(Generic[Lists]):
    __slots__ = ("_tree", "_lock", "__weakref__")

    def __init__(self, tree: "_core.Tree") -> None:
        self._tree = tree
        self._lock = threading.Lock()

    @staticmethod
    def _lists(answers: Answers) -> Lists:
        raise NotImplementedError

    def __len__(self) -> int:
        with self._lock:
            return self._tree.size()

    def overlapping(self, centers: ArrayLike, radii: ArrayLike) -> Lists:
        """For each of these balls, the ids of the shapes that touch it, ascending."""
        with self._lock:
            return self._lists(answers_in(self._tree.overlapping_balls(rows(*ball_columns(centers, radii)))))

    def overlapping_boxes(self, mins: ArrayLike, maxes: ArrayLike) -> Lists:
        """The same for boxes, by their least and greatest corners."""
        with self._lock:
            return self._lists(answers_in(self._tree.overlapping_boxes(rows(*box_columns(mins, maxes)))))

    def nearest(self, points: ArrayLike, count: int = 1, *, to: Literal["surface", "center"] = "surface",
                within: float = math.inf) -> Array:
        """A row for each point, of the nearest shapes by distance, with the fields id and distance.

        A row holds `count` of them, or as many as the tree has. Where too few are `within` that distance, it
        ends in ids of -1 and infinite distances.
        """
        if to not in ("surface", "center"):
            raise _core.Error(f'to is {to!r}; it must be "surface" or "center"')
        queries = rows(*axes(points, "points"))
        with self._lock:
            width = min(whole(count, "count"), self._tree.size())
            blocks = self._tree.nearest(queries, width, to == "center", real(within, "within"))
        found = answers_in(blocks, NEAR)
        if len(found.items) == len(queries) * width:
            return found.items.reshape(len(queries), width)
        padded = np.empty((len(queries), width), found.items.dtype)
        padded["id"], padded["distance"] = np.array(-1).astype(padded["id"].dtype), math.inf
        padded[np.arange(width) < found.counts[:, np.newaxis]] = found.items
        return padded

    def first_hit(self, origins: ArrayLike, directions: ArrayLike, duration: ArrayLike = math.inf, *,
                  radii: ArrayLike | None = None, skip_leaving: bool = False) -> Array:
        """Where each ray, or with radii each moving ball, first touches: id, time, point and normal.

        A path is origin + time * direction, for times up to duration. One that misses has an infinite time,
        and the id -1. With skip_leaving, touches that do not lead into a shape are passed over. Paths may
        share one origin, or one direction.
        """
        cast = self._tree.first_ray_hits if radii is None else self._tree.first_sweep_hits
        with self._lock:
            return first_hits_in(cast(paths(origins, directions, duration, radii, skip_leaving)), HIT)

    def any_hit(self, origins: ArrayLike, directions: ArrayLike, duration: ArrayLike = math.inf, *,
                radii: ArrayLike | None = None, skip_leaving: bool = False) -> NDArray[np.bool_]:
        """Whether each such path touches anything, which is quicker to tell."""
        cast = self._tree.any_ray_hits if radii is None else self._tree.any_sweep_hits
        with self._lock:
            return view(cast(paths(origins, directions, duration, radii, skip_leaving)), np.bool_)

    def all_hits(self, origins: ArrayLike, directions: ArrayLike, duration: ArrayLike = math.inf, *,
                 radii: ArrayLike | None = None, skip_leaving: bool = False) -> Lists:
        """For each such path, the first touch of each shape on the way, by time."""
        cast = self._tree.all_ray_hits if radii is None else self._tree.all_sweep_hits
        with self._lock:
            blocks = cast(paths(origins, directions, duration, radii, skip_leaving))
        return self._lists(answers_in(blocks, HIT))
