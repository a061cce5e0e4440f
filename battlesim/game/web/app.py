"""The routes. Whose page it is follows from the address alone, never from what a page says."""

from functools import cache
from hashlib import sha256
from typing import Annotated, Any

from fastapi import Body, Depends, FastAPI, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel, Field

from battlesim.core.errors import InputError
from battlesim.game.game import Game
from battlesim.game.web import views
from battlesim.game.web.table import UMPIRE, Table
from battlesim.report.pages import render
from battlesim.report.replay import Showing, replay_page
from battlesim.server.site import new_app


def _holder(request: Request) -> str:
    return str(request.state.holder)


Holder = Annotated[str, Depends(_holder)]
Keys = Annotated[dict[str, Any], Body()]


class _Wait(BaseModel):
    now: int
    minutes: int | None = Field(None, ge=1, le=1_000_000)
    for_news: bool = False


class _Letter(BaseModel):
    to: str
    text: str


def game_app(table: Table) -> FastAPI:
    """Each change is answered with the view that it leads to."""
    app = new_app()
    _add_reading(app, table)
    _add_orders(app, table)
    _add_clock(app, table)
    return app


def _view(table: Table, holder: str, known: str = "") -> Response:
    """Its tag is a hash of itself, since a count of changes would tell of the others' orders."""
    view = table.view(holder)
    tag = sha256(view).hexdigest()[:16]
    if tag == known:
        return Response(status_code=204)
    return Response(view, media_type="application/json", headers={"ETag": f'"{tag}"'})


def _check_may_know(game: Game, holder: str) -> None:
    if holder != UMPIRE and not game.over:
        raise InputError("the truth is kept until the battle is over")


def _add_reading(app: FastAPI, table: Table) -> None:
    @app.get("/")
    def page(holder: Holder) -> Response:
        return HTMLResponse(_page(table.title, holder, table.runs))

    @app.get("/sheet")
    def sheet() -> Response:
        with table.reading() as game:
            return JSONResponse(views.sheet(game))

    @app.get("/view")
    def view(holder: Holder, known: str = "") -> Response:
        return _view(table, holder, known)

    @app.get("/truth")
    def truth(holder: Holder) -> Response:
        with table.reading() as game:
            _check_may_know(game, holder)
            return JSONResponse(views.truth(game))

    @app.get("/replay")
    def replay() -> Response:
        with table.reading() as game:
            if not game.over:
                raise InputError("the replay is kept until the battle is over")
            return HTMLResponse(replay_page(Showing(game.finish())))


@cache
def _page(title: str, holder: str, runs: int) -> str:
    return render(__package__, title=title, commander=holder, runs=runs)


def _add_orders(app: FastAPI, table: Table) -> None:
    @app.post("/preview")
    def preview(holder: Holder, order: Keys) -> views.Json:
        with table.reading(holder) as game:
            return views.line(game.preview(holder, **order))

    @app.post("/order")
    def order(holder: Holder, order: Keys) -> Response:
        with table.acting(holder) as game:
            game.order(holder, **order)
        return _view(table, holder)

    @app.post("/drafts")
    def send_drafts(holder: Holder) -> Response:
        with table.acting(holder) as game:
            game.send_drafts(holder)
        return _view(table, holder)

    @app.post("/letter")
    def letter(holder: Holder, letter: _Letter) -> Response:
        with table.acting(holder) as game:
            game.write(holder, letter.to, letter.text)
        return _view(table, holder)

    @app.post("/move")
    def move(holder: Holder, keys: Keys) -> Response:
        with table.acting(holder) as game:
            game.move(holder, keys.get("to"))
        return _view(table, holder)

    @app.post("/cancel")
    def cancel(holder: Holder, name: Annotated[str, Body(embed=True)]) -> Response:
        with table.acting(holder) as game:
            game.cancel(holder, name)
        return _view(table, holder)


def _add_clock(app: FastAPI, table: Table) -> None:
    @app.post("/wait")
    def wait(holder: Holder, wait: _Wait) -> Response:
        table.wait(holder, wait.now, wait.minutes, wait.for_news)
        return _view(table, holder)

    @app.post("/stop-waiting")
    def stop_waiting(holder: Holder) -> Response:
        table.stop_waiting(holder)
        return _view(table, holder)

    @app.post("/take-back")
    def take_back(holder: Holder) -> Response:
        table.take_back(holder)
        return _view(table, holder)

    @app.get("/refight")
    def progress(holder: Holder) -> Response:
        return JSONResponse(table.refight(holder))

    @app.post("/refight")
    def refight(holder: Holder, start: Annotated[bool, Body(embed=True)]) -> Response:
        return JSONResponse(table.refight(holder, start))
