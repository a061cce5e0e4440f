"""The log: one record a line, as JSON."""

import json
from collections.abc import Iterable
from pathlib import Path

from battlesim.core.records import Record
from battlesim.report.outputs import LOG


def write_log(records: Iterable[Record], path: Path) -> None:
    """Write the log of a battle."""
    lines = (json.dumps(record.as_json(), ensure_ascii=False) + "\n" for record in records)
    LOG.write(path, "".join(lines).encode(errors="backslashreplace"))
