"""Checks options, and spells them as the JSON that the compiled module reads."""

import json
import math
import operator
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from ._arrays import reals
from ._core import Error
from ._options import (Domain, Grains, Law, LogNormalSizes, Material, Outlet, Periodic, Pose, Pour, Region,
                       SieveSizes, UniformSizes, Wall, WallShape)

VECTORS = {"period", "origin", "point", "normal", "min", "max", "center", "from", "to", "velocity", "spin",
           "pivot", "gravity", "position"}
BITS = {"type": 32, "seed": 64, "count": 64, "max_pairs": 64, "threads": 31}
KINDS: dict[str, Any] = {"law": Law, "shape": WallShape, "region": Region, "pose": Pose,
                         "grains": Grains, "materials": Material, "walls": Wall, "pours": Pour,
                         "outlets": Outlet}
SIZE_KINDS = {UniformSizes: "uniform", LogNormalSizes: "log_normal", SieveSizes: "sieve"}


def domain_of(periodic: Periodic) -> Domain:
    if periodic is None or isinstance(periodic, Domain):
        return periodic or Domain()
    periods = reals(periodic, "periodic")
    return Domain(periods.tolist() if periods.ndim > 0 else [float(periods)] * 3)


def members_of(value: Any) -> dict[str, Any]:
    """A mesh's triangles cross as an array instead."""
    if isinstance(value, Pose):
        return {"position": value.position, "rotation": dict(zip("wxyz", value.rotation, strict=True))}
    names = [field.name for field in fields(value) if field.name != "triangles"]
    return {name.rstrip("_"): getattr(value, name) for name in names}


def check_kind(key: str, value: Any) -> None:
    is_list = isinstance(value, (list, tuple, np.ndarray))
    if key in VECTORS and (not is_list or np.ndim(value) != 1):
        raise TypeError(f"{key} must be two or three numbers, not {value!r}")
    if key in KINDS:
        for element in value if is_list else [value]:
            if not isinstance(element, KINDS[key]):
                raise TypeError(f"{key} cannot take {element!r}")


def plain(key: str, value: Any) -> Any:
    """As the settings of a checkpoint spell it."""
    if key in ("law", "shape", "region"):
        return {type(value).__name__.lower(): plain("", value)}
    if key == "sizes":
        return {SIZE_KINDS.get(type(value), "radius"): plain("radius", value)}
    if is_dataclass(value) or isinstance(value, dict):
        members = value if isinstance(value, dict) else members_of(value)
        for name, member in members.items():
            check_kind(name, member)
        return {name: plain(name, member) for name, member in members.items()}
    if isinstance(value, (list, tuple, np.ndarray)):
        return plain_list(key, value)
    if key in BITS and value is not None and not 0 <= operator.index(value) < 2 ** BITS[key]:
        raise Error(f"{key} is {value}; it must be from 0 to 2^{BITS[key]} - 1")
    value = value.item() if isinstance(value, np.generic) else value
    if key in ("stop", "remove_at") and value == math.inf:
        return None
    if isinstance(value, float) and not math.isfinite(value):
        raise Error(f"{key} is {value}; it must be finite")
    return value


def plain_list(key: str, values: Any) -> list[Any]:
    elements = [plain(key, element) for element in values]
    if key in VECTORS and len(elements) not in (2, 3):
        raise Error(f"{key} must have 2 or 3 numbers, not {len(elements)}")
    return elements + [0] * (3 - len(elements)) if key in VECTORS else elements


def as_text(options: Any) -> str:
    return json.dumps(plain("", options))
