"""The battles that several tests fight."""

from battlesim.core.measures import MINUTE
from battlesim.core.setup import Objective
from tests.doctrine.staffs import FARM, battle, blue, division, farm, general, red, row
from tests.support import advance, headquarters, order


def assault_on_the_farm(doctrine="balanced"):
    """A division of all arms against two brigades and a battery that stand in the open."""
    forces = [
        general((0, -2600), doctrine),
        *(blue(f"B{n}", (n * 300 - 600, -2200 - n % 2 * 300)) for n in range(5)),
        blue("Horse", (1000, -2300), "light_cavalry", 800),
        blue("Guns", (-900, -2300), "foot_artillery", 120, guns=8),
        red("R0", FARM),
        red("R1", (350, 100)),
        red("Battery", (-200, 100), "foot_artillery", 120, guns=6),
    ]
    return battle(forces, turns=42, **farm("red"))


def an_army(doctrine):
    """Three corps of three divisions of three brigades."""
    forces = [general((0, -9000), doctrine)]
    for c in range(3):
        x, y = (c - 1) * 3000, -7000 - 1000 * (c == 1)
        forces.append(general((x, y - 600), doctrine, f"C{c}", parent="blue HQ"))
        for d in range(3):
            at = x + (d - 1) * 1000, y - 300 * (d == 1)
            forces += division(f"C{c}D{d}", at, 3, doctrine, f"C{c}")
    return forces


def against_a_line(theirs, ours=8000, doctrine="balanced", turns=48, guns=12, **more):
    """Four brigades and two batteries, 2 km from four brigades that hold the farm."""
    forces = [
        general((0, -2300), doctrine, **more),
        *row("B", (0, -2000), 4, men=ours // 4),
        *row("Guns", (0, -1800), 2, arm="foot_artillery", men=15 * guns, guns=guns),
        *row("R", (160, 0), 4, red, men=theirs // 4),
    ]
    return battle(forces, turns=turns, **farm("red"))


def told_to_attack(leader="good"):
    """A division of five brigades, against four whose flanks are in the air."""
    forces = [general((0, -2400)), *division("Left", (0, -1450), 5, leader=leader)]
    orders = [order("Left", "advance", FARM, sent=10 * MINUTE)]
    return battle([*forces, *row("R", FARM, 4, red)], orders, turns=48, **farm("red"))


def two_posts_attacked(doctrine="balanced"):
    forces = [
        general((0, -700), doctrine),
        blue("Left", (-1200, 0)),
        blue("Right", (1200, 0)),
        blue("Reserve", (0, -900)),
        red("Few", (-1200, 500), men=1700),
        red("Many", (1200, 500), men=4000),
    ]
    orders = [order("Left", "hold"), order("Right", "hold")]
    return battle(forces, orders, turns=6)


def a_post_attacked(men, doctrine="balanced", **terms):
    """`Idle` has a quiet written post, on these `terms`."""
    forces = [
        general(doctrine=doctrine),
        blue("Post", FARM, men=1500),
        blue("Idle", (1500, -1700)),
        red("Attacker", (0, 550), men=men),
    ]
    return battle(forces, [order("Post", "hold"), order("Idle", "hold", **terms)], turns=2)


def a_rout(doctrine="balanced"):
    """The Levy has no chance, and blue's horse are too far off to ride after it unbidden."""
    forces = [
        general((0, -300), doctrine),
        blue("Line", FARM, men=4000, quality="elite"),
        blue("Horse", (1500, -300), "light_cavalry", 800),
        red("Levy", (0, 150), men=1500, quality="militia"),
    ]
    return battle(forces, [order("Line", "hold")], turns=9)


def a_battery_before_horse(escort):
    forces = [general(), blue("Horse", (700, 0), "light_cavalry", 1200), blue("Foot", FARM)]
    forces += [red("Battery", (900, 1100), "foot_artillery", 120, guns=4)]
    forces += [red("Escort", escort, men=3000)]
    return battle(forces, [order("Foot", "hold")], turns=1, **farm("blue"))


def distant_guns(doctrine="balanced", leader="good", orders=()):
    forces = [
        headquarters("blue HQ", "blue", (0, -900)),
        blue("Guns", FARM, "foot_artillery", 120, guns=8),
        red("Target", (0, 650), men=12_000),
        general((9000, -300), doctrine, "Wing", parent="blue HQ", leader=leader),
        blue("Detached", (9000, 0), parent="Wing"),
    ]
    return battle(forces, orders, turns=36)


def outnumbered(doctrine="balanced", orders=(), break_point=0.95, **more):
    """Four brigades, and seven times their number coming on."""
    host = row("Host", (0, 2200), 7, red, men=8000)
    forces = [general((0, -500), doctrine), *row("B", FARM, 4), *host]
    attack = [advance(each.name, (each.at[0] / 2, -600)) for each in host]
    return battle(forces, [*attack, *orders], turns=24, break_point=break_point, **more)


EAST = (25_000, 0)


def two_fields(doctrine="balanced", turns=42):
    """The main body attacks a town, while 25 km off one division is attacked at a bridge."""
    attackers = row("Attacker", (EAST[0], 2500), 5, red)
    forces = [
        general((0, -3000), doctrine),
        *division("Left", (-700, -2200), 3, doctrine),
        *division("Right", (700, -2200), 3, doctrine),
        *division("Guard", (0, -3300), 2, doctrine),
        *division("Detached", EAST, 3, doctrine),
        *row("Garrison", (160, 0), 4, red),
        *attackers,
    ]
    objectives = Objective("Bridge", EAST, 2, "blue"), Objective("Town", FARM, 2, "red")
    orders = [advance(each.name, (each.at[0], -100)) for each in attackers]
    return battle(forces, orders, turns=turns, objectives=objectives)
