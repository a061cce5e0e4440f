"""A folder of the user's own, begun from the starter or from a shipped battle."""

import json
import os
from pathlib import Path

from battlesim.core.errors import InputError, Problem, unknown
from battlesim.scenario import library
from battlesim.scenario.format.json_schema import scenario_schema

SCHEMA_FILE = "scenario.schema.json"

_MODELINE = f"# yaml-language-server: $schema={SCHEMA_FILE}\n".encode()


def start(folder: Path, battle: str | None = None) -> list[Path]:
    """Write the files, and list them. If one is there already or cannot be made, none is left."""
    files = {folder / name: content for name, content in _contents(battle).items()}
    if taken := [path for path in files if os.path.lexists(path)]:
        cause = "this is there already, so nothing was written; name another folder"
        raise InputError(*(Problem(cause, str(path)) for path in taken))
    made: list[Path] = []
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                made.append(path)
                file.write(content)
    except OSError as error:
        for path in made:
            path.unlink()
        is_file = isinstance(error, FileExistsError | NotADirectoryError)
        reason = "a file is in the way" if is_file else error.strerror
        raise InputError(f"cannot write in {folder}: {reason}") from None
    return made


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
