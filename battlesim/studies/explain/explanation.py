"""Why one arm of a study differs from another: facts from replays of its stored seeds.

This is data alone. `report/study/explanation_text.py` puts it into words.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from battlesim.battle import fight
from battlesim.core import records as r
from battlesim.core.errors import InputError
from battlesim.core.measures import clock
from battlesim.core.parting import Parting, facts, parting
from battlesim.core.result import DRAW, Result
from battlesim.scenario import Scenario
from battlesim.studies.explain import differences as d
from battlesim.studies.explain.differences import Difference, Finding, LedgerLine, Way
from battlesim.studies.explain.digest import Digest, Fight, OrderKey, digest
from battlesim.studies.explain.story import Story, story
from battlesim.studies.explain.subject import Names, subject
from battlesim.studies.plan.arms import Asked
from battlesim.studies.progress import watching
from battlesim.studies.rows import StudyRows
from battlesim.studies.stats.intervals import Estimate
from battlesim.studies.stats.outcomes import Shift
from battlesim.studies.workers.dispatch import Dispatcher
from battlesim.studies.workers.fighting import BattleRunner, Job
from battlesim.studies.workers.pool import local_executor

MOST_REPLAYED = 100
"""Pairs of each way, unless the caller says otherwise."""

_DIGEST = "\0digest"
_ON_THE_GROUND = (r.ForceListed, r.ForceArrived, r.UnitMoved, r.Fired, r.MeleeFought, r.MenLost)


class Flip(NamedTuple):
    """So many pairs were won by `was` in the arm compared against, and by `now` in the arm."""

    was: str
    now: str
    pairs: int


class Mismatch(NamedTuple):
    """A replay that did not give its stored row."""

    arm: str
    seed: int
    cause: str

    def __str__(self) -> str:
        return f"the replay of {self.arm!r} with seed {self.seed} {self.cause}"


@dataclass(frozen=True)
class Pair:
    """One seed's two battles, with their records."""

    seed: int
    among: int
    """It has the median swing in losses of this many flips of the main way."""
    showing: Finding | None
    """The fight that differed in all of those flips."""
    arm: Result
    against: Result
    parts: Parting | None
    """Its `first` is of the arm. None if no record differs before the verdict."""
    parts_on_the_ground: int | None
    """When troops first stood, fired or fell differently."""


@dataclass(frozen=True)
class Explanation:
    """`arm` compared with `against`, following the fortunes of `side`."""

    study: StudyRows
    arm: str
    against: str
    side: str
    asked: Asked | None
    """The outcome that is explained, unless that is the side's chance to win."""
    shift: Shift
    comparisons: int
    """How many the shift was chosen among."""
    story: Story | None
    """Of the replayed pairs of the `main` way; or, if there are none, of the others."""
    flips: Sequence[Flip]
    ways: Mapping[Way, int]
    """How many of all the pairs end each way."""
    main: Way
    """The commoner way to flip; or the way that the outcome's mean has gone."""
    replayed: Mapping[Way, int]
    """How many of each the findings rest on."""
    orders: Sequence[Finding]
    fights: Sequence[Finding]
    ledger_pairs: int
    ledgers: Mapping[str, Sequence[LedgerLine]]
    """By arm, over the first `ledger_pairs` pairs, flipped or not."""
    typical: Pair | None
    mismatches: Sequence[Mismatch]
    """Their pairs count in no finding and no ledger."""

    @property
    def pairs(self) -> int:
        """The seeds that both arms finished."""
        return sum(self.ways.values())

    def as_json(self) -> dict[str, Any]:
        """The facts of `battlesim explain --json`."""
        ledgers = {arm: [asdict(line) for line in lines] for arm, lines in self.ledgers.items()}
        return {
            "scenario": self.study.manifest.plan.title,
            "arm": self.arm,
            "against": self.against,
            "side": self.side,
            "outcome": self.asked and self.asked.name,
            "pairs": self.pairs,
            "change": Estimate.as_json(self.shift, "difference"),
            "flips": [flip._asdict() for flip in self.flips],
            "ways": dict(self.ways),
            "replayed": dict(self.replayed),
            "orders": [finding.as_json() for finding in self.orders],
            "fights": [finding.as_json() for finding in self.fights],
            "ledger": {"pairs": self.ledger_pairs, "arms": ledgers},
            "typical": self.typical and self._typical_json(self.typical),
            "mismatches": [mismatch._asdict() for mismatch in self.mismatches],
        }

    def _typical_json(self, pair: Pair) -> dict[str, Any]:
        parts, start = pair.parts, self.study.manifest.plan.start
        own = (parts.first, parts.second) if parts else ((), ())
        battles = zip(("arm", "against"), (pair.arm, pair.against), own, strict=True)
        return {
            "seed": pair.seed,
            "parts": parts and {"t": parts.t, "time": clock(start, parts.t)},
            "parts_on_the_ground": pair.parts_on_the_ground,
        } | {
            which: {key: result.as_json()[key] for key in ("winner", "turns", "sides")}
            | {"records": [record.as_json() for record in records]}
            for which, result, records in battles
        }

    def __repr__(self) -> str:
        flipped = f"{self.pairs - self.ways['same']:,} of {self.pairs:,} pairs flip"
        return f"<Explanation of {self.arm!r} against {self.against!r}: {flipped}>"


class _DigestRunner(BattleRunner):
    """Fights stored seeds again, and brings back a digest with each row."""

    records = True

    def extra_cells(self, result: Result) -> dict[str, Any]:
        return {_DIGEST: digest(result)}

    def scenario(self, arm: int) -> Scenario:
        """Whether a replay is faithful is told from its row, so another version may try."""
        return self.inputs.scenario(arm)


def explain(study: StudyRows, names: Names, most: int, workers: int, progress: bool) -> Explanation:
    """Compare two arms, replaying the first `most` pairs of each way: a fair sample of them."""
    if isinstance(most, bool) or not isinstance(most, int) or most < 1:
        raise InputError(f"the pairs to replay must be a whole number, at least 1, not {most!r}")
    manifest, tally = study.manifest, study.tally
    numbers, side, asked, shift, among = subject(study, names)
    one, other = (manifest.plan.arms[number] for number in numbers)
    cells = tally.paired(numbers)
    seeds = [manifest.seeds[offset] for offset in cells[1][0]]
    if not seeds:
        raise InputError(f"no seed was finished in both {one.name!r} and {other.name!r}")
    verdicts = list(tally.wins)
    winners = np.stack([tally.wins[who][cells] for who in verdicts]).argmax(axis=0)
    worth = np.array([2 if who == side else int(who == DRAW) for who in verdicts])[winners]
    if not asked.is_win:
        worth = tally.values(asked)[cells] * (1 if asked.more_is_better else -1)
    signs = np.sign(worth[0] - worth[1]).tolist()
    by_way = {
        way: [seed for seed, its in zip(seeds, signs, strict=True) if its == sign]
        for way, sign in zip(d.WAYS, (-1, 1, 0), strict=True)
    }
    lead = len(by_way["better"]) - len(by_way["worse"])
    if not asked.is_win and shift.value:  # The story must be of the way that the mean has gone.
        lead = 1 if (shift.value > 0) == asked.more_is_better else -1
    main: Way = "better" if lead > 0 else "worse"
    wanted = sorted(seed for of_way in by_way.values() for seed in of_way[:most])
    digests, mismatches = _replayed(study, numbers, wanted, workers, progress)
    compared = {
        way: {seed: d.differences(*digests[seed]) for seed in of_way[:most] if seed in digests}
        for way, of_way in by_way.items()
    }
    found = d.findings({way: list(pairs.values()) for way, pairs in compared.items()}, main)
    fights = [finding for finding in found if isinstance(finding.what, Fight)]
    sample = [digests[seed] for seed in seeds[:most] if seed in digests]
    told = [digests[seed] for seed in compared[main] or compared["same"]]
    setups = study.scenario(one.name).setup, study.scenario(other.name).setup
    flips = Counter((was, now) for now, was in winners.T.tolist() if now != was).most_common()
    return Explanation(
        study,
        one.name,
        other.name,
        side,
        None if asked.is_win else asked,
        shift,
        among,
        story(told, setups, side) if told else None,
        [Flip(verdicts[was], verdicts[now], pairs) for (was, now), pairs in flips],
        {way: len(of_way) for way, of_way in by_way.items()},
        main,
        {way: len(pairs) for way, pairs in compared.items()},
        [finding for finding in found if isinstance(finding.what, OrderKey)],
        fights,
        len(sample),
        {a.name: d.ledger([pair[at] for pair in sample]) for at, a in enumerate((one, other))},
        _typical(study, numbers, side, compared[main], _leading(fights, main, side)),
        mismatches,
    )


def _leading(fights: Iterable[Finding], main: Way, side: str) -> Finding | None:
    """The side's fight that most often differed after an order had; or else most often."""
    seen = [finding for finding in fights if main in finding.ways and finding.side == side]
    return max(seen, key=lambda finding: sum(finding.ways[main].orders.values()), default=None)


def _replayed(
    study: StudyRows, arms: tuple[int, int], seeds: Sequence[int], workers: int, progress: bool
) -> tuple[dict[int, tuple[Digest, Digest]], list[Mismatch]]:
    """Each seed's two digests, if both replays give their stored rows."""
    names = {number: study.manifest.plan.arms[number].name for number in arms}
    for name in names.values():
        study.scenario(name)  # Refuses here what no worker could read.
    runner = _DigestRunner(study.manifest.inputs, {}, study.manifest.forks)
    jobs = [Job(arm, seed) for seed in seeds for arm in arms]
    replays: dict[Job, Mapping[str, Any]] = {}
    with (
        watching(progress) as watcher,
        closing(local_executor(runner, workers, watcher.notify)) as executor,
    ):
        watcher.expect(0, len(jobs))
        for rows in Dispatcher(executor).fight(iter(jobs), len(jobs)):
            replays |= dict(rows)
            watcher.advance(len(rows))
    mismatches = [
        Mismatch(names[job.arm], job.seed, cause)
        for job in jobs
        if (cause := study.mismatch(job.arm, job.seed, replays[job]))
    ]
    unfaithful = {mismatch.seed for mismatch in mismatches}
    return {
        seed: (replays[Job(arms[0], seed)][_DIGEST], replays[Job(arms[1], seed)][_DIGEST])
        for seed in seeds
        if seed not in unfaithful
    }, mismatches


def _typical(
    study: StudyRows,
    arms: tuple[int, int],
    side: str,
    flips: Mapping[int, Sequence[Difference]],
    showing: Finding | None,
) -> Pair | None:
    """Of the flips that show the leading fight, the one with the median swing in losses."""
    manifest, lost = study.manifest, study.tally.casualties
    seeds = [
        seed
        for seed, found in flips.items()
        if showing is None
        or any((f.what, f.how in d.SETBACKS) == (showing.what, showing.setback) for f in found)
    ]
    if not seeds:
        return None
    (enemy,) = lost.keys() - {side}
    now, then = (lost[side][arm] - lost[enemy][arm] for arm in arms)
    seeds.sort(key=lambda seed: (now - then)[study.tally.offsets[seed]])
    seed = seeds[(len(seeds) - 1) // 2]
    results = [fight(manifest.inputs.scenario(arm), seed, manifest.fork, True) for arm in arms]
    told = [[f for f in facts(b.records) if not isinstance(f, r.BattleEnded)] for b in results]
    ground = parting(*([f for f in one if isinstance(f, _ON_THE_GROUND)] for one in told))
    ours, theirs = results
    return Pair(
        seed, len(seeds), showing, ours, theirs, parting(*told), ground.t if ground else None
    )
