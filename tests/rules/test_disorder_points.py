"""Fire, close combat and rallying by disorder points, as short stories on a real field."""

from dataclasses import replace
from math import sqrt

import pytest
from icepool import Die, d6

from battlesim.core.errors import InputError
from battlesim.core.protocols.systems import Activation
from battlesim.rules.combat.disorder_points.odds import chance_of_more_hits
from tests.support import (
    advance,
    fight,
    ground,
    load_rulebook,
    order,
    play,
    records,
    rulebook,
    table,
    unit,
    with_numbers,
)

LIGHT = {"arm": "light_cavalry", "men": 1200}
HEAVY = {"arm": "heavy_cavalry", "men": 1200}
GUNS = {"arm": "foot_artillery", "men": 480, "guns": 24}
HIT = (d6 >= 4).if_else(1, 0)
TRIALS = 3000


def box(kind, south, north, *more):
    corners = f"-500 {south}, 500 {south}, 500 {north}, -500 {north}, -500 {south}"
    return ground((kind, f"POLYGON(({corners}))", *more))


class Duel:
    """A at the origin faces B, `apart` metres to the north. The test takes the players' part."""

    def __init__(self, a=None, b=None, apart=40, others=(), rules="simplicity", **more):
        forces = [
            unit("A", "blue", (0, 0), **{"facing": 0, **(a or {})}),
            unit("B", "red", (0, apart), **{"facing": 180, **(b or {})}),
        ]
        self.battle = table([*forces, *others], rules=rules, break_point=1, **more)
        self.battle.play_until(0)
        self.units = self.battle.armies.units
        self.a, self.b = self.units["A"], self.units["B"]
        self.system = self.battle.field.tactics
        self.apply = self.battle.umpire.apply

    def points(self, who):
        return self.system._roster[who].points

    def disorder(self, who, points):
        self.apply(self.system._roster.disorder(who, points, "musketry"))
        return self

    def fire(self, share=1):
        self.apply(self.system.fight(Activation([self.a], fire=share)))
        return self

    def charge(self, *attackers):
        attackers = attackers or [self.a]
        for attacker in attackers:
            attacker.assaulting = self.b if attacker.side == "blue" else self.a
        self.apply(self.system.melee(Activation(attackers, melee=True)))
        return self

    def dice(self, actor, purpose):
        rolls = records(self.battle, "roll", actor=actor, purpose=purpose)
        return sum(len(roll.dice) for roll in rolls)

    @property
    def winner(self):
        (melee,) = records(self.battle, "melee")
        return melee.winner


def house_rules(tmp_path, text):
    path = tmp_path / "house.yaml"
    path.write_text(f"extends: simplicity\n{text}\n")
    return load_rulebook(path)


def close_to(count, chance):
    """Within four standard errors."""
    return abs(count / TRIALS - chance) < 4 * sqrt(chance * (1 - chance) / TRIALS)


# Fire


@pytest.mark.parametrize(
    ("firer", "target", "hits"),
    [
        ({}, {}, 2),
        ({"traits": frozenset({"skirmishers"})}, {}, 3),
        ({"arm": "light_infantry"}, {}, 3),
        ({"traits": frozenset({"ancien_regime"})}, {}, 1),
        ({"arm": "engineers"}, {}, 1),
        ({}, GUNS, 1),
        ({}, {**GUNS, "formation": "march_column"}, 2),
        ({}, {"formation": "open_order"}, 1),
        ({"traits": frozenset({"ancien_regime"})}, GUNS, 1),
        ({"traits": frozenset({"skirmishers"})}, GUNS, 2),
    ],
)
def test_four_dice_hit_on_four_with_the_articles_modifiers(firer, target, hits):
    duel = Duel(firer, target, 300, rolls={("A", "skirmishing"): [[2, 3, 4, 5]]}).fire()
    assert [fire.hits for fire in records(duel.battle, "fire")] == [hits]


@pytest.mark.parametrize(("hits", "needed"), [(1, 5), (2, 4), (3, 3), (4, 2)])
def test_more_hits_make_a_disorder_point_likelier(hits, needed):
    for roll, points in ((needed, 1), (needed - 1, 0)):
        rolls = {("A", "skirmishing"): [[6] * hits + [1] * (4 - hits)], ("B", "disorder"): [roll]}
        duel = Duel(apart=300, rolls=rolls).fire()
        assert (duel.points(duel.b), duel.b.casualties) == (points, 600 * points)


@pytest.mark.parametrize("cover", [False, True])
def test_fire_disorders_at_the_exact_odds_and_cover_saves_each_hit_on_four(cover):
    hit = HIT * HIT if cover else HIT
    exact = (4 @ hit).map(lambda hits: d6 >= 6 - hits if hits else Die([False])).probability(True)
    duel = Duel(apart=300, records=False, **({"map": box("village", 280, 500)} if cover else {}))
    count = 0
    for _ in range(TRIALS):
        duel.system.fight(Activation([duel.a], fire=1))
        count += duel.points(duel.b)
        duel.system._roster[duel.b].points = 0
    assert close_to(count, float(exact))


@pytest.mark.parametrize(
    ("firer", "reach"),
    [
        ({}, 320),
        ({"traits": frozenset({"rifles"})}, 400),
        ({**GUNS, "arm": "horse_artillery"}, 1000),
        (GUNS, 1200),
        ({**GUNS, "traits": frozenset({"heavy_guns"})}, 1400),
    ],
)
def test_each_weapon_has_its_range(firer, reach):
    assert records(Duel(firer, apart=reach).fire().battle, "fire")
    assert not records(Duel(firer, apart=reach + 5).fire().battle, "fire")


@pytest.mark.parametrize("firer", [LIGHT, {**GUNS, "formation": "march_column"}])
def test_horse_and_limbered_guns_do_not_fire(firer):
    assert not records(Duel(firer, apart=200).fire().battle, "fire")


def test_more_than_half_a_move_leaves_no_time_to_fire():
    for moved, dice in ((0.5, 4), (0.6, 0)):
        duel = Duel(apart=300)
        duel.a.moved = moved
        assert duel.fire().dice("A", "skirmishing") == dice


def test_when_both_sides_act_at_once_a_close_combat_includes_its_volleys():
    rules = rulebook("simplicity", command="corsican-ogre")
    duel = Duel({"men": 7200}, apart=200, rules=rules, orders=[advance("A", "B")])
    assert records(play(duel.battle), "melee")
    assert not records(duel.battle, "fire")


def test_dice_go_by_size_and_share_and_a_brigades_own_guns_add_theirs():
    duel = Duel({"men": 7200, "guns": 6}, apart=300).fire(share=2)
    assert (duel.dice("A", "skirmishing"), duel.dice("A", "gunfire")) == (24, 2)
    assert (duel.a.cartridges, duel.a.shot) == (10, 38)


@pytest.mark.parametrize("troops", [{"men": 7200, "guns": 6}, {"men": 600}, GUNS | {"guns": 6}])
def test_with_size_switched_off_every_unit_is_a_standard_one(troops):
    alike = with_numbers(rulebook("simplicity"), "combat", by_size=False)
    duel = Duel(troops, apart=300, rules=alike).fire()
    assert duel.dice("A", "skirmishing") + duel.dice("A", "gunfire") == 4
    assert duel.disorder(duel.a, 3).a.status == "shaken"
    assert duel.disorder(duel.a, 1).a.status == "destroyed"


def test_a_large_unit_fires_as_so_many_standard_ones():
    rolls = {("A", "skirmishing"): [6], ("B", "disorder"): [[2, 2, 1]]}
    duel = Duel({"men": 7200}, apart=300, rolls=rolls).fire()
    assert duel.points(duel.b) == 2


# Disorder


@pytest.mark.parametrize(
    ("troops", "shaken", "removed"),
    [
        ({}, 2, 4),
        ({"quality": "elite"}, 3, 5),
        ({"quality": "militia"}, 1, 3),
        ({"traits": frozenset({"levy"})}, 1, 3),
        ({"men": 7200}, 6, 12),
        ({**GUNS, "guns": 12}, 1, 2),
    ],
)
def test_points_shake_a_unit_and_then_remove_it_with_all_its_men(troops, shaken, removed):
    duel = Duel(b=troops, apart=3000)
    for points in range(1, removed + 1):
        duel.disorder(duel.b, 1)
        status = "destroyed" if points == removed else "shaken" if points >= shaken else "steady"
        assert duel.b.status == status
        assert duel.b.casualties == round(duel.b.start_men * points / removed)


@pytest.mark.parametrize(("lucky", "status"), [(True, "shaken"), (False, "destroyed")])
def test_a_fraction_of_endurance_is_diced(lucky, status):
    duel = Duel(b={"men": 1500}, rolls={("B", "endurance"): [lucky]})
    assert duel.disorder(duel.b, 2).b.status == status


def test_the_die_modifier_for_elite_troops_is_a_setting(tmp_path):
    weighed = house_rules(tmp_path, "combat: {troops: {elite: {roll: -1}}}")
    for rules, points in (("simplicity", 1), (weighed, 0)):
        rolls = {("A", "skirmishing"): [6], ("B", "disorder"): [2]}
        duel = Duel(b={"quality": "elite"}, apart=300, rules=rules, rolls=rolls).fire()
        assert duel.points(duel.b) == points


# Close combat


@pytest.mark.parametrize(
    ("a", "b", "more", "dice"),
    [
        (LIGHT, LIGHT, {}, (4, 4)),
        ({}, {}, {}, (4, 6)),
        ({"quality": "elite"}, {}, {}, (6, 4)),
        ({"quality": "militia"}, {}, {}, (4, 6)),
        (HEAVY, LIGHT, {}, (6, 4)),
        (LIGHT, HEAVY, {}, (4, 6)),
        (LIGHT, {**LIGHT, "facing": 0}, {}, (8, 4)),
        ({}, {"formation": "open_order"}, {}, (6, 6)),
        ({}, {"formation": "march_column"}, {}, (8, 6)),
        ({}, GUNS, {}, (4, 4)),
        ({"men": 7200}, {"men": 1200}, {}, (12, 3)),
        ({"men": 300}, {"men": 100}, {}, (4, 2)),
        ({"arm": "mixed", "horse": 1200}, {}, {}, (6, 6)),
        ({}, {}, {"map": box("village", 20, 300)}, (4, 8)),
        ({}, {}, {"map": box("marsh", -100, 20)}, (4, 8)),
        ({}, {}, {"map": box("hill", -150, 250, "Hill", 30)}, (4, 8)),
    ],
)
def test_each_advantage_adds_its_dice(a, b, more, dice):
    duel = Duel(a, b, **more).charge()
    assert (duel.dice("A", "close combat"), duel.dice("B", "close combat")) == dice


def test_a_flank_attack_has_four_dice_more():
    flanker = unit("C", "blue", (184, 1000), **LIGHT, facing=270)
    duel = Duel(b=LIGHT, apart=1000, others=[flanker])
    assert duel.charge(duel.units["C"]).dice("C", "close combat") == 8


def test_fewer_points_are_an_advantage_or_by_a_setting_points_cost_dice(tmp_path):
    weighed = house_rules(tmp_path, "combat: {close_combat: {dice_less_points: true}}")
    for rules, dice in (("simplicity", (6, 4)), (weighed, (3, 2))):
        duel = Duel(rules=rules)
        duel.disorder(duel.a, 1).disorder(duel.b, 2).charge()
        assert (duel.dice("A", "close combat"), duel.dice("B", "close combat")) == dice


def test_the_exact_odds():
    assert (4 @ HIT > 4 @ HIT).probability(True) * 256 == 93
    assert (4 @ HIT > 6 @ HIT).probability(True) * 64 == 11
    assert chance_of_more_hits(4, 0.5, 4, 0.5) == 93 / 256
    assert chance_of_more_hits(4, 0.5, 6, 0.5) == 11 / 64


@pytest.mark.parametrize(
    ("a", "b", "exact"),
    [
        (LIGHT, LIGHT, 4 @ HIT > 4 @ HIT),
        ({}, {}, 4 @ HIT > 6 @ HIT),
        (LIGHT, {"formation": "line"}, 4 @ HIT > 4 @ (HIT * HIT)),
        (LIGHT, {"formation": "square"}, 4 @ (HIT * HIT) > 4 @ HIT),
        (LIGHT, {**LIGHT, "facing": 0}, 8 @ HIT > 4 @ HIT),
    ],
    ids=["four on four", "four on six", "horse on a line", "horse on a square", "from the rear"],
)
def test_close_combats_are_won_at_the_exact_odds(a, b, exact):
    duel, chance = Duel(a, b, records=False), float(exact.probability(True))
    assert duel.system._odds.chance(duel.a, duel.b) == pytest.approx(chance)
    duel.a.assaulting, wins = duel.b, 0
    for _ in range(TRIALS):
        wins += duel.system.melee(Activation([duel.a], melee=True))[0].winner == "attackers"
        duel.system._roster[duel.a].points = duel.system._roster[duel.b].points = 0
    assert close_to(wins, chance)


def test_foot_among_houses_or_with_horse_of_their_own_do_not_reroll():
    rolls = {("A", "close combat"): [6], ("B", "close combat"): [6]}
    village = Duel(LIGHT, map=box("village", 20, 300), rolls=rolls).charge()
    assert (village.dice("A", "reroll"), village.dice("B", "reroll")) == (4, 0)
    mixed = Duel(LIGHT, {"arm": "mixed", "horse": 600}, rolls=rolls).charge()
    assert (mixed.dice("A", "reroll"), mixed.dice("B", "reroll")) == (0, 0)


def test_a_tie_goes_to_the_defender_and_the_loser_takes_two_points_and_falls_back():
    rolls = {("A", "close combat"): [[6, 6, 1, 1]], ("B", "close combat"): [[4, 4, 3, 3, 3, 3]]}
    duel = Duel(rolls=rolls).charge()
    assert duel.winner == "defenders"
    assert (duel.points(duel.a), duel.points(duel.b)) == (2, 0)
    assert (duel.a.y, duel.a.status) == (pytest.approx(-320), "shaken")


def test_a_tie_between_two_who_both_charged_is_fought_once_and_parts_them():
    duel = Duel(rolls={("A", "close combat"): [6], ("B", "close combat"): [6]})
    assert duel.charge(duel.a, duel.b).winner == "neither"
    assert duel.b.y - duel.a.y == pytest.approx(280)
    assert duel.a.casualties == duel.b.casualties == 0


BEATEN = {("A", "close combat"): [6], ("B", "close combat"): [1]}


@pytest.mark.parametrize(
    ("friend_at", "more", "points", "status"),
    [
        ((0, 200), {}, 3, "shaken"),
        ((400, 200), {}, 2, "shaken"),
        ((0, 450), {}, 2, "shaken"),
        ((400, 200), {"map": box("woods", 250, 600)}, 2, "shaken"),
        ((0, 200), {"map": box("woods", 250, 600)}, 0, "destroyed"),
    ],
)
def test_falling_back_through_friends_costs_a_point_or_in_bad_ground_the_unit(
    friend_at, more, points, status
):
    friend = unit("C", "red", friend_at, facing=180)
    duel = Duel(others=[friend], rolls=BEATEN, **more).charge()
    assert (duel.points(duel.b), duel.b.status) == (points, status)
    assert duel.units["C"].casualties == 0


def test_a_loser_with_no_way_back_is_destroyed():
    cove = "POLYGON((-900 20, -15 20, -15 50, 15 50, 15 20, 900 20, 900 900, -900 900, -900 20))"
    duel = Duel(rolls=BEATEN, map=ground(("lake", cove))).charge()
    assert records(duel.battle, "status", unit="B")[0].cause == "no way to fall back"


def test_two_attackers_add_their_hits_against_one_roll_of_the_defenders():
    rolls = {
        ("A", "close combat"): [[6, 6, 1, 1]],
        ("C", "close combat"): [[6, 6, 1, 1]],
        ("B", "close combat"): [[6, 6, 6, 1, 1, 1]],
    }
    duel = Duel(others=[unit("C", "blue", (140, 0), facing=0)], rolls=rolls)
    assert duel.charge(duel.a, duel.units["C"]).winner == "attackers"
    assert duel.points(duel.b) == 2


@pytest.mark.parametrize(
    ("winner", "loser", "points"),
    [(7200, 7200, 6), (2400, 7200, 2), (7200, 2400, 2), (2400, 1200, 2), (1200, 1200, 1)],
)
def test_the_points_of_a_defeat_go_by_size(winner, loser, points):
    duel = Duel({"men": winner}, {"men": loser}, rolls=BEATEN).charge()
    assert duel.points(duel.b) == points


def test_a_handful_of_men_can_beat_another():
    assert Duel({"men": 30}, {"men": 10}, rolls=BEATEN).charge().b.status == "destroyed"


def test_enemies_who_touch_without_an_attack_are_parted():
    duel = Duel()
    duel.a.moved_in = 0
    duel.apply(duel.system.melee(Activation([duel.b], melee=True)))
    assert (duel.a.y, duel.b.y) == (pytest.approx(-120), 40)
    assert not records(duel.battle, "melee")


# Rallying


def test_a_rally_removes_two_thirds_of_a_point_on_average_and_brings_nobody_back():
    removed = []
    for roll in range(1, 7):
        duel = Duel(apart=1200, rolls={("A", "rally"): [roll]})
        duel.disorder(duel.a, 3).apply(duel.system.rally([duel.a]))
        removed.append(3 - duel.points(duel.a))
        assert (duel.a.status, duel.a.men) == ("steady" if roll == 6 else "shaken", 600)
    assert removed == [0, 0, 0, 1, 1, 2]
    assert Die(removed).mean() * 3 == 2


def test_no_rally_within_thirty_centimetres_or_after_fighting():
    near, fired = (
        Duel(apart=1195),
        Duel({"guns": 6, "traits": frozenset({"heavy_guns"})}, apart=1300),
    )
    for duel in (near, fired):
        duel.disorder(duel.a, 1)
    assert fired.system.needs_rally(fired.a)
    assert not fired.fire().system.needs_rally(fired.a)
    assert not near.system.needs_rally(near.a)


def test_under_a_command_system_with_no_rallies_each_army_rallies_one_unit_a_turn():
    rules = rulebook("simplicity", command="corsican-ogre")
    duel = Duel(apart=3000, others=[unit("C", "blue", (500, 0))], rules=rules)
    play(duel.disorder(duel.a, 1).disorder(duel.units["C"], 3).battle)
    assert [roll.actor for roll in records(duel.battle, "roll", purpose="rally")] == ["C"]


# Movement and tactics


def moved(a, do="advance", to=20_000, **more):
    duel = Duel(a, orders=[order("A", do, (0, to))], **{"apart": 50_000, **more})
    return play(duel.battle).armies.units["A"]


def test_cavalry_move_twenty_centimetres_and_foot_at_half_speed_in_woods():
    assert moved({**LIGHT, "formation": "line"}).y == pytest.approx(800)
    in_woods = moved({"formation": "line"}, to=450, map=box("woods", -1000, 1000))
    assert in_woods.y == pytest.approx(moved({"formation": "line"}).y / 2, abs=1)


def test_no_road_move_within_twenty_centimetres_of_the_enemy():
    for metres, on_the_road in ((810, True), (790, False)):
        watcher = unit("C", "red", (0, -metres), facing=0)
        assert (moved({}, "march", others=[watcher]).formation == "march_column") is on_the_road


def test_a_square_does_not_move_unless_creeping_squares_are_set(tmp_path):
    creeping = house_rules(tmp_path, "movement: {rates: {foot: {square: 2.5}}}")
    for rules, metres in (("simplicity", 0), (creeping, 100)):
        horse = unit("C", "red", (0, -250), **LIGHT)
        square = moved({"formation": "square"}, "march", others=[horse], rules=rules)
        assert (square.formation, square.y) == ("square", pytest.approx(metres))


def test_foot_skirmish_until_the_enemy_is_the_more_disordered():
    duel = Duel(apart=272)
    assert not duel.system.should_close(duel.a, duel.b)
    assert duel.disorder(duel.b, 1).system.should_close(duel.a, duel.b)


def test_horse_ride_down_a_line_but_keep_out_of_a_squares_musketry():
    line = Duel(LIGHT, apart=700)
    assert line.system.should_close(line.a, line.b)
    duel = Duel(LIGHT, {"formation": "square"}, 300, orders=[advance("A", (0, 300))])
    play(duel.battle, 8)
    assert not records(duel.battle, "melee")
    assert len(records(duel.battle, "fire")) == 1


def test_matched_horse_lose_patience_and_charge():
    forces = [unit("A", "blue", (0, 0), **LIGHT), unit("B", "red", (0, 400), **LIGHT)]
    result = fight(forces, [advance("A", "B")], rules=rulebook("simplicity", "corsican-ogre"))
    assert records(result, "melee")[0].t == 4 * 600


def test_horse_with_friends_at_hand_charge_at_once():
    three = [unit(f"A{x}", "blue", (x, 0), **LIGHT) for x in (-350, 0, 350)]
    orders = [advance(force.name, "B") for force in three]
    forces = [*three, unit("B", "red", (0, 400), **LIGHT)]
    first = records(fight(forces, orders, rules=rulebook("simplicity", "corsican-ogre")), "melee")[
        0
    ]
    assert first.t == 600


def test_three_to_one_wins_as_three_units_and_as_one():
    three = [unit(f"A{x}", "blue", (x, 0)) for x in (-350, 0, 350)]
    for attackers in (three, [replace(three[1], men=7200)]):
        forces = [*attackers, unit("B", "red", (0, 1600))]
        orders = [advance(attacker.name, (0, 1600)) for attacker in attackers]
        results = [fight(forces, orders, rules="simplicity", seed=seed) for seed in range(20)]
        assert sum(result.winner == "blue" for result in results) >= 16


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("combat: {fire: {dice: 6}}", "a score for each of 1 to 6 hits"),
        ("combat: {close_combat: {contact: 6}}", "200 m or less"),
        ("combat: {removed_at: 1}", "militia.points must be less than removed_at"),
        ("combat: {rally: {removes: [1]}}", "removes"),
        ("command: {table: {good: [60, 70, 180]}}", "100"),
    ],
)
def test_unplayable_house_rules_are_refused(tmp_path, text, complaint):
    with pytest.raises(InputError, match=complaint):
        house_rules(tmp_path, text)
