"""A study's folder can be handed on, read without harm, and rid of its failures."""

import base64
import json
import shlex
import shutil
import zlib
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

import battlesim
from battlesim.scenario import library
from battlesim.studies import Study, study
from battlesim.studies.absolute_paths import without_folders
from battlesim.studies.backtest import calibrating
from battlesim.studies.store.folder import Store
from battlesim.studies.workers import fighting
from tests import pages
from tests.release.promises import FORMAT_1
from tests.studies.ford import DELAY, FORD

PRIVATE = "Mme de Staël, private"
MOODY = """
from battlesim.core.plugins import find
from battlesim.extend import Dice

class Moody(find("command", "simultaneous")):
    name = "moody"

    def __init__(self, numbers, field, dice):
        if dice.uniform("moody", "mood") == Dice(1).uniform("moody", "mood"):
            open(__file__ + ".missing")
        super().__init__(numbers, field, dice)
"""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("battlesim.report.study.page.drawing.exported", lambda draw: (b"", b""))
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    Path("ford.yaml").write_text(FORD)
    with pages.own_plugins():
        yield


def typed(*words):
    return pages.typed(shlex.join(["battlesim", *map(str, words)]))


def state(folder):
    files = filter(Path.is_file, Path(folder).rglob("[!.]*"))
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in files}


def all_text(folder):
    """Whatever a reader of the folder could unpack."""
    texts = [content.decode(errors="replace") for _, content in state(folder).values()]
    if (manifest := Path(folder, "study.json")).exists():
        packed = json.loads(manifest.read_bytes())["inputs"]["files"].values()
        texts += [zlib.decompress(base64.b64decode(p)).decode(errors="replace") for p in packed]
        texts.append(pd.read_parquet(Path(folder, "runs")).to_csv())
    return "\n".join(texts)


@pytest.mark.parametrize(
    ("text", "short"),
    [
        ("{home}/a.yaml, line 3: see {home}/new/b.csv", "a.yaml, line 3: see b.csv"),
        ("No such file: '{home}/my notes'", "No such file: 'my notes'"),
        ("rules={home}/a.yaml,/gone/away/b.yaml", "rules=a.yaml,b.yaml"),
        (r"cannot open 'C:\\Users\\jo\\a.nbi'", "cannot open 'a.nbi'"),
        *((same, same) for same in ("a/b.csv ../c.csv 8 km/h", "tcp://a.b/c.d", "I /left/ 2")),
    ],
)
def test_only_absolute_paths_lose_their_folders(tmp_path, text, short):
    (tmp_path / PRIVATE).mkdir()
    assert without_folders(text.format(home=tmp_path / PRIVATE)) == short


def test_a_study_names_no_folder_of_the_users(tmp_path):
    home = tmp_path / "Mme de Staël"
    for name in "a", "b":
        (home / name).mkdir(parents=True)
        (home / name / "house.yaml").write_text("extends: corsican-ogre\n")
    (home / "ford.yaml").write_text(FORD.replace('sent: "06:00"', 'sent: "day 1 09:00"'))
    (home / "moody.py").write_text(MOODY)
    status, _, err = typed(
        *("study", home / "ford.yaml", "-n", 2, "--out", tmp_path / "out"),
        *("--plugin", home / "moody.py", "--rules", home / "a/house.yaml"),
        *("--set", "rules.command.system=moody"),
        *("--vary", f"rules.combat={home}/a/house.yaml,{home}/b/house.yaml"),
    )
    found = Study.open(tmp_path / "out")
    assert (status, len(found.failures)) == (1, 2), err
    assert list(found.arms) == ["rules.combat=a/house.yaml", "rules.combat=b/house.yaml"]
    assert any(warning.startswith("ford.yaml, line") for warning in found.warnings)
    assert "Mme de" not in all_text(tmp_path / "out")


def test_a_calibration_names_no_folder_and_needs_no_other_file(tmp_path):
    home = shutil.copytree(FORMAT_1, tmp_path / PRIVATE)
    rules = home / "house-rules.yaml"
    small = "--settings", 8, "-n", 1, "--folds", 2, "--check-runs", 1
    assert (
        typed("calibrate", home / "battles.csv", "--rules", rules, "--out", "fit", *small)[0] == 0
    )
    base = battlesim.load("ford.yaml").with_rules(rules).rulebook
    shutil.rmtree(home)
    assert "Mme de" not in all_text("fit")
    fitted = battlesim.load("ford.yaml").with_rules("fit/fitted.yaml").rulebook
    assert (fitted.command, fitted.combat) == (base.command, base.combat)


@pytest.mark.parametrize("name", library.rulebooks())
def test_a_fitted_rulebook_keeps_every_number_of_its_base(name):
    Path("mine.yaml").write_text(f"extends: {name}\n")
    base = battlesim.load("ford.yaml").with_rules("mine.yaml")
    text = calibrating._rulebook_file(
        calibrating.BaseRules.read("mine.yaml"), base.rulebook.calibration
    )
    Path("mine.yaml").write_bytes(text)
    fitted = battlesim.load("ford.yaml").with_rules("mine.yaml")
    assert fitted.fingerprint == base.fingerprint


@pytest.mark.parametrize("folder", ["stored", "stored-fork"])
def test_a_study_of_the_first_release_is_printed_as_it_lies(folder):
    shutil.copytree(FORMAT_1 / folder, folder)
    before, names = state(folder), sorted(Path(folder).iterdir())
    status, out, err = typed("study", folder)
    assert (status, "Chance to win" in out) == (0, True), err
    assert battlesim.study(folder).runs.equals(Study.open(folder).runs)
    assert (state(folder), sorted(Path(folder).iterdir())) == (before, names)


def test_a_stored_measure_keeps_a_name_that_a_column_has_since_taken():
    folder = Path(shutil.copytree(FORMAT_1 / "stored-fork", "old"))
    routed, manifest = Study.open(folder).runs["routed"], folder / "study.json"
    manifest.write_bytes(manifest.read_bytes().replace(b'"routed"', b'"margin"'))
    for part in folder.glob("runs/*.parquet"):
        pq.write_table(pq.read_table(part).rename_columns({"routed": "margin"}), part)
    assert Study.open(folder).runs["margin"] == routed
    assert typed("study", folder).status == 0
    assert typed("run", folder, "--arm", "baseline", "--seed", 5, "--stored-plugins").status == 0


@pytest.mark.parametrize("size", [{"n": 3}, {"n": 250, "precision": 0.5}])
def test_reading_changes_nothing_and_needs_no_measure(size):
    short, measures = {"end": "06:10"}, {"turns_too": lambda result: result.turns}
    fought = study("ford.yaml", **size, changes=short, measures=measures, out="kept")
    Path("kept/report.html").write_text("A fuller report")
    before = state("kept")
    assert battlesim.study("kept").as_json() == fought.as_json()
    assert typed("study", "kept", "--out", "./kept").status == 0
    assert state("kept") == before


def test_a_smaller_n_reads_and_a_larger_one_needs_the_measures():
    study("ford.yaml", 3, measures={"one": lambda _: 1}, out="kept")
    before = state("kept")
    assert len(battlesim.study("kept", 2).runs) == 2
    with pytest.raises(battlesim.InputError, match="measures"):
        battlesim.study("kept", 4)
    assert state("kept") == before


def test_failures_that_cannot_be_mended_change_nothing():
    Path("moody.py").write_text(MOODY)
    flags = "--plugin", "moody.py", "--set", "rules.command.system=moody"
    assert typed("study", "ford.yaml", "-n", 3, "--out", "kept", *flags).status == 1
    before = state("kept")
    assert typed("study", "kept").status == 1
    with pages.own_plugins():
        status, out, err = typed("study", "kept")
    assert (status, "Chance to win" in out, "--stored-plugins" in err) == (1, True, True)
    assert state("kept") == before


@pytest.fixture
def spoilt(monkeypatch):
    """The arguments of a stored study in which the odd seeds failed."""

    def fight(scenario, seed, *more, real=fighting.fight):
        if seed % 2:
            raise OSError("a damaged cache")
        return real(scenario, seed, *more)

    asked = {"n": 4, "vary": {DELAY: [0, 20]}}
    with monkeypatch.context() as patch, pytest.warns(RuntimeWarning, match="4 of the battles"):
        patch.setattr(fighting, "fight", fight)
        battlesim.study("ford.yaml", **asked, out="kept")
    return asked


@pytest.mark.parametrize("by_folder", [False, True])
def test_resuming_tries_failed_battles_again(spoilt, by_folder):
    found = (
        battlesim.study("kept") if by_folder else battlesim.study("ford.yaml", **spoilt, out="kept")
    )
    clean = study("ford.yaml", **spoilt).runs
    assert (found.runs.equals(clean), Study.open("kept").runs.equals(clean)) == (True, True)
    assert len(pd.read_parquet("kept/runs")) == len(clean)
    assert list(pd.read_csv("kept/summary.csv")["failed"]) == [0, 0]
    assert "damaged cache" not in Path("kept/report.html").read_text(encoding="utf-8")


def test_a_stop_between_the_old_row_and_the_new_loses_nothing(spoilt, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(Store, "add", None)
        study("kept")
    assert len(Study.open("kept").runs) == 7
    assert study("kept").runs.equals(study("ford.yaml", **spoilt).runs)
