"""What a scenario asks of each battle, besides who wins."""

from dataclasses import dataclass
from typing import Literal

from battlesim.core.orders import Place

Question = Literal["losses", "wins", "holds", "takes", "arrives", "fights", "breaks", "received"]
OutcomeKind = Literal["number", "chance", "time"]
OutcomeValue = int | bool | None
"""Men; whether it came about; or seconds from the start, and None for never."""


@dataclass(frozen=True, slots=True)
class NamedOutcome:
    """One question about a force, an order or a place, or else about all of `side`."""

    name: str
    asks: Question
    side: str
    subject: str | None = None
    """The force, or the order that is `received`."""
    units: frozenset[str] = frozenset()
    """Those of the force or the side."""
    place: Place | None = None
    within: float | None = None
    """Metres from the place at which a force has arrived, or from an enemy whom it fights."""
    t: int | None = None
    """When the place is to be held, or by when the thing is to have happened."""

    @property
    def kind(self) -> OutcomeKind:
        if self.asks == "losses":
            return "number"
        return "chance" if self.asks in ("wins", "holds") or self.t is not None else "time"

    @property
    def more_is_better(self) -> bool:
        """Whether `side` would want it greater, likelier or later."""
        return self.asks != "losses" and (self.asks == "breaks") == (self.kind == "time")
