"""`battlesim play`, driven in a browser as its players would drive it."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

import battlesim
from battlesim.game.web.keeping import claimed
from tests.game.mill import at, write
from tests.pages import servers_stopped, typed

expect.set_options(timeout=30_000)

ON_THE_MAP = """async (name) => {
    await new Promise(requestAnimationFrame);
    const { field } = (await import("page/main.js")).page;
    const box = field.sheet.figures.find(({ force }) => force.name === name)?.box;
    const [x, y] = box
        ? [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2]
        : field.sheet.view.toScreen(field.locate(name));
    return { x, y };
}"""


@contextmanager
def playing(folder, *commands):
    """The command in a process of its own, which is killed at the end. Gives its addresses."""
    arguments = ["play", "mill", "--as", *commands, "--seed", "1", "--no-browser", "--workers", "1"]
    command = [sys.executable, "-m", "battlesim", *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            lines = [server.stdout.readline().rstrip() for _ in range(2 * len(commands) + 2)]
            yield lines[::2]
        finally:
            server.kill()


@pytest.fixture
def visit(browser, tmp_path):
    """Open an address. The test fails if the page has an error, or asks for anything else."""
    write(tmp_path / "mill")
    faults, contexts = [], []

    def open_(address, **options):
        contexts.append(browser.new_context(reduced_motion="reduce", **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent.url))
        page.goto(address)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert faults == []


def shows(page, time):
    expect(page.locator("body")).to_have_attribute("data-shown", str(at(time)))
    expect(page.locator("#clock")).to_have_text(time)


def point(page, target, touch=False):
    chart = page.locator("#chart .map")
    (chart.tap if touch else chart.click)(position=page.evaluate(ON_THE_MAP, target))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_two_players_fight_a_whole_battle_through_a_reload_and_a_restart(visit, tmp_path):
    tablet = {"viewport": {"width": 820, "height": 1180}, "has_touch": True}
    with playing(tmp_path, "Ney", "Kray") as addresses:
        assert all(re.fullmatch(r"http://127\.0\.0\.1:\d+/[\w-]{32}/", one) for one in addresses)
        ney, kray = visit(addresses[0]), visit(addresses[1], **tablet)
        shows(ney, "06:00")
        point(ney, "Foy")
        point(ney, "Farm")
        press(ney, "Via here…")
        point(ney, "Mill")
        ney.get_by_label("Begin").select_option(label="06:20")
        expect(ney.locator("#preview")).to_contain_text(
            "Advance on Mill by way of Farm at 06:20. It should arrive about 06:08."
        )
        press(ney, "Send the order")
        expect(ney.locator("#book")).to_contain_text("To Foy")

        shows(kray, "06:00")
        point(kray, "Supports", touch=True)
        kray.get_by_role("radio", name="Hold").tap()
        point(kray, [250, -300], touch=True)
        kray.get_by_text("More", exact=True).tap()
        kray.get_by_label("Facing").select_option(label="South-west")
        kray.locator("#send").tap()
        expect(kray.locator("#book")).to_contain_text("near Mill facing south-west.")

        press(ney, "30 min")
        expect(ney.get_by_text("Waiting for the other players")).to_be_visible()
        press(kray, "30 min")
        shows(ney, "06:30")
        ney.reload()
        shows(ney, "06:30")
        ney.get_by_role("tab", name="Orders").click()
        expect(ney.locator("#book")).to_contain_text("Received at 06:0")

    expect(ney.get_by_role("alert")).to_contain_text("The server does not answer")
    with playing(tmp_path, "Ney", "Kray") as again:
        assert again == addresses
        expect(ney.locator("#trouble")).to_be_hidden()
        ney.get_by_role("tab", name="Drafts").click()
        press(ney, "Send at 07:00")
        expect(ney.locator("#drafts")).not_to_contain_text("Reserve")
        umpire = visit(again[2])
        shows(umpire, "06:30")
        expect(umpire.locator("#players")).to_contain_text("near Mill facing south-west.")
        umpire.close()
        for page in (ney, kray):
            press(page, "To the end")
            press(page, "Fight to the end")
        result = battlesim.run(tmp_path / "the-mill-kray-ney.yaml", 1)
        verdicts = {"blue": ["Victory", "Defeat"], "red": ["Defeat", "Victory"]}[result.winner]
        for page, verdict in zip((ney, kray), verdicts, strict=True):
            expect(page.locator("#verdict")).to_have_text(verdict)
        assert {"Ney-1", "Ney-2", "Kray-1"} <= result.arrivals.keys()
        expect(ney.locator("#costs")).to_contain_text(f"{result.sides['blue'].casualties:,}")
        expect(ney.locator("#believed .whose")).to_contain_text("As Ney believes it")
        expect(ney.locator("#true .whose")).to_contain_text("The field as it is")
        press(ney, "Fight my orders 200 times")
        expect(ney.locator("#refight table")).to_contain_text("Blue wins")
        press(ney, "Stop")
        expect(ney.locator("#finding")).to_contain_text("95% intervals")
        ney.goto(again[0] + ney.locator("#replay").get_attribute("href"))
        expect(ney.locator(".whose")).to_contain_text("As Ney believes it")


def test_one_player_can_do_everything_by_keyboard_and_names_stay_text(visit, tmp_path):
    name = "<img src=x> & Co"
    file = tmp_path / "mill/scenario.yaml"
    file.write_text(file.read_text(encoding="utf-8").replace("Guns:", f"{json.dumps(name)}:"))
    with playing(tmp_path, "Ney") as (address, _):
        page = visit(address)
        shows(page, "06:00")
        keys = page.keyboard

        def tab_to(selector):
            for _ in range(40):
                if page.evaluate("(s) => document.activeElement.matches(s)", selector):
                    return
                keys.press("Tab")
            raise AssertionError(f"Tab never reaches {selector}")

        keys.press("o")
        keys.press("ArrowDown")
        tab_to("#verbs input")
        keys.press("ArrowRight")
        for key in ("m", "ArrowUp", "Enter"):
            keys.press(key)
        expect(page.locator("#preview")).to_contain_text("March to ")
        tab_to("#send")
        keys.press("Enter")
        expect(page.locator("#book")).to_contain_text(f"To {name}")
        keys.press("n")
        shows(page, "06:10")
        expect(page.locator("#announcer")).to_contain_text("Foy to advance on Mill")
        keys.press("u")
        shows(page, "06:00")
        assert page.locator("img").count() == 0


def test_the_same_command_goes_on_with_its_game_and_any_other_begins_a_new_one(
    tmp_path, monkeypatch
):
    def saved_in(arguments):
        with servers_stopped():
            said = typed(f"battlesim play {arguments} --no-browser")
        return re.search(r"(It is|Going on from) .*saved in (\S+)\.yaml", said.err).groups()

    monkeypatch.chdir(write(tmp_path / "mill").parent)
    assert saved_in("mill --as Ney") == ("It is", "the-mill-ney")
    assert saved_in("mill --as Ney --seed 2") == ("It is", "the-mill-ney-2")
    assert saved_in("mill --as Ney") == ("Going on from", "the-mill-ney")
    assert saved_in("mill --as Ney --new") == ("It is", "the-mill-ney-3")
    assert saved_in("mill --as Ney") == ("Going on from", "the-mill-ney-3")
    assert saved_in("the-mill-ney-2.yaml") == ("Going on from", "the-mill-ney-2")
    assert (tmp_path / ".the-mill-ney.yaml.addresses").stat().st_mode & 0o077 == 0
    with claimed(tmp_path / "the-mill-ney.yaml"):
        assert "another `battlesim play` has" in typed("battlesim play the-mill-ney.yaml").err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "say whom you take"),
        ("--as Ney --port 70000", "--port: a port is from 0 to 65535"),
        ("--as Ney --tunnel friends", "--tunnel: expected an address"),
        ("--as Ney --save mill/scenario.yaml", "this is there already"),
        ("--as Ney --save none/game.yaml", "cannot write the game"),
    ],
)
def test_a_command_that_cannot_begin_says_why(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(write(tmp_path / "mill").parent)
    said = typed(f"battlesim play mill --no-browser {arguments}")
    assert (said.status, said.out, cause in said.err) == (2, "", True)
    assert list(tmp_path.glob("*.yaml")) == []
