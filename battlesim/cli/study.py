"""`battlesim study`: fight a battle many times, and compare what-ifs."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from battlesim.cli import batches
from battlesim.cli.options import (
    JsonOption,
    NoDisputesOption,
    PluginOption,
    SetOption,
    VariantOption,
    load_plugins,
    parse_sets,
    print_json,
    warn,
)
from battlesim.report.shell import command

if TYPE_CHECKING:
    from battlesim.studies import Study


def study(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SCENARIO|STUDY",
            help="A scenario, a study file, a shipped one's name, or the --out folder of a study.",
        ),
    ],
    n: Annotated[
        int | None,
        typer.Option("-n", help="Battles in each arm (200); with --precision, the cap (10,000)."),
    ] = None,
    seed: Annotated[int | None, typer.Option("--seed", help="The first seed (0).")] = None,
    rules: Annotated[
        list[str] | None,
        typer.Option("--rules", metavar="R1,R2|all", help="Rulebooks to ask the question of."),
    ] = None,
    variants: VariantOption = None,
    sets: SetOption = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            "--vary", metavar="PATH=A,B,C", help="An arm for each value. May be repeated."
        ),
    ] = None,
    precision: Annotated[
        float | None,
        typer.Option("--precision", help="Go on until each change in a chance is known this well."),
    ] = None,
    given: Annotated[
        list[str] | None,
        typer.Option(
            "--given", metavar="OUTCOME", help="Keep only the seeds whose baseline has this."
        ),
    ] = None,
    no_disputes: NoDisputesOption = False,
    fork_at: batches.ForkAtOption = None,
    fork_seed: batches.ForkSeedOption = None,
    workers: batches.WorkersOption = None,
    scheduler: batches.SchedulerOption = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", metavar="FOLDER", help="Keep the runs and a report here; resume."),
    ] = None,
    plugins: PluginOption = None,
    stored_plugins: batches.StoredPluginsOption = False,
    as_json: JsonOption = False,
) -> None:
    """Fight a battle many times, and compare what-ifs."""
    from rich.console import Console

    from battlesim.report.study.findings import findings
    from battlesim.report.study.tables import study_report
    from battlesim.studies.conduct import conduct, folder_of

    load_plugins(plugins)
    if stored_plugins:
        batches.opened(source, stored_plugins)
    out = folder_of(source, out)
    varied = {path: _values(text) for path, text in parse_sets(vary, "--vary").items()}
    choices = {
        "replications": ("-n", n),
        "seed": ("--seed", seed),
        "rules": ("--rules", ",".join(rules) if rules else None),
        "variants": ("--variant", variants),
        "set": ("--set", parse_sets(sets)),
        "vary": ("--vary", varied),
        "disputes": ("--no-disputes", False if no_disputes else None),
        "given": ("--given", given or None),
        "fork_at": ("--fork-at", fork_at),
        "fork_seed": ("--fork-seed", fork_seed),
        "precision": ("--precision", precision),
    }
    typed = [str(Path(source)) if Path(source).is_absolute() else source]
    for flag, values in (
        *(("--seed", [seed]), ("--rules", rules), ("--variant", variants), ("--set", sets)),
        *(("--vary", vary), ("--given", given)),
        *(("--fork-at", [fork_at]), ("--fork-seed", [fork_seed])),
    ):
        typed += [word for v in values or () if v is not None for word in (flag, str(v))]
    typed += ["--no-disputes"] * no_disputes
    if scheduler is None:
        workers = batches.or_all_cores(workers)
    with batches.stopping(batches.resuming(out)):
        found = conduct(source, choices, {}, workers, scheduler, out, True, typed)
    for warning in found.warnings:
        warn(warning)
    if as_json:
        print_json(found.as_json() | {"findings": findings(found)})
    else:
        Console(highlight=False).print(study_report(found))
        if out is not None and len(found.arms) > 1:
            print(f"For why the arms differ: {command('explain', out)}")
    batches.report_failures(found.failures)
    if found.saved_in is not None:
        _leave_report(found, found.saved_in, quietly=as_json)
    if found.failures:
        raise typer.Exit(1)


def _values(text: str) -> list[Any]:
    """`A,B,C`, where a value may have commas of its own inside brackets or quotes."""
    from battlesim.inputs.entries import Origin
    from battlesim.inputs.yaml_file import parse_value

    values: list[Any] = parse_value(f"[{text}]", Origin("--vary"))
    return values


def _leave_report(found: "Study", out: Path, quietly: bool) -> None:
    """Write the report. It comes last, so that the tables never wait for it."""
    from battlesim.report.study.page import leave_report
    from battlesim.studies.store.files import PAGE

    sys.stdout.flush()
    with batches.stopping(f". The runs are in {out}, and `battlesim report` writes their report"):
        if leave_report(found, out, warn) and not quietly:
            print(f"The report is in {out / PAGE}")
