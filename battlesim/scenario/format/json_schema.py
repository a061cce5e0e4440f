"""The JSON Schema of a scenario file, for completion and checking in editors.

It is built from the models in `schema`. Pydantic's own describes the values that come out of
them, and would reject `30 min`, `Light Cavalry` and every short form.
"""

import datetime
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel

from battlesim.inputs import model_shapes
from battlesim.inputs.names import Vocabulary
from battlesim.inputs.quantities import Clock
from battlesim.scenario import library
from battlesim.scenario.doctrines import doctrine_names
from battlesim.scenario.format.fields import LonLat, Spoken, Traits
from battlesim.scenario.format.hints import HINTS
from battlesim.scenario.format.schema import ScenarioSpec

Schema = dict[str, Any]

_NULL: Schema = {"type": "null"}
_NUMBER: Schema = {"type": ["number", "string"], "pattern": r"^\s*[-+]?[0-9.,]"}
_TEXT: Schema = {"type": ["string", "number", "boolean"]}
_FLAGS = "true", "false", "yes", "no", "on", "off", "y", "n", "t", "f"
_ACCENTED = "aceiou"


def scenario_schema() -> Schema:
    """Draft 7, which editors know best. It checks shape and spelling; `check` does the rest."""
    builder = _Builder()
    top = builder.mapping(ScenarioSpec)
    tables = {"type": ["string", "array"], "items": {"type": "string"}}
    top["properties"]["forces"]["anyOf"].append(tables)
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A battlesim scenario",
        **top,
        "definitions": builder.definitions,
    }


def _any_of(*choices: Schema) -> Schema:
    flat = [part for choice in choices for part in choice.get("anyOf", [choice])]
    return {"anyOf": [part for n, part in enumerate(flat) if part not in flat[:n]]}


def _any_case(vocabulary: Vocabulary) -> Schema:
    """Patterns in a schema have no flag for case."""

    def letter(plain: str) -> str:
        accents = "\u00c0-\u00ff" if plain in _ACCENTED else ""
        return "[ _.'-]+" if plain == "_" else f"[{plain}{plain.upper()}{accents}]"

    words = ("".join(map(letter, w)) + "?" * w.endswith("s") for w in vocabulary.spellings())
    return {
        "type": "string",
        "pattern": f"^ *({'|'.join(words)})[. ]*$",
        "patternErrorMessage": "This is not one of the words that go here.",
    }


class _Builder:
    def __init__(self) -> None:
        self.definitions: dict[str, Schema] = {}
        self._offered = {"rules": list(library.rulebooks()), "doctrine": doctrine_names()}

    def mapping(self, model: type[BaseModel]) -> Schema:
        properties, required = {}, []
        for name, field in model.model_fields.items():
            key = field.alias or name
            choices = [self._schema(model_shapes.inside(model, key))]
            if key in self._offered:
                choices.insert(0, {"enum": self._offered[key]})
            if field.is_required():
                required.append(key)
            else:
                choices.append(_NULL)
            hint = HINTS.get(f"{model.__name__}.{key}") or HINTS.get(key)
            properties[key] = _any_of(*choices) | ({"description": hint} if hint else {})
        return {
            "type": "object" if required else ["object", "null"],
            "properties": properties,
            "required": required,
            "additionalProperties": False,
        }

    def _model(self, model: type[BaseModel]) -> Schema:
        name = model.__name__.removesuffix("Spec")
        if name not in self.definitions:
            self.definitions[name] = {}  # An order's `then` refers to its own definition.
            self.definitions[name] = self.mapping(model)
        whole = {"$ref": f"#/definitions/{name}"}
        key = model.short_for("")  # type: ignore[attr-defined]
        return _any_of(whole, self._schema(model_shapes.inside(model, key))) if key else whole

    def _schema(self, shape: model_shapes.Shape) -> Schema:
        origin: object = get_origin(shape)
        parts = get_args(shape)
        if origin is Annotated:
            plain = self._schema(parts[0])
            if spoken := next((mark for mark in parts if isinstance(mark, Spoken)), None):
                return _any_of(plain, _any_case(spoken.vocabulary(parts[0])))
            return _any_of(plain, {"type": "string"}) if shape == Traits else plain
        if origin in (Union, UnionType):
            return _any_of(*map(self._schema, parts))
        if origin is Literal:
            return {"enum": [*parts, *(str(part) for part in parts if isinstance(part, int))]}
        if origin is list:
            item = self._schema(parts[0])
            return _any_of({"type": "array", "items": item}, item)
        if origin is dict:
            return {"type": "object", "additionalProperties": self._schema(parts[1])}
        if origin is tuple:
            return _any_of(
                {"type": "array", "items": _NUMBER, "minItems": 2, "maxItems": 2},
                {
                    "type": "object",
                    "properties": dict.fromkeys(LonLat._fields, _NUMBER),
                    "required": list(LonLat._fields),
                    "additionalProperties": False,
                },
            )
        if model := model_shapes.model_of(shape):
            return self._model(model)
        return _SIMPLE[shape]


_SIMPLE: dict[object, Schema] = {
    Any: {},
    NoneType: _NULL,
    str: _TEXT,
    int: _NUMBER,
    float: _NUMBER,
    bool: _any_of({"type": "boolean"}, {"enum": [0, 1]}, _any_case(Vocabulary(_FLAGS))),
    datetime.date: {"type": "string", "pattern": "[0-9]{4}"},
    Clock: {"type": ["string", "number"], "pattern": "[0-9]|[Nn]oon|NOON|[Mm]idday|MIDDAY"},
}
