"""Nightfall, and waits for friends: neither freezes troops or generals longer than it should."""

from dataclasses import replace

from battlesim.core.measures import HOUR
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Sighting
from battlesim.doctrine.layout.shares import share_out
from battlesim.doctrine.situation import Situation
from tests.doctrine.staffs import (
    FARM,
    battle,
    blue,
    division,
    farm,
    first_step,
    general,
    mind,
    pictures,
    red,
    row,
    story,
    temper,
)
from tests.support import advance, ground, order, records

EVENING = {"start": 16 * HOUR, "daylight": (6 * HOUR, 17 * HOUR)}  # It is dark from 17:40.


def test_an_enemy_who_was_seen_at_dusk_is_not_forgotten_in_the_night():
    forces = [general((0, -300)), blue("B", FARM), red("R", (0, 1500))]
    midnight = [each for each in pictures(battle(forces, turns=60, **EVENING)) if each.dark][-1]
    assert midnight.now > 8 * HOUR
    assert [enemy.name for enemy in Situation(midnight, temper()).enemies] == ["R"]


def test_an_attack_that_is_under_fire_at_nightfall_is_fought_out_and_one_that_is_not_bivouacs():
    def moves_by_night(y):
        forces = [general((0, -2500), "scripted"), blue("B", (0, y), men=5000), red("R", FARM)]
        result = story(forces, [advance("B", (0, 1000), start=HOUR)], turns=24, **EVENING)
        return any(move.t > 6600 and move.path for move in records(result, "move", unit="B"))

    assert moves_by_night(-1300)
    assert not moves_by_night(-5000)


def test_nobody_waits_for_a_leader_who_is_far_ahead_and_happens_to_face_his_way():
    forces = [blue("Leader", (3000, 6000)), blue("B", FARM)]
    orders = [order("Leader", "march", (0, 9000), via=((-3000, 3000),))]
    orders.append(order("B", "march", (0, 9000), after="Leader"))
    assert first_step(story(forces, orders), "B") <= 1800


def test_a_column_that_has_crossed_a_river_halts_along_its_leaders_way():
    bridges = [("bridge", f"POINT ({x} 2000)") for x in (0, 2400)]
    water = ground(("river", "LINESTRING (-9000 2000, 9000 2000)"), *bridges)
    forces = [general((0, -900), "scripted"), *division("D", (0, 0), 4)]
    picture = pictures(battle(forces, map=water), "D")[0]
    shares = share_out(picture, Task("march", Place((2300, 2400))), picture.subordinates)
    leaders = picture.ground.going({}).route((0, 0), (2300, 2400))
    assert all(leaders.nearest(share.target.at)[0] < 1 for share in shares.values())


def test_a_chief_who_is_falling_back_takes_command_when_the_enemy_nears_his_rallying_place():
    forces = [general((0, -900)), *row("Worn", (0, 5000), 3), blue("Fresh", FARM, men=5000)]
    picture = pictures(battle(forces, turns=60, **farm("blue")))[0]
    bodies = [
        b if b.name == "Fresh" else replace(b, worth=b.worth / 2) for b in picture.subordinates
    ]
    retreat = Task("withdraw", Place(FARM, "Farm"))
    picture = replace(picture, subordinates=bodies, mission=retreat, hold="free")
    enemy = Sighting("R", "foot", 9000, 0, 2000, 1000, "steady", picture.now)
    assert not mind().decide(picture)
    assert [each.task.do for each in mind().decide(replace(picture, enemies=[enemy]))] == ["hold"]
