"""Large scenarios load; past a limit the refusal names it."""

import os
import zipfile

import pytest

from battlesim.core.measures import DAY
from battlesim.inputs import limits
from battlesim.scenario import load
from tests.scenario.mill import SCENARIO, TOP, loaded, refusal, write

HEADER = "name,side,parent,arm,men,x,y\nR,red,,hq,,0,0\nB,blue,,hq,,300000,0\n"


def army(folder, rows):
    top = TOP.replace("9:00", "day 31 6:00").replace("map:", "# map:")
    return loaded(folder, f"{top}forces: army.csv", {"army.csv": HEADER + "".join(rows)})


def units(count, parents="RB"):
    return (f"U{n},,{parents[n % 2]},infantry,500,,\n" for n in range(count))


def test_five_thousand_units_for_thirty_days_on_three_hundred_km(tmp_path):
    setup = army(tmp_path, units(5000)).setup
    assert (len({force.at for force in setup.forces}), setup.duration) == (5002, 30 * DAY)


def test_too_many_forces(tmp_path):
    assert "forces: there are 10,001; the limit is 10,000" in refusal(army, tmp_path, units(9999))


def test_too_many_entries_stop_the_reading_of_yaml(tmp_path):
    text = SCENARIO + "".join(f"  v{n}:\n" for n in range(1000)) + "]"
    assert "more variants than the limit of 1,000" in refusal(loaded, tmp_path, text)


def test_too_many_rows(tmp_path):
    assert "limit of 50,000" in refusal(army, tmp_path, ["x\n"] * limits.MOST_ROWS)


def test_a_flood_of_problems_is_counted(tmp_path):
    said = refusal(army, tmp_path, units(300, "XY")).splitlines()
    assert (len(said), said[-1][-21:]) == (101, "and 200 more problems")


def test_a_flood_of_unknown_keys_is_cut_short(tmp_path):
    first = f"  a: &a {{arm: hq, {', '.join(f'k{n}: 1' for n in range(50))}}}\n"
    text = f"{TOP}forces:\n{first}" + "".join(f"  u{n}: *a\n" for n in range(99))
    said = refusal(loaded, tmp_path, text).splitlines()
    assert (len(said), "there are 5,000 problems" in said[0]) == (101, True)


def test_a_chain_of_command_has_an_end(tmp_path):
    ring = (f"H{n},,H{(n + 1) % 200},hq,,,\n" for n in range(200))
    assert "more than 100 deep" in refusal(army, tmp_path, ring)


@pytest.mark.parametrize(("name", "megabytes"), [("scenario.yaml", 4), ("army.csv", 20)])
def test_a_file_that_is_too_large_is_not_read(tmp_path, name, megabytes):
    write(tmp_path, f"{TOP}forces: army.csv", {"army.csv": HEADER})
    os.truncate(tmp_path / name, megabytes * limits.MEGABYTE + 1)
    assert f"the limit is {megabytes} MB" in refusal(load, tmp_path)


def test_a_workbook_that_unzips_too_far(tmp_path):
    write(tmp_path, f"{TOP}forces: army.xlsx")
    with zipfile.ZipFile(tmp_path / "army.xlsx", "w") as book:
        book.writestr("sheet.xml", "")
        book.infolist()[0].file_size = limits.LARGEST_UNZIPPED + 1
    assert "over the limit of 100 MB" in refusal(load, tmp_path)


def test_aliases_cannot_nest_without_end(tmp_path):
    chain = "".join(f"  v{n + 1}: &v{n + 1} {{then: *v{n}}}\n" for n in range(900))
    assert "nested more than 50" in refusal(loaded, tmp_path, f"{SCENARIO}  v0: &v0 {{}}\n{chain}")


@pytest.mark.parametrize(
    "number",
    [".nan", "NaN", ".inf", "-inf", "1e999", float("nan"), 10**400],
    ids=lambda n: str(n)[:6],
)
@pytest.mark.parametrize(
    "path",
    ["forces.Foot.men", "forces.Foot.at.0", "sides.red.order_delay", "rules.movement.drill.square"],
)
def test_no_number_is_infinite(mill, path, number):
    assert path.split(".")[-2] in refusal(mill.with_changes, {path: number})


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"end": "day 400 6:00"}, "366 days at most"),
        ({"forces.Foot.at": [0, 5_640_000]}, "forces.Foot.at: this makes the field 5,640 km wide"),
    ],
)
def test_time_and_ground_have_limits(mill, changes, said):
    assert said in refusal(mill.with_changes, changes)
