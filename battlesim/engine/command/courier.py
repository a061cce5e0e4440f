"""The courier: he waits for an ADC, rides, seeks his man, may be lost or taken, and rides back."""

from collections.abc import Generator, Mapping
from math import dist, exp
from typing import Any

from simpy import Event

from battlesim.core.measures import HOUR, TURN, Point
from battlesim.core.protocols.ground import AVOID_METRES, Way
from battlesim.core.records import Rode
from battlesim.engine import constants
from battlesim.engine.command.aides import Errand
from battlesim.engine.command.courier_capture import CaptureRisk, papers
from battlesim.engine.command.ledger import Ledger
from battlesim.engine.command.messages import Captor, Message, Party
from battlesim.engine.command.ways import Ways
from battlesim.engine.knowledge.beliefs import News
from battlesim.engine.schedule import Life
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield

_SLOW_RIDE = 1.25  # Ours: times the usual, that a sender allows before he worries.
_WORTH_TURNING = 0.25  # Ours: of the way still to go. His man's lesser moves can wait.


def effort_a_second(field: Battlefield, sender: Party) -> float:
    """The pace of his riders, as the light and the weather now are."""
    on_road = sender.force.staff.courier_speed * 1000 / HOUR * field.sky.riding(field.now)
    return on_road / constants.RIDING["road"]


def _dice_name(message: Message) -> str:
    """The actor of its dice. A message's number will not do: one more would shift all the rest."""
    entry, directive = message.entry, message.directive
    if directive is None:
        return f"{entry.sender}: reports of hour {entry.begun // HOUR + 1}"
    if directive.serves is not None:
        return entry.name
    return f"{entry.sender} to {entry.to}: {directive.order.task.do}"


class Courier:
    """One rider with one copy of a message. He strikes himself off `out` as he parts with it."""

    def __init__(
        self,
        message: Message,
        copy: int,
        field: Battlefield,
        armies: Armies,
        ledger: Ledger,
        ways: Ways,
        captors: Mapping[str, Captor],
        out: dict["Courier", None],
    ) -> None:
        self._out = out
        self._field = field
        self._armies = armies
        self._ledger = ledger
        self._ways = ways
        self._captors = captors
        self._message = message
        self._copy = copy
        self._suffix = "" if copy == 1 else f" (copy {copy})"
        self._actor = _dice_name(message) + self._suffix
        self._at = message.sender.at
        self._slowness = 1.0
        self._stages = [field.now]
        """When each began: the delay, the wait for an ADC, the ride, and the search."""
        self._risk = CaptureRisk(field, message.sender.side, self._actor)

    def hand_over_at_once(self) -> None:
        """Deliver a message that takes no time."""
        self._ledger.sent(self._message, self._copy)
        self._hand_over()

    def life(self) -> Life:
        """From the sender's desk to the ADC's return."""
        field, message = self._field, self._message
        sender, order = message.sender, message.directive and message.directive.order
        staff = sender.force.staff
        delay = staff.order_delay + order.delay if order else staff.report_delay
        if delay:
            yield field.env.timeout(delay)
        self._stages.append(field.now)
        if sender.aides is None:
            yield from self._carry()
            return
        errand = Errand.WRITTEN if message.is_written else Errand.ORDER if order else Errand.OTHER
        if comes := sender.aides.take(errand):
            yield comes
        if (yield from self._carry()):
            receipt = News((message.recipient.state(),), receipts=message.recipient.receipts)
            _, _, left, reached = self._stages
            yield field.env.timeout(reached - left)
            message.is_answered = True
            sender.learn(receipt)
        else:
            yield field.env.timeout(constants.ADC_REPLACED_AFTER)
        sender.aides.give_back()

    def account(self) -> None:
        """Write in the ledger where his time has gone, unless another copy has come."""
        self._ledger.ridden(self._message.entry, self._stages)

    def _carry(self) -> Generator[Event, Any, bool]:
        field, message, dice = self._field, self._message, self._field.dice
        staff, order = message.sender.force.staff, message.directive and message.directive.order
        recipient, entry = message.recipient, message.entry
        self._stages.append(field.now)
        self._at = message.sender.at
        self._ledger.sent(self._message, self._copy)
        if staff.courier_spread:
            self._slowness = exp(staff.courier_spread * dice.normal(self._actor, "ride"))
        astray = dice.chance(self._actor, "astray", staff.courier_loss) or bool(
            order and order.lost
        )
        goals = [*(order.courier_via if order else ()), self._address()]
        for goal in goals:
            last = goal is goals[-1]
            if last and len(goals) > 1 and not astray and self._meets_his_men():
                goal = recipient.at
            yield from self._ride(goal, 0.5 if astray and last else 1.0, last and not astray)
            if self._risk.captor is not None:
                break
        self._stages.append(field.now)
        asked = False
        while (
            not astray
            and self._risk.captor is None
            and dist(self._at, recipient.at) > constants.HANDOVER_METRES
        ):
            if not asked and not self._can_see(recipient.at):
                asked = True
                yield field.env.timeout(round(constants.ASKING_THE_WAY * self._slowness))
            yield from self._ride(recipient.at, 1.0, True)
        message.riders -= 1
        del self._out[self]
        lost = astray or self._risk.captor is not None
        if not (lost and message.riders):
            self.account()
        if lost:
            self._lose()
        elif entry.arrived is None:
            self._hand_over()
        return not lost

    def _address(self) -> Point:
        """Orders go where their recipient is thought to be. Everybody knows where his chief is."""
        message = self._message
        beliefs = message.sender.beliefs
        known = (
            beliefs.friends.get(message.recipient.name) if beliefs and message.directive else None
        )
        if known is None:
            return message.recipient.at
        return known.reckoned_at(message.replaces or known.order, self._field.now)

    def _ride(self, goal: Point, share: float, looking: bool) -> Life:
        """Ride for `goal`, a turn at a time, unless he is taken or finds that his man has moved."""
        field, recipient = self._field, self._message.recipient
        ground, way = None, None
        while True:
            if field.ground is not ground:
                ground, way = field.ground, self._route(goal)
                if way is not None and share < 1:
                    way = way.until(way.efforts[-1] * share)
            began = field.now
            to_next_turn = TURN - began % TURN
            if way is None or (way.gates and self._barred(way)):
                yield field.env.timeout(to_next_turn)  # No bridge stands: he waits for one.
                continue
            way = self._risk.skirted(way)
            speed = effort_a_second(field, self._message.sender) / self._slowness
            needed = round(way.efforts[-1] / speed)
            stretch = way if needed <= to_next_turn else way.until(to_next_turn * speed)
            taken_at = self._risk.captured_at(stretch)
            if taken_at is not None:
                stretch = stretch.until(taken_at)
            yield field.env.timeout(round(stretch.efforts[-1] / speed))
            self._at = stretch.points[-1]
            if field.listening and field.now > began:
                entry = self._message.entry
                name, path = entry.name + self._suffix, tuple(stretch.points)
                field.record(Rode(field.now, name, entry.side, entry.kind, began, path))
            if stretch is way or taken_at is not None:
                if share == 1 and taken_at is None:
                    self._at = goal  # The last yards, if his man stands where no horse goes.
                return
            way = way.beyond(stretch.efforts[-1])
            far_enough = max(constants.HANDOVER_METRES, _WORTH_TURNING * dist(self._at, goal))
            moved = looking and dist(goal, recipient.at) > far_enough
            if moved and (self._can_see(recipient.at) or self._meets_his_men()):
                return

    def _barred(self, way: Way) -> bool:
        field = self._field
        clear = field.traffic.up_to_shut_gate(way, field.now)
        if clear is way:
            return False
        speed = effort_a_second(field, self._message.sender) / self._slowness
        return clear.efforts[-1] <= TURN * speed

    def _meets_his_men(self) -> bool:
        """Whether he has come upon troops of the recipient's, who can tell him the way."""
        recipient, at = self._message.recipient, self._at
        his = self._armies.units_of[recipient.name]
        near = self._field.friends[recipient.side].around(*at, constants.HAIL_METRES)
        return any(unit.name in his and dist(unit.at, at) <= constants.HAIL_METRES for unit in near)

    def _can_see(self, at: Point) -> bool:
        field = self._field
        near = dist(self._at, at) <= min(field.sight, constants.NAKED_EYE_METRES)
        return near and field.ground.in_sight(*self._at, *at)

    def _route(self, goal: Point) -> Way | None:
        """The quickest way. He also notes which enemies the sender knows to be about it, and the
        sender reckons by the first when to expect him back."""
        start, message = self._at, self._message
        beliefs = message.sender.beliefs
        way = self._ways.between(message.sender.name, message.recipient.name, start, goal)
        if way is not None and message.due_back is None:
            ride = _SLOW_RIDE * way.efforts[-1] / effort_a_second(self._field, message.sender)
            message.due_back = self._field.now + round(2 * (ride + constants.ASKING_THE_WAY))
        if way is not None and beliefs is not None and way.efforts[-1] >= 2 * AVOID_METRES:
            self._risk.warn(beliefs.enemies.values(), way, start, goal)
        return way

    def _hand_over(self) -> None:
        self._ledger.delivered(self._message.entry)
        self._message.recipient.receive(self._message)

    def _lose(self) -> None:
        captor = self._risk.captor
        self._ledger.lost(self._message, self._copy, captor.name if captor else None)
        if captor is not None:
            news = papers(self._message, self._armies, self._field.now)
            self._captors[captor.name].read_captured(news)
