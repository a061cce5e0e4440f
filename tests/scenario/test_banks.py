"""Default positions keep out of the water, and on their parent's side of it."""

from itertools import combinations
from math import dist

import pytest

from tests.scenario.mill import TOP, collection, feature, loaded

RIVER = feature("river", "LineString", [[0, -9000], [0, 9000]])
BRIDGE = feature("bridge", "Point", [0, 0], name="Bridge")
LAKE = feature("lake", "Polygon", [[[-900, 100], [-100, 100], [-100, 900], [-900, 900]]])
BLUE = """\
forces:
  Blue HQ: {side: blue, arm: hq, at: [3000, 0]}
  Guard: {parent: Blue HQ, arm: infantry, men: 900}
"""


def red_positions(folder, forces, *features):
    scenario = loaded(folder, TOP + BLUE + forces, {"map.geojson": collection(*features)})
    return {force.name: force.at for force in scenario.setup.forces if force.side == "red"}


@pytest.mark.parametrize("at", ["[-50, 0]", "[-300, 0]", "Bridge"])
def test_a_corps_is_drawn_up_on_its_own_bank_and_clear_of_the_lake(tmp_path, at):
    forces = f"  Corps: {{side: red, arm: hq, at: {at}}}\n"
    forces += "".join(f"  D{n}: {{parent: Corps, arm: hq}}\n" for n in range(3))
    forces += "".join(
        f"  B{n}: {{parent: D{n % 3}, arm: infantry, men: 1500}}\n" for n in range(12)
    )
    found = red_positions(tmp_path, forces, RIVER, BRIDGE, LAKE)
    corps = found.pop("Corps")
    for x, y in found.values():
        assert x < 0
        assert not (-900 <= x <= -100 and 100 <= y <= 900)
        assert dist((x, y), corps) < 1500
    assert min(dist(found[f"B{a}"], found[f"B{b}"]) for a, b in combinations(range(12), 2)) > 74


def test_an_army_with_its_back_to_a_river_finds_room(tmp_path):
    forces = "  Army: {side: red, arm: hq, at: [100, 0]}\n"
    forces += "".join(f"  B{n}: {{parent: Army, arm: infantry, men: 3000}}\n" for n in range(300))
    found = red_positions(tmp_path, forces, RIVER)
    assert len({at for at in found.values() if at[0] > 0}) == 301


def test_a_top_headquarters_stays_on_the_bank_of_its_troops(tmp_path):
    forces = """\
  Corps: {side: red, arm: hq}
  Van: {parent: Corps, arm: infantry, men: 900, at: [200, 0]}
"""
    assert red_positions(tmp_path, forces)["Corps"] == (-200, 0)
    assert 0 < red_positions(tmp_path, forces, RIVER)["Corps"][0] < 200


def test_an_island_too_small_is_crowded_but_dry(tmp_path):
    shore, island = ([[-r, -r], [r, -r], [r, r], [-r, r]] for r in (2000, 20))
    forces = (
        "  Corps: {side: red, arm: hq, at: [0, 0]}\n  B: {parent: Corps, arm: infantry, men: 9}"
    )
    found = red_positions(tmp_path, forces, feature("lake", "Polygon", [shore, island]))
    assert found["B"] == (0, 0)
