"""Tests of single balls and boxes, and of paths against them."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Array, are_flat, ball_columns, real, view
from ._queries import paths, point
from ._options import Box, Periodic, Sphere, Vector
from ._search import search_options

Solid = Sphere | Box


@dataclass(frozen=True)
class Ray:
    """The points origin + time * direction, for times from 0 to duration."""
    origin: Vector
    direction: Vector
    duration: float = math.inf
    skip_leaving: bool = False


@dataclass(frozen=True)
class Sweep:
    """A ball that moves by time * velocity. With skip_leaving, only touches that lead into a solid count."""
    ball: Sphere
    velocity: Vector
    duration: float = 1
    skip_leaving: bool = False


@dataclass(frozen=True)
class Hit:
    """The point and the outward normal are those of the solid that was hit."""
    time: float
    point: Vector
    normal: Vector


def numbers_of(solid: Solid) -> Array:
    if isinstance(solid, Sphere):
        return np.array([*point(solid.center), real(solid.radius, "radius")])
    if isinstance(solid, Box):
        return np.array([*point(solid.min), *point(solid.max)])
    raise TypeError(f"a solid must be a carom.Sphere or a carom.Box, not {type(solid).__name__}")


def numbers_of_both(a: Solid, b: Solid) -> list[Array]:
    """Two rectangles get a thickness, without which a strict rule would find no overlap."""
    both = [numbers_of(a), numbers_of(b)]
    if isinstance(a, Box) and isinstance(b, Box) and are_flat(a.min, a.max, b.min, b.max):
        both[0][-1] = both[1][-1] = 1
    return both


def box_in(block: bytes) -> Box:
    least, greatest = view(block, float, 3).tolist()
    return Box(tuple(least), tuple(greatest))


def sphere_in(block: bytes) -> Sphere:
    *center, radius = view(block, float).tolist()
    return Sphere(tuple(center), radius)


def touch(a: Solid, b: Solid, *, periodic: Periodic = None, margin: float = 0, strict: bool = False) -> bool:
    """Whether two solids touch or overlap, by the rule that searches follow."""
    one, other = numbers_of_both(a, b)
    return _core.touch(one, other, search_options(periodic, margin, strict))


def separating_axis(a: Box, b: Box, *, margin: float = 0, strict: bool = False) -> int | None:
    """The first axis along which two boxes are apart, or None if they touch."""
    if not isinstance(a, Box) or not isinstance(b, Box):
        raise TypeError("separating_axis takes two of carom.Box")
    one, other = numbers_of_both(a, b)
    return _core.separating_axis(one, other, search_options(None, margin, strict))


def bounding_box(points: ArrayLike) -> Box:
    """The least box that holds every point."""
    return box_in(_core.bounding_box(ball_columns(points, 0)))


def bounding_ball(points: ArrayLike) -> Sphere:
    """A ball that touches every point, and is close to the least such ball."""
    return sphere_in(_core.bounding_ball(ball_columns(points, 0)))


def segment(from_: Vector, to: Vector) -> Ray:
    """The ray that leaves one point at time 0 and ends on the other at time 1."""
    return Ray(point(from_), tuple(np.subtract(point(to), point(from_)).tolist()), 1)


def first_hit(path: Ray | Sweep, target: Solid) -> Hit | None:
    """The first touch, if there is one. A path that touches from the start hits at time 0."""
    if isinstance(path, Ray):
        ray = paths([path.origin], [path.direction], path.duration, None, path.skip_leaving)
        found = _core.first_ray_hit(ray, numbers_of(target))
    elif isinstance(path, Sweep):
        sweep = paths([path.ball.center], [path.velocity], path.duration, path.ball.radius, path.skip_leaving)
        found = _core.first_sweep_hit(sweep, numbers_of(target))
    else:
        raise TypeError(f"path must be a carom.Ray or a carom.Sweep, not {type(path).__name__}")
    numbers = view(found, float).tolist()
    return Hit(numbers[0], tuple(numbers[1:4]), tuple(numbers[4:])) if numbers else None
