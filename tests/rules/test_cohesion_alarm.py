"""An attack on the flank or rear of a line that is in action unnerves all of it."""

import pytest

from tests.rules.cohesion_table import blue, changed, red, staged, vigour
from tests.support import advance, ground, play

FAR_END = "Z0"
"""It stands too far from the flankers to be menaced by them."""
IN_FRONT = blue("Pin", (0, -380))
VILLAGE = "village", "POLYGON ((-1100 -200, -500 -200, -500 200, -1100 200, -1100 -200))"
RIVER = "river", "LINESTRING (1300 -9000, 1300 9000)"


def lost_to_alarm(at, facing, pin=IN_FRONT, attacks=True, features=(), men=7200):
    """What the far end of red's line loses to it, in two turns."""

    def left(alarm):
        line = [red(f"Z{n}", (400 * n - 800, 0)) for n in range(5)]
        forces = [*line, pin, blue("Flankers", at, men=men, facing=facing)]
        orders = [advance("Flankers", (0, 0))] * attacks
        book = changed("nerve", alarm=alarm, luck=0)
        return vigour(play(staged(forces, orders, rules=book, map=ground(*features)), 2), FAR_END)

    return left(0) - left(0.7)


def test_an_attack_on_a_flank_or_the_rear_is_felt_along_the_whole_line():
    assert lost_to_alarm((2300, 0), 270) > 0.1
    assert lost_to_alarm((800, 1600), 200) > 0.1


def test_it_goes_by_the_strength_of_the_attack():
    assert 0 < lost_to_alarm((2300, 0), 270, men=300) < 0.02


@pytest.mark.parametrize(
    "more",
    [
        {"at": (800, -1600), "facing": 0},
        {"attacks": False},
        {"pin": blue("Pin", (0, -9000))},
        {"features": [VILLAGE]},
        {"features": [RIVER]},
    ],
    ids=["in front", "standing", "no fight", "a garrison", "over a river"],
)
def test_what_raises_no_alarm(more):
    assert lost_to_alarm(**{"at": (2300, 0), "facing": 270} | more) == 0
