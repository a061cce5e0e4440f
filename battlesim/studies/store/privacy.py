"""Arms' names without the absolute paths of the files that they vary."""

from collections.abc import Mapping
from dataclasses import fields, replace
from itertools import count
from typing import Any

from battlesim.studies.absolute_paths import ROOT, without_folders
from battlesim.studies.plan.arms import Arm, Plan


def with_short_arm_names(plan: Plan) -> Plan:
    """An arm may vary a file. It keeps as few of that file's folders as tell it from the others."""
    if not any(ROOT.search(arm.name) for arm in plan.arms):
        return plan
    earlier = None
    for kept in count():
        arms = tuple(_shortened_arm(arm, kept) for arm in plan.arms)
        if len({arm.name for arm in arms}) == len(arms):
            return replace(plan, arms=arms)
        if arms == earlier:  # `/a/b.csv` beside `a/b.csv`: only the root tells them apart.
            break
        earlier = arms
    return plan


def _shortened_arm(arm: Arm, kept: int) -> Arm:
    return replace(arm, **{f.name: _shortened(getattr(arm, f.name), kept) for f in fields(arm)})


def _shortened(value: Any, kept: int) -> Any:
    if isinstance(value, Mapping):
        return {key: _shortened(item, kept) for key, item in value.items()}
    if isinstance(value, list):
        return [_shortened(item, kept) for item in value]
    return without_folders(value, kept) if isinstance(value, str) else value
