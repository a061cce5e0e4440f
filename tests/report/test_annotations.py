"""A scenario's sources and notes are shown, and stay text."""

from playwright.sync_api import expect

import battlesim
from battlesim.report.replay import Showing, write_replay
from tests.pages import typed
from tests.scenario.mill import SCENARIO, loaded

MARKUP = "<img src=x onerror=alert(1)> & so on"
NOTED = (
    SCENARIO.replace("men: 2400,", f"men: 2400, source: Siborne, note: '{MARKUP}',")
    .replace("then: {do: hold}", "source: The order book")
    .replace("held_by: blue", "held_by: blue, note: Burnt in 1820")
)


def test_a_dossier_has_those_of_its_force_and_its_order_and_the_page_has_all(visit, tmp_path):
    write_replay(tmp_path / "battle.html", Showing(battlesim.run(loaded(tmp_path, NOTED))))
    page = visit(tmp_path / "battle.html")
    page.get_by_text("Sources and notes").click()
    expect(page.get_by_text("Burnt in 1820")).to_be_visible()
    page.get_by_label("Find a force").select_option("Foot")
    shown = page.locator(".dossier .annotation")
    expect(shown).to_have_text([MARKUP, "Source: Siborne", "Source: The order book"])


def test_a_studys_report_lists_them(tmp_path, monkeypatch):
    monkeypatch.setattr("battlesim.report.study.page.drawing.exported", lambda draw: (b"", b""))
    loaded(tmp_path, NOTED)
    assert typed(f"battlesim study {tmp_path} -n 1 --out {tmp_path / 'out'}").status == 0
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "Burnt in 1820" in page
    assert "&lt;img src=x onerror=alert(1)&gt; &amp; so on" in page
