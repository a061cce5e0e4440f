"""SimPy events for the turn's phases."""

from collections.abc import Generator
from typing import Any

from simpy import Environment, Event
from simpy.events import EventPriority

Life = Generator[Event, Any, None]
"""The body of a SimPy process."""

_AFTER_MESSAGES = EventPriority(2)


class Phase(Event):
    """Comes after every ordinary event of its moment, however late those were scheduled."""

    def __init__(self, env: Environment, delay: int = 0) -> None:
        # Set as SimPy's own Timeout sets them: the event is born triggered.
        self.env = env
        self.callbacks = []
        self._ok = True
        self._value = None
        env.schedule(self, _AFTER_MESSAGES, delay)


def ring(bell: Event) -> None:
    """Wake whoever waits on `bell`, unless it has been rung already."""
    if not bell.triggered:
        bell.succeed()
