"""A battle can be played in steps, and handed orders between them."""

from dataclasses import replace

import pytest

import battlesim
from battlesim.core.orders import Condition, Order, Place, Task
from battlesim.core.protocols.systems import Section
from battlesim.doctrine.scripted import Scripted
from battlesim.engine.battle import Battle
from tests.engine.stage import BATTLE, FIELD, at

MILL = Place((0.0, 2600.0), "Mill")
BALANCED = "sides: {blue: {doctrine: balanced}, red: {doctrine: balanced}}"


def new(name, to, sent, do="advance", **more):
    return Order(name, to, "Blue HQ", Task(do, MILL), at(sent), unforeseen=True, **more)


def begun(scenario, seed=0, orders=()):
    every = sorted((*scenario.setup.orders, *orders), key=lambda order: order.name)
    setup = replace(scenario.setup, orders=tuple(every))
    return Battle(setup, scenario.rulebook, scenario.doctrines, seed, True)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "orders",
    [
        [new("now", "Reserve", "6:00")],
        [new("at a turn's end", "Horse", "6:40"), new("also", "Division", "6:40", "hold")],
        [new("within a turn", "Reserve", "6:23", binding=True), new("later", "Reserve", "8:00")],
        [new("if", "Horse", "6:10", when=Condition("hears_guns"))],
    ],
    ids=lambda orders: orders[0].name,
)
def test_an_order_that_is_handed_in_equals_an_unforeseen_one(staged, orders, seed):
    scenario = staged(BATTLE, BALANCED, features=FIELD)
    stepped = begun(scenario, seed)
    for order in orders:
        stepped.play_until(order.sent)
        stepped.hand_order(order)
    result = stepped.result()
    assert result == begun(scenario, seed, orders).result()
    assert orders[0].name in {line.name for line in result.ledger}


def test_pausing_changes_nothing(staged):
    scenario = staged(BATTLE, BALANCED, features=FIELD)
    stepped = begun(scenario)
    for t in range(0, at("9:00"), 437):
        stepped.play_until(t)
        assert stepped.field.now == t or stepped.over
    assert stepped.result() == begun(scenario).result()


@pytest.mark.parametrize("unforeseen", [False, True])
def test_nobody_knows_of_an_unforeseen_order_before_it_is_sent(staged, unforeseen):
    seen = {}

    class Onlooker(Scripted):
        def decide(self, picture):
            if picture.name == "Blue HQ":
                (unit,) = picture.subordinates
                seen[picture.now] = unit.earmarked, unit.hold
            return ()

    scenario = staged()
    order = replace(new("go", "A", "7:00", binding=True), unforeseen=unforeseen)
    setup = replace(scenario.setup, orders=(order,))
    Battle(setup, scenario.rulebook, {"scripted": Section(Onlooker, None)}, 0, False).result()
    assert seen[at("6:50")] == ((False, "free") if unforeseen else (True, "binding"))
    assert seen[at("7:30")] == (False, "binding")


@pytest.mark.parametrize(
    ("order", "said"),
    [
        (new("late", "Reserve", "6:50"), "sent from 07:00"),
        (replace(new("known", "Reserve", "7:00"), unforeseen=False), "must be unforeseen"),
        (new("commit", "Reserve", "7:00"), "already an order called 'commit'"),
    ],
)
def test_an_order_that_would_alter_the_past_is_refused(staged, order, said):
    battle = begun(staged(BATTLE, features=FIELD))
    battle.play_until(at("7:00"))
    with pytest.raises(battlesim.InputError, match=said):
        battle.hand_order(order)
