"""Reading and writing files."""

import os
import warnings
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Literal

from . import _core
from ._arrays import real, view, whole
from ._balls import Balls, balls_of, columns_of
from ._options import Domain, Mesh, Periodic, domain_of

Path = str | os.PathLike[str]
LAST_FRAME = 2**64 - 1


@dataclass(frozen=True, eq=False)
class BallFile:
    """What a file, or one frame of it, holds. Its domain is open unless it says which axes are periodic."""
    balls: Balls
    cell: Domain | None
    """The cell that the file states, as a domain that repeats along every axis."""
    domain: Domain
    step: int | None
    time: float | None


def warn_of(notes: list[str]) -> None:
    """Blames the caller of the function that read the file."""
    for note in notes:
        warnings.warn(note, stacklevel=3)


def read_balls(path: Path, *, radius: float | None = None, columns: str = "", format: str = "",
               frame: int | Literal["last"] | None = None, decimal: str = "") -> BallFile:
    """Reads any file that the command reads, with options named as its flags. Its notes become warnings."""
    options = SimpleNamespace(radius=radius, columns=columns, format=format, decimal=decimal,
                              frame=LAST_FRAME if frame == "last" else frame)
    blocks, cell, domain, step, time, notes = _core.read_balls(os.fsencode(path), options)
    warn_of(notes)
    return BallFile(balls_of(blocks), Domain(**cell) if cell else None, Domain(**domain), step, time)


def read_mesh(path: Path) -> Mesh:
    """Reads an STL or OBJ file. To scale or place the mesh, use dataclasses.replace."""
    return Mesh(view(_core.read_mesh(os.fsencode(path)), float, 3, 3))


def write_balls(path: Path, balls: Balls, *, periodic: Periodic = None, step: int = 0,
                time: float = 0) -> None:
    """Writes .csv, .npy, .xyz, .dump, .data or .vtk, in digits that read back to the same bits."""
    _core.write_balls(os.fsencode(path), columns_of(balls), domain_of(periodic), whole(step, "step"),
                      real(time, "time"))
