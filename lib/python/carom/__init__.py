"""Exact, reproducible collision detection for millions of balls.

Bad input raises carom.Error, which is a ValueError. Every array that is returned is the caller's to keep.
"""

from ._atoms import neighbor_list
from ._balls import Balls, generate
from ._bodies import Bodies
from ._bvh import Bvh
from ._core import Error, simd_target
from ._files import BallFile, read_balls, read_mesh, write_balls
from ._measurements import Field, FieldValues, Probe, write_field
from ._neighbors import NeighborList, spatial_order
from ._octree import Octree
from ._options import (Bonds, Box, CellMotion, Condition, Cone, Cylinder, Damping, Domain, Fill, Fluid,
                       Grains, Hertz, Hooke, Impulse, Keyframe, LogNormalSizes, Material, MaterialPair, Mesh,
                       Oscillation, Outlet, Plane, Pose, Pour, Reflect, Servo, ShearRate, SieveSizes, Sphere,
                       Stage, UniformSizes, Wall)
from ._queries import Answers
from ._results import Measures
from ._runs import Run, run_scene
from ._search import (Contacts, Detector, Groups, contacts_between, contacts_of, digest, find_box_pairs,
                      find_box_pairs_between, find_impacts, find_pairs, find_pairs_between)
from ._shapes import Hit, Ray, Sweep, bounding_ball, bounding_box, first_hit, segment, separating_axis, touch
from ._state import State
from ._trace import trace
from ._world import World, box_walls, suggest_dt

__version__ = "0.2.0"
__all__ = [
    "Answers", "BallFile", "Balls", "Bodies", "Bonds", "Box", "Bvh", "CellMotion", "Condition", "Cone",
    "Contacts", "Cylinder", "Damping", "Detector", "Domain", "Error", "Field", "FieldValues", "Fill", "Fluid",
    "Grains", "Groups", "Hertz", "Hit", "Hooke", "Impulse", "Keyframe", "LogNormalSizes", "Material",
    "MaterialPair", "Measures", "Mesh", "NeighborList", "Octree", "Oscillation", "Outlet", "Plane", "Pose",
    "Pour", "Probe", "Ray", "Reflect", "Run", "Servo", "ShearRate", "SieveSizes", "Sphere", "Stage", "State",
    "Sweep", "UniformSizes", "Wall", "World", "bounding_ball", "bounding_box", "box_walls",
    "contacts_between", "contacts_of", "digest", "find_box_pairs", "find_box_pairs_between", "find_impacts",
    "find_pairs", "find_pairs_between", "first_hit", "generate", "neighbor_list", "read_balls", "read_mesh",
    "run_scene", "segment", "separating_axis", "simd_target", "spatial_order", "suggest_dt", "touch", "trace",
    "write_balls", "write_field",
]
