"""What `check` warns of, and what it draws."""

import json

import numpy as np
import pytest
from matplotlib.image import imread
from matplotlib.text import Text

from battlesim.report.pages.palette import PALETTE
from battlesim.report.printed_map.start import start_map
from battlesim.scenario import library, load
from battlesim.scenario.start.ground_warnings import ground_warnings
from tests.cli.test_commands import command  # noqa: F401 - a fixture
from tests.maps.atlas import MIDDLE, drawn, line, point, scenario_on, spot, square
from tests.scenario.mill import FEATURES, SCENARIO, collection, loaded, refusal, write

VILLAGE, ROAD, RIVER, BRIDGE = FEATURES
MOAT = drawn(
    "Polygon",
    [square(0, 0, half)["geometry"]["coordinates"][0] for half in (400, 300)],
    kind="lake",
)


def on(folder, *features, changes=None):
    return loaded(folder, files={"map.geojson": collection(*features)}).with_changes(changes or {})


@pytest.mark.parametrize("name", library.battles())
def test_a_shipped_battle_raises_no_alarm(command, name):  # noqa: F811
    status, out, _ = command("check", name, "--json")
    assert (status, json.loads(out)["warnings"]) == (0, [])


def test_a_unit_in_a_lake_is_noticed_by_check_alone(command, tmp_path):  # noqa: F811
    lake = square(-1000, -300, 100, kind="lake")
    folder = write(tmp_path, files={"map.geojson": collection(*FEATURES, lake)})
    (warning,) = json.loads(command("check", folder, "--json")[1])["warnings"]
    assert "line 14: forces.Guns.at: it stands in a lake" in warning
    assert load(folder).warnings == ()


def test_a_unit_may_stand_on_a_bridge_but_not_in_the_river(mill):
    assert ground_warnings(mill.with_changes({"forces.Foot.at": "Old Bridge"})) == []
    (warning,) = ground_warnings(mill.with_changes({"forces.Foot.at": [-500, 400]}))
    assert "stands in a river" in warning


def test_ground_that_the_rules_bar_to_guns(tmp_path):
    barred = {"rules": "division-commander", "rules.movement.speeds.guns.marsh": 0}
    scenario = on(tmp_path, *FEATURES, square(-1000, -300, 99, kind="marsh"), changes=barred)
    (warning,) = ground_warnings(scenario)
    assert "marsh, where foot_artillery cannot move" in warning


def test_a_slope_that_is_too_steep_for_guns(tmp_path):
    steep = square(-1000, -500, 400, kind="hill", height=200)
    (warning,) = ground_warnings(on(tmp_path, *FEATURES, steep))
    assert "forces.Guns.at: it stands in a place that is too steep for foot_artillery" in warning


def test_what_a_lost_bridge_cuts_off_and_the_road_from_supply(command, tmp_path):  # noqa: F811
    lane = line((0, 3000), (700, 3000), kind="track")
    folder = write(tmp_path, files={"map.geojson": collection(*FEATURES, lane)})
    changes = "--set", "places.Depot=[-1500, 0]", "--set", "sides.red.supply=[Depot]"
    said = command("check", folder, *changes)[1]
    assert "2 separate networks" in said and "Depot to Mill, 1.5 km" in said
    roads = json.loads(command("check", folder, *changes, "--json")[1])["roads"]
    assert roads["networks"][1] == {"km": 0.7, "places": []}
    assert list(roads["cut_off"]) == ["Old Bridge"]


def test_an_objective_on_an_island(tmp_path):
    objective, order = ground_warnings(on(tmp_path, VILLAGE, MOAT))
    assert "objectives.Mill: red cannot reach it" in objective
    assert "orders.attack.target: 'Foot' cannot reach it" in order
    assert ground_warnings(on(tmp_path, VILLAGE, MOAT, ROAD)) == []


def test_an_objective_in_a_lake_can_be_held_from_a_near_shore(tmp_path):
    pond = {"places.Pond": [-1000, 900], "objectives.Pond": {}}
    small, large = (square(-1000, 900, half, kind="lake") for half in (80, 300))
    assert ground_warnings(on(tmp_path, *FEATURES, small, changes=pond)) == []
    assert "lies in the water" in ground_warnings(on(tmp_path, *FEATURES, large, changes=pond))[0]


def test_a_river_with_no_bridge_unless_engineers_are_to_build_one(tmp_path):
    scenario = on(tmp_path, VILLAGE, RIVER)
    assert "water with no bridge or ford" in ground_warnings(scenario)[0]
    sappers = {
        "forces.Sappers": {"parent": "Red HQ", "arm": "engineers", "men": 200},
        "orders.build": {"to": "Sappers", "do": "bridge", "target": [-500, 0]},
    }
    assert ground_warnings(scenario.with_changes(sappers)) == []


def test_a_lake_in_the_way_is_just_walked_round(tmp_path):
    assert ground_warnings(on(tmp_path, VILLAGE, square(-500, 0, 200, kind="lake"))) == []


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"orders.attack.then.start": "9:30"}, "then.start: 09:30 is after the end"),
        ({"features.Old Bridge.opens": "11:00"}, "opens: 11:00 is after the end"),
        ({"orders.attack.via": [[0, 9000]]}, "via: this is 8.0 km beyond the map"),
    ],
)
def test_a_likely_mistake(mill, changes, said):
    (warning,) = mill.with_changes(changes).warnings
    assert said in warning


def test_a_name_that_two_villages_share(tmp_path):
    scenario = on(tmp_path, *FEATURES, point(5099, 0, kind="village", name="Mill"))
    (warning,) = scenario.warnings
    assert "several places called 'Mill', 5.0 km apart" in warning


def degrees(folder, *layers, at=MIDDLE):
    files = {f"{number}.json": layer for number, layer in enumerate(layers)}
    return scenario_on(folder, f"[{', '.join(files)}]", files, at)


def test_swapped_positions(tmp_path):
    said = refusal(lambda: degrees(tmp_path, [point(*MIDDLE, kind="woods")], at=MIDDLE[::-1]))
    assert "swapped: did you mean [11.58, 50.93]?" in said
    near_cairo = degrees(tmp_path, [point(31.2, 30.1, kind="woods")], at=(30.1, 31.2))
    assert "look swapped" in near_cairo.warnings[0]


def test_swapped_maps(tmp_path):
    road, swapped = [line(spot(0), spot(900), kind="road")], [point(*MIDDLE[::-1], kind="woods")]
    assert "in one of them longitude and latitude look" in refusal(degrees, tmp_path, road, swapped)
    assert "look swapped" in refusal(degrees, tmp_path, [point(35.7, 139.7, kind="woods")])
    (warning,) = degrees(tmp_path, swapped, at=MIDDLE[::-1]).warnings
    assert "if it is in Europe, longitude and latitude look swapped" in warning


def test_metres_read_as_degrees(tmp_path):
    (warning,) = degrees(tmp_path, [line([0, 0], [9, 9], kind="road")], at=(1, 1)).warnings
    assert "if they are metres" in warning
    said = refusal(lambda: degrees(tmp_path, [point(*MIDDLE, kind="woods")], at=(-1500, 200)))
    assert "not metres" in said


def test_degrees_read_as_metres(tmp_path):
    files = {"m.json": [line(spot(0), spot(900), kind="road")]}
    local = scenario_on(tmp_path, "{files: m.json, crs: local}", files, MIDDLE)
    assert "look like degrees" in local.warnings[0]
    plain = local.with_changes({"map": None, "forces.R.at": spot(900)})
    assert ["these positions look like degrees" in each for each in plain.warnings] == [True]


def test_a_bad_map_hides_no_other_problem_and_invents_none(command, tmp_path):  # noqa: F811
    text = SCENARIO.replace("[map.geojson]", "[map.geojson, lost.geojson]")
    text = text.replace("men: 600", "men: -6").replace("side: red, arm", "parent: St. Cyr, arm")
    status, _, err = command("check", write(tmp_path, text, {"map.geojson": "{"}))
    assert (status, len(err.splitlines())) == (2, 4)
    for said in ("not valid GeoJSON", "lost.geojson", "forces.Horse.men", "runs in a circle"):
        assert said in err


def test_the_picture_is_the_only_file_written(command, tmp_path):  # noqa: F811
    hill = point(0, 600, kind="hill", height=30, name="$\\oops$")
    folder = write(tmp_path, files={"map.geojson": collection(*FEATURES, hill)})
    before = {file: file.read_bytes() for file in folder.iterdir()}
    assert command("check", folder, "--map", folder / "map.geojson")[0] == 2
    assert command("check", folder, "--map", folder / "start.png")[0] == 0
    pixels = {
        tuple(pixel)
        for pixel in (imread(folder / "start.png")[::3, :1400:3, :3] * 255)
        .round()
        .reshape(-1, 3)
        .tolist()
    }
    assert {tuple(bytes.fromhex(PALETTE[colour][1:])) for colour in ("blue", "red")} <= pixels
    (folder / "start.png").unlink()
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


def test_a_picture_that_cannot_be_written(command, tmp_path):  # noqa: F811
    status, _, err = command("check", write(tmp_path), "--map", tmp_path / "no" / "start.svg")
    assert (status, "cannot write the map" in err) == (2, True)


def test_units_are_drawn_with_their_true_front_and_facing(mill):
    changes = {
        "forces.Foot.facing": 90,
        "forces.Foot.formation": "line",
        "forces.Horse.arrives": "7:00",
    }
    figure = start_map(mill.with_changes(changes))
    (units,) = figure.findobj(lambda artist: artist.get_gid() == "units")
    foot = units.get_paths()[0].vertices
    assert foot[:2] == pytest.approx(np.array([(-1200, 144), (-1200, -144)]))
    assert (foot[2:4, 0] < -1200).all()
    written = {text.get_text() for text in figure.findobj(Text)}
    assert {"Foot", "Red HQ", "Horse (07:00)", "Mill", "Old Bridge", "N", "500 m"} <= written


def test_a_crowd_on_a_wide_map_gets_a_close_up(mill):
    crowd = {
        f"forces.Brigade {n}": {"parent": "Red HQ", "arm": "infantry", "men": 900, "at": at}
        for n, at in enumerate([x, y] for x in (3000, 3500, 4000, 4500) for y in (0, 500, 1000))
    }
    assert len(start_map(mill.with_changes(crowd)).axes) == 1
    whole, close = start_map(mill.with_changes(crowd | {"forces.Horse.at": [-40000, 0]})).axes
    west, east = close.get_xlim()
    assert west < 3000 < 4500 < east < west + 9000
    named = [{text.get_text() for text in axes.texts} for axes in (whole, close)]
    assert {"Horse"} <= named[0] - named[1]
    assert {"Brigade 0", "Brigade 11"} <= named[1] - named[0]
