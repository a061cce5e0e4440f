"""Samples over ranges, and which settings they say matter."""

import numpy as np
import pytest

from battlesim.battle import run
from battlesim.core.errors import InputError
from battlesim.studies import Study, study
from battlesim.studies.plan import sampling
from battlesim.studies.stats.intervals import Estimate
from battlesim.studies.stats.sensitivity import sobol_indices
from tests.studies.ford import DELAY

IDLE = "sides.british.courier_speed"
"""No British courier rides with anything that matters."""
UNMEASURED = (Estimate(None, 0, 1),) * 2


@pytest.mark.parametrize("method", ["latin-hypercube", "sobol"])
def test_a_sample_has_a_point_in_every_slice_of_every_range(ford, method):
    ranges = {"sides.french.courier_loss": [0, "80%"], "forces.Guard.men": [1000, 1007]}
    found = study(ford, n=1, sample={"method": method, "points": 8, "ranges": ranges})
    baseline, *points = found.runs.to_pylist()
    assert (baseline["arm"], baseline["forces.Guard.men"]) == ("baseline", 3000)
    assert sorted(int(10 * row["sides.french.courier_loss"]) for row in points) == list(range(8))
    assert sorted(row["forces.Guard.men"] for row in points) == list(range(1000, 1008))


def test_a_points_settings_replay_its_rows(ford):
    ranges = {DELAY: [0, "20 min"], "orders.attack.sent": ["5:50", "+10 min"]}
    found = study(ford, n=1, sample={"points": 4, "ranges": ranges})
    for row in found.runs.to_pylist():
        assert 0 <= row[DELAY] <= 20
        assert "05:50" <= row["orders.attack.sent"] <= "06:10"
        single = run(ford.with_changes(found.arms[row["arm"]].arm.settings), row["seed"])
        assert single.arrivals["attack"] == row["attack_arrived"]


def test_sobol_indices_match_the_exact_ones_of_a_sum():
    """In 2a + b, with c idle, the shares of the variance are 4/5 and 1/5."""
    a, b, _ = sampling.unit_points("sobol-indices", 512, 3, seed=0).T
    *measured, idle = sobol_indices(3, 2 * a + b)
    assert idle == UNMEASURED
    for exact, pair in zip((0.8, 0.2), measured, strict=True):
        for index in pair:
            assert index.value == pytest.approx(exact, abs=0.02)
            assert index.low <= exact <= index.high


def test_an_outcome_that_never_varies_has_no_indices():
    assert sobol_indices(2, np.ones(16)) == [UNMEASURED] * 2


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("arm", range(4))
def test_a_lone_win_makes_no_index_certain(arm):
    for pair in sobol_indices(2, np.eye(32)[arm]):
        assert all(index.half_width > 0.01 for index in pair)


def test_the_setting_that_matters_is_ranked_first(ford, tmp_path, typed):
    sample = {"method": "sobol-indices", "points": 8, "ranges": {IDLE: [8, 16], DELAY: [0, 70]}}
    found = study(ford, n=5, sample=sample, out=tmp_path / "out")
    (sensitivity,) = found.sensitivities
    delay, idle = sensitivity.influences["french"]
    assert (len(sensitivity.arms), delay.setting.path) == (32, DELAY)
    assert delay.effect.value < -abs(idle.effect.value)
    assert delay.total.value > 0
    assert (idle.first_order, idle.total) == UNMEASURED
    told = " ".join(typed("battlesim study out")[1].split())
    assert "not measured not measured" in told
    assert f"No Sobol index could be measured for {IDLE}:" in told
    assert "± 0.00" not in told
    assert Study.open(tmp_path / "out").as_json() == found.as_json()


@pytest.mark.parametrize(
    ("sample", "message"),
    [
        ({"ranges": {}}, "names no settings"),
        ({"ranges": {DELAY: [5]}}, "least, greatest"),
        ({"ranges": {DELAY: [5, 5]}}, "less than the second"),
        ({"ranges": {"weather": ["rain", "fog"]}}, "only numbers"),
        ({"ranges": {DELAY: [0, 5]}, "method": "sobol", "points": 50}, "32 or 64"),
        ({"ranges": {DELAY: [0, 5]}, "method": "sobel"}, "did you mean 'sobol'"),
        ({"ranges": {DELAY: [0, 5]}, "points": 10**9}, "the limit is"),
    ],
)
def test_a_bad_sample_is_refused(ford, sample, message):
    with pytest.raises(InputError, match=message):
        study(ford, n=1, sample=sample)
