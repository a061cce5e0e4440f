"""A stored study, met by a battlesim other than the one that fought it."""

import json
import shutil
from contextlib import chdir, contextmanager
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pyarrow.parquet as pq
import pytest

import battlesim
from battlesim.scenario import values
from battlesim.studies import Study, build, study
from battlesim.studies.workers import fighting
from tests.pages import typed
from tests.studies.ford import DELAY

N = 8
ASKED = f"battlesim study ford.yaml --vary {DELAY}=0,20min --out kept"


@contextmanager
def an_earlier_build(differing_seed=None):
    """It has other code and other fingerprints, and may fight one seed otherwise."""
    cells_of = fighting.cells_of

    def cells(result, setup):
        return cells_of(
            replace(result, turns=99) if result.seed == differing_seed else result, setup
        )

    with (
        mock.patch(
            "battlesim.studies.store.manifest.this_build", lambda: build.Build("0.1.0", "0" * 64)
        ),
        mock.patch.object(values, "fingerprint", lambda *a, now=values.fingerprint: now(*a)[::-1]),
        mock.patch.object(fighting, "cells_of", cells),
    ):
        yield


@pytest.fixture
def stored(ford_file, monkeypatch):
    monkeypatch.setattr("battlesim.report.study.page.drawing.exported", lambda draw: (b"", b""))

    def store(differing_seed=None):
        with an_earlier_build(differing_seed):
            study("ford.yaml", N, vary={DELAY: [0, "20min"]}, out="kept")
        Path("kept/report.html").write_text("The first report")
        return contents()

    with chdir(ford_file.parent):
        yield store


def contents():
    return {file: file.read_bytes() for file in Path("kept").rglob("[!.]*") if file.is_file()}


@pytest.mark.parametrize("command", [ASKED, "battlesim study kept"])
def test_a_build_that_gives_every_stored_row_may_add_to_them(stored, command):
    stored()
    status, _, err = typed(f"{command} -n {N + 1}")
    assert (status, f"checking all {2 * N}" in err) == (0, True)
    extended = Study.open("kept")
    assert extended.manifest.is_of_this_build
    assert extended.runs.equals(study("ford.yaml", N + 1, vary={DELAY: [0, "20min"]}).runs)


@pytest.mark.parametrize("seed", range(0, N, 2))
def test_one_row_that_differs_bars_all_additions(stored, seed):
    before = stored(differing_seed=seed)
    status, _, err = typed(f"{ASKED} -n {N + 1}")
    assert status == 2
    assert f"with seed {seed} does not give its stored row: turns is" in err
    assert contents() == before


def test_it_is_still_read_and_can_be_fought_afresh(stored):
    before = stored(differing_seed=0)
    for command in (
        f"{ASKED} -n {N}",
        "battlesim study kept",
        "battlesim explain kept",
        "battlesim run kept --arm baseline --seed 0",
    ):
        status, _, err = typed(command)
        assert (status, "battlesim 0.1.0 (build 00000000)" in err) == (0, True), err
    Path("ford.yaml").rename("gone.yaml")
    assert typed("battlesim study kept --out afresh").status == 0
    assert Study.open("afresh").runs.equals(study("gone.yaml", N, vary={DELAY: [0, "20min"]}).runs)
    assert contents() == before


def test_a_column_that_was_added_since_is_left_out(stored):
    stored()
    for part in Path("kept/runs").iterdir():
        pq.write_table(pq.read_table(part).drop_columns("end_reason"), part)
    assert typed(f"{ASKED} -n {N + 1}").status == 0
    assert typed("battlesim run kept --arm baseline --seed 0").status == 0
    assert "end_reason" not in Study.open("kept").runs.column_names


def test_a_changed_input_is_named_whatever_the_build(stored):
    stored()
    status, _, err = typed(f"{ASKED} --set forces.Guard.men=2999")
    assert (status, "forces.Guard.men" in err) == (2, True)


def test_a_stored_study_takes_no_new_question(stored):
    stored()
    status, _, err = typed("battlesim study kept --rules simplicity")
    assert (status, "--rules: cannot change a stored study" in err) == (2, True)


def test_a_folder_that_has_a_shipped_name_does_not_hide_it(stored):
    for n in 1, 2:
        line = f"battlesim study village-assault --seed 4 -n {n} --out village-assault --json"
        assert json.loads(typed(line).out)["arms"][0]["n"] == n


def test_the_report_gives_the_command_that_was_typed(stored):
    typed(f"{ASKED} -n 2 --workers 1")
    battlesim.study("kept", n=3)
    assert f"{ASKED.removesuffix(' --out kept')} -n 3<" in Path("kept/report.html").read_text()


def test_a_build_is_known_by_what_decides_a_battle(tmp_path, monkeypatch):
    here = build.this_build()
    shutil.copytree(build._PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(build, "_PACKAGE", tmp_path / "copy")
    for file, decides in ("cli/run.py", False), ("engine/command/courier.py", True):
        with (tmp_path / "copy" / file).open("a") as source:
            source.write("edited = True\n")
        assert (build.this_build.__wrapped__() != here) == decides
