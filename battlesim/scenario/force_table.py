"""An order of battle in a table, turned into what `forces` would be in YAML."""

from collections import Counter

from battlesim.core.errors import InputError, unknown
from battlesim.scenario import shapes
from battlesim.scenario.entries import Entries, scalar
from battlesim.scenario.files import File
from battlesim.scenario.schema import ForceSpec
from battlesim.scenario.tables import Row, Table, read_table
from battlesim.scenario.validation import Problems
from battlesim.scenario.yaml_file import parse_value

COLUMNS = ("name", *shapes.fixed_keys(ForceSpec), "x", "y")


def read_forces(file: File) -> Entries:
    """The forces by name; a name that repeats becomes `Parent/Name`."""
    table = read_table(file)
    _check_columns(table)
    uses = Counter(row.cells.get("name") for row in table.rows)
    forces, problems = Entries(file.origin()), Problems()
    first_row: dict[str, int] = {}
    for row in table.rows:
        with problems.gathered():
            name = row.cells.get("name")
            if name is None:
                raise InputError(row.origin.problem("this row has no `name`"))
            above = row.cells.get("parent") or row.cells.get("side")
            key = f"{above}/{name}" if uses[name] > 1 and above else name
            if first_row.setdefault(key, row.number) != row.number:
                cause = (
                    f"duplicate name {name!r}; row {first_row[key]} has it under the same parent"
                )
                raise InputError(row.origin.problem(cause))
            forces.put(key, _force(row), row.origin)
    problems.raise_any()
    return forces


def _check_columns(table: Table) -> None:
    causes = [unknown("column", c, COLUMNS) for c in table.columns if c not in COLUMNS]
    causes = causes or [f"no {c!r} column" for c in ("name", "arm") if c not in table.columns]
    if causes:
        raise InputError(*map(table.origin.problem, causes))


def _force(row: Row) -> Entries:
    force = Entries(row.origin)
    for column, cell in row.cells.items():
        if column not in ("name", "x", "y"):
            is_text = shapes.is_text(shapes.inside(ForceSpec, column))
            # A place's name may start with a quote, as 's-Hertogenbosch does.
            is_text = is_text or cell.startswith("'")
            force.put(column, cell if is_text else parse_value(cell, row.origin), row.origin)
    if point := [scalar(row.cells[axis]) for axis in "xy" if axis in row.cells]:
        if len(point) < 2 or "at" in force:
            raise InputError(row.origin.problem("give both `x` and `y`, or else `at`"))
        force.put("at", point, row.origin)
    return force
