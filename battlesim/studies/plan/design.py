"""What a study is asked to do: a study file, with the caller's own choices laid over it."""

import os
from collections.abc import Iterator, KeysView, Mapping, ValuesView
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictInt

from battlesim.battle import Fork, fork_time, is_elapsed
from battlesim.core.errors import InputError, Problem, unknown
from battlesim.inputs.entries import Entries, Origin, written
from battlesim.inputs.key_paths import value_at
from battlesim.inputs.quantities import Clock, whole
from battlesim.inputs.validation import validated
from battlesim.inputs.yaml_file import read_yaml
from battlesim.scenario import Scenario, library, load
from battlesim.scenario.format.fields import Format, OneOrMore, Text
from battlesim.studies.plan import precision
from battlesim.studies.plan.arms import Method

DEFAULT_REPLICATIONS = 200
MOST_BATTLES = 10_000_000
_LARGEST_SEED = 2**62
_FOR_THE_SCENARIO = ("outcomes", "disputed")
_ALSO_IN_SCENARIOS = {"format", "rules", "variants", *_FOR_THE_SCENARIO}


def _names(value: Any) -> Any:
    """`a, b` is short for `[a, b]`."""
    if isinstance(value, str):
        return [name.strip() for name in value.split(",")]
    return value


Names = Annotated[list[str], BeforeValidator(_names)]
Whole = Annotated[int, BeforeValidator(whole)]
Choices = Mapping[str, tuple[str, Any]]
"""For keys of a study file, the caller's name for each, and its value or None."""


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Sample(_Strict):
    """Points spread over ranges of settings."""

    method: Method = "latin-hypercube"
    points: Whole = Field(64, ge=2)
    ranges: dict[str, list[Any]]


class StudyFile(_Strict):
    """The keys of a study file."""

    format: Format = 1
    scenario: str
    replications: Whole | None = Field(None, ge=1)
    precision: float | None = Field(None, gt=0, lt=1)
    seed: StrictInt = Field(0, ge=-_LARGEST_SEED, le=_LARGEST_SEED)
    rules: Names = []
    set: dict[str, Any] = {}
    variants: Names = []
    vary: dict[str, list[Any]] = {}
    sample: Sample | None = None
    outcomes: dict[str, Any] = {}
    disputed: dict[str, Any] = {}
    disputes: bool = True
    given: Annotated[list[Text], OneOrMore] = []
    fork_at: str | None = None
    fork_seed: StrictInt | None = Field(None, ge=-_LARGEST_SEED, le=_LARGEST_SEED)


class Size(NamedTuple):
    """How many replications are wanted: so many, or as many as a precision takes, up to a cap."""

    replications: int
    precision: float | None
    cap: int | None


@dataclass(frozen=True)
class Design:
    """A study's scenario and keys. `entries` is `asked`, with where each key was written."""

    scenario: Scenario
    asked: StudyFile
    entries: Entries
    warnings: tuple[str, ...] = ()
    """About the study file as a whole."""

    @property
    def size(self) -> Size:
        """How many replications are to be fought."""
        return _size(self.entries)

    @cached_property
    def fork(self) -> Fork | None:
        """The fork that every battle continues from, if there is one."""
        if self.asked.fork_at is None:
            return None
        try:
            t = fork_time(self.scenario.setup, self.asked.fork_at)
        except InputError as error:
            raise self.error(["fork_at"], str(error)) from None
        return Fork.at(t, self.scenario, self.asked.seed)

    @property
    def first_seed(self) -> int:
        """The first replication's seed. With a fork, it gives the dice after the fork."""
        asked = self.asked
        if asked.fork_at is None:
            return asked.seed
        return asked.seed + 1 if asked.fork_seed is None else asked.fork_seed

    def error(self, keys: list[str], cause: str) -> InputError:
        """An error in the study's value at `keys`."""
        return InputError(self.entries.problem(keys, cause))


def design(source: Scenario | str | os.PathLike[str], choices: Choices) -> Design:
    """The checked design of a study of `source`, which is a scenario or a study file.

    `choices` add to a file's mappings, `variants` and `given`, and replace its other keys.
    """
    entries = None if isinstance(source, Scenario) else _study_file(os.fspath(source))
    from_file = entries is not None
    if entries is None:
        entries = written({"scenario": ""}, Origin("study"))
    entries, warnings = entries.filled(), entries.warnings
    validated(StudyFile, entries)  # A file's mistakes count even where a choice would hide them.
    stored = _overrides_in(entries)
    entries = _chosen(entries, choices)
    asked = validated(StudyFile, entries)
    if isinstance(source, Scenario):
        scenario = source
    else:
        scenario = _named_in(entries, asked.scenario) if from_file else load(source)
    if not asked.rules and "rules" not in asked.set:
        scenario = scenario.suited_to(stored)
    for section in filter(entries.get, _FOR_THE_SCENARIO):
        scenario = scenario.with_entries(section, entries[section])
    if not asked.disputes:
        scenario = scenario.undisputed
    entries = _unbracketed(entries, scenario)
    _, fork_at = choices.get("fork_at", ("", None))
    if is_elapsed(fork_at):  # Only from Python: in a file, `1200` is noon.
        setup = scenario.setup
        entries = entries.changed("fork_at", str(Clock(setup.start + fork_time(setup, fork_at))))
    return _checked(Design(scenario, validated(StudyFile, entries), entries, warnings))


def _unbracketed(entries: Entries, scenario: Scenario) -> Entries:
    """`--vary PATH=[A, B]` gives two values where the setting is a number, and so never a list."""
    for path, values in (entries.get("vary") or {}).items():
        if len(values) == 1 and isinstance(values[0], list):
            with suppress(InputError):  # Planning says what is wrong with the path.
                if scenario.measure(path) or isinstance(scenario.value(path), int | float):
                    entries = entries.changed("vary", entries["vary"].changed(path, values[0]))
    return entries


def resized(stored: Size, arms: int, choices: Choices) -> Size:
    """A stored study's new size. A choice that would change anything else is refused."""
    for key, (name, value) in choices.items():
        if key not in ("replications", "precision") and value not in (None, {}):
            cause = "cannot change a stored study; start from its scenario or its study file"
            raise InputError(Problem(cause, name))
    keys: dict[str, Any] = {"scenario": "", "replications": stored.cap or stored.replications}
    keys |= {"precision": stored.precision} if stored.precision else {}
    entries = _chosen(written(keys, Origin("study")), choices)
    check_battles(entries, arms)
    return _size(entries)


def check_battles(entries: Entries, arms: int) -> None:
    """Refuse a study that could never be finished."""
    if (battles := arms * _size(entries).replications) > MOST_BATTLES:
        cause = f"this study would have {battles:,} battles; the limit is {MOST_BATTLES:,}"
        raise InputError(entries.problem(["replications"], cause))


def _size(entries: Entries) -> Size:
    asked = validated(StudyFile, entries)
    if not asked.precision:
        return Size(asked.replications or DEFAULT_REPLICATIONS, None, None)
    cap = asked.replications or precision.CAP
    if cap < precision.FEWEST:
        cause = f"with a precision this is the cap, and must be at least {precision.FEWEST}"
        raise InputError(entries.problem(["replications"], cause))
    return Size(cap, asked.precision, cap)


def _chosen(entries: Entries, choices: Choices) -> Entries:
    given = {key: choice for key, choice in choices.items() if choice[1] is not None}
    if "precision" in given and "precision" not in entries:
        entries = entries.without("replications")  # It was meant as a count, not as a cap.
    for key, (name, value) in given.items():
        entries = _overlaid(entries, key, value, Origin(name))
    return entries


def _study_file(name: str) -> Entries | None:
    """The study that `name` is, or None if it is to be taken for a scenario."""
    path = Path(name)
    if os.path.isfile(path):  # noqa: PTH113 - unlike Path.is_file, it never raises.
        entries = read_yaml(path)
        ours = entries.keys() & (StudyFile.model_fields.keys() - _ALSO_IN_SCENARIOS)
        return entries if "scenario" in entries or (ours and "sides" not in entries) else None
    if _is_battle(path):
        return None
    shipped = library.studies()
    if name in shipped:
        return read_yaml(shipped[name])
    if name in library.battles() or path.suffix or path.name != name or os.path.isdir(path):  # noqa: PTH112
        return None
    raise InputError(unknown("battle or study", name, [*library.battles(), *shipped]))


def _overrides_in(entries: Entries) -> list[Entries]:
    """A study file's `set`, alone and with the first value of each path that it varies."""
    fixed, *lists = (
        value_at(entries, keys) or Entries(entries.origin)
        for keys in (["set"], ["vary"], ["sample", "ranges"])
    )
    return [fixed] + [
        fixed.changed(path, values[0], some.origins[path])
        for some in lists
        for path, values in some.items()
        if values
    ]


def _is_battle(path: Path) -> bool:
    return any(map(os.path.isfile, (path, path / library.SCENARIO_FILE)))


def _named_in(entries: Entries, name: str) -> Scenario:
    """A study file's scenario: beside the file, or else shipped."""
    path = Path(entries.origin.folder or "", name)
    if _is_battle(path):
        return load(path)
    shipped = library.battles()
    if name in shipped:
        return load(shipped[name])
    cause = f"cannot find {path}" if path.suffix else unknown("battle", name, shipped)
    raise InputError(entries.problem(["scenario"], cause))


def _overlaid(entries: Entries, key: str, value: Any, origin: Origin) -> Entries:
    if key == "vary" and isinstance(value, Mapping):
        lazy = range, Iterator, KeysView, ValuesView
        value = {path: list(v) if isinstance(v, lazy) else v for path, v in value.items()}
    value, old = written(value, origin), entries.get(key)
    is_added = key in ("set", "vary", *_FOR_THE_SCENARIO)
    if is_added and isinstance(old, Entries) and isinstance(value, Entries):
        for path, given in value.items():
            old = old.changed(path, given, origin)
        value = old
    elif key == "given" and old and isinstance(value, str | list):
        value = [
            name for some in (old, value) for name in (some if isinstance(some, list) else [some])
        ]
    elif key == "variants" and old and isinstance(_names(value), list):
        value = [*_names(old), *(name for name in _names(value) if name not in _names(old))]
    return entries.changed(key, value, origin)


def _checked(design: Design) -> Design:
    asked, sample = design.asked, design.asked.sample
    if asked.fork_seed is not None and design.fork is None:
        raise design.error(["fork_seed"], "gives the dice after a fork, but there is no fork")
    for path, values in asked.vary.items():
        if not values:
            raise design.error(["vary", path], "has no values")
    if sample is not None:
        _check_sample(design, sample)
    if asked.given and sample is not None:
        raise design.error(["given"], "cannot go with a sample; list the values under `vary`")
    if asked.given and len(library.with_all(asked.rules)) > 1:
        raise design.error(["given"], "takes one rulebook, as each would keep other seeds")
    return design


def _check_sample(design: Design, sample: Sample) -> None:
    if not sample.ranges:
        raise design.error(["sample", "ranges"], "names no settings")
    for path, ends in sample.ranges.items():
        if len(ends) != 2:
            raise design.error(["sample", "ranges", path], "expected [least, greatest]")
        if path in design.asked.vary:
            raise design.error(["vary", path], "is also sampled; do the one or the other")
    if sample.method != "latin-hypercube" and sample.points.bit_count() != 1:
        nearest = 1 << sample.points.bit_length()
        cause = f"a Sobol sample needs a power of two, such as {nearest // 2} or {nearest}"
        raise design.error(["sample", "points"], cause)
    if sample.points <= len(sample.ranges):
        raise design.error(["sample", "points"], "must be more than the number of ranges")
