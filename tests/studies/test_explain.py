"""`battlesim explain`: which battles flipped, and what differed in them."""

import json
import re
from collections import Counter
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from battlesim import InputError, Study, load, run
from battlesim.core import records as r
from battlesim.core.parting import parting
from battlesim.report.study.explanation_text import contrasted, summary
from battlesim.report.study.story_text import story_text
from battlesim.studies import study  # It writes no report, which takes a second.
from battlesim.studies.explain.differences import differences
from battlesim.studies.explain.digest import Delivery, Digest, Fight, OrderKey, digest
from tests.engine.stage import BATTLE, FIELD, scenario_data, write
from tests.pages import battlesim
from tests.studies.ford import write_ford
from tests.studies.road import write_road

# Nobody can stop the Guard, so that only the hour of its order decides whether it takes the ford.
SURE = {
    "end": "8:00",
    "rules": "corsican-ogre",
    "forces.Picket.men": 200,
    "forces.Picket.quality": "militia",
    "forces.Guard.quality": "elite",
    "forces.Column": {"parent": "French HQ", "arm": "infantry", "men": 900, "at": [-1500, 3000]},
    "orders.decoy": {"to": "Column", "do": "march", "target": [-1500, 5000], "sent": "6:10"},
    "sides.french.courier_loss": 0,
}
LATE = "orders.attack.delay"
ATTACK = OrderKey("written", "attack", "French HQ", "Guard", None)


@pytest.fixture(scope="module")
def late(tmp_path_factory):
    ford = load(write_ford(tmp_path_factory.mktemp("ford"))).with_changes(SURE)
    return study(ford, n=12, vary={LATE: [0, 1, 95]})


@pytest.fixture(scope="module")
def found(late):
    return late.explain()


def test_it_takes_the_arm_that_changes_most_and_counts_the_flips_each_way(late, found):
    assert (found.arm, found.against, found.side) == (f"{LATE}=95", f"{LATE}=0", "french")
    winners = late.runs["winner"].to_pylist()
    flips = Counter(
        pair for pair in zip(winners[:12], winners[24:], strict=True) if len({*pair}) > 1
    )
    assert {(flip.was, flip.now): flip.pairs for flip in found.flips} == flips
    assert found.ways["worse"] == flips["french", "british"] > 6


def test_it_names_the_order_that_was_delayed_and_no_other(found):
    (order,) = found.orders
    total = order.ways["worse"]
    assert (order.what, order.setback) == (ATTACK, True)
    assert total.pairs == total.first == found.ways["worse"]
    assert total.seconds["later"] == pytest.approx(95 * 60, abs=60)
    assert 'The order "attack" to Guard came later' in " ".join(summary(found))


def test_it_names_the_unit_that_then_missed_its_fight(found):
    fight = next(finding for finding in found.fights if finding.side == "french")
    assert fight.what == Fight("Guard", "Ford", None)
    assert fight.ways["worse"].orders == {ATTACK: found.ways["worse"]}


def test_the_ledger_shows_the_delay_in_one_arm(found):
    delays = {
        arm: {line.order: (line.written, line.seconds["delayed"]) for line in lines}
        for arm, lines in found.ledgers.items()
    }
    assert delays[found.arm] == {"attack": (12, 95 * 60), "decoy": (12, 0)}
    assert delays[found.against] == {"attack": (12, 0), "decoy": (12, 0)}


def test_the_typical_pair_has_the_median_swing_and_parts_as_the_rider_leaves(late, found):
    rows = late.runs.to_pylist()
    balance = [row["french_casualties"] - row["british_casualties"] for row in rows]
    flipped = [seed for seed in range(12) if rows[seed]["winner"] != rows[24 + seed]["winner"]]
    swings = sorted((balance[24 + seed] - balance[seed], seed) for seed in flipped)
    pair = found.typical
    assert pair.seed == swings[(len(swings) - 1) // 2][1]
    assert (pair.parts.t, pair.parts.second[0].kind) == (600, "order_sent")
    assert pair.parts_on_the_ground > pair.against.arrivals["attack"] - 1


def test_turned_about_it_finds_the_order_earlier(late, found):
    back = late.explain("baseline", pairs=2)
    assert (back.arm, back.against, back.main) == (found.against, found.arm, "better")
    assert [(order.what, order.setback) for order in back.orders] == [(ATTACK, False)]


def test_it_replays_only_so_many_and_says_so(late, found):
    few = late.explain(pairs=3, workers=2)
    assert (few.replayed["worse"], few.ledger_pairs, few.flips) == (3, 3, found.flips)
    assert f"a sample of 3 of the {found.ways['worse']} pairs" in summary(few)[1]


def test_with_no_flip_it_says_so_and_tells_no_story(ford):
    same = study(ford, n=3, variants="same").explain()
    assert summary(same) == ["Of 3 pairs of battles, none has another winner."]
    assert (same.orders, same.fights, same.typical) == ([], [], None)


def test_orders_that_are_passed_down_and_commanders_own_are_followed_too(tmp_path):
    write(tmp_path, scenario_data(BATTLE, "end: 8:00"), FIELD)
    prompt = load(tmp_path).with_changes(
        {"sides.red.doctrine": "balanced", "orders.attack.sent": "6:00"}
        | {"objectives.Bridge.points": 2}  # Red is behind, and so must attack.
        | {f"sides.{side}.courier_loss": 0 for side in ("blue", "red")}
    )
    slow = prompt.with_changes({"orders.attack.delay": 30, "sides.red.order_delay": 30})
    found = differences(digest(run(slow, 1)), digest(run(prompt, 1)))
    later = [d.what for d in found if d.how == "later" and isinstance(d.what, OrderKey)]
    assert OrderKey("passed", "attack", "Division", "A", None) in later
    assert ("initiative", "Red HQ") in [(key.origin, key.sender) for key in later]


def test_a_fight_is_put_down_only_to_an_earlier_order_in_its_own_chain():
    chains = {"Guard": ["Guard", "Corps"], "Corps": ["Corps"], "Line": ["Line"]}
    guard, line = Fight("Guard", "Ford", None), Fight("Line", "Ford", None)
    go, after = ATTACK._replace(to="Corps"), ATTACK._replace(name="after", to="Line")
    orders = {go: Delivery(600, "received"), after: Delivery(2400, "received")}
    sides = dict.fromkeys(chains, "french")
    then = Digest(3600, orders, {guard: 1800, line: 1800}, chains, sides, [])
    now = replace(then, orders={go: Delivery(None, "lost")}, fights={line: 3000})
    found = {d.what: (d.how, d.fate, d.order) for d in differences(now, then)}
    assert found == {
        go: ("never", "lost", None),
        after: ("never", "not written", None),
        guard: ("never", None, go),
        line: ("later", None, None),
    }
    assert [d.what for d in differences(replace(now, ended=1200), then)] == [go]


def test_its_commands_replay_the_rows_when_the_scenario_has_gone(typed, ford_file, tmp_path):
    study(load(ford_file).with_changes(SURE), n=4, variants="order-lost", out="Ney's [b]day")
    ford_file.unlink()
    explain = 'battlesim explain "Ney\'s [b]day" --workers 1'
    status, out, _ = typed(f"{explain} --json")
    told, rows = json.loads(out), Study.open("Ney's [b]day").runs.to_pylist()
    text = typed(explain)[1]
    assert status == 0
    assert 'The order "attack" to Guard never came' in " ".join(text.split())
    for which in ("arm", "against"):
        command, seed = told["typical"][which]["command"], told["typical"]["seed"]
        (row,) = [row for row in rows if (row["arm"], row["seed"]) == (told[which], seed)]
        status, out, _ = typed(f"{command} --json")
        battle = json.loads(out)
        assert f"  {command}\n" in text
        assert (status, battle["winner"], battle["turns"]) == (0, row["winner"], row["turns"])
        assert battle["sides"]["british"]["casualties"] == row["british_casualties"]


def test_a_replay_that_does_not_give_its_row_is_reported_and_left_out(typed, ford, tmp_path):
    study(ford, n=3, variants="order-lost", out="kept")
    for part in (tmp_path / "kept/runs").iterdir():
        table = pq.read_table(part)
        rows = [row | {"turns": 99} if row["seed"] == 0 else row for row in table.to_pylist()]
        pq.write_table(pa.Table.from_pylist(rows, table.schema), part)
    status, out, err = typed("battlesim explain kept --workers 1 --json")
    told = json.loads(out)
    assert (status, told["ledger"]["pairs"]) == (1, 2)
    assert [mismatch["seed"] for mismatch in told["mismatches"]] == [0, 0]
    assert "with seed 0 does not give its stored row: turns is" in err
    assert [typed(f"battlesim run kept --arm baseline --seed {s}")[0] for s in (0, 1)] == [1, 0]
    with pytest.raises(InputError, match="fought again, 'baseline' with seed 0 does not give"):
        study(ford, n=4, variants="order-lost", out="kept")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("explain nowhere", "holds no study"),
        ("explain one", "nothing to compare"),
        ("explain two --arm order-lots", "did you mean 'order-lost'"),
        ("explain two --arm baseline --against baseline", "against itself"),
        ("explain two --pairs 0", "at least 1"),
        ("explain two --workers 0", "at least 1"),
        ("explain two --stored-plugins", "keeps no plug-ins"),
        ("run two", "choose one of its 2 arms"),
        ("run ford.yaml --arm baseline", "holds no study"),
    ],
)
def test_bad_input_is_named(typed, ford, line, cause):
    study(ford, n=1, out="one")
    study(ford, n=1, variants="order-lost", out="two")
    status, out, err = typed(f"battlesim {line}")
    assert (status, out) == (2, "")
    assert cause in err


def test_a_folders_plug_in_is_run_only_when_asked(tmp_path):
    write_ford(tmp_path)
    (tmp_path / "mine.py").write_text(
        "from battlesim.extend import Scripted\nclass Mine(Scripted):\n    name = 'mine'\n"
    )
    flags = "--plugin mine.py --set sides.french.doctrine=mine -n 1 --workers 1 --out kept"
    assert battlesim("study", "ford.yaml", *flags.split(), cwd=tmp_path).returncode == 0
    (tmp_path / "mine.py").unlink()
    with pytest.raises(InputError, match=r"the study used mine\.py.*--stored-plugins"):
        Study.open(tmp_path / "kept").replay("baseline", 0)
    assert battlesim("run", "kept", "--stored-plugins", cwd=tmp_path).returncode == 0


def test_a_name_that_fits_several_arms_or_none_is_told_which_there_are(ford):
    both = study(ford, n=1, rules=["division-commander", "corsican-ogre"], vary={LATE: [0, 5]})
    first, late, second, _ = map(repr, both.arms)
    assert "," in late
    with pytest.raises(InputError) as refusal:
        both.scenario("baseline")
    assert str(refusal.value) == f"'baseline' fits 2 arms; choose from {first}, {second}"
    with pytest.raises(InputError, match="unknown arm 'x'; choose from '") as refusal:
        both.scenario("x")
    assert late in str(refusal.value)


@pytest.mark.parametrize(
    ("record", "change", "first", "second"),
    [
        (
            r.MenLost(0, "Guns", 12, 148, "fire"),
            {"men": 1, "left": 159},
            "Guns loses 12 men (fire) and has 148 left",
            "Guns loses 1 man (fire) and has 159 left",
        ),
        (
            r.MeleeFought(0, ("A", "B"), ("C",), "attackers"),
            {"winner": "neither"},
            "melee (attackers: A and B, defenders: C, winner: attackers)",
            "melee (attackers: A and B, defenders: C, winner: neither)",
        ),
        (
            r.UnitMoved(0, "A", 1.0, 2.0, 90.0, "line", 200.0, (), False),
            {"formation": "square"},
            "A stands at (1, 2), with formation: line",
            "A stands at (1, 2), with formation: square",
        ),
        (
            r.Rode(0, "attack", "french", "order", 0, ((0, 0), (5, 5))),
            {"path": ((0, 0), (6, 6))},
            "his ride, with path: a list of 2",
            "the same, but for its path",
        ),
    ],
)
def test_two_records_of_one_kind_are_told_apart(record, change, first, second):
    one, other = contrasted(parting([record], [replace(record, **change)]))
    assert one.endswith(first)
    assert other.endswith(second)


def test_the_story_goes_from_the_order_to_the_result(found):
    order, command, fight, result = story_text(found)
    times = re.findall(r"(\d\d):(\d\d)", order)
    late, prompt = (60 * int(hours) + int(minutes) for hours, minutes in times)
    assert re.match(
        r'In the \d+ replayed pairs that went worse .* "attack" (never )?reached', order
    )
    assert late - prompt == pytest.approx(95, abs=5)
    assert re.match("Guard (never )?came into action near Ford", command)
    assert fight.startswith("The fighting changed most near Ford, where the british side lost")
    assert f"ended with Ford in none of them, against {found.ways['worse']}" in fight
    assert result.startswith("Over all 12 pairs, the french side wins 0%, against")


def test_it_explains_an_outcome_when_the_winner_is_the_same(tmp_path):
    road = load(write_road(tmp_path)).with_changes({"outcomes.at the inn": None})
    late = study(road, n=10, vary={"orders.go.sent": ["06:00", "07:15"]}, changes={"end": "09:20"})
    found = late.explain(outcome="in time", pairs=2)
    assert (found.flips, found.ways["worse"]) == ([], 10)
    assert story_text(found)[0] == (
        'In the 2 replayed pairs in which “in time” was lost, the order "go" reached Van at 07:21, '
        "instead of at 06:06."
    )
    read = late.explain(pairs=1)  # The first that has clearly changed.
    assert "“read” comes at 07:21 on average, against 06:06" in story_text(read)[-1]
    assert late.explain(outcome="winner", pairs=1).ways["same"] == 10
    with pytest.raises(InputError, match="unknown outcome 'red'; did you mean 'read'"):
        late.explain(outcome="red")


def test_the_story_says_in_how_many_pairs_an_order_came(tmp_path):
    road = load(write_road(tmp_path)).with_changes({"sides.french.courier_loss": 0.5})
    found = study(road, n=6, vary={"orders.go.sent": ["06:00", "06:30"]}, changes={"end": "06:50"})
    came = [sum(found.runs["read"].is_valid().to_pylist()[at : at + 6]) for at in (6, 0)]
    assert story_text(found.explain(outcome="winner"))[0].endswith(
        "reached Van at 06:36 in {} of them, and otherwise did so at 06:06 in {} of them.".format(
            *came
        )
    )
