"""Exact, reproducible collision detection for millions of balls.

Bad input raises carom.Error, which is a ValueError. Every array that is returned is the caller's to keep.
"""

from ._balls import Balls, generate
from ._core import Error, simd_target
from ._files import BallFile, read_balls, read_mesh, write_balls
from ._neighbors import NeighborList, spatial_order
from ._octree import Octree
from ._options import (Box, Cone, Cylinder, Domain, Fill, Grains, Hertz, Hooke, Impulse, LogNormalSizes,
                       Material, Mesh, Outlet, Plane, Pose, Pour, Reflect, SieveSizes, Sphere, UniformSizes,
                       Wall)
from ._results import Measures
from ._search import (Contacts, Detector, contacts_between, contacts_of, digest, find_impacts, find_pairs,
                      find_pairs_between)
from ._trace import trace
from ._world import World, box_walls, suggest_dt

__version__ = "0.1.0"
__all__ = [
    "BallFile", "Balls", "Box", "Cone", "Contacts", "Cylinder", "Detector", "Domain", "Error", "Fill",
    "Grains", "Hertz", "Hooke", "Impulse", "LogNormalSizes", "Material", "Measures", "Mesh", "NeighborList",
    "Octree", "Outlet", "Plane", "Pose", "Pour", "Reflect", "SieveSizes", "Sphere", "UniformSizes", "Wall",
    "World", "box_walls", "contacts_between", "contacts_of", "digest", "find_impacts", "find_pairs",
    "find_pairs_between", "generate", "read_balls", "read_mesh", "simd_target", "spatial_order",
    "suggest_dt", "trace", "write_balls",
]
