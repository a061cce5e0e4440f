"""Small battles in which blue thinks and red follows its written orders."""

from dataclasses import replace
from math import dist

from battlesim.core.orders import Place
from battlesim.core.protocols.systems import Section
from battlesim.core.setup import Objective, Staff
from battlesim.engine.battle import Battle
from battlesim.extend import Scripted
from battlesim.scenario.doctrines import load_doctrines
from tests.support import fight, headquarters, records, rulebook, setup, unit

FARM = (0, 0)
VILLAGE = ("village", "POLYGON ((-150 -150, 150 -150, 150 150, -150 150, -150 -150))")
THINKING = ("balanced", "cautious", "aggressive")


def staff(doctrine="balanced"):
    """Quick, and with no chance in it, so that a story turns on what is decided."""
    return Staff(doctrine=doctrine, staff_time=120, courier_spread=0, courier_loss=0)


def general(at=(0, -900), doctrine="balanced", name="blue HQ", **more):
    return headquarters(name, "blue", at, staff=staff(doctrine), **more)


def blue(name, at, arm="infantry", men=2000, **more):
    return unit(name, "blue", at, arm, men, **more)


def red(name, at, arm="infantry", men=2000, **more):
    return unit(name, "red", at, arm, men, **more)


def row(name, at, many, side=blue, **more):
    """Brigades side by side, named from `name 0` in the west."""
    x, y = at
    return [side(f"{name} {n}", (x + (n - (many - 1) / 2) * 320, y), **more) for n in range(many)]


def division(name, at, brigades=2, doctrine="balanced", parent="blue HQ", men=2000, **more):
    """A row, with its general behind it; `more` is for him."""
    chief = general((at[0], at[1] - 250), doctrine, name, parent=parent, **more)
    return [chief, *row(name, at, brigades, men=men, parent=name)]


def farm(held_by=None):
    return {
        "objectives": (Objective("Farm", FARM, held_by=held_by),),
        "places": (Place(FARM, "Farm"),),
    }


def battle(forces, orders=(), *, turns=18, break_point=1, **more):
    """Red's headquarters is put out of the way, with a rearguard that takes no part."""
    far_off = [headquarters("red HQ", "red", (0, 91_000)), red("Rearguard", (0, 90_000))]
    return setup([*forces, *far_off], orders, turns=turns, break_point=break_point, **more)


def fought(made, rules="cohesion", seed=0):
    return fight(made, rules=rules, seed=seed)


def story(*args, rules="cohesion", seed=0, **more):
    return fought(battle(*args, **more), rules, seed)


def under(doctrine, made):
    """The same battle, with blue's commanders of another doctrine."""
    forces = [
        replace(force, staff=replace(force.staff, doctrine=doctrine))
        if force.side == "blue"
        else force
        for force in made.forces
    ]
    return replace(made, forces=tuple(forces))


def led_by(doctrine, made, rules="cohesion"):
    """The result, with a test's own doctrine in the place of `balanced`."""
    doctrines = {**load_doctrines({"scripted"}), "balanced": Section(doctrine, None)}
    book = rulebook(rules) if isinstance(rules, str) else rules
    return Battle(made, book, doctrines, 0, True).result()


def pictures(made, name="blue HQ", rules="cohesion"):
    """What a commander who decides nothing has to go on, each time that he is asked."""
    seen = []

    class Onlooker(Scripted):
        def decide(self, picture):
            if picture.name == name:
                seen.append(picture)
            return ()

    led_by(Onlooker, made, rules)
    return seen


def temper(doctrine="balanced"):
    return load_doctrines({doctrine})[doctrine].numbers


def mind(doctrine="balanced", **changes):
    """A commander, to be shown pictures."""
    section = load_doctrines({doctrine})[doctrine]
    return section.system(section.numbers.model_copy(update=changes))


# Reading what happened


def decisions(result, because="", **fields):
    return [record for record in records(result, "decision", **fields) if because in record.reason]


def orders_to(result, name):
    return records(result, "order_written", to=name)


def sent_to(result, name):
    """The places to which a force was ordered on somebody's initiative."""
    given = records(result, "order_written", to=name, origin="initiative")
    return [(order.x, order.y) for order in given if order.x is not None]


def where(result, name, t=None):
    """Where a unit stood at the end, or at time `t`."""
    *_, move = (m for m in records(result, "move", unit=name) if t is None or m.t <= t)
    return move.x, move.y


def trail(result, name):
    """Each place at which a unit or a headquarters stood."""
    moves = records(result, "move", unit=name)
    moves += records(result, "headquarters_moved", headquarters=name)
    return [(each.x, each.y) for each in (*records(result, "arrived", force=name), *moves)]


def first_step(result, name):
    start, *moves = records(result, "move", unit=name)
    return next(move.t for move in moves if dist((move.x, move.y), (start.x, start.y)) > 50)


def fighters(result):
    """When each unit first used its muskets or came to close quarters."""
    first = {}
    for record in result.records:
        if record.kind == "fire" and record.weapon == "small_arms":
            first.setdefault(record.unit, record.t)
        elif record.kind == "melee":
            for name in (*record.attackers, *record.defenders):
                first.setdefault(name, record.t)
    return first
