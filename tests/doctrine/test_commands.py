"""Commanders among written orders, and with other commanders under them."""

from dataclasses import replace
from math import dist

import pytest
from battlesim.doctrine.spots import Spots

from battlesim.core.measures import HOUR, MINUTE, TURN
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Decision, Rest
from battlesim.core.protocols.systems import Section
from battlesim.core.setup import Objective, Staff
from battlesim.doctrine.scripted import Scripted
from battlesim.engine.battle import Battle
from battlesim.scenario.doctrines import load_doctrines
from tests.doctrine.staffs import (
    FARM,
    assault_on_the_farm,
    battle,
    blue,
    decisions,
    farm,
    general,
    orders_to,
    red,
    story,
    where,
)
from tests.doctrine.test_reactions import a_long_firefight, distant_guns, two_posts_attacked
from tests.support import advance, fight, ground, headquarters, order, records, rulebook


def division(name, at, brigades=2, men=2000, **more):
    x, y = at
    return [
        general((x, y - 200), name=name, parent="blue HQ", **more),
        *(
            blue(f"{name} {n}", (x + n * 260 - (brigades - 1) * 130, y), men=men, parent=name)
            for n in range(brigades)
        ),
    ]


def first_step(result, name):
    start, *moves = records(result, "move", unit=name)
    return next(move.t for move in moves if dist((move.x, move.y), (start.x, start.y)) > 50)


# Passing orders down


@pytest.mark.parametrize("doctrine", ["scripted", "balanced"])
@pytest.mark.parametrize("binding", [False, True])
def test_a_share_whose_rider_does_not_come_back_is_sent_twice_more(doctrine, binding):
    def copies(loss):
        staff = Staff(doctrine=doctrine, staff_time=0, courier_loss=loss)
        forces = [headquarters("blue HQ", "blue", (0, -500), staff=staff), blue("A", FARM)]
        result = story(forces, [order("blue HQ", "march", (0, 9000), binding=binding)])
        return [written.t for written in orders_to(result, "A")]

    assert len(copies(0)) == 1
    first, second, third = copies(1)
    assert min(second - first, third - second) >= 20 * MINUTE


def test_a_march_halts_along_its_road():
    forces = [general((0, -4500)), *(blue(f"B{n}", (0, -3000 - n * 400)) for n in range(3))]
    result = story(forces, [order("blue HQ", "march", FARM, via=(FARM,))])
    assert where(result, "B0") == pytest.approx(FARM, abs=20)
    for name in ("B1", "B2"):
        x, y = where(result, name)
        assert abs(x) < 150
        assert -500 < y < -50
        assert max(move.y for move in records(result, "move", unit=name)) < -50


def test_horse_keep_with_the_foot_and_stand_behind_its_wing():
    forces = [general((0, -9500)), blue("Foot", (0, -9000))]
    forces.append(blue("Horse", (400, -9000), "light_cavalry", 800))
    marching = story(forces, [order("blue HQ", "march", FARM)], turns=8, rules="corsican-ogre")
    assert -8000 < where(marching, "Horse")[1] <= where(marching, "Foot")[1] < -1000
    holding = story(forces, [order("blue HQ", "hold", (0, -7000))])
    assert where(holding, "Horse")[1] < where(holding, "Foot")[1] - 300


@pytest.mark.parametrize(("second", "waits"), [(-5500, True), (-12_000, False)])
def test_the_head_of_a_column_waits_for_the_next_brigade_unless_it_is_far_behind(second, waits):
    forces = [general((0, -1200)), blue("Head", (0, -1000)), blue("Next", (0, second))]
    there = Task("advance", Place((0, 3000)))
    result = story(forces, [order("blue HQ", "march", FARM, then=there)], turns=7)
    assert (where(result, "Head")[1] < 200) == waits


def test_a_slow_staff_still_sends_its_front_in_as_one():
    def spread(doctrine):
        slow = Staff(doctrine=doctrine, staff_time=30 * MINUTE, courier_spread=0, courier_loss=0)
        forces = [headquarters("blue HQ", "blue", (0, -2300), staff=slow), red("R", FARM)]
        forces += [blue("A", (-200, -2000)), blue("B", (200, -2000))]
        result = story(forces, [advance("blue HQ", FARM)], rules="corsican-ogre", **farm("red"))
        return abs(first_step(result, "A") - first_step(result, "B"))

    assert spread("balanced") <= TURN < 3 * TURN <= spread("scripted")


def test_two_divisions_are_given_hours_that_bring_them_up_together():
    forces = [general((0, -2600)), *division("Near", (-500, -1800)), *division("Far", (900, -3400))]
    forces += [red("R0", FARM, men=2400), red("R1", (300, 100))]
    result = story(forces, rules="corsican-ogre", **farm("red"))
    assert {decision.to for decision in decisions(result, "in concert")} == {"Near", "Far"}
    assert first_step(result, "Near 0") >= first_step(result, "Far 0") + 2 * TURN
    met = [
        min(
            move.t
            for n in "01"
            for move in records(result, "move", unit=f"{name} {n}")
            if move.y > -800
        )
        for name in ("Near", "Far")
    ]
    assert abs(met[0] - met[1]) <= 2 * TURN


def test_against_a_weak_enemy_a_few_skirmish_and_the_rest_go_in_formed():
    assaults = []
    for seed in range(10):
        result = fight(assault_on_the_farm(), rules="division-commander", seed=seed)
        opening = {d.to for d in decisions(result, do="screen") if d.t < HOUR and d.to != "Horse"}
        assert 1 <= len(opening) <= 2
        # Their fire alone may clear the place.
        if sent := {d.to for d in decisions(result, "to 1 against")}:
            assaults.append(sent - opening)
    assert assaults
    assert all(assaults)


# Holding a position


def test_a_reserve_division_forms_on_the_front_and_does_not_cross_to_the_enemy():
    forces = [general((0, -900)), *division("Front", FARM), *division("Reserve", (900, -1200))]
    forces += [red(f"R{n}", (n * 300 - 300, 390), quality="militia") for n in range(3)]
    result = story(forces, [order("Front", "hold"), order("Reserve", "reserve")], turns=4)
    assert [d.do for d in decisions(result, to="Reserve")] == ["hold"]
    assert abs(orders_to(result, "Reserve")[-1].y) < 150


@pytest.mark.parametrize(("outpost", "helped"), [(250, False), (1500, True)])
def test_no_division_is_spent_on_an_outpost(outpost, helped):
    forces = [general(), blue("Post", FARM, men=outpost), *division("Main", (1500, -1200))]
    forces.append(red("R", (0, 390), men=2400))
    result = story(forces, [order("Post", "hold"), order("Main", "reserve")], turns=1)
    assert bool(decisions(result, to="Main")) == helped


def test_no_reserve_is_sent_to_a_fight_beyond_a_river():
    river = ground(
        ("river", "LINESTRING (-30000 -300, 30000 -300)"), ("bridge", "POINT (7000 -300)")
    )
    assert decisions(fight(two_posts_attacked()), to="Reserve")
    assert not decisions(fight(replace(two_posts_attacked(), map=river)), "the need is greatest")


def test_a_battery_that_is_all_his_garrison_is_not_ordered_there_again_and_again():
    forces = [general(), blue("Guns", (0, -600), "foot_artillery", 120, guns=8)]
    result = story(forces, **farm("blue"))
    assert 1 <= len(decisions(result)) <= 2
    assert dist(where(result, "Guns"), FARM) < 200


def test_guns_do_not_go_out_ahead_of_the_line():
    def bombards(line):
        forces = [general(), blue("Line", line), red("R", (0, 1900))]
        forces.append(blue("Guns", (400, -100), "foot_artillery", 120, guns=8))
        return decisions(story(forces, [order("Line", "hold")], turns=3), to="Guns", do="bombard")

    assert bombards((0, 1200))
    assert not bombards((0, 400))


def test_a_reserve_takes_the_place_of_a_brigade_that_has_left_the_line():
    forces = [general(), blue("Line", FARM), blue("Reserve", (500, -900)), red("R", (0, 850))]
    leave = order("Line", "withdraw", (-500, -2000), sent=HOUR)
    result = story(forces, [order("Line", "hold"), order("Reserve", "reserve"), leave])
    assert decisions(result, "to take the place of Line", to="Reserve")
    assert where(result, "Reserve") == pytest.approx(FARM, abs=100)


def test_a_commander_who_awaits_an_order_retakes_an_objective_with_one_reserve():
    forces = [general((0, -1500)), blue("Near", (0, -1300)), blue("Far", (900, -1900))]
    later = order("blue HQ", "advance", (0, 5000), sent=9 * HOUR)
    result = story([*forces, red("Raiders", FARM, men=800)], [later], turns=3, **farm("blue"))
    assert [d.to for d in decisions(result, "to retake Farm")] == ["Near"]
    assert not decisions(result, to="Far")


def test_a_division_leaves_a_minor_objective_for_the_main_one():
    objectives = (Objective("Town", FARM, 3, "red"), Objective("Mill", (3000, -1500), 1, "blue"))
    forces = [general((1500, -2500)), *division("Left", (0, -2500), men=1000)]
    forces += [*division("Right", (3130, -1500)), red("R", FARM, men=4000)]
    forces.append(red("Patrol", (4200, -1000), "light_cavalry", 200))
    result = story(forces, turns=12, objectives=objectives)
    assert decisions(result, "Town", to="Right")


def test_horse_leave_a_cannonade():
    forces = [general(), blue("Horse", FARM, "light_cavalry", 1500), blue("Foot", (900, 0))]
    forces += [red("Battery", (0, 700), "foot_artillery", 200, guns=12)]
    forces += [red("Escort", (250, 750), men=5000)]
    result = story(forces, [order("Horse", "reserve"), order("Foot", "hold")])
    drawn = decisions(result, "under the fire of", to="Horse")[0]
    stood = [move for move in records(result, "move", unit="Horse") if move.t <= drawn.t][-1]
    assert min(move.y for move in records(result, "move", unit="Horse")) < stood.y - 400


@pytest.mark.parametrize(("escort", "charges"), [((5000, 0), True), ((150, 1100), False)])
def test_horse_charge_guns_that_have_no_support(escort, charges):
    forces = [general(), blue("Horse", FARM, "light_cavalry", 800), blue("Foot", (-900, 0))]
    forces += [red("Battery", (0, 1100), "foot_artillery", 120, guns=6)]
    forces += [red("Escort", escort, men=3000)]
    result = story(forces, [order("Horse", "reserve"), order("Foot", "hold")], turns=1)
    assert bool(decisions(result, "to charge Battery")) == charges


def test_a_beaten_division_falls_back_a_little_way_toward_home():
    forces = [general((0, -6000), "scripted"), general((0, -700), name="Van", parent="blue HQ")]
    forces += [blue("Levy", FARM, quality="militia", parent="Van")]
    forces += [blue("Rest", (0, -600), "light_cavalry", 600, parent="Van")]
    forces += [red(f"R{n}", (n * 330 - 330, 190), men=2600, quality="good") for n in range(3)]
    result = story(forces, [order("Van", "hold")], turns=12)
    assert decisions(result, "he is beaten", to="Van")
    assert -2300 < records(result, "order_written", sender="Van", to="Van")[0].y < -1200


def test_a_beaten_garrison_goes_back_to_its_post_once_it_has_rallied():
    pictures = []

    class Onlooker(Scripted):
        def decide(self, picture):
            pictures.append(picture)
            return ()

    forces = [general(), blue("A", FARM), blue("B", (300, 0)), red("R", (0, 700), men=9000)]
    doctrines = dict.fromkeys(("balanced", "scripted"), Section(Onlooker, None))
    Battle(battle(forces, turns=1), rulebook("corsican-ogre"), doctrines, 0, False).result()
    whole = next(picture for picture in pictures if picture.side == "blue")
    post = Task("hold", Place(FARM))
    first, second = whole.subordinates
    broken = [first, replace(second, men=0, rallying=600, status="routing")]
    balanced = load_doctrines({"balanced"})["balanced"]
    commander = balanced.system(balanced.numbers)
    (retreat,) = commander.decide(replace(whole, mission=post, hold="written", subordinates=broken))
    assert (retreat.to, retreat.task.do) == ("blue HQ", "withdraw")
    (back,) = commander.decide(replace(whole, mission=retreat.task))
    assert (back.to, back.task) == ("blue HQ", post)


# Orders that are yet to come


def test_a_division_does_not_march_to_the_guns_while_its_corps_awaits_an_order():
    later = order("blue HQ", "hold", sent=9 * HOUR)
    assert not decisions(fight(distant_guns(orders=[later])), "has heard them")


@pytest.mark.parametrize("delay", [HOUR, 4 * HOUR])
def test_a_bold_general_waits_for_an_order_that_is_on_the_road(delay):
    late = order("Wing", "march", (9000, -3000), sent=0, delay=delay)
    result = fight(replace(distant_guns(orders=[late]), duration=delay + 3 * HOUR))
    assert records(result, "order_settled", order=late.name, fate="obeyed")
    assert all(decision.t > result.arrivals[late.name] for decision in decisions(result, to="Wing"))


def test_he_leaves_alone_a_brigade_to_which_a_superiors_order_is_on_the_road():
    forces = [general((0, -30_000)), *division("Division", (0, -2000), brigades=1)]
    forces.append(red("R", FARM, men=500))
    own = order("Division", "advance", FARM, sender="Division", sent=-HOUR)
    direct = order("Division 0", "march", (5000, -2000), sender="blue HQ", sent=0)
    seen = []

    class Onlooker(Scripted):
        def decide(self, picture):
            if picture.name == "Division" and picture.now:
                seen.append(picture.subordinates[0].earmarked)
            return ()

    doctrines = dict.fromkeys(("balanced", "scripted"), Section(Onlooker, None))
    made = battle(forces, [own, direct], turns=24)
    result = Battle(made, rulebook("corsican-ogre"), doctrines, 0, True).result()
    assert result.arrivals[direct.name] > 2 * HOUR
    assert all(seen[:12])
    assert not seen[-1]


def test_a_command_that_awaits_a_binding_order_fights_the_enemy_in_front_of_it():
    made = a_long_firefight()
    recall = order("blue HQ", "march", (0, -9000), sender="blue HQ", sent=9 * HOUR, binding=True)
    result = fight(replace(made, orders=(*made.orders, recall)), rules="division-commander")
    assert decisions(result, to="Fresh")
    assert not decisions(result, to="blue HQ")


def test_but_it_does_not_go_for_that_orders_target():
    class Eager(Scripted):
        def decide(self, picture):
            if picture.side == "blue":
                yield Decision("A", Task("advance", Place(FARM)))
                yield Decision("B", Task("hold", Place((900, -1500))))

    forces = [general((0, -2000)), blue("A", (0, -1500)), blue("B", (400, -1500)), red("R", FARM)]
    orders = [order("blue HQ", "hold"), advance("blue HQ", FARM, sent=9 * HOUR, binding=True)]
    doctrines = dict.fromkeys(("balanced", "scripted"), Section(Eager, None))
    result = Battle(battle(forces, orders), rulebook("corsican-ogre"), doctrines, 0, True).result()
    assert {decision.to for decision in decisions(result)} == {"B"}


# Rest


@pytest.mark.parametrize("unless", ["done", "sighting"])
def test_a_commander_at_rest_is_asked_when_it_ends_or_when_there_is_such_news(unless):
    asked = []

    class Dozer(Scripted):
        def decide(self, picture):
            if picture.side == "blue":
                asked.append(picture.now)
            self.rest = Rest(picture.now + 5 * HOUR, unless)
            return ()

    forces = [general(), blue("A", FARM), red("R", (0, 9000))]
    doctrines = dict.fromkeys(("balanced", "scripted"), Section(Dozer, None))
    made = battle(forces, [order("R", "march", (0, 1000))], turns=30)
    Battle(made, rulebook("corsican-ogre"), doctrines, 0, False).result()
    if unless == "done":
        assert asked == [0, 5 * HOUR]
    else:
        assert asked[0] == 0 < 30 * MINUTE < asked[1] < 3 * HOUR
        assert len(asked) < 5


def test_the_forces_near_a_point_are_the_same_however_many_there_are():
    points = [(n * 137 % 9000 - 4000.0, n * 911 % 7000 - 3000.0) for n in range(400)]
    spots = Spots(list(range(400)), points)
    for at in points[::20]:
        for metres in (0, 480, 1500):
            near = [n for n, point in enumerate(points) if dist(point, at) <= metres]
            assert sorted(spots.near(at, metres)) == near
