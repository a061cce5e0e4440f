"""A battle taken out: its positions for a GIS, and a moment of it for print."""

import json
from math import dist

import pyogrio
import pytest
from pyproj import Proj

import battlesim
from battlesim.core.measures import HOUR, TURN
from battlesim.core.words import ON_FIELD
from battlesim.engine.battle import Battle
from battlesim.report.printed_map.moment import moment
from battlesim.report.printed_map.sheet import drawn
from tests.engine.stage import BATTLE, FIELD, NORTH, scenario_data, where, write
from tests.pages import typed
from tests.support import records

ON_EARTH = """
date: 1806-10-14
start: 23:30
end: day 2 00:20
map: {files: [{file: mill.geojson, crs: "EPSG:4326"}], crs: "EPSG:32632"}
forces:
  Blue HQ: {at: [675000, 5647000]}
  A: {at: {lon: 11.49, lat: 50.95}}
  Red HQ: {at: {lon: 11.51, lat: 51.0}}
  Z: {at: Mill, arrives: 23:50}
"""


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def exported(tmp_path, flags=""):
    said = typed(f"battlesim run . --json --export out.geojson {flags}")
    assert said.status == 0, said.err
    return json.loads(said.out), json.loads((tmp_path / "out.geojson").read_text())["features"]


def test_the_export_is_in_degrees_and_dated_and_the_log_says_where_its_metres_lie(tmp_path):
    mill = {"type": "Point", "coordinates": [11.5, 50.99]}
    feature = {"properties": {"kind": "village", "name": "Mill"}, "geometry": mill}
    (tmp_path / "mill.geojson").write_text(json.dumps({"type": "Feature", **feature}))
    write(tmp_path, scenario_data(ON_EARTH))
    result, features = exported(tmp_path, "--log out.jsonl")
    ours, theirs = ([f for f in features if f["properties"]["unit"] == unit] for unit in "AZ")
    assert ours[0]["geometry"]["coordinates"] == pytest.approx([11.49, 50.95], abs=1e-6)
    assert [f["properties"]["time"] for f in theirs] == [
        "1806-10-14T23:50:00",
        *(f"1806-10-15T00:{minutes}0:00" for minutes in range(3)),
    ]
    assert len(ours) == result["turns"] + 1
    header = json.loads((tmp_path / "out.jsonl").read_text().splitlines()[0])
    last = result["units"]["A"]
    assert Proj(header["projection"])(last["x"], last["y"], inverse=True) == pytest.approx(
        ours[-1]["geometry"]["coordinates"], abs=1e-6
    )
    layer = pyogrio.read_info(tmp_path / "out.geojson")
    assert layer["ogr_types"][list(layer["fields"]).index("time")] == "OFTDateTime"


def test_a_local_map_is_exported_in_metres_and_ends_as_the_result_does(tmp_path):
    write(tmp_path, scenario_data(BATTLE), FIELD)
    result, features = exported(tmp_path)
    assert features[0]["properties"]["time"] == "1800-01-01T06:00:00"
    assert "4326" not in pyogrio.read_info(tmp_path / "out.geojson")["crs"]
    for name, last in {f["properties"]["unit"]: f for f in features}.items():
        unit, told = result["units"][name], last["properties"]
        assert last["geometry"]["coordinates"] == pytest.approx([unit["x"], unit["y"]], abs=0.5)
        assert (told["side"], told["status"]) == (unit["side"], unit["status"])
        assert told["men"] <= unit["men"] - unit["casualties"]


def test_a_commanders_figure_has_what_the_engine_has_him_believe(tmp_path):
    scenario = battlesim.load(write(tmp_path, scenario_data(BATTLE), FIELD))
    battle, believed = Battle(scenario.setup, scenario.rulebook, scenario.doctrines, 1, True), {}
    for t in range(0, 2 * HOUR, 2 * TURN):
        battle.play_until(t)
        for name, commander in battle.chain.commanders.items():
            known = (commander.beliefs.friends | commander.beliefs.enemies).values()
            believed[name, t] = sorted(
                (round(force.x), round(force.y), force.men, force.seen < t)
                for force in known
                if force.status in ON_FIELD and force.men
            )
    told = battle.result().records
    for (name, t), known in believed.items():
        units = moment(scenario, told, t, name).units
        assert sorted((*map(round, u.at), u.men, u.is_pale) for u in units) == known
    assert len({len(known) for known in believed.values()}) > 1


def test_a_figure_has_arrows_for_the_last_hour_and_a_caption(tmp_path):
    scenario = battlesim.load(write(tmp_path, scenario_data(NORTH, "forces: {Z: {at: [9000, 0]}}")))
    result = battlesim.run(scenario)
    scene = moment(scenario, result.records, 2 * HOUR, None)
    (arrow,) = scene.arrows
    assert dist(arrow.path[0], where(result, "A", "07:00")) < 1
    assert dist(arrow.path[-1], where(result, "A", "08:00")) < 1
    assert scene.caption.startswith("Test: the field at 08:00, as it is.")
    assert "moves since 07:00" in scene.caption
    assert records(result, "battle_begun")[0].projection is None
    enemy = moment(scenario, result.records, 2 * HOUR, "Red HQ")
    assert (enemy.arrows, "He knows of no enemy." in enemy.caption) == ([], True)


def test_the_command_draws_the_figure(tmp_path):
    scenario = battlesim.load(write(tmp_path, scenario_data(BATTLE, "end: 7:00"), FIELD))
    assert typed("battlesim run . --json --figure out.svg --at 7am --as 'blue hq'").status == 0
    assert "as Blue HQ believes it" in (tmp_path / "out.svg").read_text()
    figure = drawn(moment(scenario, battlesim.run(scenario).records, HOUR, None))
    assert figure.findobj(lambda artist: artist.get_gid() == "move")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--figure out.png", "--figure goes with --at"),
        ("--at 7:00", "--at goes with --figure"),
        ("--as A", "--as goes with --figure"),
        ("--figure out.png --at 05:00", "the battle starts at 06:00"),
        ("--figure out.png --at 23:00", "the battle ends by 09:00"),
        ("--figure out.png --at 7:00 --as 'Blu HQ'", "did you mean 'Blue HQ'"),
        ("--figure out.jpg --at 7:00", "end its name in .png"),
        ("--export out.csv", "end its name in .geojson"),
        ("--export map.geojson", "this command reads that file"),
    ],
)
def test_bad_flags_are_refused_before_anything_is_written(tmp_path, flags, cause):
    write(tmp_path, scenario_data(), FIELD)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    said = typed(f"battlesim run . {flags}")
    assert (said.status, cause in said.err) == (2, True), said.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
