"""`battlesim search`: find the best hour, route, target or choice of orders."""

from pathlib import Path
from typing import Annotated

import typer

from battlesim.cli import batches, options
from battlesim.report.shell import command


def search(
    scenario: options.ScenarioArgument,
    goal: Annotated[
        str,
        typer.Option("--for", metavar="SIDE|OUTCOME", help="Whose chance, or what, to raise."),
    ],
    over: Annotated[
        list[str],
        typer.Option(
            "--over", metavar="PATH=LOW..HIGH|PATH=A,B,C", help="What to try. May be repeated."
        ),
    ],
    lowest: Annotated[bool, typer.Option("--lowest", help="Seek the lowest or earliest.")] = False,
    latest: Annotated[
        bool, typer.Option("--latest", help="Seek the greatest value that keeps the chance.")
    ] = False,
    at_least: Annotated[
        str | None, typer.Option("--at-least", help="With --latest, that chance (50%).")
    ] = None,
    budget: Annotated[
        int, typer.Option("--budget", metavar="BATTLES", help="The most to fight.")
    ] = 1000,
    seed: Annotated[int, typer.Option("--seed", help="The first seed.")] = 0,
    rules: options.RulesOption = None,
    variant: options.VariantOption = None,
    set_: options.SetOption = None,
    no_disputes: options.NoDisputesOption = False,
    workers: batches.WorkersOption = None,
    scheduler: batches.SchedulerOption = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", metavar="FOLDER", help="Keep the runs and a chart here; resume."),
    ] = None,
    plugin: options.PluginOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Find the best hour, route, target or choice of orders, or the last moment that will do."""
    from rich.console import Console

    from battlesim.report.study import search as report
    from battlesim.studies.collecting import Machines
    from battlesim.studies.search.conduct import Request, searched
    from battlesim.studies.store.files import SEARCH

    options.load_plugins(plugin)
    plain = options.scenario_from(scenario, rules, variant, set_)
    paths = options.parse_sets(over, "--over")
    request = Request(goal, paths, lowest, latest, at_least, budget, seed, is_typed=True)
    machines = Machines(workers if scheduler else batches.or_all_cores(workers), scheduler)
    with batches.stopping(batches.resuming(out)):
        found = searched(plain.undisputed if no_disputes else plain, request, machines, out, True)
    for warning in found.warnings:
        options.warn(warning)
    if as_json:
        options.print_json(report.as_json(found))
    else:
        Console(highlight=False).print(report.search_report(found))
    report.leave_files(found)
    if out is not None and not as_json:
        print(f"The chart is in {out / SEARCH[-1]}")
        if found.chosen is not None:
            print(f"For why it differs: {command('explain', found.confirmation.saved_in)}")
    if found.failures:
        batches.report_failures(found.failures)
        raise typer.Exit(1)
