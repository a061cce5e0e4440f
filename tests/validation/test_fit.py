"""`make fit`: its numbers, its planes, its store, and the whole command in little."""

import numpy as np
import pytest

from battlesim.core.errors import InputError
from battlesim.scenario import library
from battlesim.studies.backtest.trials import Run
from validation import cdb90, runner
from validation.fit import fitting
from validation.fit.__main__ import main
from validation.fit.numbers import MOST, marked, rewritten
from validation.fit.surrogate import Plane
from validation.store import Store

BOOK = """# Some are fitted.
extends: cohesion
combat:
  musketry:
    scale: 1.25     # fitted: all hits
    smoke: 0.75     # estimate, and never fitted
  guns:
    scale: 1 # fitted
"""
MUSKETS, GUNS = "rules.combat.musketry.scale", "rules.combat.guns.scale"


@pytest.fixture
def book(tmp_path):
    (tmp_path / "mine.yaml").write_text(BOOK)
    return tmp_path / "mine.yaml"


def test_the_default_rulebook_has_at_most_ten_fitted_numbers():
    assert len(marked(library.rulebooks()["cohesion"])) <= MOST == 10


def test_only_the_marked_numbers_are_read_and_rewritten(book):
    assert [number[:2] for number in marked(book)] == [(MUSKETS, 1.25), (GUNS, 1)]
    expected = BOOK.replace("1.25     #", "20       #").replace("1 #", "0.00005 #")
    assert rewritten(book, {MUSKETS: 20.0, GUNS: 5e-5}) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\n", "found 0"),
        ("".join(f"a{i}: 1  # fitted\n" for i in range(11)), "found 11"),
        ("a: 0  # fitted\n", "line 1"),
        ("a: 1\nb: {c: 1, d: 2}  # fitted\n", "line 2"),
    ],
)
def test_marks_that_cannot_be_fitted_are_refused(book, text, message):
    book.write_text(text)
    with pytest.raises(InputError, match=message):
        marked(book)


def test_a_plane_finds_true_slopes_through_shared_luck_and_makes_little_of_noise():
    """Half a pair's difference has a deviation of 0.07, so a slope's error is 0.015."""
    random = np.random.default_rng(0)
    points, true = random.uniform(-1, 1, (64, 4)), np.array([0.5, -0.3, 0, 0])
    luck = random.normal(0, 5, (64, 1))
    measure = 2 + luck - luck.mean() + np.outer(points @ true, [1, -1])
    pairs = np.dstack([measure, np.zeros((64, 2))]) + random.normal(0, 0.1, (64, 2, 2))
    plane = Plane.through(points, pairs)
    assert plane.level == pytest.approx([2, 0], abs=0.04)
    assert plane.slopes[:, 0] == pytest.approx(true, abs=0.06)
    assert plane.slopes[:, 1] == pytest.approx(np.zeros(4), abs=0.03)


def test_the_store_outlives_a_line_cut_short_and_keeps_builds_apart(tmp_path):
    file, runs = tmp_path / "battles.txt", [Run("draw", 0.1, 0.2, 4)]
    for key in "ab":
        Store(file, "old").put(key, Run, runs)
    file.write_bytes(file.read_bytes()[:-5])
    Store(file, "old").put("c", Run, runs)
    assert [Store(file, "old").get(key, Run) for key in "abc"] == [runs, None, runs]
    assert Store(file, "new").get("a", Run) is None


def test_the_fit_moves_the_number_that_mends_a_miss(little, book, monkeypatch):
    """In these battles all are lost in proportion to the guns' scale, and far too few."""

    def runs(situation, rules, changes, seeds, edges):
        return [Run("attacker", 0.02 * changes[GUNS], 0.05 * changes[GUNS], 5) for _ in seeds]

    monkeypatch.setattr(cdb90, "_runs", runs)
    for part in ("Laws", "Actions"):
        monkeypatch.setattr(fitting, part, Content)
    with runner.running() as running:
        found = fitting.fit(running, marked(book), 16, 1.5)
    assert found.values == {MUSKETS: pytest.approx(1.25, rel=0.02), GUNS: 1.5}
    before, after = found.misses["CDB90"]
    assert after < before


class Content:
    def __init__(self, design):
        pass

    def miss(self, point):
        return 0


def test_the_command_checks_resumes_and_writes(little, book, capsys, monkeypatch):
    monkeypatch.setattr(
        "validation.fit.__main__._CHECK_RUNS", {"laws": 1, "actions": 1, "cdb90": 1}
    )
    monkeypatch.setattr("validation.judge._RUNGS", [(1.0, 1.0)])
    asked = f"--rules={book}", f"--out={book.parent}", "--pairs=4", "--check=1", "--workers=1"
    assert main(asked) == 0
    first = capsys.readouterr().out
    assert first.count("of 1 laws hold") == first.count("With the unknowns drawn: Brier") == 2
    assert book.read_text() == BOOK

    monkeypatch.setattr(runner, "fight", None)
    monkeypatch.setattr(cdb90, "run_of", None)
    assert main([*asked, "--write"]) == 0
    assert capsys.readouterr().out.splitlines()[:-1] == first.splitlines()[:-1]
    printed = [line.split() for line in first.splitlines() if line.startswith("rules.")]
    assert [n[:2] for n in marked(book)] == [(words[0], float(words[2])) for words in printed]


def test_a_reach_beyond_what_the_rules_allow_is_refused_before_any_battle(book, capsys):
    book.write_text(BOOK.replace("estimate, and never fitted", "fitted"))
    assert main([f"--rules={book}", f"--out={book.parent}", "--reach=10"]) == 2
    assert "smoke" in capsys.readouterr().err
    assert not (book.parent / "battles.txt").exists()
