"""Settings and arms as a lecturer would name them."""

import re

from battlesim.core.wording import whose
from battlesim.inputs.entries import as_text
from battlesim.studies.plan.arms import Arm, Plan

_FORCE_KEYS = {"men": "strength", "arrives": "arrival"}
_BARE_NUMBER = r"[-+]?\d+(?:\.\d+)?(?![\w%:]|\.\d| ?(?:s|sec|m|min|h|hours?|minutes?|km)\b)"


def plain(plan: Plan, text: str) -> str:
    """`sides.french.order_delay=60` becomes `french order delay at 60 min`."""
    named = [*(setting.path for setting in plan.settings), *(d.path for d in plan.disputes)]
    paths = sorted(named, key=len, reverse=True)
    known = "|".join(re.escape(path) for path in paths if "." in path)

    def spoken(found: re.Match[str]) -> str:
        path, equals, number = found.groups()
        name, value = _name(path), _with_unit(plan, path, number) if number else ""
        return name + ((" at " if name != path else "=") if equals else "") + value

    pattern = rf"({known})(?!\w|\.\w)(?:(=)({_BARE_NUMBER})?)?"
    return re.sub(pattern, spoken, text) if known else text


def sampled_values(plan: Plan, arm: Arm) -> list[str]:
    """`PATH=VALUE` for each setting that an arm has by its place in a sample."""
    return [
        f"{setting.path}={plan.worded(setting, float(arm.values[setting.path] or 0))}"
        for setting in plan.settings
        if setting.sampled and arm.point is not None
    ]


def _with_unit(plan: Plan, path: str, number: str) -> str:
    """A bare number as it was read. Python names its arms so, and so did version 0.1."""
    for arm in plan.arms:
        if path in arm.labels and as_text(arm.settings[path]) == number:
            return arm.labels[path]
    kind = next((setting.kind for setting in plan.settings if setting.path == path), None)
    is_minutes = kind == "duration" or (kind == "time" and number[0] in "+-")
    return f"{number} min" if is_minutes and float(number) else number


def _name(path: str) -> str:
    match path.split("."):
        case ["sides", side, key]:
            return f"{side} {key.replace('_', ' ')}"
        case ["forces", force, key] if key != "at":
            return f"{whose(force)} {_FORCE_KEYS.get(key, key.replace('_', ' '))}"
        case ["orders", order, "delay"]:
            return f"the delay of “{order}”"
        case ["orders", order, "sent"]:
            return f"the sending of “{order}”"
    return path
