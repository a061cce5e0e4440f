"""Where more runs cannot help, a study says why instead."""

import json

import pytest

from battlesim.report.study.findings import findings
from battlesim.studies import study
from tests.studies.ford import DELAY

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def cut_off(ford, tmp_path):
    """A river with no crossing runs between the French and the ford."""
    river = {"type": "LineString", "coordinates": [[-600, -4000], [-600, 4000]]}
    feature = {"type": "Feature", "geometry": river, "properties": {"kind": "river"}}
    text = json.dumps({"type": "FeatureCollection", "features": [feature]})
    (tmp_path / "map.geojson").write_text(text)
    return ford.with_changes({"map": {"files": ["map.geojson"], "crs": "local"}})


def test_an_arm_that_changes_nothing_is_called_the_same(ford):
    found = study(ford, n=3, variants="same")
    assert found.arms["same"].versus_baseline.runs_to_tell is None
    assert findings(found)[0].endswith(
        "cannot be told from zero. All 3 pairs of battles had the same winner and the same losses: "
        "this arm is the same scenario as the baseline."
    )


def test_a_setting_that_the_rules_ignore_is_named_as_the_cause(ford):
    vary = {"forces.Guard.traits": [[], ["ancien_regime"]]}
    (told,) = findings(study(ford.with_rules("corsican-ogre"), n=3, vary=vary))
    assert told.endswith(
        "forces.Guard.traits is changed, but no system of the rulebook reads the trait "
        "ancien_regime."
    )


def test_each_rulebook_has_its_own_cause(ford):
    vary = {"forces.Guard.traits": [[], ["ancien_regime"]]}
    brief = ford.with_changes({"end": "06:10"})
    (told,) = findings(study(brief, n=2, rules=["corsican-ogre", "simplicity"], vary=vary))
    assert "same losses: forces.Guard.traits is changed, but no system" in told
    assert told.endswith(
        "Under simplicity, all 2 pairs of battles had the same winner and the same losses."
    )
    assert "runs an arm" not in told


def test_many_idle_arms_ask_for_no_more_runs(ford):
    told = findings(study(ford, n=2, vary={"name": list("abcdefgh")}))
    assert told[-1].endswith("In 3 of them, every pair of battles had the same winner.")
    assert not any("runs an arm" in sentence for sentence in told)


def test_an_objective_out_of_reach_is_named_as_the_cause(cut_off):
    told = findings(study(cut_off, n=2, vary={DELAY: [0, 10]}))[0]
    assert told.endswith(": the french side cannot reach Ford.")
    assert "runs an arm" not in told


def test_a_study_passes_on_the_warnings_about_the_ground(cut_off):
    objective, order, *_ = study(cut_off, n=1, variants="stronger").warnings
    assert objective.startswith("objectives.Ford: french cannot reach it: water with no bridge")
    assert order.startswith("orders.attack.target: 'Guard' cannot reach it")


def test_a_warning_about_the_ground_of_one_arm_names_it(cut_off):
    across = cut_off.with_changes({"forces.Guard.at": [-450, 0]})
    objective, *_ = study(across, n=1, vary={"forces.Guard.at": [[-450, 0], [-700, 0]]}).warnings
    assert objective.endswith("bars the way (in the arm 'forces.Guard.at=[-700, 0]')")
