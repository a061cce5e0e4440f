"""The engine's pages say what it does."""

from typing import get_args

from battlesim.core import records
from battlesim.core.result import Fate
from battlesim.core.words import Do
from tests.pages import ROOT, blocks, typed

PAGE = "docs/reference/command.md"
RIDE = """\
start: 6:00
end: 8:00
sides:
  french: {doctrine: scripted, aides: 1, courier_spread: 0, courier_loss: 0}
  prussian: {doctrine: scripted}
forces:
  French HQ: {side: french, arm: hq, at: [0, 0]}
  Left: {parent: French HQ, arm: infantry, men: 2400, at: [-1600, 0]}
  Right: {parent: French HQ, arm: infantry, men: 2400, at: [1600, 0]}
  Prussian HQ: {side: prussian, arm: hq}
  Guard: {parent: Prussian HQ, arm: infantry, men: 2400, at: [0, 20000]}
orders:
  first: {to: Left, do: march, target: [-1600, 900], sent: 6:00}
  second: {to: Right, do: march, target: [1600, 900], sent: 6:05, delay: 3}
"""


def test_the_ledger_on_the_page_is_the_one_that_is_printed(tmp_path):
    (tmp_path / "scenario.yaml").write_text(RIDE)
    printed = [line.split() for line in typed(f"battlesim run {tmp_path}").out.splitlines()]
    ((_, _, shown),) = blocks(PAGE)
    ledger = [line.split() for line in shown.splitlines()]
    start = printed.index(ledger[0])
    assert printed[start : start + len(ledger)] == ledger


def test_the_page_names_every_kind_of_record_order_and_fate():
    kinds = [member.kind for member in vars(records).values() if hasattr(member, "kind")]
    page = (ROOT / PAGE).read_text(encoding="utf-8")
    assert "order_sent" in kinds
    assert not [
        name for name in (*kinds, *get_args(Do), *get_args(Fate)) if f"`{name}`" not in page
    ]
