"""SimPy events for the turn's phases."""

from collections.abc import Generator
from typing import Any, Literal

from simpy import Environment, Event
from simpy.events import NORMAL, EventPriority

Life = Generator[Event, Any, None]
"""The body of a SimPy process."""

PhaseName = Literal[
    "reinforcements", "command", "movement", "combat", "morale", "logistics", "sighting", "victory"
]


_LAST = EventPriority(NORMAL + 1)


class Phase(Event):
    """The event that fires one phase of a turn. Its value is the phase's name.

    It comes after every other event of its moment, however late that was scheduled, so SimPy's
    order of scheduling never decides whether a message was in time.
    """

    def __init__(self, env: Environment, name: PhaseName, delay: int = 0) -> None:
        super().__init__(env)
        self._ok, self._value = True, name  # As a `Timeout` does, which takes no priority.
        env.schedule(self, _LAST, delay)


def wake(signal: Event) -> None:
    """Resume whoever waits on `signal`, unless that has been done already."""
    if not signal.triggered:
        signal.succeed()
