"""Assaults and charges under `cohesion`. Two fights that are compared share their seeds."""

from functools import cache
from math import dist, inf

import pytest

from battlesim.core.units import Intent
from battlesim.rules.combat.cohesion.contest import Contests
from battlesim.rules.combat.cohesion.state import face_shown
from tests.rules.cohesion_table import (
    COVERS,
    POST,
    blue,
    changed,
    clearly_more,
    fought,
    red,
    shake,
    staged,
    statuses,
    vigour,
)
from tests.support import advance, ground, order, play, records

SEEDS = range(60)
HEADLONG = changed(
    "assault", changed("horse", least_wanted=0), wanted=0, reluctance=0, counter_metres=0
)
"""Attackers go in at once, whatever the odds, and defenders wait for them."""
NO_LUCK = changed("nerve", HEADLONG, luck=0)
STRONG = blue(men=3600, quality="good", formation="column")
HORSE = blue(at=(0, -300), arm="heavy_cavalry", men=1200)
PIN = blue("Pin", (0, -50), men=300)
"""It keeps the defender facing his front."""


@cache
def assaults(attacker, *others, feature=None):
    """`attacker` goes for Z, once for each seed."""
    settings = {"rules": HEADLONG, "turns": 1, "map": ground(*filter(None, [feature]))}
    orders = [advance("A", "Z")]
    results = [fought([attacker, *others], orders, seed=seed, **settings) for seed in SEEDS]
    assert all(records(result, "melee") for result in results)
    return results


def carried(*forces, **more):
    """The seeds in which the first assault is won."""
    results = assaults(*forces, **more)
    return {each.seed for each in results if records(each, "melee")[0].winner == "attackers"}


@pytest.mark.parametrize(
    ("key", "worse", "better"),
    [
        ("men", 1600, 6000),
        ("quality", "poor", "elite"),
        ("fatigue", "exhausted", "fresh"),
        ("effectiveness", 0.7, 1.4),
    ],
)
def test_more_men_better_troops_and_rest_help_both_in_attack_and_in_defence(key, worse, better):
    def attacking(value):
        return carried(blue(**{"men": 3600, "quality": "good", key: value}), red())

    def against(value):
        return carried(STRONG, red(**{key: value}))

    assert clearly_more(attacking(better), attacking(worse))
    assert clearly_more(against(worse), against(better))


@pytest.mark.parametrize("cover", ["village", "wall", "earthwork"])
def test_cover_helps_the_defender(cover):
    weak = red(men=1600)
    assert clearly_more(carried(STRONG, weak), carried(STRONG, weak, feature=COVERS[cover]))


def test_it_is_harder_to_attack_up_a_hill_than_down_it():
    def hill(y):
        corners = f"-2000 {y - 600}, 2000 {y - 600}, 2000 {y + 600}, -2000 {y + 600}"
        return "hill", f"POLYGON (({corners}, -2000 {y - 600}))", "Hill", 50

    down, up = (carried(STRONG, red(), feature=hill(y)) for y in (-450, 350))
    assert clearly_more(down, up)


@pytest.mark.parametrize(
    ("at", "facing"), [((250, 0), 270), ((0, 100), 180)], ids=["flank", "rear"]
)
def test_an_attack_on_the_flank_or_the_rear_tells(at, facing):
    second_front = carried(blue(at=at, facing=facing), red(), PIN)
    assert clearly_more(second_front, carried(blue(), red()))


def test_a_neighbour_takes_a_share_in_the_defence():
    alone = red(men=1200)
    assert clearly_more(carried(STRONG, alone), carried(STRONG, alone, red("Y", (230, 0))))


def test_equal_foot_in_front_are_more_often_held_than_not():
    assert len(carried(blue(), red())) < len(SEEDS) / 2


def test_the_bayonet_kills_few():
    for result in assaults(STRONG, red()):
        assert sum(x.men for x in records(result, "loss", cause="close combat")) < 0.15 * 2400


def test_the_beaten_give_ground():
    for result in assaults(STRONG, red()):
        winner = records(result, "melee")[0].winner
        assert result.units["Z"].y > 100 or winner != "attackers"
        assert result.units["A"].y < -100 or winner != "defenders"


def test_foot_do_not_rush_an_enemy_whom_they_cannot_beat_but_do_one_whom_they_can():
    def rushes(men):
        result = fought([blue(), red(men=men)], [advance("A", "Z")], turns=1)
        return records(result, "melee", attackers=("A",))

    assert rushes(400)
    assert not rushes(7000)


def test_horse_fail_on_a_steady_square():
    assert len(carried(HORSE, red(formation="square"))) <= 0.15 * len(SEEDS)


def test_foot_who_see_horse_coming_form_square():
    formed = [r for r in assaults(HORSE, red()) if records(r, "move", unit="Z", formation="square")]
    assert len(formed) > len(SEEDS) / 2


def test_horse_ride_down_foot_who_are_engaged_in_front_and_taken_in_flank():
    flank = blue(at=(420, 0), arm="heavy_cavalry", men=1200, facing=270)
    won = carried(flank, red(), PIN)
    assert clearly_more(won, carried(HORSE, red()))
    for result in assaults(flank, red(), PIN):
        if result.seed in won:
            assert "routing" in statuses(result, "Z")
            assert result.sides["red"].casualties > 3 * result.sides["blue"].casualties


def test_horse_take_guns_from_behind():
    guns = red(arm="foot_artillery", men=160, guns=8)
    results = assaults(blue(at=(0, 300), arm="light_cavalry", men=800, facing=180), guns)
    lost = [r for r in results if r.units["Z"].status in ("fled", "destroyed")]
    assert len(lost) > 0.8 * len(SEEDS)
    assert all(result.sides["red"].prisoners for result in lost)


def test_heavy_horse_beat_light():
    def against_hussars(arm):
        return carried(blue(at=(0, -300), arm=arm, men=1000), red(arm="light_cavalry", men=1000))

    assert against_hussars("heavy_cavalry") > against_hussars("light_cavalry")


def test_a_second_line_takes_no_share_in_the_defence_of_the_first():
    first, far = red(men=1200), red("Y", (0, 9000))
    assert carried(STRONG, first, red("Y", (0, 450))) <= carried(STRONG, first, far)
    assert clearly_more(
        carried(STRONG, first, red("Y", (0, 450))), carried(STRONG, first, red("Y", (230, 0)))
    )


def test_an_attack_goes_in_within_the_hour_whatever_its_chance():
    for seed in range(5):
        village = ground(COVERS["earthwork"])
        result = fought(
            [blue(), red(men=900)], [advance("A", "Z")], turns=6, map=village, seed=seed
        )
        assert records(result, "melee", attackers=("A",))


def test_horse_who_lose_to_horse_are_worse_off_than_the_winners():
    horse = {"arm": "light_cavalry", "men": 800}
    for seed in range(10):
        forces = [blue(at=(0, -300), **horse), red(**horse)]
        battle = play(staged(forces, [advance("A", "Z")], rules=NO_LUCK, seed=seed))
        won = records(battle, "melee")[0].winner == "attackers"
        assert vigour(battle, "Z" if won else "A") < vigour(battle, "A" if won else "Z")


def test_a_halted_column_forms_square_against_horse_from_behind_and_a_line_cannot():
    def ridden_down(formation):
        behind = blue(at=(0, 300), facing=180, arm="heavy_cavalry", men=1200)
        forces = [behind, red(formation=formation), blue("Front", (0, -280), "light_cavalry", 200)]
        rules = changed("horse", HEADLONG, seizes_metres=0)
        results = (fought(forces, [advance("A", "Z")], seed=s, rules=rules, turns=1) for s in SEEDS)
        return {each.seed for each in results if "routing" in statuses(each, "Z")}

    assert clearly_more(ridden_down("line"), ridden_down("column"))


def test_a_line_keeps_up_its_fire_on_a_column_until_it_wavers():
    def first_assault(**changes):
        rules = changed("assault", changed("nerve", luck=0), counter_metres=0, **changes)
        forces = [blue(at=(0, -130), formation="line"), red(formation="column")]
        result = fought(forces, [advance("A", "Z")], rules=rules, turns=12)
        return min((melee.t for melee in records(result, "melee")), default=inf)

    assert first_assault() > first_assault(better_fire=1000)


def test_a_brigade_that_has_lost_heavily_is_not_driven_in_by_impatience():
    def goes_in(reluctance):
        book = changed("assault", reluctance=reluctance, better_fire=99)
        battle = staged([blue(), red(men=4000)], rules=book)
        troops, enemy = battle.armies.units["A"], battle.armies.units["Z"]
        battle.umpire.lose(troops, 650, "volley")
        tactics = battle.field.tactics
        tactics.states.track(troops).checked = 9
        return tactics.should_close(troops, enemy)

    assert goes_in(0)
    assert not goes_in(1.5)


def test_foot_are_harder_to_beat_the_longer_they_have_stood_on_their_ground():
    def chance(hours, *features):
        forces, orders = [blue(at=(0, -9000)), red(at=(0, 400))], [order("Z", "hold", POST)]
        battle = play(staged(forces, orders, turns=40, map=ground(*features)), 2 + 6 * hours)
        attacker, defender = (battle.armies.units[name] for name in "AZ")
        attacker.y = -100
        battle.field.place(attacker)
        return battle.field.tactics._assaults.chance(attacker, defender)

    new, settling, ready, later = (chance(hours) for hours in (0, 1, 4, 5))
    assert new > settling > ready == pytest.approx(later, abs=0.01)
    assert chance(4, COVERS["village"]) < ready / 2


def test_only_so_many_find_room_to_storm_a_village():
    def numbers(men, *features):
        battle = staged([blue(men=men), red(men=4000)], map=ground(*features))
        attacker, defender = (battle.armies.units[name] for name in "AZ")
        contests = battle.field.tactics._assaults._contests
        return contests.between([attacker], defender, {}).factors["numbers"]

    village = COVERS["village"]
    assert numbers(10_000) > numbers(5000)
    assert numbers(10_000, village) == numbers(5000, village) > numbers(3000, village)


def test_horse_whom_a_square_beats_off_take_its_volley_as_they_come_but_not_as_they_go():
    first = assaults(HORSE, red(formation="square"))[0]
    assert records(first, "melee")[0].winner == "defenders"
    assert len(records(first, "fire", unit="Z")) == 1


@pytest.mark.parametrize(("cover", "volleys"), [("wall", 2), ("village", 1)])
def test_houses_hide_a_repulsed_attack_from_the_volley_at_its_back(cover, volleys):
    first = assaults(blue(men=1200, formation="column"), red(), feature=COVERS[cover])[0]
    assert records(first, "melee")[0].winner == "defenders"
    assert len(records(first, "fire", unit="Z")) == volleys


def test_a_small_garrison_does_not_bleed_for_the_friends_outside_who_help_it():
    farm = "village", "POLYGON ((-60 -20, 60 -20, 60 60, -60 60, -60 -20))"
    for result in assaults(STRONG, red(men=200), red("Y", (350, 0)), feature=farm):
        shot = records(result, "loss", unit="Z", cause="street fighting")
        assert (
            sum(loss.men for loss in shot)
            <= 200 * NO_LUCK.combat.numbers.assault.street_fighting + 1
        )


@pytest.mark.parametrize(("cover", "charges"), [(None, True), ("village", False), ("woods", False)])
def test_horse_who_are_told_to_attack_will_try_steady_foot_but_not_in_cover(cover, charges):
    where = ground(*[COVERS[cover]] if cover else [])
    result = fought([HORSE, red()], [advance("A", "Z")], map=where, turns=9)
    assert bool(records(result, "melee")) == charges


def test_horse_who_are_told_to_attack_go_in_after_other_horse_in_a_wood():
    forces = [blue(at=(0, -600), arm="light_cavalry", men=1000), red(arm="light_cavalry", men=1000)]
    result = fought(forces, [advance("A", "Z")], map=ground(COVERS["woods"]), turns=12)
    assert records(result, "melee")


def test_troops_whose_withdrawal_is_over_have_flanks_again():
    def face(do):
        battle = play(staged([blue(at=(900, 0), facing=270), red()], [order("Z", do, POST)]))
        attacker, defender = battle.armies.units["A"], battle.armies.units["Z"]
        assert defender.intent.done
        battle.field.tactics.states.track(defender).front = 0.0, -1.0
        return face_shown(battle.field.tactics.states[defender], attacker)

    assert face("withdraw") == face("hold") == "flank"


def test_works_some_paces_before_a_line_save_it_in_an_assault():
    def lost(*works):
        results = assaults(STRONG, red(), feature=works or None)
        return {n for n, each in enumerate(results) if records(each, "melee", winner="attackers")}

    assert clearly_more(lost(), lost("earthwork", "LINESTRING (-600 -35, 600 -35)"))


def ground_factor(bridge_y, defender_does):
    """Of an assault from the south on Z, with a river along `bridge_y`."""
    river = "river", f"LINESTRING (-9000 {bridge_y}, 9000 {bridge_y})"
    bridge = "bridge", f"POINT (0 {bridge_y})"
    battle = play(staged([blue(at=(0, -40)), red()], map=ground(river, bridge)), 0)
    attacker, defender = battle.armies.units["A"], battle.armies.units["Z"]
    defender.intent = Intent(defender_does, (0, -2000))
    contests = Contests(NO_LUCK.combat.numbers, battle.field, battle.field.tactics.states)
    return contests.between([attacker], defender, {}).factors["ground"]


def test_a_bridge_helps_those_who_bar_it_and_not_those_who_have_just_come_over_it():
    assert ground_factor(-200, "hold") == ground_factor(60, "hold") < 1
    assert ground_factor(60, "advance") == ground_factor(-600, "hold") == 1


@pytest.mark.parametrize(("cover", "charges"), [("woods", True), ("village", False)])
def test_foot_come_out_of_a_wood_at_an_attacker_who_falters_but_keep_their_walls(cover, charges):
    battle = staged([blue(at=(0, -130)), red()], map=ground(COVERS[cover]))
    shake(battle, "A", 0.55)
    assert bool(records(play(battle), "melee", attackers=("Z",))) == charges


def test_foot_who_charge_from_their_post_go_back_to_it():
    battle = staged([blue(at=(0, -150), men=900), red()], map=ground(COVERS["woods"]))
    shake(battle, "A", 0.55)
    assert records(play(battle), "melee", attackers=("Z",), winner="attackers")
    assert battle.armies.units["Z"].at == pytest.approx(POST, abs=20)


def test_foot_whose_charge_stalls_go_all_the_way_back_to_their_post():
    book = changed("assault", counter_chance=0, stalls=50)
    battle = play(staged([blue(at=(0, -155)), red()], rules=book))
    assert records(battle, "melee", winner="neither")
    places = [battle.armies.units[name].y for name in "AZ"]
    assert places == pytest.approx([-155, 0], abs=10)


def test_a_village_shelters_only_as_many_as_it_has_room_for():
    def meeting(men, across):
        x = across / 2
        village = "village", f"POLYGON ((-{x} -20, {x} -20, {x} 100, -{x} 100, -{x} -20))"
        forces = [blue(at=(men * 0.06 + 150, 0), men=men, facing=270), red(men=men)]
        battle = staged(forces, map=ground(village))
        units, numbers = battle.armies.units, NO_LUCK.combat.numbers
        contests = Contests(numbers, battle.field, battle.field.tactics.states)
        return contests.between([units["A"]], units["Z"], {}).factors

    small, large, roomy = meeting(1000, 200), meeting(5000, 200), meeting(5000, 700)
    assert small["cover"] == roomy["cover"] < large["cover"] < 1
    assert "flank" not in small
    assert large["flank"] > 1


@pytest.mark.parametrize(("told", "closes"), [(None, False), ("column", True)])
def test_a_column_does_not_rush_a_line_at_poor_odds_unless_it_was_told_to_stay_in_column(
    told, closes
):
    battle = play(staged([blue(at=(0, -300), formation="column"), red()]), 0)
    attacker, defender = battle.armies.units["A"], battle.armies.units["Z"]
    attacker.intent = Intent("advance", POST, formation=told)
    battle.field.tactics.states.track(attacker).checked = 9
    assert battle.field.tactics.should_close(attacker, defender) == closes


def test_horse_in_reserve_fall_unbidden_on_horse_who_have_just_charged_but_not_on_any_who_ride_by():
    def counter_charges(*line):
        forces = [blue(at=(0, -700), arm="heavy_cavalry", men=1000), *line]
        forces.append(red("Second", (600, 200), "heavy_cavalry", 1000))
        orders = [advance("A", POST), order("Second", "reserve")]
        fights = (fought(forces, orders, turns=3, seed=seed) for seed in range(10))
        return sum(bool(records(each, "melee", attackers=("Second",))) for each in fights)

    assert counter_charges(red(arm="light_cavalry", men=600)) >= 5
    assert counter_charges() == 0


@pytest.mark.parametrize("do", ["hold", "reserve"])
def test_they_then_go_back_to_their_post(do):
    forces = [blue(at=(0, -700), arm="heavy_cavalry", men=1000), red(arm="light_cavalry", men=600)]
    forces.append(red("Second", (800, 200), "heavy_cavalry", 1000))
    result = fought(forces, [advance("A", POST, until=1800), order("Second", do)], turns=18)
    *_, last = records(result, "move", unit="Second")
    assert records(result, "melee", attackers=("Second",))
    assert dist((last.x, last.y), (800, 200)) < 150


@pytest.mark.parametrize(
    ("enemy_y", "lost", "returns"), [(-200, 0, False), (-800, 0, True), (-800, 90, False)]
)
def test_but_not_while_the_enemy_is_at_it_or_has_punished_them_from_near_it(enemy_y, lost, returns):
    battle = staged([blue(at=(0, enemy_y)), red(at=(0, 900), arm="light_cavalry", men=600)])
    horse = play(battle, 1).armies.units["Z"]
    battle.umpire.lose(horse, lost, "round shot")
    horse.intent.goal, horse.intent.done, horse.threat = POST, True, battle.armies.units["A"]
    assert (play(battle, 1).armies.units["Z"].y < 900) == returns


@pytest.mark.parametrize(("turns", "forms"), [(0, False), (3, True)])
def test_foot_who_have_long_had_horse_in_sight_on_a_flank_are_in_time_with_their_square(
    turns, forms
):
    battle = staged([blue(at=(700, 0), arm="heavy_cavalry", men=900, facing=270), red()])
    tactics, (horse, foot) = battle.field.tactics, map(battle.armies.units.get, "AZ")
    unwarned = tactics._assaults.chance(horse, foot)
    tactics.states.track(foot).clear_of_horse_in = battle.field.turn - turns
    assert (tactics._assaults.chance(horse, foot) < unwarned / 2) == forms


@pytest.mark.parametrize(("y", "turn"), [(-600, 0), (-900, 4)])
def test_and_they_note_how_long_that_has_been(y, turn):
    battle = play(staged([blue(at=(0, y), arm="heavy_cavalry", men=900), red()]), 4)
    assert battle.field.tactics.states[battle.armies.units["Z"]].clear_of_horse_in == turn
