"""Exact, reproducible collision detection for millions of balls.

Bad input raises carom.Error, which is a ValueError. Every array that is returned is the caller's to keep.
"""

from ._balls import BallFile, Balls, generate, read_balls, read_mesh
from ._core import Error, simd_target
from ._octree import Octree
from ._options import (Box, Cone, Cylinder, Domain, Fill, Grains, Hertz, Hooke, Impulse, LogNormalSizes,
                       Material, Mesh, Outlet, Plane, Pour, Reflect, SieveSizes, Sphere, UniformSizes, Wall)
from ._search import Contacts, Detector, contacts_of, find_pairs, find_pairs_between
from ._world import World

__version__ = "0.1.0"
__all__ = [
    "BallFile", "Balls", "Box", "Cone", "Contacts", "Cylinder", "Detector", "Domain", "Error", "Fill",
    "Grains", "Hertz", "Hooke", "Impulse", "LogNormalSizes", "Material", "Mesh", "Octree", "Outlet", "Plane",
    "Pour", "Reflect", "SieveSizes", "Sphere", "UniformSizes", "Wall", "World", "contacts_of", "find_pairs",
    "find_pairs_between", "generate", "read_balls", "read_mesh", "simd_target",
]
