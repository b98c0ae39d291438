"""Finding the balls that touch."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Array, are_flat, axes, ball_columns, one_each, real, record, rows, view, wholes
from ._options import Method, Periodic, domain_of

MAX_PAIRS = 2**29
IMPACT = record(("i", "u4"), ("j", "u4"), ("time", "f8"))
Pairs = NDArray[np.uint32]
Receiver = Callable[[Pairs], object]


@dataclass(frozen=True, eq=False)
class Groups:
    """Two rows pair only if each one's group shares a bit with the other's mask.

    Each is one number of 32 bits, one for each row, or None for all bits set.
    """
    group: ArrayLike | None = None
    mask: ArrayLike | None = None


def bits_of(values: ArrayLike | None, count: int, name: str) -> Array:
    """A negative number is taken as in C++, so that ~group is a mask."""
    if values is None:
        return np.empty(0, np.uint32)
    array = np.asarray(values)
    if array.dtype.kind == "i":
        array = np.where(array < 0, array.astype(np.int64) + 2 ** 32, array)
    return np.ascontiguousarray(one_each(wholes(array, np.uint32, name), count, name))


def grouped(columns: tuple[Array, ...], groups: Groups | None) -> tuple[Array, ...]:
    if groups is None:
        return columns
    if not isinstance(groups, Groups):
        raise TypeError(f"groups must be a carom.Groups, not {type(groups).__name__}")
    count = len(columns[0])
    return *columns, bits_of(groups.group, count, "group"), bits_of(groups.mask, count, "mask")


def ball_set(centers: ArrayLike, radii: ArrayLike, groups: Groups | None) -> tuple[Array, ...]:
    return grouped(ball_columns(centers, radii), groups)


def box_sets(*sets: tuple[ArrayLike, ArrayLike, Groups | None]) -> list[tuple[Array, ...]]:
    """Rectangles get a thickness, without which a strict rule would find no overlap."""
    if any(np.shape(mins) != np.shape(maxes) for mins, maxes, _ in sets):
        raise _core.Error("mins and maxes must have the same shape")
    top = 1.0 if are_flat(*(mins for mins, _, _ in sets)) else None
    columns = []
    for mins, maxes, groups in sets:
        x, y, z = axes(maxes, "maxes")
        z = z if top is None else np.broadcast_to(top, len(z))
        columns.append(grouped((*axes(mins, "mins"), x, y, z), groups))
    return columns


def pairs_in(block: bytes) -> Pairs:
    return view(block, np.uint32, 2)


def search_options(periodic: Periodic, margin: float = 0, strict: bool = False, method: Method = "hash",
                   threads: int = 0, max_pairs: int = MAX_PAIRS) -> SimpleNamespace:
    return SimpleNamespace(domain=domain_of(periodic), margin=margin, strict=bool(strict), method=method,
                           threads=threads, max_pairs=max_pairs)


def find_pairs(centers: ArrayLike, radii: ArrayLike, *, groups: Groups | None = None,
               periodic: Periodic = None, margin: float = 0, strict: bool = False, method: Method = "hash",
               threads: int = 0, max_pairs: int = MAX_PAIRS) -> Pairs:
    """The P x 2 rows of the balls that touch, with i < j, ascending. The same for any number of threads.

    centers: N x 2 or N x 3. float32 and float64 arrays are not copied, whatever their strides.
    radii: one number, or one for each ball.
    groups: which balls ignore each other.
    periodic: one period for all axes, a period for each (0 leaves an axis open), or a Domain.
    margin: balls count as touching across a gap of this width.
    strict: leave out balls that touch without overlapping.
    threads: the most to use; 0 takes all.
    max_pairs: a longer list is refused before it is allocated.
    """
    options = search_options(periodic, margin, strict, method, threads, max_pairs)
    return pairs_in(_core.Detector(options).pairs(ball_set(centers, radii, groups), None))


def find_pairs_between(centers: ArrayLike, radii: ArrayLike, other_centers: ArrayLike, other_radii: ArrayLike,
                       *, groups: Groups | None = None, other_groups: Groups | None = None,
                       periodic: Periodic = None, margin: float = 0, strict: bool = False,
                       method: Method = "hash", threads: int = 0, max_pairs: int = MAX_PAIRS) -> Pairs:
    """As find_pairs, where i is a row of the first set and j a row of the other."""
    options = search_options(periodic, margin, strict, method, threads, max_pairs)
    sets = ball_set(centers, radii, groups), ball_set(other_centers, other_radii, other_groups)
    return pairs_in(_core.Detector(options).pairs(*sets))


def find_box_pairs(mins: ArrayLike, maxes: ArrayLike, *, groups: Groups | None = None, margin: float = 0,
                   strict: bool = False, method: Method = "hash", threads: int = 0,
                   max_pairs: int = MAX_PAIRS) -> Pairs:
    """As find_pairs, for axis-aligned boxes by their least and greatest corners."""
    options = search_options(None, margin, strict, method, threads, max_pairs)
    return pairs_in(_core.Detector(options).box_pairs(box_sets((mins, maxes, groups))[0], None))


def find_box_pairs_between(mins: ArrayLike, maxes: ArrayLike, other_mins: ArrayLike, other_maxes: ArrayLike,
                           *, groups: Groups | None = None, other_groups: Groups | None = None,
                           margin: float = 0, strict: bool = False, method: Method = "hash", threads: int = 0,
                           max_pairs: int = MAX_PAIRS) -> Pairs:
    """The same between two sets."""
    options = search_options(None, margin, strict, method, threads, max_pairs)
    sets = box_sets((mins, maxes, groups), (other_mins, other_maxes, other_groups))
    return pairs_in(_core.Detector(options).box_pairs(*sets))


def find_impacts(centers: ArrayLike, radii: ArrayLike, velocities: ArrayLike, duration: float, *,
                 groups: Groups | None = None, periodic: Periodic = None, margin: float = 0,
                 strict: bool = False, method: Method = "hash", threads: int = 0,
                 max_pairs: int = MAX_PAIRS) -> NDArray[np.void]:
    """The pairs that touch within `duration` as they move straight, as records of i, j and time.

    They ascend by i and j, and the time is that of the first touch. The options are those of find_pairs.
    """
    options = search_options(periodic, margin, strict, method, threads, max_pairs)
    moving = ball_set(centers, radii, groups), rows(*axes(velocities, "velocities"))
    return view(_core.find_impacts(options, *moving, real(duration, "duration")), IMPACT)


class Detector:
    """Searches again and again with the options of find_pairs, and keeps its buffers in between."""
    __slots__ = ("_detector", "_lock", "_is_busy", "__weakref__")

    def __init__(self, *, periodic: Periodic = None, margin: float = 0, strict: bool = False,
                 method: Method = "hash", threads: int = 0, max_pairs: int = MAX_PAIRS) -> None:
        self._detector = _core.Detector(search_options(periodic, margin, strict, method, threads, max_pairs))
        self._lock, self._is_busy = threading.RLock(), False

    @contextmanager
    def _turn(self) -> Iterator[_core.Detector]:
        with self._lock:
            if self._is_busy:
                raise _core.Error("a receiver must not use the detector that it receives from")
            self._is_busy = True
            try:
                yield self._detector
            finally:
                self._is_busy = False

    def pairs(self, centers: ArrayLike, radii: ArrayLike, *, groups: Groups | None = None) -> Pairs:
        """As find_pairs."""
        with self._turn() as detector:
            return pairs_in(detector.pairs(ball_set(centers, radii, groups), None))

    def pairs_between(self, centers: ArrayLike, radii: ArrayLike, other_centers: ArrayLike,
                      other_radii: ArrayLike, *, groups: Groups | None = None,
                      other_groups: Groups | None = None) -> Pairs:
        """As find_pairs_between."""
        sets = ball_set(centers, radii, groups), ball_set(other_centers, other_radii, other_groups)
        with self._turn() as detector:
            return pairs_in(detector.pairs(*sets))

    def count(self, centers: ArrayLike, radii: ArrayLike, *, groups: Groups | None = None) -> int:
        """How many pairs touch. Needs no memory for them, and has no limit."""
        with self._turn() as detector:
            return detector.count(ball_set(centers, radii, groups), None)

    def count_between(self, centers: ArrayLike, radii: ArrayLike, other_centers: ArrayLike,
                      other_radii: ArrayLike, *, groups: Groups | None = None,
                      other_groups: Groups | None = None) -> int:
        """The same between two sets."""
        sets = ball_set(centers, radii, groups), ball_set(other_centers, other_radii, other_groups)
        with self._turn() as detector:
            return detector.count(*sets)

    def stream(self, centers: ArrayLike, radii: ArrayLike, receive: Receiver, *,
               groups: Groups | None = None) -> None:
        """Calls receive with consecutive pieces of the pairs, for results too large to hold."""
        with self._turn() as detector:
            detector.stream(ball_set(centers, radii, groups), None, lambda block: receive(pairs_in(block)))

    def stream_between(self, centers: ArrayLike, radii: ArrayLike, other_centers: ArrayLike,
                       other_radii: ArrayLike, receive: Receiver, *, groups: Groups | None = None,
                       other_groups: Groups | None = None) -> None:
        """The same between two sets."""
        sets = ball_set(centers, radii, groups), ball_set(other_centers, other_radii, other_groups)
        with self._turn() as detector:
            detector.stream(*sets, lambda block: receive(pairs_in(block)))

    def box_pairs(self, mins: ArrayLike, maxes: ArrayLike, *, groups: Groups | None = None) -> Pairs:
        """As find_box_pairs."""
        with self._turn() as detector:
            return pairs_in(detector.box_pairs(box_sets((mins, maxes, groups))[0], None))

    def box_pairs_between(self, mins: ArrayLike, maxes: ArrayLike, other_mins: ArrayLike,
                          other_maxes: ArrayLike, *, groups: Groups | None = None,
                          other_groups: Groups | None = None) -> Pairs:
        """As find_box_pairs_between."""
        sets = box_sets((mins, maxes, groups), (other_mins, other_maxes, other_groups))
        with self._turn() as detector:
            return pairs_in(detector.box_pairs(*sets))

    def count_boxes(self, mins: ArrayLike, maxes: ArrayLike, *, groups: Groups | None = None) -> int:
        """As count, for boxes."""
        with self._turn() as detector:
            return detector.count_boxes(box_sets((mins, maxes, groups))[0], None)

    def count_boxes_between(self, mins: ArrayLike, maxes: ArrayLike, other_mins: ArrayLike,
                            other_maxes: ArrayLike, *, groups: Groups | None = None,
                            other_groups: Groups | None = None) -> int:
        """As count_between, for boxes."""
        sets = box_sets((mins, maxes, groups), (other_mins, other_maxes, other_groups))
        with self._turn() as detector:
            return detector.count_boxes(*sets)

    def stream_boxes(self, mins: ArrayLike, maxes: ArrayLike, receive: Receiver, *,
                     groups: Groups | None = None) -> None:
        """As stream, for boxes."""
        with self._turn() as detector:
            detector.stream_boxes(box_sets((mins, maxes, groups))[0], None,
                                  lambda block: receive(pairs_in(block)))

    def stream_boxes_between(self, mins: ArrayLike, maxes: ArrayLike, other_mins: ArrayLike,
                             other_maxes: ArrayLike, receive: Receiver, *, groups: Groups | None = None,
                             other_groups: Groups | None = None) -> None:
        """As stream_between, for boxes."""
        first, second = box_sets((mins, maxes, groups), (other_mins, other_maxes, other_groups))
        with self._turn() as detector:
            detector.stream_boxes(first, second, lambda block: receive(pairs_in(block)))


@dataclass(frozen=True, eq=False)
class Contacts:
    """For each pair: the unit normal from i to j, the overlap and its middle, and the periodic image of j."""
    normal: NDArray[np.float64]
    depth: NDArray[np.float64]
    point: NDArray[np.float64]
    image: NDArray[np.int64]


def pair_rows(pairs: ArrayLike) -> NDArray[np.uint32]:
    rows = wholes(pairs, np.uint32, "pairs")
    if rows.size > 0 and (rows.ndim != 2 or rows.shape[1] != 2):
        raise _core.Error(f"pairs has the shape {rows.shape}; it must be (P, 2)")
    return rows


def contacts_in(normal: bytes, depth: bytes, point: bytes, image: bytes) -> Contacts:
    return Contacts(view(normal, float, 3), view(depth, float), view(point, float, 3),
                    view(image, np.int64, 3))


def contacts_of(centers: ArrayLike, radii: ArrayLike, pairs: ArrayLike, *, periodic: Periodic = None,
                threads: int = 0) -> Contacts:
    """Measures any P x 2 rows, touching or not. Vectors have three columns, also for a flat scene."""
    options = search_options(periodic, threads=threads)
    return contacts_in(*_core.contacts_of(options, ball_columns(centers, radii), None, pair_rows(pairs)))


def contacts_between(centers: ArrayLike, radii: ArrayLike, other_centers: ArrayLike, other_radii: ArrayLike,
                     pairs: ArrayLike, *, periodic: Periodic = None, threads: int = 0) -> Contacts:
    """The same for pairs between two sets."""
    sets = ball_columns(centers, radii), ball_columns(other_centers, other_radii)
    return contacts_in(*_core.contacts_of(search_options(periodic, threads=threads), *sets, pair_rows(pairs)))


def digest(pairs: ArrayLike) -> int:
    """A hash of P x 2 rows that does not depend on their order, which the command prints in hexadecimal."""
    return _core.digest(pair_rows(pairs))
