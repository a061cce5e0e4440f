"""A battle that is played a minute at a time, and the saved scenario that gives it again."""

import os
import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf
from numbers import Real
from pathlib import Path
from typing import Any

from battlesim.battle import ForkTime, fork_time, whole_seed
from battlesim.core.errors import InputError, Problem, unknown
from battlesim.core.measures import MINUTE, TURN, clock
from battlesim.core.orders import Order
from battlesim.core.play import Letter, Play, Played, Ride
from battlesim.core.protocols.picture import Picture
from battlesim.core.records import Record
from battlesim.core.result import Result
from battlesim.core.setup import Setup
from battlesim.engine.battle import Battle
from battlesim.game.forms import order_form
from battlesim.game.headquarters import Headquarters
from battlesim.game.inbox import Dispatch
from battlesim.game.order_book import Deed, Line
from battlesim.game.vetting import Vetting
from battlesim.inputs.entries import shown
from battlesim.inputs.files import read_file
from battlesim.inputs.limits import LARGEST_YAML
from battlesim.inputs.names import Spellings, tidy
from battlesim.report.outputs import Format
from battlesim.scenario import Scenario, load
from battlesim.scenario.saved_game import SavedText, map_of, with_play
from battlesim.studies.build import this_build

SAVED_GAME = Format("the game", "a scenario file", (".yaml", ".yml"))
LONGEST_LETTER = 2000


def play(
    scenario: Scenario | str | os.PathLike[str],
    seed: int | None = None,
    commands: str | Iterable[str] = (),
    *,
    from_time: ForkTime | None = None,
    disputes: bool = True,
) -> "Game":
    """Take the `commands` of some headquarters, in the battle of `seed` (0).

    With `from_time`, a clock time as text or seconds from the start, the battle first runs as
    written until then. A saved game goes on from its clock, with any new `commands` as well.
    The seed draws the disputed values; without `disputes`, the plain ones stand.
    """
    found = scenario if isinstance(scenario, Scenario) else load(scenario)
    saved = found.setup.play
    if not disputes and saved and found.disputes:
        raise InputError("this game has drawn its disputed values already")
    found = found if disputes else found.undisputed
    seed = (saved.seed if saved else 0) if seed is None else whole_seed(seed)
    setup = found.setup
    plan = setup.play or Play((), seed=seed, clock=_beginning(setup, from_time))
    if saved and seed != saved.seed:
        raise InputError(f"this game was played with seed {saved.seed}, and cannot take {seed}")
    if saved and from_time is not None:
        at = clock(setup.start, plan.clock)
        raise InputError(f"a saved game goes on from its own clock, which is at {at}")
    if saved and (build := found.value("game.build")) not in (None, str(this_build())):
        cause = f"{build} saved this game, so what has happened so far may now go otherwise"
        warnings.warn(cause, UserWarning, stacklevel=2)
    names = _commanders(setup, [commands] if isinstance(commands, str) else commands)
    taken = {played.commander for played in plan.played}
    new = [Played(n, plan.clock, _to_be_sent(setup, n)) for n in names if n not in taken]
    if not new and not taken:
        raise InputError(f"say whom you take: {_choice(setup)}")
    if new:
        # Nobody may go back to before he came.
        plan = replace(plan, played=(*plan.played, *new), stops=())
        found = with_play(found, plan)
    game = Game(found, names)
    if game.over and not saved:
        ended = clock(setup.start, game.now)
        raise InputError(f"the battle of seed {seed} was decided at {ended}; begin earlier")
    return game


def _beginning(setup: Setup, time: ForkTime | None) -> int:
    t = 0 if time is None else fork_time(setup, time, "begin")
    if t >= setup.turns * TURN:
        ends = clock(setup.start, setup.turns * TURN)
        raise InputError(f"cannot begin at {clock(setup.start, t)}: the battle ends at {ends}")
    return t - t % MINUTE


def _commanders(setup: Setup, typed: Iterable[str]) -> list[str]:
    forces = {force.name: force for force in setup.forces}
    names = [Spellings(forces).of(str(name)) for name in typed]
    for name in names:
        if name not in forces:
            headquarters = (force.name for force in setup.forces if force.arm == "hq")
            raise InputError(unknown("commander", name, headquarters))
        if forces[name].arm != "hq":
            above = forces[name].parent
            raise InputError(f"{name!r} is a unit, not a headquarters; its own is {above!r}")
    return list(dict.fromkeys(names))


def _choice(setup: Setup) -> str:
    chiefs = (f"{f.name} ({f.side})" for f in setup.forces if f.parent is None)
    return f"{', '.join(chiefs)}, or a headquarters under them"


def _to_be_sent(setup: Setup, commander: str) -> tuple[str, ...]:
    return tuple(o.name for o in setup.orders if o.sender == commander and not o.standing)


class Game:
    """Get one from `play`. Whatever raises `InputError` has changed nothing.

    An order, a letter or a move is handed to the battle only as the clock passes its hour. Until
    then it can be cancelled without fighting the past again.
    """

    commands: tuple[str, ...]
    """The commanders who are played."""
    setup: Setup
    _drawn: Scenario
    """With its disputed values drawn once for all, which is slow."""
    _play: Play
    _deeds: list[Deed]
    _battle: Battle
    _result: Result | None

    def __init__(self, scenario: Scenario, first: Sequence[str] = ()) -> None:
        assert scenario.setup.play is not None
        self._written = scenario
        self._added: dict[str, Any] = {}
        """The orders that have been given since, as a file has them."""
        self._adopt(scenario.drawn(scenario.setup.play.seed))
        played = (played.commander for played in self._play.played)
        self.commands = tuple(dict.fromkeys((*first, *played)))
        self._text: SavedText | None = None
        self._begin()

    def __repr__(self) -> str:
        return f"<Game of {self.setup.name!r} at {self.time}>"

    # Looking

    @property
    def now(self) -> int:
        """Seconds from the start."""
        return self._battle.field.now

    @property
    def time(self) -> str:
        """The time of day."""
        return clock(self.setup.start, self.now)

    @property
    def over(self) -> bool:
        """Whether the battle has ended."""
        return self._battle.over

    @property
    def seed(self) -> int:
        """That of the dice."""
        return self._play.seed

    @property
    def scenario(self) -> Scenario:
        """The game so far, as `load` would read it if it were saved."""
        return with_play(self._written, self._play, self._added)

    @property
    def history(self) -> Scenario:
        """The battle as it was written, with no player in it."""
        return with_play(self._written, None)

    @property
    def truth(self) -> Sequence[Record]:
        """The records so far. They are for an umpire."""
        return self._battle.field.records

    def headquarters(self, commander: str) -> Headquarters:
        """All that a played commander knows."""
        name = Spellings(self.commands).of(str(commander))
        if name not in self.commands:
            raise InputError(f"nobody plays {name!r}; the players are {', '.join(self.commands)}")
        return self._headquarters[name]

    def picture(self, commander: str) -> Picture:
        """What he believes."""
        return self.headquarters(commander).outlook.picture(self.setup.orders)

    def dispatches(self, commander: str) -> list[Dispatch]:
        """What has reached him, oldest first."""
        return list(self.headquarters(commander).inbox.dispatches)

    def order_book(self, commander: str) -> list[Line]:
        """His orders, letters and moves, with what he knows of their fate."""
        return self.headquarters(commander).book.lines(self._deeds)

    def drafts(self, commander: str) -> dict[str, dict[str, Any]]:
        """The scenario's orders that he has yet to send, by name, as arguments of `order`."""
        return {order.name: order_form(order) for order in self.unsent(commander)}

    def unsent(self, commander: str) -> list[Order]:
        """His drafts as orders, by their hours."""
        name, used = self.headquarters(commander).name, dict(self._play.sent_for)
        withheld = self._battle.foresight.withheld.difference(used)
        drafts = (o for o in self.setup.orders if o.sender == name and o.name in withheld)
        drafts = (order for order in drafts if (order.sent or 0) < self.setup.turns * TURN)
        return sorted(drafts, key=lambda order: inf if order.sent is None else order.sent)

    # Acting

    def order(self, commander: str, /, *, draft: str | None = None, **order: Any) -> str:
        """Give an order, with the keys of a scenario's, and return its name.

        It is `sent` now, or later. A time is a clock time as text, or seconds from the start, and
        a position is a place's name or metres. With `draft`, the keys alter one of his drafts.
        """
        name, entry, drawn = self._with_order(commander, draft, order)
        self._added[name] = entry
        self._adopt(drawn)
        return name

    def send_drafts(self, commander: str) -> None:
        """Give every draft as it is written, each to go at its hour."""
        before = self._play
        try:
            for draft in self.drafts(commander):
                self.order(commander, draft=draft)
        except InputError:
            self._change(before)
            raise

    def preview(self, commander: str, /, *, draft: str | None = None, **order: Any) -> Line:
        """The line that `order` would add to his book, with when it should arrive."""
        name, _, drawn = self._with_order(commander, draft, order)
        lines = self.headquarters(commander).book.lines(_deeds_of(drawn))
        return next(line for line in lines if line.name == name)

    def write(self, commander: str, to: str, text: str = "") -> str:
        """Send a friendly headquarters a letter, which also carries the writer's picture."""
        own = self._acting(commander)
        if not isinstance(text, str) or len(text) > LONGEST_LETTER:
            raise InputError(f"a letter is text, of {LONGEST_LETTER:,} characters at most")
        name, ally = self._new_name(own.name, "letter-"), self._vetting(own).correspondent(to)
        letter = Letter(name, own.name, ally, self._free_moment(own.name, self.now), tidy(text))
        self._change(replace(self._giving(name), letters=(*self._play.letters, letter)))
        return name

    def move(self, commander: str, to: Any = None) -> str:
        """Have his headquarters ride to a position and stay. With None it follows his troops."""
        own = self._acting(commander)
        place = None if to is None else self._vetting(own).place(to)
        name = self._new_name(own.name, "move-")
        replaced = {
            r.name for r in self._play.rides if (r.commander, r.sent) == (own.name, self.now)
        }
        plan = self._giving(name).without(replaced)
        self._change(replace(plan, rides=(*plan.rides, Ride(name, own.name, self.now, place))))
        return name

    def cancel(self, commander: str, name: str) -> None:
        """Tear up an order, a letter or a move of his that the clock has not yet passed."""
        self._acting(commander)
        lines = {line.name: line for line in self.order_book(commander)}
        if name not in lines:
            raise InputError(unknown("order", name, lines))
        if not lines[name].can_cancel:
            raise InputError(f"{name!r} has left your hands; send another after it")
        self._change(self._play.without({name}))

    def advance(self, minutes: float | None = None, *, until_news: bool = False) -> None:
        """Let whole `minutes` pass: by default ten, or with `until_news` as many as it takes.

        With `until_news`, the clock stops at the first dispatch that calls for a player's notice.
        """
        if minutes is None:
            minutes = inf if until_news else TURN // MINUTE
        is_number = isinstance(minutes, Real) and not isinstance(minutes, bool)
        if not is_number or not minutes >= 0 or (minutes != inf and minutes % 1):
            raise InputError(f"the clock moves on by whole minutes, not {shown(minutes)}")
        since, until = self.now, self.now + minutes * MINUTE
        inboxes = [own.inbox for own in self._headquarters.values()] if until_news else []
        self.run(lambda: self.now >= until or any(each.has_news(since) for each in inboxes))

    def run(self, is_time_to_stop: Callable[[], bool]) -> None:
        """Move the clock, and ask after each minute whether to stop it."""
        since = self.now
        while not self.over and not is_time_to_stop():
            self._tick()
        if self.now > since:
            self._play = replace(self._play, clock=self.now, stops=(*self._play.stops, since))

    def finish(self) -> Result:
        """Fight to the end, with no more orders."""
        self.run(lambda: False)
        if self._result is None:
            result = self._battle.result()
            # The battle was never handed an order whose hour did not come.
            unsent = dict.fromkeys(order.name for order in self.setup.orders if order.carried)
            self._result = replace(result, arrivals=unsent | dict(result.arrivals))
        return self._result

    @property
    def can_take_back(self) -> bool:
        """Whether there is anything to undo."""
        return bool(self._play.stops or self._just_given())

    def take_back(self) -> None:
        """Undo the last thing: an order, a letter or a move; or else a run of the clock."""
        if given := self._just_given():
            self._change(self._play.without({given[-1]}))
        elif stops := self._play.stops:
            self._change(replace(self._play, clock=stops[-1], stops=stops[:-1]))
            self._begin()
        else:
            raise InputError("there is nothing to take back")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the game as a scenario file. Only another saved game is overwritten."""
        path = Path(path)
        SAVED_GAME.check(path)
        if path.is_file() and path.stat().st_size and not is_saved_game(path):
            raise InputError(Problem("this is no saved game; name another file", str(path)))
        self._text = self._text or SavedText(self._written, str(this_build()))
        files = self._text.files(self._play, self._added, path)
        for file, content in files.items():
            if file == path or not file.is_file():
                SAVED_GAME.write(file, content)

    # The battle

    def _begin(self) -> None:
        """Fight from the start up to the game's clock."""
        drawn, plan = self._drawn, self._play
        held = {deed.name for deed in self._deeds}
        setup = replace(
            self.setup,
            orders=tuple(order for order in self.setup.orders if order.name not in held),
            play=Play(plan.played),
        )
        self._battle = battle = Battle(setup, drawn.rulebook, drawn.doctrines, self.seed, True)
        self._result = None
        self._headquarters = {p.commander: Headquarters(battle, p) for p in plan.played}
        battle.play_until(0)
        self._look()
        while not self.over and self.now < plan.clock:
            self._tick()

    def _tick(self) -> None:
        """One minute. Always the same step, so that a game reads the same when it is resumed."""
        battle, now = self._battle, self.now
        for deed in self._deeds:
            if now <= (deed.sent or 0) < now + MINUTE:
                if isinstance(deed, Order):
                    battle.hand_order(deed)
                else:
                    battle.players.add(deed)
        battle.play_until(now + MINUTE)
        self._look()

    def _look(self) -> None:
        # A draft that is given later was still a draft at the time.
        given = dict(self._play.given)
        used = {draft for draft, name in self._play.sent_for if given.get(name, 0) < self.now}
        withheld = self._battle.foresight.withheld - used
        drafts = [order for order in self.setup.orders if order.name in withheld]
        for own in self._headquarters.values():
            own.look(self._deeds, drafts)

    # The saved scenario

    def _adopt(self, drawn: Scenario) -> None:
        assert drawn.setup.play is not None
        self._drawn, self.setup, self._play = drawn, drawn.setup, drawn.setup.play
        self._deeds = _deeds_of(drawn)

    def _change(self, plan: Play) -> None:
        self._adopt(with_play(self._drawn, plan))

    def _with_order(
        self, commander: str, draft: str | None, order: dict[str, Any]
    ) -> tuple[str, dict[str, Any], Scenario]:
        """An order's name and entry, and the game as it would be with it."""
        own = self._acting(commander)
        name = self._new_name(own.name, "")
        plan = self._giving(name)
        if draft is not None:
            drafts = self.drafts(commander)
            if not isinstance(draft, str) or draft not in drafts:
                raise InputError(unknown("draft", draft, drafts))
            order = drafts[draft] | {"sent": max(drafts[draft].get("sent", 0), self.now)} | order
            plan = replace(plan, sent_for=(*plan.sent_for, (draft, name)))
        vetting = self._vetting(own)
        sent = self._free_moment(own.name, vetting.hour_to_send(order.get("sent")))
        entry = vetting.entry(order, sent)
        try:
            drawn = with_play(self._drawn, plan, {name: entry})
        except InputError as error:
            causes = (each.cause.removeprefix(f"orders.{name}") for each in error.problems)
            raise InputError(*(cause.lstrip(".: ") for cause in causes)) from None
        if drawn.setup.objectives != self.setup.objectives:
            raise InputError("when: in a game, `holds` and `lost` must name an objective")
        return name, entry, drawn

    def _acting(self, commander: str) -> Headquarters:
        own = self.headquarters(commander)
        if self.over:
            raise InputError("the battle is over")
        return own

    def _vetting(self, own: Headquarters) -> Vetting:
        orders = [deed for deed in self._deeds if isinstance(deed, Order)]
        return Vetting(own.commander, self.setup, map_of(self._drawn), self.now, orders)

    def _giving(self, name: str) -> Play:
        return replace(self._play, given=(*self._play.given, (name, self.now)))

    def _just_given(self) -> list[str]:
        return [name for name, t in self._play.given if t == self.now]

    def _new_name(self, commander: str, kind: str) -> str:
        """Each commander counts his own, so that a name tells nothing of another's doings."""
        stem = f"{commander}-{kind}"
        names = [deed.name for deed in (*self.setup.orders, *self._deeds)]
        numbers = (re.fullmatch(rf"{re.escape(stem)}([0-9]+)", name) for name in names)
        return f"{stem}{max((int(found[1]) for found in numbers if found), default=0) + 1}"

    def _free_moment(self, commander: str, t: int) -> int:
        """Those of one minute go a second apart, so that they are written in turn."""
        his = (
            deed.sent or 0
            for deed in self._deeds
            if not isinstance(deed, Ride) and deed.sender == commander
        )
        return max((sent + 1 for sent in his if t <= sent < t + MINUTE), default=t)


def _deeds_of(scenario: Scenario) -> list[Deed]:
    """The players' orders, letters and moves, in the order in which they are due."""
    setup, plan = scenario.setup, scenario.setup.play
    assert plan is not None
    given = dict(plan.given)
    orders = (o for o in setup.orders if o.name in given and o.unforeseen and (o.sent or 0) >= 0)
    deeds: list[Deed] = [*orders, *plan.letters, *plan.rides]
    return sorted(deeds, key=lambda deed: deed.sent or 0)


def is_saved_game(path: Path) -> bool:
    """Whether a file has a `game` key, as `Game.save` writes one."""
    with suppress(InputError):
        text = read_file(path, largest=LARGEST_YAML).text()
        return re.search(r"^game:", text, re.MULTILINE) is not None
    return False
