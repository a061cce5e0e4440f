"""An order of battle in tables, turned into what `forces` would be in YAML."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, get_args

from battlesim.core.errors import InputError
from battlesim.core.words import ARTILLERY, Arm
from battlesim.inputs import model_shapes
from battlesim.inputs.entries import Entries, Origin, scalar, written
from battlesim.inputs.files import Files
from battlesim.inputs.limits import LARGEST_TABLE
from battlesim.inputs.names import Spellings, Vocabulary
from battlesim.inputs.tables import Column, Layout, Row, Value, read_table, sheet_named
from battlesim.inputs.validation import Problems, validated
from battlesim.inputs.yaml_file import parse_value
from battlesim.scenario.format import synonyms
from battlesim.scenario.format.fields import Measure
from battlesim.scenario.format.schema import FOR_HEADQUARTERS, FOR_UNITS, ForceSpec

_ZERO = re.compile(r"0([.,]0*)?( s|%)?|false", re.IGNORECASE)


def _extra(key: str) -> Column:
    """A column that version 0.1 passed over, and so may hold something else altogether."""

    def check(cell: str) -> None:
        if not _ZERO.fullmatch(cell):
            origin = Origin(key)
            try:
                validated(ForceSpec, written({"arm": "hq", key: _value(key, cell, origin)}, origin))
            except InputError as error:
                raise ValueError(error.problems[0].cause.removeprefix(f"{key}: ")) from None

    return Column(key, check=check)


_SPECIAL = (
    Column("name", "name", "unit, unit name", required=True),
    Column("arm", also="type, unit type, troop type", required=True),
    Column("parent", "name", "reports to, superior"),
    Column("men", "count", "strength"),
    Column("guns", "count", "cannon, cannons"),
    Column("horse", "count"),
    Column("aides", "count", "ADCs"),
    Column("at", "name", "position, location"),
    Column("arrives", also="arrival"),
    Column("x", "number", "x (m), easting"),
    Column("y", "number", "y (m), northing"),
    Column("lon", "degrees", "longitude, long, lng"),
    Column("lat", "degrees", "latitude"),
    Column("source", "remark", "sources"),
    Column("note", "remark", "notes"),
    *map(_extra, ("turnout", "effectiveness", "fatigue", "sector", "contingent")),
)


def _column(key: str) -> Column:
    shape = list(model_shapes.parts(model_shapes.inside(ForceSpec, key)))
    if Measure.DURATION in shape:
        return Column(key, "duration")
    return Column(key, "flag" if bool in shape else "text")


COLUMNS = tuple(
    (
        {key: _column(key) for key in model_shapes.fixed_keys(ForceSpec)}
        | {column.name: column for column in _SPECIAL}
    ).values()
)
_AXES = (("x", "y"), ("lon", "lat"))
_PAIR = re.compile(r"\(?(-?[0-9.]+) ?[,;] ?(-?[0-9.]+)\)?")
ARMS = Vocabulary(("hq", *get_args(Arm)), synonyms.ARMS)
_NEVER_ZERO = (
    *("at", "arrives", "stays_until", "doctrine", "leader", "quality", "formation", "traits"),
    *("break_point", "courier_speed", "turnout", "effectiveness", "fatigue", "sector"),
    *("source", "note"),
)


def table_names(forces: object) -> list[str]:
    """The tables that a scenario's `forces` names, if it is not the forces themselves."""
    names: list[Any] = forces if isinstance(forces, list) else [forces]
    return names if all(isinstance(name, str) for name in names) else []


class ForceRow(NamedTuple):
    """Where a force is written, and what its `name` cell says."""

    table: str
    number: int
    name: str


class ForceTables(NamedTuple):
    """`forces` and `rows` are by name, and `layouts` by table."""

    forces: Entries
    warnings: tuple[str, ...]
    rows: dict[str, ForceRow]
    layouts: dict[str, Layout]


def read_forces(
    names: Sequence[str], named_at: Origin, files: Files, may_be_empty: bool = False
) -> ForceTables:
    """A name that repeats becomes `Parent/Name`."""
    by_name, problems = {}, Problems()
    for each in dict.fromkeys(names):
        with problems.gathered():
            name, sheet = sheet_named(each)
            file = files.read(name, named_at, LARGEST_TABLE)
            by_name[each] = read_table(file, COLUMNS, sheet, may_be_empty)
    problems.raise_any()
    tables = list(by_name.values())
    homes = {row.origin: name for name, table in by_name.items() for row in table.rows}
    rows = [row for table in tables for row in table.rows]
    named = {row.cells.get("name") for row in rows}
    rows = [row._replace(cells=_without_fillers(row.cells, named)) for row in rows]
    uses = Counter(row.cells.get("name") for row in rows)
    spellings = Spellings(str(name) for name in uses if name)
    forces = Entries(tables[0].origin)
    first: dict[str, Row] = {}
    for row in rows:
        with problems.gathered():
            if "name" not in row.cells:
                raise InputError(row.origin.problem("this row has no `name`"))
            key = name = str(row.cells["name"])
            if uses[name] > 1 and (above := row.cells.get("parent") or row.cells.get("side")):
                key = f"{'/'.join(map(spellings.of, str(above).split('/')))}/{name}"
            if (other := first.setdefault(key, row)) is not row:
                where = other.origin.source if tables[1:] else f"row {other.number}"
                cause = f"duplicate name {name!r}; {where} has it under the same parent"
                raise InputError(row.origin.problem(cause))
            forces.put(key, _force(row), row.origin)
    problems.raise_any()
    return ForceTables(
        forces,
        tuple(warning for table in tables for warning in table.warnings),
        {k: ForceRow(homes[r.origin], r.number, str(r.cells["name"])) for k, r in first.items()},
        {name: table.layout for name, table in by_name.items()},
    )


def _without_fillers(cells: dict[str, Value], names: Container[object]) -> dict[str, Value]:
    """A row's cells, less each 0 that a database has put where the column does not apply."""
    zeros = {column for column, cell in cells.items() if _ZERO.fullmatch(str(cell))}
    if not zeros:
        return cells
    arm = None
    with suppress(ValueError):  # A doubtful arm is reported with the rest of the scenario.
        arm = ARMS.meaning(str(cells.get("arm")))
    fillers = {*_NEVER_ZERO, *(FOR_UNITS if arm == "hq" else FOR_HEADQUARTERS)}
    if arm in ARTILLERY:
        fillers.add("men")
    if "parent" in cells:
        fillers.add("side" if cells["parent"] in names else "parent")
    placed_by = cells.keys() - zeros
    for axes in _AXES:
        if zeros.issuperset(axes) and placed_by & {"at", "x", "y", "lon", "lat"}:
            fillers.update(axes)
    return {column: cell for column, cell in cells.items() if column not in zeros & fillers}


def _force(row: Row) -> Entries:
    cells = {column: cell for column, cell in row.cells.items() if column != "name"}
    force: dict[str, Any] = {}
    for axes in _AXES:
        if point := {axis: cells.pop(axis) for axis in axes if axis in cells}:
            if len(point) < 2 or "at" in cells or "at" in force:
                cause = "give both `x` and `y`, or both `lon` and `lat`, or else `at`"
                raise InputError(row.origin.problem(cause))
            force["at"] = point if "lon" in point else list(point.values())
    force |= {column: _value(column, cell, row.origin) for column, cell in cells.items()}
    entries: Entries = written(force, row.origin)
    return entries


def _value(column: str, cell: Value, origin: Origin) -> Any:
    if not isinstance(cell, str) or model_shapes.is_text(model_shapes.inside(ForceSpec, column)):
        return cell
    if column == "at" and (pair := _PAIR.fullmatch(cell)):
        return [scalar(part) for part in pair.groups()]
    return parse_value(cell, origin) if cell.startswith(("[", "{")) else cell
