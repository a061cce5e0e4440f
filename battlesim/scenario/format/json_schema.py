"""The JSON Schema of a scenario file, for completion and checking in editors.

Pydantic builds it from the models in `schema`. Here it is told what else may be typed for a value,
such as `30 min` for a number. A field with a reader of its own says so in `fields`.
"""

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from battlesim.inputs.names import Vocabulary
from battlesim.scenario import library
from battlesim.scenario.doctrines import doctrine_names
from battlesim.scenario.format.fields import NUMBER_JSON, TEXT_JSON, in_any_case
from battlesim.scenario.format.hints import HINTS
from battlesim.scenario.format.schema import ScenarioSpec

_FLAGS = Vocabulary(("true", "false", "yes", "no", "on", "off", "y", "n", "t", "f"))
_NULL = {"type": "null"}


def scenario_schema() -> JsonSchemaValue:
    """Draft 7, which editors know best. It checks shape and spelling; `check` does the rest."""
    schema = ScenarioSpec.model_json_schema(schema_generator=_AsTyped)
    schema["properties"]["forces"]["anyOf"].append(
        {"type": ["string", "array"], "items": {"type": "string"}}
    )
    draft = "http://json-schema.org/draft-07/schema#"
    return {"$schema": draft, **schema, "title": "A battlesim scenario"}


class _AsTyped(GenerateJsonSchema):
    """Describes values as they may be typed, not as they come out of the models."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def int_schema(self, schema: core_schema.IntSchema) -> JsonSchemaValue:
        return dict(NUMBER_JSON)

    def float_schema(self, schema: core_schema.FloatSchema) -> JsonSchemaValue:
        return dict(NUMBER_JSON)

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        return dict(TEXT_JSON)

    def bool_schema(self, schema: core_schema.BoolSchema) -> JsonSchemaValue:
        return {"anyOf": [{"type": "boolean"}, {"enum": [0, 1, "0", "1"]}, in_any_case(_FLAGS)]}

    def list_schema(self, schema: core_schema.ListSchema) -> JsonSchemaValue:
        several = super().list_schema(schema)
        return {"anyOf": [several, several["items"]]}

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        """A key with nothing after it is as good as absent."""
        return self.get_flattened_anyof([self.generate_inner(schema["schema"]), _NULL])

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        model, mapping = schema["cls"], super().model_schema(schema)
        mapping.pop("description", None)  # A model's docstring is for programmers.
        properties = mapping["properties"]
        offered = {"rules": library.rulebooks, "doctrine": doctrine_names}
        for key, plain in properties.items():
            words = [{"enum": list(offered[key]())}] if key in offered else []
            # In draft 7 a description counts for nothing beside a `$ref`.
            properties[key] = {"anyOf": [*words, *plain.get("anyOf", [plain])]}
            if hint := HINTS.get(f"{model.__name__}.{key}") or HINTS.get(key):
                properties[key]["description"] = hint
        if "required" not in mapping:
            mapping["type"] = ["object", "null"]
        short_for = model.short_for("")
        return {"anyOf": [mapping, properties[short_for]]} if short_for else mapping
