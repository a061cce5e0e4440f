"""Why an arm's battles came out as its baseline's did, so that more runs are not the remedy."""

from contextlib import suppress

from battlesim.core.errors import InputError
from battlesim.core.wording import listed
from battlesim.scenario import Scenario
from battlesim.scenario.ignored import ignored_settings
from battlesim.studies import Study
from battlesim.studies.plan.arms import Arm
from battlesim.studies.stats.summary import Change

_MOST_NAMED = 3


def why_alike(study: Study, arm: Arm, change: Change) -> str:
    """A clause for a change in which the arm's side won just the same seeds as in the baseline."""
    pairs = f"all {change.pairs:,} pairs of battles" if change.pairs > 1 else "the one pair"
    if change.flipped:
        told = f"in {pairs}, the {arm.side} side won both or neither"
    else:
        told = f"{pairs} had the same winner{' and the same losses' * (not change.differing)}"
    causes: list[str] = []
    with suppress(InputError):  # A stored study may be read without its plug-ins.
        now, then = study.scenario(arm.name), study.scenario(arm.baseline or arm.name)
        if now.fingerprint == then.fingerprint:
            return f"{told}: this arm is the same scenario as the baseline"
        if not change.differing:
            causes += _ignored(now, then)
        causes += _out_of_reach(now, then, change)
    return f"{told}: {'; '.join(causes[:_MOST_NAMED])}" if causes else told


def _ignored(now: Scenario, then: Scenario) -> list[str]:
    """The settings that differ between the two scenarios, and that their rules ignore."""
    ours, theirs = ({*ignored_settings(one.setup, one.rulebook)} for one in (now, then))
    return sorted({f"{'.'.join(one.keys)} is changed, but {one.reason}" for one in ours ^ theirs})


def _out_of_reach(now: Scenario, then: Scenario, change: Change) -> list[str]:
    """The objectives that a side which never won can reach in neither scenario."""
    losers = [side for side, (rate, _) in change.rates.items() if not rate.value]
    if not (losers and now.setup.map.features):
        return []
    from battlesim.scenario.start.ground_warnings import unreachable_objectives  # It is heavy.

    barred = sorted(unreachable_objectives(now) & unreachable_objectives(then))
    goals = {side: [objective for who, objective in barred if who == side] for side in losers}
    return [f"the {side} side cannot reach {listed(of)}" for side, of in goals.items() if of]
