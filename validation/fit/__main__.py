"""Fit the numbers that a rulebook marks `# fitted` to the actions, the laws and CDB90 together."""

import argparse
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import battlesim
from battlesim.core.errors import InputError
from battlesim.core.wording import count
from battlesim.scenario import library
from battlesim.scenario.format.schema import DEFAULT_RULES
from battlesim.studies import backtest
from battlesim.studies.build import this_build
from validation import actions, cdb90, judge
from validation.fit.fitting import FOLDS, Fit, Values, fit
from validation.fit.misses import STRIDE
from validation.fit.numbers import Marked, marked, rewritten
from validation.laws import LAWS
from validation.runner import Runner, print_findings, running
from validation.store import Store, stamp_of

_CHECK_SEED = 10_000  # The checks' seeds begin this far on, beyond all of the design's.
_CHECK_RUNS = {"laws": 30, "actions": 10, "cdb90": 2}  # For each step of --check.


def main(arguments: Sequence[str] | None = None) -> int:
    """The exit status is 2 for bad input."""
    parser = _parser()
    asked = parser.parse_args(arguments)
    if not STRIDE <= asked.pairs <= 4096 or asked.pairs % STRIDE:
        parser.error(f"--pairs must be a multiple of {STRIDE}, up to 4096")
    if not 1 < asked.reach <= 10:
        parser.error("--reach must be more than 1, and at most 10")
    if asked.workers < 1 or min(asked.check, asked.seed) < 0:
        parser.error("--workers must be at least 1, and --check and --seed at least 0")
    try:
        _fit(asked)
    except (InputError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print(f"Stopped. The same command resumes from {asked.out}", file=sys.stderr)
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m validation.fit",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("--rules", default=DEFAULT_RULES, help="a shipped rulebook, or a file")
    add("--pairs", type=int, default=56, help="mirrored pairs of settings; more search longer")
    add("--reach", type=float, default=1.5, help="the most that a number is multiplied or divided")
    add("--check", type=int, default=2, help="the size of the checks before and after; 0 for none")
    add("--write", action="store_true", help="put the fitted numbers into the rulebook's file")
    add("--out", type=Path, default=Path("build/fit"), help="keeps the battles, so as to resume")
    add("--seed", type=int, default=0, help="the first seed")
    add("--workers", type=int, default=os.cpu_count() or 1, help="processes")
    return parser


def _fit(asked: argparse.Namespace) -> None:
    shipped = library.rulebooks()
    file = shipped.get(asked.rules) or Path(asked.rules).resolve()
    rules = asked.rules if asked.rules in shipped else str(file)
    battlesim.load("village-assault").with_rules(asked.rules, "--rules")
    numbers = marked(file)
    asked.out.mkdir(parents=True, exist_ok=True)
    store = Store(asked.out / "battles.txt", _stamp(file))
    with running(asked.workers) as base:
        runner = replace(base, rules=rules, first_seed=asked.seed, store=store)
        settings = f"{2 * asked.pairs} settings of {count(len(numbers), 'number')}"
        print(f"Fighting {settings}. If stopped, the same command resumes.\n", flush=True)
        found = fit(runner, numbers, asked.pairs, asked.reach)
        _print_fit(numbers, found)
        if asked.check:
            runner = replace(runner, first_seed=asked.seed + _CHECK_SEED)
            _check("Before", runner, {}, [{}] * len(found.held_out), asked.check)
            _check("After", runner, found.values, found.held_out, asked.check)
            print(
                f"After, CDB90 is cross-validated in {FOLDS} folds: no row has numbers that saw it."
                "\nThe laws, the actions and the starting values are not held out."
            )
    if asked.write:
        file.write_text(rewritten(file, found.values), encoding="utf-8")
        print(f"Written to {file}")
    else:
        print("Add --write to put the numbers into the rulebook. No battle is fought twice.")


def _stamp(rulebook: Path) -> str:
    """A hash of all that decides a reading, so that no old one is taken for new."""
    code = [Path(backtest.__file__).parent, Path(judge.__file__).parent]
    files = [rulebook, *library.rulebooks().values()]
    files += [file for folder in code for file in folder.glob("*.py")]
    files += [file for action in library.actions().values() for file in action.parent.iterdir()]
    return this_build().code + stamp_of(filter(Path.is_file, files))


def _print_fit(numbers: Sequence[Marked], found: Fit) -> None:
    width = max(len(number.path) for number in numbers)
    print(f"{'':{width}}  {'start':>7} {'fitted':>7}  in the folds")
    for path, start, _ in numbers:
        folds = [values[path] for values in found.held_out]
        print(
            f"{path:{width}}  {start:7g} {found.values[path]:7g}  {min(folds):g} to {max(folds):g}"
        )
    print("\nThe misses that the planes expect, where 1 is worth a law:")
    for part, (before, after) in found.misses.items():
        print(f"  {part}: {before:.1f} before, {after:.1f} after")
    print(flush=True)


def _check(when: str, runner: Runner, values: Values, by_row: Sequence[Values], size: int) -> None:
    """Real battles, on seeds that the fit did not see."""
    n = {part: runs * size for part, runs in _CHECK_RUNS.items()}
    runner = replace(runner, changes=values)
    *_, kept = judge.findings(runner, [*LAWS], n["laws"])
    fought = list(actions.fight(runner, [*library.actions()], n["actions"]))
    runners = [replace(runner, changes=changes) for changes in by_row]
    tables = {way: cdb90.battles(way) for way in ("drawn", "judged")}
    begun = {way: cdb90.backtest(runners, way, rows, n["cdb90"]) for way, rows in tables.items()}
    table = [one for way in tables for one in cdb90.scored(way, tables[way], list(begun[way]))]
    sizes = ", ".join(f"{part} {runs}" for part, runs in n.items())
    print_findings(f"{when} (battles an arm: {sizes})", [kept, *actions.summed(fought), *table])


if __name__ == "__main__":
    sys.exit(main())
