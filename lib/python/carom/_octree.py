"""A serial tree of balls that can be changed."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Array, ball_columns, real, view, whole, wholes
from ._queries import Answers, Queries, point


class Octree(Queries[list[Array]]):
    """A copy of some balls that can be changed and asked about. Their radii default to 0, and ids to rows.

    Each query takes N x 2 or N x 3 arrays, and answers its rows in parallel. Ties go to the lower id.
    """
    __slots__ = ()
    _tree: _core.Octree

    def __init__(self, centers: ArrayLike = (), radii: ArrayLike = 0, ids: ArrayLike | None = None, *,
                 margin: float = 0, strict: bool = False, threads: int = 0) -> None:
        balls = ball_columns(centers, radii)
        names = wholes(np.arange(len(balls[0])) if ids is None else ids, np.uint64, "ids")
        super().__init__(_core.Octree(balls, names, real(margin, "margin"), bool(strict),
                                      whole(threads, "threads", 31)))

    @staticmethod
    def _lists(answers: Answers) -> list[Array]:
        return list(answers)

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
