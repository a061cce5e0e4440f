"""Mustering the two armies from the scenario, and finding any force by its name."""

from collections.abc import Iterable, Mapping
from math import dist

from battlesim.core.measures import TURN, Point, direction, heading
from battlesim.core.orders import Order, Place
from battlesim.core.protocols.picture import Holding
from battlesim.core.protocols.systems import Section
from battlesim.core.records import ForceArrived, ForceListed
from battlesim.core.result import LedgerEntry
from battlesim.core.setup import Force
from battlesim.core.units import Headquarters, Intent, Unit
from battlesim.core.words import OBEYING, Formation, branch_of
from battlesim.engine import constants
from battlesim.engine.command.brigade import Brigade
from battlesim.engine.command.commander import Commander
from battlesim.engine.command.correspondent import Correspondent
from battlesim.engine.command.post import Post
from battlesim.engine.command.written_orders import Script
from battlesim.engine.knowledge.beliefs import Beliefs
from battlesim.engine.knowledge.picture import forget_muster
from battlesim.engine.knowledge.sight import Eyes
from battlesim.engine.phases.sighting import Lookout
from battlesim.engine.plugin_checks import doctrine_of
from battlesim.engine.world.battlefield import Battlefield

_FIRST_LINE = 2 / 3  # The share of a command that stands in its front.


class Armies:
    """Every force of one battle. Lists are in an order diced at the start, never by name."""

    def __init__(self, field: Battlefield, doctrines: Mapping[str, Section]) -> None:
        setup = field.setup
        self.field = field
        self.ledger: list[LedgerEntry] = []
        self.post = Post(field)
        self.script = Script(self)
        self.holdings_at_start = [
            Holding(objective.name, objective.at, objective.points, objective.held_by, 0)
            for objective in sorted(
                setup.objectives, key=lambda o: field.dice.uniform(o.name, "objective lot")
            )
        ]
        self.depots = {side.name: [place.at for place in side.supply] for side in setup.sides}
        self.commanders: dict[str, Commander] = {}
        self.brigades: dict[str, Brigade] = {}
        self.units: dict[str, Unit] = {}
        self.units_of: dict[str, dict[str, int]] = {force.name: {} for force in setup.forces}
        """For each force, its units with their men at the start."""
        self.fronts: dict[str, float] = dict.fromkeys(self.units_of, 0.0)
        self.changed_hands: set[str] = set()
        # Who needs attention in this turn's phases.
        self.reordered: list[Brigade] = []
        self.with_news: list[Brigade] = []
        self.watching: dict[Brigade, None] = {}

        forces = sorted(setup.forces, key=lambda force: field.dice.uniform(force.name, "lot"))
        by_name = {force.name: force for force in forces}
        for force in forces:
            self._raise(force, by_name, doctrines)
        self._link(forces)
        self.expect(setup.orders, setup.duration)
        self.eyes = Eyes(self)
        self.lookout = Lookout(self)
        self._absent = [self[force.name] for force in forces]
        self._absent.sort(key=lambda force: sum(1 for _ in force.superiors()))
        self._bring_on([force for force in self._absent if self._there_at_the_start(force)])
        self._brief()

    def __getitem__(self, name: str) -> Correspondent:
        return self.brigades.get(name) or self.commanders[name]

    def _raise(
        self, force: Force, forces: Mapping[str, Force], doctrines: Mapping[str, Section]
    ) -> None:
        if force.name in self.commanders:
            return
        if force.parent is not None:
            self._raise(forces[force.parent], forces, doctrines)
        parent = self.commanders.get(force.parent or "")
        if force.arm == "hq":
            above = parent.headquarters if parent else None
            headquarters = Headquarters(
                force.name, force.side, force.leader, *force.at, above, present=False
            )
            doctrine = doctrine_of(doctrines[force.staff.doctrine], force, forces)
            self.commanders[force.name] = Commander(self, force, parent, headquarters, doctrine)
        else:
            assert parent is not None
            unit = self.units[force.name] = Unit(
                force.name, force.side, force.arm, branch_of(force.arm), parent.headquarters,
                force.men, force.men, *force.at, force.guns, force.horse, force.traits,
                force.quality, force.leader, status="absent",
                intent=Intent("hold", formation=force.formation),
                cartridges=constants.CARTRIDGES, shot=constants.SHOT,
            )  # fmt: skip
            self.brigades[force.name] = Brigade(self, force, parent, unit)

    def _link(self, forces: list[Force]) -> None:
        field = self.field
        for force in forces:
            member = self[force.name]
            if member.parent is not None:
                member.parent.subordinates.append(member)
            if isinstance(member, Brigade):
                front = self.fronts[force.name] = member.unit.frontage_in("line")
                self.units_of[force.name][force.name] = force.men
                for superior in member.superiors():
                    superior.brigades.append(member)
                    self.units_of[superior.name][force.name] = force.men
                    self.fronts[superior.name] += front * _FIRST_LINE
            elif isinstance(member, Commander) and member.parent is not None:
                member.parent.headquarters.subordinates.append(member.headquarters)
        tops = [commander for commander in self.commanders.values() if commander.parent is None]
        for top in tops:
            top.allies = [ally for ally in tops if ally.side == top.side and ally is not top]
        for order in field.setup.orders:
            sender = self[order.sender]
            if order.when is not None and sender.beliefs is None:
                sender.beliefs = Beliefs(sender.side, self.holdings_at_start)
        for force in field.setup.forces if field.listening else ():
            field.record(
                ForceListed(
                    field.now, force.name, force.side, force.parent, force.arm,
                    force.men, force.guns, force.quality, force.leader,
                )
            )  # fmt: skip

    def expect(self, orders: Iterable[Order], ends: int) -> None:
        """Say which written orders commanders know to be coming, and when they think it ends."""
        self.ends = ends
        self.to_come: dict[str, list[Order]] = {}
        for name in self.units_of:
            self[name].bound = False
        for commander in self.commanders.values():
            commander.awaited_orders = 0
            forget_muster(commander)
        for order in orders:
            if order.to not in self.units_of:
                continue
            recipient = self[order.to]
            recipient.bound |= order.binding
            if isinstance(recipient, Commander) and order.name not in recipient.receipts:
                recipient.awaited_orders += order.binding
            if not order.standing:
                self.to_come.setdefault(order.to, []).append(order)

    def _brief(self) -> None:
        """At the start every commander knows where his own troops are."""
        for commander in self.commanders.values():
            for member in (*commander.commands(), *commander.brigades):
                commander.beliefs.friends[member.name] = member.state()

    # Arrivals

    def _there_at_the_start(self, member: Correspondent) -> bool:
        arrivals = (force.force.arrives for force in (member, *member.superiors()))
        return all(a is None or (a.t <= 0 and a.chance >= 1) for a in arrivals)

    def arrive(self) -> bool:
        """Bring on the reinforcements that are due. False if there are none."""
        field = self.field
        due: list[Correspondent] = []
        for member in self._absent:
            parent, arrival = member.parent, member.force.arrives
            if parent is not None and not parent.headquarters.present and parent not in due:
                continue
            if arrival is None or (
                field.now >= arrival.t and field.dice.chance(member.name, "arrival", arrival.chance)
            ):
                due.append(member)
        if due:
            self._bring_on(due)
            for member in due:
                if isinstance(member, Brigade):
                    member.has_news("arrived")
                    member.came_on = _hour_of(member, field.now)
        return bool(due)

    def _bring_on(self, members: list[Correspondent]) -> None:
        field, coming = self.field, set(members)
        self._absent = [member for member in self._absent if member not in coming]
        brigades = [member for member in members if isinstance(member, Brigade)]
        standing = {order.to: order.task for order in field.setup.orders if order.standing}
        for member in members:
            if field.listening:
                field.record(ForceArrived(field.now, member.name, *member.at))
            if isinstance(member, Commander):
                field.enter_headquarters(member.headquarters)
                member.wake()
        for brigade in brigades:
            unit, task = brigade.unit, standing.get(brigade.name)
            do = task.do if task and not task.start else "hold"
            unit.status = "steady"
            unit.formation = brigade.force.formation or _called_for(unit, do)
            if field.now > 0:
                # Until its hour it stays as it is, and does not deploy.
                unit.intent = Intent("hold", formation=unit.formation)
            field.enter(unit)
            if brigade.directive is not None:
                brigade.rouse()
        self.eyes.open()
        threats = {
            unit: threat
            for side in field.sides
            for unit, threat in zip(field.units(side), self.eyes.find_threats(side), strict=True)
        }
        for brigade in brigades:
            unit, task = brigade.unit, standing.get(brigade.name)
            goal = task.target.at if task and isinstance(task.target, Place) else None
            unit.fx, unit.fy = self._facing(brigade, threats[unit], goal)
            field.record_position(unit)

    def _facing(self, brigade: Brigade, enemy: Unit | None, goal: Point | None) -> Point:
        """Toward the nearest enemy in sight; failing that its goal, or else the nearest of all."""
        unit = brigade.unit
        if brigade.force.facing is not None:
            return heading(brigade.force.facing)
        if enemy is not None:
            return direction(unit.at, enemy.at, (0.0, 1.0))
        if goal is None or dist(goal, unit.at) < constants.STANDS_ON_METRES:
            foes = self.field.foes[unit.side]
            near = [e for e in foes.around(*unit.at, 6000) if dist(e.at, unit.at) <= 6000]
            nearest = min(near or foes.units, key=lambda e: dist(e.at, unit.at), default=None)
            goal = unit.at if nearest is None else nearest.at
        return direction(unit.at, goal, (0.0, 1.0))

    # Naming a whole command where one unit is meant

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


def _hour_of(brigade: Brigade, now: int) -> int:
    """When, in the turn that ends now, a reinforcement came on: it has the rest of it to march."""
    arrivals = (force.force.arrives for force in (brigade, *brigade.superiors()))
    due = max((arrival.t for arrival in arrivals if arrival is not None), default=now)
    return due if due > now - TURN else now


def _called_for(unit: Unit, do: str) -> Formation:
    if do == "march" or (unit.branch == "guns" and do in ("advance", "support", "withdraw")):
        return "march_column"
    if unit.branch == "guns":
        return "line"
    return "open_order" if do == "screen" else "column" if do in ("advance", "support") else "line"
