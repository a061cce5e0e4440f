"""From Python, a scenario's warnings are Python warnings."""

import pytest

import battlesim


@pytest.mark.parametrize("fight", [battlesim.run, battlesim.study])
def test_a_warning_points_at_the_callers_line(mill, fight):
    with pytest.warns(UserWarning, match="orders.recall.sent: 07:30 is after the end") as caught:
        fight(mill, 1, changes={"end": "6:40"})
    assert [warning.filename for warning in caught if "07:30" in str(warning.message)] == [__file__]


def test_a_scenario_without_warnings_raises_none(mill, recwarn):
    battlesim.run(mill, changes={"end": "6:40", "orders.recall": None})
    assert not recwarn
