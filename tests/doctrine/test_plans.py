"""With objectives and no orders, a chief plans and fights his own battle."""

from collections import Counter
from dataclasses import replace
from math import dist

import pytest

from battlesim.core.measures import HOUR, MINUTE
from battlesim.core.orders import Place
from battlesim.core.setup import Arrival, Event, Objective, Side
from battlesim.doctrine.desk import Desk
from battlesim.doctrine.fronts import chiefs_fronts
from battlesim.doctrine.gathering import close_up
from battlesim.doctrine.situation import Situation
from battlesim.scenario import library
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
    fought,
    general,
    mind,
    orders_to,
    pictures,
    red,
    row,
    sent_to,
    story,
    temper,
)
from tests.doctrine.stories import against_a_line, an_army, assault_on_the_farm
from tests.support import ground, order, records


def attack_ordered(result):
    """When the chief first sent anybody in."""
    return min((d.t for d in decisions(result, headquarters="blue HQ", do="advance")), default=None)


# Whether to attack


@pytest.mark.parametrize("rules", library.rulebooks())
def test_a_division_attacks_under_every_rulebook_without_a_storm_of_orders(rules):
    result = fought(assault_on_the_farm(), rules)
    assert result.sides["red"].casualties > 500 or result.objectives == {"Farm": "blue"}
    assert max(Counter(decision.to for decision in decisions(result)).values()) <= 8


def test_an_army_three_levels_deep_takes_a_held_objective_with_few_orders():
    result = story([*an_army("balanced"), red("R", FARM)], turns=48, **farm("red"))
    assert result.objectives == {"Farm": "blue"}
    assert max(Counter(r.to for r in records(result, "order_written")).values()) <= 8


def test_the_bolder_the_temper_the_longer_the_odds_that_it_takes_on():
    opening = [pictures(against_a_line(men, turns=48))[0] for men in range(2000, 30_000, 1000)]
    dared = {
        name: [any(d.task.do == "advance" for d in mind(name).decide(seen)) for seen in opening]
        for name in THINKING
    }
    assert all(answers == sorted(answers, reverse=True) for answers in dared.values())
    assert 0 < sum(dared["cautious"]) < sum(dared["balanced"]) < sum(dared["aggressive"])
    assert not dared["aggressive"][-1]


def a_doubtful_attack(**staff):
    """Its chance is too poor for the morning, and good enough for the last throw."""
    for men in range(6000, 30_000, 1000):
        made = against_a_line(men, doctrine="balanced")
        if not any(d.task.do == "advance" for d in mind().decide(pictures(made)[0])):
            slow = (replace(f, staff=replace(f.staff, **staff)) for f in made.forces)
            return replace(made, forces=tuple(slow))
    raise AssertionError("he attacks at any odds")


def test_a_doubtful_attack_is_kept_for_the_last_hours():
    made = a_doubtful_attack()
    assert made.duration / 2 < attack_ordered(fought(made)) < made.duration - HOUR


def test_the_last_attack_allows_for_the_time_that_its_orders_take():
    prompt, slow = (attack_ordered(fought(a_doubtful_attack(order_delay=t))) for t in (0, 2 * HOUR))
    patience = temper().patience_minutes["average"] * MINUTE
    assert prompt - slow == pytest.approx(2 * HOUR, abs=patience)


@pytest.mark.parametrize("rules", ["cohesion", "division-commander", "calibrated"])
def test_three_to_one_does_not_wait_all_day_before_a_village(rules):
    forces = [general((0, -3300)), *row("B", (0, -3000), 3, men=2400), red("R", FARM, men=2400)]
    result = story(forces, turns=60, map=ground(VILLAGE), rules=rules, **farm("red"))
    assert min(fighters(result).values()) < 5 * HOUR


def test_heavy_horse_do_not_wait_all_day_before_weaker_horse():
    forces = [general((0, -5300)), *row("B", (0, -5000), 4, arm="heavy_cavalry", men=1000)]
    forces += row("R", FARM, 2, red, arm="light_cavalry", men=800)
    assert records(story(forces, turns=60, **farm("red")), "melee")[0].t < 3 * HOUR


def test_four_to_one_brushes_a_rearguard_aside_and_marches_on():
    forces = [general((0, -10_800)), *row("B", (0, -10_500), 4, men=2400)]
    forces += [blue("Guns", (0, -10_700), "foot_artillery", 240, guns=12)]
    forces += row("R", (0, -8000), 2, red, men=1200)
    road = ground(("road", "LINESTRING (0 -20000, 0 5000)"))
    for seed in range(3):
        result = story(forces, turns=60, seed=seed, map=road, **farm("red"))
        assert min(fighters(result).values()) < 3 * HOUR
        assert result.objectives == {"Farm": "blue"}


def test_divisions_that_are_sent_in_together_do_not_each_wait_for_odds_of_their_own():
    forces = [general((0, -5000)), *row("R", FARM, 3, red)]
    forces += [each for n in range(3) for each in division(f"D{n}", (n * 1500 - 1500, -4000))]
    assert min(fighters(story(forces, turns=60, **farm("red"))).values()) < 4 * HOUR


def test_allies_attack_together_an_enemy_who_is_too_strong_for_either():
    def attacks_early(*allies):
        forces = [general((-600, -2300)), blue("A", (-600, -2000), men=2400), *allies]
        result = story([*forces, *row("R", FARM, 2, red, men=2400)], turns=48, **farm("red"))
        return any(decision.t < 2 * HOUR for decision in decisions(result, to="A", do="advance"))

    ally = [general((600, -2300), name="Ally"), blue("B", (600, -2000), men=4000, parent="Ally")]
    assert not attacks_early()
    assert attacks_early(*ally)


def test_with_no_objective_he_seeks_out_a_weaker_enemy_but_not_beside_written_orders():
    forces = [general((0, -2500)), *row("B", (0, -2000), 3), red("R", FARM)]
    assert decisions(story(forces, turns=24), do="advance")
    written = [order(f"B {n}", "hold") for n in range(2)]
    assert not decisions(story(forces, written, turns=24), do="advance")


def test_nobody_fights_by_night_and_the_attack_is_made_at_dawn():
    forces = [general((0, -2500)), *row("B", (0, -2000), 3), red("R", FARM, men=2000)]
    made = battle(forces, turns=120, start=18 * HOUR, daylight=(6 * HOUR, 17 * HOUR), **farm("red"))
    result = fought(made)
    assert 11 * HOUR < min(fighters(result).values()) < 15 * HOUR
    assert result.objectives == {"Farm": "blue"}


# Where, and with whom


def test_several_objectives_are_all_taken():
    objectives = tuple(Objective(f"O{n}", (n * 2500 - 2500, 0)) for n in range(3))
    result = story([general((0, -2500)), *row("B", (0, -2000), 4)], turns=36, objectives=objectives)
    assert set(result.objectives.values()) == {"blue"}


@pytest.mark.parametrize("weak", [-1, 1])
def test_he_attacks_the_place_that_is_weakly_held(weak):
    spots = {"Weak": (weak * 1800, 0), "Strong": (-weak * 1800, 0)}
    objectives = tuple(Objective(name, at, held_by="red") for name, at in spots.items())
    forces = [general((0, -1500)), *row("B", (0, -1200), 3), red("Few", spots["Weak"], men=1500)]
    forces += row("Many", spots["Strong"], 3, red, men=4000)
    result = story(forces, turns=30, objectives=objectives)
    assert result.objectives == {"Weak": "blue", "Strong": "red"}
    assert not any(records(result, "fire", target=f"Many {n}") for n in range(3))


def test_one_who_is_behind_on_points_goes_on_to_the_next_objective():
    spots = {"West": (-2500, 0), "Centre": FARM, "East": (2500, 0)}
    objectives = [Objective(f"{name} farm", at, held_by="red") for name, at in spots.items()]
    forces = [general((0, -5000)), *(red(name, at) for name, at in spots.items())]
    forces += [each for n in range(3) for each in division(f"D{n}", (n * 1500 - 1500, -4000), 3)]
    assert story(forces, turns=60, objectives=tuple(objectives)).winner == "blue"


def test_a_late_division_is_brought_into_the_battle():
    forces = [general((0, -2500)), blue("Picket", (0, -2000), men=500), red("R", FARM, men=1500)]
    forces += division("Late", (0, -4000), 3, arrives=Arrival(2 * HOUR))
    result = story(forces, turns=48, **farm("red"))
    assert fighters(result).get("Picket", 2 * HOUR) >= 2 * HOUR
    assert 2 * HOUR <= orders_to(result, "Late")[0].t < 3 * HOUR
    assert result.objectives == {"Farm": "blue"}


def goes_round(decided):
    """Whether some are sent past the end of a line that is 1,300 m wide."""
    return any(abs(x) > 1200 for d in decided for step in d.task.steps() for x, _ in step.via)


def test_an_able_chief_turns_an_open_flank_and_a_poor_one_goes_straight_in():
    able, poor = (
        mind(planning_leaders={"good"}, attacks_at=0.3).decide(pictures(field)[0])
        for field in (against_a_line(8000, leader=leader) for leader in ("good", "poor"))
    )
    assert goes_round(able)
    assert poor
    assert not goes_round(poor)


def test_he_does_not_turn_a_flank_that_rests_on_a_river():
    rivers = ground(*(("river", f"LINESTRING ({x} -9000, {x} 9000)") for x in (-900, 1100)))
    seen = pictures(replace(against_a_line(8000, leader="good"), map=rivers))[0]
    decided = mind(attacks_at=0.3).decide(seen)
    assert decided
    assert not goes_round(decided)


def test_massed_guns_prepare_a_doubtful_attack():
    result = fought(against_a_line(8000, guns=36))
    opened = {fire.unit: fire.t for fire in reversed(records(result, "fire", weapon="guns"))}
    assert max(opened["Guns 0"], opened["Guns 1"]) + 20 * MINUTE <= min(fighters(result).values())


def test_a_chief_keeps_his_best_troops_back_and_spends_them_before_the_end():
    """His line is strong enough to open the attack without them."""
    forces = [general((0, -2600)), *row("B", (0, -2000), 7), *row("R", FARM, 5, red)]
    forces.append(blue("Guard", (0, -2300), quality="elite"))
    for seed in range(3):
        result = story(forces, turns=48, seed=seed, **farm("red"))
        sent_in = [d.t for d in decisions(result, to="Guard") if d.do in ("advance", "support")]
        assert sent_in or result.objectives == {"Farm": "blue"}
        assert all(t >= min(fighters(result).values()) for t in sent_in)


def test_he_can_reach_a_division_over_the_head_of_an_idle_corps_commander():
    objectives = Objective("East", (2500, 0)), Objective("West", (-2500, 0))
    forces = [general((0, -3000)), general((0, -2700), name="Corps", parent="blue HQ")]
    forces += [*division("A", (-700, -2000), parent="Corps")]
    forces += [*division("B", (700, -2000), parent="Corps")]
    result = story(forces, objectives=objectives)
    assert {d.to for d in decisions(result, headquarters="blue HQ")} == {"A", "B"}
    assert set(result.objectives.values()) == {"blue"}


# Standing on the defensive


def test_a_defender_who_is_well_placed_writes_nothing():
    forces = [general(), blue("A", FARM), blue("B", (300, 0)), blue("C", (0, -600))]
    assert not decisions(story(forces, **farm("blue")))


@pytest.mark.parametrize("metres", [2400, 3500])
def test_a_defender_mans_his_objective_when_the_enemy_comes_for_it(metres):
    forces = [general((0, -900)), *row("B", (0, -700), 3), red("R", (0, metres), men=5000)]
    result = story(forces, [order("R", "advance", FARM)], turns=12, **farm("blue"))
    on_it = [move for move in records(result, "move") if dist((move.x, move.y), FARM) < 200]
    manned = min(move.t for move in on_it if move.unit != "R")
    assert all(move.t >= manned for move in on_it if move.unit == "R")


def test_a_battery_that_is_all_his_garrison_is_not_ordered_about_again_and_again():
    forces = [general(), blue("Guns", (0, -600), "foot_artillery", 120, guns=8)]
    assert len(decisions(story([*forces, red("R", (0, 1500))], **farm("blue")))) <= 2


def test_a_raid_does_not_draw_the_whole_army_off_a_threatened_objective():
    depot = (0, -5000)
    objectives = Objective("Depot", depot, 2, "blue"), Objective("Farm", FARM, held_by="blue")
    forces = [
        general((0, -3400)),
        *division("Front", FARM, 3),
        *division("Rear", (-1500, -3500), 3),
    ]
    forces += [red("Raiders", depot, "light_cavalry", 600), red("R", (0, 1400))]
    result = story(forces, turns=24, objectives=objectives)
    assert result.objectives == {"Depot": "blue", "Farm": "blue"}
    assert all(y > -1500 for _, y in sent_to(result, "Front"))


def test_a_chief_whose_road_is_cut_turns_on_those_who_cut_it():
    road = ground(("road", "LINESTRING (0 -9000, 0 5000)"))
    forces = [general((0, -900)), *row("B", (0, -400), 5), red("Raiders", (0, -2500))]

    def turns_about(*supply):
        sides = Side("blue", 1, supply), Side("red", 1)
        result = story(forces, turns=24, map=road, sides=sides, **farm("blue"))
        return bool(decisions(result, "road", do="advance"))

    assert turns_about(Place((0, -9000), "Depot"))
    assert not turns_about()


# Rivers

RIVER = ("river", "LINESTRING (-40000 -1500, 40000 -1500)")


def test_he_crosses_a_river_by_its_bridge():
    forces = [general((0, -3000)), *row("B", (0, -2500), 2), red("R", FARM, men=800)]
    bridged = ground(RIVER, ("bridge", "POINT (1500 -1500)", "Bridge"))
    assert story(forces, turns=48, map=bridged, **farm("red")).objectives == {"Farm": "blue"}


def test_he_bridges_a_river_that_has_no_crossing():
    forces = [general((0, -3000)), blue("A", (0, -2500))]
    forces.append(blue("Sappers", (300, -2500), "engineers", 300))
    result = story(forces, turns=36, map=ground(RIVER), **farm())
    assert decisions(result, to="Sappers", do="bridge")
    assert result.objectives == {"Farm": "blue"}


def test_engineers_mend_the_only_bridge():
    forces = [general((0, -4400)), *row("B", (0, -4000), 3, men=2400), red("R", FARM)]
    forces.append(blue("Sappers", (0, -4200), "engineers", 400))
    river = ground(RIVER, ("bridge", "POINT (0 -1500)", "Bridge"))
    blown = (Event("blown", 10 * MINUTE, "destroy", "Bridge"),)
    result = story(forces, turns=72, map=river, events=blown, **farm("red"))
    assert len(decisions(result, to="Sappers", do="bridge")) == 1
    assert result.objectives == {"Farm": "blue"}


def test_a_division_is_left_to_finish_its_bridge():
    forces = [general((0, -6000)), *division("D0", (-1000, -5500), 3)]
    forces += [*division("D1", (500, -5500), 3), *row("R", (160, 0), 2, red)]
    forces.append(blue("Sappers", (0, -5700), "engineers", 400, parent="D0"))
    result = story(forces, turns=72, map=ground(RIVER), **farm("red"))
    assert result.objectives == {"Farm": "blue"}


def test_a_chief_who_is_winning_retakes_a_place_with_no_more_than_it_needs():
    places = Objective("Ridge", (0, -2500), 3, "blue"), Objective("Farm", FARM, 1, "blue")
    forces = [general((0, -1800)), *row("B", (0, -1500), 8), red("Z", FARM, men=1000)]
    result = story(forces, turns=30, objectives=places)
    assert 0 < len({each.to for each in decisions(result, "Farm (")}) <= 4


def test_he_does_not_march_far_from_his_best_place_to_retake_a_lesser_from_an_unseen_army():
    def is_sent(points):
        home = Objective("Farm", FARM, points, "blue")
        places = home, Objective("Mill", (0, 6000), 2, "blue")
        forces = [general(), *division("I", FARM), *division("II", (1200, 0))]
        first = pictures(battle(forces, objectives=places, turns=60))[0]
        lost = [o._replace(holder="red") if o.name == "Mill" else o for o in first.objectives]
        chief = mind()
        chief.decide(first)
        chosen = chief.decide(replace(first, objectives=lost))
        return [each.to for each in chosen if "to take Mill" in each.reason]

    assert is_sent(points=1)
    assert not is_sent(points=3)


def test_a_patrol_does_not_draw_the_reserve_from_the_place_that_an_army_is_nearest():
    places = Objective("Farm", FARM, 1, "blue"), Objective("Mill", (1500, -1500), 1, "blue")
    enemy = [*row("R", (0, 1700), 3, red), red("Patrol", (4300, -1500), "light_cavalry", 100)]
    forces = [general((1500, -500)), blue("Garrison", FARM), *division("D", (-4000, -4000))]
    picture = pictures(battle([*forces, *enemy], objectives=places, turns=48))[0]
    situation = Situation(picture, temper())
    assert len(situation.enemies) == 4
    desk = Desk(situation)
    close_up(situation, desk, chiefs_fronts(situation)[0], None)
    assert ["at Farm" in each.reason for each in desk.decisions if each.to == "D"] == [True]
