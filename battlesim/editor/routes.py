"""What the editor's page may ask of its server."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from fastapi import Body, FastAPI
from fastapi.responses import HTMLResponse

from battlesim.core.errors import InputError
from battlesim.editor import spreadsheet, trials, underlay
from battlesim.editor.edits import AnyEdit
from battlesim.editor.edits.scan import AddScan
from battlesim.editor.page import editor_page
from battlesim.editor.session import Session
from battlesim.server.site import Site, new_app, new_token

HOLDER = "editor"

Json = dict[str, Any]
Seed = Annotated[int, Body(embed=True, ge=0, lt=2**63)]

_MOST_PAGES = 5
_MOST_BATTLES = 1000


@contextmanager
def editor_site(session: Session, port: int) -> Iterator[Site]:
    """Any battle that is still being fought ends with it."""
    app, fought = new_app(), trials.Trials()
    _showing(app, session)
    _editing(app, session)
    _trying(app, session, fought)
    try:
        yield Site(app, {HOLDER: new_token()}, port, largest=underlay.LARGEST_SCAN)
    finally:
        fought.stop()


def _showing(app: FastAPI, session: Session) -> None:
    @app.get("/", response_class=HTMLResponse)
    def page() -> str:
        return editor_page()

    @app.get("/view")
    def view() -> Json:
        return session.view()

    @app.get("/ground")
    def ground() -> Json:
        return {"records": session.ground()}

    @app.get("/check")
    def check() -> Json:
        return {"problems": session.check()}

    @app.get("/scan")
    def scan() -> Json:
        document = session.document
        name = document.underlay.image
        if name is None or not document.is_inside(name):
            raise InputError("there is no scan in the folder")
        picture = document.read(name).content
        kind = underlay.format_of(picture)
        return {"address": f"data:image/{kind};base64,{b64encode(picture).decode()}"}

    @app.post("/split")
    def split(text: Annotated[str, Body(embed=True)]) -> Json:
        return spreadsheet.split(text.encode(errors="replace").decode())


def _editing(app: FastAPI, session: Session) -> None:
    @app.post("/edit")
    def edit(edit: Annotated[AnyEdit, Body(embed=True)], version: int) -> Json:
        session.edit(edit, version)
        return session.view()

    @app.post("/scan")
    def add_scan(picture: Annotated[bytes, Body()], version: int) -> Json:
        session.edit(AddScan(picture=picture), version)
        return session.view()

    @app.post("/undo")
    def undo() -> Json:
        session.step(-1)
        return session.view()

    @app.post("/redo")
    def redo() -> Json:
        session.step(1)
        return session.view()

    @app.post("/save")
    def save() -> Json:
        session.save()
        return session.view()

    @app.post("/reopen")
    def reopen() -> Json:
        session.reopen()
        return session.view()


def _trying(app: FastAPI, session: Session, fought: trials.Trials) -> None:
    pages: dict[str, str] = {}

    def published(found: Json) -> Json:
        pages[name := new_token()] = found["page"]
        for old in list(pages)[:-_MOST_PAGES]:
            del pages[old]
        return {"told": found["told"], "address": f"pages/{name}"}

    @app.post("/fight")
    def fight(seed: Seed) -> Json:
        return published(fought.run(trials.fight, session.scenario(), seed))

    @app.post("/study")
    def study(
        variant: Annotated[str, Body()], n: Annotated[int, Body(ge=1, le=_MOST_BATTLES)]
    ) -> Json:
        return published(fought.run(trials.study, session.scenario(), variant, n))

    @app.post("/times")
    def times(seed: Seed) -> Json:
        return fought.run(trials.order_times, session.scenario(), seed)

    @app.post("/stop")
    def stop() -> Json:
        fought.stop()
        return {}

    @app.get("/pages/{name}", response_class=HTMLResponse)
    def published_page(name: str) -> bytes:
        if name not in pages:
            raise InputError("that page is no longer kept; fight the battle again")
        return pages[name].encode(errors="replace")
