"""What a brigade costs for a turn, in F: the cost of one bare SimPy wake-up.

    python -m benchmarks.brigade_turn [--only WORDS]

The time is all of `battlesim.run`, set-up included, as a study pays it once it is under way. Each
seed is timed on its first run. Only turns that were played count, and only units that were on the
field in them.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable, Generator, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import simpy

import battlesim
from battlesim.core.measures import TURN
from battlesim.core.records import ForceArrived, StatusChanged
from battlesim.scenario import library
from battlesim.terrain import kernels
from benchmarks.two_lines import write_scenario

DEFAULT = "division-commander"
BATTLES = {10: 80, 100: 8, 1000: 1}
"""For so many brigades, the battles in one round."""
ROUNDS = 5


class Case(NamedTuple):
    """A row of the table. `fight` plays a seed; `turns` counts that battle's brigade-turns."""

    name: str
    target: int | None
    battles: int
    fight: Callable[[int], object]
    turns: Callable[[int], int]


def wake_up() -> float:
    """Seconds for one wake-up, among 100 processes that loop on a timeout."""
    env = simpy.Environment()

    def loop() -> Generator[simpy.Event, None, None]:
        while True:
            yield env.timeout(1)

    for _ in range(100):
        env.process(loop())
    began = time.process_time()
    env.run(until=1000)
    return (time.process_time() - began) / 100_000


def brigade_turns(result: battlesim.Result) -> int:
    """The turns played, summed over units, each from its arrival until it left the field."""
    total = 0
    for record in result.records:
        if isinstance(record, ForceArrived) and record.force in result.units:
            total += result.turns - max(record.t // TURN - 1, 0)
        elif isinstance(record, StatusChanged) and record.status in ("destroyed", "fled"):
            total -= result.turns - record.t // TURN
    return total


def measure(case: Case) -> tuple[float, float]:
    """The median cost in F over the rounds, and F in seconds."""
    for seed in range(case.battles):
        case.fight(ROUNDS * case.battles + seed)
    costs, units = [], []
    for round_ in range(ROUNDS):
        seeds = range(round_ * case.battles, (round_ + 1) * case.battles)
        before, began = wake_up(), time.process_time()
        for seed in seeds:
            case.fight(seed)
        spent = time.process_time() - began
        units.append((before + wake_up()) / 2)
        costs.append(spent / sum(map(case.turns, seeds)) / units[-1])
    return statistics.median(costs), statistics.median(units)


def cases(folder: Path) -> Iterator[Case]:
    """The rows, with their targets."""
    from benchmarks import mesa_battle

    def ours(name: str, target: int, battles: int, scenario: battlesim.Scenario) -> Case:
        fight = partial(battlesim.run, scenario, records=False)
        return Case(
            name, target, battles, fight, lambda seed: brigade_turns(battlesim.run(scenario, seed))
        )

    def lines(brigades: int, doctrine: str, rules: str, target: int) -> Case:
        scenario = battlesim.load(write_scenario(folder, brigades, doctrine)).with_rules(rules)
        return ours(f"{brigades:,}, {doctrine}, {rules}", target, BATTLES[brigades], scenario)

    for brigades in BATTLES:
        yield lines(brigades, "scripted", DEFAULT, 25)
    for brigades in BATTLES:
        yield lines(brigades, "balanced", DEFAULT, 15 if brigades == 10 else 10)
    for rules in library.rulebooks():
        if rules != DEFAULT:
            yield lines(100, "balanced", rules, 20)
    for name in ("waterloo-1815", "novara-1849"):
        yield ours(name, 20, 1, battlesim.load(name))
    for brigades, battles in BATTLES.items():
        toy = partial(mesa_battle.fight, brigades)
        yield Case(f"{brigades:,}, the toy in Mesa", None, 2 * battles, toy, toy)


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="The rows whose names hold these words.")
    only = parser.parse_args().only
    kernels.PATIENCE = 0.0  # Or numba might load in the middle of a round.
    print(f"{'Brigades, doctrine, rulebook':<38}{'F':>7}{'Target':>8}{'F, in µs':>10}")
    costs = {}
    with tempfile.TemporaryDirectory() as folder:
        for case in cases(Path(folder)):
            if only in case.name:
                costs[case.name], unit = measure(case)
                row = f"{case.name:<38}{costs[case.name]:>7.1f}{case.target or '':>8}"
                print(f"{row}{unit * 1e6:>10.2f}", flush=True)
    large, small = (costs.get(f"{size}, balanced, {DEFAULT}") for size in ("1,000", "100"))
    if large and small:
        print(f"1,000 brigades against 100: {large / small:.2f} times (target: at most 1.3)")


if __name__ == "__main__":
    main()
