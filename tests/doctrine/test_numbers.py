"""No number of a doctrine is accepted and ignored."""

from dataclasses import replace
from functools import cache

import pytest

from battlesim.engine.battle import Battle
from battlesim.scenario.doctrines import load_doctrines
from tests.doctrine import stories
from tests.doctrine.staffs import farm, temper
from tests.support import order, records, rulebook

STORIES = [
    stories.two_posts_attacked(),
    stories.a_post_attacked(9000),
    replace(stories.a_rout(), **farm("blue")),
    stories.a_battery_before_horse((5000, 0)),
    stories.distant_guns(),
    stories.distant_guns(orders=[order("Wing", "hold")]),
    stories.outnumbered(),
    stories.outnumbered(**farm("blue")),
    stories.against_a_line(8000),
    *(stories.against_a_line(men, guns=36) for men in (6000, 8000, 10_000)),
    stories.against_a_line(6500, guns=24),
    stories.against_a_line(13_000),
    stories.assault_on_the_farm(),
    stories.told_to_attack(),
]


def extremes(value):
    if isinstance(value, frozenset):
        return [frozenset(), frozenset({"poor", "average", "good", "excellent"})]
    if isinstance(value, dict):
        return [{key: each * times for key, each in value.items()} for times in (0.1, 10)]
    if not value:
        return [0.5, 30]
    return [0, 1] if value <= 1 else [0, value * 4]


def orders_given(story, **changes):
    doctrines = dict(load_doctrines({"balanced", "scripted"}))
    doctrines["balanced"] = replace(
        doctrines["balanced"], numbers=temper().model_copy(update=changes)
    )
    result = Battle(STORIES[story], rulebook("cohesion"), doctrines, 0, True).result()
    return records(result, "order_written"), records(result, "move")


as_shipped = cache(orders_given)


@pytest.mark.parametrize("name", type(temper()).model_fields)
def test_each_number_changes_what_is_ordered(name):
    assert any(
        orders_given(story, **{name: other}) != as_shipped(story)
        for story in range(len(STORIES))
        for other in extremes(getattr(temper(), name))
    )
