"""How a study scales: its speed with a second worker, and its memory with ten times the battles.

Run `python -m benchmarks.study_scaling` on two idle cores. Times include the start-up.
"""

import tempfile
from pathlib import Path

from benchmarks.processes import study_cost

DELAYS = "--vary", "sides.french.order_delay=0,15,30,60"
SPEED_REPLICATIONS = 1000
ROUNDS = 3

# What a study holds for each battle does not depend on the battle's size, so a short one serves.
SKIRMISH = """\
start: "06:00"
end: "06:20"
sides: {french: {doctrine: scripted}, british: {doctrine: scripted}}
forces:
  French HQ: {side: french, arm: hq, at: [-600, 0]}
  Guard: {parent: French HQ, arm: infantry, men: 2000, at: [-200, 0]}
  British HQ: {side: british, arm: hq, at: [600, 0]}
  Picket: {parent: British HQ, arm: infantry, men: 1500, at: [0, 0]}
orders:
  attack: {to: Guard, do: advance, target: Picket, sent: "06:00"}
"""


def speed() -> None:
    """The best of a few rounds, taken in turn, so that a busy moment falls on neither alone."""
    arguments = "village-assault", *DELAYS, "-n", SPEED_REPLICATIONS, "--workers"
    rounds = [
        [study_cost(*arguments, workers).seconds for workers in (1, 2)] for _ in range(ROUNDS)
    ]
    one, two = map(min, zip(*rounds, strict=True))
    print(f"{4 * SPEED_REPLICATIONS:,} battles: {one:.1f} s with one worker, {two:.1f} s with two")
    print(f"  {one / two:.2f} times as fast (target: at least 1.7)")


def memory() -> None:
    """With two workers and a store."""
    with tempfile.TemporaryDirectory() as folder:
        scenario = Path(folder, "skirmish.yaml")
        scenario.write_text(SKIRMISH)
        small, large = (
            study_cost(
                scenario, *DELAYS, "-n", n // 4, "--workers", 2, "--out", Path(folder, str(n))
            )
            for n in (10_000, 100_000)
        )
    print(f"peak memory: {small.megabytes:.0f} MB at 10,000 battles, ", end="")
    print(f"{large.megabytes:.0f} MB at 100,000")
    print(f"  {large.megabytes / small.megabytes:.2f} times as much (target: at most 1.5)")


if __name__ == "__main__":
    speed()
    memory()
