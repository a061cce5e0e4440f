"""The commander as a SimPy process: he reads his inbox, decides, and writes one order at a time."""

from collections import Counter, deque
from collections.abc import Iterator
from typing import TYPE_CHECKING

from simpy import PriorityResource

from battlesim.core.measures import TURN, Point
from battlesim.core.orders import Order
from battlesim.core.protocols.picture import Decision, Doctrine
from battlesim.core.records import Decided, LeaderFell, LeaderReplaced
from battlesim.core.result import LedgerEntry
from battlesim.core.setup import Force
from battlesim.core.units import Headquarters
from battlesim.core.words import Leader, Status
from battlesim.engine import constants
from battlesim.engine.command import binding_orders
from battlesim.engine.command.correspondent import Correspondent, Message
from battlesim.engine.knowledge.beliefs import Beliefs, Directive, News, Return
from battlesim.engine.knowledge.picture import Muster, Vigil, hold_on, picture_of
from battlesim.engine.schedule import Life, ring

if TYPE_CHECKING:
    from battlesim.engine.armies import Armies
    from battlesim.engine.command.brigade import Brigade

_RECEIPT_OVERDUE = 2 * TURN  # Ours: after a rider should have been back.
_MOST_COPIES = 3
_SUCCESSOR: dict[Leader, Leader] = {
    "excellent": "good",
    "good": "average",
    "average": "poor",
    "poor": "poor",
}


class Commander(Correspondent):
    """One headquarters."""

    beliefs: Beliefs
    aides: PriorityResource

    def __init__(
        self,
        armies: "Armies",
        force: Force,
        parent: "Commander | None",
        headquarters: Headquarters,
        doctrine: Doctrine,
    ) -> None:
        super().__init__(armies, force, parent)
        self.headquarters = headquarters
        self.aides = PriorityResource(self.field.env, force.staff.aides)
        self.beliefs = Beliefs(force.side, armies.holdings_at_start)
        self._doctrine = doctrine
        self.takes_initiative: bool = getattr(doctrine, "takes_initiative", True)
        self.subordinates: list[Correspondent] = []
        self.brigades: list[Brigade] = []
        """All the units under him, at any depth."""
        self.allies: list[Commander] = []
        self.orders_known: dict[str, Directive] = {}
        """The last order that he knows each force below him to have been sent."""
        self.awaited_orders = 0
        """Binding orders to him that have not come. Until they do, see `restraint`."""
        self.cause_to_report: str | None = None
        self._last_relay: Message | None = None
        self._inbox: deque[tuple[Directive, LedgerEntry | None, int]] = deque()
        self._desk: list[Message] = []
        self._issued: Counter[str] = Counter()
        self.muster: Muster | None = None
        self._vigil: Vigil | None = None
        self._unanswered: list[tuple[Message, int]] = []
        """The shares of his mission that have not arrived, and how often each has been sent."""
        self._should_think = False
        self._bell = self.field.env.event()
        self.field.env.process(self._life())

    @property
    def at(self) -> Point:
        return self.headquarters.x, self.headquarters.y

    @property
    def present(self) -> bool:
        return self.headquarters.present

    @property
    def can_obey(self) -> bool:
        return True

    @property
    def staff_time(self) -> int:
        """Seconds to write one order."""
        staff = self.force.staff
        if staff.instant_messages:
            return 0
        by_leader = constants.STAFF_TIME[self.headquarters.leader]
        return by_leader if staff.staff_time is None else staff.staff_time

    def state(self) -> Return:
        headquarters = self.headquarters
        status: Status = "steady" if headquarters.present else "absent"
        return Return(
            self.name, 0, headquarters.x, headquarters.y, status, False, False,
            self.directive, False, self.field.now,
        )  # fmt: skip

    def news(self) -> News:
        news = self.beliefs.as_news(self.field.now)
        news.returns = [*news.returns, self.state()]
        return news

    def commands(self) -> Iterator["Commander"]:
        """Himself, and every commander below him."""
        yield self
        for subordinate in self.subordinates:
            if isinstance(subordinate, Commander):
                yield from subordinate.commands()

    # The inbox

    def receive(self, message: Message) -> None:
        super().receive(message)
        if message.directive is not None:
            return
        waiting = message.awaited_by
        if waiting is not None and waiting is not self:
            self.tell(waiting, message.about)
        elif message.sender not in self.allies:
            self.has_news(message.about)
        self.think()

    def receive_order(self, directive: Directive, entry: LedgerEntry | None) -> None:
        self.awaited_orders -= directive.order.binding
        super().receive_order(directive, entry)

    def take_up(self, directive: Directive, entry: LedgerEntry | None) -> None:
        own = directive.origin == "standing" or directive.order.sender == self.name
        self._inbox.append(
            (directive, entry, self.field.now + (0 if own else self.force.staff.reaction_time))
        )
        ring(self._bell)

    def has_news(self, about: str) -> None:
        """Have word sent upward, when a report is next due."""
        self.cause_to_report = self.cause_to_report or about

    def relay(self) -> None:
        """Send a report up the chain, or to allies, if there is cause and it is not too soon."""
        about, last, now = self.cause_to_report, self._last_relay, self.field.now
        if about is None or self.headquarters.fallen:
            return
        if not self.force.staff.instant_messages:
            on_the_road = last is not None and last.riders > 0
            wait = constants.REPEAT_AFTER if on_the_road else constants.REPORT_INTERVAL
            if now < self.last_report + wait or 2 * self.aides.count >= self.aides.capacity:
                return  # Half of his ADCs are kept for orders.
        self.cause_to_report = None
        for recipient in self.allies if self.parent is None else [self.parent]:
            self._last_relay = self.report(recipient, about)

    def think(self) -> None:
        """Have him consider his picture as soon as his desk is clear, unless he is at rest."""
        if self._unanswered:
            self._send_again()
        if not self.takes_initiative:
            return
        if self._vigil is not None and not self._vigil.is_over(self.field.now):
            return
        if binding_orders.is_waiting(self) and not binding_orders.has_a_fight(self):
            return
        self._should_think = True
        ring(self._bell)

    def fall(self, cause: str) -> None:
        """He is hit or taken. Nothing is written until his successor has taken over."""
        if not self.headquarters.fallen:
            self.headquarters.fallen = True
            self.field.record(LeaderFell(self.field.now, self.name, cause))
            self.field.env.process(self._succession())

    def _succession(self) -> Life:
        yield self.field.env.timeout(constants.SUCCESSION)
        headquarters = self.headquarters
        headquarters.fallen, headquarters.leader = False, _SUCCESSOR[headquarters.leader]
        self.field.record(LeaderReplaced(self.field.now, self.name, headquarters.leader))
        self.has_news("commander fallen")
        self.wake()

    def wake(self) -> None:
        """He has arrived, or taken over."""
        ring(self._bell)

    # The desk

    def write(self, message: Message) -> None:
        assert message.directive is not None
        message.replaces = self.orders_known.get(message.recipient.name)
        self.orders_known[message.recipient.name] = message.directive
        if self.force.staff.instant_messages:
            self._send(message)
        else:
            self._desk.append(message)
            ring(self._bell)

    def _life(self) -> Life:
        env, headquarters = self.field.env, self.headquarters
        while True:
            busy = self._inbox or self._desk or self._should_think
            if not busy or headquarters.fallen or not headquarters.present:
                self._bell = env.event()
                yield self._bell
                continue
            while self._inbox:
                directive, entry, ready = self._inbox.popleft()
                if ready > env.now:
                    yield env.timeout(ready - env.now)
                self._pass_down(directive, entry)
            if self._should_think and not self._desk:
                self._should_think = False
                self._decide()
            if self._desk:
                yield from self._write_next()

    def _write_next(self) -> Life:
        # The scenario's own orders go first, so that a doctrine does not blur an experiment.
        message = next((m for m in self._desk if _is_written(m)), self._desk[0])
        self._desk.remove(message)
        if self.staff_time:
            yield self.field.env.timeout(self.staff_time)
        message.entry.writing = self.field.now - message.entry.begun
        self._send(message)

    def _send(self, message: Message) -> None:
        if message.recipient.beliefs is not None:
            known = self.beliefs.as_news(self.field.now)
            message.news = News(sightings=known.sightings, holdings=known.holdings)
        self.armies.post.send(message)

    # Deciding

    def _pass_down(self, directive: Directive, entry: LedgerEntry | None) -> None:
        if directive is not self.directive:
            self.settle(directive, entry, "superseded")
            return
        self.settle(directive, entry, "obeyed")
        for message in [message for message in self._desk if not _is_written(message)]:
            self._desk.remove(message)
            self.orders_known.pop(message.recipient.name, None)
            assert message.directive is not None
            message.recipient.settle(message.directive, message.entry, "superseded")
        self._vigil, self._unanswered = None, []
        picture = picture_of(self, passing=directive)
        for decision in list(self._doctrine.pass_down(picture, directive.order.task)):
            if (
                decision.to != self.name
                and hold_on(self, self.armies[decision.to], directive) != "binding"
            ):
                self._share(directive, decision, 1)

    def _share(self, mission: Directive, decision: Decision, copy: int) -> None:
        name = f"{mission.order.name} > {decision.to}"
        self._issued[name] += 1
        name += f" ({self._issued[name]})" if self._issued[name] > 1 else ""
        if decision.reason:
            self._note(name, decision)
        order = Order(name, decision.to, self.name, decision.task)
        self.armies.script.issue(self, order, "passed", mission)
        if copy < _MOST_COPIES and not self.force.staff.instant_messages:
            self._unanswered.append((self._desk[-1], copy))

    def _send_again(self) -> None:
        """A rider brings back a receipt. A share for which one is overdue is written out again."""
        watched, self._unanswered = self._unanswered, []
        for message, copy in watched:
            entry, share = message.entry, message.directive
            if entry.arrived is not None or self.orders_known.get(entry.to) is not share:
                continue
            left = entry.begun + entry.writing + entry.delayed + entry.waiting
            due = left + 2 * (entry.riding + entry.searching) + _RECEIPT_OVERDUE
            if entry.fate == "under way" or self.field.now < due:
                self._unanswered.append((message, copy))
            elif share and (mission := self.directive) and mission.rank < share.rank:
                self._share(mission, Decision(entry.to, share.order.task), copy + 1)

    def _decide(self) -> None:
        if self.quit:
            return
        waiting = binding_orders.is_waiting(self)
        decisions = list(self._doctrine.decide(picture_of(self)))
        rest = getattr(self._doctrine, "rest", None)
        self._vigil = rest and Vigil(self, rest)
        for decision in decisions:
            if hold_on(self, self.armies[decision.to]) == "binding":
                continue
            if waiting and not binding_orders.is_allowed(self, decision):
                continue
            self._issued[decision.to] += 1
            name = f"{self.name} to {decision.to} ({self._issued[decision.to]})"
            self._note(name, decision)
            order = Order(name, decision.to, self.name, decision.task)
            self.armies.script.issue(self, order, "initiative")

    def _note(self, order: str, decision: Decision) -> None:
        if self.field.listening:
            now, (to, task, reason, news) = self.field.now, decision
            age = 0 if news is None else now - news
            self.field.record(Decided(now, self.name, order, to, task.do, reason, age))


def _is_written(message: Message) -> bool:
    return message.directive is not None and message.directive.origin == "written"
