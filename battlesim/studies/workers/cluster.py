"""Many machines, through a Dask scheduler. Workers need none of the user's files."""

import threading
import time
from concurrent.futures import CancelledError
from functools import lru_cache
from queue import Empty, SimpleQueue
from typing import Any

from battlesim.core.errors import InputError, Problem
from battlesim.studies.errors import StudyError, need_extra
from battlesim.studies.workers.fighting import ChunkResult, PickledRunner
from battlesim.studies.workers.pool import Chunk, Finished, Notify

CONNECT_SECONDS = 10
PATIENCE_SECONDS = 120
"""How long a study waits on a cluster that has no workers."""
_POLL_SECONDS = 1.0


class Cluster:
    """The workers of the scheduler at `address`. They may come and go during the study."""

    def __init__(self, pickled: PickledRunner, address: str, notify: Notify) -> None:
        need_extra("distributed", "cluster", "a scheduler")
        from distributed import Client

        try:
            self._client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            cause = f"no Dask scheduler answers at {address!r}: {error}"
            raise InputError(Problem(cause, "--scheduler")) from None
        self._address = address
        self._notify = notify
        # A task, not scattered data: the scheduler makes it again if its holders die.
        self._pickled = self._client.submit(_hold, pickled, pure=False)
        self._sent: dict[Any, Chunk] = {}
        self._done: SimpleQueue[Any] = SimpleQueue()
        self._workers = set(self._client.nthreads())
        self._last_had_workers = time.monotonic()
        if not self._workers:
            notify(f"the scheduler at {address} has no workers yet; waiting for one")

    @property
    def size(self) -> int:
        """Two chunks a worker, so that none waits on the network."""
        return 2 * max(len(self._workers), 1)

    def send(self, chunk: Chunk) -> None:
        future = self._client.submit(_fight, self._pickled, _Boxed(chunk), pure=False)
        self._sent[future] = chunk
        future.add_done_callback(self._done.put)

    def receive(self) -> Finished:
        from distributed import KilledWorker

        while True:
            self._check_workers()
            try:
                future = self._done.get(timeout=_POLL_SECONDS)
                fought: ChunkResult | None = future.result(timeout=CONNECT_SECONDS)
            except Empty:
                continue
            except TimeoutError:  # Its worker died holding the rows, and another is at it.
                future.add_done_callback(self._done.put)
                continue
            except KilledWorker:
                fought = None
            except CancelledError:
                raise self._lost() from None
            except InputError:
                raise
            except Exception as error:
                raise StudyError(
                    f"a worker of {self._address} cannot fight: {error}. "
                    "Each needs this version of battlesim"
                ) from error
            return self._sent.pop(future), fought

    def close(self) -> None:
        self._client.close()

    def _check_workers(self) -> None:
        """Dask quietly gives a dead worker's tasks to others; the user should still hear of it."""
        now = time.monotonic()
        if self._client.status != "running":
            raise self._lost()
        try:
            present = set(self._client.nthreads())
        except OSError:
            raise self._lost() from None
        for worker in sorted(self._workers - present):
            self._notify(f"worker {worker} died or left; its battles go to another")
        if present or self._workers:
            self._last_had_workers = now
        elif now - self._last_had_workers > PATIENCE_SECONDS:
            raise StudyError(f"{self._address} has had no workers for {PATIENCE_SECONDS} s")
        self._workers = present

    def _lost(self) -> StudyError:
        return StudyError(f"the scheduler at {self._address} has gone")


class _Boxed:
    """Keeps Dask from searching a long list of jobs for tasks."""

    def __init__(self, chunk: Chunk) -> None:
        self.chunk = chunk


_ONE_AT_A_TIME = threading.Lock()
_load = lru_cache(maxsize=1)(PickledRunner.load)


def _hold(pickled: PickledRunner) -> PickledRunner:
    """A Dask task whose result is the pickled runner."""
    return pickled


def _fight(pickled: PickledRunner, boxed: _Boxed) -> ChunkResult:
    # A process's battles share its compiled ground, which is not made for threads.
    with _ONE_AT_A_TIME:
        return _load(pickled).fight(boxed.chunk)
