"""Intervals of outcomes hold a known truth about 95% of the time, also when given and disputed.

The rows are drawn, not fought. A battle has a past and a future, each a normal draw, and all its
outcomes follow from their sum and from what the change adds. The truths come from 400,000 more.
"""

from dataclasses import replace
from math import sqrt
from statistics import fmean

import numpy as np
import pyarrow as pa
import pytest

import battlesim
from battlesim.report.study.findings import findings
from battlesim.studies import Study
from tests.studies.ford import write_ford
from tests.studies.test_placebos import CLAIM

pytestmark = pytest.mark.statistics

END, N = 5400, 60
OUTCOMES = {
    "lost": {"losses": "Guard"},
    "beaten": {"wins": "british"},
    "taken": {"takes": "Ford", "side": "french"},
}
ASKED = {
    "plain": {},
    "given": {"given": "beaten"},
    "disputed": {"disputed": {"forces.Picket.turnout": ["50%", "150%"]}},
}


def cells(score):
    taken = np.round(4800 - 900 * np.maximum(score, -2))
    return {
        "lost": np.minimum(np.round(np.exp(6 - 0.4 * score)), 3000).astype(int),
        "beaten": score < 0,
        "taken": np.ma.masked_greater(taken.astype(int), END),
        "winner": np.where(score < 0, "british", "french"),
    }


def scores(random, n, effect, mode, shares):
    """The baseline and the arm on their own dice; then the arm and the control on fresh ones."""
    past, future = random.normal(size=(2, 3 * n + 50))
    kept = np.flatnonzero(past + future < 0)[:n] if mode == "given" else np.arange(n)
    past, future, fresh = past[kept], future[kept], random.normal(size=n)
    if mode == "disputed":
        past, effect = past + 2 * shares - 1, 2 * effect * shares

    def shuffled(luck):
        return np.where(random.random(n) < 0.5, luck, random.normal(size=n))

    own, again = (past + effect + shuffled(luck) for luck in (future, fresh))
    return past + future, own, again, past + fresh


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    ford = battlesim.load(write_ford(tmp_path_factory.mktemp("ford")))
    idle = ford.with_changes({"orders.attack.lost": True})
    return {
        mode: battlesim.study(idle, 1, variants="stronger", outcomes=OUTCOMES, **asked)
        for mode, asked in ASKED.items()
    }


def studies(real, mode, effect, tries):
    one, random = real[mode], np.random.default_rng(1)
    rows = one.runs.take(np.repeat([0, 1], N))
    for first in range(0, tries * N, N):
        seeds = range(first, first + N)
        shares = np.array([[d.share(seed) for seed in seeds] for d in one.manifest.plan.disputes])
        baseline, own, again, control = scores(random, N, effect, mode, shares.ravel())
        columns = {"seed": np.tile(seeds, 2), **cells(np.append(baseline, own))}
        for prefix, score in {"fresh_": again, "control_": control}.items():
            columns |= {prefix + name: of for name, of in cells(np.tile(score, 2)).items()}
        table = pa.table({name: columns.get(name, rows[name]) for name in rows.column_names})
        yield Study(replace(one.manifest, seed=first, replications=N, kept=tuple(seeds)), table)


def truths(mode, effect):
    """By outcome: the baseline's mean, and the change. And how the dispute moves the chance's."""
    random, n = np.random.default_rng(2), 400_000
    shares = random.random(n)
    baseline, own, again, control = map(cells, scores(random, n, effect, mode, shares))
    now, then = (again, control) if mode == "given" else (own, baseline)

    def mean(battles, name):
        return np.ma.filled(battles[name], END).mean()

    found = {name: (mean(baseline, name), mean(now, name) - mean(then, name)) for name in OUTCOMES}
    return found, np.polyfit(shares, 1.0 * then["beaten"] - now["beaten"], 1)[0]


def holds(estimate, truth):
    return estimate.low <= truth <= estimate.high


@pytest.mark.parametrize("mode", ASKED)
def test_intervals_cover_the_truth(real, mode):
    tries = 300
    (true, sway), covered = truths(mode, 0.5), []
    for study in studies(real, mode, 0.5, tries):
        baseline, arm = study.arms.values()
        found = {}
        for name, (level, change) in true.items():
            found[name] = holds(baseline.outcomes[name], level)
            found[f"{name}, change"] = holds(arm.versus_baseline.outcomes[name], change)
        if mode == "disputed":
            found["the dispute"] = holds(study.rankings[0].sways[0].change, sway)
        covered.append(found)
    rates = {name: fmean(found[name] for found in covered) for name in covered[0]}
    print(mode, rates)
    assert min(rates.values()) >= 0.95 - 3 * sqrt(0.95 * 0.05 / tries)


@pytest.mark.parametrize("mode", ASKED)
def test_at_most_one_placebo_in_twenty_has_a_finding(real, mode):
    tries = 200
    claims = saved = 0
    for study in studies(real, mode, 0, tries):
        told = " ".join(findings(study))
        words = "fewer (", "men more (", "sooner (", "later (", "most moves", "than luck would give"
        claims += bool(CLAIM.search(told)) or any(word in told for word in words)
        saved += study.arms["stronger"].wins["french"].value
    print(f"{mode}: {claims / tries:.1%} have a finding; the arm wins {saved / tries:.0%}")
    assert claims / tries <= 0.05 + 3 * sqrt(0.05 * 0.95 / tries)
    # Under `given` the baseline wins none, so without its control the arm would seem to.
    assert saved / tries > 0.1
