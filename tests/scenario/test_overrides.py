import datetime

import numpy as np
import pytest

from battlesim.core.measures import HOUR
from battlesim.inputs.entries import Origin
from tests.scenario.mill import SCENARIO, by_name, loaded, refusal


@pytest.mark.parametrize(
    ("path", "given", "value"),
    [
        ("forces.Foot.men", "3000", 3000),
        ("forces.Foot.men", np.int64(3000), 3000),
        ("forces.Foot.at", "[100, 200]", (100, 200)),
        ("forces.Foot.at", (100, 200), (100, 200)),
        ("forces.Foot.at", "Old Bridge", (-500, 0)),
        ("forces.Horse.quality", "null", "average"),
        ("forces.Horse.arrives", "7:00", HOUR),
        ("forces.St. Cyr.aides", "null", 3),
        ("forces.St. Cyr/Foot.men", 5, 5),
        ("sides.blue.order_delay", 30, 1800),
        ("sides.blue.order_delay", datetime.timedelta(hours=1), HOUR),
        ("sides.blue.instant_messages", "true", True),
        ("orders.recall.sent", "12:00", 6 * HOUR),
        ("orders.recall.then.do", "hold", "hold"),
        ("features.Old Bridge.capacity", 500, 500),
        ("victory.loss_points", "2", 2),
        ("name", "[draft] 1.10", "[draft] 1.10"),
        # A sign shifts whatever is there: written, inherited or by default.
        ("orders.recall.sent", "+1h", 2.5 * HOUR),
        ("orders.recall.sent", "-8h", -6.5 * HOUR),
        ("orders.recall.delay", "+1h", HOUR),
        ("sides.red.order_delay", -5, 300),
        ("forces.St. Cyr.order_delay", "+5", 900),
        ("end", "+1 day", 27 * HOUR),
    ],
)
def test_an_override_sets_the_value_and_leaves_the_original(mill, path, given, value):
    before = mill.value(path)
    changed = mill.with_changes({path: given})
    assert changed.value(path) == value != before
    assert changed.fingerprint != mill.fingerprint
    assert mill.with_changes({}).value(path) == before


@pytest.mark.parametrize(
    "changes",
    [
        {"sides.red.order_delay": "600 s"},
        {"sides.blue.order_delay": 0},
        {"forces.St. Cyr.order_delay": 10},
        {"forces.Guns.men": "160.0"},
        {"orders.recall.sent": "7:30am"},
        {"orders.recall.from": "Red HQ"},
        {"orders.recall.when": None},
        {"objectives.Mill.points": 1.0},
        {"rules.command": "corsican-ogre"},
    ],
)
def test_the_scenarios_own_value_changes_nothing(mill, changes):
    assert mill.with_changes(changes).fingerprint == mill.fingerprint


def test_only_the_end_result_of_several_changes_must_make_sense(mill):
    changes = {"start": "12:00", "orders.recall.delay": "+5", "end": "+6h"}
    assert mill.with_changes(changes).setup.duration == 3 * HOUR


def test_arrivals_and_sunsets_can_be_shifted(mill):
    diced = mill.with_changes({"forces.Horse.arrives": "7:00", "forces.Horse.arrives.chance": 0.5})
    later = by_name(diced.with_changes({"forces.Horse.arrives": "+1h"}).setup.forces)["Horse"]
    assert (later.arrives.t, later.arrives.chance) == (2 * HOUR, 0.5)
    dated = mill.with_changes({"date": "1800-06-14"})
    assert dated.with_changes({"sunset": "-1h"}).value("sunset") == dated.value("sunset") - HOUR


def test_a_path_says_what_its_seconds_mean(mill):
    paths = ["orders.recall.delay", "orders.recall.sent", "start", "forces.Foot.men", "rules"]
    assert list(map(mill.measure, paths)) == ["duration", "time", "time_of_day", None, None]


def test_a_mapping_adds_an_entry_and_the_longest_name_wins(mill):
    changed = mill.with_changes(
        {
            "forces.St": {"parent": "Red HQ", "arm": "hq"},
            "forces.2. Jäger": "{parent: St, arm: light_infantry, men: 500}",
            "forces.St. Cyr.leader": "good",
        }
    )
    forces = by_name(changed.setup.forces)
    assert (forces["St"].leader, forces["St. Cyr"].leader) == ("average", "good")
    assert forces["2. Jäger"].men == 500


def test_a_removed_force_takes_its_subordinates_and_their_orders(mill):
    setup = mill.with_changes({"forces.St. Cyr": None}).setup
    assert set(by_name(mill.setup.forces)) - set(by_name(setup.forces)) == {"St. Cyr", "Foot"}
    assert list(by_name(setup.orders)) == ["charge", "recall"]


def test_another_force_s_order_is_not_dropped_in_silence(mill):
    following = mill.with_changes({"orders.recall.after": "Foot"})
    assert "'Foot' has been removed" in refusal(following.with_changes, {"forces.St. Cyr": None})


@pytest.mark.parametrize(
    ("path", "value", "said"),
    [
        ("forces.Fot.men", 1, "unknown name 'Fot'; did you mean 'Foot'?"),
        ("forces.Fot", None, "did you mean 'Foot'?"),
        ("orders.recal.then", {"do": "hold"}, "unknown name 'recal'; did you mean 'recall'?"),
        ("side.red.aides", 1, "unknown key 'side'; did you mean 'sides'?"),
        ("forces.Foot.men.more", 1, "has nothing inside it"),
        ("forces.Foot.at", "[1,", "not valid YAML"),
        ("forces.Foot.men", "", "give a value"),
        ("orders.attack.sent", "+1h", "no time here to shift"),
        ("forces.Red HQ.supply", "Mill", "belongs to a side"),
        ("sides.red.staff_time", "+5", "each leader has his own"),
        ("sides.red.order_delay", "-1h", "would make it negative"),
    ],
)
def test_a_bad_override_names_its_source_and_path(mill, path, value, said):
    message = refusal(mill.with_changes, {path: value}, Origin("study.yaml", 4))
    assert message.startswith(f"study.yaml, line 4: {path}: ")
    assert said in message


def test_a_shift_of_staff_time_starts_from_the_leaders_own(mill):
    slower = {"forces.Red HQ.staff_time": "+5"}
    assert mill.with_changes(slower).value("forces.Red HQ.staff_time") == 15 * 60
    poor = mill.with_changes({"forces.Red HQ.leader": "Poor", **slower})
    assert poor.value("forces.Red HQ.staff_time") == 20 * 60


def test_a_shift_starts_from_the_sides_setting_however_the_side_is_spelt(mill):
    changed = mill.with_changes({"forces.Red HQ.side": "RED", "forces.St. Cyr.order_delay": "+5"})
    assert changed.value("forces.St. Cyr.order_delay") == 15 * 60


def test_a_number_that_may_be_negative_may_have_a_plus(mill):
    assert mill.with_changes({"sides.red.form": "+1"}).value("sides.red.form") == 1


def test_a_later_format_is_the_only_complaint(tmp_path):
    later = SCENARIO.replace("format: 1", "format: 2\nfleets: {}")
    message = refusal(loaded, tmp_path, later)
    assert "needs a later battlesim" in message and "fleets" not in message


def test_variants_combine_and_come_before_changes(mill):
    both = mill.with_variant("late+weak").with_changes({"orders.recall.delay": "+30"})
    assert (both.value("orders.recall.delay"), both.value("forces.Foot.men")) == (HOUR, 1000)
    assert "did you mean 'late'?" in refusal(mill.with_variant, "weak+lat")


def test_a_variant_is_checked_when_it_is_applied(tmp_path):
    scenario = loaded(tmp_path, SCENARIO + "  typo:\n    forces.Foot.men: many\n")
    assert "scenario.yaml, line 28: forces.Foot.men" in refusal(scenario.with_variant, "typo")


def test_an_unchanged_map_and_rulebook_are_shared(mill):
    changed = mill.with_changes({"forces.Foot.men": 1})
    assert changed.setup.map is mill.setup.map
    assert changed.rulebook is mill.rulebook


def test_a_change_reads_again_only_the_forces_that_it_touches(tmp_path):
    mill = loaded(tmp_path)
    weak = mill.with_changes({"forces.Foot.men": 1000})
    before, after = (each._resolved.spec.forces for each in (mill, weak))
    assert [name for name in after if after[name] is not before[name]] == ["Foot"]
    assert (before["Foot"].men, after["Foot"].men) == (2400, 1000)
    assert weak.with_changes({"forces.Foot.men": 2400}).setup == mill.setup
