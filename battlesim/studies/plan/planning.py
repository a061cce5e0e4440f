"""From what is asked to the arms: the product of rulebooks, variants, varied values and points."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

from battlesim.battle import Past
from battlesim.core.errors import InputError
from battlesim.core.setup import Setup
from battlesim.inputs.entries import Entries, TypedList, as_text
from battlesim.scenario import Scenario, library
from battlesim.scenario.ranges import as_typed, kind_of, value_of
from battlesim.studies.plan import concerns, sampling
from battlesim.studies.plan.arms import Arm, Asked, Plan, Setting, described
from battlesim.studies.plan.design import Design, check_battles
from battlesim.studies.plan.given import Condition, conditions
from battlesim.studies.plan.settings import Range
from battlesim.studies.plan.value_lists import check_list, label
from battlesim.studies.workers.inputs import Inputs

MOST_ARMS = 10_000
_MOST_WARNINGS = 10


def planned(design: Design) -> tuple[Plan, Inputs]:
    """A study's arms, and their scenarios as snapshots. Each is built and checked here."""
    return _Planner(design).plan()


class _Planner:
    def __init__(self, design: Design) -> None:
        self._design = design
        asked, entries = design.asked, design.entries
        self._books: list[str | None] = [*library.with_all(asked.rules)] or [None]
        self._variants: list[str | None] = [None, *dict.fromkeys(asked.variants)]
        self._vary: Entries = entries.get("vary") or Entries(entries.origin)
        self._check_size()
        self._first = self._root(self._books[0], None)
        for path in self._vary:
            check_list(self._first, self._vary, path)
        for path in asked.sample.ranges if asked.sample else ():
            check_list(self._first, entries["sample"]["ranges"], path, is_range=True)
        self._ranges = [
            Range(self._first, entries["sample"]["ranges"], path)
            for path in (asked.sample.ranges if asked.sample else ())
        ]
        self._points = self._sample()
        self._arms: list[Arm] = []
        self._inputs = Inputs()
        self._past: Past | None = None
        """The battle up to the fork, if any, under the rulebook whose arms are being added."""
        self._goes_on = False
        self._names: Counter[str] = Counter()
        self._orders: set[str] = set()
        self._outcomes: dict[str, Asked] = {}
        self._disputes = {dispute.path: dispute for dispute in design.scenario.disputes}
        self._warnings = dict.fromkeys(design.warnings)
        self._touched: dict[str, set[str]] = {path: set() for path in self._vary}
        """The sides that each varied path has been seen to change."""

    def plan(self) -> tuple[Plan, Inputs]:
        for book in self._books:
            self._past, self._goes_on = self._past_under(book), False
            self._add_arms_under(book)
            if self._past and not self._goes_on:
                raise self._past.over(self._inputs.scenario(len(self._arms) - 1))
        setup, sample = self._first.setup, self._design.asked.sample
        warnings = list(self._warnings)
        if len(warnings) > _MOST_WARNINGS:
            warnings[_MOST_WARNINGS:] = [f"and {len(warnings) - _MOST_WARNINGS} more warnings"]
        settings = [self._setting(path) for path in self._vary]
        settings += [sampled.setting for sampled in self._ranges]
        texts = [setting.path for setting in settings if setting.kind == "text"]
        for arm in self._arms:  # A column has one type: if any value is text, all are as typed.
            arm.values.update({path: as_text(arm.settings[path]) for path in texts})
        plan = Plan(
            setup.name,
            setup.start,
            (setup.sides[0].name, setup.sides[1].name),
            tuple(self._arms),
            tuple(settings),
            tuple(sorted(self._orders)),
            sample.method if sample else None,
            tuple(warnings),
            tuple(self._outcomes.values()),
            tuple(self._disputes.values()),
            self._given(),
        )
        return plan, self._inputs

    def _given(self) -> tuple[Condition, ...]:
        if not (typed := self._design.asked.given):
            return ()
        try:
            return conditions(typed, self._inputs.scenario(0).setup)
        except ValueError as error:
            raise self._design.error(["given"], str(error)) from None

    def _check_size(self) -> None:
        design, sample = self._design, self._design.asked.sample
        points = sampling.size(sample.method, sample.points, len(sample.ranges)) if sample else 0
        arms = prod(map(len, (self._books, self._variants, *self._vary.values()))) * (1 + points)
        if arms > MOST_ARMS:
            raise InputError(f"this study would have {arms:,} arms; the limit is {MOST_ARMS:,}")
        check_battles(design.entries, arms)
        if "rules" in self._vary:
            raise design.error(["vary", "rules"], "list rulebooks under `rules`, or with --rules")
        if self._books != [None] and "rules" in design.asked.set:
            raise design.error(["set", "rules"], "this would undo the study's own `rules`")

    def _sample(self) -> list[Entries]:
        asked, entries = self._design.asked, self._design.entries
        if asked.sample is None:
            return []
        method, count = asked.sample.method, asked.sample.points
        points = []
        for shares in sampling.unit_points(method, count, len(self._ranges), asked.seed).tolist():
            points.append(Entries(entries.origin))
            for sampled, share in zip(self._ranges, shares, strict=True):
                points[-1].put(sampled.setting.path, sampled.at(share), sampled.origin)
        return points

    def _root(self, book: str | None, variant: str | None) -> Scenario:
        """The scenario before anything is varied, changed in the same order as by `run`."""
        scenario, entries = self._design.scenario, self._design.entries
        if variant is not None:
            scenario = scenario.with_variant(variant, entries.origin_of(["variants"]))
        if book is not None:
            scenario = scenario.with_rules(book, entries.origin_of(["rules"]))
        scenario = scenario.with_changes(entries["set"]) if entries.get("set") else scenario
        return scenario if self._design.asked.disputes else scenario.undisputed

    def _past_under(self, book: str | None) -> Past | None:
        design, fork = self._design, self._design.fork
        if fork is None:
            return None
        if book is None:
            return Past(design.scenario, fork)
        original = design.scenario.with_rules(book, design.entries.origin_of(["rules"]))
        try:
            return Past(original, fork)
        except InputError as error:
            raise InputError(f"under {original.rulebook.name}, {error}") from None

    def _add_arms_under(self, book: str | None) -> None:
        plain = self._root(book, None)
        rules = plain.rulebook.name
        if any(arm.rules == rules for arm in self._arms):
            raise self._design.error(["rules"], f"two rulebooks are called {rules!r}; rename one")
        own = tuple(self._own_value(plain, path) for path in self._vary)
        own_first = [
            [mine, *(index for index in range(len(values)) if index != mine)]
            for mine, values in zip(own, self._vary.values(), strict=True)
        ]
        baseline = plain.with_changes(self._varied(own))
        name = self._add(baseline, rules, None, self._varied(own), None, None)
        for variant in self._variants:
            root = self._root(book, variant) if variant else plain
            for choice in product(*own_first):
                changes = self._varied(choice)
                scenario = root.with_changes(changes)
                if variant or choice != own:
                    self._add(scenario, rules, variant, changes, (name, baseline), None)
                for number, point in enumerate(self._points):
                    sampled = scenario.with_changes(point)
                    self._add(sampled, rules, variant, changes, (name, baseline), number)

    def _varied(self, choice: tuple[int, ...]) -> Entries:
        changes = Entries(self._vary.origin)
        for (path, values), index in zip(self._vary.items(), choice, strict=True):
            changes.put(path, values[index], self._vary.origins[path])
        return changes

    def _own_value(self, plain: Scenario, path: str) -> int:
        """The index of the value that changes nothing, or else of the first."""
        own = []
        for index, value in enumerate(self._vary[path]):
            with suppress(InputError):  # It may be valid only with another varied value.
                changed = plain.with_changes({path: value}, self._vary.origins[path])
                self._touched[path] |= concerns.sides_changed(plain.setup, changed.setup)
                if changed.undisputed.fingerprint == plain.undisputed.fingerprint:
                    own.append(index)
        return own[0] if own else 0

    def _add(
        self,
        scenario: Scenario,
        rules: str,
        variant: str | None,
        varied: Mapping[str, Any],
        baseline: tuple[str, Scenario] | None,
        point: int | None,
    ) -> str:
        setup, first = scenario.setup, self._first.setup
        against = baseline[1].setup if baseline else setup
        settings = {path: as_typed(value) for path, value in varied.items()}
        labels = {path: label(scenario, path, value) for path, value in varied.items()}
        change = described(None, variant, labels)
        # A program looks an arm up by the value that it passed.
        named = {
            path: labels[path] if isinstance(self._vary[path], TypedList) else as_text(value)
            for path, value in settings.items()
        }
        name = described(rules if len(self._books) > 1 else None, variant, named)
        if point is not None:
            name += f"{', ' if name else ''}point {point + 1}"
        name = self._unique(name or "baseline")
        if [side.name for side in setup.sides] != [side.name for side in first.sides]:
            raise InputError(f"the arm {name!r} has other sides than the baseline")
        if self._past:
            self._past.check(scenario, f"the arm {name!r}")
            self._goes_on |= self._past.goes_on(scenario)
        settings |= {} if point is None else self._points[point]
        paths = [*varied, *(sampled.setting.path for sampled in self._ranges)]
        self._arms.append(
            Arm(
                name,
                rules,
                variant,
                settings,
                {path: value_of(scenario, path, first.start) for path in paths},
                change,
                baseline[0] if baseline else None,
                concerns.side_to_follow(first, concerns.sides_changed(against, setup)),
                setup.men,
                concerns.orders_retimed(against, setup),
                point,
                labels,
                (setup.start - first.start, setup.start - first.start + setup.duration),
                () if self._past else scenario.disputed,  # A fork keeps its one seed's draws.
            )
        )
        self._inputs.add(scenario)
        self._add_outcomes(setup, name)
        if point is None:  # Checking them is slow, and a sample has thousands of arms.
            self._disputes |= {d.path: d for d in scenario.disputes if d.path not in self._disputes}
        self._orders.update(order.name for order in setup.orders if order.carried)
        self._warnings.update(dict.fromkeys(scenario.warnings))
        return name

    def _add_outcomes(self, setup: Setup, arm: str) -> None:
        for asked in (Asked.of(outcome, setup) for outcome in setup.outcomes):
            known = self._outcomes.setdefault(asked.name, asked)
            if known.kind != asked.kind:
                cause = f"is a {asked.kind} in the arm {arm!r}, and a {known.kind} in another"
                raise InputError(f"the outcome {asked.name!r} {cause}; give each its own name")
            if (asked.most or 0) > (known.most or 0):
                self._outcomes[asked.name] = replace(known, most=asked.most)

    def _unique(self, name: str) -> str:
        self._names[name] += 1
        return name if self._names[name] == 1 else self._unique(f"{name} ({self._names[name]})")

    def _setting(self, path: str) -> Setting:
        kind = kind_of(self._first, path, [arm.values[path] for arm in self._arms])
        return Setting(path, kind, concerns.side_to_follow(self._first.setup, self._touched[path]))
