"""The comparisons that a study's sentences choose among.

Whatever is called clear has an interval that is widened for all of them, by Bonferroni's rule, so
that at most one study in twenty calls anything clear by luck. A new kind of finding adds its count
to `comparisons`, and passes the total to `intervals` as `among`.
"""

from collections import defaultdict
from collections.abc import Iterator
from math import comb
from typing import NamedTuple

from battlesim.core.result import DRAW
from battlesim.studies.plan.arms import Plan, Setting
from battlesim.studies.store.tally import Tally


class Series(NamedTuple):
    """Arms that differ only in one varied duration or time."""

    setting: Setting
    held: str
    """The rulebook, variant and other varied values that its arms share."""
    arms: dict[float, int]
    """Each arm's number, by the setting's seconds, from the least."""


def comparisons(tally: Tally) -> int:
    """How many changes, slopes and sampled effects the study could call clear, in a chance to win
    or in an outcome.

    A study with none of these can only name each rulebook's favourite. The disputes are ranked for
    one effect alone.
    """
    plan = tally.plan
    changes = sum(arm.baseline is not None and arm.point is None for arm in plan.arms)
    slopes = sum(not _is_one_change(plan, one) for one in series(plan))
    effects = len(samples(plan)) * sum(setting.sampled is not None for setting in plan.settings)
    of_outcomes = changes * _tests(tally) + slopes * len(tally.named)
    planned = changes * _sides(tally) + slopes + effects + of_outcomes or len(plan.arms)
    return planned + len(plan.drawn)


def comparisons_for(tally: Tally, name: str, against: str) -> int:
    """What a comparison of any two arms is chosen among: every pair, if it was not planned."""
    one, other = (tally.plan.arms[tally.number[arm]] for arm in (name, against))
    is_planned = (one.baseline == against or other.baseline == name) and (
        one.point is None and other.point is None
    )
    every_pair = comb(len(tally.plan.arms), 2) * (_sides(tally) + _tests(tally))
    return comparisons(tally) + (0 if is_planned else every_pair)


def series(plan: Plan) -> Iterator[Series]:
    """One for each varied duration or time, under each combination of everything else.

    Under `given` there are none, as each arm is measured against a control of its own.
    """
    for setting in () if plan.given else plan.settings:
        if setting.kind not in ("duration", "time") or setting.sampled:
            continue
        alike: dict[str, dict[float, int]] = defaultdict(dict)
        for number, arm in enumerate(plan.arms):
            seconds = arm.values[setting.path]
            if arm.point is None and seconds is not None:
                alike[plan.held(arm, setting.path)].setdefault(float(seconds), number)
        for held, arms in alike.items():
            if len(arms) > 1:
                yield Series(setting, held, dict(sorted(arms.items())))


def samples(plan: Plan) -> dict[str, list[int]]:
    """The numbers of the sampled arms, by the rulebook, variant and varied values they share."""
    found: dict[str, list[int]] = defaultdict(list)
    for number, arm in enumerate(plan.arms):
        if arm.point is not None:
            found[plan.held(arm)].append(number)
    return found


def _sides(tally: Tally) -> int:
    """With no draws, one side's change is the other's reversed, and so the same comparison."""
    return 2 if any(each.wins[DRAW].any() for each in (tally, *tally.trials)) else 1


def _tests(tally: Tally) -> int:
    """Of the outcomes of one change. A number or a time is tested by its mean, and by its pairs."""
    return sum(1 if asked.kind == "chance" else 2 for asked in tally.named)


def _is_one_change(plan: Plan, one: Series) -> bool:
    """The slope from a baseline to a single arm is that arm's change, which is counted already."""
    return len(one.arms) == 2 and any(plan.arms[n].baseline is None for n in one.arms.values())
