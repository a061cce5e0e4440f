"""The meeting engagement: mirrored armies with no orders."""

import pytest

import battlesim
from battlesim.scenario import library

MEETING = battlesim.load("meeting-engagement")


def test_the_meeting_engagement_is_the_same_for_both_sides():
    def army(side, turned):
        return {
            (
                f.name.split(" ", 1)[1],
                f.arm,
                f.men,
                f.guns,
                f.staff,
                turned * f.at[0],
                turned * f.at[1],
            )
            for f in MEETING.setup.forces
            if f.side == side
        }

    def features(turned):
        return {
            (
                f.kind,
                f.height,
                turned * round(f.geometry.centroid.x),
                turned * round(f.geometry.centroid.y),
            )
            for f in MEETING.setup.map.features
        }

    assert army("blue", 1) == army("red", -1)
    assert features(1) == features(-1)
    assert not MEETING.setup.orders
    assert not MEETING.warnings


@pytest.mark.parametrize("rules", library.rulebooks())
def test_it_is_fought_under_every_rulebook(rules):
    result = battlesim.run(MEETING, rules=rules, records=False)
    assert all(side.casualties for side in result.sides.values())
    assert result.end_reason == "broken" or any(result.objectives.values())
