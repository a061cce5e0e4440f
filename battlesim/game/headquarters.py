"""A played commander's chart, inbox and order book, kept up from minute to minute."""

from collections.abc import Iterator, Sequence

from battlesim.core import records as r
from battlesim.core.measures import MINUTE
from battlesim.core.orders import Order
from battlesim.core.play import Letter, Played
from battlesim.engine import constants
from battlesim.engine.battle import Battle
from battlesim.game.chart import Chart, blank_sheet
from battlesim.game.inbox import STAFF, Dispatch, Inbox, Sentence
from battlesim.game.order_book import Deed, OrderBook
from battlesim.game.outlook import Outlook
from battlesim.game.words import Words

_WORKS = {
    "destroy": "{} is down.",
    "repair": "{} can be crossed again.",
    "pontoon": "A bridge has been laid: {}.",
}
_SKIES = {
    "clear": "The weather has cleared.",
    "rain": "It has come on to rain.",
    "mud": "The ground is deep in mud.",
    "fog": "Fog has come down.",
    "snow": "It has come on to snow.",
    "night": "Night has fallen.",
    "day": "It is getting light.",
}


class Headquarters:
    """All that one player may be shown."""

    def __init__(self, battle: Battle, played: Played) -> None:
        self._battle, self._since = battle, played.since
        self.name = played.commander
        self.armies = battle.armies
        """Only for the order of battle of his own side."""
        self.commander = commander = battle.chain.commanders[self.name]
        setup = battle.field.setup
        self.sheet = list(blank_sheet(battle.field.records))
        self.words = words = Words(commander, setup.start, self.sheet)
        self.chart = Chart(commander, battle.armies, [o.at for o in setup.objectives if o.points])
        self.inbox = Inbox(commander, words, battle.armies.units_of)
        self.book = OrderBook(commander, battle, words)
        self.outlook = Outlook(commander, battle)
        self._records_read = 0
        self._reminded: set[str] = set()
        self._has_fallen, self._is_present = False, commander.present

    def look(self, deeds: Sequence[Deed], drafts: Sequence[Order]) -> None:
        """Take in the last minute. `deeds` and `drafts` are all the players'."""
        field = self._battle.field
        records, self._records_read = field.records[self._records_read :], len(field.records)
        happened = [record for record in records if isinstance(record, r.Happened)]
        events = self.chart.look(field.now, happened)
        notes = [
            *(map(_told, events)),
            *self._of_himself(),
            *self.book.look(deeds, records),
        ]
        if field.now == 0:
            self._tell_his_mission()
        letters = {deed.name: deed.text for deed in deeds if isinstance(deed, Letter)}
        self.inbox.look(field.now, letters, notes)
        self.outlook.look()
        self._remind(drafts)

    def _tell_his_mission(self) -> None:
        if (mission := self.commander.directive) and mission.origin == "standing":
            order = mission.order
            sender = STAFF if order.sender == self.name else order.sender
            text = f"You are to {self.words.task(order.task)}."
            self.inbox.tell(Dispatch(0, sender, 0, text, True, task=order.task))

    def _of_himself(self) -> Iterator[Sentence]:
        commander = self.commander
        if commander.present and not self._is_present:
            yield Sentence(f"You have reached the field, {self.words.where(commander.at)}.", True)
        if commander.headquarters.fallen != self._has_fallen:
            minutes = constants.SUCCESSION // MINUTE
            fell = f"The general has fallen. Nothing can be written for {minutes} minutes."
            yield Sentence("You now command in his place." if self._has_fallen else fell, True)
        self._has_fallen, self._is_present = commander.headquarters.fallen, commander.present

    def _remind(self, drafts: Sequence[Order]) -> None:
        """When a draft's hour comes, or he comes to believe its condition."""
        now, units_of = self._battle.field.now, self._battle.armies.units_of
        for draft in drafts:
            if draft.sender != self.name or draft.name in self._reminded or (draft.sent or 0) > now:
                continue
            if draft.when is None or self.commander.beliefs.holds_true(draft.when, units_of, now):
                self._reminded.add(draft.name)
                who = "your whole command" if draft.to == self.name else draft.to
                text = (
                    f"Your draft is ready, if you want it: {who} to {self.words.task(draft.task)}."
                )
                self.inbox.tell(Dispatch(now, STAFF, now, text, True, draft=draft.name))


def _told(event: r.Happened) -> Sentence:
    if event.x is None or event.y is None:
        return Sentence(_SKIES[event.subject], True)
    return Sentence(_WORKS[event.effect].format(event.subject), True, (event.x, event.y))
