"""Arms, seeds and rows, from Python."""

import json

import pytest

from battlesim.battle import run
from battlesim.core.errors import InputError
from battlesim.scenario import library
from battlesim.studies import study
from tests.studies.ford import DELAY

MEN = "forces.Guard.men"


def test_each_row_is_the_single_run_with_its_seed(ford):
    found = study(ford, n=5, seed=40, vary={DELAY: [0, 20]})
    rows = found.runs.to_pylist()
    assert [(row[DELAY], row["seed"]) for row in rows] == [
        (delay, seed) for delay in (0, 20) for seed in range(40, 45)
    ]
    for row in rows:
        single = run(ford.with_changes({DELAY: row[DELAY]}), row["seed"])
        assert (row["winner"], row["turns"]) == (single.winner, single.turns)
        assert row["end_reason"] == single.end_reason
        assert (row["margin"], row["decided"]) == (single.margin, single.decided)
        assert row["attack_arrived"] == single.arrivals["attack"]
        for name, side in single.sides.items():
            assert row[f"{name}_casualties"] == side.casualties
            assert row[f"{name}_prisoners"] == side.prisoners
    assert len({row["british_casualties"] for row in rows}) > 1


def test_a_beaten_armys_row_has_the_hour_and_the_prisoners(ford):
    """A picket against twenty to one, with horse to ride it down."""
    horse = {"parent": "French HQ", "arm": "light_cavalry", "men": 2000, "at": [-500, 300]}
    charge = {"to": "Horse", "do": "advance", "target": "Picket"}
    changes = {"forces.Picket.men": 250, "forces.Horse": horse, "orders.charge": charge}
    rows = study(ford.with_changes(changes | {"end": "10:00"}), n=4).runs.to_pylist()
    assert {row["margin"] for row in rows} <= {"rout", "retreat"}
    assert all(0 < row["decided"] <= row["turns"] * 600 for row in rows)
    assert all(row["british_prisoners"] <= row["british_casualties"] for row in rows)
    assert any(row["british_prisoners"] for row in rows)


@pytest.mark.parametrize("name", ["margin", "decided", "french_prisoners"])
def test_a_measure_cannot_take_a_columns_name(ford, name):
    with pytest.raises(InputError, match=f"already have a column '{name}'"):
        study(ford, n=1, measures={name: lambda result: 1})


def test_a_scenario_against_itself_differs_by_exactly_zero(ford):
    change = study(ford, n=30, variants=["same"]).arms["same"].versus_baseline
    for estimate in change.wins.values():
        assert estimate.low < estimate.value == 0 < estimate.high
    assert [estimate.value for estimate in change.casualties.values()] == [0, 0]


def test_arms_are_the_product_of_rulebooks_variants_and_values(ford):
    books = ["corsican-ogre", "division-commander"]
    found = study(ford, n=1, rules=books, variants=["order-lost+stronger"], vary={DELAY: [0, "1h"]})
    assert list(found.arms) == [
        f"{book}, {variant}{DELAY}={delay}"
        for book in books
        for variant in ("", "order-lost+stronger, ")
        for delay in (0, "1h")
    ]
    baselines = [summary.arm.baseline for summary in found.arms.values()]
    assert baselines == [b for book in books for b in (None, *[f"{book}, {DELAY}=0"] * 3)]


def test_all_is_every_shipped_rulebook(ford):
    found = study(ford, n=1, rules="all")
    assert sorted(found.runs["rules"].to_pylist()) == sorted(library.rulebooks())


@pytest.mark.parametrize(
    ("path", "values", "baseline"),
    [
        (MEN, [2000, 3000, 4000], 3000),
        (MEN, [4000, 2000], 4000),
        (DELAY, ["30 min", "0h"], "0h"),
        ("orders.attack.sent", ["+10 min", "6:00am"], "6:00am"),
        ("orders.attack.lost", [True, False], False),
    ],
)
def test_the_baseline_has_the_scenarios_own_value_or_else_the_first(ford, path, values, baseline):
    first, *others = study(ford, n=1, vary={path: values}).arms.values()
    assert (first.arm.settings, first.versus_baseline) == ({path: baseline}, None)
    assert [s.arm.settings[path] for s in others] == [v for v in values if v != baseline]


def test_variants_apply_first_then_set_then_vary(ford):
    found = study(
        ford,
        n=1,
        variants="stronger",
        changes={MEN: 2500, DELAY: "10 min"},
        vary={DELAY: ["+5 min", "+0 min"]},
    )
    assert [found.scenario(arm).value(MEN) for arm in found.arms] == [2500] * 4
    assert found.runs[DELAY].to_pylist() == [10, 15, 10, 15]


def test_a_value_listed_twice_makes_two_arms(ford):
    found = study(ford, n=2, vary={DELAY: [0, 0]})
    assert list(found.arms) == [f"{DELAY}=0", f"{DELAY}=0 (2)"]


def test_the_json_has_the_promised_shape(ford):
    baseline, lost = json.loads(json.dumps(study(ford, 20, variants="order-lost").as_json()))[
        "arms"
    ]
    assert (baseline["name"], baseline["rules"]) == ("baseline", "cohesion")
    assert (baseline["settings"], baseline["n"], baseline["failed"]) == ({}, 20, 0)
    assert baseline["versus_baseline"] is None
    assert set(baseline["wins"]) == {"french", "british", "draw"}
    assert sum(wins["rate"] for wins in baseline["wins"].values()) == pytest.approx(1)
    assert lost["wins"]["british"] == {"rate": 1, "low": pytest.approx(0.8389, abs=1e-4), "high": 1}
    none = lost["casualties"]["french"]
    assert none["mean"] == none["low"] == 0 < none["high"]
    change = lost["versus_baseline"]
    assert change["wins"]["french"]["difference"] == -baseline["wins"]["french"]["rate"] < 0
    assert change["casualties"]["british"]["difference"] == pytest.approx(
        -baseline["casualties"]["british"]["mean"]
    )


def test_measures_become_columns_of_their_own_types(ford):
    measures = {
        "rolls": lambda result: sum(record.kind == "roll" for record in result.records),
        "holder": lambda result: result.objectives["Ford"],
        "late": lambda result: [None, None, 1, 1.5][result.seed],
    }
    frame = study(ford, n=4, measures=measures).to_pandas()
    assert (frame["rolls"] > 0).all()
    assert list(frame["holder"]) == [run(ford, seed).objectives["Ford"] for seed in range(4)]
    assert list(frame["late"].fillna(0)) == [0, 0, 1, 1.5]


def test_a_failed_battle_is_recorded_and_counts_for_neither_side(ford):
    with pytest.warns(RuntimeWarning, match="2 of the battles failed"):
        found = study(ford, n=4, variants="order-lost", measures={"x": lambda r: 1 / (r.seed - 2)})
    error = "ZeroDivisionError: division by zero"
    assert found.failures == [("baseline", 2, error), ("order-lost", 2, error)]
    lost = found.arms["order-lost"]
    assert (lost.n, lost.failed, lost.versus_baseline.pairs) == (3, 1, 3)
    assert lost.wins["british"].value == 1
    assert found.runs["winner"].null_count == 2


def test_a_study_in_which_every_battle_fails_still_gives_json(ford):
    with pytest.warns(RuntimeWarning):
        found = study(ford, n=2, vary={DELAY: [0, 9]}, measures={"x": lambda r: 1 / 0})
    arm = json.loads(json.dumps(found.as_json(), allow_nan=False))["arms"][1]
    assert arm["wins"]["french"] == {"rate": None, "low": 0, "high": 1}


def test_a_precision_takes_200_pairs_at_least_and_stops_when_it_is_met(ford):
    found = study(ford, variants="same", precision=0.015)
    # With no pair differing, the half-width is 3.84 / (n + 3.84): 253 pairs reach 0.015.
    assert 253 <= found.arms["same"].n <= 400
    assert found.arms["same"].versus_baseline.wins["french"].half_width <= 0.015
    assert not found.warnings


def test_a_precision_says_when_the_cap_stopped_it(ford):
    found = study(ford.with_changes({"end": "06:10"}), n=220, variants="same", precision=0.001)
    assert found.arms["same"].n == 220
    assert any("cap of 220" in warning for warning in found.warnings)


def test_a_delay_has_a_curve_a_cost_and_a_tipping_point(ford):
    strong = ford.with_changes({MEN: 6000})
    (curve,) = study(strong, n=30, vary={DELAY: [120, 0]}).curves
    prompt, late = (estimate.value for estimate in curve.wins["french"])
    assert (curve.seconds, late) == ([0, 7200], 0)
    assert curve.ten_minutes["french"].value == pytest.approx(-prompt / 12)
    assert (curve.tipping.before, curve.tipping.after) == ("french", "british")
    assert 0 < curve.tipping.at <= 3600


def test_a_setting_that_is_no_delay_has_no_curve(ford):
    assert study(ford, n=2, vary={MEN: [2000, 3000]}).curves == []


def test_it_warns_when_the_battle_ends_before_the_varied_order_arrives(ford):
    assert not study(ford, n=10, vary={DELAY: [0, 10]}).warnings
    assert not study(ford, n=10, variants="order-lost").warnings
    (warning,) = study(ford, n=10, vary={DELAY: [0, 120]}).warnings
    assert "ended before the order 'attack' arrived in 100%" in warning
    assert f"{DELAY}=120" in warning


def test_an_order_whose_hour_never_comes_is_unsent(ford):
    frail = ford.with_changes(
        {
            "end": "14:00",
            "sides.british.break_point": 0.01,
            "orders.back": {"to": "Picket", "do": "hold", "sent": "06:00"},
        }
    )
    found = study(frail, n=3, vary={"orders.back.sent": ["06:00", "13:00"]})
    fates = found.runs["back_fate"].to_pylist()
    assert "unsent" not in fates[:3]
    assert fates[3:] == ["unsent"] * 3
    assert any("'back' was never sent in 100%" in warning for warning in found.warnings)


def test_a_notebook_shows_the_tables_with_names_as_text(ford):
    named = ford.with_changes({"variants.<b>x": {MEN: 10}})
    html = study(named, n=3, variants=["<b>x"])._repr_html_()
    assert "Chance to win" in html
    assert "&lt;b&gt;x" in html
    assert "<b>x" not in html


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"n": 0}, "must be at least 1"),
        ({"n": 2.5}, "whole number"),
        ({"n": 10**12}, "the limit is"),
        ({"n": "20,000,000"}, "20,000,000 battles"),
        ({"workers": 0}, "at least 1"),
        ({"workers": 2, "scheduler": "unused"}, "not both"),
        ({"variants": ["order-lots"]}, "did you mean 'order-lost'"),
        ({"rules": "corsican"}, "corsican-ogre"),
        ({"vary": {DELAY: []}}, "has no values"),
        ({"vary": {DELAY: 30}}, "expected a list"),
        ({"vary": {DELAY: [0, "soon"]}}, "soon"),
        ({"vary": {"sides.french.order_dely": [0]}}, "did you mean 'order_delay'"),
        ({"vary": {DELAY: range(200), MEN: range(1, 200)}}, "39,800 arms"),
        ({"vary": {DELAY: iter(range(200)), MEN: dict.fromkeys(range(99)).keys()}}, "19,800 arms"),
        ({"precision": 0.02, "n": 50}, "at least 200"),
        ({"precision": 2}, "less than 1"),
        ({"measures": {"winner": len}}, "already have a column 'winner'"),
        ({"measures": {"x": 3}}, "function of a result"),
        ({"measures": {"x": lambda result: [1]}}, "gave a list"),
        ({"measures": {"x": lambda result: result.seed or "a"}}, "no one type"),
    ],
)
def test_bad_input_is_refused(ford, arguments, message):
    with pytest.raises(InputError, match=message):
        study(ford, **{"n": 2, **arguments})
