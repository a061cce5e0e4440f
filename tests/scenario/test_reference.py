"""docs/reference/scenario.md stays true."""

import re
from pathlib import Path

from battlesim.inputs import model_shapes
from battlesim.scenario.format import schema
from tests.scenario.mill import loaded

PAGE = (Path(__file__).parents[2] / "docs" / "reference" / "scenario.md").read_text(
    encoding="utf-8"
)
SCENARIO, *_, HOUSE_RULES = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)
(TABLE,) = re.findall(r"```csv\n(.*?)```", PAGE, re.DOTALL)


def test_every_example_of_an_override_or_a_file_works(tmp_path):
    scenario = loaded(tmp_path, SCENARIO, {"forces.csv": TABLE, "club.yaml": HOUSE_RULES})
    overrides = re.findall(r"^\| `([^=`]+)=([^`]+)` \|", PAGE, re.MULTILINE)
    assert (scenario.warnings, bool(overrides)) == ((), True)
    for path, value in [*overrides, ("forces", "forces.csv"), ("rules", "club.yaml")]:
        assert scenario.with_changes({path: value}).fingerprint != scenario.fingerprint


def test_every_key_is_described():
    specs = [s for s in vars(schema).values() if isinstance(s, type) and issubclass(s, schema.Spec)]
    keys = {key for spec in specs for key in model_shapes.fixed_keys(spec)}
    assert [key for key in keys if not re.search(rf"[`{{ .]{key}[`:]", PAGE)] == []
