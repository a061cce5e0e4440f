"""A rulebook's `calibration`, over each combat system."""

from dataclasses import replace
from math import exp, log
from statistics import mean, stdev

import pytest

import battlesim
from battlesim.core.dice import Dice
from battlesim.core.protocols.systems import TABLETOP, Calibration
from battlesim.core.setup import Side
from tests.support import advance, fight, play, records, rulebook, setup, table, unit

COMBATS = ["corsican-ogre", "action-dice", "reaction-points", "simplicity", "chit-pull"]
CLASH = [unit("A", "blue", (0, 0)), unit("B", "red", (0, 400))], [advance("A", "B")]
GUNS = [unit("A", "blue", (0, 0), "foot_artillery", 320, guns=16), unit("B", "red", (0, 390))]


def book(combat="chit-pull", **numbers):
    return replace(rulebook("corsican-ogre", combat=combat), calibration=Calibration(**numbers))


def out_of_the_ranks(result, name):
    return sum(r.men for kind in ("loss", "stragglers") for r in records(result, kind, unit=name))


@pytest.mark.parametrize("combat", COMBATS)
def test_the_share_of_casualties_changes_the_count_and_not_the_fight(combat):
    whole, part = (fight(*CLASH, rules=book(combat, casualties=share)) for share in (1, 0.4))
    assert records(whole, "move") == records(part, "move")
    assert sum(side.casualties for side in whole.sides.values()) > 0
    for name, final in whole.units.items():
        assert out_of_the_ranks(part, name) == final.casualties
        taken = sum(r.men for r in records(whole, "loss", unit=name) if "surrender" in r.cause)
        expected = 0.4 * (final.casualties - taken) + taken
        assert part.units[name].casualties == pytest.approx(expected, abs=1)


@pytest.mark.parametrize("combat", COMBATS)
def test_pace_is_the_share_of_a_turns_fire(combat):
    def spent(pace):
        battles = [table(GUNS, rules=book(combat, pace=pace), seed=seed) for seed in range(40)]
        return sum(40 - play(battle).armies.units["A"].shot for battle in battles)

    # Where shots are whole, a quarter of 40 is diced: 10, give or take 2.7.
    assert spent(0.25) / spent(1) == pytest.approx(0.25, abs=0.2)


def test_pace_is_the_chance_of_closing_in_a_turn():
    forces = [unit("A", "blue", (0, 0), men=7200), unit("B", "red", (0, 200))]
    battles = [
        fight(forces, [advance("A", "B")], rules=book(pace=0.25), turns=1, seed=seed)
        for seed in range(200)
    ]
    # The standard error is 0.03.
    assert mean(bool(records(one, "melee")) for one in battles) == pytest.approx(0.25, abs=0.1)


def test_those_who_attack_one_unit_go_in_together():
    forces = [unit("A", "blue", (0, 0)), unit("B", "red", (0, 200)), unit("C", "blue", (0, 400))]
    orders = [advance("A", "B"), advance("C", "B")]
    battles = [fight(forces, orders, rules=book(pace=0.5), turns=1, seed=n) for n in range(20)]
    assert {len(melee.attackers) for one in battles for melee in records(one, "melee")} == {2}


def test_form_is_lognormal_about_the_sides_own():
    made = setup(GUNS, sides=(Side("blue", form=1), Side("red")))
    forms = [table(made, rules=book(form=0.5), seed=seed).day.form for seed in range(400)]
    for side, centre in (("blue", 0.5), ("red", 0)):
        logs = [log(form[side]) for form in forms]
        assert (mean(logs), stdev(logs)) == pytest.approx((centre, 0.5), abs=0.08)


@pytest.mark.parametrize("power", [0, 0.5, 1])
def test_form_weighs_losses(power):
    usual = fight(GUNS, rules=book(), turns=1).units["B"].casualties
    battle = table(GUNS, rules=book(form=0.3, form_in_combat=power), turns=1)
    form = battle.day.form
    assert usual > 0 and abs(log(form["blue"] / form["red"])) > 0.1
    expected = usual * (form["blue"] / form["red"]) ** power
    assert battle.result().units["B"].casualties == pytest.approx(expected, abs=0.5)


def test_nerve_and_form_multiply_the_odds_of_a_break_point():
    assert table(GUNS, rules=book(nerve=0.5)).day.break_point("red", 0.5) == pytest.approx(1 / 3)
    battle = table(GUNS, rules=book(nerve=0.5, form=1))
    odds = 0.5 * exp(Dice(0).normal("red", "form of the day"))
    assert battle.day.break_point("red", 0.5) == pytest.approx(odds / (1 + odds))
    assert battle.day.break_point("red", 1) == 1
    (broke,) = records(fight(GUNS, rules=book(nerve=0.1)), "broke")
    assert 1 / 11 <= broke.share < 0.25


def test_a_broken_army_loses_strays_to_the_pursuit():
    spared, chased = (
        fight(GUNS, rules=book(nerve=0.1, casualties=0.5, pursuit=p)) for p in (0, 0.5)
    )
    assert chased.end_reason == "broken"
    assert chased.units["B"].casualties == pytest.approx(1.5 * spared.units["B"].casualties, abs=2)
    assert out_of_the_ranks(chased, "B") == out_of_the_ranks(spared, "B")
    assert chased.units["A"].casualties == spared.units["A"].casualties


def test_strays_come_back_by_night_and_casualties_do_not():
    evening = {"start": 17 * 3600, "daylight": (6 * 3600, 17 * 3600), "turns": 60}
    battle = play(table(GUNS, rules=book(casualties=0.5), break_point=1, **evening), 6)
    brigade = battle.armies.units["B"]
    strays, hurt = brigade.strays, brigade.casualties - brigade.strays
    play(battle, 30)
    assert strays > 50
    assert brigade.strays == pytest.approx(strays * 0.8**5, abs=2)
    assert brigade.men == 2400 - hurt - brigade.strays


def test_a_calibration_is_overridden_borrowed_and_taken_away():
    plain = battlesim.load("village-assault")
    fitted = plain.with_rules("calibrated")
    assert plain.rulebook.calibration == TABLETOP != fitted.rulebook.calibration
    slow = plain.with_changes({"rules.calibration.pace": "0.5"})
    assert slow.rulebook.calibration == Calibration(pace=0.5)
    assert slow.fingerprint != plain.fingerprint
    borrowed = plain.with_changes({"rules.calibration": "calibrated"})
    assert borrowed.rulebook.calibration == fitted.rulebook.calibration
    assert fitted.with_changes({"rules.calibration": None}).rulebook.calibration == TABLETOP
    for path, value in (("pace", 0), ("casualties", 1.5), ("system", "x"), ("form", "true")):
        with pytest.raises(battlesim.InputError, match=path):
            plain.with_changes({f"rules.calibration.{path}": value})
