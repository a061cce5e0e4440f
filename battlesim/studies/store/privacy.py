"""Taking absolute paths out of what is stored, since a folder may be handed to strangers."""

import os
import re
from collections.abc import Mapping
from dataclasses import fields, replace
from itertools import count
from typing import Any

from battlesim.studies.plan.arms import Arm, Plan

_ROOT = re.compile(r"(?<![\w./\\~])(?:(?:file://)?/(?!/)|[A-Za-z]:[\\/]+|\\{2,}(?=\w))")
_FOLDER = re.compile(r"[^\\/\n]+[\\/]+")
_TO_A_FILE = re.compile(r"""((?:[^\\/\s'",]+[\\/]+)*)[^\\/\s'",]*\.[A-Za-z]""")


def without_folders(text: str, kept: int = 0) -> str:
    """`text`, with each absolute path cut down to its last name and the `kept` folders above."""
    pieces, done = [], 0
    while root := _ROOT.search(text, done):
        end = _end_of_folders(text, root)
        if end is None:
            pieces.append(text[done : root.end()])
            done = root.end()
            continue
        folders = _FOLDER.findall(text, root.end(), end)
        pieces += [text[done : root.start()], *(folders[-kept:] if kept else ())]
        done = end
    return "".join([*pieces, text[done:]])


def _end_of_folders(text: str, root: re.Match[str]) -> int | None:
    """Where the last name of the path at `root` starts; None if that is no path.

    A folder's name may hold spaces and commas, so only the disk can say where it ends in a
    sentence. Beyond what is on the disk, a path is told by the ending of its file.
    """
    start, end = root.start() + len("file://") * root[0].startswith("file:"), root.end()
    while (folder := _FOLDER.match(text, end)) and os.path.isdir(text[start : folder.end()]):  # noqa: PTH112
        end = folder.end()
    if rest := _TO_A_FILE.match(text, end):
        return rest.end(1)
    return end if end > root.end() else None


def with_short_arm_names(plan: Plan) -> Plan:
    """An arm may vary a file. It keeps as few of that file's folders as tell it from the others."""
    if not any(_ROOT.search(arm.name) for arm in plan.arms):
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
