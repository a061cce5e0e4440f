"""Keeping a user's own class from changing the battle that it is shown.

Units, headquarters and intents are the engine's own objects, so that they can be compared and
handed back. In a battle that has a plug-in, they refuse to be written to while its code runs.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from battlesim.core.errors import InputError
from battlesim.core.units import Headquarters, Intent, Unit


def _refuse(plugin: str, what: str) -> NoReturn:
    raise InputError(
        f"the {plugin} tried to change {what}, which it may only read. Return an outcome, or "
        "keep your own state in a dict"
    )


class Guard:
    """Knows whose code is running, in one battle."""

    def __init__(self) -> None:
        self._running: str | None = None
        kinds: list[type] = [Unit, Headquarters, Intent]
        self._guarded = {kind: self._subclass(kind) for kind in kinds}

    @contextmanager
    def running(self, plugin: str) -> Iterator[None]:
        """For the length of a call into a plug-in."""
        outer, self._running = self._running, plugin
        try:
            yield
        finally:
            self._running = outer

    def protect(self, thing: object) -> None:
        """Guard a unit, a headquarters or an intent, and every intent that a unit is given."""
        if isinstance(thing, tuple):
            for part in thing:
                self.protect(part)
        elif (guarded := self._guarded.get(type(thing))) is not None:
            thing.__class__ = guarded
            self.protect(getattr(thing, "intent", None))

    def _subclass(self, kind: type) -> type:
        def check(name: str) -> None:
            if self._running is not None:
                _refuse(self._running, f"{kind.__name__}.{name}")

        def set_attribute(thing: object, name: str, value: object) -> None:
            check(name)
            if name in ("intent", "spells"):
                self.protect(value)
            object.__setattr__(thing, name, value)

        members = {"__setattr__": set_attribute, "__delattr__": lambda _, name: check(name)}
        return type(kind.__name__, (kind,), {"__slots__": (), **members})


def members(protocol: type) -> frozenset[str]:
    """The public names that a protocol or a class defines."""
    return frozenset(name for name in dir(protocol) if not name.startswith("_"))


class _View:
    __slots__ = ("_parts",)
    _parts: tuple[str, str, frozenset[str], Callable[[str], Any]]

    def __getattr__(self, name: str) -> Any:
        _, kind, shown, get = self._parts
        if name not in shown:
            raise AttributeError(f"{kind} has no {name!r}")
        return get(name)

    def __setattr__(self, name: str, value: object) -> None:
        _refuse(self._parts[0], f"{self._parts[1]}.{name}")

    def __dir__(self) -> list[str]:
        return sorted(self._parts[2])


def view(plugin: str, kind: str, names: frozenset[str], get: Callable[[str], Any]) -> Any:
    """An object that shows only these names, each as `get` gives it, and can be given none."""
    made = _View()
    object.__setattr__(made, "_parts", (plugin, kind, names, get))
    return made
