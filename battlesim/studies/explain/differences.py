"""How the two battles of a pair differ in their orders and fights, and the totals over many."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import Any, Literal, NamedTuple

from battlesim.core.measures import MINUTE
from battlesim.core.result import STAGES
from battlesim.studies.explain.digest import UNWRITTEN, Delivery, Digest, Fight, OrderKey

How = Literal["later", "never", "earlier", "only"]
"""In the arm that is explained: `never` there, or `only` there."""

Way = Literal["worse", "better", "same"]
"""How a pair ends in the arm, for the side that is followed."""

WAYS: tuple[Way, ...] = ("worse", "better", "same")
SETBACKS: tuple[How, ...] = ("later", "never")
_NOT_WRITTEN = Delivery(None, UNWRITTEN)


class Difference(NamedTuple):
    """An order that came, or a fight that was joined, at another time or in one battle alone."""

    what: OrderKey | Fight
    side: str
    how: How
    t: int
    """When it happened in the battle that had it sooner."""
    seconds: int | None
    """How much later it happened in the other."""
    fate: str | None = None
    """Of an order that did not come."""
    order: OrderKey | None = None
    """Of a fight: the first order to that unit, or to a headquarters above it, that differed in
    the same direction before then."""


def differences(arm: Digest, against: Digest) -> list[Difference]:
    """Earliest first. What happened after either battle had ended is not compared."""
    both_lasted = min(arm.ended, against.ended)
    sides, orders = {**against.sides, **arm.sides}, []
    for key in {**against.orders, **arm.orders}:
        now, then = (battle.orders.get(key, _NOT_WRITTEN) for battle in (arm, against))
        if found := _compared(key, sides[key.to], now.t, then.t, both_lasted):
            fate = next((order.fate for order in (now, then) if order.t is None), None)
            orders.append(found._replace(fate=fate))
    orders.sort(key=lambda difference: difference.t)
    fights = []
    for fight in {**against.fights, **arm.fights}:
        joined = arm.fights.get(fight), against.fights.get(fight)
        if found := _compared(fight, sides[fight.unit], *joined, both_lasted):
            chain = arm.chains.get(fight.unit) or against.chains[fight.unit]
            fights.append(found._replace(order=next(_bearing_on(found, chain, orders), None)))
    return sorted(orders + fights, key=lambda difference: difference.t)


def _compared(
    what: OrderKey | Fight, side: str, now: int | None, then: int | None, until: int
) -> Difference | None:
    first = min((t for t in (now, then) if t is not None), default=None)
    if first is None or first > until:
        return None
    if now is None or then is None:
        return Difference(what, side, "never" if now is None else "only", first, None)
    if abs(now - then) < MINUTE:
        return None
    return Difference(what, side, "later" if now > then else "earlier", first, abs(now - then))


def _bearing_on(
    fight: Difference, chain: Sequence[str], orders: Sequence[Difference]
) -> Iterator[OrderKey]:
    for order in orders:
        alike = (order.how in SETBACKS) == (fight.how in SETBACKS)
        key = order.what
        if alike and order.t < fight.t and isinstance(key, OrderKey) and key.to in chain:
            yield key


@dataclass(frozen=True)
class Total:
    """One order or one fight, over the pairs of one way."""

    counts: Mapping[How, int]
    seconds: Mapping[How, float]
    """The median of how much `later`, and how much `earlier`."""
    first: int
    """In how many pairs no difference came before it."""
    fates: Mapping[str, int]
    """Of an order, where it came in one battle alone."""
    orders: Mapping[OrderKey, int]
    """Of a fight: the orders that had differed in the same direction, commonest first."""
    t: float
    """The median time of the sooner of the two."""

    @property
    def pairs(self) -> int:
        """In how many it differed."""
        return sum(self.counts.values())

    def as_json(self) -> dict[str, Any]:
        return {
            **{how: self.counts.get(how, 0) for how in ("later", "never", "earlier", "only")},
            **{f"seconds_{how}": self.seconds.get(how) for how in ("later", "earlier")},
            "first": self.first,
            "fates": dict(self.fates),
            "after": [{"order": key._asdict(), "pairs": n} for key, n in self.orders.items()],
        }


@dataclass(frozen=True)
class Finding:
    """What was held back in the arm, or else what was brought forward, in each way's pairs."""

    what: OrderKey | Fight
    side: str
    setback: bool
    ways: Mapping[Way, Total]

    def pairs(self, way: Way) -> int:
        return self.ways[way].pairs if way in self.ways else 0

    def as_json(self) -> dict[str, Any]:
        ways = {way: self.ways[way].as_json() if way in self.ways else None for way in WAYS}
        return self.what._asdict() | {"side": self.side, "setback": self.setback} | ways


def findings(pairs: Mapping[Way, Sequence[Sequence[Difference]]], main: Way) -> list[Finding]:
    """Whatever differed in any flip: the commonest in the `main` way first, then the earliest."""
    seen: dict[tuple[OrderKey | Fight, str, bool], dict[Way, list[tuple[Difference, bool]]]]
    seen = defaultdict(lambda: defaultdict(list))
    for way, of_way in pairs.items():
        for pair in of_way:
            for one in pair:
                seen[one.what, one.side, one.how in SETBACKS][way].append((one, one.t == pair[0].t))
    found = [
        Finding(*key, {way: _total(cases) for way, cases in ways.items()})
        for key, ways in seen.items()
        if ways.keys() != {"same"}
    ]
    return sorted(found, key=lambda f: (-f.pairs(main), min(t.t for t in f.ways.values())))


def _total(cases: Sequence[tuple[Difference, bool]]) -> Total:
    found = [difference for difference, _ in cases]
    counts = Counter(difference.how for difference in found)
    shifts = {how: [d.seconds for d in found if d.how == how and d.seconds] for how in counts}
    return Total(
        counts,
        {how: median(seconds) for how, seconds in shifts.items() if seconds},
        sum(first for _, first in cases),
        dict(Counter(d.fate for d in found if d.fate).most_common()),
        dict(Counter(d.order for d in found if d.order).most_common()),
        median(difference.t for difference in found),
    )


@dataclass(frozen=True)
class LedgerLine:
    """A written order; or, with no `order`, all of a side's that have this `origin`."""

    side: str
    origin: str
    order: str | None
    written: int
    arrived: int
    fates: Mapping[str, int]
    seconds: Mapping[str, float]
    """The mean at each stage, over those that arrived."""


def ledger(battles: Sequence[Digest]) -> list[LedgerLine]:
    """Where the time of the orders that riders carried went, over these battles of one arm."""
    grouped = defaultdict(list)
    for battle in battles:
        for key, entry in battle.ledger:
            order = key.name if key.origin == "written" else None
            grouped[entry.side, key.origin, order].append(entry)
    lines = []
    for (side, origin, order), entries in grouped.items():
        came = [entry for entry in entries if entry.arrived is not None]
        fates: dict[str, int] = dict(Counter(entry.fate for entry in entries).most_common())
        seconds = {stage: fmean(getattr(e, stage) for e in came) for stage in STAGES if came}
        lines.append(LedgerLine(side, origin, order, len(entries), len(came), fates, seconds))
    return lines
