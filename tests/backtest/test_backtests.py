import json
from math import log, sqrt
from statistics import NormalDist, mean

import pytest

import battlesim
from battlesim.core.dice import Dice
from battlesim.engine.calibration import form_roll
from battlesim.studies.backtest.battle_table import (
    Army,
    Outcome,
    PastBattle,
    Situation,
    read_battles,
)
from battlesim.studies.backtest.scores import scores
from battlesim.studies.backtest.trials import Run, even_seeds

BARE = {"name": "A", "attacker_strength": 9000, "defender_strength": 8000}


def test_nothing_but_the_situation_is_read_to_predict_a_battle(table, cdb90):
    marengo = cdb90["MARENGO"]
    read = ("_strength", "_cavalry", "_guns", "_front_km", "defender_posture")
    situation = {
        key: cell
        for key, cell in marengo.items()
        if (key.endswith(read) and "initial" not in key) or key.startswith(("terrain", "weather"))
    }
    disguised = cdb90["ROSSBACH"] | situation | {"winner": "attacker"}
    assert {disguised[key] != marengo[key] for key in ("name", "date", "attacker")} == {True}
    # Each is fought in a table of its own, and in another place in it.
    alone = battlesim.backtest(table(marengo), n=3)
    second = battlesim.backtest(table(cdb90["SOOR"], disguised), n=3)
    blank = battlesim.backtest(table({"name": "?"} | situation), n=3)
    assert alone.runs[0] == second.runs[1] == blank.runs[0] != second.runs[0]
    assert blank.scores == {}


def test_judged_never_reads_whether_the_result_was_clear(table, cdb90):
    rows = [cdb90["SOOR"] | {"judged_clear_cut": clear} for clear in (0, 1)]
    one, other = read_battles(table(*rows), judged=True).battles
    assert one.situation == other.situation != read_battles(table(*rows)).battles[0].situation


def test_the_json_has_the_promised_keys_in_the_tables_order(command, table, cdb90):
    file = table(cdb90["WAGRAM"], cdb90["TRENTON"], cdb90["MARENGO"])
    status, out, _ = command("backtest", file, "-n", 4, "--json", "--workers", 1)
    found = json.loads(out)
    assert status == 0
    assert [battle.pop("name") for battle in found["battles"]] == ["WAGRAM", "TRENTON", "MARENGO"]
    wagram, trenton, _ = found["battles"]
    sided = [f"{side}_{key}" for key in ("wins", "casualties") for side in ("attacker", "defender")]
    assert list(wagram) == [*sided, "hours"]
    assert 5000 < wagram["defender_casualties"] < 70_000
    assert 20 < trenton["defender_casualties"] < 760
    assert 0 < trenton["hours"] < wagram["hours"] < 32
    assert list(found["scores"]["references"]) == ["base_rate", "constant_share", "lanchester"]
    assert command("backtest", file, "-n", 4, "--json", "--workers", 2)[1] == out
    assert command("backtest", file, "-n", 4, "--json", "--workers", 1, "--seed", 1)[1] != out


def test_judged_says_that_it_is_hindsight(command, table, cdb90):
    arguments = "backtest", table(cdb90["SOOR"]), "-n", 1, "--workers", 1
    assert "hindsight" not in command(*arguments)[1]
    assert "hindsight" in command(*arguments, "--judged")[1]
    _, out, err = command(*arguments, "--judged", "--json")
    assert "hindsight" in err and "hindsight" in json.loads(out)["notes"][0]


def test_overrides_and_several_rulebooks(command, table):
    arguments = "backtest", table(BARE), "-n", 2, "--workers", 1, "--json"
    more = "--rules", "chit-pull,calibrated", "--set", "rules.calibration.casualties=0"
    both = json.loads(command(*arguments, *more, "--set", "rules.calibration.pursuit=0")[1])
    assert [one["rules"] for one in both["backtests"]] == ["chit-pull", "calibrated"]
    usual = json.loads(command(*arguments)[1])["battles"][0]
    bloodless = both["backtests"][1]["battles"][0]
    assert bloodless["attacker_casualties"] < usual["attacker_casualties"] / 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("-n", 0), "the number of runs"),
        (("--rules", "calibrate"), "did you mean 'calibrated'"),
        (("--rules", ","), "--rules"),
        (("--set", "rules.calibration.paec=1"), "did you mean 'pace'"),
        (("--workers", 0), "workers"),
    ],
)
def test_bad_flags_are_bad_input(command, table, arguments, message):
    status, out, err = command("backtest", table(BARE), *arguments)
    assert (status, out) == (2, "")
    assert message in err


def test_a_written_scenario_replays_a_run_and_is_never_overwritten(command, table, tmp_path):
    file = table(BARE | {"name": "../St. Privat: 1"})
    arguments = "backtest", file, "-n", 1, "--workers", 1, "--scenarios", tmp_path / "plain"
    assert command(*arguments)[0] == 0
    found = battlesim.backtest(file, n=1)
    (seed,) = found.seeds
    written = battlesim.load(tmp_path / "plain" / "1-st-privat-1").with_variant(f"seed {seed}")
    result = battlesim.run(written, seed)
    attacker = result.sides["attacker"]
    assert found.runs[0][0][:2] == (result.winner, attacker.casualties / attacker.men)
    assert command(*arguments)[0] == 2


def test_the_seeds_spread_the_luck_of_form_evenly():
    for seed in range(5):
        dice = map(Dice, even_seeds(seed, 20))
        leads = [form_roll(one, "attacker") - form_roll(one, "defender") for one in dice]
        ranks = [NormalDist(0, sqrt(2)).cdf(lead) for lead in leads]
        # Of 640 rolls, the worst rank is out by 0.08 once in 2,000 times.
        assert ranks == pytest.approx([(n + 0.5) / 20 for n in range(20)], abs=0.08)


def past(attacker, defender, *outcome):
    return PastBattle("", Situation(Army(attacker), Army(defender)), Outcome(*outcome))


def test_scores_and_references_match_sums_done_apart():
    battles = [
        past(2000, 1000, "attacker", 100, 400, 2),
        past(1000, 1000, "defender", 200, 100, 8),
        past(1000, 1000, "draw", 300, None, None),
    ]
    runs = [[Run("attacker", 0.1, 0.2, 4), Run("draw", 0.1, 0.2, 4)]] * 3
    found = scores(battles, runs)
    assert found["brier"].value == pytest.approx(mean([0.25**2, 0.75**2, 0.25**2]))
    assert found["loss_error"].value == pytest.approx(log(2))
    assert found["hours_error"].value == pytest.approx(log(2))
    assert [found[key].value for key in ("winner_loss", "loser_loss", "hours")] == [0.1, 0.2, 4]
    assert [s.value for s in found["actual"].values()] == pytest.approx([0.075, 0.3, 5])
    base, constant, lanchester = found["references"].values()
    assert base["brier"].value == pytest.approx(mean([0.75**2, 0.75**2, 0]))
    assert constant["loss_error"].value == pytest.approx(log(2))
    assert constant["hours_error"].value == pytest.approx(log(4))
    assert lanchester["brier"].value == pytest.approx(mean([0.2**2, 0.5**2, 0]))
    # Its losses are 92 and 200; 400 and 400; and 300.
    assert lanchester["loss_error"].value == pytest.approx(log(2))
    assert found["brier"].low < found["brier"].value < found["brier"].high
    assert scores(battles[::-1], runs) == found


def test_only_what_the_table_records_is_scored():
    found = scores([past(10, 10, "attacker")], [[Run("draw", 0.1, 0.2, 4)]])
    assert set(found) == {"brier", "hours", "actual", "references"}
    assert list(found["references"]) == ["lanchester"]
