"""docs/reference/scenario.md stays true."""

import re

from battlesim.inputs import model_shapes
from battlesim.scenario.format import schema
from tests.pages import ROOT, blocks
from tests.scenario.mill import loaded

PAGE = (ROOT / "docs/reference/scenario.md").read_text(encoding="utf-8")
((_, _, SCENARIO),) = blocks("docs/reference/scenario.md")
((_, _, TABLE),) = blocks("docs/reference/values.md")


def test_every_example_of_an_override_or_a_file_works(tmp_path):
    scenario = loaded(tmp_path, SCENARIO, {"forces.csv": TABLE})
    overrides = re.findall(r"^\| `([^=`]+)=([^`]+)` \|", PAGE, re.MULTILINE)
    assert (scenario.warnings, bool(overrides)) == ((), True)
    for path, value in [*overrides, ("forces", "forces.csv")]:
        assert scenario.with_changes({path: value}).fingerprint != scenario.fingerprint


def test_every_key_is_described():
    specs = [s for s in vars(schema).values() if isinstance(s, type) and issubclass(s, schema.Spec)]
    keys = {key for spec in specs for key in model_shapes.fixed_keys(spec)}
    assert [key for key in keys if not re.search(rf"[`{{ .]{key}[`:]", PAGE)] == []
