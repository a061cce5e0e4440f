"""What a general expects of a fight, under the combat system in use."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from battlesim.core.words import Branch, Cover, Quality, Status


@dataclass(frozen=True, slots=True)
class Forecast:
    """A combat system may offer one as `forecast`. The defaults are ours, and serve if it does not.

    Worth is counted in steady, average infantrymen who stand in the open.
    """

    horseman: float = 1.5
    gun: float = 50.0
    shaken: float = 0.5
    """What a shaken man is worth, of a steady one."""
    quality: Mapping[Quality, float] = field(
        default_factory=lambda: {"militia": 0.6, "poor": 0.8, "good": 1.2, "elite": 1.5}
    )
    """Multiplies worth. A quality that is left out counts 1."""
    cover: Mapping[Cover, float] = field(
        default_factory=lambda: {"woods": 1.25, "village": 1.6, "wall": 1.5, "earthwork": 2.0}
    )
    """Multiplies a defender's worth. A cover that is left out counts 1."""
    flank: float = 1.5
    """Multiplies the worth of troops who come in on a flank."""
    menace: bool = False
    """Whether an enemy on a flank unnerves troops before he strikes, so that a ring pays."""
    even_odds: float = 1.2
    """The ratio of worth at which an attack succeeds half the time."""
    steepness: float = 3.0
    """An attack's odds of success grow as this power of the ratio of worth."""
    open_order: bool = False
    """Whether foot do better to attack by fire in open order than formed."""
    cannonade: float = 0.0
    """The worth that one gun destroys in an hour, at long range. At 0, nobody waits for that."""

    hours: float = 1.0
    """How long an attack takes to be decided, once it has come up."""

    @property
    def is_sudden(self) -> bool:
        """Whether a fight is settled by its first blows, before a ring or a reserve could tell.
        Rules that wear troops down with threats take longer."""
        return not self.menace

    def worth(
        self, branch: Branch, men: int, guns: int, status: Status, quality: Quality = "average"
    ) -> float:
        """Of one unit. Those who do not obey orders are worth nothing."""
        if status != "steady" and status != "shaken":
            return 0.0
        troops = men * self.horseman if branch == "horse" else men if branch == "foot" else 0
        worth = (troops + guns * self.gun) * self.quality.get(quality, 1.0)
        return worth if status == "steady" else worth * self.shaken

    def chance(self, attackers: float, defenders: float) -> float:
        """That an attack succeeds, given the worth of each party."""
        if defenders <= 0 or attackers <= 0:
            return 1.0 if attackers > 0 else 0.0
        odds: float = min(attackers / defenders / self.even_odds, 100.0) ** self.steepness
        return odds / (1 + odds)
