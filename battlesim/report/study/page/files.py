"""The report's own files. No other file is touched."""

import re
from base64 import b64encode
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from battlesim.studies.errors import StudyError
from battlesim.studies.store.files import CHARTS, PAGE, write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_OURS = re.compile(
    r"(chances|changes|losses|order-time|sample|sensitivity|sobol|disputes|(curve|outcome)-\d+)\.(svg|png)"
)


class Chart(NamedTuple):
    """A chart that is yet to be drawn."""

    name: str
    caption: str
    alt: str
    draw: Callable[[], "Figure"]


class DrawnChart(NamedTuple):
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


def save(folder: Path, page: str, pictures: Sequence[DrawnChart]) -> None:
    """Write the page and its charts, and remove the charts of an earlier report that it lacks."""
    charts = {f"{picture.name}.svg": picture.svg for picture in pictures}
    charts |= {f"{picture.name}.png": picture.png for picture in pictures}
    for name, content in charts.items():
        write_whole(folder, Path(CHARTS, name), content)
    write_whole(folder, PAGE, page.encode(errors="replace"))
    for path in list((folder / CHARTS).glob("*")):
        if _OURS.fullmatch(path.name) and path.name not in charts:
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise StudyError(f"cannot remove {path}: {error.strerror}") from None
