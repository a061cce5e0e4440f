"""Inner loops over arrays: run as plain Python at first, and through numba once that pays.

Loading numba takes longer than a small battle does, so a process waits until its kernels have
cost it about as much. Both ways give the same answers to the last bit, provided that a kernel:

- takes numbers, arrays and named tuples of them, and only indexes the arrays and asks their `len`
  or `shape`;
- is given the same types in every call, and arrays that are contiguous: nothing checks this, which
  is what makes a call cheap. Only a parameter annotated `float` may be given any real number;
- refuses a position that is not finite before it takes its `floor`, of which machine code would
  make a wild index;
- returns numbers, and writes anything longer into an array that it is given;
- keeps to arithmetic, `sqrt` and `floor`, which IEEE 754 fixes (it does not fix `hypot` or `exp`);
- calls only functions that are marked `inner`, and reads only constants, of `terrain`: the cache
  on disk goes stale with that package alone.
"""

from collections.abc import Callable
from inspect import signature
from threading import Lock
from time import thread_time
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

PATIENCE = 0.8
"""Seconds of plain Python that a process spends in kernels before it loads numba."""

_P = ParamSpec("_P")
_R = TypeVar("_R")

_inner: list[Callable[..., Any]] = []
_spent = 0.0
_compiling = Lock()


def inner(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Mark a function that kernels call."""
    _inner.append(function)
    return function


class Kernel(Generic[_P, _R]):
    """A decorator. Call the result's `run`, and look that up afresh each time, since it changes."""

    def __init__(self, function: Callable[_P, _R]) -> None:
        self._function: Callable[..., _R] = function
        self._built: Any = None
        self.run: Callable[_P, _R] = self._until_it_pays

    def plain(self, *arguments: Any) -> _R:
        """Run the kernel in Python, on memoryviews: their numbers do not overflow."""
        return self._function(*map(_viewed, arguments))

    def types(self, *arguments: Any) -> tuple[Any, ...]:
        """The numba types of some arguments."""
        from numba import float64, typeof

        hints = (each.annotation for each in signature(self._function).parameters.values())
        return tuple(
            float64 if hint is float else typeof(argument)  # type: ignore[no-untyped-call]
            for hint, argument in zip(hints, arguments, strict=True)
        )

    def compiled(self, *arguments: Any) -> Callable[_P, _R]:
        """The kernel as machine code, which takes arguments of the same types as these."""
        from numba import config

        from battlesim.terrain import machine_code

        if config.DISABLE_JIT:  # type: ignore[attr-defined]
            return self.plain  # type: ignore[return-value]
        types = self.types(*arguments)
        with _compiling:
            while _inner:
                machine_code.register(_inner.pop())
            if self._built is None:
                self._built = machine_code.dispatcher(self._function, types)
            entry: Callable[_P, _R] = self._built.get_overload(types)
        return entry

    def _until_it_pays(self, *arguments: Any, **_: Any) -> _R:
        global _spent
        if _spent >= PATIENCE:
            self.run = self.compiled(*arguments)
            return self.run(*arguments)  # type: ignore[call-arg]
        began = thread_time()
        answer = self.plain(*arguments)
        _spent += thread_time() - began
        return answer


def _viewed(argument: Any) -> Any:
    if isinstance(argument, np.ndarray):
        return argument.data
    if isinstance(argument, np.generic):
        return argument.item()  # Machine code would not work in its narrower type.
    if isinstance(argument, tuple):
        return tuple.__new__(type(argument), map(_viewed, argument))
    return argument
