"""What one who keeps beliefs sees and hears for himself."""

from collections.abc import Sequence

from battlesim.core.measures import TURN, Point
from battlesim.core.protocols.ground import Rows
from battlesim.core.protocols.picture import Sighting
from battlesim.core.records import Forgot, HolderBelieved, InView
from battlesim.engine import constants
from battlesim.engine.command.commander import Commander
from battlesim.engine.command.correspondent import Correspondent
from battlesim.engine.knowledge.beliefs import Beliefs, Return
from battlesim.engine.knowledge.gunfire import Firing
from battlesim.engine.knowledge.sight import Eyes
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield


class Returns(dict[int, Return]):
    """How each force stands at one sighting, by its row. One is made when somebody first looks."""

    def __init__(self, forces: Sequence[Correspondent]) -> None:
        self._forces = forces

    def __missing__(self, row: int) -> Return:
        state = self[row] = self._forces[row].state()
        return state


class Observer:
    """A commander, or a unit that has conditional orders to send."""

    def __init__(
        self, force: Correspondent, beliefs: Beliefs, field: Battlefield, armies: Armies, eyes: Eyes
    ) -> None:
        self.force = force
        self._beliefs = beliefs
        self._commander = force if isinstance(force, Commander) else None
        self._field = field
        self._armies = armies
        self._eyes = eyes
        self._row = eyes.row[force.name]
        headquarters = (
            name for name in armies.subordinates[force.name] if name not in armies.units
        )
        self._own = [*armies.units_of[force.name], *headquarters]
        self._own_rows = eyes.rows(self._own)
        self._in_view: tuple[str, ...] | None = None
        self._believed: dict[str, str] = {}

    def observe(self, sweeps: bool, returns: Returns, firing: Firing) -> None:
        """Look and listen. One whose orders await something does not put his telescope down."""
        field, eyes, beliefs, at = self._field, self._eyes, self._beliefs, self.force.at
        now, sweeps = field.now, sweeps or bool(self.force.unwritten)
        beliefs.listen(firing, at, now)
        if not sweeps and self._commander is not None and not self._commander.is_watchful:
            if field.listening:  # Or the log would have him watching what he last saw.
                self._record_picture(now)
            return
        sight = field.sight if sweeps and self._commander is not None else eyes.glance

        enemies, friends = beliefs.enemies, beliefs.friends
        knew_none = not enemies
        seen = eyes.spy(self._row, self.force.side, sight, enemies)
        if seen and knew_none and self._commander is not None:
            self._commander.has_news("contact")
        if len(enemies) > seen:
            self._forget(now, at, sight, sweeps)
        for row in eyes.seen(self._row, self._friends_to_watch(), sight):
            state = returns[row]
            if state.status != "absent":
                friends[state.name] = state
        for number in eyes.objectives_known_at(at, sight):
            if beliefs.note_holding(eyes.holdings[number]) and self._commander is not None:
                self._commander.has_news("objective")
        if field.listening:
            self._record_picture(now)

    def _friends_to_watch(self) -> Rows:
        """His own troops, and the friends whom the conditions of his orders name."""
        if not self.force.unwritten:
            return self._own_rows
        armies, friends = self._armies, self._own.copy()
        for order, _ in self.force.unwritten:
            if order.when is not None and order.when.kind in ("shaken", "arrived"):
                named = armies.units_of[order.when.subject or ""]
                friends += [name for name in named if armies.forces[name].side == self.force.side]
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
