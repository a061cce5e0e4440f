"""Eckmühl: the armies are the sources', and help comes to either side only when it is sent for."""

from functools import cache

import pytest

import battlesim
from battlesim.core.measures import HOUR
from tests.models.armies import first_near, guns, men, under

ECKMUHL = battlesim.load("eckmuhl-1809")
DAY_2 = 19 * HOUR  # Midnight, from the start.


@cache
def marches(variant=None):
    """The roads to the field, with those who fought on the 21st taken away."""
    scenario = ECKMUHL.with_variant(variant) if variant else ECKMUHL
    gone = ["Davout", "Masséna", "Rosenberg", "Hohenzollern", "Rohan", "Lindenau", "Vécsey"]
    changes = {f"forces.{name}": None for name in gone}
    for side in ("french", "austrian"):
        changes |= {f"sides.{side}.courier_loss": 0, f"sides.{side}.courier_spread": 0}
        changes |= {f"sides.{side}.doctrine": "scripted", f"sides.{side}.break_point": 1}
    return battlesim.run(scenario.with_changes(changes))


def relief_comes(variant=None):
    foot = ("Hügel", "Franquemont", "Scharffenstein")
    times = [first_near(marches(variant), brigade, "Lindach", 1500) for brigade in foot]
    return min(filter(None, times), default=None)


@pytest.mark.parametrize(
    ("force", "strength", "pieces"),
    [
        ("Friant", 10_500, 15), ("Saint-Hilaire", 9500, 15), ("Montbrun", 3500, 2),
        ("Deroy", 9000, 18), ("Crown Prince", 7000, 18), ("Vandamme", 9900, 22),
        ("Lannes", 28_800, 50), ("Masséna", 41_000, 60), ("Rosenberg", 18_000, 60),
        ("Hohenzollern", 15_000, 60), ("Rohan", 9000, 16), ("J. Liechtenstein", 4000, 12),
        ("Lindenau", 9000, 16), ("Kolowrat", 21_000, 60), ("Bellegarde", 27_653, 60),
    ],
)  # fmt: skip
def test_each_command_has_its_recorded_strength(force, strength, pieces):
    assert (men(ECKMUHL, force), guns(ECKMUHL, force)) == (strength, pieces)


@pytest.mark.parametrize("variant", ECKMUHL.variants)
def test_each_variant_is_another_battle_and_nobody_comes_by_a_timer(variant):
    changed = ECKMUHL.with_variant(variant)
    assert changed.fingerprint != ECKMUHL.fingerprint
    assert not changed.warnings
    assert not any(force.arrives for force in changed.setup.forces)


def test_equal_commanders_leaves_davout_nobody_better_than_rosenberg_has():
    def leaders(scenario, name):
        return {force.leader for force in under(scenario, name)}

    equal = ECKMUHL.with_variant("equal-commanders")
    assert leaders(equal, "Davout") == leaders(equal, "Rosenberg") != leaders(ECKMUHL, "Davout")


def test_the_relief_comes_as_early_or_as_late_as_it_is_ordered_to():
    assert DAY_2 < relief_comes("relief-early") < relief_comes() - 2 * HOUR  # They rest by night.
    assert relief_comes("relief-late") > relief_comes() + 2 * HOUR
    assert relief_comes("no-relief") is None


def test_kolowrat_is_called_back_and_bellegarde_only_if_he_is_summoned():
    assert first_near(marches(), "Kolowrat's horse", "Hemau", 1500) < DAY_2
    assert first_near(marches(), "Kolowrat's horse", "Regensburg", 1500) > DAY_2
    assert not first_near(marches(), "Bellegarde's 1st", "Regensburg", 15_000)
    assert first_near(marches("austrians-reinforced"), "Bellegarde's 1st", "Hagelstadt", 1500)


def test_the_released_reserve_is_sent_forward_at_noon():
    morning = {"end": "14:30", "forces.Davout": None, "sides.austrian.courier_loss": 0}
    morning["sides.austrian.doctrine"] = "scripted"
    for variant, comes in ((ECKMUHL, False), (ECKMUHL.with_variant("reserve-released"), True)):
        result = battlesim.run(variant.with_changes(morning))
        assert bool(first_near(result, "1st Grenadiers", "Unterlaichling", 3000)) == comes
