"""A snapshot holds what was read, and nothing else of the user's."""

import base64
import json
import shutil
import zlib

import pytest

from battlesim.scenario import load
from battlesim.scenario.snapshot import Archive
from tests.inputs.test_tables import CLEAN, SHEET, workbook
from tests.scenario.mill import FEATURES, TOP, collection, feature, refusal, write

VARIANTS = """\
variants:
  sheet: {{forces: '{home}/army.xlsx#Small'}}
  table: {{forces: ['{home}/other.csv'], forces.Horse.men: 700}}
  club: {{rules: '{home}/club.yaml'}}
  borrowed: {{rules.movement: {{extends: '{home}/club.yaml'}}, rules.command: simplicity}}
  wooded: {{map.files: [map.geojson, '{home}/more.geojson'], features.Copse.capacity: 100}}
  plain: {{map: null, places.Mill: [0, 0]}}
  broken: {{map: '{home}/gone.geojson', forces: '{home}/gone.csv'}}
"""


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """The scenario's fingerprints by variant, its snapshot, and the files that go with that."""
    home = tmp_path_factory.mktemp("secret-folder")
    copse = feature("woods", "Polygon", [[[0, 200], [90, 200], [90, 300], [0, 200]]], name="Copse")
    copse["properties"]["owner"] = "secret property"
    noted = [[*row, "secret cell" if n else "pay"] for n, row in enumerate(SHEET)]

    def edit(sheet):
        sheet.parent.properties.creator = "secret author"
        sheet.parent["Pay"].sheet_state = "hidden"

    top = TOP.replace("corsican-ogre", f"{home}/base.yaml").replace("[map.", f"[{home}/map.")
    files = {
        "map.geojson": collection(*FEATURES, name="secret layer"),
        "more.geojson": collection(copse),
        "other.csv": f"secret title\n{CLEAN}# secret row\n",
        "base.yaml": "extends: corsican-ogre # secret comment\n",
        "club.yaml": f"extends: {home}/base.yaml\nmovement: {{drill: {{square: 400}}}}\n",
    }
    write(home, f"{top}forces: army.xlsx#Army\n{VARIANTS.format(home=home)}", files)
    small = [row for row in noted if row[0] != "Horse"]
    (home / "army.xlsx").write_bytes(workbook(edit, Army=noted, Small=small, Pay=[["secret pay"]]))
    scenario, archive = load(home), Archive()
    prints = {name: scenario.with_variant(name).fingerprint for name in scenario.variants[:-1]}
    snapshot = json.loads(json.dumps(archive.snapshot(scenario)))
    shutil.rmtree(home)
    return {None: scenario.fingerprint, **prints}, snapshot, archive.contents


def test_nothing_that_was_not_read_is_stored(stored):
    _, snapshot, contents = stored
    files = [zlib.decompress(base64.b64decode(content)).decode() for content in contents.values()]
    assert "Légère" in snapshot["scenario"]["forces"]
    assert "secret" not in json.dumps([snapshot, files])


def test_the_scenario_and_its_variants_are_rebuilt_without_the_files(stored):
    prints, snapshot, contents = stored
    assert len(set(prints.values())) == len(prints)
    once, again = Archive(contents).scenario(snapshot, "stored"), Archive()
    for scenario in once, again.scenario(again.snapshot(once), "stored again"):
        rebuilt = {name: scenario.with_variant(name) if name else scenario for name in prints}
        assert {name: each.fingerprint for name, each in rebuilt.items()} == prints
        assert "cannot find gone.csv" in refusal(scenario.with_variant, "broken")
