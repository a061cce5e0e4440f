"""Musketry and gunfire on a real field."""

from math import sqrt
from statistics import fmean

import pytest
from icepool import d6

from battlesim.core.protocols.outcomes import Fire, Loss
from battlesim.core.protocols.systems import Activation, CombatSystem
from tests.rules.volley_table import (
    A_FIRES,
    MISS,
    battery,
    blue,
    commanded,
    patch,
    red,
    rulings,
    scoring,
    wound,
)
from tests.support import advance, headquarters, order, play, records, table


def shoot(*forces, turns=1, orders=(), **more):
    """A fires, and nobody else does anything."""
    return play(table(forces, orders, rules=commanded(A_FIRES), **more), turns)


def shots(battle, purpose="volley"):
    """The dice and die range of each of A's fires, as the log words them."""
    return [text.split(": ")[1].rsplit(", hits")[0] for text in rulings(battle, "A", purpose)]


def test_it_follows_the_protocol():
    assert isinstance(table([blue(), red()]).field.tactics, CombatSystem)


def test_hits_from_several_firers_are_pooled_and_eleven_kill_seven():
    rolls = {
        ("A", "volley"): [[1, 1, 4, 5, 6, 6]],
        ("A2", "volley"): [[3, 3, 2, 1, 4, 5]],
        ("B", "casualties"): [[1, 1, 2, 4, 5, 5, 6, 6, 3, 3, 5]],
    }
    forces = [blue(at=(-60, 0)), blue("A2", (60, 0)), red()]
    battle = play(table(forces, rules=commanded(("A A2", {"fire": 1})), rolls=rolls))
    assert rulings(battle, "B", "casualties") == ["hits 11, figures lost 7 of 24"]
    assert battle.armies.units["B"].casualties == 233


def test_fire_is_simultaneous():
    rolls = {("A", "volley"): [3], ("B", "volley"): [[3] * 6]}
    battle = play(table([blue(), red()], rolls=rolls))
    assert [fire.hits for fire in records(battle, "fire")] == [18, 18]


@pytest.mark.parametrize(
    ("firer", "dice"),
    [
        ({"quality": "elite"}, 8),
        ({"quality": "good"}, 7),
        ({}, 6),
        ({"quality": "poor"}, 5),
        ({"quality": "militia"}, 4),
        ({"traits": frozenset({"levy"})}, 5),
        ({"arm": "heavy_cavalry", "quality": "elite"}, 4),
        ({"arm": "mixed", "men": 2400, "horse": 800}, 16),
        ({"men": 2400}, 18),
        ({"men": 2400, "formation": "column"}, 6),
        ({"men": 2400, "formation": "column", "arm": "light_infantry"}, 9),
        ({"men": 2400, "formation": "column", "traits": frozenset({"skirmishers"})}, 9),
        ({"men": 3200, "formation": "square"}, 6),
        ({"men": 3200, "formation": "open_order"}, 18),
    ],
)
def test_a_die_is_rolled_for_each_volley_group(firer, dice):
    (roll,) = records(shoot(blue(**firer), red()), "roll", purpose="volley")
    assert len(roll.dice) == dice


def test_a_weak_group_fires_at_one_less():
    rolls = {("A", "volley"): [[3] * 6]}
    battle = wound(table([blue(), red()], rules=commanded(A_FIRES), rolls=rolls), "A", 2)
    assert records(play(battle), "fire")[0].hits == 15


def test_stragglers_make_a_unit_smaller_and_quality_is_read_afresh():
    battle = shoot(blue(), red(men=8000))
    firer = battle.armies.units["A"]
    firer.stragglers, firer.men, firer.quality = 400, 400, "militia"
    assert shots(play(battle))[1].startswith("dice 2,")


@pytest.mark.parametrize(
    ("firer", "target", "expected"),
    [
        ({}, {"at": (0, 400)}, "3"),
        ({}, {"at": (0, 200)}, "5 (3, short range +1, first volley +1)"),
        ({"arm": "light_cavalry"}, {"at": (0, 200)}, "4 (3, short range +1)"),
        ({"traits": frozenset({"rifles"})}, {"at": (0, 600)}, "3"),
        ({"traits": frozenset({"rifles"})}, {}, "5 (3, short range +1, first volley +1)"),
        ({}, {"formation": "open_order"}, "2 (3, dispersed target -1)"),
        ({}, {"arm": "foot_artillery", "guns": 8}, "2 (3, dispersed target -1)"),
        ({}, {"arm": "light_cavalry"}, "2 (3, mounted target -1)"),
        ({}, {"arm": "mixed", "horse": 600}, "2 (3, mounted target -1)"),
        ({}, {"formation": "column"}, "3"),
    ],
)
def test_the_die_range_of_small_arms(firer, target, expected):
    (shot,) = shots(shoot(blue(**firer), red(**target)))
    assert shot.split("die range ")[1] == expected


def test_muskets_do_not_carry_beyond_long_range():
    assert not records(shoot(blue(), red(at=(0, 410))), "fire")


@pytest.mark.parametrize(
    ("cover", "musketry", "gunfire"),
    [("woods", -1, -1), ("village", -2, -2), ("wall", -2, -1), ("earthwork", -2, -2)],
)
def test_cover(cover, musketry, gunfire):
    battle = shoot(blue(guns=8), red(), map=patch(cover, 300))
    assert shots(battle) == [f"dice 6, die range {3 + musketry} (3, {cover} {musketry})"]
    assert shots(battle, "gunfire") == [f"dice 2, die range {5 + gunfire} (5, {cover} {gunfire})"]


def test_the_first_volley_comes_once_and_smoke_follows_it():
    battle = shoot(blue(), red(at=(0, 200), men=8000), turns=2)
    assert shots(battle) == [
        "dice 6, die range 5 (3, short range +1, first volley +1)",
        "dice 6, die range 3 (3, short range +1, smoke -1)",
    ]


def test_a_first_volley_at_long_range_is_wasted_and_moving_leaves_the_smoke_behind():
    battle = shoot(blue(), red(men=8000))
    battle.armies.units["A"].y = 100
    assert shots(play(battle))[1] == "dice 6, die range 4 (3, short range +1)"


def test_foot_hold_their_fire_only_while_attackers_come_on_at_long_range():
    def opens(*moves):
        """The turn of A's first volley, and whether it has the bonus, if B moves in these turns."""
        battle = shoot(blue(), red(men=8000), orders=[advance("B", (0, 0))], turns=0)
        attacker = battle.armies.units["B"]
        for turn, y in enumerate(moves, 1):
            if y != attacker.y:
                attacker.y, attacker.moved_in = y, turn
            play(battle)
        return records(battle, "fire", unit="A")[0].t // 600, "first volley" in shots(battle)[0]

    assert opens(380, 280, 180) == (3, True)
    assert opens(380, 380, 180) == (2, False)


def test_troops_who_could_hit_nothing_wait_for_the_smoke_to_clear():
    battle = shoot(blue(), red(men=8000), map=patch("village", 300), turns=3)
    assert [fire.t for fire in records(battle, "fire")] == [600, 1800]


def test_infantry_in_a_marsh_is_disordered():
    assert shots(shoot(blue(), red(), map=patch("marsh", 0))) == [
        "dice 6, die range 2 (3, disordered -1)"
    ]


def test_engineers_at_work_are_a_dispersed_target():
    battle = shoot(blue(), red(arm="engineers"), orders=[order("B", "bridge", (0, 300))])
    assert shots(battle) == ["dice 6, die range 2 (3, dispersed target -1)"]


@pytest.mark.parametrize(("start", "fires"), [(350, True), (360, False)])
def test_nobody_fires_after_more_than_half_a_move(start, fires):
    forces = [blue(formation="line"), red(at=(0, start))]
    battle = play(table(forces, [advance("A", (0, start))]))
    assert bool(records(battle, "fire", unit="A")) == fires


@pytest.mark.parametrize("stands", [True, False])
def test_horse_who_ride_across_a_front_are_a_crossing_target_for_those_who_stand(stands):
    forces = [blue(), red(at=(-450, 300), arm="light_cavalry", men=60, formation="column")]
    battle = table(forces, rules=commanded(A_FIRES))
    firer, horse = play(battle).armies.units["A"], battle.armies.units["B"]
    horse.x, horse.moved_in = 450, 2
    if not stands:
        firer.moved_in = 2
    crossing = ["dice 6, die range 1 (3, crossing target -1, mounted target -1)"]
    assert shots(play(battle)) == (crossing if stands else [])


def test_a_gun_that_rolls_3_at_range_5_hits_the_first_line_three_times_and_the_second_once():
    forces = battery(), red(at=(0, 720)), red("B2", (0, 800))
    battle = shoot(*forces, rolls={("A", "gunfire"): [[3]]})
    assert shots(battle, "gunfire") == ["dice 1, die range 5 (4, bounce through +1)"]
    hits = {roll.actor: len(roll.dice) for roll in records(battle, "roll", purpose="casualties")}
    assert hits == {"B": 3, "B2": 1}


@pytest.mark.parametrize("at", [(0, 830), (130, 760)])
def test_shot_does_not_bounce_to_a_unit_too_far_back_or_out_of_the_line_of_fire(at):
    battle = shoot(battery(), red(at=(0, 720)), red("B2", at))
    assert shots(battle, "gunfire") == ["dice 1, die range 4"]


def test_shot_bounces_through_a_brigade_column():
    column = red(at=(0, 720), men=2400, formation="column")
    battle = shoot(battery(), column, rolls={("A", "gunfire"): [[5]]})
    assert shots(battle, "gunfire") == ["dice 1, die range 6 (4, column +1, bounce through +1)"]
    assert rulings(battle, "B", "casualties")[0].startswith("hits 7,")


@pytest.mark.parametrize(
    ("guns", "target", "expected"),
    [
        ({}, {}, "dice 1, die range 4"),
        ({}, {"at": (0, 300)}, "dice 2, die range 5"),
        ({}, {"at": (0, 1200)}, "dice 1, die range 3"),
        ({"guns": 24}, {}, "dice 3, die range 4"),
        ({"arm": "horse_artillery"}, {}, "dice 1, die range 3"),
        ({"traits": frozenset({"heavy_guns"})}, {"at": (0, 1500)}, "dice 1, die range 3"),
        ({}, {"formation": "column"}, "dice 1, die range 5 (4, column +1)"),
        ({}, {"formation": "square"}, "dice 1, die range 5 (4, square +1)"),
        ({}, {"facing": 90}, "dice 1, die range 5 (4, enfilade +1)"),
        ({"formation": "march_column"}, {}, None),
        ({}, {"at": (0, 1210)}, None),
    ],
)
def test_the_dice_and_die_range_of_guns(guns, target, expected):
    battle = shoot(battery(**guns), red(**{"at": (0, 720), **target}))
    assert shots(battle, "gunfire") == ([expected] if expected else [])


@pytest.mark.parametrize(("lost", "hits"), [(0, [4]), (1, [0]), (2, [0]), (3, [])])
def test_a_reduced_crew_fires_at_one_less_and_under_half_not_at_all(lost, hits):
    forces, rolls = [battery(), red(at=(0, 720))], {("A", "gunfire"): [[4]]}
    battle = wound(table(forces, rules=commanded(A_FIRES), rolls=rolls), "A", lost)
    assert [fire.hits for fire in records(play(battle), "fire")] == hits


@pytest.mark.parametrize(("dice", "falls"), [([6, 1, 6, 6], True), ([6, 1, 6, 5], False)])
def test_a_triple_six_hits_the_general(dice, falls):
    rolls = {("A", "volley"): [scoring(4, 6)], ("B", "casualties"): [dice]}
    forces = [blue(), red(), headquarters("red HQ", "red", (0, 400))]
    battle = table(forces, rules=commanded(A_FIRES), rolls=rolls)
    target = battle.armies.units["B"]
    target.general = target.command
    assert len(records(play(battle), "leader_fell")) == falls


def test_two_half_shares_are_one_first_volley():
    half = ("A", {"fire": 0.5})
    battle = play(table([blue(), red(at=(0, 200), men=8000)], rules=commanded(half, half)))
    assert shots(battle) == ["dice 3, die range 5 (3, short range +1, first volley +1)"] * 2


def test_troops_charged_out_of_turn_spend_that_turns_fire_on_the_charge():
    charge = ("B", {"move": 1, "fire": 1, "close": True})
    forces = [blue(), red(at=(0, 250), men=4800)]
    rolls = {("A", "volley"): [MISS]}
    battle = table(forces, [advance("B", (0, 0))], rules=commanded(charge, A_FIRES), rolls=rolls)
    assert [fire.metres for fire in records(play(battle), "fire", unit="A")] == [40]


SAMPLES = 4000


def sample(firer, target, share=1.0):
    """The hits and figures lost in many first fires, none of which is applied."""
    battle = play(table([firer, target], rules=commanded(), records=False))
    activation = Activation([battle.armies.units["A"]], fire=share)
    hits, lost = [], []
    for _ in range(SAMPLES):
        outcomes = battle.field.tactics.fight(activation)
        hits.append(sum(o.hits for o in outcomes if isinstance(o, Fire)))
        lost.append(round(sum(o.men for o in outcomes if isinstance(o, Loss)) * 24 / 800))
    return hits, lost


def assert_drawn_from(drawn, exact):
    """The mean is within 4 standard errors, and the distribution within the DKW bound for 1e-4."""
    assert abs(fmean(drawn) - float(exact.mean())) < 4 * float(exact.sd()) / sqrt(SAMPLES)
    for value in exact:
        share = sum(x <= value for x in drawn) / SAMPLES
        assert abs(share - float(exact.probability("<=", value))) < sqrt(4.96 / SAMPLES)


def die_at(die_range):
    return d6.map(lambda pips: pips if pips <= die_range else 0)


def figures_lost(hits):
    groups, rest = divmod(hits, 8)
    lost = groups @ d6.pool(8).unique().size()
    return lost + d6.pool(rest).unique().size() if rest else lost


@pytest.mark.parametrize(("metres", "die_range"), [(300, 3), (200, 5)])
def test_a_battalions_volley_has_icepools_odds(metres, die_range):
    hits, lost = sample(blue(), red(at=(0, metres), men=2400))
    exact = 6 @ die_at(die_range)
    assert_drawn_from(hits, exact)
    assert_drawn_from(lost, exact.map(figures_lost))


def test_a_share_of_fire_scales_the_dice_and_its_fraction_is_diced():
    hits, _ = sample(blue(), red(), share=0.25)
    assert_drawn_from(hits, (1 + (d6 > 3)) @ die_at(3))


def test_four_guns_are_half_a_model():
    hits, _ = sample(battery(guns=4), red(at=(0, 720)))
    assert_drawn_from(hits, (0 + (d6 > 3)) @ die_at(4))
