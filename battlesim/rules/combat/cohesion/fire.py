"""Musketry, skirmishing, shot and canister. Only the muskets and guns that bear can fire."""

from collections.abc import Iterator
from math import dist, fsum
from operator import itemgetter
from typing import NamedTuple

from battlesim.core.measures import direction
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.ground import is_on_a_crossing
from battlesim.core.protocols.outcomes import Fire, Outcome
from battlesim.core.units import Unit, gap
from battlesim.core.words import ALL_ROUND, OBEYING, Formation, Weapon
from battlesim.rules.combat.cohesion.numbers import CohesionNumbers, read_off
from battlesim.rules.combat.cohesion.state import States, face_shown
from battlesim.rules.combat.shelter import shelter

_CREST_METRES = 120.0  # Ground this far toward the guns, if it is higher, makes a reverse slope.
_SAME_LINE_METRES = 100.0  # A neighbour of the target, no farther off than this, shares the fire.
_CLOSE_ORDER = frozenset({"line", "column"})
_OUTSCREENS = 1.5  # Times the hits of the enemy's skirmishers, man for man.
_SETTLES_TURNS = 2  # In the dark, firing dies away between troops who have stood for so long.
_CLOSING_METRES = 1000.0  # Fire is not tried at a threat that is this far out of range.


class Shot(NamedTuple):
    """What one unit's fire does to one target."""

    unit: Unit
    target: Unit
    weapon: Weapon
    cause: str
    hits: float
    ammunition: float
    """In normal turns of fire."""
    dread: float = 1.0
    """Multiplies the shock of its hits."""


class Firing:
    """The fire of one battle. Working out a `Shot` changes nothing; `land` makes it tell."""

    def __init__(self, numbers: CohesionNumbers, field: Field, states: States) -> None:
        self._muskets = numbers.musketry
        self._guns = numbers.guns
        self._troops = numbers.troops
        self._nerve = numbers.nerve
        self._field = field
        self._states = states
        self._houses = states.houses
        self._volley_metres = numbers.musketry.hits[-1][0]

    def gun_reach(self, unit: Unit) -> float:
        """How far its guns carry; 0 if it has none."""
        if not unit.guns:
            return 0.0
        return self._guns.hits[-1][0] * self._calibre(unit)

    def _calibre(self, unit: Unit) -> float:
        """What multiplies the ranges of its guns."""
        if "heavy_guns" in unit.traits:
            return self._guns.heavy
        return 1.0 if unit.branch == "guns" else self._guns.light

    def musket_reach(self, unit: Unit) -> float:
        """How far its skirmishers shoot; 0 if it is not foot."""
        if unit.branch != "foot":
            return 0.0
        rifles = self._muskets.rifles if "rifles" in unit.traits else 1
        return self._muskets.skirmish_metres * rifles

    def skirmish_range(self, unit: Unit) -> float:
        """Where foot stand to skirmish: beyond volleys, and within their own reach."""
        return (self._volley_metres + self.musket_reach(unit)) / 2

    def skirmish_turns(self, unit: Unit) -> int:
        """How long an attack feels its way. It does so at length only with the better screen."""
        enemy = unit.threat
        if enemy is None or enemy.branch != "foot" or not enemy.men:
            return 1
        ours, theirs = self._skirmish_hits(unit) / unit.men, self._skirmish_hits(enemy) / enemy.men
        return self._muskets.skirmish_turns if ours > _OUTSCREENS * theirs else 1

    def outshoots(self, unit: Unit, enemy: Unit, times: float) -> bool:
        """Whether foot, man for man, shake enemy foot so many times faster than they are shaken by
        them, at the range at which they stand and fire."""
        if not unit.branch == enemy.branch == "foot" or unit.cartridges <= 0:
            return False
        is_skirmish = self._states[unit].checked < self.skirmish_turns(unit) > 1
        metres = self._volley_metres if is_skirmish else self._muskets.stands_at
        ours, theirs = self._skirmish_hits(unit), self._skirmish_hits(enemy)
        given = self._shakes(unit, enemy, metres, ours * self._galling(ours, theirs))
        taken = self._shakes(enemy, unit, metres, theirs * self._galling(theirs, ours))
        return given > times * taken

    def _shakes(self, unit: Unit, target: Unit, metres: float, skirmishing: float) -> float:
        is_near = metres < self._volley_metres
        volley = self._volley_hits(unit, metres, unit.formation) if is_near else 0.0
        hits = max(skirmishing, volley) if unit.cartridges > 0 else 0.0
        hits *= self._exposure(unit, target, volley <= skirmishing)
        if unit.guns and unit.shot > 0:
            hits += self._gun_hits(unit, target, metres)
        return self._states.shock_of(target, hits) * target.men / unit.men

    def at_range(self, unit: Unit, share: float) -> Iterator[Shot]:
        """A unit's fire in `share` of a turn, at those who are not closing with it."""
        threat, field = unit.threat, self._field
        if threat is None or unit.assaulting is not None or unit.formation == "march_column":
            return
        share *= 1 - unit.moved / 2 if unit.branch == "foot" else 1 - unit.moved
        settled = field.turn - _SETTLES_TURNS
        if share <= 0 or (unit.moved_in < settled and threat.moved_in < settled and field.dark):
            return
        near = gap(unit, threat) - _CLOSING_METRES
        reach = self.gun_reach(unit)
        if unit.shot <= self._guns.saving_turns:
            reach = min(reach, self._guns.saving_metres)
        if reach and near <= reach:
            for target, metres, part in field.aims(unit, "guns", reach, troops_first=True):
                if target.assaulting is not unit:
                    yield from self._cannonade(unit, target, metres, share * part)
        if (reach := self.musket_reach(unit)) and near <= reach:
            for target, metres, part in field.aims(unit, "small_arms", reach):
                if target.assaulting is not unit:
                    yield from self._musketry(unit, target, metres, share * part)

    def at_the_charge(
        self, unit: Unit, enemy: Unit, share: float, closes: bool = False
    ) -> Iterator[Shot]:
        """The fire that `share` of a unit gives, as it closes or is closed with in front."""
        if unit.formation == "march_column":
            return
        if not closes and face_shown(self._states[unit], enemy) != "front":
            return
        share *= self._muskets.closing_volley * (self._muskets.on_the_move if closes else 1)
        if unit.guns and unit.shot > 0 and not (closes or self._states[unit].routs):
            hits = self._gun_hits(unit, enemy, 0.0) * share
            yield Shot(unit, enemy, "guns", "canister", hits, share, self._muskets.point_blank)
        if unit.branch == "foot" and unit.cartridges > 0:
            hits = self._volley_hits(unit, 0.0, unit.formation) * share
            hits *= self._exposure(unit, enemy)
            dread = self._muskets.point_blank
            dread *= self._muskets.column_head if self.laps(unit, enemy) else 1
            yield Shot(unit, enemy, "small_arms", "volley", hits, share, dread)

    def laps(self, unit: Unit, enemy: Unit) -> bool:
        """Whether a line's fire converges on the head of a column, which stops those behind it."""
        if (unit.formation, enemy.formation) != ("line", "column") or enemy.branch != "foot":
            return False
        return unit.branch == "foot" and shelter(self._field.ground, unit, enemy) not in ALL_ROUND

    def at_their_backs(self, unit: Unit, enemy: Unit, share: float) -> Iterator[Shot]:
        """What `share` of a victor's muskets do to an enemy who has turned away at close range.
        A column that has won spreads out to fire. Those who have charged are out of breath."""
        if unit.branch == "foot" and unit.cartridges > 0 and unit.formation != "march_column":
            share *= self._muskets.parting_volley
            share *= 1 if unit.assaulting is None else self._muskets.on_the_move
            formation: Formation = "line" if unit.formation == "column" else unit.formation
            hits = self._volley_hits(unit, 0.0, formation) * share * self._exposure(unit, enemy)
            yield Shot(unit, enemy, "small_arms", "volley", hits, share)

    def land(self, shot: Shot) -> Iterator[Outcome]:
        """The outcomes of a shot. The target is strained by its loss."""
        unit, target, weapon, cause, hits, ammunition, dread = shot
        yield Fire(unit, target, weapon, ammunition, round(hits, 1))
        strain = self._states.shock_of(target, hits) * dread
        if cause == "volley":
            self._states.track(unit).volleyed_in = self._field.turn
        elif cause == "round shot":
            strain *= self._guns.dread
        elif cause == "skirmishing":
            theirs = self._skirmish_hits(target) if target.branch == "foot" else 0.0
            strain *= self._galling(self._skirmish_hits(unit), theirs)
        if target.fired_in < self._field.turn - 1 and target.assaulting is None:
            strain *= self._nerve.unanswered
        self._states.strain(target, strain, cause, unit.at)
        state, turn = self._states[target], self._field.turn
        state.pounded = turn, strain + (state.pounded[1] if state.pounded[0] == turn else 0.0)
        yield from self._states.hurt(target, hits, cause)

    def _galling(self, ours: float, theirs: float) -> float:
        """Skirmishers unnerve troops beyond their hits, as far as they outmatch their screen."""
        return 1 + (self._muskets.galling - 1) * (1 - theirs / ours) if ours > theirs else 1.0

    def _mean_range(self, unit: Unit, target: Unit, metres: float) -> float:
        """The range at the middle of the turn, if the target has been coming on."""
        if target.moved_in != self._field.turn:
            return metres
        nearer = dist(self._states[target].at, unit.at) - dist(target.at, unit.at)
        return metres + max(0.0, nearer) / 2

    def _spread(self, unit: Unit, target: Unit, metres: float, front: float) -> list[Unit]:
        """The target, and its neighbours who stand within the `front` that the fire covers."""
        spare = (front - target.frontage) / 2
        if spare <= 0:
            return [target]
        beside = self._field.friends_near(target, target.frontage / 2 + spare)
        return [target] + [
            other
            for _, other in beside
            if other.status in OBEYING
            and other.branch == target.branch
            and gap(unit, other) <= metres + _SAME_LINE_METRES
        ]

    def _steadiness(self, unit: Unit) -> float:
        """Troops who are losing their order fire worse."""
        skill: float = self._states.skill(unit) * unit.effectiveness ** (self._troops.aim - 1)
        return skill * (1 - self._troops.wild_fire * (1 - self._states[unit].cohesion))

    # Small arms

    def _musketry(self, unit: Unit, target: Unit, metres: float, share: float) -> Iterator[Shot]:
        rule = self._muskets
        skirmishing = self._skirmish_hits(unit)
        volley = 0.0
        if metres < self._volley_metres:
            # Troops hold their fire until the enemy is near, which is for part of the turn.
            volley = self._volley_hits(unit, metres, unit.formation)
            volley *= metres / self._mean_range(unit, target, metres) if metres else 1
        if self._states[unit].volleyed_in >= self._field.turn - 1:
            volley *= rule.smoke
        targets = self._spread(unit, target, metres, unit.frontage * rule.overlap)
        front = _front(targets)
        volley *= min(1.0, rule.overlap * front / unit.frontage)
        if volley <= 0 and skirmishing <= 0:
            return
        if volley > skirmishing:
            cause, hits, cartridges = "volley", volley, share
        else:
            cause, hits, cartridges = "skirmishing", skirmishing, share * rule.skirmish_cartridges
        for each in targets:
            part = each.frontage / front
            hit = hits * share * part * self._exposure(unit, each, cause == "skirmishing")
            yield Shot(unit, each, "small_arms", cause, hit, cartridges * part)

    def _volley_hits(self, unit: Unit, metres: float, formation: Formation) -> float:
        rule = self._muskets
        foot = unit.men * (1 - unit.horse / unit.start_men)
        muskets = min(foot, unit.frontage_in("line") * rule.muskets_a_metre)
        muskets *= rule.bearing["column" if self._files_over(unit) else formation]
        if unit.arm == "light_infantry" and formation in _CLOSE_ORDER:
            muskets *= rule.light_ranks
        return rule.scale * read_off(rule.hits, metres) * muskets / 1000 * self._steadiness(unit)

    def _files_over(self, unit: Unit) -> bool:
        """Whether it is an attack on a bridge or a ford, where it has no room for a line."""
        attacks = unit.formation == "line" and unit.intent.attacks
        return attacks and is_on_a_crossing(self._field.ground, unit.at)

    def _skirmish_hits(self, unit: Unit) -> float:
        rule, shares = self._muskets, self._muskets.skirmishers
        if unit.formation == "square":
            return 0.0
        if unit.formation == "open_order":
            share = shares["open_order"]
        elif unit.arm == "light_infantry":
            share = shares["light_infantry"]
        elif "skirmishers" in unit.traits:
            share = shares["skirmishers"]
        else:
            share = shares["ancien_regime" if "ancien_regime" in unit.traits else "ordinary"]
        rifles = rule.rifles if "rifles" in unit.traits else 1
        hits = rule.scale * rule.skirmish_hits * rifles * unit.men * share / 1000
        return hits * self._steadiness(unit)

    def _exposure(self, unit: Unit, target: Unit, is_skirmish: bool = False) -> float:
        rule = self._muskets
        if target.branch == "foot":
            # Skirmishers pick their men, and a line's screen is in open order too.
            is_as_a_line = is_skirmish and target.formation == "open_order"
            exposure = rule.target["line" if is_as_a_line else target.formation]
        else:
            exposure = rule.at_horse if target.branch == "horse" else rule.at_guns
        ground = self._field.ground
        if (rise := ground.height(target.x, target.y) - ground.height(unit.x, unit.y)) > 0:
            exposure /= 1 + rule.uphill * rise / max(dist(unit.at, target.at), _CREST_METRES)
        cover = shelter(ground, target, unit)
        if cover == "woods" and target.assaulting is unit:
            return exposure  # Men who rush cannot keep behind the trees.
        if cover != "none":
            exposure *= self._houses.lets_through(target, cover, rule.cover[cover])
        return exposure

    # Guns

    def _cannonade(self, unit: Unit, target: Unit, metres: float, share: float) -> Iterator[Shot]:
        if self._states[unit].routs and unit.branch != "guns":
            return  # Troops who have run have left their guns.
        rule = self._guns
        targets = self._spread(unit, target, metres, rule.beaten_metres)
        metres = self._mean_range(unit, target, metres)
        cause = "canister" if metres <= rule.canister_metres else "round shot"
        front = _front(targets)
        for each in targets:
            part = share * each.frontage / front
            yield Shot(unit, each, "guns", cause, self._gun_hits(unit, each, metres) * part, part)
        for each in self._behind(unit, target):
            if each not in targets:
                share *= rule.bounds_on
                hits = self._gun_hits(unit, each, gap(unit, each)) * share
                yield Shot(unit, each, "guns", "round shot", hits, 0.0)

    def _behind(self, unit: Unit, target: Unit) -> list[Unit]:
        """Those whom shot strikes as it bounds on past its target, the nearest first."""
        rule, (dx, dy) = self._guns, direction(unit.at, target.at, (0.0, 0.0))
        found = []
        for other in self._field.around(target.side, target.x, target.y, rule.bounds_metres):
            ox, oy = other.x - target.x, other.y - target.y
            beyond = ox * dx + oy * dy
            if 0 < beyond <= rule.bounds_metres and other.status in OBEYING:
                is_in_line = 2 * abs(ox * dy - oy * dx) <= max(other.frontage, rule.beaten_metres)
                if is_in_line and other.assaulting is None:
                    found.append((beyond, other))
        return [other for _, other in sorted(found, key=itemgetter(0))] if found else []

    def _gun_hits(self, unit: Unit, target: Unit, metres: float) -> float:
        rule, ground = self._guns, self._field.ground
        metres /= self._calibre(unit)
        guns = unit.guns * unit.men / unit.start_men
        hits = rule.scale * read_off(rule.hits, metres) * guns * self._steadiness(unit)
        if unit.branch != "guns":
            hits *= rule.attached
        if (cover := shelter(ground, target, unit)) != "none":
            hits *= self._houses.lets_through(target, cover, rule.cover[cover])
        if target.branch != "foot":
            hits *= rule.at_horse if target.branch == "horse" else rule.at_guns
        elif metres <= rule.canister_metres or cover in ALL_ROUND:
            # Depth tells only against shot, and a garrison is spread along its walls.
            hits *= min(1.0, rule.target[target.formation])
        elif target.formation == "line" and face_shown(self._states[target], unit) == "flank":
            hits *= rule.enfilade
        else:
            hits *= rule.target[target.formation]
        if metres > rule.canister_metres:
            dx, dy = direction(target.at, unit.at, (0.0, 0.0))
            crest = ground.height(target.x + dx * _CREST_METRES, target.y + dy * _CREST_METRES)
            if crest and (rise := crest - ground.height(unit.x, unit.y)) > 0:
                hits /= 1 + rule.uphill * rise / metres
            if crest and crest > ground.height(target.x, target.y) + 1:
                hits *= rule.reverse_slope
            elif target.moved_in < self._field.turn - 1 and target.formation != "square":
                hits *= rule.at_rest
        return hits


def _front(units: list[Unit]) -> float:
    return units[0].frontage if len(units) == 1 else fsum(unit.frontage for unit in units)
