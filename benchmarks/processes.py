"""What whole commands cost: the time to start, and a worker's memory on the largest battles.

Run `python -m benchmarks.processes` on an idle machine.
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import battlesim

ROUNDS = 7
BARE = "-c", "import simpy, numpy, shapely, networkx, scipy.sparse.csgraph"
COMMANDS = {("--help",): 0.4, ("run", "village-assault"): 2.0}
"""With the target of each, as a multiple of the bare import."""
BATTLES_A_WORKER = 20


class Cost(NamedTuple):
    """Of one whole command. `megabytes` is the peak of its largest process."""

    seconds: float
    megabytes: float


def cost(*arguments: object) -> Cost:
    """Run Python with these arguments."""
    begun = time.perf_counter()
    with tempfile.TemporaryFile("w+") as said:
        command = [sys.executable, *map(str, arguments)]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=said)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            said.seek(0)
            raise SystemExit(said.read())
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - begun, peak)


def study_cost(*arguments: object) -> Cost:
    """Run `battlesim study`."""
    return cost("-m", "battlesim", "study", *arguments, "--json")


def start_up() -> None:
    """The best of a few rounds, taken in turn, with the byte code that an install would have."""
    compileall.compile_dir(Path(battlesim.__file__).parent, quiet=1)
    lines = [BARE, *(("-m", "battlesim", *command) for command in COMMANDS)]
    rounds = [[cost(*line).seconds for line in lines] for _ in range(ROUNDS)]
    bare, *others = map(min, zip(*rounds, strict=True))
    print(f"a bare import of the libraries: {bare:.2f} s")
    for (command, target), seconds in zip(COMMANDS.items(), others, strict=True):
        print(f"battlesim {' '.join(command)}: {seconds:.2f} s, ", end="")
        print(f"{seconds / bare:.2f} times as long (target: at most {target})")


def worker_memory() -> None:
    """With two workers; the figure is that of the largest process."""
    for name in ("waterloo-1815", "novara-1849"):
        peak = study_cost(name, "-n", 2 * BATTLES_A_WORKER, "--workers", 2).megabytes
        print(f"peak memory of a worker on {name}: {peak:.0f} MB (target: at most 500)")


if __name__ == "__main__":
    start_up()
    worker_memory()
