"""`battlesim run`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from battlesim.cli import batches, options
from battlesim.cli.figure import asked_for
from battlesim.core.errors import InputError, Problem
from battlesim.core.measures import MINUTE, clock
from battlesim.core.wording import listed

if TYPE_CHECKING:
    from battlesim.battle import Staging
    from battlesim.core.result import Result
    from battlesim.scenario import Scenario
    from battlesim.scenario.ranges import Value
    from battlesim.scenario.record import RecordedEvent
    from battlesim.studies import Study
    from battlesim.studies.explain.odds import Odds


class _Forked(NamedTuple):
    """A moment at which a battle left the dice of `seed` for those of `fork_seed`."""

    t: int
    time: str
    seed: int
    fork_seed: int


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
    no_disputes: options.NoDisputesOption = False,
    plugin: options.PluginOption = None,
    as_json: options.JsonOption = False,
    log: Annotated[
        Path | None, typer.Option(metavar="OUT.jsonl", help="Write every record, one a line.")
    ] = None,
    replay: Annotated[
        Path | None, typer.Option(metavar="OUT.html", help="Write a page that plays the battle.")
    ] = None,
    export: Annotated[
        Path | None,
        typer.Option(metavar="OUT.geojson", help="Write the troops' positions, turn by turn."),
    ] = None,
    figure: Annotated[
        Path | None, typer.Option(metavar="OUT.svg", help="Draw a moment, as SVG, PNG or PDF.")
    ] = None,
    at: Annotated[
        str | None, typer.Option("--at", metavar="TIME", help="The moment of --figure.")
    ] = None,
    commander: Annotated[
        str | None, typer.Option("--as", metavar="COMMANDER", help="Draw it as he believes it.")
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
    from battlesim.battle import fight
    from battlesim.cli import guard
    from battlesim.report.battle.log import write_log
    from battlesim.report.battle.positions import write_positions
    from battlesim.report.outputs import LOG, PICTURE, POSITIONS, WEB_PAGE

    if full and as_json:
        raise InputError("--full lengthens the account, and --json prints none")
    _check_companions(
        ("--fork-seed", fork_seed, "--fork-at", fork_at is not None),
        ("-n", n, "--odds; for many battles, use `battlesim study`", odds),
        ("--workers", workers, "--odds", odds),
        ("--figure", figure, "--at, the time to draw", at is not None),
        ("--at", at, "--figure", figure is not None),
        ("--as", commander, "--figure", figure is not None),
    )
    guard.check_outputs((LOG, log), (WEB_PAGE, replay), (POSITIONS, export), (PICTURE, figure))
    with guard.recording_inputs() as inputs:
        options.load_plugins(plugin)
        original, stored = _source(scenario, seed, arm, stored_plugins)
        changes = options.parse_sets(set_)
        staged = original.changed(
            rules, variant or (), changes, fork_at, fork_seed, disputes=not no_disputes
        )
        recorded = _recorded(original.scenario, staged.scenario) if replay else ()
    outputs = [log, replay, export, figure]
    inputs.protect(outputs)
    picture = figure and asked_for(figure, staged.scenario, str(at), commander)
    for warning in staged.scenario.warnings:
        options.warn(warning)
    result = fight(*staged, records=any(outputs) or odds or not as_json)
    if log is not None:
        write_log(result.records, log)
    if export is not None:
        write_positions(result.records, export)
    if picture:
        picture.write(result)
    chances = None
    if odds:
        from battlesim.studies.explain.odds import odds_of

        chances = odds_of(*staged, result, n, batches.or_all_cores(workers), True)
    forks = _forks(staged)
    if replay is not None:
        from battlesim.report.replay import Showing, write_replay

        dice = ", and ".join(f"of seed {fork.fork_seed} after {fork.time}" for fork in forks)
        label = f"Dice {dice}" if forks else ""
        write_replay(replay, Showing(result, label, chances, recorded))
    if as_json:
        _print_json(result, _draws(staged), forks, chances)
    else:
        _print_text(result, staged, forks, chances, full)
    if stored is not None and staged == original:
        _check_row(*stored, staged, result)


def _check_companions(*flags: tuple[str, object, str, bool]) -> None:
    """Each is a flag and its value, then the flag that it needs and whether that was given."""
    for flag, value, needed, given in flags:
        if value is not None and not given:
            raise InputError(f"{flag} goes with {needed}")


def _source(
    name: str, seed: int, arm: str | None, stored_plugins: bool
) -> "tuple[Staging, tuple[Study, int] | None]":
    """The battle that the argument names, and the study and the arm that it comes from."""
    from battlesim.battle import Staging
    from battlesim.scenario import load
    from battlesim.studies.store.files import is_stored_study

    if arm is None and not stored_plugins and not is_stored_study(name):
        return Staging(load(name), seed), None
    study = batches.opened(name, stored_plugins)
    names = list(study.tally.number)
    if arm is None and len(names) > 1:
        cause = f"holds a study; choose one of its {len(names):,} arms, as in --arm {names[0]!r}"
        raise InputError(Problem(cause, name))
    number = 0 if arm is None else study.arm_number(arm)
    return Staging(study.manifest.scenario(number), seed, study.manifest.fork), (study, number)


def _recorded(original: "Scenario", fought: "Scenario") -> "list[RecordedEvent]":
    """The events of the record beside a scenario. A faulty record stops no battle."""
    from battlesim.scenario.record import read_record, record_beside

    try:
        path = record_beside(original)
        events = read_record(path, original).events if path else ()
    except InputError as error:
        options.warn(f"the replay leaves the record out: {error.problems[0]}")
        return []
    moved = original.setup.start - fought.setup.start
    return [event._replace(t=event.t + moved) for event in events if event.t + moved >= 0]


def _check_row(study: "Study", arm: int, staged: "Staging", result: "Result") -> None:
    """Warn if a replay differs from its stored row. With the study's own build, also fail."""
    from battlesim.studies.workers.fighting import cells_of

    if cause := study.mismatch(arm, staged.seed, cells_of(result, staged.scenario.setup)):
        options.warn(f"this replay {cause}. The study was fought with {study.manifest.build}")
        if study.manifest.is_of_this_build:
            raise typer.Exit(1)


def _draws(staged: "Staging") -> "dict[str, Value]":
    """The disputed values that the battle was fought with, as a study's runs would have them."""
    from battlesim.battle import first_seed
    from battlesim.studies.workers.fighting import drawn_cells

    scenario, seed = staged.scenario, first_seed(staged.seed, staged.fork)
    return drawn_cells(scenario.disputes, scenario, scenario.drawn(seed), seed)


def _forks(staged: "Staging") -> list[_Forked]:
    """The battle's forks, earliest first. A row of a forked study may be forked again."""
    forks, fork, after = [], staged.fork, staged.seed
    while fork is not None:
        forks.append(_Forked(fork.t, clock(staged.scenario.setup.start, fork.t), fork.seed, after))
        after, fork = fork.seed, fork.earlier
    return forks[::-1]


def _print_json(
    result: "Result", draws: "dict[str, Value]", forks: list[_Forked], odds: "Odds | None"
) -> None:
    told = result.as_json() | ({"disputed": draws} if draws else {})
    if forks:
        *earlier, last = (fork._asdict() for fork in forks)
        told["fork"] = {**last, "earlier": earlier}
    if odds is not None:
        from battlesim.report.battle.odds import as_json

        told["odds"] = as_json(odds, result)
    options.print_json(told)


def _print_text(
    result: "Result", staged: "Staging", forks: list[_Forked], odds: "Odds | None", full: bool
) -> None:
    from rich.console import Console

    from battlesim.report.battle.text import battle_text
    from battlesim.scenario.ranges import worded

    console = Console(highlight=False)
    console.print(battle_text(result, full, staged.scenario.setup.outcomes))
    kinds = {dispute.path: dispute.kind for dispute in staged.scenario.disputes}
    for path, value in _draws(staged).items():
        if isinstance(value, float):
            value = worded(kinds[path], value * (MINUTE if kinds[path] == "duration" else 1), 0)
        print(f"Disputed, and drawn by this seed: {path} is {value}")
    if forks:
        dice = ", then ".join(f"those of seed {fork.seed} up to {fork.time}" for fork in forks)
        console.print(
            f"\nForked at {listed([fork.time for fork in forks])}: the dice were {dice}, "
            f"and afterwards those of seed {forks[-1].fork_seed}."
        )
    if odds is not None:
        from battlesim.report.battle.odds import odds_report

        console.print()
        console.print(odds_report(odds, result))
