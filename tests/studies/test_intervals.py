"""Intervals against published figures, against exact sums, and against simulated truths."""

from math import sqrt
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from battlesim.studies.plan import precision
from battlesim.studies.stats import intervals
from battlesim.studies.stats.curves import tipping


def pairs(both, gained, lost, neither):
    counts = [both, gained, lost, neither]
    return (
        np.repeat([True, True, False, False], counts),
        np.repeat([True, False, True, False], counts),
    )


def drawn_pairs(random, n, gained, lost):
    level = (1 - gained - lost) / 2
    ends = random.choice(4, n, p=[level, gained, lost, level])
    return ends < 2, ends % 2 == 0


def plan_of(changes):
    baselines = [None, *["0"] * changes]
    arms = [SimpleNamespace(name=str(n), baseline=its) for n, its in enumerate(baselines)]
    return SimpleNamespace(arms=arms)


def about_95_percent(covered):
    """From 93.5% to 97%, as a discrete interval allows, give or take three standard errors."""
    slack = 3 * sqrt(0.95 * 0.05 / len(covered))
    return 0.935 - slack <= np.mean(covered) <= 0.97 + slack


@pytest.mark.parametrize(("hits", "n"), [(0, 1), (0, 20), (1, 20), (82, 200), (200, 200)])
def test_a_rate_has_wilsons_interval(hits, n):
    expected = stats.binomtest(hits, n).proportion_ci(method="wilson")
    estimate = intervals.rate(np.arange(n) < hits)
    assert (estimate.value, estimate.low, estimate.high) == pytest.approx((hits / n, *expected))
    assert estimate.high > estimate.low


@pytest.mark.parametrize("counts", [(1, 7, 1, 12), (0, 0, 5, 5), (40, 3, 30, 127), (0, 0, 9, 0)])
def test_a_paired_interval_ends_where_the_likelihood_score_test_rejects(counts):
    """The slow way: find the likeliest chances under each limit by search."""
    both, gained, lost, neither = counts
    n = sum(counts)
    estimate = intervals.rate_difference(*pairs(*counts))
    for limit in {estimate.low, estimate.high} - {-1.0, 1.0}:
        chance_lost = np.linspace(max(0, -limit), (1 - limit) / 2, 400_001)[1:-1]
        likelihood = (
            gained * np.log(chance_lost + limit)
            + lost * np.log(chance_lost)
            + (both + neither) * np.log(1 - 2 * chance_lost - limit)
        )
        variance = n * (2 * chance_lost[likelihood.argmax()] + limit * (1 - limit))
        assert abs(gained - lost - n * limit) / sqrt(variance) == pytest.approx(1.96, abs=1e-3)


@pytest.mark.parametrize("n", [1, 5, 200, 100_000])
def test_identical_arms_differ_by_zero_and_the_interval_still_has_width(n):
    estimate = intervals.rate_difference(*pairs(n, 0, 0, 0))
    reach = intervals.Z**2 / (n + intervals.Z**2)
    assert estimate.value == 0
    assert (estimate.low, estimate.high) == pytest.approx((-reach, reach))


def test_a_difference_never_leaves_what_is_possible():
    estimate = intervals.rate_difference(*pairs(0, 10, 0, 0))
    assert estimate.value == estimate.high == 1
    assert 0 < estimate.low < 1


@pytest.mark.parametrize(
    ("n", "gained", "lost"),
    [(10, 0.3, 0.1), (20, 0.02, 0.0), (20, 0.9, 0.02), (30, 0.2, 0.2), (40, 0.01, 0.05)],
)
def test_paired_intervals_are_honest_with_few_pairs_and_near_the_ends(n, gained, lost):
    """Exact coverage, summed over every way that the pairs can fall."""
    coverage = 0.0
    for up in range(n + 1):
        for down in range(n - up + 1):
            estimate = intervals.rate_difference(*pairs(0, up, down, n - up - down))
            if estimate.low <= gained - lost <= estimate.high:
                chances = [gained, lost, 1 - gained - lost]
                coverage += stats.multinomial.pmf([up, down, n - up - down], n, chances)
    assert coverage >= 0.93


@pytest.mark.parametrize(("gained", "lost"), [(0.05, 0.2), (0.1, 0.1), (0.01, 0.06)])
def test_paired_intervals_cover_the_truth_95_times_in_100(gained, lost):
    random = np.random.default_rng(1)
    found = [
        intervals.rate_difference(*drawn_pairs(random, 200, gained, lost)) for _ in range(2000)
    ]
    assert about_95_percent([e.low <= gained - lost <= e.high for e in found])


@pytest.mark.parametrize(("gained", "lost"), [(0.05, 0.15), (0.1, 0.1), (0.0, 0.05)])
def test_stopping_at_a_precision_keeps_the_coverage(gained, lost):
    random = np.random.default_rng(2)
    covered = []
    for _ in range(1000):
        after, before = drawn_pairs(random, 3000, gained, lost)

        def estimate(n, after=after, before=before):
            return intervals.rate_difference(after[:n], before[:n])

        _, n = precision.counts(plan_of(1), 0.03, 3000, lambda n: {1: estimate(n[1]).half_width})
        assert n >= 200
        assert estimate(n).half_width <= 0.03
        covered.append(estimate(n).low <= gained - lost <= estimate(n).high)
    assert about_95_percent(covered)


def test_each_arm_stops_on_its_own_or_at_the_cap_and_the_baseline_with_the_last():
    def half_widths(counts):
        return {arm: spread / sqrt(counts[arm]) for arm, spread in ((1, 0.1), (2, 0.59), (3, 9))}

    assert precision.counts(plan_of(3), 0.03, 730, half_widths) == [730, 200, 400, 730]


MEN, STUDIES = 3300, 500


def drawn_losses(random, n):
    """As in a brigade's attack: 1,300 men, give or take 320, in whole figures of 33."""
    return 33 * np.round(random.normal(1300, 320, (STUDIES, n)) / 33)


@pytest.mark.parametrize("n", [20, 50, 200])
@pytest.mark.parametrize("differ", [0.005, 0.02, 0.1, 0.3, 1])
@pytest.mark.parametrize("kind", ["lighter", "wiped out", "wiped out among small changes"])
def test_a_change_in_losses_covers_the_truth_however_few_pairs_differ(kind, differ, n):
    """Student's interval alone covers about a tenth of the time at 0.005 and 20."""
    random = np.random.default_rng(3)
    before, other = drawn_losses(random, n), drawn_losses(random, n)
    changed, mean = (0.6 * other, 780) if kind == "lighter" else (MEN, MEN)
    usual = before + 33 * random.integers(-2, 3, before.shape) * kind.endswith("changes")
    after = np.where(random.random(before.shape) < differ, changed, usual)
    found = [
        intervals.mean_difference(*arms, -MEN, MEN) for arms in zip(after, before, strict=True)
    ]
    covered = np.mean([e.low <= differ * (mean - 1300) <= e.high for e in found])
    assert covered >= 0.95 - 3 * sqrt(0.95 * 0.05 / STUDIES)


def test_a_change_in_losses_has_students_interval_when_the_pairs_all_differ():
    after, before, *_ = drawn_losses(np.random.default_rng(3), 200)
    found = intervals.mean_difference(after, before, -MEN, MEN)
    low, high = stats.ttest_rel(after, before).confidence_interval()
    assert found.half_width == pytest.approx((high - low) / 2, rel=0.02)


def test_losses_that_never_vary_leave_room_for_a_battle_that_was_not_seen():
    """Of 200 battles, 1.9% could differ unseen (Wilson), and by all the men."""
    none = np.zeros(200)
    assert intervals.mean(none, 0, MEN).high == pytest.approx(0.019 * MEN, rel=0.03)
    change = intervals.mean_difference(none, none, -MEN, MEN)
    assert (-change.low, change.high) == pytest.approx((0.019 * MEN,) * 2, rel=0.03)


@pytest.mark.parametrize("points", [4, 5, 6, 12])
def test_a_sampled_effect_stays_within_what_a_chance_can_do(points):
    random = np.random.default_rng(7)
    for _ in range(100):
        positions = random.random((points, 3))
        won = np.repeat(positions[:, :1] > 0.5, 5, axis=1)
        for slope in intervals.plane(won, positions):
            assert -1 <= slope.low <= (slope.value or 0) <= slope.high <= 1
            assert slope.half_width > 0


def test_an_idle_setting_gets_no_effect_from_a_neighbour_that_fits_no_plane():
    random = np.random.default_rng(8)
    covered = []
    for _ in range(400):
        positions = random.random((16, 2))
        won = random.random((16, 400)) < np.where(positions[:, :1] > 0.5, 0.9, 0.1)
        covered.append(not intervals.plane(won, positions)[1].sign)
    assert about_95_percent(covered)


def test_one_battle_says_nothing_of_the_mean():
    assert intervals.mean(np.array([900.0]), 0, 7300) == intervals.Estimate(900, 0, 7300)


DELAYS = np.array([0.0, 15, 30, 60])
CHANCES = 0.7 - 0.006 * DELAYS


def drawn_curve(random, n):
    """Half of the seeds have the same luck in every arm."""
    luck = np.where(random.random(n) < 0.5, random.random(n), random.random((4, n)))
    return luck < CHANCES[:, None]


def test_a_slope_covers_the_truth():
    random = np.random.default_rng(4)
    centred = DELAYS - DELAYS.mean()
    weights = centred / (centred @ centred)
    found = [intervals.contrast(drawn_curve(random, 200), weights) for _ in range(2000)]
    assert about_95_percent([e.low <= -0.006 <= e.high for e in found])


def test_a_flat_slope_is_zero_with_width():
    estimate = intervals.contrast(np.ones((3, 50), bool), np.array([-0.3, 0.1, 0.2]))
    assert estimate.low < estimate.value == 0 < estimate.high


def test_the_range_where_the_favourite_changes_holds_the_truth():
    random = np.random.default_rng(5)
    covered = []
    for _ in range(400):
        won = drawn_curve(random, 400)
        found = tipping(DELAYS, {"british": ~won, "french": won})
        assert (found.before, found.after) == ("french", "british")
        covered.append((found.low or 0) <= 0.2 / 0.006 <= (found.high or 60))
    assert about_95_percent(covered)


def test_a_side_that_is_always_ahead_has_no_tipping_point():
    won = np.arange(10) < np.array([[9], [7], [6]])
    assert tipping([0, 10, 20], {"british": ~won, "french": won}) is None


def test_the_runs_that_would_tell_do_tell_four_times_in_five():
    random = np.random.default_rng(6)
    n = intervals.runs_to_tell(0.05, flipped=0.15)
    told = [intervals.rate_difference(*drawn_pairs(random, n, 0.1, 0.05)).sign for _ in range(1000)]
    assert np.mean(told) == pytest.approx(0.8, abs=0.05)
