"""A folder of the user's own, begun from the starter or from a shipped battle."""

import json
from pathlib import Path

from battlesim.core.errors import InputError, Problem, unknown
from battlesim.core.writing import create_files
from battlesim.scenario import library
from battlesim.scenario.format.json_schema import scenario_schema

SCHEMA_FILE = "scenario.schema.json"

_MODELINE = f"# yaml-language-server: $schema={SCHEMA_FILE}\n".encode()


def start(folder: Path, battle: str | None = None) -> list[Path]:
    """Write the files, and list them. If one is there already or cannot be made, none is left."""
    return create_files(folder, _contents(battle))


def _contents(battle: str | None) -> dict[str, bytes]:
    shipped = library.battles()
    if battle is not None and battle not in shipped:
        raise InputError(Problem(unknown("battle", battle, shipped), "--from"))
    source = library.starter() if battle is None else shipped[battle].parent
    contents = {
        str(path.relative_to(source)): path.read_bytes()
        for path in sorted(source.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }
    contents[library.SCENARIO_FILE] = _MODELINE + contents[library.SCENARIO_FILE]
    return contents | {SCHEMA_FILE: f"{json.dumps(scenario_schema(), indent=2)}\n".encode()}
