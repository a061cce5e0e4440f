"""Finding a rule system or a doctrine by name: shipped, installed, or in a user's file."""

import pkgutil
import sys
from collections.abc import Iterable
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from traceback import extract_tb
from types import ModuleType
from typing import Any, Literal, NamedTuple

from battlesim.core.errors import InputError, Problem, unknown

PluginKind = Literal["command", "movement", "combat", "doctrine"]

# A class's kind is told by the first of its methods; it must then have the others.
_METHODS: dict[PluginKind, tuple[str, ...]] = {
    "command": ("activations", "schema"),
    "movement": ("moves", "retreat", "follow_up", "full_move", "attack_range", "going", "schema"),
    "combat": (
        *("fight", "melee", "morale", "rally", "end_turn"),
        *("reach", "fighting_range", "should_close", "needs_rally", "schema"),
    ),
    "doctrine": ("decide", "pass_down"),
}


class Plugin(NamedTuple):
    """A user's Python file. It carries its text, so that a worker needs no copy of the file."""

    path: str
    source: str


_loaded: list[Plugin] = []
_classes: dict[tuple[PluginKind, str], type[Any]] = {}


def find(kind: PluginKind, name: str) -> type[Any]:
    """The class of that kind and name."""
    found = _shipped(kind, name) or _classes.get((kind, name))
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
    """The users' files that have been loaded, to be handed to `restore` in another process."""
    return tuple(_loaded)


def restore(plugins: Iterable[Plugin]) -> None:
    """Load those of `plugins` that this process does not have yet."""
    for plugin in plugins:
        # Named after its text, so that its classes unpickle in any process that has loaded it.
        name = f"battlesim_plugin_{sha256(plugin.source.encode()).hexdigest()[:12]}"
        module = sys.modules.get(name) or _run(plugin, name)
        _classes.update(_offered(module, plugin.path))
        if plugin not in _loaded:
            _loaded.append(plugin)


def _run(plugin: Plugin, name: str) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = plugin.path
    try:
        exec(compile(plugin.source, plugin.path, "exec"), vars(module))
    except Exception as error:
        del sys.modules[name]
        lines = [at.lineno for at in extract_tb(error.__traceback__) if at.filename == plugin.path]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        raise InputError(Problem(f"{type(error).__name__}: {error}", plugin.path, line)) from None
    return module


def _offered(module: ModuleType, path: str) -> dict[tuple[PluginKind, str], type[Any]]:
    offered: dict[tuple[PluginKind, str], type[Any]] = {}
    for member in vars(module).values():
        if not isinstance(member, type) or member.__module__ != module.__name__:
            continue
        name = vars(member).get("name")
        for kind, methods in _METHODS.items():
            if isinstance(name, str) and hasattr(member, methods[0]):
                if _shipped(kind, name):
                    raise InputError(Problem(f"the name {name!r} is battlesim's own", path))
                _check(kind, member, path)
                offered[kind, name] = member
    if not offered:
        cause = "no class here has a `name` and follows the protocol of a system or a doctrine"
        raise InputError(Problem(cause, path))
    return offered


def _check(kind: PluginKind, plugin: type[Any], source: str) -> None:
    if missing := [method for method in _METHODS[kind] if not hasattr(plugin, method)]:
        raise InputError(Problem(f"{plugin.__name__} lacks {', '.join(missing)}", source))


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
