"""A hundred men must not decide a fight of ten thousand."""

import pytest

from battlesim.core.orders import Place
from battlesim.core.setup import Side
from tests.doctrine.staffs import FARM, battle, blue, decisions, farm, general, red, row, story
from tests.rules.cohesion_table import changed, shake, staged, vigour
from tests.support import advance, play, table

LINE = [general((0, -600)), *row("B", FARM, 3, facing=0), blue("Reserve", (0, -400), facing=0)]
ATTACK = [advance(f"R {n}", ((n - 1.5) * 320, 0)) for n in range(4)]


def test_the_line_is_not_sent_out_to_a_picket_that_stands_before_it():
    forces = [*LINE, blue("Picket", (0, 600), men=120), *row("R", (0, 1400), 4, red)]
    assert not decisions(story(forces, ATTACK, turns=3, **farm("blue")), "threaten Picket")


@pytest.mark.parametrize(("north", "sallies"), [(1900, False), (20_000, True)])
def test_no_brigade_is_lured_out_after_a_handful_when_an_attack_is_coming(north, sallies):
    forces = [*LINE, red("Few", (800, 0), men=100), *row("R", (0, north), 4, red)]
    result = story(forces, turns=2, **farm("blue"))
    assert bool(decisions(result, "too few")) == sallies


@pytest.mark.parametrize(("men", "turns"), [(100, False), (1000, True)])
def test_a_brigade_does_not_turn_its_flank_to_the_enemy_for_a_handful(men, turns):
    forces = [blue("A", FARM, facing=0), red("Z", (0, 900)), red("Few", (600, 0), men=men)]
    brigade = play(table(battle(forces), rules="cohesion"), 2).armies.units["A"]
    assert (brigade.fx > 0.7) == turns


def test_troops_recover_under_one_gun_much_as_under_none_but_not_under_a_battery():
    def after_an_hour(guns):
        forces = [red("Z", FARM, facing=180)]
        forces += [blue("A", (0, -900), "foot_artillery", 20 * guns, guns=guns)] if guns else []
        made = staged([*forces, blue("B", (0, -5000))], rules=changed("nerve", luck=0))
        shake(made, "Z", 0.35)
        return vigour(play(made, 6), "Z")

    quiet = after_an_hour(0)
    assert after_an_hour(1) > quiet - 0.06
    assert after_an_hour(12) < quiet - 0.12


@pytest.mark.parametrize("depot", [(0, 0), (400, 0)])
def test_troops_who_stand_at_their_base_are_not_outflanked_by_an_enemy_in_front(depot):
    def left(base):
        sides = Side("blue", 1), Side("red", 1, (Place(base),))
        forces = [red("Z", FARM, facing=180), blue("A", (0, -500), facing=0)]
        return vigour(play(staged(forces, sides=sides), 3), "Z")

    assert left(depot) == left((0, 9000))
