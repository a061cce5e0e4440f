"""A discrete-event simulator of Napoleonic battles. See docs/reference/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from battlesim.battle import run
    from battlesim.core.errors import InputError
    from battlesim.core.plugins import load_plugin
    from battlesim.core.result import Result
    from battlesim.game.game import Game, play
    from battlesim.report.study.page import study
    from battlesim.report.study.search import search
    from battlesim.scenario import Scenario, load
    from battlesim.studies import Study, StudyError
    from battlesim.studies.backtest.conduct import Backtest, backtest
    from battlesim.studies.comparing import compare

__all__ = [
    "Backtest",
    "Game",
    "InputError",
    "Result",
    "Scenario",
    "Study",
    "StudyError",
    "backtest",
    "compare",
    "load",
    "load_plugin",
    "play",
    "run",
    "search",
    "study",
]

# Each name is imported when it is first used, so that `battlesim --help` starts quickly.
_HOMES = {
    "Backtest": "studies.backtest.conduct",
    "Game": "game.game",
    "InputError": "core.errors",
    "Result": "core.result",
    "Scenario": "scenario",
    "Study": "studies",
    "StudyError": "studies",
    "backtest": "studies.backtest.conduct",
    "compare": "studies.comparing",
    "load": "scenario",
    "load_plugin": "core.plugins",
    "play": "game.game",
    "run": "battle",
    "search": "report.study.search",
    "study": "report.study.page",
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'battlesim' has no attribute {name!r}")
        return getattr(import_module(f"battlesim.{_HOMES[name]}"), name)
