"""Finding a rule system or a doctrine by name: shipped, installed, or in a user's file."""

import pkgutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from traceback import extract_tb
from types import ModuleType
from typing import Any, Literal, NamedTuple

from battlesim.core.errors import InputError, Problem, unknown

PluginKind = Literal["command", "movement", "combat", "doctrine"]
Name = tuple[PluginKind, str]

_TELLTALE_METHODS: dict[PluginKind, str] = {
    "command": "activations",
    "movement": "moves",
    "combat": "fight",
    "doctrine": "decide",
}
"""The method by which a class's kind is told."""
_ONE_FILE = (
    "A plug-in is one file, as only that is stored with a study and sent to workers: "
    "it may import what is installed, but no file beside it"
)


class Plugin(NamedTuple):
    """A user's Python file. It carries its text, so that a worker needs no copy of the file."""

    path: str
    source: str


@dataclass(frozen=True, eq=False)
class _Load:
    """One loading of a file. A file is loaded again to take its names back from another."""

    plugin: Plugin
    builds_on: "tuple[_Load, ...]"


class _Offer(NamedTuple):
    system: type[Any]
    load: _Load


_loaded: list[_Load] = []
_classes: dict[Name, _Offer] = {}
_borrowed: dict[str, dict[Name, type[Any]]] = {}
"""By module, the classes of other plug-ins that it looked up as it ran."""
_running: list[dict[Name, type[Any]]] = []


def find(kind: PluginKind, name: str) -> type[Any]:
    """The class of that kind and name."""
    found = _shipped(kind, name)
    if found is None and (offer := _classes.get((kind, name))):
        found = offer.system
        if _running:
            _running[-1][kind, name] = found
    if found is None and name in _entry_points(kind):
        found = _entry_points(kind)[name].load()
        _check(kind, found, f"entry point {name!r}")
    if found is None:
        raise InputError(
            unknown(kind if kind == "doctrine" else f"{kind} system", name, names(kind))
        )
    return found


def names(kind: PluginKind) -> list[str]:
    """Every name that `find` knows."""
    modules = (module.replace("_", "-") for module in _modules(kind))
    shipped = [name for name in modules if _shipped(kind, name)]
    return sorted({*shipped, *(name for of, name in _classes if of == kind), *_entry_points(kind)})


def load_plugin(path: str | Path) -> None:
    """Run a Python file, and let scenarios and rulebooks name the systems and doctrines in it."""
    try:
        source = Path(path).read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
        raise InputError(Problem(f"cannot read the plugin: {cause}", str(path))) from None
    restore([Plugin(str(path), source)])


def loaded() -> tuple[Plugin, ...]:
    """Every loading in turn, so that `restore` gives each name the same class elsewhere."""
    return tuple(load.plugin for load in _loaded)


def behind(used: Iterable[Name]) -> tuple[Plugin, ...]:
    """Those of `loaded` that now give these names their classes, and those that they build on."""
    needed = {_classes[name].load for name in used if name in _classes}
    for load in reversed(_loaded):
        if load in needed:
            needed.update(load.builds_on)
    return tuple(load.plugin for load in _loaded if load in needed)


def restore(plugins: Iterable[Plugin]) -> None:
    """Load each in turn. Of two that offer a name, the later has it."""
    for plugin in plugins:
        # Named after its text, so that its classes unpickle in any process that has loaded it.
        name = f"battlesim_plugin_{sha256(plugin.source.encode()).hexdigest()[:12]}"
        module = sys.modules.get(name)
        if module and _is_in_force(plugin, module):
            continue
        if module is None or not _are_current(_borrowed[name]):
            module = _run(plugin, name)
        offered = _offered(module, plugin.path)
        load = _Load(plugin, tuple(_classes[key].load for key in _borrowed[name]))
        _loaded.append(load)
        _classes.update({key: _Offer(system, load) for key, system in offered.items()})


def _is_in_force(plugin: Plugin, module: ModuleType) -> bool:
    offered = _offered(module, plugin.path)
    # A file may take the name of the class that it builds on, and must not then build on itself.
    is_current = _are_current(_borrowed[module.__name__] | offered)
    return is_current and all(_classes[key].load.plugin == plugin for key in offered)


def _are_current(classes: dict[Name, type[Any]]) -> bool:
    return all(key in _classes and _classes[key].system is classes[key] for key in classes)


def _run(plugin: Plugin, name: str) -> ModuleType:
    earlier = sys.modules.get(name)
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = plugin.path
    _running.append({})
    try:
        exec(compile(plugin.source, plugin.path, "exec"), vars(module))
    except BaseException as error:
        del sys.modules[name]
        if earlier:
            sys.modules[name] = earlier
        if isinstance(error, Exception):
            raise InputError(_failure(error, plugin.path)) from None
        raise
    finally:
        borrowed = _running.pop()
    _borrowed[name] = borrowed
    return module


def _failure(error: Exception, path: str) -> Problem:
    lines = [at.lineno for at in extract_tb(error.__traceback__) if at.filename == path]
    cause = f"{type(error).__name__}: {error}"
    is_relative = isinstance(error, ImportError) and "relative import" in cause
    if is_relative or isinstance(error, ModuleNotFoundError):
        cause += f". {_ONE_FILE}"
    return Problem(cause, path, lines[-1] if lines else getattr(error, "lineno", None))


def _offered(module: ModuleType, path: str) -> dict[Name, type[Any]]:
    offered: dict[Name, type[Any]] = {}
    for member in vars(module).values():
        if not isinstance(member, type) or member.__module__ != module.__name__:
            continue
        name = vars(member).get("name")
        for kind, method in _TELLTALE_METHODS.items():
            if isinstance(name, str) and hasattr(member, method):
                if _shipped(kind, name):
                    raise InputError(Problem(f"the name {name!r} is battlesim's own", path))
                _check(kind, member, path)
                offered[kind, name] = member
    if not offered:
        cause = "no class here has a `name` and follows the protocol of a system or a doctrine"
        raise InputError(Problem(cause, path))
    return offered


def _check(kind: PluginKind, plugin: type[Any], source: str) -> None:
    """Only `schema` is needed of the class. The engine checks the rest on each instance."""
    if kind != "doctrine" and not hasattr(plugin, "schema"):
        cause = f"{plugin.__name__} lacks schema, which a {kind} system must have"
        raise InputError(Problem(cause, source))


def _package(kind: PluginKind) -> str:
    return "battlesim.doctrine" if kind == "doctrine" else f"battlesim.rules.{kind}"


def _modules(kind: PluginKind) -> list[str]:
    return [found.name for found in pkgutil.iter_modules(import_module(_package(kind)).__path__)]


def _shipped(kind: PluginKind, name: str) -> type[Any] | None:
    """A shipped class lives in the module that is named after it; no other is imported."""
    module = name.replace("-", "_")
    if module not in _modules(kind):
        return None
    members = vars(import_module(f"{_package(kind)}.{module}")).values()
    return next((c for c in members if isinstance(c, type) and vars(c).get("name") == name), None)


def _entry_points(kind: PluginKind) -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group=f"battlesim.{kind}")}
