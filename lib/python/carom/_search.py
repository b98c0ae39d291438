"""Finding the balls that touch."""

import threading
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import axes, ball_columns, real, record, rows, view, wholes
from ._options import Method, Periodic, domain_of

MAX_PAIRS = 2**29
IMPACT = record(("i", "u4"), ("j", "u4"), ("time", "f8"))


def search_options(periodic: Periodic, margin: float = 0, strict: bool = False, method: Method = "hash",
                   threads: int = 0, max_pairs: int = MAX_PAIRS) -> SimpleNamespace:
    return SimpleNamespace(domain=domain_of(periodic), margin=margin, strict=bool(strict), method=method,
                           threads=threads, max_pairs=max_pairs)


def find_pairs(centers: ArrayLike, radii: ArrayLike, *, periodic: Periodic = None, margin: float = 0,
               strict: bool = False, method: Method = "hash", threads: int = 0,
               max_pairs: int = MAX_PAIRS) -> NDArray[np.uint32]:
    """The P x 2 rows of the balls that touch, with i < j, ascending. The same for any number of threads.

    centers: N x 2 or N x 3. float32 and float64 arrays are not copied, whatever their strides.
    radii: one number, or one for each ball.
    periodic: one period for all axes, a period for each (0 leaves an axis open), or a Domain.
    margin: balls count as touching across a gap of this width.
    strict: leave out balls that touch without overlapping.
    threads: the most to use; 0 takes all.
    max_pairs: a longer list is refused before it is allocated.
    """
    options = search_options(periodic, margin, strict, method, threads, max_pairs)
    return view(_core.find_pairs(options, ball_columns(centers, radii), None), np.uint32, 2)


def find_pairs_between(centers: ArrayLike, radii: ArrayLike, other_centers: ArrayLike, other_radii: ArrayLike,
                       *, periodic: Periodic = None, margin: float = 0, strict: bool = False,
                       method: Method = "hash", threads: int = 0,
                       max_pairs: int = MAX_PAIRS) -> NDArray[np.uint32]:
    """As find_pairs, where i is a row of the first set and j a row of the other."""
    options = search_options(periodic, margin, strict, method, threads, max_pairs)
    sets = ball_columns(centers, radii), ball_columns(other_centers, other_radii)
    return view(_core.find_pairs(options, *sets), np.uint32, 2)


def find_impacts(centers: ArrayLike, radii: ArrayLike, velocities: ArrayLike, duration: float, *,
                 periodic: Periodic = None, margin: float = 0, strict: bool = False, method: Method = "hash",
                 threads: int = 0, max_pairs: int = MAX_PAIRS) -> NDArray[np.void]:
    """The pairs that touch within `duration` as they move straight, as records of i, j and time.

    They ascend by i and j, and the time is that of the first touch. The options are those of find_pairs.
    """
    options = search_options(periodic, margin, strict, method, threads, max_pairs)
    moving = ball_columns(centers, radii), rows(*axes(velocities, "velocities"))
    return view(_core.find_impacts(options, *moving, real(duration, "duration")), IMPACT)


class Detector:
    """Searches again and again with the options of find_pairs, and keeps its buffers in between."""
    __slots__ = ("_detector", "_lock", "__weakref__")

    def __init__(self, *, periodic: Periodic = None, margin: float = 0, strict: bool = False,
                 method: Method = "hash", threads: int = 0, max_pairs: int = MAX_PAIRS) -> None:
        self._detector = _core.Detector(search_options(periodic, margin, strict, method, threads, max_pairs))
        self._lock = threading.Lock()

    def pairs(self, centers: ArrayLike, radii: ArrayLike) -> NDArray[np.uint32]:
        """As find_pairs."""
        with self._lock:
            return view(self._detector.pairs(ball_columns(centers, radii), None), np.uint32, 2)

    def pairs_between(self, centers: ArrayLike, radii: ArrayLike, other_centers: ArrayLike,
                      other_radii: ArrayLike) -> NDArray[np.uint32]:
        """As find_pairs_between."""
        sets = ball_columns(centers, radii), ball_columns(other_centers, other_radii)
        with self._lock:
            return view(self._detector.pairs(*sets), np.uint32, 2)

    def count(self, centers: ArrayLike, radii: ArrayLike) -> int:
        """How many pairs touch. Needs no memory for them, and has no limit."""
        with self._lock:
            return self._detector.count(ball_columns(centers, radii), None)

    def count_between(self, centers: ArrayLike, radii: ArrayLike, other_centers: ArrayLike,
                      other_radii: ArrayLike) -> int:
        """The same between two sets."""
        sets = ball_columns(centers, radii), ball_columns(other_centers, other_radii)
        with self._lock:
            return self._detector.count(*sets)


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
