"""The brigade as a SimPy process: it sleeps until ordered, then sets its unit's intent."""

from math import dist, inf

from simpy import Event, Interrupt

from battlesim.core.measures import TURN, Point
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.outcomes import Move
from battlesim.core.result import LedgerEntry
from battlesim.core.setup import Force
from battlesim.core.units import Intent
from battlesim.core.words import OBEYING, ON_FIELD
from battlesim.engine import constants
from battlesim.engine.command.commander import Commander
from battlesim.engine.command.correspondent import Correspondent
from battlesim.engine.command.ledger import Ledger
from battlesim.engine.command.messages import Message
from battlesim.engine.command.post import Post
from battlesim.engine.command.tasks.bridging import Works
from battlesim.engine.command.tasks.forming_up import FormingUp
from battlesim.engine.command.tasks.intents import Intents
from battlesim.engine.command.tasks.supporting import Supporting
from battlesim.engine.knowledge.beliefs import NO_NEWS, WRITTEN, Directive, News, Return
from battlesim.engine.knowledge.foresight import Foresight
from battlesim.engine.knowledge.sight import Eyes
from battlesim.engine.schedule import Life, wake
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield

_STAYS_METRES = 200.0  # Ours: a goal this near is where it stands.
_ENDS_ON_ARRIVAL = frozenset({"advance", "march", "withdraw", "bridge"})
_BESIDE_METRES = 1500.0
_PAST_OBEYING = frozenset({"spent", "fled", "destroyed"})


class Brigade(Correspondent):
    """The officers of one unit."""

    __slots__ = (
        "_awaiting_move", "_begun", "_captured", "_eyes", "_forming_up", "_halt", "_in_pocket",
        "_intents", "_not_before", "_pending", "_process", "_signal", "_supporting", "_task",
        "_understudy", "_works", "came_on", "changes", "has_been_shaken", "intent", "is_on_watch",
        "last_contact", "last_word", "night_march", "settled", "short_of_ammunition", "unit",
    )  # fmt: skip

    parent: Commander

    def __init__(
        self,
        force: Force,
        parent: Commander,
        field: Battlefield,
        armies: Armies,
        foresight: Foresight,
        ledger: Ledger,
        post: Post,
        eyes: Eyes,
    ) -> None:
        super().__init__(force, parent, field, armies, foresight, ledger, post)
        self.unit = unit = armies.units[force.name]
        self._eyes = eyes
        self._intents = Intents(unit, field, armies, parent.beliefs)
        self.intent = unit.intent
        """The latest. Within a turn in which it changed, the unit's may be an earlier one."""
        self.has_been_shaken = False
        self.short_of_ammunition = False
        self.last_contact = -(10**6)
        self.settled = True
        self.night_march = False
        self.came_on: int | None = None
        """Set for the moment in which a reinforcement takes up its first order."""
        self.last_word = 0
        self.is_on_watch = False
        """Whether there may be anything to `keep_watch` for."""
        self.changes: list[tuple[int, Intent]] = []
        """The intents that it has had since the last turn was divided, each with when it began."""
        self._task: Task | None = None
        self._begun = False
        self._in_pocket: tuple[Directive, LedgerEntry | None] | None = None
        """An order whose hour has not come."""
        self._pending: tuple[Directive, LedgerEntry | None] | None = None
        """An order that is due, and is taken up as soon as the unit is fit to obey."""
        self._not_before = 0
        self._awaiting_move: tuple[LedgerEntry, int] | None = None
        self._captured = NO_NEWS
        self._halt: Intent | None = None
        """An order to hold wherever it is."""
        self._works: Works | None = None
        self._forming_up: FormingUp | None = None
        self._supporting: Supporting | None = None
        self._understudy: tuple[Intent, Point] | None = None
        """The objective that an order sent it to, and on which it found a friend."""
        self._signal = self._field.env.event()
        self._process = self._field.env.process(self._life())

    @property
    def at(self) -> Point:
        return self.unit.at

    @property
    def present(self) -> bool:
        return self.unit.status in ON_FIELD

    @property
    def can_obey(self) -> bool:
        return self.unit.status not in _PAST_OBEYING

    @property
    def has_papers(self) -> bool:
        """Whether it has taken a rider's, and has yet to report them."""
        return self._captured is not NO_NEWS

    # What it tells others

    def state(self) -> Return:
        unit, field = self.unit, self._field
        lately = field.turn - 1
        engaged = unit.melee_in >= lately or (
            unit.fired_in >= lately and unit.under_fire_in >= lately
        )
        return Return(
            unit.name, unit.men, unit.x, unit.y, unit.status, self.has_been_shaken, engaged,
            self.directive, self.settled, field.now, unit.retreating, unit.encircled,
            unit.fx, unit.fy,
        )  # fmt: skip

    def news(self, in_passing: bool = False) -> News:
        """A word `in_passing` to a commander who is at hand names no enemy but the nearest."""
        eyes, field, unit = self._eyes, self._field, self.unit
        captured, self._captured = self._captured, NO_NEWS
        sightings = [] if unit.threat is None else [eyes.sighting(unit.threat)]
        # One that obeys and has no threat sees nobody who matters, and is spared the look.
        if not (in_passing if sightings else unit.status in OBEYING):
            sightings += eyes.nearest_enemies(unit, constants.ENEMIES_IN_A_REPORT)
        sightings += captured.sightings
        return News(
            (self.state(),),
            sightings,
            eyes.holdings_known_at(unit.at),
            captured.intercepts,
            self.receipts,
            ((self.name, self.short_of_ammunition, field.now),),
        )

    def read_captured(self, papers: News) -> None:
        """It has taken a rider, and will report what his papers tell."""
        self._captured = News(
            sightings=[*self._captured.sightings, *papers.sightings],
            intercepts=[*self._captured.intercepts, *papers.intercepts],
        )
        self.has_news("captured dispatch")

    def write(self, message: Message) -> None:
        self._post.send(message)

    # Orders

    def take_up(self, directive: Directive, entry: LedgerEntry | None) -> None:
        """Until the new order's hour comes, the old one runs its course."""
        if self._in_pocket is not None:
            self._ledger.settle(*self._in_pocket, "superseded")
        self._in_pocket, self.settled = (directive, entry), False
        now, env = self._field.now, self._field.env
        reaction = 0 if directive.origin == "standing" else self.force.staff.reaction_time
        wait = max(reaction, (directive.order.task.start or now) - now)
        if wait > 0:
            env.timeout(wait).callbacks.append(lambda _: self._open(directive))
        else:
            self._open(directive)

    def _open(self, directive: Directive) -> None:
        if self._in_pocket is None or self._in_pocket[0] is not directive:
            return
        if self._pending is not None:
            self._ledger.settle(*self._pending, "superseded")
        self._pending, self._in_pocket, self._not_before = self._in_pocket, None, self._field.now
        if not self.unit.retreating:
            self._task, self._begun = directive.order.task, False
            self.rouse()

    def come_on(self) -> None:
        """It has come on the field. Until its order's hour it does not deploy."""
        if self._field.now > 0:
            self.unit.intent = Intent("hold", formation=self.unit.formation)
        if self.directive is not None:
            self.rouse()

    def retreat(self, task: Task | None) -> None:
        """Its command has given way: it drops its order, and carries out `task` or just withdraws.

        An order that comes meanwhile waits until it stands again.
        """
        self.unit.retreating = True
        self._task, self._begun, self._understudy = task or Task("withdraw"), False, None
        self.has_news("falling back")
        self.rouse()

    def stand(self) -> None:
        """Its retreat is over. It halts, unless a new order is waiting."""
        if self.unit.retreating and not self.quit:
            self.unit.retreating = False
            self._task = self._pending[0].order.task if self._pending else Task("hold")
            self._begun = False
            self.has_news("formed again")
            self.rouse()

    def rouse(self) -> None:
        """Break off whatever it waits for: there is a new order, a rout, or a rally."""
        if self.quit or not self.can_obey:
            for unread in (self._pending, self._in_pocket):
                if unread is not None:
                    self._ledger.settle(*unread, "unheeded")
            self._pending = self._in_pocket = None
        self._process.interrupt()

    def _life(self) -> Life:
        while True:
            try:
                while self._task is not None and self.unit.status in OBEYING:
                    yield from self._step(self._task)
                yield self._field.env.event()
            except Interrupt:
                continue

    def _step(self, task: Task) -> Life:
        env = self._field.env
        if not self._begun:
            begins = max(task.start or 0, 0)
            if begins > env.now:
                yield env.timeout(begins - env.now)
            self._begin(task)
        until = inf if task.until is None else task.until
        if until > env.now and not self._finished(task):
            yield self._wait(task.until)
        while self._works and self.intent.done and until > env.now and self._works.go_on():
            yield env.timeout(TURN)
        expired = until <= env.now
        self._task, self._begun = self._following(task), False
        if self._task is None:
            self.intent.is_last = True
            self.settled = self._in_pocket is None
            if expired:
                self._set(Intent("hold"), self._field.now)
            elif self.parent.takes_initiative:
                self.has_news("order carried out")

    def _following(self, task: Task) -> Task | None:
        """The next step; none, if it would only crowd a friend who has taken the objective."""
        step, directive = task.then, self.directive
        if step is None or step.then or not isinstance(step.target, Place) or directive is None:
            return step
        is_a_share = task.do == step.do == "advance" and directive.origin not in WRITTEN
        is_taken = self._intents.is_garrisoned(Intent(step.do), step.target.at)
        is_beside = dist(self.at, step.target.at) <= _BESIDE_METRES
        return None if is_a_share and is_taken and is_beside else step

    def _wait(self, until: int | None) -> Event:
        env = self._field.env
        signal = self._signal = env.event()
        if until is not None:
            env.timeout(until - env.now).callbacks.append(lambda _: wake(signal))
        return signal

    def _moves_on(self) -> bool:
        """Whether something follows this step, and no hour is set for it."""
        return self._task is not None and self._task.then is not None and self._task.until is None

    def _finished(self, task: Task) -> bool:
        intent = self.intent
        if task.do in _ENDS_ON_ARRIVAL or (intent.done and isinstance(task.target, str)):
            return intent.done
        return self._moves_on() and not intent.is_under_way

    def _begin(self, task: Task) -> None:
        now = self._field.now
        intent = self._intents.of(task)
        if self._pending is not None and not self.unit.retreating:
            directive, entry = self._pending
            self._pending = None
            self._ledger.settle(directive, entry, "obeyed")
            self._awaiting_move = (entry, now) if entry and intent.goal else None
            if directive.origin == "standing":
                # One that merely starts in square is not to march in it.
                leaves = intent.follow or (
                    intent.goal and dist(intent.goal, self.at) > _STAYS_METRES
                )
                if not (leaves and self.force.formation == "square"):
                    intent.formation = task.formation or self.force.formation
        self.night_march = self._field.sky.is_dark(now)
        self._begun, self._works = True, None
        if task.do == "bridge":
            near = task.target.at if isinstance(task.target, Place) else intent.goal or self.at
            self._works = Works(self._field, self.unit, near)
        self._halt = intent if task.target is None and intent.done else None
        self._keep_company(task, intent)
        self.is_on_watch = bool(self._supporting or self._forming_up or self._must_watch(intent))
        self.settled = not intent.is_under_way and task.then is None and self._in_pocket is None
        since = (
            now
            if self.came_on is None or self.came_on <= now - TURN
            else max(self.came_on, task.start or 0, self._not_before)
        )
        self._set(intent, since)

    def _keep_company(self, task: Task, intent: Intent) -> None:
        """Begin to watch the friends whom a step names."""
        self._supporting = self._intents.supporting(task, intent)
        self._forming_up = self._intents.forming_up(task, intent)
        if self._forming_up is not None:
            self._forming_up.watch(self._foresight.ends)

    # The intent within a turn

    def _set(self, intent: Intent, since: int) -> None:
        self.intent = intent
        self.changes.append((since, intent))

    def divide_turn(self) -> None:
        """Give each intent of the turn that ends now its share of it."""
        unit, end = self.unit, self._field.now
        spells: list[tuple[Intent, float]] = []
        intent, since = unit.intent, end - TURN
        for when, following in (*self.changes, (end, self.intent)):
            if when > since:
                spells.append((intent, (when - since) / TURN))
                since = when
            intent = following
        self.changes.clear()
        self.came_on = None
        unit.intent = spells[-1][0]
        if len(spells) > 1:
            unit.spells = tuple(spells)
            draw = self._field.dice.uniform(self.name, "order timing")
            for intent, share in reversed(spells):
                unit.intent, draw = intent, draw - share
                if draw < 0:
                    break

    def close_turn(self) -> None:
        """From now on only the latest intent counts."""
        self.unit.intent, self.unit.spells = self.intent, ()

    def note_move(self, move: Move) -> None:
        """Tick off the waypoints that it has passed, and its goal if it has got there."""
        intent = move.intent
        if intent is None:
            return
        if intent is not self.intent and self._halt is self.intent and move.way is not None:
            self.intent.goal = move.way.points[-1]  # The old order had its share of the turn.
        intent.via = intent.via[move.waypoints :]
        if self._awaiting_move is not None and intent is self.intent:
            entry, since = self._awaiting_move
            self._ledger.moved_off(entry, max(0, self._field.now - TURN - since))
            self._awaiting_move = None
        if move.arrived and not intent.done and move.way is not None:
            if intent.goal is not None and self._intents.is_garrisoned(intent, intent.goal):
                self._understudy, self.is_on_watch = (intent, intent.goal), True
            intent.goal = move.way.points[-1]
            self._arrive(intent)

    def _arrive(self, intent: Intent) -> None:
        intent.done = True
        if intent is self.intent and self._task is not None and self._begun:
            if self._finished(self._task):
                wake(self._signal)
            elif self._task.then is None:
                self.settled = self._in_pocket is None

    def keep_watch(self) -> None:
        """At each sighting: watch for the end of a step that no arrival ends."""
        intent, task = self.intent, self._task
        if self._waits_to_step_in() or task is None or not self._begun:
            return
        if self._forming_up is not None:
            self._forming_up.watch(self._foresight.ends)
            if self._forming_up.is_checked():
                self._task, self._begun = Task("hold"), False
                self.has_news("enemy in strength")
                self.rouse()
                return
        if self._supporting is not None and not intent.done and self.unit.status in OBEYING:
            self._mind_the_leader(self._supporting, task)
        elif self._must_watch(intent) and self.present and self._intents.is_over(intent, task):
            self._arrive(intent)

    def _mind_the_leader(self, supporting: Supporting, task: Task) -> None:
        if first := supporting.first_line():
            self.intent.follow = first
            self._supporting = self._intents.supporting(task, self.intent)
            return
        change = supporting.watch()
        goes_elsewhere = task.then is not None and task.then.target is not None and self._moves_on()
        if isinstance(change, Intent) and not (change.do == "withdraw" and goes_elsewhere):
            # One who takes up an attack still watches for its being called off.
            self._supporting = supporting if change.do == "advance" else None
            change.is_last = task.then is None
            self._set(change, self._field.now)
        elif change:
            self.intent.follow = self.intent.goal = None
            self._arrive(self.intent)

    def _waits_to_step_in(self) -> bool:
        """It stands beside a garrison, and takes its place as soon as that is gone."""
        if self._understudy is None:
            return False
        intent, post = self._understudy
        if intent is self.intent and self.unit.status in OBEYING:
            if self._intents.is_garrisoned(intent, post):
                return True
            anew = Intent(intent.do, goal=post, formation=intent.formation, facing=intent.facing)
            self._set(anew, self._field.now)
        self._understudy = None
        return False

    def _must_watch(self, intent: Intent) -> bool:
        return not intent.done and (
            intent.quarry is not None or (intent.do in ("bombard", "march") and self._moves_on())
        )
