"""What a commander does about the enemy, one behaviour a story."""

from math import dist

import pytest

from battlesim.core.measures import HOUR, MINUTE
from battlesim.core.setup import Staff
from tests.doctrine.staffs import (
    FARM,
    battle,
    blue,
    decisions,
    farm,
    general,
    red,
    story,
    where,
)
from tests.support import fight, headquarters, order, records


def two_posts_attacked(doctrine="balanced"):
    forces = [
        general((0, -700), doctrine),
        blue("Left", (-1000, 0)),
        blue("Right", (1000, 0)),
        blue("Reserve", (0, -600)),
        red("Few", (-1000, 380), men=1700),
        red("Many", (1000, 380), men=2600),
    ]
    orders = [order("Left", "hold"), order("Right", "hold"), order("Reserve", "reserve")]
    return battle(forces, orders, turns=6)


def test_the_reserve_goes_where_the_need_is_greatest():
    result = fight(two_posts_attacked(), rules="division-commander")
    first = decisions(result, to="Reserve")[0]
    assert "Right" in first.reason
    assert where(result, "Reserve")[0] > 300


def test_no_reserve_is_spent_on_a_weak_attack():
    forces = [
        general(),
        blue("Line", FARM),
        blue("Reserve", (0, -600)),
        red("Few", (0, 380), men=800),
    ]
    result = story(forces, [order("Line", "hold"), order("Reserve", "reserve")], turns=4)
    assert records(result, "fire", unit="Line")
    assert not decisions(result)


def a_long_firefight(doctrine="balanced"):
    forces = [
        general(doctrine=doctrine),
        blue("Line", FARM, men=2400, quality="elite"),
        blue("Fresh", (350, -250)),
        red("Guard", (0, 390), men=3200, quality="good"),
    ]
    orders = [order("Fresh", "reserve"), order("Line", "reserve")]
    return battle(forces, orders, turns=18)


def test_a_shaken_brigade_is_relieved_and_drawn_back():
    for seed in range(6):
        result = fight(a_long_firefight(), rules="division-commander", seed=seed)
        if drawn := decisions(result, "Fresh has relieved it", to="Line"):
            shaken = records(result, "status", unit="Line")[0]
            assert shaken.t <= drawn[0].t >= decisions(result, to="Fresh")[0].t
            assert min(move.y for move in records(result, "move", unit="Line")) < -600
            return
    pytest.fail("in six battles, nobody was relieved")


def test_fresh_troops_go_to_a_brigade_that_is_shaken_by_a_smaller_enemy():
    forces = [
        general(),
        blue("Line", FARM, men=3000, quality="militia"),
        blue("Fresh", (300, -700)),
        red("Guard", (0, 340), quality="elite"),
    ]
    result = story(forces, [order("Line", "hold"), order("Fresh", "reserve")], turns=8)
    (relief,) = decisions(result, "to relieve Line", to="Fresh")
    assert relief.t >= records(result, "status", unit="Line", status="shaken")[0].t


def a_turning_movement(doctrine="balanced"):
    forces = [
        general((0, -500), doctrine),
        blue("Left", (-300, 0)),
        blue("Right", FARM),
        blue("Reserve", (-100, -600)),
        *(red(f"Front {n}", (n * 300 - 400, 1500)) for n in range(3)),
        red("Turning", (2600, -100)),
    ]
    orders = [order(name, "hold") for name in ("Left", "Right")]
    orders += [order("Reserve", "reserve"), order("Turning", "hold", (1000, -100))]
    return battle(forces, orders, turns=9)


def test_a_threatened_flank_is_guarded_once():
    result = fight(a_turning_movement(), rules="division-commander")
    assert [d.to for d in decisions(result, "Turning threatens the flank")] == ["Reserve"]
    assert 200 < where(result, "Reserve")[0] < 700


def test_a_lost_objective_is_counter_attacked():
    forces = [
        general((0, -1500)),
        *(blue(f"B{n}", (n * 300 - 300, -1300)) for n in range(3)),
        red("Raiders", FARM, men=1000),
    ]
    result = story(forces, turns=30, **farm("blue"))
    assert [record.side for record in records(result, "objective")] == ["blue", "red", "blue"]
    assert decisions(result, "retake Farm")


def a_rout(doctrine="balanced"):
    forces = [
        general(doctrine=doctrine),
        blue("Line", FARM, men=3000, quality="elite"),
        blue("Horse", (900, -300), "light_cavalry", 800),
        red("Levy", (0, 190), men=2400, quality="militia"),
    ]
    return battle(forces, [order("Line", "hold"), order("Horse", "reserve")], turns=9)


@pytest.mark.parametrize(("doctrine", "pursues"), [("balanced", True), ("cautious", False)])
def test_cavalry_pursue_unless_he_is_cautious(doctrine, pursues):
    result = fight(a_rout(doctrine), rules="division-commander")
    assert {"routing", "spent"} & {r.status for r in records(result, "status", unit="Levy")}
    assert bool(decisions(result, "to pursue Levy", to="Horse")) == pursues


def distant_guns(doctrine="balanced", leader="good", orders=()):
    forces = [
        headquarters("blue HQ", "blue", (0, -900)),
        blue("Guns", FARM, "foot_artillery", 120, guns=8),
        red("Target", (0, 1000), men=6000),
        general((9000, -300), doctrine, "Wing", parent="blue HQ", leader=leader),
        blue("Detached", (9000, 0), parent="Wing"),
    ]
    return battle(forces, orders, turns=18)


@pytest.mark.parametrize(
    ("doctrine", "leader", "marches"),
    [
        ("balanced", "good", True),
        ("balanced", "average", False),
        ("aggressive", "average", True),
        ("cautious", "excellent", False),
    ],
)
def test_the_bold_march_to_the_guns(doctrine, leader, marches):
    result = fight(distant_guns(doctrine, leader))
    assert len(decisions(result, "has heard them", to="Wing")) == marches
    assert (dist(where(result, "Detached"), FARM) < 6000) == marches


def a_disaster(doctrine="balanced", orders=()):
    forces = [
        general((0, -700), doctrine),
        blue("Van", FARM, quality="militia"),
        blue("Rest", (0, -600), "light_cavalry", 600),
        *(red(f"R{n}", (n * 330 - 330, 190), men=2600, quality="good") for n in range(3)),
    ]
    return battle(forces, orders, turns=12)


def test_a_beaten_commander_withdraws_and_stays_away():
    result = fight(a_disaster(), rules="division-commander")
    (resolve,) = decisions(result, "he is beaten")
    assert (resolve.to, resolve.do) == ("blue HQ", "withdraw")
    assert where(result, "Rest")[1] < -1500
    assert not [decision for decision in decisions(result) if decision.t > resolve.t]


def test_a_decision_carries_the_age_of_its_news():
    slow = Staff(doctrine="scripted", report_delay=HOUR, courier_spread=0, courier_loss=0)
    forces = [
        general((0, -7000)),
        blue("Picket", (0, -1500), men=300, staff=slow),
        blue("Main body", (0, -6800), men=6000),
        red("Column", FARM, men=1000),
    ]
    first = decisions(story(forces), to="Main body")[0]
    # The picket saw the column at the start, and its rider took 5.5 km and the hour's delay.
    assert first.news_age == first.t > HOUR + 25 * MINUTE


def test_an_order_that_went_astray_is_sent_once_more():
    careless = Staff(staff_time=0, courier_loss=1)
    forces = [headquarters("blue HQ", "blue", (0, -3500), staff=careless), blue("A", (0, -3000))]
    result = story(forces, turns=30, **farm())
    assert [d.reason for d in decisions(result)] == [
        "to occupy Farm",
        "the first copy has had no answer",
    ]
