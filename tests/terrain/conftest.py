"""Kernels, run one way or the other."""

from importlib import import_module
from pkgutil import walk_packages

import pytest

import battlesim.terrain
from battlesim.terrain.kernels import Kernel

MODULES = [
    import_module(each.name)
    for each in walk_packages(battlesim.terrain.__path__, "battlesim.terrain.")
]
KERNELS = {each for module in MODULES for each in vars(module).values() if isinstance(each, Kernel)}


class Running:
    """Sets how all kernels run, and notes which have not run compiled."""

    def __init__(self, monkeypatch):
        self._monkeypatch = monkeypatch
        self.idle = set(KERNELS)

    def plain(self):
        for kernel in KERNELS:
            self._monkeypatch.setattr(kernel, "run", kernel.plain)

    def compiled(self):
        for kernel in KERNELS:
            self._monkeypatch.setattr(kernel, "run", self._checked(kernel))

    def _checked(self, kernel):
        """Machine code trusts its arguments' types, so each call's are compared here."""
        first = []

        def run(*arguments):
            types = kernel.types(*arguments)
            if not first:
                first.extend((types, kernel.compiled(*arguments)))
                self.idle.discard(kernel)
            assert types == first[0]
            return first[1](*arguments)

        return run


@pytest.fixture
def running(monkeypatch):
    return Running(monkeypatch)
