"""The editor, driven in a browser as its user would drive it."""

import io
import json
import warnings
from contextlib import ExitStack
from math import dist

import pytest
from PIL import Image
from playwright.sync_api import expect
from pyproj import Geod

import battlesim
from battlesim.editor.routes import HOLDER, editor_site
from battlesim.editor.session import Session
from battlesim.editor.trials import Trials
from battlesim.report.study.page import drawing
from battlesim.scenario.checking import warnings_of
from battlesim.scenario.new import start
from tests.report.conftest import browser  # noqa: F401 - a fixture
from tests.serving import served

expect.set_options(timeout=60_000)

ARMY = """\
Order of battle at Lindau
Corps\tNation\tParent\tArm\tMen\tGuns\tQuality\tRemarks
Division Morel\tFrench\t\tHQ
1re Brigade\t\tDivision Morel\tInfantry\t2 400
2e Brigade\t\tDivision Morel\tInfantry\t2 000
Batterie\t\tDivision Morel\tFoot Artillery\t\t8\t\t8-pounders
Réserve\t\tDivision Morel\tGrenadiers\t2 800\t\tVeteran
Korps Arnau\tPrussian\t\tHQ
Füsiliere\t\tKorps Arnau\tInfantry\t1 800\t\tGood
Musketiere\t\tKorps Arnau\tInfantry\t2 000
Husaren\t\tKorps Arnau\tHussars\t600
"""
LINDAU, CROSSROADS = (700, 0), (-1970, 0)


class User:
    """Points are metres on the page, and are only ever turned into places to click."""

    def __init__(self, page):
        self.page = page

    def wait(self):
        self.pixel((0, 0))

    def pixel(self, point):
        """Once every edit is done. `point` may also be the name of a force."""
        return self.page.evaluate(
            """async (point) => {
                const { board } = await import("page/main.js");
                const { forceNamed, settled } = await import("page/store.js");
                await settled();
                await new Promise(requestAnimationFrame);
                const { left, top } = board.map.getContainer().getBoundingClientRect();
                const [x, y] = board.view.toScreen(forceNamed(point)?.at ?? point);
                return [left + x, top + y];
            }""",
            point,
        )

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.wait()

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()

    def click(self, *points):
        for point in points:
            self.page.mouse.click(*self.pixel(point))
        self.wait()

    def drag(self, start, end):
        """Between pixels."""
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()
        self.page.evaluate("new Promise((done) => setTimeout(done, 30))")
        self.wait()

    def fill(self, label, text):
        box = self.page.get_by_label(label, exact=True)
        box.fill(text)
        box.press("Enter")
        self.wait()

    def pick(self, label, option):
        self.page.get_by_label(label, exact=True).select_option(option)
        self.wait()

    def draw(self, tool, *points, name=None):
        self.press(tool)
        self.click(*points)
        if len(points) > 1:
            self.page.keyboard.press("Enter")
            self.wait()
        if name:
            self.name(name)

    def name(self, name):
        """What has just been made."""
        self.wait()
        expect(self.page.get_by_label("Name", exact=True)).to_be_focused()
        self.page.keyboard.insert_text(name)
        self.page.keyboard.press("Enter")
        self.wait()

    def middle_of(self, title):
        box = self.page.evaluate(
            "(found) => document.querySelector(found).getBoundingClientRect().toJSON()",
            f'[title="{title}"]',
        )
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.fixture
def editing(browser, monkeypatch):  # noqa: F811
    """Open a folder. The test fails if the page has an error, or asks anybody else for anything."""
    faults = []
    with ExitStack() as stack:

        def open_(folder):
            def here(_, trial, *arguments):
                """A process of its own would cost seconds. test_editing.py tries that."""
                with session._lock:
                    return trial(*arguments)

            session = Session(folder)
            monkeypatch.setattr(Trials, "run", here)
            monkeypatch.setattr(drawing, "exported", lambda draw: (b"", b""))
            site = stack.enter_context(editor_site(session, 0))
            address = stack.enter_context(served(site)).address(HOLDER)
            context = stack.enter_context(
                browser.new_context(viewport={"width": 1100, "height": 680})
            )
            context.on("weberror", lambda error: faults.append(error.error.stack))
            context.on("request", lambda r: r.url.startswith(address) or faults.append(r.url))
            user = User(context.new_page())
            user.page.goto(address)
            user.wait()
            return user

        yield open_
    assert faults == []


def draw_the_field(user):
    user.draw("road", (-2450, 0), (2800, 0))
    user.draw("stream", (0, -1650), (140, 1650))
    user.draw("woods", (700, 900), (1550, 900), (1550, 1550), (700, 1550), name="Birch Wood")
    user.draw("place", CROSSROADS, name="Crossroads")
    user.page.get_by_label("with one click").check()
    user.draw("village", LINDAU, name="Lindau")


def list_the_forces(user):
    user.tab("Forces")
    user.press("Paste rows")
    user.page.get_by_label("Rows", exact=True).fill(ARMY)
    for column, meaning in ((1, "name"), (2, "side"), (8, "note")):
        user.pick(f"Column {column}", meaning)
    user.press("Add 9 forces")
    tree, corner = user.page.locator(".tree"), user.page.locator("#map").bounding_box()
    for name, point in (("Division Morel", (-980, 110)), ("Korps Arnau", (1330, 110))):
        x, y = user.pixel(point)
        spot = {"x": x - corner["x"], "y": y - corner["y"]}
        tree.get_by_text(name).drag_to(user.page.locator("#map"), target_position=spot)
    places = ("1re Brigade", (-560, 0)), ("Batterie", (-140, -220)), ("Réserve", CROSSROADS)
    for name, point in (*places, ("Füsiliere", LINDAU)):
        user.drag(user.pixel(name), user.pixel(point))


def write_the_orders(user):
    def order(name, verb, *points):
        user.pick("What the arrow orders", verb)
        user.press("Draw an arrow")
        user.click(*points[:-1])
        user.page.mouse.dblclick(*user.pixel(points[-1]))
        user.name(name)

    user.tab("Orders")
    order("attack", "advance", "1re Brigade", LINDAU)
    user.press("And then…")
    order("follow", "support", "2e Brigade", "1re Brigade")
    order("prepare", "bombard", "Batterie", LINDAU)
    order("commit", "advance", "Réserve", LINDAU)
    user.fill("Sent at", "8:10")
    user.page.get_by_label("Binding").check()
    user.draw("Hold in place", "Füsiliere", name="defend")
    order("relieve", "advance", "Musketiere", LINDAU)
    user.pick("Sent when", "shaken")
    user.pick("Which", "Füsiliere")


def test_the_tutorials_battle_is_made_from_nothing_without_typing_a_coordinate(editing, tmp_path):
    user = editing(folder := tmp_path / "lindau")
    page = user.page
    expect(page.get_by_role("button", name="Fight")).to_be_disabled()
    draw_the_field(user)
    list_the_forces(user)
    user.tab("Battle")
    for label, text in (("Title", "Lindau"), ("Date", "14 October 1806"), ("End", "11:30")):
        user.fill(label, text)
    user.tab("Aims")
    user.draw("Add an objective", LINDAU)
    user.pick("Held by", "prussian")
    user.pick("Add an outcome", "fights")
    user.pick("Which", "Réserve")
    write_the_orders(user)
    timed = page.get_by_label("Timeline").get_by_role("listitem").filter(has_text="commit")
    expect(timed).to_contain_text("written 08:10, leaves 08:")
    user.tab("What-ifs")
    user.press("Add a what-if")
    user.fill("Name", "late")
    user.pick("Add a change", "An order is late")
    user.pick("Which", "commit")
    expect(page.locator("#problems")).to_have_text("No problems found.")
    assert not folder.exists()

    with page.expect_popup() as replay:
        user.press("Fight")
    expect(replay.value.locator("#clock")).to_have_text("08:00")
    replay.value.close()
    told = page.get_by_role("status").inner_text()
    user.fill("Pairs of battles", "1")
    with page.expect_popup() as report:
        user.press("Study it")
    expect(report.value.locator(".finding")).to_contain_text("With late, the french side wins")
    expect(report.value.locator("#reproduce")).to_contain_text("This study was not kept.")
    expect(report.value.locator("#reproduce pre, .file")).to_have_count(0)
    user.press("Save")

    scenario = battlesim.load(folder)
    setup = scenario.setup
    assert (warnings_of(scenario), setup.men) == ([], {"french": 7360, "prussian": 4400})
    assert {f.kind for f in setup.map.features} == {"road", "stream", "woods", "place", "village"}
    assert "Réserve,,Division Morel,Grenadiers,2800,,Veteran" in (folder / "forces.csv").read_text()
    assert (folder / "scenario.yaml").read_text().partition("orders:\n")[2] == (
        "  attack: {to: 1re Brigade, do: advance, target: Lindau, then: {do: hold}}\n"
        "  follow: {to: 2e Brigade, do: support, target: 1re Brigade}\n"
        "  prepare: {to: Batterie, do: bombard, target: Lindau}\n"
        '  commit: {to: Réserve, do: advance, target: Lindau, sent: "8:10", binding: true}\n'
        "  defend: {to: Füsiliere, do: hold, target: Lindau}\n"
        "  relieve: {to: Musketiere, do: advance, target: Lindau, when: {shaken: Füsiliere}}\n"
        "\nobjectives:\n  Lindau: {held_by: prussian}\n"
        "\noutcomes:\n  in action: {fights: Réserve}\n"
        "\nvariants:\n  late: {orders.commit.delay: +1h}\n"
    )
    assert scenario.value("forces.Réserve.at") == pytest.approx(CROSSROADS, abs=20)
    assert battlesim.run(scenario).winner in told


def test_things_are_dragged_turned_reshaped_and_undone_and_problems_are_marked(editing, tmp_path):
    def saved():
        user.page.keyboard.press("Control+s")
        user.wait()
        with warnings.catch_warnings(action="ignore"):
            return battlesim.load(tmp_path)

    start(tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    user = editing(tmp_path)
    user.click((0, 1100))
    user.drag(user.pixel((600, 1500)), user.pixel((900, 1200)))
    user.fill("Name", "<b>Far</b> Wood")
    (wood,) = (f for f in saved().setup.map.features if f.name == "<b>Far</b> Wood")
    corners = set(wood.geometry.exterior.coords)
    assert {(-200, 900), (500, 900), (-100, 1600)} < corners
    assert min(dist(corner, (900, 1200)) for corner in corners) < 15

    user.draw("lake", (-400, -500), (200, -500), (-100, -1100))
    user.tab("Forces")
    user.drag(user.pixel("French HQ"), user.pixel((-1700, 600)))
    assert saved().value("forces.1st Brigade.at") == pytest.approx((-1300, 500), abs=15)
    user.drag(user.middle_of("Drag to turn it"), user.pixel((-1700, 1400)))
    turned = saved()
    assert (turned.value("forces.French HQ.facing") + 5) % 360 < 10
    assert turned.value("forces.1st Brigade.at")[1] > 900

    user.drag(user.pixel("Hussars"), user.pixel((-100, -700)))
    mark = user.page.locator(".mark.problem")
    expect(mark).to_have_attribute(
        "title", "forces.Hussars.at: it stands in a lake; give it another position"
    )
    assert dist(user.middle_of(mark.get_attribute("title")), user.pixel("Hussars")) < 30

    user.tab("Orders")
    user.page.locator("#side").get_by_role("button", name="commit").click()
    ends = user.pixel("Reserve"), user.pixel((0, 0))
    user.drag([sum(axis) / 2 for axis in zip(*ends, strict=True)], user.pixel((-680, 800)))
    assert [via for order in saved().setup.orders for via in order.task.via] == [(-680, 800)]
    assert "via: [Cattle Ford]" in (tmp_path / "scenario.yaml").read_text()

    while user.page.get_by_role("button", name="Undo").is_enabled():
        user.press("Undo")
    saved()
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_scan_is_fixed_by_two_known_points_and_traced(editing, tmp_path):
    picture = io.BytesIO()
    Image.new("RGB", (400, 400), "tan").save(picture, "PNG")
    user = editing(tmp_path)
    scan = {"name": "old.png", "mimeType": "image/png", "buffer": picture.getvalue()}
    user.page.get_by_label("Scanned map").set_input_files(scan)
    beside = user.page.locator("#scan-picture img")
    expect(beside).to_be_visible()
    corner = beside.bounding_box()
    side = corner["width"]
    for n, (share, degrees) in enumerate(((0.25, "11.46, 50.96"), (0.75, "11.50, 50.94")), 1):
        user.page.mouse.click(corner["x"] + share * side, corner["y"] + share * side)
        user.fill(f"Point {n} is at", degrees)
    user.press("Done")
    under = user.page.locator("#map .scan img").bounding_box()
    user.press("place")
    middle = under["x"] + under["width"] / 2, under["y"] + under["height"] / 2
    user.page.mouse.move(*middle)
    user.page.mouse.click(*middle)
    user.wait()
    user.press("Save")
    *_, traced = json.loads((tmp_path / "map.geojson").read_text())["features"]
    assert Geod(ellps="WGS84").inv(*traced["geometry"]["coordinates"], 11.48, 50.95)[2] < 40
    assert (tmp_path / "underlay.png").read_bytes() == picture.getvalue()
