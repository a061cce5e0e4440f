"""`battlesim compare`: set many runs of a battle beside the record of the real one."""

from pathlib import Path
from typing import Annotated

import typer

from battlesim.cli import batches, options
from battlesim.core.errors import InputError, Problem


def compare(
    scenario: options.ScenarioArgument,
    n: Annotated[int, typer.Option("-n", help="Battles to fight.")] = 40,
    seed: Annotated[int, typer.Option("--seed", help="The first seed.")] = 0,
    rules: options.RulesOption = None,
    record: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The record (the record.yaml beside the scenario)."),
    ] = None,
    variant: options.VariantOption = None,
    set_: options.SetOption = None,
    no_disputes: options.NoDisputesOption = False,
    chart: Annotated[
        Path | None, typer.Option(metavar="OUT.png|svg", help="Draw the timeline.")
    ] = None,
    workers: batches.WorkersOption = None,
    plugin: options.PluginOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Set many runs of a battle beside its record: the winner, the losses and the hours."""
    from rich.console import Console

    from battlesim.battle import altered
    from battlesim.cli import guard
    from battlesim.report.outputs import CHART
    from battlesim.report.study import comparison
    from battlesim.scenario import load
    from battlesim.studies.comparing import compared, history_of

    guard.check_outputs((CHART, chart))
    with guard.recording_inputs() as inputs:
        options.load_plugins(plugin)
        history = history_of(load(scenario), record)
        fought = altered(history.scenario, rules, variant or (), options.parse_sets(set_))
    inputs.protect([chart])
    if chart is not None and not (history.events or history.losses):
        raise InputError(Problem("the record has no events and no losses to draw", "--chart"))
    choices = {"replications": ("-n", n), "seed": ("--seed", seed)}
    fought = fought.undisputed if no_disputes else fought
    found = compared(history, fought, choices, batches.or_all_cores(workers), True)
    for warning in found.warnings:
        options.warn(warning)
    if as_json:
        options.print_json(found.as_json() | {"findings": comparison.findings(found)})
    else:
        Console(highlight=False).print(comparison.comparison_report(found))
    if chart is not None:
        from battlesim.report.study.page.drawing import exported

        svg, png = exported(lambda: comparison.comparison_chart(found))
        CHART.write(chart, svg if chart.suffix.lower() == ".svg" else png)
    if found.study.failures:
        batches.report_failures(found.study.failures)
        raise typer.Exit(1)
