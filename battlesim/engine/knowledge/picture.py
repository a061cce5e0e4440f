"""Drawing a commander's picture from his beliefs. Of the true state it reads only what he knew
before the battle, and the weather."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from math import dist
from statistics import median_low
from typing import NamedTuple, cast

from battlesim.core.measures import Point, nearest
from battlesim.core.orders import Order, Task
from battlesim.core.protocols.forecast import Forecast
from battlesim.core.protocols.ground import Crossing
from battlesim.core.protocols.picture import Hold, Picture, Sighting, Weapons
from battlesim.core.setup import Force
from battlesim.core.words import OBEYING, Arm, branch_of
from battlesim.engine import constants
from battlesim.engine.knowledge.awaited import AwaitedOrders
from battlesim.engine.knowledge.beliefs import Beliefs, Directive
from battlesim.engine.knowledge.foresight import Foresight, Ties
from battlesim.engine.knowledge.returns import WRITTEN, Muster, entry_of, last_order
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield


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
        self._allies = [
            armies.forces[unit] for ally in armies.allies(name) for unit in armies.units_of[ally]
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
        lore, to_come = self._lore, self._foresight.to_come
        returns = Muster(
            self._chiefs, now, beliefs, lore.forecast, self._sent,
            to_come, unwritten, self._awaited, partial(self._hold_on, mission, passing),
        )  # fmt: skip
        earmarks = [order for chief in self._chiefs for order in to_come.get(chief, ())]
        return Picture(
            now=now,
            name=own.name,
            side=own.side,
            leader=own.leader,
            at=at,
            is_top=own.parent is None,
            home=nearest(depots, at) if depots else force.at,
            ends=self._foresight.ends,
            dark=field.sky.is_dark(now),
            nightfall=field.sky.nightfall(now),
            staff_time=staff_time,
            order_delay=0 if force.staff.instant_messages else force.staff.order_delay,
            ground=field.map,
            broken=_broken_near(field, at) if field.closed else (),
            weapons=lore.weapons,
            mission=mission and mission.order.task,
            hold="binding" if is_waiting and not passing else self.hold_on(own.name, mission),
            earmarked=returns.expects(earmarks),
            subordinates=list(map(returns.of, self._subordinates)),
            enemies=tuple(beliefs.enemies.values()),
            allies=tuple(_allies(self._allies, beliefs)) if self._allies else (),
            objectives=tuple(beliefs.holdings.values()),
            needs_all=field.setup.victory.needs_all,
            gunfire=beliefs.gunfire,
            intercepts=tuple(beliefs.intercepts),
            forecast=lore.forecast,
            pace=lore.pace * field.sky.pace(now),
            awaited=self._awaited.by_chiefs(self._chiefs, mission, now),
            sector=self._sector,
            quarries=self._quarries(mission.order.task, at) if mission else {},
            may_quit=self._may_quit,
        )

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
        return self._hold_on(mission, passing, force, last_order(self._sent, self._beliefs, force))

    def _hold_on(
        self,
        mission: Directive | None,
        passing: Directive | None,
        force: str,
        known: Directive | None,
    ) -> Hold:
        serving = mission and mission.serves
        written = known is not None and known.origin in WRITTEN
        if passing is not None and passing.serves is not None:
            # He is carrying out a written order, which gives way only to one written no earlier.
            return "binding" if known and written and known.rank[0] >= passing.rank[0] else "free"
        self._ties.note(force, known)
        if force in self._foresight.binding and self._ties.binding_on(force):
            return "binding"
        if force == self._force.name:
            return "written" if serving else "free"
        # A share of a written order stands for as long as he is under that order himself.
        return "written" if written or (known and serving and known.serves == serving) else "free"


def _broken_near(field: Battlefield, at: Point) -> list[Crossing]:
    return [
        crossing
        for crossing in field.map.crossings
        if crossing.name in field.closed
        and dist(crossing.at, at) <= constants.WORD_OF_A_PLACE_METRES
    ]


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


def _allies(units: Sequence[Force], beliefs: Beliefs) -> Iterator[Sighting]:
    for unit in units:
        state = beliefs.friends.get(unit.name)
        if state is not None and state.status in OBEYING:
            yield Sighting(
                unit.name, branch_of(cast("Arm", unit.arm)), state.men, unit.guns,
                state.x, state.y, state.status, state.seen, state.retreating,
            )  # fmt: skip
