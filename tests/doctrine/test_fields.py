"""Fields apart: who stays, who goes to the guns, and how far a `sector` lets him."""

from dataclasses import replace
from math import dist

import pytest

import battlesim
from battlesim.core.measures import HOUR
from battlesim.core.setup import Objective, Sector
from battlesim.extend import Decision, Place, Scripted, Task
from tests.doctrine.staffs import (
    FARM,
    THINKING,
    battle,
    blue,
    decisions,
    division,
    farm,
    fighters,
    fought,
    general,
    led_by,
    red,
    row,
    sent_to,
    story,
    trail,
    where,
)
from tests.doctrine.stories import EAST, distant_guns, two_fields
from tests.engine.stage import scenario_data, write
from tests.support import advance, order, records


@pytest.mark.parametrize("doctrine", THINKING)
@pytest.mark.parametrize("rules", ["cohesion", "calibrated"])
def test_nobody_is_sent_from_one_fight_to_another_25_km_off(doctrine, rules):
    made = two_fields(doctrine)
    result = fought(made, rules)
    fought_by = {name.split()[0] for name in fighters(result)}
    assert "Detached" in fought_by
    assert "Garrison" in fought_by or doctrine == "cautious"
    for force in made.forces:
        if force.side == "blue":
            places = sent_to(result, force.name) + trail(result, force.name)
            assert all(abs(x - force.at[0]) < 8000 for x, _ in places), force.name


@pytest.mark.parametrize("doctrine", ["scripted", "balanced"])
def test_a_headquarters_stays_with_its_fight_though_most_of_its_men_are_elsewhere(doctrine):
    forces = [general((0, -2600), doctrine), *division("Here", (0, -2000), 4, doctrine)]
    forces += [*division("There", EAST, 5, doctrine), *row("R", FARM, 3, red)]
    forces += row("Other", (EAST[0], 1500), 5, red)
    orders = [advance("Here", FARM), advance("There", (EAST[0], 1500))]
    result = story(forces, orders, turns=42)
    last_shot = max(fire.t for fire in records(result, "fire") if fire.unit.startswith("Here"))
    over = min([last_shot, *(broke.t for broke in records(result, "broke", force="Here"))])
    assert fighters(result)["There 2"] + HOUR // 2 < over
    moves = records(result, "headquarters_moved", headquarters="blue HQ")
    assert all(dist((move.x, move.y), FARM) < 5000 for move in moves if move.t <= over)


def test_troops_on_a_quiet_field_are_called_to_the_other_if_they_can_come_in_time():
    def called(hours):
        objectives = (
            Objective("Farm", FARM, held_by="red"),
            Objective("Mill", (12_000, 0), 1, "blue"),
        )
        forces = [general((0, -2500)), blue("A", (0, -2000)), red("R", FARM, men=5000)]
        forces += division("Idle", (12_000, 0), 3)
        return sent_to(story(forces, turns=6 * hours, objectives=objectives), "Idle")

    assert dist(called(12)[0], FARM) < 3000
    assert not called(3)


@pytest.mark.parametrize(
    ("doctrine", "leader", "marches"),
    [
        ("balanced", "good", True),
        ("balanced", "poor", False),
        ("aggressive", "poor", True),
        ("cautious", "excellent", False),
    ],
)
def test_the_bold_march_to_the_guns(doctrine, leader, marches):
    result = fought(distant_guns(doctrine, leader))
    assert len(decisions(result, to="Wing")) == marches
    assert (dist(where(result, "Detached"), FARM) < 6000) == marches


def test_not_even_the_boldest_leaves_an_enemy_of_his_own_for_them():
    made = distant_guns("aggressive", "excellent")
    result = fought(replace(made, forces=(*made.forces, red("Before him", (9000, 1500)))))
    assert all(x > 6000 for x, _ in trail(result, "Detached"))


# Sectors

MILL = (4000, 0)
TWO_PLACES = Objective("Farm", FARM), Objective("Mill", MILL, 3)
ROUND_THE_FARM = Sector((0, -500), 2000)


@pytest.mark.parametrize("bounded", ["blue HQ", "D"])
def test_no_general_sends_troops_beyond_their_sector(bounded):
    def taken(sector):
        forces = [general((0, -2000)), *division("D", (0, -1500), 3)]
        forces = [replace(f, sector=sector) if f.name == bounded else f for f in forces]
        return story(forces, turns=30, objectives=TWO_PLACES).objectives

    assert taken(None)["Mill"] == "blue"
    assert taken(ROUND_THE_FARM) == {"Farm": "blue", "Mill": None}


def test_a_chief_gives_the_work_to_a_command_that_may_do_it():
    forces = [general((0, -2500)), *division("Near", (1200, -800), sector=ROUND_THE_FARM)]
    result = story([*forces, *division("Far", (-800, -1500))], turns=30, objectives=TWO_PLACES)
    assert result.objectives == {"Farm": "blue", "Mill": "blue"}
    assert all(x < 2300 for n in "01" for x, _ in trail(result, f"Near {n}"))


def test_a_sector_keeps_a_bold_general_from_the_guns():
    made = distant_guns("aggressive")
    sector = Sector((9000, 0), 2000)
    forces = tuple(replace(f, sector=sector) if f.name == "Wing" else f for f in made.forces)
    assert where(fought(replace(made, forces=forces)), "Detached") == (9000, 0)


def test_a_sector_bounds_a_doctrine_that_knows_nothing_of_it():
    class Rover(Scripted):
        def decide(self, picture):
            if not picture.now:
                yield Decision("A", Task("march", Place(MILL)))
                yield Decision("B", Task("march", Place(FARM), via=(MILL,)))
                yield Decision("C", Task("march", Place(FARM)))

    forces = [
        general(sector=ROUND_THE_FARM),
        *(blue(n, (0, -i * 400)) for i, n in enumerate("ABC")),
    ]
    assert [decision.to for decision in decisions(led_by(Rover, battle(forces)))] == ["C"]


@pytest.mark.parametrize("doctrine", ["scripted", "balanced"])
def test_a_written_order_goes_beyond_a_sector(doctrine):
    forces = [general((0, -2000), doctrine)]
    forces += division("D", (0, -1500), 2, doctrine, sector=ROUND_THE_FARM)
    result = story(forces, [order("D", "march", MILL, sent=HOUR)], turns=30)
    assert all(dist(where(result, f"D {n}"), MILL) < 600 for n in "01")


def test_a_sector_is_read_from_a_scenario(tmp_path):
    def holder(*more):
        text = """
        sides: {blue: {doctrine: balanced}}
        places: {Camp: [0, 1000], Mill: [0, 4500]}
        objectives: {Mill: {points: 1}}
        """
        return battlesim.run(write(tmp_path, scenario_data(text, *more))).objectives["Mill"]

    assert holder("forces: {Blue HQ: {sector: {at: Camp, within: 4 km}}}") == "blue"
    assert holder("forces: {Blue HQ: {sector: {at: Camp, within: 2 km}}}") is None


def test_a_defender_is_not_drawn_out_of_his_sector_by_a_weak_enemy():
    forces = [
        general(sector=Sector(FARM, 1000)),
        *row("B", FARM, 3),
        red("Bait", (0, 1800), men=500),
    ]
    result = story(forces, **farm("blue"))
    assert all(dist(at, FARM) <= 1000 for n in range(3) for at in trail(result, f"B {n}"))
