"""Taking absolute paths out of text that is stored, since it may be handed to strangers."""

import os
import re

ROOT = re.compile(r"(?<![\w./\\~])(?:(?:file://)?/(?!/)|[A-Za-z]:[\\/]+|\\{2,}(?=\w))")
_FOLDER = re.compile(r"[^\\/\n]+[\\/]+")
_TO_A_FILE = re.compile(r"""((?:[^\\/\s'",]+[\\/]+)*)[^\\/\s'",]*\.[A-Za-z]""")


def without_folders(text: str, kept: int = 0) -> str:
    """`text`, with each absolute path cut down to its last name and the `kept` folders above."""
    pieces, done = [], 0
    while root := ROOT.search(text, done):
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
