"""What the report learns by fighting stored battles again: the explanation and the ledgers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from time import perf_counter
from typing import NamedTuple

import numpy as np

from battlesim.core.errors import InputError
from battlesim.report.study.findings import leading
from battlesim.studies import Study, StudyError
from battlesim.studies.explain.differences import WAYS, LedgerLine, ledger
from battlesim.studies.explain.digest import digest
from battlesim.studies.explain.explanation import MOST_REPLAYED, Explanation, Mismatch
from battlesim.studies.explain.subject import WINNER
from battlesim.studies.workers.fighting import cells_of

_FEWEST, _MOST, _BATTLES_A_PAIR = 5, 20, 80
"""Pairs of each way that are replayed unasked: more for a larger study."""
_SECONDS = 10.0
"""What replays may add to a study, unless the battles are so slow that `_ALWAYS` takes longer."""
_ALWAYS = 3


class Effort(NamedTuple):
    """The most pairs to replay of each way, and the processes to do it in."""

    pairs: int = MOST_REPLAYED
    workers: int = 1


@dataclass(frozen=True)
class Evidence:
    """`ledgers` are by arm, each over `battles` battles. `gaps` say what is missing, and why."""

    explanation: Explanation | None = None
    ledgers: Mapping[str, Sequence[LedgerLine]] = field(default_factory=dict)
    battles: int = 0
    gaps: Sequence[str] = ()
    pairs: int = 0
    """The most of each way that the explanation was to replay."""


def gather(study: Study, effort: Effort | None) -> Evidence:
    """Replay some battles. A failure becomes a gap: the rest of the report needs only the rows."""
    if not study.tally.finished.any():
        return Evidence()
    try:
        pairs, workers = effort or Effort(_affordable(study))
        if len(study.arms) == 1:
            return _of_one_arm(study, pairs)
        name = outcome = None
        if main := leading(study):
            name, outcome = main[0].name, WINNER if main[1].is_win else main[1].name
        found = study.explain(
            name, outcome=outcome, pairs=pairs, workers=workers, progress=effort is not None
        )
    except Exception as error:  # A plug-in may raise anything.
        return _without(cause(error))
    ledgers = {arm: found.ledgers[arm] for arm in (found.against, found.arm)}
    gaps = [str(mismatch) for mismatch in found.mismatches[:1]]
    return Evidence(found, ledgers, found.ledger_pairs, gaps, pairs)


def cause(error: Exception) -> str:
    """An error's message, for people to read."""
    if isinstance(error, InputError):
        return "; ".join(map(str, error.problems))
    return str(error) if isinstance(error, StudyError) else f"{type(error).__name__}: {error}"


def _without(reason: str) -> Evidence:
    return Evidence(gaps=[f"the report has no explanation and no order times: {reason}"])


def _affordable(study: Study) -> int:
    """How many pairs of each way can be replayed in time, going by one timed battle."""
    arm, offset = np.argwhere(study.tally.finished)[0].tolist()
    name = study.manifest.plan.arms[arm].name
    study.scenario(name)  # Reading it is no part of the cost of a battle.
    began = perf_counter()
    study.replay(name, study.manifest.seeds[offset])
    a_pair_of_each_way = (perf_counter() - began) * 2 * len(WAYS)
    wanted = min(max(len(study.runs) // _BATTLES_A_PAIR, _FEWEST), _MOST)
    if wanted * a_pair_of_each_way <= _SECONDS:
        return wanted
    return max(int(_SECONDS / a_pair_of_each_way), _ALWAYS)


def _of_one_arm(study: Study, most: int) -> Evidence:
    """The order ledger of a study with one arm, which has no difference to explain."""
    (arm,) = study.arms
    digests = []
    for offset in np.flatnonzero(study.tally.finished[0])[:most]:
        seed = study.manifest.seeds[offset]
        result = study.replay(arm, seed)
        if how := study.mismatch(0, seed, cells_of(result, study.scenario(arm).setup)):
            return _without(str(Mismatch(arm, seed, how)))
        digests.append(digest(result))
    return Evidence(None, {arm: ledger(digests)}, len(digests))
