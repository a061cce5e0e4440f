"""The story of a difference: the order that changed, the command that it moved, and the fight.

Each figure is taken over the same replayed pairs. `report/study/story_text.py` puts it into words.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import dist, fsum
from statistics import fmean, median
from typing import NamedTuple

from battlesim.core.measures import MINUTE, Point
from battlesim.core.orders import Order
from battlesim.core.setup import Setup
from battlesim.studies.explain.digest import Digest
from battlesim.studies.plan.concerns import orders_retimed

Pairs = Sequence[tuple[Digest, Digest]]
"""Each has the arm's battle, and then the other's. So has every pair of figures here."""


class Timing(NamedTuple):
    """In how many of one arm's battles something happened, and when at the median."""

    battles: int
    t: float | None


class ChangedOrder(NamedTuple):
    """A written order. `orders` has it as each arm does, or None."""

    name: str
    to: str
    orders: tuple[Order | None, Order | None]
    came: tuple[Timing, Timing]


class MovedCommand(NamedTuple):
    """A command: when it fought at the `place` where that differs most, and its mean losses."""

    name: str
    place: str | None
    fought: tuple[Timing, Timing]
    lost: tuple[float, float]
    metres_apart: float
    """Between where its men stand at the end of the one battle and of the other."""


class ChangedFight(NamedTuple):
    """The place where the mean losses differ most, with each side's."""

    place: str | None
    lost: dict[str, tuple[float, float]]


class ChangedHands(NamedTuple):
    """An objective, and in how many battles the side that is followed holds it at the end."""

    objective: str
    held: tuple[int, int]


@dataclass(frozen=True)
class Story:
    """A part is None if nothing of its kind differs."""

    pairs: int
    order: ChangedOrder | None
    command: MovedCommand | None
    fight: ChangedFight | None
    hands: ChangedHands | None


def story(pairs: Pairs, setups: tuple[Setup, Setup], side: str) -> Story:
    """Where several orders or forces were changed, it follows the one whose troops differ most."""
    now, then = ({order.name: order for order in setup.orders} for setup in setups)
    names = {name for name in now | then if now.get(name) != then.get(name)}
    orders = [
        _order(pairs, (now.get(name), then.get(name)))
        for name in sorted({*names, *orders_retimed(*setups)})
    ]
    orders = [order for order in orders if order.name in names or _differ(order.came)]
    commands = pairs[0][0].commands
    changed = {force.name for force in {*setups[0].forces} - {*setups[1].forces}}
    forces = [order.to for order in orders] or sorted({commands[name] for name in changed})
    forces = forces or [name for name, its in commands.items() if name == its]
    moved = {force: _command(pairs, force) for force in dict.fromkeys(forces)}
    force = max(moved, key=lambda name: moved[name][0])
    order = next((order for order in orders if order.to == force), None)
    size, command = moved[force]
    return Story(
        len(pairs), order, command if any(size) else None, _fight(pairs), _hands(pairs, side)
    )


def _differ(timings: tuple[Timing, Timing]) -> bool:
    now, then = timings
    return now.battles != then.battles or abs((now.t or 0) - (then.t or 0)) >= MINUTE


def _timings(pairs: Pairs, when: Callable[[Digest], int | None]) -> tuple[Timing, Timing]:
    def timing(arm: int) -> Timing:
        times = [t for pair in pairs if (t := when(pair[arm])) is not None]
        return Timing(len(times), median(times) if times else None)

    return timing(0), timing(1)


def _means(pairs: Pairs, figure: Callable[[Digest], float]) -> tuple[float, float]:
    return fmean(figure(now) for now, _ in pairs), fmean(figure(then) for _, then in pairs)


def _order(pairs: Pairs, orders: tuple[Order | None, Order | None]) -> ChangedOrder:
    order = next(filter(None, orders))

    def came(battle: Digest) -> int | None:
        written = (key for key in battle.orders if key.origin == "written")
        return next((battle.orders[key].t for key in written if key.name == order.name), None)

    return ChangedOrder(order.name, order.to, orders, _timings(pairs, came))


def _command(pairs: Pairs, name: str) -> tuple[tuple[float, float, float], MovedCommand]:
    """It comes after how much it differs: in man-seconds of fighting, in losses, and in metres."""
    battles = [battle for pair in pairs for battle in pair]
    men = {u: unit.men for b in battles for u, unit in b.units.items() if name in b.chains[u]}
    ours = {fight for battle in battles for fight in battle.fights if fight.unit in men}
    shifts: Counter[str | None] = Counter()
    for now, then in pairs:
        both = min(now.ended, then.ended)
        for fight in ours:
            times = [min(battle.fights.get(fight, both), both) for battle in (now, then)]
            shifts[fight.place] += men[fight.unit] * (times[0] - times[1])
    place = max(sorted(shifts, key=str), key=lambda place: abs(shifts[place]), default=None)
    there = [fight for fight in ours if fight.place == place]
    fought = _timings(
        pairs, lambda b: min((b.fights[f] for f in there if f in b.fights), default=None)
    )
    lost = _means(pairs, lambda b: sum(b.units[u].casualties for u in men if u in b.units))
    ends = ([_middle(battle, men) for battle in pair] for pair in pairs)
    apart = median(dist(one, other) if one and other else 0.0 for one, other in ends)
    size = abs(shifts[place]), abs(lost[0] - lost[1]), apart
    return size, MovedCommand(name, place, fought, lost, apart)


def _middle(battle: Digest, names: Iterable[str]) -> Point | None:
    units = [battle.units[name] for name in names if name in battle.units]
    if not (men := sum(unit.men for unit in units)):
        return None
    return fsum(u.x * u.men for u in units) / men, fsum(u.y * u.men for u in units) / men


def _fight(pairs: Pairs) -> ChangedFight | None:
    sides = sorted({*pairs[0][0].sides.values()})
    places = {place for pair in pairs for battle in pair for place, _ in battle.losses}

    def lost(place: str | None, side: str) -> tuple[float, float]:
        return _means(pairs, lambda battle: battle.losses.get((place, side), 0))

    def size(fight: ChangedFight) -> float:
        return fsum(abs(now - then) for now, then in fight.lost.values())

    named = sorted(places - {None}, key=str) or [None]
    found = max((ChangedFight(p, {side: lost(p, side) for side in sides}) for p in named), key=size)
    return found if size(found) >= 1 else None


def _hands(pairs: Pairs, side: str) -> ChangedHands | None:
    def held(objective: str, arm: int) -> int:
        return sum(pair[arm].holders.get(objective) == side for pair in pairs)

    found = [ChangedHands(name, (held(name, 0), held(name, 1))) for name in pairs[0][0].holders]
    found = [each for each in found if each.held[0] != each.held[1]]
    return max(found, key=lambda each: abs(each.held[0] - each.held[1]), default=None)
