"""The sighting phase: what each unit and each headquarters sees and hears, and who reports it."""

from battlesim.core.measures import TURN
from battlesim.engine import constants
from battlesim.engine.command.chain import Chain
from battlesim.engine.knowledge.gunfire import Firing
from battlesim.engine.knowledge.sight import Eyes
from battlesim.engine.phases.observer import Observer, Returns
from battlesim.engine.phases.reports import Reports
from battlesim.engine.phases.witnesses import Witnesses
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield


class Lookout:
    """Sight and sound for one battle."""

    def __init__(
        self, field: Battlefield, armies: Armies, chain: Chain, eyes: Eyes, witnesses: Witnesses
    ) -> None:
        self._field = field
        self._chain = chain
        self._eyes = eyes
        self._witnesses = witnesses
        self._reports = Reports(field, eyes)
        self._forces = [chain[name] for name in eyes.row]
        self._observers = [
            Observer(force, force.beliefs, field, armies, eyes, self._forces)
            for force in (*chain.commanders.values(), *chain.brigades.values())
            if force.beliefs is not None
        ]

    def first_look(self) -> None:
        """Before any order is passed down, commanders see what stands before them."""
        self._field.sight = self._field.sky.sight(self._field.now)
        self._eyes.open()
        self._observe(Firing())

    def _observe(self, firing: Firing) -> None:
        returns: Returns = [None] * len(self._forces)
        for observer in self._observers:
            observer.observe(returns, firing)

    def play(self, firing: Firing) -> None:
        """All look, and hear the turn's `firing`; then news is sent and commanders think."""
        chain, field = self._chain, self._field
        field.sight = field.sky.sight(field.now)
        self._eyes.open()
        self._find_threats()
        for brigade in chain.brigades.values():
            if brigade.is_on_watch:
                brigade.keep_watch()
        self._observe(firing)
        self._reports.send_from_units(chain.brigades.values())
        waiting = [observer.force for observer in self._observers if observer.force.unwritten]
        for sender in waiting:
            sender.reconsider()
        for sender in waiting:
            self._witnesses.send_word(sender)
        present = [each for each in chain.commanders.values() if each.headquarters.present]
        self._reports.send_from_generals(present)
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
                        self._reports.keep_in_touch(brigade, threat)
                    brigade.last_contact = turn
