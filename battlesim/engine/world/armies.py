"""The registry of a battle's forces: each unit and headquarters by name, and who is under whom."""

from collections.abc import Iterator
from math import dist

from battlesim.core.dice import Dice
from battlesim.core.measures import Point
from battlesim.core.setup import Force, Sector, Setup
from battlesim.core.units import Headquarters, Intent, Unit
from battlesim.core.words import OBEYING, branch_of
from battlesim.engine import constants

_FIRST_LINE = 2 / 3  # The share of a command that stands in its front.


class Armies:
    """Every force, arrived or not. Lists are in an order diced at the start, never by name."""

    def __init__(self, setup: Setup, dice: Dice) -> None:
        by_lot = sorted(setup.forces, key=lambda force: dice.uniform(force.name, "lot"))
        self.forces = {force.name: force for force in by_lot}
        self.headquarters: dict[str, Headquarters] = {}
        """Each comes after its superiors."""
        self.units: dict[str, Unit] = {}
        self.subordinates: dict[str, list[str]] = {name: [] for name in self.forces}
        self.units_of: dict[str, dict[str, int]] = {name: {} for name in self.forces}
        """For each force, its units at any depth, with their men at the start."""
        self.fronts = dict.fromkeys(self.forces, 0.0)
        """The metres that each force needs in line."""
        self.sectors: dict[str, list[Sector]] = {}
        """Those that bound each force: its own, and its superiors'."""
        for force in by_lot:
            self._create(force)
        for force in by_lot:
            self._link(force)

    def _create(self, force: Force) -> None:
        if force.name in self.headquarters:
            return
        if force.parent is not None:
            self._create(self.forces[force.parent])
        above = self.headquarters.get(force.parent or "")
        if force.arm == "hq":
            self.headquarters[force.name] = Headquarters(
                force.name, force.side, force.leader, *force.at, above, present=False
            )
            return
        assert above is not None
        self.units[force.name] = Unit(
            force.name, force.side, force.arm, branch_of(force.arm), above,
            force.men, force.men, *force.at, force.guns, force.horse, force.traits,
            force.quality, force.leader, status="absent",
            intent=Intent("hold", formation=force.formation),
            cartridges=constants.CARTRIDGES, shot=constants.SHOT,
            effectiveness=force.effectiveness,
        )  # fmt: skip

    def _link(self, force: Force) -> None:
        name = force.name
        chain = (self.forces[each] for each in (name, *self.superiors(name)))
        self.sectors[name] = [each.sector for each in chain if each.sector is not None]
        if force.parent is not None:
            self.subordinates[force.parent].append(name)
            if name in self.headquarters:
                self.headquarters[force.parent].subordinates += (self.headquarters[name],)
        if name in self.units:
            front = self.fronts[name] = self.units[name].frontage_in("line")
            self.units_of[name][name] = force.men
            for superior in self.superiors(name):
                self.units_of[superior][name] = force.men
                self.fronts[superior] += front * _FIRST_LINE

    def superiors(self, name: str) -> Iterator[str]:
        """A force's headquarters, and his, up to the top."""
        superior = self.forces[name].parent
        while superior is not None:
            yield superior
            superior = self.forces[superior].parent

    def allies(self, name: str) -> list[str]:
        """The other top headquarters of its side, if this is a top headquarters."""
        own = self.headquarters[name]
        tops = (other for other in self.headquarters.values() if other.parent is None)
        if own.parent is not None:
            return []
        return [other.name for other in tops if other.side == own.side and other is not own]

    def at(self, name: str) -> Point:
        """Where a unit or a headquarters really is."""
        force = self.units.get(name) or self.headquarters[name]
        return force.x, force.y

    # For an order that names a whole command where one unit is meant

    def leading_unit(self, force: str, near: Point, but: Unit | None = None) -> Unit | None:
        """The unit of `force` that stands nearest to a point, guns last."""
        units = self._fit_units(force, but)
        return min(units, key=lambda u: (u.branch == "guns", dist(u.at, near)), default=None)

    def rearmost_unit(self, force: str, goal: Point, but: Unit) -> Unit | None:
        """The unit of `force` that has farthest to go."""
        return max(self._fit_units(force, but), key=lambda unit: dist(unit.at, goal), default=None)

    def _fit_units(self, force: str, but: Unit | None) -> list[Unit]:
        units = [self.units[name] for name in self.units_of[force] if self.units[name] is not but]
        return [unit for unit in units if unit.status in OBEYING] or units
