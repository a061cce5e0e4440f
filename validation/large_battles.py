"""What the logs of large real battles show: who kills, who rallies, and what Napoleon does."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean

from battlesim.core import records as r
from battlesim.core.result import Result
from battlesim.core.setup import Setup
from battlesim.scenario import library
from validation.runner import Finding, Runner

BATTLES = ("waterloo-1815", "marengo-1800", "aspern-essling-1809")

_WEAPON_SHARES = 0.25, 0.65
_MOST_WORN_RALLIES = 0.1
_LEAST_DECIDING, _LEAST_GUARD = 0.9, 0.7


def fighting(runner: Runner, names: Sequence[str], n: int) -> Iterator[Finding]:
    """The killed and wounded by weapon, and the rallies of units that have lost a third."""
    paths = library.battles()
    begun = {name: runner.fight(paths[name], runner.seeds(n), tally, True) for name in names}
    low, high = _WEAPON_SHARES
    for name, tallies in begun.items():
        total = sum(tallies, Counter[str]())
        arms, guns = (total[key] / max(total["hit"], 1) for key in ("small_arms", "guns"))
        title = f"{name}: small arms hit {arms:.0%} of the killed and wounded, and guns {guns:.0%}"
        met = low <= arms <= high and low <= guns <= high
        yield Finding(met, f"{title} (target: each {low:.0%} to {high:.0%})")
        worn = total["worn rallies"] / max(total["rallies"], 1)
        title = (
            f"{name}: {worn:.0%} of {total['rallies']:,} rallies to steady are by units that have "
            f"lost a third (target: {_MOST_WORN_RALLIES:.0%} at most)"
        )
        yield Finding(worn <= _MOST_WORN_RALLIES, title)


def tally(result: Result, _: Setup) -> Counter[str]:
    """Men `hit`, those of them by each weapon, `rallies` and `worn rallies`.

    Each combat system has its own words for a cause. So most losses are put down to the last shot
    at that unit in that turn, unless a melee came after it.
    """
    counts: Counter[str] = Counter()
    lost: Counter[str] = Counter()
    last_blow: dict[tuple[int, str], str] = {}
    for record in result.records:
        match record:
            case r.Fired():
                last_blow[record.t, record.target] = record.weapon
            case r.MeleeFought():
                last_blow |= {(record.t, u): "melee" for u in record.attackers + record.defenders}
            case r.MenLost():
                lost[record.unit] += record.men
                if not record.taken:
                    weapon = last_blow.get((record.t, record.unit), "other")
                    counts["hit"] += record.men
                    counts[_WEAPON_OF.get(record.cause, weapon)] += record.men
            case r.Straggled():
                lost[record.unit] += record.men
            case r.StatusChanged(status="steady") if record.t > 0:
                counts["rallies"] += 1
                counts["worn rallies"] += lost[record.unit] >= result.units[record.unit].men / 3
    return counts


_WEAPON_OF = {
    "close combat": "other",
    "sabres": "other",
    "pursuit": "other",
    "street fighting": "small_arms",
    "night fighting": "small_arms",
}


def waterloo(runner: Runner, _: Sequence[str], n: int) -> Iterator[Finding]:
    """Whether Napoleon commands, and whether he spends his Guard."""
    runs = list(runner.fight(library.battles()["waterloo-1815"], runner.seeds(n), _emperor, True))
    decides, guard = map(fmean, zip(*runs, strict=True))
    title = f"Napoleon decides something in {decides:.0%} of Waterloos"
    yield Finding(decides >= _LEAST_DECIDING, f"{title} (target: {_LEAST_DECIDING:.0%})")
    title = f"The Old or Young Guard fights in {guard:.0%}"
    yield Finding(guard >= _LEAST_GUARD, f"{title} (target: {_LEAST_GUARD:.0%})")


def _emperor(result: Result, setup: Setup) -> tuple[bool, bool]:
    """Handing on a written order is no decision, and a cannonade is no fight."""
    guard = setup.under("Old Guard", "Young Guard")
    decides = any(
        isinstance(order, r.OrderWritten) and (order.sender, order.origin) == _HIS_OWN
        for order in result.records
    )
    return decides, not guard.isdisjoint(closings(result))


_HIS_OWN = "Napoleon", "initiative"
_CLOSE_METRES = 260  # The longest volley.


def closings(result: Result) -> dict[str, int]:
    """When each unit first fought hand to hand, or fired its muskets at close range."""
    first: dict[str, int] = {}
    for record in result.records:
        match record:
            case r.Fired(weapon="small_arms") if record.metres <= _CLOSE_METRES:
                first.setdefault(record.unit, record.t)
            case r.MeleeFought():
                first = dict.fromkeys(record.attackers + record.defenders, record.t) | first
    return first
