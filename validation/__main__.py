"""Put a rulebook to the laws of war, the real actions and the other targets."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from battlesim.core.errors import InputError, Problem, unknown
from battlesim.scenario import library
from validation import actions, cdb90, generals, judge, large_battles
from validation.laws import LAWS
from validation.mirrored import MAPS
from validation.runner import Finding, Runner, print_findings, running


class Part(NamedTuple):
    """`n` is its usual number of battles an arm. `--only` chooses among its `cases`."""

    about: str
    findings: Callable[[Runner, Sequence[str], int], Iterator[Finding]]
    n: int
    cases: Sequence[str] = ()


PARTS = {
    "laws": Part("the laws of war", judge.findings, 120, [*LAWS]),
    "actions": Part("small real actions", actions.findings, 40, [*library.actions()]),
    "cdb90": Part("the backtest on CDB90", cdb90.findings, 12, [*cdb90.WAYS]),
    "fighting": Part("weapons and rallies", large_battles.fighting, 4, large_battles.BATTLES),
    "form": Part("form of the day", generals.form, 40, [*MAPS]),
    "delay": Part("slow orders", generals.delay, 100, [*MAPS]),
    "march": Part("a general against a straight march", generals.march, 100),
    "chiefs": Part("an excellent chief against a poor one", generals.chiefs, 40, [*MAPS]),
    "waterloo": Part("Napoleon and his Guard", large_battles.waterloo, 10),
    "attacks": Part("a division's attack", generals.attacks, 20),
}


def main(arguments: Sequence[str] | None = None) -> int:
    """The exit status is 2 for bad input; a missed target is only reported."""
    parser = _parser()
    asked = parser.parse_args(arguments)
    if any(number is not None and number < 1 for number in (asked.n, asked.rows, asked.workers)):
        parser.error("-n, --rows and --workers must be at least 1")
    if asked.rows and {"cdb90", "all"}.isdisjoint(asked.parts):
        parser.error("--rows is only for cdb90")
    if wrong := [change for change in asked.set if "=" not in change]:
        parser.error(f"--set takes PATH=VALUE, but got {wrong[0]!r}")
    changes = dict(change.split("=", 1) for change in asked.set)
    books = library.with_all(asked.rules.split(",")) if asked.rules else [None]
    try:
        chosen = _chosen(asked.parts, asked.only.split(",") if asked.only else [], asked.rows)
        with running(asked.workers, asked.out) as base:
            for rules in books:
                runner = replace(base, rules=rules, changes=changes, first_seed=asked.seed)
                for part in chosen:
                    _print(part, runner, asked.n or part.n)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m validation", description=__doc__)
    listed = "; ".join(f"{name}: {part.about}" for name, part in PARTS.items())
    add = parser.add_argument
    add(
        "parts",
        nargs="*",
        default=["laws", "actions"],
        help=f"{listed}; all. Default: laws actions",
    )
    add("--rules", help="rulebooks with commas, or all; default: each scenario's own")
    add("--set", action="append", default=[], metavar="PATH=VALUE", help="for every battle")
    add("--only", help="laws, actions, battles, maps or ways of CDB90, with commas")
    add("-n", type=int, help="battles in each arm")
    add("--rows", type=int, help="only so many of CDB90's: always the same, and of every size")
    add("--seed", type=int, default=0, help="the first seed")
    add("--workers", type=int, default=os.cpu_count() or 1)
    add("--out", type=Path, help="keep the invented scenarios here, to run and watch")
    return parser


def _chosen(names: Sequence[str], only: Sequence[str], rows: int | None) -> list[Part]:
    """With `only`, the parts that have any of those cases, and no others of them."""
    if wrong := [name for name in names if name not in (*PARTS, "all")]:
        raise InputError(unknown("part", wrong[0], [*PARTS, "all"]))
    known = PARTS | {"cdb90": PARTS["cdb90"]._replace(findings=partial(cdb90.findings, rows=rows))}
    parts = [*known.values()] if "all" in names else [known[name] for name in names]
    if not only:
        return parts
    cases = list(dict.fromkeys(case for part in parts for case in part.cases))
    if wrong := [name for name in only if name not in cases]:
        raise InputError(Problem(unknown("case", wrong[0], cases), "--only"))
    narrowed = [part._replace(cases=[c for c in part.cases if c in only]) for part in parts]
    return [part for part in narrowed if part.cases]


def _print(part: Part, runner: Runner, n: int) -> None:
    under = f", under {runner.rules}" if runner.rules else ""
    heading = f"{part.about[0].upper()}{part.about[1:]}{under}: {n} battles an arm"
    print_findings(heading, part.findings(runner, part.cases, n))


if __name__ == "__main__":
    sys.exit(main())
