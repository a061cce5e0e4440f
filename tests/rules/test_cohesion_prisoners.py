"""Pursuit and surrender under `cohesion`, and that every man is accounted for through them."""

from collections import Counter
from functools import cache
from math import cos, sin, tau

import pytest

from battlesim.core.orders import Place
from battlesim.core.setup import Side
from tests.rules.cohesion_table import POST, blue, changed, fought, red, shake, staged, taken
from tests.support import advance, ground, order, play, records

SEEDS = range(6)
LINE = [red(f"Z{n}", (320 * n - 160, 0), men=2000, quality="poor") for n in range(2)]
ATTACK = [blue(f"A{n}", (320 * n - 480, -900), quality="good") for n in range(4)]
HORSE = [blue(f"H{n}", (1400 * n - 700, -1200), "light_cavalry", 1200) for n in range(2)]
RING = [
    blue(f"A{n}", (1100 * sin(tau * n / 8), 1100 * cos(tau * n / 8)), facing=None) for n in range(8)
]
SIDES = Side("blue"), Side("red", supply=(Place((0, 9000)),))


@cache
def beaten(how, seed):
    """Two poor brigades, against foot in front, foot and horse, a ring, or with a river behind."""
    attackers = {"ring": RING, "horse": ATTACK + HORSE}.get(how, ATTACK)
    orders = [advance(each.name, POST if how == "ring" else (0, 4000)) for each in attackers]
    river = [("river", "LINESTRING (-90000 500, 90000 500)")] * (how == "river")
    return fought(attackers + LINE, orders, seed=seed, turns=36, sides=SIDES, map=ground(*river))


def prisoners(how):
    return sum(beaten(how, seed).sides["red"].prisoners for seed in SEEDS)


@pytest.mark.parametrize("how", ["foot", "horse", "ring", "river"])
def test_men_are_conserved_through_surrender_and_pursuit(how):
    for result in (beaten(how, seed) for seed in SEEDS):
        left = {name: unit.men for name, unit in result.units.items()}
        lost, captured = Counter(), Counter()
        for record in result.records:
            if record.kind in ("loss", "stragglers"):
                left[record.unit] -= record.men
                assert left[record.unit] == record.left >= 0
            if record.kind == "loss":
                lost[record.unit] += record.men
                captured[result.units[record.unit].side] += record.men * record.taken
        for name, unit in result.units.items():
            assert unit.casualties == lost[name]
            assert (unit.status == "destroyed") == (left[name] == 0)
        for name, side in result.sides.items():
            own = sum(unit.casualties for unit in result.units.values() if unit.side == name)
            assert captured[name] == side.prisoners <= side.casualties == own <= side.men


def test_those_battles_have_both_surrender_and_pursuit_in_them():
    assert any(records(beaten("ring", seed), "loss", cause="surrender") for seed in SEEDS)
    assert any(records(beaten("horse", seed), "loss", cause="pursuit") for seed in SEEDS)


def test_those_who_surrender_are_all_prisoners_and_take_no_further_part():
    for result in (beaten("ring", seed) for seed in SEEDS):
        for surrender in records(result, "loss", cause="surrender"):
            assert (surrender.taken, surrender.left) == (True, 0)
            assert result.units[surrender.unit].status == "destroyed"
            deeds = [records(result, kind, unit=surrender.unit) for kind in ("fire", "move")]
            assert all(deed.t <= surrender.t for each in deeds for deed in each)


@pytest.mark.parametrize("how", ["horse", "ring", "river"])
def test_more_are_taken_by_horse_or_with_no_way_out_than_by_foot_in_front(how):
    assert prisoners(how) > 1.5 * prisoners("foot")


def fugitives(*others, orders=(), **more):
    """An hour after Z has broken."""
    battle = staged([red(), *others], orders, **more)
    shake(battle, "Z", 1)
    return play(battle, 6)


HUSSARS = blue("Hussars", (0, -500), "light_cavalry", 800)


def test_nobody_is_taken_from_a_rout_that_nobody_follows():
    assert taken(fugitives(blue(at=(0, -3000)))) == 0


def test_horse_ride_after_fugitives_unbidden_unless_they_have_other_business():
    chased = fugitives(HUSSARS)
    assert taken(chased, "Z") > 0
    assert records(chased, "loss", unit="Z", cause="sabres")
    assert not records(fugitives(HUSSARS, orders=[order("Hussars", "march", (0, -9000))]), "melee")


def test_steady_friends_shelter_fugitives_from_horse():
    second = [red(f"Y{n}", (340 * n, 180)) for n in (-1, 0, 1)]
    assert taken(fugitives(HUSSARS, *second), "Z") < taken(fugitives(HUSSARS), "Z") / 2


def test_steady_troops_do_not_give_up_merely_because_they_are_surrounded():
    ring = [blue(e.name, (e.at[0] * 0.7, e.at[1] * 0.7), facing=None) for e in RING]
    for seed in SEEDS:
        assert taken(fought([red(), *ring], turns=1, seed=seed)) == 0


def test_however_many_horse_catch_fugitives_most_outlive_the_first_ten_minutes():
    horse = [blue(f"H{n}", (300 * n - 450, -300), "light_cavalry", 3000) for n in range(4)]
    battle = staged([*horse, red()], [advance(each.name, "Z") for each in horse], turns=6)
    battle.armies.units["Z"].status = "routing"
    play(battle)
    assert len(records(battle, "loss", unit="Z", cause="sabres")) == 1
    assert battle.armies.units["Z"].men > 1200


@pytest.mark.parametrize(("arm", "may_give_up"), [("infantry", True), ("light_cavalry", False)])
def test_shaken_horse_who_are_ringed_do_not_give_up_as_foot_do(arm, may_give_up):
    def gives_up(seed):
        ring = [blue(e.name, (e.at[0] * 0.7, e.at[1] * 0.7), facing=None) for e in RING]
        battle = staged([red(arm=arm, men=1000), *ring], seed=seed)
        shake(battle, "Z", 0.55)
        return bool(records(play(battle), "loss", cause="surrender"))

    assert any(map(gives_up, range(20))) == may_give_up


def test_a_retreat_that_a_river_has_stopped_leaves_no_more_stragglers():
    river = ground(("river", "LINESTRING (-90000 300, 90000 300)"))
    forces = [red(), blue("Horse", (800, -200), "light_cavalry", 100)]
    battle = staged(forces, [order("Z", "withdraw", (0, 5000))], map=river)
    shake(battle, "Z", 0.35)
    battle.armies.units["Horse"].moved_in = 99  # They are on the move throughout.
    on_the_way = taken(play(battle, 3))
    assert 0 < on_the_way == taken(play(battle, 3))


def test_a_handful_cannot_round_up_a_crowd():
    def overtaken(escorts):
        picket, rules = blue(at=(0, -150), men=40), changed("flight", escorts=escorts)
        return taken(fugitives(picket, orders=[advance("A", (0, 4000))], rules=rules), "Z")

    assert overtaken(0.03) < overtaken(100)


@pytest.mark.parametrize(("lost", "scatters"), [(0, False), (1300, True)])
def test_fugitives_who_are_past_rallying_scatter_when_horse_catch_them(lost, scatters):
    battle = staged([blue(at=(0, -300), arm="light_cavalry", men=400), red()], [advance("A", "Z")])
    battle.umpire.lose(battle.armies.units["Z"], lost, "volley")
    battle.armies.units["Z"].status = "routing"
    assert records(play(battle), "loss", unit="Z", cause="sabres")
    assert (battle.armies.units["Z"].status == "fled") == scatters


@pytest.mark.parametrize("north", [-1000, 1000])
def test_spent_troops_go_out_of_the_enemys_sight_and_never_toward_him(north):
    battle = staged([red(), red("Y", (5000, 2000), men=9000), blue(at=(0, north))])
    troops = battle.armies.units["Z"]
    troops.status = "spent"
    play(battle, 8)
    assert all(move.y * north <= 0 for move in records(battle, "move", unit="Z"))
    assert troops.threat is None


def test_horse_who_scatter_a_brigade_take_the_men_whom_it_left_behind():
    battle = staged([blue(at=(0, -300), arm="light_cavalry", men=800), red()])
    battle.umpire.lose(battle.armies.units["Z"], 1300, "volley")
    shake(battle, "Z", 1)
    assert play(battle, 2).armies.units["Z"].status == "fled"
    assert records(battle, "loss", unit="Z", cause="left behind")


@pytest.mark.parametrize("do", ["march", "withdraw"])
def test_horse_who_have_come_to_the_end_of_a_march_are_free_to_pursue(do):
    assert records(fugitives(HUSSARS, orders=[order("Hussars", do, HUSSARS.at)]), "melee")


def test_a_ring_is_not_closed_by_troops_who_have_a_steady_enemy_close_behind_them():
    def surrenders(*relief):
        ring = [
            blue(
                f"A{n}",
                (300 * sin(tau * n / 3), 300 * cos(tau * n / 3)),
                men=9000 if n else 2000,
                facing=120 * n + 180,
            )
            for n in range(3)
        ]
        battles = [staged([red(men=600), *ring, *relief], seed=seed) for seed in SEEDS]
        for battle in battles:
            shake(battle, "Z", 1)
        return sum(bool(records(play(each, 1), "loss", cause="surrender")) for each in battles)

    assert surrenders(red("Far", (0, 1000), men=2200, quality="good")) > 0
    assert surrenders(red("Near", (0, 800), men=2200, quality="good")) == 0


def test_nor_by_troops_who_stand_where_they_are():
    assert taken(fugitives(blue(at=(0, -550), men=9000))) == 0
