"""`battlesim check`: is this scenario sound, and what is in it?"""

from collections import Counter
from typing import TYPE_CHECKING, Any

from battlesim.cli.options import (
    JsonOption,
    PluginOption,
    RulesOption,
    ScenarioArgument,
    SetOption,
    VariantOption,
    load_plugins,
    print_json,
    scenario_from,
    warn,
)
from battlesim.core.errors import InputError, Problem
from battlesim.core.measures import clock

if TYPE_CHECKING:
    from battlesim.scenario import Scenario


def check(
    scenario: ScenarioArgument,
    rules: RulesOption = None,
    variant: VariantOption = None,
    sets: SetOption = None,
    plugin: PluginOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check a scenario and all its variants, and say what is in it."""
    load_plugins(plugin)
    checked = scenario_from(scenario, rules, variant, sets)
    # Variants come before any other change, so each is tried on the file as it is written.
    as_written = scenario_from(scenario, None, None, None) if rules or variant or sets else checked
    warnings = list(checked.warnings)
    warnings += _try_variants(as_written, skip={*as_written.warnings, *warnings})
    for warning in warnings:
        warn(warning)
    contents = _contents(checked)
    if as_json:
        print_json({**contents, "warnings": warnings})
    else:
        print("\n".join(_account(checked, contents, len(warnings))))


def _try_variants(scenario: "Scenario", skip: set[str]) -> list[str]:
    """The warnings that variants add. Raises all their errors together."""
    warnings: list[str] = []
    problems: list[Problem] = []
    for name in scenario.variants:
        try:
            added = scenario.with_variant(name).warnings
            warnings += [
                f"{warning} (in variant {name})" for warning in added if warning not in skip
            ]
        except InputError as error:
            problems += [
                Problem(f"{p.cause} (in variant {name})", p.source, p.line) for p in error.problems
            ]
    if problems:
        raise InputError(*problems)
    return warnings


def _contents(scenario: "Scenario") -> dict[str, Any]:
    from battlesim.terrain import road_km

    setup = scenario.setup
    return {
        "units": sum(force.arm != "hq" for force in setup.forces),
        "men": {s.name: sum(f.men for f in setup.forces if f.side == s.name) for s in setup.sides},
        "road_km": round(road_km(setup.map), 3),
        "features": dict(Counter(feature.kind for feature in setup.map.features)),
    }


def _account(scenario: "Scenario", contents: dict[str, Any], warnings: int) -> list[str]:
    setup = scenario.setup
    hours = f"{clock(setup.start, 0)} to {clock(setup.start, setup.duration)}"
    rows = [("Time", f"{setup.date}, {hours}" if setup.date else hours)]
    rows.append(("Rules", scenario.rulebook.name))
    for side, men in contents["men"].items():
        units = [f for f in setup.forces if f.side == side and f.arm != "hq"]
        guns = _count(sum(unit.guns for unit in units), "gun")
        rows.append((side, f"{men:,} men and {guns} in {_count(len(units), 'unit')}"))
    drawn = ", ".join(f"{count:,} {kind}" for kind, count in contents["features"].items())
    rows += [
        ("Map", f"{drawn}; {contents['road_km']:,.1f} km of road" if drawn else "open plain"),
        ("Orders", f"{len(setup.orders)}, {sum(o.carried for o in setup.orders)} by courier"),
        ("Objectives", ", ".join(objective.name for objective in setup.objectives) or "none"),
        ("Variants", ", ".join(scenario.variants) or "none"),
    ]
    width = max(len(label) for label, _ in rows)
    verdict = f"No errors, {_count(warnings, 'warning')}." if warnings else "No problems found."
    return [setup.name, *(f"  {label:{width}}  {text}" for label, text in rows), verdict]


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"
