"""`turnout`, `effectiveness`, `fatigue`, `sector`, `formation`, `facing`, `unforeseen`, `fall`."""

import json
from math import dist

import jsonschema
import pytest

import battlesim
from battlesim.core.setup import Sector
from battlesim.scenario import library
from battlesim.scenario.format.json_schema import scenario_schema
from battlesim.scenario.snapshot import Archive
from tests.pages import typed
from tests.scenario.mill import REST, TOP, by_name, loaded, refusal

DUEL = """\
start: "06:00"
end: "11:00"
sides:
  red: {doctrine: scripted, courier_loss: 0}
  blue: {doctrine: scripted}
forces:
  R: {side: red, arm: hq, at: [-1500, 0]}
  R1: {parent: R, arm: infantry, men: 2400, at: [-700, 0]}
  B: {side: blue, arm: hq, at: [1500, 0]}
  B1: {parent: B, arm: infantry, men: 2400, at: [700, 0]}
orders:
  r: {to: R1, do: advance, target: B1}
  b: {to: B1, do: advance, target: R1}
"""
EVERY_KEY = {
    "sides.red.turnout": "90%",
    "sides.red.effectiveness": 1.2,
    "sides.red.form": 1,
    "forces.St. Cyr.turnout": "110%",
    "forces.St. Cyr.fatigue": "tired",
    "forces.St. Cyr.sector": {"at": "Mill", "within": "3 km"},
    "forces.Foot.effectiveness": 0.8,
    "forces.Foot.source": "Siborne",
    "orders.charge.formation": "column",
    "orders.attack.then.formation": "square",
    "orders.attack.then.facing": "SW",
    "orders.recall.unforeseen": True,
    "orders.recall.note": "The hour is disputed",
    "events.hit": {"at": "07:00", "fall": "St. Cyr", "note": "A round shot"},
    "objectives.Mill.source": "The map",
}
BOOKS = list(library.rulebooks())


@pytest.fixture(scope="module")
def duel(tmp_path_factory):
    return loaded(tmp_path_factory.mktemp("duel"), DUEL)


@pytest.fixture(scope="module")
def apart(duel):
    """Red's brigade has 1,700 m to go, and no enemy near."""
    far = {"forces.B.at": [9500, 0], "forces.B1.at": [9000, 0], "orders.b": None, "end": "07:00"}
    return duel.with_changes(far | {"orders.r": {"to": "R1", "do": "march", "target": [1000, 0]}})


def forces_of(scenario, changes):
    return by_name(scenario.with_changes(changes).setup.forces)


def of_kind(scenario, kind, seed=0):
    return [record for record in battlesim.run(scenario, seed).records if record.kind == kind]


def marches(scenario):
    return [move for move in of_kind(scenario, "move") if move.unit == "R1" and move.path]


def test_turnout_multiplies_down_the_chain(mill):
    forces = forces_of(mill, {"sides.red.turnout": "50%", "forces.St. Cyr.turnout": "110%"})
    assert {name: (f.men, f.guns) for name, f in forces.items() if f.men} == {
        "Foot": (1320, 0),
        "Guns": (80, 4),
        "Horse": (300, 0),
        "Guard": (1800, 0),
    }


@pytest.mark.parametrize(("turnout", "guns"), [("95%", 57), ("105%", 63), ("1%", 10)])
def test_the_guns_of_many_batteries_come_to_their_share(duel, turnout, guns):
    battery = {"parent": "R", "arm": "foot_artillery", "guns": 6}
    changes = {f"forces.G{n}": battery for n in range(10)} | {"forces.R.turnout": turnout}
    assert sum(force.guns for force in forces_of(duel, changes).values()) == guns


def test_men_are_given_and_taken_before_turnout(mill):
    half = mill.with_changes({"sides.red.turnout": 0.5})
    assert (half.value("forces.Foot.men"), half.value("forces.Foot.turnout")) == (2400, 1)
    assert forces_of(half, {"forces.Foot.men": 3000})["Foot"].men == 1500


def test_effectiveness_and_fatigue_are_inherited_until_given_again(mill):
    changes = {"sides.red.effectiveness": "120%", "forces.St. Cyr.effectiveness": 0.8}
    forces = forces_of(
        mill, changes | {"forces.Red HQ.fatigue": "Tired", "forces.Horse.fatigue": "fresh"}
    )
    found = {name: (f.effectiveness, f.fatigue) for name, f in forces.items() if f.men}
    assert found == {
        "Foot": (0.8, "tired"),
        "Guns": (1.2, "tired"),
        "Horse": (1.2, "fresh"),
        "Guard": (1, "fresh"),
    }


@pytest.mark.parametrize("rules", BOOKS)
def test_a_command_that_is_told_to_face_another_way_changes_front(apart, rules):
    second = {"parent": "R", "arm": "infantry", "men": 2400, "at": [-700, 500]}
    order = {"to": "R", "do": "hold", "facing": "N"}
    changed = apart.with_changes({"forces.R2": second, "orders.r": order, "end": "10:00"})
    result = battlesim.run(changed.with_rules(rules), 0)
    last = {r.unit: r for r in result.records if r.kind == "move"}
    assert last["R1"].facing == last["R2"].facing == 0
    assert abs(last["R1"].y - last["R2"].y) < 200 < abs(last["R1"].x - last["R2"].x)


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("sides.red.turnout", 90, "a share from 1% to 500%"),
        ("sides.red.turnout", "+10%", "only times and durations shift"),
        ("forces.Foot.effectiveness", 0, "must be from 0.1 to 5"),
        ("forces.Foot.fatigue", "tried", "did you mean 'tired'"),
        ("sides.red.fatigue", "tired", "belongs to a force"),
        ("forces.Foot.sector", {"at": "Mill", "within": 900}, "for a headquarters"),
        ("forces.St. Cyr.sector", {"at": "Mill"}, "within"),
        ("forces.St. Cyr.sector", {"at": "Mil", "within": 900}, "did you mean 'Mill'"),
        ("orders.charge.formation", "square", "needs infantry"),
        ("orders.charge.facing", "N", "`facing` goes with `hold`"),
        ("orders.attack.unforeseen", True, "needs the time that it is `sent`"),
        ("events.hit", {"at": "7:00", "fall": "Foot"}, "its own is 'St. Cyr'"),
        ("events.hit", {"at": "7:00", "fall": "St Cir"}, "did you mean 'St. Cyr'"),
        ("events.hit", {"at": "7:00", "fall": "St. Cyr", "weather": "fog"}, "one effect"),
    ],
)
def test_a_wrong_value_is_refused(mill, path, value, cause):
    assert cause in refusal(mill.with_changes, {path: value})


def test_every_key_survives_a_snapshot_and_being_handed_back(mill):
    scenario, archive = mill.with_changes(EVERY_KEY), Archive()
    assert by_name(scenario.setup.forces)["St. Cyr"].sector == Sector((0, 0), 3000)
    stored = archive.scenario(json.loads(json.dumps(archive.snapshot(scenario))), "stored")
    assert (stored.setup, stored.setup.annotations) == (scenario.setup, scenario.setup.annotations)
    for path in (*EVERY_KEY, "sides", "forces", "orders", "events", "forces.Foot"):
        again = scenario.with_changes({path: scenario.value(path)})
        assert (again.setup, again.setup.annotations) == (stored.setup, stored.setup.annotations)


def test_editors_accept_every_key(mill):
    written = Archive().snapshot(mill.with_changes(EVERY_KEY))["scenario"]
    written = {key: written[key] for key in ("sides", "forces", "orders", "objectives", "events")}
    jsonschema.validate(written | {"start": "6:00", "end": "9:00"}, scenario_schema())


def test_a_commander_who_is_removed_takes_his_fall_with_him(mill):
    assert mill.with_changes(EVERY_KEY).with_changes({"forces.St. Cyr": None}).setup.events == ()


def test_a_table_has_them_as_columns(tmp_path):
    table = (
        "name;side;parent;arm;men;at;Turnout;effectiveness;fatigue;sector\n"
        "Red HQ;red;;hq;;-1500,0;90 %;1,2;tired;{at: Mill, within: 2 km}\n"
        "Foot;;Red HQ;infantry;2400;;0;0;0;0\n"
        "Horse;;Red HQ;hussars;600;;0,5;;fresh;\n"
        "Blue HQ;blue;;hq;;Mill;;;;\nGuard;;Blue HQ;infantry;1800;;;;;\n"
    )
    scenario = loaded(tmp_path, f"{TOP}forces: army.csv\n{REST}", {"army.csv": table})
    forces = by_name(scenario.setup.forces)
    assert [
        (forces[n].men, forces[n].effectiveness, forces[n].fatigue) for n in ("Foot", "Horse")
    ] == [
        (2160, 1.2, "tired"),
        (270, 1.2, "fresh"),
    ]
    assert (forces["Red HQ"].sector, scenario.warnings) == (Sector((0, 0), 2000), ())


def test_a_study_varies_turnout_and_check_counts_what_turns_out(tmp_path):
    loaded(tmp_path, DUEL)
    line = f"battlesim study {tmp_path} --vary forces.R.turnout=50%,100% -n 2 --json"
    arms = json.loads(typed(line).out)["arms"]
    assert [arm["name"] for arm in arms] == ["forces.R.turnout=100%", "forces.R.turnout=50%"]
    checked = typed(f"battlesim check {tmp_path} --set forces.R.turnout=50% --json")
    assert json.loads(checked.out)["men"] == {"blue": 2400, "red": 1200}


@pytest.mark.parametrize("book", BOOKS)
@pytest.mark.parametrize(
    "change",
    [{"sides.red.effectiveness": 3}, {"sides.red.form": 5}, {"sides.red.turnout": "300%"}],
    ids=lambda change: next(iter(change)),
)
def test_under_every_book_an_advantage_tells(duel, book, change):
    # Under `cohesion` form adds only about 0.17 to red's lead in a battle, which 12 cannot show.
    runs = 200 if book == "cohesion" and "sides.red.form" in change else 12

    def lead(scenario):
        winners = [battlesim.run(scenario, n, records=False).winner for n in range(runs)]
        return winners.count("red") - winners.count("blue")

    plain = duel.with_rules(book)
    assert lead(plain.with_changes(change)) > lead(plain)


@pytest.mark.parametrize("book", BOOKS)
def test_under_every_book_weary_troops_march_less_far(apart, book):
    def reached(fatigue):
        changes = {"rules": book, "forces.R.fatigue": fatigue, "orders.r.target": [6000, 0]}
        return marches(apart.with_changes(changes))[-1].x

    assert reached("fresh") > reached("tired") > reached("exhausted")


@pytest.mark.parametrize("book", ["cohesion", "division-commander", "chit-pull"])
@pytest.mark.parametrize("formation", ["line", "column", "open_order", "square"])
@pytest.mark.parametrize("to", ["R1", "R"])
def test_troops_go_in_the_formation_of_their_order(apart, book, formation, to):
    changes = {"rules": book, "orders.r.formation": formation, "orders.r.to": to}
    assert {move.formation for move in marches(apart.with_changes(changes))} == {formation}


def test_a_unit_that_only_starts_in_square_does_not_march_in_it(apart):
    moves = marches(apart.with_changes({"forces.R1.formation": "square"}))
    assert moves[-1].formation == "march_column"


@pytest.mark.parametrize("book", ["cohesion", "corsican-ogre"])
def test_a_commander_falls_at_his_hour_and_his_orders_wait_for_his_successor(apart, book):
    sent = apart.with_changes({"rules": book, "orders.r.sent": "06:10", "end": "08:00"})
    hit = sent.with_changes({"events.hit": {"at": "06:05", "fall": "R"}})
    assert [(fell.t, fell.headquarters) for fell in of_kind(hit, "leader_fell")] == [(300, "R")]
    assert of_kind(hit, "order_sent")[0].t > of_kind(sent, "order_sent")[0].t + 20 * 60


def test_a_commander_may_fall_before_he_arrives(apart):
    changes = {"forces.R.arrives": "06:20", "events.hit": {"at": "06:00", "fall": "R"}}
    assert marches(apart.with_changes(changes))


@pytest.fixture(scope="module")
def free(apart):
    """Red's general has no orders, and an empty objective 3 km to the north."""
    objective = {"places.Farm": [-700, 3000], "objectives.Farm": {"points": 1}}
    return apart.with_changes(
        objective | {"orders.r": None, "sides.red.doctrine": "aggressive", "end": "09:00"}
    )


@pytest.mark.parametrize("book", ["cohesion", "corsican-ogre"])
def test_no_doctrine_sends_troops_beyond_their_sector(free, book):
    def farthest(scenario):
        return max((dist((m.x, m.y), (-700, 0)) for m in marches(scenario)), default=0)

    loose = free.with_rules(book)
    bound = loose.with_changes({"forces.R.sector": {"at": [-700, 0], "within": "1.5 km"}})
    assert farthest(bound) <= 1500 < farthest(loose)


def test_nobody_waits_for_an_unforeseen_order(free):
    order = {"to": "R1", "do": "hold", "target": [-900, 0], "sent": "08:30", "binding": True}
    foreseen = free.with_changes({"orders.late": order})
    unforeseen = foreseen.with_changes({"orders.late.unforeseen": True})
    before = [[m for m in marches(one) if m.t <= 9000] for one in (foreseen, unforeseen, free)]
    assert before[0] != before[1] == before[2]


def test_an_unforeseen_order_may_be_sent_before_the_start(apart):
    early = apart.with_changes({"orders.r.sent": "05:30"})
    assert marches(early.with_changes({"orders.r.unforeseen": True})) == marches(early) != []
