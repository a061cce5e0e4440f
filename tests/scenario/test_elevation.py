import numpy as np
import pytest

from battlesim.terrain import compile_map
from tests.scenario.atlas import (
    MIDDLE,
    UTM,
    ascii_grid,
    geotiff,
    line,
    packed,
    prj,
    scenario_on,
    slope,
    spot,
)
from tests.scenario.mill import refusal

HEIGHTS, CORNER = slope(UTM, 50)
TIFF = geotiff(HEIGHTS, CORNER, 50, UTM)
GRID = ascii_grid(HEIGHTS, CORNER, 50)
ROAD = [line(spot(-500, -500), spot(500, 500), kind="road")]


def read(folder, files, elevation="h", road=ROAD):
    map = f"{{files: m.geojson, elevation: {elevation}}}"
    return scenario_on(folder, map, {"m.geojson": road, **files}, MIDDLE)


def assert_true_slope(scenario):
    """Half a 50 m cell astray would be 0.25 m or more."""
    height = compile_map(scenario.setup.map).height
    found = [height(0, 0), height(500, 0), height(-300, 400)]
    assert found == pytest.approx([200, 210, 198], abs=0.1)


@pytest.mark.parametrize(
    ("files", "elevation"),
    [
        ({"h": TIFF}, "h"),
        ({"h": geotiff(*slope(4326, 0.0005), 0.0005, 4326)}, "h"),
        ({"h": geotiff(*slope(3857, 80), 80, 3857)}, "h"),
        ({"h": geotiff(*slope(UTM, 2, 700), 2, UTM)}, "h"),
        ({"h": geotiff(HEIGHTS, CORNER, 50, UTM, dtype="int16", scale=0.02)}, "h"),
        ({"h": geotiff(HEIGHTS / 0.3048, CORNER, 50, UTM)}, "{file: h, unit: feet}"),
        ({"h.asc": GRID, "h.prj": prj(UTM)}, "h.asc"),
        ({"h.asc.gz": packed(GRID), "h.prj": prj(UTM)}, "h.asc.gz"),
        ({"h": GRID.replace("\n", "\r\n").encode("utf-8-sig")}, f"{{file: h, crs: {UTM}}}"),
        ({"h": GRID.replace(".", ",")}, f"{{file: h, crs: {UTM}}}"),
    ],
    ids=["UTM", "degrees", "Mercator", "fine", "scaled", "feet", "ASCII", "gzip", "BOM", "commas"],
)
def test_every_form_gives_the_true_heights(tmp_path, files, elevation):
    scenario = read(tmp_path, files, elevation)
    assert_true_slope(scenario)
    assert scenario.warnings == ()


def test_heights_alone_make_a_map_in_their_own_coordinates(tmp_path):
    assert_true_slope(scenario_on(tmp_path, "{elevation: h}", {"h": TIFF}, spot(0, 0, UTM)))


def test_a_grid_in_plain_metres(tmp_path):
    grid = "ncols 2\nnrows 2\nxllcenter 0\nyllcenter 0\ncellsize 100\n30 40\n10 20\n"
    map = scenario_on(tmp_path, "{elevation: h, crs: local}", {"h": grid}).setup.map
    assert [compile_map(map).height(*at) for at in ((0, 0), (100, 0), (50, 100))] == [10, 20, 35]


@pytest.mark.parametrize(
    ("gap", "nodata"), [(-9999, -9999), (0, 0), (np.nan, None), (-32768, None)]
)
def test_a_gap_is_not_a_pit(tmp_path, gap, nodata):
    holed = HEIGHTS.copy()
    holed[29:31, 29:31] = gap
    scenario = read(tmp_path, {"h": geotiff(holed, CORNER, 50, UTM, nodata=nodata)})
    assert compile_map(scenario.setup.map).height(0, 0) == pytest.approx(200, abs=3)
    assert ["4 cells below" in warning for warning in scenario.warnings] == [True] * (gap == -32768)


def test_heights_are_part_of_what_a_scenario_is(tmp_path):
    higher = read(tmp_path, {"h": geotiff(HEIGHTS + 1, CORNER, 50, UTM)})
    assert higher.fingerprint != read(tmp_path, {"h": TIFF}).fingerprint


def test_a_grid_that_misses_much_of_the_map_says_so(tmp_path):
    far = [line(spot(0), spot(4500), kind="road")]
    assert "2.9 km short" in read(tmp_path, {"h": TIFF}, road=far).warnings[0]
    half = geotiff(np.where(HEIGHTS > 200, np.nan, HEIGHTS), CORNER, 50, UTM)
    assert "no heights for 5" in read(tmp_path, {"h": half}).warnings[0]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (geotiff(HEIGHTS, CORNER, 50, UTM, bands=3), "like a picture"),
        (geotiff(HEIGHTS, CORNER, 50, UTM + 1), "under none of the map's features"),
        (geotiff(HEIGHTS, CORNER, 50, 2263), "`unit: feet`"),
        (geotiff(HEIGHTS * np.nan, CORNER, 50, UTM), "no heights where the map lies"),
        (TIFF[:3000], "damaged"),
        (GRID, "cannot be in longitude and latitude"),
        (GRID[:-50], "not `ncols` times `nrows`"),
        (GRID[:-7] + "hill\n", "line 66: expected heights"),
        (GRID[:-7] + "1-2\n", "line 66: expected heights"),
        ("<VRTDataset/>", "neither a GeoTIFF nor"),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_a_doubtful_grid_is_refused(tmp_path, content, said):
    assert said in refusal(read, tmp_path, {"h": content})
