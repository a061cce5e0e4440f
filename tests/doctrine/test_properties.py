"""Follies that no general commits, tried on generated scenarios."""

from functools import cache
from itertools import pairwise
from math import cos, dist, sin, tau
from random import Random

import pytest

from battlesim.core.measures import HOUR, TURN
from battlesim.core.setup import Objective, Staff
from battlesim.core.words import OBEYING
from tests.doctrine.staffs import THINKING, fought
from tests.support import advance, ground, headquarters, records, setup, unit

FIELDS_APART = 25_000
QUICK, MANY = range(12), range(12, 72)
seeds = pytest.mark.parametrize(
    "seed", [*QUICK, *(pytest.param(seed, marks=pytest.mark.statistics) for seed in MANY)]
)


def generated(seed):
    """One field or two, each with objectives, cover, and a division or more of both sides."""
    draw = Random(seed)
    angle = draw.uniform(0, tau)

    def turned(x, y):
        return x * cos(angle) - y * sin(angle), x * sin(angle) + y * cos(angle)

    middles = [0, FIELDS_APART][: draw.randint(1, 2)]
    objectives, features, forces, orders = [], [], [], []
    for middle in middles:
        for x in draw.sample([-2000, 0, 2000], draw.randint(1, 2)):
            at, holder = turned(middle + x, draw.uniform(-500, 500)), [None, "blue", "red"]
            objectives.append(
                Objective(f"O{middle + x}", at, draw.randint(1, 3), draw.choice(holder))
            )
            if kind := draw.choice([None, "village", "woods"]):
                features.append((kind, "POINT ({} {})".format(*at)))
    for side, sign in (("blue", -1), ("red", 1)):
        staff = Staff(doctrine=draw.choice(THINKING), courier_loss=0)
        forces.append(headquarters(f"{side} HQ", side, turned(0, sign * 3800), staff=staff))
        for middle in middles:
            for x in draw.sample([-1600, 0, 1600], draw.randint(1, 3 if len(middles) == 1 else 2)):
                name, y = f"{side} {middle + x}", sign * draw.uniform(1500, 3500)
                forces += a_division(draw, name, side, staff, middle + x, y, turned)
                if draw.random() < 0.3:
                    goal = min(objectives, key=lambda o: dist(o.at, forces[-1].at))
                    orders.append(advance(name, goal.at))
    objectives.sort(key=lambda objective: objective.name)
    return setup(forces, orders, turns=48, objectives=tuple(objectives), map=ground(*features))


def a_division(draw, name, side, staff, x, y, turned):
    leader = draw.choice(["poor", "average", "good", "excellent"])
    yield headquarters(name, side, turned(x, y * 1.1), f"{side} HQ", staff=staff, leader=leader)
    arms = ["infantry", "infantry", "infantry", "light_cavalry", "foot_artillery"]
    for n, arm in enumerate(["infantry", *draw.sample(arms, draw.randint(1, 3))]):
        men = {"infantry": draw.randrange(1200, 3200, 100), "light_cavalry": 800}.get(arm, 120)
        more = {"parent": name, "staff": staff, "guns": 8 * (arm == "foot_artillery")}
        yield unit(f"{name} {n}", side, turned(x + 350 * n - 500, y), arm, men, **more)


class Chronicle:
    """Where each unit stood after each turn, and how."""

    def __init__(self, seed):
        self.made = generated(seed)
        self.result = result = fought(self.made, seed=seed)
        self.parents = {force.name: force.parent for force in self.made.forces}
        self.turns = range(result.turns + 1)
        self.at = {name: self._series("move", name, lambda r: (r.x, r.y)) for name in result.units}
        self.status = {
            name: self._series("status", name, lambda r: r.status, "steady")
            for name in result.units
        }
        self.fought = {name: set() for name in result.units}
        for fire in records(result, "fire"):
            for name in (fire.unit, fire.target):
                self.fought[name].add(fire.t // TURN)
        for melee in records(result, "melee"):
            for name in (*melee.attackers, *melee.defenders):
                self.fought[name].add(melee.t // TURN)

    def _series(self, kind, name, read, first=None):
        changes = {r.t // TURN: read(r) for r in records(self.result, kind, unit=name)}
        series = []
        for turn in self.turns:
            series.append(first := changes.get(turn, first))
        return series

    def chain(self, name):
        while name is not None:
            yield name
            name = self.parents[name]

    def gave_way(self, name):
        """The first turn in which the unit's command or side did; else one after the last."""
        above = {*self.chain(name), self.result.units[name].side}
        broke = [r.t for r in records(self.result, "broke") if r.force in above]
        quit_ = [d.t for d in records(self.result, "decision", do="withdraw") if d.to in above]
        return min([*broke, *quit_], default=len(self.turns) * TURN) // TURN

    def nearest_enemy(self, name, turn, at=None):
        """The metres from a unit, or from a point, to the nearest of its enemies who obeys."""
        units, at = self.result.units, at or self.at[name][turn]
        enemies = [other for other in units if units[other].side != units[name].side]
        formed = [self.at[e][turn] for e in enemies if self.status[e][turn] in OBEYING]
        return min((dist(at, enemy) for enemy in formed), default=FIELDS_APART)

    def holder(self, objective, turn):
        held = records(self.result, "objective", objective=objective.name)
        return [None, *(each.side for each in held if each.t <= turn * TURN)][-1]


chronicle = cache(Chronicle)


@seeds
def test_nobody_goes_there_and_back(seed):
    """Out 1.5 km and back, within three hours, with no enemy met and nothing taken."""
    day = chronicle(seed)
    for name, at in day.at.items():
        errands = day.fought[name] | {r.t // TURN for r in records(day.result, "objective")}
        errands |= {turn for turn in day.turns if day.nearest_enemy(name, turn) < 1500}
        for start in range(day.gave_way(name)):
            if day.fought[name] & {*range(start - 3, start + 1)}:
                continue  # It goes back to its post after a sally, and may be sent on another.
            for end in range(start + 1, min(start + 3 * HOUR // TURN, day.gave_way(name))):
                if end in errands or day.status[name][end] != "steady":
                    break
                went = max(dist(at[start], place) for place in at[start:end])
                assert went < 1500 or dist(at[start], at[end]) > 400, (name, start, end)


@seeds
def test_nobody_stands_idle_within_reach_of_an_empty_objective_that_he_was_sent_to(seed):
    """For an hour, that is; and a command is idle if none of its units moves or fights."""
    day = chronicle(seed)
    given = records(day.result, "order_written")
    obeyed = {each.order: each.t for each in records(day.result, "order_settled", fate="obeyed")}
    for order in (each for each in given if each.do == "advance" and each.order in obeyed):
        goal = next((o for o in day.made.objectives if o.at == (order.x, order.y)), None)
        if goal is None:
            continue
        troops = [name for name in day.at if order.to in day.chain(name)]
        later = [o.t for o in given if o.to == order.to and o.t > order.t]
        until = min(day.gave_way(troops[0]), *(t // TURN for t in later), len(day.turns))
        idle = 0
        for turn in range(obeyed[order.order] // TURN + 1, until):
            idle = idle + 1 if stands_idle(day, troops, goal, turn) else 0
            assert idle < HOUR // TURN, (order, turn)


def stands_idle(day, troops, goal, turn):
    side = day.result.units[troops[0]].side
    if day.holder(goal, turn) == side or day.nearest_enemy(troops[0], turn, goal.at) < 700:
        return False
    if any(turn in day.fought[n] or dist(*day.at[n][turn - 1 : turn + 1]) > 20 for n in troops):
        return False
    guns = {force.name for force in day.made.forces if force.guns}
    fit = [n for n in troops if day.status[n][turn] == "steady" and n not in guns]
    return any(dist(day.at[name][turn], goal.at) < 1500 for name in fit)


@seeds
def test_nobody_is_sent_from_a_fight_in_progress_to_another_field(seed):
    """Any fighting within 3 km of him in the last half hour is a fight in progress."""
    day = chronicle(seed)
    for order in records(day.result, "order_written", origin="initiative"):
        if order.x is None or order.do == "withdraw":
            continue
        turn = order.t // TURN
        here = [day.at[name][turn] for name in day.at if order.to in day.chain(name)]
        if min(dist(at, (order.x, order.y)) for at in here) > FIELDS_APART / 2:
            fighting = [n for n, turns in day.fought.items() if turns & {turn - 2, turn - 1, turn}]
            near = [n for n in fighting if any(dist(day.at[n][turn], at) < 3000 for at in here)]
            assert not near, order


@seeds
def test_no_headquarters_wanders_between_fields(seed):
    day = chronicle(seed)
    for side in ("blue", "red"):
        moves = records(day.result, "headquarters_moved", headquarters=f"{side} HQ")
        off = [dist((move.x, move.y), (0, 0)) > FIELDS_APART / 2 for move in moves]
        assert sum(one != other for one, other in pairwise([False, *off])) <= 1


def test_the_generated_battles_give_those_follies_their_chance():
    days = [chronicle(seed) for seed in QUICK]
    on_two_fields = [
        day
        for day in days
        if len({dist(day.at[n][0], (0, 0)) > FIELDS_APART / 2 for n in day.at if day.fought[n]})
        == 2
    ]
    assert len(on_two_fields) >= 2
    assert sum(len(records(day.result, "decision", do="advance")) for day in days) > 2 * len(days)
    assert sum(any(day.fought.values()) for day in days) > len(days) / 2
