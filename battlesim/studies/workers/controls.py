"""Under `given`, each change is tried against a control.

Seeds that were chosen for their result can only move one way when their luck is shuffled, and any
change shuffles some of it. So both the arm and the baseline are fought again, with the same fresh
dice from the moment that they part. A change that does nothing then has no effect on average,
however much or little it shuffles.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from battlesim.battle import Fork, begun, fight
from battlesim.core import records as r
from battlesim.core.measures import TURN
from battlesim.core.parting import facts
from battlesim.core.result import Result
from battlesim.engine.battle import Battle
from battlesim.studies.workers.fighting import BattleRunner, Job, verdict_cells

PARTED, FRESH, CONTROL = "parted", "fresh_", "control_"
"""A column, and what begins the names of the others."""
FRESH_DICE = 1_000_000_000
"""Added to a row's seed. No study has so many seeds, so these are no other row's dice."""


class ControlledRunner(BattleRunner):
    """Adds the two fresh battles to each row of a changed arm. The baseline is arm 0."""

    def cells(self, job: Job) -> dict[str, Any]:
        cells = super().cells(job)
        if job.arm:
            cells[PARTED], results = self._fresh_pair(job)
            for prefix, result in zip((FRESH, CONTROL), results, strict=True):
                its = verdict_cells(result) | self.extra_cells(result)
                cells |= {prefix + name: value for name, value in its.items()}
        return cells

    def _fresh_pair(self, job: Job) -> tuple[int | None, list[Result]]:
        fork = self.forks[job.arm] if self.forks else None
        scenarios = self.scenario(job.arm), self.scenario(0)
        one, other = (begun(scenario, job.seed, fork, True) for scenario in scenarios)
        if (parted := _parting(one, other)) is None:
            return None, [one.result(), other.result()]
        t = max(parted - 1, fork.t) if fork else parted - 1
        forks = ((each, Fork.at(t, each, job.seed, fork)) for each in scenarios)
        dice, records = job.seed + FRESH_DICE, bool(self.measures)
        return parted, [fight(each, dice, its, records) for each, its in forks]


def _parting(one: Battle, other: Battle) -> int | None:
    """Play two battles turn by turn, until something happens in only one. None if nothing does."""
    for ours, theirs in zip(_turns(one), _turns(other), strict=False):
        if alone := (ours - theirs) + (theirs - ours):
            return min(record.began if isinstance(record, r.Rode) else record.t for record in alone)
        if one.over != other.over:
            return min(one.field.now, other.field.now)
    return None


def _turns(battle: Battle) -> Iterator[Counter[r.Record]]:
    """What happens in each turn. A force that is only listed has done nothing yet."""
    seen, t = 0, max(battle.field.now, 0) // TURN * TURN
    while not battle.over:
        battle.play_until(t)
        new = battle.field.records[seen:]
        yield Counter(record for record in facts(new) if not isinstance(record, r.ForceListed))
        seen, t = seen + len(new), t + TURN
