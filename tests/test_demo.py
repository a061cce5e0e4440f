"""The README's first screen, and the battle that it shows."""

import pytest

import battlesim
from tests import pages


def test_the_readmes_commands_run(tmp_path):
    printed = pages.follow("README.md", tmp_path)
    assert "village-assault" in printed["list"]
    assert "Order ledger" in printed["run village-assault --seed 3"]
    assert (tmp_path / "my-battle" / "scenario.yaml").is_file()


@pytest.mark.statistics
def test_either_side_can_win_the_village_and_the_reserves_timing_tells():
    study = battlesim.study("command-delay")
    baseline, *_, an_hour_late = study.as_json()["arms"]
    assert an_hour_late["versus_baseline"]["wins"]["french"]["high"] < -0.1
    assert 0.4 <= baseline["wins"]["french"]["rate"] <= 0.7
