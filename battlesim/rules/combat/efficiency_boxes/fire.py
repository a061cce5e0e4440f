"""Fire: the points lost are stands, times volleys, times a diced efficiency."""

from math import ceil, fsum, prod

from battlesim.core.measures import SLACK
from battlesim.core.protocols.field import Aim
from battlesim.core.protocols.outcomes import Fire, Outcome
from battlesim.core.protocols.systems import Activation
from battlesim.core.units import Unit, aspect
from battlesim.core.words import OBEYING, Weapon
from battlesim.rules.combat.efficiency_boxes.numbers import PERCENTAGE_DICE
from battlesim.rules.combat.efficiency_boxes.roster import Roster
from battlesim.rules.combat.shelter import shelter
from battlesim.rules.combat.wording import CAUSES

_SHUFFLE = 0.01  # So little of an action is rounding, not a move.


class Firing:
    """The fire of one battle."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._rule = roster.numbers.fire
        self._field = roster.field
        self._dice = roster.dice
        self._efficiency = [
            next(row.factor for row in self._rule.efficiency if roll <= row.to)
            for roll in range(PERCENTAGE_DICE + 1)
        ]

    def exchange(self, activation: Activation) -> list[Outcome]:
        """All the fire of an activation. Each target's points are added up, and marked at once."""
        roster, aims, normal = self._roster, self._field.aims, self._rule.normal_turn
        allowed = activation.fire * normal.volleys
        shots: list[Fire] = []
        for unit in activation.units:
            if unit.threat is None or unit.status not in OBEYING:
                continue
            # An action that is begun is spent.
            volleys = allowed - ceil(unit.moved * normal.actions - _SHUFFLE)
            if volleys < _SHUFFLE:
                continue
            for weapon, bands in roster[unit].ranges.items():
                if weapon == "guns" and unit.formation == "march_column":
                    continue
                for aim in aims(unit, weapon, bands[-1][0]):
                    if shot := self._shoot(unit, weapon, aim, volleys * aim.share):
                        shots.append(shot)
        return [*shots, *self._losses(shots)]

    def _losses(self, shots: list[Fire]) -> list[Outcome]:
        """Mark each target's points on its sheet, as from whoever hit it hardest."""
        roster = self._roster
        by_target: dict[Unit, list[Fire]] = {}
        for shot in shots:
            if shot.hits:
                by_target.setdefault(shot.target, []).append(shot)
        outcomes: list[Outcome] = []
        for target, taken in by_target.items():
            worst = max(taken, key=lambda shot: shot.hits)
            roster[target].foe = worst.unit.nearest_to(target.x, target.y)
            points = fsum(shot.hits for shot in taken)
            outcomes.append(roster.mark(target, points, CAUSES[worst.weapon]))
        return outcomes

    def _shoot(self, unit: Unit, weapon: Weapon, aim: Aim, volleys: float) -> Fire | None:
        stands = self._stands(unit, weapon)
        if not stands:
            return None
        purpose = CAUSES[weapon]
        roll = self._dice.die(unit.name, purpose, PERCENTAGE_DICE)
        efficiency, factors = self._efficiency[roll], self._factors(unit, weapon, aim)
        exact = stands * volleys * efficiency * prod(factors.values())
        points = self._dice.whole(unit.name, f"{purpose} points", exact)
        if self._field.listening:
            more = "".join(f" x {by:g} for {name}" for name, by in factors.items() if by != 1)
            text = (
                f"at {aim.target.name}, {aim.metres:.0f} m: {stands:.3g} stands x {volleys:.3g} "
                f"volleys x efficiency {efficiency}{more} = {points} points"
            )
            self._field.note(unit.name, purpose, text)
        return Fire(unit, aim.target, weapon, volleys / self._rule.normal_turn.volleys, points)

    def _stands(self, unit: Unit, weapon: Weapon) -> float:
        rule = self._rule
        if weapon == "guns":
            return rule.battery * self._roster.batteries(unit)
        front = rule.front[unit.formation]
        if unit.formation in ("column", "open_order") and (
            unit.arm == "light_infantry" or "skirmishers" in unit.traits
        ):
            front += rule.skirmishers
        return front * self._roster.regiments_on_foot(unit)

    def _factors(self, unit: Unit, weapon: Weapon, aim: Aim) -> dict[str, float]:
        """What range, cover and the target's formation multiply the points by."""
        rule, target, bands = self._rule, aim.target, self._roster[unit].ranges[weapon]
        factors = {
            "range": next((by for to, by in bands if aim.metres <= to + SLACK), bands[-1][1])
        }
        cover = shelter(self._field.ground, target, unit)
        if cover != "none":
            factors[cover] = rule.cover[cover]
        formation = target.formation
        if formation == "open_order" or (target.branch == "guns" and formation != "march_column"):
            factors["a dispersed target"] = rule.target["dispersed"]
        elif formation == "square":
            factors["a square"] = rule.target["square"]
        elif formation == "line" and aspect(unit, target) == "flank":
            factors["enfilade"] = rule.target["enfiladed"]
        return factors
