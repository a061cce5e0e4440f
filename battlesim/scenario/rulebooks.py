"""Rulebooks: three systems with their numbers, and a calibration; borrowed or extended at will."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict

from battlesim.core import plugins
from battlesim.core.errors import InputError, Problem, unknown
from battlesim.core.protocols.systems import Calibration, Kind, Numbers, Rulebook, Section
from battlesim.inputs import key_paths, model_shapes
from battlesim.inputs.entries import Entries, Origin, shown
from battlesim.inputs.files import File, Files, read_file
from battlesim.inputs.key_paths import Change
from battlesim.inputs.limits import LARGEST_YAML
from battlesim.inputs.validation import MISSING, Problems, validated
from battlesim.inputs.yaml_file import parse_yaml
from battlesim.scenario import library
from battlesim.scenario.format.fields import Format

Part = Kind | Literal["calibration"]
"""A section of a rulebook. The calibration is numbers alone, and may be left out."""

KINDS: tuple[Kind, ...] = get_args(Kind)
PARTS: tuple[Part, ...] = (*KINDS, "calibration")
_MOST_NAMED = 5


class _RulebookFile(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    format: Format = 1
    title: str = ""
    author: str = ""
    extends: str | None = None
    command: Any = None
    movement: Any = None
    combat: Any = None
    calibration: Any = None


@dataclass(frozen=True)
class RulesDraft:
    """A rulebook with all that it borrows copied in, and its numbers not yet checked."""

    name: str
    title: str
    author: str
    sections: Entries
    warnings: tuple[str, ...] = ()
    """About the files that it was read from."""

    @classmethod
    def read(cls, name: str, origin: Origin, files: Files) -> "RulesDraft":
        """The rulebook that is called `name` at `origin`."""
        opener = _Opener(files)
        file = opener.open(name, origin)
        entries, head = _parsed(file)
        sections, problems = Entries(file.origin()), Problems()
        for kind in PARTS:
            with problems.gathered():
                sections.put(kind, _section_of(file, kind, opener, ()), entries.origin_of([kind]))
        problems.raise_any()
        return cls(file.path.stem, head.title, head.author, sections, opener.warnings)

    def slot(self, change: Change) -> key_paths.Slot:
        """What a path that starts with `rules.` names."""
        kind, dot, rest = change.path.strip().removeprefix("rules.").partition(".")
        if kind not in PARTS:
            raise change.error(unknown("section", kind, PARTS))
        if not dot:
            return key_paths.Slot([kind], Any, self.sections[kind])
        section = self.sections[kind]
        schema = _schema(kind, section)
        try:
            slot = key_paths.find(change._replace(path=rest), section, schema)
        except InputError as error:
            raise change.error(error.problems[0].cause.removeprefix(f"{rest}: ")) from None
        return slot._replace(keys=[kind, *slot.keys])

    def changed(self, change: Change, files: Files) -> "RulesDraft":
        """The draft after an override whose path starts with `rules.`."""
        slot = self.slot(change)
        kind, value = PARTS[PARTS.index(slot.keys[0])], change.read_as(slot.shape)
        section, opener = self.sections[kind], _Opener(files, self.warnings)
        if slot.keys == [kind, "system"]:
            section = _merged(kind, section, Entries(change.origin).changed("system", value))
        elif len(slot.keys) > 1:
            section = key_paths.put(
                section, _schema(kind, section), slot.keys[1:], value, change.origin
            )
        else:
            section = _section(Entries(change.origin).changed(kind, value), kind, opener, ())
        return replace(
            self, sections=self.sections.changed(kind, section), warnings=opener.warnings
        )

    def rulebook(self) -> Rulebook:
        """Check every number against its system's schema."""
        checked: dict[Part, Any] = {}
        problems = Problems()
        for kind in PARTS:
            with problems.gathered():
                section = self.sections[kind]
                schema = _schema(kind, section)
                numbers = _tidied(section.without("system") if kind in KINDS else section, schema)
                try:
                    checked[kind] = validated(schema, self.sections.changed(kind, numbers), [kind])
                except InputError as error:
                    raise InputError(*_in_brief(kind, section, error.problems)) from None
        problems.raise_any()
        command, movement, combat = (
            Section(_system(kind, self.sections[kind]), checked[kind]) for kind in KINDS
        )
        return Rulebook(
            self.name, command, movement, combat, self.title, self.author, checked["calibration"]
        )


@dataclass
class _Opener:
    """Opens rulebooks by name, and gathers the warnings about their files."""

    files: Files
    warnings: tuple[str, ...] = ()

    def open(self, name: str, origin: Origin) -> File:
        file = _open(name, origin, self.files)
        self.warnings = tuple(dict.fromkeys(self.warnings + _parsed(file)[0].warnings))
        return file


def _open(name: str, origin: Origin, files: Files) -> File:
    shipped = library.rulebooks()
    if name in shipped:
        return read_file(shipped[name], origin)
    is_file = files.has(name, origin)
    if not is_file and (cause := _is_a_system(name)):
        raise InputError(origin.problem(cause))
    if is_file or Path(name).suffix or Path(name).name != name:
        return files.read(name, origin, LARGEST_YAML)
    raise InputError(origin.problem(unknown("rulebook", name, shipped)))


def _is_a_system(name: str) -> str | None:
    """What to write instead, if a system has been named where a rulebook belongs."""
    kind = next((kind for kind in KINDS if name in plugins.names(kind)), None)
    if kind is None:
        return None
    if book := _book_with(kind, name):
        advice = f"{book} uses it: {_spellings(kind, book)}"
    else:
        advice = f"write rules.{kind}.system={name}, or in a rulebook `{kind}: {{system: {name}}}`"
    return f"{name!r} is a {kind} system, not a rulebook; {advice}"


def _book_with(kind: Kind, system: str) -> str | None:
    """The shipped rulebook that gives this system its numbers."""
    for name, path in library.rulebooks().items():
        section = _parsed(read_file(path))[0].get(kind)
        if isinstance(section, Entries) and section.get("system") == system:
            return name
    return None


def _spellings(kind: Kind, book: str) -> str:
    return f"write rules.{kind}={book}, or in a rulebook `{kind}: {book}`"


def _in_brief(kind: Part, section: Entries, problems: Sequence[Problem]) -> Sequence[Problem]:
    """The problems, with those of a system that was named without its numbers merged into one."""
    named_at = section.origin_of(["system"])
    replaces_another = named_at.source != section.origin.source
    if kind == "calibration" or not (replaces_another or len(section) == 1):
        return problems
    wanting, others = set(), []
    for problem in problems:
        keys = problem.cause.partition(":")[0].split(".")
        is_inherited = problem.source != named_at.source and problem.line is not None
        if len(keys) > 1 and (is_inherited or problem.cause.endswith(MISSING)):
            wanting.add(keys[1])
        else:
            others.append(problem)
    if not wanting:
        return problems
    system, listed = section["system"], ", ".join(sorted(wanting)[:_MOST_NAMED])
    if len(wanting) > _MOST_NAMED:
        listed += f" and {len(wanting) - _MOST_NAMED} more"
    cause = f"{kind}.system: {system} needs numbers of its own for {listed}"
    if book := _book_with(kind, system):
        cause += f". To take those of {book}, {_spellings(kind, book)}"
    return [named_at.problem(cause), *others]


@lru_cache(maxsize=32)
def _parsed(file: File) -> tuple[Entries, _RulebookFile]:
    entries = parse_yaml(file)
    return entries, validated(_RulebookFile, entries.filled())


def _section_of(file: File, kind: Part, opener: _Opener, trail: Sequence[Path]) -> Entries:
    return _section(_parsed(file)[0], kind, opener, [*trail, file.path])


def _section(book: Entries, kind: Part, opener: _Opener, trail: Sequence[Path]) -> Entries:
    """One section of `book`, in full. `trail` is the files that have led here."""

    def borrowed(*keys: str) -> Entries:
        return _section_of(_lender(book, keys, opener, trail), kind, opener, trail)

    own, extends = book.get(kind), book.get("extends") is not None
    if own is None:
        if extends:
            return borrowed("extends")
        if kind == "calibration":
            return Entries(book.origin)
        cause = "this section is missing; name a rulebook to borrow it from, or give its `system`"
        raise InputError(book.problem([kind], cause))
    if not isinstance(own, Entries):
        return borrowed(kind)
    if "extends" in own:
        return _merged(kind, borrowed(kind, "extends"), own.without("extends"))
    if extends:
        return _merged(kind, borrowed("extends"), own)
    if "system" not in own and kind in KINDS:
        raise InputError(book.problem([kind], "needs a `system`, or a rulebook that it `extends`"))
    return own


def _lender(book: Entries, keys: Sequence[str], opener: _Opener, trail: Sequence[Path]) -> File:
    """The file of the rulebook that `book` names at `keys`."""
    name = key_paths.value_at(book, keys)
    if not isinstance(name, str):
        raise InputError(book.problem(keys, f"expected a rulebook's name, not {shown(name)}"))
    file = opener.open(name, book.origin_of(keys))
    if file.path in trail:
        circle = " -> ".join(path.name for path in [*trail, file.path])
        raise InputError(book.problem(keys, f"rulebooks borrow in a circle: {circle}"))
    return file


def _merged(kind: Part, base: Entries, own: Entries) -> Entries:
    if kind in KINDS and own.get("system", base["system"]) != base["system"]:
        # Another system inherits only the numbers that it has a use for.
        wanted = model_shapes.fixed_keys(_schema(kind, own))
        base = base.without(*(key for key in base if key not in wanted))
    elif kind in KINDS:
        own = own.without("system")  # Its origin is to tell where the system was chosen.
    return _deep_merge(base, own)


def _deep_merge(base: Entries, own: Entries) -> Entries:
    merged = base.without()
    for key, value in own.items():
        if isinstance(value, Entries) and isinstance(base.get(key), Entries):
            value = _deep_merge(base[key], value)
        merged.put(key, value, own.origins[key])
    return merged


def _tidied(numbers: Entries, shape: model_shapes.Shape) -> Entries:
    """The numbers less their null keys, which remove what was inherited unless null is valid."""
    kept = Entries(numbers.origin)
    for key, value in numbers.items():
        inner = model_shapes.inside(shape, key)
        if isinstance(value, Entries):
            value = _tidied(value, inner)
        elif isinstance(value, bool) and any(p in (int, float) for p in model_shapes.parts(inner)):
            value = shown(value)  # Or pydantic would take `true` for 1.
        if value is not None or model_shapes.admits_null(inner):
            kept.put(key, value, numbers.origins[key])
    return kept


def _schema(kind: Part, section: Entries) -> type[Numbers]:
    return Calibration if kind == "calibration" else _system(kind, section).schema


def _system(kind: Kind, section: Entries) -> type[Any]:
    try:
        return plugins.find(kind, str(section["system"]))
    except InputError as error:
        origin = section.origin_of(["system"])
        raise InputError(origin.problem(f"{kind}.system: {error}")) from None
