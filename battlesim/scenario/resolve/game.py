"""A saved game's `game` key: its names resolved, and its sense checked."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from battlesim.core.orders import Order
from battlesim.core.play import Letter, Play, Played, Ride
from battlesim.core.setup import Force
from battlesim.inputs.entries import Keys
from battlesim.inputs.quantities import Clock
from battlesim.scenario.format.schema import GameSpec, LetterSpec, MoveSpec
from battlesim.scenario.resolve.context import Reading
from battlesim.scenario.resolve.forces import Forces


def read_game(
    reading: Reading, forces: Forces, orders: tuple[Order, ...]
) -> tuple[Play | None, tuple[Order, ...]]:
    """The players' part, and the orders with each that was sent for a draft marked so."""
    if (spec := reading.spec.game) is None:
        return None, orders
    reader = _Reader(reading, forces, spec)
    by_name = {order.name: order for order in orders}
    drafts = list(reader.drafts(spec.drafts, by_name))
    played = reader.played(drafts)
    letters = (reader.letter(*named) for named in sorted(spec.letters.items()))
    rides = (reader.ride(*named) for named in sorted(spec.moves.items()))
    last_taken = max((each.since for each in played), default=0)
    play = Play(
        played,
        tuple(filter(None, letters)),
        tuple(filter(None, rides)),
        spec.seed,
        max(reader.time(spec.clock, ["game", "clock"]) if spec.clock else 0, last_taken),
        tuple(reader.time(time, ["game", "stops"]) for time in spec.stops),
        tuple((name, reader.time(at, ["game", "given", name])) for name, at in spec.given.items()),
        tuple((draft, name) for draft, name in spec.drafts.items() if name in by_name),
    )
    for draft in drafts:
        sent = by_name.get(spec.drafts[draft.name] or "")
        if sent is not None and sent.to == draft.to:
            by_name[sent.name] = replace(sent, stands_for=draft.name)
    return play, tuple(by_name.values())


class _Reader:
    def __init__(self, reading: Reading, forces: Forces, spec: GameSpec) -> None:
        self._reading, self._forces = reading, forces
        self._since: dict[str, int] = {}
        for name, time in spec.played.items():
            keys = ["game", "played", name]
            if commander := self._commander(name, keys):
                self._since[commander.name] = self.time(time, keys)

    def drafts(self, names: Iterable[str], orders: Mapping[str, Order]) -> Iterator[Order]:
        """A what-if may have removed one, or given it to another sender, so that is no error."""
        for name in sorted(names):
            if name in orders and orders[name].sender in self._since and not orders[name].standing:
                yield orders[name]
            else:
                cause = "no played commander has such an order to send, so this is passed over"
                self._reading.warn(["game", "drafts", name], cause)

    def played(self, drafts: Sequence[Order]) -> tuple[Played, ...]:
        return tuple(
            Played(name, since, tuple(draft.name for draft in drafts if draft.sender == name))
            for name, since in sorted(self._since.items())
        )

    def letter(self, name: str, spec: LetterSpec) -> Letter | None:
        keys = ["game", "letters", name]
        sender = self._commander(spec.sender, [*keys, "from"])
        to = self._commander(spec.to, [*keys, "to"])
        sent = self.time(spec.sent, [*keys, "sent"])
        if sender is None or to is None:
            return None
        if to.side != sender.side or to.name == sender.name:
            self._reading.wrong([*keys, "to"], "a letter goes to another commander of his own side")
        return Letter(name, sender.name, to.name, sent, spec.text)

    def ride(self, name: str, spec: MoveSpec) -> Ride | None:
        keys = ["game", "moves", name]
        commander = self._commander(spec.by, [*keys, "by"])
        to = None if spec.to is None else self._reading.position(spec.to, [*keys, "to"])
        t = self.time(spec.sent, [*keys, "sent"])
        return Ride(name, commander.name, t, to) if commander else None

    def _commander(self, typed: str, keys: Keys) -> Force | None:
        force = self._forces.named(typed, keys)
        if force and force.arm != "hq":
            cause = f"{force.name!r} is a unit, not a headquarters; its own is {force.parent!r}"
            self._reading.wrong(keys, cause)
        return force

    def time(self, time: Clock, keys: Keys) -> int:
        """A what-if may start the battle later than a game did."""
        return max(self._reading.time(time, keys), 0)
