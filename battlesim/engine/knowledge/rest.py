"""Watching for the news that ends a commander's `Rest`, at far less cost than a picture."""

from collections.abc import Sequence

from battlesim.core.measures import TURN
from battlesim.core.protocols.picture import Rest
from battlesim.engine.knowledge.beliefs import Beliefs


class RestWatcher:
    """For one rest. `units` are those that are directly under the commander."""

    def __init__(self, rest: Rest, beliefs: Beliefs, units: Sequence[str]) -> None:
        self._until, self._unless = rest
        self._beliefs = beliefs
        self._units = units
        self._checked_in = -1
        self._facts = self._read_facts()

    def is_over(self, now: int) -> bool:
        """Whether it is time to think again. Between turns he looks up once, whatever comes."""
        if now % TURN:
            if self._checked_in == now // TURN:
                return False
            self._checked_in = now // TURN
        if now >= self._until:
            return True
        before, self._facts = self._facts, self._read_facts()
        # That a unit has begun on an order is no news.
        return before != self._facts and any(
            new != old and new is not False for old, new in zip(before, self._facts, strict=True)
        )

    def _read_facts(self) -> list[object]:
        beliefs, friends = self._beliefs, self._beliefs.friends
        facts: list[object] = []
        for name in self._units:
            state = friends[name]
            facts.append(state.settled)
            if self._unless != "done":
                facts.append((state.engaged, state.status))
        facts += [holding.holder for holding in beliefs.holdings.values()]
        if self._unless == "sighting":
            facts.append((len(beliefs.enemies), len(beliefs.intercepts), beliefs.cannonade_began))
        return facts
