"""The players round one game: who is ready, when the clock moves, and saving after every change."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple

from battlesim.core.errors import InputError
from battlesim.core.measures import HOUR, MINUTE
from battlesim.game.game import Game
from battlesim.game.refight import RUNS, Refight
from battlesim.game.web import views
from battlesim.studies.errors import StudyError

UMPIRE = ""
"""The holder of the umpire's address. No commander can have this name."""

_LONGEST_SILENCE = 3 * HOUR  # Whoever waits for news is then woken without any.


class _Wait(NamedTuple):
    since: int
    until: float
    for_news: bool


class Table:
    """Its methods may be called from any thread.

    A player who is ready keeps the view that he had, until his own wait is over. If he watched the
    clock stop for another, he would learn that the other had had news.
    """

    def __init__(self, game: Game, path: Path, workers: int = 1, runs: int = RUNS) -> None:
        self._game, self._path, self._workers, self.runs = game, path, workers, runs
        self.commands, self.title = game.commands, game.setup.name
        self._lock = RLock()
        self._waits: dict[str, _Wait] = {}
        self._views: dict[str, bytes] = {}
        self._refight: Refight | None = None
        self._unsaved: str | None = None

    def view(self, holder: str) -> bytes:
        """What a page shows, as JSON."""
        with self._lock:
            if holder not in self._views:
                self._views[holder] = json.dumps(self._view(holder), separators=(",", ":")).encode()
            return self._views[holder]

    @contextmanager
    def reading(self, commander: str | None = None) -> Iterator[Game]:
        """The game, while nobody else touches it; for a `commander`, only if he is not waiting."""
        with self._lock:
            if commander is not None:
                self._check_free(commander)
            yield self._game

    @contextmanager
    def acting(self, commander: str) -> Iterator[Game]:
        """The game, for a player to give orders in. It is saved afterwards."""
        with self.reading(commander) as game:
            yield game
            self._changed()

    def wait(self, commander: str, now: int, minutes: int | None, for_news: bool) -> None:
        """He is ready: for some minutes, for news, or else for the end. He has seen it `now`."""
        with self.acting(commander) as game:
            if now != game.now or game.over:
                raise InputError("the clock has moved since this page last looked")
            seconds = _LONGEST_SILENCE if for_news else inf
            until = now + (seconds if minutes is None else minutes * MINUTE)
            self._waits[commander] = _Wait(now, until, for_news)
            self._views.pop(commander, None)
            if len(self.commands) > 1:
                self.view(commander)
            if len(self._waits) == len(self.commands):
                game.run(lambda: any(map(self._is_woken, self._waits)))
            for name in [name for name in self._waits if game.over or self._is_woken(name)]:
                del self._waits[name]

    def stop_waiting(self, commander: str) -> None:
        """He has thought again, and rejoins the clock where it stands."""
        with self._lock:
            self._waits.pop(commander, None)
            self._forget_views()

    def take_back(self, commander: str) -> None:
        """Undo the last thing. It would be no game if an opponent could."""
        with self.acting(commander) as game:
            if len(self.commands) > 1:
                raise InputError("a move can be taken back only when you play alone")
            self.close()
            self._refight = None
            game.take_back()

    def refight(self, holder: str, start: bool | None = None) -> dict[str, Any] | None:
        """How the refighting goes, for his side, once it has been told to `start` or to stop."""
        with self._lock:
            game = self._game
            if not game.over:
                raise InputError("the battle is not over")
            if start and not (self._refight and self._refight.is_running):
                self._refight = Refight(game.scenario, game.history, self._workers, self.runs)
            elif start is False:
                self.close()
            side = game.headquarters(holder or self.commands[0]).commander.side
            return {"side": side, **self._refight.progress(side)} if self._refight else None

    def close(self) -> None:
        """Stop whatever runs in the background."""
        if self._refight is not None:
            self._refight.stop()

    def _view(self, holder: str) -> dict[str, Any]:
        game, is_alone = self._game, len(self.commands) == 1
        is_umpire = holder == UMPIRE
        view = views.umpire(game, list(self._waits)) if is_umpire else views.player(game, holder)
        return view | {
            "alone": is_alone,
            "waiting": holder in self._waits,
            "can_take_back": is_alone and not is_umpire and game.can_take_back,
            "ending": views.ending(game) if game.over else None,
            "unsaved": self._unsaved,
        }

    def _check_free(self, commander: str) -> None:
        if commander == UMPIRE:
            raise InputError("an umpire only watches")
        if commander in self._waits:
            raise InputError("you are waiting for the clock; stop waiting first")

    def _is_woken(self, commander: str) -> bool:
        since, until, for_news = self._waits[commander]
        inbox = self._game.headquarters(commander).inbox
        return self._game.now >= until or (for_news and inbox.has_news(since))

    def _changed(self) -> None:
        try:
            self._game.save(self._path)
            self._unsaved = None
        except (InputError, StudyError) as error:
            self._unsaved = str(error).removeprefix(f"{self._path}: ")
        self._forget_views()

    def _forget_views(self) -> None:
        self._views = {name: view for name, view in self._views.items() if name in self._waits}
