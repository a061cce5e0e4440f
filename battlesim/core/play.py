"""What a saved game adds to a scenario: who is played from when, and what they do but order."""

from collections.abc import Container
from dataclasses import dataclass, field, replace

from battlesim.core.orders import Place

STAFF_DOCTRINE = "scripted"
"""How a player's staff share out an order that he gives to his whole command."""


@dataclass(frozen=True, slots=True)
class Played:
    """From `since` a player decides for a commander, whose unsent `drafts` are then withheld."""

    commander: str
    since: int
    drafts: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Letter:
    """To a friendly headquarters. It carries its sender's picture, as a report does."""

    name: str
    sender: str
    to: str
    sent: int
    text: str


@dataclass(frozen=True, slots=True)
class Ride:
    """A headquarters sets out for a place, to stay. With none it follows its troops."""

    name: str
    commander: str
    sent: int
    to: Place | None


@dataclass(frozen=True, slots=True)
class Play:
    """The players' part in one battle. Their orders are among the scenario's."""

    played: tuple[Played, ...]
    letters: tuple[Letter, ...] = ()
    rides: tuple[Ride, ...] = ()
    # The rest is for going on with the game, and decides no battle.
    seed: int = field(default=0, compare=False)
    clock: int = field(default=0, compare=False)
    stops: tuple[int, ...] = field(default=(), compare=False)
    """Where the clock has stood before."""
    given: tuple[tuple[str, int], ...] = field(default=(), compare=False)
    """Each order, letter and ride, in turn, with when its player gave it."""
    sent_for: tuple[tuple[str, str], ...] = field(default=(), compare=False)
    """Each draft that has been used, with the order that was made of it."""

    def without(self, names: Container[str]) -> "Play":
        """As if these had not been given."""
        return replace(
            self,
            letters=tuple(letter for letter in self.letters if letter.name not in names),
            rides=tuple(ride for ride in self.rides if ride.name not in names),
            given=tuple(each for each in self.given if each[0] not in names),
            sent_for=tuple(each for each in self.sent_for if each[1] not in names),
        )
