from collections import Counter
from statistics import fmean, stdev

import pytest
from scipy.stats import chisquare, kstest

from battlesim.core.dice import Dice

UNLIKELY = 1e-4


def test_a_roll_depends_on_its_seed_its_actor_its_purpose_and_its_turn_to_come():
    def roll(seed, actor, purpose, use):
        dice = Dice(seed)
        return [tuple(dice.roll(actor, purpose, 20)) for _ in range(use)][-1]

    keys = [(0, "A", "fire", 1), (1, "A", "fire", 1), (-1, "A", "fire", 1), (0, "B", "fire", 1)]
    keys += [(0, "A", "morale", 1), (0, "A", "fire", 2), (0, "Af", "ire", 1)]
    assert len({roll(*key) for key in keys}) == len(keys)
    assert [roll(*key) for key in keys] == [roll(*key) for key in keys]


@pytest.mark.parametrize("sides", [6, 255, 256])
@pytest.mark.parametrize("count", [0, 1, 2])
def test_a_roll_is_a_list_whatever_the_dice(count, sides):
    assert type(Dice(0).roll("A", "fire", count, sides)) is list


def test_other_actors_and_purposes_shift_nothing():
    alone, busy = Dice(3), Dice(3)
    for _ in range(20):
        busy.roll("B", "fire", 4)
        busy.roll("A", "morale", 1)
        assert busy.roll("A", "fire", 6) == alone.roll("A", "fire", 6)


@pytest.mark.parametrize("sides", [6, 100, 1000])
@pytest.mark.parametrize("count", [0, 5, 63, 200])
def test_one_more_die_changes_neither_the_others_nor_the_next_roll(count, sides):
    fewer, more = Dice(5), Dice(5)
    longer = more.roll("A", "fire", count + 1, sides)
    assert len(longer) == count + 1
    assert list(fewer.roll("A", "fire", count, sides)) == list(longer[:count])
    assert fewer.roll("A", "fire", 8, sides) == more.roll("A", "fire", 8, sides)


@pytest.mark.parametrize("sides", [2, 3, 6, 8, 10, 100, 255, 256])
def test_every_face_is_as_likely_as_another(sides):
    dice = Dice(0)
    counts = Counter(pip for _ in range(300) for pip in dice.roll("A", "fair", 100, sides))
    assert sorted(counts) == list(range(1, sides + 1))
    assert chisquare(list(counts.values())).pvalue > UNLIKELY


def test_neighbouring_seeds_and_successive_rolls_are_independent():
    dice = Dice(0)
    in_turn = Counter((dice.die("A", "x"), dice.die("A", "x")) for _ in range(3600))
    by_seed = Counter((Dice(n).die("A", "x"), Dice(n + 1).die("A", "x")) for n in range(0, 7200, 2))
    for pairs in (in_turn, by_seed):
        assert len(pairs) == 36
        assert chisquare(list(pairs.values())).pvalue > UNLIKELY


def test_uniform_and_normal_draws_have_their_shapes():
    dice = Dice(0)
    assert kstest([dice.uniform("A", "u") for _ in range(4000)], "uniform").pvalue > UNLIKELY
    assert kstest([dice.normal("A", "n") for _ in range(4000)], "norm").pvalue > UNLIKELY


def test_a_fraction_is_diced_and_keeps_its_mean():
    dice = Dice(0)
    wholes = [dice.whole("A", "size", 2.25) for _ in range(4000)]
    assert set(wholes) == {2, 3}
    assert fmean(wholes) == pytest.approx(2.25, abs=4 * stdev(wholes) / 4000**0.5)


def test_what_happens_at_a_lower_chance_also_happens_at_a_higher():
    low = {seed for seed in range(500) if Dice(seed).chance("A", "lost", 0.2)}
    high = {seed for seed in range(500) if Dice(seed).chance("A", "lost", 0.3)}
    assert low < high


def risks_run(dice, probability):
    """How many it takes until one comes true."""
    return next(n for n in range(1, 10_000) if dice.befalls("A", "hit", probability))


def test_a_risk_that_is_run_again_has_the_same_odds_each_time():
    dice = Dice(0)
    counts = Counter(min(risks_run(dice, 0.25), 4) for _ in range(3200))
    assert chisquare([counts[n] for n in (1, 2, 3, 4)], [800, 600, 450, 1350]).pvalue > UNLIKELY


def test_a_risk_comes_true_at_the_same_point_however_it_is_divided():
    for seed in range(100):
        halves = risks_run(Dice(seed), 0.1)
        assert risks_run(Dice(seed), 1 - 0.9**2) == (halves + 1) // 2


def test_a_new_seed_gives_new_luck_against_a_risk():
    heard = []
    dice = Dice(0, lambda *roll: heard.append(roll))
    for dice.seed in (0, 0, 1, 1):
        assert not dice.befalls("A", "hit", 1e-9)
    assert len(heard) == 2


def test_a_listener_hears_every_roll_and_a_certainty_is_not_rolled():
    heard = []
    dice = Dice(0, lambda *roll: heard.append(roll))
    assert dice.chance("A", "sure", 1)
    assert not dice.chance("A", "never", 0)
    assert dice.whole("A", "size", 0.1 * 30) == 3
    pips = dice.roll("A", "fire", 3, 8)
    assert heard == [("A", "fire", 8, pips)]
