"""What happened in a real battle, as its `record.yaml` gives it, and the same of a fought one.

    winner: allied
    hours: 9    # of fighting; optional, like the `prisoners` among a side's losses
    losses:     # of each side; `without` names forces that the figure leaves out
      french: {men: 32000, without: [Grouchy], basis: estimate}
      allied: {men: 24000, basis: Siborne}
    arrivals:   # of any unit of `force`; with no `at`, its first shot or close combat
      Hiller is up: {force: Hiller, at: Lasne, within: 500 m, time: "16:00", key: true, basis: ...}
    orders:     # when a written order came to hand
      recall: {time: "18:30", basis: Siborne}

The target of one hour applies to the arrivals that are marked `key`.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import shapely
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from battlesim.battle import fork_time
from battlesim.core import records as r
from battlesim.core.errors import InputError, Problem, unknown
from battlesim.core.result import Result
from battlesim.core.setup import Setup
from battlesim.inputs import quantities

RECORD_FILE = "record.yaml"


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Loss(_Entry):
    """Killed, wounded, missing and prisoners."""

    men: PositiveInt
    prisoners: PositiveInt | None = None
    without: tuple[str, ...] = ()
    basis: str


class Receipt(_Entry):
    """The hour at which something happened."""

    time: str
    basis: str

    def t(self, setup: Setup) -> int:
        """In seconds from the start."""
        return fork_time(setup, self.time)


class Arrival(Receipt):
    """The hour at which a force reached a place, or came into action."""

    force: str
    at: str | None = None
    within: Annotated[float, BeforeValidator(quantities.metres)] = 500.0
    key: bool = False


class History(_Entry):
    """A battle's record."""

    winner: str
    hours: PositiveFloat | None = None
    losses: dict[str, Loss]
    arrivals: dict[str, Arrival] = {}
    orders: dict[str, Receipt] = {}


class Outcome(NamedTuple):
    """One fought battle, in the record's terms. A time is None for what never happened."""

    winner: str
    by_a_break: bool
    losses: dict[str, int]
    arrivals: dict[str, int | None]
    orders: dict[str, int | None]


def read_record(path: Path, setup: Setup) -> History:
    """Raises `InputError` unless everything that it names is in the scenario."""
    try:
        history = History.model_validate(YAML(typ="safe", pure=True).load(path))
    except ValidationError as error:
        causes = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()]
    except (OSError, YAMLError) as error:
        causes = [str(error)]
    else:
        causes = list(_faults(history, setup))
    if causes:
        raise InputError(*(Problem(cause, str(path)) for cause in causes))
    return history


def _faults(history: History, setup: Setup) -> Iterator[str]:
    sides, arrivals = [side.name for side in setup.sides], history.arrivals.values()
    left_out = [name for loss in history.losses.values() for name in loss.without]
    for what, named, valid in (
        ("side", [history.winner, *history.losses], sides),
        ("force", [*left_out, *(a.force for a in arrivals)], [f.name for f in setup.forces]),
        ("place", [a.at for a in arrivals if a.at], [p.name or "" for p in setup.places]),
        ("order", list(history.orders), [order.name for order in setup.orders if order.carried]),
    ):
        yield from (unknown(what, name, valid) for name in named if name not in valid)
    yield from (f"losses has no entry for {side}" for side in sides if side not in history.losses)
    for entry in (*arrivals, *history.orders.values()):
        try:
            entry.t(setup)
        except InputError:
            yield f"{entry.time!r} is not a clock time after the start"


def outcome_of(result: Result, history: History, setup: Setup) -> Outcome:
    """`result` must have its records, if the record has arrivals."""
    losses = {}
    for side, loss in history.losses.items():
        left_out = under(setup, loss.without)
        losses[side] = sum(
            unit.casualties
            for name, unit in result.units.items()
            if unit.side == side and name not in left_out
        )
    return Outcome(
        result.winner,
        result.end_reason != "time",
        losses,
        {name: _when(result, arrival, setup) for name, arrival in history.arrivals.items()},
        {name: result.arrivals[name] for name in history.orders},
    )


def under(setup: Setup, names: Iterable[str]) -> set[str]:
    """Those forces, and all that are below them."""
    found = set(names)
    while more := {force.name for force in setup.forces if force.parent in found} - found:
        found |= more
    return found


def _when(result: Result, arrival: Arrival, setup: Setup) -> int | None:
    """The end of the turn in which it happened. A column that passes through has arrived."""
    units = under(setup, [arrival.force])
    place = next((shapely.Point(p.at) for p in setup.places if p.name == arrival.at), None)
    for record in result.records:
        match record:
            case r.UnitMoved() if place is not None and record.unit in units:
                way = shapely.LineString([*record.path, *[(record.x, record.y)] * 2])
                if way.distance(place) <= arrival.within:
                    return max(record.t, 0)
            case r.Fired() if place is None and record.unit in units:
                return record.t
            case r.MeleeFought() if place is None:
                if not units.isdisjoint(record.attackers + record.defenders):
                    return record.t
    return None
