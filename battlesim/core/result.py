"""How a battle ended."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from battlesim.core.named_outcomes import OutcomeValue
from battlesim.core.records import Record
from battlesim.core.words import Status

DRAW = "draw"

EndReason = Literal["time", "broken", "decisive"]
"""The clock ran out; a side reached its break point; a decisive command reached its own."""

Margin = Literal["rout", "retreat", "points", "draw"]
"""The loser's army dissolved; it left the field in order; both still stood; nobody won."""

Fate = Literal["obeyed", "read", "superseded", "lost", "captured", "unheeded", "under way"]
"""An order is `obeyed`, or `superseded` by a later one, or `unheeded` by a force that is past
obeying. A report is `read`. `under way` is any stage before those, when the battle ends."""


@dataclass(frozen=True, slots=True)
class SideResult:
    """`men` is the strength at the start, arrived or not."""

    men: int
    casualties: int
    points: float
    prisoners: int
    """The part of `casualties` that was taken."""


@dataclass(frozen=True, slots=True)
class UnitResult:
    """`men` is the strength at the start."""

    side: str
    men: int
    casualties: int
    status: Status
    x: float
    y: float


STAGES = ("writing", "delayed", "waiting", "riding", "searching", "reacting")
"""The durations of a `LedgerEntry`, in the order that they pass."""


@dataclass(slots=True)
class LedgerEntry:
    """Where one message's time went, in seconds. Of several copies, the first to arrive."""

    name: str
    kind: Literal["order", "report"]
    side: str
    sender: str
    to: str
    begun: int
    """When the sender decided to send it."""
    writing: int = 0
    """Waiting for the pen, and using it."""
    delayed: int = 0
    """The scenario's `order_delay`, `report_delay` and `delay`."""
    waiting: int = 0
    """For a free ADC."""
    riding: int = 0
    searching: int = 0
    reacting: int = 0
    """From its arrival until the recipient acted on it."""
    arrived: int | None = None
    fate: Fate = "under way"


@dataclass(frozen=True, slots=True)
class Result:
    """One battle. `winner` is a side's name, or "draw"."""

    scenario: str
    rules: str
    seed: int
    winner: str
    turns: int
    end_reason: EndReason
    margin: Margin
    decided: int | None
    """When the loser gave way for good; None if nobody did."""
    sides: Mapping[str, SideResult]
    objectives: Mapping[str, str | None]
    """Who holds each."""
    outcomes: Mapping[str, OutcomeValue]
    """Each of the scenario's, by name."""
    units: Mapping[str, UnitResult] = field(repr=False)
    arrivals: Mapping[str, int | None] = field(repr=False)
    """When each written order that goes by courier arrived; None if it did not."""
    anticipated: tuple[str, ...] = field(repr=False)
    """The written orders whose recipient a commander had already sent there on his own."""
    ledger: Sequence[LedgerEntry] = field(repr=False)
    records: Sequence[Record] = field(repr=False)
    """Empty, if the battle was run without records."""

    def as_json(self) -> dict[str, Any]:
        """What `battlesim run --json` prints."""
        return {
            "scenario": self.scenario,
            "rules": self.rules,
            "seed": self.seed,
            "winner": self.winner,
            "turns": self.turns,
            "end_reason": self.end_reason,
            "margin": self.margin,
            "decided": self.decided,
            "sides": {name: asdict(side) for name, side in self.sides.items()},
            "objectives": dict(self.objectives),
            "outcomes": dict(self.outcomes),
            "units": {name: asdict(unit) for name, unit in self.units.items()},
            "ledger": [asdict(entry) for entry in self.ledger],
        }
