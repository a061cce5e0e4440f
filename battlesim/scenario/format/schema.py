"""The shape of a scenario file. Names are not resolved yet, and defaults are `Setup`'s own."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Annotated, Any, ClassVar, Literal, Optional

from pydantic import BaseModel, ConfigDict, Field, model_validator

from battlesim.core.orders import Condition, Order
from battlesim.core.setup import Arrival, Event, Force, Objective, Setup, Side, Victory
from battlesim.core.words import Arm, Do, Fatigue, FeatureKind, Formation, Leader, Quality, Weather
from battlesim.inputs import model_shapes
from battlesim.inputs.quantities import metres, number, whole
from battlesim.scenario.format import synonyms
from battlesim.scenario.format.fields import (
    Bearing,
    BreakPoint,
    Chance,
    Coordinates,
    Date,
    Distance,
    Duration,
    Effectiveness,
    Format,
    Men,
    Name,
    OneOrMore,
    Points,
    Position,
    Positions,
    Prose,
    Speed,
    Spoken,
    Text,
    Time,
    Traits,
    Turnout,
    ranged,
)

DEFAULT_RULES = "cohesion"


def default_of(owner: type[Any], name: str) -> Any:
    """The default of one field of a dataclass in `core`."""
    return next(field.default for field in fields(owner) if field.name == name)


class Spec(BaseModel):
    """A mapping in a scenario file. A key with nothing after it is as good as absent."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @staticmethod
    def short_for(data: object) -> str | None:
        """The one key that `data` is the value of, if it is not the whole mapping."""
        return None

    @model_validator(mode="before")
    @classmethod
    def _in_full(cls, data: Any) -> Any:
        if data is None:
            return {}
        if key := cls.short_for(data):
            return {key: data}
        if isinstance(data, dict) and None in data.values():
            known = model_shapes.fixed_keys(cls)
            return {k: value for k, value in data.items() if value is not None or k not in known}
        return data


class AnnotatedSpec(Spec):
    """An entry that may say where it comes from."""

    source: Prose | None = None
    note: Prose | None = None


class FileSpec(Spec):
    file: Text
    crs: Text | None = None

    @staticmethod
    def short_for(data: object) -> str | None:
        return None if isinstance(data, Mapping) else "file"


class LayerSpec(FileSpec):
    kind: Annotated[FeatureKind, Spoken()] | None = None
    layer: Text | None = None
    plain: Annotated[float, ranged(metres, -500, 9000)] | None = None


class ElevationSpec(FileSpec):
    unit: Literal["metres", "feet"] | None = None


class MapSpec(Spec):
    files: Annotated[list[LayerSpec], OneOrMore] = []
    crs: Text | None = None
    elevation: ElevationSpec | None = None

    @staticmethod
    def short_for(data: object) -> str | None:
        is_one_file = not isinstance(data, Mapping) or ("file" in data and "elevation" not in data)
        return "files" if is_one_file else None


class FeatureSpec(Spec):
    capacity: Annotated[int, ranged(whole, 1, 10_000_000)] | None = None
    opens: Time | None = None


class StaffSpec(Spec):
    """How a side or a headquarters sends messages and decides. A key left None is inherited."""

    doctrine: Text | None = None
    aides: Annotated[int, ranged(whole, 1, 10_000)] | None = None
    staff_time: Duration | None = None
    order_delay: Duration | None = None
    report_delay: Duration | None = None
    reaction_time: Duration | None = None
    courier_speed: Speed | None = None
    courier_spread: Annotated[float, ranged(number, 0, 3)] | None = None
    courier_loss: Chance | None = None
    instant_messages: bool | None = None


class TroopsSpec(Spec):
    """What a side or a force says of all the troops below it."""

    turnout: Turnout = 1.0
    effectiveness: Effectiveness | None = None


class SideSpec(TroopsSpec, StaffSpec):
    elsewhere: ClassVar[Mapping[str, str]] = {
        key: f"`{key}` belongs to a force, such as the top headquarters, not to a side"
        for key in ("fatigue", "sector")
    }

    break_point: BreakPoint = default_of(Side, "break_point")
    supply: Positions = []
    form: Annotated[float, ranged(number, -5, 5)] = default_of(Side, "form")


class ArrivalSpec(Spec):
    earliest: Time = Field(alias="from")
    chance: Chance = default_of(Arrival, "chance")

    @staticmethod
    def short_for(data: object) -> str | None:
        return None if isinstance(data, Mapping) else "from"


class SectorSpec(Spec):
    at: Position
    within: Distance


class ForceSpec(AnnotatedSpec, TroopsSpec, StaffSpec):
    elsewhere: ClassVar[Mapping[str, str]] = {
        key: f"`{key}` belongs to a side, not to a force" for key in ("supply", "form")
    }
    """What to say of keys that are easily put here by mistake."""

    side: Text | None = None
    parent: Text | None = None
    arm: Annotated[Literal["hq", Arm], Spoken(synonyms.ARMS)]
    men: Men | None = None
    guns: Annotated[int, ranged(whole, 0, 2000)] = default_of(Force, "guns")
    horse: Men = default_of(Force, "horse")
    traits: Traits = []
    quality: Annotated[Quality, Spoken(synonyms.QUALITIES)] = default_of(Force, "quality")
    leader: Annotated[Leader, Spoken()] = default_of(Force, "leader")
    at: Position | None = None
    facing: Bearing | None = None
    formation: Annotated[Formation, Spoken(synonyms.FORMATIONS)] | None = None
    arrives: ArrivalSpec | None = None
    break_point: BreakPoint | None = None
    decisive: bool = default_of(Force, "decisive")
    stays_until: Time | None = None
    fatigue: Annotated[Fatigue, Spoken()] | None = None
    sector: SectorSpec | None = None
    contingent: Text | None = None


FOR_HEADQUARTERS = (*StaffSpec.model_fields, "break_point", "decisive", "stays_until", "sector")
FOR_UNITS = ("men", "guns", "horse", "traits", "quality", "formation")
"""The keys of a force that only a headquarters may have, and those that only a unit may."""


class ConditionSpec(Spec):
    enemy_near: Position | None = None
    within: Distance = default_of(Condition, "within")
    holds: Text | None = None
    lost: Text | None = None
    shaken: Text | None = None
    arrived: Text | None = None
    at: Position | None = None
    received: Text | None = None
    hears_guns: bool = False


class TaskSpec(Spec):
    do: Annotated[Do, Spoken()]
    target: Position | None = None
    via: Positions = []
    after: Text | None = None
    start: Time | None = None
    until: Time | None = None
    formation: Annotated[Formation, Spoken(synonyms.FORMATIONS)] | None = None
    facing: Bearing | None = None
    then: Optional["TaskSpec"] = None


class OrderSpec(AnnotatedSpec, TaskSpec):
    to: Text
    sender: Text | None = Field(None, alias="from")
    sent: Time | None = None
    when: ConditionSpec | None = None
    delay: Duration = default_of(Order, "delay")
    lost: bool = default_of(Order, "lost")
    copies: Annotated[int, ranged(whole, 1, 100)] = default_of(Order, "copies")
    courier_via: Positions = []
    binding: bool = default_of(Order, "binding")
    unforeseen: bool = default_of(Order, "unforeseen")


class ObjectiveSpec(AnnotatedSpec):
    points: Points = default_of(Objective, "points")
    held_by: Text | None = None


class EventSpec(AnnotatedSpec):
    at: Time
    chance: Chance = default_of(Event, "chance")
    destroy: Text | None = None
    repair: Text | None = None
    weather: Annotated[Weather, Spoken()] | None = None
    fall: Text | None = None


class OutcomeSpec(AnnotatedSpec):
    losses: Text | None = None
    without: Annotated[list[Text], OneOrMore] = []
    wins: Text | None = None
    holds: Position | None = None
    takes: Position | None = None
    side: Text | None = None
    time: Time | None = None
    arrives: Text | None = None
    at: Position | None = None
    within: Distance | None = None
    fights: Text | None = None
    breaks: Text | None = None
    received: Text | None = None
    by: Time | None = None


class VictorySpec(Spec):
    needs: Annotated[Literal["points", "all"], Spoken()] = "points"
    loss_points: Points = default_of(Victory, "loss_points")


class LetterSpec(Spec):
    sender: Text = Field(alias="from")
    to: Text
    sent: Time
    text: Prose


class MoveSpec(Spec):
    by: Text
    sent: Time
    to: Position | None = None


class GameSpec(Spec):
    build: Text | None = None
    """The battlesim that saved it."""
    seed: int = 0
    clock: Time | None = None
    played: dict[Name, Time]
    drafts: dict[Name, Text | None] = {}
    """Each with the order that was sent for it, if one was."""
    given: dict[Name, Time] = {}
    """When the players gave each of their orders."""
    letters: dict[Name, LetterSpec] = {}
    moves: dict[Name, MoveSpec] = {}
    stops: list[Time] = []
    """Where the clock has stood before."""
    carried: dict[Name, str] = {}
    """The files that it names, deflated, in base 64. `load` takes them out."""


class ScenarioSpec(Spec):
    format: Format = 1
    name: Text | None = None
    date: Date | None = None
    start: Time
    end: Time
    rules: Text = DEFAULT_RULES
    map: MapSpec | None = None
    places: dict[Name, Coordinates] = {}
    features: dict[Name, FeatureSpec] = {}
    weather: Annotated[Weather, Spoken()] = default_of(Setup, "weather")
    sunrise: Time | None = None
    sunset: Time | None = None
    sides: dict[Name, SideSpec]
    forces: dict[Name, ForceSpec]
    orders: dict[Name, OrderSpec] = {}
    objectives: dict[Name, ObjectiveSpec] = {}
    events: dict[Name, EventSpec] = {}
    victory: VictorySpec | None = None
    outcomes: dict[Name, OutcomeSpec] = {}
    disputed: dict[Name, Any] = {}
    game: GameSpec | None = None
    variants: dict[Name, dict[str, Any]] = {}
