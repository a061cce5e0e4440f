"""Settings and arms as a lecturer would name them."""

import re

from battlesim.studies.plan.arms import Plan


def plain(plan: Plan, text: str) -> str:
    """`sides.french.order_delay=1h` becomes `french order delay at 1h`."""
    paths = sorted((setting.path for setting in plan.settings), key=len, reverse=True)
    known = "|".join(re.escape(path) for path in paths if "." in path)

    def spoken(found: re.Match[str]) -> str:
        path, equals = found.groups()
        name = _name(path)
        return found[0] if name == path else name + (" at " if equals else "")

    return re.sub(rf"({known})(?!\w|\.\w)(=?)", spoken, text) if known else text


def _name(path: str) -> str:
    match path.split("."):
        case ["sides", side, key]:
            return f"{side} {key.replace('_', ' ')}"
        case ["orders", order, "delay"]:
            return f"the delay of “{order}”"
        case ["orders", order, "sent"]:
            return f"the sending of “{order}”"
    return path
