"""`battlesim explain`: why one arm of a study differs from another."""

from pathlib import Path
from typing import Annotated

import typer

from battlesim.cli import batches, options

_MISMATCHES_SHOWN = 5


def explain(
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="The --out of a study.")],
    arm: Annotated[
        str | None,
        typer.Option("--arm", metavar="NAME", help="The arm to explain (the most changed)."),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option("--against", metavar="NAME", help="The arm to compare with (its baseline)."),
    ] = None,
    outcome: Annotated[
        str | None,
        typer.Option("--outcome", metavar="NAME", help="What to explain: `winner`, or an outcome."),
    ] = None,
    pairs: Annotated[
        int | None,
        typer.Option("--pairs", help="The most pairs to replay, of each way that they end (100)."),
    ] = None,
    replay: Annotated[
        Path | None,
        typer.Option(metavar="OUT.html", help="Write a page that plays the typical pair."),
    ] = None,
    workers: batches.WorkersOption = None,
    plugin: options.PluginOption = None,
    stored_plugins: batches.StoredPluginsOption = False,
    as_json: options.JsonOption = False,
) -> None:
    """Say which battles of a study flipped, and what differed."""
    from rich.console import Console

    from battlesim.cli import guard
    from battlesim.report.outputs import WEB_PAGE
    from battlesim.report.study import explanation_text
    from battlesim.report.study.explanation_tables import explanation_report

    guard.check_outputs((WEB_PAGE, replay))
    with guard.recording_inputs() as inputs:
        options.load_plugins(plugin)
        study = batches.opened(folder, stored_plugins)
    inputs.protect([replay])
    for warning in study.warnings:
        options.warn(warning)
    found = study.explain(
        arm,
        against,
        outcome=outcome,
        pairs=pairs,
        workers=batches.or_all_cores(workers),
        progress=True,
    )
    for mismatch in found.mismatches[:_MISMATCHES_SHOWN]:
        options.warn(str(mismatch))
    if replay is not None:
        from battlesim.report.replay import pair_of, write_replay

        write_replay(replay, *pair_of(found))
    if as_json:
        options.print_json(explanation_text.as_json(found, folder))
    else:
        Console(highlight=False).print(explanation_report(found))
        if found.typical is not None:  # Printed plainly: a wrapped command could not be pasted.
            commands = explanation_text.commands(found, found.typical, folder)
            print("\nTo replay them:", *commands.values(), sep="\n  ")
    if found.mismatches and study.manifest.is_of_this_build:
        raise typer.Exit(1)
