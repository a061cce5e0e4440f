"""What each key of a force does."""

from statistics import fmean

import pytest

import battlesim
from battlesim.core.measures import TURN
from battlesim.scenario import library
from tests.engine.stage import NORTH, at, marches, stance, times, where
from tests.support import records

DIVISION = """
forces:
  Division: {parent: Blue HQ, arm: hq, at: [0, 1300], arrives: 7:00}
  A: {parent: Division}
"""


@pytest.mark.parametrize(("enemy", "bearing"), [("[1500, 1600]", 90), ("[-9000, 1600]", 270)])
def test_by_default_a_unit_faces_the_enemy(story, enemy, bearing):
    assert stance(story(f"forces: {{Z: {{at: {enemy}}}}}"), "A", "6:00").facing == bearing


@pytest.mark.parametrize("given_to", ["A", "Blue HQ"])
def test_a_facing_is_kept_while_nothing_threatens(story, given_to):
    assert stance(story(f"forces: {{{given_to}: {{facing: 225}}}}"), "A").facing == 225


@pytest.mark.parametrize("formation", ["line", "column", "march_column", "square", "open_order"])
@pytest.mark.parametrize("orders", ["", "orders: {go: {to: A, do: hold}}"])
def test_a_formation_is_kept_while_nothing_threatens(story, formation, orders):
    result = story(f"forces: {{A: {{formation: {formation}}}}}", orders)
    assert {move.formation for move in records(result, "move", unit="A")} == {formation}


@pytest.mark.parametrize(
    ("do", "formation"), [("hold", "line"), ("march", "march_column"), ("screen", "open_order")]
)
def test_by_default_it_is_what_the_order_calls_for(story, do, formation):
    result = story(f"orders: {{go: {{to: A, do: {do}, target: [0, 1600]}}}}")
    assert stance(result, "A", "6:00").formation == formation


def test_the_guns_of_any_unit_fire(story):
    result = story("forces: {A: {guns: 6}, Z: {at: [0, 2400]}}")
    assert {fire.weapon for fire in records(result, "fire", unit="A")} == {"guns"}
    assert result.units["Z"].casualties > 0 == result.units["A"].casualties


def test_a_reinforcement_is_not_there_until_it_arrives(story):
    result = story(NORTH, "forces: {A: {arrives: 7:00}, Z: {at: [0, 1900], guns: 8}}")
    assert times(result, "arrived", force="A") == [at("7:00")]
    assert times(result, "fire")[0] >= at("7:00")


def test_one_that_never_comes_is_absent_but_counted(story):
    result = story("forces: {A: {arrives: 10:00}}")
    assert (result.units["A"].status, result.sides["blue"].men) == ("absent", 2400)


def test_an_arrival_five_minutes_late_lies_between_on_time_and_ten_minutes_late(staged):
    def reached(clock):
        scenario = staged(NORTH, f"{{end: 7:30, forces: {{A: {{arrives: {clock}}}}}}}")
        return fmean(battlesim.run(scenario, seed).units["A"].y for seed in range(20))

    assert reached("7:00") > reached("7:05") > reached("7:10")


def test_an_arrival_by_chance_is_rolled_each_turn(staged):
    scenario = staged("{end: 12:00, forces: {A: {arrives: {from: 6:30, chance: 0.25}}}}")
    waits = [
        (times(battlesim.run(scenario, seed), "arrived", force="A")[0] - at("6:30")) / TURN
        for seed in range(150)
    ]
    assert min(waits) == 0
    assert fmean(waits) == pytest.approx(3, abs=4 * (12 / 150) ** 0.5)


def test_a_command_arrives_with_its_headquarters(story):
    assert times(story(DIVISION), "arrived", force="A") == [at("7:00")]
    later = story(DIVISION, "forces: {A: {arrives: 8:00}}")
    assert times(later, "arrived", force="A") == [at("8:00")]


def test_a_headquarters_passes_its_order_down_once_it_has_arrived(story):
    result = story(DIVISION, NORTH, "orders: {go: {to: Division}}")
    assert times(result, "order_sent", to="A") == [at("7:00")]
    assert marches(result, "A")[0].t == at("7:10")


def test_a_name_may_repeat_under_different_parents(story):
    result = story(
        """
        forces:
          Blue HQ/Foot: {parent: Blue HQ, arm: infantry, men: 500, at: [900, 0]}
          Red HQ/Foot: {parent: Red HQ, arm: infantry, men: 500, at: [900, 90000]}
        orders: {go: {to: Blue HQ/Foot, do: march, target: [900, 900], sent: 6:00}}
        """
    )
    assert where(result, "Blue HQ/Foot") == (900, 900)
    assert not marches(result, "Red HQ/Foot")


def test_a_headquarters_settings_are_inherited_downward_and_no_higher(story):
    result = story(
        """
        forces:
          Corps: {parent: Blue HQ, arm: hq, at: [0, 0], order_delay: 30}
          Division: {parent: Corps, arm: hq, at: [0, 0]}
          A: {parent: Division}
        orders:
          own: {to: A, do: hold, sent: 6:00}
          high: {to: A, from: Blue HQ, do: hold, sent: 6:01}
        """
    )
    assert result.arrivals == {"own": at("6:40"), "high": at("6:11")}


@pytest.mark.parametrize("rules", sorted(library.rulebooks()))
def test_under_every_rulebook_a_late_order_is_late_and_a_lost_one_is_not_obeyed(staged, rules):
    def reached(setting):
        sent = f"orders: {{go: {{sent: 6:00, {setting}}}}}"
        scenario = staged(NORTH, sent, f"{{rules: {rules}, end: 7:00}}")
        results = (battlesim.run(scenario, seed, records=False) for seed in range(30))
        return fmean(result.units["A"].y for result in results)

    assert reached("delay: 0") > reached("delay: 5") > reached("delay: 10") > 1600
    assert reached("lost: true") == 1600
