"""`source` and `note`; and tables whose headings version 0.1 passed over."""

import datetime

import openpyxl
import pytest

import battlesim
from battlesim.core.setup import Annotation
from tests.scenario.mill import REST, TOP, by_name, loaded, refusal, write

WITH_TABLE = f"{TOP}forces: army.csv\n{REST}"
HEADER = "name,side,parent,arm,men,at"
ROWS = (
    "Red HQ,red,,hq,,Old Bridge",
    "Foot,,Red HQ,infantry,2400,",
    "Horse,,Red HQ,hussars,600,",
    "Blue HQ,blue,,hq,,Mill",
    "Guard,,Blue HQ,infantry,1800,",
)


def with_columns(folder, headings, foot, horse="", below=""):
    extra = {"Foot": foot, "Horse": horse}
    rows = (f"{row},{extra.get(row.split(',')[0], '')}" for row in ROWS)
    table = "\n".join([f"{HEADER},{headings}", *rows, below])
    return loaded(folder, WITH_TABLE, {"army.csv": table})


def test_each_kind_of_entry_has_them_and_they_change_no_battle(mill):
    noted = mill.with_changes(
        {
            "forces.Foot.source": ["Siborne", "Adkin, p. 12"],
            "orders.charge.note": "Hour: 6.30, or later?\n#2 says so",
            "events.rain": {"at": "7:00", "weather": "clear", "source": 1815},
            "objectives.Mill.note": "[sic]",
        }
    )
    assert noted.setup.annotations == (
        Annotation("force", "Foot", "Siborne; Adkin, p. 12"),
        Annotation("order", "charge", None, "Hour: 6.30, or later?\n#2 says so"),
        Annotation("event", "rain", "1815"),
        Annotation("objective", "Mill", None, "[sic]"),
    )
    assert noted.with_changes({"forces.Foot.source": None}).fingerprint == noted.fingerprint
    logged = [r for r in battlesim.run(noted).records if r.kind == "annotation"]
    assert [record.name for record in logged] == ["Foot", "charge", "rain", "Mill"]


def test_a_note_that_yaml_took_for_a_mapping_is_refused(mill):
    assert "put it in quotes" in refusal(mill.with_changes, {"forces.Foot.note": {"see": "Oman"}})


def test_columns_of_one_meaning_are_joined(tmp_path):
    scenario = with_columns(tmp_path, "Source,sources,Notes,note,notes", "Oman,{Napier},a,,c")
    assert scenario.setup.annotations == (Annotation("force", "Foot", "Oman; {Napier}", "a; c"),)
    assert scenario.warnings == ()


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("fatigue", "3"),
        ("turnout", "2100"),
        ("effectiveness", "high"),
        ("effectiveness", "#REF!"),
        ("sector", "left wing"),
        ("sector", "{left"),
    ],
)
def test_a_column_that_holds_something_else_is_passed_over_whole(tmp_path, heading, cell):
    good = {"fatigue": "tired", "sector": ""}.get(heading, "2")
    scenario = with_columns(tmp_path, heading, good, cell)
    foot = by_name(scenario.setup.forces)["Foot"]
    assert (foot.men, foot.effectiveness, foot.fatigue) == (2400, 1, "fresh")
    (warning,) = scenario.warnings
    assert f"row 4: the column '{heading}' is not read: " in warning.replace("line 4", "row 4")


@pytest.mark.parametrize(
    "headings", ["sectors", "resource", "fatigued", "turn out", "fatigue,fatigue"]
)
def test_a_heading_that_is_near_one_or_repeats_one_is_no_error(tmp_path, headings):
    (warning,) = with_columns(tmp_path, headings, "").warnings
    assert "columns that are not read" in warning


def test_totals_and_footnotes_are_still_no_rows(tmp_path):
    below = "Total,,,,4800,,from the returns\n,,,,,,See also Oman"
    scenario = with_columns(tmp_path, "notes", "", below=below)
    assert (len(scenario.setup.forces), scenario.setup.annotations) == (5, ())


def test_a_workbooks_dates_and_unsaved_formulas_are_no_errors_there(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([*HEADER.split(","), "source", "turnout"])
    extra = {"Foot": [datetime.date(1915, 6, 18), "=1/2"], "Horse": ["=A1", 0.5]}
    for row in ROWS:
        book.active.append([*row.split(","), *extra.get(row.split(",")[0], ())])
    book.save(tmp_path / "army.xlsx")
    scenario = battlesim.load(write(tmp_path, WITH_TABLE.replace(".csv", ".xlsx")))
    assert scenario.setup.annotations == (Annotation("force", "Foot", "1915-06-18"),)
    assert ["'turnout' is not read" in warning for warning in scenario.warnings] == [True]
