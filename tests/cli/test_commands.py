import json
import shlex

import pytest

from battlesim.scenario import library
from battlesim.studies.backtest.battle_table import read_battles
from tests.pages import typed
from tests.scenario.mill import SCENARIO, write


@pytest.fixture
def command():
    return lambda *arguments: typed(shlex.join(["battlesim", *map(str, arguments)]))


def test_check_counts_what_is_there_after_the_changes(command, tmp_path):
    changes = "--variant", "weak", "--set", "forces.Horse.at=[0, 5000]"
    status, out, err = command("check", write(tmp_path), "--json", *changes)
    warning = "--set: forces.Horse.at: this is 4.0 km beyond the map, on open plain"
    assert (status, err) == (0, f"warning: {warning}\n")
    contents = json.loads(out)
    assert list(contents.pop("roads")["cut_off"]) == ["Old Bridge"]
    assert contents == {
        "units": 4,
        "men": {"blue": 1800, "red": 1760},
        "road_km": 3.0,
        "features": {"bridge": 1, "river": 1, "road": 1, "village": 1},
        "warnings": [warning],
    }


def test_check_gives_a_short_account(command, tmp_path):
    status, out, _ = command("check", write(tmp_path), "--rules", "division-commander")
    assert status == 0
    assert "3,160 men and 8 guns in 3 units" in out
    assert "division-commander" in out
    assert out.endswith("No problems found.\n")


def test_check_tries_every_variant(command, tmp_path):
    text = SCENARIO + "  one: {forces.Fot.men: 1}\n  two: {weather: sleet}\n"
    status, out, err = command("check", write(tmp_path, text), "--json")
    assert (status, out) == (2, "")
    one, two = err.splitlines()
    assert "line 27" in one and one.endswith("did you mean 'Foot'? (in variant one)")
    assert "line 28" in two and two.endswith("(in variant two)")


def test_list_names_everything_that_is_shipped(command):
    status, out, _ = command("list")
    shipped = json.loads(command("list", "--json")[1])
    assert status == 0
    assert list(shipped["battles"]) == list(library.battles())
    assert shipped["tables"]["cdb90"]["battles"] == len(read_battles("cdb90").battles)
    variants = [name for battle in shipped["battles"].values() for name in battle["variants"]]
    for name in [*library.battles(), *library.rulebooks(), *library.studies(), *variants]:
        assert name in out
