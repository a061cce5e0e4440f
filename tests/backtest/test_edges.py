"""What a row leaves unknown is drawn, and nothing else is."""

import json
from statistics import linear_regression, stdev

import pytest

import battlesim
from battlesim.studies.backtest.battle_table import Army, Situation, read_battles
from battlesim.studies.backtest.edges import LEADERSHIP_SHARE, MEAN, SPREAD, Edge, drawn_edges
from battlesim.studies.backtest.trials import PlainScenario, Trial

EVEN = Situation(Army(9000), Army(9000))
ROW = {"name": "A", "attacker_strength": 9000, "defender_strength": 9000}


def fought(situation=EVEN, rules="cohesion", changes=None):
    """The battle with the worst and with the best of ten draws."""
    trial = Trial(
        PlainScenario.of(situation, rules, changes or {}), range(10), edges=drawn_edges(10)
    )
    return trial.scenario(0), trial.scenario(9)


def test_the_draws_have_the_spread_of_the_shipped_ratings():
    rated = [Edge.rated(b.situation.ratings) for b in read_battles("cdb90", judged=True).battles]
    points, leadership = zip(*rated, strict=True)
    assert (round(sum(points) / len(points), 1), round(stdev(points), 1)) == (MEAN, SPREAD)
    assert (
        round(linear_regression(points, leadership, proportional=True).slope, 2) == LEADERSHIP_SHARE
    )
    assert stdev(edge.points for edge in drawn_edges(1000)) == pytest.approx(SPREAD, rel=0.01)


@pytest.mark.parametrize("runs", [1, 2, 7, 40])
def test_the_draws_lie_evenly_about_the_mean(runs):
    points = [edge.points - MEAN for edge in drawn_edges(runs)]
    assert points == pytest.approx([-one for one in reversed(points)])


def test_a_draw_is_fought_as_the_same_ratings_would_be():
    rated = Situation(EVEN.attacker, EVEN.defender, ratings=(3, 0, 1, *[0] * 7), rated=True)
    trial = Trial(PlainScenario.of(EVEN, "cohesion", {}), [0], edges=[Edge(4, 1)])
    forces = PlainScenario.of(rated, "cohesion", {}).scenario.setup.forces
    assert trial.scenario(0).setup.forces == forces != trial.plain.scenario.setup.forces


def test_nothing_is_drawn_for_a_rated_row_or_where_form_is_diced():
    level = Situation(EVEN.attacker, EVEN.defender, rated=True)
    pairs = fought(), fought(level), fought(rules="calibrated")
    assert [worst.fingerprint == best.fingerprint for worst, best in pairs] == [False, True, True]


def test_a_draw_leaves_what_the_user_has_set():
    path = "sides.attacker.effectiveness"
    worst, best = fought(changes={path: 2})
    assert worst.value(path) == best.value(path) == 2
    assert worst.value("sides.defender.effectiveness") > best.value("sides.defender.effectiveness")


def test_the_command_draws_under_cohesion_unless_told_not_to(command, table):
    arguments = "backtest", table(ROW), "-n", 2, "--workers", 1, "--json"
    drawn, plain = (json.loads(command(*arguments, *more)[1]) for more in ([], ["--no-draws"]))
    assert (drawn["rules"], drawn["edges"], plain["edges"]) == ("cohesion", [-0.86, 3.46], [])
    assert drawn["battles"] != plain["battles"]
    assert ["drawn" in "".join(one["notes"]) for one in (drawn, plain)] == [True, False]


def test_a_written_scenario_replays_each_draw(command, table, tmp_path):
    file = table(ROW)
    assert command("backtest", file, "-n", 2, "--workers", 1, "--scenarios", tmp_path / "p")[0] == 0
    found, scenario = battlesim.backtest(file, n=2), battlesim.load(tmp_path / "p" / "1-a")
    for seed, run in zip(found.seeds, found.runs[0], strict=True):
        result = battlesim.run(scenario.with_variant(f"seed {seed}"), seed)
        attacker = result.sides["attacker"]
        assert run[:2] == (result.winner, attacker.casualties / attacker.men)
