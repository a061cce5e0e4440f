"""A chief with whole corps to handle: wings, guards, reinforcements and allies."""

from dataclasses import replace
from math import dist

import pytest

from battlesim.core.measures import HOUR, MINUTE
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Sighting
from battlesim.core.setup import Arrival, Objective
from battlesim.doctrine.situation import Situation
from tests.doctrine.staffs import (
    FARM,
    battle,
    blue,
    decisions,
    division,
    farm,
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
from tests.support import advance, order


def corps(name, at, **more):
    """Two divisions of two brigades, side by side."""
    x, y = at
    forces = [general((x, y - 500), name=name, parent="blue HQ", **more)]
    for letter, dx in ("a", -350), ("b", 350):
        forces += division(name + letter, (x + dx, y), parent=name, men=2500)
    return forces


def three_places(holder):
    spots = {"West": (-2300, 0), "Farm": FARM, "East": (2300, 0)}
    return tuple(Objective(name, at, held_by=holder) for name, at in spots.items())


def army(many, y=-3000):
    forces = [general((0, y - 1000))]
    for n in range(many):
        forces += corps(f"C{n}", (1700 * (n - (many - 1) / 2), y))
    return forces


def test_the_wings_of_one_attack_are_not_taken_for_attacks_on_the_places_that_they_pass():
    enemy = [each for x in (-2300, 0, 2300) for each in row(f"R{x}", (x, 0), 3, red, men=2500)]
    result = story([*army(3), *enemy], turns=12, objectives=three_places("red"))
    assert len({each.reason for each in decisions(result, headquarters="blue HQ")}) == 1
    assert len(decisions(result, "to take", headquarters="blue HQ")) > 1


def test_corps_that_a_line_has_no_room_for_make_a_second():
    forces = [replace(each, men=4000) if each.men else each for each in army(5)]
    result = story([*forces, *row("R", FARM, 7, red, men=5000)], turns=36, **farm("red"))
    orders = [each.do for each in decisions(result, "to take Farm") if each.t < 600]
    assert orders.count("advance") <= 3
    assert "support" in orders


def test_a_wing_that_has_won_its_own_ground_turns_in_on_the_objective():
    forces = [general((0, -3000), "scripted"), *corps("Wing", (1700, 0)), red("R", FARM)]
    picture = pictures(battle(forces, turns=60, **farm("red")), "Wing")[0]

    def goes_for_the_farm(task):
        wing = mind()
        wing.pass_down(replace(picture, mission=task), task)
        decided = wing.decide(replace(picture, mission=task))
        return any("to take Farm" in each.reason for each in decided)

    own_ground = Task("advance", Place((1700, 0)))
    assert not goes_for_the_farm(own_ground)
    assert goes_for_the_farm(replace(own_ground, objective=FARM))


def test_a_corps_on_a_quiet_objective_leaves_a_division_there_and_sends_the_other():
    forces = [general((-1000, -900)), *corps("Left", (-2300, 0)), *corps("Right", (2300, 0))]
    forces += [*row("R", (-2300, 1500), 5, red, men=3000), red("Picket", (2300, 2800), men=500)]
    orders = [advance(f"R {n}", (320 * n - 2940, -100)) for n in range(5)]
    result = story(forces, orders, turns=27, objectives=three_places("blue")[::2])
    went = [where(result, f"Right{letter} 0")[0] < 1000 for letter in "ab"]
    assert sorted(went) == [False, True]


def a_late_corps(*orders, guns_at=None):
    late = [replace(each, arrives=Arrival(HOUR)) for each in corps("Late", (0, -14_000))]
    guns = blue("Guns", (500, 0), "foot_artillery", 200, guns=8)
    forces = [general((0, -900), "scripted"), *row("B", FARM, 2), guns, *late]
    forces.append(red("R", (0, 900), arrives=guns_at))
    return story(forces, orders, turns=60, **farm("blue"))


def test_a_corps_that_comes_on_with_no_orders_marches_to_the_guns():
    result = a_late_corps()
    (own,) = decisions(result, "hears the guns")
    assert (own.headquarters, own.t <= HOUR + 40 * MINUTE) == ("Late", True)
    assert dist(where(result, "Latea 0"), FARM) < 4000


@pytest.mark.parametrize("to", ["Late", "blue HQ"])
def test_but_nobody_in_it_makes_good_a_written_order_that_is_lost(to):
    result = a_late_corps(
        order(to, "march", (0, -2500), sent=0, lost=True), guns_at=Arrival(3 * HOUR)
    )
    assert where(result, "Latea 0")[1] == -14_000


def test_the_guard_does_not_lead_a_march_on_an_enemy_who_is_yet_to_be_seen():
    guard = [replace(each, quality="elite") for each in division("Guard", (0, -3400))]
    result = story([*army(3), *guard], turns=60, objectives=three_places(None))
    first_hour = [each for each in decisions(result, headquarters="blue HQ") if each.t < HOUR]
    assert {each.to for each in first_hour if each.do == "advance"} == {"C0", "C1", "C2"}
    assert max(y for _, y in trail(result, "Guard 0")[:6]) < -1000


@pytest.mark.parametrize("is_pressed", [False, True])
def test_a_chief_falls_on_the_enemy_who_is_at_grips_with_his_ally(is_pressed):
    picture = pictures(battle(army(2), turns=60, **farm("blue")))[0]
    ally = Sighting("Ally", "foot", 6000, 0, 0, 0, "steady", picture.now)
    enemy = Sighting("R", "foot", 9000, 0, 0, 200, "steady", picture.now, engaged=is_pressed)
    decided = mind().decide(replace(picture, allies=[ally], enemies=[enemy]))
    assert any("the enemy before Farm" in each.reason for each in decided) == is_pressed


def test_those_whom_he_sends_there_count_as_attacking():
    picture = pictures(battle(army(2), turns=60, **farm("blue")))[0]
    ally = Sighting("Ally", "foot", 6000, 0, 0, 0, "steady", picture.now)
    enemy = Sighting("R", "foot", 9000, 0, 0, 200, "steady", picture.now, engaged=True)
    picture = replace(picture, allies=[ally], enemies=[enemy])
    sent = {each.to: each.task for each in mind().decide(picture)}
    bodies = [
        replace(body, task=sent[body.name], by="himself", settled=False)
        for body in picture.subordinates
    ]
    situation = Situation(replace(picture, subordinates=bodies), temper())
    assert all(map(situation.is_attacking, bodies))


@pytest.mark.parametrize("men", [150, 9000])
def test_a_chief_follows_up_a_victory_of_which_he_has_only_late_news(men):
    forces = [general((0, -900)), *row("B", FARM, 3), blue("Horse", (0, -1500), "light_cavalry")]
    picture = pictures(battle(forces, turns=60, **farm("blue")))[-1]
    going = Sighting("R", "foot", men, 0, 0, 2500, "shaken", picture.now - HOUR, retreating=True)
    decided = mind().decide(replace(picture, enemies=[going]))
    assert (("Horse", "R") in [(each.to, each.task.target) for each in decided]) == (men > 150)
