"""The index of fronts gives what a look at every unit would."""

from math import dist
from random import Random

import pytest

from battlesim.core.measures import heading
from battlesim.core.units import Headquarters, Unit, gap
from battlesim.terrain.fronts import Fronts


def place(fronts, unit):
    unit.dress()
    fronts.place(unit, *unit.at, unit.fx, unit.fy, unit.frontage / 2, unit.berth)


@pytest.mark.parametrize("manner", ["plain", "compiled"])
def test_it_finds_those_in_range_as_they_come_move_and_go(running, manner):
    getattr(running, manner)()
    chance, fronts, units = Random(1), Fronts(), []
    headquarters = Headquarters("HQ", "blue", "average", 0, 0)
    for number in range(60):
        men = chance.randrange(200, 6000)
        units.append(Unit(str(number), "blue", "infantry", "foot", headquarters, men, men, 0, 0))
        for unit in (units[-1], chance.choice(units)):
            unit.x, unit.y = chance.uniform(-1500, 1500), chance.uniform(-1500, 1500)
            unit.fx, unit.fy = heading(chance.uniform(0, 360))
            unit.formation = chance.choice(["line", "column"])
            place(fronts, unit)
        if number % 7 == 6:
            fronts.remove(units.pop(chance.randrange(len(units))))

    for one in units:
        gaps = [(gap(one, other), other) for other in units if other is not one]
        near = sorted((each for each in gaps if each[0] <= 600), key=lambda each: each[0])
        assert near
        assert fronts.near(*one.at, one.fx, one.fy, one.frontage / 2, 600, one) == near
        around = [other for other in units if dist(other.at, one.at) <= 400 + other.berth]
        assert fronts.around(*one.at, 400) == around
