import json

import numpy as np
import pytest

import battlesim
from battlesim.scenario import library
from battlesim.studies.backtest import logbook
from battlesim.studies.backtest.fitting import RANGES, best_point
from battlesim.studies.sampling import unit_points

SMALL = "--settings", 8, "-n", 1, "--folds", 2, "--check-runs", 1, "--workers", 1, "--json"
ROWS = [
    {"name": name, "attacker_strength": men, "defender_strength": 9000, "winner": winner}
    | {"attacker_casualties": 1000, "defender_casualties": 1500, "duration_hours": 3}
    for name, men, winner in zip(
        "ABCD", (7000, 8000, 9000, 10_000), ("attacker", "defender") * 2, strict=True
    )
]


@pytest.fixture
def fought(monkeypatch):
    """How many trials each stage has had to fight."""
    counts, real = [], logbook.fight_trials

    def counted(trials, *more):
        counts.append(len(trials))
        return real(trials, *more)

    monkeypatch.setattr(logbook, "fight_trials", counted)
    return counts


def test_a_known_answer_is_found_through_noise():
    points = unit_points("sobol", 128, len(RANGES), 0)
    figures = np.random.default_rng(0).normal(0, (0.003, 0.01, 0.05, 0.05, 0.05), (128, 5))
    figures[:, 2:] += 3 * (points[:, :3] - (0.2, 0.8, 0.4))
    # The pull to the middle moves the first two by 0.003; the last three have only that.
    assert best_point(points, figures)[:3] == pytest.approx((0.2, 0.8, 0.4), abs=0.02)
    assert best_point(points, figures)[3:] == pytest.approx([0.5] * 3, abs=0.1)


def test_a_calibration_resumes_and_a_fold_never_sees_its_own_rows(command, table, tmp_path, fought):
    out = tmp_path / "fit"
    status, printed, _ = command("calibrate", table(*ROWS), "--out", out, *SMALL)
    first = json.loads(printed)
    assert (status, fought) == (0, [32, 4])
    assert first == json.loads((out / "calibration.json").read_text())
    fitted = battlesim.load("village-assault").with_rules(out / "fitted.yaml")
    assert fitted.value("rules.calibration") == first["calibration"]

    # Killed in the middle of a line, and with its rows in another order.
    fights = (out / "fights.jsonl").read_text()
    (out / "fights.jsonl").write_text(fights[:-20])
    assert command("calibrate", table(*ROWS[::-1]), "--out", out, *SMALL)[1] == printed
    assert fought[2:] == [1]

    # A and C are the first fold. Other outcomes for them call for no new sample.
    longer = [row | {"duration_hours": 30} if row["name"] in "AC" else row for row in ROWS]
    second = json.loads(command("calibrate", table(*longer), "--out", out, *SMALL)[1])
    assert fought[3:] == [2]
    assert second["by_fold"][0] == first["by_fold"][0]
    assert second["by_fold"][1] != first["by_fold"][1]


def test_the_shipped_numbers_are_the_recorded_fit():
    record = json.loads(library.tables()["cdb90"].with_name("calibration.json").read_text())
    scenario = battlesim.load("village-assault").with_rules("calibrated")
    assert scenario.value("rules.calibration") == record["calibration"]


def test_what_cannot_be_fitted_is_refused(command, table, tmp_path):
    out = "--out", tmp_path / "fit"
    assert "need at least 10 battles" in command("calibrate", table(*ROWS), *out)[2]
    assert "power of two" in command("calibrate", "cdb90", *out, "--settings", 100)[2]
    (tmp_path / "fitted.yaml").write_text("mine")
    assert command("calibrate", table(*ROWS), "--out", tmp_path, *SMALL)[0] == 2
    assert (tmp_path / "fitted.yaml").read_text() == "mine"
