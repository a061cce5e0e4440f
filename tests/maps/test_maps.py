import subprocess
import sys
from math import dist

import pytest
import shapely
from pyproj import CRS, Geod, Transformer

from battlesim.scenario.maps.projections import crs_named
from battlesim.scenario.resolve.daylight import sun_times
from tests.scenario.mill import by_name, collection, feature, loaded, refusal, write

JENA = 11.58, 50.93
EAST = Geod(ellps="WGS84").fwd(*JENA, 90, 1000)[:2]


def mapped(folder, files, map="map.geojson", at="Here"):
    text = f"""
start: 6:00
end: 7:00
date: 1806-12-14
map: {map}
sides: {{red: , blue: }}
forces:
  R: {{side: red, arm: hq, at: {at}}}
  B: {{side: blue, arm: hq, at: {at}}}
  r: {{parent: R, arm: infantry, men: 1}}
  b: {{parent: B, arm: infantry, men: 1}}
"""
    return loaded(folder, text, files)


def local(folder, *features):
    files = {"map.geojson": collection(*features)}
    return mapped(folder, files, "{files: map.geojson, crs: local}", "[0, 0]")


@pytest.mark.parametrize("code", [4326, 3857, 32632, 2154])
@pytest.mark.parametrize("declared_by", ["file", "scenario"])
def test_a_kilometre_of_road_is_a_kilometre_in_any_coordinates(tmp_path, code, declared_by):
    into = Transformer.from_crs(4326, code, always_xy=True).transform
    start, end = into(*JENA), into(*EAST)
    drawn = feature("road", "LineString", [start, end]), feature("place", "Point", start, name="W")
    member = {"type": "name", "properties": {"name": f"urn:ogc:def:crs:EPSG::{code}"}}
    by_file = declared_by == "file"
    files = {"map.geojson": collection(*drawn, crs=member if by_file else None)}
    map = "map.geojson" if by_file else f"{{files: [map.geojson], crs: {code}}}"
    setup = mapped(tmp_path, files, map, list(end)).setup
    (west, x), east = by_name(setup.places)["W"].at, by_name(setup.forces)["R"].at
    assert setup.map.features[1].geometry.length == pytest.approx(1000, abs=0.01)
    assert (east[0] - west, east[1] - x) == pytest.approx((1000, 0), abs=1)
    assert setup.daylight == sun_times(setup.date, JENA[1])


def test_layers_are_joined_whatever_their_order(tmp_path):
    roads = feature(None, "MultiLineString", [[JENA, EAST], [EAST, [11.6, 50.94, 200.0]]])
    files = {
        "roads.geojson": collection(roads),
        "map.geojson": collection(feature("place", "Point", JENA, name="Here")),
    }
    layers = "{file: roads.geojson, kind: road}", "map.geojson"
    one = mapped(tmp_path, files, "{{files: [{}, {}]}}".format(*layers)).setup.map
    other = mapped(tmp_path, files, "{{files: [{1}, {0}]}}".format(*layers)).setup.map
    assert [f.kind for f in one.features] == ["place", "road", "road"]
    assert one == other
    alone = mapped(tmp_path, files, layers[0], list(JENA)).setup.map
    assert (len(alone.features), alone.digest == one.digest) == (2, False)


def test_a_named_feature_s_place_lies_on_it(tmp_path):
    horseshoe = [[0, 0], [900, 0], [900, 900], [800, 900], [800, 99], [99, 99], [99, 900], [0, 900]]
    setup = local(
        tmp_path,
        feature("woods", "Polygon", [horseshoe], name="Wood"),
        feature("road", "LineString", [[0, 0], [0, 500], [900, 500]], name="Lane"),
    ).setup
    for drawn in setup.map.features:
        assert drawn.geometry.distance(shapely.Point(by_name(setup.places)[drawn.name].at)) == 0


def test_a_village_keeps_its_name_from_a_road_named_after_it(tmp_path):
    road = feature("road", "LineString", [[0, 0], [9000, 0]], name="Ulm")
    setup = local(tmp_path, road, feature("village", "Point", [10, 20], name="Ulm")).setup
    assert dist(setup.places[0].at, (10, 20)) == 0


def test_what_is_repaired_or_left_out_is_counted(tmp_path):
    scenario = local(
        tmp_path,
        feature("woods", "Polygon", [[[0, 0], [99, 99], [99, 0], [0, 99], [0, 0]]]),
        *[feature("vineyard", "Point", [0, 0])] * 2,
        {"type": "Feature", "properties": None, "geometry": None},
    )
    assert [f.geometry.area for f in scenario.setup.map.features] == [99 * 99 / 4] * 2
    said = "\n".join(scenario.warnings)
    assert "repaired 1 invalid shape" in said
    assert "2 features left out: unknown kind 'vineyard'" in said
    assert "1 feature left out: no geometry" in said


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ('{"type":\n oops}', "map.geojson, line 2: not valid GeoJSON"),
        ("[]", "expected a FeatureCollection"),
        (
            collection(feature("wood", "Point", JENA)),
            "feature 1: unknown kind 'wood'; did you mean",
        ),
        (collection(feature("hill", "Point", JENA, name="Top")), "(Top): a hill needs a `height`"),
        (collection(feature("road", "LineString", [JENA])), "needs 2 points"),
        (collection(feature("road", "LineString", JENA)), "not the coordinates of a LineString"),
        (collection(feature("place", "Point", [float("nan"), 0])), "not a number"),
        (collection(feature("place", "Point", [2000, 500])), "crs: local"),
        (collection(feature("road", "LineString", [[-80, 0], [80, 0]])), "crs: local"),
        (collection(crs="EPSG:999999"), "unknown crs"),
    ],
)
def test_a_bad_map_is_refused(tmp_path, content, said):
    assert said in refusal(mapped, tmp_path, {"map.geojson": content})


@pytest.mark.parametrize("at", [[JENA[1], JENA[0]], [-1500, 200]])
def test_swapped_degrees_and_stray_metres_are_refused(tmp_path, at):
    files = {"map.geojson": collection(feature("place", "Point", JENA))}
    assert "are [longitude, latitude]" in refusal(mapped, tmp_path, files, "map.geojson", at)


def test_a_map_in_metres_needs_no_projections(tmp_path):
    script = "import sys, battlesim; battlesim.load(sys.argv[1]); sys.exit('pyproj' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script, write(tmp_path)]).returncode == 0


def test_an_empty_map_says_that_positions_are_now_metres(tmp_path):
    (warning,) = mapped(tmp_path, {"map.geojson": collection()}, at=list(JENA)).warnings
    assert "positions are metres" in warning


@pytest.mark.parametrize(
    ("crs", "spellings"),
    [
        ("EPSG:4326", ["WGS 84", "wgs84", "CRS84", "urn:ogc:def:crs:OGC:1.3:CRS84", "epsg 4326"]),
        ("EPSG:32632", ["32632", "+init=epsg:32632", "+proj=utm +zone=32 +datum=WGS84"]),
        ("EPSG:2154", [CRS(2154).to_wkt("WKT1_ESRI"), "urn:ogc:def:crs:EPSG::2154"]),
        ("EPSG:3857", ["ESRI:102100"]),
    ],
)
def test_a_crs_has_one_spelling(crs, spellings):
    assert {crs_named(spelling) for spelling in spellings} == {crs}


@pytest.mark.parametrize("name", ["Lambert", "Mercator", "EPSG:5703", ""])
def test_a_crs_is_not_guessed_from_a_word(name):
    with pytest.raises(ValueError, match="unknown crs"):
        crs_named(name)
