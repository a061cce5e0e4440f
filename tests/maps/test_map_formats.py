"""The same map gives the same ground from every kind of file."""

import json
import re
import shutil
import sqlite3
import sys
import zipfile
from contextlib import closing

import pytest

from battlesim.scenario.maps import opening
from battlesim.scenario.snapshot import Archive
from battlesim.terrain import road_km
from tests.maps import atlas
from tests.maps.atlas import MIDDLE, UTM, kinds, line, packed, scenario_on, spot, write_layer
from tests.scenario.mill import collection, refusal

ROAD = line(spot(-500), spot(500), kind="road", name="Mühlweg")
STREAM = line(spot(0, -300), spot(0, 300), kind="stream")
CLEAN = collection(ROAD, STREAM)


def read(folder, map, files=None, at=MIDDLE):
    return scenario_on(folder, map, files, at)


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return read(tmp_path_factory.mktemp("clean"), "m.geojson", {"m.geojson": CLEAN}).setup.map


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\\u00fc", "ü").encode("cp1252"),
        CLEAN.replace("\\u00fc", "u\\u0308"),
        CLEAN.replace('"kind"', '"KIND"'),
        f"```json\n{CLEAN}\n```\n",
        re.sub(r"[0-9]+\.[0-9]+", r'"\g<0>"', CLEAN),
        packed(CLEAN),
        json.dumps([STREAM, ROAD]),
        f"{json.dumps(ROAD)}\r\n{json.dumps(STREAM)}\r\n",
        f"\x1e{json.dumps(ROAD)}\n\x1e{json.dumps(STREAM)}\n",
    ],
    ids=[
        "BOM",
        "UTF-16",
        "1252",
        "NFD",
        "upper",
        "fence",
        "quoted",
        "gzip",
        "list",
        "lines",
        "sequence",
    ],
)
def test_geojson_as_it_is_saved(tmp_path, clean, content):
    assert read(tmp_path, "m.json", {"m.json": content}).setup.map == clean


@pytest.mark.parametrize("alone", [ROAD, ROAD["geometry"]], ids=["feature", "geometry"])
def test_one_feature_or_a_bare_geometry(tmp_path, alone):
    scenario = read(tmp_path, "{file: m.json, kind: road}", {"m.json": json.dumps(alone)})
    assert road_km(scenario.setup.map) == pytest.approx(1, rel=0.005)


@pytest.mark.parametrize("name", ["m.gpkg", "m.shp"])
def test_a_geopackage_or_a_shapefile(tmp_path, clean, name):
    write_layer(tmp_path / name, [ROAD, STREAM])
    (tmp_path / "m.cpg").unlink(missing_ok=True)
    assert read(tmp_path, name).setup.map == clean


def test_zipped_shapefiles(tmp_path, clean):
    write_layer(tmp_path / "roads.shp", [ROAD])
    write_layer(tmp_path / "water.shp", [STREAM])
    parts = list(tmp_path.iterdir())
    with zipfile.ZipFile(tmp_path / "m.zip", "w") as archive:
        for part in parts:
            archive.write(part, f"export/{part.name.upper()}")
    assert read(tmp_path, "m.zip").setup.map == clean
    assert kinds(read(tmp_path, "{file: m.zip, layer: WATER}")) == ["stream"]


def test_a_geopackage_gives_all_its_layers_or_the_one_named(tmp_path, clean):
    write_layer(tmp_path / "m.gpkg", [ROAD], layer="roads")
    write_layer(tmp_path / "m.gpkg", [STREAM], layer="water")
    assert read(tmp_path, "m.gpkg").setup.map == clean
    assert kinds(read(tmp_path, "{file: m.gpkg, layer: water}")) == ["stream"]
    assert "did you mean 'roads'" in refusal(read, tmp_path, "{file: m.gpkg, layer: road}")
    assert "say which `layer`" in refusal(read, tmp_path, "{file: m.gpkg, kind: road}")


@pytest.mark.parametrize("name", ["m.geojson", "m.shp", "m.gpkg"])
@pytest.mark.parametrize(
    ("crs", "middle"),
    [(4326, MIDDLE), (3857, MIDDLE), (UTM, MIDDLE), (2154, (2.3, 48.8)), (2263, (-74.0, 40.7))],
    ids=["degrees", "Web Mercator", "UTM", "Lambert", "feet"],
)
def test_a_kilometre_is_a_kilometre(tmp_path, name, crs, middle):
    ends = spot(0, 0, crs, middle), spot(600, 800, crs, middle)
    if name == "m.geojson":
        (tmp_path / name).write_text(collection(line(*ends, kind="road"), crs=f"EPSG:{crs}"))
    else:
        write_layer(tmp_path / name, [line(*ends, kind="road")], crs)
    scenario = read(tmp_path, name, at=ends[1])
    assert road_km(scenario.setup.map) == pytest.approx(1, rel=0.005)
    assert scenario.setup.forces[0].at == pytest.approx((300, 400), abs=2.5)


def test_a_map_may_lie_across_the_date_line(tmp_path):
    road = line(*(spot(east, middle=(180, -17)) for east in (-500, 500)), kind="road")
    scenario = read(tmp_path, "m.json", {"m.json": [road]}, at=(180, -17))
    assert road_km(scenario.setup.map) == pytest.approx(1, rel=0.005)


def test_a_shapefile_with_no_prj_is_not_guessed_at(tmp_path):
    write_layer(tmp_path / "m.shp", [line(spot(0, 0, UTM), spot(1000, 0, UTM), kind="road")], UTM)
    (tmp_path / "m.prj").unlink()
    assert "give its `crs`" in refusal(read, tmp_path, "m.shp")
    scenario = read(tmp_path, f"{{files: [{{file: m.shp, crs: {UTM}}}], crs: 4326}}")
    assert road_km(scenario.setup.map) == pytest.approx(1, rel=0.005)
    (tmp_path / "m.dbf").unlink()
    assert "its .dbf must lie beside it" in refusal(read, tmp_path, "m.shp")


def test_a_prj_in_any_encoding_and_parts_that_do_not_match(tmp_path):
    road = line(spot(0, 0, UTM), spot(1000, 0, UTM), kind="road")
    write_layer(tmp_path / "m.shp", [road], UTM)
    write_layer(tmp_path / "two.shp", [road, road], UTM)
    accented = {"m.prj": atlas.prj(UTM).replace("WGS_1984_UTM", "Réseau").encode("cp1252")}
    scenario = read(tmp_path, "m.shp", accented, at=spot(0, 0, UTM))
    assert road_km(scenario.setup.map) == pytest.approx(1, rel=0.005)
    assert "unknown crs" in refusal(read, tmp_path, "m.shp", {"m.prj": "PROJCS[oops"})
    shutil.copy(tmp_path / "m.dbf", tmp_path / "two.dbf")
    assert "parts do not match" in refusal(read, tmp_path, "two.shp")


def test_degrees_among_projected_files_are_not_read_as_metres(tmp_path):
    said = refusal(read, tmp_path, f"{{files: m.json, crs: {UTM}}}", {"m.json": CLEAN})
    assert "look like degrees" in said


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("m.json", '{"elements": []}', "Overpass JSON"),
        ("m.json", '{"type": "Topology", "arcs": []}', "TopoJSON"),
        ("m.json", f"// mine\n{CLEAN}", "no comments"),
        ("m.json", CLEAN[:-1] + ",}", "comma"),
        ("m.json", "", "empty"),
        ("m.xml", "<?xml version='1.0'?><osm/>", "this is XML"),
        ("m.kml", "", ".kml files are not read"),
        ("m.tif", "", "belongs under `map.elevation`"),
        ("m.dbf", "", "name m.shp"),
        ("m.gpkg", CLEAN, "not a GeoPackage"),
        ("m.shp", CLEAN, "not a Shapefile"),
        ("m.zip", "PK", "cannot unpack"),
        ("m.gz", packed(CLEAN)[:-20], "cannot unpack"),
        ("m.json", json.dumps([ROAD | {"crs": "EPSG:3857"}, ROAD | {"crs": "4326"}]), "one crs"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_another_sort_of_file_is_named_for_what_it_is(tmp_path, name, content, said):
    assert said in refusal(read, tmp_path, name, {name: content})


def test_a_file_full_of_faults_gets_a_short_list(tmp_path):
    said = refusal(read, tmp_path, "m.json", {"m.json": [line(MIDDLE)] * 1000}).splitlines()
    assert (len(said), "992 more" in said[-1]) == (9, True)


def test_the_size_limit_holds_packed_and_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(opening, "LARGEST_MAP", 1_000_000)
    large = CLEAN + " " * 1_000_000
    with zipfile.ZipFile(tmp_path / "m.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("m.shp", large)
    assert "the limit is 1 MB" in refusal(read, tmp_path, "m.json", {"m.json": large})
    assert "limit of 1 MB" in refusal(read, tmp_path, "m.gz", {"m.gz": packed(large)})
    assert "limit of 1 MB" in refusal(read, tmp_path, "m.zip")


def test_a_missing_extra_says_what_to_install(tmp_path, monkeypatch):
    write_layer(tmp_path / "m.gpkg", [ROAD])
    heights = {"h.asc": atlas.ascii_grid(*atlas.slope(UTM, 50, 2), 50)}
    monkeypatch.setitem(sys.modules, "pyogrio", None)
    monkeypatch.setitem(sys.modules, "rasterio", None)
    said = refusal(read, tmp_path, "{files: m.gpkg, elevation: h.asc}", heights)
    assert said.count("pip install 'battlesim-napoleonic[gis]'") == 2


def test_a_snapshot_carries_every_file_and_those_beside_it(tmp_path):
    folder = tmp_path / "battle"
    folder.mkdir()
    road = line(spot(-500, 0, UTM), spot(500, 0, UTM), kind="road", name="Mühlweg")
    write_layer(folder / "roads.v2.shp", [road], UTM)
    write_layer(folder / "water.gpkg", [STREAM])
    grid = atlas.ascii_grid(*atlas.slope(3857, 50), 50)
    files = {"h.asc.gz": packed(grid), "h.PRJ": atlas.prj(3857)}
    scenario = read(folder, "{files: [roads.v2.shp, water.gpkg], elevation: h.asc.gz}", files)
    archive = Archive()
    snapshot, contents = json.loads(json.dumps([archive.snapshot(scenario), archive.contents]))
    shutil.rmtree(folder)
    rebuilt = Archive(contents).scenario(snapshot, "study.json")
    assert rebuilt.fingerprint == scenario.fingerprint
    assert (kinds(rebuilt), rebuilt.setup.places[0].name) == (["road", "stream"], "Mühlweg")
    assert rebuilt.setup.map.elevation is not None


def test_a_geopackage_s_last_edit_is_read_and_its_files_are_left_alone(tmp_path):
    write_layer(tmp_path / "m.gpkg", [ROAD, STREAM], layer="lines")
    with closing(sqlite3.connect(tmp_path / "m.gpkg", isolation_level=None)) as editor:
        editor.execute("PRAGMA journal_mode=WAL")
        editor.execute("DELETE FROM lines WHERE kind = 'road'")
        saved = {name: (tmp_path / name).read_bytes() for name in ("m.gpkg", "m.gpkg-wal")}
    folder = tmp_path / "copy"
    assert kinds(read(folder, "m.gpkg", saved)) == ["stream"]
    assert {path.name: path.read_bytes() for path in folder.glob("m.*")} == saved


def test_an_assumed_encoding_is_named(tmp_path):
    western = CLEAN.replace("\\u00fc", "ü").encode("cp1252")
    write_layer(tmp_path / "m.shp", [ROAD])
    (tmp_path / "m.cpg").unlink()
    table = (tmp_path / "m.dbf").read_bytes().replace("ühlweg".encode(), "ühlweg ".encode("cp1252"))
    for name in ("m.json", "m.shp"):
        scenario = read(tmp_path, name, {"m.json": western, "m.dbf": table})
        assert scenario.setup.places[0].name == "Mühlweg"
        assert "Windows-1252 is assumed" in scenario.warnings[0]
