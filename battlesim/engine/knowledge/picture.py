"""Drawing a commander's picture from his beliefs. Of the true state it reads only what he knew
before the battle, and the weather."""

from collections.abc import Mapping, Sequence
from statistics import median_low
from typing import NamedTuple

from battlesim.core.measures import Point, nearest
from battlesim.core.orders import Order, Task
from battlesim.core.protocols.forecast import Forecast
from battlesim.core.protocols.picture import Hold, Picture, Sighting, Weapons
from battlesim.core.words import OBEYING
from battlesim.engine.knowledge.awaited import AwaitedOrders
from battlesim.engine.knowledge.beliefs import Beliefs, Directive
from battlesim.engine.knowledge.bridges import KnownBridges
from battlesim.engine.knowledge.foresight import Foresight, Ties
from battlesim.engine.knowledge.returns import Muster, entry_of, last_order
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield

_MAIN_BODY = 2 / 3  # Ours: of an army's men.


class Lore(NamedTuple):
    """What every general of a side knows of war under the rules in use."""

    weapons: Weapons
    forecast: Forecast
    pace: float
    """The metres that most of its troops march in a turn, across country in fair weather."""


class PictureMaker:
    """Draws the pictures of one commander.

    `orders_known` has the last order that he knows each force below him to have been sent.
    """

    def __init__(
        self,
        name: str,
        field: Battlefield,
        armies: Armies,
        foresight: Foresight,
        ties: Ties,
        beliefs: Beliefs,
        orders_known: Mapping[str, Directive],
        lore: Lore,
    ) -> None:
        self._force = armies.forces[name]
        self._headquarters = armies.headquarters[name]
        self._field = field
        self._foresight = foresight
        self._ties = ties
        self._beliefs = beliefs
        self._sent = orders_known
        self._lore = lore
        self._bridges = KnownBridges(field, beliefs, armies.forces[name].side)
        self._units_of = armies.units_of
        self._sector = next(iter(armies.sectors[name]), None)
        self._awaited = AwaitedOrders(foresight, beliefs, armies.units_of)
        self._chiefs = [name, *armies.superiors(name)]
        self._subordinates = [
            entry_of(below, armies, lore.forecast, deep=self._force.parent is None)
            for below in armies.subordinates[name]
            if armies.units_of[below]
        ]
        self._may_quit = any(
            side.name == self._force.side and side.break_point < 1 for side in field.setup.sides
        )
        own, army = (sum(armies.units_of[each].values()) for each in (name, self._chiefs[-1]))
        self._has_main_body = own > _MAIN_BODY * army
        first, *above = (armies.forces[each].arrives for each in self._chiefs)
        came_on = first is not None and first.t > 0 and first not in above
        below = (each for each in armies.forces if name in armies.superiors(each))
        self._came_with = [*self._chiefs, *below] if came_on else []
        self._allies = [
            (unit, armies.units[unit].branch, armies.forces[unit].guns)
            for ally in armies.allies(name)
            for unit in armies.units_of[ally]
        ]

    def picture(
        self,
        mission: Directive | None,
        unwritten: Sequence[Order],
        staff_time: int,
        is_waiting: bool,
        passing: Directive | None = None,
    ) -> Picture:
        """What he has to go on, as he decides or as he is `passing` an order down.

        `unwritten` are his own conditional orders, and he `is_waiting` if he or a superior awaits
        a binding one.
        """
        field, beliefs, force, own = self._field, self._beliefs, self._force, self._headquarters
        at, now, depots = (own.x, own.y), field.now, field.depots[own.side]
        lore, foresight, chiefs, sky = self._lore, self._foresight, self._chiefs, field.sky
        muster = Muster(
            chiefs, now, beliefs, lore.forecast, self._sent,
            foresight, self._ties, self._awaited, unwritten, mission, passing,
        )  # fmt: skip
        hold: Hold = "binding" if is_waiting and not passing else self.hold_on(own.name, mission)
        earmarks: list[Order] = []
        for chief in chiefs:
            earmarks += foresight.to_come.get(chief, ())
        task = mission.order.task if mission else None
        if field.altered_at:
            self._bridges.look(at)
        # By position: so many keywords are slow to match.
        return Picture(
            now, own.name, own.side, own.leader, at, own.parent is None,
            nearest(depots, at) if depots else force.at,
            foresight.ends, sky.is_dark(now), sky.nightfall(now), staff_time,
            0 if force.staff.instant_messages else force.staff.order_delay,
            field.map, self._bridges.broken, lore.weapons,
            task, hold, muster.expects(earmarks), muster.of(self._subordinates),
            tuple(beliefs.enemies.values()), self._allies_known() if self._allies else (),
            tuple(beliefs.holdings.values()), field.setup.victory.needs_all,
            beliefs.gunfire, tuple(beliefs.intercepts), lore.forecast, lore.pace * sky.pace(now),
            self._awaited.by_chiefs(chiefs, mission, now), self._sector,
            self._quarries(task, at) if task else {}, self._may_quit, self._has_main_body,
            self._bridges.pontoons,
            bool(self._came_with) and foresight.not_in_hand.keys().isdisjoint(self._came_with),
        )  # fmt: skip

    def _allies_known(self) -> tuple[Sighting, ...]:
        friends, known = self._beliefs.friends, []
        for name, branch, guns in self._allies:
            state = friends.get(name)
            if state is not None and state.status in OBEYING:
                ally = Sighting(
                    name, branch, state.men, guns, state.x, state.y,
                    state.status, state.seen, state.retreating,
                )  # fmt: skip
                known.append(ally)
        return tuple(known)

    def _quarries(self, task: Task, at: Point) -> dict[str, Point]:
        enemies, found = self._beliefs.enemies, {}
        for step in task.steps():
            if isinstance(name := step.target, str):
                known = [enemies[unit].at for unit in self._units_of[name] if unit in enemies]
                if known:
                    found[name] = nearest(known, at)
        return found

    def hold_on(
        self, force: str, mission: Directive | None, passing: Directive | None = None
    ) -> Hold:
        """How far the scenario's orders to a force, or to himself, tie his hands."""
        known = last_order(self._sent, self._beliefs, force)
        hold = self._ties.hold_on(force, known, mission, passing)
        if force != self._force.name or hold == "binding" or (passing and passing.serves):
            return hold
        return "written" if mission and mission.serves else "free"


def lore_of(side: str, armies: Armies, field: Battlefield) -> Lore:
    """From the side's troops as they are at the start."""
    tactics = field.tactics
    units = [unit for unit in armies.units.values() if unit.side == side]
    muskets = [tactics.reach(u) for u in units if u.branch == "foot" and not u.guns]
    guns = [tactics.reach(u) for u in units if u.branch == "guns"]
    marchers = [u for u in units if u.branch == "foot"] or [u for u in units if u.branch == "horse"]
    return Lore(
        Weapons(median_low(muskets or [0.0]), median_low(guns or [0.0]), tactics.forms_square),
        getattr(tactics, "forecast", None) or Forecast(),
        median_low([field.full_move(unit, "column") for unit in marchers or units] or [0.0]),
    )
