"""Small battles in which blue thinks and red follows its written orders."""

from dataclasses import replace

from battlesim.core.orders import Place
from battlesim.core.records import Decided, OrderWritten
from battlesim.core.setup import Objective, Staff
from tests.support import fight, headquarters, setup, unit

FARM = (0, 0)


def staff(doctrine="balanced"):
    """Quick, and with no chance in it, so that a story turns on what is decided."""
    return Staff(doctrine=doctrine, staff_time=120, courier_spread=0, courier_loss=0)


def general(at=(0, -900), doctrine="balanced", name="blue HQ", **more):
    return headquarters(name, "blue", at, staff=staff(doctrine), **more)


def blue(name, at, arm="infantry", men=2000, **more):
    return unit(name, "blue", at, arm, men, **more)


def red(name, at, arm="infantry", men=2000, **more):
    return unit(name, "red", at, arm, men, **more)


def far_off():
    """An enemy who takes no part, and is too many for his side to break."""
    return red("Rearguard", (0, 40_000), men=30_000)


def farm(held_by=None):
    return {
        "objectives": (Objective("Farm", FARM, held_by=held_by),),
        "places": (Place(FARM, "Farm"),),
    }


def battle(forces, orders=(), *, turns=18, **more):
    """Red's headquarters is put out of the way, and nobody quits."""
    forces = [*forces, headquarters("red HQ", "red", (0, 41_000)), far_off()]
    return setup(forces, orders, turns=turns, break_point=1, **more)


def story(*args, rules="division-commander", seed=0, **more):
    return fight(battle(*args, **more), rules=rules, seed=seed)


def under(doctrine, made):
    """The same battle, with blue's commanders of another doctrine."""
    forces = [
        replace(force, staff=replace(force.staff, doctrine=doctrine))
        if force.side == "blue"
        else force
        for force in made.forces
    ]
    return replace(made, forces=tuple(forces))


def decisions(result, because="", **fields):
    return [
        record
        for record in result.records
        if isinstance(record, Decided)
        and because in record.reason
        and all(getattr(record, name) == value for name, value in fields.items())
    ]


def orders_to(result, name):
    return [r for r in result.records if isinstance(r, OrderWritten) and r.to == name]


def where(result, name):
    return result.units[name].x, result.units[name].y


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
