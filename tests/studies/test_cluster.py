"""A real Dask scheduler and two worker processes, on this machine."""

import json
import os
import signal
import socket
import subprocess
import sys

import pytest
from distributed import Client

from battlesim import search
from battlesim.core.errors import InputError
from battlesim.studies import StudyError, study
from battlesim.studies.workers import cluster
from tests.studies.ford import DELAY, study_command, wait_until

VARY = {DELAY: [0, "20 min"]}
LOCAL = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@pytest.fixture
def dask(tmp_path_factory):
    """Starts Dask's own commands, in a folder that has none of the study's files."""
    folder, started = tmp_path_factory.mktemp("dask"), []

    def start(*arguments):
        line = [sys.executable, "-m", "dask", *arguments, *LOCAL]
        started.append(subprocess.Popen(line, cwd=folder, stderr=subprocess.DEVNULL))
        return started[-1]

    start.scheduler = start("scheduler", "--port", "0", "--scheduler-file", "address.json")
    written = folder / "address.json"
    try:
        wait_until(lambda: written.exists() and written.read_text().endswith("}"))
        start.address = json.loads(written.read_text())["address"]
        yield start
    finally:
        for process in started:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_same_rows_even_when_a_worker_is_killed(
    dask, ford, ford_file, tmp_path
):
    workers = [dask("worker", dask.address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
    with Client(dask.address) as client:
        client.wait_for_workers(2, timeout=120)
    arguments = ford_file, "-n", 20, "--vary", f"{DELAY}=0,20 min", "--json"
    there = study_command(*arguments, "--scheduler", dask.address)
    assert there.returncode == 0, there.stderr
    assert json.loads(there.stdout)["arms"] == study(ford, 20, vary=VARY).as_json()["arms"]

    sought = ford, "french", {DELAY: [0, 20]}
    searched = search(*sought, budget=20, scheduler=dask.address)
    assert searched.as_json() == search(*sought, budget=20).as_json()

    ford_file.unlink()
    fuse = tmp_path / "fuse"
    fuse.touch()

    def turns(result):
        if result.seed == 55 and fuse.exists():
            fuse.unlink(missing_ok=True)
            os.kill(os.getpid(), signal.SIGKILL)
        return result.turns

    asked = {"n": 100, "vary": VARY, "measures": {"t": turns}}
    with pytest.warns(RuntimeWarning, match="died or left"):
        found = study(ford, scheduler=dask.address, **asked)
    assert -signal.SIGKILL in [worker.poll() for worker in workers]
    assert found.runs.equals(study(ford, **asked).runs)
    assert found.runs.equals(study(ford, workers=2, **asked).runs)


def test_a_cluster_without_workers_or_scheduler_does_not_hang_the_study(dask, ford, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 0)
    with pytest.warns(RuntimeWarning), pytest.raises(StudyError, match="no workers"):
        study(ford, n=2, scheduler=dask.address)

    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 120)
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 2)
    monkeypatch.setattr("warnings.warn", lambda *_, **__: None)
    monkeypatch.setattr(
        "battlesim.studies.progress.Watcher.expect", lambda *_: dask.scheduler.kill()
    )
    with pytest.raises(StudyError, match="has gone"):
        study(ford, n=2, scheduler=dask.address)


def test_an_address_where_nobody_listens_is_bad_input(ford, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            study(ford, n=2, scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}")


def test_a_missing_extra_says_what_to_install(ford, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"pip install 'battlesim-napoleonic\[cluster\]'"):
        study(ford, n=2, scheduler="unused")
