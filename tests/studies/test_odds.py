"""`battlesim run --odds`: each side's chance through the day, and where it turns."""

import json

import numpy as np
import pytest
from rich.console import Console

from battlesim import run, study
from battlesim.report.battle.odds import events, odds_report
from battlesim.studies.explain.odds import odds_of, turning
from tests.support import records

# The ford is empty, so that the French take it if and only if their one rider gets through.
ERRAND = {
    "rules": "corsican-ogre",
    "forces.Picket.at": [20000, 0],
    "forces.British HQ.at": [21000, 0],
    "sides.french.courier_loss": 0.5,
    "sides.french.staff_time": 5,
    "orders.attack.sent": "6:20",
    "end": "7:20",
}


def astray(scenario):
    """The first battle in which the rider is lost."""
    return next(b for b in (run(scenario, s) for s in range(50)) if records(b, "order_lost"))


def test_the_odds_turn_when_the_one_die_that_matters_is_rolled(ford):
    errand = ford.with_changes(ERRAND)
    battle = astray(errand)
    odds = odds_of(errand, battle.seed, None, battle, 60)
    french = {t: wins["french"] for t, wins in odds.chances.items()}
    assert list(french) == list(range(0, 4800, 600))
    assert french[0] == french[1200]
    assert french[0].value == pytest.approx(0.5, abs=0.2)  # Three standard errors.
    assert (french[1800].value, french[1800].high > 0) == (0, True)
    (point,) = odds.turning_points
    assert (point.since, point.t, point.side) == (1200, 1800, "british")
    told = [line.text for line in events(point, battle)]
    assert 'A rider leaves with "attack", and will go astray.' in told
    assert point.adjusted.low < point.change.low < point.change.high < point.adjusted.high
    with (console := Console(width=500)).capture() as printed:
        console.print(odds_report(odds, battle))
    low = round(100 * point.adjusted.low)
    assert f"(95% interval +{low} to " in printed.get()
    assert "allowing for 16 comparisons" in printed.get()  # Eight turns, for each side.


def test_a_long_day_is_looked_at_closely_only_where_it_turns(ford, monkeypatch):
    monkeypatch.setattr("battlesim.studies.explain.odds.MOST_STEPS", 2)
    errand = ford.with_changes(ERRAND)
    battle = astray(errand)
    odds = odds_of(errand, battle.seed, None, battle, 50, workers=2)
    assert list(odds.chances) == [0, 1200, 1800, 2400]
    assert [(point.since, point.t) for point in odds.turning_points] == [(1200, 1800)]


def test_noise_is_seldom_called_a_turning_point():
    dice, days, steps = np.random.default_rng(0), 200, 18
    alarms = 0
    for _ in range(days):
        day = [{"blue": won, "red": ~won} for won in dice.random((steps + 1, 100)) < 0.5]
        alarms += any(turning(day[at], day[at + 1], 2 * steps) for at in range(steps))
    assert alarms <= 0.05 * days


def test_the_command_gives_the_chances_that_a_forked_study_would(typed, ford):
    flags = "--seed 7 --fork-at 6:20 --odds -n 4 --workers 1"
    status, out, err = typed(f"battlesim run ford.yaml {flags} --json")
    first = json.loads(out)["odds"]["points"][0]
    same = study(ford, n=4, seed=7, fork_at="6:20", fork_seed=9)
    assert (status, first["time"]) == (0, "06:20")
    assert first["wins"] == same.as_json()["arms"][0]["wins"]
    assert "battles" in err
    text = typed(f"battlesim run ford.yaml {flags}")[1]
    assert "Chance to win as the battle stood" in text
    assert "No swing is large enough to be told from noise" in text


@pytest.mark.parametrize(
    ("flags", "cause"),
    [("-n 5", "goes with --odds"), ("--workers 2", "goes with --odds"), ("--odds -n 0", "from 1")],
)
def test_bad_flags_are_named(typed, flags, cause):
    status, out, err = typed(f"battlesim run ford.yaml {flags}")
    assert (status, out) == (2, "")
    assert cause in err
