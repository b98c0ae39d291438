"""Balls that move."""

import operator
import os
import threading
import time
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Array, axes, reals, record, rows, view, wholes
from ._balls import Balls, Path, balls_of, columns_of
from ._options import (ZERO, Fill, Law, Material, Mesh, Method, Outlet, Periodic, Pour, Reflect, Vector, Wall,
                       as_text, domain_of)

CONTACT = np.dtype({"names": ["a", "with_wall", "b", "spot", "normal", "depth", "point", "force"],
                    "formats": ["u8", "?", "u8", "u4", "3f8", "f8", "3f8", "3f8"]}, align=True)
LOAD = record(("force", "f8", 3), ("torque", "f8", 3))
TALLY = record(("balls", "u8"), ("mass", "f8"))
MEASURES = record(
    ("balls", "u8"),
    *((f"{kind}_energy", "f8") for kind in ["kinetic", "rotational", "gravitational", "elastic"]),
    ("momentum", "f8", 3), ("coordination_number", "f8"), ("volume", "f8"), ("packing_fraction", "f8"),
    ("stress", "f8", (3, 3)))

# Steps are taken in batches of about this long, between which Python can see a Ctrl-C.
BATCH_SECONDS = 0.05


def triangles_of(mesh: Mesh) -> Array:
    corners = reals(mesh.triangles, "triangles")
    if corners.shape[1:] != (3, 3):
        raise _core.Error(f"triangles has the shape {corners.shape}; it must be (T, 3, 3)")
    return np.ascontiguousarray(corners, np.float64)


class World:
    """Balls that move under gravity and collide, to the same bits as in C++ and on any number of threads."""

    last_step: int | None
    """Where the scene or checkpoint that this world came from was to stop."""

    def __init__(self, *, dt: float = 1e-3, gravity: Vector = ZERO, law: Law = Reflect(),
                 materials: Sequence[Material] = (), walls: Sequence[Wall] = (), pours: Sequence[Pour] = (),
                 outlets: Sequence[Outlet] = (), periodic: Periodic = None, skin: float | None = None,
                 method: Method = "hash", threads: int = 0) -> None:
        options = as_text({"dt": dt, "gravity": gravity, "law": law, "materials": materials, "walls": walls,
                           "pours": pours, "outlets": outlets, "domain": domain_of(periodic), "skin": skin,
                           "method": method, "threads": threads, "record_events": False})
        meshes = [triangles_of(wall.shape) for wall in walls if isinstance(wall.shape, Mesh)]
        self._adopt(_core.World(options, meshes), None)

    def _adopt(self, world: _core.World, last_step: int | None) -> "World":
        self._world, self.last_step, self._lock = world, last_step, threading.RLock()
        return self

    @classmethod
    def from_scene(cls, path: Path, *, threads: int = 0) -> "World":
        """The world of a .toml scene, at step 0."""
        return cls.__new__(cls)._adopt(*_core.start_scene(os.fsencode(path), threads))

    @classmethod
    def from_checkpoint(cls, path: Path, *, threads: int = 0) -> "World":
        """A world that goes on exactly as the one that was saved would."""
        return cls.__new__(cls)._adopt(*_core.resume_checkpoint(os.fsencode(path), threads))

    def write_checkpoint(self, path: Path) -> None:
        """Saves the world as HDF5. An earlier file is replaced only by a whole one."""
        with self._lock:
            self._world.save(os.fsencode(path), self.last_step)

    def add(self, centers: ArrayLike, radii: ArrayLike, *, ids: ArrayLike | None = None,
            velocities: ArrayLike | None = None, spins: ArrayLike | None = None,
            masses: ArrayLike | None = None, types: ArrayLike | None = None,
            frozen: ArrayLike | None = None) -> NDArray[np.uint64]:
        """Adds balls and returns their ids. To add a Balls, pass **vars(balls)."""
        columns = columns_of(centers, radii, {"v": velocities, "w": spins},
                             {"id": ids, "mass": masses, "type": types, "frozen": frozen})
        with self._lock:
            return view(self._world.add(columns), np.uint64)

    def fill(self, fill: Fill) -> NDArray[np.uint64]:
        """Adds balls at free places and returns their ids. If not all fit, raises Error and adds none."""
        with self._lock:
            return view(self._world.fill(as_text(fill)), np.uint64)

    def remove(self, ids: ArrayLike) -> None:
        """Removes balls. Each call visits every ball, so pass many at once."""
        with self._lock:
            self._world.remove(wholes(ids, np.uint64, "ids"))

    def set_forces(self, ids: ArrayLike, forces: ArrayLike) -> None:
        """Puts an external force on each of these balls, until it is set again."""
        with self._lock:
            self._world.set_forces(wholes(ids, np.uint64, "ids"), rows(*axes(forces, "forces")))

    def step(self, count: int = 1) -> None:
        """Takes steps of dt. After a KeyboardInterrupt the world stands at a whole step."""
        left, batch = operator.index(count), 1
        if left < 0:
            raise _core.Error(f"count is {count}; it must not be negative")
        while left > 0:
            start, batch = time.monotonic(), min(batch, left)
            with self._lock:
                self._world.step(batch)
            left -= batch
            batch = 2 * batch if time.monotonic() - start < BATCH_SECONDS else (batch + 1) // 2

    def advance(self, elapsed: float) -> int:
        """Takes the whole steps that fit into elapsed and what was left over, and returns how many."""
        surely = int(elapsed / self.dt) - 1 if 2 < elapsed / self.dt < 2**53 else 0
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
    def steps(self) -> int:
        """Steps taken so far."""
        with self._lock:
            return self._world.steps()

    @property
    def time(self) -> float:
        """steps times dt."""
        return self.steps * self.dt

    def balls(self) -> Balls:
        """A copy of the balls, by ascending id."""
        with self._lock:
            return balls_of(self._world.balls())

    def digest(self) -> int:
        """A hash of everything in balls(), which the command prints in hexadecimal."""
        with self._lock:
            return self._world.digest()

    def contacts(self) -> Array:
        """The fields a, with_wall, b, spot, normal, depth, point and force (on a), ascending."""
        with self._lock:
            return view(self._world.contacts(), CONTACT)

    def measure(self) -> dict[str, Array]:
        """Energies, momentum, coordination_number, volume, packing_fraction and stress, by name."""
        with self._lock:
            measures = view(self._world.measure(), MEASURES)[0]
        return {name: measures[name] for name in measures.dtype.names}

    def wall_loads(self) -> Array:
        """For each wall, the fields force and torque."""
        with self._lock:
            return view(self._world.wall_loads(), LOAD)

    def inflow(self) -> Array:
        """For each pour, the fields balls and mass: all so far."""
        with self._lock:
            return view(self._world.inflow(), TALLY)

    def outflow(self) -> Array:
        """The same for each outlet."""
        with self._lock:
            return view(self._world.outflow(), TALLY)

    def warnings(self) -> list[str]:
        """Sentences that say why dt is too long, or that a pour lacks room."""
        with self._lock:
            return self._world.warnings()
