"""A brigade that finds a friend on its objective stands by him, and takes his place."""

from math import dist

import pytest

from tests.engine.stage import B, where

FARM = (0, 1600)
LEAVES = "orders: {off: {to: A, do: withdraw, target: [3000, 0], sent: 7:30}}"
PLACE = "places: {Farm: [0, 1600]}"
OBJECTIVE = "objectives: {Farm: {held_by: blue}}"


def sent(do):
    return f"orders: {{up: {{to: B, do: {do}, target: Farm}}}}"


@pytest.mark.parametrize("do", ["advance", "hold"])
def test_it_steps_in_when_the_garrison_has_gone(story, do):
    result = story(B, PLACE, OBJECTIVE, sent(do), LEAVES)
    assert 100 < dist(where(result, "B", "7:30"), FARM) < 500
    assert where(result, "B") == FARM


def test_it_stays_where_it_is_if_the_place_is_no_objective(story):
    result = story(B, PLACE, sent("hold"), LEAVES)
    assert where(result, "B") == where(result, "B", "7:30") != FARM


def test_a_new_order_ends_its_wait(story):
    halt = "orders: {stay: {to: B, do: hold, sent: 7:00}}"
    result = story(B, PLACE, OBJECTIVE, sent("hold"), halt, LEAVES)
    assert where(result, "B") == where(result, "B", "7:30") != FARM
