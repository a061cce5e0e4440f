"""The editor's page. `vendor/` holds the libraries that it draws with, and their licences."""

from base64 import b64encode
from functools import cache
from importlib.resources import files

from battlesim.editor.view import vocabulary
from battlesim.report.pages import render

_LIBRARIES = ("leaflet.js", "leaflet-geoman.min.js")


@cache
def editor_page() -> str:
    """It has everything inside it, and asks only its own server for the battle."""
    scripts = (files(__name__).joinpath("vendor", name).read_bytes() for name in _LIBRARIES)
    libraries = [f"data:text/javascript;base64,{b64encode(each).decode()}" for each in scripts]
    return render(__name__, title="battlesim edit", libraries=libraries, words=vocabulary())
