"""The report in a study's folder, as its reader finds it."""

import re
from dataclasses import replace
from html import unescape
from xml.etree import ElementTree

import pytest
from PIL import Image

import battlesim
from battlesim import studies
from battlesim.report.study.page import charts, drawing, evidence, write_report
from battlesim.report.study.page.names import plain
from tests import pages
from tests.pages import typed
from tests.studies.ford import DELAY, FORD, write_ford

MARKUP = "</script><b>x"


@pytest.fixture(autouse=True)
def beside_the_ford(tmp_path, monkeypatch):
    monkeypatch.chdir(write_ford(tmp_path).parent)


@pytest.fixture
def undrawn(monkeypatch):
    """For tests of the words, which need not wait for pictures."""
    monkeypatch.setattr(drawing, "exported", lambda draw: (b"", b""))


def said(folder):
    return unescape((folder / "report.html").read_text(encoding="utf-8"))


def chart_names(folder):
    return {path.stem for path in (folder / "report-charts").iterdir()}


def lettering(folder, chart):
    svg = ElementTree.parse(folder / "report-charts" / f"{chart}.svg")
    return [text.text.strip() for text in svg.findall(".//{*}text")]


def test_a_study_leaves_a_page_that_opens_offline_with_its_charts(visit, tmp_path):
    status, out, _ = typed(
        f"battlesim study ford.yaml --vary {DELAY}=0,80 -n 8 --workers 1 --out a"
    )
    folder = tmp_path / "a"
    assert status == 0
    assert out.index("Chance to win") < out.index("The report is in")
    assert chart_names(folder) == {"curve-1", "changes", "losses", "order-time"}
    assert Image.open(folder / "report-charts/curve-1.png").width == 1600
    alone = (folder / "report.html").rename(tmp_path / "alone.html")
    page = visit(alone)
    won = battlesim.Study.open(folder).arms[f"{DELAY}=0"].wins["french"].value
    assert page.inner_text(".finding").startswith(
        f"With french order delay at 80 min, the french side wins 0% of battles, against {won:.0%}"
    )
    assert "not the faults of the model" in page.inner_text("header")
    assert "The battle ended before the order 'attack' arrived" in page.inner_text("#warnings")
    assert "A typical pair" in page.inner_text("#why")
    assert page.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True] * 4
    assert "0 [0, 32] at 1 h 20 min" in page.get_attribute("#curves img", "alt")
    assert str(tmp_path) not in page.content()


def test_the_commands_on_the_page_run(undrawn, tmp_path):
    battlesim.study("ford.yaml", 3, variants="order-lost", fork_at="06:00", out="Ney's day")
    commands = re.findall("<pre><code>(.*)</code>", said(tmp_path / "Ney's day"))
    assert [command.split()[1] for command in commands] == ["study", "report", "run", "explain"]
    for command in commands:
        status, _, err = typed(command)
        assert status == 0, err
    assert "Each continues the battle of seed 0 as it stood at 06:00" in said(
        tmp_path / "Ney's day"
    )


def test_names_stay_text_in_the_page_and_its_charts(visit, tmp_path):
    side, variant = f"{MARKUP} $a^$", f"_{MARKUP} $\\frac$"
    text = FORD.replace("french", f"'{side}'").replace("order-lost", f"'{variant}'")
    text = text.replace("{forces.Guard.men: 4000}", "{}").replace("{forces.Guard.men: 3000}", "{}")
    text = text.replace("Guard", f"'{MARKUP}G'").replace("The ford", f"'{MARKUP}'")
    (tmp_path / "ford.yaml").write_text(text)
    battlesim.study("ford.yaml", 4, variants=[variant], out="a")
    page = visit(tmp_path / "a/report.html")
    assert page.title() == page.inner_text("h1") == MARKUP
    assert f"{MARKUP}G" in page.inner_text("#why")
    assert page.locator("b, script").count() == 0
    assert {side, variant} <= set(lettering(tmp_path / "a", "changes"))


def test_one_arm_has_its_chances_and_order_times(undrawn, tmp_path):
    battlesim.study("ford.yaml", 1, out="a")
    assert chart_names(tmp_path / "a") == {"chances", "losses", "order-time"}
    (entry,) = [e for e in battlesim.run("ford.yaml", 0).ledger if e.kind == "order"]
    minutes = (entry.arrived + entry.reacting - entry.begun) / 60
    assert f'french, "attack", {minutes:.0f} min; 1 of 1 came' in said(tmp_path / "a")


def test_hundreds_of_arms_are_cut_short_and_the_page_says_so(undrawn, tmp_path):
    vary = {DELAY: range(70, 90), "forces.Guard.men": range(3000, 3010)}
    battlesim.study("ford.yaml", 1, changes={"end": "06:10"}, vary=vary, out="a")
    page = said(tmp_path / "a")
    assert "Of 10 curves, the first 9 are shown" in page
    assert "Of 199 changes, the 36 largest are shown" in page
    assert "Arms not listed here: 100" in page


def test_rulebooks_have_a_line_each_under_each_variant(undrawn, tmp_path):
    rules = ["simplicity", "corsican-ogre"]
    battlesim.study("ford.yaml", 2, rules=rules, variants="same", out="a")
    lines = [f"{name} (french): 0 [-72, +72];" for name in rules]
    assert f"Same: {' '.join(lines)}" in said(tmp_path / "a")


def test_the_explanation_is_of_the_change_that_heads_the_page(undrawn, tmp_path):
    battlesim.study("ford.yaml", 4, variants=["same", "order-lost", "stronger"], out="a")
    assert said(tmp_path / "a").split("With ")[1].startswith("order-lost,")
    assert "“order-lost” against “baseline”" in said(tmp_path / "a")


def test_a_sample_shows_its_settings(tmp_path):
    ranges = {DELAY: [0, 80], "forces.Guard.men": [2000, 4000]}
    sample = {"method": "sobol-indices", "points": 4, "ranges": ranges}
    battlesim.study("ford.yaml", 1, rules="corsican-ogre", sample=sample, out="a")
    assert {"sensitivity", "sobol", "sample"} <= chart_names(tmp_path / "a")
    assert {"2,000", "4,000", "french order delay"} <= set(lettering(tmp_path / "a", "sample"))
    assert "all the sampled arms" in lettering(tmp_path / "a", "losses")


def test_writing_again_touches_only_the_reports_own_files(undrawn, tmp_path):
    folder = tmp_path / "a"
    battlesim.study("ford.yaml", 2, vary={DELAY: [0, 80]}, out=folder)
    (folder / "report-charts/mine.svg").write_text("mine")
    for part in (folder / "runs").iterdir():
        part.unlink()
    record = (folder / "study.json").read_bytes()
    assert typed("battlesim report a")[0] == 0
    assert "4 battles are still to fight" in said(folder)
    assert "No battle was finished" in said(folder)
    assert chart_names(folder) == {"mine"}
    assert (folder / "study.json").read_bytes() == record


def test_a_smaller_n_leaves_a_report_of_the_whole_folder(undrawn, tmp_path):
    for n in (3, 1):
        battlesim.study("ford.yaml", n, out="a")
    assert "3 battles, from seed 0" in said(tmp_path / "a")


def test_failed_battles_are_listed(undrawn, tmp_path):
    measures = {"odd": lambda result: 1 / result.seed}
    with pytest.warns(RuntimeWarning, match="1 of the battles failed"):
        battlesim.study("ford.yaml", 2, measures=measures, out="a")
    assert re.search("baseline, seed 0: .*division by zero", said(tmp_path / "a"))


def test_trouble_with_a_part_costs_only_that_part(monkeypatch, undrawn, tmp_path):
    monkeypatch.setattr(studies.Study, "explain", lambda *_, **__: 1 / 0)
    monkeypatch.setattr(charts, "comparisons", lambda _: [][0])
    with pytest.warns(RuntimeWarning) as warned:
        battlesim.study("ford.yaml", 2, variants="same", out="a")
    assert len(warned) == 2
    assert "no explanation and no order times: ZeroDivisionError" in said(tmp_path / "a")
    assert "could not be drawn: IndexError" in said(tmp_path / "a")
    assert chart_names(tmp_path / "a") == {"losses"}


def test_a_page_that_cannot_be_written_costs_neither_runs_nor_table(undrawn, tmp_path):
    studies.study("ford.yaml", 1, out="a")
    (tmp_path / "a/report.html").mkdir()
    status, out, err = typed("battlesim study ford.yaml -n 2 --workers 1 --out a")
    assert (status, len(battlesim.Study.open("a").runs)) == (0, 2)
    assert "Chance to win" in out
    assert "the report was not written: cannot write" in err
    assert typed("battlesim report a")[0] == 1
    assert not list((tmp_path / "a").glob(".report*"))


def test_slow_battles_are_explained_from_a_few_pairs(monkeypatch, undrawn, tmp_path):
    found = studies.study("ford.yaml", 4, variants="order-lost", out="a")
    monkeypatch.setattr(evidence, "perf_counter", iter([0, 60]).__next__)
    assert write_report(found, tmp_path / "a") == []
    assert "never reached Guard" in said(tmp_path / "a")
    assert "--pairs 3" in said(tmp_path / "a")


def test_a_folders_plug_in_is_not_run_and_the_page_says_what_to_pass(undrawn, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from battlesim.extend import Scripted\nopen('ran', 'w').close()\n"
        "class Mine(Scripted):\n    name = 'reported'\n"
    )
    flags = "--plugin mine.py --set sides.french.doctrine=reported -n 1 --workers 1 --out a"
    assert pages.battlesim("study", "ford.yaml", *flags.split(), cwd=tmp_path).returncode == 0
    assert "order-time" in chart_names(tmp_path / "a")
    (tmp_path / "ran").unlink()
    status, _, err = typed("battlesim report a")
    assert (status, (tmp_path / "ran").exists()) == (0, False)
    assert "--stored-plugins" in err
    assert "Load that with --plugin" in said(tmp_path / "a")


@pytest.mark.parametrize("line", ["nowhere", "a --workers 0", "a --pairs 0"])
def test_bad_input_is_refused(line, tmp_path):
    studies.study("ford.yaml", 1, out="a")
    assert typed(f"battlesim report {line}")[0] == 2
    assert not list(tmp_path.glob("*/report*"))


def test_only_whole_paths_are_put_into_words():
    plan = studies.study("ford.yaml", 1, vary={"orders.attack.delay": [0, 5]}).manifest.plan
    assert plain(plan, "orders.attack.delay=5") == "the delay of “attack” at 5 min"
    assert plain(plan, "orders.attack.delayed") == "orders.attack.delayed"


def test_a_study_of_many_arms_prints_its_tables_and_marks_the_baseline(visit, undrawn, tmp_path):
    battlesim.study("ford.yaml", 1, changes={"end": "06:10"}, vary={DELAY: range(1, 21)}, out="a")
    page = visit(tmp_path / "a/report.html")
    page.emulate_media(media="print")
    rows = page.locator(".figures").first.locator(".level th")
    assert rows.first.inner_text() == "french order delay at 1 min (baseline)"
    assert rows.last.inner_text() == "french order delay at 20 min"
    assert page.evaluate(
        "[...document.querySelectorAll('.scrolled')].every(t => t.scrollHeight <= t.clientHeight)"
    )


def test_the_command_for_the_typical_pair_plays_the_seed_that_is_described(undrawn, tmp_path):
    found = studies.study("ford.yaml", 12, seed=1, variants="order-lost", out="a")
    seed = found.explain(pairs=1).typical.seed
    assert seed != found.explain().typical.seed
    write_report(found, tmp_path / "a", evidence.Effort(pairs=1))
    assert f"Seed {seed} is the only" in said(tmp_path / "a")
    command = re.findall("<pre><code>(.*)</code>", said(tmp_path / "a"))[-1]
    assert typed(command).status == 0
    assert (tmp_path / "pair.html").read_text().count(f"rules, seed {seed}<") == 2


def test_a_value_has_its_unit_though_the_study_stored_no_labels():
    plan = studies.study("ford.yaml", 1, vary={DELAY: [0, 60, "2 h"]}).manifest.plan
    plan = replace(plan, arms=tuple(replace(arm, labels={}) for arm in plan.arms))
    assert [plain(plan, f"With {arm.name}, the") for arm in plan.arms] == [
        f"With french order delay at {value}, the" for value in ("0", "60 min", "2 h")
    ]
