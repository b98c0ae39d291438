"""What worlds and lists report, laid out as the C++ structs of the same names."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ._arrays import record, view

KEY = [("a", "u8"), ("with_wall", "?"), ("b", "u8"), ("spot", "u4")]
LIVE_CONTACT = record(*KEY, ("normal", "f8", 3), ("depth", "f8"), ("point", "f8", 3), ("force", "f8", 3))
# The key is a struct of its own, so the member after it starts on a multiple of eight bytes.
CONTACT_EVENT = np.dtype({"names": ["step", *dict(KEY), "began"], "formats": ["u8", *dict(KEY).values(), "?"],
                          "offsets": [0, 8, 16, 24, 32, 40], "itemsize": 48})
BOND = record(("a", "u8"), ("b", "u8"), ("kind", "u8"), ("rest_length", "f8"), ("length", "f8"),
              ("force", "f8", 3), ("moment", "f8", 3), ("tensile_stress", "f8"), ("shear_stress", "f8"))
BOND_BREAK = record(("step", "u8"), ("a", "u8"), ("b", "u8"), ("in_shear", "?"))
POSE_FIELDS = [("position", "f8", 3), ("rotation", "f8", 4)]
POSE = record(*POSE_FIELDS)
CLUMP_FIELDS = [("number", "u8"), *POSE_FIELDS, ("velocity", "f8", 3), ("spin", "f8", 3),
                ("angular_momentum", "f8", 3), ("mass", "f8"), ("volume", "f8"), ("moments", "f8", 3)]
CLUMP = record(*CLUMP_FIELDS)
WALL_LOAD = record(("force", "f8", 3), ("torque", "f8", 3))
TALLY = record(("balls", "u8"), ("mass", "f8"))
MEASURES = record(
    ("balls", "u8"),
    *((f"{kind}_energy", "f8") for kind in ["kinetic", "rotational", "gravitational", "elastic"]),
    ("momentum", "f8", 3), ("coordination_number", "f8"), ("volume", "f8"), ("packing_fraction", "f8"),
    ("stress", "f8", (3, 3)), ("deepest_overlap", "f8"))


@dataclass(frozen=True, eq=False)
class Measures:
    """Sums over balls. Kinetic energy is of translation only, and compression is positive stress."""
    balls: int
    kinetic_energy: float
    rotational_energy: float
    gravitational_energy: float
    elastic_energy: float
    momentum: NDArray[np.float64]
    coordination_number: float
    volume: float
    packing_fraction: float
    stress: NDArray[np.float64]
    deepest_overlap: float


@dataclass(frozen=True)
class WorldStats:
    """What a world's work has cost since it was made."""
    integrate_seconds: float
    search_seconds: float
    contact_seconds: float
    rebuilds: int
    candidates: int
    skin: float
    divided_steps: int
    step_parts: int
    other_seconds: float
    threads: int
    busy_seconds: float
    idle_seconds: float
    serial_seconds: float


@dataclass(frozen=True)
class NeighborListStats:
    """What a list's latest update has cost."""
    binned_balls: int
    pair_tests: int
    bin_seconds: float
    test_seconds: float
    reduce_seconds: float
    threads: int
    busy_seconds: float
    idle_seconds: float
    serial_seconds: float


def measures_of(block: bytes) -> Measures:
    return Measures(*view(block, MEASURES)[0].item())
