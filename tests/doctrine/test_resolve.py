"""A commander who plainly has the men does not let the day go by."""

from dataclasses import replace

import pytest

from battlesim.core.measures import HOUR, MINUTE
from battlesim.core.orders import Place, Task
from battlesim.core.setup import Event, Objective, Staff
from tests.doctrine.staffs import FARM, blue, decisions, farm, general, red, story, where
from tests.support import ground, headquarters, order, records

VILLAGE = ground(("village", "POLYGON ((-150 -150, 150 -150, 150 150, -150 150, -150 -150))"))


def brigades(many, y, arm="infantry", men=2400):
    return [blue(f"B{n}", (n * 500 - 500, y), arm, men) for n in range(many)]


def assaults(result):
    return decisions(result, "to 1 against")


@pytest.mark.parametrize("rules", ["division-commander", "calibrated"])
def test_three_to_one_does_not_wait_all_day_before_a_village(rules):
    forces = [general((0, -3300)), *brigades(3, -3000), red("R", FARM, men=2400)]
    result = story(forces, turns=60, map=VILLAGE, rules=rules, **farm("red"))
    assert assaults(result)[0].t < 5 * HOUR


def test_heavy_horse_do_not_wait_all_day_before_weaker_horse():
    enemy = [red(f"R{n}", (n * 500, 0), "light_cavalry", 800) for n in range(2)]
    forces = [general((0, -5300)), *brigades(4, -5000, "heavy_cavalry", 1000), *enemy]
    assert assaults(story(forces, turns=60, **farm("red")))[0].t < 5 * HOUR


def test_the_last_attack_allows_for_the_time_that_its_orders_take():
    def ordered(**staff):
        chief = general((0, -1700))
        chief = replace(chief, staff=replace(chief.staff, **staff))
        forces = [chief, *brigades(2, -1400), red("R", FARM, men=2500)]
        result = story(forces, turns=48, map=VILLAGE, rules="chit-pull", **farm("red"))
        return assaults(result)[0].t

    assert ordered() - ordered(order_delay=HOUR) == pytest.approx(HOUR, abs=10 * MINUTE)


def test_no_assault_is_ordered_that_night_would_overtake():
    forces = [general((0, -1700)), *brigades(4, -1400), red("R", FARM)]

    def ordered(start):
        day = {"start": start, "daylight": (6 * HOUR, 18 * HOUR)}
        return assaults(story(forces, turns=120, rules="chit-pull", **day, **farm("red")))[0].t

    assert ordered(12 * HOUR) < HOUR
    assert ordered(18 * HOUR + 20 * MINUTE) > 10 * HOUR


def past_a_rearguard(men, rules):
    """Five battles in which the farm lies 8 km behind two enemy brigades."""
    guns = blue("Guns", (0, -10_700), "foot_artillery", 240, guns=12)
    rearguard = [red(f"R{n}", (n * 500, -8000), men=men) for n in range(2)]
    forces = [general((0, -10_800)), *brigades(4, -10_500), guns, *rearguard]
    road = ground(("road", "LINESTRING (0 -20000, 0 5000)"))
    return [story(forces, turns=72, rules=rules, seed=n, map=road, **farm("red")) for n in range(5)]


def test_four_to_one_does_not_cannonade_a_rearguard_all_day_and_then_marches_on():
    results = past_a_rearguard(1200, "calibrated")
    assert all(assaults(result)[0].t < 3 * HOUR for result in results)
    come_up = [where(result, f"B{n}")[1] > -2500 for result in results for n in range(4)]
    assert sum(come_up) > len(come_up) / 2


def test_guns_do_not_lead_a_long_approach():
    for result in past_a_rearguard(2400, "division-commander"):
        van = -10_500
        for move in records(result, "move"):
            if move.unit.startswith("B"):
                van = max(van, move.y)
            assert move.unit != "Guns" or move.y < van + 500


def test_the_main_body_goes_for_the_objective_at_which_a_flank_march_ends():
    wing = [headquarters("Wing", "blue", (5000, -2500), parent="blue HQ", staff=Staff())]
    wing += [blue(f"W{n}", (5000 + n * 300, -2300), parent="Wing") for n in range(3)]
    forces = [general((0, -2800)), *brigades(2, -2500), *wing, red("R", FARM)]
    round_ = order("Wing", "march", (4000, 4000), then=Task("advance", Place(FARM, "Farm")))
    assert decisions(story(forces, [round_], turns=6, **farm("red")), to="B0")


def divisions(many, each, y):
    """Side by side, each under a general of its own."""
    forces = []
    for d in range(many):
        x = d * 1500 - 1500
        forces.append(general((x, y - 400), name=f"D{d}", parent="blue HQ"))
        forces += [blue(f"D{d}B{n}", (x + n * 500, y), parent=f"D{d}") for n in range(each)]
    return forces


def test_divisions_that_are_sent_in_together_do_not_each_wait_for_odds_of_their_own():
    enemy = [red(f"R{n}", (n * 500 - 500, 0)) for n in range(3)]
    forces = [general((0, -5000)), *divisions(3, 2, -4000), *enemy]
    result = story(forces, turns=60, rules="calibrated", **farm("red"))
    assert records(result, "melee")[0].t < 5 * HOUR


def test_one_who_is_behind_on_points_goes_on_to_the_next_objective():
    spots = {"West": (-2500, 0), "Centre": FARM, "East": (2500, 0)}
    enemy = [red(name, at) for name, at in spots.items()] + [red("Near", (-500, 1300), men=800)]
    objectives = [Objective(f"{name} farm", at, held_by="red") for name, at in spots.items()]
    forces = [general((0, -5000)), *divisions(3, 3, -4000), *enemy]
    result = story(forces, turns=60, rules="chit-pull", objectives=tuple(objectives))
    assert result.winner == "blue"


def test_a_raid_does_not_draw_the_whole_army_off_a_threatened_objective():
    depot = (0, -5000)
    objectives = Objective("Farm", FARM, held_by="blue"), Objective("Depot", depot, 2, "blue")
    front = [general((0, -400), name="Front", parent="blue HQ")]
    front += [blue(f"F{n}", (n * 400 - 400, 0), parent="Front") for n in range(3)]
    enemy = [red("Raiders", depot, "light_cavalry", 600), red("R", (0, 1400))]
    forces = [general((0, -3400)), *front, *divisions(1, 3, -3500), *enemy]
    result = story(forces, turns=18, rules="chit-pull", objectives=objectives)
    assert decisions(result, "Depot", to="D0")
    assert not decisions(result, "Depot", to="Front")


def test_engineers_mend_the_only_bridge():
    sappers = blue("Sappers", (0, -4200), "engineers", 400)
    forces = [general((0, -4400)), *brigades(3, -4000), sappers, red("R", FARM)]
    river = ground(
        ("river", "LINESTRING (-40000 -1500, 40000 -1500)"), ("bridge", "POINT (0 -1500)", "Bridge")
    )
    blown = (Event("blown", 10 * MINUTE, "destroy", "Bridge"),)
    result = story(forces, turns=72, map=river, events=blown, **farm("red"))
    assert len(decisions(result, "the river bars the way", to="Sappers")) == 1
    assert result.objectives == {"Farm": "blue"}


def test_a_division_is_left_to_finish_its_bridge():
    sappers = blue("Sappers", (0, -5700), "engineers", 400, parent="D0")
    enemy = [red("R0", FARM), red("R1", (500, 0))]
    forces = [general((0, -6000)), *divisions(2, 3, -5500), sappers, *enemy]
    river = ground(("river", "LINESTRING (-40000 -2500, 40000 -2500)"))
    result = story(forces, turns=72, map=river, **farm("red"))
    assert result.objectives == {"Farm": "blue"}
