"""Watching for the news that ends a commander's `Rest`, at far less cost than a picture."""

from collections.abc import Sequence
from math import dist

from battlesim.core.measures import TURN
from battlesim.core.protocols.picture import Rest
from battlesim.core.units import Headquarters
from battlesim.engine.knowledge.beliefs import Beliefs


class RestWatcher:
    """For one rest. `units` are those that are directly under the commander."""

    def __init__(
        self, rest: Rest, beliefs: Beliefs, units: Sequence[str], own: Headquarters
    ) -> None:
        self._own = own
        self.until, self._unless, self._within = rest
        self._beliefs = beliefs
        self._units = units
        self._checked_in = -1
        self._read = beliefs.revision, own.x, own.y
        self._facts = self._read_facts()
        self._near = self._count_near()

    def is_over(self, now: int) -> bool:
        """Whether it is time to think again. Between turns he looks up once, whatever comes."""
        if now % TURN:
            if self._checked_in == now // TURN:
                return False
            self._checked_in = now // TURN
        if now >= self.until:
            return True
        read = self._beliefs.revision, self._own.x, self._own.y
        if read == self._read:
            return False
        if self._sees_many_more():
            return True
        self._read = read
        before, self._facts = self._facts, self._read_facts()
        # That a unit has begun on an order, or ceased firing, is no news.
        return before != self._facts and any(
            new != old and new is not False for old, new in zip(before, self._facts, strict=True)
        )

    def _read_facts(self) -> list[object]:
        beliefs, friends, minds_fighting = (
            self._beliefs,
            self._beliefs.friends,
            self._unless != "done",
        )
        facts: list[object] = [beliefs.holders]
        for name in self._units:
            state = friends[name]
            facts.append(state.settled)
            if minds_fighting:
                facts.append(state.engaged)
                facts.append(state.status)
        if self._unless == "sighting":
            known = None if self._within else len(beliefs.enemies)
            facts.append((known, len(beliefs.intercepts), beliefs.cannonade_began))
        return facts

    def _sees_many_more(self) -> bool:
        too_many = 1.5 * self._near
        return len(self._beliefs.enemies) > too_many and self._count_near() > too_many

    def _count_near(self) -> int:
        if self._within is None or self._unless != "sighting":
            return 0
        at, metres, near = (self._own.x, self._own.y), self._within, 0
        for enemy in self._beliefs.enemies.values():
            if dist((enemy.x, enemy.y), at) <= metres:
                near += 1
        return near
