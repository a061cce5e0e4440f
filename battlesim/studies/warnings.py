"""Signs that a study has not measured what it set out to."""

from collections import defaultdict

from battlesim.studies.store.tally import Tally
from battlesim.studies.workers.fighting import UNSENT

OFTEN = 0.2

_WARNINGS = {
    "late": "the battle ended before the order {order!r} arrived in {share} of the runs of {arm}; "
    "further delay cannot show there, unless the scenario's `end` is later",
    "unsent": "the order {order!r} was never sent in {share} of the runs of {arm}, "
    "because its hour did not come or its condition was not met; changing it does nothing there",
    "anticipated": "a commander had anticipated the order {order!r} in {share} of the runs of "
    "{arm}, which hides the cost of its delay; `binding: true` on the order forbids that",
}


def order_warnings(tally: Tally) -> list[str]:
    """A warning for each varied order that often came too late to matter, or was not needed."""
    arms = tally.plan.arms
    watched: dict[str, dict[int, bool]] = defaultdict(dict)
    for number, arm in enumerate(arms):
        if arm.baseline is not None:
            for order in arm.orders:
                for watcher in (tally.number[arm.baseline], number):
                    watched[order][watcher] = len(arm.orders) == 1
    found = []
    for order, alone in watched.items():
        signs = {
            "late": tally.equal(f"{order}_fate", "under way"),
            "anticipated": tally.equal(f"{order}_anticipated", True),
        }
        if all(alone.values()):  # Among many orders, one kept for an emergency is no concern.
            signs["unsent"] = tally.equal(f"{order}_fate", UNSENT)
        for sign, seen in signs.items():
            shares = {n: seen[n].sum() / max(tally.finished[n].sum(), 1) for n in alone}
            often = [number for number, share in shares.items() if share >= OFTEN]
            if often:
                worst = max(often, key=shares.__getitem__)
                where = repr(arms[worst].name)
                if len(often) > 1:
                    where += f" (and often in {len(often) - 1} more of the arms)"
                share = f"{shares[worst]:.0%}"
                found.append(_WARNINGS[sign].format(order=order, share=share, arm=where))
    return found
