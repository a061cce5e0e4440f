"""Whatever is given, the answer is a scenario or an `InputError`."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from battlesim.core.errors import InputError
from battlesim.inputs import model_shapes
from battlesim.inputs.quantities import whole
from battlesim.scenario.format import schema
from tests.inputs.test_tables import CLEAN, COMMAS, SHEET, rezipped, tabled, workbook
from tests.scenario.mill import FEATURES, SCENARIO, collection, loaded

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=100)

NAMES = ["Foot", "St. Cyr", "Red HQ", "Mill", "Old Bridge", "red", "recall", "attack", "0", "late"]
SPECS = [s for s in vars(schema).values() if isinstance(s, type) and issubclass(s, schema.Spec)]
KEYS = sorted({key for spec in SPECS for key in model_shapes.fixed_keys(spec)})
TYPED = ["+1h", "-9 days", "7:00", "day 2 1:00", "0001-01-01 0:00", "hq", "hold", "null", "[", "{}"]

values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=5)
    | st.sampled_from(NAMES + TYPED),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(KEYS + NAMES), inner, max_size=3)
    ),
    max_leaves=5,
)


def paths_under(start, shape, depth=2):
    yield start
    for key in model_shapes.fixed_keys(shape) if depth else ():
        yield from paths_under(
            f"{start}.{key}".lstrip("."), model_shapes.inside(shape, key), depth - 1
        )


PATHS = [
    *paths_under("", schema.ScenarioSpec),
    *paths_under("sides.red", schema.SideSpec),
    *paths_under("forces.Foot", schema.ForceSpec),
    *paths_under("forces.St. Cyr", schema.ForceSpec),
    *paths_under("orders.recall", schema.OrderSpec),
    *paths_under("events.new", schema.EventSpec),
    *paths_under("features.Old Bridge", schema.FeatureSpec),
    *paths_under("objectives.Mill", schema.ObjectiveSpec),
    *paths_under("map.files.0", schema.LayerSpec),
    *("places.New", "forces.Foot.at.0", "variants.late", "rules.command", "rules.command.system"),
    *("rules.movement.drill", "rules.movement.drill.line", "rules.movement.rates.foot.line"),
]


def accepted_or_refused(action, *arguments):
    try:
        scenario = action(*arguments)
    except InputError as error:
        assert error.problems
        assert all(problem.source for problem in error.problems)
    else:
        assert len(scenario.fingerprint) == 64


@SEEDED
@given(changes=st.dictionaries(st.sampled_from(PATHS), values, min_size=1, max_size=3))
def test_any_overrides(mill, changes):
    accepted_or_refused(mill.with_changes, changes)


def spliced(text, pieces):
    return st.builds(
        lambda at, cut, piece: text[:at] + piece + text[at + cut :],
        st.integers(0, len(text)),
        st.integers(0, 12),
        pieces,
    )


@SEEDED
@given(text=spliced(SCENARIO, st.text(" \n:{}[],&*!\"'#-0a", max_size=4) | values.map(json.dumps)))
def test_any_slip_in_the_yaml(tmp_path_factory, text):
    accepted_or_refused(loaded, tmp_path_factory.getbasetemp() / "slips", text)


@SEEDED
@given(
    text=st.sampled_from([CLEAN, COMMAS]).flatmap(
        lambda table: spliced(table, st.text(' \n\r\t\0,;."[{-#/e09é', max_size=4) | st.text())
    ),
    encoding=st.sampled_from(["utf-8", "utf-16", "utf-16-le", "cp1252"]),
    tail=st.just(b"") | st.binary(max_size=3),
)
def test_any_slip_in_a_table(tmp_path_factory, text, encoding, tail):
    content = text.encode(encoding, "replace") + tail
    accepted_or_refused(tabled, tmp_path_factory.getbasetemp() / "tables", content)


@settings(SEEDED, max_examples=40)
@given(
    row=st.integers(0, len(SHEET) - 1),
    column=st.integers(0, len(SHEET[0]) - 1),
    cell=st.booleans()
    | st.floats()
    | st.datetimes()
    | st.times()
    | st.timedeltas()
    | st.sampled_from([*TYPED, "=A1", "#N/A"]),
    damage=st.sampled_from([b"<none>", b"<v>", b'r="', b"</row>", b"sheet1"]),
)
def test_any_cell_or_damage_in_a_workbook(tmp_path_factory, row, column, cell, damage):
    content = workbook(lambda sheet: sheet.cell(row + 1, column + 1, cell))
    content = rezipped(content, damage, damage + b"9")
    accepted_or_refused(tabled, tmp_path_factory.getbasetemp() / "books", content)


@SEEDED
@given(men=st.integers(0, 99_999), gap=st.sampled_from(["", ",", ".", " ", "\u00a0", "'"]))
def test_any_strength_with_any_mark_of_thousands(men, gap):
    assert whole(f"{men:,}".replace(",", gap)) == men


@SEEDED
@given(
    part=st.sampled_from(["properties", "geometry"]),
    key=st.sampled_from(["kind", "name", "type", "coordinates"]),
    index=st.integers(0, len(FEATURES) - 1),
    value=values,
)
def test_any_value_in_a_map(tmp_path_factory, part, key, index, value):
    odd = {**FEATURES[index], part: {**FEATURES[index][part], key: value}}
    files = {"map.geojson": collection(*FEATURES, odd)}
    accepted_or_refused(loaded, tmp_path_factory.getbasetemp() / "maps", SCENARIO, files)
