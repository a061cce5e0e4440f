"""A scenario's files at one moment of their editing. It need not be a sound scenario yet."""

import os
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from battlesim.core.errors import InputError, Problem
from battlesim.core.measures import Point
from battlesim.editor import underlay
from battlesim.editor.layers import Layer, own_layer
from battlesim.editor.plane import Plane
from battlesim.inputs.entries import Entries
from battlesim.inputs.files import File, Files
from battlesim.inputs.limits import LARGEST_MAP
from battlesim.inputs.names import Spellings
from battlesim.inputs.validation import validated
from battlesim.inputs.yaml_file import parse_yaml
from battlesim.scenario.force_table import ForceTables, read_forces, table_names
from battlesim.scenario.format.fields import LonLat, position
from battlesim.scenario.format.schema import MapSpec
from battlesim.scenario.maps.assembly import read_map
from battlesim.scenario.maps.loaded_map import LoadedMap
from battlesim.scenario.maps.projections import LON_LAT, Projection
from battlesim.scenario.record import RECORD_FILE
from battlesim.scenario.resolve.force_names import ForceNames
from battlesim.scenario.scenario import Scenario, scenario_entries, scenario_of

_FOR_STANDING = ("start", "end", "date", "rules", "map", "places", "sides", "forces")


class Document:
    """`files` has every other file as it is now, and `edited` those that differ from the disk's.

    Raises `InputError` if the scenario, its tables or its map cannot be read at all.
    """

    def __init__(
        self,
        file: File,
        files: Files,
        edited: Mapping[Path, bytes],
        plane: Plane | None = None,
        loaded_map: LoadedMap | None = None,
    ) -> None:
        self.file, self.files, self.edited = file, files, edited
        self.folder = file.path.parent
        self.entries = scenario_entries(file)
        if "game" in self.entries:
            raise InputError(
                Problem("this is a saved game; edit its scenario instead", file.source)
            )
        self.map_spec = MapSpec()
        if self.entries.get("map") is not None:
            self.map_spec = validated(MapSpec, self.entries, ["map"])
        self.loaded_map = loaded_map or read_map(self.map_spec, self.entries, files)
        self.plane = (plane or Plane(Projection())).following(self.loaded_map.projection)
        self.tables: ForceTables | None = None
        if names := table_names(self.entries.get("forces")):
            self.tables = read_forces(names, file.origin(), files, may_be_empty=True)
        self.forces = self.tables.forces if self.tables else self.section("forces")
        self.names = ForceNames(self.forces)
        self.underlay = self._underlay()
        self.record = self._record()

    def section(self, name: str) -> Mapping[str, Any]:
        """The entries of `orders`, `sides` and so on, as they are written."""
        found = self.entries.get(name)
        return found if isinstance(found, Entries) else {}

    def read(self, name: str) -> File:
        """A file that the scenario names."""
        return self.files.read(name, self.file.origin(), LARGEST_MAP)

    def is_inside(self, name: str) -> bool:
        """Whether a file is in the scenario's folder. One that is not may serve other battles."""
        return Path(os.path.realpath(self.folder / name)).is_relative_to(self.folder.resolve())

    @cached_property
    def layers(self) -> dict[str, Layer]:
        """The map files that may be drawn in."""
        found = {
            spec.file: own_layer(self.read(spec.file), spec, self.map_spec.crs)
            for spec in self.map_spec.files
            if self.is_inside(spec.file)
        }
        return {name: layer for name, layer in found.items() if layer}

    def is_locked(self, force: str) -> bool:
        """Whether a force is in a workbook, or in a table outside the folder."""
        return self.tables is not None and not self.may_rewrite(self.tables.rows[force].table)

    def may_rewrite(self, table: str) -> bool:
        assert self.tables is not None
        return self.tables.layouts[table].delimiter is not None and self.is_inside(table)

    def _record(self) -> Entries | None:
        """The record of the real battle, if there is one that may be changed."""
        with suppress(InputError):
            if self.files.has(RECORD_FILE, self.file.origin()) and self.is_inside(RECORD_FILE):
                return parse_yaml(self.read(RECORD_FILE))
        return None

    def _underlay(self) -> underlay.Underlay:
        try:
            return underlay.Underlay.model_validate_json(self.read(underlay.FILE).text())
        except ValidationError:
            cause = "this should say how a scan lies under the map, and does not; move it away"
            raise InputError(Problem(cause, underlay.FILE)) from None

    @cached_property
    def places(self) -> dict[str, Point]:
        """Every named place, on the page."""
        drawn = {name: self.plane.shown(at) for name, at in self.loaded_map.places.items()}
        listed = {name: self._coordinates(at) for name, at in self.section("places").items()}
        return drawn | {name: at for name, at in listed.items() if at}

    @cached_property
    def place_names(self) -> Spellings:
        return Spellings(self.places)

    def point(self, written: Any) -> Point | None:
        """Where a position is on the page, if it is anywhere."""
        if written is None or isinstance(written, list | Mapping):
            return self._coordinates(written)
        return self.places.get(self.place_names.of(str(written)))

    def _coordinates(self, written: Any) -> Point | None:
        with suppress(ValueError):
            given = position(written)
            if isinstance(given, LonLat):
                return self.plane.read(given, LON_LAT) if self.plane.projection.middle else None
            return None if isinstance(given, str) else self.plane.read(given)
        return None

    @cached_property
    def _resolved(self) -> Scenario | InputError:
        return self._resolving(self.entries)

    def _resolving(self, entries: Entries) -> Scenario | InputError:
        try:
            return scenario_of(entries, self.file.path, self.files.copy(), self.loaded_map)
        except InputError as error:
            return error

    @property
    def errors(self) -> tuple[Problem, ...]:
        return self._resolved.problems if isinstance(self._resolved, InputError) else ()

    def scenario(self) -> Scenario:
        """The battle itself. Raises `InputError` while it has errors."""
        if isinstance(self._resolved, InputError):
            raise InputError(*self.errors)
        return self._resolved

    def armies(self) -> Scenario | None:
        """A scenario with these forces on this map, though the orders and the rest be faulty."""
        found = self._resolved
        if isinstance(found, InputError):
            found = self._resolving(self.entries.without(*self.entries.keys() - _FOR_STANDING))
        return found if isinstance(found, Scenario) else None
