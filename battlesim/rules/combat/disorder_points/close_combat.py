"""Close combat: more hits win, and the loser is disordered and falls back."""

from collections.abc import Iterator
from math import dist, fsum
from typing import Literal

from battlesim.core.measures import SLACK
from battlesim.core.protocols.ground import Way
from battlesim.core.protocols.outcomes import FollowUp, Melee, Outcome, Reform, Retreat
from battlesim.core.protocols.systems import Activation
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING
from battlesim.rules.combat.contact import is_within, middle_of
from battlesim.rules.combat.disorder_points.odds import Odds, standard_in
from battlesim.rules.combat.disorder_points.roster import Roster, remove
from battlesim.rules.movement.geometry import short_of

Combat = dict[Unit, list[Unit]]
"""The units that attacks link together, each with its foes."""

_CAUSE = "melee"
_DIFFICULT = frozenset({"woods", "marsh", "stream"})
_BRUSH = 10.0  # A retreat that comes this near to a friend's front passes through him.


class CloseCombats:
    """The close combats of one battle."""

    def __init__(self, roster: Roster, odds: Odds) -> None:
        self._roster = roster
        self._odds = odds
        self._rule = roster.numbers.close_combat
        self._scale = roster.numbers.scale
        self._field = roster.field

    def resolve(self, activation: Activation) -> list[Outcome]:
        """Fight every attack by or on an activated unit, and part enemies who merely touch."""
        near = self._roster.contact + SLACK
        combat_of: dict[Unit, Combat] = {}
        touching: list[tuple[Unit, Unit]] = []
        for unit in activation.units:
            if unit.assaulting is None and (
                unit.threat is None or not is_within(unit, unit.threat, near)
            ):
                continue
            for enemy in self._field.in_contact(unit) if unit.status in OBEYING else ():
                if unit.assaulting is enemy or enemy.assaulting is unit:
                    _join(combat_of, unit, enemy)
                elif unit.assaulting is None and enemy.assaulting is None:
                    touching.append((unit, enemy))
        outcomes: list[Outcome] = []
        for combat in {id(combat): combat for combat in combat_of.values()}.values():
            outcomes += self._fight(combat)
        # Whoever came last draws off; both, if they came together.
        late = {
            unit: other
            for pair in touching
            for unit, other in (pair, pair[::-1])
            if unit.moved_in >= other.moved_in and unit not in combat_of and other not in combat_of
        }
        return outcomes + [self._draw_off(unit, [other]) for unit, other in late.items()]

    def _fight(self, combat: Combat) -> Iterator[Outcome]:
        chargers = [unit for unit, foes in combat.items() if unit.assaulting in foes]
        attackers = [unit for unit in combat if unit.side == chargers[0].side]
        defenders = [unit for unit in combat if unit.side != chargers[0].side]
        size = self._roster.size
        ours, theirs = fsum(map(size, attackers)), fsum(map(size, defenders))
        standard = standard_in(ours, theirs)
        hits = {
            unit: self._hits(unit, foes, unit in chargers, size(unit) / standard)
            for unit, foes in combat.items()
        }
        lead = sum(hits[unit] for unit in attackers) - sum(hits[unit] for unit in defenders)
        for unit in combat:
            self._roster.waits.end(unit)
        if lead == 0 and any(unit in chargers for unit in defenders):
            # Both sides charged, so there is no defender to give the tie to.
            yield Melee(attackers, defenders, "neither")
            yield from (self._draw_off(unit, combat[unit]) for unit in chargers)
            return
        winner: Literal["attackers", "defenders"] = "attackers" if lead > 0 else "defenders"
        losers = defenders if lead > 0 else attackers
        yield Melee(attackers, defenders, winner)
        # A standard unit's points fall whole on a smaller loser, and are spread over a larger one.
        won, lost = (ours, theirs) if lead > 0 else (theirs, ours)
        weight = min(won, max(lost, standard)) / lost
        for unit in losers:
            yield from self._lose(unit, combat[unit], weight)
        for loser in losers:
            if victors := [unit for unit in combat[loser] if unit.assaulting is loser]:
                nearest = min(victors, key=lambda unit: dist(unit.at, loser.at))
                yield FollowUp(nearest, loser.at, self._field.full_move(nearest, "line"))

    def _hits(self, unit: Unit, foes: list[Unit], attacking: bool, size: float) -> int:
        dice, hit_on = self._roster.dice, self._rule.hit_on
        hand = self._odds.hand(unit, foes, attacking)
        count = dice.whole(unit.name, "close combat dice", hand.dice * size)
        rolled = dice.roll(unit.name, "close combat", count) if count else b""
        first = hits = sum([die >= hit_on for die in rolled])
        if hits and hand.rerolls:
            hits = sum([die >= hit_on for die in dice.roll(unit.name, "reroll", hits)])
        if self._field.listening:
            items = [f"{name.replace('_', ' ')} +{more}" for name, more in hand.advantages.items()]
            if abs(size - 1) > 1e-6:
                items.append(f"times {size:.2g} for its size")
            working = f" ({hand.basic:g}, {', '.join(items)})" if items else ""
            rerolled = f", rerolled to {hits}" if hand.rerolls and first else ""
            names = " and ".join(foe.name for foe in foes)
            text = f"against {names}: dice {count}{working}, hits {first}{rerolled}"
            self._field.note(unit.name, "close combat", text)
        return hits

    def _lose(self, unit: Unit, foes: list[Unit], weight: float) -> list[Outcome]:
        roster, rule, field = self._roster, self._rule, self._field
        # Even a handful of men take a whole point to remove, so they suffer as that many would.
        size = max(roster.size(unit), 1 / roster.numbers.removed_at)
        points = roster.dice.whole(unit.name, "defeat", rule.loser_points * size * weight)
        if not roster.survives(unit, points):
            return roster.disorder(unit, points, _CAUSE)
        away_from, metres = middle_of(foes, unit), rule.fall_back[unit.branch] * self._scale
        way = field.line_of_retreat(unit, away_from, metres)
        if way is None:
            return remove(unit, "no way to fall back")
        if friends := self._passed_through(unit, way, metres):
            if field.listening:
                names = " and ".join(friend.name for friend in friends)
                field.note(unit.name, "close combat", f"falls back through {names}")
            if field.ground.terrain(*way.points[-1]) in _DIFFICULT:
                return remove(unit, "driven through friends into difficult ground")
            crowding = min(size, fsum(map(roster.size, friends)))
            points += roster.dice.whole(unit.name, "crowding", rule.through_friends * crowding)
        outcomes = roster.disorder(unit, points, _CAUSE)
        if unit.formation == "square":
            outcomes.append(Reform(unit, "line"))
        return [*outcomes, Retreat(unit, away_from, metres)]

    def _passed_through(self, unit: Unit, way: Way, metres: float) -> list[Unit]:
        return [
            friend
            for _, friend in self._field.friends_near(unit, metres + _BRUSH)
            if short_of(way, (*friend.at, friend.fx, friend.fy, friend.frontage / 2), _BRUSH)
            is not way
        ]

    def _draw_off(self, unit: Unit, foes: list[Unit]) -> Retreat:
        return Retreat(unit, middle_of(foes, unit), self._rule.draw_off * self._scale)


def _join(combat_of: dict[Unit, Combat], unit: Unit, enemy: Unit) -> None:
    """Make two units foes, and their combats one."""
    combat = combat_of.setdefault(unit, {unit: []})
    other = combat_of.setdefault(enemy, {enemy: []})
    if other is not combat:
        combat.update(other)
        combat_of.update(dict.fromkeys(other, combat))
    if enemy not in combat[unit]:
        combat[unit].append(enemy)
        combat[enemy].append(unit)
