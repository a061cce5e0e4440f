"""A scenario: validated, immutable, and the parent of its own what-ifs."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from battlesim.core.errors import InputError, Problem, unknown
from battlesim.core.play import STAFF_DOCTRINE
from battlesim.core.protocols.systems import Rulebook, Section
from battlesim.core.setup import Setup
from battlesim.inputs import key_paths
from battlesim.inputs.entries import Entries, Origin, written
from battlesim.inputs.files import File, Files, read_file
from battlesim.inputs.key_paths import Change, Slot
from battlesim.inputs.limits import LARGEST_YAML
from battlesim.inputs.names import tidy
from battlesim.inputs.yaml_file import parse_yaml
from battlesim.scenario import library, values
from battlesim.scenario.carried_files import unpacked
from battlesim.scenario.disputes import DISPUTED, Dispute, read_disputes, without_notes
from battlesim.scenario.doctrines import load_doctrines
from battlesim.scenario.draft import Draft
from battlesim.scenario.format.fields import Measure
from battlesim.scenario.format.schema import FOR_HEADQUARTERS, FOR_UNITS
from battlesim.scenario.former_rules import advice, former_rules, rescaled, under_former_rules
from battlesim.scenario.handing_back import RulebookName, is_same, without_defaults
from battlesim.scenario.ignored import ignored_warnings
from battlesim.scenario.maps.loaded_map import LoadedMap
from battlesim.scenario.overrides import measure_of
from battlesim.scenario.ranges import as_typed
from battlesim.scenario.resolve.warnings import Writing, resequenced, writing
from battlesim.terrain import road_graph

if TYPE_CHECKING:
    from battlesim.terrain.features.road_graph import RoadGraph

_REPEATED_FORCE = "to repeat a name under another parent, write the key as Parent/Name"
_A_STUDY = "this is a study, not a scenario: use `study`"
_AS_WRITTEN = ("variants", "outcomes", DISPUTED, "game")
_FROM_MIDNIGHT = (["start"], ["sunrise"], ["sunset"])


def load(name_or_path: str | os.PathLike[str]) -> "Scenario":
    """A scenario file, a folder that holds `scenario.yaml`, or a shipped battle by name.

    Raises `InputError`, with every problem that it can find.
    """
    file = read_file(_located(os.fspath(name_or_path)), largest=LARGEST_YAML)
    return scenario_of(scenario_entries(file), file.path, Files(file.path.parent))


def scenario_entries(file: File) -> Entries:
    """A scenario file as it is written."""
    entries = parse_yaml(file, {"forces": _REPEATED_FORCE})
    if "scenario" in entries and "sides" not in entries:
        raise InputError(Problem(_A_STUDY, file.source))
    return entries


def scenario_of(
    entries: Entries, path: Path, files: Files, loaded_map: LoadedMap | None = None
) -> "Scenario":
    """The scenario of the file at `path`. `loaded_map` is its map, if that has been read."""
    name = path.parent.name if path.name == library.SCENARIO_FILE else path.stem
    draft = Draft(
        name, unpacked(entries, files), files, entries.warnings, former_rules(path, entries)
    )
    draft.loaded_map = loaded_map
    scenario = Scenario(draft, {})
    scenario = scenario.suited_to(entries["variants"][name] for name in scenario.variants)
    _ = scenario.disputes  # They are checked on first use.
    # The files that variants name are read now, as the scenario may be far from them later.
    for variant in scenario.variants:
        if any(map(_may_name_a_file, entries["variants"][variant])):
            with suppress(InputError):
                scenario._draft.files.adopt(scenario.with_variant(variant)._draft.files)
    return scenario


def _located(name: str) -> Path:
    inside = Path(name, library.SCENARIO_FILE)
    if found := next(filter(os.path.isfile, (Path(name), inside)), None):
        return found
    shipped = library.battles()
    if name in shipped:
        return shipped[name]
    if os.path.isdir(name):  # noqa: PTH112 - unlike Path.is_dir, it never raises.
        return inside
    if Path(name).suffix or Path(name).name != name:
        return Path(name)
    if name in library.studies():
        raise InputError(Problem(_A_STUDY, name))
    raise InputError(f"there is no file {name!r}, and {unknown('battle', name, shipped)}")


def _may_name_a_file(path: str) -> bool:
    return path == "forces" or path.partition(".")[0] in ("map", "rules")


def _changes(changes: Mapping[str, Any], source: str | Origin) -> Iterator[Change]:
    origin = Origin(source) if isinstance(source, str) else source
    if not isinstance(changes, Mapping):
        raise InputError(origin.problem("expected a mapping of paths to values"))
    for path, value in changes.items():
        at = changes.origins[path] if isinstance(changes, Entries) else origin
        yield Change(tidy(str(path)).strip(), value, at)


class Scenario:
    """A battle that is ready to be fought. Get one from `load`.

    It carries all that it has read, so a pickled copy needs none of the user's files.
    """

    def __init__(self, draft: Draft, sequence: Writing) -> None:
        self._resolved, self._rulebook = draft.finish()
        self._draft = draft
        self._sequence = {**writing(self.setup.orders), **sequence}

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r} under {self.rulebook.name}>"

    @property
    def name(self) -> str:
        """The file's `name`, or else that of the file or its folder."""
        return self.setup.name

    @property
    def folder(self) -> Path | None:
        """Where its file is. One that a study has stored has none."""
        return self._draft.files.home

    @property
    def setup(self) -> Setup:
        """The battle, with every name resolved and every default filled."""
        return self._resolved.setup

    @property
    def rulebook(self) -> Rulebook:
        """The rules that it is fought under."""
        return self._rulebook

    @cached_property
    def doctrines(self) -> Mapping[str, Section]:
        """Each doctrine that a force follows, by name."""
        named = {force.staff.doctrine for force in self.setup.forces}
        return load_doctrines(named | {STAFF_DOCTRINE} if self.setup.play else named)

    @property
    def roads(self) -> "RoadGraph":
        """The roads and tracks as a `networkx.Graph`: a new copy each time, free to be altered.

        A node is a point, `(x, y)` in metres. An edge is straight, and has a `length` in metres, a
        `kind`, its road's `name`, its `bridge`'s name, and `crossings`, the names of all its
        bridges and fords.
        """
        return road_graph(self.setup.map)

    @property
    def variants(self) -> tuple[str, ...]:
        """The names of its what-ifs, as the file lists them."""
        return tuple(self._draft.entries.get("variants") or ())

    @property
    def warnings(self) -> tuple[str, ...]:
        """Likely mistakes, which do not stop a battle."""
        return (
            *self._draft.read_rules().warnings,
            *ignored_warnings(self._draft, self.setup, self.rulebook),
            *rescaled(self._draft),
            *self._resolved.warnings,
            *resequenced(self._sequence, writing(self.setup.orders)),
        )

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the setup and the rulebook, whatever the order and spelling of the files, and
        of the disputes as they are written."""
        return values.fingerprint(self.setup, self.rulebook, as_typed(self._disputed))

    @property
    def _disputed(self) -> Entries:
        return without_notes(self._draft.entries)

    @property
    def disputed(self) -> tuple[str, ...]:
        """The paths that each seed draws afresh."""
        return tuple(self._disputed)

    @cached_property
    def disputes(self) -> tuple[Dispute, ...]:
        """The range or the choices of each."""
        if not self._disputed:
            return ()
        return read_disputes(self._draft.entries, self.undisputed._changed, self.setup.start)

    @cached_property
    def undisputed(self) -> "Scenario":
        """The scenario with its plain values, whatever the seed."""
        if not self._disputed:
            return self
        return self._changed([Change(DISPUTED, None, self._draft.entries.origin)])

    def drawn(self, seed: int) -> "Scenario":
        """The scenario with the disputed values that this seed draws, and nothing left to draw."""
        if not self.disputes:
            return self
        origin = Origin(f"the disputed values of seed {seed}")
        return self.undisputed._changed(Change(d.path, d.draw(seed), origin) for d in self.disputes)

    def with_changes(
        self, changes: Mapping[str, Any], source: str | Origin = "with_changes"
    ) -> "Scenario":
        """The scenario with these overrides, applied in turn. Errors are put down to `source`.

        A value is a Python value, or text as it would be typed after `--set PATH=`. So a bare
        number is minutes where a duration is meant. What `value` gives keeps its own units.
        """
        return self._changed(self._effective(list(_changes(changes, source))))

    def with_variant(self, name: str, source: str | Origin = "with_variant") -> "Scenario":
        """One of its what-ifs; `a+b` applies the one and then the other."""
        name = tidy(name)
        names = [name] if name in self.variants else [part.strip() for part in name.split("+")]
        origin = Origin(source) if isinstance(source, str) else source
        if missing := [name for name in names if name not in self.variants]:
            raise InputError(
                *(origin.problem(unknown("variant", n, self.variants)) for n in missing)
            )
        variants = self._draft.entries["variants"]
        return self._changed(c for name in names for c in _changes(variants[name], origin))

    def with_rules(
        self, name_or_path: str | os.PathLike[str], source: str | Origin = "with_rules"
    ) -> "Scenario":
        """The scenario under another rulebook. Earlier `rules.*` overrides apply on top of it."""
        return self.with_changes({"rules": os.fspath(name_or_path)}, source)

    def with_entries(self, section: str, added: Entries) -> "Scenario":
        """The scenario with more entries in a section. One that has the same name is replaced."""
        merged = (self._draft.entries.get(section) or Entries(added.origin)).without()
        for name, entry in added.items():
            merged.put(name, entry, added.origins[name])
        return self._changed([Change(section, merged, added.origin)])

    def _changed(self, changes: Iterable[Change]) -> "Scenario":
        draft, changes = self._draft.copy(), list(changes)
        try:
            draft.apply(changes)
            return Scenario(draft, self._sequence)
        except InputError as error:
            raise InputError(*error.problems, *advice(self._draft, changes)) from None

    def suited_to(self, stored: Iterable[Mapping[str, Any] | None]) -> "Scenario":
        """Itself; or itself under its rulebook of version 0.1, if a file's overrides need that.

        `load` does this for the file's own variants.
        """
        groups = (list(_changes(changes, "")) for changes in stored if changes)
        draft = under_former_rules(self._draft, groups)
        return Scenario(draft, self._sequence) if draft else self

    def _effective(self, changes: list[Change]) -> Iterator[Change]:
        """The changes, less those that only hand back what `value` gave."""
        compared = [self._compared(change) for change in changes]
        is_idle = all(slot for _, slot in compared)
        touched: list[list[str]] = []
        for change, slot in compared:
            steps = change.path.split(".")
            undoes = any(other[: len(steps)] == steps[: len(other)] for other in touched)
            if slot is None or undoes or self._pins(slot, is_idle):
                touched.append(steps)
                yield change

    def _compared(self, change: Change) -> tuple[Change, Slot | None]:
        """The change as it is to be applied; and its slot, if that holds this very value."""
        if change.path == "rules":
            is_own = isinstance(change.value, RulebookName) and change.value == self.rulebook.name
            return change, Slot(["rules"], str, change.value) if is_own else None
        if change.path.startswith("rules."):
            return change, None
        try:
            slot = self._draft.slot(change)
        except InputError:  # An earlier change may add it; or else applying it says what is wrong.
            return change, None
        new, present = (written(v, change.origin) for v in (change.value, self._value_in(slot)))
        if new is not None and is_same(new, present):
            return change, slot
        return change._replace(value=without_defaults(new, present, slot.given)), None

    def _pins(self, slot: Slot, is_idle: bool) -> bool:
        """Whether to write out a value that is so far a default, so that it follows no other; or
        one that is disputed, so that it is no longer drawn.

        To write out a position moves the forces that are drawn up round it, so that is done only
        where something else changes too.
        """
        if slot.keys in self._draft.disputed().values():
            return True
        if slot.given is not None:
            return False
        if slot.keys[0] == "forces" and len(slot.keys) == 3:
            _, name, key = slot.keys
            is_headquarters = self._settings["forces"][name]["arm"] == "hq"
            if key in (FOR_UNITS if is_headquarters else FOR_HEADQUARTERS):
                return False
            if key == "at":
                return not is_idle
        return not isinstance(self._value_in(slot), dict)

    @cached_property
    def _settings(self) -> dict[str, Any]:
        return values.described(self._resolved)

    def value(self, path: str, source: str | Origin = "value") -> Any:
        """The present value at an override path, with defaults and inheritance.

        Durations are seconds, and times are seconds from the start; but `start`, `sunrise` and
        `sunset` are seconds after midnight. Distances and positions are metres, speeds km/h.
        Handed back to `with_changes`, it changes nothing.
        """
        (change,) = _changes({path: None}, source)
        if change.path == "rules":
            return RulebookName(self.rulebook.name)
        if change.path.startswith("rules."):
            kind, *keys = self._draft.read_rules().slot(change).keys
            return key_paths.value_at(
                values.described_section(getattr(self.rulebook, str(kind))), keys
            )
        return self._value_in(self._draft.slot(change))

    def _value_in(self, slot: Slot) -> Any:
        if slot.keys[0] in _AS_WRITTEN:
            return deepcopy(slot.given)
        found = deepcopy(key_paths.value_at(self._settings, slot.keys))
        since = 0 if slot.keys in _FROM_MIDNIGHT else self.setup.start
        found = values.with_units(found, slot.shape, since, self._draft.read_map().projection)
        is_arrival = measure_of(slot) is Measure.TIME and isinstance(found, dict)
        return found["from"] if is_arrival else found

    def measure(self, path: str) -> Literal["duration", "time", "time_of_day"] | None:
        """What the seconds that `value` gives for this path are; None if it gives no seconds."""
        (change,) = _changes({path: None}, "measure")
        if change.path.startswith("rules."):
            return None
        slot = self._draft.slot(change)
        measure = None if slot.keys[0] in _AS_WRITTEN else measure_of(slot)
        return "time_of_day" if slot.keys in _FROM_MIDNIGHT else measure.value if measure else None
