"""What edits do to a folder, and what they never do."""

import json
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from difflib import ndiff
from multiprocessing import active_children
from pathlib import Path
from subprocess import PIPE

import openpyxl
import pytest
from pydantic import TypeAdapter

import battlesim
from battlesim.core.errors import InputError
from battlesim.editor import spreadsheet, trials, underlay
from battlesim.editor.edits import AnyEdit
from battlesim.editor.files import disk, table_text
from battlesim.editor.session import Session
from battlesim.inputs.tables import Layout
from battlesim.scenario import library
from battlesim.scenario.new import start
from battlesim.scenario.record import read_record
from tests.pages import blocks, typed
from tests.serving import ask

EDIT = TypeAdapter(AnyEdit)
SPOT = {"type": "Point", "coordinates": [100, 200]}


def edit(session, do, **fields):
    session.edit(EDIT.validate_python({"do": do, **fields}), session.view()["version"])
    return session.view()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def lines_changed(before, folder):
    """By file, the lines that have come and gone."""
    texts = {
        name: [each.decode().splitlines() for each in (before.get(name, b""), content)]
        for name, content in contents(folder).items()
        if content != before.get(name)
    }
    return {name: [line for line in ndiff(*two) if line[0] in "+-"] for name, two in texts.items()}


@pytest.fixture
def starter(tmp_path):
    start(tmp_path)
    return tmp_path


@pytest.fixture
def tutorial(tmp_path):
    for _, title, text in blocks("docs/guide/tutorial.md"):
        if title:
            (tmp_path / title).write_text(text, encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize("battle", library.battles())
def test_opening_and_saving_a_shipped_battle_changes_no_byte(battle, tmp_path, monkeypatch):
    """Nor does renaming a force and naming it back, which rewrites all that refers to it."""
    monkeypatch.setattr("battlesim.editor.view.view", lambda _: {})  # It compiles the ground.
    shutil.copytree(library.battles()[battle].parent, tmp_path, dirs_exist_ok=True)
    before, session = contents(tmp_path), Session(tmp_path)
    session.save()
    assert contents(tmp_path) == before
    name = next(iter(session.document.forces))
    edit(session, "rename", section="forces", name=name, to="Somebody")
    session.save()
    assert contents(tmp_path) != before
    edit(session, "rename", section="forces", name="Somebody", to=name)
    session.save()
    assert contents(tmp_path) == before


def test_a_new_name_is_followed_everywhere_and_no_other_line_changes(starter):
    before, session = contents(starter), Session(starter)
    edit(session, "rename", section="forces", name="Reserve", to="=Guard, Old")
    edit(session, "rename", section="orders", name="commit", to="go")
    edit(session, "rename", section="sides", name="prussian", to="saxon")
    assert edit(session, "redraw", layer="map.geojson", index=4, name="Neudorf")["problems"] == []
    session.save()
    changed = lines_changed(before, starter)
    assert '+ " =Guard, Old",,French HQ,infantry,2800,,good,,,,Camp' in changed["forces.csv"]
    assert len(changed["map.geojson"]) == 2
    assert not [line for line in changed["scenario.yaml"] if "#" in line]
    scenario = battlesim.load(starter)
    assert scenario.with_variant("late").value("orders.go.delay") == 3600
    assert scenario.with_variant("no-reserve").setup.men == {"french": 4560, "saxon": 3800}
    assert [objective.name for objective in scenario.setup.objectives] == ["Neudorf"]


RECORD = """\
winner: french  # By all accounts.
losses:
  french: {men: 900, without: Reserve, source: Reserve}
events:
  Reserve: {fights: reserve, time: "07:30"}
  taken: {holds: Aldorf, side: french, time: "08:00"}
  read: {received: commit, time: "06:30"}
arrivals:
  up: {force: Reserve, at: Aldorf, time: "08:00"}
orders:
  commit: {time: "06:30"}
"""


def test_a_new_name_is_followed_into_the_record_and_undone_there(starter):
    (record := starter / "record.yaml").write_text(RECORD)
    session = Session(starter)
    edit(session, "rename", section="forces", name="Reserve", to="Guard")
    edit(session, "rename", section="orders", name="commit", to="go")
    edit(session, "rename", section="sides", name="french", to="swiss")
    edit(session, "redraw", layer="map.geojson", index=4, name="Neudorf")
    session.save()
    assert record.read_text() == (
        RECORD.replace("Reserve,", "Guard,")
        .replace("reserve", "Guard")
        .replace("commit", "go")
        .replace("french", "swiss")
        .replace("Aldorf", "Neudorf")
    )
    assert read_record(record, battlesim.load(starter)).winner == "swiss"
    session.step(-4)
    session.save()
    assert record.read_text() == RECORD


def test_a_deleted_force_leaves_nothing_that_names_it(starter):
    (record := starter / "record.yaml").write_text(RECORD)
    session = Session(starter)
    edit(session, "put", keys=["outcomes"], values={"up": {"fights": "Reserve"}})
    edit(session, "put", keys=["disputed"], values={"orders.commit.delay": [0, 30]})
    edit(session, "remove", section="forces", name="Reserve")
    session.save()
    scenario = battlesim.load(starter)
    history = read_record(record, scenario)
    assert (scenario.setup.outcomes, scenario.disputed) == ((), ())
    assert [event.name for event in history.events] == ["taken"]
    assert (history.losses["french"].men, history.losses["french"].source) == (900, "Reserve")


def test_what_the_record_names_in_vain_is_listed(starter):
    (starter / "record.yaml").write_text(RECORD.replace("holds: Aldorf", "holds: Ulm"))
    (found,) = Session(starter).check()
    assert found["text"].startswith("record.yaml: events.taken: unknown place 'Ulm'")
    assert not found["error"]


def test_a_record_that_cannot_be_read_is_left_alone(starter):
    (starter / "record.yaml").write_text("winner: [")
    view = edit(Session(starter), "rename", section="sides", name="french", to="swiss")
    assert view["unsaved"] == ["forces.csv", "scenario.yaml"]


def test_a_name_that_is_a_number_is_followed_but_not_into_coordinates(starter):
    for file in (starter / "scenario.yaml", starter / "forces.csv"):
        text = file.read_text().replace("Reserve", "95")
        file.write_text(text.replace("target: Aldorf, sent", "target: [95, 0], sent"))
    view = edit(Session(starter), "rename", section="forces", name="95", to="Rifles")
    order = view["data"]["orders"]["commit"]
    assert (order["to"], order["target"], view["problems"]) == ("Rifles", [95, 0], [])


def test_a_force_that_is_named_with_its_parent_is_followed(starter):
    file = starter / "scenario.yaml"
    text = file.read_text().replace("to: Reserve", "to: French HQ/Reserve")
    file.write_text(text.replace("forces.Reserve", "forces.French HQ/Reserve"))
    session = Session(starter)
    for old, new, now in [("French HQ", "Ney", "Ney/Reserve"), ("Reserve", "Guard", "Guard")]:
        data = edit(session, "rename", section="forces", name=old, to=new)["data"]
        assert data["orders"]["commit"]["to"] == now
        assert list(data["variants"]["no-reserve"]) == [f"forces.{now}"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_a_table_keeps_its_title_dialect_encoding_and_unknown_columns(tutorial, encoding):
    table = tutorial / "army.csv"
    text = table.read_text().replace("Notes", "Cote").replace("\n", "\r\n")
    table.write_bytes(text.encode(encoding))
    session = Session(tutorial)
    edit(session, "move", name="Batterie", to=session.view()["places"]["Lindau"])
    edit(session, "remove", section="forces", name="2e Brigade")
    new = {"parent": "Division Morel", "arm": "infantry", "men": 900}
    edit(session, "put", keys=["forces"], values={"Légère": new})
    session.save()
    assert table.read_bytes() == (
        text.replace("11,488;50,948", "11,5;50,95")
        .replace("2e Brigade;;Division Morel;Infantry;2.000;;;;;;\r\n", "")
        .replace("Korps Arnau;P", "Légère;;Division Morel;infantry;900;;;;;;\r\nKorps Arnau;P")
    ).encode(encoding)
    assert "follow" not in (tutorial / "scenario.yaml").read_text()


@pytest.mark.parametrize("mark", ",;\t|")
def test_the_other_cells_of_a_changed_row_stay_as_they_are_written(mark):
    others = ['"Guard"', "=E2*60", ' "a, b; ""c""\td|\r\ne"', '6" gun', " -x"]
    text = mark.join("abcdef") + "\r\n" + mark.join([*others, "900"]) + "\r\n"
    layout = Layout(1, mark, {"name": (0,), "men": (5,)})
    assert table_text.rewritten(text, layout, {2: {"men": "80"}}, {}) == text.replace("900", "80")


def test_a_key_that_a_table_lacks_gets_a_column_and_a_command_wheels(starter):
    session = Session(starter)
    edit(session, "put", keys=["forces", "French HQ"], values={"facing": {"typed": "E"}})
    edit(session, "turn", name="French HQ", facing=180)
    session.save()
    header, chief, first, second, *_ = (starter / "forces.csv").read_text().splitlines()
    assert header.endswith(",at,facing")
    assert chief.endswith(",-1700,100,,180")
    assert first.endswith(",-1800,-300,,")
    assert second == "2nd Brigade,,French HQ,infantry,2000,,,,,,,"


def test_a_file_that_has_changed_on_disk_is_not_overwritten_and_nor_are_the_others(starter):
    session = Session(starter)
    edit(session, "rename", section="forces", name="Reserve", to="Guard")
    with (starter / "forces.csv").open("a") as table:
        table.write("Uhlans,,Prussian HQ,light cavalry,400\n")
    before = contents(starter)
    with pytest.raises(InputError, match=r"forces\.csv: this has changed on disk"):
        session.save()
    assert contents(starter) == before
    session.reopen()
    assert {"Uhlans", "Reserve"} < set(session.view()["data"]["forces"])


def test_a_new_file_does_not_overwrite_one_that_has_appeared(tmp_path):
    (tmp_path / "forces.csv").write_text("mine")
    session = Session(tmp_path)
    edit(session, "draw", kind="village", shape=SPOT)
    (tmp_path / "map.geojson").write_text("mine too")
    with pytest.raises(InputError, match=r"map\.geojson: this has changed"):
        session.save()
    assert session.view()["unsaved"] == ["forces-2.csv", "map.geojson", "scenario.yaml"]
    assert contents(tmp_path) == {"forces.csv": b"mine", "map.geojson": b"mine too"}


def test_a_save_that_fails_half_way_leaves_every_file_as_it_was(starter, monkeypatch):
    def replace_file(path, content):
        if path.name == "forces.csv":
            raise OSError(28, "No space left on device")
        written.append(path.name)
        real(path, content)

    before, session, real, written = contents(starter), Session(starter), disk.replace_file, []
    edit(session, "rename", section="forces", name="Reserve", to="Guard")
    monkeypatch.setattr(disk, "replace_file", replace_file)
    with pytest.raises(InputError, match="nothing was saved: No space"):
        session.save()
    assert (contents(starter), written) == (before, ["scenario.yaml"] * 2)


def test_an_imported_layer_and_a_workbook_are_never_rewritten(tutorial):
    layer = json.loads((tutorial / "field.geojson").read_text())
    layer["features"][0]["properties"] = {"highway": "primary"}
    (tutorial / "field.geojson").write_text(json.dumps(layer))
    book = openpyxl.Workbook()
    for line in (tutorial / "army.csv").read_text().splitlines():
        book.active.append(line.split(";"))
    book.save(tutorial / "army.xlsx")
    file = tutorial / "scenario.yaml"
    file.write_text(file.read_text().replace("army.csv", "army.xlsx"))
    before, forces, session = (
        contents(tutorial),
        battlesim.load(file).setup.forces,
        Session(tutorial),
    )

    with pytest.raises(InputError, match="not one that the editor may change"):
        edit(session, "erase", layer="field.geojson", index=0)
    with pytest.raises(InputError, match=r"army\.xlsx: the editor never rewrites"):
        edit(session, "move", name="Batterie", to="Lindau")
    edit(session, "copy_forces")
    assert session.scenario().setup.forces == forces
    lindau = session.view()["places"]["Lindau"]
    view = edit(session, "draw", kind="woods", shape={"type": "Point", "coordinates": [9000, 0]})
    assert view["places"]["Lindau"] == pytest.approx(lindau, abs=3)
    assert view["features"][0]["shape"]["coordinates"] == pytest.approx([9000, 0], abs=10)
    session.save()
    assert lines_changed(before, tutorial).keys() == {
        "scenario.yaml",
        "forces.csv",
        "drawn.geojson",
    }
    assert len(battlesim.load(tutorial).setup.map.features) == 6


def test_pasted_rows_with_degrees_put_a_blank_map_on_the_earth(tutorial, tmp_path_factory):
    split = spreadsheet.split((tutorial / "army.csv").read_text())
    assert split["columns"][-4:] == ["lon", "lat", "at", "note"]
    session = Session(tmp_path_factory.mktemp("blank"))
    rows = split.pop("rows")[split.pop("first") :]
    view = edit(session, "paste", rows=rows, **split)
    assert (view["crs"], list(view["colours"])) == (
        "longitude and latitude",
        ["french", "prussian"],
    )
    assert view["data"]["forces"]["1re Brigade"]["at"] == {"lon": 11.482, "lat": 50.95}
    assert [(problem["about"]["name"], problem["error"]) for problem in view["problems"]] == [
        ("Réserve", True),
        ("Füsiliere", True),
    ]
    assert all("at" in force for force in view["forces"])


def test_a_pasted_row_updates_a_force_but_not_its_namesake_in_another_command(starter):
    session = Session(starter)
    rows = [["Reserve", "infantry", "900"], ["Hussars", "lancers", "650"]]
    edit(session, "paste", rows=rows, columns=["name", "arm", "men"], under="Prussian HQ")
    men = {force.name: force.men for force in session.scenario().setup.forces}
    assert (men["Reserve"], men["Prussian HQ/Reserve"], men["Hussars"]) == (2800, 900, 650)


@pytest.mark.parametrize(
    ("do", "fields", "cause"),
    [
        ("put", {"keys": ["forces", "Reserve"], "values": {"men": "many"}}, "a whole number"),
        ("put", {"keys": ["forces"], "values": {"Guard": 5}}, "a force is a mapping"),
        ("put", {"keys": [], "values": {"map": "../other.geojson"}}, "cannot be set here"),
        ("put", {"keys": ["places"], "values": {"A": {"point": "x"}}}, "on no map"),
        ("rename", {"section": "forces", "name": "Reserve", "to": "hussars"}, "already one"),
        ("redraw", {"layer": "map.geojson", "index": 6, "height": None}, "needs a `height`"),
        ("erase", {"layer": "../map.geojson", "index": 0}, "not one that the editor may"),
        ("locate", {"lon": 11, "lat": 50}, "already drawn in plain metres"),
        ("move", {"name": "Nobody", "to": [0, 0]}, "unknown force"),
    ],
)
def test_an_edit_that_could_not_be_read_back_is_refused(starter, do, fields, cause):
    session = Session(starter)
    with pytest.raises(InputError, match=cause):
        edit(session, do, **fields)
    assert (session.view()["unsaved"], session.view()["can_undo"]) == ([], False)


def test_a_faulty_what_if_is_found_and_an_edit_on_an_old_view_is_refused(starter):
    session = Session(starter)
    edit(session, "remove", section="orders", name="commit")
    (problem,) = session.check()
    assert (problem["about"], problem["error"]) == ({"section": "variants", "name": "late"}, True)
    with pytest.raises(InputError, match="another tab"):
        session.edit(EDIT.validate_python({"do": "drop_scan"}), 0)


def test_trials_run_apart_and_one_that_is_stopped_leaves_nothing(starter):
    before, fought = (contents(starter), set(active_children())), trials.Trials()
    timed = fought.run(trials.order_times, battlesim.load(starter), 0)
    assert {order["name"]: order["written"] for order in timed["orders"]}["commit"] == 600
    with ThreadPoolExecutor() as threads:
        study = threads.submit(fought.run, trials.study, battlesim.load(starter), "late", 1000)
        while not wait([study], timeout=0.2).done:
            fought.stop()
        with pytest.raises(InputError, match="stopped"):
            study.result()
    assert (contents(starter), set(active_children())) == before


def test_two_points_turn_and_scale_a_scan_and_three_stretch_it():
    turned = underlay.fit([(0, 0), (10, 0)], [(5, 5), (5, 25)])
    assert turned == [pytest.approx([0, 2, 5]), pytest.approx([2, 0, 5])]
    stretched = underlay.fit([(0, 0), (10, 0), (0, 10)], [(0, 0), (20, 0), (0, -30)])
    assert stretched == [pytest.approx([2, 0, 0]), pytest.approx([0, -3, 0])]
    with pytest.raises(InputError, match="not in one line"):
        underlay.fit([(0, 0), (10, 0), (20, 0)], [(0, 0), (20, 0), (0, -30)])


def test_the_command_answers_only_to_its_address_and_outlives_ctrl_c_if_unsaved(starter):
    command = [sys.executable, "-m", "battlesim", "edit", str(starter), "--no-browser"]
    with subprocess.Popen(command, stdout=PIPE, stderr=PIPE, text=True) as running:
        try:
            address = running.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            assert b"<title>battlesim edit" in ask(address).body
            assert ask(f"{address.rsplit('/', 2)[0]}/save", {}).status == 403
            assert ask(f"{address}save", {}, Origin="http://example.test").status == 403
            assert ask(f"{address}edit?version=0", {"edit": {"do": "burn"}}).status == 400
            nameless = {"do": "rename", "section": "forces", "name": "Reserve", "to": "a\tb"}
            (cause,) = ask(f"{address}edit?version=0", {"edit": nameless}).json["problems"]
            assert cause.startswith("to: a name must be one line")
            assert ask(f"{address}edit?version=0", {"edit": nameless | {"to": "b"}}).status == 200
            running.send_signal(signal.SIGINT)
            assert "forces.csv and scenario.yaml are not saved" in running.stderr.readline()
            assert ask(f"{address}save", {}).json["unsaved"] == []
            running.send_signal(signal.SIGINT)
            assert running.wait() == 0
        finally:
            running.terminate()


def test_only_new_unsaved_edits_are_a_reason_not_to_end(tmp_path):
    session = Session(tmp_path)
    assert session.objection_to_ending() is None
    for name in ("Ulm", "Jena"):
        edit(session, "put", keys=[], values={"name": name})
        assert "not saved" in session.objection_to_ending()
        assert session.objection_to_ending() is None


def test_a_shipped_battle_and_an_unreadable_file_are_refused(starter, monkeypatch):
    monkeypatch.chdir(starter)
    assert "battlesim new mine --from marengo-1800" in typed("battlesim edit marengo-1800").err
    (starter / "scenario.yaml").write_text("name: [")
    said = typed("battlesim edit .")
    assert (said.status, "not valid YAML" in said.err) == (2, True)


def test_a_folder_opens_by_a_path_that_goes_up(starter, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path_factory.mktemp("beside"))
    assert Session(Path("..", starter.name)).document.folder == starter
