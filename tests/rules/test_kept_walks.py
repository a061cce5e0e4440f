"""A way across country is kept from move to move, for as long as it serves."""

from math import inf

import pytest

from battlesim.rules.movement.walks import Walks
from tests.terrain.maps import FOOT, block, ground_of

START, GOAL = (-3000, 0), (3000, 0)
LAKE = block("lake", -500, -300, 500, 900)


class Counted:
    """The going round a lake, which counts the ways that are sought over it."""

    def __init__(self):
        self.sought = 0
        self._going = ground_of(LAKE).going(FOOT)

    def walk(self, *arguments):
        self.sought += 1
        return self._going.walk(*arguments)


@pytest.fixture
def begun():
    goings = {"A": Counted()}
    walks = Walks(goings.get)
    return walks, goings, walks.ahead("A", START, GOAL, 400)


def test_a_unit_goes_on_by_the_way_that_it_found_even_if_stopped_short(begun):
    walks, goings, way = begun
    spent = 0
    for share in (1, 0.5, 0, 1, 1):
        made = way.until(400 * share)
        spent += made.efforts[-1]
        way = walks.ahead("A", made.points[-1], GOAL, 400)
    assert goings["A"].sought == 1
    whole = goings["A"].walk(START, GOAL, inf)
    assert way.points[-1] == pytest.approx(whole.until(spent + 400).points[-1])


@pytest.mark.parametrize(
    ("aside", "goal", "sought"), [(0, (3000, 300), 1), (0, (3000, 900), 2), (5, GOAL, 2)]
)
def test_it_finds_another_if_turned_aside_or_if_its_goal_goes_far(begun, aside, goal, sought):
    walks, goings, way = begun
    x, y = way.points[-1]
    walks.ahead("A", (x, y + aside), goal, 400)
    assert goings["A"].sought == sought


def test_it_finds_another_when_the_ground_changes(begun):
    walks, goings, way = begun
    goings["A"] = Counted()
    walks.ahead("A", way.points[-1], GOAL, 400)
    assert goings["A"].sought == 1


def test_it_ends_at_a_goal_that_has_shifted(begun):
    walks, _, way = begun
    while not way.arrives:
        way = walks.ahead("A", way.points[-1], (3000, 50), 400)
    assert way.points[-1] == (3000, 50)
