"""After an engagement: the morale check, withdrawals, lost guns and pursuit."""

from collections.abc import Iterator
from math import dist

from battlesim.core.measures import Point
from battlesim.core.protocols.outcomes import Become, FollowUp, Outcome, Retreat
from battlesim.core.units import Unit, gap
from battlesim.core.words import ATTACKING, OBEYING
from battlesim.rules.combat.contact import middle_of
from battlesim.rules.combat.engagements.roster import Roster, stepped
from battlesim.rules.combat.engagements.square import Engagement, Party

_KEEPING_AWAY = frozenset({"march", "withdraw", "screen"})


def withdrawal(roster: Roster, unit: Unit, own: Party, enemy: Party) -> Retreat:
    """The move to an adjacent square. Attackers are already part of the way there."""
    numbers = roster.numbers
    metres = numbers.square - (numbers.contact if own.attacking else 0.0)
    return Retreat(unit, middle_of(enemy.units, unit), metres)


class Aftermath:
    """What follows from one engagement, once its hits have been taken."""

    def __init__(self, roster: Roster, engagement: Engagement) -> None:
        self._roster = roster
        self._field = roster.field
        self._engagement = engagement
        self._outcomes: list[Outcome] = []
        self._gone: dict[Unit, Point | None] = {}
        """Where each unit that leaves the square will stand; None if it is lost."""

    def outcomes(self) -> list[Outcome]:
        """The losers check morale; guns share their brigades' fate; the winners follow up."""
        both_ways = self._engagement.both_ways
        for own, enemy in both_ways:
            if own.suffered > enemy.suffered:
                for unit in self._brigades(own):
                    if self._fails(unit):
                        self._withdraw(unit, own, enemy)
        for own, enemy in both_ways:
            if not self._brigades(own):
                self._see_to_the_guns(own, enemy)
        if not self._engagement.pursuit:
            for own, enemy in both_ways:
                if not self._standing(enemy):
                    self._outcomes += self._follow_up(own, enemy)
        return self._outcomes

    def _standing(self, party: Party) -> list[Unit]:
        return [unit for unit in party.units if unit.status in OBEYING and unit not in self._gone]

    def _brigades(self, party: Party) -> list[Unit]:
        return [unit for unit in self._standing(party) if unit.branch != "guns"]

    def _fails(self, unit: Unit) -> bool:
        """Whether a unit fails its morale check, with its hits scaled to a standard brigade's."""
        roster, sheet = self._roster, self._roster[unit]
        if not sheet.hits:
            return False
        hits = sheet.hits * sheet.standard.hits / sheet.limit
        against = roster.dice.whole(unit.name, "morale hits", hits)
        sides = stepped(roster.numbers.troops[unit.quality].morale, sheet.standard.morale)
        roll = roster.dice.die(unit.name, "morale", sides)
        if self._field.listening:
            verdict = "withdraws" if roll <= against else "stands"
            text = f"{roll} on a d{sides} against hits {against}: {verdict}"
            self._field.note(unit.name, "morale", text)
        return roll <= against

    def _withdraw(self, unit: Unit, own: Party, enemy: Party) -> None:
        retreat = withdrawal(self._roster, unit, own, enemy)
        way = self._field.line_of_retreat(unit, retreat.away_from, retreat.metres)
        if way is None or way.efforts[-1] < retreat.metres / 2:
            self._lose(unit, "no way to withdraw")
        else:
            self._gone[unit] = way.points[-1]
            self._outcomes.append(retreat)

    def _lose(self, unit: Unit, cause: str) -> None:
        self._gone[unit] = None
        self._outcomes.append(Become(unit, "destroyed", cause))

    def _see_to_the_guns(self, own: Party, enemy: Party) -> None:
        escorted = any(self._gone.get(unit) for unit in own.units)
        for battery in self._standing(own):
            if escorted:
                self._withdraw(battery, own, enemy)
            elif self._brigades(enemy):
                self._lose(battery, "guns taken")

    def _follow_up(self, own: Party, enemy: Party) -> Iterator[Outcome]:
        """Horse go after those who are alone in their new square; attackers take the ground."""
        roster, numbers = self._roster, self._roster.numbers
        quarry = [u for u in enemy.units if u.branch != "guns" and self._is_exposed(u, enemy)]
        winners = self._standing(own)
        riders = [u for u in winners if roster[u].role in ("cavalry", "mixed") and self._is_keen(u)]
        if riders:
            riders += [u for u in winners if u.arm == "horse_artillery" and self._is_keen(u)]
        for unit in winners:
            if quarry and unit in riders:
                nearest = min(quarry, key=lambda foe: gap(unit, foe))
                yield FollowUp(unit, nearest, numbers.tactics.pursuit * numbers.square)
            elif own.attacking and unit.branch != "guns" and unit.intent.do in ATTACKING:
                beaten = min(enemy.units, key=lambda foe: gap(unit, foe))
                yield FollowUp(unit, beaten.nearest_to(unit.x, unit.y), numbers.square)

    def _is_keen(self, unit: Unit) -> bool:
        return unit.intent.doing not in _KEEPING_AWAY and self._roster.left(unit) > 1

    def _is_exposed(self, unit: Unit, party: Party) -> bool:
        """Whether a unit withdraws to a square in which none of its side were standing."""
        end, near = self._gone.get(unit), self._roster.numbers.same_square
        return end is not None and not any(
            other not in party.units and dist(other.nearest_to(*end), end) <= near
            for other in self._field.around(unit.side, *end, near)
        )
