"""Tables and sentences, from runs whose winners the test has chosen."""

from dataclasses import replace

import pyarrow as pa
import pytest
from rich.console import Console

from battlesim.report.study.findings import findings
from battlesim.report.study.tables import study_report
from battlesim.studies import Study, study
from battlesim.studies.stats import formatting
from battlesim.studies.stats.intervals import Estimate
from tests.studies.ford import DELAY

BOOKS = ["corsican-ogre", "division-commander"]


def rigged(ford, french_wins, n=100, also=None, **asked):
    """In each arm the French win the first so many seeds."""
    real = study(ford.with_changes({"end": "06:10"}), n=1, **asked)
    rows = [
        row
        | {"seed": seed, "winner": "french" if seed < wins else "british", "attack_fate": "obeyed"}
        | {"french_casualties": 20_000 + 150 * seed * wins % 997}
        | (also or {})
        for row, wins in zip(real.runs.to_pylist(), french_wins, strict=True)
        for seed in range(n)
    ]
    return Study(
        replace(real.manifest, replications=n), pa.Table.from_pylist(rows, real.runs.schema)
    )


def printed(found):
    console = Console(width=80, color_system=None)
    with console.capture() as capture:
        console.print(study_report(found))
    return capture.get()


def test_a_clear_effect_is_stated_with_its_interval(ford):
    assert findings(rigged(ford, [60, 40], variants="order-lost")) == [
        "With order-lost, the french side wins 40% of battles, against 60% in the baseline: "
        "20 points less (95% interval 13 to 29)."
    ]


def test_defeats_that_become_draws_are_a_finding(ford):
    found = rigged(ford, [0, 60], variants="stronger")
    rows = [
        row | {"winner": row["winner"].replace("french", "draw")} for row in found.runs.to_pylist()
    ]
    (told,) = findings(Study(found.manifest, pa.Table.from_pylist(rows, found.runs.schema)))
    assert "the british side wins 40% of battles, against 100% in the baseline: 60 points" in told


def test_one_point_is_not_plural(ford):
    (told,) = findings(rigged(ford, [60, 59], variants="order-lost"))
    assert "The change, -1 point (95%" in told


def test_the_finding_follows_the_side_that_was_changed(ford):
    (told,) = findings(rigged(ford, [60, 40], vary={"forces.Picket.men": [1200, 2000]}))
    assert "the british side wins 60% of battles, against 40%" in told


def test_an_unclear_effect_says_how_many_runs_would_tell(ford):
    (told,) = findings(rigged(ford, [60, 62], variants="stronger"))
    # Two pairs in 100 differ, both one way: (1.96 * 0.1414 + 0.84 * 0.14)^2 / 0.02^2 is 390.1.
    assert "cannot be told from zero; about 400 runs an arm would tell" in told


def test_level_arms_never_ask_for_fewer_runs_than_were_fought(ford):
    found = rigged(ford, [2000, 2000], n=4000, variants="same")
    assert found.arms["same"].versus_baseline.runs_to_tell > 4000


def test_a_delay_has_its_cost_and_its_tipping_point(ford):
    told = findings(rigged(ford, [70, 55, 40, 10], vary={DELAY: [0, 15, 30, 60]}))
    assert "=60 min, the french side wins 10% of battles, against 70%" in told[0]
    assert "each ten minutes more costs the french side 10.0 points" in told[1]
    assert "changes from french to british at about 20 min" in told[1]


@pytest.mark.parametrize(
    ("wins", "verdict"),
    [
        ([60, 40, 50, 20], "agree in direction: with order-lost, the french chance to win falls"),
        ([60, 40, 50, 20], "under each, by 20 to 30 points"),
        ([60, 40, 50, 70], "falls under corsican-ogre, but rises under division-commander"),
        ([60, 40, 50, 70], "disagree in direction"),
        ([60, 40, 50, 51], "Under division-commander the change cannot be told from zero"),
        ([60, 40, 50, 51], "Only one rulebook gives a direction"),
        ([60, 59, 50, 51], "No rulebook gives a direction"),
    ],
)
def test_rulebooks_agree_only_in_what_each_has_shown(ford, wins, verdict):
    (told,) = findings(rigged(ford, wins, rules=BOOKS, variants="order-lost"))
    assert verdict in told


def test_rulebooks_alone_are_compared_on_the_favourite(ford):
    assert "agree on the favourite:" in findings(rigged(ford, [80, 90], rules=BOOKS))[0]
    assert "disagree on the favourite" in findings(rigged(ford, [80, 10], rules=BOOKS))[0]


def test_it_warns_of_an_anticipated_order(ford):
    found = rigged(ford, [5, 5], also={"attack_anticipated": True}, vary={DELAY: [0, 30]})
    assert "anticipated the order 'attack' in 100%" in found.warnings[0]


def test_every_figure_is_whole_in_80_columns(ford):
    long = "the-emperor-sends-for-[bold]everybody-and-nobody-comes-until-much-too-late"
    found = rigged(
        ford,
        [2000, 1000, 3, 1700, 1900, 900, 0, 100],
        n=2000,
        rules=BOOKS,
        variants="order-lost",
        vary={"name": ["The ford", long]},
    )
    text = printed(found)
    assert max(map(len, text.splitlines())) <= 80
    assert "…" not in text
    assert "[bold]" in text
    for summary in found.arms.values():
        for _, cells in [
            *formatting.chance_lines(summary, ""),
            *formatting.loss_lines(summary, ""),
        ]:
            assert all(cell in text for cell in cells)


def test_rounding_hides_neither_width_nor_direction():
    assert (
        formatting.share(Estimate(0, -0.0002, 0.0002), 20_000, signed=True) == "0.00 [-0.02, +0.02]"
    )
    assert formatting.share(Estimate(0.03, 0.002, 0.06), 200, signed=True) == "+3 [+0.2, +6]"
