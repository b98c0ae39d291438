"""All that a world's next step reads, apart from its options."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ._arrays import Array, axes, real, record, rows, view, whole
from ._balls import Balls, balls_of, columns_of
from ._core import Error
from ._results import BOND_BREAK, CLUMP_FIELDS, CONTACT_EVENT, KEY, POSE_FIELDS, TALLY

VECTORS = ["external_forces", "external_torques", "clump_offsets"]
LOAD_SUMS = ["load_sums", "stage_load_sums"]
RECORDS = {
    "contacts": record(*KEY, *((name, "f8", 3) for name in ["force", "torque_a", "torque_b", "sliding_spring",
                                                            "rolling_spring"]),
                       ("support", "f8"), ("wall_normal", "f8", 3)),
    "half_steps": record(("id", "u8"), ("force", "f8", 3), ("torque", "f8", 3), ("terms", "u4"),
                         ("velocity", "f8", 3), ("spin", "f8", 3)),
    "begun": record(*KEY), "events": CONTACT_EVENT, "outlets": TALLY, "breaks": BOND_BREAK,
    "walls": record(*POSE_FIELDS, ("velocity", "f8", 3), ("spin", "f8", 3), ("max_speed", "f8")),
    "clumps": record(*CLUMP_FIELDS, ("digest", "u8")),
    "cell": record(("period", "f8", 3), ("origin", "f8", 3), ("xy", "f8"), ("xz", "f8"), ("yz", "f8"),
                   ("rotation", "f8", 4), ("velocity", "f8", (3, 3)), ("held_rate", "f8", 3),
                   ("lasting_rate", "f8", 3)),
}


class Clock(NamedTuple):
    """Steps have been dt long since a step, which came at a time. With a dt of 0, they are the world's."""
    dt: float = 0
    since_step: int = 0
    since_time: float = 0


class PourState(NamedTuple):
    """How far a pour has come, as (balls, mass), and the places in its supply of the balls that wait."""
    poured: tuple[int, float]
    drawn: tuple[int, float]
    waiting: list[int]


class LoadSums(NamedTuple):
    """What a world has added up for an average, each sum as terms that add up to it exactly."""
    steps: int
    terms: list[list[float]]


class StageProgress(NamedTuple):
    """The (step, time) at which each stage has begun, and how far the latest has come."""
    starts: Sequence[tuple[int, float]] = ()
    is_over: bool = False
    is_met: bool = False
    calm_looks: int = 0
    peak_energy: float = 0
    wall_origin: tuple[float, float, float] = (0, 0, 0)
    next_fill: int | None = None


@dataclass(eq=False, slots=True)
class State:
    """A copy of a world, with the members of its namesake in C++. Lists of structs are arrays of records.

    It can be edited and pickled. None, like an empty array, starts that part afresh.
    """
    balls: Balls
    external_forces: Array | None = None
    external_torques: Array | None = None
    contacts: Array | None = None
    half_steps: Array | None = None
    begun: Array | None = None
    events: Array | None = None
    outlets: Array | None = None
    pours: list[PourState] = field(default_factory=list)
    steps: int = 0
    next_id: int = 0
    remainder: float = 0
    peak_overlap: float = 0
    halvings: int = 0
    clock: Clock = Clock()
    load_sums: LoadSums | None = None
    histories: dict[str, Array] = field(default_factory=dict)
    """By name, with a row for each of the contacts."""
    started_bonds: list[int] = field(default_factory=list)
    breaks: Array | None = None
    walls: Array | None = None
    stages: StageProgress = StageProgress()
    cell: Array | None = None
    """One record for a cell that deforms, and otherwise none."""
    clumps: Array | None = None
    clump_offsets: Array | None = None
    flows: list[tuple[int, list[float]]] = field(default_factory=list)
    """For each probe: the balls that have crossed, and terms that add up to their mass."""
    fields: list[tuple[int, Array]] = field(default_factory=list)
    """For each field: its samples, and their sums."""
    has_coupling: bool = False
    """Of a run that a C++ host has saved. Clear it to go on without that host's forces."""
    stage_load_sums: LoadSums | None = None
    """Since the latest check of a stage that ends on the pressure or a wall's force of hard balls."""


def state_of(members: dict[str, Any]) -> State:
    members |= {name: view(members[name], float, 3) for name in VECTORS}
    members |= {name: view(members[name], kind) for name, kind in RECORDS.items()}
    count = len(members["contacts"])
    members["histories"] = {name: view(block, float).reshape(count, -1 if count else 0)
                            for name, block in members["histories"].items()}
    members.update(balls=balls_of(members["balls"]), clock=Clock(*members["clock"]),
                   stages=StageProgress(*members["stages"]),
                   pours=[PourState(*pour) for pour in members["pours"]],
                   fields=[(samples, view(sums, float)) for samples, sums in members["fields"]])
    members |= {name: members[name] and LoadSums(*members[name]) for name in LOAD_SUMS}
    return State(**members)


def records_of(given: Array | None, name: str) -> Array:
    """By the names of the fields, since NumPy would go by their order."""
    records = np.zeros(0 if given is None else len(given), RECORDS[name])
    names = records.dtype.names or ()
    if given is not None and len(given) > 0:
        if set(np.asarray(given).dtype.names or ()) != set(names):
            raise TypeError(f"{name} must be an array of records with the fields {', '.join(names)}")
        for member in names:
            records[member] = given[member]
    return records.view(np.uint8)


def members_of(state: State) -> dict[str, Any]:
    if not isinstance(state, State):
        raise TypeError(f"state must be a carom.State, not {type(state).__name__}")
    vectors = {name: getattr(state, name) for name in VECTORS}
    dt, since_step, since_time = state.clock
    count = 0 if state.contacts is None else len(state.contacts)
    for name, history in state.histories.items():
        if count > 0 and len(history) != count:
            raise Error(f"the history {name} has {len(history)} rows for {count} contacts")
    histories = {name: np.ascontiguousarray(history, float) for name, history in state.histories.items()}
    return ({name: rows(*axes(() if given is None else given, name)) for name, given in vectors.items()}
            | {name: records_of(getattr(state, name), name) for name in RECORDS}
            | {name: whole(getattr(state, name), name) for name in ["steps", "next_id", "halvings"]}
            | {name: real(getattr(state, name), name) for name in ["remainder", "peak_overlap"]}
            | {name: getattr(state, name) for name in LOAD_SUMS}
            | {"balls": columns_of(state.balls), "pours": state.pours,
               "histories": histories, "started_bonds": state.started_bonds, "stages": state.stages,
               "flows": state.flows, "has_coupling": bool(state.has_coupling),
               "fields": [(samples, np.ascontiguousarray(sums, float)) for samples, sums in state.fields],
               "clock": (real(dt, "dt"), whole(since_step, "since_step"), real(since_time, "since_time"))})
