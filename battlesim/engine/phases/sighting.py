"""The sighting phase: what each unit and each headquarters sees and hears, and who reports it."""

from math import dist

from battlesim.core.measures import TURN
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING
from battlesim.engine import constants
from battlesim.engine.command.brigade import Brigade
from battlesim.engine.command.chain import Chain
from battlesim.engine.command.commander import Commander
from battlesim.engine.command.correspondent import ROUTINE, Correspondent
from battlesim.engine.knowledge.gunfire import Firing
from battlesim.engine.knowledge.sight import Eyes
from battlesim.engine.phases.observer import Observer, Returns
from battlesim.engine.phases.witnesses import Witnesses
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield

_LATELY = constants.TELESCOPE_EVERY * TURN


class Lookout:
    """Sight and sound for one battle."""

    def __init__(
        self, field: Battlefield, armies: Armies, chain: Chain, eyes: Eyes, witnesses: Witnesses
    ) -> None:
        self._field = field
        self._chain = chain
        self._eyes = eyes
        self._witnesses = witnesses
        self._forces = [chain[name] for name in eyes.row]
        self._observers = [
            Observer(force, force.beliefs, field, armies, eyes)
            for force in (*chain.commanders.values(), *chain.brigades.values())
            if force.beliefs is not None
        ]

    def first_look(self) -> None:
        """Before any order is passed down, commanders see what stands before them."""
        self._field.sight = self._field.sky.sight(self._field.now)
        self._eyes.open()
        self._observe(Firing())

    def _observe(self, firing: Firing) -> None:
        sweeps, returns = self._field.turn % constants.TELESCOPE_EVERY == 0, Returns(self._forces)
        for observer in self._observers:
            if observer.force.present:
                observer.observe(sweeps, returns, firing)

    def play(self, firing: Firing) -> None:
        """All look, and hear the turn's `firing`; then news is sent and commanders think."""
        chain, field = self._chain, self._field
        field.sight = field.sky.sight(field.now)
        self._eyes.open()
        self._find_threats()
        for brigade in chain.brigades.values():
            brigade.keep_watch()
        self._observe(firing)
        self._send_reports()
        waiting = [observer.force for observer in self._observers if observer.force.unwritten]
        for sender in waiting:
            sender.reconsider()
        for sender in waiting:
            self._witnesses.send_word(sender)
        present = [each for each in chain.commanders.values() if each.headquarters.present]
        for commander in present:
            if commander.cause_to_report is not None and commander.is_due_to_report():
                self._relay(commander)
        for commander in present:
            commander.think()

    def _find_threats(self) -> None:
        field, brigades, turn = self._field, self._chain.brigades, self._field.turn
        overdue, lull = field.now - constants.REPEAT_AFTER, turn - constants.LULL // TURN
        for side in field.sides:
            for unit, threat in zip(field.units(side), self._eyes.find_threats(side), strict=True):
                unit.threat = threat
                if threat is not None:
                    brigade = brigades[unit.name]
                    if brigade.last_contact < lull:
                        brigade.has_news("contact")
                    elif brigade.last_word <= overdue:
                        self._send_routine_word(brigade, threat)
                    brigade.last_contact = turn

    def _send_routine_word(self, brigade: Brigade, threat: Unit) -> None:
        """A general who has both parties in view needs no report, and sends his own."""
        beliefs, now = brigade.parent.beliefs, self._field.now
        enemy, lately = beliefs.enemies.get(threat.name), now - constants.REPORT_INTERVAL
        if enemy is None or min(enemy.seen, beliefs.friends[brigade.name].seen) < lately:
            brigade.has_news(ROUTINE)
        else:
            brigade.parent.has_news(ROUTINE)
            brigade.last_word = now

    def _send_reports(self) -> None:
        """A unit tells its commander by word of mouth if he is at hand, and else by a rider."""
        now = self._field.now
        for brigade in self._chain.brigades.values():
            about = brigade.cause_to_report
            if about is None:
                continue
            commander = brigade.parent
            if self._is_at_hand(commander, brigade):
                is_watched = commander.beliefs.friends[brigade.name].seen > now - _LATELY
                news = brigade.news(in_passing=is_watched and about not in ("contact", "arrived"))
                commander.hear(brigade.name, about, news)
            elif (
                now >= brigade.last_report + constants.REPORT_INTERVAL
                or brigade.force.staff.instant_messages
                or brigade.unit.status not in OBEYING
            ):
                brigade.report(commander, about)
            else:
                continue
            brigade.cause_to_report, brigade.last_word = None, now

    def _relay(self, general: Commander) -> None:
        """So does a general, unless his reports are to be delayed."""
        chief = general.parent
        is_prompt = not (general.force.staff.report_delay or general.force.staff.instant_messages)
        if chief and chief.present and is_prompt and self._is_at_hand(chief, general):
            general.relay_in_person(chief)
        else:
            general.relay_by_rider()

    def _is_at_hand(self, chief: Commander, sender: Correspondent) -> bool:
        """Whether he is within hail, and either in sight or nearer than any enemy."""
        field, at = self._field, sender.at
        metres, hail = dist(chief.at, at), min(field.sight, constants.HAIL_METRES)
        if metres > hail:
            return metres <= constants.OPPOSES_METRES
        enemies = field.foes[sender.side].around(*at, metres)
        return self._eyes.shows(chief.at, at, hail) or not any(
            dist(enemy.at, at) < metres and enemy.status in OBEYING for enemy in enemies
        )
