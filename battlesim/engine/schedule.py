"""SimPy events for the turn's phases."""

from collections.abc import Generator
from typing import Any, Literal

from simpy import Environment, Event, Timeout

Life = Generator[Event, Any, None]
"""The body of a SimPy process."""

PhaseName = Literal[
    "reinforcements", "command", "movement", "combat", "morale", "logistics", "sighting", "victory"
]


class Phase(Timeout):
    """The event that fires one phase of a turn. Its value is the phase's name."""


def phase(env: Environment, name: PhaseName, delay: int = 0) -> Life:
    """Wait for a phase. It comes after every other event of its moment, however late that was
    scheduled, so SimPy's order of scheduling never decides whether a message was in time."""
    if delay:
        yield env.timeout(delay)
    while env.peek() == env.now:
        yield env.timeout(0)
    yield Phase(env, 0, name)


def wake(signal: Event) -> None:
    """Resume whoever waits on `signal`, unless that has been done already."""
    if not signal.triggered:
        signal.succeed()
