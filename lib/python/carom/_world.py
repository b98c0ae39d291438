"""Balls that move."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from types import SimpleNamespace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Array, axes, rows, view, whole, wholes
from ._balls import Balls, balls_of, columns_of
from ._core import Error
from ._files import Path, warn_of
from ._measurements import Field, FieldValues, Probe, corners_of, field_values_of
from ._options import (ZERO, Bonds, Box, CellMotion, Damping, Domain, Fill, Flat, Fluid, Impulse, Law,
                       Material, MaterialPair, Method, Outlet, Periodic, Plane, Pose, Pour, Stage, Vector,
                       Wall, domain_of)
from ._overrides import Overrides, settings_of
from ._results import (BOND, BOND_BREAK, CLUMP, CONTACT_EVENT, LIVE_CONTACT, POSE, TALLY, WALL_LOAD, Measures,
                       WorldStats, measures_of)
from ._state import State, members_of, state_of

# Steps are taken in batches of about this long, between which Python can see a Ctrl-C.
BATCH_SECONDS = 0.05


def world_options(*, periodic: Periodic, record_events: bool = False, skin: float | None = None,
                  method: Method = "hash", threads: int = 0, **others: object) -> SimpleNamespace:
    return SimpleNamespace(domain=domain_of(periodic), record_events=bool(record_events), skin=skin,
                           method=method, threads=threads, **others)


def box_walls(box: Box) -> list[Wall]:
    """The six planes that keep balls in a box at any speed."""
    planes = view(_core.box_planes(corners_of(box)), float, 2, 3).tolist()
    return [Wall(Plane(tuple(point), tuple(normal))) for point, normal in planes]


def suggest_dt(balls: Balls, *, fills: Sequence[Fill] = (), gravity: Vector = ZERO, law: Law = Impulse(),
               materials: Sequence[Material] = (), walls: Sequence[Wall] = (), pours: Sequence[Pour] = (),
               outlets: Sequence[Outlet] = (), periodic: Periodic = None,
               material_pairs: Sequence[MaterialPair] = (), bonds: Sequence[Bonds] = (),
               fluid: Fluid = Fluid(), damping: Damping = Damping(), stages: Sequence[Stage] = (),
               cell: CellMotion = CellMotion(), flat: Flat = "none") -> float:
    """A safe time step for these balls, and those that fills and pours will add, under a World's options."""
    options = world_options(dt=1, gravity=gravity, law=law, materials=materials, walls=walls, pours=pours,
                            outlets=outlets, periodic=periodic, material_pairs=material_pairs, bonds=bonds,
                            fluid=fluid, damping=damping, stages=stages, cell=cell, flat=flat, probes=(),
                            fields=())
    return _core.suggest_dt(columns_of(balls), options, list(fills))


def rows_by_id(ids: ArrayLike, vectors: ArrayLike, name: str) -> tuple[Array, Array]:
    """One id may have a plain vector."""
    numbers = wholes(ids, np.uint64, "ids")
    return numbers, rows(*axes(np.atleast_2d(vectors) if np.ndim(ids) == 0 else vectors, name))


class World:
    """Balls that move under gravity and collide, to the same bits as in C++ and on any number of threads."""
    __slots__ = ("_world", "_lock", "last_step", "__weakref__")

    last_step: int | None
    """Where the scene or checkpoint that this world came from was to stop."""

    def __init__(self, *, dt: float = 1e-3, gravity: Vector = ZERO, law: Law = Impulse(),
                 materials: Sequence[Material] = (), walls: Sequence[Wall] = (), pours: Sequence[Pour] = (),
                 outlets: Sequence[Outlet] = (), periodic: Periodic = None, record_events: bool = False,
                 skin: float | None = None, method: Method = "hash", threads: int = 0,
                 material_pairs: Sequence[MaterialPair] = (), bonds: Sequence[Bonds] = (),
                 fluid: Fluid = Fluid(), damping: Damping = Damping(), stages: Sequence[Stage] = (),
                 cell: CellMotion = CellMotion(), flat: Flat = "none", probes: Sequence[Probe] = (),
                 fields: Sequence[Field] = ()) -> None:
        options = world_options(dt=dt, gravity=gravity, law=law, materials=materials, walls=walls,
                                pours=pours, outlets=outlets, periodic=periodic, record_events=record_events,
                                skin=skin, method=method, threads=threads, material_pairs=material_pairs,
                                bonds=bonds, fluid=fluid, damping=damping, stages=stages, cell=cell,
                                flat=flat, probes=probes, fields=fields)
        self._adopt(_core.World(options), None)

    def _adopt(self, world: _core.World, last_step: int | None) -> "World":
        self._world, self.last_step, self._lock = world, last_step, threading.RLock()
        return self

    @classmethod
    def from_scene(cls, path: Path, overrides: Overrides | None = None, *, threads: int = 0,
                   record_events: bool = False) -> "World":
        """The world of a .toml scene at step 0, with other values for some keys. Notes become warnings."""
        world, last_step, notes = _core.start_scene(os.fsencode(path), settings_of(overrides),
                                                    whole(threads, "threads", 31), bool(record_events))
        warn_of(notes)
        return cls.__new__(cls)._adopt(world, last_step)

    @classmethod
    def from_checkpoint(cls, path: Path, *, threads: int = 0) -> "World":
        """A world that goes on exactly as the one that was saved would."""
        world, last_step, notes = _core.resume_checkpoint(os.fsencode(path), whole(threads, "threads", 31))
        warn_of(notes)
        return cls.__new__(cls)._adopt(world, last_step)

    def write_checkpoint(self, path: Path) -> None:
        """Saves the world as HDF5. An earlier file is replaced only by a whole one."""
        with self._lock:
            self._world.save(os.fsencode(path), self.last_step)

    def state(self) -> State:
        """A copy of everything that the next step reads, apart from the options."""
        with self._lock:
            return state_of(_core.state_of(self._world))

    def restore(self, state: State) -> None:
        """Replaces all of that. With the same options, the world goes on exactly as the one that gave it."""
        with self._lock:
            _core.restore(self._world, members_of(state))

    def add(self, balls: Balls) -> NDArray[np.int64]:
        """Adds balls and returns their ids. Those without are numbered on from the highest so far."""
        with self._lock:
            return view(self._world.add(columns_of(balls)), np.uint64)

    def fill(self, fill: Fill) -> NDArray[np.int64]:
        """Adds balls at free places and returns their ids. If not all fit, raises Error and adds none."""
        with self._lock:
            return view(self._world.fill(fill), np.uint64)

    def remove(self, ids: ArrayLike) -> None:
        """Removes balls. One of a clump takes the whole with it."""
        with self._lock:
            self._world.remove(wholes(ids, np.uint64, "ids"))

    def set_force(self, ids: ArrayLike, forces: ArrayLike) -> None:
        """Puts an external force on each of these balls, until it is set again."""
        with self._lock:
            self._world.set_force(*rows_by_id(ids, forces, "forces"))

    def set_torque(self, ids: ArrayLike, torques: ArrayLike) -> None:
        """Puts an external torque on each of these balls, until it is set again."""
        with self._lock:
            self._world.set_torque(*rows_by_id(ids, torques, "torques"))

    def set_center(self, ids: ArrayLike, centers: ArrayLike) -> None:
        """Moves balls. A contact that still touches keeps its springs."""
        with self._lock:
            self._world.set_center(*rows_by_id(ids, centers, "centers"))

    def set_velocity(self, ids: ArrayLike, velocities: ArrayLike) -> None:
        """A frozen ball's stays 0."""
        with self._lock:
            self._world.set_velocity(*rows_by_id(ids, velocities, "velocities"))

    def set_spin(self, ids: ArrayLike, spins: ArrayLike) -> None:
        """In radians per unit time. A frozen ball's stays 0."""
        with self._lock:
            self._world.set_spin(*rows_by_id(ids, spins, "spins"))

    def bond(self, kind: int = 0, pairs: ArrayLike | None = None) -> int:
        """Makes bonds of one of the kinds now, by its own rule or between these ids. Returns how many."""
        listed = None if pairs is None else wholes(pairs, np.uint64, "pairs")
        if listed is not None and listed.size > 0 and listed.shape[1:] != (2,):
            raise Error(f"pairs has the shape {listed.shape}; it must be (N, 2)")
        with self._lock:
            return self._world.bond(whole(kind, "kind"), listed)

    def set_options(self, *, dt: float | None = None, gravity: Vector | None = None, law: Law | None = None,
                    materials: Sequence[Material] | None = None,
                    material_pairs: Sequence[MaterialPair] | None = None,
                    bonds: Sequence[Bonds] | None = None, fluid: Fluid | None = None,
                    damping: Damping | None = None, pours: Sequence[Pour] | None = None,
                    outlets: Sequence[Outlet] | None = None, cell: CellMotion | None = None,
                    probes: Sequence[Probe] | None = None, fields: Sequence[Field] | None = None) -> None:
        """Goes on under these. A list replaces the whole, and new bonds, pours and outlets come last."""
        changes = {name: value for name, value in locals().items() if value is not None and name != "self"}
        with self._lock:
            self._world.set_options(changes)

    def set_gravity(self, gravity: Vector) -> None:
        """As set_options."""
        self.set_options(gravity=gravity)

    def set_dt(self, dt: float) -> None:
        """As set_options."""
        self.set_options(dt=dt)

    def set_materials(self, materials: Sequence[Material],
                      material_pairs: Sequence[MaterialPair] = ()) -> None:
        """As set_options."""
        self.set_options(materials=materials, material_pairs=material_pairs)

    def add_wall(self, wall: Wall) -> int:
        """Returns its number, which never changes."""
        with self._lock:
            return self._world.add_wall(wall)

    def set_wall(self, number: int, wall: Wall) -> None:
        """A wall without a shape gives only the motion, which goes on from where the wall is."""
        with self._lock:
            self._world.set_wall(whole(number, "number"), wall)

    def move_wall(self, number: int, pose: Pose) -> None:
        """Puts a wall where the pose takes its shape, at once."""
        with self._lock:
            self._world.move_wall(whole(number, "number"), pose)

    def remove_wall(self, number: int) -> None:
        """The other walls keep their numbers."""
        with self._lock:
            self._world.remove_wall(whole(number, "number"))

    def _in_batches(self, count: int, take: Callable[[int], bool]) -> None:
        """Until take(steps) says that there is no more to do."""
        batch = 1
        while count > 0:
            start, batch = time.monotonic(), min(batch, count)
            with self._lock:
                if take(batch):
                    return
            count -= batch
            batch = 2 * batch if time.monotonic() - start < BATCH_SECONDS else (batch + 1) // 2

    def step(self, count: int = 1) -> None:
        """Takes steps of dt. After a KeyboardInterrupt the world stands at a whole step."""
        def take(steps: int) -> bool:
            self._world.step(steps)
            return False
        self._in_batches(whole(count, "count"), take)

    def run_stage(self, most: int = 2**64 - 1) -> int:
        """Steps until the present stage is over, but at most so often. Returns how many steps it took."""
        stage, first = self.stage, self.steps
        self._in_batches(whole(most, "most"),
                         lambda steps: self._world.run_stage(steps) == 0 or self.stage > stage)
        return self.steps - first

    def run(self) -> None:
        """Steps until the last stage is over."""
        if self._world.stage_count() == 0:
            raise Error("this world has no stages to run; use step()")
        while self.stage < self._world.stage_count():
            self.run_stage()

    @property
    def stage(self) -> int:
        """How many stages are over, which is the number of the one that the next step belongs to."""
        with self._lock:
            return self._world.stage()

    def advance(self, elapsed: float) -> int:
        """Takes the whole steps that fit into elapsed and what was left over, and returns how many."""
        keeps_dt = self.stage == self._world.stage_count()
        surely = int(elapsed / self.dt) - 1 if keeps_dt and 2 < elapsed / self.dt < 2**53 else 0
        self.step(surely)
        with self._lock:
            return surely + self._world.advance(elapsed - surely * self.dt)

    def __len__(self) -> int:
        with self._lock:
            return self._world.size()

    @property
    def dt(self) -> float:
        """The length of a step."""
        return self._world.dt()

    @property
    def domain(self) -> Domain:
        """The periodic cell, as it has deformed."""
        with self._lock:
            return Domain(**self._world.domain())

    @property
    def steps(self) -> int:
        """Steps taken so far."""
        with self._lock:
            return self._world.steps()

    @property
    def time(self) -> float:
        """The time that those steps have taken."""
        with self._lock:
            return self._world.time()

    def balls(self) -> Balls:
        """A copy of the balls, by ascending id."""
        with self._lock:
            return balls_of(self._world.balls())

    def clumps(self) -> Array:
        """The fields number, position, rotation, velocity, spin, angular_momentum, mass, volume, moments."""
        with self._lock:
            return view(self._world.clumps(), CLUMP)

    def digest(self) -> int:
        """A hash of everything in balls(), which the command prints in hexadecimal."""
        with self._lock:
            return self._world.digest()

    def contact_count(self) -> int:
        """How many pairs of balls overlap now, or hold on to each other across a gap."""
        with self._lock:
            return self._world.contact_count()

    def contacts(self) -> Array:
        """The fields a, with_wall, b, spot, normal, depth, point and force (on a), ascending."""
        with self._lock:
            return view(self._world.contacts(), LIVE_CONTACT)

    def take_events(self) -> Array:
        """The contacts that have begun or ended since the last call: step, a, with_wall, b, spot and began.

        Needs record_events.
        """
        with self._lock:
            return view(self._world.take_events(), CONTACT_EVENT)

    def bonds(self) -> Array:
        """The fields a, b, kind, rest_length, length, force, moment, tensile_stress and shear_stress."""
        with self._lock:
            return view(self._world.bonds(), BOND)

    def bond_count(self) -> int:
        """How many bonds hold."""
        with self._lock:
            return self._world.bond_count()

    def take_breaks(self) -> Array:
        """The bonds that have broken since the last call: step, a, b and in_shear. Needs record_events."""
        with self._lock:
            return view(self._world.take_breaks(), BOND_BREAK)

    def measure(self, region: Box | None = None) -> Measures:
        """Of all balls, or of those whose centers are in a box. Without a clear volume, that is 0."""
        with self._lock:
            return measures_of(self._world.measure(None if region is None else corners_of(region)))

    def probes(self) -> dict[str, float]:
        """The values of the world's probes now, by their names. One that has no meaning is nan."""
        with self._lock:
            return _core.probes(self._world)

    def probe(self, probe: Probe) -> dict[str, float]:
        """The same for any other probe, but for a flow."""
        with self._lock:
            return _core.probe(self._world, probe)

    def fields(self) -> list[FieldValues]:
        """For each of the world's fields, the means over its samples so far."""
        with self._lock:
            return [field_values_of(*field) for field in _core.fields(self._world)]

    def log_row(self) -> dict[str, float]:
        """The row that the command's log would have now."""
        with self._lock:
            return _core.log_row(self._world)

    def wall_loads(self) -> Array:
        """For each wall, the fields force and torque."""
        with self._lock:
            return view(self._world.wall_loads(), WALL_LOAD)

    def wall_poses(self) -> Array:
        """For each wall, the fields position and rotation: what takes its shape to where it is."""
        with self._lock:
            return view(self._world.wall_poses(), POSE)

    def restart_averages(self) -> None:
        """From now on, averages the loads on walls, and the impulses in the stress of hard balls."""
        with self._lock:
            self._world.restart_averages()

    def mean_wall_loads(self) -> Array:
        """As wall_loads, over the steps since restart_averages."""
        with self._lock:
            return view(self._world.mean_wall_loads(), WALL_LOAD)

    def peak_overlap(self) -> float:
        """The deepest overlap of the run so far, as a fraction of the smaller ball's radius."""
        with self._lock:
            return self._world.peak_overlap()

    def pour_tallies(self) -> Array:
        """For each pour, the fields balls and mass: all so far."""
        with self._lock:
            return view(self._world.pour_tallies(), TALLY)

    def outlet_tallies(self) -> Array:
        """The same for each outlet."""
        with self._lock:
            return view(self._world.outlet_tallies(), TALLY)

    def stats(self) -> WorldStats:
        """Seconds in each stage, the rebuilds, the divided steps, and how the threads were used."""
        with self._lock:
            return WorldStats(*self._world.stats())

    def warnings(self) -> list[str]:
        """Sentences that say that grains are too soft, or how far a pour is behind."""
        with self._lock:
            return self._world.warnings()
