"""`battlesim backtest` and `battlesim calibrate`: the rules against a table of real battles."""

from pathlib import Path
from typing import Annotated

import typer

from battlesim.cli import batches
from battlesim.cli.options import (
    JsonOption,
    PluginOption,
    SeedOption,
    SetOption,
    load_plugins,
    parse_sets,
    print_json,
    warn,
)
from battlesim.core.errors import InputError, Problem

TableArgument = Annotated[
    str, typer.Argument(metavar="TABLE", help="A table of battles, or the shipped one: cdb90.")
]


def backtest(
    source: TableArgument,
    rules: Annotated[
        list[str], typer.Option("--rules", metavar="R1,R2|all", help="The rulebooks to score.")
    ] = ["cohesion"],  # noqa: B006 - typer shows it, and nothing changes it.
    n: Annotated[int, typer.Option("-n", help="Runs of each battle.")] = 40,
    judged: Annotated[
        bool, typer.Option("--judged", help="Also read the ratings that were given with hindsight.")
    ] = False,
    no_draws: Annotated[
        bool, typer.Option("--no-draws", help="Make the armies alike in what a row leaves unknown.")
    ] = False,
    seed: SeedOption = 0,
    sets: SetOption = None,
    workers: batches.WorkersOption = None,
    scenarios: Annotated[
        Path | None,
        typer.Option("--scenarios", metavar="FOLDER", help="Also write each battle's scenario."),
    ] = None,
    plugins: PluginOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fight a plain battle for each row of a table of real ones, and score the results."""
    from rich.console import Console

    from battlesim.core.writing import check_absent, create_files
    from battlesim.report.study.backtest_tables import backtest_report
    from battlesim.studies.backtest.battle_table import read_battles
    from battlesim.studies.backtest.conduct import HINDSIGHT, backtests
    from battlesim.studies.backtest.scenario_files import scenario_files
    from battlesim.studies.store.files import check_output_folder

    load_plugins(plugins)
    changes, rulebooks = parse_sets(sets), _rulebooks(",".join(rules))
    table = read_battles(source, judged)
    for warning in (*table.warnings, *([HINDSIGHT] if judged and as_json else [])):
        warn(warning)
    if scenarios is not None:
        check_output_folder(scenarios)
        check_absent(scenarios, scenario_files(table, rulebooks[0], {}))
    workers = batches.or_all_cores(workers)
    found = backtests(table, rulebooks, n, seed, changes, workers, True, not no_draws)
    if scenarios is not None:  # Only now, so that bad rules leave nothing in the way of a retry.
        edges = dict(zip(found[0].seeds, found[0].edges, strict=False))
        create_files(scenarios, scenario_files(table, rulebooks[0], edges))
    if not as_json:
        Console(highlight=False).print(backtest_report(found))
    elif len(found) == 1:
        print_json(found[0].as_json())
    else:
        print_json({"backtests": [one.as_json() for one in found]})


def calibrate(
    source: TableArgument,
    out: Annotated[
        Path,
        typer.Option("--out", metavar="FOLDER", help="Keep the fights and the rulebook; resume."),
    ],
    rules: Annotated[
        str, typer.Option("--rules", metavar="R", help="The rulebook whose systems are used.")
    ] = "calibrated",
    settings: Annotated[
        int, typer.Option("--settings", help="The size of the sample: a power of two.")
    ] = 128,
    n: Annotated[int, typer.Option("-n", help="Runs of each battle at each setting.")] = 10,
    folds: Annotated[int, typer.Option("--folds", help="Parts of the table, each held out.")] = 5,
    check_runs: Annotated[
        int, typer.Option("--check-runs", help="Runs of each battle when it is held out.")
    ] = 40,
    seed: SeedOption = 0,
    workers: batches.WorkersOption = None,
    plugins: PluginOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fit a rulebook's calibration to a table of real battles, and cross-validate it."""
    from rich.console import Console

    from battlesim.cli import guard
    from battlesim.report.study.backtest_tables import calibration_report
    from battlesim.studies.backtest import calibrating
    from battlesim.studies.backtest.battle_table import read_battles
    from battlesim.studies.store.files import CALIBRATION, RULEBOOK, check_output_folder

    check_output_folder(out, CALIBRATION)
    with guard.recording_inputs() as inputs:
        load_plugins(plugins)
        table = read_battles(source)
        base = calibrating.BaseRules.read(rules)
    inputs.protect(CALIBRATION.files(out))
    for warning in table.warnings:
        warn(warning)
    judged = read_battles(source, judged=True) if table.has_ratings else None
    effort = calibrating.FitEffort(settings, n, folds, check_runs, seed)
    with batches.stopping(f". The finished battles are in {out}, and the same command resumes"):
        found = calibrating.calibrate(
            table, judged, base, effort, out, batches.or_all_cores(workers), progress=True
        )
    if as_json:
        print_json(found.as_json())
    else:
        Console(highlight=False).print(calibration_report(found))
        print(f"\nThe fitted rulebook is {out / RULEBOOK}")


def _rulebooks(given: str) -> list[str]:
    from battlesim.scenario import library

    names = [name.strip() for name in given.split(",")]
    if not all(names):
        raise InputError(
            Problem(f"expected rulebooks with commas between, not {given!r}", "--rules")
        )
    return library.with_all(names)
