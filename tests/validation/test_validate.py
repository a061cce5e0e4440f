"""`make validate`, and the laws that the default rulebook must keep."""

import os
from dataclasses import replace
from pathlib import Path

import pytest

import battlesim
from validation import cdb90, judge
from validation.__main__ import PARTS, main
from validation.laws import LAWS
from validation.runner import running


def printed(capsys, *arguments):
    assert main(["--workers=1", *arguments]) == 0
    return capsys.readouterr().out


def test_it_prints_the_laws_and_the_actions_whatever_the_workers(capsys):
    asked = "--only=farm,barrosa-1811", "-n2"
    out = printed(capsys, *asked)
    assert f"farm: {LAWS['farm'].text}" in out and "barrosa-1811: the " in out
    assert printed(capsys, *asked, "--workers=2") == out
    assert printed(capsys, *asked, "--set=rules.combat.musketry.scale=0.1") != out


@pytest.mark.parametrize("way", cdb90.WAYS)
def test_cdb90_is_fought_as_the_backtest_fights_it(little, way):
    changes = {"end": "13:00"}
    table = Path(cdb90.TABLE)
    table.write_bytes(b"\n".join(table.read_bytes().splitlines()[:3]))
    found = battlesim.backtest(
        cdb90.TABLE, n=2, judged=way == "judged", draws=way != "undrawn", changes=changes
    )
    with running() as runner:
        runners = [replace(runner, changes=changes)] * 2
        assert list(cdb90.backtest(runners, way, cdb90.battles(way), 2)) == found.runs


@pytest.mark.parametrize(
    ("rules", "target"), [("cohesion", "15, with half"), ("simplicity", "it never clearly helps")]
)
def test_a_delay_is_held_to_the_target_of_the_rulebook_in_use(capsys, rules, target):
    arguments = "delay", "--only", "plain", "-n", "1", "--workers", "1", "--rules", rules
    assert f"(target: {target}" in printed(capsys, *arguments)


def test_some_rows_are_of_every_size_and_meet_no_target(capsys):
    def sizes(rows):
        return sorted(b.situation.attacker.men + b.situation.defender.men for b in rows)

    whole = cdb90.battles("drawn")
    assert len(whole) == 57 and cdb90.battles("drawn", 1000) == whole
    assert sizes(cdb90.battles("drawn", 19)) == sizes(whole)[1::3]
    out = printed(capsys, "cdb90", "--rows=2", "-n1", "--only=drawn")
    assert "Brier score" in out and "The record of these 2 battles" in out
    assert "FAIL" not in out and "pass" not in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["lwas"], "did you mean 'laws'"),
        (["--only=flnak"], "did you mean 'flank'"),
        (["cdb90", "--set=rules.combat.gnus.scale=1"], "did you mean 'guns'"),
    ],
)
def test_bad_input_is_named(capsys, arguments, message):
    assert main([*arguments, "--workers=1"]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.statistics
def test_the_default_rulebook_keeps_eighteen_laws_of_twenty():
    with running(os.cpu_count() or 1) as runner:
        found = list(judge.judge(runner, [*LAWS], PARTS["laws"].n))
    broken = {law.name: str(law) for law in found if not law.holds}
    assert len(found) == 20
    assert len(found) - len(broken) >= 18, broken
