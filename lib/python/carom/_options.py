"""The options of searches and worlds. Each class has the members and the defaults of its namesake in C++."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from numpy.typing import ArrayLike

from ._arrays import reals

Vector = Sequence[float]
Method = Literal["hash", "octree", "brute"]
Flat = Literal["none", "xy", "xz", "yz"]
Observable = Literal["balls", "kinetic_energy", "rotational_energy", "gravitational_energy", "elastic_energy",
                     "momentum", "coordination_number", "volume", "packing_fraction", "stress",
                     "deepest_overlap", "pressure", "mass", "center_of_mass", "fabric", "flow",
                     "mixing_index", "heap_angle", "rest", "bonds", "wall_force", "wall_travel"]
ZERO = (0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Domain:
    """A cell with the edges (period.x, 0, 0), (xy, period.y, 0) and (xz, yz, period.z). 0 is open.

    The edges are then turned by the quaternion (w, x, y, z) in rotation.
    """
    period: Vector = ZERO
    origin: Vector = ZERO
    xy: float = 0
    xz: float = 0
    yz: float = 0
    rotation: Sequence[float] = (1, 0, 0, 0)


@dataclass(frozen=True, kw_only=True)
class ShearRate:
    """Under xy, the flow's velocity along x grows with y."""
    xy: float = 0
    xz: float = 0
    yz: float = 0


@dataclass(frozen=True, kw_only=True)
class CellMotion:
    """How a periodic cell deforms about its origin. It holds each pressure that is not 0."""
    strain_rate: Vector = ZERO
    shear_rate: ShearRate = ShearRate()
    pressure: Vector = ZERO
    max_strain_rate: float | None = None


@dataclass(frozen=True)
class Reflect:
    """Each ball of an approaching pair mirrors its own velocity."""


@dataclass(frozen=True)
class Impulse:
    """Hard balls, which exchange momentum at once."""
    restitution: float = 1
    friction: float = 0


@dataclass(frozen=True)
class _Granular:
    kn: float = 0
    kt: float = 0
    gamma_n: float = 0
    gamma_t: float = 0
    friction: float = 0
    rolling_friction: float = 0
    corrected_friction: bool = False
    twisting_friction: float = 0
    cohesion: Literal["none", "jkr", "sjkr", "liquid_bridge"] = "none"


@dataclass(frozen=True)
class Hooke(_Granular):
    """Grains with a linear spring and dashpot. Where a world has materials, leave all at 0."""


@dataclass(frozen=True)
class Hertz(_Granular):
    """As Hooke, with forces scaled by the radius of the contact."""


@dataclass(frozen=True, kw_only=True)
class _Surface:
    restitution: float | None = None
    friction: float | None = None
    rolling_friction: float | None = None
    twisting_friction: float | None = None
    surface_energy: float | None = None
    cohesion_energy_density: float | None = None
    surface_tension: float | None = None
    bridge_volume: float | None = None
    contact_angle: float | None = None


@dataclass(frozen=True, kw_only=True)
class Material(_Surface):
    """What the balls and walls of one type are made of. None takes the constant of what it touches."""
    type: int = 1
    youngs_modulus: float = 0
    poissons_ratio: float = 0.3


@dataclass(frozen=True, kw_only=True)
class MaterialPair(_Surface):
    """Constants for the contacts between two types. Each that is given replaces the mixed one."""
    types: Sequence[int]
    youngs_modulus: float | None = None
    poissons_ratio: float | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Bonds:
    """Beams between balls that are at most `gap` apart, which are made at the time `start`.

    `types` limits them to balls of those types, and `pairs` to those pairs of ids.
    """
    youngs_modulus: float
    tensile_strength: float
    shear_strength: float
    gap: float = 0
    poissons_ratio: float = 0.3
    radius_ratio: float = 1
    damping: float = 0.1
    types: Sequence[int] = ()
    pairs: ArrayLike = ()
    start: float = 0


@dataclass(frozen=True, kw_only=True)
class Fluid:
    """A fluid that fills all space and flows evenly, and gives buoyancy and drag."""
    density: float = 0
    viscosity: float = 0
    velocity: Vector = ZERO


@dataclass(frozen=True, kw_only=True)
class Damping:
    """For bringing a sample to rest: a rate of losing speed, and a share of the net force."""
    viscous: float = 0
    local: float = 0


@dataclass(frozen=True)
class Plane:
    """A solid half-space, whose normal points to the balls."""
    point: Vector = ZERO
    normal: Vector = ZERO


@dataclass(frozen=True)
class Box:
    """An axis-aligned box, by its least and greatest corners."""
    min: Vector
    max: Vector


@dataclass(frozen=True)
class Sphere:
    """A round region, or a ball of a clump."""
    center: Vector
    radius: float


@dataclass(frozen=True)
class Cylinder:
    """Around the line between two points. As a wall, a closed one has lids."""
    from_: Vector
    to: Vector
    radius: float
    closed: bool = False


@dataclass(frozen=True)
class Cone:
    """A cylinder whose radius changes evenly from end to end."""
    from_: Vector
    to: Vector
    from_radius: float
    to_radius: float
    closed: bool = False


@dataclass(frozen=True)
class Pose:
    """A turn about the origin by a quaternion (w, x, y, z), and then a move."""
    position: Vector = ZERO
    rotation: Sequence[float] = (1, 0, 0, 0)


@dataclass(frozen=True, eq=False)
class Mesh:
    """T x 3 x 3 corners, which are scaled about the origin and then placed."""
    triangles: ArrayLike
    scale: float = 1
    pose: Pose = Pose()


WallShape = Plane | Box | Cylinder | Cone | Mesh


@dataclass(frozen=True)
class Oscillation:
    """A shift by amplitude * sin(2 pi frequency t), where t counts from the wall's start."""
    amplitude: Vector = ZERO
    frequency: float = 0


@dataclass(frozen=True)
class Keyframe:
    """At this time after its start, a wall's pivot has shifted, and the wall has turned about it."""
    time: float
    pose: Pose


@dataclass(frozen=True, kw_only=True)
class Servo:
    """Drives a wall so that it presses on the balls with a force or a stress."""
    force: float | None = None
    stress: float | None = None
    area: float | None = None
    direction: Vector = ZERO
    max_speed: float | None = None


@dataclass(frozen=True)
class Wall:
    """A shape that moves and spins about its pivot between start and stop, and is gone from remove_at.

    Without a pivot it spins in place. With a mass or a servo, the balls move it. Without a shape, it is a new
    motion for a wall that is there.
    """
    shape: WallShape = Plane()
    _: KW_ONLY
    type: int = 1
    velocity: Vector = ZERO
    spin: Vector = ZERO
    pivot: Vector | None = None
    start: float = 0
    stop: float = math.inf
    remove_at: float = math.inf
    name: str = ""
    oscillation: Oscillation = Oscillation()
    poses: Sequence[Keyframe] = ()
    surface_velocity: Vector = ZERO
    mass: float | None = None
    free: str = ""
    free_spin: str = ""
    force: Vector = ZERO
    torque: Vector = ZERO
    inertia: Vector | None = None
    servo: Servo | None = None


@dataclass(frozen=True)
class UniformSizes:
    """Every radius between the two is as common as any other."""
    min_radius: float
    max_radius: float


@dataclass(frozen=True)
class LogNormalSizes:
    """By number, the logarithm of the radius is normal. The default limits are 3 sigma."""
    median_radius: float
    sigma: float
    min_radius: float | None = None
    max_radius: float | None = None


@dataclass(frozen=True)
class SieveSizes:
    """Ascending openings, and the share of the mass that passes each, from 0 to 1 or 100."""
    diameters: Sequence[float]
    passing: Sequence[float]


@dataclass(frozen=True)
class Grains:
    """A seeded supply of balls, with one radius or a distribution. Without a seed it gets its own.

    With a clump, each grain has that shape. Its size is then the radius of a ball of equal volume.
    """
    sizes: float | UniformSizes | LogNormalSizes | SieveSizes = 0
    _: KW_ONLY
    density: float = 1
    type: int = 1
    velocity: Vector = ZERO
    velocity_spread: float = 0
    seed: int | None = None
    frozen: bool = False
    clump: Sequence[Sphere] = ()


Region = Box | Sphere | Cylinder | Cone
Law = Impulse | Reflect | Hooke | Hertz
Periodic = Domain | Vector | float | None


@dataclass(frozen=True)
class Fill:
    """Balls that appear all at once. Give one of the three amounts."""
    region: Region
    grains: Grains
    _: KW_ONLY
    count: int | None = None
    mass: float | None = None
    packing_fraction: float | None = None


@dataclass(frozen=True)
class Pour:
    """Balls that appear in batches, at one of the two rates, until count, mass or stop is reached."""
    region: Region
    grains: Grains
    _: KW_ONLY
    rate: float | None = None
    mass_rate: float | None = None
    count: int | None = None
    mass: float | None = None
    start: float = 0
    stop: float = math.inf
    interval: float | None = None


@dataclass(frozen=True)
class Outlet:
    """Removes each free ball whose center enters the region, or passes through it."""
    region: Region


@dataclass(frozen=True)
class Condition:
    """What ends a stage: rest, or a measure that is below or above a bound."""
    measure: Observable = "rest"
    _: KW_ONLY
    below: float | None = None
    above: float | None = None
    wall: str = ""


@dataclass(frozen=True)
class Stage:
    """One part of a run: what changes as it begins, and when it ends. Its times count from its beginning."""
    name: str = ""
    _: KW_ONLY
    duration: float | None = None
    steps: int | None = None
    until: Condition | None = None
    dt: float | None = None
    gravity: Vector | None = None
    law: Law | None = None
    fluid: Fluid | None = None
    damping: Damping | None = None
    cell: CellMotion | None = None
    materials: Sequence[Material] = ()
    material_pairs: Sequence[MaterialPair] = ()
    walls: Sequence[Wall] = ()
    remove_walls: Sequence[str] = ()
    fills: Sequence[Fill] = ()
    bonds: Sequence[Bonds] = ()
    pours: Sequence[Pour] = ()
    outlets: Sequence[Outlet] = ()
    stop_pours: Sequence[int] = ()


def domain_of(periodic: Periodic) -> Domain:
    if periodic is None or isinstance(periodic, Domain):
        return periodic or Domain()
    periods = reals(periodic, "periodic")
    if periods.ndim > 1:
        raise TypeError("periodic takes periods or a Domain; a NeighborList takes three edges by set_cell")
    return Domain(periods.tolist() if periods.ndim > 0 else [float(periods)] * 3)
