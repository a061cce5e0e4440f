"""One battle's records, boiled down to when each order came and who fought where."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import dist
from typing import NamedTuple

from battlesim.core import records as r
from battlesim.core.commands import Commands
from battlesim.core.measures import TURN, Point
from battlesim.core.result import LedgerEntry, Result, UnitResult

NEAR_METRES = 1000.0
UNWRITTEN = "not written"


class OrderKey(NamedTuple):
    """What makes an order the same one in two battles.

    The scenario's own have a `name`. A share that is passed down has the name of the order that it
    serves. Commanders number their orders as they go, so those are known by what they say to `do`.
    """

    origin: str
    name: str | None
    sender: str
    to: str
    do: str | None


class Delivery(NamedTuple):
    """When the first order of a key came; or else what became of it."""

    t: int | None
    fate: str


class Fight(NamedTuple):
    """A unit's fighting near a `place`; or, far from any, against an `enemy` unit."""

    unit: str
    place: str | None
    enemy: str | None


@dataclass(frozen=True)
class Digest:
    """`ended` is when the battle did."""

    ended: int
    orders: Mapping[OrderKey, Delivery]
    fights: Mapping[Fight, int]
    """When the unit first fired or closed there."""
    chains: Mapping[str, Sequence[str]]
    """Each force, with the headquarters above it."""
    sides: Mapping[str, str]
    """Each force's."""
    ledger: Sequence[tuple[OrderKey, LedgerEntry]]
    losses: Mapping[tuple[str | None, str], int] = field(default_factory=dict)
    """By the place of the fight, and by side."""
    units: Mapping[str, UnitResult] = field(default_factory=dict)
    holders: Mapping[str, str | None] = field(default_factory=dict)
    commands: Mapping[str, str] = field(default_factory=dict)
    """The corps, or the like, that each force is part of."""


def digest(result: Result) -> Digest:
    """Of a battle that kept its records."""
    records = result.records
    keys = {o.order: _key(o) for o in records if isinstance(o, r.OrderWritten)}
    ledger = [(keys[entry.name], entry) for entry in result.ledger if entry.kind == "order"]
    forces = {f.force: f for f in records if isinstance(f, r.ForceListed)}

    def chain(force: str | None) -> list[str]:
        return [] if force is None else [force, *chain(forces[force].parent)]

    chains = {force: chain(force) for force in forces}
    sides = {name: force.side for name, force in forces.items()}
    orders, (fights, losses) = _orders(records, keys), _fights(records, sides)
    ending = losses, result.units, result.objectives, Commands(records).of
    return Digest(result.turns * TURN, orders, fights, chains, sides, ledger, *ending)


def _key(order: r.OrderWritten) -> OrderKey:
    if order.origin in ("standing", "written"):
        return OrderKey("written", order.order, order.sender, order.to, None)
    if order.origin == "passed" and order.serves is not None:
        return OrderKey("passed", order.serves, order.sender, order.to, None)
    return OrderKey(order.origin, None, order.sender, order.to, order.do)


def _orders(records: Sequence[r.Record], keys: Mapping[str, OrderKey]) -> dict[OrderKey, Delivery]:
    found = dict.fromkeys(keys.values(), Delivery(None, "under way"))
    for record in records:
        match record:
            # An order that no courier carries is never received, only obeyed.
            case r.OrderReceived() | r.OrderSettled(fate="obeyed"):
                delivery = Delivery(max(record.t, 0), "received")
            case r.OrderSettled():
                delivery = Delivery(None, record.fate)
            case r.OrderLost():
                delivery = Delivery(None, "lost" if record.by is None else "captured")
            case _:
                continue
        if found[keys[record.order]].t is None:
            found[keys[record.order]] = delivery
    return found


def _fights(
    records: Sequence[r.Record], sides: Mapping[str, str]
) -> tuple[dict[Fight, int], Counter[tuple[str | None, str]]]:
    """When each fight was joined; and the losses, each put down to its unit's latest fight."""
    # The middle of a road or a river is no landmark.
    lines = {f.name for f in records if isinstance(f, r.FeatureMapped) and not f.area}
    listed = (record for record in records if isinstance(record, r.PlaceListed))
    places = [place for place in listed if place.points is not None or place.place not in lines]
    at: dict[str, Point] = {}
    found: dict[Fight, int] = {}
    latest: dict[str, str | None] = {}
    losses: Counter[tuple[str | None, str]] = Counter()

    def join(unit: str, enemy: str, t: int) -> None:
        between = (at[unit][0] + at[enemy][0]) / 2, (at[unit][1] + at[enemy][1]) / 2
        ranked = ((p.points is None, dist((p.x, p.y), between), p.place) for p in places)
        near = min((rank for rank in ranked if rank[1] <= NEAR_METRES), default=None)
        found.setdefault(Fight(unit, near[2], None) if near else Fight(unit, None, enemy), t)
        latest[unit] = latest[enemy] = near[2] if near else None

    for record in records:
        match record:
            case r.UnitMoved():
                at[record.unit] = record.x, record.y
            case r.Fired():
                join(record.unit, record.target, record.t)
            case r.MenLost():
                losses[latest.get(record.unit), sides[record.unit]] += record.men
            case r.MeleeFought():
                for unit in record.attackers:
                    join(unit, record.defenders[0], record.t)
                for unit in record.defenders:
                    join(unit, record.attackers[0], record.t)
    return found, losses
