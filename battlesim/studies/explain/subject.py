"""What an explanation is of: which two arms, and the winner or which outcome."""

from typing import NamedTuple

import numpy as np

from battlesim.core.errors import InputError, unknown
from battlesim.inputs.names import Spellings
from battlesim.studies.plan.arms import Asked
from battlesim.studies.rows import StudyRows
from battlesim.studies.stats.family import comparisons_for
from battlesim.studies.stats.outcomes import Scale, Shift, shift

WINNER = "winner"


class Names(NamedTuple):
    """What the user has asked for. Each that is None is chosen for him."""

    arm: str | None
    against: str | None
    outcome: str | None


class Subject(NamedTuple):
    """Two arms' numbers, the side that is followed, and the change in what is `asked`."""

    arms: tuple[int, int]
    side: str
    asked: Asked
    shift: Shift
    comparisons: int


def subject(study: StudyRows, names: Names) -> Subject:
    """Unless it is named, the winner; or, if he has not clearly changed, an outcome that has."""
    known = {WINNER: None, **study.tally.outcomes}
    if names.outcome is not None:
        if (name := Spellings(known).of(names.outcome)) not in known:
            raise InputError(unknown("outcome", name, known))
        return _subject(study, names, known[name])
    found = [_subject(study, names, asked) for asked in (None, *study.tally.named)]
    return next((each for each in found if each.shift.way), found[0])


def _subject(study: StudyRows, names: Names, outcome: Asked | None) -> Subject:
    tally, arms = study.tally, _arms(study, names.arm, names.against, outcome)
    one, other = (tally.plan.arms[number] for number in arms)
    if tally.plan.given and other.baseline:
        raise InputError("under `given`, a changed arm can be explained only against the baseline")
    side = (outcome and outcome.side) or (one if one.baseline or not other.baseline else other).side
    # The two arms were picked from all the study's, by the program or by a reader of its tables.
    asked, among = outcome or Asked.win(side), comparisons_for(tally, one.name, other.name)
    change = shift(tally.pair(*arms), asked, Scale.of(tally, asked), among)
    return Subject(arms, side, asked, change, among)


def _arms(
    study: StudyRows, arm: str | None, against: str | None, asked: Asked | None
) -> tuple[int, int]:
    """The two arms' numbers. One that is not named is chosen for the greatest change."""
    arms, tally = study.manifest.plan.arms, study.tally
    if len(arms) == 1:
        raise InputError(
            "this study has one arm, so there is nothing to compare; "
            "make one with --vary, --variant or several --rules"
        )
    one, other = (None if name is None else study.arm_number(name) for name in (arm, against))
    if one is not None and other is not None:
        if one == other:
            raise InputError(f"an arm cannot be explained against itself: {arms[one].name!r}")
        return one, other
    planned = [(n, tally.number[a.baseline]) for n, a in enumerate(arms) if a.baseline]
    everybody = range(len(arms))
    if one is not None:
        choices = [(a, b) for a, b in planned if a == one]
        choices = choices or [(b, a) for a, b in planned if b == one]
        choices = choices or [(one, n) for n in everybody if n != one]
    elif other is not None:
        choices = [(a, b) for a, b in planned if b == other]
        choices = choices or [(n, other) for n in everybody if n != other]
    else:
        choices = planned or [(n, 0) for n in everybody[1:]]

    def size(pair: tuple[int, int]) -> tuple[float, int]:
        cells = tally.paired(pair)
        if not cells[1].size:
            return -1.0, 0
        swings = [np.diff(won[cells].astype(int), axis=0) for won in tally.wins.values()]
        if asked is not None:
            swings = [np.nan_to_num(np.diff(tally.values(asked)[cells], axis=0))]
        return max(abs(float(s.mean())) for s in swings), sum(int(abs(s).sum()) for s in swings)

    return max(choices, key=size)
