"""The fast tree for queries."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Array, ball_columns, box_columns, triangles_of, wholes
from ._balls import Balls
from ._core import Error
from ._options import Mesh, Periodic
from ._queries import Answers, Queries
from ._search import search_options


def shapes_of(centers: ArrayLike | None, radii: ArrayLike | None, boxes: tuple[ArrayLike, ArrayLike] | None,
              triangles: ArrayLike | None) -> tuple[Array, ...]:
    if sum(kind is not None for kind in (centers, boxes, triangles)) != 1:
        raise Error("give one of centers, boxes and triangles")
    if isinstance(centers, Balls):
        raise TypeError("give the centers and radii of the Balls")
    if isinstance(centers, Mesh) or (isinstance(centers, np.ndarray) and centers.shape[1:] == (3, 3)):
        raise Error("centers holds triangles; give a T x 3 x 3 array as triangles=")
    if centers is not None:
        return ball_columns(centers, 0 if radii is None else radii)
    if radii is not None:
        raise Error("only centers have radii")
    if boxes is not None:
        if not isinstance(boxes, tuple | list) or len(boxes) != 2:
            raise Error("boxes must be the pair (mins, maxes)")
        return box_columns(*boxes)
    if triangles is None or isinstance(triangles, Mesh):
        raise TypeError("triangles must be a T x 3 x 3 array, such as a Mesh's triangles, or vertices[faces]")
    return (triangles_of(triangles),)


class Bvh(Queries[Answers]):
    """A tree over a copy of some points, balls, boxes or triangles: the fast way to answer queries.

    Give centers, whose radii default to 0; or boxes=(mins, maxes); or triangles, as a T x 3 x 3 array. Ids
    default to rows. The other options are a Detector's, and max_pairs limits the items of a batch.

    Each query takes N x 2 or N x 3 arrays, and answers its rows in parallel. Ties go to the lower id.
    """
    __slots__ = ("_has_radii",)
    _tree: _core.Bvh

    def __init__(self, centers: ArrayLike | None = None, radii: ArrayLike | None = None,
                 ids: ArrayLike | None = None, *, boxes: tuple[ArrayLike, ArrayLike] | None = None,
                 triangles: ArrayLike | None = None, periodic: Periodic = None, margin: float = 0,
                 strict: bool = False, threads: int = 0, max_pairs: int = 2 ** 28) -> None:
        shapes = shapes_of(centers, radii, boxes, triangles)
        names = wholes(() if ids is None else ids, np.uint64, "ids")
        if ids is not None and names.shape != (len(shapes[0]),):
            raise Error(f"ids has the shape {names.shape}; it must be one for each of {len(shapes[0])}")
        options = search_options(periodic=periodic, margin=margin, strict=strict, method="hash",
                                 threads=threads, max_pairs=max_pairs)
        super().__init__(_core.Bvh(shapes, names, options))
        self._has_radii = radii is not None

    @staticmethod
    def _lists(answers: Answers) -> Answers:
        return answers

    def refit(self, centers: ArrayLike | None = None, radii: ArrayLike | None = None, *,
              boxes: tuple[ArrayLike, ArrayLike] | None = None, triangles: ArrayLike | None = None) -> bool:
        """Takes the same shapes as they are now. Returns whether that took a new build."""
        if self._has_radii and centers is not None and radii is None:
            raise Error("these balls have radii, so a refit needs them too")
        with self._lock:
            is_new = self._tree.refit(shapes_of(centers, radii, boxes, triangles))
            self._has_radii = radii is not None
            return is_new
