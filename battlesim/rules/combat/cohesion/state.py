"""Each unit's cohesion, the ceiling on it, and what the unit is worth as a result."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import atan2, dist, hypot, pi

from battlesim.core.dice import Dice
from battlesim.core.measures import Point
from battlesim.core.protocols.outcomes import LeaderHit, Loss, Outcome
from battlesim.core.units import Intent, Unit
from battlesim.core.words import Aspect
from battlesim.rules.combat.cohesion.houses import Houses
from battlesim.rules.combat.cohesion.numbers import CohesionNumbers

_COMES_FROM_METRES = 100.0
_SAME_GROUND_METRES = 200.0
_BEFORE = 0.7  # The cosine of 45 degrees.
_EIGHTH = pi / 4


@dataclass(slots=True, eq=False)
class State:
    """What the system knows of one unit. Cohesion runs from 1, when fresh, down to 0."""

    unit: Unit
    front: Point
    """The way that it is really ready to fight. It follows `facing` slowly, under threat."""
    first_front: Point
    """The way that it faced before any threat turned it."""
    at: Point
    """Where it stood at the end of the last turn."""
    danger: Point
    """Where the last harm came from."""
    post: Point
    """The ground that it is making its own."""
    posted_in: int = -999
    """The turn in which it came there. Those who begin on their ground have had all night."""
    cohesion: float = 1.0
    strain: dict[str, float] = field(default_factory=dict)
    """What is yet to be taken from its cohesion, by cause."""
    worst: tuple[float, str] = 0.0, ""
    """The drain that has told on it most of late, and its cause."""
    gloom: float = 0.0
    """From 0 to 1: how far its side is having the worst of it, or is turned."""
    broke_at: Point | None = None
    broke_on: Point | None = None
    """The field on which it first broke, by the place of the first rout there."""
    routs: int = 0
    wind: float = 1.0
    """What its charges have left of its horses' strength."""
    routed_in: int = -9
    charged_in: int = -9
    shaken_in: int = -9
    volleyed_in: int = -9
    pounded: tuple[int, float] = -9, 0.0
    """The last turn in which it was shot at, and the strain of that fire."""
    faced: tuple[Unit | None, int] = None, 0
    """The last enemy whom it had before it, and the turn. At the start, nobody is blind."""
    clear_of_horse_in: int = 0
    """The last turn in which it saw no enemy horse at hand."""
    checked: int = 0
    """Turns for which its attack has stood before the enemy."""
    checked_by: Point = 0.0, 0.0
    """Where the enemy stood when that began."""
    lies_low: tuple[Intent, int] | None = None
    """The order under which it drew back from a cannonade, and the turn until which it stays."""
    was_retreating: bool = False
    owed: float = 0.5
    """The part of a man that its losses so far have left over."""

    def look_about(self, turn: int) -> None:
        """Note any horse. If it has left its post, it must begin again."""
        at = self.unit.at
        if self.unit.cavalry_threat is None:
            self.clear_of_horse_in = turn
        if at != self.at and dist(at, self.post) > _SAME_GROUND_METRES:
            self.post, self.posted_in = at, turn


class States(dict[Unit, State]):
    """Those of one battle. Only `track` adds one, so that asking about a unit changes nothing."""

    __slots__ = ("_dice", "_horse", "_nerve", "_troops", "houses", "sallies", "strained")

    def __init__(self, numbers: CohesionNumbers, dice: Dice, houses: Houses) -> None:
        self._troops = numbers.troops
        self._nerve = numbers.nerve
        self._horse = numbers.horse
        self._dice = dice
        self.houses = houses
        self.strained: dict[Unit, State] = {}
        self.sallies: dict[Unit, tuple[Point, Point]] = {}
        """Foot who have left a post to charge in this turn: that post, and the enemy's."""

    def __missing__(self, unit: Unit) -> State:
        ahead = unit.x + unit.fx, unit.y + unit.fy
        # It may have wheeled, or turned its back, in its first turn.
        state = State(unit, (unit.fx, unit.fy), unit.came_facing, unit.at, ahead, unit.at)
        state.cohesion = self.ceiling(state)
        if unit.moved_in > 0:
            state.posted_in = state.clear_of_horse_in = unit.moved_in
        return state

    def track(self, unit: Unit) -> State:
        """A unit's state, to be changed."""
        state = self.get(unit)
        if state is None:
            state = self[unit] = self.__missing__(unit)
        return state

    def skill(self, unit: Unit) -> float:
        """What one of its men is worth when fresh, where an average man is 1."""
        troops = self._troops
        skill = troops.grades[unit.quality].worth * unit.effectiveness * troops.leader[unit.leader]
        if unit.traits:
            skill *= troops.levy if "levy" in unit.traits else 1
            skill *= troops.ancien_regime if "ancien_regime" in unit.traits else 1
        return skill

    def ranks(self, unit: Unit) -> float:
        """Its men, counted as infantrymen."""
        if unit.branch != "horse" and not unit.horse:
            return float(unit.men)
        horsemen = unit.men if unit.branch == "horse" else unit.horse * unit.men / unit.start_men
        return unit.men + horsemen * (self._horse.horseman - 1)

    def worth(self, unit: Unit) -> float:
        """Its foot and horse, in fresh, average infantrymen."""
        men = 0.0 if unit.branch == "guns" else self.ranks(unit)
        return men * self.skill(unit) * self[unit].cohesion

    def ceiling(self, state: State, gloom: float | None = None) -> float:
        """The most cohesion that it can now have. Loss, fatigue, gloom and each rout lower it."""
        unit, nerve = state.unit, self._nerve
        lost = unit.casualties / self._bears(unit)
        gloom = state.gloom if gloom is None else gloom
        fatigue = unit.fatigue if unit.fatigue < 1.0 else 1.0
        weary = (1 - nerve.exhaustion * fatigue) * (1 - nerve.gloom * gloom)
        weary *= state.wind
        left = 1 - nerve.wear * lost**nerve.wear_power
        return left * weary * nerve.each_rout**state.routs if left > 0.0 else 0.0

    def strain(self, unit: Unit, amount: float, cause: str, danger: Point | None = None) -> None:
        """Note a drain on a unit's cohesion. `Nerve.test` takes it off."""
        state = self.strained[unit] = self.track(unit)
        state.strain[cause] = state.strain.get(cause, 0.0) + amount
        if danger is not None:
            state.danger = danger

    def shock_of(self, unit: Unit, men: float) -> float:
        """The cohesion that losing so many men at once costs a unit."""
        return self._nerve.shock * men / self._bears(unit)

    def _bears(self, unit: Unit) -> float:
        """The men whose loss it will bear."""
        return unit.start_men * self._troops.grades[unit.quality].bears * unit.effectiveness

    def hurt(self, unit: Unit, men: float, cause: str, taken: bool = False) -> Iterator[Outcome]:
        """The loss of some men, and perhaps of the general who is with them."""
        state = self.track(unit)
        exact = min(men, unit.men) + state.owed
        lost = int(exact)
        state.owed = exact - lost
        if lost:
            yield Loss(unit, lost, cause, taken)
            risk = self._troops.general_risk * lost / unit.men
            if unit.general is not None and self._dice.befalls(unit.general.name, "hit", risk):
                yield LeaderHit(unit.general, "taken" if taken else cause)


def is_retiring(unit: Unit) -> bool:
    """Whether it is going back, by order or because its command has given way."""
    return unit.retreating or unit.intent.doing == "withdraw"


def turned_by(state: State, enemy: Unit) -> float:
    """How far round a unit an enemy has got: 0 before its front, 1 square on its flank, and 2
    behind it. It goes by the front that the unit is ready on, and by the way that the enemy comes.

    A square is all front, and so are steady troops who retire by turns.
    """
    unit, (fx, fy) = state.unit, state.front
    if unit.formation == "square" or (unit.intent.doing == "withdraw" and unit.status == "steady"):
        return 0.0
    dx = enemy.x - enemy.fx * _COMES_FROM_METRES - unit.x
    dy = enemy.y - enemy.fy * _COMES_FROM_METRES - unit.y
    past, ahead = abs(dx * fy - dy * fx) - unit.frontage / 2, dx * fx + dy * fy
    if past < 0.0:
        past = 0.0
    if past <= ahead:
        return 0.0
    turned = atan2(past, ahead) / _EIGHTH - 1
    return turned if turned < 2.0 else 2.0


def has_got_round(offset: Point, front: Point, homeward: Point, level: float) -> bool:
    """Whether an enemy, at an `offset` from some troops, is nearer their home, or short of that by
    no more than `level` metres. One who is before the `front` that they first had must be across
    their way home: a base that lies to a flank frightens nobody."""
    (dx, dy), cone = offset, _BEFORE * hypot(*offset)
    is_in_front = dx * front[0] + dy * front[1] > cone
    return dx * homeward[0] + dy * homeward[1] > (cone if is_in_front else -level)


def face_shown(state: State, enemy: Unit) -> Aspect:
    """Which face of a unit an enemy is most nearly before."""
    turned = turned_by(state, enemy)
    return "front" if turned < 0.5 else "flank" if turned < 1.75 else "rear"
