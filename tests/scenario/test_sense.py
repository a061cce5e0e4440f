"""Scenarios of the right shape that make no sense, or probably not the sense that was meant."""

import pytest

from battlesim import run
from tests.scenario.mill import refusal


@pytest.mark.parametrize(
    ("path", "value", "said"),
    [
        ("format", "2", "expected 1"),
        ("end", "6:00", "did you mean '18:00' or 'day 2 06:00'?"),
        ("end", "1800-06-14 09:00", "may have a date only if"),
        ("sunrise", "5:00", "both `sunrise` and `sunset`"),
        ("sides.green", "{}", "exactly two sides"),
        ("sides.draw", "{}", "rename the side"),
        ("sides.red.doctrine", "scriptd", "did you mean 'scripted'?"),
        ("sides.red.courier_loss", "1.5", "must be from 0 to 1"),
        ("sides.red.courier_speed", "0", "must be from 0.1"),
        ("sides.red.courier_spread", float("nan"), "expected a number"),
        ("sides.red.break_point", "0", "more than 0"),
        ("sides.red.aides", "2.5", "expected a whole number"),
        ("forces.Guard", "null", "sides.blue: this side has no units"),
        ("forces.Red HQ.men", "100", "no troops of its own"),
        ("forces.Red HQ.parent", "St. Cyr", "circle: Red HQ -> St. Cyr -> Red HQ"),
        ("forces.Red HQ.side", "null", "needs a `side`"),
        ("forces.Foot.parent", "Guns", "'Guns' is a unit"),
        ("forces.Foot.parent", "null", "needs a `parent`"),
        ("forces.Foot.side", "blue", "is of the side 'red'"),
        ("forces.Foot.men", "0", "needs `men`"),
        ("forces.Foot.men", "-5", "must be from 0"),
        ("forces.Foot.men", True, "expected a whole number"),
        ("forces.Foot.order_delay", "0", "for a headquarters"),
        ("forces.Foot.decisive", "true", "for a headquarters"),
        ("forces.Foot.horse", "100", "only a `mixed` unit"),
        ("forces.Foot.traits", "heavy_guns", "needs `guns`"),
        ("forces.Foot.at", "[1, 2, 3]", "expected [x, y]"),
        ("forces.Foot", "{parent: Red HQ, arm: mixed, men: 5, horse: 6}", "part of `men`"),
        ("forces.Guns.guns", "null", "artillery needs `guns`"),
        ("forces.Horse.formation", "square", "cannot form square"),
        ("forces.Allies", "{side: red, arm: hq}", "give `at` here"),
        ("orders.attack.from", "Blue HQ", "is its enemy"),
        ("orders.charge.from", "St. Cyr", "is not above it"),
        ("orders.attack.target", "null", "`advance` needs a `target`"),
        ("orders.attack.target", "Foot", "its own target"),
        ("orders.attack.do", "support", "friendly force as its target"),
        ("orders.charge.do", "support", "'Guard' is an enemy"),
        ("orders.attack.after", "Foot", "cannot follow itself"),
        ("orders.attack.then.do", "bombard", "then.do: `bombard` needs guns"),
        ("orders.attack.then.via", "Mill", "waypoints need a `target`"),
        ("orders.attack.do", "bridge", "needs engineers"),
        ("orders.attack.copies", "2", "no courier carries"),
        ("orders.attack.courier_via", "Mill", "no courier carries"),
        ("orders.x", "{to: Guns, do: bombard, target: Foot}", "same side as the guns"),
        ("orders.x", "{to: Guns, do: hold, start: 7:00, until: 7:00}", "not after its `start`"),
        ("orders.recall.when", "{holds: Old Brige}", "did you mean 'Old Bridge'?"),
        ("forces.Foot.men", "+300", "only times and durations shift"),
        ("sides.red.courier_speed", "+2 km/h", "only times and durations shift"),
        ("orders.recall.when", "{holds: Mill, shaken: Foot}", "give one condition"),
        ("orders.recall.when", "{shaken: Foot, within: 5}", "goes with `enemy_near`"),
        ("orders.recall.when", "{received: recall}", "in a circle"),
        ("places.Guard", "[0, 0]", "both a place and a force"),
        ("objectives.Mil", "{}", "did you mean 'Mill'?"),
        ("features.Aa.capacity", "100", "do not pass through a river"),
        ("events.x", "{at: 7:00, destroy: Mill}", "is a village, not a bridge"),
        ("events.x", "{at: 7:00, repair: Old Brige}", "did you mean 'Old Bridge'?"),
        ("events.x", "{at: 7:00}", "has one effect"),
        ("events.x", "{at: 5:00, weather: rain}", "before the start"),
        ("map.elevation", "heights.tif", "cannot find heights.tif"),
    ],
)
def test_nonsense_is_refused(mill, path, value, said):
    assert said in refusal(mill.with_changes, {path: value})


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"forces.Foot.at": [-9000, 0]}, "7.0 km beyond the map"),
        ({"orders.attack.target": [0, 4000]}, "3.0 km beyond the map"),
        ({"orders.charge.sent": "+2h"}, "'charge' is now written after 'recall'"),
        ({"orders.recall.sent": "6:30"}, "at the same moment"),
        ({"orders.recall.sent": "10:00"}, "10:00 is after the end"),
        ({"start": "22:00", "end": "day 2 7:00"}, "for the next day write day 2 06:30"),
        ({"orders.recall.when": "{arrived: St. Cyr}"}, "true at once"),
        ({"places.Mill": [5, 5]}, "instead of the map's place"),
    ],
)
def test_a_likely_mistake_gets_one_warning(mill, changes, said):
    (warning,) = mill.with_changes(changes).warnings
    assert said in warning


def test_an_order_may_wait_for_a_force_whose_headquarters_comes_later(mill):
    changes = {"orders.recall.when": "{arrived: Foot}", "forces.St. Cyr.arrives": "7:00"}
    assert mill.with_changes(changes).warnings == ()


def test_an_order_may_wait_on_any_place_being_held(mill):
    when = {"orders.recall.sent": None, "orders.recall.when": "{holds: old bridge}"}
    changed = mill.with_changes(when | {"orders.attack.target": "Old Bridge"})
    assert {o.name: o.points for o in changed.setup.objectives} == {"Mill": 1, "Old Bridge": 0}
    records = run(changed).records
    taken = next(r.t for r in records if r.kind == "objective" and r.objective == "Old Bridge")
    written = next(r.t for r in records if r.kind == "order_written" and r.order == "recall")
    assert 0 < taken <= written
    assert "must be one of `objectives`" in refusal(changed.with_changes, {"victory.needs": "all"})


def test_a_sequence_put_back_no_longer_warns(mill):
    there = mill.with_changes({"orders.charge.sent": "+2h"})
    assert there.with_changes({"forces.Foot.men": 9}).warnings == there.warnings
    assert there.with_changes({"orders.charge.sent": "-2h"}).warnings == ()


def test_any_order_can_be_delayed_or_lost(mill):
    order = mill.with_changes({"orders.attack.delay": 5, "orders.attack.lost": True}).setup.orders[
        0
    ]
    assert (order.standing, order.delay, order.lost) == (True, 300, True)
