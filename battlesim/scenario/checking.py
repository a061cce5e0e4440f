"""All that `check` looks for, beyond the errors that stop a scenario from loading."""

from collections.abc import Container, Sequence

from battlesim.core.errors import InputError, Problem
from battlesim.scenario.scenario import Scenario


def warnings_of(scenario: Scenario) -> list[str]:
    """Its own warnings, and those that only the compiled ground shows."""
    if not scenario.setup.map.features and scenario.setup.map.elevation is None:
        return list(scenario.warnings)
    from battlesim.scenario.start.ground_warnings import ground_warnings

    return [*scenario.warnings, *ground_warnings(scenario)]


def variant_findings(
    scenario: Scenario, name: str, said: Container[str]
) -> Sequence[Problem | str]:
    """A variant's errors; or else, as text, its warnings that have not been `said`."""
    where = f" (in variant {name})"
    try:
        warnings = warnings_of(scenario.with_variant(name))
    except InputError as error:
        return [Problem(p.cause + where, p.source, p.line) for p in error.problems]
    return [warning + where for warning in warnings if warning not in said]
