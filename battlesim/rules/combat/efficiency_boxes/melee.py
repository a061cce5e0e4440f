"""Close assault: stands pair off, and the winner of each pair fights on."""

from collections.abc import Iterator, Sequence
from math import fsum, inf

from battlesim.core.measures import SLACK
from battlesim.core.protocols.outcomes import Halt, Melee, Outcome, Retreat
from battlesim.core.protocols.systems import Activation
from battlesim.core.units import Unit, aspect
from battlesim.core.words import OBEYING
from battlesim.rules.combat.contact import is_within
from battlesim.rules.combat.efficiency_boxes.numbers import MeleeModifier
from battlesim.rules.combat.efficiency_boxes.roster import Roster
from battlesim.rules.combat.shelter import shelter
from battlesim.rules.combat.wording import itemised

Contact = tuple[Unit, Unit]

_BY_FORMATION: dict[str, MeleeModifier] = {
    "column": "second_rank",
    "march_column": "march_column",
    "open_order": "open_order",
}


def exchange_rate(lead: int, sides: int) -> float:
    """The pairs that a stand wins for each that it loses, when its modifiers lead by `lead`."""
    wins = sum(min(max(roll + lead - 1, 0), sides) for roll in range(1, sides + 1))
    losses = sum(min(max(roll - lead - 1, 0), sides) for roll in range(1, sides + 1))
    return wins / losses if losses else inf


class CloseAssault:
    """The melees of one battle."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._rule = roster.numbers.melee
        self._field = roster.field
        self._dice = roster.dice

    def odds(self, unit: Unit, enemy: Unit) -> float:
        """The stands that `unit` could expect to see off in a charge, for each that `enemy` has."""
        lead = sum(self._modifiers(unit, enemy, charging=True).values())
        lead -= sum(self._modifiers(enemy, unit, charging=False).values())
        stands = self._roster.stands
        return exchange_rate(lead, self._rule.sides) * stands(unit) / stands(enemy)

    def resolve(self, activation: Activation) -> list[Outcome]:
        """Fight out every melee that an activated unit is in."""
        near = self._roster.contact + SLACK
        fought: set[Unit] = set()
        outcomes: list[Outcome] = []
        for unit in activation.units:
            foe = unit.assaulting or unit.threat
            if foe is None or unit in fought or unit.status not in OBEYING:
                continue
            if is_within(unit, foe, near) and (contacts := self._contacts(unit, fought)):
                outcomes += self._fight(contacts)
        return outcomes

    def _contacts(self, first: Unit, fought: set[Unit]) -> list[Contact]:
        """Each pair of enemies that a chain of contacts links to `first`. All join `fought`."""
        contacts: list[Contact] = []
        linked = [first]
        fought.add(first)
        for unit in linked:
            for enemy in self._field.in_contact(unit):
                if enemy not in fought:
                    fought.add(enemy)
                    linked.append(enemy)
                if unit.side == first.side:
                    contacts.append((unit, enemy))
        return contacts

    def _fight(self, contacts: list[Contact]) -> Iterator[Outcome]:
        roster, dice = self._roster, self._dice
        foes = {unit: enemy for a, b in reversed(contacts) for unit, enemy in ((a, b), (b, a))}
        side = next((unit for unit in foes if unit.assaulting in foes), contacts[0][0]).side
        attackers = [unit for unit in foes if unit.side == side]
        defenders = [unit for unit in foes if unit.side != side]

        # A fight between handfuls is played with smaller stands, so that numbers still tell.
        most = max(fsum(map(roster.stands, party)) for party in (attackers, defenders))
        stand = min(most / roster.numbers.regiment.stands, 1.0)
        standing = {u: dice.whole(u.name, "stands", roster.stands(u) / stand) for u in foes}
        # One too small to make a stand is swept aside, as if it had lost a pair.
        points = {u: 0 if count else self._rule.losses.loser for u, count in standing.items()}
        leads = {(a, b): self._bonus(a, b) - self._bonus(b, a) for a, b in contacts}
        while pairs := _paired_off(contacts, standing):
            self._round(pairs, leads, standing, points)

        attackers_stand = any(standing[unit] for unit in attackers)
        if attackers_stand == any(standing[unit] for unit in defenders):
            yield Melee(attackers, defenders, "neither")
        else:
            yield Melee(attackers, defenders, "attackers" if attackers_stand else "defenders")
        for unit, enemy in foes.items():
            roster[unit].foe = enemy.nearest_to(unit.x, unit.y)
            if not standing[unit]:
                yield from self._beaten(unit, points[unit] * stand)
            elif points[unit]:
                yield roster.mark(unit, points[unit] * stand, "melee")

    def _round(
        self,
        pairs: list[Contact],
        leads: dict[Contact, int],
        standing: dict[Unit, int],
        points: dict[Unit, int],
    ) -> None:
        """Every paired stand throws once. A tied pair throws again in the next round."""
        rule, counts = self._rule, dict.fromkeys(standing, 0)
        for one, other in pairs:
            counts[one] += 1
            counts[other] += 1
        throws = {
            unit: iter(self._dice.roll(unit.name, "melee", count, rule.sides))
            for unit, count in counts.items()
            if count
        }
        for one, other in pairs:
            if margin := next(throws[one]) + leads[one, other] - next(throws[other]):
                winner, loser = (one, other) if margin > 0 else (other, one)
                standing[loser] -= 1
                points[loser] += rule.losses.loser
                points[winner] += rule.losses.winner

    def _beaten(self, unit: Unit, points: float) -> Iterator[Outcome]:
        """What befalls a unit whose stands are all beaten: it falls back, but guns are taken."""
        roster, rule = self._roster, self._rule
        foe, metres = roster[unit].foe, rule.fall_back * roster.numbers.scale
        roster.beaten.add(unit)
        if unit.branch == "guns":
            yield roster.mark(unit, roster.numbers.boxes * roster.box(unit), "overrun")
        elif self._field.line_of_retreat(unit, foe, metres) is None:
            yield roster.mark(unit, points + rule.trapped * roster.box(unit), "trapped")
        else:
            yield roster.mark(unit, points, "melee")
            yield Retreat(unit, foe, metres)
            yield Halt(unit, rule.halt_turns)

    def _bonus(self, unit: Unit, enemy: Unit) -> int:
        modifiers = self._modifiers(unit, enemy, charging=unit.assaulting is not None)
        if self._field.listening:
            stands = self._roster.stands(unit)
            text = f"against {enemy.name}: {stands:.3g} stands, adding {itemised(0, modifiers)}"
            self._field.note(unit.name, "melee", text)
        return sum(modifiers.values())

    def _modifiers(self, unit: Unit, enemy: Unit, charging: bool) -> dict[str, int]:
        rule, ground = self._rule, self._field.ground
        names: list[MeleeModifier] = []
        if unit.formation in _BY_FORMATION:
            names.append(_BY_FORMATION[unit.formation])
        if aspect(unit, enemy) != "front":
            names.append("flank")
        if unit.status == "shaken":
            names.append("shaken")
        if "levy" in unit.traits:
            names.append("levy")
        if unit.branch == "horse" and enemy.branch != "horse":
            if enemy.formation == "square":
                names.append("horse_against_square")
            elif shelter(ground, enemy, unit) != "none":
                names.append("horse_against_cover")
            else:
                names.append("horse_against_foot")
        modifiers: dict[str, int] = {name: rule.modifiers[name] for name in names}
        modifiers[unit.arm] = rule.arm[unit.arm]
        modifiers[unit.quality] = rule.quality[unit.quality]
        if not charging and unit.branch != "horse":
            cover = shelter(ground, unit, enemy)
            if cover != "none":
                modifiers[cover] = rule.cover[cover]
        return modifiers


def _paired_off(contacts: Sequence[Contact], standing: dict[Unit, int]) -> list[Contact]:
    """A pair for each two stands that can meet. A unit shares its stands among its opponents."""
    free = dict(standing)
    pairs: list[Contact] = []
    while contacts := [(one, other) for one, other in contacts if free[one] and free[other]]:
        for one, other in contacts:
            if free[one] and free[other]:
                free[one] -= 1
                free[other] -= 1
                pairs.append((one, other))
    return pairs
