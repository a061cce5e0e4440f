"""The tabletop systems' forecasts follow their numbers, and are roughly true of small attacks."""

from dataclasses import replace
from math import isfinite
from statistics import fmean

import pytest

from battlesim.core.protocols.systems import Section
from tests.support import advance, fight, ground, order, rulebook, table, unit

BOOKS = "corsican-ogre", "action-dice", "reaction-points", "chit-pull", "simplicity"
VILLAGE = ("village", "POLYGON ((-650 -75, 650 -75, 650 175, -650 175, -650 -75))")


def forecast_of(book):
    forces = [unit("A", "blue", (0, 0)), unit("B", "red", (0, 900))]
    return table(forces, rules=book).field.tactics.forecast


def overridden(name, changes):
    book = rulebook(name)
    data = book.combat.numbers.model_dump()
    for path, value in changes.items():
        *sections, key = path.split(".")
        part = data
        for section in sections:
            part = part[section]
        assert key in part
        part[key] = value
    numbers = book.combat.system.schema.model_validate(data)
    return replace(book, combat=Section(book.combat.system, numbers))


def figure(forecast, name):
    field, _, key = name.partition(".")
    return getattr(forecast, field)[key] if key else getattr(forecast, field)


@pytest.mark.parametrize(
    ("book", "path", "value", "raises"),
    [
        ("corsican-ogre", "musketry.die_range", 4, "even_odds"),
        ("corsican-ogre", "troops.elite.group", 2, "quality.elite"),
        ("corsican-ogre", "melee.cover.village", -2, "cover.village"),
        ("corsican-ogre", "melee.modifiers.flanking", 2, "flank"),
        ("corsican-ogre", "melee.weight.heavy_cavalry", 5, "horseman"),
        ("corsican-ogre", "artillery.piece.guns", 4, "gun"),
        ("corsican-ogre", "artillery.modifiers.smoke", 0, "cannonade"),
        ("action-dice", "troops.good.combat", 12, "quality.good"),
        ("action-dice", "engagement.against_cover", 1, "cover.village"),
        ("action-dice", "brigades.light_cavalry.dice", 4, "horseman"),
        ("action-dice", "battery.hits", 5, "gun"),
        ("action-dice", "bombardment.foot", 12, "cannonade"),
        ("reaction-points", "boxes", 4, "even_odds"),
        ("reaction-points", "melee.quality.elite", 4, "quality.elite"),
        ("reaction-points", "fire.cover.village", 0.25, "cover.village"),
        ("reaction-points", "melee.modifiers.flank", 5, "flank"),
        ("reaction-points", "fire.battery", 8, "cannonade"),
        ("chit-pull", "table.2:1", ["2R/0"] * 6, "even_odds"),
        ("chit-pull", "shifts.defending_in.line", 1, "even_odds"),
        ("chit-pull", "shifts.cover.woods", -3, "cover.woods"),
        ("chit-pull", "shifts.situation.charge", 4, "horseman"),
        ("chit-pull", "shifts.attacking_in.open_order", 1, "open_order"),
        ("chit-pull", "fire.hit", 1, "cannonade"),
        ("simplicity", "close_combat.advantages.infantry_defending", 4, "even_odds"),
        ("simplicity", "fire.save_on", 2, "cover.wall"),
        ("simplicity", "troops.elite.points", -3, "quality.elite"),
        ("simplicity", "close_combat.advantages.against_open_order", 0, "open_order"),
        ("simplicity", "fire.hit_on", 2, "cannonade"),
    ],
)
def test_a_forecast_follows_an_override(book, path, value, raises):
    changed = forecast_of(overridden(book, {path: value}))
    assert figure(changed, raises) > figure(forecast_of(book), raises)


def leaves(data, path=""):
    for key, value in data.items():
        if isinstance(value, dict):
            yield from leaves(value, f"{path}{key}.")
        elif isinstance(key, str) and type(value) in (int, float):
            yield f"{path}{key}"


@pytest.mark.parametrize("book", BOOKS)
def test_any_number_that_the_rules_accept_leaves_a_usable_forecast(book):
    accepted = 0
    for path in leaves(rulebook(book).combat.numbers.model_dump()):
        for value in (-20, 0, 1, 7, 100):
            try:
                section = overridden(book, {path: value}).combat
            except ValueError:
                continue
            accepted += 1
            forecast = section.system(section.numbers, None, None).forecast
            factors = *forecast.quality.values(), *forecast.cover.values(), forecast.flank
            factors += forecast.horseman, forecast.gun, forecast.shaken, forecast.even_odds
            assert all(isfinite(each) and each > 0 for each in factors), (path, value)
            assert forecast.chance(1, 2) < forecast.chance(2, 1), (path, value)
    assert accepted > 100


def test_a_slower_pace_slows_the_cannonade():
    pace = rulebook("calibrated").calibration.pace
    assert forecast_of("calibrated").cannonade == pace * forecast_of("chit-pull").cannonade


def successes(book, odds, formation=None, **more):
    """The share of 20 attacks, by two brigades on two, in which the attacker loses the less of
    his strength."""
    forces, orders = [], []
    for x in (-275, 275):
        forces.append(unit(f"A{x}", "blue", (x, -1000), men=round(2400 * odds), facing=0))
        forces.append(unit(f"B{x}", "red", (x, 0), facing=180))
        attack = advance(f"A{x}", (x, 0))
        orders.append(replace(attack, task=replace(attack.task, formation=formation)))
        orders.append(order(f"B{x}", "hold"))

    def succeeds(seed):
        result = fight(forces, orders, rules=book, seed=seed, turns=15, records=False, **more)
        blue, red = result.sides["blue"], result.sides["red"]
        return blue.casualties / blue.men < red.casualties / red.men

    return fmean(map(succeeds, range(20)))


@pytest.mark.parametrize("book", BOOKS)
@pytest.mark.parametrize("cover", ["none", "village"])
def test_attacks_fail_at_half_the_even_odds_and_succeed_at_twice(book, cover):
    # Every forecast gives 80% or more at twice the even odds. At 80%, fewer than 12 of 20 has a
    # chance of 1%.
    forecast = forecast_of(book)
    even = forecast.even_odds * forecast.cover.get(cover, 1)
    formation = "open_order" if forecast.open_order and cover == "none" else None
    chart = {"map": ground(VILLAGE)} if cover == "village" else {}
    assert successes(book, even / 2, formation, **chart) <= 0.4
    assert successes(book, even * 2, formation, **chart) >= 0.6


@pytest.mark.parametrize("book", ["corsican-ogre", "reaction-points"])
def test_open_order_does_better_where_it_is_forecast_to(book):
    assert forecast_of(book).open_order
    assert successes(book, 1, "open_order") > 0.5 > successes(book, 1)
