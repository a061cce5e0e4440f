"""Executors of battles: this process alone, or a pool of worker processes.

The pool gives each worker its own pipe. With the shared queues of `concurrent.futures`, one death
breaks every worker, hides which battles caused it, and can leave the parent waiting for ever.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Protocol

from battlesim.core.errors import InputError
from battlesim.studies.errors import StudyError
from battlesim.studies.workers.fighting import BattleRunner, ChunkResult, Job, PickledRunner

Chunk = Sequence[Job]
Finished = tuple[Chunk, ChunkResult | None]
"""A chunk and what came of it: None if its worker died."""

Notify = Callable[[str], None]

MOST_ON_WINDOWS = 61
"""Windows waits on at most 63 handles at once. This is the cap of Python's own pool there."""


class Executor(Protocol):
    """Takes chunks of battles, and gives them back fought, in any order."""

    @property
    def size(self) -> int:
        """How many chunks it should hold at once."""

    def send(self, chunk: Chunk) -> None:
        """Hand over a chunk, without waiting for it."""

    def receive(self) -> Finished:
        """Wait for any chunk that was sent."""

    def close(self) -> None:
        """Stop at once, dropping whatever is under way."""


class InProcess:
    """Fights each chunk in this process, when its result is asked for."""

    size = 1

    def __init__(self, runner: BattleRunner) -> None:
        self._runner = runner
        self._chunk: Chunk = ()

    def send(self, chunk: Chunk) -> None:
        self._chunk = chunk

    def receive(self) -> Finished:
        return self._chunk, self._runner.fight(self._chunk)

    def close(self) -> None:
        self._chunk = ()


@dataclass
class _Worker:
    process: BaseProcess
    pipe: Connection
    chunk: Chunk | None = None
    ready: bool = False


class Pool:
    """Up to `size` processes, started when needed, by `method` or the program's own."""

    def __init__(
        self, pickled: PickledRunner, size: int, notify: Notify, method: str | None = None
    ) -> None:
        if sys.platform == "win32" and size > MOST_ON_WINDOWS:
            notify(f"using {MOST_ON_WINDOWS} workers, not {size}: that is the most on Windows")
            size = MOST_ON_WINDOWS
        self.size = size
        self._pickled = pickled
        self._notify = notify
        self._method = method
        self._workers: list[_Worker] = []
        self._failed_starts = 0

    def send(self, chunk: Chunk) -> None:
        worker = next((w for w in self._workers if w.chunk is None), None) or self._start_worker()
        worker.chunk = chunk
        if worker.ready:
            with suppress(OSError):  # It has died, as `receive` will find.
                worker.pipe.send(chunk)

    def receive(self) -> Finished:
        while True:
            busy = [(w, w.chunk) for w in self._workers if w.chunk is not None]
            readable = wait([w.pipe for w, _ in busy])
            worker, chunk = next((w, chunk) for w, chunk in busy if w.pipe in readable)
            try:
                message = worker.pipe.recv()
            except (EOFError, OSError):
                self._remove_dead(worker)
                return chunk, None
            if isinstance(message, InputError):
                raise message
            if worker.ready:
                worker.chunk = None
                return chunk, message
            worker.ready, self._failed_starts = True, 0
            with suppress(OSError):
                worker.pipe.send((self._pickled, chunk))

    def close(self) -> None:
        for worker in list(self._workers):
            self._stop_worker(worker)

    def _start_worker(self) -> _Worker:
        # Asking for the default context by name leaves the program free to choose one later.
        method = self._method or multiprocessing.get_start_method(allow_none=True)
        context = multiprocessing.get_context(method or multiprocessing.get_all_start_methods()[0])
        ours, theirs = context.Pipe()
        process = context.Process(target=_work, args=(theirs,), daemon=True)  # type: ignore[attr-defined]
        process.start()
        theirs.close()
        self._workers.append(_Worker(process, ours))
        return self._workers[-1]

    def _stop_worker(self, worker: _Worker) -> None:
        worker.process.kill()
        worker.process.join()
        worker.pipe.close()
        self._workers.remove(worker)

    def _remove_dead(self, worker: _Worker) -> None:
        worker.process.join(timeout=1)
        self._stop_worker(worker)
        self._failed_starts += not worker.ready
        if self._failed_starts > 1:
            raise StudyError(
                "the workers die as they start. In a script, put the call to study() under "
                '`if __name__ == "__main__":`, or use workers=1'
            )
        self._notify(
            f"worker {worker.process.pid} died (exit status {worker.process.exitcode}); "
            "its battles go to another"
        )


def local_executor(
    runner: BattleRunner, workers: int, notify: Notify, method: str | None = None
) -> Executor:
    """A pool of `workers` processes; or, for one worker, this process."""
    check_workers(workers)
    return Pool(runner.pickled(), workers, notify, method) if workers > 1 else InProcess(runner)


def check_workers(workers: object) -> None:
    """Refuse a number of workers that is not a positive whole number."""
    if not (isinstance(workers, int) and workers >= 1):
        raise InputError(f"workers must be a whole number, at least 1, not {workers!r}")


def _work(pipe: Connection) -> None:
    """A worker's main loop: say that it is ready, load the runner, then fight each chunk."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's business.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        pipe.send(None)
        pickled, chunk = pipe.recv()
        try:
            runner = pickled.load()
            while True:
                pipe.send(runner.fight(chunk))
                chunk = pipe.recv()
        except InputError as error:
            pipe.send(error)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    if parent is not None:
        parent.join()
        os._exit(1)
