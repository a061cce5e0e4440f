"""`battlesim run`, as its user types it."""

import json
import sys

import pytest

import battlesim
from battlesim.cli.app import main
from tests.engine.stage import BATTLE, FIELD, scenario_data, write

LATE = """
sides: {blue: {staff_time: 4}}
orders:
  go: {to: A, do: march, target: [0, 3000], sent: 6:10}
  halt: {to: A, do: hold, sent: 8:00, lost: true}
variants: {late: {orders.go.delay: +1h}}
"""


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Run a scenario with some flags. Gives the exit status, standard output and standard error."""
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.chdir(tmp_path)

    def call(text, *flags):
        write(tmp_path, scenario_data(text), FIELD if text is BATTLE else ())
        monkeypatch.setattr(sys, "argv", ["battlesim", "run", ".", *flags])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return call


def row(out, name):
    return next(line.split() for line in out.splitlines() if line.startswith(f"{name} "))


def test_the_account_is_short_and_ends_with_the_result(run, tmp_path):
    status, out, _ = run(BATTLE, "--seed", "2")
    result = battlesim.run(tmp_path, seed=2)
    assert status == 0
    assert out.startswith("Test (rules: division-commander, seed 2)")
    assert len(out.splitlines()) < 100
    assert ("A draw" if result.winner == "draw" else f"Winner: {result.winner}") in out
    for name, side in result.sides.items():
        assert f"{name}: lost {side.casualties:,} of {side.men:,} men" in out


def test_the_ledger_shows_where_each_orders_time_went(run):
    _, out, _ = run(LATE, "--variant", "late")
    assert row(out, "go") == ["go", "06:10", "4", "60", "-", "10", "-", "-", "07:24", "obeyed"]
    assert row(out, "halt")[-2:] == ["-", "lost"]


def test_full_lists_every_message(run, tmp_path):
    short, full = run(BATTLE)[1], run(BATTLE, "--full")[1]
    reports = [line.name for line in battlesim.run(tmp_path).ledger if line.kind == "report"]
    assert reports
    assert all(name in full and name not in short for name in reports)


def test_json_is_one_value_with_the_promised_keys(run, tmp_path):
    status, out, _ = run(BATTLE, "--json", "--seed", "4", "--rules", "corsican-ogre")
    told = json.loads(out)
    assert status == 0
    assert told == battlesim.run(tmp_path, 4, "corsican-ogre").as_json()
    assert [told[key] for key in ("scenario", "rules", "seed")] == ["Test", "corsican-ogre", 4]
    assert {"winner", "turns", "end_reason", "margin", "decided"} <= told.keys()
    assert told["objectives"].keys() == {"Mill", "Bridge"}
    assert told["sides"]["blue"].keys() == {"men", "casualties", "points", "prisoners"}
    assert told["units"]["A"].keys() == {"side", "men", "casualties", "status", "x", "y"}
    assert told["units"]["A"]["men"] == 2400


def test_the_log_has_a_record_a_line_with_the_promised_kinds_and_keys(run, tmp_path):
    assert run(LATE, "--json", "--log", "out.jsonl")[0] == 0
    lines = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert all(type(line["t"]) is int for line in lines)
    first = {line["kind"]: line for line in reversed(lines)}
    for kind, order in [("order_sent", "go"), ("order_received", "go"), ("order_lost", "halt")]:
        assert [first[kind][key] for key in ("order", "from", "to")] == [order, "Blue HQ", "A"]
    assert first["roll"].keys() == {"t", "kind", "actor", "purpose", "sides", "dice"}
    rolls = [line for line in lines if line["kind"] == "roll"]
    assert all(1 <= die <= roll["sides"] for roll in rolls for die in roll["dice"])


def test_a_set_applies_after_a_variant(run):
    _, out, _ = run(LATE, "--json", "--set", "orders.go.delay=+5", "--variant", "late")
    assert json.loads(out)["ledger"][0]["delayed"] == 65 * 60


def test_warnings_go_to_standard_error(run):
    status, out, err = run(LATE, "--json", "--set", "orders.halt.sent=11:00")
    assert (status, json.loads(out)["winner"]) == (0, "draw")
    assert err.startswith("warning: ")


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--variant", "lat"], "'late'"),
        (["--rules", "corsican-oger"], "'corsican-ogre'"),
        (["--set", "orders.go.dely=5"], "'delay'"),
        (["--set", "orders.go.delay"], "PATH=VALUE"),
        (["--seed", "seven"], "--seed"),
        (["--json", "--full"], "--full"),
        (["--log", "nowhere/out.jsonl"], "nowhere/out.jsonl"),
    ],
)
def test_bad_input_is_status_2_with_its_cause_and_no_output(run, flags, said):
    status, out, err = run(LATE, *flags)
    assert (status, out) == (2, "")
    assert said in err
    assert "Traceback" not in err


def test_a_users_names_stay_text(run):
    _, out, _ = run(
        """
        name: '[bold]Mill[/] :smile:'
        forces: {'[/red] 1st': {parent: Blue HQ, arm: infantry, men: 500, at: [900, 0]}}
        orders: {'[i]go': {to: '[/red] 1st', do: withdraw, sent: 6:00}}
        """
    )
    assert all(text in out for text in ("[bold]Mill[/] :smile:", "[/red] 1st", "[i]go"))
