"""What the log holds for the replay, and the writing of the page. None of it needs a browser."""

import pytest
import shapely

import battlesim
from battlesim.report.pages.palette import PALETTE, side_colours
from battlesim.report.replay import Showing, replay_page
from tests.engine.stage import BATTLE, FIELD, scenario_data, write
from tests.pages import battlesim as command
from tests.support import records


@pytest.fixture
def mill(tmp_path):
    return battlesim.load(write(tmp_path, scenario_data(BATTLE), FIELD))


def test_the_log_holds_the_ground_that_the_battle_was_fought_on(mill):
    result = battlesim.run(mill)
    (road,) = records(result, "feature", feature="road")
    assert (road.area, road.lines) == (False, (((0, -3000), (0, 6000)),))
    (village,) = records(result, "feature", name="Mill")
    assert shapely.Polygon(village.lines[0]).bounds == (-150, 2450, 150, 2750)
    assert [(c.name, c.by, c.x, c.y) for c in records(result, "crossing")] == [
        ("Bridge", "bridge", 0, 0)
    ]
    (relief,) = records(result, "relief")
    row, column = (3000 - relief.south) / relief.cell, (900 - relief.west) / relief.cell
    assert relief.metres[int(row)][int(column)] == pytest.approx(20, abs=0.1)
    assert not any(relief.metres[0])


def test_a_map_is_surveyed_once_and_a_plain_never(mill, tmp_path):
    first, second = (records(battlesim.run(mill, seed), "relief")[0] for seed in (0, 1))
    assert first is second
    plain = battlesim.run(write(tmp_path / "plain", scenario_data()))
    assert not records(plain, "feature") + records(plain, "relief")


def test_the_same_battle_makes_the_same_page_and_one_without_records_none(mill):
    one, other = (replay_page(Showing(battlesim.run(mill))) for _ in range(2))
    assert one == other
    with pytest.raises(ValueError, match="with records"):
        replay_page(Showing(battlesim.run(mill, records=False)))


def test_a_page_that_cannot_be_written_is_bad_input(tmp_path):
    done = command("run", "village-assault", "--replay", "nowhere/battle.html", cwd=tmp_path)
    assert done.returncode == 2
    assert "cannot write the page" in done.stderr


@pytest.mark.parametrize(
    ("sides", "blue"),
    [
        (("austrian", "french"), "french"),
        (("Red", "White"), "White"),
        (("north", "south"), "north"),
    ],
)
def test_the_french_are_blue_and_a_red_side_is_not(sides, blue):
    assert side_colours(sides)[blue] == PALETTE["blue"]
    assert set(side_colours(sides).values()) == {PALETTE["blue"], PALETTE["red"]}
