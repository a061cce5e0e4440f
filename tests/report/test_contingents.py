"""An ally within a side has its own name and shade."""

import pytest
from playwright.sync_api import expect

import battlesim
from battlesim.report.printed_map.start import start_map
from battlesim.report.replay import Showing, write_replay

ALLIES = """
start: "06:00"
end: "06:10"
sides: {french: {}, allied: {}}
forces:
  Ney: {side: french, arm: hq, at: [-3000, 0]}
  Foy: {parent: Ney, arm: infantry, men: 3000}
  Wellington: {side: allied, arm: hq, at: [3000, 0]}
  Pack: {parent: Wellington, arm: infantry, men: 2000}
  Zieten: {side: allied, arm: hq, at: [3000, 2000], contingent: Prussians}
  Jagow: {parent: Zieten, arm: infantry, men: 4000}
  Kruse: {parent: Zieten, arm: infantry, men: 1000, contingent: Nassauers}
"""


@pytest.fixture
def allies(tmp_path):
    (tmp_path / "scenario.yaml").write_text(ALLIES)
    return battlesim.load(tmp_path)


def test_a_contingent_is_inherited_and_changes_nothing_in_the_battle(allies):
    found = {force.name: force.contingent for force in allies.setup.forces if force.men}
    assert found == {"Foy": None, "Pack": None, "Jagow": "Prussians", "Kruse": "Nassauers"}
    plain = allies.with_changes({"forces.Zieten.contingent": None})
    assert battlesim.run(plain).units == battlesim.run(allies).units


def test_the_starting_map_counts_each_contingent_under_its_own_shade(allies):
    legend = start_map(allies).axes[0].get_legend()
    keys = {key.get_label(): key.get_facecolor() for key in legend.legend_handles[:4]}
    assert list(keys)[:3] == ["allied\n2,000 men", "Nassauers\n1,000 men", "Prussians\n4,000 men"]
    assert len(set(keys.values())) == 4


def test_the_replay_names_and_shades_it(allies, visit, tmp_path):
    write_replay(tmp_path / "battle.html", Showing(battlesim.run(allies)))
    page = visit(tmp_path / "battle.html")
    inks = set()
    for unit in ("Foy", "Pack", "Kruse", "Jagow"):
        page.get_by_label("Find a force").select_option(unit)
        inks.add(page.get_by_role("heading", name=unit, exact=True).get_attribute("style"))
    assert len(inks) == 4
    expect(page.locator(".dossier")).to_contain_text("Prussians (allied)")
    expect(page.get_by_text("Nassauers", exact=True)).to_have_count(1)
