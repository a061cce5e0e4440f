"""Changed forces, written back to the rows of the tables that they came from."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

from battlesim.core.errors import InputError, Problem
from battlesim.editor.document import Document
from battlesim.editor.files import table_text
from battlesim.editor.files.encoding import recoded
from battlesim.editor.files.table_text import Cells
from battlesim.editor.files.yaml_splices import is_same
from battlesim.inputs.entries import shown
from battlesim.inputs.tables import Layout
from battlesim.inputs.yaml_text import one_line
from battlesim.scenario.force_table import ForceRow
from battlesim.scenario.maps.projections import LON_LAT
from battlesim.scenario.resolve.force_names import ForceNames

HEADINGS = ("name", "side", "parent", "arm", "men", "guns", "quality", "leader")
EMPTY_TABLE = ",".join(HEADINGS) + "\n"

Forces = Mapping[str, Mapping[str, Any]]

_LOCKED = "the editor never rewrites this file; copy the forces to a table of their own first"


def rewritten_tables(
    document: Document, forces: Forces, former_names: Mapping[str, str]
) -> dict[str, bytes]:
    """The new content of each table that changes."""
    assert document.tables is not None
    tables, names = document.tables, ForceNames(forces)
    rows = {
        new: tables.rows[old]
        for new in forces
        if (old := former_names.get(new, new)) in tables.rows
    }
    changed: dict[str, dict[int, Cells | None]] = defaultdict(dict)
    added: dict[str, dict[int, list[Cells]]] = defaultdict(lambda: defaultdict(list))
    for gone in set(tables.rows.values()) - set(rows.values()):
        changed[gone.table][gone.number] = None
    for name, force in forces.items():
        if not isinstance(force, Mapping):
            raise InputError(f"a force is a mapping, not {shown(force)}")
        row = rows.get(name) or _last_comrade(document, name, names, rows)
        layout = tables.layouts[row.table]
        if name not in rows:
            added[row.table][row.number].append(
                {"name": name} | _cells(document, layout, {}, force)
            )
            continue
        old = former_names.get(name, name)
        cells = _cells(document, layout, document.forces[old], force)
        # A name that repeats is `Parent/Name` to the scenario, and only `Name` in its cell.
        if name != old and not (row.name != old and name.endswith(f"/{row.name}")):
            cells["name"] = name
        if cells:
            changed[row.table][row.number] = cells
    found = {}
    for table in {*changed, *added}:
        if not document.may_rewrite(table):
            raise InputError(Problem(_LOCKED, table))
        edits: dict[str, Any] = {"changed": changed[table], "added": added[table]}
        rewrite = partial(table_text.rewritten, layout=tables.layouts[table], **edits)
        found[table] = recoded(document.read(table), rewrite)
    return found


def new_table(document: Document, forces: Forces) -> bytes:
    """A CSV file of these forces."""
    layout = Layout(1, ",", {name: (n,) for n, name in enumerate(HEADINGS)})
    rows = [{"name": name} | _cells(document, layout, {}, force) for name, force in forces.items()]
    return table_text.rewritten(EMPTY_TABLE, layout, {}, {1: rows}).encode("utf-8-sig")


def _last_comrade(
    document: Document, name: str, names: ForceNames, rows: Mapping[str, ForceRow]
) -> ForceRow:
    """The row that a new force follows: the last of its command, or else of the last table."""
    assert document.tables is not None
    above = next((force for force in names.upward(name) if force in rows), None)
    table = rows[above].table if above else list(document.tables.layouts)[-1]
    comrades = names.command(above) if above else rows.keys()
    header = ForceRow(table, document.tables.layouts[table].header, "")
    return max([header, *(row for n, row in rows.items() if n in comrades and row.table == table)])


def _cells(
    document: Document, layout: Layout, old: Mapping[str, Any], new: Mapping[str, Any]
) -> dict[str, str]:
    """The cells that differ."""
    changed = {key: new.get(key) for key in (*old, *new) if not is_same(old.get(key), new.get(key))}
    if "at" in changed:
        is_lon_lat = document.plane.projection.crs == LON_LAT
        changed |= _position(changed["at"], layout.positions, is_lon_lat)
    cells = {key: _cell(value) for key, value in changed.items()}
    if layout.delimiter == ";":  # Such a spreadsheet has decimal commas.
        cells |= {key: cells[key].replace(".", ",") for key in cells.keys() & {"lon", "lat"}}
    return cells


def _position(at: Any, columns: Collection[str], is_lon_lat: bool) -> dict[str, Any]:
    """Coordinates go in the columns that the table already has for them."""
    blank = dict.fromkeys(("at", "x", "y", "lon", "lat"))
    if isinstance(at, Mapping):
        return blank | dict(at)
    has_axes = "x" in columns or ("lon" in columns and is_lon_lat)
    if not isinstance(at, list) or len(at) != 2 or ("at" in columns and not has_axes):
        return blank | {"at": at}
    axes = ("lon", "lat") if is_lon_lat and ("lon" in columns or not has_axes) else ("x", "y")
    return blank | dict(zip(axes, at, strict=True))


def _cell(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return ", ".join(value)
    if isinstance(value, float) and type(value) is float:
        return f"{value:.7f}".rstrip("0").rstrip(".")  # Never with an exponent.
    return (
        one_line(value)
        if isinstance(value, Mapping | list | bool)
        else str("" if value is None else value)
    )
