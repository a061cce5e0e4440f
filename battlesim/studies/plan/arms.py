"""What a study compares: its arms, as plain data that is stored with the runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import PureWindowsPath
from typing import Any, Literal

from battlesim.core.named_outcomes import NamedOutcome, OutcomeKind
from battlesim.core.setup import Setup
from battlesim.inputs.entries import as_text
from battlesim.scenario.disputes import Dispute
from battlesim.scenario.ranges import Kind, Value, worded
from battlesim.studies.plan.given import Condition

Method = Literal["latin-hypercube", "sobol", "sobol-indices"]


@dataclass(frozen=True)
class Setting:
    """A path that a study varies or samples."""

    path: str
    kind: Kind
    side: str
    """The side that it concerns, whose fortunes the findings follow."""
    sampled: tuple[float, float] | None = None
    """The range that it is sampled over."""


@dataclass(frozen=True)
class Asked:
    """An outcome or a measure that a study follows. Its column of the runs has its name."""

    name: str
    kind: OutcomeKind
    side: str | None = None
    """The side whose fortunes it tells, if that is known."""
    more_is_better: bool = True
    most: int | None = None
    """Of losses, the most men that any arm has to lose."""
    is_win: bool = False
    """Whether it is no column, but the chance of `side` to win."""

    @classmethod
    def of(cls, outcome: NamedOutcome, setup: Setup) -> "Asked":
        """One of a scenario's outcomes."""
        men = sum(force.men for force in setup.forces if force.name in outcome.units)
        most = men if outcome.kind == "number" else None
        return cls(outcome.name, outcome.kind, outcome.side, outcome.more_is_better, most)

    @classmethod
    def win(cls, side: str) -> "Asked":
        """A side's chance to win, as if it were an outcome."""
        return cls(side, "chance", side, is_win=True)


@dataclass(frozen=True)
class Arm:
    """One version of the battle, fought once with each seed."""

    name: str
    rules: str
    variant: str | None
    settings: Mapping[str, Any]
    """Each varied or sampled path, with its value as `--set` would take it."""
    values: dict[str, Value]
    """The same, as the scenario resolves them. Durations and times are seconds."""
    change: str
    """What it changes, whatever the rulebook."""
    baseline: str | None
    """The arm that it is compared with; None for a baseline."""
    side: str
    """The side that its change concerns."""
    men: Mapping[str, int]
    orders: tuple[str, ...] = ()
    """The written orders that it sends differently from its baseline."""
    point: int | None = None
    """Its place in the sample."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """Each varied value as it was read, with its unit. Version 0.1 stored none."""
    hours: tuple[int, int] = (0, 0)
    """Its `start` and its `end`, in seconds from the baseline's start. Version 0.1 stored none."""
    drawn: tuple[str, ...] = ()
    """The disputed paths that each seed draws afresh."""

    def label(self, path: str) -> str:
        """The value of a varied path, for people to read."""
        return self.labels.get(path) or as_text(self.settings[path])

    def spellings(self) -> list[str]:
        """Its name and its last varied value, each with the values as read and as typed."""
        typed = self.name
        for path, label in self.labels.items():
            typed = typed.replace(f"{path}={label}", f"{path}={as_text(self.settings[path])}")
        return [text for name in (self.name, typed) for text in (name, name.rpartition("=")[2])]


@dataclass(frozen=True)
class Plan:
    """A study's arms, each rulebook's baseline first."""

    title: str
    start: int
    """Seconds after midnight."""
    sides: tuple[str, str]
    arms: tuple[Arm, ...]
    settings: tuple[Setting, ...]
    orders: tuple[str, ...]
    """Every written order that goes by courier in any arm."""
    method: Method | None = None
    warnings: tuple[str, ...] = ()
    outcomes: tuple[Asked, ...] = ()
    """Those of any arm."""
    disputes: tuple[Dispute, ...] = ()
    """Each as the scenario has it, or else the first arm that does."""
    given: tuple[Condition, ...] = ()

    @property
    def rulebooks(self) -> list[str]:
        return list(dict.fromkeys(arm.rules for arm in self.arms))

    @property
    def drawn(self) -> list[Dispute]:
        """The disputes that the seeds of some arm draw."""
        paths = {path for arm in self.arms for path in arm.drawn} if self.disputes else ()
        return [dispute for dispute in self.disputes if dispute.path in paths]

    def held(self, arm: Arm, but: str | None = None) -> str:
        """What tells `arm` from the others, apart from its point and the varied path `but`."""
        varied = [s.path for s in self.settings if not s.sampled and s.path != but]
        rules = arm.rules if self.arms[0].rules != self.arms[-1].rules else None
        return described(rules, arm.variant, {path: arm.label(path) for path in varied})

    def named_as(self, stored: "Plan") -> "Plan":
        """With the names that a stored study gave to the same arms, since its rows have those."""
        if [_choices(arm) for arm in self.arms] != [_choices(arm) for arm in stored.arms]:
            return self
        arms = (
            replace(arm, name=old.name, baseline=old.baseline)
            for arm, old in zip(self.arms, stored.arms, strict=True)
        )
        return replace(self, arms=tuple(arms))

    def worded(self, setting: Setting, value: float) -> str:
        """A value of `setting` for people to read."""
        return worded(setting.kind, value, self.start)


def _choices(arm: Arm) -> object:
    """What an arm is named after. Of a file's path, only the last name is always stored."""
    settings = arm.settings.items() if arm.point is None else ()
    values = {path: PureWindowsPath(as_text(value)).name for path, value in settings}
    return arm.rules, arm.variant, arm.point, values


def described(rules: str | None, variant: str | None, labels: Mapping[str, str]) -> str:
    """An arm's name: its rulebook, its variant and each varied path with its value."""
    parts = rules, variant, *(f"{path}={label}" for path, label in labels.items())
    return ", ".join(part for part in parts if part)
