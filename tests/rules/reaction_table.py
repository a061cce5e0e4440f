"""Builders for the tests of reaction points. Blue faces north and red south, unless a test says."""

from dataclasses import replace
from math import sqrt

from tests.rules.volley_table import commanded
from tests.support import play, records, rulebook, table, unit

RULES = "reaction-points"
INCH = 40
EFFICIENCY = {3: 20, 2: 80, 1: 100}
"""A roll of the percentage dice that gives each factor."""
VULNERABILITY = {20: 1, 25: 2, 30: 3}
"""The roll that gives average troops each factor."""


def blue(name="A", at=(0, 0), arm="infantry", men=2400, **more):
    return unit(name, "blue", at, arm, men, **{"facing": 0, **more})


def red(name="B", at=(0, 160), arm="infantry", men=2400, **more):
    return unit(name, "red", at, arm, men, **{"facing": 180, **more})


def battery(side, name, at, guns=8, **more):
    return side(name, at, "foot_artillery", 25 * guns, guns=guns, **more)


def half_bounds(*, actions=(3, 3), cost=(3, 3), logistics=(False, False), turns=1):
    """Rolls by which blue is active first. Each pair is for blue's half-bound, then for red's."""
    rolls = {("blue", "first active"): [True], ("red", "first active"): [False]}
    for index, side in enumerate(("blue", "red")):
        rolls[side, "actions"] = [actions[index] - 1] * turns
        rolls[side, "reaction cost"] = [cost[index] - 1] * turns
        rolls[side, "logistics"] = [logistics[index]] * turns
        rolls[f"{side} HQ", "vulnerability"] = [VULNERABILITY[30]]
    return rolls


def bound(forces, orders=(), rolls=None, *, turns=1, rules=RULES, **more):
    """A battle after some turns. `more` goes to `half_bounds`, or else to `table`."""
    dice = {key: more.pop(key) for key in ("actions", "cost", "logistics") if key in more}
    rolls = half_bounds(turns=turns, **dice) | (rolls or {})
    return play(table(forces, orders, rules=rules, rolls=rolls, break_point=1, **more), turns)


def acting(*turn, grants_rallies=True):
    """Efficiency boxes with just these activations in each turn: (units' names, settings)."""
    return replace(rulebook(RULES), command=commanded(*turn, grants_rallies=grants_rallies).command)


def points(battle, name):
    """The points that each of a unit's fires scored."""
    return [record.hits for record in records(battle, "fire", unit=name)]


def is_near(count, trials, chance):
    """Within four standard errors, which a true chance misses once in 16,000."""
    return abs(count - trials * chance) <= 4 * sqrt(trials * chance * (1 - chance))
