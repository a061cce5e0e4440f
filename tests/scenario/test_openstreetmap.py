import pytest

from battlesim.terrain import compile_map, road_km
from tests.scenario.atlas import drawn, in_metres, kinds, line, point, square
from tests.scenario.mill import refusal

EASTWARD = [-900, 0], [900, 0]
RIVER = line([300, -2000], [300, 2000], waterway="river")


def crossings(scenario):
    return [(c.kind, c.at) for c in compile_map(scenario.setup.map).crossings]


@pytest.mark.parametrize(
    ("feature", "kind"),
    [
        (line(*EASTWARD, highway="primary_link"), "road"),
        (line(*EASTWARD, highway="track"), "track"),
        (line(*EASTWARD, highway=["track", "footway", "residential"]), "road"),
        (line(*EASTWARD, highway="['path', 'tertiary']"), "road"),
        (line(*EASTWARD, HIGHWAY="path;Secondary", bridge="no", ford=float("nan")), "road"),
        (line(*EASTWARD, tags={"highway": "primary"}), "road"),
        (line(*EASTWARD, tags='{"waterway": "canal"}'), "river"),
        (line(*EASTWARD, highway=None, other_tags='"a"=>"\\"b\\"","waterway"=>"stream"'), "stream"),
        (line(*EASTWARD, waterway="river", intermittent="yes"), "stream"),
        (line(*EASTWARD, waterway="stream", tunnel="culvert", layer="-1"), "stream"),
        (line(*EASTWARD, waterway="canal", bridge="aqueduct"), "river"),
        (line(*EASTWARD, fclass="residential", bridge="F", tunnel="F"), "road"),
        (line(*EASTWARD, fclass="track_grade2"), "track"),
        (line(*EASTWARD, barrier="city_wall"), "wall"),
        (line(*EASTWARD, kind="major_road", highway="primary"), "road"),
        (line(*EASTWARD, Kind=" Track", highway="primary"), "track"),
        (square(0, 0, 99, fclass="residential"), "village"),
        (square(0, 0, 99, landuse="forest", barrier="wall"), "woods"),
        (square(0, 0, 99, natural="wetland"), "marsh"),
        (square(0, 0, 99, natural="water"), "lake"),
        (square(0, 0, 99, natural="water", water="river"), "river"),
        (square(0, 0, 99, place="village", boundary="administrative", name="Au"), "place"),
        (point(0, 0, place="hamlet", name="Au"), "village"),
        (point(0, 0, place="locality", name="Au"), "place"),
        (point(0, 0, ford="yes"), "ford"),
    ],
)
def test_tags_give_the_kind(tmp_path, feature, kind):
    scenario = in_metres(tmp_path, feature)
    assert (kinds(scenario), scenario.warnings) == ([kind], ())


def test_what_an_army_cannot_use_is_counted_and_makes_no_crossing(tmp_path):
    scenario = in_metres(
        tmp_path,
        RIVER,
        *[line(*EASTWARD, highway="footway", bridge="yes")] * 2,
        line(*EASTWARD, railway="rail", bridge="yes"),
        line(*EASTWARD, waterway="ditch"),
        square(0, 0, 2, natural="water", water="fountain"),
    )
    (warning,) = scenario.warnings
    assert (kinds(scenario), crossings(scenario)) == (["river"], [])
    assert "5 features left out" in warning
    assert "highway=footway (2), railway=rail (1), water=fountain (1), waterway=ditch" in warning


def test_a_file_s_kind_outranks_its_tags(tmp_path):
    ditch = line(*EASTWARD, waterway="ditch")
    assert kinds(in_metres(tmp_path, ditch, options="kind: stream")) == ["stream"]


@pytest.mark.parametrize("kind", ["bridge", "ford"])
def test_a_long_road_is_a_crossing_only_at_the_water(tmp_path, kind):
    road = line(*EASTWARD, highway="primary", name="Long Tom", **{kind: "yes"})
    scenario = in_metres(tmp_path, RIVER, road)
    assert crossings(scenario) == [(kind, (300, 0))]
    assert road_km(scenario.setup.map) == pytest.approx(1.8)
    assert scenario.setup.places[0].at == (300, 0)


def test_a_bridge_in_two_pieces_over_a_broad_river_is_one_bridge(tmp_path):
    halves = [line([x, 0], [0, 0], highway="primary", bridge="yes") for x in (-300, 300)]
    broad = square(0, 0, 200, natural="water", water="river")
    assert crossings(in_metres(tmp_path, broad, *halves)) == [("bridge", (0, 0))]


@pytest.mark.parametrize(
    "feature",
    [
        line([250, -99], [250, 99], highway="primary", bridge="yes", layer="1"),
        line(*EASTWARD, highway="primary", tunnel="yes", layer="-1"),
        point(220, 0, ford="yes"),
    ],
    ids=["flyover beside it", "tunnel under it", "ford on a ditch near it"],
)
def test_nothing_that_misses_the_river_crosses_it(tmp_path, feature):
    assert crossings(in_metres(tmp_path, RIVER, feature)) == []


def test_bridges_with_no_river_suggest_a_missing_layer(tmp_path):
    (warning,) = in_metres(tmp_path, line(*EASTWARD, highway="primary", bridge="yes")).warnings
    assert "1 bridge over no water" in warning


def test_a_bridge_does_not_take_its_street_s_name(tmp_path):
    street = {"highway": "primary", "name": "High Street"}
    span = line([250, 0], [350, 0], bridge="yes", **street)
    features = in_metres(tmp_path, RIVER, span, line([0, 0], [250, 0], **street)).setup.map.features
    assert [f.name for f in features if f.kind == "bridge"] == [None]


def test_a_road_that_is_a_polygon_is_its_outline(tmp_path):
    map = in_metres(tmp_path, square(0, 0, 125, highway="residential")).setup.map
    assert (road_km(map), compile_map(map).on_road(0, 0)) == (pytest.approx(1), False)


def test_a_closed_line_round_a_wood_is_the_wood(tmp_path):
    (ring,) = square(0, 0, 500)["geometry"]["coordinates"]
    map = in_metres(tmp_path, drawn("LineString", ring, natural="wood")).setup.map
    assert compile_map(map).terrain(0, 0) == "woods"


def test_a_node_only_names_a_village_that_is_drawn(tmp_path):
    houses, node = square(0, 0, 50, landuse="residential"), point(9, 9, place="village", name="Au")
    assert kinds(in_metres(tmp_path, houses, node)) == ["place", "village"]


def test_merged_ways_take_one_of_their_names(tmp_path):
    for names in (["Ost", "Au"], "['Au', 'Ost']"):
        setup = in_metres(tmp_path, line(*EASTWARD, highway="primary", name=names)).setup
        assert setup.places[0].name == "Au"


def test_a_peak_s_height_above_the_sea_is_not_its_height_above_the_plain(tmp_path):
    peaks = point(0, 0, natural="peak", ele="212", name="A"), point(9, 9, natural="peak", name="B")
    flat = in_metres(tmp_path, *peaks)
    assert kinds(flat) == ["place", "place"]
    assert "2 peaks with no height above the plain" in flat.warnings[0]
    raised = in_metres(tmp_path, *peaks, options="plain: 150 m").setup.map
    assert [(f.kind, f.height) for f in raised.features] == [("hill", 62), ("place", 0)]
    as_hills = refusal(lambda: in_metres(tmp_path, peaks[0], options="kind: hill"))
    assert "`ele` is above the sea" in as_hills
