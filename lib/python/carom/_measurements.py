"""Probes and fields. Their options have the members and the defaults of their namesakes in C++."""

import math
import os
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from . import _core
from ._arrays import Array, axes, record, rows, view
from ._files import Path
from ._options import Box, Observable, Plane, Region

BIN_MEMBERS = [("center", "f8", 3), ("density", "f8"), ("packing_fraction", "f8"), ("velocity", "f8", 3),
               ("granular_temperature", "f8"), ("stress", "f8", (3, 3))]
FIELD_BIN = record(*BIN_MEMBERS)


@dataclass(frozen=True)
class Probe:
    """Measures the balls of some types in some region: by default the flow through its plane, or Measures."""
    name: str = ""
    _: KW_ONLY
    measure: Observable | Sequence[Observable] = ()
    region: Region | None = None
    types: Sequence[int] = ()
    plane: Plane | None = None
    bin_size: float | None = None


@dataclass(frozen=True)
class Field:
    """Coarse-grains the balls onto bins along x, y and z, and averages that over samples every few steps."""
    name: str = ""
    _: KW_ONLY
    box: Box
    bins: Sequence[int] = (1, 1, 1)
    types: Sequence[int] = ()
    smoothing: float | None = None
    every: int = 100
    start: float = 0
    stop: float = math.inf
    stage: str = ""


@dataclass(frozen=True, eq=False)
class FieldValues:
    """A field's means. Without samples, they are those of the present step."""
    name: str
    box: Box
    samples: int
    values: Array
    """By x, y and z: center, density, packing_fraction, velocity, granular_temperature and stress."""


def corners_of(box: Box) -> Array:
    return rows(*axes([box.min, box.max], "a box's corners"))


def field_values_of(name: str, box: bytes, bins: Sequence[int], samples: int, values: bytes) -> FieldValues:
    least, greatest = (tuple(corner) for corner in view(box, float, 3).tolist())
    return FieldValues(name, Box(least, greatest), samples, view(values, FIELD_BIN).reshape(bins[::-1]).T)


def write_field(path: Path, field: FieldValues) -> None:
    """Writes .csv with one row a bin, or a grid as .vtk."""
    values = np.ascontiguousarray(field.values.T, FIELD_BIN).view(np.uint8)
    _core.write_field(os.fsencode(path), corners_of(field.box), field.values.shape, field.samples, values)
