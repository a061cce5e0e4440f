"""The records that open every log: what a reader must know before anything happens."""

from collections.abc import Iterator

from battlesim.core.records import BattleBegun, PlaceListed, Record
from battlesim.core.setup import Setup


def preamble(setup: Setup, rules: str, seed: int, t: int) -> Iterator[Record]:
    """The battle, and its named places."""
    date = setup.date.isoformat() if setup.date else None
    sides = setup.sides[0].name, setup.sides[1].name
    yield BattleBegun(t, setup.name, rules, seed, setup.start, setup.duration, date, sides)
    points = {objective.name: objective.points for objective in setup.objectives}
    for place in setup.places:
        name = place.name or ""
        yield PlaceListed(t, name, *place.at, points.get(name))
