"""Between mirrored armies, a slow staff loses, and a general beats a straight march.

These catch a product that is clearly short of its targets; `make validate` measures them.
"""

import pytest
from scipy.stats import binom, binomtest

import battlesim
from battlesim.scenario import library
from validation.mirrored import generated, plain

pytestmark = pytest.mark.statistics
RISK = 0.01
BOOKS = library.rulebooks()


def prompt_and_slow(folder, rules, seeds):
    """The seeds in which west wins: as it is, and if its orders take an hour longer."""
    prompt = battlesim.load(plain().save(folder)).with_rules(rules)
    for scenario in (prompt, prompt.with_changes({"sides.west.order_delay": "1h"})):
        results = (battlesim.run(scenario, seed, records=False) for seed in range(seeds))
        yield {result.seed for result in results if result.winner == "west"}


def test_an_army_whose_orders_take_an_hour_longer_wins_less(tmp_path):
    prompt, slow = prompt_and_slow(tmp_path, "cohesion", 48)
    assert len(prompt) > len(slow)


def test_under_tabletop_rules_the_delay_does_not_clearly_help(tmp_path):
    prompt, slow = prompt_and_slow(tmp_path, "division-commander", 48)
    assert binomtest(len(slow - prompt), len(slow ^ prompt), alternative="greater").pvalue > RISK


@pytest.fixture(scope="module")
def marches(tmp_path_factory):
    """Four fields on which east marches straight at the objectives."""
    fields = (generated(900 + n).marching_straight("east", every_unit=n % 2) for n in range(4))
    return [battlesim.load(field.save(tmp_path_factory.mktemp("march"))) for field in fields]


@pytest.mark.parametrize("rules", BOOKS)
def test_balanced_beats_a_straight_march(marches, rules):
    """In three decided battles out of five."""
    winners = [
        battlesim.run(marches[seed % len(marches)], seed, rules, records=False).winner
        for seed in range(16)
    ]
    decided = len(winners) - winners.count("draw")
    assert decided >= binom.ppf(RISK / len(BOOKS), len(winners), 0.5)
    assert winners.count("west") >= binom.ppf(RISK / len(BOOKS), decided, 0.6)
