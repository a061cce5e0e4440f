"""The scenario's events. Each is a SimPy process that waits for its hour."""

from collections.abc import Callable
from typing import cast

from battlesim.core.records import Happened
from battlesim.core.setup import Event
from battlesim.core.words import Weather
from battlesim.engine.schedule import Life
from battlesim.engine.world.battlefield import Battlefield


def schedule_events(field: Battlefield, hit: Callable[[str], None]) -> None:
    """Set the clock of each. `hit` makes the commander of a headquarters fall."""
    dice = field.dice
    for event in sorted(field.setup.events, key=lambda e: dice.uniform(e.name, "event lot")):
        field.env.process(_happen(event, field, hit))


def _happen(event: Event, field: Battlefield, hit: Callable[[str], None]) -> Life:
    yield field.env.timeout(max(0, event.t - field.now))
    if not field.dice.chance(event.name, "event", event.chance):
        return
    if event.effect == "weather":
        field.sky.weather = cast("Weather", event.subject)
        field.record(Happened(field.now, event.effect, event.subject))
    elif event.effect == "fall":
        hit(event.subject)
    else:
        field.set_bridge(event.subject, usable=event.effect == "repair")
