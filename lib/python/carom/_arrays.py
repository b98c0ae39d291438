"""Gives arrays the types and shapes that the compiled module relies on."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._core import Error

Array = NDArray[Any]


def reals(values: ArrayLike, name: str) -> Array:
    """float32 and float64 are borrowed as they lie; other numbers are copied."""
    array = np.asarray(values)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{name} must be real numbers, not {array.dtype}")
    return array if array.dtype in (np.float32, np.float64) else array.astype(np.float64)


def one_each(array: Array, count: int, name: str) -> Array:
    if array.shape not in [(), (count,)]:
        raise Error(f"{name} has the shape {array.shape}; it must be one number, or one for each of {count}")
    return np.broadcast_to(array, (count,))


def axes(vectors: ArrayLike, name: str) -> tuple[Array, Array, Array]:
    """The columns x, y and z of an N x 3 array. An N x 2 array has z = 0."""
    array = reals(vectors, name)
    if array.shape == (0,):
        array = array.reshape(0, 3)
    if array.ndim != 2 or array.shape[1] not in (2, 3):
        raise Error(f"{name} has the shape {array.shape}; it must be (N, 2) or (N, 3)")
    return array[:, 0], array[:, 1], array[:, 2] if array.shape[1] == 3 else np.broadcast_to(0.0, len(array))


def ball_columns(centers: ArrayLike, radii: ArrayLike) -> tuple[Array, ...]:
    x, y, z = axes(centers, "centers")
    return x, y, z, one_each(reals(radii, "radii"), len(x), "radii")


def rows(*columns: Array) -> Array:
    return np.ascontiguousarray(np.column_stack(columns), np.float64)


def wholes(values: ArrayLike, kind: Any, name: str) -> Array:
    array = np.asarray(values)
    if array.size > 0 and array.dtype.kind not in ("iub" if kind is np.uint8 else "iu"):
        raise TypeError(f"{name} must be whole numbers, not {array.dtype}")
    if array.size > 0 and not 0 <= int(array.min()) <= int(array.max()) <= np.iinfo(kind).max:
        raise Error(f"{name} must be from 0 to {np.iinfo(kind).max}")
    return np.asarray(array, kind, order="C")


def view(block: bytes, kind: DTypeLike, *row_shape: int) -> Array:
    """An array that keeps its block alive."""
    return np.frombuffer(block, kind).reshape(-1, *row_shape)


def record(*fields: tuple[Any, ...]) -> "np.dtype[Any]":
    """The layout of a C++ struct with these members."""
    return np.dtype(list(fields), align=True)
