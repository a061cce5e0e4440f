"""16 June 1815: the armies are the sources', and d'Erlon goes where his latest order sends him."""

from functools import cache
from math import dist

import pytest

import battlesim
from battlesim.core.measures import HOUR
from tests.models.armies import first_near, guns, men, place, under
from tests.support import records

DAY = battlesim.load("ligny-quatre-bras-1815").undisputed
NEYS = ("Reille", "Guiton", "Kellermann", "Lefebvre-Desnouettes")
NAPOLEONS = ("Girard", "Vandamme", "Gérard", "Grouchy", "Young Guard", "Imperial Guard", "Milhaud")
FOOT = ("Donzelot", "Marcognet", "Quiot")


@cache
def marches(variant=None, keep=(), **note):
    """The day with exact riders, and nobody else on the roads but those kept."""
    others = {*NEYS, *NAPOLEONS, "Lobau", "Wellington", "Zieten", "Pirch", "Thielmann"} - {*keep}
    changes = {f"forces.{name}": None for name in others}
    changes |= {"sides.french.courier_loss": 0, "sides.french.courier_spread": 0}
    changes |= {f"orders.pencil-note.{key}": value for key, value in note.items()}
    changes |= {"sides.allied.doctrine": "scripted"}
    changes |= {"orders.ney-attacks": None, "forces.Ney.doctrine": "scripted"}
    changes |= {"forces.Napoleon.doctrine": "scripted"}
    return battlesim.run((DAY.with_variant(variant) if variant else DAY).with_changes(changes))


def end_near(result, name):
    """The metres from a place to the nearest of three of d'Erlon's divisions, at the end."""
    return min(dist((result.units[u].x, result.units[u].y), place(DAY, name)) for u in FOOT)


def test_the_armies_have_their_recorded_strengths():
    assert (men(DAY, "Perponcher"), guns(DAY, "Perponcher")) == (6832, 16)
    assert (men(DAY, "Wellington"), guns(DAY, "Wellington")) == (31_673, 70)
    assert 83_417 <= men(DAY, "Blücher") - men(DAY, "Bülow") <= 87_000
    assert (guns(DAY, "Blücher") - guns(DAY, "Bülow"), guns(DAY, "Bülow")) == (224, 88)
    assert (sum(guns(DAY, name) for name in NAPOLEONS), guns(DAY, "Lobau")) == (204, 38)
    assert (men(DAY, "Reille") - men(DAY, "II Corps guns"), guns(DAY, "Reille")) == (17_918, 38)
    assert guns(DAY, "d'Erlon") == 46
    assert {force.contingent for force in under(DAY, "Blücher")} == {"Prussians"}


def test_the_fields_are_ten_kilometres_apart():
    assert dist(place(DAY, "Quatre Bras"), place(DAY, "Bussy")) == pytest.approx(9600, rel=0.01)


def test_derlon_turns_east_on_the_note_and_back_on_the_recall_leaving_durutte():
    result = marches()
    came = result.arrivals
    turned = first_near(result, "Durutte", "Villers-Perwin", 1000)
    assert came["pencil-note"] < turned < came["durutte-stays"]
    assert came["pencil-note"] < came["recall"]
    assert end_near(result, "Frasnes") < 1000 < 4000 < end_near(result, "Brye")
    durutte = result.units["Durutte"]
    assert dist((durutte.x, durutte.y), place(DAY, "Turning point")) < 500


def test_without_the_recall_he_goes_on_to_ligny():
    assert end_near(marches("derlon-to-ligny"), "Brye") < 1500


def test_he_fights_at_quatre_bras_if_the_note_is_never_written():
    gone = {f"forces.{name}": None for name in (*NEYS, *NAPOLEONS, "Lobau", "Blücher")}
    day = DAY.with_variant("derlon-with-ney").with_changes(gone | {"sides.french.courier_loss": 0})
    assert battlesim.run(day).outcomes["d'Erlon fights"]


def test_if_the_note_is_lost_he_does_not_turn_and_ney_writes_no_recall():
    result = marches(lost=True)
    assert not any(first_near(result, unit, "Villers-Perwin", 1000) for unit in FOOT)
    assert not records(result, "order_written", order="recall")


def test_ney_cannot_recall_him_before_the_note_has_come():
    result = marches(delay="2h")
    [written] = records(result, "order_written", order="recall")
    assert written.t > result.arrivals["pencil-note"] > marches().arrivals["recall"]


def test_reille_moves_three_hours_sooner_if_ney_attacks_at_eleven():
    usual, early = (
        first_near(marches(variant, keep=("Reille",)), "Bachelu", "Gémioncourt", 500)
        for variant in (None, "ney-at-eleven")
    )
    assert usual - early == pytest.approx(3 * HOUR, abs=HOUR / 2)


def test_bulow_reaches_the_field_only_if_he_is_in_time():
    assert first_near(marches(), "Losthin", "Trois Burettes", 1500) is None
    assert first_near(marches("bulow-in-time"), "Losthin", "Trois Burettes", 1500) < 12 * HOUR
