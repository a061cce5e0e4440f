"""Putting a scenario, its rulebook, its doctrines and the engine together."""

from pathlib import Path

from battlesim.core.errors import InputError
from battlesim.core.result import Result
from battlesim.engine.turn import Battle
from battlesim.scenario import Scenario, load


def run(
    scenario: Scenario | str | Path,
    seed: int = 0,
    rules: str | Path | None = None,
    *,
    records: bool = True,
) -> Result:
    """Fight one battle. The same scenario, rules and seed always give the same result.

    Without `records` the result is the same, but for its empty `records`, and comes sooner.
    """
    if isinstance(seed, bool) or not hasattr(seed, "__index__"):
        raise InputError(f"a seed is a whole number, but got {seed!r}")
    if not isinstance(scenario, Scenario):
        scenario = load(scenario)
    if rules is not None:
        scenario = scenario.with_rules(rules)
    battle = Battle(scenario.setup, scenario.rulebook, scenario.doctrines, int(seed), records)
    return battle.result()
