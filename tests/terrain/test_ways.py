"""A way, cut and measured."""

import pytest

from battlesim.core.protocols.ground import Way

BENT = Way([(0, 0), (100, 0), (100, -50)], [0, 100, 200], True, [(100, "Ford")])


@pytest.mark.parametrize(
    ("effort", "at"), [(-5, (0, 0)), (40, (40, 0)), (100, (100, 0)), (150, (100, -25))]
)
def test_the_first_part_and_the_rest_meet_and_share_the_gates(effort, at):
    first, rest = BENT.until(effort), BENT.beyond(effort)
    assert first.points[-1] == rest.points[0] == at
    assert (first.arrives, rest.arrives) == (False, True)
    assert first.efforts[-1] + rest.efforts[-1] == 200
    assert first.followed_by(rest).gates == BENT.gates


def test_nothing_is_left_beyond_the_end():
    assert BENT.until(900) is BENT
    assert BENT.beyond(900) == Way([(100, -50)], [0], True)


def test_a_way_of_no_length_can_be_cut_at_any_effort():
    still = Way([(3, 4), (3, 4)], [0, 0], True)
    for effort in (-1, 0, 1):
        assert still.until(effort) is still
        assert still.beyond(effort).points == [(3, 4)]


def test_the_nearest_point_and_the_bounds():
    assert BENT.nearest((130, -25)) == (30, 150, (100, -25))
    assert BENT.nearest((-3, 4)) == (5, 0, (0, 0))
    assert BENT.bounds(1) == (-1, -51, 101, 1)
