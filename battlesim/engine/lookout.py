"""The sighting phase: what each unit and each headquarters sees and hears, and who reports it."""

from typing import TYPE_CHECKING

from battlesim.core.measures import HOUR, TURN
from battlesim.core.picture import Gunfire, Sighting
from battlesim.core.records import Forgot, HolderBelieved, InView
from battlesim.core.words import OBEYING
from battlesim.engine import figures
from battlesim.engine.beliefs import Beliefs, Return
from battlesim.engine.commander import Commander
from battlesim.engine.correspondent import Correspondent
from battlesim.engine.din import Din

if TYPE_CHECKING:
    from battlesim.core.ground import Rows
    from battlesim.engine.armies import Armies

_LULL = HOUR  # Firing after a longer silence is a new fight.


class _Returns(dict[int, tuple[str, Return] | None]):
    """Each force's name and state, by its row. One is made when a friend first sees it."""

    def __init__(self, forces: list[Correspondent]) -> None:
        self._forces = forces

    def __missing__(self, row: int) -> tuple[str, Return] | None:
        state = self._forces[row].state()
        made = self[row] = None if state.status == "absent" else (state.name, state)
        return made


class Lookout:
    """Sight and sound for one battle."""

    def __init__(self, armies: "Armies") -> None:
        self._armies = armies
        self._field = armies.field
        self._eyes = armies.eyes
        self._returns = _Returns([*armies.brigades.values(), *armies.commanders.values()])
        self._in_view: dict[str, tuple[str, ...]] = {}
        self._believed: dict[tuple[str, str], str] = {}
        self.din = Din()
        self._observers = [
            (member, member.beliefs, self._eyes.rows(_own(member)))
            for member in (*armies.commanders.values(), *armies.brigades.values())
            if member.beliefs is not None
        ]

    def survey(self) -> None:
        """Everybody looks and listens; then news is sent and commanders think."""
        armies, field = self._armies, self._field
        field.sight = field.sky.sight(field.now)
        self._eyes.open()
        self._returns.clear()
        self._find_threats()
        for brigade in list(armies.watching):
            if not brigade.keep_watch():
                del armies.watching[brigade]
        glance = min(field.sight, figures.NAKED_EYE_METRES)
        sweeps, waiting = field.turn % figures.TELESCOPE_EVERY == 0, armies.script.waiting
        for observer, beliefs, own in self._observers:
            if observer.present:
                # One who waits for something to happen does not put his telescope down.
                waits = observer in waiting
                far = field.sight if (sweeps or waits) and observer.aides is not None else glance
                self._spy(observer, beliefs, far, sweeps or waits)
                self._look(observer, beliefs, far, self._watched(observer) if waits else own)
        self.din = Din()
        self._send_reports()
        for sender in list(waiting):
            armies.script.reconsider(sender)
        armies.script.send_word()
        for commander in armies.commanders.values():
            if commander.headquarters.present:
                commander.relay()
                commander.think()

    # Units

    def _find_threats(self) -> None:
        field, brigades, turn = self._field, self._armies.brigades, self._field.turn
        overdue, lull = field.now - figures.REPEAT_AFTER, turn - _LULL // TURN
        for side in field.sides:
            for unit, threat in zip(field.units(side), self._eyes.find_threats(side), strict=True):
                unit.threat = threat
                if threat is not None:
                    brigade = brigades[unit.name]
                    if brigade.last_contact < lull:
                        brigade.has_news("contact")
                    elif brigade.last_word <= overdue:
                        brigade.has_news("enemy still in sight")
                    brigade.last_contact = turn

    # Headquarters

    def _spy(self, observer: Correspondent, beliefs: Beliefs, sight: float, sweeps: bool) -> None:
        """Look for the enemy."""
        enemies, seen = beliefs.enemies, self._eyes.enemies_seen(observer, sight)
        if seen and not enemies and isinstance(observer, Commander):
            observer.has_news("contact")
        enemies.update(seen)
        if len(enemies) > len(seen):
            self._forget(observer, beliefs, sight, sweeps)

    def _look(self, observer: Correspondent, beliefs: Beliefs, sight: float, own: "Rows") -> None:
        """Look at his own troops and at the objectives, and listen."""
        field, eyes, at = self._field, self._eyes, observer.at
        rows = eyes.spyglass.seen(eyes.row[observer.name], own, sight)
        beliefs.friends.update(filter(None, map(self._returns.__getitem__, rows)))
        for holding in eyes.holdings_known_at(at, sight) if field.holders else ():
            if holding.holder != beliefs.holdings[holding.name].holder and isinstance(
                observer, Commander
            ):
                observer.has_news("objective")
            beliefs.note_holding(holding)
        if (source := self.din.nearest(*at)) is not None:
            now, before = field.now, beliefs.gunfire
            since = before.since if before is not None and now - before.heard <= _LULL else now
            beliefs.gunfire = Gunfire(source, since, now)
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

    def _watched(self, observer: Correspondent) -> "Rows":
        """One who waits on a condition also watches the friends that it names."""
        armies, friends = self._armies, dict.fromkeys(_own(observer))
        for order in armies.script.waiting[observer]:
            if order.when is not None and order.when.kind in ("shaken", "arrived"):
                named = (armies[name] for name in armies.units_of[order.when.subject or ""])
                friends |= {friend: None for friend in named if friend.side == observer.side}
        return self._eyes.rows(friends)

    def _forget(
        self, observer: Correspondent, beliefs: Beliefs, sight: float, sweeps: bool
    ) -> None:
        """Drop sightings that are too old; in a sweep, also those of ground that he sees empty."""
        now, at, shows = self._field.now, observer.at, self._eyes.shows
        forgotten = now - figures.MEMORY
        stale = now - 2 * TURN if sweeps else forgotten
        gone = [
            enemy.name
            for enemy in beliefs.enemies.values()
            if enemy.seen < stale and (enemy.seen < forgotten or shows(at, enemy.at, sight))
        ]
        for name in gone:
            del beliefs.enemies[name]
        if gone and self._field.listening:
            self._field.record(Forgot(now, observer.name, tuple(gone)))

    # Reports

    def _send_reports(self) -> None:
        """A unit tells its commander by word of mouth if he is at hand, and else by a rider."""
        armies, now = self._armies, self._field.now
        waiting, armies.with_news = armies.with_news, []
        hail = min(self._field.sight, figures.HAIL_METRES)
        for brigade in waiting:
            about, commander = brigade.cause_to_report or "", brigade.parent
            if self._eyes.shows(commander.at, brigade.at, hail):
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


def _own(observer: Correspondent) -> list[Correspondent]:
    """The friends whom it keeps an eye on."""
    if not isinstance(observer, Commander):
        return [observer]
    return [*observer.brigades, *(s for s in observer.subordinates if isinstance(s, Commander))]
