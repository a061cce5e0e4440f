"""`battlesim run`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from battlesim.cli import batches, options
from battlesim.core.errors import InputError, Problem
from battlesim.core.measures import clock

if TYPE_CHECKING:
    from battlesim.battle import Fork
    from battlesim.core.result import Result
    from battlesim.scenario import Scenario
    from battlesim.studies import Study
    from battlesim.studies.odds import Odds


class _Source(NamedTuple):
    """The battle that the argument names, before any flag changes it."""

    scenario: "Scenario"
    fork: "Fork | None" = None
    stored: "tuple[Study, int] | None" = None
    """The study and the arm that it comes from."""


def run(
    scenario: Annotated[
        str,
        typer.Argument(
            metavar="SCENARIO",
            help="A scenario file or folder, a shipped battle, or the --out folder of a study.",
        ),
    ],
    seed: options.SeedOption = 0,
    rules: options.RulesOption = None,
    variant: options.VariantOption = None,
    set_: options.SetOption = None,
    plugin: options.PluginOption = None,
    as_json: options.JsonOption = False,
    log: Annotated[
        Path | None, typer.Option(metavar="OUT.jsonl", help="Write every record, one a line.")
    ] = None,
    replay: Annotated[
        Path | None, typer.Option(metavar="OUT.html", help="Write a page that plays the battle.")
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="Print every event and every message.")
    ] = False,
    fork_at: batches.ForkAtOption = None,
    fork_seed: batches.ForkSeedOption = None,
    odds: Annotated[
        bool, typer.Option("--odds", help="Each side's chance through the day, and where it turns.")
    ] = False,
    n: Annotated[
        int | None, typer.Option("-n", help="With --odds, continuations of each moment (100).")
    ] = None,
    workers: batches.WorkersOption = None,
    arm: Annotated[
        str | None, typer.Option("--arm", metavar="NAME", help="Of a study's folder, which arm.")
    ] = None,
    stored_plugins: batches.StoredPluginsOption = False,
) -> None:
    """Fight one battle, and tell how it went."""
    from battlesim import battle
    from battlesim.report.log import write_log

    if full and as_json:
        raise InputError("--full lengthens the account, and --json prints none")
    for flag, value, needed, given in (
        ("--fork-seed", fork_seed, "--fork-at", fork_at is not None),
        ("-n", n, "--odds; for many battles, use `battlesim study`", odds),
        ("--workers", workers, "--odds", odds),
    ):
        if value is not None and not given:
            raise InputError(f"{flag} goes with {needed}")
    options.load_plugins(plugin)
    original, fork, stored = _source(scenario, arm, stored_plugins)
    changed = battle.altered(original, rules, variant or (), options.parse_sets(set_))
    for warning in changed.warnings:
        options.warn(warning)
    if fork_at is not None:
        fork = battle.Fork.of(battle.fork_time(original.setup, fork_at), original.setup, seed, fork)
        seed = seed + 1 if fork_seed is None else fork_seed
    as_stored = changed is original and fork_at is None
    if fork is not None and not as_stored:
        battle.Past(battle.altered(original, rules), fork).admit(changed)
    result = battle.fight(changed, seed, fork, records=bool(log or replay) or odds or not as_json)
    if log is not None:
        write_log(result.records, log)
    chances = None
    if odds:
        from battlesim.studies.odds import odds_of

        with batches.stopping():
            chances = odds_of(changed, seed, fork, result, n, batches.or_all_cores(workers), True)
    if replay is not None:
        from battlesim.report.replay import Showing, write_replay

        forked = f"Dice of seed {seed} after {clock(changed.setup.start, fork.t)}" if fork else ""
        write_replay(replay, Showing(result, forked, chances))
    if as_json:
        _print_json(result, changed.setup.start, seed, fork, chances)
    else:
        _print_text(result, changed.setup.start, seed, fork, chances, full)
    if stored is not None and as_stored:
        _check_row(*stored, seed, result, changed)


def _source(name: str, arm: str | None, stored_plugins: bool) -> _Source:
    from battlesim.scenario import library, load

    is_study, is_battle = (
        os.path.isfile(Path(name, file))  # noqa: PTH113 - unlike Path.is_file, it never raises.
        for file in ("study.json", library.SCENARIO_FILE)
    )
    if arm is None and not stored_plugins and (is_battle or not is_study):
        return _Source(load(name))
    study = batches.opened(name, stored_plugins)
    names = list(study.tally.number)
    if arm is None and len(names) > 1:
        cause = f"holds a study; choose one of its {len(names):,} arms, as in --arm {names[0]!r}"
        raise InputError(Problem(cause, name))
    number = 0 if arm is None else study.arm_number(arm)
    return _Source(study.scenario(names[number]), study.manifest.fork, (study, number))


def _check_row(study: "Study", arm: int, seed: int, result: "Result", scenario: "Scenario") -> None:
    from battlesim.studies.fighting import cells_of

    if cause := study.mismatch(arm, seed, cells_of(result, scenario.setup)):
        options.warn(f"this replay {cause}")
        raise typer.Exit(1)


def _print_json(
    result: "Result", start: int, seed: int, fork: "Fork | None", odds: "Odds | None"
) -> None:
    told = result.as_json()
    if fork is not None:
        told["fork"] = {"t": fork.t, "time": clock(start, fork.t), "fork_seed": seed}
    if odds is not None:
        from battlesim.report.odds_text import as_json

        told["odds"] = as_json(odds, result)
    options.print_json(told)


def _print_text(
    result: "Result", start: int, seed: int, fork: "Fork | None", odds: "Odds | None", full: bool
) -> None:
    from rich.console import Console

    from battlesim.report.battle_text import battle_text

    console = Console(highlight=False)
    console.print(battle_text(result, full))
    if fork is not None:
        console.print(
            f"\nForked at {clock(start, fork.t)}: up to then the dice were those of seed "
            f"{fork.seed}, and afterwards those of seed {seed}."
        )
    if odds is not None:
        from battlesim.report.odds_text import odds_report

        console.print()
        console.print(odds_report(odds, result))
