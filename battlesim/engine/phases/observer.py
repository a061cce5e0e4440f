"""What one who keeps beliefs sees and hears for himself."""

from collections.abc import Sequence
from operator import attrgetter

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

_IDLE_SWEEP_EVERY = 2 * constants.TELESCOPE_EVERY  # Turns, at rest with no enemy near. Ours.
_threat = attrgetter("threat")

Returns = list[Return | None]
"""How each force stands at one sighting, by its row. One is made when somebody first looks."""


class Observer:
    """A commander, or a unit that has conditional orders to send."""

    def __init__(
        self,
        force: Correspondent,
        beliefs: Beliefs,
        field: Battlefield,
        armies: Armies,
        eyes: Eyes,
        forces: Sequence[Correspondent],
    ) -> None:
        """`forces` are all those of the battle, by their rows."""
        self.force = force
        self._forces = forces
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
        self._direct_rows = eyes.rows(armies.subordinates[force.name])
        self._units = [armies.units[name] for name in armies.units_of[force.name]]
        self._in_view: tuple[str, ...] | None = None
        self._believed: dict[str, str] = {}
        self._view: tuple[Point, float] | None = None
        self._hidden: set[Point] = set()
        """The places that he has found he cannot see in that view: from there, and so far."""

    def observe(self, returns: Returns, firing: Firing) -> None:
        """Listen, and look, if he is on the field. One whose orders await something does not put
        his telescope down."""
        field, general = self._field, self._commander
        if general is not None and general.headquarters.present:
            at = general.headquarters.x, general.headquarters.y
        elif general is None and self.force.present:
            at = self.force.at
        else:
            return
        self._beliefs.listen(firing, at, field.now)
        sweeps = field.turn % constants.TELESCOPE_EVERY == 0
        if self.force.unwritten:
            self._look(at, True, self._friends_to_watch(), returns)
        elif general is None or not general.is_at_rest:
            self._look(at, sweeps, self._own_rows, returns)
        elif general.parent is None:
            self._look(at, sweeps, self._own_rows if sweeps else self._direct_rows, returns)
        elif sweeps and (field.turn % _IDLE_SWEEP_EVERY == 0 or self._faces_the_enemy()):
            self._look(at, True, self._own_rows, returns)
        if field.listening:
            self._record_picture(field.now)

    def _faces_the_enemy(self) -> bool:
        return any(map(_threat, self._units))

    def _look(self, at: Point, sweeps: bool, friends: Rows, returns: Returns) -> None:
        """For the enemy, for some `friends`, and at the objectives."""
        eyes, beliefs, general = self._eyes, self._beliefs, self._commander
        sight = self._field.sight if sweeps and general is not None else eyes.glance
        enemies, known = beliefs.enemies, beliefs.friends
        beliefs.revision += 1
        knew_none = not enemies
        seen = eyes.spy(self._row, self.force.side, sight, enemies)
        if seen and knew_none and general is not None:
            general.has_news("contact")
        if len(enemies) > seen:
            self._forget(self._field.now, at, sight, sweeps)
        for row in eyes.seen(self._row, friends, sight):
            state = returns[row]
            if state is None:
                state = returns[row] = self._forces[row].state()
            if state.status != "absent":
                known[state.name] = state
        holdings = eyes.holdings_known_at(at, sight)
        if holdings and beliefs.note_holdings(holdings) and general is not None:
            general.has_news("objective")

    def _friends_to_watch(self) -> Rows:
        """His own troops, and the friends whom the conditions of his orders name."""
        armies, friends = self._armies, self._own.copy()
        for order, _ in self.force.unwritten:
            if order.when is not None and order.when.kind in ("shaken", "arrived"):
                named = armies.units_of[order.when.subject or ""]
                friends += [name for name in named if armies.forces[name].side == self.force.side]
        return self._eyes.rows(dict.fromkeys(friends))

    def _forget(self, now: int, at: Point, sight: float, sweeps: bool) -> None:
        """Drop sightings that are too old; in a sweep, also those of ground that he sees empty."""
        enemies, shows = self._beliefs.enemies, self._eyes.shows
        forgotten = self._field.sky.last_light(now) - constants.MEMORY
        stale = now - 2 * TURN if sweeps else forgotten
        if self._view != (at, sight):
            self._view, self._hidden = (at, sight), set()
        gone, hidden = [], self._hidden
        for enemy in enemies.values():
            if enemy.seen >= stale:
                continue
            place = enemy.x, enemy.y
            if enemy.seen < forgotten or (place not in hidden and shows(at, place, sight)):
                gone.append(enemy.name)
            else:
                hidden.add(place)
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
