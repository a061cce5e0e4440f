"""What one who keeps beliefs sees and hears for himself."""

from typing import TYPE_CHECKING

from battlesim.core.measures import TURN, Point
from battlesim.core.orders import Order
from battlesim.core.protocols.picture import Sighting
from battlesim.core.records import Forgot, HolderBelieved, InView
from battlesim.engine import constants
from battlesim.engine.command.commander import Commander
from battlesim.engine.command.correspondent import Correspondent
from battlesim.engine.knowledge.beliefs import Beliefs, Return
from battlesim.engine.knowledge.gunfire import Din

if TYPE_CHECKING:
    from battlesim.core.protocols.ground import Rows


class Observer:
    """A commander, or a unit that has conditional orders to send."""

    def __init__(self, force: Correspondent, beliefs: Beliefs) -> None:
        self.force = force
        self._beliefs = beliefs
        self._commander = force if isinstance(force, Commander) else None
        self._field = force.field
        self._eyes = eyes = force.armies.eyes
        self._row = eyes.row[force.name]
        self._awaited: list[Order] | None = None
        self._watched = self._friends_to_watch()
        self._post: Point | None = None
        self._objectives: dict[float, list[int]] = {}
        """Those that he knows of from his post, for each range of sight."""
        self._in_view: tuple[str, ...] | None = None
        self._believed: dict[str, str] = {}

    def observe(self, now: int, sweeps: bool, awaited: list[Order] | None, din: Din) -> None:
        """Look and listen. One whose orders await something does not put his telescope down."""
        field, eyes, beliefs, at = self._field, self._eyes, self._beliefs, self.force.at
        if awaited != self._awaited:
            self._awaited = awaited and awaited.copy()
            self._watched = self._friends_to_watch()
        sweeps = sweeps or awaited is not None
        sight = field.sight if sweeps and self._commander is not None else eyes.glance

        enemies = beliefs.enemies
        knew_none = not enemies
        seen = eyes.spy(self._row, self.force.side, sight, enemies)
        if seen and knew_none and self._commander is not None:
            self._commander.has_news("contact")
        if len(enemies) > seen:
            self._forget(now, at, sight, sweeps)
        eyes.review(self._row, self._watched, sight, beliefs.friends)
        if field.holders:
            self._look_at_objectives(at, sight)
        beliefs.listen(din, at, now)
        if field.listening:
            self._record_picture(now)

    def _friends_to_watch(self) -> "Rows":
        """His own troops, and the friends whom the conditions of his orders name."""
        force, commander, armies = self.force, self._commander, self.force.armies
        friends = [force]
        if commander is not None:
            friends = [*commander.brigades]
            friends += [below for below in commander.subordinates if below.aides is not None]
        for order in self._awaited or ():
            if order.when is not None and order.when.kind in ("shaken", "arrived"):
                named = (armies[name] for name in armies.units_of[order.when.subject or ""])
                friends += [friend for friend in named if friend.side == force.side]
        return self._eyes.rows(dict.fromkeys(friends))

    def _forget(self, now: int, at: Point, sight: float, sweeps: bool) -> None:
        """Drop sightings that are too old; in a sweep, also those of ground that he sees empty."""
        enemies, shows = self._beliefs.enemies, self._eyes.shows
        forgotten = now - constants.MEMORY
        stale = now - 2 * TURN if sweeps else forgotten
        gone = [
            enemy.name
            for enemy in enemies.values()
            if enemy.seen < stale
            and (enemy.seen < forgotten or shows(at, (enemy.x, enemy.y), sight))
        ]
        for name in gone:
            del enemies[name]
        if gone and self._field.listening:
            self._field.record(Forgot(now, self.force.name, tuple(gone)))

    def _look_at_objectives(self, at: Point, sight: float) -> None:
        eyes, beliefs = self._eyes, self._beliefs
        if at != self._post:
            self._post, self._objectives = at, {}
        if sight not in self._objectives:
            self._objectives[sight] = eyes.objectives_known_at(at, sight)
        for number in self._objectives[sight]:
            if beliefs.note_holding(eyes.holdings[number]) and self._commander is not None:
                self._commander.has_news("objective")

    def _record_picture(self, now: int) -> None:
        field, beliefs, name = self._field, self._beliefs, self.force.name
        known: list[Sighting | Return] = [*beliefs.enemies.values(), *beliefs.friends.values()]
        in_view = tuple(force.name for force in known if force.seen == now)
        if in_view != self._in_view:
            self._in_view = in_view
            field.record(InView(now, name, in_view))
        for objective, _, _, holder, _ in beliefs.holdings.values():
            if holder is not None and self._believed.get(objective) != holder:
                self._believed[objective] = holder
                field.record(HolderBelieved(now, name, objective, holder))
