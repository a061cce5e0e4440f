"""What decides a battle between equal armies: delay, doctrine, the chief, and form."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, cycle
from math import ceil
from statistics import fmean

import numpy as np

from battlesim.core.dice import Dice
from battlesim.core.measures import MINUTE
from battlesim.core.result import DRAW, Result
from battlesim.core.setup import Setup
from battlesim.engine.calibration import form_roll
from battlesim.engine.constants import FORM_DEVIATION
from battlesim.scenario.format.schema import DEFAULT_RULES
from battlesim.studies.stats.intervals import rate, rate_difference
from validation.field import HOLD, POST, Field, go
from validation.large_battles import closings
from validation.mirrored import MAPS, SIDES, generated
from validation.runner import Finding, Runner

_DELAYS = 0, 30, 60
_LEAST_COST = 0.15
_LEAST_WINS, _LEAST_DECIDED = 0.6, 0.5
_LEAST_FOR_THE_CHIEF = 0.7
_MOST_FOR_FORM = 0.6
_TOGETHER = 20 * MINUTE


def delay(runner: Runner, maps: Sequence[str], n: int) -> Iterator[Finding]:
    """West's orders take longer. The arms share their seeds. Under any but the default rulebook,
    it is enough that this does not clearly help."""
    is_default = runner.rules in (None, DEFAULT_RULES)
    in_full = f"{_LEAST_COST * 100:.0f}, with half an hour between"
    begun = {}
    for name in maps:
        for minutes in _DELAYS:
            field = MAPS[name]()
            field.data["sides"]["west"]["order_delay"] = minutes
            folder = runner.saved(field, "delay", f"{name}-{minutes}")
            begun[name, minutes] = runner.fight(folder, runner.seeds(n), _winner)
    for name in maps:
        arms = [np.array(list(begun[name, minutes])) for minutes in _DELAYS]
        prompt, between, slow = (winners == "west" for winners in arms)
        cost, interval = prompt.mean() - slow.mean(), rate_difference(prompt, slow)
        title = (
            f"{name}: an hour's delay costs {cost * 100:.0f} points "
            f"({interval.low * 100:.0f} to {interval.high * 100:.0f})"
            f"{', and so clearly helps' if interval.high < 0 else ''} "
            f"(target: {in_full if is_default else 'it never clearly helps'})"
        )
        figures = "; ".join(
            f"{minutes} min: wins {fmean(won == 'west'):.0%}, draws {fmean(won == DRAW):.0%}"
            for minutes, won in zip(_DELAYS, arms, strict=True)
        )
        met = cost >= _LEAST_COST and slow.mean() <= between.mean() <= prompt.mean()
        yield Finding(bool(met if is_default else interval.high >= 0), title, figures)


def march(runner: Runner, _: Sequence[str], n: int) -> Iterator[Finding]:
    """`balanced` against a straight march, on maps that are drawn from the seeds.

    Each is fought twice with the same dice and the parts exchanged, so that luck in form cancels.
    """
    seeds, begun = runner.seeds(n), []
    for i, marcher in zip(range(n), cycle(SIDES)):
        pair = i // len(SIDES)
        field = generated(seeds[pair]).marching_straight(marcher, every_unit=pair % 2 > 0)
        folder = runner.saved(field, "march", f"map-{seeds[pair]}-{marcher}")
        begun.append((marcher, runner.fight(folder, seeds[pair : pair + 1], _winner)))
    wins = [won != marcher for marcher, (won,) in begun if won != DRAW]
    title = (
        f"`balanced` beats a straight march in {_share(wins)} "
        f"(target: {_LEAST_WINS:.0%}, with at least half decided)"
    )
    met = len(wins) >= _LEAST_DECIDED * n and fmean(wins) >= _LEAST_WINS
    yield Finding(met, title, f"{n} battles on {ceil(n / len(SIDES))} maps")


def chiefs(runner: Runner, maps: Sequence[str], n: int) -> Iterator[Finding]:
    """An excellent chief against a poor one. Everybody under them is average."""
    begun = {}
    for name in maps:
        field = MAPS[name]()
        for force in field.data["forces"].values():
            force["leader"] = "average"
        field.data["forces"]["west HQ"]["leader"] = "excellent"
        field.data["forces"]["east HQ"]["leader"] = "poor"
        begun[name] = runner.fight(runner.saved(field, "chiefs", name), runner.seeds(n), _winner)
    by_map = {name: [w == "west" for w in ws if w != DRAW] for name, ws in begun.items()}
    wins = [*chain(*by_map.values())]
    title = f"An excellent chief beats a poor one in {_share(wins)}"
    yield Finding(
        bool(wins) and fmean(wins) >= _LEAST_FOR_THE_CHIEF,
        f"{title} (target: {_LEAST_FOR_THE_CHIEF:.0%})",
        "; ".join(f"{name}: {sum(won)} of {len(won)}" for name, won in by_map.items()),
    )


def form(runner: Runner, maps: Sequence[str], n: int) -> Iterator[Finding]:
    """Rules that do not dice form are made to, at the deviation that `sides.X.form` counts in."""
    folders = [runner.saved(MAPS[name](), "form", name) for name in maps]
    own = runner.load(folders[0]).value("rules.calibration.form")
    spread = own or FORM_DEVIATION
    diced = replace(runner, changes={**runner.changes, "rules.calibration.form": spread})
    begun = [diced.fight(at, runner.seeds(n, i * n), _form_won) for i, at in enumerate(folders)]
    wins = [won for won in chain(*begun) if won is not None]
    title = f"The army in better form wins {_share(wins)} (target: {_MOST_FOR_FORM:.0%} at most)"
    figures = f"form is diced at {spread:g}" + ("" if own else "; these rules do not dice it")
    yield Finding(bool(wins) and fmean(wins) <= _MOST_FOR_FORM, title, figures)


def attacks(runner: Runner, _: Sequence[str], n: int) -> Iterator[Finding]:
    """A division in two lines, 2.5 km off, is told to take a post from one line of defenders.

    Its general may change who leads, so any brigade counts, up to the size of the first line.
    """
    begun = {}
    for doctrine in ("scripted", "balanced"):
        for wide in (3, 5):
            field = Field("16:00", doctrine=doctrine)
            field.corps("red I", wide, POST, each=HOLD, wide=wide)
            field.corps("blue I", 2 * wide, [0, -2500], order=go(), wide=wide)
            folder = runner.saved(field, "attacks", f"{doctrine}-{wide}")
            begun[doctrine, wide] = runner.fight(folder, runner.seeds(n), _together, True)
    for (doctrine, wide), counts in begun.items():
        mean = fmean(min(count, wide) for count in counts)
        title = f"{doctrine}: {mean:.1f} of a first line of {wide} close within 20 minutes"
        yield Finding(mean > wide / 2, f"{title} of the first (target: most)")


def _share(wins: Sequence[bool]) -> str:
    if not wins:
        return "no battle, as none was decided"
    interval = rate(np.array(wins))
    return (
        f"{fmean(wins):.0%} ({interval.low:.0%} to {interval.high:.0%}) "
        f"of {len(wins)} decided battles"
    )


def _winner(result: Result, _: Setup) -> str:
    return result.winner


def _form_won(result: Result, _: Setup) -> bool | None:
    better = max(SIDES, key=lambda side: form_roll(Dice(result.seed), side))
    return None if result.winner == DRAW else result.winner == better


def _together(result: Result, _: Setup) -> int:
    times = [t for unit, t in closings(result).items() if result.units[unit].side == "blue"]
    return sum(t <= min(times) + _TOGETHER for t in times)
