"""Whatever a map file holds, the answer is a scenario or an `InputError`."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from battlesim.core.errors import InputError
from battlesim.scenario.maps.layers import KINDS
from battlesim.terrain import compile_map
from tests.maps import atlas
from tests.maps.atlas import MIDDLE, UTM, scenario_on, spot

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=50)

KEYS = "kind name height ele highway waterway natural place bridge ford tunnel tags fclass crs"
WORDS = [*KINDS, "yes", "primary", "water", "peak", "[]", ";", "['a', 1]", '"ford"=>"yes"']
anything = st.recursive(
    st.none()
    | st.booleans()
    | st.floats()
    | st.integers()
    | st.sampled_from(WORDS)
    | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=2)
    ),
    max_leaves=4,
)
position = st.lists(st.sampled_from([0, 0.0001, 40, 80, -60]), min_size=2, max_size=3)
path = st.lists(position, min_size=3, max_size=6)
shape = st.one_of(
    st.fixed_dictionaries({"type": st.just(kind), "coordinates": coordinates})
    for kind, coordinates in {
        "Point": position,
        "LineString": path,
        "Polygon": st.lists(path, max_size=2),
        "MultiLineString": st.lists(path, max_size=2),
    }.items()
)
tags = st.sampled_from(
    [
        *({"kind": kind, "height": 9, "name": "A"} for kind in KINDS),
        *({"highway": "primary", key: "yes"} for key in ("bridge", "ford", "tunnel")),
        {"natural": "water", "water": "river"},
        {"place": "village", "name": "A"},
        {"ford": "yes"},
    ]
)
odd_tags = st.dictionaries(st.sampled_from(KEYS.split()), anything, max_size=4)
odd_shape = st.fixed_dictionaries(
    {"type": st.sampled_from(["Point", "MultiPolygon"]) | anything, "coordinates": anything}
)
damage = st.lists(
    st.tuples(st.floats(0, 1, exclude_max=True), st.binary(max_size=2)), min_size=1, max_size=4
)


def features(properties, geometry):
    feature = st.fixed_dictionaries({"properties": properties, "geometry": geometry})
    return st.lists(feature, min_size=1, max_size=4)


def damaged(content, changes):
    for share, other in changes:
        at = int(share**3 * len(content))  # Most often in the header.
        content = content[:at] + other + content[at + max(len(other), 1) :]
    return content


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("any")


@SEEDED
@given(features(tags, shape))
def test_any_shapes_make_ground(folder, drawn):
    map = scenario_on(folder, "{file: m.json, crs: local}", {"m.json": drawn}).setup.map
    assert all(
        feature.geometry.is_valid and not feature.geometry.is_empty for feature in map.features
    )
    compile_map(map)


@SEEDED
@given(
    features(odd_tags | anything, shape | odd_shape),
    st.none() | anything,
    st.sampled_from(["", "crs: local", "plain: 5", "crs: 3857"]),
)
def test_any_geojson(folder, drawn, crs, option):
    with suppress(InputError):
        scenario_on(
            folder,
            f"{{file: m.json, {option}}}",
            {"m.json": json.dumps({"features": drawn, "crs": crs})},
        )


@pytest.fixture(scope="module")
def sound(folder):
    road = atlas.line(spot(0, 0, UTM), spot(99, 0, UTM), kind="road", name="Au")
    atlas.write_layer(folder / "m.shp", [road], UTM)
    atlas.write_layer(folder / "m.gpkg", [road], UTM)
    heights, corner = atlas.slope(UTM, 50, 4)
    return {
        **{
            f"m.{end}": (folder / f"m.{end}").read_bytes()
            for end in ("shp", "shx", "dbf", "prj", "gpkg")
        },
        "m.tif": atlas.geotiff(heights, corner, 50, UTM),
        "m.asc": atlas.ascii_grid(heights, corner, 50).encode(),
    }


@pytest.mark.parametrize(
    ("map", "names"),
    [
        ("files: m.shp", ["m.shp", "m.shx", "m.dbf", "m.prj"]),
        ("files: m.gpkg", ["m.gpkg"]),
        ("elevation: m.tif", ["m.tif"]),
        ("elevation: m.asc", ["m.asc", "m.prj"]),
    ],
)
@settings(SEEDED, max_examples=SEEDED.max_examples // 2)
@given(st.data(), damage)
def test_any_damage(folder, sound, map, names, data, changes):
    name = data.draw(st.sampled_from(names))
    with suppress(InputError):
        scenario_on(
            folder, f"{{{map}, crs: 4326}}", sound | {name: damaged(sound[name], changes)}, MIDDLE
        )
