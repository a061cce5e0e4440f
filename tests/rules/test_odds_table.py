"""The odds table: columns and shifts, results, fire, morale, and whole fights."""

import re
from collections import Counter
from itertools import pairwise
from math import log, sqrt

import icepool
import pytest

from battlesim.core.errors import InputError
from battlesim.core.protocols.outcomes import Fire, LeaderHit, Melee
from battlesim.core.protocols.systems import Activation
from battlesim.core.setup import Objective
from battlesim.core.units import Intent
from battlesim.rules.combat.odds_table.table import Table
from tests.support import (
    advance,
    fight,
    ground,
    headquarters,
    load_rulebook,
    order,
    play,
    records,
    rulebook,
    table,
    unit,
)

TABLE = Table(rulebook("chit-pull").combat.numbers.table)
AT_ONCE = rulebook("chit-pull", command="corsican-ogre")
"""Everybody acts in every turn, so that a story needs no chits."""
AROUND_D = "POLYGON ((-300 -50, 300 -50, 300 200, -300 200, -300 -50))"


def attacker(name="A", at=(0, -100), arm="infantry", men=2400, **more):
    return unit(name, "blue", at, arm, men, **{"formation": "line", "facing": 0, **more})


def defender(name="D", at=(0, 0), arm="infantry", men=2400, **more):
    return unit(name, "red", at, arm, men, **{"formation": "line", "facing": 180, **more})


def staged(*forces, **more):
    """A battle in its first turn, before anybody has acted."""
    battle = table(forces, rules=AT_ONCE, break_point=1, **more)
    battle.play_until(0)
    battle.field.turn = 1
    return battle


def clash(battle, **targets):
    """These units have just closed with those; by default, all of blue with D."""
    units = battle.armies.units
    targets = targets or {u.name: "D" for u in battle.field.units("blue")}
    for name, target in targets.items():
        units[name].assaulting, units[name].moved_in = units[target], battle.field.turn
    return battle.field.tactics.melee(Activation([units[name] for name in targets], melee=True))


def working(battle):
    clash(battle)
    return records(battle, "ruling", rule="combat")[-1].text


def column(battle):
    return re.search(r"column (\d+:\d+)", working(battle))[1]


def assault(*forces, roll, rolls=(), **more):
    """One turn in which blue goes in against D, with this roll on the table."""
    orders = [advance(force.name, "D") for force in forces if force.side == "blue"]
    rolls = {("D", "combat"): [roll], **dict(rolls)}
    return play(table(forces, orders, rules=AT_ONCE, break_point=1, rolls=rolls, **more))


def near(count, trials, chance):
    """Within four standard deviations."""
    return abs(count - trials * chance) <= 4 * sqrt(trials * chance * (1 - chance))


# The table


def test_a_better_column_or_a_higher_roll_is_never_worse_for_the_attacker():
    def worth(cell):
        ours, theirs = cell.attacker, cell.defender
        return (*(-part for part in ours), *theirs)

    rows = [[TABLE.result(c, roll) for c in range(len(TABLE.headings))] for roll in range(1, 7)]
    for line in (*rows, *zip(*rows, strict=True)):
        for worse, better in pairwise(line):
            assert all(a <= b for a, b in zip(worth(worse), worth(better), strict=True))


@pytest.mark.parametrize(
    ("men", "odds"), [(100, "1:4"), (1200, "1:2"), (2400, "1:1"), (7200, "3:1"), (30_000, "6:1")]
)
def test_the_ratio_of_strengths_picks_the_column(men, odds):
    assert column(staged(attacker(men=men), defender())) == odds


def test_overwhelming_numbers_are_not_lost_to_shifts_at_the_end_of_the_table():
    woods = ground(("woods", AROUND_D))
    assert column(staged(attacker(men=30_000), defender(), map=woods)) == "6:1"


def test_only_so_many_can_get_at_a_village_and_it_has_no_flank():
    village = ground(("village", AROUND_D))
    text = working(staged(attacker(men=30_000), defender(facing=0), map=village))
    assert text.startswith("36 (village -1.5) against D, 12:")


@pytest.mark.parametrize(
    ("kind", "check", "stands"), [("village", 4, True), ("village", 5, False), ("woods", 4, False)]
)
def test_a_beaten_garrison_that_passes_a_check_stands_and_the_attack_recoils(kind, check, stands):
    forces = attacker(men=7200), defender()
    rolls = {("D", "garrison"): [check], ("D", "morale"): [1]}
    battle = assault(*forces, roll=6, rolls=rolls, map=ground((kind, AROUND_D)))
    a, d = battle.armies.units["A"], battle.armies.units["D"]
    assert records(battle, "melee")[0].winner == ("defenders" if stands else "attackers")
    assert (d.y == 0, a.y < -200) == (stands, stands)
    assert d.casualties >= 400


@pytest.mark.parametrize(("y", "counts"), [(-50, True), (-130, True), (-250, False), (80, False)])
def test_a_stream_close_before_the_defender_tells_against_the_attack(y, counts):
    stream = ground(("stream", f"LINESTRING (-900 {y}, 900 {y})"))
    text = working(staged(attacker(), defender(), map=stream))
    assert text.startswith("12 (bad footing -1) against D, 12:" if counts else "12 against D, 12:")


def test_odds_between_two_columns_are_diced_and_wins_come_as_the_table_says():
    battle, trials = staged(attacker(men=3000), defender(), records=False), 3000
    winners = Counter()
    for _ in range(trials):
        winners.update(o.winner for o in clash(battle) if isinstance(o, Melee))
        battle.field.tactics.end_turn(False)
    # 5:4 is this far from 1:1, which wins on 5 and 6, to 3:2, which wins on 4 to 6.
    upper = round(1000 * log(1.25) / log(1.5))
    score = icepool.d6 + icepool.Die({0: 1000 - upper, 1: upper})
    assert near(winners["attackers"], trials, float(score.probability(">=", 5)))
    assert near(winners["neither"], trials, float(score.probability("==", 4)))


@pytest.mark.parametrize(
    ("ours", "theirs", "odds"),
    [
        ({"at": (-240, 0), "facing": 90}, {}, "2:1"),
        ({"at": (0, 100), "facing": 180}, {}, "3:1"),
        ({"quality": "elite"}, {"quality": "militia"}, "3:1"),
        ({"traits": frozenset({"levy"})}, {"quality": "elite"}, "1:2"),
        ({}, {"formation": "march_column"}, "3:1"),
        ({}, {"formation": "open_order"}, "3:2"),
        ({}, {"formation": "square"}, "3:2"),
        ({"guns": 12}, {}, "3:2"),
        ({"arm": "engineers"}, {}, "2:3"),
        ({"arm": "mixed", "horse": 1200}, {}, "3:2"),
        ({"arm": "light_cavalry", "men": 1200}, {}, "1:1"),
        ({"arm": "heavy_cavalry", "men": 1200}, {}, "3:2"),
        ({"arm": "light_cavalry"}, {"formation": "square"}, "1:2"),
        ({"arm": "light_cavalry"}, {"arm": "light_cavalry"}, "1:1"),  # They counter-charge.
    ],
)
def test_shifts_move_the_column(ours, theirs, odds):
    assert column(staged(attacker(**ours), defender(**theirs))) == odds


@pytest.mark.parametrize(
    ("feature", "ours", "odds"),
    [
        (("woods", AROUND_D), {}, "2:3"),
        (("woods", AROUND_D), {"arm": "light_cavalry"}, "1:2"),  # No charge, and worse.
        (("earthwork", "LINESTRING (-300 -40, 300 -40)"), {}, "1:2"),
        (("earthwork", "LINESTRING (-300 -40, 300 -40)"), {"arm": "engineers", "men": 3600}, "2:3"),
        (("stream", "LINESTRING (-300 -100, 300 -100)"), {}, "2:3"),
        (
            ("hill", "POLYGON ((-200 -90, 200 -90, 200 300, -200 300, -200 -90))", "H", 40),
            {},
            "2:3",
        ),
    ],
)
def test_the_ground_moves_the_column(feature, ours, odds):
    assert column(staged(attacker(**ours), defender(), map=ground(feature))) == odds


@pytest.mark.parametrize(
    "state", [{"supplied": False}, {"cartridges": 0}, {"status": "shaken"}], ids=str
)
def test_a_defender_in_a_bad_way_gives_up_a_column(state):
    battle = staged(attacker(), defender())
    for name, value in state.items():
        setattr(battle.armies.units["D"], name, value)
    assert column(battle) == "3:2"


def test_blown_horse_cannot_charge():
    battle = staged(attacker(arm="light_cavalry"), defender())
    battle.armies.units["A"].melee_in = 0
    assert column(battle) == "1:1"


def test_the_note_shows_the_working():
    battle = staged(
        attacker(at=(-240, 0), facing=90, quality="elite"),
        defender(quality="elite"),
        rolls={("D", "combat"): [3]},
    )
    assert working(battle) == (
        "12 (elite +1.5, flank +2) against D, 12 (elite +1.5): column 2:1, roll 3, result 1/2R"
    )


def test_a_feeble_friend_does_not_spoil_a_fine_attack():
    horse = attacker(at=(0, 100), arm="light_cavalry", men=1200, quality="elite", facing=180)
    rabble = attacker("B", men=600, quality="militia", formation="march_column")
    alone, helped = (
        working(staged(*blue, defender(men=4800))) for blue in ([horse], [horse, rabble])
    )
    assert helped == alone


# Who fights whom


def test_attackers_of_one_defender_add_their_strength_and_share_the_loss():
    blue = attacker(at=(-100, -100)), attacker("B", (100, -100))
    battle = assault(*blue, defender(), roll=3)
    assert len(records(battle, "melee")) == 1
    assert [battle.armies.units[name].casualties for name in "ABD"] == [100, 100, 400]


def test_an_attacker_must_fight_all_whom_it_touches():
    red = defender(at=(-100, 0), men=1200), defender("E", (100, 0), men=1200)
    assert column(staged(attacker(), *red)) == "1:1"


def test_a_long_line_is_many_combats():
    blue = attacker(), attacker("B", (150, -100))
    battle = staged(*blue, defender(), defender("E", (150, 0)))
    assert sum(isinstance(o, Melee) for o in clash(battle, A="D", B="E")) == 2


def test_two_who_close_at_once_fight_once_and_either_may_be_the_attacker():
    battle, trials = staged(attacker(), defender(), records=False), 400
    melees = []
    for _ in range(trials):
        melees += [o for o in clash(battle, A="D", D="A") if isinstance(o, Melee)]
        assert clash(battle, D="A") == []  # Not twice in a turn.
        battle.field.tactics.end_turn(False)
    assert len(melees) == trials
    assert near(sum(melee.attackers[0].name == "A" for melee in melees), trials, 0.5)


def test_enemies_who_merely_touch_fight_it_out_and_guns_are_never_the_attackers():
    guns = defender(arm="foot_artillery", men=130, guns=8)
    (melee,) = records(play(table([attacker(), guns], rules=AT_ONCE)), "melee")
    assert (melee.attackers, melee.defenders) == (("A",), ("D",))


# Results


def test_a_beaten_defender_loses_steps_and_retreats_and_the_winner_takes_his_ground():
    battle = assault(attacker(), defender(), roll=5, rolls={("D", "morale"): [4]})
    a, d = (battle.armies.units[name] for name in "AD")
    assert (a.casualties, d.casualties, d.status) == (200, 400, "steady")
    assert (a.y, d.y) == pytest.approx((0, 300))
    assert a.cartridges == d.cartridges < 12


def test_a_repulsed_attacker_who_fails_his_check_is_shaken_and_waits_a_turn():
    battle = assault(attacker(), defender(), roll=3, rolls={("A", "morale"): [5]})
    a = battle.armies.units["A"]
    assert (a.status, a.y) == ("shaken", pytest.approx(-400))
    assert play(battle).armies.units["A"].y == pytest.approx(-400)


@pytest.mark.parametrize("men", [600, 2400, 7200])
def test_equals_of_any_size_lose_the_same_share(men):
    battle = assault(attacker(men=men), defender(men=men), roll=4)
    assert [battle.armies.units[name].casualties for name in "AD"] == [men // 12] * 2


def test_losses_shake_a_brigade_at_a_third_and_break_it_at_two_thirds():
    battle = assault(attacker(), defender(), roll=4, rolls={("D", "combat"): [4] * 8})
    d = battle.armies.units["D"]
    history = [(d.casualties, d.status)]
    for _ in range(7):
        history.append((play(battle).armies.units["D"].casualties, d.status))
    assert [status for _, status in history] == ["steady"] * 3 + ["shaken"] * 4 + ["routing"]
    assert not battle.field.tactics.needs_rally(d)


def test_horse_break_a_brigade_from_behind_and_ride_it_down():
    horse = attacker(at=(0, 200), arm="light_cavalry", facing=180)
    rolls = {("D", "combat"): [5], ("blue", "independent chit"): [True]}  # Blue acts first.
    rolls["blue HQ", "command points"] = [False]
    forces, orders = [horse, defender()], [advance("A", "D")]
    battle = play(table(forces, orders, rules="chit-pull", break_point=1, rolls=rolls))
    assert battle.armies.units["D"].status == "routing"
    losses = records(battle, "loss", unit="D")
    assert [(loss.cause, loss.men) for loss in losses] == [("melee", 600), ("pursuit", 400)]


def test_horse_draw_off_from_foot_who_stand():
    horse = attacker(at=(0, -650), arm="heavy_cavalry", men=1200)
    battle = assault(horse, defender(), roll=3)
    assert records(battle, "melee")[0].winner == "neither"
    assert battle.armies.units["A"].y == pytest.approx(-400)


def test_a_square_that_horse_beat_is_broken():
    horse = attacker(arm="light_cavalry", men=4800)
    battle = assault(horse, defender(formation="square"), roll=5, rolls={("D", "morale"): [1]})
    assert records(battle, "status", unit="D")[0].status == "routing"


def test_guns_beaten_alone_are_taken():
    battle = assault(attacker(), defender(arm="foot_artillery", men=160, guns=8), roll=6)
    assert records(battle, "status", unit="D")[-1].cause == "guns taken"
    assert battle.armies.units["D"].casualties == 160


@pytest.mark.parametrize(("check", "lost"), [(1, 600), (6, 2400)])
def test_with_no_way_back_the_steady_lose_a_step_more_and_the_shaken_surrender(check, lost):
    bay = (
        "POLYGON ((-900 -20, -15 -20, -15 15, 15 15, 15 -20, 900 -20, 900 900, -900 900, -900 -20))"
    )
    rolls = {("D", "morale"): [check]}
    battle = assault(attacker(), defender(), roll=5, rolls=rolls, map=ground(("lake", bay)))
    assert battle.armies.units["D"].casualties == lost


def test_a_general_helps_and_may_fall():
    battle = staged(
        attacker(),
        defender(),
        headquarters("red HQ", "red", (0, 200)),
        rolls={("red HQ", "general's risk"): [True], ("D", "combat"): [4]},
    )
    battle.armies.units["D"].general = battle.armies.units["D"].command
    assert [o.headquarters.name for o in clash(battle) if isinstance(o, LeaderHit)] == ["red HQ"]
    assert "general +0.5" in records(battle, "ruling", rule="combat")[0].text


# Fire


def battery(metres, **more):
    return attacker(at=(0, -metres), **{"arm": "foot_artillery", "men": 130, "guns": 8, **more})


def shots(battle, share=1.0):
    outcomes = battle.field.tactics.fight(Activation([battle.armies.units["A"]], fire=share))
    return [outcome for outcome in outcomes if isinstance(outcome, Fire)]


@pytest.mark.parametrize(
    ("firer", "target", "share", "dice", "needed"),
    [
        (battery(350), {}, 1, 2, 3),
        (battery(700), {}, 2, 4, 5),
        (battery(700), {"formation": "column"}, 1, 2, 4),
        (battery(700), {"facing": 90}, 1, 2, 4),
        (battery(350), {"arm": "foot_artillery", "men": 130, "guns": 8}, 1, 2, 4),
        (battery(1400, traits=frozenset({"heavy_guns"})), {}, 1, 2, 6),
        (battery(350, arm="horse_artillery"), {}, 0.5, 1, 5),
        (battery(700, arm="infantry", men=2400, guns=4), {}, 1, 1, 5),
        (attacker(at=(0, -190)), {}, 1, 1, 5),
        (attacker(at=(0, -190), arm="light_infantry"), {"formation": "open_order"}, 1, 2, 6),
        (attacker(at=(0, -290), traits=frozenset({"rifles", "skirmishers"})), {}, 1, 2, 5),
        (attacker(at=(0, -190), traits=frozenset({"ancien_regime"})), {}, 2, 1, 5),
    ],
)
def test_fire_hits_as_often_as_its_dice_should(firer, target, share, dice, needed):
    battle, trials = staged(firer, defender(**target), records=False), 600
    hits = Counter(shots(battle, share)[0].hits / 0.25 for _ in range(trials))
    exact = dice @ (icepool.d6 >= needed)
    assert set(hits) <= set(exact.outcomes())
    assert all(near(hits[n], trials, float(exact.probability(n))) for n in exact.outcomes())


def test_a_small_share_of_fire_is_diced():
    battle, trials = staged(battery(350), defender(), records=False), 1000
    hits = sum(shots(battle, 0.3)[0].hits / 0.25 for _ in range(trials))
    assert near(hits, trials, 0.6 * 4 / 6)


def test_guns_out_of_range_or_limbered_or_just_moved_do_not_fire():
    assert shots(staged(battery(1300), defender())) == []
    assert shots(staged(battery(350, formation="march_column"), defender())) == []
    battle = staged(battery(350), defender())
    battle.armies.units["A"].moved = 0.75
    assert shots(battle)[0].share == 0.25


def test_bombardment_shakes_a_brigade_and_then_drives_it_back():
    rolls = {("A", "bombardment"): [6, 6], ("D", "galled"): [True] * 2, ("D", "morale"): [5, 5]}
    forces, orders = [battery(450), defender()], [order("A", "bombard", "D")]
    battle = play(table(forces, orders, rules=AT_ONCE, rolls=rolls))
    d = battle.armies.units["D"]
    assert (d.casualties, d.status, d.y) == (100, "shaken", 0)
    assert play(battle).armies.units["D"].y == pytest.approx(300)


# Rallying


def broken(rolls, **more):
    """D has been broken in the first turn, with a reserve to keep its side in the field."""
    forces = attacker(men=14_400), defender(**more), defender("Reserve", (9000, 9000))
    orders = [advance("A", (0, 0))]
    rolls = {("D", "combat"): [5], ("D", "rally"): rolls}
    return play(table(forces, orders, rules=AT_ONCE, break_point=1, rolls=rolls))


def test_a_broken_brigade_runs_forms_again_shaken_and_steadies_but_gets_no_men_back():
    battle = play(broken([4, 3, 4]), 4)
    statuses = [change.status for change in records(battle, "status", unit="D")]
    assert statuses == ["routing", "shaken", "steady"]
    assert battle.armies.units["D"].casualties == 600
    assert battle.armies.units["D"].y > 1000


def test_a_good_brigadier_rallies_where_another_would_not():
    for leader, status in (("average", "routing"), ("good", "shaken")):
        assert play(broken([4], leader=leader)).armies.units["D"].status == status


def test_a_brigade_that_is_not_rallied_in_an_hour_has_fled():
    battle = play(broken([6] * 6), 5)
    assert battle.armies.units["D"].status == "routing"
    assert play(battle).armies.units["D"].status == "fled"


# Tactics and whole fights


def test_foot_at_bad_odds_skirmish_first_and_go_in_at_last():
    forces = [attacker(at=(0, -200), men=1800), defender()]
    result = fight(
        forces, [advance("A", "D")], rules=AT_ONCE, rolls={("D", "skirmishing"): [1] * 3}
    )
    assert records(result, "melee")[0].t == 4 * 600
    assert records(result, "fire", unit="A")[0].t == 600


def stormed(*forces, orders=(), turns=18, rolls=(), **more):
    """The turn and the attackers of each combat, when blue is sent against D and nobody hits."""
    blue = [force.name for force in forces if force.side == "blue"]
    misses = {(force.name, "skirmishing"): [1] * 99 for force in forces}
    settings = {"rules": AT_ONCE, "break_point": 1, "rolls": {**misses, **dict(rolls)}, **more}
    battle = play(table(forces, orders or [advance(name, "D") for name in blue], **settings), turns)
    return [(melee.t // 600, sorted(melee.attackers)) for melee in records(battle, "melee")]


def test_the_first_at_a_village_waits_for_a_friend_who_is_coming_up():
    village = ground(("village", AROUND_D))
    first, second = attacker(at=(-150, -200)), attacker("B", (200, -560))
    assert stormed(first, second, defender(), map=village)[0][1] == ["A", "B"]


def test_an_attacker_does_not_count_on_a_friend_who_cannot_reach_the_enemy():
    for y, closes in ((-200, True), (-550, False)):
        battle = staged(attacker(at=(-150, -200)), attacker("B", (150, y)), defender(men=4000))
        a, b, d = map(battle.armies.units.get, "ABD")
        a.intent = b.intent = Intent("advance", d.at)
        assert battle.field.tactics.should_close(a, d) == closes


def test_a_hopeless_attack_is_made_once():
    rolls = {("D", "combat"): [6], ("A", "morale"): [1]}
    forces = attacker(at=(0, -200), men=800), defender()
    assert stormed(*forces, turns=30, rolls=rolls) == [(7, ["A"])]


def test_horse_are_never_impatient_enough_to_charge_a_village():
    horse = attacker(at=(0, -500), arm="light_cavalry", men=1200)
    assert stormed(horse, defender(), map=ground(("village", AROUND_D))) == []


@pytest.mark.parametrize(("men", "fights"), [(1200, False), (2400, True)])
def test_an_attacker_who_only_brushes_the_enemy_draws_back_from_hopeless_odds(men, fights):
    battle = play(table([attacker(men=men), defender()], [advance("A", "D")], rules=AT_ONCE))
    assert bool(records(battle, "melee")) == fights
    assert fights or battle.armies.units["A"].y == pytest.approx(-200)


def test_horse_charge_a_square_at_bad_odds_only_after_an_hour():
    forces = [attacker(at=(0, -550), arm="light_cavalry"), defender(formation="square")]
    assert records(fight(forces, [advance("A", "D")], rules=AT_ONCE), "melee")[0].t == 7 * 600


@pytest.mark.parametrize("brigades", [1, 3])
def test_three_to_one_wins_in_the_open(brigades):
    blue = [
        unit(f"A{i}", "blue", (350 * (i - brigades // 2), -1600), men=7200 // brigades)
        for i in range(brigades)
    ]
    orders = [advance(force.name, (0, 0)) for force in blue]
    settings = {"rules": "chit-pull", "objectives": (Objective("Post", (0, 0), 1, "red"),)}
    results = [fight([*blue, defender()], orders, seed=s, **settings) for s in range(20)]
    assert sum(result.winner == "blue" for result in results) >= 16


def test_mirrored_brigades_are_even():
    forces = [unit("A", "blue", (0, -600)), unit("D", "red", (0, 600))]
    orders = [advance("A", "D"), advance("D", "A")]
    winners = Counter(
        fight(forces, orders, rules="chit-pull", seed=s, records=False).winner for s in range(80)
    )
    decided = winners["blue"] + winners["red"]
    assert decided >= 60
    assert near(winners["blue"], decided, 0.5)


# House rules


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ('table: {"even": [1/1, 1/1, 1/1, 1/1, 1/1, 1/1]}', "headed by odds such as 3:2"),
        ('table: {"2:2": [1/1, 1/1, 1/1, 1/1, 1/1, 1/1]}', "the same odds"),
        ('table: {"1:1": [1/1]}', "needs 6 results"),
        ('table: {"1:1": [DE, 1/1, 1/1, 1/1, 1/1, 1/1]}', "written like 1/2R"),
        ('table: {"1:1": [1R/1R, 1/1, 1/1, 1/1, 1/1, 1/1]}', "only one side"),
        ("morale: {shaken_at: 0.9}", "must not be more than breaks_at"),
    ],
)
def test_a_bad_house_rule_is_refused(tmp_path, change, complaint):
    path = tmp_path / "house.yaml"
    path.write_text(f"extends: chit-pull\ncombat:\n  {change}\n")
    with pytest.raises(InputError, match=complaint):
        load_rulebook(path)


@pytest.mark.parametrize(("formation", "charges"), [("line", True), ("square", False)])
def test_horse_take_poor_odds_at_once_against_foot_out_of_square(formation, charges):
    horse = attacker(at=(0, -400), arm="light_cavalry", men=900)
    battle = staged(horse, defender(formation=formation))
    assert battle.field.tactics.should_close(*map(battle.armies.units.get, "AD")) == charges


@pytest.mark.parametrize(
    ("kind", "y", "may"),
    [("village", -200, True), ("village", -100, False), ("woods", -200, False)],
)
def test_a_shaken_garrison_may_rally_behind_its_walls(kind, y, may):
    battle = staged(attacker(at=(0, y)), defender(), map=ground((kind, AROUND_D)))
    garrison = battle.armies.units["D"]
    garrison.status = "shaken"
    assert garrison.threat is not None
    assert battle.field.tactics.needs_rally(garrison) == may
