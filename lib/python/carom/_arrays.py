"""Gives arrays the types and shapes that the compiled module relies on."""

import numbers
import operator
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


def are_flat(*arrays: ArrayLike) -> bool:
    return all(np.shape(array)[-1:] == (2,) for array in arrays)


def ball_columns(centers: ArrayLike, radii: ArrayLike) -> tuple[Array, ...]:
    x, y, z = axes(centers, "centers")
    return x, y, z, one_each(reals(radii, "radii"), len(x), "radii")


def box_columns(mins: ArrayLike, maxes: ArrayLike) -> tuple[Array, ...]:
    return *axes(mins, "mins"), *axes(maxes, "maxes")


def triangles_of(triangles: ArrayLike) -> Array:
    corners = reals(triangles, "triangles")
    if corners.shape[1:] != (3, 3):
        raise Error(f"triangles has the shape {corners.shape}; it must be (T, 3, 3)")
    return np.ascontiguousarray(corners, np.float64)


def rows(*columns: Array) -> Array:
    return np.ascontiguousarray(np.column_stack(columns), np.float64)


def wholes(values: ArrayLike, kind: Any, name: str) -> Array:
    array = np.asarray(values)
    if array.size > 0 and array.dtype.kind not in ("iub" if kind is np.uint8 else "iu"):
        raise TypeError(f"{name} must be whole numbers, not {array.dtype}")
    if array.size > 0 and not 0 <= int(array.min()) <= int(array.max()) <= np.iinfo(kind).max:
        raise Error(f"{name} must be from 0 to {np.iinfo(kind).max}")
    return np.asarray(array, kind, order="C")


def whole(value: int, name: str, bits: int = 64) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if not 0 <= number < 2 ** bits:
        raise Error(f"{name} is {value}; it must be from 0 to 2^{bits} - 1")
    return number


def real(value: Any, name: str) -> float:
    if not isinstance(value[()] if isinstance(value, np.ndarray) else value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return float(value)


def signed(ids: Array) -> Array:
    """uint64 as int64, which NumPy indexes and counts with, unless an id is too large for that."""
    return ids.view(np.int64) if ids.size == 0 or ids.max() < 2 ** 63 else ids


def with_signed_fields(records: Array) -> Array:
    """The same for each field of uint64."""
    kind: Any = records.dtype
    formats = [signed(records[name]).dtype if kind[name] == np.uint64 else kind[name] for name in kind.names]
    offsets = [kind.fields[name][1] for name in kind.names]
    return records.view({"names": kind.names, "formats": formats, "offsets": offsets,
                         "itemsize": kind.itemsize})


def view(block: bytes | memoryview, kind: DTypeLike, *row_shape: int) -> Array:
    """An array that keeps its block alive. Its whole numbers of 64 bits are signed, if they fit."""
    array = np.frombuffer(block, kind).reshape(-1, *row_shape)
    if array.dtype.names:
        return with_signed_fields(array)
    return signed(array) if array.dtype == np.uint64 else array


def record(*fields: tuple[Any, ...]) -> "np.dtype[Any]":
    """The layout of a C++ struct with these members."""
    return np.dtype(list(fields), align=True)
