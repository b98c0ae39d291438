"""Rigid groups of balls and boxes."""

import math
import threading
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Array, reals, record, view, whole
from ._options import Box, Method, Pose
from ._queries import answers_in, first_hits_in, paths, point
from ._search import MAX_PAIRS, search_options
from ._shapes import Solid, box_in, numbers_of, sphere_in

PART_PAIR = record(("a", "u8"), ("b", "u8"), ("part_a", "u8"), ("part_b", "u8"))
PART_HIT = record(("id", "u8"), ("part", "u8"), ("time", "f8"), ("point", "f8", 3), ("normal", "f8", 3))


def numbers_of_pose(pose: Pose) -> Array:
    if not isinstance(pose, Pose):
        raise TypeError(f"pose must be a carom.Pose, not {type(pose).__name__}")
    rotation = reals(pose.rotation, "rotation")
    if rotation.shape != (4,):
        raise _core.Error(f"rotation has the shape {rotation.shape}; it must be a quaternion (w, x, y, z)")
    return np.array([*point(pose.position), *rotation], np.float64)


class Bodies:
    """Rigid groups of balls and boxes, each under an id. A box turns with its body.

    The options are those of find_pairs. Paths are given as to an Octree.
    """
    __slots__ = ("_bodies", "_lock", "__weakref__")

    def __init__(self, *, margin: float = 0, strict: bool = False, method: Method = "hash", threads: int = 0,
                 max_pairs: int = MAX_PAIRS) -> None:
        self._bodies = _core.Bodies(search_options(None, margin, strict, method, threads, max_pairs))
        self._lock = threading.RLock()

    def __len__(self) -> int:
        with self._lock:
            return self._bodies.size()

    def __contains__(self, id: int) -> bool:
        with self._lock:
            return 0 <= id < 2 ** 64 and self._bodies.contains(whole(id, "id"))

    def insert(self, id: int, parts: Iterable[Solid], pose: Pose = Pose()) -> None:
        """Adds a body of one part or more, in its own coordinates."""
        with self._lock:
            self._bodies.insert(whole(id, "id"), [numbers_of(part) for part in parts], numbers_of_pose(pose))

    def move(self, id: int, pose: Pose) -> None:
        """Gives a body another pose."""
        with self._lock:
            self._bodies.move(whole(id, "id"), numbers_of_pose(pose))

    def remove(self, id: int) -> None:
        """Takes a body out."""
        with self._lock:
            self._bodies.remove(whole(id, "id"))

    def parts(self, id: int) -> list[Solid]:
        """As they were given."""
        with self._lock:
            blocks = self._bodies.parts(whole(id, "id"))
        return [sphere_in(block) if view(block, float).size == 4 else box_in(block) for block in blocks]

    def pose(self, id: int) -> Pose:
        """As it was given."""
        with self._lock:
            numbers = view(self._bodies.pose(whole(id, "id")), float).tolist()
        return Pose(tuple(numbers[:3]), tuple(numbers[3:]))

    def hull(self, id: int) -> Box:
        """Holds every part, with room for the margin."""
        with self._lock:
            return box_in(self._bodies.hull(whole(id, "id")))

    def pairs(self) -> Array:
        """The parts of different bodies that touch, ascending, as records of a, b, part_a and part_b."""
        with self._lock:
            return view(self._bodies.pairs(), PART_PAIR)

    def first_hit(self, origins: ArrayLike, directions: ArrayLike, duration: ArrayLike = math.inf, *,
                  radii: ArrayLike | None = None, skip_leaving: bool = False,
                  accept: Callable[[int, int], bool] | None = None) -> Array:
        """As Octree.first_hit, with the field part too. accept(path, id) says whether a body can be hit."""
        if accept is None:
            cast = self._bodies.first_ray_hits if radii is None else self._bodies.first_sweep_hits
            with self._lock:
                hits = cast(paths(origins, directions, duration, radii, skip_leaving))
            return first_hits_in(hits, PART_HIT)
        every = self.all_hits(origins, directions, duration, radii=radii, skip_leaving=skip_leaving)
        miss = (2 ** 64 - 1, 0, math.inf, 0, 0)
        first = [next((hit.item() for hit in found if accept(path, int(hit["id"]))), miss)
                 for path, found in enumerate(every)]
        return first_hits_in(np.array(first, PART_HIT).tobytes(), PART_HIT).copy()

    def all_hits(self, origins: ArrayLike, directions: ArrayLike, duration: ArrayLike = math.inf, *,
                 radii: ArrayLike | None = None, skip_leaving: bool = False) -> list[Array]:
        """For each path, the first touch of each part on the way, by time."""
        cast = self._bodies.all_ray_hits if radii is None else self._bodies.all_sweep_hits
        with self._lock:
            return list(answers_in(cast(paths(origins, directions, duration, radii, skip_leaving)), PART_HIT))
