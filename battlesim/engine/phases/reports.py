"""Who reports at a sighting, and whether by word of mouth or by a rider."""

from collections.abc import Iterable
from math import dist

from battlesim.core.measures import TURN
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING
from battlesim.engine import constants
from battlesim.engine.command.brigade import Brigade
from battlesim.engine.command.commander import Commander
from battlesim.engine.command.correspondent import ROUTINE, Correspondent
from battlesim.engine.knowledge.beliefs import Return
from battlesim.engine.knowledge.sight import Eyes
from battlesim.engine.world.battlefield import Battlefield

_LATELY = constants.TELESCOPE_EVERY * TURN
_MOVED_METRES = 500.0  # Ours: a shorter move is no news,
_MEN_LEFT = 0.9  # and nor are lighter losses.


class Reports:
    """Those of one battle."""

    def __init__(self, field: Battlefield, eyes: Eyes) -> None:
        self._field = field
        self._eyes = eyes

    def send_from_units(self, brigades: Iterable[Brigade]) -> None:
        """Each that has news tells its commander, if he is at hand or a rider is due."""
        now = self._field.now
        for brigade in brigades:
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

    def keep_in_touch(self, brigade: Brigade, threat: Unit) -> None:
        """A unit still faces an enemy. It need not say so to a general who has had word of that
        enemy within the hour, and is right about the unit: he then reports for his whole command.
        """
        general, now = brigade.parent, self._field.now
        enemy, known = general.beliefs.enemies.get(threat.name), general.beliefs.friends
        if (
            enemy is None
            or enemy.seen <= now - constants.REPEAT_AFTER
            or _has_changed(brigade.state(), known[brigade.name])
        ):
            brigade.has_news(ROUTINE)
        else:
            general.has_news(ROUTINE)
            brigade.last_word = enemy.seen

    def send_from_generals(self, generals: Iterable[Commander]) -> None:
        """Each that has news passes it on. One whose reports are delayed always sends a rider."""
        for general in generals:
            if general.cause_to_report is None or not general.is_due_to_report():
                continue
            chief, staff = general.parent, general.force.staff
            is_prompt = not (staff.report_delay or staff.instant_messages)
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
        return self._eyes.shows(chief.at, at, hail) or not any(
            dist(enemy.at, at) < metres and enemy.status in OBEYING
            for enemy in field.foes[sender.side].around(*at, metres)
        )


def _has_changed(state: Return, known: Return) -> bool:
    if known.seen >= state.seen - _LATELY:
        return False  # He is watching it.
    return (
        state.engaged != known.engaged
        or state.order is not known.order
        or state.men < _MEN_LEFT * known.men
        or dist((state.x, state.y), (known.x, known.y)) > _MOVED_METRES
    )
