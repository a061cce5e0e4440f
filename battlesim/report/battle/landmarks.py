"""Positions and orders in words, by the named places of a battle."""

from collections.abc import Iterable
from math import dist

from battlesim.core import records as r
from battlesim.core.measures import Point, quarter
from battlesim.core.words import LONG_FEATURES

_NEAR_METRES = 700.0
VERBS = {
    "advance": ("advance", "on"),
    "support": ("support", ""),
    "hold": ("hold", ""),
    "reserve": ("wait in reserve", "at"),
    "march": ("march", "to"),
    "withdraw": ("withdraw", "to"),
    "screen": ("screen", ""),
    "bombard": ("bombard", ""),
    "bridge": ("build a bridge", "at"),
}


class Landmarks:
    """The places of one battle. A road or a river is too long to say where anything is."""

    def __init__(self, records: Iterable[r.Record]) -> None:
        places: dict[str, Point] = {}
        lines, famous = set(), set()
        for record in records:
            if isinstance(record, r.PlaceListed):
                places[record.place] = record.x, record.y
                if record.points is not None:
                    famous.add(record.place)
            elif isinstance(record, r.FeatureMapped):
                if record.feature in LONG_FEATURES:
                    lines.add(record.name)
                elif record.feature == "village" and record.name:
                    famous.add(record.name)
        self._all = {name: at for name, at in places.items() if name not in lines}
        self._famous = {name: at for name, at in places.items() if name in famous}

    @property
    def is_empty(self) -> bool:
        """Whether there is no place to go by."""
        return not self._all

    def near(self, at: Point) -> str | None:
        """The nearest place, if it is near."""
        return _nearest(self._all, at, _NEAR_METRES)

    def district(self, at: Point) -> str | None:
        """The objective or the village that an action there would be called after."""
        return _nearest(self._famous, at, 2 * _NEAR_METRES) or _nearest(
            self._all, at, 3 * _NEAR_METRES
        )

    def whereabouts(self, at: Point) -> str:
        """A point in words: `a position near Mill`, or how far from the nearest place."""
        name = _nearest(self._all, at, float("inf"))
        if name is None:
            return f"({at[0]:.0f}, {at[1]:.0f})"
        (x, y), metres = self._all[name], dist(self._all[name], at)
        if metres <= _NEAR_METRES:
            return f"a position near {name}"
        return f"a position {metres / 1000:.1f} km {quarter(at[0] - x, at[1] - y)} of {name}"

    def target(self, order: r.OrderWritten) -> str | None:
        """What an order is about, if it names anything."""
        if order.target is None and order.x is not None and order.y is not None:
            return self.whereabouts((order.x, order.y))
        return order.target

    def task(self, order: r.OrderWritten) -> str:
        """An order's task in words: `advance on Mill`."""
        (verb, preposition), target = VERBS[order.do], self.target(order)
        return " ".join(word for word in (verb, preposition, target) if word) if target else verb

    def ordering(self, order: r.OrderWritten) -> str:
        """A whole order in words: `Ney orders Reille to advance on Mill`."""
        if order.sender == order.to:
            return f"{order.sender} resolves to {self.task(order)}"
        return f"{order.sender} orders {order.to} to {self.task(order)}"

    def deciding(self, order: r.OrderWritten, decision: r.Decided) -> str:
        """The same with its reason. One that names the order's target stands in its place."""
        reason, target = decision.reason, self.target(order)
        if reason in ("", f"to {self.task(order)}"):
            return self.ordering(order)
        if reason.startswith("to ") and target and target in reason.partition(",")[0]:
            return self.ordering(order).removesuffix(f"to {self.task(order)}") + reason
        return f"{self.ordering(order)}: {reason}"


def _nearest(places: dict[str, Point], at: Point, within: float) -> str | None:
    name = min(places, key=lambda name: dist(places[name], at), default=None)
    return name if name and dist(places[name], at) <= within else None
