"""No number of a doctrine is accepted and ignored."""

from dataclasses import replace
from functools import cache

import pytest

from battlesim.doctrine.temper import Temper
from battlesim.engine.battle import Battle
from battlesim.scenario.doctrines import load_doctrines
from tests.doctrine import test_plans, test_reactions, test_written_orders
from tests.doctrine.staffs import FARM, assault_on_the_farm, battle, blue, farm, general, red
from tests.support import ground, order, rulebook

VILLAGE = ("village", "POLYGON ((-150 -150, 150 -150, 150 150, -150 150, -150 -150))")
STORIES = [
    battle(
        [general(), blue("A", (0, -1000)), red("Battery", FARM, "foot_artillery", 300, guns=18)],
        turns=1,
        **farm("red"),
    ),
    test_reactions.two_posts_attacked(),
    test_written_orders.a_post_attacked(4000),
    test_reactions.a_disaster(),
    test_reactions.a_rout(),
    test_reactions.a_turning_movement(),
    test_reactions.distant_guns(),
    test_reactions.distant_guns(orders=[order("Wing", "hold")]),
    battle(
        [general(), *(blue(f"B{n}", (n * 300, -2000)) for n in range(4))],
        [order("blue HQ", "hold", FARM)],
        turns=1,
    ),
    test_plans.an_even_match(),
    battle([general(), blue("A", FARM), red("Horse", (0, 1500), "heavy_cavalry", 1000)], turns=1),
    test_reactions.a_long_firefight(),
    assault_on_the_farm(),
    replace(assault_on_the_farm(), map=ground(VILLAGE)),
    battle(
        [general(), blue("A", (0, -1500)), red("Passing", (4000, 0), men=1000)],
        [order("Passing", "march", (30_000, 0))],
    ),
]
OTHERWISE = {"bold_leaders": [frozenset()], "override_guns_minutes": [30]}


@cache
def orders_given(story, seed, **changes):
    doctrines = dict(load_doctrines({"balanced", "scripted"}))
    section = doctrines["balanced"]
    doctrines["balanced"] = replace(section, numbers=section.numbers.model_copy(update=changes))
    result = Battle(STORIES[story], rulebook("division-commander"), doctrines, seed, True).result()
    return [record for record in result.records if record.kind == "order_written"]


@pytest.mark.parametrize("name", Temper.model_fields)
def test_each_number_changes_what_is_ordered(name):
    value = getattr(load_doctrines({"balanced"})["balanced"].numbers, name)
    assert any(
        orders_given(story, seed, **{name: other}) != orders_given(story, seed)
        for seed in range(3)
        for story in range(len(STORIES))
        for other in OTHERWISE.get(name) or (value / 20, value * 4)
    )
