"""Fire: skirmishers and guns roll to hit, cover saves, and the hits may cause disorder."""

from battlesim.core.protocols.outcomes import Fire, Outcome
from battlesim.core.protocols.systems import Activation
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING, Weapon
from battlesim.rules.combat.disorder_points.numbers import FireModifier
from battlesim.rules.combat.disorder_points.roster import Roster
from battlesim.rules.combat.shelter import shelter
from battlesim.rules.combat.wording import CAUSES, itemised

_PURPOSES: dict[Weapon, str] = {"small_arms": "skirmishing", "guns": "gunfire"}
_SKIRMISHING = frozenset({"skirmishers", "rifles"})


class Firing:
    """The fire of one battle."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._rule = roster.numbers.fire
        self._field = roster.field
        self._dice = roster.dice
        self._outcomes: list[Outcome] = []
        self._taken: dict[Unit, dict[str, int]] = {}

    def exchange(self, activation: Activation) -> list[Outcome]:
        """All the fire of an activation. The volleys of a charge belong to its close combat."""
        roster, rule = self._roster, self._rule
        farthest = rule.moved * max(1.0, activation.move, activation.fire) + 1e-6
        for unit in activation.units:
            if unit.threat is None or unit.moved > farthest or unit.assaulting is not None:
                continue
            if activation.melee and unit.threat.assaulting is unit:
                continue
            share = activation.fire * rule.formations[unit.formation]
            if not share or unit.status not in OBEYING:
                continue
            sheet = roster[unit]
            if sheet.musket_reach:
                self._shoot(unit, "small_arms", sheet.musket_reach, share)
            if sheet.gun_reach:
                self._shoot(unit, "guns", sheet.gun_reach, share)
        outcomes, self._outcomes = self._outcomes, []
        for target, causes in self._taken.items():
            cause = max(causes, key=causes.__getitem__)
            outcomes += roster.disorder(target, sum(causes.values()), cause)
        self._taken.clear()
        return outcomes

    def _shoot(self, unit: Unit, weapon: Weapon, reach: float, share: float) -> None:
        field, rule, purpose = self._field, self._rule, _PURPOSES[weapon]
        size = self._roster.firing_size(unit, weapon)
        for target, metres, part in field.aims(unit, weapon, reach):
            count = self._dice.whole(unit.name, f"{purpose} dice", rule.dice * size * share * part)
            modifiers = self._modifiers(unit, weapon, target)
            score = rule.hit_on - sum(modifiers.values())
            dice = self._dice.roll(unit.name, purpose, count) if count else b""
            # A large unit fires as so many standard ones, each with its own roll for disorder.
            volleys = [
                sum([die >= score for die in dice[at : at + rule.dice]])
                for at in range(0, count, rule.dice)
            ]
            scored = sum(volleys)
            cover = shelter(field.ground, target, unit) if scored else "none"
            if cover != "none":
                volleys = self._unsaved(target, volleys)
            hits = sum(volleys)
            points = self._points(target, volleys) if hits else 0
            self._outcomes.append(Fire(unit, target, weapon, share * part, hits))
            if points:
                causes = self._taken.setdefault(target, {})
                causes[CAUSES[weapon]] = causes.get(CAUSES[weapon], 0) + points
            if field.listening:
                needs = itemised(rule.hit_on, {name: -pips for name, pips in modifiers.items()})
                saved = f", saved by the {cover} {scored - hits}" if cover != "none" else ""
                text = f"dice {count}, needing {needs}, hits {scored}{saved}, points {points}"
                field.note(unit.name, purpose, f"at {target.name}, {metres:.0f} m: {text}")

    def _modifiers(self, unit: Unit, weapon: Weapon, target: Unit) -> dict[str, int]:
        """The skirmisher advantage, and the worst of the handicaps: they do not add up."""
        table, small_arms = self._rule.modifiers, weapon == "small_arms"
        modifiers: dict[str, int] = {}
        if small_arms and (unit.arm == "light_infantry" or unit.traits & _SKIRMISHING):
            modifiers["skirmishers"] = table["skirmishers"]
        handicaps: list[FireModifier] = []
        if "ancien_regime" in unit.traits:
            handicaps.append("ancien_regime")
        if small_arms and unit.arm == "engineers":
            handicaps.append("engineers")
        if target.branch == "guns" and target.formation != "march_column":
            handicaps.append("deployed_guns")
        elif target.formation == "open_order":
            handicaps.append("open_order")
        if handicaps:
            worst = min(handicaps, key=table.__getitem__)
            modifiers[worst] = table[worst]
        return modifiers

    def _unsaved(self, target: Unit, volleys: list[int]) -> list[int]:
        saves, save_on = (
            iter(self._dice.roll(target.name, "save", sum(volleys))),
            self._rule.save_on,
        )
        return [sum([next(saves) < save_on for _ in range(hits)]) for hits in volleys]

    def _points(self, target: Unit, volleys: list[int]) -> int:
        scores = [self._rule.disorder_on[hits - 1] for hits in volleys if hits]
        dice = self._dice.roll(target.name, "disorder", len(scores))
        shift = self._roster.troops(target).roll
        return sum([die + shift >= score for die, score in zip(dice, scores, strict=True)])
