"""Studies of changes that do nothing: at most one in twenty may call anything clear.

The rows are drawn, not fought. They are shaped like those of a brigade's attack in which each arm
only renames the brigade: 55% won, 36% lost, 9% drawn, and a quarter of the luck shared by seed.
"""

import re
from dataclasses import replace
from math import sqrt

import numpy as np
import pytest

from battlesim.report.study.findings import findings
from battlesim.studies import Study, study
from tests.studies.ford import DELAY

MEN = "forces.Guard.men"
CLAIM = re.compile(
    r"points? (more|less) \(|falls under|rises under|(costs|gains) the|clear effect"
    r"|The favourite (changes|may)|side is ahead"
)
RANGES = {DELAY: [0, 60], MEN: [2000, 4000], "sides.french.courier_loss": [0, 0.5]}
BOOKS = ["corsican-ogre", "division-commander", "simplicity"]
DESIGNS = {
    "one arm": ({"variants": "stronger"}, 0.55),
    "twenty arms": ({"vary": {MEN: range(3000, 3021)}}, 0.55),
    "a level curve": ({"vary": {DELAY: [0, 10, 20, 40, 60]}}, 0.455),
    "rulebooks": ({"rules": BOOKS, "variants": ["stronger", "order-lost"]}, 0.55),
    "level rulebooks": ({"rules": BOOKS}, 0.455),
    "a sample": ({"sample": {"points": 16, "ranges": RANGES}}, 0.55),
}


def placebo_rate(ford, design, n, studies):
    asked, won = DESIGNS[design]
    real = study(ford.with_changes({"end": "06:10"}), n=1, **asked)
    arms, random = len(real.arms), np.random.default_rng(1)
    rows = real.runs.take(np.repeat(range(arms), n))
    column = rows.column_names.index
    rows = rows.set_column(column("seed"), "seed", [np.tile(range(n), arms)])
    manifest, claims = replace(real.manifest, replications=n), 0
    for _ in range(studies):
        shared = random.random((arms, n)) < 0.5
        luck = np.where(shared, random.random(n), random.random((arms, n))).ravel()
        winners = np.select([luck < won, luck < 0.91], ["french", "british"], "draw")
        found = Study(manifest, rows.set_column(column("winner"), "winner", [winners]))
        claims += any(map(CLAIM.search, findings(found)))
    return claims / studies


def at_most_one_in_twenty(rate, studies):
    return rate <= 0.05 + 3 * sqrt(0.05 * 0.95 / studies)


@pytest.mark.parametrize("design", DESIGNS)
def test_a_placebo_seldom_has_a_finding(ford, design):
    assert at_most_one_in_twenty(placebo_rate(ford, design, 50, 40), 40)


@pytest.mark.statistics
@pytest.mark.parametrize(("design", "n"), [*((name, 50) for name in DESIGNS), ("twenty arms", 400)])
def test_at_most_one_placebo_in_twenty_has_a_finding(ford, design, n):
    rate = placebo_rate(ford, design, n, 1000)
    print(f"{design}, {n} runs an arm: {rate:.1%} have a finding")
    assert at_most_one_in_twenty(rate, 1000)


def test_without_the_allowance_most_placebos_would_have_one(ford, monkeypatch):
    monkeypatch.setattr("battlesim.studies.stats.family.comparisons", lambda tally: 1)
    assert placebo_rate(ford, "twenty arms", 50, 30) > 0.3
