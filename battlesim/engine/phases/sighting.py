"""The sighting phase: what each unit and each headquarters sees and hears, and who reports it."""

from typing import TYPE_CHECKING

from battlesim.core.measures import TURN
from battlesim.core.words import OBEYING
from battlesim.engine import constants
from battlesim.engine.knowledge.gunfire import Din
from battlesim.engine.knowledge.observer import Observer

if TYPE_CHECKING:
    from battlesim.engine.armies import Armies


class Lookout:
    """Sight and sound for one battle."""

    def __init__(self, armies: "Armies") -> None:
        self._armies = armies
        self._field = armies.field
        self._eyes = armies.eyes
        self.din = Din()
        self._observers = [
            Observer(member, member.beliefs)
            for member in (*armies.commanders.values(), *armies.brigades.values())
            if member.beliefs is not None
        ]

    def survey(self) -> None:
        """Everybody looks and listens; then news is sent and commanders think."""
        armies, field = self._armies, self._field
        field.sight = field.sky.sight(field.now)
        self._eyes.open()
        self._find_threats()
        for brigade in list(armies.watching):
            if not brigade.keep_watch():
                del armies.watching[brigade]
        now, din, waiting = field.now, self.din, armies.script.waiting
        sweeps = field.turn % constants.TELESCOPE_EVERY == 0
        for observer in self._observers:
            if observer.force.present:
                observer.observe(now, sweeps, waiting.get(observer.force), din)
        self.din = Din()
        self._send_reports()
        for sender in list(waiting):
            armies.script.reconsider(sender)
        armies.script.send_word()
        for commander in armies.commanders.values():
            if commander.headquarters.present:
                commander.relay()
                commander.think()

    def _find_threats(self) -> None:
        field, brigades, turn = self._field, self._armies.brigades, self._field.turn
        overdue, lull = field.now - constants.REPEAT_AFTER, turn - constants.LULL // TURN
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

    def _send_reports(self) -> None:
        """A unit tells its commander by word of mouth if he is at hand, and else by a rider."""
        armies, now = self._armies, self._field.now
        waiting, armies.with_news = armies.with_news, []
        hail = min(self._field.sight, constants.HAIL_METRES)
        for brigade in waiting:
            about, commander = brigade.cause_to_report or "", brigade.parent
            if self._eyes.shows(commander.at, brigade.at, hail):
                commander.learn(brigade.news(in_passing=about not in ("contact", "arrived")))
                commander.has_news(about)
            elif (
                now >= brigade.last_report + constants.REPORT_INTERVAL
                or brigade.force.staff.instant_messages
                or brigade.unit.status not in OBEYING
            ):
                brigade.report(commander, about)
            else:
                armies.with_news.append(brigade)
                continue
            brigade.cause_to_report, brigade.last_word = None, now
