"""A binding order ties a force until a later written order frees it."""

import pytest

from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Decision
from battlesim.doctrine.scripted import Scripted
from tests.engine.stage import at, fought_under, pictures, times

FIRST = """
orders:
  first: {to: A, do: hold, sent: 6:30, binding: true}
"""
DIVISION = """
forces:
  Division: {parent: Blue HQ, arm: hq, at: [0, 1000]}
  A: {parent: Division}
"""


class Meddler(Scripted):
    def decide(self, picture):
        if picture.side == "blue" and picture.subordinates[0].name == "A":
            yield Decision("A", Task("march", Place((5000.0, 1600.0))))


def first_meddling(scenario):
    result = fought_under(Meddler, scenario)
    own = {r.order for r in result.records if r.kind == "decision"}
    obeyed = (r for r in result.records if r.kind == "order_settled" and r.fate == "obeyed")
    return next((r.t for r in obeyed if r.order in own), None)


@pytest.mark.parametrize(
    ("other", "freed"),
    [
        ("sent: 7:30", True),
        ("sent: 6:10", False),
        ("sent: 7:30, binding: true", False),
        ("sent: 7:30, lost: true", False),
    ],
)
def test_only_a_later_plain_order_that_arrives_frees_a_unit(staged, other, freed):
    when = first_meddling(staged(FIRST, f"orders: {{other: {{to: A, do: reserve, {other}}}}}"))
    assert at("7:40") <= when <= at("8:00") if freed else when is None


def test_a_later_order_to_its_division_frees_it_too(staged):
    later = "orders: {other: {to: Division, do: reserve, target: [0, 2000], sent: 7:30}}"
    assert first_meddling(staged(DIVISION, FIRST)) is None
    assert at("7:30") < first_meddling(staged(DIVISION, FIRST, later)) < at("8:10")


def test_a_general_stops_waiting_for_a_lost_binding_order_when_a_later_one_comes(staged):
    orders = """
    orders:
      first: {to: Division, do: march, target: [0, 9000], sent: 6:30, binding: true, lost: true}
      other: {to: Division, do: hold, sent: 7:30}
    """
    seen = pictures(staged(DIVISION, orders), "Division")
    assert min(seen) > at("7:30")
    assert {picture.hold for picture in seen.values()} == {"written"}
    assert times(fought_under(Scripted, staged(DIVISION, orders)), "order_lost") != []
