"""A guarded application, and the socket on 127.0.0.1 that it is served from."""

import os
import signal
import socket
import sys
import webbrowser
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from secrets import token_urlsafe
from threading import Thread
from types import FrameType

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.middleware.gzip import GZipMiddleware

from battlesim.core.errors import InputError, Problem
from battlesim.server.guard import LARGEST_REQUEST, Guard

_LOOPBACK = "127.0.0.1"


def new_token() -> str:
    """A secret that nobody can guess."""
    return token_urlsafe(24)


def new_app() -> FastAPI:
    """An application with no routes. Bad input is answered with 400 and `{problems: [CAUSE]}`."""
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.add_middleware(GZipMiddleware, compresslevel=1)

    @app.exception_handler(InputError)
    def bad_input(_: Request, error: InputError) -> JSONResponse:
        return _refusal(map(str, error.problems))

    @app.exception_handler(RequestValidationError)
    def misshapen(_: Request, error: RequestValidationError) -> JSONResponse:
        faults = ((f["loc"][-1], f["msg"].removeprefix("Value error, ")) for f in error.errors())
        return _refusal(f"{key}: {cause}" for key, cause in faults)

    return app


def _refusal(causes: Iterable[str]) -> JSONResponse:
    # JSON may bring half of a surrogate pair, which a cause quotes and UTF-8 cannot hold.
    return JSONResponse({"problems": [c.encode(errors="replace").decode() for c in causes]}, 400)


class _Server(uvicorn.Server):
    objection: Callable[[], str | None] | None = None

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        if sig == signal.SIGINT and self.objection and (cause := self.objection()):
            print(cause, file=sys.stderr, flush=True)
        else:
            super().handle_exit(sig, frame)


class Site:
    """It listens from the moment that it is made, so an address works as soon as it is printed.

    `tokens`, `largest` and `tunnel` are the `Guard`'s. Port 0 is any that is free.
    """

    def __init__(
        self,
        app: FastAPI,
        tokens: Mapping[str, str],
        port: int = 0,
        largest: int = LARGEST_REQUEST,
        tunnel: str | None = None,
    ) -> None:
        if not 0 <= port <= 65535:
            raise InputError(Problem(f"a port is from 0 to 65535, not {port}", "--port"))
        try:
            self._socket = socket.create_server((_LOOPBACK, port))
        except OSError as error:
            cause = f"cannot listen on port {port}: {os.strerror(error.errno or 0)}"
            raise InputError(Problem(cause, "--port")) from None
        self.port: int = self._socket.getsockname()[1]
        self._tokens = tokens
        config = uvicorn.Config(
            Guard(app, tokens, largest, tunnel),
            log_level="warning",  # The access log would show the tokens.
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        self._server = _Server(config)

    def address(self, holder: str) -> str:
        """The secret address of one holder's page."""
        return f"http://{_LOOPBACK}:{self.port}/{self._tokens[holder]}/"

    def announce(self, holder: str, browser: bool) -> None:
        """Print an address on a line of its own, and perhaps open it."""
        print(self.address(holder), flush=True)
        if browser:  # Some browsers do not return until they are closed.
            Thread(target=webbrowser.open, args=[self.address(holder)], daemon=True).start()

    def serve(self, objection: Callable[[], str | None] | None = None) -> None:
        """Answer requests until `stop`, or Ctrl-C. If `objection` then gives a reason to go on,
        that is printed instead."""
        self._server.objection = objection
        with self._socket, suppress(KeyboardInterrupt):
            self._server.run([self._socket])

    def stop(self) -> None:
        """Have `serve` return. It is called from another thread."""
        self._server.should_exit = True
