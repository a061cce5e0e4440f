"""The sighting phase: what each unit and each headquarters sees and hears, and who reports it."""

from collections.abc import Iterator
from itertools import islice
from math import dist, hypot
from operator import itemgetter
from typing import TYPE_CHECKING

from battlesim.core.measures import HOUR, TURN, Point
from battlesim.core.picture import Gunfire, Holding, Sighting
from battlesim.core.records import Forgot, HolderBelieved, InView
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING
from battlesim.engine import figures
from battlesim.engine.beliefs import Beliefs, Return
from battlesim.engine.brigade import Brigade
from battlesim.engine.commander import Commander
from battlesim.engine.correspondent import Correspondent
from battlesim.engine.din import Din

if TYPE_CHECKING:
    from battlesim.engine.armies import Armies

_first = itemgetter(0)
_CLOSE_METRES = 700.0
_LULL = HOUR  # Firing after a longer silence is a new fight.


class Lookout:
    """Sight and sound for one battle."""

    def __init__(self, armies: "Armies") -> None:
        self._armies = armies
        self._field = armies.field
        self._sightings: dict[Unit, Sighting] = {}
        self._returns: dict[Brigade, Return] = {}
        self._in_view: dict[str, tuple[str, ...]] = {}
        self._believed: dict[tuple[str, str], str] = {}
        self._din = Din()
        self._observers = [
            member
            for member in (*armies.commanders.values(), *armies.brigades.values())
            if member.beliefs is not None
        ]

    def note_firing(self, unit: Unit, heard_metres: float) -> None:
        """A unit has fired, and can be heard this far off."""
        self._din.add(unit.x, unit.y, heard_metres)

    def survey(self) -> None:
        """Everybody looks and listens; then news is sent and commanders think."""
        armies, field = self._armies, self._field
        self._sightings.clear()
        self._returns.clear()
        field.sight = field.sky.sight(field.now)
        self._find_threats()
        for brigade in list(armies.watching):
            if not brigade.keep_watch():
                del armies.watching[brigade]
        glance = min(field.sight, figures.NAKED_EYE_METRES)
        sweep = glance if field.turn % figures.TELESCOPE_EVERY else field.sight
        for observer in self._observers:
            if isinstance(observer, Commander):
                if observer.headquarters.present:
                    # One who waits for something to happen does not put his telescope down.
                    far = field.sight if observer in armies.script.waiting else sweep
                    self._spy(observer, observer.beliefs, far)
                    self._look(observer, observer.beliefs, field.sight, observer.brigades)
            elif observer.beliefs is not None and armies.units[observer.name].status != "absent":
                self._spy(observer, observer.beliefs, glance)
                self._look(observer, observer.beliefs, glance, [armies.brigades[observer.name]])
        self._din = Din()
        self._send_reports()
        for sender in list(armies.script.waiting):
            armies.script.reconsider(sender)
        armies.script.send_word()
        for commander in armies.commanders.values():
            if commander.headquarters.present:
                commander.relay()
                commander.think()

    # Units

    def _find_threats(self) -> None:
        field, brigades, turn = self._field, self._armies.brigades, self._field.turn
        overdue = field.now - figures.REPEAT_AFTER
        for unit in field.units():
            threat = unit.threat = self.nearest_seen(unit)
            if threat is not None:
                brigade = brigades[unit.name]
                if (turn - brigade.last_contact) * TURN > _LULL:
                    brigade.has_news("contact")
                elif brigade.last_word <= overdue:
                    brigade.has_news("enemy still in sight")
                brigade.last_contact = turn

    def nearest_seen(self, unit: Unit) -> Unit | None:
        """The nearest enemy in sight that is not running. Also notes any cavalry close by."""
        field, x, y = self._field, unit.x, unit.y
        foes = field.foes[unit.side]
        unit.cavalry_threat = None
        threat, nearest, horse, nearest_horse = None, _CLOSE_METRES, None, _CLOSE_METRES
        for enemy in foes.around(x, y, _CLOSE_METRES):
            metres = hypot(enemy.x - x, enemy.y - y)
            if metres >= _CLOSE_METRES:
                continue
            if metres < nearest and enemy.status != "routing":
                threat, nearest = enemy, metres
            if metres < nearest_horse and enemy.branch == "horse" and enemy.status in OBEYING:
                horse, nearest_horse = enemy, metres
        if horse is not None and field.sees(unit, horse):
            unit.cavalry_threat = horse
        if threat is not None and (threat is unit.cavalry_threat or field.sees(unit, threat)):
            return threat
        sight = max(min(field.sight, figures.NAKED_EYE_METRES), _CLOSE_METRES)
        near = [
            (metres, enemy)
            for enemy in foes.around(x, y, sight)
            if (metres := hypot(enemy.x - x, enemy.y - y)) <= sight
        ]
        near.sort(key=_first)
        for _, enemy in near:
            if enemy.status != "routing" and enemy is not threat and field.sees(unit, enemy):
                return enemy
        return None

    def seen_by(self, unit: Unit, most: int) -> list[Sighting]:
        """The nearest few of the enemies that a unit can see."""
        field, (x, y) = self._field, unit.at
        if unit.threat is None and unit.status in OBEYING:
            return []
        if most == 1 and unit.threat is not None:
            return [self._sighting(unit.threat)]
        near = [
            (metres, enemy)
            for enemy in field.foes[unit.side].around(x, y, figures.NAKED_EYE_METRES)
            if (metres := hypot(enemy.x - x, enemy.y - y)) <= figures.NAKED_EYE_METRES
        ]
        near.sort(key=_first)
        seen = (self._sighting(enemy) for _, enemy in near if field.sees(unit, enemy))
        return list(islice(seen, most))

    def who_sees(self, side: str, at: Point) -> Iterator[Correspondent]:
        """The units of a side that can see a point."""
        field = self._field
        sight = min(field.sight, figures.NAKED_EYE_METRES)
        for unit in field.buckets[side].around(*at, sight):
            if self._shows(unit.at, at, sight):
                yield self._armies.brigades[unit.name]

    def holdings_seen_from(self, at: Point, sight: float) -> list[Holding]:
        """Who holds each objective that can be seen from a point."""
        field = self._field
        if not field.holders:
            return []
        return [
            Holding(name, place, points, field.holders[name], field.now)
            for name, place, points, _, _ in self._armies.holdings_at_start
            if self._shows(at, place, min(sight, field.sight))
        ]

    def _shows(self, eye: Point, at: Point, sight: float) -> bool:
        metres = dist(eye, at)
        if metres <= figures.OPPOSES_METRES:
            return True
        return metres <= sight and self._field.ground.in_sight(*eye, *at)

    def _sighting(self, unit: Unit) -> Sighting:
        sighting = self._sightings.get(unit)
        if sighting is None:
            sighting = self._sightings[unit] = Sighting(
                unit.name, unit.branch, unit.men, unit.guns, unit.x, unit.y, unit.status,
                self._field.turn * TURN,
            )  # fmt: skip
        return sighting

    # Headquarters

    def _spy(self, observer: Correspondent, beliefs: Beliefs, sight: float) -> None:
        """Look for the enemy."""
        field = self._field
        (x, y), in_sight, enemies = observer.at, field.ground.in_sight, beliefs.enemies
        made, had, seen = self._sightings, len(enemies), 0
        for enemy in field.foes[observer.side].around(x, y, sight):
            if hypot(enemy.x - x, enemy.y - y) <= sight and in_sight(x, y, enemy.x, enemy.y):
                enemies[enemy.name] = made.get(enemy) or self._sighting(enemy)
                seen += 1
        if len(enemies) > seen:
            self._forget(observer, beliefs, sight)
        if seen and not had and isinstance(observer, Commander):
            observer.has_news("contact")

    def _look(
        self, observer: Correspondent, beliefs: Beliefs, sight: float, own: list[Brigade]
    ) -> None:
        """Look at his own troops and at the objectives, and listen."""
        field = self._field
        (x, y), in_sight = observer.at, field.ground.in_sight
        for brigade in (
            own if observer not in self._armies.script.waiting else self._friends(observer)
        ):
            unit = brigade.unit
            if hypot(unit.x - x, unit.y - y) <= sight and in_sight(x, y, unit.x, unit.y):
                if unit.status == "absent":
                    continue
                state = self._returns.get(brigade)
                if state is None:
                    state = self._returns[brigade] = brigade.state()
                beliefs.friends[unit.name] = state
                if brigade.has_been_shaken:
                    beliefs.shaken.add(unit.name)
        if isinstance(observer, Commander):
            for below in observer.headquarters.subordinates:
                if below.present and self._shows((x, y), (below.x, below.y), sight):
                    beliefs.friends[below.name] = self._armies[below.name].state()
        for holding in self.holdings_seen_from((x, y), sight):
            if holding.holder != beliefs.holdings[holding.name].holder and isinstance(
                observer, Commander
            ):
                observer.has_news("objective")
            beliefs.note_holding(holding)
        self._listen(beliefs, x, y)
        if field.listening:
            self._record_picture(observer.name, beliefs)

    def _record_picture(self, name: str, beliefs: Beliefs) -> None:
        field, now = self._field, self._field.now
        known: list[Sighting | Return] = [*beliefs.enemies.values(), *beliefs.friends.values()]
        in_view = tuple(force.name for force in known if force.seen == now)
        if in_view != self._in_view.get(name):
            self._in_view[name] = in_view
            field.record(InView(now, name, in_view))
        for objective, _, _, holder, _ in beliefs.holdings.values():
            if holder is not None and self._believed.get((name, objective)) != holder:
                self._believed[name, objective] = holder
                field.record(HolderBelieved(now, name, objective, holder))

    def _friends(self, observer: Correspondent) -> list[Brigade]:
        """One who waits on a condition also watches the friends that it names."""
        armies = self._armies
        names = dict(armies.units_of[observer.name])
        for order in armies.script.waiting[observer]:
            if order.when is not None and order.when.kind in ("shaken", "arrived"):
                names |= armies.units_of[order.when.subject or ""]
        return [armies.brigades[name] for name in names if armies[name].side == observer.side]

    def _forget(self, observer: Correspondent, beliefs: Beliefs, sight: float) -> None:
        """Drop sightings that are too old, and those of ground that he now sees to be empty."""
        now, at = self._field.now, observer.at
        stale, forgotten = now - 3 * TURN, now - figures.MEMORY
        gone = [
            enemy.name
            for enemy in beliefs.enemies.values()
            if enemy.seen < forgotten or (enemy.seen < stale and self._shows(at, enemy.at, sight))
        ]
        for name in gone:
            del beliefs.enemies[name]
        if gone and self._field.listening:
            self._field.record(Forgot(now, observer.name, tuple(gone)))

    def _listen(self, beliefs: Beliefs, x: float, y: float) -> None:
        source = self._din.nearest(x, y)
        if source is not None:
            now, before = self._field.now, beliefs.gunfire
            since = before.since if before is not None and now - before.heard <= _LULL else now
            beliefs.gunfire = Gunfire(source, since, now)

    # Reports

    def _send_reports(self) -> None:
        """A unit tells its commander by word of mouth if he is at hand, and else by a rider."""
        armies, now = self._armies, self._field.now
        waiting, armies.with_news = armies.with_news, []
        hail = min(self._field.sight, figures.HAIL_METRES)
        for brigade in waiting:
            about, commander = brigade.cause_to_report or "", brigade.parent
            if self._shows(commander.at, brigade.at, hail):
                commander.learn(brigade.news(in_passing=about not in ("contact", "arrived")))
                commander.has_news(about)
            elif (
                now >= brigade.last_report + figures.REPORT_INTERVAL
                or brigade.force.staff.instant_messages
                or brigade.unit.status not in OBEYING
            ):
                brigade.report(commander, about)
            else:
                armies.with_news.append(brigade)
                continue
            brigade.cause_to_report, brigade.last_word = None, now
