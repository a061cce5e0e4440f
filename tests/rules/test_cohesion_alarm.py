"""An attack on the flank or rear of a line that is in action unnerves those about it."""

import pytest

from battlesim.core.units import Intent
from battlesim.rules.combat.cohesion.alarm import Alarm
from tests.rules.cohesion_table import blue, changed, red, staged, vigour
from tests.support import advance, ground, play

VILLAGE = "village", "POLYGON ((-1100 -200, -500 -200, -500 200, -1100 200, -1100 -200))"
RIVER = "river", "LINESTRING (1300 -9000, 1300 9000)"
BOOK = changed("nerve", alarm=0.7)


def line(first=0, **more):
    """Z0, at its west end, is 1,600 m from Z4 at its east."""
    return [red(f"Z{n}", (400 * n - 800, 0), **more) for n in range(first, 5)]


def worn(forces, lost=0.1, **more):
    """With that share of each of red's units lost."""
    battle = play(staged(forces, **more), 0)
    for unit in list(battle.field.units("red")):
        battle.umpire.lose(unit, round(lost * unit.men), "volley")
    return battle


def alarm(*others, at=(2000, 0), facing=270, men=7200, features=(), change=None, **more):
    """Z0's, with flankers who attack the nearest of red."""
    forces = [*line(), *others, blue("F", at, men=men, facing=facing)]
    battle = worn(forces, more.get("lost", 0.1), rules=BOOK, map=ground(*features))
    units, states = battle.armies.units, battle.field.tactics.states
    flankers = units["F"]
    flankers.intent = Intent("advance", (0, 0))
    flankers.threat = battle.field.enemies_near(flankers, 9000)[0][1]
    units["Z2"].under_fire_in = 1 if more.get("fights", True) else -9
    if change:
        setattr(units[change[0]], *change[1:])
    Alarm(BOOK.combat.numbers, battle.field, states).spread()
    return states[units["Z0"]].gloom


def test_it_goes_by_the_odds_of_those_who_come_on_a_flank_or_the_rear():
    assert alarm() == alarm(at=(800, 1200), facing=180) == pytest.approx(0.7 * 7200 / 10_800)
    assert alarm(men=300) == pytest.approx(0.7 * 300 / 10_800)


def test_it_counts_for_little_early_in_a_fight():
    assert 0 == alarm(lost=0) < alarm(lost=0.01) < alarm() / 4


def test_more_friends_only_lessen_it_however_long_the_line():
    assert 0 < alarm(*line(-20)[:20]) < alarm()


NO_ALARM = {
    "in front": {"at": (800, -1200), "facing": 0},
    "a little round from the front": {"at": (1400, -1000), "facing": 300},
    "level, but facing as an attack in front does": {"at": (1700, -450), "facing": 330},
    "far off": {"at": (2400, 0)},
    "marching away": {"facing": 90},
    "marching past": {"at": (800, 1200), "facing": 270},
    "standing": {"change": ("F", "intent", Intent("hold"))},
    "shaken": {"change": ("F", "status", "shaken")},
    "no fight": {"fights": False},
    "a square": {"change": ("Z0", "formation", "square")},
    "a garrison": {"features": [VILLAGE]},
    "over a river": {"features": [RIVER]},
}


@pytest.mark.parametrize("case", NO_ALARM)
def test_what_raises_no_alarm(case):
    assert alarm(**NO_ALARM[case]) == 0


def test_nor_does_an_attack_on_a_flank_that_is_refused_or_covered_or_on_a_picket_over_a_river():
    assert alarm(red("Guard", (1200, 0), facing=90)) == 0
    assert alarm(red("Cover", (2300, 1400))) == 0
    assert alarm(red("Picket", (1500, 0), men=100), features=[RIVER]) == 0


def test_in_a_battle_it_is_felt_by_those_who_are_too_far_off_to_be_menaced():
    def left(share):
        forces = [*line(), blue("Pin", (0, -380)), blue("F", (2300, 0), men=7200, facing=270)]
        book = changed("nerve", alarm=share, luck=0)
        return vigour(play(worn(forces, orders=[advance("F", (0, 0))], rules=book), 2), "Z0")

    assert left(0.7) < left(0) - 0.1
