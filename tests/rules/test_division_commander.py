"""The advance ladder. A centimetre is 20 m, so its foot is at 1,600 m and step 2 at 200 m."""

from dataclasses import replace
from fractions import Fraction
from math import dist
from statistics import fmean

import icepool
import pytest
import shapely

from battlesim.core.measures import MINUTE, TURN
from battlesim.core.orders import Task
from battlesim.core.units import gap
from tests.engine.stage import marches, track
from tests.support import (
    EXACT,
    advance,
    ground,
    headquarters,
    order,
    play,
    records,
    rulebook,
    setup,
    table,
    unit,
    with_numbers,
)

RULES = "division-commander"
TARGET = (0, 0)
FAR_ENEMY = unit("Z", "red", (0, 90_000))
ONE_ADC = replace(EXACT, aides=1)  # Who is kept for orders, and so urges nobody.
LADDER_DIE = icepool.d6.reroll([1, 6], depth="inf")


def lone_brigade(start=(0, -1600), staff=ONE_ADC, chief="average", turns=60, more=(), **brigade):
    """A brigade that is ordered onto empty ground."""
    chief = headquarters("blue HQ", "blue", (0, -1700), staff=staff, leader=chief)
    forces = [chief, unit("A", "blue", start, **brigade), FAR_ENEMY, *more]
    return setup(forces, [advance("A", TARGET)], turns=turns)


def dice(first, *tests, actor="A"):
    return {(actor, "first roll"): [first], (actor, "advance test"): list(tests)}


def centimetres(battle, turns, name="A"):
    """How far a brigade is from the target after each of some more turns."""
    brigade = battle.armies.units[name]
    return [round(dist(play(battle) and brigade.at, TARGET) / 20) for _ in range(turns)]


def turns_to_step_2(made, seed):
    battle = table(made, rules=RULES, seed=seed, records=False)
    while centimetres(battle, 1) > [10] and battle.field.turn < 60:
        pass
    return battle.field.turn


def test_the_articles_example_game():
    forces = [
        unit("A", "blue", (0, -1600)),
        unit("B", "blue", (-960, -1280), quality="poor"),
        unit("C", "blue", (960, -1280)),
        FAR_ENEMY,
    ]
    orders = [advance("A", TARGET), advance("B", TARGET, start=20 * MINUTE), order("C", "hold")]
    rolls = dice(4, 2, 2) | dice(5, 2, actor="B")
    battle = table(forces, orders, rules=RULES, rolls=rolls)
    timeline = []
    for _ in range(4):
        units = play(battle).armies.units
        timeline.append([round(dist(units[name].at, TARGET) / 20) for name in "ABC"])
    assert timeline == [[50, 80, 80], [30, 80, 80], [20, 50, 80], [10, 30, 80]]
    assert [r.t for r in records(battle, "roll", actor="A", purpose="advance test")] == [1800, 2400]
    assert [r.t for r in records(battle, "roll", actor="B", purpose="advance test")] == [2400]
    assert not records(battle, "roll", actor="C", purpose="first roll")


def test_the_example_game_against_a_defended_village_with_b_in_support():
    forces = [
        unit("A", "blue", (0, -1600)),
        unit("B", "blue", (-960, -1280)),
        unit("D", "red", TARGET, men=100),
    ]
    orders = [advance("A", TARGET), order("B", "support", "A", start=20 * MINUTE)]
    rolls = dice(4, 2, 2) | dice(5, 2, actor="B") | {("A", "morale"): [1] * 4}
    village = ground(("village", "POINT (0 0)"))
    battle = table(forces, orders, rules=RULES, rolls=rolls, map=village, break_point=1)
    a, b, d = (battle.armies.units[name] for name in "ABD")
    ranges = [(round(gap(play(battle) and a, d) / 20), round(gap(b, d) / 20)) for _ in range(4)]
    assert ranges == [(50, 80), (30, 80), (20, 50), (10, 30)]


@pytest.mark.parametrize("first", [2, 3, 4, 5])
def test_the_first_roll_is_the_step_that_is_reached_without_a_test(first):
    battle = table(lone_brigade(), rules=RULES, rolls=dice(first, 5, 5, 5))
    rungs = [50, 30, 20, 10][: 6 - first]
    assert centimetres(battle, len(rungs)) == rungs
    assert not records(battle, "roll", purpose="advance test")
    assert centimetres(battle, 1) == [0 if first == 2 else rungs[-1]]


def test_a_test_passes_on_a_roll_no_higher_than_the_step_entered():
    battle = table(lone_brigade(), rules=RULES, rolls=dice(5, 5, 4, 4, 3, 3, 2))
    assert centimetres(battle, 7) == [50, 50, 30, 30, 20, 20, 10]


def test_ones_and_sixes_are_rolled_again():
    battle = table(lone_brigade(), rules=RULES, rolls=dice(5, 1, 6, 5, 6, 1, 4))
    assert centimetres(battle, 3) == [50, 50, 30]


def test_from_step_2_a_brigade_enters_an_undefended_target_and_goes_on_to_its_next_order():
    made = lone_brigade()
    onward = advance("A", TARGET, sender="blue HQ", then=Task("withdraw"))
    battle = table(replace(made, orders=(onward,)), rules=RULES, rolls=dice(2))
    assert centimetres(battle, 5) == [50, 30, 20, 10, 0]
    assert centimetres(battle, 1) > [0]


def test_beyond_the_foot_a_brigade_marches_at_the_tables_rate_and_rolls_nothing():
    battle = table(lone_brigade((0, -2800), formation="column"), rules=RULES, rolls=dice(2))
    assert centimetres(battle, 3) == [120, 100, 80]
    assert not records(battle, "roll", purpose="first roll")
    assert centimetres(battle, 2) == [50, 30]


def test_a_brigade_that_starts_between_rungs_goes_to_the_next():
    battle = table(lone_brigade((0, -800)), rules=RULES, rolls=dice(2))
    assert centimetres(battle, 3) == [30, 20, 10]


def exact_turns():
    """The odds of each number of turns to step 2, from the dice alone."""

    def after(first):
        turns = icepool.Die([6 - first])
        for step in range(2, first):
            passes = step >= LADDER_DIE
            turns += passes.time_to_sum(1, max_time=70)
        return turns

    return LADDER_DIE.map(after)


def test_an_average_brigade_needs_41_sixths_of_a_turn_to_reach_step_2():
    exact, made, n = exact_turns(), lone_brigade(), 300
    assert float(exact.mean()) == pytest.approx(Fraction(41, 6))
    sample = [turns_to_step_2(made, seed) for seed in range(n)]
    assert fmean(sample) == pytest.approx(41 / 6, abs=4 * exact.sd() / n**0.5)


@pytest.mark.statistics
def test_the_turns_to_step_2_have_the_exact_distribution():
    from scipy.stats import chisquare

    exact, made, n = exact_turns().clip(4, 14), lone_brigade(), 3000
    sample = [min(14, turns_to_step_2(made, seed)) for seed in range(n)]
    expected = [n * float(chance) for chance in exact.probabilities()]
    assert chisquare([sample.count(turns) for turns in exact.outcomes()], expected).pvalue > 1e-3


@pytest.mark.parametrize(
    ("brigade", "roll", "rung"),
    [
        ({}, 5, 50),
        ({"quality": "elite"}, 5, 30),
        ({"leader": "excellent"}, 5, 30),
        ({"chief": "excellent"}, 5, 30),
        ({"leader": "good", "quality": "good"}, 5, 30),
        ({"leader": "excellent", "quality": "militia"}, 5, 50),
        ({}, 4, 30),
        ({"quality": "militia"}, 4, 50),
        ({"leader": "poor", "quality": "poor"}, 4, 50),
    ],
)
def test_leaders_and_troops_shift_the_roll(brigade, roll, rung):
    battle = table(lone_brigade(**brigade), rules=RULES, rolls=dice(roll, 5))
    assert centimetres(battle, 2) == [50, rung]


def test_the_shift_counts_in_the_tests_as_well():
    elite = table(lone_brigade(quality="elite"), rules=RULES, rolls=dice(5, 5, 4, 4, 3))
    assert centimetres(elite, 6) == [50, 30, 30, 20, 20, 10]


def test_the_worst_brigade_still_gets_there():
    made = lone_brigade(quality="militia", leader="poor", chief="poor")
    assert max(turns_to_step_2(made, seed) for seed in range(10)) < 60


@pytest.mark.statistics
@pytest.mark.parametrize(
    "grades",
    [
        [{"quality": quality} for quality in ("militia", "poor", "average", "good", "elite")],
        [{"leader": leader} for leader in ("poor", "average", "good", "excellent")],
        [{"staff": ONE_ADC}, {"staff": EXACT}],
    ],
    ids=["quality", "leader", "adc"],
)
def test_each_better_grade_climbs_faster(grades):
    mades = [lone_brigade(**grade) for grade in grades]
    means = [fmean(turns_to_step_2(made, seed) for seed in range(200)) for made in mades]
    assert means == sorted(set(means), reverse=True)


def test_an_adc_rides_to_a_stalled_brigade_and_improves_its_test():
    urged = table(lone_brigade(staff=EXACT), rules=RULES, rolls=dice(5, 5, 5))
    assert centimetres(urged, 3) == [50, 50, 30]
    assert len(records(urged, "ride", carrying="urging")) == 1
    alone = table(lone_brigade(), rules=RULES, rolls=dice(5, 5, 5))
    assert centimetres(alone, 3) == [50, 50, 50]


def test_an_adc_helps_only_once_he_is_there_and_no_second_is_sent_after_him():
    slow = replace(EXACT, aides=5, courier_speed=2.0)  # 700 m take him 26 minutes.
    battle = table(lone_brigade(staff=slow), rules=RULES, rolls=dice(5, *[5] * 4))
    assert centimetres(battle, 5) == [50, 50, 50, 50, 30]
    sent = [ride.began for ride in records(play(battle, 6), "ride", carrying="urging")]
    assert [began for began in sent if began <= 4 * TURN] == [2 * TURN]


def test_fire_makes_the_test_harder():
    book = with_numbers(rulebook(RULES), "command", under_fire=1)
    gun = unit("Gun", "red", (0, 0), "foot_artillery", men=160, guns=8)
    battle = table(lone_brigade(more=[gun]), rules=book, rolls=dice(5, 4))
    assert centimetres(battle, 2) == [50, 50]
    assert records(battle, "fire", target="A", t=TURN)


def test_supports_move_after_those_who_advance():
    forces = [unit("A", "blue", (0, -1600)), unit("B", "blue", (0, -1900)), FAR_ENEMY]
    for seed in range(6):
        orders = [advance("A", TARGET), order("B", "support", "A")]
        battle = play(table(forces, orders, rules=RULES, seed=seed))
        assert [move.unit for move in records(battle, "move", t=TURN) if move.path] == ["A", "B"]


def test_a_holding_brigade_turns_to_a_threat_but_stays_where_it_is():
    forces = [unit("A", "blue", (0, 0), facing=0), unit("B", "red", (1600, 0))]
    battle = table(forces, [advance("B", (0, 0))], rules=RULES, rolls=dice(2, actor="B"))
    held = play(battle, 3).armies.units["A"]
    assert held.at == (0, 0)
    assert (held.fx, held.fy) == pytest.approx((1, 0), abs=0.1)


RIVER = ("river", "LINESTRING (-40000 -700, 40000 -700)")


def test_no_rung_carries_a_brigade_across_a_river():
    made = replace(lone_brigade(turns=12), map=ground(RIVER))
    result = table(made, rules=RULES, rolls=dice(2)).result()
    assert marches(result, "A")
    assert max(y for _, y in track(result, "A").coords) < -700


@pytest.mark.parametrize("x", [300, 1200, 3000])
def test_a_brigade_on_the_ladder_goes_round_by_the_bridge(x):
    made = replace(lone_brigade(), map=ground(RIVER, ("bridge", f"POINT ({x} -700)")))
    result = table(made, rules=RULES).result()
    crossing = track(result, "A").intersection(shapely.from_wkt(RIVER[1]))
    assert crossing.hausdorff_distance(shapely.Point(x, -700)) < 30
    assert (result.units["A"].x, result.units["A"].y) == pytest.approx(TARGET, abs=1)


def test_from_step_2_combat_follows():
    forces = [unit("A", "blue", (0, -1600)), unit("B", "red", TARGET)]
    battle = play(table(forces, [advance("A", TARGET)], rules=RULES, rolls=dice(2)), 6)
    assert records(battle, "fire", unit="A", target="B") or records(battle, "melee")
    assert battle.armies.units["A"].casualties > 0


def test_two_brigades_that_advance_on_each_other_stop_short_of_passing():
    forces = [unit("A", "blue", (0, -800)), unit("B", "red", (0, 800))]
    orders = [advance("A", (0, 800)), advance("B", (0, -800))]
    battle = table(forces, orders, rules=RULES, rolls=dice(2) | dice(2, actor="B"))
    a, b = battle.armies.units["A"], battle.armies.units["B"]
    while battle.field.first_shot_in is None and battle.field.turn < 6:
        play(battle)
        assert a.y < b.y
    assert battle.field.first_shot_in is not None


def test_an_order_five_minutes_late_takes_its_first_rung_half_the_time():
    def share_that_moved(minutes, n):
        late = advance("A", TARGET, sender="A", sent=minutes * MINUTE)
        made = replace(lone_brigade(), orders=(late,))
        reached = [centimetres(table(made, rules=RULES, seed=seed), 1)[0] for seed in range(n)]
        assert set(reached) <= {50, 80}
        return reached.count(50) / n

    assert share_that_moved(0, 10) == 1
    assert share_that_moved(5, 200) == pytest.approx(0.5, abs=4 * 0.5 / 200**0.5)
    assert share_that_moved(8, 200) == pytest.approx(0.2, abs=4 * 0.4 / 200**0.5)
    assert share_that_moved(10, 10) == 0
