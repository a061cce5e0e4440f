"""No output destroys an input, a study or another output, and none is left half written."""

import errno
import os
import shutil
import stat
from pathlib import Path

import pytest

import battlesim
from battlesim.studies import study
from tests import pages
from tests.release.promises import FORMAT_1
from tests.studies.ford import FORD

PLUGIN = """
from battlesim.extend import Scripted
open("numbers.txt").close()
class Mine(Scripted):
    name = "mine"
"""
READING = "scenario --rules house-rules.yaml --plugin mine.py"


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.fixture(autouse=True)
def among_the_files(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FORMAT_1, tmp_path / "work"))
    Path("ford.yaml").write_text(FORD)
    Path("mine.py").write_text(PLUGIN)
    Path("numbers.txt").write_text("1")
    with pages.own_plugins():
        yield


@pytest.fixture
def refused(monkeypatch):
    """Types a command, which must fight no battle and change no file, and gives its error."""
    monkeypatch.setattr("battlesim.engine.battle.Battle.result", None)

    def typed(line):
        before = contents()
        status, _, err = pages.typed(f"battlesim {line}")
        assert (status, contents() == before) == (2, True), err
        return err

    return typed


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize(
    ("output", "read"),
    [
        ("run --log out.jsonl", "scenario/scenario.yaml"),
        ("run --replay out.html", "scenario/forces.csv"),
        ("run --log out.jsonl", "scenario/heights.asc"),
        ("run --log out.jsonl", "house-rules.yaml"),
        ("run --log out.jsonl", "mine.py"),
        ("check --map out.png", "scenario/map.geojson"),
    ],
)
def test_an_input_is_refused_under_any_name(refused, output, read, link):
    link(read, output.split()[-1])
    assert "this command reads that file" in refused(f"{output} {READING}")


def test_a_file_that_a_plug_in_reads_is_an_input(refused):
    Path("mine.py").write_text(f"{PLUGIN}# Not loaded by any other test.\n")
    assert "this command reads that file" in refused(f"run {READING} --log numbers.txt")


@pytest.mark.parametrize(
    "line",
    [
        "run scenario --log scenario/scenario.yaml --replay scenario/forces.csv",
        "run ford.yaml --replay x.mp4",
        "run ford.yaml --replay x.jsonl",
        "run ford.yaml --log x.csv",
        "run ford.yaml --log x.jsonl.gz",
        "explain stored --replay x.PDF",
        "check ford.yaml --map x.jpg",
        "study ford.yaml --out x.csv",
        "calibrate battles.csv --out x.yaml",
    ],
)
def test_another_formats_ending_is_refused(refused, line):
    assert any(map(refused(line).__contains__, ("end its name in", "leave the ending out")))


@pytest.mark.parametrize("second", ["out", "./scenario/../out", "OUT", "link.html"])
def test_one_file_is_not_two_outputs(refused, second):
    Path("link.html").symlink_to("out")
    assert "is named for both" in refused(f"run ford.yaml --log out --replay {second}")


@pytest.mark.parametrize(
    "line",
    [
        "run ford.yaml --replay stored/report.html",
        "run ford.yaml --log stored/runs/new.jsonl",
        "run ford.yaml --log shortcut/new.jsonl",
        "run ford.yaml --log fit/fights.jsonl",
        "explain stored --replay stored/report.html",
        "explain stored --replay twin.html",
        "check ford.yaml --map stored/report-charts/losses.png",
        "study ford.yaml --out stored/runs",
        "study stored --out shortcut/again",
        "calibrate battles.csv --out stored",
        "backtest battles.csv --scenarios stored/runs",
        "new stored",
    ],
)
def test_what_belongs_to_a_study_is_refused(refused, line):
    Path("shortcut").symlink_to("stored/runs")
    os.link("stored/summary.csv", "twin.html")
    Path("fit").mkdir()
    Path("fit/fights.jsonl").touch()
    reasons = "belongs to the", "holds a study", "as stored/summary.csv"
    assert any(map(refused(line).__contains__, reasons))


def test_python_refuses_the_same_folders():
    before = contents()
    for out in "stored/runs/again", "results.csv", "ford.yaml":
        with pytest.raises(battlesim.InputError, match=out):
            study("ford.yaml", 1, out=out)
    assert contents() == before


def test_a_calibration_does_not_replace_the_rulebook_that_it_starts_from(refused):
    Path("fit").mkdir()
    Path("fit/fights.jsonl").touch()
    Path("fit/fitted.yaml").write_text("extends: calibrated\n")
    assert "reads that file" in refused("calibrate battles.csv --rules fit/fitted.yaml --out fit")


def test_a_log_is_not_taken_for_the_fights_of_a_calibration():
    shutil.copy("log.jsonl", "fights.jsonl")
    said = pages.typed("battlesim calibrate battles.csv --out . --folds 2 --settings 8")
    assert (said.status, "but no calibration" in said.err) == (2, True)
    assert Path("fights.jsonl").read_bytes() == Path("log.jsonl").read_bytes()
    assert pages.typed("battlesim run ford.yaml --log fights.jsonl").status == 0


@pytest.mark.parametrize("path", ["scenario", "none/x.jsonl", "ford.yaml/x.jsonl", "x" * 300])
def test_a_path_that_cannot_be_written_is_refused_first(refused, path):
    assert "cannot write the log" in refused(f"run ford.yaml --log {path}")


def test_bad_rules_leave_no_scenarios_behind(refused):
    refused("backtest battles.csv --rules none --scenarios plain")


@pytest.mark.parametrize("line", ["run --log a.jsonl", "run --replay a.html", "check --map a.svg"])
def test_a_full_disk_leaves_the_earlier_file(line, monkeypatch):
    def fsync(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    Path(line.split()[-1]).write_text("Earlier")
    before = contents()
    monkeypatch.setattr(os, "fsync", fsync)
    assert pages.typed(f"battlesim {line} ford.yaml").status == 1
    assert contents() == before


def test_a_folder_of_scenarios_is_made_whole_or_not_at_all():
    assert pages.typed("battlesim backtest battles.csv -n 1 --scenarios plain").status == 0
    last = max(Path("plain").iterdir())
    shutil.rmtree("plain")
    Path("plain").mkdir()
    last.touch()
    assert pages.typed("battlesim backtest battles.csv -n 1 --scenarios plain").status == 2
    assert list(Path("plain").iterdir()) == [last]


def test_an_earlier_output_is_replaced_through_its_link_and_stays_private():
    Path("stored/mine.jsonl").touch(0o600)
    Path("latest.jsonl").symlink_to("stored/mine.jsonl")
    for _ in range(2):
        assert pages.typed("battlesim run ford.yaml --log latest.jsonl").status == 0
    assert Path("latest.jsonl").is_symlink()
    assert Path("stored/mine.jsonl").read_text().startswith("{")
    assert stat.S_IMODE(Path("stored/mine.jsonl").stat().st_mode) == 0o600


def test_a_log_may_go_down_a_pipe_and_any_name_to_a_windows_console():
    Path("ford.yaml").write_text(FORD.replace("Guard", "Dąbrowski"), encoding="utf-8")
    windows = {"env": os.environ | {"PYTHONIOENCODING": "cp1252"}, "encoding": "utf-8"}
    done = pages.battlesim(
        "run", "ford.yaml", "--log", "/dev/stdout", cwd=".", errors="replace", **windows
    )
    assert done.returncode == 0, done.stderr
    assert '"Dąbrowski"' in done.stdout
    assert "D\\u0105browski" in done.stdout
