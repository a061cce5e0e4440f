import datetime
import pickle
import shutil

import pytest

from battlesim.core.measures import DAY, HOUR
from battlesim.core.orders import Condition, Order, Place, Task
from battlesim.core.setup import Arrival, Event, Objective, Passage, Side, Staff, Victory
from battlesim.scenario import library, load
from battlesim.scenario.resolve.daylight import sun_times
from tests.scenario.mill import (
    FEATURES,
    FORCES,
    REST,
    SCENARIO,
    TOP,
    by_name,
    collection,
    loaded,
    refusal,
    write,
)

MILL = Place((0, 0), "Mill")


def test_a_scenario_is_resolved_with_its_defaults(mill):
    setup, forces = mill.setup, by_name(mill.setup.forces)
    assert (setup.name, setup.start, setup.duration) == ("The mill", 6 * HOUR, 3 * HOUR)
    assert (setup.daylight, setup.weather, mill.warnings) == (None, "clear", ())
    assert setup.sides == (Side("blue"), Side("red"))
    assert setup.objectives == (Objective("Mill", (0, 0), 1, "blue"),)
    assert setup.orders[:2] == (
        Order("attack", "Foot", "St. Cyr", Task("advance", MILL, then=Task("hold"))),
        Order("charge", "Horse", "Red HQ", Task("advance", "Guard"), sent=1800),
    )
    assert (forces["Guns"].men, forces["Guard"].at, forces["Foot"].side) == (160, (0, 0), "red")
    assert mill.variants == ("late", "weak")
    assert list(mill.doctrines) == [Staff().doctrine]


def test_staff_settings_are_inherited_downward(mill):
    staffs = {force.name: force.staff for force in mill.setup.forces}
    assert staffs["Guard"] == Staff()
    assert staffs["Guns"] == Staff(order_delay=600)
    assert staffs["Foot"] == Staff(order_delay=600, aides=5)


def test_the_rarer_keys_reach_the_setup(mill):
    setup = mill.with_changes(
        {
            "places.Depot": [-1900, 0],
            "weather": "fog",
            "sides.red": "{supply: Depot, break_point: 30%, reaction_time: 2, staff_time: 1}",
            "features.Old Bridge": "{capacity: 6000, opens: '6:30'}",
            "forces.St. Cyr.arrives": "{from: '7:00', chance: 0.5}",
            "forces.St. Cyr.decisive": True,
            "forces.St. Cyr.facing": -90,
            "forces.Foot.traits": "rifles, levy",
            "orders.recall": "{to: Foot, from: Red HQ, do: march, target: [1, 2], via: [3, 4], "
            "after: Horse, start: '7:00', until: '8:00', sent: '5:00', delay: 5, lost: true, "
            "copies: 2, courier_via: [Depot, [5, 6]], binding: true}",
            "events.blown": "{at: '7:00', destroy: Old Bridge, chance: 0.5}",
            "events.mended": "{at: '8:00', repair: Old Bridge}",
            "victory": "{needs: all, loss_points: 2}",
        }
    ).setup
    foot, chief = by_name(setup.forces)["Foot"], by_name(setup.forces)["St. Cyr"]
    assert setup.sides[1] == Side("red", 0.3, (Place((-1900, 0), "Depot"),))
    assert (foot.staff.reaction_time, foot.staff.staff_time) == (120, 60)
    assert (foot.traits, foot.facing) == ({"rifles", "levy"}, 270)
    assert (chief.arrives, chief.decisive) == (Arrival(HOUR, 0.5), True)
    task = Task("march", Place((1, 2)), ((3, 4),), "Horse", HOUR, 2 * HOUR)
    route = (-1900, 0), (5, 6)
    assert setup.orders[2] == Order(
        "recall", "Foot", "Red HQ", task, -HOUR, None, 300, True, 2, route, True
    )
    assert setup.passages == (Passage("Old Bridge", 6000, 1800),)
    assert setup.events == (
        Event("blown", HOUR, "destroy", "Old Bridge", 0.5),
        Event("mended", 2 * HOUR, "repair", "Old Bridge"),
    )
    assert (setup.victory, setup.weather) == (Victory(True, 2), "fog")


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("{enemy_near: Mill, within: 0.5 km}", Condition("enemy_near", None, MILL, 500)),
        ("{holds: Mill}", Condition("holds", None, MILL)),
        ("{lost: Mill}", Condition("lost", None, MILL)),
        ("{shaken: Guard}", Condition("shaken", "Guard")),
        ("{arrived: Foot, at: Mill}", Condition("arrived", "Foot", MILL)),
        ("{received: charge}", Condition("received", "charge")),
        ("{hears_guns: true}", Condition("hears_guns")),
    ],
)
def test_conditions(mill, when, expected):
    assert mill.with_changes({"orders.recall.when": when}).setup.orders[2].when == expected


def test_an_order_to_a_top_headquarters_is_its_own(mill):
    changed = mill.with_changes({"orders.all": "{to: Red HQ, do: bombard, target: Mill}"})
    assert changed.value("orders.all.from") == "Red HQ"


def test_dates_and_days_are_two_ways_to_write_a_time(mill):
    dated = mill.with_changes({"start": "1849-03-21 06:00", "end": "1849-03-23 07:00"})
    counted = mill.with_changes({"date": "1849-03-21", "end": "day 3 7am"})
    assert dated.fingerprint == counted.fingerprint
    assert dated.setup.duration == 2 * DAY + HOUR
    assert dated.setup.daylight == sun_times(datetime.date(1849, 3, 21), 48)
    assert dated.with_changes({"sunset": "17:00"}).setup.daylight[1] == 17 * HOUR


def test_the_order_of_rows_and_the_spelling_of_quantities_do_not_matter(mill, tmp_path):
    head, *rows = FORCES.splitlines(keepends=True)
    text = REST + head + "".join(reversed(rows)) + TOP.replace("10 min", "600 s")
    other = loaded(tmp_path, text, {"map.geojson": collection(*reversed(FEATURES))})
    assert other.setup == mill.setup
    assert other.fingerprint == mill.fingerprint


def test_a_pickled_scenario_needs_none_of_the_files(tmp_path):
    text = SCENARIO + "  dry: {map.files: [dry.geojson]}\n  house: {rules: house.yaml}\n"
    files = {"dry.geojson": collection(*FEATURES[:2]), "house.yaml": "extends: corsican-ogre"}
    original = loaded(tmp_path / "mine", text, files)
    shutil.rmtree(tmp_path / "mine")
    copy = pickle.loads(pickle.dumps(original))
    assert copy.fingerprint == original.fingerprint
    changed = copy.with_variant("dry+house+late").with_changes({"map.crs": "LOCAL"})
    assert (len(changed.setup.map.features), changed.rulebook.name) == (2, "house")


def test_a_scenario_cannot_be_changed_in_place(mill):
    with pytest.raises(AttributeError):
        mill.setup = None


def test_a_folder_a_file_and_a_missing_name(tmp_path):
    folder = write(tmp_path / "jena", SCENARIO.replace("name: The mill\n", ""))
    assert load(folder).name == load(folder / "scenario.yaml").name == "jena"
    assert "did you mean 'scenario.yaml'?" in refusal(load, folder / "senario.yaml")
    assert "cannot find" in refusal(load, tmp_path)
    assert "unknown battle 'nowhere'" in refusal(load, "nowhere")


@pytest.mark.parametrize("name", library.battles())
def test_every_shipped_battle_loads_with_all_its_variants(name):
    scenario = load(name)
    for variant in scenario.variants:
        assert scenario.with_variant(variant).fingerprint != scenario.fingerprint


def test_all_problems_are_reported_at_once_and_none_twice(tmp_path):
    text = SCENARIO
    for right, wrong in [
        ("end: 9:00", "end: 2:00"),
        ("corsican-ogre", "corsican-oger"),
        ("order_delay", "order_dealy"),
        ("arm: hq, aides", "arn: hq, aides"),
        ("quality: good", "quality: god"),
        ("at: Mill", "at: Mil"),
        ("held_by: blue", "held_by: bleu"),
    ]:
        text = text.replace(right, wrong)
    said = [line.partition("yaml, ")[2] for line in refusal(loaded, tmp_path, text).splitlines()]
    assert said == [
        "line 4: end: 02:00 is not after the start, 06:00; did you mean '14:00' or 'day 2 02:00'?",
        "line 5: unknown rulebook 'corsican-oger'; did you mean 'corsican-ogre'?",
        "line 8: sides.red.order_dealy: unknown key 'order_dealy'; did you mean 'order_delay'?",
        "line 12: forces.St. Cyr.arn: unknown key 'arn'; did you mean 'arm'?",
        "line 15: forces.Horse.quality: unknown value 'god'; did you mean 'good'?",
        "line 17: forces.Guard.at: unknown place 'Mil'; did you mean 'Mill'?",
        "line 23: objectives.Mill.held_by: unknown side 'bleu'; did you mean 'blue'?",
    ]


def test_a_repeated_force_is_told_how_to_be_written(tmp_path):
    text = TOP + FORCES + "  Foot: {parent: Blue HQ, arm: infantry, men: 1}\n"
    assert "write the key as Parent/Name" in refusal(loaded, tmp_path, text)
