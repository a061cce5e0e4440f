"""The CPU of one Waterloo, as a ratio to the release's. Each fights under its own rulebook.

    python -m benchmarks.against_release [--release FOLDER] [-n BATTLES]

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
from zipfile import ZipFile

RELEASE = "2abb554"
"""The commit of version 0.1.0."""
BATTLE = "waterloo-1815"
WARM_UP = 2

_HERE = Path(__file__).resolve().parents[1]
# Both versions run this, each in its own folder, which `-c` puts first on the path.
_TIMER = """
import sys, time
import battlesim
from battlesim.terrain import kernels

kernels.PATIENCE = 0.0
scenario = battlesim.load(sys.argv[1])
for seed in sys.stdin:
    began = time.process_time()
    battlesim.run(scenario, int(seed), records=False)
    print(time.process_time() - began, flush=True)
"""


@contextmanager
def timer(source: Path, battle: str = BATTLE) -> Iterator[Callable[[int], float]]:
    """Gives the seconds of CPU that the battlesim in `source` takes over a seed."""
    if not (source / "battlesim" / "__init__.py").is_file():
        raise SystemExit(f"{source} holds no battlesim")
    command = [sys.executable, "-c", _TIMER, battle]
    env = os.environ | {"PYTHONPATH": str(source.resolve())}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=source, env=env, text=True, **pipes) as process:

        def seconds(seed: int) -> float:
            print(seed, file=process.stdin, flush=True)
            if not (line := process.stdout.readline()):
                raise SystemExit(f"the battlesim in {source} failed")
            return float(line)

        yield seconds


def _unpacked(folder: Path) -> Path:
    archive = folder / "release.zip"
    if subprocess.run(["git", "archive", "-o", archive, RELEASE], cwd=_HERE).returncode:
        raise SystemExit(f"git has no commit {RELEASE} here: name its source with --release")
    with ZipFile(archive) as files:
        files.extractall(folder)
    return folder


def main() -> None:
    """Print both costs, and their ratio."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", type=Path, help="Its source. By default, git unpacks it.")
    parser.add_argument("-n", type=int, default=12, help="The battles that each fights.")
    asked = parser.parse_args()
    if asked.n < 2:
        parser.error("-n must be at least 2")
    with (
        TemporaryDirectory() as scratch,
        timer(asked.release or _unpacked(Path(scratch))) as release,
        timer(_HERE) as checkout,
    ):
        costs = [(checkout(seed), release(seed)) for seed in range(WARM_UP + asked.n)][WARM_UP:]
    now, then = map(fmean, zip(*costs, strict=True))
    low, _, high = quantiles((ours / theirs for ours, theirs in costs), method="inclusive")
    print(f"One Waterloo: {now:.2f} s of CPU, and {then:.2f} s in the release")
    print(f"{now / then:.2f} times as much (target: at most 1)", end="; ")
    print(f"half of the {asked.n} seeds lie from {low:.2f} to {high:.2f}")


if __name__ == "__main__":
    main()
