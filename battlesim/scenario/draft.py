"""A scenario as written, with its overrides so far and all that it has read from files."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from battlesim.core.errors import InputError
from battlesim.core.protocols.systems import Rulebook
from battlesim.inputs import key_paths
from battlesim.inputs.entries import Entries, Keys
from battlesim.inputs.files import Files
from battlesim.inputs.key_paths import Change
from battlesim.inputs.quantities import is_shift
from battlesim.inputs.validation import Problems
from battlesim.scenario.disputes import DISPUTED
from battlesim.scenario.force_table import read_forces, table_names
from battlesim.scenario.format.fields import text
from battlesim.scenario.format.schema import DEFAULT_RULES, MapSpec
from battlesim.scenario.maps.loaded_map import LoadedMap
from battlesim.scenario.overrides import measure_of, overridden, redisputed, slot_of
from battlesim.scenario.resolve.afternoon import SettledTimes
from battlesim.scenario.resolve.context import Reading
from battlesim.scenario.resolve.setup import Resolved, Shaped, resolve, shape_of
from battlesim.scenario.rulebooks import RulesDraft


@dataclass
class Draft:
    """A scenario that can still be changed. A `Scenario` changes only a `copy` of its draft."""

    name: str
    """The scenario's name, if the file gives none."""
    entries: Entries
    files: Files
    file_warnings: tuple[str, ...] = ()
    """About the scenario file as a whole."""
    former_rules: str | None = None
    """Its rulebook in version 0.1, if that was another and nobody has chosen one since."""
    rules_warnings: tuple[str, ...] = ()
    removed: frozenset[tuple[str, str]] = frozenset()
    rule_changes: tuple[Change, ...] = ()
    table_warnings: tuple[str, ...] = ()
    settled: SettledTimes = field(default_factory=SettledTimes)
    shaped: Shaped | None = None
    """As it was when it was last finished."""
    # Each of these is None until it is needed, and again when an override has touched it.
    rules: RulesDraft | None = None
    rulebook: Rulebook | None = None
    loaded_map: LoadedMap | None = None

    def copy(self) -> "Draft":
        """A draft that can be changed without harm to this one."""
        return replace(self, files=self.files.copy())

    def apply(self, changes: Iterable[Change]) -> None:
        """Apply overrides in turn. All whose paths are wrong are reported together."""
        problems = Problems()
        for change in changes:
            with problems.gathered():
                if change.path.startswith("rules."):
                    self.rules, self.rulebook = self.read_rules().changed(change, self.files), None
                    self.rule_changes += (change,)
                    if disputed := self.disputed():
                        keys = change.path.split(".")
                        self.entries = redisputed(self.entries, change, keys, disputed, None)
                else:
                    self._apply(change)
        problems.raise_any()

    def _apply(self, change: Change) -> None:
        slot = self.slot(change)
        # Disputes of the rules stay on top of another rulebook, as overrides of them do.
        disputed = {} if slot.keys[0] in (DISPUTED, "rules") else self.disputed()
        self.entries, removed = overridden(
            self.entries, change, slot, lambda: self._resolved().setup.daylight
        )
        if disputed:
            shifted = measure_of(slot) if is_shift(change.read_as(slot.shape)) else None
            self.entries = redisputed(self.entries, change, slot.keys, disputed, shifted)
            gone = [path for path, keys in disputed.items() if tuple(keys[:2]) in removed]
            self.entries = self.entries.changed(DISPUTED, self.entries[DISPUTED].without(*gone))
        self.removed |= removed
        if slot.keys[0] == "rules":
            self.rules = self.rulebook = self.former_rules = None
            self.rules_warnings = ()
        elif slot.keys[0] == "map":
            self.loaded_map = None
        elif slot.keys == ["forces"]:
            self.table_warnings = ()
        self._read_table()

    def slot(self, change: Change) -> key_paths.Slot:
        """What a path outside the rules names."""
        if change.path.startswith("features."):
            self.read_map()
        return slot_of(change, self.entries, self.loaded_map.kinds if self.loaded_map else ())

    def disputed(self) -> dict[str, Keys]:
        """The keys that each disputed path names. One that names nothing is reported elsewhere."""
        if not isinstance(entries := self.entries.get(DISPUTED), Entries):
            return {}
        found: dict[str, Keys] = {}
        for path in entries:
            with suppress(InputError):
                change = Change(path, None, entries.origins[path])
                found[path] = (
                    path.split(".") if path.startswith("rules.") else self.slot(change).keys
                )
        return found

    def finish(self) -> tuple[Resolved, Rulebook]:
        """Check everything. Raises one `InputError` with all that is wrong."""
        problems = Problems()
        with problems.gathered():
            self.rulebook = self.rulebook or self.read_rules().rulebook()
        with problems.gathered():
            resolved = self._resolved()
        problems.raise_any()
        assert self.rulebook is not None
        self.settled = self.settled._replace(times=resolved.times)
        self.shaped = Shaped(self.entries, resolved.spec)
        return resolved, self.rulebook

    def _resolved(self) -> Resolved:
        problems = Problems()
        self._read_table()
        spec, broken = shape_of(self.entries, problems, self.shaped)
        with problems.gathered():
            self.loaded_map = self.loaded_map or self._read_map(spec.map)
        loaded_map = self.loaded_map or LoadedMap(is_unread=True)
        reading = Reading(
            spec, self.entries, loaded_map, problems, broken, self.removed, self.settled
        )
        reading.warnings += self.file_warnings + self.rules_warnings + self.table_warnings
        return resolve(reading, self.name)

    def read_rules(self) -> RulesDraft:
        """The rulebook that the scenario names, with every override of it so far."""
        if self.rules is None:
            given = self.entries.get("rules")
            try:
                name = DEFAULT_RULES if given is None else text(given)
            except ValueError as error:
                raise InputError(self.entries.problem(["rules"], str(error))) from None
            rules = RulesDraft.read(name, self.entries.origin_of(["rules"]), self.files)
            for change in self.rule_changes:
                rules = rules.changed(change, self.files)
            self.rules = rules
        return self.rules

    def read_map(self) -> LoadedMap:
        """The map that the scenario names, with every override of it so far."""
        if self.loaded_map is None:
            self.loaded_map = self._read_map(shape_of(self.entries, Problems())[0].map)
        return self.loaded_map

    def _read_table(self) -> None:
        if names := table_names(self.entries.get("forces")):
            origin = self.entries.origin_of(["forces"])
            forces, self.table_warnings, *_ = read_forces(names, origin, self.files)
            self.entries = self.entries.changed("forces", forces)

    def _read_map(self, spec: MapSpec | None) -> LoadedMap:
        if spec is None:
            return LoadedMap()
        from battlesim.scenario.maps.assembly import read_map  # A plain needs no shapely.

        return read_map(spec, self.entries, self.files)
