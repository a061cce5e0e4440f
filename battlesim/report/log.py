"""The log: one record a line, as JSON."""

import json
from collections.abc import Iterable
from pathlib import Path

from battlesim.core.errors import InputError, Problem
from battlesim.core.records import Record


def write_log(records: Iterable[Record], path: Path) -> None:
    """Write the log of a battle."""
    lines = (json.dumps(record.as_json(), ensure_ascii=False) + "\n" for record in records)
    try:
        with path.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(lines)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise InputError(Problem(f"cannot write the log: {error.strerror}", str(path))) from None
