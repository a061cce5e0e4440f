"""Edits to the order of battle: moving and turning commands, and rows from a spreadsheet."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from battlesim.core.errors import InputError, unknown
from battlesim.core.measures import Point, heading
from battlesim.editor.edits.entries import rename
from battlesim.editor.edits.features import is_blank, put_on_earth
from battlesim.editor.edits.force_rows import new_table
from battlesim.editor.edits.work import Edit, Name, PagePoint, Work, copied
from battlesim.editor.standing import Stand, own, stands, written_facing
from battlesim.inputs.entries import Origin
from battlesim.inputs.files import File, Files
from battlesim.inputs.names import folded
from battlesim.scenario.force_table import read_forces
from battlesim.scenario.format.fields import LonLat, position
from battlesim.scenario.resolve.force_names import ForceNames

_PASTED = "the pasted rows"


class _Shift(Edit):
    """Those below it that have a position go with it, unless it goes `alone`. The rest are drawn
    up round it wherever it is."""

    name: Name
    alone: bool = False

    def _stand(self, work: Work) -> Stand | None:
        if not isinstance(work.section("forces").get(self.name), dict):
            raise InputError(unknown("force", self.name, work.document.forces))
        return stands(work.document).get(self.name)

    def _followers(self, work: Work) -> list[str]:
        return [] if self.alone else sorted(work.document.names.command(self.name) - {self.name})

    def _placed(self, work: Work) -> Iterator[tuple[str, Point]]:
        document = work.document
        for name in self._followers(work):
            if at := document.point(own(document, name, "at")):
                yield name, at


def _place(work: Work, name: str, point: Point) -> None:
    force = work.section("forces")[name]
    force["at"] = work.document.plane.position(point, force.get("at"))


class Move(_Shift):
    """To a point, or to a named place."""

    do: Literal["move"]
    to: PagePoint | Name

    def apply(self, work: Work) -> None:
        stand, document = self._stand(work), work.document
        goal = document.point(self.to) if isinstance(self.to, str) else self.to
        if goal is None:
            raise InputError(unknown("place", self.to, document.places))
        if stand:
            for name, (x, y) in self._placed(work):
                _place(work, name, (x + goal[0] - stand.at[0], y + goal[1] - stand.at[1]))
        _place(work, self.name, goal)
        if isinstance(self.to, str):
            work.section("forces")[self.name]["at"] = self.to


class Turn(_Shift):
    """A command wheels about its headquarters."""

    do: Literal["turn"]
    facing: Annotated[float, Field(ge=-360, le=360)]

    def apply(self, work: Work) -> None:
        stand, forces = self._stand(work), work.section("forces")
        forces[self.name]["facing"] = round(self.facing) % 360
        if stand is None:
            return
        angle = self.facing - stand.facing
        (sin, cos), (x, y) = heading(angle), stand.at
        for name, at in self._placed(work):
            east, north = at[0] - x, at[1] - y
            _place(work, name, (x + east * cos + north * sin, y + north * cos - east * sin))
            if own(work.document, self.name, "at") is None:  # Or it would follow its troops.
                _place(work, self.name, stand.at)
        for name in self._followers(work):
            if (facing := written_facing(work.document, name)) is not None:
                forces[name]["facing"] = round(facing + angle) % 360


class Paste(Edit):
    """Rows from a spreadsheet. `columns` says which is which, with None for one to pass over.

    A row with neither parent nor side goes `under` a headquarters. One that its command already
    has updates that force.
    """

    do: Literal["paste"]
    rows: list[list[str]]
    columns: list[str | None]
    delimiter: Literal[",", ";", "\t", "|"] = "\t"
    under: Name | None = None

    def apply(self, work: Work) -> None:
        pasted = self._forces()
        self._make_room_for_sides(
            work, [force["side"] for force in pasted.values() if "side" in force]
        )
        degrees = [at for force in pasted.values() if (at := _degrees(force.get("at")))]
        if degrees and is_blank(work.document):
            put_on_earth(work, degrees[0])
        forces = work.section("forces")
        for name, force in pasted.items():
            known = self._meant(work.document.names, name, force)
            if self.under and not known and not force.keys() & {"parent", "side"}:
                force["parent"] = self.under
            is_namesake = name in forces and not known
            key = known or (f"{force['parent']}/{name}" if is_namesake else name)
            forces[key] = (forces.get(key) or {}) | force

    def _meant(self, names: ForceNames, name: str, force: dict[str, Any]) -> str | None:
        """The force that a row updates. A namesake in another command is another force."""
        above = force.get("parent") or (None if "side" in force else self.under)
        found = (*names.meanings(name), *names.meanings(f"{above}/{name}"))
        return next(
            (n for n in found if not above or names.one(above) in set(names.upward(n))), None
        )

    def _forces(self) -> dict[str, dict[str, Any]]:
        """They are read just as a table's rows would be."""
        text, files, origin = io.StringIO(), Files(), Origin(_PASTED)
        kept = [n for n, column in enumerate(self.columns) if column]
        rows = [[column or "" for column in self.columns], *self.rows]
        csv.writer(text, delimiter=self.delimiter).writerows(
            [row[n] if n < len(row) else "" for n in kept] for row in rows
        )
        content = text.getvalue().encode(errors="replace")
        files.keep(_PASTED, origin, File(_PASTED, Path(_PASTED), content))
        forces: dict[str, dict[str, Any]] = copied(read_forces([_PASTED], origin, files).forces)
        return forces

    @staticmethod
    def _make_room_for_sides(work: Work, pasted: list[Any]) -> None:
        """A side that has no forces yet takes the name that the rows give."""
        sides = {folded(name): name for name in work.section("sides")}
        wanted = {folded(str(side)): str(side) for side in pasted}
        taken = {folded(str(own(work.document, name, "side"))) for name in work.document.forces}
        spare = [name for key, name in sides.items() if key not in {*taken, *wanted}]
        for old, new in zip(spare, (key for key in wanted if key not in sides), strict=False):
            rename(work, "sides", old, new)


def _degrees(at: Any) -> LonLat | None:
    try:
        return found if isinstance(found := position(at), LonLat) else None
    except ValueError:
        return None


class CopyForces(Edit):
    """From a workbook, which stays as it is, to a table that the editor may change."""

    do: Literal["copy_forces"]

    def apply(self, work: Work) -> None:
        work.new_table = work.free_name("forces.csv")
        work.write(work.new_table, new_table(work.document, work.section("forces")))
