"""The odds of an assault: a contest of cohesion among all who are on that stretch of front."""

from collections.abc import Mapping, Sequence
from math import exp, fsum, hypot, log, sqrt
from typing import NamedTuple

from battlesim.core.measures import Point, direction
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.ground import DRY_SHOD
from battlesim.core.units import Unit
from battlesim.core.words import ALL_ROUND, OBEYING, Branch, Cover, Formation
from battlesim.rules.combat.cohesion.numbers import CohesionNumbers
from battlesim.rules.combat.cohesion.state import States, turned_by
from battlesim.rules.combat.shelter import shelter

_APPROACH_METRES = 150.0  # The ground that the last rush crosses.
_BRIDGEHEAD_METRES = 120.0
_LEAST_COHESION = 0.05

_ON_IT_METRES = 50.0
_DEBOUCHES_METRES = 300.0  # Past a crossing, an attack needs so far to form again.
_WORKS = frozenset({"wall", "earthwork"})

FULLY_IN = 0.75
"""A unit with this share of its men in a contest shares its whole result."""

Party = dict[Unit, float]
"""Units, each with the share of its men who take part."""


class Contest(NamedTuple):
    """One assault, before the dice. `factors` multiply the attackers' side of it."""

    attackers: Party
    defenders: Party
    factors: Mapping[str, float]
    cover: Cover
    stalls: float
    """A closer margin leaves a firefight. A charge of horse never does."""

    @property
    def lead(self) -> float:
        """The log of the attackers' advantage."""
        return fsum(map(log, self.factors.values()))


class Contests:
    """Weighs up assaults. It changes nothing, and rolls no dice."""

    def __init__(self, numbers: CohesionNumbers, field: Field, states: States) -> None:
        self._rule = numbers.assault
        self._horse = numbers.horse
        self._general = numbers.troops.general_present
        self._field = field
        self._states = states
        self._houses = states.houses

    def chance(self, contest: Contest) -> float:
        """That the attackers win it outright."""
        return 1 / (1 + exp(min(50.0, (contest.stalls - contest.lead) / self._rule.luck)))

    def prospect(self, contest: Contest) -> float:
        """That the attackers have the better of it, if only in a firefight."""
        return self.chance(contest._replace(stalls=0.0))

    def between(
        self,
        going_in: Sequence[Unit],
        target: Unit,
        shaken_by: Mapping[Unit, float],
        formation: Formation | None = None,
        gone: Sequence[Unit] = (),
    ) -> Contest:
        """If these closed with `target`, having lost the cohesion that `shaken_by` gives.

        The target stands in `formation`, if that is not the one that it has now. Those who are
        `gone` are just leaving, and give him no help.
        """
        rule, leader = self._rule, max(going_in, key=self._states.ranks)
        formation = formation or target.formation
        attackers = self._party(going_in, target, leader.branch)
        arm = "foot" if target.branch == "guns" else target.branch
        defenders = self._party([target], leader, arm, target)
        for unit in set(gone).difference(going_in):
            attackers.pop(unit, None)
            defenders.pop(unit, None)
        if target.branch == "guns":
            escort = max(defenders, key=lambda unit: (unit.branch != "guns") * defenders[unit])
            if escort is not target and defenders[escort] >= FULLY_IN:
                # Guns that stand in a line are taken only with that line.
                target, formation = escort, escort.formation
        cover = shelter(self._field.ground, target, leader)
        is_charge = leader.branch == "horse" and target.branch == "foot"
        ours, our_vigour = self._strength(attackers, shaken_by)
        theirs, their_vigour = self._strength(defenders, shaken_by)
        odds = self._odds(ours, theirs, cover, is_charge)
        factors = {
            "numbers": odds**rule.numbers_power,
            "troops": our_vigour / their_vigour,
            "arms": self._arms(leader, target, formation, cover),
        }
        inside = self._houses.share(target, cover)
        flanks = 1 - inside if cover in ALL_ROUND else 1.0
        if flanks and formation != "square":
            factors["flank"] = self._outflanking(going_in, target, theirs) ** flanks
        if cover != "none":
            factors["cover"] = rule.cover[cover] ** -inside
        if leader.branch == target.branch == "foot":
            factors["unready"] = self._unreadiness(target, cover)
        factors["ground"] = self._ground(leader, target)
        stalls = rule.stalls if leader.branch == target.branch == "foot" else 0.0
        if cover == "none":
            stalls *= min(1.0, rule.most_odds * theirs / ours) ** 2  # A handful checks nobody.
        elif cover == "village":
            stalls *= rule.stalls_in_streets
        if self._field.dark:
            stalls = 0.0  # Nobody can see to stand and fire.
        return Contest(attackers, defenders, factors, cover, stalls)

    def _odds(self, ours: float, theirs: float, cover: Cover, is_charge: bool) -> float:
        """The ratio of those who find room to fight."""
        rule = self._rule
        most = rule.most_odds_at_works if cover in _WORKS else rule.most_odds
        if cover == "village" and (room := rule.room_in_streets):
            ours, theirs = min(ours, room), min(theirs, room)
        odds: float = max(ours / theirs, 1 / rule.most_odds)
        return min(self._horse.most_odds if is_charge else most, odds)

    def _party(
        self, engaged: Sequence[Unit], enemy: Unit, arm: Branch, spot: Unit | None = None
    ) -> Party:
        """Those who are `engaged`, and their friends of one `arm` who are near the `enemy`.

        With a `spot`, nearness is reckoned as if the enemy had already closed with that unit.
        """
        rule, party = self._rule, dict.fromkeys(engaged, 1.0)
        if spot is None:
            near = self._field.enemies_near(enemy, rule.helps_metres)
        else:
            near = self._beside(spot, enemy, arm)
        for metres, unit in near:
            helps = unit.branch == arm and unit.status in OBEYING and not unit.retreating
            if helps and unit not in party:
                share = (rule.helps_metres - metres) / (rule.helps_metres - rule.contact)
                if share > 0 and self._field.can_meet(unit.at, (spot or enemy).at):
                    party[unit] = min(1.0, share)
        return party

    def _beside(self, target: Unit, enemy: Unit, arm: Branch) -> list[tuple[float, Unit]]:
        """A target's friends of one arm, each after its range from an enemy who had closed with it.
        His front reaches to those on either hand, but no nearer to those behind."""
        rule, past = self._rule, enemy.frontage_in("line") / 2
        dx, dy = direction(enemy.at, target.at, (0.0, 0.0))
        found = []
        for metres, friend in self._field.friends_near(target, rule.helps_metres + past):
            if friend.branch != arm:
                continue
            behind = min(metres, max(0.0, (friend.x - target.x) * dx + (friend.y - target.y) * dy))
            aside = max(0.0, sqrt(metres**2 - behind**2) - past)
            found.append((hypot(behind, aside) + rule.contact, friend))
        return found

    def _strength(self, party: Party, shaken_by: Mapping[Unit, float]) -> tuple[float, float]:
        """Their men; and the mean, over those, of skill times cohesion."""
        states, total, parts = self._states, 0.0, []
        for unit, share in party.items():
            cohesion = max(_LEAST_COHESION, states[unit].cohesion - shaken_by.get(unit, 0.0))
            worth = states.skill(unit) * cohesion * (self._general if unit.general else 1)
            ranks = states.ranks(unit)
            total += worth * ranks * share
            parts.append(ranks * share)
        men = fsum(parts)
        return men, total / men

    def _arms(self, unit: Unit, target: Unit, formation: Formation, cover: Cover) -> float:
        rule, horse = self._rule, self._horse
        factor = horse.heavy if unit.arm == "heavy_cavalry" else 1.0
        if unit.branch == "horse" and cover != "none":
            factor *= horse.in_cover
        if target.branch == "guns":
            return factor / rule.gunners
        if target.branch == "horse":
            return factor / (horse.heavy if target.arm == "heavy_cavalry" else 1.0)
        if unit.branch == "horse":
            return factor * horse.against[formation if cover == "none" else "square"]
        theirs = rule.formation[formation] if cover == "none" else 1.0
        return rule.impetus * rule.formation[unit.formation] / theirs

    def _unreadiness(self, target: Unit, cover: Cover) -> float:
        """Foot take hours to make their ground their own, and houses are little use until then."""
        rule, stood = self._rule, self._field.turn - self._states[target].posted_in
        to_do = max(0.0, 1 - stood / rule.ready_turns)
        factor: float = rule.unready ** (to_do * (2 if cover == "village" else 1))
        return factor

    def _outflanking(self, going_in: Sequence[Unit], target: Unit, defenders: float) -> float:
        """The worth of the attack that has got farthest round the target.

        A few men on a flank count for less, and so do any who have the target's friends on theirs.
        """
        states, rule = self._states, self._rule
        best = 1.0
        for unit in going_in:
            turned = turned_by(states[target], unit)
            if not turned:
                continue
            weight = min(1.0, 2 * states.ranks(unit) / defenders)
            near = self._field.enemies_near(unit, self._rule.helps_metres)
            if any(
                e is not target and e.status == "steady" and e.branch != "guns" for _, e in near
            ):
                weight *= self._rule.covered_flank
            factor = rule.flank ** min(turned, 1.0)
            factor *= (rule.rear / rule.flank) ** max(0.0, turned - 1)
            best = max(best, factor**weight)
        return best

    def _ground(self, unit: Unit, target: Unit) -> float:
        """The slope of the last rush, and a bridge, a stream or a marsh in it."""
        rule, ground = self._rule, self._field.ground
        dx, dy = direction(target.at, unit.at, (0.0, 0.0))
        x, y = target.x + dx * _APPROACH_METRES, target.y + dy * _APPROACH_METRES
        rise = (ground.height(target.x, target.y) - ground.height(x, y)) / _APPROACH_METRES
        factor = min(rule.most_slope, 1 + rule.slope * abs(rise))
        # He who comes down from a crest has had to climb it, and has not seen what waits for him.
        factor **= 0.5 if rise < 0 else -2 if unit.branch == "horse" else -1
        if any(self._bars(target, each.at, (dx, dy)) for each in ground.crossings):
            return factor / rule.bridge
        if self._field.ground.going(DRY_SHOD).is_open(target.at, (x, y)):
            return factor
        return factor / rule.stream ** (2 if unit.branch == "horse" else 1)

    def _bars(self, unit: Unit, crossing: Point, toward: Point) -> bool:
        """Whether a unit holds a crossing against an enemy who comes from `toward`: it is posted
        there, or he must come over it. Troops who have just forced one have no good of it."""
        (tx, ty), dx, dy = toward, crossing[0] - unit.x, crossing[1] - unit.y
        if hypot(dx, dy) <= _BRIDGEHEAD_METRES and not unit.intent.attacks:
            return True
        ahead, aside = dx * tx + dy * ty, dx * ty - dy * tx
        if not (2 * abs(aside) < ahead and _ON_IT_METRES < ahead <= _DEBOUCHES_METRES):
            return False
        far = ahead + _BRIDGEHEAD_METRES
        beyond = [(unit.x + (tx + s * ty) * far, unit.y + (ty - s * tx) * far) for s in (1, -1)]
        return not any(self._field.can_meet(unit.at, at) for at in beyond)
