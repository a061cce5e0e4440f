import pytest

from battlesim.terrain import compile_map, road_km
from tests.maps.atlas import drawn, in_metres, kinds, line, point, square
from tests.scenario.mill import refusal
from tests.terrain.maps import RIDER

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
        (square(0, 0, 99, fclass="wetland_reedbed"), "marsh"),
        (square(0, 0, 9999, fclass="national_capital", name="Wien"), "place"),
        (point(0, 0, fclass="national_capital", name="Wien"), "village"),
        (line(*EASTWARD, fclass="unknown"), "road"),
        (line(*EASTWARD, waterway="river", intermittent=0.0), "river"),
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


def reaches_across(scenario):
    return compile_map(scenario.setup.map).going(RIDER).route(*map(tuple, EASTWARD)) is not None


@pytest.mark.parametrize(
    "blank", ["nan", "NaN", "NA", "<NA>", "null", "NULL", "None", " ", "#N/A", "[nan, nan]", [None]]
)
def test_a_blank_that_was_saved_as_text_is_a_blank(tmp_path, blank):
    keys = "kind name intermittent tunnel bridge ford highway landuse boundary fclass abandoned"
    clean = RIVER, line(*EASTWARD, highway="primary"), point(0, 900, place="village", name="Au")
    padded = [
        f | {"properties": dict.fromkeys(keys.split(), blank) | f["properties"]} for f in clean
    ]
    scenario = in_metres(tmp_path, *padded)
    assert (scenario.setup.map, scenario.warnings) == (in_metres(tmp_path, *clean).setup.map, ())


@pytest.mark.parametrize(
    ("given", "name"),
    [("None", "None"), ("Nan", "Nan"), ("[nan, 'Au']", "Au"), (["NA", "Ost"], "Ost")],
)
def test_a_real_name_is_not_taken_for_a_blank(tmp_path, given, name):
    assert in_metres(tmp_path, point(0, 0, place="town", name=given)).setup.places[0].name == name


@pytest.mark.parametrize(
    "tags",
    [
        {"bridge": "yes", "abandoned:railway": "rail"},
        {"bridge": "yes", "demolished_highway": "primary"},
        {"bridge": "yes", "disused:highway": "track"},
        {"bridge": "yes", "railway": "abandoned"},
        {"bridge": "yes", "highway": "proposed"},
        {"bridge": "yes", "highway": "construction", "construction": "primary"},
        {"bridge": "yes", "highway": "primary", "demolished": "yes"},
        {"bridge": "collapsed", "highway": "primary"},
        {"destroyed:bridge": "yes", "highway": "primary"},
        {"bridge": "aqueduct"},
        {"ford": "yes", "razed:highway": "track"},
        {"ford": "stepping_stones", "highway": "footway"},
        {"ford": "stepping_stones"},
    ],
    ids=str,
)
def test_what_is_gone_or_unbuilt_or_only_for_walkers_is_no_crossing(tmp_path, tags):
    scenario = in_metres(tmp_path, RIVER, line(*EASTWARD, **tags))
    assert (crossings(scenario), reaches_across(scenario)) == ([], False)
    assert "left out" in scenario.warnings[0]


@pytest.mark.parametrize(
    "tags",
    [
        {"highway": "track", "abandoned:railway": "rail"},
        {"highway": "primary", "proposed": "trunk", "abandoned": "no"},
        {"highway": "primary", "tunnel": "yes", "osmid": [11, 12]},
        {"highway": "primary", "tunnel": "['yes', nan]"},
    ],
    ids=str,
)
def test_a_road_in_use_keeps_its_length_and_its_bridge(tmp_path, tags):
    scenario = in_metres(tmp_path, RIVER, line(*EASTWARD, bridge="yes", **tags))
    assert (crossings(scenario), scenario.warnings) == ([("bridge", (300, 0))], ())
    assert road_km(scenario.setup.map) == pytest.approx(1.8)


def test_a_road_with_a_tunnel_is_lost_only_at_the_water(tmp_path):
    scenario = in_metres(tmp_path, RIVER, line(*EASTWARD, highway="primary", tunnel="yes"))
    assert road_km(scenario.setup.map) == pytest.approx(1.8 - 2 * 0.125)
    assert not reaches_across(scenario)


def test_a_merged_canal_is_not_lost_for_one_tunnel(tmp_path):
    canals = [line(*EASTWARD, waterway="canal", tunnel="yes", osmid=ids) for ids in ([1, 2], 1)]
    assert [kinds(in_metres(tmp_path, canal)) for canal in canals] == [["river"], []]


BANK = [[200, -2000], [400, -2000], [400, 2000], [200, 2000], [200, -2000]]
ISLAND = [[280, 900], [320, 900], [320, 990], [280, 990], [280, 900]]


@pytest.mark.parametrize(
    "tags",
    [
        {"waterway": "riverbank"},
        {"waterway": "riverbank", "kind": "river"},
        {"fclass": "riverbank"},
        {"natural": "water", "water": "river"},
    ],
    ids=str,
)
@pytest.mark.parametrize(
    ("features", "rings"),
    [
        ([[BANK]], [BANK]),
        ([[BANK[:3], BANK[2:]]], [BANK]),
        ([[BANK[:3]], [BANK[2:]]], [BANK]),
        ([[ISLAND, BANK]], [BANK, ISLAND]),
    ],
    ids=["ring", "two parts", "two features", "island"],
)
def test_banks_that_are_lines_hold_the_water_between_them(tmp_path, tags, features, rings):
    road = line(*EASTWARD, highway="primary")
    scenario = in_metres(tmp_path, road, *(drawn("MultiLineString", f, **tags) for f in features))
    assert (
        scenario.setup.map == in_metres(tmp_path, road, drawn("Polygon", rings, **tags)).setup.map
    )
    assert crossings(scenario) == [("bridge", (300, 0))]


def test_a_moat_that_is_a_closed_line_stays_a_line(tmp_path):
    map = in_metres(tmp_path, drawn("LineString", BANK, waterway="canal")).setup.map
    assert compile_map(map).terrain(300, 0) == "open"


WIDER = [
    line([-1500, -9000], [-1500, 9000], highway="primary"),
    square(1500, -900, 200, landuse="forest"),
]


@pytest.mark.parametrize(
    "features",
    [
        [RIVER],
        [line([300, -2000], [-200, 0], [600, 1500], [500, 1400], waterway="river", kind="river")],
        [drawn("Polygon", [BANK], natural="water", water="river")],
        [
            drawn("Polygon", [BANK], waterway="riverbank"),
            line([300, -3000], [300, 2000], waterway="river"),
        ],
        [RIVER, line([-1500, 9000], [-1600, 20_000], highway="primary")],
        [RIVER, square(9000, 0, 7000, landuse="forest")],
        [RIVER, line([300, 2000], [1500, 1000], waterway="stream")],
    ],
    ids=["line", "winding", "polygon", "both", "farther road", "whole forest", "tributary"],
)
def test_an_exported_river_runs_on_though_whole_ways_widen_the_map(tmp_path, features):
    assert not reaches_across(in_metres(tmp_path, *WIDER, *features))


@pytest.mark.parametrize(
    "features",
    [
        [RIVER, square(2000, 3000, 200, landuse="forest")],
        [RIVER, line([300, 2000], [300, 3000], waterway="stream")],
        [line([300, -2000], [300, 2000], kind="river")],
    ],
    ids=["the map goes on", "it rises from a stream", "it was drawn so"],
)
def test_a_river_that_truly_ends_is_walked_round(tmp_path, features):
    assert reaches_across(in_metres(tmp_path, *WIDER, *features))
