"""An order is a mission: what `hold`, `advance` and `support` ask of a whole command."""

from dataclasses import replace
from math import dist

import pytest

from battlesim.core.measures import HOUR
from battlesim.core.orders import Place, Task
from battlesim.core.setup import Objective
from battlesim.doctrine.mission import Mission
from battlesim.doctrine.situation import Situation
from tests.doctrine.staffs import (
    FARM,
    THINKING,
    VILLAGE,
    battle,
    blue,
    decisions,
    division,
    farm,
    fighters,
    general,
    mind,
    pictures,
    red,
    row,
    story,
    temper,
    trail,
    where,
)
from tests.support import advance, ground, order, records


def holders(result):
    return [record.side for record in records(result, "objective")]


# Hold


@pytest.mark.parametrize("rules", ["cohesion", "division-commander"])
@pytest.mark.parametrize("told", ["nobody", "the chief", "the chief, with a place", "each general"])
def test_twelve_brigades_keep_their_post_from_three(told, rules):
    places = {"Front": FARM, "Left": (-1300, -300), "Right": (1300, -300), "Rear": (0, -900)}
    forces = [general((0, -1300)), *(f for n, at in places.items() for f in division(n, at, 3))]
    enemy = row("R", (0, 1800), 3, red, quality="good")
    orders = [advance(each.name, FARM) for each in enemy]
    orders += {
        "nobody": [],
        "the chief": [order("blue HQ", "hold")],
        "the chief, with a place": [order("blue HQ", "hold", FARM)],
        "each general": [order(name, "hold") for name in places],
    }[told]
    for seed in range(3):
        result = story([*forces, *enemy], orders, turns=36, rules=rules, seed=seed, **farm("blue"))
        assert result.objectives == {"Farm": "blue"}


@pytest.mark.parametrize("doctrine", ["scripted", *THINKING])
def test_a_command_that_holds_fights_with_more_than_the_brigade_that_is_attacked(doctrine):
    forces = [general((0, -800), doctrine), *row("B", (0, -500), 5, men=1500)]
    enemy = [red(f"R{n}", (0, 3000 + 400 * n), men=3000, quality="good") for n in range(2)]
    orders = [order("blue HQ", "hold", FARM), *(advance(each.name, FARM) for each in enemy)]
    result = story([*forces, *enemy], orders, turns=36, **farm("blue"))
    assert sum(name.startswith("B") for name in fighters(result)) >= 3


@pytest.mark.parametrize("doctrine", THINKING)
@pytest.mark.parametrize("told", [False, True])
def test_lost_ground_is_retaken(doctrine, told):
    forces = [general((0, -1500), doctrine), *row("B", (0, -1300), 3), red("R", FARM, men=1000)]
    result = story(forces, [order("blue HQ", "hold", FARM)] * told, turns=30, **farm("blue"))
    assert holders(result) == ["blue", "red", "blue"]


def test_one_who_holds_does_not_go_off_after_another_objective():
    objectives = Objective("Farm", FARM, held_by="blue"), Objective("Mill", (4000, 0), 5)
    forces = [general(), *row("B", FARM, 3)]
    assert story(forces, objectives=objectives, turns=24).objectives["Mill"] == "blue"
    held = story(forces, [order("blue HQ", "hold")], objectives=objectives, turns=24)
    assert held.objectives == {"Farm": "blue", "Mill": None}


# Advance


@pytest.mark.parametrize("doctrine", ["scripted", "balanced"])
@pytest.mark.parametrize("brigades", [1, 2, 4, 7])
@pytest.mark.parametrize("holder", [None, "red"])
def test_a_division_that_is_sent_to_an_empty_objective_reaches_it(doctrine, brigades, holder):
    """An enemy stands in sight, beyond the objective and to one side."""
    forces = [general((0, -4500), doctrine), *division("D", (300, -3500), brigades, doctrine)]
    forces += [blue("Guns", (0, -4000), "foot_artillery", 120, guns=8, parent="D")]
    forces += [red("Onlooker", (700, 1100), men=4000)]
    result = story(forces, [advance("D", FARM)], turns=21, **farm(holder))
    assert result.objectives == {"Farm": "blue"}


@pytest.mark.parametrize("doctrine", ["scripted", "balanced"])
def test_a_division_that_has_won_one_place_goes_on_to_the_next(doctrine):
    forces = [general((0, -5500), doctrine), *division("D", (0, -4500), 4, doctrine)]
    onward = advance("D", (0, -2500), then=Task("advance", Place(FARM, "Farm")))
    result = story([*forces, red("R", (0, -2500), men=1500)], [onward], turns=36, **farm("red"))
    assert result.objectives == {"Farm": "blue"}


@pytest.mark.parametrize("told", [False, True])
def test_57_000_men_take_a_village_from_17_000(told):
    forces = [general((0, -4200))]
    for n in range(6):
        forces += division(f"D{n}", (n % 3 * 1400 - 1400, -2500 - n // 3 * 900), 4, men=2375)
    forces += [*row("R", FARM, 5, red, men=2125), *row("Second", (0, 450), 3, red, men=2125)]
    orders = [advance("blue HQ", FARM)] * told
    for seed in range(3):
        result = story(forces, orders, turns=48, seed=seed, map=ground(VILLAGE), **farm("red"))
        assert result.objectives == {"Farm": "blue"}


@pytest.mark.parametrize("to", ["A", "blue HQ"])
def test_a_written_attack_is_made_whatever_the_odds(to):
    forces = [general((0, -2000)), blue("A", (0, -1500), men=1500), red("R", FARM, men=6000)]
    assert not decisions(story(forces, **farm("red")), do="advance")
    result = story(forces, [advance(to, FARM)], **farm("red"))
    assert "A" in fighters(result)
    assert not decisions(result, do="withdraw")


# Support


def supported(*orders, enemy=(), turns=30):
    forces = [general((0, -2500), "scripted"), blue("Leader", (0, -1500), men=1500)]
    forces += [blue("Second", (0, -2000), men=4000), *enemy]
    return story(forces, [order("Second", "support", "Leader"), *orders], turns=turns)


def test_a_support_follows_its_leaders_attack():
    result = supported(advance("Leader", FARM))
    assert dist(where(result, "Second"), FARM) < 600


def test_a_support_ends_with_its_leaders_attack():
    elsewhere = order("Leader", "march", (6000, 0), sent=2 * HOUR)
    result = supported(advance("Leader", FARM), elsewhere)
    assert where(result, "Leader")[0] > 4000
    assert dist(where(result, "Second"), FARM) < 600


def test_a_support_does_not_follow_a_leader_who_withdraws():
    back = order("Leader", "withdraw", (0, -9000), sent=HOUR // 2)
    result = supported(advance("Leader", (0, 5000)), back)
    assert where(result, "Leader")[1] < -5000
    assert min(y for _, y in trail(result, "Second")) >= -2000


def test_a_support_takes_up_the_attack_of_a_leader_who_is_beaten():
    forces = [general((0, -2500), "scripted"), red("R", FARM, men=2400, quality="good")]
    forces += [blue("Leader", (0, -700), men=400, quality="militia")]
    forces += [blue("Second", (0, -2500), men=6000, quality="elite")]
    orders = [advance("Leader", FARM), order("Second", "support", "Leader")]
    result = story(forces, orders, turns=30, **farm("red"))
    assert records(result, "status", unit="Leader")
    assert result.objectives == {"Farm": "blue"}


def test_guns_do_not_take_up_the_attack_of_a_leader_who_is_beaten():
    forces = [general((0, -2500), "scripted"), red("R", FARM, men=2400, quality="good")]
    forces += [blue("Leader", (0, -100), men=300, quality="militia")]
    forces += [blue("Guns", (0, -2500), "horse_artillery", 90, guns=6)]
    result = story(forces, [advance("Leader", (0, 3000)), order("Guns", "support", "Leader")])
    broke = records(result, "status", unit="Leader", status="routing")[0].t
    assert where(result, "Guns") == pytest.approx(where(result, "Guns", broke), abs=60)


def test_what_follows_a_support_begins_when_the_attack_is_over():
    forces = [general((0, -2500), "scripted"), blue("Leader", (0, -1500)), blue("B", (0, -2000))]
    then = order("B", "support", "Leader", then=Task("march", Place((3000, 0))))
    result = story(forces, [advance("Leader", FARM), then], turns=24)
    assert where(result, "B") == pytest.approx((3000, 0), abs=20)


# Stopping short


def test_a_unit_that_stops_short_of_its_goal_says_why():
    forces = [general((0, -2500), "scripted"), blue("A", (0, -2000)), red("R", FARM)]
    barred = story(forces, [order("A", "march", FARM)])
    (halt,) = records(barred, "halted", unit="A")
    assert (halt.by, halt.metres) == ("R", round(dist(where(barred, "A"), FARM)))
    assert "enemy" in halt.reason
    river = ground(("river", "LINESTRING (-90000 -1000, 90000 -1000)"))
    (halt,) = records(story(forces[:2], [advance("A", FARM)], map=river), "halted", unit="A")
    assert "water" in halt.reason
    assert not records(story(forces[:2], [advance("A", FARM)]), "halted")


@pytest.mark.parametrize(("men", "is_crowded"), [(1000, False), (4000, True)])
def test_those_for_whom_a_captured_place_has_no_room_form_up_outside_it(men, is_crowded):
    forces = [general((0, -1800)), *row("B", (0, -1200), 4, men=men)]
    orders = [advance(each.name, FARM) for each in forces[1:]]
    result = story(forces, orders, turns=24, **farm())
    moved = {each.to for each in decisions(result, "has no room for more")}
    assert bool(moved) == is_crowded
    assert all(dist(where(result, name), FARM) > 500 for name in moved)
    assert min(dist(where(result, each.name), FARM) for each in forces[1:]) < 150


def test_a_general_whose_only_command_is_scattered_can_still_hold():
    parts = [blue(f"D {n}", (x, 0), parent="D") for n, x in enumerate((-4000, 4000))]
    forces = [general(), general((0, -500), name="D", parent="blue HQ"), *parts]
    result = story(forces, [order("blue HQ", "hold")], turns=6)
    assert result.turns == 6
    assert not records(result, "status", status="routing")


@pytest.mark.parametrize("do", ["march", "withdraw"])
def test_a_general_who_has_come_to_the_end_of_a_movement_is_free_to_defend_himself(do):
    task = Task(do, Place((0, -600)))
    made = battle([general(), *division("Left", FARM)], [order("Left", do, (0, -600))])
    situation = Situation(pictures(made, "Left")[-1], temper())
    assert Mission(task).front(situation).role == "idle"


def test_a_general_who_renews_an_attack_on_a_named_enemy_still_names_him():
    forces = [general((0, -1800)), blue("Horse", (0, -1500), "light_cavalry"), red("R", FARM)]
    picture = pictures(battle(forces, [advance("blue HQ", "R")]))[0]
    chief = mind()
    chief.pass_down(picture, picture.mission)
    idle = [replace(b, task=None, settled=True, by="nobody") for b in picture.subordinates]
    (decision,) = chief.decide(replace(picture, subordinates=idle))
    assert decision.task.target == "R"
