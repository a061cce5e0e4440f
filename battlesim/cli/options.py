"""The arguments that several commands share, and how they print."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from battlesim.core.errors import InputError, Problem

if TYPE_CHECKING:
    from battlesim.scenario import Scenario

ScenarioArgument = Annotated[
    str,
    typer.Argument(metavar="SCENARIO", help="A scenario file or folder, or a shipped battle."),
]
SeedOption = Annotated[int, typer.Option("--seed", help="The seed of the dice.")]
RulesOption = Annotated[
    str | None, typer.Option("--rules", metavar="R", help="A rulebook's name or file.")
]
VariantOption = Annotated[
    list[str] | None,
    typer.Option("--variant", metavar="V", help="One of the scenario's what-ifs; a+b combines."),
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="PATH=VALUE", help="Change a setting. May be repeated."),
]
PluginOption = Annotated[
    list[Path] | None,
    typer.Option("--plugin", metavar="FILE.py", help="Your own rule systems and doctrines."),
]
NoDisputesOption = Annotated[
    bool, typer.Option("--no-disputes", help="Keep the plain values of what is `disputed`.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]


def parse_sets(settings: Iterable[str] | None, flag: str = "--set") -> dict[str, str]:
    """`PATH=VALUE` arguments, by path."""
    parsed: dict[str, str] = {}
    for setting in settings or ():
        path, equals, value = (part.strip() for part in setting.partition("="))
        if not equals or not path:
            raise InputError(Problem(f"expected PATH=VALUE, but got {setting!r}", flag))
        if path in parsed:
            raise InputError(Problem(f"{path!r} is given twice", flag))
        parsed[path] = value
    return parsed


def load_plugins(files: Iterable[Path] | None) -> None:
    """Load the files named by `--plugin`."""
    from battlesim.core.plugins import load_plugin

    for file in files or ():
        load_plugin(file)


def scenario_from(
    name: str, rules: str | None, variants: Iterable[str] | None, sets: Iterable[str] | None
) -> "Scenario":
    """The scenario that a command's arguments describe."""
    from battlesim.battle import altered
    from battlesim.scenario import load

    changes = parse_sets(sets)
    scenario = altered(load(name), rules, list(variants or ()), changes)
    _ = scenario.disputes  # They are checked on first use.
    return scenario


def print_json(value: object) -> None:
    """Print the one JSON value that `--json` promises."""
    print(json.dumps(value, indent=2, allow_nan=False))


def warn(message: str) -> None:
    """Print a warning on standard error."""
    print(f"warning: {message}", file=sys.stderr)
