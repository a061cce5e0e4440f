"""A commander's ADCs, and those who wait for one."""

from collections import deque

from simpy import Environment, Event


class Aides:
    """The scenario's orders are served first, then other orders, and otherwise the first to come.

    SimPy's `PriorityResource` does the same, but at the cost of two events for every ride.
    """

    def __init__(self, env: Environment, capacity: int) -> None:
        self._env = env
        self.capacity = capacity
        self.count = 0
        """Those who are out."""
        self._written: deque[Event] = deque()
        self._orders: deque[Event] = deque()
        self._others: deque[Event] = deque()

    def take(self, for_an_order: bool, is_written: bool = False) -> Event | None:
        """Take an ADC. If all are out, this gives the event to wait for, which brings one."""
        if self.count < self.capacity:
            self.count += 1
            return None
        comes = self._env.event()
        (self._written if is_written else self._orders if for_an_order else self._others).append(
            comes
        )
        return comes

    def give_back(self) -> None:
        """One has come home, or been replaced."""
        if waiting := self._written or self._orders or self._others:
            waiting.popleft().succeed()
        else:
            self.count -= 1
