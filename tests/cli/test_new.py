"""`battlesim new`, and the schema that it writes."""

import json

import pytest
from jsonschema import Draft7Validator
from pydantic import ValidationError

import battlesim
from battlesim.inputs import model_shapes
from battlesim.inputs.yaml_file import read_yaml
from battlesim.scenario import library, load
from battlesim.scenario.format import schema
from battlesim.scenario.format.hints import HINTS
from battlesim.scenario.format.json_schema import scenario_schema
from battlesim.scenario.new import start
from tests.inputs.test_typed_yaml import TYPED
from tests.scenario.mill import SCENARIO, refusal, write


@pytest.fixture(scope="module")
def editor():
    Draft7Validator.check_schema(scenario_schema())
    return Draft7Validator(scenario_schema())


def test_the_starter_runs_at_once_with_all_its_variants(tmp_path, editor):
    start(tmp_path / "a" / "b")
    scenario = load(tmp_path / "a" / "b")
    assert [scenario.with_variant(name).warnings for name in scenario.variants] == [(), ()]
    assert all(side.casualties for side in battlesim.run(scenario).sides.values())
    editor.validate(read_yaml(tmp_path / "a" / "b" / "scenario.yaml"))


def test_the_schema_lies_where_the_first_line_says(tmp_path):
    start(tmp_path)
    first = (tmp_path / "scenario.yaml").read_text().splitlines()[0]
    name = first.removeprefix("# yaml-language-server: $schema=")
    assert json.loads((tmp_path / name).read_text()) == scenario_schema()


@pytest.mark.parametrize("name", library.battles())
def test_a_shipped_battle_is_copied_whole_and_fits_the_schema(tmp_path, editor, name):
    written = {path.name for path in start(tmp_path / name, name)}
    assert written > {path.name for path in library.battles()[name].parent.glob("*.*")}
    assert load(tmp_path / name).fingerprint == load(name).fingerprint
    editor.validate(read_yaml(tmp_path / name / "scenario.yaml"))


def test_nothing_is_overwritten_and_nothing_half_written(tmp_path):
    (tmp_path / "map.geojson").write_text("mine")
    assert "map.geojson: this is there already" in refusal(start, tmp_path)
    assert "a file is in the way" in refusal(start, tmp_path / "map.geojson")
    assert "did you mean 'village-assault'?" in refusal(start, tmp_path / "x", "vilage-assault")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"map.geojson": "mine"}


def fits(editor, folder, clean, typed):
    assert clean in SCENARIO
    return editor.is_valid(
        read_yaml(write(folder, SCENARIO.replace(clean, typed)) / "scenario.yaml")
    )


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        *TYPED,
        ("{files: [map.geojson], crs: local}", "map.geojson"),
        ("[map.geojson]", "{file: map.geojson, kind: Road}"),
        ("men: 600", "men: 600, arrives: 7am, traits: 'rifles, levy', facing: "),
        ("men: 600", "men: 600, arrives: {from: noon, chance: 25%}, traits: [Levy]"),
        ("men: 600", "men: 600, facing: NE"),
        ("light_cavalry", "Chasseurs à cheval"),
        ("do: withdraw", "do: withdraw, via: [0, 5], courier_via: [Mill, [1, 2]], lost: yes"),
        ("[500, 0]", "{lon: 11.5, lat: 50.9}"),
    ],
)
def test_the_schema_accepts_what_people_type(editor, tmp_path, clean, typed):
    assert fits(editor, tmp_path, clean, typed)


VALUES = [
    *("NE", "n", "N.E.", "north-east", "South West", "45°", "45 deg", "\u221245", "- 45", "+2"),
    *("1", "0", "1.0", ".5", "1,5", "2 400", "25 %", "1h 30min", "1.2 km", "8 mph", " 7", 1, 0.5),
    *("noon", "12 Noon", "6.30pm", "day 2 6:00", "14 June 1800", "1800-06-14", "Yes", "OFF"),
    *("Light\u2011Cavalry", "Chevau\u2013légers", "H.Q.", "Jäger", "RAIN.", "column of march"),
    *(
        "Tired",
        "rifles & levy",
        "All",
        ["Mill", [1, 2]],
        ["1,5", "\u22122"],
        {"lon": "1", "lat": 2},
    ),
]


def is_read(model, key, value):
    try:
        model.model_validate({key: value})
    except ValidationError as error:
        return all(problem["loc"][:1] != (key,) for problem in error.errors())
    return True


def test_whatever_a_key_takes_the_schema_takes(editor):
    refused = []
    for name, described in {"ScenarioSpec": editor.schema, **editor.schema["$defs"]}.items():
        for key, its in described.get("anyOf", [described])[0]["properties"].items():
            taken = (value for value in VALUES if is_read(getattr(schema, name), key, value))
            checker = editor.evolve(schema=its)
            refused += [(name, key, value) for value in taken if not checker.is_valid(value)]
    assert refused == []


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("orders:", "ordres:"),
        ("order_delay", "order_dealy"),
        ("then: {do: hold}", "then: {do: hold, untill: 7:00}"),
        ("light_cavalry", "light_cavalery"),
        ("men: 600", "men: many"),
        ("men: 600", "men: 600, facing: left"),
        ("men: 600", "men: 600, traits: [rifels]"),
        ("men: 600", "men: 600, arrives: {form: 7:00}"),
        ("end: 9:00\n", ""),
        ("[500, 0]", "[500, 0, 0]"),
    ],
)
def test_the_schema_rejects_a_slip(editor, tmp_path, clean, typed):
    assert not fits(editor, tmp_path, clean, typed)


def test_the_schema_offers_words_and_hints():
    whole = scenario_schema()
    force = whole["$defs"]["ForceSpec"]["properties"]
    assert "light_cavalry" in force["arm"]["anyOf"][0]["enum"]
    assert "cautious" in force["doctrine"]["anyOf"][0]["enum"]
    assert "simplicity" in whole["properties"]["rules"]["anyOf"][0]["enum"]
    assert force["at"]["description"] == HINTS["ForceSpec.at"]


def test_every_hint_is_for_a_key():
    specs = [s for s in vars(schema).values() if isinstance(s, type) and issubclass(s, schema.Spec)]
    keys = {
        k for s in specs for key in model_shapes.fixed_keys(s) for k in (key, f"{s.__name__}.{key}")
    }
    assert HINTS.keys() - keys == set()
