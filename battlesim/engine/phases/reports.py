"""Who reports at a sighting, and whether by word of mouth or by a rider."""

from collections.abc import Iterable
from math import dist

from battlesim.core.units import Unit
from battlesim.core.words import OBEYING
from battlesim.engine import constants
from battlesim.engine.command.brigade import Brigade
from battlesim.engine.command.commander import Commander
from battlesim.engine.command.correspondent import ROUTINE, Correspondent
from battlesim.engine.knowledge import stale_news
from battlesim.engine.knowledge.sight import Eyes
from battlesim.engine.world.battlefield import Battlefield

_PLAIN_TO_SEE = frozenset({
    "contact", ROUTINE, "falling back", "formed again",
    "steady", "shaken", "routing", "rallying", "spent", "fled", "destroyed",
})  # fmt: skip
"""The causes of reports that are not made to one who knows already."""


class Reports:
    """Those of one battle."""

    def __init__(self, field: Battlefield, eyes: Eyes) -> None:
        self._field = field
        self._eyes = eyes
        self._in_hand = {
            name
            for order in field.setup.orders
            if order.standing and not (order.delay or order.lost)
            for name in order.names
        }
        """The orders of whose receipt nobody needs word."""

    def send_from_units(self, brigades: Iterable[Brigade]) -> None:
        """Each that has news tells its commander, if he is at hand or a rider is due.

        If he knows it already, he has only to pass it on.
        """
        now = self._field.now
        for brigade in brigades:
            about = brigade.cause_to_report
            if about is None:
                continue
            commander = brigade.parent
            if about in _PLAIN_TO_SEE and self._is_understood(brigade):
                commander.has_news(about)
            elif self._is_at_hand(commander, brigade):
                is_watched = commander.beliefs.friends[brigade.name].seen > now - stale_news.LATELY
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

    def _is_understood(self, brigade: Brigade) -> bool:
        """Whether its general knows how it stands and whom it faces, and it has no other news."""
        beliefs, unit, eyes = brigade.parent.beliefs, brigade.unit, self._eyes
        return (
            not (brigade.force.staff.instant_messages or brigade.has_papers)
            and (
                unit.threat is None
                or stale_news.knows_of_enemy(beliefs, eyes.sighting(unit.threat))
            )
            and stale_news.knows_of_friend(beliefs, brigade.state())
            and stale_news.knows_of_ammunition(beliefs, unit.name, brigade.short_of_ammunition)
            and stale_news.knows_of_holdings(beliefs, eyes.holdings_known_at(unit.at))
            and brigade.receipts - beliefs.receipts <= self._in_hand
            and (brigade.cause_to_report != "contact" or self._knows_all_it_sees(brigade))
        )

    def _knows_all_it_sees(self, brigade: Brigade) -> bool:
        return all(
            stale_news.knows_of_enemy(brigade.parent.beliefs, enemy)
            for enemy in self._eyes.nearest_enemies(brigade.unit, constants.ENEMIES_IN_A_REPORT)
        )

    def keep_in_touch(self, brigade: Brigade, threat: Unit) -> None:
        """A unit still faces an enemy. It need not say so to a general who has had word of that
        enemy within the hour, and is right about the unit: he then reports for his whole command.
        """
        general, now = brigade.parent, self._field.now
        enemy, known = general.beliefs.enemies.get(threat.name), general.beliefs.friends
        if (
            enemy is None
            or enemy.seen <= now - constants.REPEAT_AFTER
            or stale_news.has_changed(brigade.state(), known[brigade.name])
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
