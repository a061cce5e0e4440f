"""`battlesim edit`."""

from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer


def edit(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="A scenario's folder, or an empty or new one.")
    ],
    port: Annotated[int, typer.Option(help="On 127.0.0.1. 0 is any that is free.")] = 0,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
) -> None:
    """Draw a battle in the browser: its map, its armies and its orders."""
    import_module("battlesim.server")  # Without the extra, this says what to install.
    from battlesim.editor.routes import HOLDER, editor_site
    from battlesim.editor.session import Session

    session = Session(folder)
    with editor_site(session, port) as site:
        site.announce(HOLDER, not no_browser)
        site.serve(session.objection_to_ending)
