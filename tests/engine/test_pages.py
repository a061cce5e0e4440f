"""The engine's pages say what it does."""

from typing import get_args

from battlesim.core import records
from battlesim.core.result import Fate
from battlesim.core.words import Do
from tests.pages import ROOT, blocks, follow

PAGE = "docs/reference/command.md"


def test_the_ledger_on_the_page_is_the_one_that_is_printed(tmp_path):
    printed = [
        line.split()
        for line in follow("docs/reference/command.md", tmp_path)["run ride.yaml"].splitlines()
    ]
    (shown,) = [text for language, _, text in blocks(PAGE) if language == "console"]
    ledger = [line.split() for line in shown.split("...\n")[1].splitlines()]
    start = printed.index(ledger[0])
    assert printed[start : start + len(ledger)] == ledger


def test_the_page_names_every_kind_of_record_order_and_fate():
    kinds = [member.kind for member in vars(records).values() if hasattr(member, "kind")]
    page = (ROOT / PAGE).read_text(encoding="utf-8")
    assert "order_sent" in kinds
    assert not [
        name for name in (*kinds, *get_args(Do), *get_args(Fate)) if f"`{name}`" not in page
    ]
