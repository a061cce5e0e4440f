"""The armies as the engine draws them up, before the first turn."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from battlesim.core.protocols.ground import Going, Ground
from battlesim.core.setup import Setup
from battlesim.core.units import Unit
from battlesim.engine.battle import Battle
from battlesim.scenario.maps.loaded_map import LoadedMap
from battlesim.scenario.scenario import Scenario


class StartingPosition(NamedTuple):
    """Forces that come later stand where they will come on."""

    setup: Setup
    loaded_map: LoadedMap
    ground: Ground
    units: Mapping[str, Unit]
    later: frozenset[str]
    """The forces that are not on the field at the start."""
    going: Callable[[Unit], Going]
    """The ground as a unit finds it under the scenario's rules."""


def starting_position(scenario: Scenario) -> StartingPosition:
    """Frontages, formations and facings are the engine's own."""

    def drawn_up(setup: Setup) -> Battle:
        return Battle(setup, scenario.rulebook, scenario.doctrines, 0, False)

    setup = scenario.setup
    battle = drawn_up(setup)
    armies, field = battle.armies, battle.field
    units = {name: unit for name, unit in armies.units.items() if unit.status != "absent"}
    later = (armies.units.keys() - units.keys()) | {
        name for name, headquarters in armies.headquarters.items() if not headquarters.present
    }
    if later:
        everybody = tuple(replace(force, arrives=None) for force in setup.forces)
        units = drawn_up(replace(setup, forces=everybody)).armies.units | units
    loaded_map = scenario._draft.loaded_map or LoadedMap()
    by_name = {name: units[name] for name in sorted(units)}
    return StartingPosition(
        setup, loaded_map, field.map, by_name, frozenset(later), field.movement.going
    )
