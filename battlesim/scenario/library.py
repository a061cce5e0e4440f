"""The battles, rulebooks, doctrines and studies that come with the package."""

from collections.abc import Iterable
from pathlib import Path

SCENARIO_FILE = "scenario.yaml"

_PACKAGE = Path(__file__).resolve().parent.parent


def battles() -> dict[str, Path]:
    """Each shipped battle's scenario file, by name."""
    found = _folder("models").glob(f"battles/*/{SCENARIO_FILE}")
    return {path.parent.name: path for path in sorted(found)}


def actions() -> dict[str, Path]:
    """The scenario file of each small real action that the rules are fitted on, by name."""
    found = _folder("models").glob(f"actions/*/{SCENARIO_FILE}")
    return {path.parent.name: path for path in sorted(found)}


def rulebooks() -> dict[str, Path]:
    """Each shipped rulebook's file, by name."""
    return _files_in(_folder("models") / "rulebooks")


def with_all(names: Iterable[str]) -> list[str]:
    """Rulebooks' names or files, each once, where `all` stands for every shipped one."""
    books = (rulebooks() if name == "all" else [name] for name in names)
    return list(dict.fromkeys(name for some in books for name in some))


def doctrines() -> dict[str, Path]:
    """Each shipped doctrine's file, by name."""
    return _files_in(_folder("models") / "doctrines")


def studies() -> dict[str, Path]:
    """Each shipped study's file, by name."""
    return _files_in(_folder("experiments"))


def tables() -> dict[str, Path]:
    """Each shipped table of real battles, by name."""
    found = _folder("models").glob("history/*/battles.csv")
    return {path.parent.name: path for path in sorted(found)}


def starter() -> Path:
    """The folder that `battlesim new` copies by default."""
    return _folder("models") / "starter"


def _folder(name: str) -> Path:
    """A wheel puts the data inside the package; in a checkout it lies beside it."""
    inside = _PACKAGE / name
    return inside if inside.is_dir() else _PACKAGE.parent / name


def _files_in(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}
