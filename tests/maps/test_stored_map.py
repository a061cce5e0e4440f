"""A study keeps of its map only what was read."""

import zlib

import pytest

from battlesim.inputs.entries import Origin
from battlesim.inputs.files import Files
from battlesim.scenario.format.schema import MapSpec
from battlesim.scenario.maps.stored import STORED_MAP, deflated_map, read_stored
from tests.maps.atlas import MIDDLE, UTM, geotiff, line, point, scenario_on, slope, spot
from tests.scenario.mill import refusal


@pytest.fixture(scope="module")
def loaded_map(tmp_path_factory):
    features = [
        line(spot(0, -900), spot(0, 900), waterway="river", name="Aller", user="secret surveyor"),
        point(*spot(300), kind="hill", height=12.3),
        point(*spot(-300), building="house", name="secret address"),
    ]
    files = {"secret.json": features, "h.tif": geotiff(*slope(UTM, 50), 50, UTM)}
    map = "{files: secret.json, elevation: h.tif}"
    return scenario_on(tmp_path_factory.mktemp("secret"), map, files, MIDDLE)._draft.loaded_map


def reread(deflated, **changes):
    files = Files()
    files.supply(STORED_MAP, deflated)
    spec = MapSpec.model_validate({"files": STORED_MAP, **changes})
    return read_stored(spec, Origin("study.json"), files)


def test_it_is_the_same_map(loaded_map):
    again = reread(deflated_map(loaded_map))
    assert (again.map.digest, again.map.features) == (
        loaded_map.map.digest,
        loaded_map.map.features,
    )
    assert (again.projection, again.places) == (loaded_map.projection, loaded_map.places)
    assert again.bounds == loaded_map.bounds


def test_it_holds_no_path_and_nothing_that_was_not_read(loaded_map):
    content = zlib.decompress(deflated_map(loaded_map))
    assert (b"Aller" in content, b"secret" in content) == (True, False)


def test_a_change_or_damage_is_refused(loaded_map):
    assert "start from the scenario" in refusal(
        lambda: reread(deflated_map(loaded_map), crs="local")
    )
    assert "its map is damaged" in refusal(reread, zlib.compress(b'{"format": 1}'))
