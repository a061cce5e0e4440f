"""`sum` adds floats differently from Python 3.12 on, so no battle may give it any.

`.ci/versions pythons` compares whole battles between two versions.
"""

import builtins
import sys

import pytest

import battlesim
from battlesim.scenario import library

RULEBOOKS = sorted(library.rulebooks())


@pytest.fixture
def float_sums(monkeypatch):
    """The places at which battlesim gives `sum` a float."""
    places, plain_sum = set(), sum

    def watched(numbers, /, start=0):
        numbers, caller = list(numbers), sys._getframe(1)
        module = caller.f_globals.get("__name__", "")
        if module.startswith("battlesim.") and any(isinstance(n, float) for n in numbers):
            places.add(f"{module}:{caller.f_lineno}")
        return plain_sum(numbers, start)

    monkeypatch.setattr(builtins, "sum", watched)
    return places


def test_a_sum_of_floats_is_noticed(float_sums):
    exec("sum([1, 2])\nsum([1, 0.5])", {"__name__": "battlesim.example"})
    assert float_sums == {"battlesim.example:2"}


@pytest.mark.parametrize("rules", RULEBOOKS)
def test_no_rulebook_sums_floats(float_sums, rules):
    for battle in ("village-assault", "meeting-engagement", "sforzesca-1849"):
        battlesim.run(battle, 1, rules)
    assert not float_sums


@pytest.mark.parametrize("battle", ["waterloo-1815", "aspern-essling-1809"])
def test_no_real_battle_sums_floats(float_sums, battle):
    battlesim.run(battle, 104)
    assert not float_sums
