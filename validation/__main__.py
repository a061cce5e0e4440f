"""Put a rulebook to the laws of war, the real actions and the other targets."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from battlesim.core.errors import InputError, Problem, unknown
from battlesim.scenario import library
from validation import actions, generals, judge, large_battles
from validation.laws import LAWS
from validation.mirrored import MAPS
from validation.runner import Finding, Runner, running


class Part(NamedTuple):
    """`n` is its usual number of battles an arm. `--only` chooses among its `cases`."""

    about: str
    findings: Callable[[Runner, Sequence[str], int], Iterator[Finding]]
    n: int
    cases: Sequence[str] = ()


PARTS = {
    "laws": Part("the laws of war", judge.findings, 120, [*LAWS]),
    "actions": Part("small real actions", actions.findings, 40, [*library.actions()]),
    "fighting": Part("weapons and rallies", large_battles.fighting, 4, large_battles.BATTLES),
    "form": Part("form of the day", generals.form, 40, [*MAPS]),
    "delay": Part("slow orders", generals.delay, 100, [*MAPS]),
    "march": Part("a general against a straight march", generals.march, 100),
    "chiefs": Part("an excellent chief against a poor one", generals.chiefs, 40, [*MAPS]),
    "waterloo": Part("Napoleon and his Guard", large_battles.waterloo, 10),
    "attacks": Part("a division's attack", generals.attacks, 20),
}
_MARKS = {True: "pass", False: "FAIL", None: "    "}


def main(arguments: Sequence[str] | None = None) -> int:
    """The exit status is 2 for bad input; a missed target is only reported."""
    parser = _parser()
    asked = parser.parse_args(arguments)
    if asked.workers < 1 or (asked.n is not None and asked.n < 1):
        parser.error("-n and --workers must be at least 1")
    if wrong := [change for change in asked.set if "=" not in change]:
        parser.error(f"--set takes PATH=VALUE, but got {wrong[0]!r}")
    changes = dict(change.split("=", 1) for change in asked.set)
    books = library.with_all(asked.rules.split(",")) if asked.rules else [None]
    try:
        chosen = _chosen(asked.parts, asked.only.split(",") if asked.only else [])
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
    add("--only", help="laws, actions, battles or maps, with commas")
    add("-n", type=int, help="battles in each arm")
    add("--seed", type=int, default=0, help="the first seed")
    add("--workers", type=int, default=os.cpu_count() or 1)
    add("--out", type=Path, help="keep the invented scenarios here, to run and watch")
    return parser


def _chosen(names: Sequence[str], only: Sequence[str]) -> list[Part]:
    """With `only`, the parts that have any of those cases, and no others of them."""
    if wrong := [name for name in names if name not in (*PARTS, "all")]:
        raise InputError(unknown("part", wrong[0], [*PARTS, "all"]))
    parts = [*PARTS.values()] if "all" in names else [PARTS[name] for name in names]
    if not only:
        return parts
    cases = list(dict.fromkeys(case for part in parts for case in part.cases))
    if wrong := [name for name in only if name not in cases]:
        raise InputError(Problem(unknown("case", wrong[0], cases), "--only"))
    narrowed = [part._replace(cases=[c for c in part.cases if c in only]) for part in parts]
    return [part for part in narrowed if part.cases]


def _print(part: Part, runner: Runner, n: int) -> None:
    under = f", under {runner.rules}" if runner.rules else ""
    print(f"{part.about[0].upper()}{part.about[1:]}{under}: {n} battles an arm", flush=True)
    for met, title, figures in part.findings(runner, part.cases, n):
        print(f"{_MARKS[met]} {title}" + (f"\n       {figures}" if figures else ""), flush=True)
    print()


if __name__ == "__main__":
    sys.exit(main())
