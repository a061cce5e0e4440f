"""The CPU of a battle, as a ratio to the release's. Each fights under its own default rulebook.

    python -m benchmarks.against_release [--release FOLDER] [-n BATTLES] [--only WORDS]

Two processes take turns with each seed, so that a busy machine slows both alike. The first battles
are not counted, since they compile the map and the kernels.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean, quantiles
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import ZipFile

from benchmarks.two_lines import write_scenario

RELEASE = "2abb554"
"""The commit of version 0.1.0."""
RULES, OLD_RULES = "cohesion", "calibrated"
WARM_UP = 2

_HERE = Path(__file__).resolve().parents[1]
# Both versions run this, each in its own folder, which `-c` puts first on the path.
_TIMER = """
import gc, sys, time, warnings
import battlesim
from battlesim.terrain import kernels

kernels.PATIENCE = 0.0
warnings.simplefilter("ignore")
scenario = battlesim.load(sys.argv[1])
if sys.argv[2]:
    scenario = scenario.with_rules(sys.argv[2])
for line in sys.stdin:
    seed, turns = map(int, line.split())
    began = time.process_time()
    if turns:
        from battlesim.battle import begun  # The release has none.
        gc.disable()  # As `run` does.
        begun(scenario, seed, None, False).play_until(turns * 600)
        gc.enable()
        gc.collect(0)
    else:
        turns = battlesim.run(scenario, seed, records=False).turns
    print(time.process_time() - began, turns, flush=True)
"""


class Cost(NamedTuple):
    """Of one battle."""

    seconds: float
    turns: int


class Row(NamedTuple):
    """A battle here and in the release. Rules of None are the scenario's own."""

    name: str
    battle: str
    rules: str | None
    old_battle: str
    old_rules: str | None
    battles: int
    target: float | None
    same_turns: bool = False
    """Here it is stopped where the release's ended, which is as soon as an army broke."""


@contextmanager
def timer(source: Path, battle: str, rules: str | None = None) -> Iterator[Callable[..., Cost]]:
    """Gives the CPU that the battlesim in `source` takes over a seed, or its first `turns`."""
    if not (source / "battlesim" / "__init__.py").is_file():
        raise SystemExit(f"{source} holds no battlesim")
    command = [sys.executable, "-c", _TIMER, battle, rules or ""]
    env = os.environ | {"PYTHONPATH": str(source.resolve())}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=source, env=env, text=True, **pipes) as process:

        def cost(seed: int, turns: int = 0) -> Cost:
            print(seed, turns, file=process.stdin, flush=True)
            if not (line := process.stdout.readline()):
                raise SystemExit(f"the battlesim in {source} failed")
            seconds, fought = line.split()
            return Cost(float(seconds), int(fought))

        yield cost


def _unpacked(folder: Path) -> Path:
    archive = folder / "release.zip"
    if subprocess.run(["git", "archive", "-o", archive, RELEASE], cwd=_HERE).returncode:
        raise SystemExit(f"git has no commit {RELEASE} here: name its source with --release")
    with ZipFile(archive) as files:
        files.extractall(folder)
    return folder


def rows(release: Path, scratch: Path) -> Iterator[Row]:
    """What is compared. Old files are fought under `calibrated` there, and `cohesion` here."""
    own = Row("Waterloo, each version's own", "waterloo-1815", None, "waterloo-1815", None, 12, 1.0)
    yield own
    yield own._replace(name="Waterloo, over the same turns", target=None, same_turns=True)
    for name in ("waterloo-1815", "marengo-1800"):
        files = str(release.resolve() / "models" / "battles" / name)
        yield Row(f"{name}, the release's files", files, RULES, files, OLD_RULES, 12, 1 / 1.5)
    for brigades, battles, target in ((100, 12, None), (1000, 3, 1 / 2)):
        (folder := scratch / str(brigades)).mkdir()
        files = str(write_scenario(folder, brigades, "balanced"))
        yield Row(_in_combat(brigades), files, RULES, files, OLD_RULES, battles, target)


def _in_combat(brigades: int) -> str:
    return f"{brigades:,} brigades in combat"


def compare(row: Row, release: Path, battles: int) -> float:
    """Print a row, and return the checkout's seconds."""
    with (
        timer(release, row.old_battle, row.old_rules) as old,
        timer(_HERE, row.battle, row.rules) as new,
    ):
        costs = []
        for seed in range(WARM_UP + battles):
            theirs, turns = old(seed)
            costs.append((new(seed, turns if row.same_turns else 0).seconds, theirs))
    del costs[:WARM_UP]
    now, then = map(fmean, zip(*costs, strict=True))
    low, _, high = quantiles((ours / theirs for ours, theirs in costs), method="inclusive")
    figures = f"{now:>8.2f}{then:>9.2f}{now / then:>7.2f}{f'{low:.2f}-{high:.2f}':>13}"
    print(f"{row.name:<36}{figures}{f'{row.target:.2f}' if row.target else '':>9}", flush=True)
    return now


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", type=Path, help="Its source. By default, git unpacks it.")
    parser.add_argument("-n", type=int, help="The battles that each fights: 12, or 3 large ones.")
    parser.add_argument("--only", default="", help="The rows whose names hold these words.")
    asked = parser.parse_args()
    if asked.n is not None and asked.n < 2:
        parser.error("-n must be at least 2")
    with TemporaryDirectory() as unpacked, TemporaryDirectory() as scratch:
        release = asked.release or _unpacked(Path(unpacked))
        print(f"{'Seconds of CPU':<41}Now  Release  Ratio  Middle half  At most")
        costs = {
            row.name: compare(row, release, asked.n or row.battles)
            for row in rows(release, Path(scratch))
            if asked.only.lower() in row.name.lower()
        }
    large, small = (costs.get(_in_combat(brigades)) for brigades in (1000, 100))
    if large and small:
        print(f"A brigade among 1,000 costs {large / small / 10:.2f} times one among 100", end=" ")
        print("(target: at most 1.3)")


if __name__ == "__main__":
    main()
