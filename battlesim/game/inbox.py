"""What reaches one commander, put into dispatches. Each tells only what he did not know."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import dist
from typing import NamedTuple

from battlesim.core.measures import HOUR, Point
from battlesim.core.orders import Task
from battlesim.core.protocols.picture import Intercept, Sighting
from battlesim.core.words import OBEYING
from battlesim.engine.command.commander import Commander
from battlesim.engine.command.messages import Heard
from battlesim.engine.knowledge.beliefs import News, Return
from battlesim.game.words import Words, about, middle, several, strength
from battlesim.report.battle.landmarks import VERBS

STAFF = "Your staff"

_ONE_BODY_METRES = 1500.0
_FRONT_METRES = 2500.0
_CLOSE_METRES = 800.0
_MOST_BODIES = 3
_OF_A_UNIT = {
    "arrived": "I have reached the field, {where}, and am at your orders.",
    "contact": "I have the enemy in sight from my post {where}.",
    "enemy still in sight": "The enemy is still before me, {where}.",
    "order carried out": "I have done as I was ordered, and stand {where}.",
    "steady": "My men are in hand again, {where}: some {men} of them.",
    "shaken": "We are hard pressed {where}, and the men are wavering. I have some {men} left.",
    "routing": "My men have broken {where}, and I cannot stop them.",
    "rallying": "I have halted my men {where}, and am forming them again.",
    "spent": "My men can do no more today. We are {where}.",
    "fled": "The men have left the field, and are past recall.",
    "destroyed": "We have been cut to pieces {where}. Nothing is left.",
    "falling back": "I cannot keep my ground {where}, and am falling back.",
    "formed again": "I have formed again {where}, and can take your orders.",
    "short of ammunition": "Our ammunition is running low, {where}.",
    "refilled": "Ammunition has come up.",
    "cut off": "The enemy is across the road behind me. I am {where}.",
    "captured dispatch": "We have taken one of the enemy's riders.",
}
_OF_A_COMMAND = {
    "given way": "My command has given way {where}, and is falling back.",
    "commander fallen": "The general has fallen. I have taken over, {where}.",
    "cut off": "Some of my troops are cut off from their supply.",
    "falling back": "Some of my troops are falling back.",
    "short of ammunition": "Some of my troops are short of ammunition.",
}
_URGENT = frozenset({"given way", "commander fallen", "cut off", "falling back", "formed again"})
_STATES = {
    "steady": ("is in hand again", "are in hand again"),
    "shaken": ("is wavering", "are wavering"),
    "routing": ("has broken, and is running", "have broken, and are running"),
    "rallying": ("is rallying", "are rallying"),
    "spent": ("can do no more", "can do no more"),
    "fled": ("has left the field", "have left the field"),
    "destroyed": ("is destroyed", "are destroyed"),
    "falling back": ("is falling back", "are falling back"),
    "arrived": ("has reached the field", "have reached the field"),
}
_CALM = ("steady", "shaken", "rallying", "fled")


class Dispatch(NamedTuple):
    """It came by `t`. One that is `urgent` stops a clock that runs until news."""

    t: int
    sender: str
    written: int
    text: str
    urgent: bool
    at: Point | None = None
    """Where to look."""
    task: Task | None = None
    """Of an order to him."""
    is_letter: bool = False
    draft: str | None = None
    """The one that it reminds him of."""


class Sentence(NamedTuple):
    """One item of news."""

    text: str
    urgent: bool = False
    at: Point | None = None


class Inbox:
    """`look` brings it up to date."""

    def __init__(
        self, commander: Commander, words: Words, units_of: Mapping[str, Mapping[str, int]]
    ) -> None:
        self._units_of = units_of
        self._commander, self._beliefs, self._words = commander, commander.beliefs, words
        self.dispatches: list[Dispatch] = []
        self._read = 0
        self._sighted: dict[str, int] = {}
        """When he last knew of each enemy."""
        self._running: set[str] = set()
        self._pressing: dict[str, int] = {}
        """When he last knew each friend to be in action, or each enemy to be closing."""
        self._states = {name: state_of(known) for name, known in self._beliefs.friends.items()}
        self._holders = {name: held.holder for name, held in self._beliefs.holdings.items()}
        self._intercepts: set[Intercept] = set()
        self._cannonade: int | None = None

    def has_news(self, since: int) -> bool:
        """Whether an urgent dispatch has come after a time."""
        for dispatch in reversed(self.dispatches):
            if dispatch.t <= since or dispatch.urgent:
                return dispatch.t > since
        return False

    def look(self, now: int, letters: Mapping[str, str], notes: Iterable[Sentence]) -> None:
        """Read what has come; then his staff say what they see, with any other `notes`."""
        heard = self._commander.heard or []
        for each in heard[self._read :]:
            self._open(now, each, letters)
        self._read = len(heard)
        beliefs = self._beliefs
        seen = News(
            tuple(beliefs.friends.values()),
            tuple(beliefs.enemies.values()),
            tuple(beliefs.holdings.values()),
            beliefs.intercepts,
        )
        self._file(now, STAFF, now, [*self._new_in(seen, now), *self._gunfire()])
        for note in notes:
            self._file(now, STAFF, now, [note])
        self._sighted |= dict.fromkeys(beliefs.enemies, now)

    def tell(self, dispatch: Dispatch) -> None:
        """Add one that no news prompted."""
        self.dispatches.append(dispatch)

    def _open(self, now: int, heard: Heard, letters: Mapping[str, str]) -> None:
        message, sender = heard.message, heard.sender
        written = message.entry.begun if message else now
        if message and message.directive:
            task = message.directive.order.task
            order = Sentence(f"You are to {self._words.task(task)}.", True)
            self._file(now, sender, written, [order, *self._new_in(heard.news, now)], task)
        elif message and message.entry.name in letters:
            text = letters[message.entry.name] or "I send you all that I know."
            self.tell(Dispatch(now, sender, written, text, True, is_letter=True))
            self._file(now, sender, written, list(self._new_in(heard.news, now)))
        elif own := next((each for each in heard.news.returns if each.name == sender), None):
            opening = self._opening(own, heard.about)
            said = [*opening, *self._new_in(heard.news, now)]
            if message and not _is_unit(own):
                said += self._situation(own, heard.news, is_all=not said)
            elif message and not said:
                said = [Sentence(f"I am {self._words.where((own.x, own.y))}.", at=(own.x, own.y))]
            # What is called across to him is not written down unless it matters.
            if message or len(said) > len(opening) or any(each.urgent for each in opening):
                self._file(now, sender, written, said)

    def _opening(self, own: Return, cause: str) -> list[Sentence]:
        """What the writer says of himself."""
        is_unit = _is_unit(own)
        form = (_OF_A_UNIT if is_unit else _OF_A_COMMAND).get(cause)
        if form is None:
            return []
        urgent = cause in _URGENT or (is_unit and cause == "order carried out")
        state = "steady" if cause in ("arrived", "formed again") else cause
        if is_unit and self._states.get(own.name) != state_of(own) == state:
            self._states[own.name], urgent = state, cause not in ("steady", "rallying")
        at = own.x, own.y
        return [Sentence(form.format(where=self._words.where(at), men=about(own.men)), urgent, at)]

    def _situation(self, own: Return, news: News, is_all: bool) -> Iterator[Sentence]:
        """How a command stands; and, if that `is_all` its news, where the enemy is."""
        units = self._units_of[own.name]
        fit = [each for each in news.returns if each.name in units and each.status in OBEYING]
        if not fit:
            yield Sentence(f"I am {self._words.where((own.x, own.y))}, with no troops in hand.")
            return
        at, men = middle([(each.x, each.y) for each in fit]), sum(each.men for each in fit)
        action = ", and am engaged" if any(each.engaged for each in fit) else ""
        yield Sentence(
            f"I have some {about(men)} men in hand {self._words.where(at)}{action}.", at=at
        )
        near = [
            e for e in news.sightings if e.status in OBEYING and dist(e.at, at) <= _FRONT_METRES
        ]
        if is_all and near:
            yield Sentence(f"Before me are {strength(near)}.")

    def _file(
        self,
        now: int,
        sender: str,
        written: int,
        said: Sequence[Sentence],
        task: Task | None = None,
    ) -> None:
        if said:
            text, urgent = " ".join(each.text for each in said), any(each.urgent for each in said)
            places = (each.at for each in sorted(said, key=lambda each: not each.urgent) if each.at)
            self.tell(Dispatch(now, sender, written, text, urgent, next(places, None), task))

    def _new_in(self, news: News, now: int) -> Iterator[Sentence]:
        """Only what he has come to believe: a report may be older than what he knows."""
        beliefs = self._beliefs
        enemies = sorted(e for e in news.sightings if beliefs.enemies.get(e.name) == e)
        enemies = list(dict.fromkeys(enemies))
        friends = [each for each in news.returns if beliefs.friends.get(each.name) is each]
        yield from self._of_enemies(enemies, now)
        yield from self._of_the_fighting(enemies, friends, now)
        yield from self._of_friends(friends)
        for name, at, points, holder, _ in sorted(news.holdings, key=lambda held: held.name):
            if points and self._holders[name] != holder == beliefs.holdings[name].holder:
                self._holders[name] = holder
                who = "We hold" if holder == self._commander.side else "The enemy holds"
                yield Sentence(f"{who} {name}.", True, at)
        for taken in news.intercepts:
            if taken not in self._intercepts:
                self._intercepts.add(taken)
                verb, where = VERBS[taken.do][0], self._words.where(taken.at)
                text = f"A captured order tells {taken.to} to {verb}; the place is {where}."
                yield Sentence(text, True, taken.at)

    def _of_enemies(self, enemies: Sequence[Sighting], now: int) -> Iterator[Sentence]:
        unknown = [e for e in enemies if self._sighted.get(e.name, -2 * HOUR) < now - HOUR]
        self._sighted |= {enemy.name: now for enemy in unknown}
        if bodies := _bodies([enemy for enemy in unknown if enemy.status in OBEYING]):
            told = [self._body(body) for body in bodies[:_MOST_BODIES]]
            if rest := [enemy for body in bodies[_MOST_BODIES:] for enemy in body]:
                told.append(f"{strength(rest)} elsewhere")
            at = middle([enemy.at for enemy in bodies[0]])
            yield Sentence(f"The enemy shows {'; '.join(told)}.", True, at)
        running = [e for e in enemies if e.status == "routing" and e.name not in self._running]
        self._running -= {enemy.name for enemy in enemies if enemy.status in OBEYING}
        self._running |= {enemy.name for enemy in running}
        if running:
            at, names = running[0].at, several([enemy.name for enemy in running])
            verb = "is" if len(running) == 1 else "are"
            yield Sentence(
                f"Of the enemy, {names} {verb} running, {self._words.where(at)}.", True, at
            )

    def _of_the_fighting(
        self, enemies: Sequence[Sighting], friends: Sequence[Return], now: int
    ) -> Iterator[Sentence]:
        """An attack on his troops, and their coming into action: each once, until after a lull."""
        his = self._units_of[self._commander.name]
        posts = [
            (s.x, s.y)
            for s in self._beliefs.friends.values()
            if s.name in his and s.status in OBEYING
        ]
        closing = [
            enemy
            for enemy in enemies
            if enemy.moving and enemy.status in OBEYING and not enemy.retreating
            if any(dist(enemy.at, post) <= _CLOSE_METRES for post in posts)
        ]
        engaged = sorted((s for s in friends if s.engaged and s.name in his), key=lambda s: s.name)
        coming = [enemy for enemy in closing if self._is_new_pressure(enemy, now)]
        fighting = [unit for unit in engaged if self._is_new_pressure(unit, now)]
        fighting = [unit for unit in fighting if unit.status == "steady"]  # Worse is told apart.
        if coming:
            at = middle([enemy.at for enemy in _bodies(coming)[0]])
            where = self._words.where(at)
            text = f"The enemy is moving close to our troops {where}, with {strength(coming)}."
            yield Sentence(text, True, at)
        if fighting:
            at, names = (fighting[0].x, fighting[0].y), several([unit.name for unit in fighting])
            verb = "is" if len(fighting) == 1 else "are"
            yield Sentence(f"{names} {verb} in action, {self._words.where(at)}.", True, at)

    def _is_new_pressure(self, known: Sighting | Return, now: int) -> bool:
        last, self._pressing[known.name] = self._pressing.get(known.name), now
        return last is None or last < now - HOUR

    def _body(self, body: Sequence[Sighting]) -> str:
        moving = 2 * sum(enemy.men for enemy in body if enemy.moving) > sum(e.men for e in body)
        where = self._words.where(middle([enemy.at for enemy in body]))
        return f"{strength(body)}{' on the move' if moving else ''} {where}"

    def _of_friends(self, returns: Iterable[Return]) -> Iterator[Sentence]:
        changed: dict[str, list[Return]] = {}
        for known in sorted(returns, key=lambda known: known.name):
            before = self._states.get(known.name)
            state = self._states[known.name] = state_of(known)
            if _is_unit(known) and state not in (before, "absent"):
                has_come = before in ("absent", None) and state == "steady"
                changed.setdefault("arrived" if has_come else state, []).append(known)
        for state, units in changed.items():
            at, names = (units[0].x, units[0].y), several([unit.name for unit in units])
            if state == "arrived" and units[0].name not in self._commander.below:
                text = f"{names} {'is' if len(units) == 1 else 'are'} {self._words.where(at)}."
            else:
                text = f"{names} {_STATES[state][len(units) > 1]}, {self._words.where(at)}."
            yield Sentence(text, state not in _CALM, at)

    def _gunfire(self) -> Iterator[Sentence]:
        began = self._beliefs.cannonade_began
        if began != self._cannonade and (firing := self._beliefs.gunfire):
            self._cannonade, words = began, self._words
            text = f"Firing is heard to the {words.quarter(firing.at)}, {words.where(firing.at)}."
            yield Sentence(text, True, firing.at)


def state_of(known: Return) -> str:
    """A force's status, unless it has given way in good order."""
    return "falling back" if known.retreating and known.status in OBEYING else known.status


def _is_unit(known: Return) -> bool:
    return known.men > 0 or known.status == "destroyed"


def _bodies(enemies: Sequence[Sighting]) -> list[list[Sighting]]:
    """Those who stand together, the strongest first."""
    bodies: list[list[Sighting]] = []
    for enemy in sorted(enemies, key=lambda enemy: -enemy.men):
        near = next((b for b in bodies if dist(b[0].at, enemy.at) <= _ONE_BODY_METRES), None)
        if near is None:
            bodies.append([enemy])
        else:
            near.append(enemy)
    return sorted(bodies, key=lambda body: -sum(enemy.men for enemy in body))
