"""Who is in the same square, and the dice that each has against those whom it finds there."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from battlesim.core.protocols.systems import Activation
from battlesim.core.units import Unit, gap
from battlesim.core.words import OBEYING
from battlesim.rules.combat.contact import is_within
from battlesim.rules.combat.engagements.roster import Role, Roster
from battlesim.rules.combat.shelter import shelter

_CLOSING_METRES = 2000.0  # A unit whose nearest enemy was farther off has none in contact.


@dataclass(slots=True)
class Party:
    """One side's units in a square."""

    units: list[Unit]
    assaulters: list[Unit] = field(default_factory=list)
    """The units that have just assaulted."""
    attacking: bool = False
    """It came into the square by an assault, now or earlier."""
    suffered: int = 0

    def size(self, roster: Roster, role: Role) -> float:
        """How many standard units of one kind it has."""
        total = 0.0
        for unit in self.units:
            if (sheet := roster[unit]).role == role:
                total += sheet.size
        return total


@dataclass(slots=True)
class Engagement:
    """The two parties in one square. If only one is attacking, that is the first."""

    first: Party
    second: Party
    going_on: bool = False
    """Some of them have fought each other here already."""
    pursuit: bool = False

    @property
    def both_ways(self) -> tuple[tuple[Party, Party], tuple[Party, Party]]:
        """Each party, with its enemy."""
        return (self.first, self.second), (self.second, self.first)


def engagements(roster: Roster, activation: Activation) -> Iterator[Engagement]:
    """The fights that an activation brings on: assaults, and any not yet fought in this turn."""
    field = roster.field
    seen: set[Unit] = set()
    linked: list[list[Unit]] = []
    for unit in activation.units:
        if unit.threat is None or unit in seen or unit.status not in OBEYING:
            continue
        if (
            is_within(unit, unit.threat, _CLOSING_METRES)
            and len(group := _linked(roster, unit)) > 1
        ):
            seen.update(group)
            linked.append(group)
    for group in _side_by_side(roster, linked):
        engagement = _drawn_up(roster, group, activation.pursuit)
        if engagement.first.assaulters or any(roster[u].fought_in < field.turn for u in group):
            _add_bystanders(roster, engagement, seen)
            yield engagement


def _linked(roster: Roster, unit: Unit) -> list[Unit]:
    group, found = [unit], {unit}
    for member in group:
        for enemy in roster.field.in_contact(member):
            if enemy not in found:
                found.add(enemy)
                group.append(enemy)
    return group


def _side_by_side(roster: Roster, linked: list[list[Unit]]) -> Iterator[list[Unit]]:
    """Join the groups in which friends stand so near each other that they share a square."""
    waiting = {unit: group for group in linked for unit in group}
    for first in linked:
        joined = [unit for unit in first if waiting.pop(unit, None)]
        for unit in joined:
            for friend in beside(roster, unit) if waiting else ():
                joined += [other for other in waiting.get(friend, ()) if waiting.pop(other)]
        if joined:
            yield joined


def _drawn_up(roster: Roster, group: list[Unit], pursuit: bool) -> Engagement:
    # Those who stand where they last fought, with an enemy of that fight who does too.
    sides_in: dict[int, set[str]] = {}
    unmoved = [unit for unit in group if roster[unit].fought_at == unit.at]
    for unit in unmoved:
        sides_in.setdefault(roster[unit].engagement, set()).add(unit.side)
    engaged = {unit for unit in unmoved if len(sides_in[roster[unit].engagement]) == 2}
    parties = []
    for on_its_side in (True, False):
        units = [unit for unit in group if (unit.side == group[0].side) == on_its_side]
        assaulters = [u for u in units if u.assaulting is not None and u not in engaged]
        earlier = [roster[unit].attacker for unit in units if unit in engaged]
        # Those who come to the help of defenders are defenders too.
        parties.append(Party(units, assaulters, any(earlier) if earlier else bool(assaulters)))
    parties.sort(key=lambda party: (not party.assaulters, not party.attacking))
    return Engagement(parties[0], parties[1], bool(engaged), pursuit)


def _add_bystanders(roster: Roster, engagement: Engagement, seen: set[Unit]) -> None:
    """Add the friends who share the square. A brigade joins an attack only by assaulting."""
    for party, enemy in engagement.both_ways:
        by_assault = party.attacking and not enemy.assaulters
        for unit in list(party.units):
            for friend in beside(roster, unit):
                if friend in seen or (by_assault and friend.branch != "guns"):
                    continue
                if roster[friend].fought_in < roster.field.turn or enemy.assaulters:
                    seen.add(friend)
                    party.units.append(friend)


def beside(roster: Roster, unit: Unit) -> list[Unit]:
    """The friends who share a unit's square, on its own bank."""
    field = roster.field
    return [
        friend
        for _, friend in field.friends_near(unit, roster.numbers.same_square)
        if field.can_meet(unit.at, friend.at)
    ]


def presence(size: float, against: float) -> float:
    """How far troops count as being there: wholly, if they match their foes or a standard unit."""
    return size / max(size, min(against, 1.0)) if size else 0.0


def brigade_dice(
    roster: Roster, unit: Unit, own: Party, enemy: Party, pursuit: bool
) -> tuple[float, list[str]]:
    """A brigade's dice for each standard unit of its size, and why they are not the usual."""
    rule, sheet = roster.numbers.engagement, roster[unit]
    assaults = unit in own.assaulters
    limits: list[tuple[str, float, float]] = []
    if sheet.role == "infantry":
        if own.attacking and not enemy.attacking and (cover := _cover(roster, unit, own, enemy)):
            limits.append((f"against {cover}", rule.against_cover, 1.0))
        if horse := enemy.size(roster, "cavalry"):
            felt = presence(horse, own.size(roster, "infantry"))
            limits.append(("facing cavalry", rule.infantry_against_cavalry, felt))
        if pursuit and not assaults:
            limits.append(("pursued", rule.infantry_pursued, 1.0))
    elif sheet.role == "cavalry" and not pursuit and enemy.size(roster, "infantry"):
        riders = enemy.size(roster, "cavalry") + enemy.size(roster, "mixed")
        felt = 1 - presence(riders, own.size(roster, "cavalry"))
        limits.append(("facing only infantry", rule.cavalry_against_infantry, felt))
    if unit.formation in rule.formations:
        words = f"in {unit.formation.replace('_', ' ')}"
        limits.append((words, rule.formations[unit.formation], 1.0))

    dice, reasons = sheet.standard.dice, []
    for reason, most, felt in limits:
        if dice > most and felt:
            dice -= (dice - most) * felt
            reasons.append(reason)
    if assaults and not pursuit and sheet.standard.assault:
        dice += sheet.standard.assault
        reasons.append("assaulting")
    return dice, reasons


def _cover(roster: Roster, unit: Unit, own: Party, enemy: Party) -> str | None:
    """The cover of a unit's nearest foe, if that takes a die from attacking infantry now."""
    brigades = [foe for foe in enemy.units if foe.branch != "guns"]
    foe = min(brigades or enemy.units, key=lambda foe: gap(unit, foe))
    cover = shelter(roster.field.ground, foe, unit)
    if cover == "none" or (lasts := roster.numbers.engagement.cover.get(cover)) is None:
        return None
    held = lasts == "always" and foe.branch == "foot"
    return cover if held or unit in own.assaulters else None
