"""What every pairing of a command system with a combat system must do.

`make test` fights a few battles a pairing and pools them by system. `make statistics` tests each
pairing alone. Each threshold is set so that a sound product fails its whole family of tests less
than one time in a hundred.
"""

import pickle
from collections import Counter
from functools import cache
from itertools import product

import pytest
from scipy.stats import binom, binomtest

from battlesim.core.setup import Objective
from battlesim.scenario import library
from tests.support import advance, fight, order, records, rulebook, setup, unit

BOOKS = sorted(library.rulebooks())
COMMANDS = {rulebook(name).command.system.name: name for name in BOOKS}
# A rulebook that borrows its combat does not stand for it.
COMBATS = {rulebook(name).combat.system.name: name for name in reversed(BOOKS)}
MOVEMENTS = {rulebook(name).movement.system.name: name for name in reversed(BOOKS)}
PAIRINGS = list(product(COMMANDS, COMBATS))
SYSTEMS = [*COMMANDS, *COMBATS]
FAMILY_RISK = 0.01
CENTRE = (Objective("Centre", (0, 0)),)

each_pairing = pytest.mark.parametrize(("command", "combat"), PAIRINGS)


def paired(command, combat):
    """The command system with its own rulebook's movement, and another's combat."""
    return rulebook(COMMANDS[command], combat=COMBATS[combat])


def pairings_of(system):
    return [pairing for pairing in PAIRINGS if system in pairing]


def mirrored():
    forces, orders = [], []
    for side, sign in (("blue", -1), ("red", 1)):
        for name, x, arm, men, guns in (
            ("left", -200, "infantry", 2400, 0),
            ("right", 200, "infantry", 2400, 0),
            ("horse", 700, "light_cavalry", 1000, 0),
            ("guns", -600, "foot_artillery", 160, 8),
        ):
            forces.append(unit(f"{side} {name}", side, (sign * x, sign * 900), arm, men, guns=guns))
            orders.append(advance(f"{side} {name}", (0, 0)))
    return setup(forces, orders, objectives=CENTRE, turns=24)


def three_to_one(brigades):
    """7,200 men, as so many brigades, against 2,400 who hold an objective in the open."""
    posts = [(400 * (index - brigades // 2), -1600) for index in range(brigades)]
    forces = [unit(f"A{i}", "blue", at, men=7200 // brigades) for i, at in enumerate(posts)]
    orders = [advance(force.name, (0, 0)) for force in forces]
    held = (Objective("Centre", (0, 0), held_by="red"),)
    return setup([*forces, unit("B", "red", (0, 0))], orders, objectives=held, turns=24)


def everybody():
    """Every arm, formation and order."""
    troops = [
        ("infantry", "line", "advance"),
        ("infantry", "march_column", "march"),
        ("infantry", "square", "hold"),
        ("light_infantry", "open_order", "screen"),
        ("mixed", "column", "advance"),
        ("light_cavalry", "line", "advance"),
        ("heavy_cavalry", "column", "support"),
        ("foot_artillery", "line", "bombard"),
        ("horse_artillery", "march_column", "advance"),
        ("engineers", "column", "withdraw"),
        ("infantry", "column", "reserve"),
    ]
    forces, orders = [], []
    for (side, sign), (index, (arm, formation, do)) in product(
        (("blue", -1), ("red", 1)), enumerate(troops)
    ):
        name, x = f"{side} {index}", 350 * (index - 5)
        guns = 8 if "artillery" in arm else 2 if index == 0 else 0
        men = 160 if guns == 8 else 900 if "cavalry" in arm else 2000
        more = {"guns": guns, "horse": 400 * (arm == "mixed"), "formation": formation}
        forces.append(unit(name, side, (x, sign * 700), arm, men, **more))
        target = {"support": f"{side} 5", "withdraw": (x, sign * 2000), "hold": None}
        orders.append(
            order(name, do, target.get(do, (x, sign * (100 if do != "reserve" else 500))))
        )
    return setup(forces, orders, objectives=CENTRE, turns=12)


MIRRORED, EVERYBODY = mirrored(), everybody()
THREE_TO_ONE = {brigades: three_to_one(brigades) for brigades in (3, 1)}


@cache
def winner(battle, command, combat, seed):
    made = MIRRORED if battle == "mirrored" else THREE_TO_ONE[battle]
    return fight(made, rules=paired(command, combat), seed=seed, records=False).winner


def winners(battle, pairings, seeds):
    # Each pairing has seeds of its own, so that pooled battles are independent.
    return Counter(
        winner(battle, *pairing, 1000 * PAIRINGS.index(pairing) + seed)
        for pairing in pairings
        for seed in range(seeds)
    )


def assert_even(won, tests):
    decided = won["blue"] + won["red"]
    assert decided >= won.total() / 3, won
    assert binomtest(won["blue"], decided).pvalue > FAMILY_RISK / tests, won


def assert_four_in_five(won, tests):
    assert won["blue"] >= binom.ppf(FAMILY_RISK / tests, won.total(), 0.8), won


def test_cohesion_and_five_tabletop_combat_systems_pair_with_six_command_systems():
    assert (len(COMMANDS), len(COMBATS)) == (6, 6)
    assert len(pairings_of("cohesion")) == 6


@each_pairing
def test_a_seed_reproduces_and_men_are_conserved(command, combat):
    rules = paired(command, combat)
    result = fight(EVERYBODY, rules=rules, seed=1)
    again = fight(EVERYBODY, rules=pickle.loads(pickle.dumps(rules)), seed=1)
    quiet = fight(EVERYBODY, rules=rules, seed=1, records=False)
    assert result.records == again.records
    assert result.as_json() == quiet.as_json()
    assert result.units != fight(EVERYBODY, rules=rules, seed=2, records=False).units
    for name, final in result.units.items():
        losses = records(result, "loss", unit=name)
        assert 0 <= final.casualties == sum(loss.men for loss in losses) <= final.men
        assert (final.casualties == final.men) == (final.status == "destroyed")
        assert not losses or losses[-1].left == final.men - final.casualties


@each_pairing
def test_forces_ordered_at_each_other_fight(command, combat):
    result = fight(MIRRORED, rules=paired(command, combat))
    assert records(result, "fire") or records(result, "melee")
    assert all(side.casualties for side in result.sides.values())


@pytest.mark.parametrize(("movement", "combat"), list(product(MOVEMENTS, COMBATS)))
def test_every_movement_system_closes_to_every_combat_systems_contact(movement, combat):
    forces = [
        unit("horse", "blue", (0, 0), "heavy_cavalry", 1200),
        unit("guns", "red", (0, 1000), "foot_artillery", 40, guns=2),
    ]
    rules = rulebook("corsican-ogre", movement=MOVEMENTS[movement], combat=COMBATS[combat])
    battles = [fight(forces, [advance("horse", "guns")], rules=rules, seed=s) for s in range(3)]
    assert any(records(result, "melee") for result in battles)


@pytest.mark.parametrize("system", SYSTEMS)
def test_mirrored_armies_are_even_under_each_system(system):
    assert_even(winners("mirrored", pairings_of(system), 6), len(SYSTEMS))


@pytest.mark.parametrize(("system", "brigades"), list(product(SYSTEMS, THREE_TO_ONE)))
def test_three_to_one_wins_under_each_system(system, brigades):
    assert_four_in_five(winners(brigades, pairings_of(system), 6), 2 * len(SYSTEMS))


@pytest.mark.statistics
@each_pairing
def test_mirrored_armies_are_even_under_each_pairing(command, combat):
    assert_even(winners("mirrored", [(command, combat)], 200), len(PAIRINGS))


@pytest.mark.statistics
@each_pairing
@pytest.mark.parametrize("brigades", THREE_TO_ONE)
def test_three_to_one_wins_under_each_pairing(command, combat, brigades):
    assert_four_in_five(winners(brigades, [(command, combat)], 200), 2 * len(PAIRINGS))
