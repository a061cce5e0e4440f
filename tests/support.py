"""Builders for small battles, and dice that roll what a test says.

    forces = [unit("A", "blue", (0, 0)), unit("B", "red", (0, 300))]
    battle = table(forces, [advance("A", (0, 300))])
    play(battle, turns=2)
    battle.armies.units["B"].casualties

The sides are "blue" and "red". A unit with no `parent` is put under "blue HQ" or "red HQ", which
stand far to the rear unless the test gives them itself.
"""

from collections import defaultdict, deque
from dataclasses import replace
from functools import cache
from itertools import count

import shapely

from battlesim.core.dice import FINE_SIDES, Dice
from battlesim.core.maps import Feature, Map
from battlesim.core.measures import TURN
from battlesim.core.orders import Order, Place, Task
from battlesim.core.setup import Force, Setup, Side, Staff
from battlesim.engine.battle import Battle
from battlesim.inputs.entries import Origin
from battlesim.inputs.files import Files
from battlesim.scenario.doctrines import load_doctrines
from battlesim.scenario.rulebooks import RulesDraft

EXACT = Staff(doctrine="scripted", staff_time=0, courier_spread=0, courier_loss=0)
"""A staff with no chance in it, which writes in no time."""

_maps = count()


def unit(name, side, at, arm="infantry", men=2400, **more):
    """A brigade or battery; `more` takes any field of `Force`."""
    return Force(
        name, side, more.pop("parent", f"{side} HQ"), arm, at, men=men, **{"staff": EXACT, **more}
    )


def headquarters(name, side, at, parent=None, **more):
    return Force(name, side, parent, "hq", at, **{"staff": EXACT, **more})


def order(to, do, target=None, *, name=None, sender=None, then=None, **more):
    """An order. A tuple is a position and a string a force; `sender` defaults to the parent."""
    timing = {key: more.pop(key) for key in ("via", "after", "start", "until") if key in more}
    task = Task(do, Place(target) if isinstance(target, tuple) else target, then=then, **timing)
    return Order(name or f"{do} {to}", to, sender or "", task, **more)


def advance(to, target, **more):
    return order(to, "advance", target, **more)


def ground(*features):
    """A map from (kind, WKT) or (kind, WKT, name) or (kind, WKT, name, height)."""
    made = tuple(Feature(kind, shapely.from_wkt(wkt), *rest) for kind, wkt, *rest in features)
    return Map(made, digest=f"test map {next(_maps)}")


def setup(forces, orders=(), *, turns=18, break_point=0.5, **more):
    """A `Setup`; `more` takes any of its fields."""
    forces = list(forces)
    for side in ("blue", "red"):
        mine = [force for force in forces if force.side == side]
        if not any(force.name == f"{side} HQ" for force in mine):
            others = [force for force in forces if force.side != side] or mine
            (x, y), (enemy_x, enemy_y) = _middle(mine or others), _middle(others)
            length = max(1.0, ((x - enemy_x) ** 2 + (y - enemy_y) ** 2) ** 0.5)
            rear = x + 1500 * (x - enemy_x) / length, y + 1500 * (y - enemy_y) / length
            forces.append(headquarters(f"{side} HQ", side, rear))
    parents = {force.name: force.parent or force.name for force in forces}
    orders = [replace(o, sender=o.sender or parents[o.to]) for o in orders]
    settings = {
        "name": "Test",
        "start": 6 * 3600,
        "duration": turns * TURN,
        "sides": (Side("blue", break_point), Side("red", break_point)),
        **more,
    }
    return Setup(
        forces=tuple(sorted(forces, key=lambda force: force.name)),
        orders=tuple(sorted(orders, key=lambda order: order.name)),
        **settings,
    )


def _middle(forces):
    return tuple(sum(force.at[axis] for force in forces) / len(forces) for axis in (0, 1))


def load_rulebook(name_or_path):
    """A shipped rulebook by name, or the one in a file, read as after `--rules`."""
    return RulesDraft.read(str(name_or_path), Origin("--rules"), Files()).rulebook()


@cache
def rulebook(name, command=None, movement=None, combat=None):
    """A shipped rulebook, with any of its sections taken from other shipped rulebooks."""
    borrowed = {"command": command, "movement": movement, "combat": combat}
    sections = {kind: getattr(rulebook(other), kind) for kind, other in borrowed.items() if other}
    return replace(rulebook(name), **sections) if sections else load_rulebook(name)


def with_numbers(book, kind, **changes):
    """A rulebook with some top-level numbers of one section changed."""
    section = getattr(book, kind)
    numbers = section.numbers.model_copy(update=changes)
    return replace(book, **{kind: replace(section, numbers=numbers)})


def table(forces, orders=(), *, rules="corsican-ogre", seed=0, records=True, rolls=None, **more):
    """A battle that has not started. `forces` may be a whole `Setup`; for `rolls` see `script`."""
    made = forces if isinstance(forces, Setup) else setup(forces, orders, **more)
    book = rulebook(rules) if isinstance(rules, str) else rules
    doctrines = load_doctrines({force.staff.doctrine for force in made.forces})
    battle = Battle(made, book, doctrines, seed, records)
    if rolls:
        script(battle.field.dice, rolls)
    return battle


def play(battle, turns=1):
    """Play some more turns."""
    battle.play_until((battle.field.turn + turns) * TURN)
    return battle


def fight(*args, **more):
    """The result of the battle that `table` would set up."""
    return table(*args, **more).result()


def records(source, kind, **fields):
    """The records of one kind, from a battle or a result, that have these values."""
    kept = source.field.records if isinstance(source, Battle) else source.records
    return [
        record
        for record in kept
        if record.kind == kind and all(getattr(record, k) == v for k, v in fields.items())
    ]


def script(dice, rolls):
    """Make `dice` give these rolls first: {(actor, purpose): [roll, ...]}.

    A roll is a list of dice; or one number, which every die shows; or True or False, for a chance.
    A list must be exactly as long as the roll that is asked for. Other rolls stay keyed dice.
    """
    queues = defaultdict(deque, {key: deque(values) for key, values in rolls.items()})
    keyed = dice.roll

    def roll(actor, purpose, number, sides=6):
        if not queues[actor, purpose]:
            return keyed(actor, purpose, number, sides)
        given = queues[actor, purpose].popleft()
        if isinstance(given, bool):
            given = 1 if given else FINE_SIDES
        pips = [given] * number if isinstance(given, int) else list(given)
        assert len(pips) == number, f"{actor} rolls {number} dice for {purpose}, not {len(pips)}"
        assert all(1 <= pip <= sides for pip in pips), f"{pips} on dice of {sides} sides"
        if dice.listener is not None:
            dice.listener(actor, purpose, sides, pips)
        return pips

    dice.roll = roll
    return dice


def scripted_dice(rolls, seed=0):
    """Dice for a rule that is tried alone."""
    return script(Dice(seed), rolls)
