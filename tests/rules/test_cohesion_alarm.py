"""An attack on the flank or rear of a line that is in action unnerves those about it."""

import pytest

from battlesim.core.units import Intent
from battlesim.rules.combat.cohesion.alarm import Alarm
from tests.rules.cohesion_table import blue, changed, red, staged, vigour
from tests.support import advance, ground, order, play

VILLAGE = "village", "POLYGON ((-1100 -200, -500 -200, -500 200, -1100 200, -1100 -200))"
END_VILLAGE = "village", "POLYGON ((500 -200, 1100 -200, 1100 200, 500 200, 500 -200))"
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


def turned(*others, at=(2000, 0), facing=270, men=7200, features=(), **more):
    """A battle in which F, and any others of blue, attack a worn line that is under fire."""
    forces = [*more.get("line", line()), *others, blue("F", at, men=men, facing=facing)]
    battle = worn(forces, more.get("lost", 0.1), rules=BOOK, map=ground(*features))
    for unit in battle.field.units("blue"):
        unit.intent = Intent("advance", (0, 0))
        unit.threat = battle.field.enemies_near(unit, 9000)[0][1]
    battle.armies.units["Z4"].under_fire_in = 1 if more.get("fights", True) else -9
    return battle


def alarm(*others, change=None, of="Z0", **more):
    battle = turned(*others, **more)
    units, states = battle.armies.units, battle.field.tactics.states
    if change:
        setattr(units[change[0]], *change[1:])
    Alarm(BOOK.combat.numbers, battle.field, states).spread()
    return states[units[of]].gloom


WHOLE = 0.7 * 7200 / 10_800


def test_it_goes_by_the_odds_of_those_who_come_on_a_flank_or_the_rear():
    assert alarm() == alarm(at=(800, 1200), facing=180) == pytest.approx(WHOLE)
    assert alarm(men=300) == pytest.approx(WHOLE * 300 / 7200)
    assert alarm(blue("G", (2000, 500), men=2400, facing=270)) == pytest.approx(WHOLE * 4 / 3)
    assert alarm(blue("G", (2000, 500), men=7200, facing=270)) == pytest.approx(0.7)
    assert alarm(change=("F", "quality", "poor")) == pytest.approx(WHOLE * 0.82)


def test_it_counts_for_little_early_in_a_fight_and_for_less_in_a_lone_brigade():
    assert 0 == alarm(lost=0) < alarm(lost=0.01) < alarm() / 4
    assert alarm(line=line(4), men=2400, of="Z4") == pytest.approx(0.7 / 3)


def test_more_friends_only_lessen_it_and_those_far_along_the_line_feel_none():
    assert 0 < alarm(line=line(-20)) < alarm()
    assert alarm(line=line(-20), of="Z-3") == 0 < alarm(line=line(-20), of="Z-2")


NO_ALARM = {
    "in front": {"at": (800, -1200), "facing": 0},
    "a little round from the front": {"at": (1400, -1000), "facing": 300},
    "level, but facing as an attack in front does": {"at": (1700, -450), "facing": 330},
    "far off": {"at": (2600, 0)},
    "marching away": {"facing": 90},
    "marching past": {"at": (800, 1200), "facing": 270},
    "standing": {"change": ("F", "intent", Intent("hold"))},
    "shaken": {"change": ("F", "status", "shaken")},
    "by a square": {"change": ("F", "formation", "square")},
    "by guns": {"change": ("F", "branch", "guns")},
    "no fight": {"fights": False},
    "in a square": {"change": ("Z0", "formation", "square")},
    "in a garrison": {"features": [VILLAGE]},
    "the flank rests on a square": {"change": ("Z4", "formation", "square")},
    "the flank rests on a village": {"features": [END_VILLAGE]},
    "the wing is withdrawing": {"change": ("Z4", "intent", Intent("withdraw", (800, 5000)))},
    "over a river": {"features": [RIVER]},
    "in front of a line whose end brigade has wheeled": {
        "line": [*line()[:4], red("Z4", (800, 0), facing=70)],
        "at": (800, -1200),
        "facing": 0,
    },
    "the flank is refused": {"line": [*line(), red("Guard", (1200, 0), facing=90)]},
}


@pytest.mark.parametrize("case", NO_ALARM)
def test_what_raises_no_alarm(case):
    assert alarm(**NO_ALARM[case]) == 0


def test_nor_do_those_who_second_the_support_of_a_defence():
    units = turned(blue("G", (3000, 0)), blue("H", (4000, 0))).armies.units
    units["F"].intent = Intent("support", follow=units["G"])
    units["G"].intent = Intent("support", follow=units["H"])
    assert units["F"].intent.attacks
    for last in Intent("hold"), Intent("support", follow=units["F"]):
        units["H"].intent = last
        assert not units["F"].intent.attacks


@pytest.mark.parametrize(
    "few",
    [
        red("Few", (1300, 0), "light_cavalry", 50),
        red("Few", (1300, 0), "foot_artillery", 120, guns=6),
        red("Few", (1300, 0), men=50, facing=90),
        red("Few", (2100, 1900), men=50),
    ],
    ids=["hussars", "a battery", "a picket", "a picket far out"],
)
def test_a_few_men_do_not_cover_a_flank(few):
    assert 0.95 * WHOLE < alarm(few) <= WHOLE


def test_troops_who_cover_it_count_against_the_flankers_by_their_strength():
    near, far = (alarm(red("Cover", at, "heavy_cavalry", 1200)) for at in [(1500, 500), (0, 500)])
    assert far * 0.5 < near < far * 0.7
    assert alarm(red("Cover", (1500, 500), "heavy_cavalry", 4000)) == 0


def test_it_goes_on_when_the_end_brigade_breaks_and_fades_when_the_attack_ends():
    battle = turned(at=(1800, 0))
    units, states = battle.armies.units, battle.field.tactics.states
    cry, felt = Alarm(BOOK.combat.numbers, battle.field, states), []
    units["Z3"].under_fire_in = 1
    for name, key, value in [("Z4", "status", "routing"), ("F", "intent", Intent("hold"))]:
        setattr(units[name], key, value)
        states.track(units["Z0"]).gloom = 0.1
        cry.spread()
        felt.append(states[units["Z0"]].gloom - 0.1)
    assert felt == pytest.approx([WHOLE * 5 / 4, WHOLE * 5 / 4 * 0.6])


def test_those_who_withdraw_at_once_keep_the_front_that_they_had():
    forces = [red("Z", (0, 0)), blue("F", (0, -350), men=4800)]
    orders = [order("Z", "withdraw", (0, 6000)), advance("F", (0, 6000))]
    battle = play(staged(forces, orders=orders), 1)
    front = battle.field.tactics.states[battle.armies.units["Z"]].first_front
    assert front == pytest.approx((0, -1))


def test_in_a_battle_it_is_felt_by_those_who_are_too_far_off_to_be_menaced():
    def left(share):
        forces = [*line(), blue("Pin", (0, -380)), blue("F", (2300, 0), men=7200, facing=270)]
        book = changed("nerve", alarm=share, luck=0)
        return vigour(play(worn(forces, orders=[advance("F", (0, 0))], rules=book), 2), "Z0")

    assert left(0.7) < left(0) - 0.1
