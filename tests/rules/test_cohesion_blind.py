"""Under `cohesion`, attacks on an enemy whom a wood or a crest hides."""

import pytest

from tests.rules.cohesion_table import blue, changed, fought, red, shake, staged, vigour
from tests.support import advance, ground, play, records

WOODS = "woods", "POLYGON ((-2000 -500, 2000 -500, 2000 500, -2000 500, -2000 -500))"


@pytest.mark.parametrize(("north", "is_disordered"), [(0, True), (9000, False)])
def test_an_advance_near_the_enemy_disorders_troops_though_they_cannot_see_him(
    north, is_disordered
):
    forces = [blue(at=(0, -1100)), red(at=(0, north))]
    battle = play(staged(forces, [advance("A", (0, 0))], map=ground(WOODS)), 2)
    assert battle.armies.units["A"].threat is None
    assert (vigour(battle, "A") < 0.97) == is_disordered


@pytest.mark.parametrize(("features", "is_surprised"), [([WOODS], True), ([], False)])
def test_troops_are_surprised_by_a_line_that_they_first_see_at_close_range(features, is_surprised):
    def left(surprise):
        book = changed("nerve", changed("assault", wanted=1, impatience=0), surprise=surprise)
        forces = [blue(at=(0, -1400)), red()]
        battle = staged(forces, [advance("A", (0, 0))], rules=book, map=ground(*features))
        while battle.armies.units["A"].fired_in < 0:
            play(battle)
        return vigour(battle, "A"), vigour(battle, "Z")

    (surprised, waiting), (plain, same) = left(0.15), left(0)
    assert (surprised < plain) == is_surprised
    assert waiting == same


NIGHT = {"daylight": (20 * 3600, 22 * 3600)}


def test_an_advance_in_the_dark_disorders_troops_more_than_one_by_day():
    def left(**more):
        battle = staged([blue(at=(0, -1400)), red()], [advance("A", (0, 0))], **more)
        while battle.armies.units["A"].y < -600:
            play(battle)
        return vigour(battle, "A")

    assert left(**NIGHT) < left() - 0.1


def test_an_attack_forms_again_slowly_in_a_wood_but_a_garrison_does_not():
    def regained(orders, *features):
        forces = [blue(at=(0, -400)), red(at=(0, 30_000))]
        battle = staged(forces, orders, map=ground(*features))
        battle.armies.units["A"].halted_in = 9
        shake(battle, "A", 0.3)
        return vigour(play(battle, 4), "A")

    attack = [advance("A", (0, 0))]
    assert regained(attack, WOODS) < regained(attack) - 0.05
    assert regained([], WOODS) == regained([])


def test_men_who_rush_through_a_wood_have_no_cover_from_the_volley_that_meets_them():
    def hits(*features):
        book = changed("assault", wanted=0, reluctance=0, counter_metres=0)
        forces = [blue(at=(0, -100), formation="column"), red()]
        result = fought(forces, [advance("A", "Z")], rules=book, turns=1, map=ground(*features))
        assert records(result, "melee")
        return records(result, "fire", unit="Z")[0].hits

    assert hits(WOODS) == hits()


@pytest.mark.parametrize(("light", "is_bloody"), [({}, False), (NIGHT, True)])
def test_both_sides_are_shot_at_arm_s_length_in_an_assault_by_night(light, is_bloody):
    book = changed("assault", wanted=0, reluctance=0, counter_metres=0)
    result = fought([blue(), red()], [advance("A", "Z")], rules=book, turns=1, **light)
    assert records(result, "melee")
    shot = {loss.unit for loss in records(result, "loss", cause="night fighting")}
    assert shot == ({"A", "Z"} if is_bloody else set())


def test_horsemen_who_meet_in_the_dark_shoot_nobody():
    forces = [blue(arm="heavy_cavalry", men=1200), red(arm="light_cavalry", men=800)]
    result = fought(forces, [advance("A", "Z")], turns=1, **NIGHT)
    assert records(result, "melee")
    assert not records(result, "loss", cause="night fighting")


@pytest.mark.parametrize(("features", "is_feared"), [([], True), ([WOODS], False)])
def test_an_enemy_who_lies_still_on_a_flank_is_feared_only_if_he_is_seen(features, is_feared):
    forces = [blue(at=(1000, 0), facing=270), red()]
    battle = staged(forces, map=ground(*features))
    assert (vigour(play(battle, 2), "Z") < 1) == is_feared
