"""`battlesim check`: is this scenario sound, and what is in it?"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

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
from battlesim.core.wording import count

if TYPE_CHECKING:
    from battlesim.scenario import Scenario


def check(
    scenario: ScenarioArgument,
    rules: RulesOption = None,
    variant: VariantOption = None,
    sets: SetOption = None,
    plugin: PluginOption = None,
    picture: Annotated[
        Path | None, typer.Option("--map", metavar="OUT.png", help="Draw the starting position.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Check a scenario and all its variants, and say what is in it."""
    from battlesim.cli import guard
    from battlesim.report.outputs import PICTURE
    from battlesim.scenario.checking import warnings_of

    guard.check_outputs((PICTURE, picture))
    with guard.recording_inputs() as inputs:
        load_plugins(plugin)
        checked = scenario_from(scenario, rules, variant, sets)
        # Variants come before any other change, so each is tried on the file as it is written.
        is_changed = rules or variant or sets
        as_written = scenario_from(scenario, None, None, None) if is_changed else checked
        warnings = warnings_of(checked)
        added, problems = _try_variants(as_written, warnings, is_checked=as_written is checked)
    inputs.protect([picture])
    warnings += added
    for warning in warnings:
        warn(warning)
    if problems:
        raise InputError(*problems)
    if picture is not None:
        from battlesim.report.printed_map.start import write_start_map

        write_start_map(checked, picture)
    contents = _contents(checked)
    if as_json:
        print_json({**contents, "warnings": warnings})
    else:
        print("\n".join(_account(checked, contents, len(warnings))))


def _try_variants(
    scenario: "Scenario", said: list[str], is_checked: bool
) -> tuple[list[str], list[Problem]]:
    """The warnings that variants add to the scenario's own and those `said`, and their errors."""
    from battlesim.scenario.checking import variant_findings, warnings_of

    skip = {*said, *(() if is_checked or not scenario.variants else warnings_of(scenario))}
    found = [each for name in scenario.variants for each in variant_findings(scenario, name, skip)]
    return [w for w in found if isinstance(w, str)], [p for p in found if isinstance(p, Problem)]


def _contents(scenario: "Scenario") -> dict[str, Any]:
    from battlesim.terrain import road_km

    setup = scenario.setup
    contents = {
        "units": sum(force.arm != "hq" for force in setup.forces),
        "men": setup.men,
        "road_km": round(road_km(setup.map), 3),
        "features": dict(Counter(feature.kind for feature in setup.map.features)),
    }
    if contents["road_km"]:
        from battlesim.cli.check_roads import road_facts

        contents["roads"] = road_facts(setup)
    return contents


def _account(scenario: "Scenario", contents: dict[str, Any], warnings: int) -> list[str]:
    setup = scenario.setup
    hours = f"{clock(setup.start, 0)} to {clock(setup.start, setup.duration)}"
    rows = [("Time", f"{setup.date}, {hours}" if setup.date else hours)]
    rows.append(("Rules", scenario.rulebook.name))
    for side, men in contents["men"].items():
        units = [f for f in setup.forces if f.side == side and f.arm != "hq"]
        guns = count(sum(unit.guns for unit in units), "gun")
        rows.append((side, f"{men:,} men and {guns} in {count(len(units), 'unit')}"))
    drawn = ", ".join(f"{n:,} {kind}" for kind, n in contents["features"].items())
    rows.append(
        ("Map", f"{drawn}; {contents['road_km']:,.1f} km of road" if drawn else "open plain")
    )
    if "roads" in contents:
        from battlesim.cli.check_roads import road_rows

        rows += road_rows(contents["roads"])
    if (elevation := setup.map.elevation) is not None:
        known = elevation.metres[elevation.metres == elevation.metres]  # Gaps are NaN.
        rows.append(("Heights", f"{known.min():,.0f} to {known.max():,.0f} m"))
    rows += [
        ("Orders", f"{len(setup.orders)}, {sum(o.carried for o in setup.orders)} by courier"),
        ("Objectives", ", ".join(objective.name for objective in setup.objectives) or "none"),
        ("Variants", ", ".join(scenario.variants) or "none"),
    ]
    width = max(len(label) for label, _ in rows)
    verdict = f"No errors, {count(warnings, 'warning')}." if warnings else "No problems found."
    return [setup.name, *(f"  {label:{width}}  {text}" for label, text in rows), verdict]
