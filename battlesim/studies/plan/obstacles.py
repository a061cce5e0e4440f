"""The warnings about the ground that `battlesim check` gives, for every arm of a study."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace

from battlesim.inputs.entries import dotted
from battlesim.scenario import Scenario
from battlesim.studies.plan.arms import Plan

_MOST_WARNINGS = 10


def with_ground_warnings(plan: Plan, scenario_of: Callable[[int], Scenario]) -> Plan:
    """The plan, warning first of stranded forces and of goals that cannot be reached."""
    checked: set[Hashable] = set()
    found: dict[str, str] = {}
    for number, arm in enumerate(plan.arms):
        if arm.point is not None or len(found) > _MOST_WARNINGS:
            continue
        scenario = scenario_of(number)
        if scenario.setup.map.features and (layout := _layout(scenario)) not in checked:
            checked.add(layout)
            for warning in _warnings(scenario):
                found.setdefault(warning, f" (in the arm {arm.name!r})" if number else "")
    warnings = [warning + where for warning, where in found.items()]
    if len(warnings) > _MOST_WARNINGS:
        warnings[_MOST_WARNINGS:] = ["and more about the ground, which `battlesim check` lists"]
    return replace(plan, warnings=(*warnings, *plan.warnings))


def _layout(scenario: Scenario) -> Hashable:
    """What decides who can get where. Most arms share it, and the search is slow."""
    setup = scenario.setup
    return (
        setup.map.digest,
        setup.objectives,
        tuple((force.name, force.parent, force.arm, force.at) for force in setup.forces),
        tuple((order.name, order.to, order.task) for order in setup.orders),
        repr(scenario.rulebook.movement),
    )


def _warnings(scenario: Scenario) -> list[str]:
    from battlesim.scenario.start.ground_warnings import ground_problems  # It is heavy.

    with suppress(Exception):  # A plug-in that fails here fails in the battles, which report it.
        return [
            f"{dotted(keys)}: {why}" if keys else why for keys, why in ground_problems(scenario)
        ]
    return []
