"""The local web server that `play` and `edit` share. Importing it needs the `play` extra."""

from importlib.util import find_spec

from battlesim.core.errors import InputError, needs_extra

if not all(map(find_spec, ("fastapi", "uvicorn"))):
    raise InputError(needs_extra("working in the browser", "play"))
