"""The report's own files. Each is whole or absent, and no other file is touched."""

import os
import re
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from battlesim.studies.errors import StudyError

PAGE, CHARTS = "report.html", "report-charts"
_OURS = re.compile(
    r"(chances|changes|losses|order-time|sample|sensitivity|sobol|curve-\d+)\.(svg|png)"
)


class Picture(NamedTuple):
    """A chart that has been drawn. `alt` gives its figures to a reader who cannot see it."""

    section: str
    name: str
    caption: str
    alt: str
    svg: bytes
    png: bytes

    @property
    def address(self) -> str:
        """As an image, an SVG can neither run a script nor restyle the page."""
        return f"data:image/svg+xml;base64,{b64encode(self.svg).decode()}"


def save(folder: Path, page: str, pictures: Sequence[Picture]) -> None:
    """Charts of an earlier report that this one lacks are removed."""
    charts = folder / CHARTS
    contents = {charts / f"{picture.name}.svg": picture.svg for picture in pictures}
    contents |= {charts / f"{picture.name}.png": picture.png for picture in pictures}
    path = charts
    try:
        charts.mkdir(exist_ok=True)
        for path, content in {**contents, folder / PAGE: page.encode(errors="replace")}.items():
            _replace(path, content)
        for path in list(charts.iterdir()):
            if _OURS.fullmatch(path.name) and path not in contents:
                path.unlink(missing_ok=True)
    except OSError as error:
        raise StudyError(f"cannot write {path}: {error.strerror or error}") from None


def _replace(path: Path, content: bytes) -> None:
    """The draft has a name of its own, since a study may be writing to the folder too."""
    draft = path.with_name(f".{path.name}.{uuid4().hex}")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
