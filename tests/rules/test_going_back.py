"""Guns and horse in a retreat, and at a post that they cannot have."""

from math import dist

import pytest

from battlesim.core.units import Intent
from tests.rules.cohesion_table import blue, red, shake, staged
from tests.support import ground, order, play, records


def guns(at):
    return blue("Guns", at, "foot_artillery", 160, guns=8, facing=0)


def test_a_withdrawal_from_close_quarters_leads_away_from_the_whole_enemy_line():
    line = [
        red("Y", (450, 250), men=300),
        red("Z", (-550, 500), men=300),
        red("X", (0, 700), men=300),
    ]
    result = staged([guns((0, 0)), *line], [order("Guns", "withdraw", start=600)], turns=9).result()
    assert result.units["Guns"].y < -1800


def test_but_never_toward_the_nearest_of_them():
    ring = [red("X", (0, 450)), red("Y", (-600, -800)), red("Z", (600, -800))]
    result = staged(
        [blue("A", (0, 0)), *ring], [order("A", "withdraw", start=600)], turns=3
    ).result()
    assert result.units["A"].y < 0


@pytest.mark.parametrize("hour", [7, 17])
def test_horse_who_support_a_retreat_go_with_it(hour):
    forces = [blue("A", (0, 0)), blue("Horse", (0, 300), "light_cavalry"), red("Z", (0, 9000))]
    orders = [order("A", "withdraw", (0, -6000), start=3600), order("Horse", "support", "A")]
    day = {"start": hour * 3600, "daylight": (6 * 3600, 17 * 3600)}
    assert staged(forces, orders, turns=42, **day).result().units["Horse"].y < -5000


def test_shaken_guns_do_not_go_back_to_a_post_that_the_enemy_has():
    battle = staged([guns((0, -900)), red("Z", (0, 0), men=400)], turns=6)
    play(battle, 1)
    shake(battle, "Guns", 0.6)
    play(battle, 1)
    unit = battle.armies.units["Guns"]
    unit.intent = battle.chain.brigades["Guns"].intent = Intent("hold", goal=(0, 0), done=True)
    assert unit.status == "shaken"
    assert not play(battle, 1).armies.units["Guns"].y > -900


def test_guns_that_find_friends_on_the_bridge_stay_on_their_own_bank():
    river = ground(("river", "LINESTRING (-9000 0, 9000 0)"), ("bridge", "POINT (0 0)"))
    for x in (-900, -300, 300, 900):
        forces = [guns((x, -400)), blue("A", (0, 0), facing=90), red("Z", (0, 9000))]
        result = staged(forces, [order("Guns", "hold", (0, 0))], map=river).result()
        assert all(move.y <= 0 for move in records(result, "move", unit="Guns"))
        assert dist((result.units["Guns"].x, result.units["Guns"].y), (0, 0)) < 600
