"""docs/guide/tutorial.md, followed step by step."""

from tests.pages import blocks, follow


def test_the_tutorial_goes_from_an_empty_folder_to_an_answer(tmp_path):
    _, first, checked, answer, why, replayed = follow("docs/guide/tutorial.md", tmp_path).values()
    (totals,) = [text for kind, _, text in blocks("docs/guide/tutorial.md") if kind == "text"]
    assert all(line in checked for line in totals.splitlines())
    assert "No problems found" in checked
    assert all(word in answer for word in ("baseline", "late", "change"))
    assert '"late" against "baseline"' in why
    assert "Winner" in first or "draw" in first.lower()
    assert "Réserve" in replayed
    assert "8-pounders" in (tmp_path / "mine/late/report.html").read_text(encoding="utf-8")
    assert (tmp_path / "mine/late.html").is_file()
