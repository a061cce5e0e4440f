"""A commander's ADCs, and those who wait for one."""

from collections import deque
from enum import IntEnum

from simpy import Environment, Event


class Errand(IntEnum):
    """What an ADC is wanted for, the most pressing first."""

    WRITTEN = 0
    ORDER = 1
    OTHER = 2


class Aides:
    """The most pressing errand is served first, and of equal ones the first to come.

    SimPy's `PriorityResource` does the same, but at the cost of two events for every ride.
    """

    def __init__(self, env: Environment, capacity: int) -> None:
        self._env = env
        self.capacity = capacity
        self.count = 0
        """Those who are out."""
        self._waiting: list[deque[Event]] = [deque() for _ in Errand]

    def take(self, errand: Errand) -> Event | None:
        """Take an ADC. If all are out, this gives the event to wait for, which brings one."""
        if self.count < self.capacity:
            self.count += 1
            return None
        comes = self._env.event()
        self._waiting[errand].append(comes)
        return comes

    def give_back(self) -> None:
        """One has come home, or been replaced."""
        if waiting := next(filter(None, self._waiting), None):
            waiting.popleft().succeed()
        else:
            self.count -= 1
