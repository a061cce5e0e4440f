"""Inner loops over arrays: run as plain Python at first, and through numba once that pays.

Loading numba takes longer than a small battle does, so a process waits until its kernels have
cost it about as much. Both ways give the same answers to the last bit, provided that a kernel:

- takes numbers and arrays, and only indexes the arrays and asks their `len` or `shape`;
- returns numbers, and writes anything longer into an array that it is given;
- keeps to arithmetic, `sqrt` and `floor`, which IEEE 754 fixes (it does not fix `hypot` or `exp`);
- calls only functions of its own file that are marked `inner`, and reads only its own file's
  constants: numba's cache on disk goes stale with that file alone.
"""

from collections.abc import Callable
from time import thread_time
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

PATIENCE = 0.4
"""Seconds of plain Python that a process spends in kernels before it loads numba."""

_P = ParamSpec("_P")
_R = TypeVar("_R")

_inner: list[Callable[..., Any]] = []
_spent = 0.0


def inner(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Mark a function that kernels call."""
    _inner.append(function)
    return function


class Kernel(Generic[_P, _R]):
    """A decorator. Call the result's `run`, and look that up afresh each time, since it changes."""

    def __init__(self, function: Callable[_P, _R]) -> None:
        self._function: Callable[..., _R] = function
        self.run: Callable[_P, _R] = self._until_it_pays

    def plain(self, *arguments: Any) -> _R:
        """Run it in Python. A memoryview gives Python's own numbers, which do not overflow."""
        return self._function(*[a.data if isinstance(a, np.ndarray) else a for a in arguments])

    def compiled(self) -> Callable[_P, _R]:
        """It as machine code, which is built once and then kept on disk."""
        from numba import njit
        from numba.extending import register_jitable

        while _inner:
            register_jitable(_inner.pop())
        try:
            built: Callable[_P, _R] = njit(self._function, cache=True)
        except RuntimeError:  # There is no folder to keep it in.
            built = njit(self._function)
        return built

    def _until_it_pays(self, *arguments: Any, **_: Any) -> _R:
        global _spent
        if _spent >= PATIENCE:
            self.run = self.compiled()
            return self.run(*arguments)  # type: ignore[call-arg]
        began = thread_time()
        answer = self.plain(*arguments)
        _spent += thread_time() - began
        return answer
