"""Where a game in the browser is kept, so that the same command goes on with it.

Its addresses are kept in a private file beside it, since the saved game itself may be shared.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count, takewhile
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout
from pydantic import BaseModel

from battlesim.core.errors import InputError, Problem
from battlesim.core.writing import replace_file
from battlesim.game.game import SAVED_GAME, Game, is_saved_game, play
from battlesim.inputs.names import keyword
from battlesim.scenario import Scenario, load
from battlesim.scenario.saved_game import with_play
from battlesim.server.site import new_token

_LONGEST_STEM = 50


class Kept(NamedTuple):
    """A game and its file."""

    game: Game
    path: Path
    is_resumed: bool


class Addresses(BaseModel):
    """The port, and each holder's token."""

    port: int = 0
    tokens: dict[str, str] = {}


def kept(game: Game, save: Path | None, afresh: bool) -> Kept:
    """The file for a game that has just begun; or the same game, if an earlier run has saved it."""
    paths = iter([save]) if save else _names(game)
    taken = list(takewhile(Path.exists, paths))
    for path in () if afresh else reversed(taken):
        if earlier := _if_the_same(path, game):
            return Kept(earlier, path, True)
    if save and taken:
        raise InputError(Problem("this is there already; name another file to save in", str(save)))
    return Kept(game, save or next(path for path in _names(game) if not path.exists()), False)


def _names(game: Game) -> Iterator[Path]:
    words = re.findall(r"[^\W_]+", keyword(" ".join([game.setup.name, *sorted(game.commands)])))
    stem = "-".join(words)[:_LONGEST_STEM] or "game"
    return (Path(f"{stem}.yaml" if n == 1 else f"{stem}-{n}.yaml") for n in count(1))


def _if_the_same(path: Path, game: Game) -> Game | None:
    """The saved game, if it began as this one does."""
    with suppress(InputError):
        if is_saved_game(path) and _beginning(saved := load(path)) == _beginning(game.scenario):
            return play(saved, commands=game.commands)
    return None


def _beginning(scenario: Scenario) -> object:
    plan = scenario.setup.play
    return plan and (plan.seed, plan.played, with_play(scenario, None).fingerprint)


@contextmanager
def claimed(path: Path) -> Iterator[None]:
    """Two servers on one file would each overwrite the other's moves."""
    SAVED_GAME.check(path)
    lock = FileLock(_beside(path, "lock"), timeout=0)
    try:
        lock.acquire()
    except Timeout:
        cause = "another `battlesim play` has this game; stop it, or begin another with --new"
        raise InputError(Problem(cause, str(path))) from None
    try:
        yield
    finally:
        lock.release()


def addresses(found: Kept, holders: Sequence[str]) -> Addresses:
    """Those that a resumed game had, so that pages which are still open go on working."""
    before = Addresses()
    if found.is_resumed:
        with suppress(OSError, ValueError):
            before = Addresses.model_validate_json(_beside(found.path, "addresses").read_bytes())
    tokens = {holder: before.tokens.get(holder) or new_token() for holder in holders}
    return Addresses(port=before.port, tokens=tokens)


def keep_addresses(path: Path, known: Addresses) -> None:
    """Only the owner may read them. Without the file, a restart just gives new ones."""
    file = _beside(path, "addresses")
    with suppress(OSError):
        file.touch()
        file.chmod(0o600)
        replace_file(file, known.model_dump_json().encode())


def _beside(path: Path, ending: str) -> Path:
    return path.with_name(f".{path.name}.{ending}")
