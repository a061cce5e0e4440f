"""Kernels give the same answers in Python and as machine code, and in any number of threads."""

import sys
from concurrent.futures import ThreadPoolExecutor
from math import inf, nan

import numpy as np
import pytest
from shapely import box

from battlesim.core.protocols.ground import Crossing
from battlesim.terrain.features.areas import Areas
from battlesim.terrain.features.tracing import line_cost
from battlesim.terrain.fronts import Fronts
from battlesim.terrain.routing import network
from tests.terrain.maps import GUNS, RIDER, VALLEY, block, ground_of, line

ENDS = [(-4500, 300), (4000, 2100), (-2700.5, 900.25), (3050, -500), (-1650, -2400)]
KNOLL = block("hill", -4300, 400, -3600, 1300, height=120)


def all_answers(ground, start):
    answers = [ground.terrain(*start), ground.in_sight(*start, 0, 0)]
    for going in (ground.going(RIDER), ground.going(GUNS, "guns")):
        answers.append(going.connections([start], ENDS, [(-1600, -1000), (0, 600)]))
        for goal in ENDS[:4]:
            answers += [
                going.straight(start, goal),
                going.evenly(start, goal),
                going.walk(start, goal, 2500),
                going.route(start, goal, [(50, 600), (-3000, 0)]),
                going.connected(start, goal, [(-1600, -1000), (0, 600)]),
            ]
    return answers


def test_every_kernel_answers_alike_in_python_and_compiled(running, monkeypatch):
    monkeypatch.setattr(network, "MANY_NODES", 0)
    answers = []
    assert running.idle
    for run in (running.plain, running.compiled):
        run()
        pontoon = Crossing("Pontoon", "pontoon", (-130, 4000))
        ground = ground_of(*VALLEY, KNOLL).altered(pontoons=frozenset({pontoon}))
        glass, rows = ground.sight_index(np.array(ENDS, float)), np.arange(len(ENDS))
        seen = glass.seen(0, rows, 9000.0), list(glass.nearest(rows[:2], rows[2:], 9000.0, 0.0)[0])
        fronts = Fronts()
        fronts.place("A", 0, 0, 0.6, 0.8, 90, 90)
        near = fronts.around(0, 100, 50), fronts.near(70, 300, 0, 1, 50, 500, "B")
        cover = ground_of(line("wall", (0, 0), (100, 0))).cover((50, -40), (50, 300))
        answers.append([seen, near, cover, *(all_answers(ground, start) for start in ENDS[::2])])
    assert answers[0] == answers[1]
    assert not running.idle


@pytest.mark.parametrize("wild", [nan, inf, -inf, 5e9, -5e9, 1e300])
def test_a_wild_position_is_refused_in_python_and_compiled(running, wild):
    ground = ground_of(line("wall", (0, 0), (100, 100)))
    for run in (running.plain, running.compiled):
        run()
        for question, arguments in [
            (ground.terrain, (wild, 0)),
            (ground.on_road, (0, wild)),
            (ground.cover, ((0, 3), (5, wild))),
            (ground.in_sight, (wild, 0, wild, 900)),
            (ground.in_sight, (0, 0, 900, wild)),
        ]:
            with pytest.raises(ValueError, match="far beyond any map"):
                question(*arguments)


def test_narrow_numbers_are_widened_in_python_as_they_are_compiled():
    table = Areas({1: box(0, 0, 10, 10)}).table
    for ends in (np.float32([0.1, 20.3, 700.7, 90.9]), np.int32([0, 20, 70_000, 90])):
        arguments = table, np.ones(2), *ends
        compiled = line_cost.compiled(*arguments)(*arguments)
        assert float(line_cost.plain(*arguments)) == compiled


def test_threads_that_share_a_map_do_not_disturb_each_other():
    alone, shared = ground_of(*VALLEY), ground_of(*VALLEY)
    expected = [all_answers(alone, start) for start in ENDS]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(len(ENDS)) as threads:
            assert list(threads.map(all_answers, [shared] * len(ENDS), ENDS)) == expected
    finally:
        sys.setswitchinterval(interval)


def test_a_way_may_have_any_number_of_points():
    streams = [line("stream", (x, -50), (x, 50)) for x in range(0, 70_000, 100)]
    way = ground_of(*streams).going(RIDER).straight((-100, 0), (70_000, 0))
    assert len(way.points) == 2 + 2 * len(streams)
    assert round(way.efforts[-1], -1) == 70_100 + 30 * len(streams)
