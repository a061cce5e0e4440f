"""The files that a saved game carries inside itself."""

import zlib
from base64 import b64decode

from battlesim.core.errors import InputError
from battlesim.inputs.entries import Entries
from battlesim.inputs.files import Files
from battlesim.inputs.limits import LARGEST_MAP

BESIDE = ".deflated"
"""The ending of a file that is too large to carry. Its name stands in place of its content."""


def unpacked(entries: Entries, files: Files) -> Entries:
    """A scenario less the files that its `game` carries, which are given to `files`."""
    game = entries.get("game")
    if not isinstance(game, Entries) or not isinstance(game.get("carried"), Entries):
        return entries
    for name, text in game["carried"].items():
        origin = game["carried"].origins[name]
        beside = files.read(text, origin, LARGEST_MAP) if str(text).endswith(BESIDE) else None
        try:
            deflated = beside.content if beside else b64decode(text)
            inflater = zlib.decompressobj()
            inflater.decompress(deflated, LARGEST_MAP)
            is_whole = inflater.eof
        except (ValueError, TypeError, zlib.error):
            is_whole = False
        if not is_whole:
            raise InputError(entries.problem(["game", "carried", name], "this is damaged"))
        files.supply(name, deflated, origin.folder)
    return entries.changed("game", game.without("carried"))
