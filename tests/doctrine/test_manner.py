"""A general attacks in the way that the rules in use reward."""

from dataclasses import replace
from math import dist

import pytest

from battlesim.core.measures import HOUR
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.systems import Section
from battlesim.core.setup import Objective
from battlesim.doctrine.desk import Desk
from battlesim.doctrine.situation import Situation
from battlesim.extend import Decision, Scripted
from tests.doctrine.staffs import (
    FARM,
    VILLAGE,
    battle,
    blue,
    decisions,
    division,
    farm,
    fighters,
    fought,
    general,
    led_by,
    mind,
    pictures,
    red,
    row,
    temper,
    where,
)
from tests.support import advance, ground, order, records, rulebook


def a_division_attacks(theirs=2000, doctrine="balanced", orders=(), brigades=2):
    forces = [
        general((0, -3200), doctrine),
        *division("D", (0, -2600), brigades, doctrine),
        blue("Guns", (600, -2600), "foot_artillery", 120, guns=8, parent="D"),
        *row("R", (160, 0), 2, red, men=theirs),
    ]
    return battle(forces, orders, turns=48, **farm("red"))


def skirmishers(result):
    moves = records(result, "move", formation="open_order")
    first_blow = min(fighters(result).values())
    return {move.unit for move in moves if move.t < first_blow}


@pytest.mark.parametrize(("rules", "opened"), [("corsican-ogre", 3), ("simplicity", 0)])
def test_foot_go_in_open_order_only_where_that_pays(rules, opened):
    made = a_division_attacks(orders=[advance("D", FARM)], brigades=3)
    assert len(skirmishers(fought(made, rules))) == opened


def test_a_written_formation_is_kept_and_a_scripted_general_chooses_none():
    written = advance("D", FARM)
    in_line = replace(written, task=replace(written.task, formation="line"))
    assert not skirmishers(fought(a_division_attacks(orders=[in_line]), "corsican-ogre"))
    scripted = a_division_attacks(doctrine="scripted", orders=[written])
    assert not skirmishers(fought(scripted, "corsican-ogre"))


def cannonades(result):
    return decisions(result, "to let the guns wear down")


def test_deadly_guns_do_their_work_before_the_foot_go_in():
    result = fought(a_division_attacks(), "action-dice")
    opened = min(fire.t for fire in records(result, "fire", unit="Guns"))
    assert {decision.to for decision in cannonades(result)} == {"D 0", "D 1", "Guns"}
    assert min(fighters(result).values(), default=48 * HOUR) > opened + HOUR / 2
    assert records(result, "objective")[-1].side == "blue"


def test_nobody_waits_for_guns_that_an_override_has_made_weak():
    book = rulebook("action-dice")
    numbers = book.combat.numbers
    weak = numbers.bombardment.model_copy(update={"foot": 100, "needs": [100, 100]})
    combat = Section(book.combat.system, numbers.model_copy(update={"bombardment": weak}))
    result = fought(a_division_attacks(), replace(book, combat=combat))
    assert fighters(result)
    assert not cannonades(result)


@pytest.mark.parametrize(
    "made", [a_division_attacks(300), a_division_attacks(orders=[advance("D", FARM)])]
)
def test_neither_a_sure_attack_nor_a_written_one_waits_for_the_guns(made):
    result = fought(made, "action-dice")
    assert {decision.to for decision in cannonades(result)} <= {"Guns"}  # No foot are held back.
    assert min(records(result, "melee"), key=lambda melee: melee.t).t < 2 * HOUR


def test_the_whole_army_sets_out_for_the_only_objective_before_the_enemy_is_seen():
    forces = [general((0, -3600)), *division("D", (-900, -3000)), *division("E", (900, -3000))]
    result = fought(battle(forces, turns=18, **farm()), "action-dice")
    assert {each.to for each in decisions(result, headquarters="blue HQ", t=0)} == {"D", "E"}


def test_a_division_that_has_arrived_is_detained_only_by_a_real_enemy():
    forces = [general((0, -600)), *division("D", FARM, 3), red("Strays", (600, 450), men=100)]
    made = battle(forces, turns=1, **farm())
    seen, *_ = pictures(made)
    (body,) = seen.subordinates
    arrived = replace(
        body, task=Task("advance", Place(FARM)), by="himself", acknowledged=True, settled=True
    )

    def spare_and_attacking(men, engaged=False):
        (strays,) = seen.enemies
        near = strays._replace(x=0, y=450, men=men)
        picture = replace(seen, enemies=[near])
        estimate = Situation(picture, temper())
        one = replace(arrived, engaged=engaged)
        return Desk(estimate).is_spare(one), estimate.is_attacking(one)

    assert spare_and_attacking(100) == (True, False)
    assert spare_and_attacking(4000) == (False, False)
    assert spare_and_attacking(4000, engaged=True) == (False, True)


def test_a_general_who_means_to_cannonade_does_not_first_send_his_foot_in():
    result = fought(a_division_attacks(), "action-dice")
    for name in ("D 0", "D 1"):
        first, *_ = records(result, "order_written", to=name)
        assert first.do == "hold"


def test_guns_go_round_to_a_post_that_the_enemys_battery_cannot_reach():
    battery = red("Their guns", (-500, -100), "foot_artillery", 120, guns=8)
    made = a_division_attacks()
    result = fought(replace(made, forces=(*made.forces, battery)), "action-dice")
    opened = records(result, "fire", unit="Guns")[0].t
    assert dist(where(result, "Guns", opened), battery.at) > 1000
    assert not [fire for fire in records(result, "fire", target="Guns") if fire.t <= opened]


@pytest.mark.parametrize(("hold", "goes_on"), [("free", True), ("written", False)])
def test_a_division_that_its_chief_has_put_on_the_wing_goes_on_to_the_objective(hold, goes_on):
    forces = [general((0, -3600)), *division("D", (700, 0)), red("R", FARM, men=1000)]
    seen, *_ = pictures(battle(forces, turns=48, **farm("red")), "D")
    task, him = Task("advance", Place((700, 0))), mind()
    seen = replace(seen, mission=task, hold=hold)
    him.pass_down(seen, task)
    assert any("to take Farm" in each.reason for each in him.decide(seen)) == goes_on


def test_from_a_captured_place_he_sends_one_brigade_to_an_empty_one():
    seen = []

    class TakesTheFarm(Scripted):
        def decide(self, picture):
            if picture.name == "blue HQ":
                seen.append(picture)
                if picture.now == 0:
                    yield Decision("D", Task("advance", Place(FARM, "Farm")))

    objectives = Objective("Farm", FARM), Objective("Mill", (1500, 0))
    forces = [general((0, -900)), *division("D", (0, -600), 3)]
    led_by(TakesTheFarm, battle(forces, turns=48, objectives=objectives))
    arrived = seen[-14]  # By now he no longer believes in an enemy.
    (sent,) = (each for each in mind().decide(arrived) if "to take Mill" in each.reason)
    assert sent.to in ("D 0", "D 1", "D 2")


def test_a_general_who_has_taken_his_place_sets_deadly_guns_to_work_on_those_who_wait_before_it():
    made = a_division_attacks()
    forces = [each for each in made.forces if not each.name.startswith("R ")]
    waiting = red("Waiting", (0, 1500))
    result = fought(replace(made, forces=(*forces, waiting)), "action-dice")
    assert records(result, "fire", unit="Guns", target="Waiting")
    assert dist(where(result, "D 0"), FARM) < 800


def test_a_general_who_has_no_troops_left_has_nothing_to_pass_down():
    seen, *_ = pictures(a_division_attacks(), "D", "action-dice")
    gone = [replace(body, men=0, worth=0.0, status="destroyed") for body in seen.subordinates]
    for task in Task("advance", Place(FARM)), Task("support", "blue HQ"):
        assert not mind().pass_down(replace(seen, mission=task, subordinates=gone), task)


@pytest.mark.parametrize(("minutes", "converges"), [(5, False), (10, True)])
def test_a_chief_who_expects_to_be_first_goes_straight_for_a_sole_objective(minutes, converges):
    forces = [general((0, -3600)), *division("D", (-900, -3000)), *division("E", (900, -3000))]
    seen, *_ = pictures(battle(forces, turns=48, **farm()))
    orders = mind().decide(replace(seen, staff_time=60 * minutes))
    assert {each.to for each in orders} == {"D", "E"}
    assert any(each.task.via for each in orders) == converges


@pytest.mark.parametrize(("minutes", "converges"), [(0, False), (30, True)])
def test_one_who_will_lose_the_race_for_the_key_comes_in_on_it_from_both_sides(minutes, converges):
    wings = [each for n in range(3) for each in division(f"D{n}", (1000 * n - 1000, -3000))]
    places = tuple(Objective(f"O{x}", (x, 0)) for x in (-1500, 0, 1500))
    seen, *_ = pictures(battle([general((0, -3600)), *wings], turns=48, objectives=places))
    tasks = [each.task for each in mind().decide(replace(seen, order_delay=60 * minutes))]
    assert any(task.via for task in tasks) == converges
    assert any(task.halts_for for task in tasks) != converges


def test_a_reserve_follows_the_line_that_he_is_sending_forward():
    column = [each for n in range(3) for each in division(f"D{n}", (0, -4000 - 1500 * n))]
    places = [Objective(f"O{x}", (x, 0)) for x in (0, 1500)]
    seen, *_ = pictures(battle([general((0, -4500)), *column], turns=48, objectives=tuple(places)))
    (reserve,) = (each.task for each in mind().decide(seen) if each.task.do == "reserve")
    assert dist(reserve.target.at, FARM) < 2500


@pytest.mark.parametrize(("rules", "covers"), [("corsican-ogre", True), ("cohesion", False)])
def test_horse_stand_by_a_line_that_has_won_its_ground_if_no_order_would_be_in_time(rules, covers):
    horse = blue("Horse", (400, -1500), "light_cavalry", 600, parent="D")
    forces = [general((0, -1800)), *division("D", (0, -1200)), horse]
    result = fought(battle(forces, [advance("D", FARM)], turns=18, **farm()), rules)
    assert [each.to for each in decisions(result, "to cover")] == ["Horse"] * covers


def test_they_stand_by_the_foot_who_are_in_the_open_and_not_by_a_garrison():
    horse = blue("Horse", (400, -1500), "light_cavalry", 600, parent="D")
    forces = [general((0, -1800)), *division("D", (0, -1200), 3), horse]
    made = battle(forces, [advance("D", FARM)], turns=18, map=ground(VILLAGE), **farm())
    result = fought(made, "corsican-ogre")
    (garrison,) = (f"D {n}" for n in range(3) if dist(where(result, f"D {n}"), FARM) < 150)
    (cover,) = decisions(result, "to cover")
    assert garrison not in cover.reason


def test_in_a_pursuit_nobody_deploys_or_waits_for_another():
    horse = blue("Horse", (400, -1500), "light_cavalry", 600, parent="D")
    forces = [general((0, -1800)), *division("D", (0, -1200), 3), horse, red("Levy", FARM)]
    seen, *_ = pictures(battle(forces, turns=1), "D")
    chase = Task("advance", "Levy")

    def shares(status):
        enemies = [enemy._replace(status=status) for enemy in seen.enemies]
        picture = replace(seen, mission=chase, enemies=enemies, quarries={"Levy": FARM})
        return {each.task for each in mind().pass_down(picture, chase)}

    assert shares("routing") == {chase}
    assert chase not in shares("steady")


@pytest.mark.parametrize(("rules", "meets"), [("corsican-ogre", True), ("cohesion", False)])
def test_skirmishers_go_out_to_meet_an_attack(rules, meets):
    forces = [general((0, -900)), *division("D", FARM), *row("R", (0, 3200), 3, red)]
    orders = [order("D", "hold", FARM), *(advance(f"R {n}", FARM) for n in range(3))]
    result = fought(battle(forces, orders, turns=12, **farm("blue")), rules)
    assert bool(decisions(result, "one by one")) == meets


def test_foot_do_not_stand_on_a_bank_to_be_shot_by_deadly_guns_beyond_it():
    guns = blue("Guns", (500, -300), "foot_artillery", 120, guns=8, parent="D")
    theirs = [red("Battery", (0, 700), "foot_artillery", 120, guns=8), red("Z", (0, 1200))]
    river = ground(("river", "LINESTRING (-9000 200, 9000 200)"))
    forces = [general((0, -900)), *division("D", FARM), guns, *theirs]
    seen, *_ = pictures(battle(forces, turns=1, map=river), "D", "action-dice")
    holding = replace(seen, mission=Task("advance", Place(FARM)), ends=8 * HOUR)
    him = mind()
    him.pass_down(replace(holding, enemies=()), holding.mission)
    posts = {each.to: each.task.target.at for each in him.decide(holding)}
    assert posts.keys() == {"D 0", "D 1"}
    assert all(dist(post, (0, 700)) > seen.weapons.gun_metres for post in posts.values())


def between_divisions(rules, *features):
    """How far apart a chief posts two divisions that he sends to an empty objective."""
    forces = [general((0, -3200)), *division("I", (-400, -2600)), *division("II", (400, -2600))]
    made = battle(forces, map=ground(*features), **farm())
    picture = pictures(made, rules=rules)[0]
    shares = mind().pass_down(picture, Task("advance", Place(FARM)))
    return dist(*(share.task.target.at for share in shares))


def test_a_line_spreads_out_on_a_height_and_skirmishers_the_most():
    hill = (
        "hill",
        "POLYGON ((-2000 -500, 2000 -500, 2000 500, -2000 500, -2000 -500))",
        "Hill",
        30,
    )
    formed, skirmishing = (
        between_divisions(rules, hill) for rules in ("chit-pull", "corsican-ogre")
    )
    assert between_divisions("chit-pull") < between_divisions("cohesion") < formed < skirmishing


@pytest.mark.parametrize("rules", ["corsican-ogre", "simplicity"])
def test_divisions_close_right_up_on_a_bridge(rules):
    river = ("river", "LINESTRING (-9000 0, 9000 0)"), ("bridge", "POINT (0 0)")
    assert between_divisions(rules, *river) < between_divisions(rules) / 2
