"""A scenario as people type it gives the clean one's result, or says what is in doubt."""

import datetime
import unicodedata

import pytest

from battlesim.inputs.quantities import date
from battlesim.scenario import load
from tests.scenario.mill import FEATURES, SCENARIO, collection, loaded, refusal, write

TYPED = [
    ("format: 1", "format: '1'"),
    ("start: 6:00", "start: 0600"),
    ("start: 6:00", "start:\u00a06:00\u202fAM"),
    ("sent: 6:30", "sent: 0630"),
    ("sent: 6:30", "sent: 6.30"),
    ("sent: 6:30", "sent: 6.30am"),
    ("sent: 6:30", "sent: 6h30"),
    ("sent: 6:30", "sent: day 1 0630 hrs"),
    ("men: 2400", "men: 2,400"),
    ("men: 2400", "men: 2.400"),
    ("men: 2400", "men: 2 400"),
    ("men: 2400", "men: 2400.0"),
    ("10 min", "0,1 h 4 min"),
    ("[-1200, 0]", "[-1200,0]"),
    ("light_cavalry", "Light Cavalry"),
    ("light_cavalry", "hussars"),
    ("quality: good", "quality: Veteran"),
    ("do: withdraw", "do: WITHDRAW"),
    ("to: Foot", "to: foot"),
    ("at: Mill", "at: mill"),
    ("target: Mill", "target: MILL"),
    ("held_by: blue", "held_by: Blue"),
    ("  blue:", "  blue: {doctrine: Balanced}"),
    ("\n", "\r"),
]


@pytest.mark.parametrize(("clean", "typed"), TYPED)
def test_it_is_the_same_scenario(mill, tmp_path, clean, typed):
    assert clean in SCENARIO
    assert loaded(tmp_path, SCENARIO.replace(clean, typed)).fingerprint == mill.fingerprint


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_pasted_file_in_any_usual_encoding(mill, tmp_path, encoding):
    text = f"```yaml\n{SCENARIO.replace('The mill', 'Château')}```\n"
    (write(tmp_path) / "scenario.yaml").write_bytes(text.encode(encoding))
    assert load(tmp_path).fingerprint == mill.with_changes({"name": "Château"}).fingerprint
    said = ["Windows-1252 is assumed" in warning for warning in load(tmp_path).warnings]
    assert said == [True] * (encoding == "cp1252")


def test_a_side_may_be_named_no(tmp_path):
    scenario = loaded(tmp_path, SCENARIO.replace("blue", "no"))
    assert (scenario.value("forces.Guard.side"), scenario.setup.sides[0].name) == ("no", "no")


def test_names_match_across_the_forms_of_their_accents(tmp_path):
    apart = unicodedata.normalize("NFD", "Château")
    village = {**FEATURES[0], "properties": {"kind": "village", "name": apart}}
    text = SCENARIO.replace("Mill", "Château").replace("map.geojson", f"{apart}.geojson")
    scenario = loaded(tmp_path, text, {f"{apart}.geojson": collection(village)})
    changed = scenario.with_changes({f"objectives.{apart}.points": 3, "forces.Foot.at": apart})
    assert changed.value("objectives.Château.points") == 3
    assert changed.value("forces.Foot.at") == (0, 0)


@pytest.mark.parametrize(
    ("clean", "typed", "said"),
    [
        ("sent: 6:30", "sent: 630", "line 20: orders.charge.sent: expected a time such as 06:00"),
        ("sent: 6:30", "sent: 6.5", "not 6.5"),
        ("sent: 6:30", "sent: 0.25", "not 0.25"),
        ("10 min", "0130", "0130 looks like a clock time"),
        ("men: 600", "men: 600.000", "'600.000' is ambiguous; write 600000 or 600"),
        ("men: 600", "men: 6,5", "expected a whole number, not '6,5'"),
        ("[-1200, 0]", "[-1,200, 0]", "line 13: '-1,200' is ambiguous in a list"),
        ("[-1200, 0]", "[1,000]", "'1,000' is ambiguous in a list"),
        ("[-1200, 0]", "[1,5, 2,5]", "'1,5' is ambiguous in a list"),
        ("sent: 6:30", "when: {enemy_near: Mill, within: 1.500 m}", "write 1500 or 1.5000"),
        ("format: 1", "date: 02/12/1805", "write 1805-02-12 or 1805-12-02"),
    ],
)
def test_what_is_in_doubt_is_refused(tmp_path, clean, typed, said):
    assert said in refusal(loaded, tmp_path, SCENARIO.replace(clean, typed))


def test_a_fraction_from_python_is_never_thousands(mill):
    assert "expected a whole number" in refusal(mill.with_changes, {"forces.Foot.men": 300.625})
    assert mill.with_changes({"forces.Foot.men": "2.405"}).value("forces.Foot.men") == 2405


@pytest.mark.parametrize(
    "typed", ["14 October 1806", "Oct. 14th, 1806", "14.10.1806", "10/14/1806", "1806/10/14"]
)
def test_a_date_has_many_spellings(typed):
    assert date(typed) == datetime.date(1806, 10, 14)
