"""A pool gives the same rows as one process, whatever befalls its workers."""

import multiprocessing
import os
import signal
import subprocess

import psutil
import pyarrow.parquet as pq
import pytest

from battlesim.core.errors import InputError
from battlesim.studies import study
from battlesim.studies.workers.pool import Pool
from tests.studies.ford import DELAY, command, has_ended, script, wait_until

VARY = {DELAY: [0, 20]}


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_two_workers_give_the_same_rows_as_one(ford, tmp_path, method):
    done = script(
        tmp_path,
        f"""
import multiprocessing, pathlib
import pyarrow.parquet as pq
from battlesim.scenario import load
from battlesim.studies import study

if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    ford = load("ford.yaml")
    pathlib.Path("ford.yaml").unlink()
    found = study(ford, n=12, vary={VARY}, workers=2, measures={{"twice": lambda r: 2 * r.turns}})
    pq.write_table(found.runs, "runs.parquet")
""",
    )
    assert (done.returncode, done.stderr) == (0, "")
    alone = study(ford, n=12, vary=VARY, measures={"twice": lambda r: 2 * r.turns})
    assert pq.read_table(tmp_path / "runs.parquet").equals(alone.runs)


def test_a_script_needs_no_main_guard_until_it_asks_for_spawned_workers(ford_file, tmp_path):
    done = script(
        tmp_path,
        """
import multiprocessing
from battlesim.studies import study

multiprocessing.set_start_method("spawn", force=True)
print(study("ford.yaml", n=3).runs.num_rows)
study("ford.yaml", n=1, workers=2)
""",
    )
    assert "3" in done.stdout.split()
    assert "StudyError: the workers die as they start" in done.stderr


def test_a_dead_workers_battles_are_fought_by_another(ford, tmp_path):
    fuse = tmp_path / "fuse"
    fuse.touch()

    def turns(result):
        if result.seed == 7 and fuse.exists():
            fuse.unlink(missing_ok=True)
            os.kill(os.getpid(), signal.SIGKILL)
        return result.turns

    with pytest.warns(RuntimeWarning, match=r"worker \d+ died"):
        found = study(ford, n=15, vary=VARY, workers=2, measures={"t": turns})
    assert found.runs.equals(study(ford, n=15, vary=VARY, measures={"t": turns}).runs)


def test_a_battle_that_kills_every_worker_fails_alone(ford):
    with pytest.warns(RuntimeWarning):
        found = study(ford, n=20, workers=2, measures={"x": lambda r: r.seed == 9 and os._exit(3)})
    assert found.failures == [("baseline", 9, "the worker that fought it died, twice")]
    assert found.arms["baseline"].n == 19
    assert not multiprocessing.active_children()


def test_bad_input_that_a_worker_finds_is_still_bad_input(ford):
    with pytest.raises(InputError, match="gave a dict"):
        study(ford, n=4, workers=2, measures={"x": lambda result: {}})


def test_workers_end_with_their_parent(ford_file):
    with subprocess.Popen(command(ford_file, "-n", 10**6, "--workers", 2)) as parent:
        try:
            wait_until(lambda: len(psutil.Process(parent.pid).children()) >= 2)
            workers = psutil.Process(parent.pid).children(recursive=True)
        finally:
            parent.kill()
    wait_until(lambda: all(map(has_ended, workers)))
    assert all(map(has_ended, workers))


@pytest.mark.parametrize(("platform", "size"), [("win32", 61), ("linux", 128)])
def test_a_pool_stays_within_what_windows_can_wait_on(platform, size, monkeypatch):
    notices = []
    monkeypatch.setattr("sys.platform", platform)
    assert Pool(None, 128, notices.append).size == size
    assert len(notices) == (size < 128)
