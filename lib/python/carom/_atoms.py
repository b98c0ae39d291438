"""A stand-in for ase.neighborlist.neighbor_list. It needs no ASE itself."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Array, ball_columns, real, reals, view
from ._neighbors import edges_of
from ._search import MAX_PAIRS, search_options

LONGEST_RADIUS = 1e150
ElementCutoffs = Mapping[tuple[str | int, str | int], float]


def periodic_edges(atoms: Any) -> Array:
    repeats = np.broadcast_to(np.asarray(atoms.pbc, bool), 3)
    edges = edges_of(np.asarray(atoms.cell))
    if (missing := np.flatnonzero(repeats & ~edges.any(axis=1))).size > 0:
        raise _core.Error(f"the atoms are periodic along edge {missing[0]} of their cell, which is zero")
    return np.where(repeats[:, np.newaxis], edges, 0.0)


def cutoffs_by_element(atoms: Any, cutoffs: ElementCutoffs, i: Array, j: Array) -> Array:
    """For each entry. Elements that are not named are no neighbors."""
    _, first_atoms, kinds = np.unique(atoms.numbers, return_index=True, return_inverse=True)
    symbols = atoms.get_chemical_symbols()
    kind_of = {name: kind for kind, atom in enumerate(first_atoms)
               for name in (symbols[atom], atoms.numbers[atom])}
    table = np.zeros((len(first_atoms), len(first_atoms)))
    for (one, other), cutoff in cutoffs.items():
        if one in kind_of and other in kind_of:
            table[kind_of[one], kind_of[other]] = table[kind_of[other], kind_of[one]] = cutoff
    return table[kinds[i], kinds[j]]


def neighbor_list(quantities: str, a: Any, cutoff: ArrayLike | ElementCutoffs, self_interaction: bool = False,
                  max_nbins: float = 0, *, threads: int = 0, max_pairs: int = MAX_PAIRS) -> Any:
    """As ASE's function: each pair both ways, once for each periodic image that is nearer than the cutoff.

    quantities: the arrays to return, as letters. i and j are the atoms, S the shift, D the offset, which is
        positions[j] - positions[i] + S @ cell, and d its length. Entries ascend by i, j and S.
    a: an ase.Atoms, or anything with positions, cell and pbc.
    cutoff: one number, a radius for each atom, or a dict from pairs of elements to cutoffs.
    self_interaction: also list each atom with itself, unshifted.
    max_nbins: has no effect, since there is no grid of bins.
    """
    if not isinstance(quantities, str) or not quantities or set(quantities) - set("ijSDd"):
        raise _core.Error(f"quantities is {quantities!r}; it must be some of the letters i, j, S, D and d")
    if isinstance(cutoff, Mapping):
        radii = np.array(0.5 * max((real(one, "cutoff") for one in cutoff.values()), default=0.0))
    else:
        radii = reals(cutoff, "cutoff").astype(np.float64) * (0.5 if np.ndim(cutoff) == 0 else 1)
    if not (radii >= 0).all():
        raise _core.Error("a cutoff must be a number that is not negative")

    options = search_options(None, strict=True, threads=threads, max_pairs=max_pairs)
    listed = _core.NeighborList(options, 0, True, 0, False, "S" in quantities, "D" in quantities, True)
    listed.set_cell(periodic_edges(a))
    balls = ball_columns(a.positions, np.minimum(radii, LONGEST_RADIUS))
    listed.update(balls, balls if self_interaction else None)

    starts = view(listed.starts(), np.int64)
    makers = {"i": lambda: np.repeat(np.arange(len(starts) - 1), np.diff(starts)),
              "j": lambda: view(listed.rows(), np.uint32).astype(np.int64),
              "S": lambda: view(listed.shifts(), np.int32, 3).astype(np.int64),
              "D": lambda: view(listed.offsets(), np.float64, 3),
              "d": lambda: view(listed.distances(), np.float64)}
    arrays = {letter: makers[letter]() for letter in set(quantities + ("ijd" if radii.ndim else "d"))}
    # The search compares squares, which lets a distance pass that rounds to the cutoff itself.
    if isinstance(cutoff, Mapping):
        is_near = arrays["d"] < cutoffs_by_element(a, cutoff, makers["i"](), makers["j"]())
    else:
        is_near = arrays["d"] < (radii[arrays["i"]] + radii[arrays["j"]] if radii.ndim else 2 * radii)
    if not is_near.all():
        arrays = {letter: arrays[letter][is_near] for letter in quantities}
    return arrays[quantities] if len(quantities) == 1 else tuple(arrays[letter] for letter in quantities)
