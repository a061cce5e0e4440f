"""Watching for the scenario's outcomes, turn by turn. It needs no records, and changes nothing."""

from collections.abc import Mapping
from math import dist

from battlesim.core.measures import TURN
from battlesim.core.named_outcomes import NamedOutcome, OutcomeValue
from battlesim.core.orders import Place
from battlesim.core.result import DRAW
from battlesim.core.units import Unit, gap
from battlesim.core.words import OBEYING, ON_FIELD
from battlesim.engine.constants import HELP_METRES
from battlesim.engine.verdict.breaks import Breaks, Verdict
from battlesim.engine.verdict.objectives import Marches, Objectives, passes
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield

_ASKED_AFTERWARDS = ("losses", "wins", "received")


class OutcomeWatch:
    """The outcomes of one battle."""

    def __init__(
        self, field: Battlefield, armies: Armies, objectives: Objectives, breaks: Breaks
    ) -> None:
        self._field, self._armies = field, armies
        self._objectives, self._breaks = objectives, breaks
        outcomes = field.setup.outcomes
        self._units = {o.name: [armies.units[name] for name in o.units] for o in outcomes}
        self._open = [o for o in outcomes if o.asks not in _ASKED_AFTERWARDS]
        self._first: dict[str, int] = {}
        """When each came about."""
        self._held: dict[str, bool] = {}
        self._objective_at = {objective.at: objective.name for objective in field.setup.objectives}
        places = (o.place for o in outcomes if o.place and o.asks in ("holds", "takes"))
        self._holders = {p: field.holders.get(self._objective_at.get(p.at, "")) for p in places}
        self._taken: set[Place] = set()
        """The places that have changed hands in this turn."""

    def look(self, marches: Marches) -> None:
        """At the start, and at the end of each turn."""
        if not self._open:
            return
        now = self._field.now
        self._follow_holders(marches)
        for outcome in self._open:
            if outcome.asks == "holds" and outcome.place:
                self._held[outcome.name] = self._holders[outcome.place] == outcome.side
            elif self._has_come_about(outcome, marches):
                self._first[outcome.name] = now
        self._open = [
            outcome
            for outcome in self._open
            if outcome.name not in self._first and (outcome.t is None or outcome.t >= now + TURN)
        ]

    def values(self, verdict: Verdict, receipts: Mapping[str, int]) -> dict[str, OutcomeValue]:
        """Each outcome by name, once the battle is over. `receipts` are of the written orders."""
        if verdict.winner != DRAW and self._field.now < self._field.setup.duration:
            self._leave_the_field_to(verdict.winner)
        return {o.name: self._value(o, verdict, receipts) for o in self._field.setup.outcomes}

    def _leave_the_field_to(self, winner: str) -> None:
        """The battle has ended early. For any later hour, the winner has the loser's places that
        he is near, unless troops who were not beaten are nearer."""
        loser = self._field.opponent[winner]
        beaten = set(self._breaks.strength[loser].at_hand() if loser in self._breaks.latest else ())
        standing = [
            unit
            for unit in self._field.units()
            if unit.status in OBEYING and not unit.retreating and unit not in beaten
        ]
        for outcome in self._open:
            if (place := outcome.place) and self._holders.get(place) == loser:
                metres, side = min(
                    ((dist(u.at, place.at), u.side) for u in standing), default=(0, "")
                )
                if side == winner and metres <= HELP_METRES:
                    if outcome.asks == "holds":
                        self._held[outcome.name] = outcome.side == winner
                    elif outcome.asks == "takes" and outcome.side == winner:
                        self._first[outcome.name] = self._field.now

    def _value(
        self, outcome: NamedOutcome, verdict: Verdict, receipts: Mapping[str, int]
    ) -> OutcomeValue:
        t = self._first.get(outcome.name)
        match outcome.asks:
            case "losses":
                return sum(unit.casualties - unit.strays for unit in self._units[outcome.name])
            case "wins":
                return verdict.winner == outcome.side
            case "holds":
                return self._held[outcome.name]
            case "received" if outcome.subject and outcome.subject in receipts:
                t = max(receipts[outcome.subject], 0)
            case "breaks" if t is None and outcome.subject is None:
                # Under tabletop rules, a side goes with its decisive command, and has no break.
                t = None if verdict.winner == outcome.side else verdict.decided
        return t if outcome.t is None else t is not None and t <= outcome.t

    def _follow_holders(self, marches: Marches) -> None:
        """A place that is no objective is held by the same rule, but nobody is told of it."""
        self._taken.clear()
        for place, holder in self._holders.items():
            if objective := self._objective_at.get(place.at):
                self._holders[place] = self._field.holders[objective]
            elif taker := self._objectives.taker(place.at, holder, marches):
                self._holders[place] = taker.side
            if self._holders[place] != holder and self._field.turn:
                self._taken.add(place)

    def _has_come_about(self, outcome: NamedOutcome, marches: Marches) -> bool:
        units, place, turn = self._units[outcome.name], outcome.place, self._field.turn
        match outcome.asks:
            case "takes":
                return place in self._taken and self._holders[place] == outcome.side
            case "fights":
                return turn > 0 and any(_fights(unit, turn, outcome.within) for unit in units)
            case "breaks":
                return self._has_given_way(outcome)
        there = (unit for unit in units if unit.status in ON_FIELD)
        if place is None or outcome.within is None:
            return any(there)
        return any(dist(unit.at, place.at) <= outcome.within for unit in there) or any(
            unit.name in outcome.units and passes(way, place.at, outcome.within)
            for unit, way in marches
        )

    def _has_given_way(self, outcome: NamedOutcome) -> bool:
        """It has broken, or has no unit that stands, or is swept away with those above it."""
        force, side, units = outcome.subject, outcome.side, self._units[outcome.name]
        broken = {name for name, t in self._breaks.latest.items() if t == self._field.now}
        if force is None:
            return side in broken
        if force in broken:
            return True
        if broken and not broken.isdisjoint((side, *self._armies.superiors(force))):
            at_hand = self._breaks.strength[side].at_hand()
            return any(unit.name in outcome.units and unit.status != "absent" for unit in at_hand)
        return bool(units) and not any(u.status in OBEYING or u.status == "absent" for u in units)


def _fights(unit: Unit, turn: int, within: float | None) -> bool:
    if unit.melee_in == turn:
        return True
    is_near = within is None or (unit.threat is not None and gap(unit, unit.threat) <= within)
    return unit.fired_in == turn and is_near
