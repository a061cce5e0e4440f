"""Retreats, rescues, halts and decisions, as the account and the replay tell them."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

import battlesim
from battlesim.core import records as r
from battlesim.report.battle.account import MAJOR, MINOR, NOTABLE, account
from battlesim.report.battle.outline import outlined_account
from battlesim.report.battle.reverses import verdict
from battlesim.report.replay import Showing, write_replay
from tests.engine.stage import scenario_data, write
from tests.report.test_outline import HOUR, MINUTE, army, battle, fight, told

WHY = "to take Mill (70%), held by about 2,000 men; rather than Inn (20%)"


def sentences(*happened):
    return [(line.text, line.rank) for line in account(battle(*happened))]


def test_a_retreat_has_its_cause_its_rearguard_and_its_cost():
    happened = (
        r.MenLost(HOUR, "Hill 1", 900, 1100, "volley"),
        r.Broke(2 * HOUR, "allied", "allied", 0.5, "collapse"),
        r.Ruling(2 * HOUR, "Cole 2", "rearguard", "covers the retreat"),
        r.MenLost(3 * HOUR, "Hill 1", 300, 800, "pursuit", True),
        r.MenLost(3 * HOUR, "Hill 2", 40, 1960, "sabres"),
        r.MenLost(3 * HOUR, "Ney 1", 7, 1993, "volley"),
    )
    gives_way = "gives way, with its line broken and no reserve left"
    assert told(*happened) == [
        (2 * HOUR, f"The allied side {gives_way} (50% of the men lost or running)."),
        (2 * HOUR, "The allied retreat is covered by troops of Cole."),
        (12 * HOUR, "The retreat has cost the allied side 340 men, 300 of them prisoners."),
    ]
    assert ("The allied retreat is covered by troops of Cole 2.", MAJOR) in sentences(*happened)


def test_a_rescue_names_the_fresh_troops_and_closes_the_count_of_the_retreat():
    assert told(
        r.Broke(HOUR, "allied", "allied", 0.4),
        r.MenLost(2 * HOUR, "Hill 1", 300, 1700, "pursuit", True),
        r.Stood(3 * HOUR, "allied", "allied", ("Hope 1", "Hope 2")),
        r.MenLost(4 * HOUR, "Hill 1", 500, 1200, "volley"),
    )[1:] == [
        (3 * HOUR, "The pursuit has taken 300 allied prisoners."),
        (3 * HOUR, "Fresh troops of Hope come up, and the allied side turns and stands again."),
    ]


def test_a_command_gives_way_and_forms_again():
    assert sentences(
        r.Broke(HOUR, "Hill", "allied", 0.3, "outflanked"), r.Stood(3 * HOUR, "Hill", "allied")
    ) == [
        ("Hill gives way, with the flank turned (30% of the men lost or running).", MAJOR),
        ("Hill has formed again.", NOTABLE),
    ]


def test_a_surrender_counts_only_the_men_who_were_left():
    happened = [r.MenLost(HOUR, "Hill 1", 500, 1500, "volley")]
    for unit, men in (("Hill 1", 1500), ("Hill 2", 2000)):
        happened.append(r.MenLost(HOUR, unit, men, 0, "surrender", True))
        happened.append(r.StatusChanged(HOUR, unit, "destroyed", "surrender"))
    assert sentences(*happened)[0] == ("Hill 1 surrenders, 1,500 strong.", NOTABLE)
    assert told(*happened) == [(HOUR, "Hill 1 and Hill 2 surrender, 3,500 strong.")]


def test_an_attack_on_fugitives_is_a_pursuit():
    happened = (
        r.StatusChanged(HOUR, "Hill 1", "routing", "canister"),
        *fight(HOUR + 10 * MINUTE, "Ney 1", "Hill 1", "attackers", 10, 400),
    )
    assert [text for text, _ in sentences(*happened)] == [
        "Hill 1 breaks and runs under canister.",
        "Ney 1 overtakes the fugitives of Hill 1 near Mill.",
    ]
    assert told(*happened)[0][1] == "Ney pursues Hill near Mill (losses 10 to 400)."


def test_only_a_units_first_check_by_the_enemy_is_notable():
    assert sentences(
        r.Halted(HOUR, "Ney 1", 1200, "friends are in the way", "Ney 2"),
        r.Halted(2 * HOUR, "Ney 1", 300, "too shaken to go on", "Hill 1"),
        r.Halted(3 * HOUR, "Ney 1", 300, "in square against horse", "Hill 2"),
        r.Halted(4 * HOUR, "Ney 1", 300, "it can find no way on", None),
    ) == [
        ("Ney 1 stands 1,200 m short of its goal: friends are in the way (Ney 2).", MINOR),
        ("Ney 1 stands 300 m short of its goal: too shaken to go on (Hill 1).", NOTABLE),
        ("Ney 1 stands 300 m short of its goal: in square against horse (Hill 2).", MINOR),
        ("Ney 1 stands 300 m short of its goal: it can find no way on.", MINOR),
    ]


def test_a_decision_is_told_once_with_the_courses_that_it_beat():
    happened = (
        r.Decided(HOUR, "Emperor", "o", "Ney", "advance", WHY, 20 * MINUTE),
        r.OrderWritten(HOUR, "o", "Emperor", "Ney", "advance", "Mill", 0, 1000, "initiative", ""),
    )
    text = f"Emperor orders Ney {WHY}"
    assert sentences(*happened) == [(f"{text} (news 20 min old).", NOTABLE)]
    large = battle(*army("french", "Viceroy", *"ABCDEFGH"), *happened)
    assert [line[1:] for line in outlined_account(large)] == [(f"{text}.", MAJOR)]


def test_a_reason_that_does_not_name_the_target_follows_the_order():
    happened = (
        r.Decided(HOUR, "Emperor", "o", "Ney", "hold", "to guard the flank", 0),
        r.OrderWritten(HOUR, "o", "Emperor", "Ney", "hold", "Mill", 0, 1000, "initiative", ""),
    )
    assert sentences(*happened)[0][0] == "Emperor orders Ney to hold Mill: to guard the flank."


@pytest.mark.parametrize(
    ("end", "words"),
    [
        (("draw", "time", "draw"), "when time runs out"),
        (("draw", "broken", "draw"), "as both sides break"),
        (("a", "time", "points"), "on points, when time runs out"),
        (("a", "broken", "rout", 5 * HOUR), "as the enemy breaks"),
        (("a", "decisive", "rout", 5 * HOUR), "as a decisive command breaks"),
        (("a", "broken", "rout", HOUR), "who gave way at 07:00, has dissolved in rout"),
        (("a", "decisive", "retreat", HOUR), "who gave way at 07:00, has retreated in order"),
    ],
)
def test_the_verdict_gives_the_margin_and_the_hour(end, words):
    assert verdict(r.BattleEnded(5 * HOUR, *end), 6 * HOUR).endswith(words)


@pytest.fixture(scope="module")
def reverse(tmp_path_factory):
    """The page of a quiet morning, with a reverse written into its records."""
    folder = write(tmp_path_factory.mktemp("reverse"), scenario_data())
    result = battlesim.run(folder)
    happened = (
        r.Decided(600, "Blue HQ", "o", "A", "advance", WHY, 0),
        r.OrderWritten(600, "o", "Blue HQ", "A", "advance", "Z", 0, 90_000, "initiative", ""),
        r.Halted(1800, "A", 1200, "too shaken to go on", "Z"),
        r.Broke(HOUR, "blue", "blue", 0.5, "road cut"),
        r.Ruling(HOUR, "A", "rearguard", "covers the retreat"),
        r.MenLost(4200, "A", 30, 2370, "volley"),
        r.MenLost(4200, "A", 20, 2350, "volley"),
        r.MenLost(4200, "A", 350, 2000, "pursuit", True),
        r.Stood(2 * HOUR, "blue", "blue"),
    )
    *before, end = result.records
    records = [*sorted([*before, *happened], key=lambda record: record.t), end]
    write_replay(folder / "battle.html", Showing(replace(result, records=records)))
    return folder / "battle.html"


def dossier(visit, page, force, t):
    shown = visit(page, f"#t={t}&force={force}").locator(".dossier")
    expect(shown.locator("h2")).to_have_text(force)
    return " ".join(shown.inner_text().split())


def test_a_dossier_tells_what_has_befallen_a_unit_by_then(visit, reverse):
    halted, beaten, rescued = (dossier(visit, reverse, "A", t) for t in (2400, 4800, 7800))
    assert "At 06:30 it stood 1,200 m short of its goal: too shaken to go on (Z)." in halted
    for words in (
        "Its army gave way at 07:00: its road home was cut.",
        "It was left to cover the retreat at 07:00.",
        "Taken prisoner: 350.",
        "07:10: 50 (volley), 350 taken (pursuit)",
    ):
        assert words in beaten and words not in halted
    assert "gave way" not in rescued


def test_a_generals_dossier_lists_his_decisions_so_far(visit, reverse):
    assert "Why" not in dossier(visit, reverse, "Blue HQ", 0)
    assert f"06:10, to A: Advance: Z. Why: {WHY}." in dossier(visit, reverse, "Blue HQ", 1200)


def test_the_chart_marks_an_armys_retreat(visit, reverse):
    expect(visit(reverse).locator("rect.retreat title")).to_have_text("The blue side is in retreat")
