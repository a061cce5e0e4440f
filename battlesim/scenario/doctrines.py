"""The doctrines that a scenario may name: a file of numbers, or a class that needs none."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from ruamel.yaml import YAML

from battlesim.core import plugins
from battlesim.core.protocols.systems import Numbers, Section
from battlesim.scenario import library


def doctrine_names() -> list[str]:
    """Every valid value of the `doctrine` setting."""
    files = {name: _shipped(name) for name in library.doctrines()}
    with_numbers = {section.system.name for section in files.values()}
    return sorted({*files, *plugins.names("doctrine")} - with_numbers)


def load_doctrines(names: Iterable[str]) -> Mapping[str, Section]:
    """The class and the numbers of each doctrine that is named."""
    shipped = library.doctrines()
    return {name: _shipped(name) if name in shipped else _plain(name) for name in sorted(names)}


@cache
def _shipped(name: str) -> Section:
    numbers = _numbers(name)
    system = plugins.find("doctrine", numbers.pop("system"))
    return Section(system, system.schema.model_validate(numbers))


def _numbers(name: str) -> dict[str, Any]:
    """A file's own numbers, over those of the doctrine that it `extends`."""
    own: dict[str, Any] = YAML(typ="safe").load(library.doctrines()[name])
    base = own.pop("extends", None)
    return own if base is None else _numbers(base) | own


def _plain(name: str) -> Section:
    system = plugins.find("doctrine", name)
    return Section(system, getattr(system, "schema", Numbers)())
