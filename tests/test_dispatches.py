"""Real dispatches, ridden again."""

import pytest

from benchmarks import dispatches


def test_a_dispatch_is_ridden_at_its_own_hour():
    table = dispatches.dispatches()
    assert (len(table), sum(row.is_sound for row in table)) == (15, 9)
    day, night = (row for row in table if row.km == 15)
    by_day, by_night = (dispatches.rides(row, range(3)) for row in (day, night))
    # The same dice and ten minutes of writing; the ride itself is at 0.6 of the pace.
    assert [t - 600 for t in by_day] == pytest.approx([(t - 600) * 0.6 for t in by_night], abs=30)


def test_dispatches_are_scored_against_the_simulated_range():
    hour = dispatches.dispatches()[0]
    ridden = [
        dispatches.Ridden.of(hour, seconds)
        for seconds in ([3000, 3600, 4200], [9000, 10800, 12000])
    ]
    assert dispatches.score(ridden) == (2, 1, 1)
    assert dispatches.score(ridden[:1]) == (1, 1, 1)
