"""Pages that are one file and open offline: templates, with their styles, scripts and data inside.

A page's folder holds its `page.html`, which extends `base.html`, and may hold `styles/*.css` and
`scripts/`. Scripts are ES modules that import each other by relative paths; `main.js` is run.
A script may import another page's, and a style may `@import` one. A page that talks to its server
fills the block `policy` with `; connect-src 'self'`.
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
_IMPORTED_STYLE = re.compile(r'@import "([^"]+)";')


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
    home = package.replace(".", "/")
    own = (_style(f"{home}/styles/{name}") for name in _texts(folder / "styles", ".css"))
    styles = [*_texts(here, ".css").values(), *own]
    modules = _modules(f"{home}/scripts") if (folder / "scripts").is_dir() else {}
    return environment.get_template("page.html").render(
        palette=PALETTE, styles=styles, modules=modules, **context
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


def _read(path: str) -> str:
    """A file of the package, by a path that begins with `battlesim`."""
    package, *steps = path.split("/")
    return files(package).joinpath(*steps).read_text(encoding="utf-8")


def _beside(path: str, relative: str) -> str:
    return posixpath.normpath(f"{posixpath.dirname(path)}/{relative}")


def _style(path: str) -> str:
    return _IMPORTED_STYLE.sub(lambda found: _style(_beside(path, found[1])), _read(path))


def _modules(folder: str) -> dict[str, str]:
    """A folder's `main.js` and all that it imports, as data URLs. Those have no folder, so the
    import map names them: the page's own as `page/PATH`."""
    modules: dict[str, str] = {}

    def add(path: str) -> str:
        name = path.replace(folder, "page", 1)
        if name not in modules:
            modules[name] = ""  # Scripts may import each other in a circle.
            text = _IMPORTED.sub(lambda found: add(_beside(path, found[0])), _read(path))
            source = b64encode(f"{text}//# sourceURL={name}\n".encode()).decode()
            modules[name] = f"data:text/javascript;charset=utf-8;base64,{source}"
        return name

    add(f"{folder}/main.js")
    return modules
