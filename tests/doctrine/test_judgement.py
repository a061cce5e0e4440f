"""Single judgements of a commander, each made on a picture that the test draws."""

from dataclasses import replace
from math import dist

import pytest
from battlesim.doctrine.appreciation import Appreciation
from battlesim.doctrine.attacks import Attack
from battlesim.doctrine.memory import Memory
from battlesim.doctrine.operation import Operation

from battlesim.core.measures import HOUR
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Sighting
from battlesim.doctrine import reactions, reserves
from battlesim.doctrine.initiative import Initiative
from battlesim.doctrine.layout import Layout
from battlesim.scenario.doctrines import load_doctrines
from tests.doctrine.staffs import FARM, battle, blue, farm, general
from tests.support import ground, order, play, table

TEMPER = load_doctrines({"balanced"})["balanced"].numbers
LAYOUT = Layout(0.25, 400, reserve_follows=False, keeps_together=True)
THE_FARM = Place(FARM, "Farm")


def picture(forces, enemies=(), rules="chit-pull", **more):
    """What blue's commander knows at the start, and the enemies whom he is taken to see."""
    staged = table(battle([general(), *forces], **more), rules=rules)
    return replace(staged.chain.commanders["blue HQ"].picture(), enemies=tuple(enemies), now=0)


def foe(name, at, men=2000):
    return Sighting(name, "foot", men, 0, *at, "steady", 0)


def body(drawn, name, **state):
    """One of his subordinates, now believed to be in this state."""
    found = next(one for one in drawn.subordinates if one.name == name)
    for key, value in state.items():
        setattr(found, key, value)
    return found


def view_of(drawn, memory=None):
    return Appreciation(drawn, TEMPER, memory or Memory())


def command(name, *spots, men=2000):
    return [
        general(spots[0], name=name, parent="blue HQ"),
        *(blue(f"{name} {n}", at, men=men, parent=name) for n, at in enumerate(spots)),
    ]


@pytest.mark.parametrize("way", [1, -1])
def test_the_upper_hand_is_judged_for_each_part_of_the_front(way):
    weak, strong = (-4000, 500), (4000, 500)
    enemies = [foe("Few", weak, 1000), foe("Many", strong, 9000)]
    view = view_of(picture([blue("A", (0, 0), men=6000)], enemies))
    judged = {at: view.has_the_upper_hand(at) for at in (weak, strong)[::way]}
    assert judged == {weak: True, strong: False}


def a_column_with_its_head_in_action():
    """Ordered to march to a wood and then take the farm, which the enemy has left empty."""
    forces = [blue("Head", (700, -100)), blue("Second", (0, -1500)), blue("Tail", (0, -9000))]
    drawn = picture(forces, [foe("Covering", (-100, -1250), 1000)], **farm("red"))
    wood = Place((0, -2500), "Wood")
    for one in drawn.subordinates:
        post = THE_FARM if one.name == "Second" else Place((700, -100))
        task = Task("march", wood, then=Task("advance", post))
        body(drawn, one.name, task=task, hold="written", settled=one.name == "Head")
    body(drawn, "Second", engaged=True)
    mission = Task("march", wood, then=Task("advance", THE_FARM))
    return replace(drawn, mission=mission, hold="written", is_top=False)


def test_a_brigade_that_is_at_hand_takes_the_objective_from_which_another_is_held_off():
    decided = list(Initiative(TEMPER).decide(a_column_with_its_head_in_action()))
    assert [(one.to, one.task.target) for one in decided] == [("Head", THE_FARM)]


def test_a_commander_does_not_go_back_to_a_step_that_his_troops_have_passed():
    drawn, doctrine = a_column_with_its_head_in_action(), Initiative(TEMPER)
    body(drawn, "Head", settled=False, at=(0, -2500))
    body(drawn, "Second", engaged=False, at=(0, -2500))
    body(drawn, "Tail", at=(0, -2500))
    doctrine.decide(drawn)
    beyond = replace(a_column_with_its_head_in_action(), mission=drawn.mission, enemies=())
    body(beyond, "Second", engaged=False, at=(0, -4000), task=None, settled=False, hold="binding")
    body(beyond, "Head", task=None, hold="free")
    assert "Head" in {decision.to for decision in doctrine.decide(beyond)}
    assert not list(Initiative(TEMPER).decide(beyond))


def test_a_body_that_is_still_far_off_is_not_called_back_to_where_it_was_last_heard_of():
    drawn = picture([blue("Far", (0, -6000))], [foe("Many", FARM, 9000)])
    body(drawn, "Far", task=Task("advance", THE_FARM), settled=False)
    (decision,) = reactions.call_off(view_of(drawn))
    assert decision.task.do == "reserve"
    assert dist(decision.task.target.at, FARM) == pytest.approx(TEMPER.forming_up_metres)


def test_a_command_that_is_sent_to_help_a_garrison_is_given_the_place_to_hold():
    forces = [*command("Guards", FARM, (0, -900), men=1200), *command("Help", (0, -2500))]
    drawn = picture(forces, [foe("Many", (0, 300), 6000)], **farm("blue"))
    body(drawn, "Guards", engaged=True, frontage=1000)
    (decision,) = reserves.commit_reserve(view_of(drawn))
    assert (decision.to, decision.task) == ("Help", Task("hold", THE_FARM))


def test_help_for_a_command_forms_on_the_brigade_that_is_in_action():
    forces = [*command("Wing", (-600, 0), (600, 0)), blue("Help", (0, -1500))]
    drawn = picture(forces, [foe("Many", (700, 500), 6000)])
    body(drawn, "Wing", engaged=True, frontage=1200)
    (decision,) = reserves.commit_reserve(view_of(drawn))
    assert dist(decision.task.target.at, (600, 0)) <= 300.1


@pytest.mark.parametrize(
    ("spots", "task", "relieved"),
    [
        ([(250, 0), (900, 0)], None, True),
        ([(250, 0), (900, 0)], Task("withdraw", Place((0, -3000))), False),
        ([(1200, 0), (1500, 0)], None, False),
    ],
    ids=["at hand", "leaving", "only its nominal front is near"],
)
def test_a_tired_brigade_is_relieved_only_by_troops_who_face_its_enemy(spots, task, relieved):
    drawn = picture([blue("Tired", FARM), *command("Fresh", *spots)], [foe("Foe", (0, 300))])
    body(drawn, "Tired", men=1300, status="shaken", engaged=True)
    body(drawn, "Fresh", task=task, frontage=2400, hold="binding")
    assert [one.to for one in reserves.relieve(view_of(drawn))] == ["Tired"] * relieved


def test_laying_out_a_defence_does_not_recall_one_who_was_sent_to_help():
    drawn, memory = picture([blue("Garrison", FARM), blue("Help", (0, -2500))]), Memory()
    memory.helping["Help"] = errand = Task("hold", Place((900, 0)))
    body(drawn, "Help", task=errand, settled=False, acknowledged=True)
    view = view_of(drawn, memory)
    assert not Operation(THE_FARM, LAYOUT).next_orders(view, view.bodies, ours=True, news=None)


@pytest.mark.parametrize(("men", "sent"), [(2000, True), (600, False)])
def test_a_beaten_command_is_not_sent_back_for_the_place_that_it_lost(men, sent):
    drawn = picture(command("Beaten", (0, -1500)), **farm("red"))
    body(drawn, "Beaten", men=men, task=Task("withdraw", Place((0, -1500))), settled=True)
    view = view_of(drawn)
    decided = Operation(THE_FARM, LAYOUT).next_orders(view, view.bodies, ours=False, news=None)
    assert bool(decided) == sent


@pytest.mark.parametrize("walls", [False, True])
def test_horse_are_not_sent_to_storm_a_village(walls):
    village = {"map": ground(("village", "POINT (0 0)"))} if walls else {}
    horse = blue("Horse", (0, -1200), "light_cavalry", 2000)
    view = view_of(picture([horse], [foe("Few", FARM, 400)], **village))
    decided = Attack(THE_FARM, "take Farm", 0).next_orders(view, view.bodies, view.enemies)
    assert [one.to for one in decided] == ([] if walls else ["Horse"])


def two_bridges(forces, west=-2000):
    river = ("river", "LINESTRING (-90000 0, 90000 0)")
    bridges = [("bridge", f"POINT ({x} 0)", f"Bridge {x}") for x in (west, 2000)]
    drawn = picture(forces, map=ground(river, *bridges))
    task = Task("advance", Place((100, 6000)))
    return {one.to: one.task.via for one in LAYOUT.orders(drawn, task, drawn.subordinates)}


def test_the_parts_of_an_advance_go_by_one_bridge():
    ways = two_bridges([blue(f"B{x}", (x, -5000)) for x in (-600, 100, 600)])
    ((head,),) = set(ways.values())
    assert head[1] < 0
    assert dist(head, (2000, 0)) < 200


def test_those_who_are_over_the_river_or_far_from_the_rest_find_their_own_way():
    together = [blue(f"B{x}", (x, -500)) for x in (0, 300, 600)]
    ways = two_bridges([*together, blue("Over", (300, 500)), blue("Far", (-4000, -500))])
    assert {name for name, via in ways.items() if not via} == {"Over", "Far"}


@pytest.mark.parametrize("west", [1700, -20_000], ids=["side by side", "far off"])
def test_no_bridge_is_named_where_there_is_no_choice_to_make(west):
    assert not any(two_bridges([blue(f"B{x}", (x, -5000)) for x in (0, 600)], west).values())


@pytest.mark.parametrize(("hours", "earmarked"), [(9, True), (12, False)])
def test_an_order_over_his_head_is_waited_for_from_the_hour_at_which_it_starts(hours, earmarked):
    forces = [general(), *command("Corps", (0, 0))]
    late = order("Corps 0", "hold", sender="blue HQ", sent=HOUR, start=8 * HOUR, lost=True)
    staged = play(table(battle(forces, [late], turns=80)), 6 * hours)
    assert body(staged.chain.commanders["Corps"].picture(), "Corps 0").earmarked == earmarked
