import re

import numpy as np
import pytest
import rasterio
from rasterio.enums import ColorInterp

from battlesim.terrain import compile_map
from tests.maps.atlas import (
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
    zipped,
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
    share = re.search("no heights for ([0-9]+)%", read(tmp_path, {"h": half}).warnings[0])[1]
    assert int(share) == pytest.approx(50, abs=5)  # A cell of the file is 5% of the map's width.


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
        (geotiff(HEIGHTS, CORNER, 50, UTM, unit="degree"), "its heights are in 'degree'"),
        (zipped({"a.tif": TIFF, "b.tif": TIFF}), "holds 2 grids"),
        (zipped({"alps.hgt": b""}), "must start like N50E011"),
        (zipped({"h.bil": b""}), "its .hdr must lie beside it"),
        (zipped({"h.tif": TIFF, "h.tif.msk": "<VRTDataset/>"}), "is not a TIFF"),
        ("<VRTDataset/>", "neither a GeoTIFF nor"),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_a_doubtful_grid_is_refused(tmp_path, content, said):
    assert said in refusal(read, tmp_path, {"h": content})


def aux(band="", dataset=""):
    return f'<PAMDataset>{dataset}<PAMRasterBand band="1">{band}</PAMRasterBand></PAMDataset>'


@pytest.mark.parametrize(
    ("metres", "crs", "unit", "beside"),
    [
        (0.01, UTM, "cm", {}),
        (0.001, UTM, "Millimeters", {}),
        (0.1, UTM, "dm", {}),
        (1, UTM, "m a.s.l.", {}),
        (0.3048, UTM, "ft", {}),
        (1200 / 3937, f"{UTM}+6360", "", {}),
        (1, f"{UTM}+5773", "", {}),
        (0.01, UTM, "", {"h.tif.aux.xml": aux("<UnitType>centimetre</UnitType>")}),
        (0.01, UTM, "", {"h.tif.aux.xml": aux('<Metadata><MDI key="units">cm</MDI></Metadata>')}),
        (0.1, UTM, "", {"h.tif.aux.xml": aux("<Scale>0.1</Scale>")}),
        (1, None, "", {"h.tif.aux.xml": aux(dataset=f"<SRS>EPSG:{UTM}</SRS>")}),
    ],
)
def test_heights_are_read_in_the_unit_that_the_file_gives(tmp_path, metres, crs, unit, beside):
    tiff = geotiff(HEIGHTS / metres, CORNER, 50, crs, unit=unit)
    assert_true_slope(read(tmp_path, {"h.tif": tiff, **beside}, "h.tif"))


def test_the_scenario_s_compound_crs_gives_the_unit(tmp_path):
    files = {"h": ascii_grid(HEIGHTS / 0.3048, CORNER, 50)}
    assert_true_slope(read(tmp_path, files, f"{{file: h, crs: 'EPSG:{UTM}+8228'}}"))


@pytest.mark.parametrize("marked_by", ["aux.xml", "alpha", "mask", "mask file"])
def test_gaps_are_gaps_however_they_are_marked(tmp_path, marked_by):
    known = np.full(HEIGHTS.shape, 255, "uint8")
    known[25:35, 25:35] = 0
    path = tmp_path / "h.tif"
    path.write_bytes(geotiff((known > 0) * 300.0, CORNER, 50, UTM, 1 + (marked_by == "alpha")))
    if marked_by == "aux.xml":
        (tmp_path / "h.tif.aux.xml").write_text(aux("<NoDataValue>0</NoDataValue>"))
    else:
        inside = rasterio.Env(GDAL_TIFF_INTERNAL_MASK=marked_by == "mask")
        with inside, rasterio.open(path, "r+") as data:
            if marked_by == "alpha":
                data.colorinterp = ColorInterp.gray, ColorInterp.alpha
            else:
                data.write_mask(known)
    height = compile_map(read(tmp_path, {}, "h.tif").setup.map).height
    assert {height(x, 0) for x in range(-500, 500, 10)} == {300}


def srtm_tile():
    """N50E011, as the slope. Its heights are whole metres."""
    lon, lat = np.meshgrid(np.linspace(11, 12, 1201), np.linspace(51, 50, 1201))
    east, north = (lon - MIDDLE[0]) * 70_300, (lat - MIDDLE[1]) * 111_250
    return (200 + east * 0.02 + north * 0.01).clip(0).round().astype(">i2").tobytes()


@pytest.mark.parametrize("name", ["N50E011.hgt", "n50e011.SRTMGL3.hgt.zip"])
def test_an_srtm_tile(tmp_path, name):
    content = zipped({"N50E011.hgt": srtm_tile()}) if name.endswith("zip") else srtm_tile()
    height = compile_map(read(tmp_path, {name: content}, name).setup.map).height
    assert [height(0, 0), height(500, 0), height(-300, 400)] == pytest.approx(
        [200, 210, 198], abs=0.5
    )


@pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
def test_a_grid_that_is_placed_by_its_side_files(tmp_path):
    left, top = CORNER[0] + 25, CORNER[1] + 59.5 * 50
    unplaced = geotiff(HEIGHTS, CORNER, 50, None, transform=None)
    files = {"h.tif": unplaced, "h.tfw": f"50\n0\n0\n-50\n{left}\n{top}\n", "h.prj": prj(UTM)}
    assert_true_slope(read(tmp_path, files, "h.tif"))
    header = f"ncols 60\nnrows 60\nxllcorner {CORNER[0]}\nyllcorner {CORNER[1]}\ncellsize 50\n"
    files = {"h.flt": HEIGHTS.astype("<f4").tobytes(), "h.hdr": f"{header}byteorder LSBFIRST\n"}
    assert_true_slope(read(tmp_path, files, "h.flt"))


def test_a_side_file_cannot_bring_in_a_file_that_is_no_input(tmp_path):
    heights, corner = slope(UTM, 5, 400)
    other = tmp_path / "other.tif"
    other.write_bytes(geotiff(heights[::4, ::4] + 99, corner, 20, UTM))
    link = f'<Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">{other}</MDI></Metadata>'
    files = {"h.tif": geotiff(heights, corner, 5, UTM), "h.tif.aux.xml": aux(dataset=link)}
    assert_true_slope(read(tmp_path, files, "h.tif"))
