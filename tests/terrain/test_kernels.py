"""Kernels give the same answers in Python and as machine code, and in any number of threads."""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from battlesim.core.ground import Crossing
from battlesim.terrain import network
from tests.terrain.maps import GUNS, RIDER, VALLEY, ground_of, line

ENDS = [(-4500, 300), (4000, 2100), (-2700.5, 900.25), (3050, -500), (-1650, -2400)]


def all_answers(ground, start):
    answers = [ground.terrain(*start), ground.in_sight(*start, 0, 0)]
    for going in map(ground.going, (RIDER, GUNS)):
        for goal in ENDS[:4]:
            answers += [
                going.straight(start, goal),
                going.walk(start, goal, 2500),
                going.route(start, goal, [(50, 600), (-3000, 0)]),
                going.connected(start, goal, [(-1600, -1000), (0, 600)]),
            ]
    return answers


def test_every_kernel_answers_alike_in_python_and_compiled(running, monkeypatch):
    monkeypatch.setattr(network, "MANY_NODES", 0)
    answers = []
    for run in (running.plain, running.compiled):
        run()
        pontoon = Crossing("Pontoon", "pontoon", (-130, 4000))
        ground = ground_of(*VALLEY).altered(pontoons=frozenset({pontoon}))
        glass, rows = ground.spyglass(np.array(ENDS, float)), np.arange(len(ENDS))
        seen = glass.seen(0, rows, 9000.0), list(glass.nearest(rows[:2], rows[2:], 9000.0, 0.0)[0])
        answers.append([seen, *(all_answers(ground, start) for start in ENDS[::2])])
    assert answers[0] == answers[1]
    assert not running.idle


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
