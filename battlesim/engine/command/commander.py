"""The commander as a SimPy process: he reads his inbox, decides, and writes his orders."""

from collections import Counter, deque
from collections.abc import Iterator

from battlesim.core.measures import TURN, Point
from battlesim.core.orders import Order
from battlesim.core.protocols.picture import Decision, Doctrine, Picture
from battlesim.core.records import Decided, LeaderFell, LeaderReplaced
from battlesim.core.result import LedgerEntry
from battlesim.core.setup import Force
from battlesim.core.words import Leader, Status
from battlesim.engine import constants
from battlesim.engine.command import binding_orders
from battlesim.engine.command.aides import Aides
from battlesim.engine.command.correspondent import ROUTINE, Correspondent
from battlesim.engine.command.ledger import Ledger
from battlesim.engine.command.messages import Heard, Message
from battlesim.engine.command.post import Post
from battlesim.engine.command.sectors import keeps_within
from battlesim.engine.knowledge.beliefs import Beliefs, Directive, News, Return
from battlesim.engine.knowledge.foresight import Foresight
from battlesim.engine.knowledge.picture import Lore, PictureMaker
from battlesim.engine.knowledge.rest import RestWatcher
from battlesim.engine.knowledge.tally import has_had
from battlesim.engine.schedule import Life, wake
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield

_RECEIPT_OVERDUE = TURN  # Ours: after a rider should have been back.
_MOST_COPIES = 3
_SUCCESSOR: dict[Leader, Leader] = {
    "excellent": "good",
    "good": "average",
    "average": "poor",
    "poor": "poor",
}


class Commander(Correspondent):
    """One headquarters."""

    __slots__ = (
        "_chiefs", "_desk", "_doctrine", "_inbox", "_is_idle", "_issued", "_last_relay",
        "_pictures", "_rest", "_should_think", "_signal", "_unanswered", "_units", "allies",
        "below", "headquarters", "heard", "is_played", "orders_known", "station",
    )  # fmt: skip

    parent: "Commander | None"
    beliefs: Beliefs
    aides: Aides

    def __init__(
        self,
        force: Force,
        parent: "Commander | None",
        field: Battlefield,
        armies: Armies,
        foresight: Foresight,
        ledger: Ledger,
        post: Post,
        beliefs: Beliefs,
        doctrine: Doctrine,
        lore: Lore,
    ) -> None:
        super().__init__(force, parent, field, armies, foresight, ledger, post)
        self.headquarters = armies.headquarters[force.name]
        self.aides = Aides(field.env, force.staff.aides)
        self.beliefs = beliefs
        self._doctrine = doctrine
        self.takes_initiative = getattr(doctrine, "takes_initiative", True)
        self.is_played = False
        self.heard: list[Heard] | None = None
        """Kept only for one who is to be played."""
        self.station: Point | None = None
        """Where his player has sent him. None: he follows his troops."""
        self.below: dict[str, Correspondent] = {}
        """All the forces under him, at any depth."""
        self.allies: list[Commander] = []
        self.orders_known: dict[str, Directive] = {}
        """The last order that he knows each force below him to have been sent."""
        self._pictures = PictureMaker(
            self.name, field, armies, foresight, self._ties, beliefs, self.orders_known, lore
        )
        self._chiefs = (self, *self.superiors())
        self._units = [name for name in armies.subordinates[self.name] if name in armies.units]
        self._last_relay: Message | None = None
        self._inbox: deque[tuple[Directive, LedgerEntry | None, int]] = deque()
        self._desk: list[Message] = []
        self._issued: Counter[str] = Counter()
        self._rest: RestWatcher | None = None
        self._unanswered: list[tuple[Message, int]] = []
        """His own orders for which he has no receipt, and how often each has been sent."""
        self._is_idle = False
        """When he last came to think, he had quit, or could only wait for a binding order."""
        self._should_think = False
        self._signal = self._field.env.event()
        self._field.env.process(self._life())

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

    @property
    def is_at_rest(self) -> bool:
        """Whether he has nothing to decide, and so leaves most of the looking to his troops."""
        # He takes a fresh look before he reports a contact.
        if self._inbox or (self.cause_to_report == "contact" and self.is_due_to_report()):
            return False
        if self._is_idle:
            return not self.is_played
        return self._rest is not None and self._field.now < self._rest.until

    def state(self) -> Return:
        headquarters = self.headquarters
        status: Status = "steady" if headquarters.present else "absent"
        return Return(
            self.name, 0, headquarters.x, headquarters.y, status, False, False,
            self.directive, False, self._field.now,
        )  # fmt: skip

    def news(self) -> News:
        news = self.beliefs.as_news(self._field.now)
        news.returns = [*news.returns, self.state()]
        return news

    def commands(self) -> Iterator["Commander"]:
        """Himself, and every commander below him."""
        yield self
        for name in self._armies.subordinates[self.name]:
            if isinstance(subordinate := self.below[name], Commander):
                yield from subordinate.commands()

    def give_to_player(self, staff: Doctrine) -> None:
        """From now on he decides nothing, and `staff` shares out only his orders to himself."""
        self.is_played, self._doctrine = True, staff
        self.takes_initiative = True  # So that his troops report an order carried out.

    # The inbox

    def hear(self, sender: str, about: str, news: News) -> None:
        """Take a report by word of mouth."""
        if self.heard is not None:
            self.heard.append(Heard(self._field.now, sender, about, news))
        self.learn(news)
        self.has_news(about)

    def receive(self, message: Message) -> None:
        if self.heard is not None:
            now, sender = self._field.now, message.sender.name
            self.heard.append(Heard(now, sender, message.about, message.news, message))
        super().receive(message)
        if message.directive is not None:
            return
        waiting = message.awaited_by
        if waiting is not None and waiting is not self:
            self.tell(waiting, message.about)
        elif all(message.sender is not ally for ally in self.allies):
            self.has_news(message.about)
        self.think()

    def take_up(self, directive: Directive, entry: LedgerEntry | None) -> None:
        own = directive.origin == "standing" or directive.order.sender == self.name
        self._inbox.append(
            (directive, entry, self._field.now + (0 if own else self.force.staff.reaction_time))
        )
        wake(self._signal)

    def is_due_to_report(self) -> bool:
        """Whether his last report is long enough ago, for the news that he has."""
        if self.headquarters.fallen:
            return False
        last = self._last_relay
        can_wait = self.cause_to_report == ROUTINE or (last is not None and last.riders > 0)
        wait = constants.REPEAT_AFTER if can_wait else constants.REPORT_INTERVAL
        return self._field.now >= self.last_report + wait or self.force.staff.instant_messages

    def relay_in_person(self, chief: "Commander") -> None:
        """Tell his news to a chief who is at hand."""
        about, self.cause_to_report = self.cause_to_report or ROUTINE, None
        self.last_report = self._field.now
        chief.hear(self.name, about, self.news())

    def relay_by_rider(self) -> None:
        """Send his news up the chain, or to allies. Half of his ADCs are kept for orders."""
        if 2 * self.aides.count < self.aides.capacity or self.force.staff.instant_messages:
            about, self.cause_to_report = self.cause_to_report or ROUTINE, None
            for recipient in self.allies if self.parent is None else [self.parent]:
                self._last_relay = self.report(recipient, about)

    def think(self) -> None:
        """Have him consider his picture as soon as his desk is clear, unless he is at rest."""
        if self._unanswered:
            self._send_again()
        if not self.takes_initiative:
            return
        if self._rest is not None and not self._rest.is_over(self._field.now):
            return
        self._is_idle = self.quit or self._can_only_wait()
        if not self._is_idle:
            self._should_think = True
            wake(self._signal)

    def _can_only_wait(self) -> bool:
        return bool(self._awaited_here_or_above()) and not binding_orders.has_a_fight(
            self.beliefs, self.at, self._armies.units_of[self.name], self.directive is not None
        )

    def fall(self, cause: str) -> None:
        """He is hit or taken. Nothing is written until his successor has taken over."""
        if not self.headquarters.fallen:
            self.headquarters.fallen = True
            self._field.record(LeaderFell(self._field.now, self.name, cause))
            self._field.env.process(self._succession())

    def _succession(self) -> Life:
        yield self._field.env.timeout(constants.SUCCESSION)
        headquarters = self.headquarters
        headquarters.fallen, headquarters.leader = False, _SUCCESSOR[headquarters.leader]
        self._field.record(LeaderReplaced(self._field.now, self.name, headquarters.leader))
        self.has_news("commander fallen")
        self.wake()

    def wake(self) -> None:
        """He has arrived, or taken over."""
        wake(self._signal)

    # The desk

    def write(self, message: Message) -> None:
        assert message.directive is not None
        message.replaces = self.orders_known.get(message.recipient.name)
        self.orders_known[message.recipient.name] = message.directive
        self._lay_on_desk(message)

    def write_letter(self, name: str, to: "Commander") -> None:
        """A player's letter takes his pen as an order does, and then goes as a report."""
        entry = self._ledger.open(name, self.name, to.name, is_order=False)
        self._lay_on_desk(Message(entry, self, to, News(), about="letter"))

    def _lay_on_desk(self, message: Message) -> None:
        if self.force.staff.instant_messages:
            self._send(message)
        else:
            self._desk.append(message)
            wake(self._signal)

    def _life(self) -> Life:
        env, headquarters = self._field.env, self.headquarters
        while True:
            busy = self._inbox or self._desk or self._should_think
            if not busy or headquarters.fallen or not headquarters.present:
                self._signal = env.event()
                yield self._signal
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
        first = next((m for m in self._desk if _is_the_users(m)), self._desk[0])
        if self.staff_time:
            yield self._field.env.timeout(self.staff_time)
        messages = [first]
        if _is_a_share(first):
            # The shares of one order are dictated together. A later order, or his fall, stops them.
            is_stopped = bool(self._inbox) or self.headquarters.fallen
            messages = [] if is_stopped else list(filter(_is_a_share, self._desk))
        for message in messages:
            self._desk.remove(message)
            self._ledger.written(message.entry)
            self._send(message)

    def _send(self, message: Message) -> None:
        if message.directive is None:
            message.news = self.news()
        elif message.recipient.beliefs is not None:
            known = self.beliefs.as_news(self._field.now)
            message.news = News(sightings=known.sightings, holdings=known.holdings)
        self._post.send(message)

    # Deciding

    def picture(self, passing: Directive | None = None) -> Picture:
        """What he has to go on, as he decides or as he is `passing` an order down."""
        unwritten = [order for order, _ in self.unwritten] if self.unwritten else ()
        is_waiting = bool(self._awaited_here_or_above())
        return self._pictures.picture(
            self.directive, unwritten, self.staff_time, is_waiting, passing
        )

    def _awaited_here_or_above(self) -> list[Order]:
        """The binding orders that have yet to reach him or his superiors."""
        bound, awaited = self._foresight.binding, []
        for chief in self._chiefs if bound else ():
            if chief.name in bound:
                awaited += chief.awaited()
        return awaited

    def _pass_down(self, directive: Directive, entry: LedgerEntry | None) -> None:
        if directive is not self.directive:
            self._ledger.settle(directive, entry, "superseded")
            return
        self._ledger.settle(directive, entry, "obeyed")
        is_his_own = directive.origin == "written" and directive.order.sender == self.name
        if self.is_played and not is_his_own:
            return
        for message in [message for message in self._desk if not _is_the_users(message)]:
            self._desk.remove(message)
            self.orders_known.pop(message.recipient.name, None)
            assert message.directive is not None
            self._ledger.settle(message.directive, message.entry, "superseded")
        self._rest, self._unanswered, self._is_idle = None, [], False
        picture = self.picture(passing=directive)
        for decision in list(self._doctrine.pass_down(picture, directive.order.task)):
            if (
                decision.to != self.name
                and self._pictures.hold_on(decision.to, directive, directive) != "binding"
                and (directive.serves is not None or self._is_within_sector(decision))
            ):
                self._share(directive, decision)

    def _is_within_sector(self, decision: Decision) -> bool:
        return keeps_within(decision.task, self._armies.sectors[decision.to], self.beliefs)

    def _share(
        self,
        mission: Directive,
        decision: Decision,
        repeats: Directive | None = None,
        copy: int = 1,
    ) -> None:
        name = f"{mission.order.name} > {decision.to}"
        self._issued[name] += 1
        name += f" ({self._issued[name]})" if self._issued[name] > 1 else ""
        if decision.reason:
            self._note(name, decision)
        order = Order(name, decision.to, self.name, decision.task)
        message = self.issue(order, self.below[decision.to], "passed", mission, repeats)
        if message and copy < _MOST_COPIES and not self.force.staff.instant_messages:
            self._unanswered.append((message, copy))

    def _send_again(self) -> None:
        """A rider brings back a receipt. If one is overdue, a share is written out again. Any other
        order he gives up for lost, and thinks afresh."""
        watched, self._unanswered = self._unanswered, []
        for message, copy in watched:
            to, share = message.recipient.name, message.directive
            assert share is not None
            known = self.beliefs.friends.get(to)
            is_answered = message.is_answered or (known is not None and has_had(known, share))
            if is_answered or self.orders_known.get(to) is not share:
                continue
            if message.due_back is None or self._field.now < message.due_back + _RECEIPT_OVERDUE:
                self._unanswered.append((message, copy))
            elif share.origin == "initiative":
                self._forget(message)
            elif (mission := self.directive) and mission.rank < share.rank:
                self._share(mission, Decision(to, share.order.task), share, copy + 1)

    def _forget(self, message: Message) -> None:
        name, self._rest = message.recipient.name, None
        if message.replaces is None or message.replaces.origin == "initiative":
            del self.orders_known[name]  # He goes by what he last heard that it was doing.
        else:
            self.orders_known[name] = message.replaces

    def _decide(self) -> None:
        if self.quit:
            return
        decisions = list(self._doctrine.decide(self.picture()))
        rest = getattr(self._doctrine, "rest", None)
        self._rest = rest and RestWatcher(rest, self.beliefs, self._units, self.headquarters)
        awaited = self._awaited_here_or_above() if decisions else []
        for decision in decisions:
            if self._pictures.hold_on(decision.to, self.directive) == "binding":
                continue
            if not self._is_within_sector(decision):
                continue
            if awaited and (
                decision.to == self.name
                or not binding_orders.is_allowed(decision.task, self.beliefs, self.at, awaited)
            ):
                continue
            self._issued[decision.to] += 1
            name = f"{self.name} to {decision.to} ({self._issued[decision.to]})"
            self._note(name, decision)
            order = Order(name, decision.to, self.name, decision.task)
            message = self.issue(order, self.below.get(decision.to, self), "initiative")
            if message and not self.force.staff.instant_messages:
                self._unanswered.append((message, 1))

    def _note(self, order: str, decision: Decision) -> None:
        if self._field.listening:
            now, (to, task, reason, news) = self._field.now, decision
            age = 0 if news is None else now - news
            self._field.record(Decided(now, self.name, order, to, task.do, reason, age))


def _is_the_users(message: Message) -> bool:
    """A written order, or a player's letter."""
    return message.directive is None or message.is_written


def _is_a_share(message: Message) -> bool:
    return message.directive is not None and message.directive.origin == "passed"
