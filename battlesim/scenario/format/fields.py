"""The kinds of value in a scenario file, as pydantic field types, each with its range."""

import datetime
import re
from collections.abc import Callable, Mapping
from enum import Enum
from functools import lru_cache
from typing import Annotated, Any, Literal, NamedTuple, get_args

from pydantic import (
    BeforeValidator,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    PlainValidator,
    WithJsonSchema,
)
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import core_schema

from battlesim.core.measures import DAY, Point
from battlesim.core.words import Trait
from battlesim.inputs import model_shapes, quantities
from battlesim.inputs.entries import shown
from battlesim.inputs.names import Vocabulary, tidy

LONGEST = 366 * DAY
FARTHEST = 1e8
"""No coordinate of any map projection is larger."""

NUMBER_JSON: JsonSchemaValue = {"type": ["number", "string"], "pattern": "^[^A-Za-z]*[0-9]"}
TEXT_JSON: JsonSchemaValue = {"type": ["string", "number", "boolean"]}
"""What the JSON Schema for editors allows where a number, or a name, belongs."""
_POINT_JSON: list[JsonSchemaValue] = [
    {"type": "array", "items": NUMBER_JSON, "minItems": 2, "maxItems": 2},
    {
        "type": "object",
        "properties": {"lon": NUMBER_JSON, "lat": NUMBER_JSON},
        "required": ["lon", "lat"],
        "additionalProperties": False,
    },
]
_TIME_JSON = {"type": ["string", "number"], "pattern": "[0-9]|[Nn]oon|NOON|[Mm]idday|MIDDAY"}
_GAP = "[ _.:'\u00a0\u2010\u2011\u2013\u2019-]"
"""What may stand between the parts of a word."""
_ACCENTED = "aceiou"


class Measure(Enum):
    """Marks the fields that a signed duration can shift."""

    DURATION = "duration"
    TIME = "time"


def measure_in(shape: model_shapes.Shape) -> Measure | None:
    """Whether a field of this shape holds a time or a duration."""
    return next((part for part in model_shapes.parts(shape) if isinstance(part, Measure)), None)


class LonLat(NamedTuple):
    """A position in degrees, whatever the map's own coordinates are."""

    lon: float
    lat: float


class Spoken:
    """Marks a `Literal`, whose words are then taken in any case, and under their `synonyms`."""

    def __init__(self, synonyms: Mapping[str, str] | None = None) -> None:
        self._synonyms = synonyms

    def __get_pydantic_core_schema__(self, literal: Any, handler: GetCoreSchemaHandler) -> Any:
        meaning = lru_cache(maxsize=256)(Vocabulary(get_args(literal), self._synonyms).meaning)
        return core_schema.no_info_before_validator_function(
            lambda value: (isinstance(value, str) and meaning(value)) or value, handler(literal)
        )

    def __get_pydantic_json_schema__(self, schema: Any, handler: GetJsonSchemaHandler) -> Any:
        words = handler(schema)
        return {"anyOf": [words, in_any_case(Vocabulary(words["enum"], self._synonyms))]}


class _OrText:
    """Marks a list that may also be typed as one text, with commas between its items."""

    def __get_pydantic_json_schema__(self, schema: Any, handler: GetJsonSchemaHandler) -> Any:
        return {"anyOf": [handler(schema), {"type": "string"}]}


def in_any_case(vocabulary: Vocabulary) -> JsonSchemaValue:
    """The JSON Schema of a vocabulary's words. Its patterns have no flag for case."""

    def letter(plain: str) -> str:
        accents = "\u00c0-\u00ff" if plain in _ACCENTED else ""
        return f"{_GAP}+" if plain == "_" else f"[{plain}{plain.upper()}{accents}]"

    words = ("".join(map(letter, w)) + "?" * w.endswith("s") for w in vocabulary.spellings())
    return {
        "type": "string",
        "pattern": f"^{_GAP}*({'|'.join(words)}){_GAP}*$",
        "patternErrorMessage": "This is not one of the words that go here.",
    }


def _bearing_json() -> JsonSchemaValue:
    """A number, or a point of the compass, which may be broken anywhere: `N.E.`, `north east`."""
    points = (f"{_GAP}*".join(f"[{c}{c.upper()}]" for c in point) for point in quantities.BEARINGS)
    return {"anyOf": [NUMBER_JSON, {"type": "string", "pattern": f"^ *({'|'.join(points)})[. ]*$"}]}


def ranged(
    read: Callable[[object], float], least: float, most: float, wording: str = ""
) -> BeforeValidator:
    """Read a number, and keep it within bounds."""

    def validate(value: object) -> float:
        found = read(value)
        if not least <= found <= most:
            bounds = wording or f"from {least:,} to {most:,}"
            raise ValueError(f"must be {bounds}, not {shown(value)}")
        return found

    return BeforeValidator(validate)


def text(value: object) -> str:
    """A name. One that looks like a number is taken as it was typed."""
    if isinstance(value, bool):
        return shown(value)
    if not isinstance(value, str | int | float):
        raise ValueError(f"expected a name, not {shown(value)}")
    name = tidy(str(value)).strip()
    if not name or re.search(r"[\x00-\x1f\x7f\ud800-\udfff]", name):
        raise ValueError(f"a name must be one line of text, not {shown(value)}")
    return name


def _prose(value: object) -> str:
    """Free text, of any number of lines. A list, as of several sources, is joined."""
    parts = _listed(value)
    if not all(isinstance(part, str | int | float) for part in parts):
        raise ValueError(f"expected text, not {shown(value)}; put it in quotes")
    joined = "; ".join(shown(part) if isinstance(part, bool) else str(part) for part in parts)
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]", "", joined).strip()


def _key(value: object) -> str:
    if text(value) != value:
        raise ValueError(f"a name may not start or end with a space: {shown(value)}")
    return str(value)


def _point(value: object) -> Point:
    if not isinstance(value, list) or len(value) != 2:
        raise ValueError(f"expected [x, y], not {shown(value)}")
    x, y = (quantities.number(part, "a number in [x, y]") for part in value)
    if max(abs(x), abs(y)) > FARTHEST:
        raise ValueError(f"[{x:g}, {y:g}] is on no map")
    return x, y


def _coordinates(value: object) -> Point:
    if not isinstance(value, dict):
        return _point(value)
    if value.keys() != {"lon", "lat"}:
        raise ValueError("expected [x, y] or {lon: ..., lat: ...}, not this mapping")
    lon, lat = (quantities.number(value[key], "degrees") for key in LonLat._fields)
    if abs(lon) > 360 or abs(lat) > 90:
        raise ValueError(f"there is no longitude {lon:g} and latitude {lat:g}; are they metres?")
    return LonLat(lon, lat)


def position(value: object) -> str | Point:
    """A place's name, or coordinates."""
    return _coordinates(value) if isinstance(value, list | dict) else text(value)


def one_or_more_positions(value: object) -> list[Any]:
    """A list of positions, of which one may have been written alone."""
    if not isinstance(value, list):
        return [value]
    is_point = len(value) == 2 and all(isinstance(part, int | float) for part in value)
    return [value] if is_point else value


def _traits(value: object) -> object:
    """The traits in a text. Commas or spaces part them, but `heavy guns` is one."""
    if not isinstance(value, str):
        return value
    traits = []
    words = re.findall(r"[^\s,;|/+&]+", value)[::-1]
    while words:
        is_pair = len(words) > 1 and _TRAITS.meaning(f"{words[-1]} {words[-2]}")
        traits.append(f"{words.pop()} {words.pop()}" if is_pair else words.pop())
    return traits


def _listed(value: object) -> Any:
    return value if isinstance(value, list) else [value]


_TRAITS = Vocabulary(get_args(Trait))
OneOrMore = BeforeValidator(_listed)

Format = Annotated[
    Literal[1], BeforeValidator(quantities.whole), WithJsonSchema({"enum": [1, "1", "1.0"]})
]
"""The format's version, in a scenario, a rulebook or a study file."""
Text = Annotated[str, BeforeValidator(text)]
Prose = Annotated[
    str,
    BeforeValidator(_prose),
    WithJsonSchema({"anyOf": [TEXT_JSON, {"type": "array", "items": TEXT_JSON}]}),
]
Name = Annotated[str, BeforeValidator(_key)]
"""The key of an entry that the user names."""
Traits = Annotated[list[Annotated[Trait, Spoken()]], BeforeValidator(_traits), _OrText()]
Coordinates = Annotated[Point, PlainValidator(_coordinates), WithJsonSchema({"anyOf": _POINT_JSON})]
Position = Annotated[
    str | Point, PlainValidator(position), WithJsonSchema({"anyOf": [TEXT_JSON, *_POINT_JSON]})
]
Positions = Annotated[list[Position], BeforeValidator(one_or_more_positions)]
Date = Annotated[
    datetime.date,
    PlainValidator(quantities.date),
    WithJsonSchema({"type": "string", "pattern": "[0-9]{4}"}),
]
Time = Annotated[
    quantities.Clock,
    PlainValidator(quantities.clock_time),
    WithJsonSchema(_TIME_JSON),
    Measure.TIME,
]
Duration = Annotated[
    int, ranged(quantities.seconds, 0, LONGEST, "from 0 to 366 days"), Measure.DURATION
]
Distance = Annotated[float, ranged(quantities.metres, 1, 1_000_000, "from 1 m to 1,000 km")]
Bearing = Annotated[float, ranged(quantities.degrees, -360, 360), WithJsonSchema(_bearing_json())]
Speed = Annotated[float, ranged(quantities.kmh, 0.1, 1000, "from 0.1 to 1,000 km/h")]
Chance = Annotated[float, ranged(quantities.share, 0, 1)]
BreakPoint = Annotated[float, ranged(quantities.share, 1e-9, 1, "more than 0 and at most 1")]
Turnout = Annotated[float, ranged(quantities.share, 0.01, 5, "a share from 1% to 500%")]
Effectiveness = Annotated[float, ranged(quantities.share, 0.1, 5)]
Men = Annotated[int, ranged(quantities.whole, 0, 1_000_000)]
Points = Annotated[float, ranged(quantities.number, 0, 1_000_000)]
