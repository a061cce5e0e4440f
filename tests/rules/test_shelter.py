"""Who has the cover, when an attack has come up to it."""

import pytest

from battlesim.core.units import Intent
from battlesim.rules.combat.shelter import shelter
from tests.rules.cohesion_table import blue, red, staged
from tests.support import ground, play


def covers(feature, south, attack):
    """The attacker's and the defender's, `south` metres apart."""
    battle = play(staged([blue(at=(0, -south)), red()], map=ground(feature)), 0)
    attacker, defender = battle.armies.units["A"], battle.armies.units["Z"]
    if attack != "none":
        attacker.intent = Intent("advance", (0, 0))
    if attack == "assault":
        attacker.assaulting = defender
    land = battle.field.ground
    return shelter(land, attacker, defender), shelter(land, defender, attacker)


@pytest.mark.parametrize("kind", ["wall", "earthwork"])
@pytest.mark.parametrize("before", [10, 30, 55])
def test_works_are_the_defenders_in_an_assault_though_the_attacker_is_nearer_them(kind, before):
    works = kind, f"LINESTRING (-600 -{before}, 600 -{before})"
    assert covers(works, 40, "assault") == ("none", kind)


@pytest.mark.parametrize("attack", ["none", "advance"])
def test_troops_who_sally_do_not_give_their_works_to_an_enemy_in_the_open(attack):
    wall = "wall", "LINESTRING (-600 -80, 600 -80)"
    assert covers(wall, 90, attack) == ("wall", "none")
    assert covers(wall, 40, "assault")[1] == "none"


@pytest.mark.parametrize(("edge", "own"), [(100, "none"), (500, "woods")])
def test_an_assault_has_only_the_cover_of_the_ground_from_which_it_set_out(edge, own):
    woods = "woods", f"POLYGON ((-600 -{edge}, 600 -{edge}, 600 300, -600 300, -600 -{edge}))"
    assert covers(woods, 40, "assault") == (own, "woods")
