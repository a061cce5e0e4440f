"""Counting a scenario's troops, and finding when they reached a place."""

from math import dist

from tests.support import records


def under(scenario, name):
    """A force, and all that it commands."""
    forces = scenario.setup.forces
    below = [f for force in forces if force.parent == name for f in under(scenario, force.name)]
    return [next(force for force in forces if force.name == name), *below]


def men(scenario, name):
    return sum(force.men for force in under(scenario, name))


def guns(scenario, name):
    return sum(force.guns for force in under(scenario, name))


def place(scenario, name):
    return next(place.at for place in scenario.setup.places if place.name == name)


def first_near(result, unit, name, metres):
    """When a unit first stood so near a place; None if it never did."""
    [spot] = records(result, "place", place=name)
    moves = records(result, "move", unit=unit)
    return next((m.t for m in moves if dist((m.x, m.y), (spot.x, spot.y)) <= metres), None)
