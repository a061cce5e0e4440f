"""`battlesim run`."""

from pathlib import Path
from typing import Annotated

import typer

from battlesim.cli import options


def run(
    scenario: options.ScenarioArgument,
    seed: options.SeedOption = 0,
    rules: options.RulesOption = None,
    variant: options.VariantOption = None,
    set_: options.SetOption = None,
    plugin: options.PluginOption = None,
    as_json: options.JsonOption = False,
    log: Annotated[
        Path | None, typer.Option(metavar="OUT.jsonl", help="Write every record, one a line.")
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="Print every event and every message.")
    ] = False,
) -> None:
    """Fight one battle, and tell how it went."""
    from battlesim import battle
    from battlesim.core.errors import InputError
    from battlesim.report.log import write_log

    if full and as_json:
        raise InputError("--full lengthens the account, and --json prints none")
    options.load_plugins(plugin)
    loaded = options.scenario_from(scenario, rules, variant, set_)
    for warning in loaded.warnings:
        options.warn(warning)
    result = battle.run(loaded, seed, records=log is not None or not as_json)
    if log is not None:
        write_log(result.records, log)
    if as_json:
        options.print_json(result.as_json())
    else:
        from rich.console import Console

        from battlesim.report.battle_text import battle_text

        Console(highlight=False).print(battle_text(result, full))
