from dataclasses import replace
from itertools import pairwise, product
from statistics import mean, stdev

import pytest

import battlesim
from battlesim.studies.backtest.battle_table import Army, Situation, read_battles
from battlesim.studies.backtest.plain_battle import plain_battle
from battlesim.studies.backtest.trials import PlainScenario

USUAL = Army(20_000, 3000, 60)
ODD = [Army(1), Army(50, 50, 900, 0.01), Army(5000, 0, 0), Army(10**8, 10**8, 10**8, 10**6)]


def test_every_shipped_row_makes_a_sound_battle_of_at_most_twelve_units_a_side():
    for _, situation, _ in read_battles("cdb90", judged=True).battles:
        plain = plain_battle(situation)
        scenario = plain.load("cohesion")
        assert scenario.warnings == ()
        for side in ("attacker", "defender"):
            men = [f.men for f in scenario.setup.forces if f.side == side and f.arm != "hq"]
            assert 6 <= len(men) <= 12
            assert sum(men) * plain.scale == pytest.approx(getattr(situation, side).men, rel=0.002)


@pytest.mark.parametrize("rules", ["cohesion", "calibrated"])
@pytest.mark.parametrize(("attacker", "defender"), list(product(ODD, ODD)))
def test_any_two_armies_can_be_fought(attacker, defender, rules):
    scenario = plain_battle(Situation(attacker, defender)).load(rules)
    result = battlesim.run(scenario.with_changes({"end": "09:30"}), records=False)
    assert all(0 <= side.casualties <= side.men for side in result.sides.values())


def test_a_hundred_times_the_men_is_the_same_battle_ten_times_as_long():
    small = plain_battle(Situation(Army(2000, 300, 6, 1), Army(1500, 0, 4, 1)))
    great = plain_battle(Situation(Army(200_000, 30_000, 600, 10), Army(150_000, 0, 400, 10)))
    assert small.scenario == great.scenario
    assert great.clock == pytest.approx(10 * small.clock)


@pytest.mark.parametrize(
    "change",
    [
        {"attacker": replace(USUAL, men=21_000)},
        {"attacker": replace(USUAL, cavalry=0)},
        {"defender": replace(USUAL, guns=0)},
        {"defender": replace(USUAL, front_km=9)},
        *({"posture": posture} for posture in ("prepared", "fortified")),
        *({"relief": relief} for relief in ("rolling", "rugged")),
        *({"cover": cover} for cover in ("mixed", "wooded")),
        {"feature": "urban"},
        {"weather": "wet"},
        {"sky": "heavy_precipitation"},
    ],
)
def test_each_figure_changes_the_battle(change):
    usual = Situation(USUAL, USUAL)
    before, after = (plain_battle(s).load("calibrated") for s in (usual, replace(usual, **change)))
    assert before.fingerprint != after.fingerprint


@pytest.mark.parametrize(
    ("rules", "forms", "worths"),
    [("calibrated", [-1, 1], [1, 1]), ("cohesion", [0, 0], [1.17**-4, 1.17**4])],
)
def test_ratings_favour_the_side_that_they_are_for(rules, forms, worths):
    situation = Situation(USUAL, USUAL, ratings=(-2, 0, -2, *[0] * 7), rated=True)
    setup = PlainScenario.of(situation, rules, {}).scenario.setup
    assert [side.form for side in setup.sides] == forms
    for side, grade, worth in zip(("attacker", "defender"), ("poor", "good"), worths, strict=True):
        foot = [unit for unit in setup.forces if (unit.side, unit.arm) == (side, "infantry")]
        found = {(unit.quality, unit.leader, unit.effectiveness) for unit in foot}
        quality = grade if any(forms) else "average"
        assert found == {(quality, grade, round(worth, 3))}


def wins(table, side, armies, runs):
    """For each of the side's armies, whether it won each run against the usual one."""
    other = "defender" if side == "attacker" else "attacker"
    rows = [
        {"name": "A"}
        | {f"{side}_strength": a.men, f"{side}_cavalry": a.cavalry, f"{side}_guns": a.guns}
        | {f"{other}_strength": 20_000, f"{other}_cavalry": 3000, f"{other}_guns": 60}
        for a in armies
    ]
    score = {side: 1, "draw": 0.5, other: 0}
    found = battlesim.backtest(table(*rows), n=runs)
    return [[score[run.winner] for run in some] for some in found.runs]


def gain(fewer, more):
    """The paired gain in the chance of winning, and its standard error."""
    gains = [after - before for before, after in zip(fewer, more, strict=True)]
    return mean(gains), stdev(gains) / len(gains) ** 0.5


def test_four_to_one_is_better_than_one_to_four(table):
    weak, strong = wins(table, "attacker", [Army(5000, 750, 15), Army(80_000, 12_000, 240)], 10)
    assert mean(weak) < 0.5 < mean(strong)


@pytest.mark.statistics
@pytest.mark.parametrize("side", ["attacker", "defender"])
@pytest.mark.parametrize(
    ("what", "steps"),
    [
        ("men", (7000, 14_000, 20_000, 30_000, 60_000)),
        ("cavalry", (0, 4000, 8000)),
        ("guns", (0, 60, 180)),
    ],
)
def test_more_men_cavalry_or_guns_never_hurt(table, side, what, steps):
    """No step loses by three standard errors, which a harmless one does once in 700 times.

    From the first step to the last, men and guns must gain by two.
    """
    won = wins(
        table,
        side,
        [replace(USUAL, **{what: step}) for step in steps],
        200 if what == "guns" else 80,
    )
    for fewer, more in pairwise(won):
        gained, error = gain(fewer, more)
        assert gained >= -3 * error
    gained, error = gain(won[0], won[-1])
    assert gained > (-3 if what == "cavalry" else 2) * error
