"""Close combat. The article gives none; ours uses its die ranges and its casualty dice."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import ceil, inf

from battlesim.core.measures import SLACK, direction
from battlesim.core.protocols.outcomes import Melee, Outcome
from battlesim.core.protocols.systems import Activation
from battlesim.core.units import Unit, aspect
from battlesim.core.words import OBEYING, ON_FIELD
from battlesim.rules.combat.contact import is_within
from battlesim.rules.combat.shelter import shelter
from battlesim.rules.combat.volley_groups.arithmetic import mean_score, scores
from battlesim.rules.combat.volley_groups.numbers import modifier_table
from battlesim.rules.combat.volley_groups.roster import HitPool, Roster
from battlesim.rules.combat.wording import itemised


@dataclass(slots=True)
class Bout:
    """One melee: all the units that are linked by contact, each with its opponents."""

    opponents: dict[Unit, list[Unit]]
    chargers: list[Unit]
    pursuit: bool
    winners: list[Unit] = field(default_factory=list)
    losers: list[Unit] = field(default_factory=list)
    """`winners` and `losers` are both empty after a draw."""
    one_sided: bool = False
    """The winners scored at least two hits to one."""


class CloseCombat:
    """The melees of one battle."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._numbers = roster.numbers
        self._field = roster.field
        self._table = modifier_table(roster.numbers.melee)
        self._fought: dict[tuple[Unit, Unit], int] = {}
        self.bouts: list[Bout] = []
        """The melees that are fought, and waiting for their morale tests."""

    def resolve(self, activation: Activation) -> list[Outcome]:
        """Fight every melee that an activated unit is in."""
        contacts = self._contacts(activation)
        if not contacts:
            return []
        pool = HitPool()
        outcomes: list[Outcome] = []
        for opponents in _linked(contacts):
            chargers = [unit for unit, foes in opponents.items() if unit.assaulting in foes]
            bout = Bout(opponents, chargers, activation.pursuit)
            outcomes.append(self._fight(bout, pool))
            self.bouts.append(bout)
        return outcomes + pool.settle(self._roster)

    def odds(self, unit: Unit, enemy: Unit) -> float:
        """The hits that `unit` may expect if it charges, for each that it may expect to take."""
        taken = self._expected(enemy, unit, charging=False, charged=True)
        return self._expected(unit, enemy, charging=True, charged=False) / taken if taken else inf

    def _expected(self, unit: Unit, enemy: Unit, charging: bool, charged: bool) -> float:
        die_range = self._die_range(self._modifiers(unit, enemy, charging, charged))
        return self._dice(unit) * mean_score(die_range)

    def _contacts(self, activation: Activation) -> dict[Unit, list[Unit]]:
        """Each unit's opponents, leaving out pairs who have already fought in this turn."""
        turn, near = self._field.turn, self._roster.contact + SLACK
        contacts: dict[Unit, list[Unit]] = {}
        for unit in activation.units:
            threat = unit.threat
            if unit.assaulting is None and (threat is None or not is_within(unit, threat, near)):
                continue
            if unit.status not in OBEYING:
                continue
            for enemy in self._field.in_contact(unit):
                ridden_down = activation.pursuit and enemy is unit.assaulting
                if enemy in contacts.get(unit, ()) or enemy.status not in ON_FIELD:
                    continue
                if self._fought.get((unit, enemy)) != turn or ridden_down:
                    self._fought[unit, enemy] = self._fought[enemy, unit] = turn
                    contacts.setdefault(unit, []).append(enemy)
                    contacts.setdefault(enemy, []).append(unit)
        return contacts

    def _fight(self, bout: Bout, pool: HitPool) -> Melee:
        """Fight one melee. The side that scores more hits wins; routers cannot even draw."""
        side = (bout.chargers or list(bout.opponents))[0].side
        attackers = [unit for unit in bout.opponents if unit.side == side]
        defenders = [unit for unit in bout.opponents if unit.side != side]
        given = sum(self._strike(unit, bout, pool) for unit in attackers)
        taken = sum(self._strike(unit, bout, pool) for unit in defenders)
        bout.one_sided = max(given, taken) >= 2 * min(given, taken)
        if given > taken or _all_run(defenders):
            bout.winners, bout.losers = attackers, defenders
            return Melee(attackers, defenders, "attackers")
        if given < taken or _all_run(attackers):
            bout.winners, bout.losers = defenders, attackers
            return Melee(attackers, defenders, "defenders")
        return Melee(attackers, defenders, "neither")

    def _strike(self, unit: Unit, bout: Bout, pool: HitPool) -> int:
        """Roll the unit's dice, shared evenly among its opponents, and return its hits."""
        dice, foes = self._roster.dice, bout.opponents[unit]
        each = self._dice(unit) / len(foes)
        total = 0
        for enemy in foes if each else ():
            modifiers = self._modifiers(unit, enemy, unit in bout.chargers, enemy in bout.chargers)
            count = dice.whole(unit.name, "melee dice", each)
            rolled = dice.roll(unit.name, "melee", count) if count else b""
            hits = sum(scores(rolled, self._die_range(modifiers)))
            if enemy.status == "routing":
                pool.add(enemy, hits, unit, "pursuit")
            else:
                pool.add(enemy, ceil(hits * self._numbers.melee.bloodshed), unit, "melee")
            total += hits
            if self._field.listening:
                table = self._table
                working = itemised(
                    self._numbers.melee.die_range, {name: table[name] for name in modifiers}
                )
                text = f"against {enemy.name}: dice {count}, die range {working}, hits {hits}"
                self._field.note(unit.name, "melee", text)
        return total

    def _dice(self, unit: Unit) -> float:
        if unit.status == "routing":
            return 0.0
        rule, sheet = self._numbers.melee, self._roster[unit]
        weight = rule.weight[unit.arm]
        if unit.branch == "foot" and sheet.mounted:
            weight += sheet.mounted * (rule.weight["light_cavalry"] - weight)
        figures, lost = self._roster.strength(unit)
        groups = (figures - lost) * rule.front[unit.formation] / sheet.grades[unit.quality].group
        return groups * weight / rule.groups_per_die

    def _die_range(self, modifiers: list[str]) -> int:
        """The die range with these modifiers. Hand to hand, a 1 always hits."""
        table = self._table
        return max(self._numbers.melee.die_range + sum([table[name] for name in modifiers]), 1)

    def _modifiers(self, unit: Unit, enemy: Unit, charging: bool, charged: bool) -> list[str]:
        modifiers = []
        mounted = unit.branch == "horse"
        outflanked = aspect(enemy, unit) != "front"
        if outflanked:
            modifiers.append("outflanked")
        if aspect(unit, enemy) != "front":
            modifiers.append("flanking")
        if unit.status == "spent" or self._roster.is_disordered(unit):
            modifiers.append("disordered")
        if charging and self._is_uphill(unit, enemy):
            modifiers.append("uphill")

        # Troops who charge have left their cover; horse meet a charge on their front with one.
        cover = "none" if charged else shelter(self._field.ground, enemy, unit)
        meets = mounted and charged and not outflanked and unit.status in OBEYING
        if cover != "none":
            modifiers.append(cover)
        if mounted and enemy.formation == "square":
            modifiers.append("horse_against_square")
        elif mounted and cover != "none":
            modifiers.append("horse_against_cover")
        elif (charging or meets) and cover == "none" and (mounted or unit.formation == "column"):
            modifiers.append("impetus")
        return modifiers

    def _is_uphill(self, unit: Unit, enemy: Unit) -> bool:
        slope, ground = self._numbers.melee.slope, self._field.ground
        run = slope.over * self._numbers.scale
        dx, dy = direction(enemy.at, unit.at, (enemy.fx, enemy.fy))
        below = ground.height(enemy.x + dx * run, enemy.y + dy * run)
        return ground.height(enemy.x, enemy.y) - below >= slope.rise


def _all_run(units: list[Unit]) -> bool:
    return all(unit.status == "routing" for unit in units)


def _linked(contacts: dict[Unit, list[Unit]]) -> Iterator[dict[Unit, list[Unit]]]:
    """Part the contacts into melees that have no unit in common."""
    while contacts:
        waiting = [next(iter(contacts))]
        linked: dict[Unit, list[Unit]] = {}
        for unit in waiting:
            if unit in contacts:
                linked[unit] = contacts.pop(unit)
                waiting += linked[unit]
        yield linked
