"""Searches, on the march that is worked out in `road.py`, and on stand-ins for battles."""

import json
from math import sqrt

import numpy as np
import pytest

import battlesim
from battlesim.core.dice import Dice
from battlesim.report.study.search import findings
from battlesim.studies.search import spending
from tests import pages
from tests.studies.road import SENT, write_road

SHORT = {"end": "08:00", "outcomes.read": None}


@pytest.fixture
def file(tmp_path):
    return write_road(tmp_path)


@pytest.fixture
def road(file):
    return battlesim.load(file).with_changes(SHORT)


def test_the_latest_hour_is_found_within_ten_minutes(file, tmp_path):
    # The Van needs 3,175 s, so the order may be sent until 07:07.
    line = f"battlesim search {file} --for 'in time' --over {SENT}=06:00..08:30 --latest"
    said = pages.typed(f"{line} --at-least 90% --budget 40 --json --out {tmp_path / 'out'}")
    told = json.loads(said.out)
    assert told["best"] == {SENT: "07:05"}
    assert (told["confirmed"]["value"], told["baseline"]["value"]) == (1, 1)
    assert told["battles"] <= 40
    assert "At 07:10, the next that was tried, it was 0%" in told["findings"][1]
    assert json.loads((tmp_path / "out/search.json").read_text()) == told
    assert (tmp_path / "out/search.png").is_file()


def test_it_says_when_no_value_will_do_and_when_all_will(road):
    never = battlesim.search(road, "in time", {SENT: "07:20..07:50"}, latest=True, budget=20)
    assert (never.best, never.as_json()["confirmed"]) == (None, None)
    assert findings(never)[0].startswith(f"At no value of {SENT} that was tried")
    always = battlesim.search(road, "in time", {"orders.go.delay": "0..1h"}, latest=True, budget=20)
    assert always.best == {"orders.go.delay": 60}
    assert "may lie beyond it" in findings(always)[-1]


def test_it_finds_the_hour_and_the_target_and_confirms_them_on_other_seeds(road):
    astray = road.with_changes({"orders.go.target": [-3000, 0]})
    over = {SENT: "06:00..07:00", "orders.go.target": "[-3000, 0], Inn"}
    found = battlesim.search(astray, "at the inn", over, lowest=True, budget=60)
    assert found.best == {SENT: "06:00", "orders.go.target": "Inn"}
    assert (found.check.best.value, found.check.baseline.value) == (3600, 7200)
    assert found.is_gain
    seeds = [set(study.runs["seed"].to_pylist()) for study in (found.trials, found.confirmation)]
    assert seeds[0].isdisjoint(seeds[1])
    assert found.battles <= 60


def test_a_flat_problem_has_no_gain_and_no_best(road):
    found = battlesim.search(road, "french", {"forces.Guard.men": [2000, 2100, 2200]}, budget=20)
    claim, rivals = findings(found)
    assert claim.startswith("The search found no gain that can be told from luck.")
    assert rivals == "The trials cannot tell it from any other candidate: 2,100 and 2,200."


def test_a_range_of_shifts_moves_a_disputed_value(road):
    disputed = road.with_changes({"disputed": {SENT: ["06:00", "06:40"]}})
    found = battlesim.search(disputed, "in time", {SENT: "+0..+1h"}, budget=20)
    assert len(set(found.confirmation.runs[SENT].to_pylist())) > 2


def test_rows_are_the_same_serial_pooled_and_resumed(road, tmp_path):
    risky = road.with_changes({"sides.french.courier_loss": 0.5})
    asked = risky, "in time", {"orders.go.copies": "1..3"}
    serial, out = battlesim.search(*asked, budget=30), tmp_path / "out"
    pooled = battlesim.search(*asked, budget=30, workers=2, out=out)
    for part in sorted(out.glob("runs/*"))[1::2]:
        part.unlink()
    for again in pooled, battlesim.search(*asked, budget=30, out=out):
        assert again.as_json() == serial.as_json()
        assert again.trials.runs.equals(serial.trials.runs)
    assert "trials of a search" in pages.typed(f"battlesim study {out}").err
    assert len(battlesim.Study.open(out).runs) == len(serial.trials.runs)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (f"--for french --over {SENT}=08:00..07:00", "the first end must be less"),
        ("--for french --over weather=clear..rain", "list its values"),
        ("--for french --over weather=clear", "at least two values"),
        ("--for french --over orders.og.sent=07:00..08:00", "unknown name 'og'"),
        (f"--for frnch --over {SENT}=07:00..08:00", "--for: unknown side or outcome 'frnch'"),
        (f"--for read --over {SENT}=07:00..08:00 --latest", "is a time, not a chance"),
        ("--for french --over weather=clear,rain --latest", "needs values that are all times"),
        ("--for french --over orders.go.start=07:00,null --latest", "values that are all times"),
        (f"--for french --over {SENT}=07:00..08:00 --at-least 50%", "goes with --latest"),
        (f"--for french --over {SENT}=07:00..08:00 --latest --at-least 150%", "at most 100%"),
        (f"--for french --over {SENT}=07:00..08:00 --budget 3", "--budget: must be from 20"),
        ("--for french --over forces.Van.men=1,2,3,4,5,6 --budget 20", "raise the budget"),
        (
            "--for french"
            + "".join(
                f" --over sides.{side}.{key}=1..9"
                for side in ("french", "prussian")
                for key in ("aides", "order_delay", "report_delay", "staff_time")
            ),
            "6,561 candidates or more; the limit is 1,000",
        ),
    ],
)
def test_an_absurd_search_is_refused_before_any_battle(file, more, message, monkeypatch):
    monkeypatch.setattr("battlesim.battle.Battle", None)
    said = pages.typed(f"battlesim search {file} {more}")
    assert (said.status, message in said.err) == (2, True), said.err


# Stand-ins: 37 hours for an order. Half of each battle's luck is its seed's.

PLACES = np.linspace(0, 1, 37)
ORDERED = np.array([True])


def drawn(chances, seeds, random):
    shape = len(chances), seeds
    luck = np.where(random.random(shape) < 0.5, random.random(seeds), random.random(shape))
    return (luck < chances[:, None]).astype(float)


def fights(chances, random):
    results = drawn(chances, 700, random)

    def fight(counts):
        fight.battles = counts.sum()
        seeds = np.arange(counts.max())
        return np.where(seeds < counts[:, None], results[:, seeds], np.nan)

    return fight


def peak(at, width):
    return 0.3 + 0.4 * np.exp(-(((PLACES - at) / width) ** 2))


@pytest.mark.statistics
@pytest.mark.parametrize("width", [0.1, 0.2, 0.4])
def test_it_finds_a_peak_as_often_as_a_grid_with_three_times_the_battles(width):
    """To find it is to come within 3 points. The search's 1,000 include 300 to confirm."""
    random, tries, found = np.random.default_rng(1), 120, []
    for _ in range(tries):
        chances = peak(random.uniform(0.2, 0.8), width)
        fight = fights(chances, random)
        searched = spending.best(fight, PLACES[:, None], ORDERED, 700)
        gridded = drawn(chances, 3000 // len(PLACES), random).mean(axis=1).argmax()
        assert fight.battles <= 700
        found.append(chances.max() - chances[[searched, gridded]] <= 0.03)
    search, grid = np.mean(found, axis=0)
    print(f"width {width}: the search finds it in {search:.0%}, and the grid in {grid:.0%}")
    assert search >= grid - 2 * sqrt(2 * grid * (1 - grid) / tries)


@pytest.mark.statistics
def test_on_a_flat_problem_a_gain_is_claimed_once_in_twenty_at_most(road, monkeypatch):
    def toss(runner, job):
        won = Dice(job.seed).chance(str(job.arm), "toss", 0.5)
        return {"winner": "french" if won else "prussian"}

    monkeypatch.setattr("battlesim.studies.workers.fighting.BattleRunner.cells", toss)
    over, plain = {SENT: "06:00..06:30"}, road.with_changes({"outcomes": None})
    found = [battlesim.search(plain, "french", over, budget=300, seed=999 * n) for n in range(80)]
    claims = sum(each.is_gain for each in found)
    print(f"a gain is claimed in {claims} of 80")
    assert claims <= 4
    # The trials alone would have promised one.
    assert np.mean([each.tried[0].level.value for each in found]) > 0.53


def test_a_sharp_peak_that_is_clear_of_the_noise_is_not_smoothed_away():
    chances = np.where(PLACES > 0.6, 0.8, 0.0)
    chances[5] = 1
    fight = fights(chances, np.random.default_rng(3))
    assert spending.best(fight, PLACES[:, None], ORDERED, 700) == 5


def test_the_latest_is_found_through_noise_and_past_a_bad_start():
    # Candidates are five minutes apart. The chance falls through a half at 40, by 6 points a step.
    steps, random = np.arange(73), np.random.default_rng(4)
    chances = np.where(steps < 12, 0.2, np.clip(0.5 - 0.06 * (steps - 40), 0.05, 0.9))
    found = [spending.latest(fights(chances, random), 73, 0.5, 700) for _ in range(60)]
    assert np.mean(np.abs(np.array(found) - 40) <= 2) >= 0.9
