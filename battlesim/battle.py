"""Putting a scenario, its rulebook, its doctrines and the engine together, and forking a battle.

A running battle cannot be copied. A fork fights the changed scenario from the start, and takes up
other dice on the way; `Past` makes sure that nothing has come out differently by then.
"""

import gc
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple, TypeGuard, cast

from battlesim.core import records as r
from battlesim.core.errors import InputError
from battlesim.core.measures import DAY, TURN, clock
from battlesim.core.orders import Order
from battlesim.core.parting import Parting, facts, parting
from battlesim.core.result import Result
from battlesim.core.setup import Setup
from battlesim.engine.battle import Battle
from battlesim.inputs.quantities import Clock, clock_time
from battlesim.scenario import Scenario, load
from battlesim.scenario.format.fields import LONGEST

_ORDERS = (r.OrderWritten, r.OrderSent, r.OrderReceived, r.OrderLost, r.OrderSettled)
_STILL_OPEN = (*_ORDERS, r.Decided, r.Happened)
"""At the very moment of a fork these may change, so that an order can be sent then."""


@dataclass(frozen=True)
class Fork:
    """Up to `t`, and in the turn that ends then, the dice are those of `seed`."""

    t: int
    seed: int
    orders: tuple[Order, ...]
    ends: int
    """Commanders plan round the scenario's orders and its end, so until `t` they must expect the
    original's, whatever the continuation has."""
    earlier: "Fork | None" = None
    """If that battle was itself a fork."""

    @classmethod
    def at(cls, t: int, original: Scenario, seed: int, fork: "Fork | None" = None) -> "Fork":
        """Like `of`, for a scenario whose disputed values are yet to be drawn."""
        return cls.of(t, original.drawn(first_seed(seed, fork)).setup, seed, fork)

    @classmethod
    def of(cls, t: int, original: Setup, seed: int, fork: "Fork | None" = None) -> "Fork":
        """At `t`, in the battle that `fight` gives for that scenario, `seed` and `fork`."""
        found = cls(t, seed, original.orders, original.duration, fork)
        while found.earlier is not None and found.earlier.t >= t:
            found = replace(found.earlier, t=t)
        return found


def first_seed(seed: int, fork: Fork | None) -> int:
    """The seed that a battle began with, and so drew its disputed values with."""
    return seed if fork is None else first_seed(fork.seed, fork.earlier)


class Sources(NamedTuple):
    """What the user calls each kind of alteration, so that an error names what he typed."""

    rules: str
    variant: str
    changes: str


FLAGS = Sources("--rules", "--variant", "--set")
ARGUMENTS = Sources("rules", "variant", "changes")

ForkTime = str | float | timedelta
"""A clock time as text, or else the time since the start: a number is seconds."""


class Staging(NamedTuple):
    """All that decides a battle. `seed` gives the dice from the start, or from `fork` on."""

    scenario: Scenario
    seed: int
    fork: Fork | None = None

    def changed(
        self,
        rules: str | Path | None,
        variants: Sequence[str],
        changes: Mapping[str, Any] | None,
        fork_at: ForkTime | None,
        fork_seed: int | None,
        sources: Sources = FLAGS,
        disputes: bool = True,
    ) -> "Staging":
        """As `run` takes them. A change to what came before a fork raises `InputError`."""
        original, seed, fork = self
        changed = altered(original, rules, variants, changes, sources)
        if not disputes:
            original, changed = original.undisputed, changed.undisputed
        if fork_at is not None:
            fork = Fork.at(fork_time(original.setup, fork_at), original, seed, fork)
            seed = seed + 1 if fork_seed is None else whole_seed(fork_seed)
        elif fork_seed is not None:
            raise InputError("fork_seed gives the dice after a fork, and needs fork_at")
        if fork is not None and (changed is not original or fork_at is not None):
            Past(altered(original, rules, sources=sources), fork).admit(changed)
        return Staging(changed, seed, fork)


def run(
    scenario: Scenario | str | Path,
    seed: int = 0,
    rules: str | Path | None = None,
    *,
    records: bool = True,
    variant: str | None = None,
    changes: Mapping[str, Any] | None = None,
    fork_at: ForkTime | None = None,
    fork_seed: int | None = None,
    disputes: bool = True,
) -> Result:
    """Fight one battle. The same scenario, rules and seed always give the same result.

    Without `records` the result is the same, but for its empty `records`, and comes sooner.
    The seed draws the scenario's disputed values; without `disputes`, the plain ones stand.

    With `fork_at`, the battle of `seed` is taken as it stood then, and goes on with the dice of
    `fork_seed` (the seed plus one). `variant` and `changes` then apply to the continuation, and
    raise `InputError` if they would alter the past. `fork_at` is a clock time as text, or seconds
    from the start, such as a record's `t`, or a `timedelta` from the start.
    """
    original = scenario if isinstance(scenario, Scenario) else load(scenario)
    variants = [] if variant is None else [str(variant)]
    staged = Staging(original, whole_seed(seed))
    staged = staged.changed(rules, variants, changes, fork_at, fork_seed, ARGUMENTS, disputes)
    for warning in staged.scenario.warnings:
        warnings.warn(warning, UserWarning, stacklevel=2)
    return fight(*staged, records)


def altered(
    scenario: Scenario,
    rules: str | Path | None,
    variants: Sequence[str] = (),
    changes: Mapping[str, Any] | None = None,
    sources: Sources = FLAGS,
) -> Scenario:
    """Variants apply first, then the rulebook, then the changes."""
    for variant in variants:
        scenario = scenario.with_variant(variant, sources.variant)
    if rules is not None:
        scenario = scenario.with_rules(rules, sources.rules)
    return scenario.with_changes(changes, sources.changes) if changes else scenario


def fight(scenario: Scenario, seed: int, fork: Fork | None, records: bool) -> Result:
    """The battle with the dice of `seed`: from the start, or else from `fork` on."""
    # A battle is one web of objects that all die together: looking for garbage in it is waste.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return begun(scenario, seed, fork, records).result()
    finally:
        if collecting:
            gc.enable()


def begun(scenario: Scenario, seed: int, fork: Fork | None, records: bool) -> Battle:
    """The battle that `fight` would finish: at its start, or else at the fork."""
    if fork is None:
        drawn = scenario.drawn(seed)
        return Battle(drawn.setup, drawn.rulebook, drawn.doctrines, seed, records)
    battle = _played_to(scenario, fork, records)
    battle.field.dice.seed = seed
    battle.foresight.expect(battle.field.setup.orders, scenario.setup.duration)
    return battle


def _played_to(scenario: Scenario, fork: Fork, records: bool) -> Battle:
    battle = begun(scenario, fork.seed, fork.earlier, records)
    battle.foresight.expect(fork.orders, fork.ends)
    battle.play_until(fork.t)
    return battle


def whole_seed(seed: Any) -> int:
    """A seed as a user gave it in Python."""
    if isinstance(seed, bool) or not hasattr(seed, "__index__"):
        raise InputError(f"a seed is a whole number, but got {seed!r}")
    return int(seed)


def is_elapsed(time: object) -> TypeGuard[Real | timedelta]:
    """Whether a `ForkTime` counts from the start, and is no clock time."""
    return isinstance(time, Real | timedelta) and not isinstance(time, bool)


def _elapsed(time: Real | timedelta, purpose: str) -> int:
    seconds = time.total_seconds() if isinstance(time, timedelta) else cast("float", time)
    if seconds < 0 or seconds > LONGEST or seconds % 1 != 0:
        raise InputError(
            f"cannot {purpose} at {time}: expected whole seconds from the start, "
            'from 0 up to a year, or a clock time as text, such as "06:30"'
        )
    return int(seconds)


def fork_time(setup: Setup, time: object, purpose: str = "fork") -> int:
    """A `ForkTime` as seconds from the start. An error says that one cannot do `purpose` then."""
    if is_elapsed(time):
        return _elapsed(time, purpose)
    try:
        seconds, date = clock_time(time)
    except ValueError as error:
        raise InputError(f"cannot {purpose}: {error}") from None
    if date is not None:
        if setup.date is None:
            raise InputError(f"cannot {purpose} at {time}: the scenario has no date")
        seconds += (date - setup.date).days * DAY
    t = seconds - setup.start
    if t < 0:
        cause = f"cannot {purpose} at {time}: the battle starts at {clock(setup.start, 0)}"
        if t + DAY <= setup.duration:
            cause += f"; for the next day write {Clock(seconds + DAY)}"
        raise InputError(cause)
    return t


class Past:
    """What had happened by the time of a fork, which no continuation may alter."""

    def __init__(self, original: Scenario, fork: Fork) -> None:
        self._fork = fork
        self._start = original.setup.start
        self._refusal = f"cannot fork at {clock(self._start, fork.t)}"
        self._whole = whole = fight(original, fork.seed, fork.earlier, True)
        self._ended = whole.turns * TURN
        # When only the clock has stopped a battle, a later `end` may carry it on.
        if self._ended < fork.t or (self._ended == fork.t and whole.end_reason != "time"):
            raise self.over()
        self._records = self._until_the_fork(whole.records)

    def admit(self, changed: Scenario) -> None:
        """Refuse a scenario that has another past, or no future."""
        self.check(changed)
        if not self.goes_on(changed):
            raise self.over(changed)

    def goes_on(self, changed: Scenario) -> bool:
        """Whether a turn is left after the fork."""
        return changed.setup.turns * TURN > self._fork.t

    def over(self, changed: Scenario | None = None) -> InputError:
        """The refusal of a fork that comes too late."""
        when, seed = clock(self._start, self._ended), self._fork.seed
        if changed is not None and self._ended > self._fork.t:
            end = clock(self._start, changed.setup.duration)
            cause = f"with its `end` at {end}, no turn is left to fight"
        elif self._whole.end_reason == "time":
            cause = f"the battle ends at {when}. Fork earlier; or at {when}, with a later `end`"
        else:
            cause = f"the battle of seed {seed} was decided at {when}. Fork earlier"
        return InputError(f"{self._refusal}: {cause}")

    def check(self, changed: Scenario, what: str = "the change") -> None:
        """Refuse a scenario that has another past, naming the first record that differs."""
        fork, refusal = self._fork, f"{self._refusal}: {what} would alter the past"
        if changed.setup.start != self._start:
            raise InputError(f"{refusal}. The battle started at {clock(self._start, 0)}")
        if changed.setup.turns < fork.t // TURN:
            raise InputError(f"{refusal}. The battle had not ended by then")
        battle = _played_to(changed, fork, True)
        # A ride is recorded when it ends, which is at the end of its turn at the latest.
        battle.play_until(-(-fork.t // TURN) * TURN)
        if parted := parting(self._records, self._until_the_fork(battle.field.records)):
            advice = (
                "The turn that ends then is already fought: time the change a minute later"
                if parted.t == fork.t > 0
                else "Change only what comes after the fork, such as an order still to be sent"
            )
            raise InputError(f"{refusal}. {self._difference(parted)}. {advice}")

    def _until_the_fork(self, records: Sequence[r.Record]) -> list[r.Record]:
        """Forces that have yet to arrive, and the orders that they come with, are not the past."""
        t = self._fork.t
        come = {c.force for c in records if isinstance(c, r.ForceArrived) and c.t <= t}
        brought = {
            order.order
            for order in records
            if isinstance(order, r.OrderWritten)
            if order.origin == "standing" and order.to not in come
        }

        def is_past(record: r.Record) -> bool:
            if isinstance(record, r.Rode):
                return record.began < t
            if isinstance(record, r.ForceListed):
                return record.force in come
            if isinstance(record, _ORDERS) and record.order in brought:
                return False
            if record.t == t:
                return not isinstance(record, (*_STILL_OPEN, r.BattleEnded))
            return record.t < t

        return list(filter(is_past, facts(records)))

    def _difference(self, parted: Parting) -> str:
        when = f"At {clock(self._start, parted.t)}"
        if not parted.first:
            return f"{when} it adds the record {_named(parted.second[0].as_json())}"
        was = parted.first[0].as_json()
        _, _, subject, *_ = was
        for record in parted.second:
            now = record.as_json()
            if now["kind"] == was["kind"] and now[subject] == was[subject]:
                key = next(key for key in was if was[key] != now[key])
                named = f"{when}, in the record {was['kind']} of {was[subject]}, {key}"
                if isinstance(was[key], tuple | float):
                    return f"{named} would differ"
                return f"{named} would be {now[key]!r}, not {was[key]!r}"
        return f"{when} it undoes the record {_named(was)}"


def _named(line: Mapping[str, Any]) -> str:
    names = (f"{key}: {text}" for key, text in line.items() if isinstance(text, str))
    kind, *rest = names
    return f"{kind.removeprefix('kind: ')} ({', '.join(rest)})"
