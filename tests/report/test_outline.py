"""The outline of a large battle, from records written out for the purpose."""

import pytest
from rich.console import Console

import battlesim
from battlesim.core import records as r
from battlesim.core.commands import Commands
from battlesim.report.battle.account import MAJOR, account
from battlesim.report.battle.actions import actions
from battlesim.report.battle.outline import is_large, outline, outlined_account
from battlesim.report.battle.text import battle_text

MINUTE, HOUR = 60, 3600


def army(side, chief, *generals):
    """Four corps of two brigades each: `Ney 1` and `Ney 2`, and so on."""
    yield r.ForceListed(0, chief, side, None, "hq", 0, 0, "average", "average")
    for general in generals:
        yield r.ForceListed(0, general, side, chief, "hq", 0, 0, "average", "average")
        for name in (f"{general} 1", f"{general} 2"):
            yield r.ForceListed(0, name, side, general, "infantry", 2000, 0, "average", "average")
            yield move(0, name, 0, 0 if side == "french" else 1000)


def move(t, unit, x, y):
    return r.UnitMoved(t, unit, x, y, 0, "line", 200, ((x, y),) if t else (), False)


def fight(t, attacker, defender, winner, lost, inflicted):
    yield r.MeleeFought(t, (attacker,), (defender,), winner)
    yield r.MenLost(t, attacker, lost, 1000, "melee")
    yield r.MenLost(t, defender, inflicted, 1000, "melee")


def battle(*happened):
    return [
        r.BattleBegun(0, "Test", "rules", 0, 6 * HOUR, 12 * HOUR, None, ("french", "allied")),
        r.PlaceListed(0, "Mill", 0, 1000, 1),
        r.PlaceListed(0, "Inn", 9000, 0, None),
        *army("french", "Emperor", "Ney", "Soult", "Davout", "Lannes"),
        *army("allied", "Duke", "Hill", "Picton", "Cole", "Hope"),
        *happened,
        r.BattleEnded(12 * HOUR, "draw", "time"),
    ]


def told(*happened):
    return [(line.t, line.text) for line in outline(battle(*happened))]


def test_commands_are_the_largest_parts_under_three_tenths_of_a_side():
    commands = Commands(battle())
    assert [commands.of[name] for name in ("Ney 2", "Ney", "Emperor")] == ["Ney", "Ney", "Emperor"]
    lopsided = Commands([*army("french", "Emperor", "Ney", "Soult")])
    assert lopsided.of["Ney 2"] == "Ney 2"


def test_the_fights_of_a_command_are_one_attack_until_a_lull():
    assert told(
        *fight(HOUR, "Ney 1", "Hill 1", "defenders", 300, 100),
        *fight(HOUR + 30 * MINUTE, "Ney 2", "Picton 1", "defenders", 200, 50),
        *fight(HOUR + 40 * MINUTE, "Hill 1", "Ney 1", "attackers", 40, 600),
        *fight(4 * HOUR, "Ney 2", "Hill 2", "attackers", 20, 500),
    ) == [
        (
            HOUR,
            "Ney attacks Hill and Picton near Mill until 07:40, and is beaten off "
            "(losses 1,100 to 190).",
        ),
        (4 * HOUR, "Ney attacks Hill near Mill, and gains ground (losses 20 to 500)."),
    ]


def test_an_attack_by_horse_alone_is_a_charge():
    assert told(
        r.ForceListed(0, "Lancers", "french", "Ney", "light_cavalry", 500, 0, "good", "good"),
        move(0, "Lancers", 0, 900),
        *fight(HOUR, "Lancers", "Hill 1", "neither", 50, 10),
    ) == [(HOUR, "Ney's cavalry charges Hill near Mill (losses 50 to 10).")]


def test_in_a_firefight_the_attacker_is_the_one_who_came_up():
    records = battle(
        move(600, "Ney 1", 0, 800),
        r.Fired(600, "Hill 1", "Ney 1", "small_arms", 200, 3),
        r.Fired(600, "Cole 1", "Soult 1", "guns", 900, 3),
        r.MenLost(600, "Ney 1", 90, 1910, "musketry"),
        r.MenLost(600, "Soult 1", 50, 1950, "artillery"),
    )
    (action,) = actions(records, Commands(records))
    assert (action.attacker, action.lost, action.inflicted) == ("Ney", 90, 0)


def test_a_place_that_is_soon_retaken_takes_one_line():
    changes = [(1, "Ney 1", "french"), (1.5, "Hill 2", "allied"), (5, "Soult 1", "french")]
    assert told(*(r.ObjectiveHeld(int(h * HOUR), "Mill", s, u) for h, u, s in changes)) == [
        (HOUR, "Ney takes Mill, but Hill retakes it in 30 min."),
        (5 * HOUR, "Soult takes Mill."),
    ]


@pytest.mark.parametrize(
    ("fate", "text"),
    [
        (r.OrderReceived(3 * HOUR, "recall", "Emperor", "Ney"), 'receives "recall", after 2 h.'),
        (r.OrderLost(2 * HOUR, "recall", "Emperor", "Ney", 1, "Hope 1"), "taken by Hope 1"),
        (move(2 * HOUR, "Ney 1", 5, 5), 'Ney has still not received "recall".'),
    ],
)
def test_an_order_that_is_long_on_the_road_is_followed_up(fate, text):
    order = r.OrderWritten(HOUR, "recall", "Emperor", "Ney", "march", "Inn", 9000, 0, "written", "")
    first, second = told(order, fate)
    assert first == (HOUR, "Emperor orders Ney to march to Inn.")
    assert text in second[1]


def test_the_end_of_a_long_march_is_told_once():
    assert told(
        r.OrderWritten(0, "go", "Emperor", "Ney", "march", "Inn", 9000, 0, "standing", "go"),
        r.OrderSettled(0, "go", "Ney", "obeyed"),
        move(2 * HOUR, "Ney 2", 7000, 0),
        move(3 * HOUR, "Ney 2", 8800, 0),
        move(4 * HOUR, "Ney 1", 8900, 0),
    ) == [(3 * HOUR, "Ney's van reaches Inn.")]


def test_a_break_is_told_after_the_fighting_of_its_turn():
    broke = r.Broke(HOUR, "allied", "allied", 0.5)
    lines = told(*fight(HOUR, "Ney 1", "Hill 1", "attackers", 100, 300), broke)
    assert [text.split()[:2] for _, text in lines] == [["Ney", "attacks"], ["The", "allied"]]


def test_orders_do_not_crowd_out_the_fighting():
    orders = [
        r.OrderWritten(t, f"o{t}", "Emperor", "Ney", "hold", f"Hill {t}", 0, 0, "written", "")
        for t in range(100)
    ]
    receipts = [r.OrderReceived(600, order.order, "Emperor", "Ney") for order in orders]
    form = r.Ruling(0, "french", "form of the day", "fights at 1.31 of its usual form")
    records = battle(form, *orders, *receipts, *fight(HOUR, "Ney 1", "Hill 1", "neither", 90, 90))
    assert is_large(records, account(records))
    chief = outline(records)
    assert len(chief) == 8
    assert chief[0].text == "The french side fights at 1.31 of its usual form."
    assert chief[-1].text == "Ney attacks Hill near Mill (losses 90 to 90)."
    whole = outlined_account(records)
    assert [line for line in whole if line.rank == MAJOR] == chief
    assert sum(" orders Ney " in line.text for line in whole) == len(orders)


def test_large_armies_are_told_in_outline_however_little_happens():
    small = battle()
    large = [*small, *army("french", "Viceroy", *"ABCDEFGH")]
    assert [is_large(records, account(records)) for records in (small, large)] == [False, True]


def test_an_attack_that_runs_past_midnight_names_the_day_of_its_end():
    before, after = (
        fight(t, "Ney 1", "Hill 1", "neither", 50, 50) for t in (17.5 * HOUR, 18 * HOUR + 600)
    )
    assert "until 00:10 on day 2" in told(*before, *after)[0][1]


def test_a_battle_of_two_days_has_a_heading_for_each(tmp_path):
    (tmp_path / "scenario.yaml").write_text(
        """
        {start: "1849-03-21 23:00", end: "1849-03-22 01:00",
         sides: {a: {doctrine: scripted, courier_spread: 0, courier_loss: 0}, b: {}},
         forces: {A: {side: a, arm: hq, at: [0, 0]}, B: {side: b, arm: hq, at: [0, 30000]},
                  Foot: {parent: A, arm: infantry, men: 900, at: [1920, 0]},
                  Horse: {parent: B, arm: light_cavalry, men: 900}},
         orders: {stay: {to: Foot, do: hold, sent: "23:45"}}}
        """
    )
    console = Console(width=80, record=True)
    console.print(battle_text(battlesim.run(tmp_path)))
    lines = [" ".join(line.split()) for line in console.export_text().splitlines()]
    second = lines.index("Day 2, 22 March 1849")
    assert lines[second + 1] == '00:15 Foot receives "stay", after 30 min.'
    assert "stay 23:45 10 - - 20 - - 00:15+1 obeyed" in lines


def test_a_command_from_afar_comes_into_action_once_and_one_on_the_spot_does_not():
    lines = told(
        *fight(HOUR, "Ney 1", "Hill 1", "defenders", 300, 100),
        *(move(3 * HOUR, unit, 9000, 0) for unit in ("Cole 1", "Cole 2")),
        r.Fired(4 * HOUR, "Cole 1", "Ney 1", "guns", 600, 1),
        r.Fired(5 * HOUR, "Cole 2", "Ney 1", "guns", 600, 1),
        r.Fired(5 * HOUR, "Hope 1", "Ney 1", "guns", 600, 1),
    )
    assert [line for line in lines if "into action" in line[1]] == [
        (4 * HOUR, "Cole comes into action near Inn.")
    ]


def test_a_brush_is_passed_over():
    assert told(*fight(HOUR, "Ney 1", "Hill 1", "neither", 0, 10)) == []


def test_a_chiefs_retreat_is_told_once():
    happened = (
        r.Decided(HOUR, "Emperor", "o", "Emperor", "withdraw", "the day is lost", 0),
        r.OrderWritten(
            HOUR, "o", "Emperor", "Emperor", "withdraw", "Inn", 9e3, 0, "initiative", ""
        ),
    )
    assert told(*happened) == [(HOUR, "Emperor resolves to withdraw to Inn: the day is lost.")]


def test_a_pontoon_is_placed_by_the_map_and_not_by_its_metres():
    laid = r.Happened(HOUR, "pontoon", "Pontoon bridge at 0, 1200", 0, 1200)
    assert told(laid) == [(HOUR, "A pontoon bridge is open near Mill.")]
