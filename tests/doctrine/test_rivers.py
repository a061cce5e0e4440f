"""An attack turns a river line by an open crossing, and a defence guards its crossings."""

import pytest

from battlesim.core.measures import HOUR
from tests.doctrine.staffs import (
    FARM,
    blue,
    decisions,
    division,
    farm,
    general,
    red,
    row,
    story,
    trail,
    where,
)
from tests.support import advance, ground, order, records


def river(*bridges_x):
    """It runs east and west, just south of the farm."""
    bridges = (("bridge", f"POINT ({x} -300)", f"Bridge {x}") for x in bridges_x)
    return ground(("river", "LINESTRING (-20000 -300, 20000 -300)"), *bridges)


def attack(*others, bridges=(0, 2500), turns=54, leader="average", **written):
    forces = [general((0, -2400), leader=leader), *row("B", (0, -2000), 5), *others]
    forces += row("R", FARM, 2, red)
    orders = [advance("blue HQ", FARM, **written)]
    return story(forces, orders, turns=turns, map=river(*bridges), **farm("red"))


def gone_round(result):
    names = (f"B {n}" for n in range(5))
    return [name for name in names if any(x > 2000 for x, _ in trail(result, name))]


def test_the_nearer_wing_goes_round_by_an_open_bridge_while_the_rest_wait_for_it():
    result = attack()
    assert gone_round(result) == ["B 2", "B 3", "B 4"]
    assert where(result, "B 0", HOUR) == where(result, "B 0", 0)
    assert result.objectives == {"Farm": "blue"}
    assert records(result, "fire", unit="B 0") or records(result, "fire", unit="B 1")


@pytest.mark.parametrize(
    "more",
    [
        {"bridges": (0, 9000)},
        {"turns": 18},
        {"leader": "poor"},
        {"binding": True},
        {"via": ((0, -900),)},
    ],
)
def test_it_does_not_if_that_is_far_or_it_is_late_or_he_is_poor_or_has_no_choice(more):
    assert not gone_round(attack(**more))


def test_nor_if_that_bridge_is_barred_too():
    assert not gone_round(attack(red("Guard", (2500, 0))))


def defence(enemy_at, brigades=4):
    forces = [general((0, 500)), *row("B", FARM, brigades, facing=180), *row("R", enemy_at, 4, red)]
    return story(forces, turns=12, map=river(0, 2500), **farm("blue"))


def test_a_defence_posts_its_nearest_brigade_square_behind_an_open_bridge():
    result = defence((0, -2200))
    assert [each.to for each in decisions(result, "turn the river")] == ["B 3"]
    assert where(result, "B 3") == pytest.approx((2500, 0), abs=60)


@pytest.mark.parametrize(
    ("enemy_at", "brigades"), [((0, 2200), 4), ((0, -9000), 4), ((1500, -800), 4), ((0, -2200), 2)]
)
def test_but_not_if_no_enemy_could_use_it_or_he_would_be_there_first_or_too_few_would_stay(
    enemy_at, brigades
):
    assert not decisions(defence(enemy_at, brigades), "turn the river")


def test_a_chief_calls_in_an_idle_brigade_unless_it_guards_a_bridge():
    def is_called_in(bridge_x):
        forces = [general((0, 500)), *division("Main", FARM, 3, doctrine="scripted")]
        forces += [blue("Guard", (3000, 0)), *row("R", (1000, -2500), 4, red)]
        result = story(
            forces, [order("Main", "hold")], turns=36, map=river(bridge_x), **farm("blue")
        )
        return bool(decisions(result, "in reserve", to="Guard"))

    assert is_called_in(0)
    assert not is_called_in(3000)
