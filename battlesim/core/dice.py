"""Keyed dice: every roll is a hash of (seed, actor, purpose, n-th use).

A what-if therefore changes only the dice that it has to, and two arms of a study can be compared
battle by battle.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from hashlib import blake2b
from statistics import NormalDist

FINE_SIDES = 1_000_000
"""Chances are rolled on one die of this many sides."""

RollListener = Callable[[str, str, int, Sequence[int]], None]
"""Is told the actor, purpose, sides and dice of each roll."""

_NORMAL = NormalDist()


@lru_cache(maxsize=256)
def _faces(sides: int) -> tuple[bytes, bytes]:
    """A table from hash bytes to pips, and the bytes to skip so that the die is exactly fair."""
    return bytes(b % sides + 1 for b in range(256)), bytes(range(256 - 256 % sides, 256))


class Dice:
    """The dice of one battle. `actor` is a name; `purpose` says what the roll is for."""

    def __init__(self, seed: int, listener: RollListener | None = None) -> None:
        self.seed = seed
        self.listener = listener
        self._uses: dict[tuple[str, str], int] = {}
        self._luck_left: dict[tuple[int, str, str], float] = {}

    def roll(self, actor: str, purpose: str, count: int, sides: int = 6) -> list[int]:
        """Roll `count` dice. One more die changes neither the others nor any later roll."""
        use = self._uses[actor, purpose] = self._uses.get((actor, purpose), 0) + 1
        key = f"{self.seed}\0{actor}\0{purpose}\0{use}".encode()
        if sides < 256:
            table, unfair = _faces(sides)
            pips = blake2b(key).digest().translate(table, unfair)
            while len(pips) < count:
                key += b"\0"
                pips += blake2b(key).digest().translate(table, unfair)
            dice = list(pips[:count])
        elif count == 1:
            dice = [int.from_bytes(blake2b(key, digest_size=16).digest()) % sides + 1]
        else:
            dice = [
                int.from_bytes(blake2b(key + bytes(index), digest_size=16).digest()) % sides + 1
                for index in range(count)
            ]
        if self.listener is not None:
            self.listener(actor, purpose, sides, dice)
        return dice

    def die(self, actor: str, purpose: str, sides: int = 6) -> int:
        """Roll one die."""
        return self.roll(actor, purpose, 1, sides)[0]

    def uniform(self, actor: str, purpose: str) -> float:
        """A number strictly between 0 and 1."""
        return (self.roll(actor, purpose, 1, FINE_SIDES)[0] - 0.5) / FINE_SIDES

    def chance(self, actor: str, purpose: str, probability: float) -> bool:
        """Whether something happens. A certainty, either way, uses no roll."""
        if probability <= 0 or probability >= 1:
            return probability >= 1
        return self.uniform(actor, purpose) < probability

    def befalls(self, actor: str, purpose: str, probability: float) -> bool:
        """Like `chance`, for a risk that is run again and again, with the same odds each time.

        One roll says how much risk he can run in all before it comes true, so a small risk more or
        less does not give him other luck for the rest of the day.
        """
        if probability <= 0 or probability >= 1:
            return probability >= 1
        key = self.seed, actor, purpose  # A fork changes the seed, and must roll afresh.
        luck = self._luck_left.pop(key, None) or self.uniform(actor, purpose)
        if luck > probability:
            self._luck_left[key] = (luck - probability) / (1 - probability)
        return luck <= probability

    def whole(self, actor: str, purpose: str, amount: float) -> int:
        """Round `amount` up or down at random, keeping its mean: 2.25 is 3 one time in four."""
        floor = int(amount + 1e-9)
        fraction = amount - floor
        return floor + (fraction > 1e-9 and self.chance(actor, purpose, fraction))

    def normal(self, actor: str, purpose: str) -> float:
        """A draw from the standard normal distribution."""
        return _NORMAL.inv_cdf(self.uniform(actor, purpose))
