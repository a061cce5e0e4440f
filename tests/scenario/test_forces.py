from itertools import combinations
from math import dist

import pytest

from tests.scenario.mill import REST, TOP, by_name, loaded, refusal

TABLE = """\
name,side,parent,arm,men,guns,quality,aides,x,y,at
Red HQ,red,,hq,0,0,,,-1500,0,
St. Cyr,red,Red HQ,hq,,,,5,,,"[-1400, 200]"
Foot,red,St. Cyr,infantry,2400,0,,,-1200,0,
Guns,,Red HQ,foot_artillery,,8,,,-1000,-300,

Horse,,Red HQ,light_cavalry,600,,good,,-1500,400,
Blue HQ,blue,,hq,,,,,500,0,
Guard,,Blue HQ,infantry,1800,,,,,,Mill
"""


def tabled(folder, table):
    return loaded(folder, f"{TOP}forces: forces.csv\n{REST}", {"forces.csv": table})


def test_a_table_gives_the_same_scenario_and_takes_the_same_overrides(mill, tmp_path):
    scenario = tabled(tmp_path, TABLE)
    assert scenario.setup == mill.setup
    changes = {"forces.St. Cyr": None, "forces.Horse.at": "Mill"}
    assert scenario.with_changes(changes).setup == mill.with_changes(changes).setup


@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ("quality", "qality", "row 1: unknown column 'qality'; did you mean 'quality'?"),
        ("quality", "men", "row 1: duplicate column 'men'"),
        ("good", "god", "row 7: forces.Horse.quality: unknown value 'god'"),
        (",Mill", ",Mill,5", "row 9: '5' is under no column"),
        ("-1200,0,", "-1200,,", "row 4: give both `x` and `y`"),
        ("Horse,,", "Guns,,", "row 7: duplicate name 'Guns'; row 5"),
        ("Guns,,", ",,", "row 5: this row has no `name`"),
    ],
)
def test_a_table_s_errors_name_the_row(tmp_path, right, wrong, said):
    assert f"forces.csv, {said}" in refusal(tabled, tmp_path, TABLE.replace(right, wrong))


def test_a_repeated_name_is_told_apart_by_its_parent(tmp_path):
    rows = [f"1st,,{hq},hq\nLine,,{hq}/1st,infantry,900\n" for hq in ("Red HQ", "Blue HQ")]
    scenario = tabled(tmp_path, TABLE + "".join(rows))
    forces = by_name(scenario.setup.forces)
    assert (forces["Blue HQ/1st/Line"].parent, forces["Red HQ/1st"].side) == ("Blue HQ/1st", "red")
    assert (
        scenario.with_changes({"orders.attack.to": "Red HQ/1st"}).setup.orders[0].sender == "Red HQ"
    )
    said = refusal(scenario.with_changes, {"orders.attack.to": "1st"})
    assert "'1st' is ambiguous; write Blue HQ/1st or Red HQ/1st" in said


@pytest.fixture
def corps(mill):
    """Three divisions of four brigades, none of which is given a position."""
    changes = {f"forces.D{d}": {"parent": "Red HQ", "arm": "hq"} for d in range(3)}
    for n in range(12):
        changes[f"forces.B{n}"] = {"parent": f"D{n % 3}", "arm": "infantry", "men": 2000}
    return mill.with_changes(changes)


def positions(scenario):
    return {force.name: force.at for force in scenario.setup.forces}


def test_forces_without_a_position_stand_near_their_parent_and_apart(corps):
    at = positions(corps)
    for n in range(12):
        assert dist(at[f"B{n}"], at[f"D{n % 3}"]) < 1000
        assert dist(at[f"D{n % 3}"], at["Red HQ"]) < 1000
    units = [at[name] for name in ["Foot", "Horse", *(f"B{n}" for n in range(12))]]
    for (x0, y0), (x1, y1) in combinations(units, 2):  # They face east, on fronts of 240 m or less.
        assert abs(x0 - x1) >= 75 or abs(y0 - y1) >= 190


def test_a_unit_added_elsewhere_moves_nobody(corps):
    far = {"arm": "infantry", "men": 9000, "at": [0, 30000]}
    changes = {f"forces.{hq} idlers": {"parent": hq, **far} for hq in ("Red HQ", "Blue HQ", "D1")}
    assert positions(corps).items() < positions(corps.with_changes(changes)).items()


def test_a_top_headquarters_stands_behind_its_troops(mill):
    x, y = mill.with_changes({"forces.Blue HQ.at": None}).value("forces.Blue HQ.at")
    assert dist((x, y), (0, 0)) == pytest.approx(400, abs=0.01)
    assert x > 350
