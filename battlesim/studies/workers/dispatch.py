"""Dealing battles out to an executor in chunks, and dealing again those whose worker died."""

import time
from collections import deque
from collections.abc import Iterator
from itertools import islice

from battlesim.studies.workers.fighting import Job, Row, failure
from battlesim.studies.workers.pool import Chunk, Executor

SHORTEST_SECONDS = 0.25
LONGEST_SECONDS = 5.0
"""A chunk takes a fiftieth of the time spent so far, within these bounds. That is the most that a
kill can lose, and keeps a long study from making a great many small files."""
LARGEST_CHUNK = 2_000


class Dispatcher:
    """Keeps an executor busy. How battles fall into chunks changes no row."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self._begun = time.monotonic()
        self._pace = SHORTEST_SECONDS
        """Seconds a battle, lately."""
        self._largest = 1

    def fight(self, jobs: Iterator[Job], count: int) -> Iterator[list[Row]]:
        """The rows of `count` jobs, a chunk at a time, as they finish."""
        again: deque[Chunk] = deque()
        suspects: set[Job] = set()
        out = 0
        rows: list[Row] = []
        while True:
            while out < self._executor.size and (again or count):
                if again:
                    chunk = again.popleft()
                else:
                    chunk = list(islice(jobs, self._chunk_size(count)))
                    count -= len(chunk)
                self._executor.send(chunk)
                out += 1
            if rows:  # Only now, so that the executor works while these are stored.
                yield rows
            if not out:
                return
            chunk, fought = self._executor.receive()
            out -= 1
            rows = []
            if fought is not None:
                rows = fought.rows
                self._pace = fought.seconds / len(chunk)
                self._largest = min(max(self._largest, 4 * len(chunk)), LARGEST_CHUNK)
            elif len(chunk) > 1:  # Halving isolates a battle that kills its worker.
                again.extend((chunk[: len(chunk) // 2], chunk[len(chunk) // 2 :]))
            elif chunk[0] in suspects:
                rows = [failure(chunk[0], "the worker that fought it died, twice")]
            else:
                suspects.add(chunk[0])
                again.append(chunk)

    def _chunk_size(self, left: int) -> int:
        seconds = min(max((time.monotonic() - self._begun) / 50, SHORTEST_SECONDS), LONGEST_SECONDS)
        # Chunks shrink toward the end, so that the workers finish together.
        share = left // self._executor.size
        return max(min(int(seconds / max(self._pace, 1e-6)), self._largest, share), 1)
