"""A battle's fights, gathered into the attacks of whole commands. All the figures are ours."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, product
from math import dist

from battlesim.core import records as r
from battlesim.core.commands import Commands
from battlesim.core.measures import MINUTE, Point

_LULL = 50 * MINUTE  # An attack that has paused for longer is over.
_FRONT_METRES = 2000.0  # Fighting farther than this from an attack's latest is another attack.


@dataclass(slots=True)
class Action:
    """One command's attack in one part of the field."""

    attacker: str
    begins: int
    ends: int
    spots: list[Point]
    """Where the defenders stood, each time that two units fought."""
    defenders: Counter[str] = field(default_factory=Counter)
    """The commands that it met, by the turns that their units spent in it."""
    is_mounted: bool = True
    """Only cavalry has attacked."""
    lost: int = 0
    inflicted: int = 0
    gains: int = 0
    """Close combats won, and enemy units broken."""
    checks: int = 0
    chases: int = 0
    """Of its `spots`, those at which the defender was running, or his army in retreat."""
    answers: bool = False
    """It began against a command that was attacking this one."""


def actions(records: Sequence[r.Record], commands: Commands) -> list[Action]:
    """A battle's actions, in the order that they began. A cannonade alone is no action."""
    finder = _ActionFinder(commands)
    for t, of_a_moment in groupby(records, key=lambda record: record.t):
        finder.read(t, list(of_a_moment))
    return finder.actions


class _ActionFinder:
    def __init__(self, commands: Commands) -> None:
        self.actions: list[Action] = []
        self._commands = commands
        self._at: dict[str, Point] = {}
        self._advanced: dict[str, int] = {}
        """When each unit last moved of its own will."""
        self._beaten: set[str] = set()
        """The units that are running, and the sides that are in retreat."""
        self._fights: dict[frozenset[str], tuple[Action, str]] = {}
        """For two units, the action in which they last met, and which of them attacked."""

    def read(self, t: int, records: Sequence[r.Record]) -> None:
        """Add the fights of one moment to their actions."""
        engaged: dict[str, tuple[Action, bool]] = {}  # Each unit's action, and whether it attacks.
        for record in records:
            if isinstance(record, r.UnitMoved):
                self._at[record.unit] = record.x, record.y
                if record.path and not record.forced:
                    self._advanced[record.unit] = t
            elif isinstance(record, r.MeleeFought):
                for pair in product(record.attackers, record.defenders):
                    self._meet(t, *pair, engaged)
                action, attacks = engaged[record.attackers[0]]
                if record.winner != "neither":
                    _score(action, attacks == (record.winner == "attackers"))
            elif isinstance(record, r.Fired) and record.weapon == "small_arms":
                # In a firefight, the attacker is the one who came up last.
                mover, stander = sorted(
                    (record.unit, record.target), key=lambda unit: -self._advanced.get(unit, -1)
                )
                self._meet(t, mover, stander, engaged)
            else:
                self._note_flight(record)
        _count_losses(records, engaged)

    def _note_flight(self, record: r.Record) -> None:
        match record:
            case r.StatusChanged(status="routing"):
                self._beaten.add(record.unit)
            case r.StatusChanged():
                self._beaten.discard(record.unit)
            case r.Broke() if record.force == record.side:
                self._beaten.add(record.side)
            case r.Stood() if record.force == record.side:
                self._beaten.discard(record.side)

    def _meet(
        self, t: int, attacker: str, defender: str, engaged: dict[str, tuple[Action, bool]]
    ) -> None:
        """Two units keep their parts for as long as their action lasts, whoever closes."""
        pair = frozenset((attacker, defender))
        if pair in self._fights and t - self._fights[pair][0].ends <= _LULL:
            action, began = self._fights[pair]
            if began != attacker:
                attacker, defender = defender, attacker
        else:
            action = self._action(t, attacker, defender)
            self._fights[pair] = action, attacker
        action.ends = t
        action.is_mounted &= self._commands.forces[attacker].arm.endswith("cavalry")
        action.spots.append(self._at[defender])
        action.chases += not self._beaten.isdisjoint(
            (defender, self._commands.forces[defender].side)
        )
        if defender not in engaged:
            action.defenders[self._commands.of[defender]] += 1
        action.defenders.setdefault(self._commands.of[defender], 0)
        engaged.setdefault(attacker, (action, True))
        engaged.setdefault(defender, (action, False))

    def _action(self, t: int, attacker: str, defender: str) -> Action:
        command, foe, at = (
            self._commands.of[attacker],
            self._commands.of[defender],
            self._at[defender],
        )
        going_on = [
            action
            for action in reversed(self.actions)
            if t - action.ends <= _LULL and dist(action.spots[-1], at) <= _FRONT_METRES
        ]
        for action in going_on:
            if action.attacker == command:
                return action
        answers = any(one.attacker == foe and command in one.defenders for one in going_on)
        self.actions.append(Action(command, t, t, [], answers=answers))
        return self.actions[-1]


def _count_losses(records: Sequence[r.Record], engaged: dict[str, tuple[Action, bool]]) -> None:
    """Add one moment's losses and broken units to the actions that they happened in."""
    for record in records:
        if isinstance(record, r.MenLost) and record.unit in engaged:
            action, attacks = engaged[record.unit]
            action.lost += record.men * attacks
            action.inflicted += record.men * (not attacks)
        elif isinstance(record, r.StatusChanged) and record.unit in engaged:
            action, attacks = engaged[record.unit]
            if record.status in ("routing", "spent", "destroyed"):
                _score(action, not attacks)


def _score(action: Action, is_a_gain: bool) -> None:
    action.gains += is_a_gain
    action.checks += not is_a_gain
