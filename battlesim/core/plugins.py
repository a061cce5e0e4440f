"""Finding a rule system or a doctrine by name."""

import pkgutil
from importlib import import_module
from inspect import isclass
from typing import Any, Literal

from battlesim.core.errors import InputError, unknown

PluginKind = Literal["command", "movement", "combat", "doctrine"]

_PACKAGES: dict[PluginKind, str] = {
    "command": "battlesim.rules.command",
    "movement": "battlesim.rules.movement",
    "combat": "battlesim.rules.combat",
    "doctrine": "battlesim.doctrine",
}


def find(kind: PluginKind, name: str) -> type[Any]:
    """The class of that kind and name. Only its own module is imported."""
    module = name.replace("-", "_")
    found = _shipped(kind, module).get(name) if module in _modules(kind) else None
    if found is None:
        raise InputError(unknown(f"{kind} system", name, names(kind)))
    return found


def names(kind: PluginKind) -> list[str]:
    """Every name that `find` knows."""
    return sorted(name for module in _modules(kind) for name in _shipped(kind, module))


def _modules(kind: PluginKind) -> list[str]:
    return [found.name for found in pkgutil.iter_modules(import_module(_PACKAGES[kind]).__path__)]


def _shipped(kind: PluginKind, module: str) -> dict[str, type[Any]]:
    """A shipped system is the class in a module or package that is named after it."""
    members = vars(import_module(f"{_PACKAGES[kind]}.{module}")).values()
    name = module.replace("_", "-")
    return {c.name: c for c in members if getattr(c, "name", None) == name and isclass(c)}
