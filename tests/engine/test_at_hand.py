"""Under every rulebook, troops who are too far off to help do not count toward a break."""

from dataclasses import replace

import pytest

from battlesim.core.measures import HOUR, MINUTE
from battlesim.core.protocols.systems import Calibration
from battlesim.core.setup import Arrival, Side
from battlesim.scenario import library
from tests.support import ground, headquarters, play, records, rulebook, table, unit

pytestmark = pytest.mark.parametrize("rules", library.rulebooks())
NEAR, FAR = (0, 2500), (0, 40_000)


def breaks(rules, at, men=7200, **more):
    """Whether red does on losing two thirds of a brigade, with so many other men `at` a place."""
    forces = [
        unit("A", "blue", (0, -3000)),
        headquarters("red HQ", "red", (0, 600)),
        unit("Z", "red", (0, 0)),
        unit("Others", "red", at, men=men, **more),
    ]
    battle = table(forces, rules=without_luck(rules), sides=(Side("blue"), Side("red", 0.4)))
    battle.umpire.lose(battle.armies.units["Z"], 1600, "volley")
    return bool(records(play(battle), "broke", force="red"))


def without_luck(rules):
    """The rulebook, with no nerve or form of the day to move a break point."""
    return replace(rulebook(rules), calibration=Calibration())


def test_a_corps_at_hand_keeps_an_army_in_the_field_and_one_40_km_off_does_not(rules):
    assert not breaks(rules, NEAR)
    assert breaks(rules, FAR)


def test_one_that_is_about_to_arrive_counts_and_one_that_is_hours_away_does_not(rules):
    assert not breaks(rules, NEAR, arrives=Arrival(30 * MINUTE))
    assert breaks(rules, NEAR, arrives=Arrival(6 * HOUR))


def test_the_defeat_of_an_outpost_does_not_break_an_army(rules):
    assert not breaks(rules, FAR, men=60_000)


def test_a_corps_beyond_a_fallen_bridge_does_not_count(rules):
    def breaks_with(is_down):
        river = ground(
            ("river", "LINESTRING (-90000 1500, 90000 1500)"),
            ("bridge", "POINT (0 1500)", "Bridge"),
        )
        forces = [
            unit("A", "blue", (0, -3000)),
            headquarters("red HQ", "red", (0, 600)),
            unit("Z", "red", (0, 0)),
            unit("Others", "red", (900, 2500), men=7200),
        ]
        sides = Side("blue"), Side("red", 0.4)
        battle = table(forces, rules=without_luck(rules), sides=sides, map=river)
        if is_down:
            battle.field.set_bridge("Bridge", False)
        battle.umpire.lose(battle.armies.units["Z"], 1600, "volley")
        return bool(records(play(battle), "broke", force="red"))

    assert not breaks_with(is_down=False)
    assert breaks_with(is_down=True)
