"""A table for the action-dice stories, on which every commander has a normal turn's actions."""

from battlesim.rules.movement.grid import Grid
from tests.support import play, records, rulebook, table, unit

EVEN_TURNS = rulebook("action-dice", command="corsican-ogre")


def brigade(name, side, at, arm="infantry", **more):
    """A unit of the standard size for its arm."""
    men = {"mixed": 1600, "light_cavalry": 1200, "heavy_cavalry": 1200}.get(arm, 2400)
    return unit(name, side, at, arm, **{"men": men, **more})


def battery(name, side, at, arm="foot_artillery", **more):
    return unit(name, side, at, arm, **{"men": 150, "guns": 8, **more})


def laid_out(forces, orders=(), *, rules=EVEN_TURNS, **more):
    """A battle that no side quits, with the middle of a square at (0, 0)."""
    battle = table(forces, orders, rules=rules, **{"break_point": 1.0, **more})
    battle.field.movement.grid = Grid(400, -200, -200)
    return battle


def after(turns, forces, orders=(), **more):
    return play(laid_out(forces, orders, turns=turns + 18, **more), turns)


def with_actions(actions, forces, orders=(), rolls=None, **more):
    """Under action dice, a turn for each of `actions`, in which both dice show that number."""
    line = {(f"{side} HQ", "action die"): actions for side in ("blue", "red")}
    rolls = {**line, **(rolls or {})}
    return after(len(actions), forces, orders, rules="action-dice", rolls=rolls, **more)


def named(battle, name):
    return battle.armies.units[name]


def square(battle, name):
    return battle.field.movement.grid.square_of(named(battle, name).at)


def rolled(battle, actor, purpose):
    """Each roll that was made, as the tabletop writes it: `3d8`."""
    found = records(battle, "roll", actor=actor, purpose=purpose)
    return [f"{len(roll.dice)}d{roll.sides}" for roll in found]
