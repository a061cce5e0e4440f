"""Under `cohesion`, attacks on an enemy whom a wood or a crest hides."""

import pytest

from tests.rules.cohesion_table import blue, changed, red, staged, vigour
from tests.support import advance, ground, play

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
