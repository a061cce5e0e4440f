"""`battlesim play`."""

import warnings
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from battlesim.cli import batches, options
from battlesim.core.errors import InputError


def play(
    scenario: Annotated[
        str,
        typer.Argument(
            metavar="SCENARIO|SAVED",
            help="A scenario file or folder, a shipped battle, or a saved game.",
        ),
    ],
    more: Annotated[list[str] | None, typer.Argument(metavar="COMMANDER", hidden=True)] = None,
    commands: Annotated[
        list[str] | None,
        typer.Option("--as", metavar="COMMANDER", help="Whom to play. Repeat it for each player."),
    ] = None,
    seed: Annotated[int | None, typer.Option("--seed", help="The seed of the dice (0).")] = None,
    from_time: Annotated[
        str | None,
        typer.Option("--from", metavar="TIME", help="Let the battle run as written until then."),
    ] = None,
    rules: options.RulesOption = None,
    variant: options.VariantOption = None,
    set_: options.SetOption = None,
    no_disputes: options.NoDisputesOption = False,
    plugin: options.PluginOption = None,
    save: Annotated[
        Path | None,
        typer.Option(metavar="OUT.yaml", help="Where to keep the game (named after the battle)."),
    ] = None,
    new: Annotated[
        bool, typer.Option("--new", help="Begin again, though this game has been begun before.")
    ] = False,
    port: Annotated[int, typer.Option(help="On 127.0.0.1. 0 is any that is free.")] = 0,
    tunnel: Annotated[
        str | None,
        typer.Option(metavar="URL", help="The address under which a tunnel shows the game."),
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the addresses.")
    ] = False,
    workers: batches.WorkersOption = None,
) -> None:
    """Take command, and play the battle in the browser through one general's eyes."""
    import_module("battlesim.server")  # Without the extra, this says what to install.
    from battlesim.game import game as games
    from battlesim.game.web import hosting, keeping
    from battlesim.studies.workers.pool import check_workers

    if more and not commands:
        raise InputError(f"name a commander after --as, as in --as {more[0]!r}")
    commands = [*(commands or ()), *(more or ())]  # `--as A B` is `--as A --as B`.
    check_workers(workers := batches.or_all_cores(workers))
    tunnel = tunnel and hosting.origin_of(tunnel)
    options.load_plugins(plugin)
    found = options.scenario_from(scenario, rules, variant, set_)
    is_saved = found.setup.play is not None
    if is_saved and (rules or variant or set_ or new):
        raise InputError("a saved game goes on as it is; to alter it or begin again, name a battle")
    for warning in found.warnings:
        options.warn(warning)
    with warnings.catch_warnings(record=True) as raised:
        game = games.play(found, seed, commands, from_time=from_time, disputes=not no_disputes)
        if is_saved and save is None:
            path = Path(scenario)
            kept = keeping.Kept(game, path / "scenario.yaml" if path.is_dir() else path, True)
        else:
            kept = keeping.kept(game, save, new)
    for each in raised:
        options.warn(str(each.message))
    hosting.host(kept, port, tunnel, not no_browser, workers)
