"""Pages that are one file and open offline: templates, with their styles, scripts and data inside.

A page's folder holds its `page.html`, which extends `base.html`, and may hold `styles/*.css` and
`scripts/`. Scripts are ES modules that import each other by relative paths; `main.js` is run.
"""

import gzip
import json
import posixpath
import re
from base64 import b64encode
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from battlesim.report.outputs import WEB_PAGE
from battlesim.report.pages.palette import PALETTE

_IMPORTED = re.compile(r'(?<=from ")\.\.?/[^"]+')


def render(package: str, **context: object) -> str:
    """The page whose folder is `package`. Whatever the template prints is escaped."""
    from jinja2 import DictLoader, Environment, StrictUndefined

    here, folder = files(__name__), files(package)
    templates = _texts(here, ".html") | _texts(folder, ".html")
    environment = Environment(
        loader=DictLoader(templates),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["packed"] = packed
    styles = _texts(here, ".css") | _texts(folder / "styles", ".css")
    modules = {
        f"page/{name}": _module(name, text) for name, text in _scripts(folder / "scripts").items()
    }
    return environment.get_template("page.html").render(
        palette=PALETTE, styles=styles.values(), modules=modules, **context
    )


def packed(data: object) -> str:
    """JSON, gzipped, in base64: a tenth of the size, and nothing in it can end a `<script>`."""
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    return b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()


def write_page(page: str, path: Path) -> None:
    """Save a page where the user asked for it."""
    WEB_PAGE.write(path, page.encode(errors="replace"))


def _texts(folder: Traversable, suffix: str) -> dict[str, str]:
    found = sorted(folder.iterdir(), key=lambda file: file.name) if folder.is_dir() else []
    return {f.name: f.read_text(encoding="utf-8") for f in found if f.name.endswith(suffix)}


def _scripts(folder: Traversable) -> dict[str, str]:
    """The scripts in a folder and below it, by their paths from it."""
    found = _texts(folder, ".js")
    for inner in folder.iterdir() if folder.is_dir() else ():
        found |= {f"{inner.name}/{path}": text for path, text in _scripts(inner).items()}
    return dict(sorted(found.items()))


def _module(name: str, text: str) -> str:
    """A script as a data URL. That has no folder, so the import map names what it imports."""
    folder = posixpath.dirname(f"page/{name}")
    text = _IMPORTED.sub(lambda path: posixpath.normpath(f"{folder}/{path[0]}"), text)
    source = f"{text}//# sourceURL={name}\n"
    return f"data:text/javascript;charset=utf-8;base64,{b64encode(source.encode()).decode()}"
