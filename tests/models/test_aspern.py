"""Aspern-Essling: who is over the Danube depends on the riders and the bridge."""

from functools import cache

import pytest
from shapely import LineString

from battlesim.battle import run
from battlesim.scenario import load

COLUMNS = ("Hiller", "Bellegarde", "Hohenzollern", "Rosenberg", "Liechtenstein", "Grenadiers")
DAVOUT = {f"{division} {part}" for division in ("Friant", "Gudin") for part in ("I", "II", "III")}
SAINT_CYR = {"Cosson", "Dalesme", "Hessians"}


@cache
def aspern():
    return load("aspern-essling-1809")


def is_over(at):
    """Whether the Danube lies between a position and the French parks."""
    setup = aspern().setup
    parks = next(place.at for place in setup.places if place.name == "Kaiserebersdorf")
    danube = next(feature.geometry for feature in setup.map.features if feature.name == "Danube")
    return LineString([at, parks]).crosses(danube)


def men(side):
    return {f.name: f.men for f in aspern().setup.forces if f.side == side and f.men}


def first_over():
    return {f.name for f in aspern().setup.forces if f.name in men("french") and is_over(f.at)}


def crossed(end, variant=None, **changes):
    """Who comes over by then, with no Austrian attack, which makes the run short."""
    scenario = aspern().with_variant(variant) if variant else aspern()
    unopposed = {f"forces.{name}": None for name in COLUMNS}
    changes = {"end": end, "sides.french.courier_loss": 0, **unopposed, **changes}
    units = run(scenario.with_changes(changes)).units
    return {n for n in men("french") if is_over((units[n].x, units[n].y))} - first_over()


def test_the_armies_have_their_recorded_strengths():
    french = men("french")
    assert sum(french[name] for name in first_over()) == pytest.approx(24_938, rel=0.1)
    assert 60_000 <= sum(french[name] for name in french.keys() - DAVOUT) <= 75_000
    assert sum(french[name] for name in DAVOUT) == 20_000
    assert 95_000 <= sum(men("austrian").values()) <= 109_000


def test_nobody_comes_by_a_timer_and_every_variant_is_a_different_battle():
    versions = [aspern(), *map(aspern().with_variant, aspern().variants)]
    assert len({version.fingerprint for version in versions}) == len(versions)
    for version in versions:
        assert not version.warnings
        assert not any(force.arrives for force in version.setup.forces)
    assert not aspern().with_variant("bridges-hold").setup.events


def test_saint_cyr_needs_both_his_order_and_the_bridge():
    assert crossed("20:00") >= SAINT_CYR
    assert not crossed("20:00", **{"orders.saint-cyr-crosses.lost": True}) & SAINT_CYR
    assert not crossed("day 2 12:00", "bridge-lost")


def test_the_bridge_is_mended_by_the_pontoniers_or_not_at_all():
    assert not crossed("20:00", **{"orders.first-mending.lost": True})


def test_davout_crosses_only_if_the_bridge_lasts():
    assert len(crossed("day 2 18:00") & DAVOUT) <= 1
    assert crossed("day 2 18:00", "davout-crosses") >= DAVOUT
