import json

import numpy as np
import pytest

import battlesim
from battlesim.core.protocols.systems import Calibration
from battlesim.scenario import library
from battlesim.studies.backtest import trial_store
from battlesim.studies.backtest.battle_table import Army, Situation
from battlesim.studies.backtest.fitting import FOUGHT, RANGES, best_point, countings
from battlesim.studies.backtest.trials import UNCOUNTED, PlainScenario, Trial, fight_trials
from battlesim.studies.plan.sampling import unit_points
from battlesim.studies.progress import watching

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
    counts, real = [], trial_store.fight_trials

    def counted(trials, *more):
        counts.append(len(trials))
        return real(trials, *more)

    monkeypatch.setattr(trial_store, "fight_trials", counted)
    return counts


def test_a_known_answer_is_found_through_noise():
    points = unit_points("sobol", 128, len(RANGES), 0)
    figures = np.random.default_rng(0).normal(0, (0.003, 0.01, 0.05, 0.05, 0.05), (128, 5))
    figures[:, 2:] += 3 * (points[:, :3] - (0.2, 0.8, 0.4))
    # The pull to the middle moves the first two by 0.003; the last three have only that.
    assert best_point(points, figures)[:3] == pytest.approx((0.2, 0.8, 0.4), abs=0.02)
    assert best_point(points, figures)[3:] == pytest.approx([0.5] * 3, abs=0.1)


def test_the_luck_of_the_fights_does_not_move_a_number_that_only_counts_losses():
    grids = list(map(countings, unit_points("sobol", 32, len(FOUGHT), 0)))
    points = np.concatenate(grids)
    luck = np.random.default_rng(0).normal(0, (0.03, 0.05, 0.1, 0.1, 0.1), (32, 5))
    best = dict(zip(RANGES, best_point(points, luck.repeat(len(grids[0]), axis=0)), strict=True))
    assert [best[name] for name in UNCOUNTED] == pytest.approx([0.5, 0.5], abs=1e-3)
    assert max(abs(best[name] - 0.5) for name in FOUGHT) > 0.1


@pytest.mark.parametrize("rules", ["calibrated", "corsican-ogre"])
def test_counting_a_run_again_gives_what_fighting_it_again_would(rules):
    ground = PlainScenario.of(Situation(Army(24_000, 7000), Army(18_000, 1000)), rules, {})
    fixed, counts = {"pace": 0.3, "nerve": 0.5, "form": 0.6}, {"casualties": 0.6, "pursuit": 0.3}
    trials = [Trial(ground, range(3), Calibration(**fixed, **one)) for one in (UNCOUNTED, counts)]
    with watching(False) as watcher:
        fought = dict(fight_trials(trials, 1, watcher))
    assert any(run.overtaken for run in fought[0])
    for bare, real in zip(fought[0], fought[1], strict=True):
        again = bare.counted(**counts)
        assert (again.winner, again.hours) == (real.winner, real.hours)
        # Each of twelve units may round away two men.
        assert again[1:3] == pytest.approx(real[1:3], abs=24 / 18_000)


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
