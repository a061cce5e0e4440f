"""The facts of a battle, flat and typed. Accounts, statistics and replays are made from these."""

from dataclasses import dataclass, fields
from typing import Any, ClassVar

from battlesim.core.measures import Point

Path = tuple[Point, ...]


@dataclass(frozen=True, slots=True)
class Record:
    """`t` is seconds from the scenario's start."""

    kind: ClassVar[str]
    t: int

    def as_json(self) -> dict[str, Any]:
        """A line of the log. Python keeps `from` for itself, so that key is `sender` here."""
        line: dict[str, Any] = {"t": self.t, "kind": self.kind}
        for item in fields(self):
            line["from" if item.name == "sender" else item.name] = getattr(self, item.name)
        return line


# Who is there


@dataclass(frozen=True, slots=True)
class BattleBegun(Record):
    """`start` is seconds after midnight. `projection` is the PROJ string of the log's metres, or
    None on a local map."""

    kind = "battle_begun"
    scenario: str
    rules: str
    seed: int
    start: int
    duration: int
    date: str | None
    sides: tuple[str, str]
    projection: str | None = None


@dataclass(frozen=True, slots=True)
class ForceListed(Record):
    """A line of the order of battle."""

    kind = "force"
    force: str
    side: str
    parent: str | None
    arm: str
    men: int
    guns: int
    quality: str
    leader: str
    contingent: str | None = None


@dataclass(frozen=True, slots=True)
class Annotated(Record):
    """The scenario's source and note for an entry: a `force`, an `order`, an `event` and so on."""

    kind = "annotation"
    about: str
    name: str
    source: str | None
    note: str | None


@dataclass(frozen=True, slots=True)
class PlaceListed(Record):
    """A named position. An objective has `points`."""

    kind = "place"
    place: str
    x: float
    y: float
    points: float | None


@dataclass(frozen=True, slots=True)
class FeatureMapped(Record):
    """A map feature, to the metre. The `lines` of an `area` are its outlines and its holes."""

    kind = "feature"
    feature: str
    name: str | None
    area: bool
    lines: tuple[Path, ...]


@dataclass(frozen=True, slots=True)
class CrossingMapped(Record):
    """A way over water at the start: `by` is `bridge` or `ford`."""

    kind = "crossing"
    name: str
    by: str
    x: float
    y: float


@dataclass(frozen=True, slots=True)
class ReliefMapped(Record):
    """Heights on a grid: `metres[row][column]` is at (west + column, south + row) cells."""

    kind = "relief"
    west: float
    south: float
    cell: float
    metres: tuple[tuple[float, ...], ...]


@dataclass(frozen=True, slots=True)
class SkyNoted(Record):
    """The weather and the light at the start. An `event` tells of each change."""

    kind = "sky"
    weather: str
    dark: bool


@dataclass(frozen=True, slots=True)
class ForceArrived(Record):
    """A force is on the field: at the start, or as a reinforcement."""

    kind = "arrived"
    force: str
    x: float
    y: float


@dataclass(frozen=True, slots=True)
class UnitMoved(Record):
    """Where and how a unit now stands. `path` is empty if it only turned or changed formation."""

    kind = "move"
    unit: str
    x: float
    y: float
    facing: float
    formation: str
    frontage: float
    path: Path
    forced: bool


@dataclass(frozen=True, slots=True)
class Halted(Record):
    """A unit has stood for two turns, `metres` short of where it was sent. It is recorded again if
    the `reason` changes. `by` is the unit that it waits for, or that bars its way."""

    kind = "halted"
    unit: str
    metres: int
    reason: str
    by: str | None


@dataclass(frozen=True, slots=True)
class HeadquartersMoved(Record):
    """A headquarters followed its troops, or got out of the enemy's way."""

    kind = "headquarters_moved"
    headquarters: str
    x: float
    y: float


# Dice and fighting


@dataclass(frozen=True, slots=True)
class Rolled(Record):
    """One roll of the dice. A chance is one die of a million sides, and low succeeds."""

    kind = "roll"
    actor: str
    purpose: str
    sides: int
    dice: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Ruling(Record):
    """How a rule system read a roll or a situation."""

    kind = "ruling"
    actor: str
    rule: str
    text: str


@dataclass(frozen=True, slots=True)
class Fired(Record):
    """`hits` is in the combat system's own terms."""

    kind = "fire"
    unit: str
    target: str
    weapon: str
    metres: int
    hits: float


@dataclass(frozen=True, slots=True)
class MeleeFought(Record):
    """`winner` is `attackers`, `defenders` or `neither`."""

    kind = "melee"
    attackers: tuple[str, ...]
    defenders: tuple[str, ...]
    winner: str


@dataclass(frozen=True, slots=True)
class MenLost(Record):
    """Casualties, who are prisoners if `taken`, and the men `left` with the colours."""

    kind = "loss"
    unit: str
    men: int
    left: int
    cause: str
    taken: bool = False


@dataclass(frozen=True, slots=True)
class Straggled(Record):
    """Men fell out; or came back, if `men` is negative."""

    kind = "stragglers"
    unit: str
    men: int
    left: int


@dataclass(frozen=True, slots=True)
class StatusChanged(Record):
    """A unit's new status."""

    kind = "status"
    unit: str
    status: str
    cause: str


@dataclass(frozen=True, slots=True)
class LeaderFell(Record):
    """A commander is hit or taken."""

    kind = "leader_fell"
    headquarters: str
    cause: str


@dataclass(frozen=True, slots=True)
class LeaderReplaced(Record):
    """His successor has taken over."""

    kind = "leader_replaced"
    headquarters: str
    leader: str


# Orders and reports


@dataclass(frozen=True, slots=True)
class OrderWritten(Record):
    """What an order says, at the moment that its sender resolves on it.

    `origin` is `standing` or `written` for the scenario's own, `passed` for a share of the order
    that it `serves`, and `initiative` for a commander's decision.
    """

    kind = "order_written"
    order: str
    sender: str
    to: str
    do: str
    target: str | None
    x: float | None
    y: float | None
    origin: str
    serves: str | None


@dataclass(frozen=True, slots=True)
class OrderSent(Record):
    """A rider leaves with an order."""

    kind = "order_sent"
    order: str
    sender: str
    to: str
    copy: int


@dataclass(frozen=True, slots=True)
class OrderReceived(Record):
    """The first copy of an order is handed over."""

    kind = "order_received"
    order: str
    sender: str
    to: str


@dataclass(frozen=True, slots=True)
class OrderLost(Record):
    """A copy of an order will never arrive. `by` is the unit that took the rider, if one did."""

    kind = "order_lost"
    order: str
    sender: str
    to: str
    copy: int
    by: str | None


@dataclass(frozen=True, slots=True)
class OrderSettled(Record):
    """An order is `obeyed`, `superseded` or `unheeded`."""

    kind = "order_settled"
    order: str
    to: str
    fate: str


@dataclass(frozen=True, slots=True)
class ReportSent(Record):
    """A rider leaves with a report. `about` is what prompted it."""

    kind = "report_sent"
    report: str
    sender: str
    to: str
    about: str


@dataclass(frozen=True, slots=True)
class ReportReceived(Record):
    """A report is handed over."""

    kind = "report_received"
    report: str
    sender: str
    to: str


@dataclass(frozen=True, slots=True)
class ReportLost(Record):
    """A report will never arrive. `by` is the unit that took the rider, if one did."""

    kind = "report_lost"
    report: str
    sender: str
    to: str
    by: str | None


@dataclass(frozen=True, slots=True)
class Rode(Record):
    """A stretch that a rider or a supply train covered between `began` and `t`."""

    kind = "ride"
    message: str
    side: str
    carrying: str
    began: int
    path: Path


@dataclass(frozen=True, slots=True)
class Ledgered(Record):
    """A message's `LedgerEntry`, as it stands when the battle ends. `own_delay` is the order's
    `delay`; the rest of `delayed` is the sender's `order_delay` or `report_delay`."""

    kind = "ledger"
    message: str
    carrying: str
    side: str
    sender: str
    to: str
    begun: int
    writing: int
    delayed: int
    waiting: int
    riding: int
    searching: int
    reacting: int
    arrived: int | None
    fate: str
    own_delay: int = 0


# Beliefs and decisions


@dataclass(frozen=True, slots=True)
class InView(Record):
    """The forces that a commander has in view, from now until his next such record."""

    kind = "in_view"
    headquarters: str
    forces: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Told(Record):
    """What a message added to a commander's picture: each force, and when it was seen."""

    kind = "told"
    headquarters: str
    forces: tuple[tuple[str, int], ...]


@dataclass(frozen=True, slots=True)
class Forgot(Record):
    """Enemies that a commander no longer believes to be where he last knew them."""

    kind = "forgot"
    headquarters: str
    forces: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class HolderBelieved(Record):
    """A commander has come to believe that a side holds an objective."""

    kind = "believes_held"
    headquarters: str
    objective: str
    side: str


@dataclass(frozen=True, slots=True)
class Decided(Record):
    """A commander's own decision. `news_age` is seconds since what prompted it was seen."""

    kind = "decision"
    headquarters: str
    order: str
    to: str
    do: str
    reason: str
    news_age: int


# The field


@dataclass(frozen=True, slots=True)
class SupplyChanged(Record):
    """`state` is one of `cut off`, `restored`, `short of ammunition`, `out of ammunition`,
    `refilled`, `train taken`, `hungry`, `fed`, `fresh`, `tired` and `exhausted`."""

    kind = "logistics"
    unit: str
    state: str


@dataclass(frozen=True, slots=True)
class Happened(Record):
    """`effect` is `destroy`, `repair` or `pontoon` (of a bridge), `weather`, or `light`."""

    kind = "event"
    effect: str
    subject: str
    x: float | None = None
    y: float | None = None


@dataclass(frozen=True, slots=True)
class ObjectiveHeld(Record):
    """An objective has a new holder. `unit` is None at the start."""

    kind = "objective"
    objective: str
    side: str
    unit: str | None


@dataclass(frozen=True, slots=True)
class Broke(Record):
    """A side or a command has given way. `share` of its men are lost or running."""

    kind = "broke"
    force: str
    side: str
    share: float
    cause: str = "losses"


@dataclass(frozen=True, slots=True)
class Stood(Record):
    """A command that gave way has formed again, or a beaten side stands again: perhaps rescued
    `by` fresh units."""

    kind = "stood"
    force: str
    side: str
    by: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class BattleEnded(Record):
    """The last record."""

    kind = "battle_ended"
    winner: str
    end_reason: str
    margin: str | None = None
    decided: int | None = None
