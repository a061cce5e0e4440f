"""Tables and sentences, from runs whose winners the test has chosen."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from rich.console import Console

from battlesim.report.study.findings import findings
from battlesim.report.study.story_text import story_text
from battlesim.report.study.tables import study_report
from battlesim.studies import Study, study
from battlesim.studies.stats import formatting
from battlesim.studies.stats.intervals import Estimate
from tests.studies.ford import DELAY

MEN = "forces.Guard.men"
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


def many(ford, french_wins):
    return rigged(ford, french_wins, vary={MEN: [3000 + arm for arm in range(len(french_wins))]})


def with_winners(found, french_won):
    winners = pa.array(np.where(french_won.ravel(), "french", "british"))
    column = found.runs.column_names.index("winner")
    return Study(found.manifest, found.runs.set_column(column, "winner", winners))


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
    won = np.arange(4000) % np.array([[2], [4]]) < np.array([[1], [2]])
    found = with_winners(rigged(ford, [0, 0], n=4000, variants="stronger"), won)
    assert found.arms["stronger"].versus_baseline.runs_to_tell > 4000


def test_a_change_is_clear_only_after_allowing_for_the_others(ford):
    """Five pairs of 100 flip one way: z is 2.24, which passes 1.96 but not 2.50."""
    assert "5 points more (95% interval 1 to 11)." in findings(many(ford, [50, 55]))[0]
    found = many(ford, [50, 55, 51, 52, 49])
    opening, largest, *_ = findings(found)
    assert opening.startswith("None of the 4 changes has an effect on the chance to win that can")
    assert "+5 points (95% interval -1 to +14, allowing for 4 comparisons), cannot be" in largest
    change = found.as_json()["arms"][1]["versus_baseline"]
    assert change["adjusted"]["french"]["low"] < 0 < change["wins"]["french"]["low"]
    assert change["comparisons"] == 4


def test_a_clear_change_among_many_says_what_it_allowed_for(ford):
    told = findings(many(ford, [50, 55, 80, 52, 49]))[0]
    assert told.endswith("30 points more (95% interval 20 to 42, allowing for 4 comparisons).")


def test_an_explanation_allows_for_the_arms_that_it_was_picked_from(ford):
    found = many(ford, [50, 55, 51, 52, 49])
    told = story_text(found.explain(pairs=1))[-1]
    assert "allowing for 4 comparisons), which cannot be told from zero" in told
    _, one, other, *_ = found.arms
    assert "allowing for 14 comp" in story_text(found.explain(one, other, pairs=1))[-1]


def test_a_stopped_study_tells_of_its_pairs_alone(ford):
    found = rigged(ford, [60, 30], variants="order-lost")
    (told,) = findings(Study(found.manifest, found.runs.slice(0, 150)))
    assert "wins 60% of the 50 battles that have a pair, against 100% in the baseline: 40 p" in told


def test_level_chances_that_cross_by_luck_change_no_favourite(ford):
    found = rigged(ford, [52, 49, 51, 48], vary={DELAY: [0, 15, 30, 60]})
    assert found.curves[0].tipping is None
    assert findings(found)[-1].endswith("No change of favourite can be told in that range.")


def test_a_favourite_with_no_clear_lead_only_may_change(ford):
    told = findings(rigged(ford, [55, 40, 10], vary={DELAY: [0, 30, 60]}))
    assert "The favourite may change from french to british at about 10 min" in told[-1]


def test_a_short_curve_is_not_stretched_to_ten_minutes(ford):
    told = findings(rigged(ford, [90, 10], vary={DELAY: ["0 s", "30 s"]}))
    assert "each 30 s more costs the french side 80.0 points" in told[-1]


def test_a_sample_with_too_few_points_gives_no_figure(ford):
    ranges = {DELAY: [0, 60], MEN: [2000, 4000], "sides.french.courier_loss": [0, 0.5]}
    found = rigged(ford, [50, 0, 100, 0, 100], sample={"points": 4, "ranges": ranges})
    assert findings(found)[0].endswith("from 4 points: the sample is too small.")
    assert {one.effect for one in found.sensitivities[0].influences["french"]} == {
        Estimate(None, -1, 1)
    }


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
