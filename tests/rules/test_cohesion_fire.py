"""Musketry, skirmishing, shot and canister under `cohesion`."""

from itertools import pairwise

import pytest

from battlesim.core.units import Intent
from battlesim.rules.combat.cohesion.fire import Firing
from battlesim.rules.combat.cohesion.houses import Houses
from tests.rules.cohesion_table import COVERS, battery, blue, changed, fought, red, staged
from tests.support import ground, order, play, records

NO_CHARGES = changed("assault", counter_metres=0)


def hits(*forces, **more):
    """What blue's fire is expected to do in the first turn, before any dice."""
    result = fought(forces, rules=NO_CHARGES, turns=1, **more)
    fire = records(result, "fire")
    return sum(each.hits for each in fire if result.units[each.unit].side == "blue")


def falling(figures):
    return all(first > second for first, second in pairwise(figures))


def test_musketry_falls_off_with_range_to_skirmishing_and_then_to_nothing():
    close, long, skirmishing, beyond = (
        hits(blue(at=(0, -metres)), red()) for metres in (70, 150, 350, 700)
    )
    assert close > long > skirmishing > beyond == 0
    assert close > 10 * skirmishing


def test_canister_is_far_worse_than_shot():
    canister, shot, long, beyond = (hits(battery((0, -m)), red()) for m in (200, 700, 1100, 2000))
    assert canister > 3 * shot
    assert shot > long > beyond == 0


def test_light_troops_and_riflemen_skirmish_better():
    def skirmishing(arm="infantry", *traits):
        return hits(blue(at=(0, -350), arm=arm, traits=frozenset(traits)), red())

    light = "light_infantry"
    kinds = [(light, "rifles"), (light,), ("infantry", "skirmishers"), ()]
    assert falling([skirmishing(*kind) for kind in [*kinds, ("infantry", "ancien_regime")]])


def test_a_line_brings_more_muskets_to_bear_than_a_column_or_a_square():
    line, column, square = (hits(blue(formation=f), red()) for f in ("line", "column", "square"))
    assert line > 1.5 * max(column, square) > 0


def test_only_the_muskets_that_bear_can_fire():
    def at_a_battalion(men):
        return hits(blue(men=men), red(men=600))

    assert at_a_battalion(600) > 1.5 * at_a_battalion(300)
    assert at_a_battalion(6000) == pytest.approx(at_a_battalion(3000), rel=0.1)


def test_three_regiments_fire_as_their_brigade_does():
    regiments = [blue(f"A{n}", (98 * n, -100), men=800) for n in (-1, 0, 1)]
    assert hits(*regiments, red()) == pytest.approx(hits(blue(), red()), rel=0.15)


def test_deep_formations_suffer_most_from_shot():
    def under_shot(**target):
        return hits(battery((0, -700)), red(**target))

    formations = "square", "column", "line", "open_order"
    assert falling([under_shot(formation=formation) for formation in formations])


def test_shot_cannot_rake_a_garrison():
    def under_shot(**target):
        return hits(battery((0, -700)), red(**target), map=ground(COVERS["village"]))

    assert under_shot(facing=90) == pytest.approx(under_shot(), rel=0.3)
    assert under_shot(formation="column") == pytest.approx(under_shot(), rel=0.05)


@pytest.mark.parametrize("cover", COVERS)
@pytest.mark.parametrize("formation", ["line", "open_order"])
@pytest.mark.parametrize("firer", [blue(), battery((0, -600))], ids=["muskets", "guns"])
def test_cover_saves_men(firer, formation, cover):
    target = red(formation=formation)
    assert 0 < hits(firer, target, map=ground(COVERS[cover])) < 0.8 * hits(firer, target)


def test_a_reverse_slope_saves_men_from_guns_that_look_over_the_crest():
    height = ("hill", "POLYGON ((-900 -1500, 900 -1500, 900 -500, -900 -500, -900 -1500))", "", 90)
    crest = ("hill", "POLYGON ((-900 -250, 900 -250, 900 10, -900 10, -900 -250))", "Crest", 5)
    behind, exposed = (
        hits(battery((0, -900)), red(), map=ground(*hills)) for hills in ([height, crest], [height])
    )
    assert 0 < behind < 0.8 * exposed


@pytest.mark.parametrize(
    ("key", "values"),
    [
        ("quality", ["elite", "good", "average", "poor", "militia"]),
        ("fatigue", ["fresh", "tired", "exhausted"]),
        ("effectiveness", [1.3, 1, 0.7]),
    ],
)
def test_better_and_fresher_troops_shoot_better(key, values):
    assert falling([hits(blue(**{key: value}), red()) for value in values])
    assert falling([hits(battery((0, -600), **{key: value}), red()) for value in values])


def test_guns_that_have_shot_away_their_ammunition_are_silent():
    battle = staged([battery((0, -600)), red(men=9000)], [order("A", "bombard", "Z")])
    battle.armies.units["A"].shot = 2
    play(battle, 5)
    assert len({fire.t for fire in records(battle, "fire", unit="A")}) == 2


def test_foot_with_no_cartridges_give_no_fire():
    battle = staged([blue(), red()])
    battle.armies.units["A"].cartridges = 0
    assert {fire.unit for fire in records(play(battle), "fire")} == {"Z"}


def test_gunners_who_are_short_of_shot_keep_it_for_close_range():
    def fires(metres, shot):
        battle = staged([battery((0, -metres)), red()])
        battle.armies.units["A"].shot = shot
        return bool(records(play(battle), "fire", unit="A"))

    assert (fires(1000, 40), fires(1000, 3), fires(450, 3)) == (True, False, True)


def test_shot_bounds_on_into_troops_who_stand_behind_its_target():
    def second_line(at):
        result = fought([battery((0, -600)), red(), red("Y", at)], turns=1)
        return sum(each.hits for each in records(result, "fire", target="Y"))

    assert 0 < second_line((0, 200)) < hits(battery((0, -600)), red())
    assert second_line((0, 600)) == second_line((700, 200)) == 0


def test_firing_dies_away_in_the_dark_between_troops_who_stand():
    forces, night = [blue(at=(0, -150)), red()], {"start": 0, "daylight": (6 * 3600, 18 * 3600)}
    assert hits(*forces) > hits(*forces, **night) == 0


def test_muskets_do_less_uphill():
    hill = ("hill", "POLYGON ((-2000 -250, 2000 -250, 2000 950, -2000 950, -2000 -250))", "H", 50)

    def hits(**more):
        result = fought([blue(), red()], turns=1, **more)
        return records(result, "fire", unit="A", weapon="small_arms")[0].hits

    assert hits(map=ground(hill)) < 0.9 * hits()


def test_an_attack_may_be_planned_when_the_enemy_last_seen_has_since_been_destroyed():
    battle = staged([blue(at=(0, -900)), red()])
    play(battle, 1)
    ours, theirs = battle.armies.units["A"], battle.armies.units["Z"]
    battle.umpire.lose(theirs, theirs.men, "volley")
    assert ours.threat is theirs
    assert battle.field.tactics.fighting_range(ours) > 0


def test_light_infantry_skirmish_better_than_the_line_and_give_a_thinner_volley():
    def share(metres):
        return hits(blue(at=(0, -metres), arm="light_infantry"), red()) / hits(
            blue(at=(0, -metres)), red()
        )

    assert share(100) < 1 < share(350)


def test_open_order_saves_men_from_volleys_but_not_from_other_skirmishers():
    def share(metres):
        at = blue(at=(0, -metres))
        return hits(at, red(formation="open_order")) / hits(at, red())

    assert share(100) < 0.5
    assert share(350) == pytest.approx(1)


@pytest.mark.parametrize("shooter", [blue(), battery((0, -600))], ids=["muskets", "guns"])
def test_a_brigade_that_is_too_large_for_a_village_has_less_of_its_cover(shooter):
    def share(men):
        target = red(men=men)
        return hits(shooter, target, map=ground(COVERS["village"])) / hits(shooter, target)

    assert share(2400) + 0.1 < share(9000) < 1


def test_a_long_street_has_room_for_a_brigade_whichever_way_it_faces():
    street = "village", "POLYGON ((-400 -40, 400 -40, 400 40, -400 40, -400 -40))"
    for facing in (180, 160, 135, 90):
        battle = staged([blue(), red(facing=facing)], map=ground(street))
        assert Houses(battle.field).share(battle.armies.units["Z"], "village") == 1


@pytest.mark.parametrize(
    ("formation", "features", "times"),
    [("column", [], 2), ("line", [], 1), ("column", [COVERS["village"]], 1)],
)
def test_a_lines_last_volley_tells_most_on_the_head_of_a_column(formation, features, times):
    def dread(column_head):
        book = changed("musketry", column_head=column_head)
        forces = [blue(at=(0, -40), formation=formation), red()]
        battle = play(staged(forces, rules=book, map=ground(*features)), 0)
        units, field = battle.armies.units, battle.field
        firing = Firing(book.combat.numbers, field, field.tactics.states)
        (volley,) = firing.at_the_charge(units["Z"], units["A"], 1.0)
        return volley.dread

    assert dread(2) == times * dread(1)


def test_an_attack_that_is_filing_over_a_bridge_fires_as_a_column_does():
    def volley(bridge_x, formation):
        river = "river", "LINESTRING (-9000 -100, 9000 -100)"
        forces = [blue(at=(0, -110), formation=formation), red()]
        battle = play(staged(forces, map=ground(river, ("bridge", f"POINT ({bridge_x} -100)"))), 0)
        units, field = battle.armies.units, battle.field
        units["A"].intent = Intent("advance", (0, 0))
        firing = Firing(NO_CHARGES.combat.numbers, field, field.tactics.states)
        (shot,) = firing.at_the_charge(units["A"], units["Z"], 1.0)
        return shot.hits

    assert volley(0, "line") == volley(2000, "column") < volley(2000, "line") / 2
