"""What drains cohesion and what restores it; and how a collapse comes from below."""

from dataclasses import replace

import pytest

from battlesim.core.measures import TURN
from battlesim.core.orders import Place
from battlesim.core.setup import Event, Side
from tests.rules.cohesion_table import (
    battery,
    blue,
    changed,
    red,
    shake,
    staged,
    statuses,
    vigour,
)
from tests.support import advance, ground, headquarters, order, play, records

NO_LUCK = changed("nerve", luck=0)
NERVE = NO_LUCK.combat.numbers.nerve
CHARGE = advance("A", "Z", until=2 * TURN)
FAR_OFF = blue(at=(0, -50_000))


def after(forces, turns=1, orders=(), shaken=(), **more):
    """A battle some turns after these units, by name, lost so much cohesion."""
    battle = staged(forces, orders, rules=NO_LUCK, turns=72, **more)
    for name, cohesion in dict(shaken).items():
        shake(battle, name, cohesion)
    return play(battle, turns)


def test_troops_under_fire_waver_and_run_long_before_they_are_all_hit():
    battle = after([battery((0, -350), guns=24), red()], 36)
    assert statuses(battle, "Z")[:2] == ["shaken", "routing"]
    broke = records(battle, "status", unit="Z", status="routing")[0].t
    assert sum(loss.men for loss in records(battle, "loss", unit="Z") if loss.t <= broke) < 1200


def test_better_troops_bear_more_before_they_waver():
    def borne(quality):
        battle = after([battery((0, -450), guns=24), red(quality=quality)], 36)
        wavered = records(battle, "status", unit="Z")[0].t
        return sum(loss.men for loss in records(battle, "loss", unit="Z") if loss.t <= wavered)

    assert borne("militia") < borne("average") < borne("elite")


def test_the_shaken_are_steady_again_after_a_rest_but_not_at_once():
    battle = after([FAR_OFF, red()], 24, shaken={"Z": 1.1 - NERVE.shaken})
    wavered, rested = records(battle, "status", unit="Z")
    assert (wavered.status, rested.status) == ("shaken", "steady")
    assert rested.t - wavered.t >= 2 * TURN


def test_they_recover_more_slowly_under_fire():
    def rested(enemy):
        return vigour(after([enemy, red()], 4, shaken={"Z": 0.4}), "Z")

    assert rested(FAR_OFF) > rested(battery((0, -1100), guns=2))


def test_troops_who_have_run_rally_but_are_never_again_what_they_were():
    battle = after([FAR_OFF, red()], 60, shaken={"Z": 1})
    assert statuses(battle, "Z")[:3] == ["routing", "rallying", "shaken"]
    assert vigour(battle, "Z") < 0.9 * vigour(after([FAR_OFF, red()]), "Z")


@pytest.mark.parametrize("quality", ["militia", "poor", "average", "good"])
def test_troops_who_have_run_with_a_third_lost_are_not_steady_again_that_day(quality):
    battle = staged([FAR_OFF, red(quality=quality)], turns=72)
    battle.umpire.lose(battle.armies.units["Z"], 800, "volley")
    shake(battle, "Z", 1)
    assert statuses(play(battle, 72), "Z")[0] == "routing"
    assert "steady" not in statuses(battle, "Z")


def test_an_enemy_on_the_flank_or_in_the_rear_unnerves_troops_without_a_shot():
    def menaced(at, facing):
        battle = after([blue(at=at, facing=facing), red()], 2)
        assert not records(battle, "fire")
        return vigour(battle, "Z")

    assert menaced((0, -550), 0) > max(menaced((700, 0), 270), menaced((0, 550), 180))


def test_an_enemy_who_is_close_in_front_is_not_taken_to_have_got_round():
    def left(menace):
        book = changed("nerve", NO_LUCK, menace=menace)
        return vigour(play(staged([blue(at=(0, -80)), red()], rules=book)), "Z")

    assert left(NERVE.menace) == left(0)


def test_an_advance_on_the_enemy_disorders_troops():
    forces = [blue(at=(0, -1500)), red()]
    advanced, stood = (after(forces, 2, orders) for orders in ([advance("A", "Z")], []))
    assert not records(advanced, "fire")
    assert vigour(advanced, "A") < vigour(stood, "A")


def test_horse_are_blown_by_a_charge_that_they_win():
    forces = [blue(at=(0, -300), arm="heavy_cavalry", men=1500), red(arm="light_cavalry", men=300)]
    charged = after(forces, 1, [advance("A", "Z")])
    assert records(charged, "melee")[0].winner == "attackers"
    assert vigour(charged, "A") < 0.9 * vigour(after(forces, 0), "A")


def test_the_fall_of_a_general_shakes_his_own_troops_alone():
    forces = [FAR_OFF, red(), headquarters("Wing", "red", (3000, 500), "red HQ")]
    forces.append(red("Y", (3000, 0), parent="Wing"))
    battle = after(forces, 1, events=(Event("hit", 60, "fall", "Wing"),))
    assert vigour(battle, "Y") < vigour(battle, "Z") == vigour(after(forces), "Z")


# Routs


def test_a_rout_shakes_its_neighbours_and_the_nearer_the_more():
    line = [red(), red("Next", (320, 0)), red("Beyond", (-700, 0)), red("Far", (3000, 0))]
    battle = after([FAR_OFF, *line], 1, shaken={"Z": 1})
    assert vigour(battle, "Next") < vigour(battle, "Beyond") <= vigour(battle, "Far")


def test_a_battalion_that_runs_spreads_less_alarm_than_a_brigade():
    def beside(men):
        forces = [FAR_OFF, red(men=men), red("Next", (320, 0))]
        return vigour(after(forces, 1, shaken={"Z": 1}), "Next")

    assert beside(500) > beside(2400)


LINE = [red(f"Z{n}", (320 * n, 0)) for n in range(5)]


def run_after_the_first(cohesion, *others):
    """Those who run when Z0 does, if all its line have only so much cohesion left."""
    shaken = {each.name: 1 - cohesion for each in LINE} | {"Z0": 1}
    battle = after([FAR_OFF, *LINE, *others], 4, shaken=shaken)
    return {record.unit for record in records(battle, "status", status="routing")} - {"Z0"}


def test_a_rout_runs_along_a_worn_line_and_not_along_a_fresh_one():
    assert len(run_after_the_first(NERVE.routs + 0.02)) >= 2
    assert not run_after_the_first(1)


def test_a_fresh_second_line_stands_and_steadies_the_first():
    second = [red(f"Y{n}", (320 * n, 300)) for n in range(5)]
    worn = [NERVE.routs + n / 100 for n in range(1, 16)]
    alone, backed = ([run_after_the_first(c, *more) for c in worn] for more in ([], second))
    assert not any(name.startswith("Y") for run in backed for name in run)
    assert sum(map(len, backed)) < sum(map(len, alone))


# Commands

WING = [
    headquarters("Wing", "red", (0, 900), "red HQ"),
    *(red(f"Z{n}", (320 * n - 480, 0), parent="Wing") for n in range(4)),
    red("Main body", (0, 4500), men=40_000),
]
IN_FRONT = [blue(f"A{n}", (320 * n - 480, -650)) for n in range(4)]
ON_THE_FLANK = blue("Flankers", (1250, 300), men=4800, facing=270)


def gives_way(*others, running=1, worn=1.05 - NERVE.shaken, **more):
    """Why the Wing does, if it does, with some brigades running and the rest `worn`."""
    shaken = {f"Z{n}": 1 if n < running else worn for n in range(4)}
    battle = after([*WING, *others], 1, shaken=shaken, **more)
    return [record.cause for record in records(battle, "broke", force="Wing")]


def test_a_command_with_nothing_fresh_gives_way_when_it_is_outflanked():
    assert gives_way(*IN_FRONT, ON_THE_FLANK) == ["outflanked"]
    assert not gives_way(*IN_FRONT, replace(ON_THE_FLANK, at=(0, -1100), facing=0))


@pytest.mark.parametrize("is_housed", [False, True])
def test_a_garrison_that_is_cut_off_awaits_relief(is_housed):
    town = ground(("village", "POLYGON ((-700 -200, 700 -200, 700 200, -700 200, -700 -200))"))
    battle = staged([*WING, *IN_FRONT, ON_THE_FLANK], map=town if is_housed else ground())
    troops = [battle.armies.units[f"Z{n}"] for n in range(4)]
    cohesion = battle.field.tactics
    for unit in troops:
        cohesion.states.track(unit).cohesion = 0.1
        unit.status, unit.encircled = "shaken" if unit.name != "Z0" else "routing", True
    assert cohesion._collapse._cause(troops, troops) == (None if is_housed else "road cut")


def test_a_base_to_one_flank_does_not_make_flankers_of_those_in_front():
    sides = Side("blue", break_point=1), Side("red", supply=(Place((9000, 0)),), break_point=1)
    assert not gives_way(*IN_FRONT, replace(ON_THE_FLANK, at=(0, -1100), facing=0), sides=sides)
    assert gives_way(*IN_FRONT, ON_THE_FLANK, sides=sides)


def test_a_command_with_fresh_troops_does_not():
    assert not gives_way(*IN_FRONT, ON_THE_FLANK, worn=0)


def test_one_that_is_mostly_broken_gives_way_to_an_enemy_in_front():
    assert gives_way(*IN_FRONT, running=3) == ["nothing fresh"]


def test_a_fresh_line_of_another_command_keeps_it_in_its_place():
    second = [red(f"Y{n}", (320 * n - 320, 500)) for n in range(3)]
    assert not gives_way(*IN_FRONT, ON_THE_FLANK, *second)


def test_its_own_fresh_troops_count_only_if_they_are_near():
    def with_a_reserve(y):
        return gives_way(*IN_FRONT, ON_THE_FLANK, red("Y", (-600, y), men=4800, parent="Wing"))

    assert not with_a_reserve(1500)
    assert with_a_reserve(20_000)


def test_a_command_that_gives_way_falls_back_and_forms_again_when_it_is_left_in_peace():
    shaken = {f"Z{n}": 1.05 - NERVE.shaken for n in range(4)} | {"Z0": 1}
    battle = after([*WING, *IN_FRONT, ON_THE_FLANK], 24, shaken=shaken)
    (broke,), (stood,) = records(battle, "broke"), records(battle, "stood")
    assert broke.force == stood.force == "Wing"
    assert stood.t - broke.t >= 6 * TURN
    assert all(battle.armies.units[f"Z{n}"].y > 1000 for n in range(1, 4))
    assert not battle.over


def test_an_advance_over_a_stream_disorders_troops_wherever_it_ends():
    def after_the_advance(*features):
        forces = [blue(at=(0, -1400)), red()]
        battle = staged(forces, [advance("A", (0, -800))], turns=2, map=ground(*features))
        battle.result()
        return vigour(battle, "A")

    stream = "stream", "LINESTRING (-9000 -1000, 9000 -1000)"
    assert after_the_advance(stream) < after_the_advance() - 0.1


def test_a_turn_that_ends_in_a_stream_does_not_make_it_two():
    def after_wading(y):
        stream = "stream", f"LINESTRING (-9000 {y}, 9000 {y})"
        forces = [blue(at=(0, -1450)), red()]
        battle = staged(forces, [advance("A", (0, -900), start=TURN)], turns=3, map=ground(stream))
        battle.result()
        return vigour(battle, "A")

    left = [after_wading(y) for y in range(-1300, -1040, 10)]
    assert max(left) - min(left) < 0.05


def test_a_shaken_attack_draws_off_forms_again_and_comes_on():
    forces = [blue(at=(0, -200)), red(men=1200)]
    battle = after(forces, 2, [advance("A", "Z")], {"A": 0.55})
    attacker = battle.armies.units["A"]
    assert attacker.status == "shaken"
    assert attacker.y < -450
    play(battle, 16)
    assert "steady" in statuses(battle, "A")[1:]
    assert records(battle, "melee", attackers=("A",))


def test_an_enemy_who_only_stands_on_a_flank_is_less_feared_than_one_who_moves_there():
    def menaced(*orders):
        return vigour(after([blue(at=(700, -150), facing=0), red()], 1, orders), "Z")

    still = vigour(after([blue(at=(700, 0), facing=0), red()]), "Z")
    assert menaced(order("A", "hold", (700, 0))) < still < 1


@pytest.mark.parametrize(("lost", "routs"), [(0, False), (600, True)])
def test_fresh_troops_leave_a_lost_field_in_order_and_worn_ones_run(lost, routs):
    others = [red(f"Y{n}", (2000 + 400 * n, 2000)) for n in range(5)]
    battle = staged([blue(at=(0, -1300)), red(), *others], rules=NO_LUCK, turns=72)
    battle.umpire.lose(battle.armies.units["Z"], lost, "volley")
    for each in others:
        shake(battle, each.name, 1)
    play(battle, 2)
    battle.armies.units["Z"].retreating = True
    assert ("routing" in statuses(play(battle, 2), "Z")) == routs


def test_panic_spreads_faster_by_night():
    def beside(**more):
        line = [FAR_OFF, red(), red("Next", (320, 0))]
        return vigour(after(line, 1, shaken={"Z": 1}, **more), "Next")

    assert beside(daylight=(20 * 3600, 22 * 3600)) < beside()


@pytest.mark.parametrize(("daylight", "renewed"), [(None, True), ((20 * 3600, 22 * 3600), False)])
def test_an_attack_that_is_shaken_in_the_dark_is_not_renewed_before_dawn(daylight, renewed):
    forces = [blue(at=(0, -200)), red(men=1200)]
    battle = staged(forces, [advance("A", (0, 0))], daylight=daylight, turns=24)
    shake(battle, "A", 0.55)
    assert bool(records(play(battle, 18), "melee")) == renewed


def test_defenders_do_not_leave_a_height_to_charge_a_steady_enemy():
    hill = "hill", "POLYGON ((-3000 -500, 3000 -500, 3000 900, -3000 900, -3000 -500))", "", 50

    def sally(*features):
        battle = staged([blue(at=(0, -130), men=800), red()], map=ground(*features))
        return [each.attackers for each in records(play(battle, 1), "melee")]

    assert (sally(), sally(hill)) == ([("Z",)], [])


def test_troops_who_draw_back_from_a_cannonade_do_not_walk_straight_back_into_it():
    forces = [battery((0, -600), guns=32), red()]
    battle = after(forces, 30, [order("Z", "hold", (0, 0))])
    moves = records(battle, "move", unit="Z")
    left = next(move for move in moves if move.y > 200)
    assert all(move.y >= left.y for move in moves if left.t < move.t < left.t + 6 * TURN)


def test_but_they_obey_an_order_to_go_elsewhere():
    forces, hold = [battery((0, -600), guns=32), red()], order("Z", "hold", (0, 0))
    left = next(m.t for m in records(after(forces, 30, [hold]), "move", unit="Z") if m.y > 200)
    away = order("Z", "march", (0, 5000), name="away", sender="Z", sent=left)
    assert after(forces, left // TURN + 4, [hold, away]).armies.units["Z"].y > 1000


@pytest.mark.parametrize(("quality", "stays"), [("elite", True), ("militia", False)])
def test_a_reserve_counts_by_its_worth(quality, stays):
    reserve = red("Y", (-600, 1900), men=1800, quality=quality, parent="Wing")
    assert bool(gives_way(*IN_FRONT, ON_THE_FLANK, reserve, running=3)) != stays


def test_a_command_with_a_quarter_in_hand_stays_however_many_the_enemy_has():
    reserve = red("Y", (-600, 1900), men=3200, parent="Wing")
    host = blue("Host", (0, -1000), men=20_000)
    assert not gives_way(*IN_FRONT, ON_THE_FLANK, host, reserve, running=3)


@pytest.mark.parametrize(
    ("arm", "formation", "fears"),
    [("infantry", "line", True), ("infantry", "square", False), ("heavy_cavalry", "line", False)],
)
def test_nobody_fears_a_square_on_his_flank_and_horse_fear_no_foot(arm, formation, fears):
    forces = [blue(at=(800, 0), facing=270, formation=formation), red(arm=arm, men=1200)]
    battle = after(forces, 2, [order("A", "hold")])
    assert not records(battle, "fire")
    assert (vigour(battle, "Z") < vigour(after(forces, 0), "Z")) == fears


def test_horse_form_again_sooner_than_foot():
    def regained(arm):
        forces = [FAR_OFF, red(arm=arm)]
        return vigour(after(forces, 2, shaken={"Z": 0.4}), "Z") / vigour(after(forces, 0), "Z")

    assert regained("heavy_cavalry") > regained("infantry") + 0.1


def test_horse_rally_back_from_a_square_and_come_again():
    forces = [blue(at=(0, -600), arm="heavy_cavalry", men=1200), red(quality="elite", guns=4)]
    battle = after(forces, 48, [advance("A", "Z")])
    first, second, *_ = (melee.t for melee in records(battle, "melee"))
    between = [move.y for move in records(battle, "move", unit="A") if first <= move.t < second]
    assert min(between) < -900
    assert second - first <= 9 * TURN


def test_a_charge_takes_something_from_horse_that_only_a_night_gives_back():
    def rested(turns, each_charge):
        forces = [blue(at=(0, -300), arm="heavy_cavalry"), red(arm="light_cavalry", men=300)]
        rules = changed("horse", NO_LUCK, each_charge=each_charge)
        day = {"daylight": (4 * 3600, 18 * 3600)}
        battle = staged([*forces, red("Y", (0, 50_000))], [CHARGE], rules=rules, turns=200, **day)
        return vigour(play(battle, turns), "A")

    assert rested(18, 0.9) < 0.95 * rested(18, 1)
    assert rested(160, 0.9) == pytest.approx(rested(160, 1), abs=0.01)


def test_horse_who_are_too_worn_to_be_fresh_again_still_go_where_they_are_sent():
    forces = [blue(at=(0, -1000), arm="heavy_cavalry", men=1200), red()]
    battle = staged(forces, [advance("A", (4000, -1500))], rules=NO_LUCK, turns=72)
    horse = battle.armies.units["A"]
    battle.field.tactics.states.track(horse).wind = 0.55
    assert play(battle, 12).armies.units["A"].at == (4000, -1500)


@pytest.mark.parametrize(
    ("base", "is_unnerved"), [((0, 9000), False), ((9000, 0), False), ((0, -9000), True)]
)
def test_an_enemy_in_front_unnerves_a_line_only_if_he_is_across_its_way_home(base, is_unnerved):
    sides = Side("blue", break_point=1), Side("red", supply=(Place(base),), break_point=1)
    battle = staged([blue(at=(100, -500)), red()], sides=sides)
    assert (vigour(play(battle, 3), "Z") < 0.99) == is_unnerved


def test_a_rout_on_a_new_field_does_not_bring_back_those_of_the_morning():
    def left(*morning):
        evening = [red(at=(0, 8000)), red("Next", (1500, 8000), men=600)]
        enemy = [blue(at=(0, -3000)), blue("B", (0, 11_000))]
        battle = staged([*enemy, *morning, *evening], rules=NO_LUCK, turns=72)
        for each in (*morning, evening[1]):
            shake(battle, each.name, 1)
            battle.umpire.lose(battle.armies.units[each.name], each.men // 2, "volley")
            play(battle, 2)
        return vigour(battle, "Z")

    assert left(red("First", (0, 0)), red("Second", (1000, 3800))) == left() < 1


def test_a_climb_disorders_an_attack_but_leaves_it_well_short_of_shaken():
    def at_the_top(height):
        hill = "hill", "POLYGON ((-3000 -1500, 3000 -1500, 3000 3000, -3000 3000, -3000 -1500))"
        forces = [blue(at=(0, -1600)), red(at=(0, -300), men=50)]
        features = [(*hill, "Ridge", height)] if height else []
        battle = staged(forces, [advance("A", (0, -800))], map=ground(*features))
        least = 1.0
        while not battle.armies.units["A"].intent.done:
            least = min(least, vigour(play(battle), "A"))
        return least

    assert at_the_top(0) - 0.1 > at_the_top(600) == pytest.approx(NERVE.advance_floor)


def test_the_time_spent_driving_in_a_screen_does_not_hurry_the_attack_on_the_line_behind_it():
    def checked(where_it_began, posted_in=-9):
        battle = play(staged([blue(at=(0, -350)), red(men=6000)], [advance("A", (0, 0))]), 1)
        state = battle.field.tactics.states.track(battle.armies.units["A"])
        state.checked, state.checked_by = 2, where_it_began
        battle.field.tactics.states.track(battle.armies.units["Z"]).posted_in = posted_in
        play(battle, 1)
        return state.checked

    assert (checked((0, 0)), checked((0, -1500)), checked((0, -1500), 1)) == (3, 1, 3)
