"""The replay, driven in a browser as a reader would drive it."""

import json
import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

import battlesim
from battlesim.core.measures import TURN, clock, span
from battlesim.core.words import ON_FIELD
from battlesim.engine.battle import Battle
from battlesim.report.replay import Showing, write_replay
from benchmarks.replay_page import days_battle
from tests.engine.stage import BATTLE, FIELD, entry, scenario_data, stance, write
from tests.pages import battlesim as command
from tests.support import records

START = 6 * 3600
# The first map, once the frame that is due has been drawn.
SHEET = "(await new Promise(requestAnimationFrame), await import('page/main.js')).panels[0].sheet"

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def mill(tmp_path_factory):
    """A battle's result, and its page."""
    folder = write(tmp_path_factory.mktemp("mill"), scenario_data(BATTLE), FIELD)
    result = battlesim.run(folder)
    write_replay(folder / "battle.html", Showing(result))
    return result, folder / "battle.html"


def shows(page, t):
    expect(page.locator("body")).to_have_attribute("data-shown", str(t))


def figures(page):
    """What is on the map, by name."""
    return page.evaluate(
        f"""async () => Object.fromEntries({SHEET}.figures.map(
            ({{force, ...figure}}) => [force.name, figure]))"""
    )


def names(page):
    return page.evaluate(f"async () => {SHEET}.lettering.set")


def scale(page):
    return page.evaluate(f"async () => {SHEET}.view.scale")


def test_play_pause_scrub_and_the_keys_move_the_clock_and_the_address(visit, mill):
    result, path = mill
    page, end = visit(path), result.turns * TURN
    shows(page, 0)
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#clock")).not_to_have_text("06:00")
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Play")).to_be_visible()

    page.get_by_label("Time of day").fill("1500")
    expect(page.locator("#clock")).to_have_text("06:25")
    for key, t in (("ArrowRight", 1800), ("Shift+ArrowLeft", 1740), ("End", end), ("Home", 0)):
        page.keyboard.press(key)
        shows(page, t)

    page.get_by_label("Time of day").fill(str(end - 60))
    page.keyboard.press(" ")
    shows(page, end)
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    expect(page).to_have_url(re.compile(f"#t={end}$"))

    line = page.locator(".account button", has_text="opens fire").first
    line.click()
    shows(page, records(result, "fire")[0].t)


def test_a_shared_address_opens_on_the_same_view_and_a_broken_one_opens_too(visit, mill):
    page = visit(mill[1], "#t=1800")
    shows(page, 1800)
    before = scale(page)
    page.get_by_label("Whose eyes").select_option("Red HQ")
    page.get_by_role("button", name="Zoom in").click()
    assert scale(page) == pytest.approx(1.5 * before)
    expect(page).to_have_url(re.compile("view="))
    zoomed = page.url
    page.mouse.move(300, 300)
    page.mouse.down()
    page.mouse.move(380, 340)
    page.mouse.up()
    expect(page).not_to_have_url(zoomed)

    shared = visit(mill[1], "#" + page.url.partition("#")[2])
    shows(shared, 1800)
    expect(shared.locator(".whose")).to_have_text("As Red HQ believes it")
    assert figures(shared)["Z"]["pixel"] == pytest.approx(figures(page)["Z"]["pixel"], abs=2)

    shared.evaluate("location.hash = 't=soon&eyes=Nobody&force=%&view=1,x'")
    shows(shared, 0)
    expect(shared.locator(".whose")).to_have_text("The field as it is")


def test_troops_stand_where_the_records_say_and_march_between_turns(visit, mill):
    result, path = mill
    march = next(move for move in records(result, "move", unit="A") if move.path)
    page = visit(path, f"#t={march.t}")
    shows(page, march.t)
    drawn = figures(page)
    for unit in ("A", "B", "Guns", "Z"):
        stood = stance(result, unit, clock(START, march.t))
        assert drawn[unit]["at"] == [round(stood.x), round(stood.y)]
        assert (drawn[unit]["facing"], drawn[unit]["frontage"]) == (stood.facing, stood.frontage)
    assert "Dragoons" not in drawn
    page.get_by_label("Time of day").fill(str(march.t - TURN // 2))
    shows(page, march.t - TURN // 2)
    assert march.path[0][1] + 1 < figures(page)["A"]["at"][1] < march.y - 1


def test_a_click_on_a_unit_tells_its_order_its_losses_and_their_dice(visit, mill):
    result, path = mill
    loss = next(loss for loss in records(result, "loss") if loss.unit in ("A", "B"))
    page = visit(path, f"#t={loss.t}")
    shows(page, loss.t)
    left, top, right, bottom = figures(page)[loss.unit]["box"]
    page.locator(".map").click(position={"x": (left + right) / 2, "y": (top + bottom) / 2})
    dossier = page.locator(".dossier")
    expect(dossier.locator("h2")).to_have_text(loss.unit)
    expect(dossier).to_contain_text(re.compile(r"From Division at 06:00; taken up at 06:\d\d"))
    dossier.get_by_text(f"{clock(START, loss.t)}: {loss.men:,} ({loss.cause})").click()
    rolls = [roll for roll in records(result, "roll", t=loss.t) if roll.sides == 6]
    told = dossier.locator("details[open]").inner_text()
    assert any(f"rolls {' '.join(map(str, roll.dice))} (d6)" in told for roll in rolls)
    page.keyboard.press("Escape")
    expect(dossier).to_be_hidden()


def test_a_click_on_an_order_gives_its_ledger_and_every_control_has_a_label(visit, mill):
    result, path = mill
    page, commit = visit(path), entry(result, "commit")
    shows(page, 0)
    expect(page.locator(".messages .message")).to_have_count(len(result.ledger))
    page.locator(".message", has_text="commit:").dispatch_event("click")
    dossier = page.locator(".dossier")
    expect(dossier).to_contain_text(f"handed over at {clock(START, commit.arrived)}")
    expect(dossier.get_by_role("row", name="On the road")).to_contain_text(span(commit.riding))
    unnamed = page.evaluate(
        """[...document.querySelectorAll("button, select, input")].filter((control) =>
            !(control.ariaLabel || control.labels.length || /\\w/.test(control.textContent))
        ).map((control) => control.outerHTML)"""
    )
    assert unnamed == []


BELIEFS = {
    "a river crossing": lambda folder: write(folder, scenario_data(BATTLE), FIELD),
    "orders sent before the start": lambda folder: write(
        folder, scenario_data(BATTLE, "orders: {commit: {sent: '5:35'}}"), FIELD
    ),
    "commanders who think": lambda folder: "meeting-engagement",
    "reinforcements": lambda folder: "advance-guard",
}


@pytest.mark.parametrize("case", BELIEFS)
def test_a_commanders_eyes_show_what_the_engine_has_him_believe(visit, tmp_path, case):
    scenario = battlesim.load(BELIEFS[case](tmp_path))
    battle = Battle(scenario.setup, scenario.rulebook, scenario.doctrines, 1, True)
    believed = {}
    for t in range(0, scenario.setup.duration + 1, TURN):
        battle.play_until(t)
        for name, commander in battle.chain.commanders.items():
            known = commander.beliefs.friends | commander.beliefs.enemies
            believed[name, t] = {
                force.name: [
                    t - force.seen,
                    round(force.x),
                    round(force.y),
                    force.men,
                    force.status,
                ]
                for force in known.values()
                if force.status in ON_FIELD and force.name != name
            }
    result = battle.result()
    believed = {key: known for key, known in believed.items() if key[1] <= result.turns * TURN}
    write_replay(tmp_path / "battle.html", Showing(result))
    shown = visit(tmp_path / "battle.html").evaluate(
        """async (moments) => {
            const [{ battle }] = (await import("page/main.js")).panels;
            const { figuresAt } = await import("page/eyes.js");
            return JSON.stringify(moments.map(([name, t]) => Object.fromEntries(
                figuresAt(battle, battle.forces.get(name), t)
                    .filter(({ force }) => force.name !== name)
                    .map(({ force, age, at, men, status }) =>
                        [force.name, [age, ...at, men, status]]))));
        }""",
        [list(moment) for moment in believed],
    )
    for (moment, known), drawn in zip(believed.items(), json.loads(shown), strict=True):
        assert drawn == known, moment
    assert any(age > 0 for known in believed.values() for age, *_ in known.values())


def test_old_news_is_labelled_with_its_age_and_unseen_troops_are_not_drawn(visit, tmp_path):
    hidden = "forces: {A: {at: [0, 500]}, B: {parent: Blue HQ, arm: infantry, men: 900, at: Far}}"
    folder = write(tmp_path, scenario_data(hidden, "places: {Far: [30000, 0]}"))
    write_replay(folder / "battle.html", Showing(battlesim.run(folder)))
    page = visit(folder / "battle.html", "#t=4200&wide=1")
    shows(page, 4200)
    assert "Z" in figures(page)
    page.get_by_label("Whose eyes").select_option("Blue HQ")
    page.get_by_label("Outline the truth").check()
    assert set(figures(page)) == {"Blue HQ", "A", "B"}
    assert {name["text"]: name["note"] for name in names(page)}["B"] == "1 h 10 min ago"


def test_the_map_follows_the_fighting_and_an_inset_keeps_the_distant_troops(visit, tmp_path):
    far = "forces: {Far: {parent: Blue HQ, arm: infantry, men: 900, at: [30000, 0]}}"
    folder = write(tmp_path, scenario_data(BATTLE, far), FIELD)
    result = battlesim.run(folder)
    write_replay(folder / "battle.html", Showing(result))
    shot = records(result, "fire")[0]
    page = visit(folder / "battle.html", f"#t={shot.t}")
    shows(page, shot.t)
    size, inset = page.locator(".map").bounding_box(), page.locator(".overview")

    def in_the_picture(name):
        x, y = figures(page)[name]["pixel"]
        return 0 < x < size["width"] and 0 < y < size["height"]

    assert in_the_picture(shot.unit)
    assert in_the_picture(shot.target)
    assert not in_the_picture("Far")
    close, corner = scale(page), inset.bounding_box()
    inset.click(position={"x": corner["width"] - 7, "y": corner["height"] / 2})
    assert in_the_picture("Far")
    assert scale(page) == close

    page.get_by_role("button", name="Show all the troops").click()
    expect(inset).to_be_hidden()
    expect(page).to_have_url(re.compile("wide=1"))
    assert in_the_picture("Far")
    assert in_the_picture(shot.unit)
    page.keyboard.press("0")
    expect(inset).to_be_visible()


def test_a_large_armys_message_chart_opens_on_its_higher_commanders(visit, tmp_path):
    result = battlesim.run(battlesim.load("marengo-1800").with_changes({"end": "12:00"}))
    write_replay(tmp_path / "battle.html", Showing(result))
    page = visit(tmp_path / "battle.html")
    shows(page, 0)
    page.get_by_label("Show reports").uncheck()
    lines = page.locator(".messages .message")
    expect(lines.filter(has_text="recall: from Bonaparte to Desaix")).to_have_count(1)
    expect(lines.filter(has_text="from Desaix to Musnier")).to_have_count(0)
    page.get_by_label("Show every command").check()
    expect(lines).to_have_count(sum(line.kind == "order" for line in result.ledger))


def test_a_battle_of_two_days_changes_its_date_at_midnight(visit, tmp_path):
    night = "{date: '1809-04-30', start: '22:00', end: day 2 02:00}"
    write_replay(
        tmp_path / "battle.html", Showing(battlesim.run(write(tmp_path, scenario_data(night))))
    )
    page = visit(tmp_path / "battle.html", "#t=6600")
    shows(page, 6600)
    expect(page.locator("#date")).to_have_text("30 April 1809")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#date")).to_have_text("1 May 1809")
    expect(page.locator(".account h3").last).to_have_text("Day 2")


def test_markup_in_names_stays_text(visit, tmp_path):
    name = "</script><b>x"
    data = json.loads(json.dumps(scenario_data(BATTLE)).replace('"Division"', f'"{name}"'))
    folder = write(
        tmp_path,
        data | {"name": f"</title>{name}"},
        [*FIELD, ("woods", "POINT (0 1500)", name + "!")],
    )
    write_replay(folder / "battle.html", Showing(battlesim.run(folder), caption=name))
    page = visit(folder / "battle.html", "#t=3000")
    shows(page, 3000)
    page.get_by_label("How much the account tells").select_option("Everything")
    page.get_by_label("Find a force").select_option(name)
    page.get_by_role("button", name="See through his eyes").click()
    expect(page.locator(".whose")).to_have_text(f"As {name} believes it")
    expect(page.locator(".dossier h2")).to_have_text(name)
    expect(page.locator(".account")).to_contain_text(name)
    expect(page).to_have_title(f"</title>{name}")
    expect(page.locator("b", has_text=re.compile("^x"))).to_have_count(0)


def test_a_day_of_200_units_is_under_5_mb_and_no_two_names_overlap(visit, tmp_path):
    path = tmp_path / "battle.html"
    write_replay(path, Showing(days_battle(tmp_path)))
    assert path.stat().st_size < 5_000_000
    page = visit(path, "#t=3000&view=14000,0,0.1")
    shows(page, 3000)
    boxes = [name["box"] for name in names(page)]
    assert len(boxes) > 20
    for a, b in combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


def test_run_with_odds_charts_them_as_it_printed_them(visit, tmp_path):
    flags = "--odds", "-n", 4, "--workers", 1, "--json", "--replay", "odds.html"
    done = command("run", "village-assault", *flags, cwd=tmp_path)
    point = json.loads(done.stdout)["odds"]["points"][2]
    page = visit(tmp_path / "odds.html", f"#t={point['t']}")
    shows(page, point["t"])
    expect(page.locator(".odds .key")).to_contain_text(
        f"french {point['wins']['french']['rate']:.0%}"
    )


def test_explain_shows_two_arms_side_by_side_on_one_clock(visit, tmp_path):
    vary = {"sides.french.order_delay": [0, 60]}
    battlesim.study("village-assault", n=6, vary=vary, workers=1, out=tmp_path / "study")
    done = command("explain", "study", "--workers", 1, "--replay", "pair.html", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    page = visit(tmp_path / "pair.html", "#t=1800&message=commit")
    shows(page, 1800)
    expect(page.locator(".cartouche h2")).to_have_text(
        ["Baseline: french order delay at 0", "What if: french order delay at 60 min"]
    )
    prompt, slow = page.locator(".dossier").all()
    expect(prompt).not_to_contain_text("Held back")
    expect(slow.get_by_role("row", name="Held back")).to_contain_text("1 h")
    expect(page.locator(".account li", has_text="the two battles part")).to_have_count(2)
    expect(slow).to_contain_text("the scenario delays every order from")
    page.get_by_label("Find a force").first.select_option("British HQ")
    left = prompt.bounding_box()["x"] - page.locator(".map").first.bounding_box()["x"]
    assert 0 < figures(page)["British HQ"]["pixel"][0] < left
    banner = page.locator("#parting")
    expect(banner).to_be_in_viewport()
    expect(banner).to_contain_text("in the first alone, a rider leaves")
    banner.click()
    shows(page, banner.get_attribute("data-t"))
    slider, mark = (page.locator(name).bounding_box() for name in ("#scrub", "#parting-mark"))
    share = page.locator("#scrub").evaluate("scrub => scrub.value / scrub.max")
    assert mark["x"] == pytest.approx(slider["x"] + share * slider["width"], abs=16)


def test_the_keys_work_wherever_the_focus_is(visit, mill):
    result, path = mill
    page, shot = visit(path), records(result, "fire")[0].t
    page.locator(".account button", has_text="opens fire").first.click()
    shows(page, shot)
    page.keyboard.press(" ")
    expect(page.locator("#play")).to_have_text("Pause")
    page.keyboard.press("Home")
    moments = page.evaluate("async () => (await import('page/main.js')).panels[0].account.moments")
    first, second, *_ = sorted({at - START for at in moments if at > START})
    for key, t in (("n", first), ("PageDown", second), ("p", first)):
        page.keyboard.press(key)
        shows(page, t)

    for key in ("f", "ArrowDown", "m"):
        page.keyboard.press(key)
    expect(page.get_by_label("Find a force")).not_to_be_focused()
    page.keyboard.press("m")
    expect(page.get_by_label("Find a force")).to_be_focused()
    expect(page.locator(".dossier h2")).to_have_text("Blue HQ")
    for key in ("Tab", "Tab"):
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Close")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.get_by_label("Find a force")).to_be_focused()
    expect(page.locator(".account [tabindex='0']")).to_have_count(1)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Escape")
    expect(page.locator(".dossier")).to_be_hidden()


def test_the_slider_is_wide_and_still_and_a_phone_keeps_clock_and_dossier_in_sight(visit, tmp_path):
    night = "{start: '22:00', end: day 2 02:00}"
    path = tmp_path / "battle.html"
    write_replay(path, Showing(battlesim.run(write(tmp_path, scenario_data(night)))))
    page = visit(path)
    shows(page, 0)
    before = page.locator("#scrub").bounding_box()
    page.keyboard.press("End")
    expect(page.locator("#clock")).to_have_text("day 2 02:00")
    assert page.locator("#scrub").bounding_box() == before

    page.set_viewport_size({"width": 360, "height": 700})
    page.keyboard.press("Home")
    shows(page, 0)
    assert page.locator("#scrub").bounding_box()["width"] > 320
    left, top, right, bottom = figures(page)["Z"]["box"]
    page.locator(".map").click(position={"x": (left + right) / 2, "y": (top + bottom) / 2})
    expect(page.locator(".dossier h2")).to_be_in_viewport(ratio=1)
    page.locator(".strength").scroll_into_view_if_needed()
    expect(page.locator("#clock")).to_be_in_viewport(ratio=1)


@pytest.mark.filterwarnings("ignore:.*beyond the map")
def test_what_is_chosen_comes_into_view_and_a_ledger_says_what_held_the_rider(visit, tmp_path):
    far = """
    forces: {Far: {parent: Blue HQ, arm: infantry, men: 900, at: [30000, 0]}}
    sides: {blue: {order_delay: 5, courier_loss: 0}}
    orders: {commit: {delay: 20}}
    """
    result = battlesim.run(write(tmp_path, scenario_data(BATTLE, far), FIELD))
    write_replay(tmp_path / "battle.html", Showing(result))
    page = visit(tmp_path / "battle.html", f"#t={records(result, 'fire')[0].t}")
    page.get_by_label("Find a force").select_option("Far")
    size = page.locator(".map").bounding_box()
    middle = [size["width"] / 2, size["height"] / 2]
    assert figures(page)["Far"]["pixel"] == pytest.approx(middle, abs=2)

    page.locator(".message", has_text="commit:").dispatch_event("click")
    left = records(result, "order_sent", order="commit")[0].t
    dossier = page.locator(".dossier")
    expect(dossier).to_contain_text(f"the rider left at {clock(START, left)}")
    expect(dossier).to_contain_text(
        "this order by 20 min (its delay), and every order from Blue HQ"
    )
    for name in ("Blue HQ", "Reserve"):
        assert figures(page)[name]["pixel"] == pytest.approx(middle, rel=1)


def test_the_end_shows_the_result_and_the_address_keeps_the_map_alone(visit, mill):
    result, path = mill
    page = visit(path, "#eyes=Blue+HQ")
    expect(page.locator(".result")).to_be_hidden()
    truly = page.locator(".legend li", has_text="where it truly is")
    expect(truly).to_be_hidden()
    page.get_by_label("Outline the truth").check()
    expect(truly).to_be_visible()
    for key in ("End", "m"):
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile("bare=1"))
    page.reload()
    expect(page.locator("aside")).to_be_hidden()
    expect(page.locator(".result")).to_be_visible()
    expect(page.locator(".result p")).to_contain_text(result.winner)
    for name, side in result.sides.items():
        lost = page.locator(".result").get_by_role("row", name=name).get_by_role("cell").nth(1)
        expect(lost).to_have_text(f"{side.casualties:,}")


@pytest.mark.filterwarnings("ignore:.*beyond the map")
def test_the_town_of_the_title_is_named_and_no_name_lies_on_another_village(visit, tmp_path):
    places = """
    name: The fight at Tiny
    end: 6:10
    objectives: {The Inn of the Good Alliance: {}}
    """
    field = [
        ("village", "POINT (0 40000)", "Tiny"),
        ("place", "POINT (0 5000)", "The Inn of the Good Alliance"),
        ("village", "POLYGON ((-400 4500, 400 4500, 400 4900, -400 4900, -400 4500))", "Below"),
    ]
    path = tmp_path / "battle.html"
    write_replay(path, Showing(battlesim.run(write(tmp_path, scenario_data(places), field))))
    assert "Tiny" in [name["text"] for name in names(visit(path, "#wide=1"))]
    page = visit(path, "#view=0,4700,0.1")
    (inn,) = (name["box"] for name in names(page) if "Inn" in name["text"])
    assert inn[3] < page.locator(".map").bounding_box()["height"] / 2 - 20
