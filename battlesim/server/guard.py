"""What every request must pass before a route sees it.

The token is the first step of the path, so a page's relative addresses carry it.
"""

from collections.abc import Mapping
from secrets import compare_digest
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_REQUEST = 64 * 1024

_THIS_MACHINE = ("127.0.0.1", "localhost")
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _RefusedError(Exception):
    """Its arguments are the status and the cause."""


class Guard:
    """Lets through only requests with a known token, Host and Origin, and of a bounded size.

    `tokens` has each holder's token. A route finds whose it was in `request.state.holder`.
    `tunnel` is the origin, such as `https://name.example`, under which a tunnel shows the server.
    """

    def __init__(
        self,
        app: ASGIApp,
        tokens: Mapping[str, str],
        largest: int = LARGEST_REQUEST,
        tunnel: str | None = None,
    ) -> None:
        self._app = app
        self._tokens = tokens
        self._largest = largest
        self._tunnel = tunnel

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            self._check_site(Headers(scope=scope))
            token, slash, path = scope["path"].removeprefix("/").partition("/")
            holder = self._holder_of(token)
            unread = [{"type": "http.request", "body": await self._body(Request(scope, receive))}]
        except ClientDisconnect:
            return
        except _RefusedError as refused:
            status, cause = refused.args
            await JSONResponse({"problems": [cause]}, status)(scope, receive, send_with_headers)
            return

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        answer = self._app if slash else RedirectResponse(f"/{token}/")
        inner = {**scope, "path": f"/{path}", "state": {"holder": holder}}
        await answer(inner, receive_again, send_with_headers)

    def _check_site(self, headers: Headers) -> None:
        """Another site's page must not reach the server, even by a name that leads here."""
        host = headers.get("host", "")
        name, _, port = host.partition(":")
        # Any port, since the near end of an SSH tunnel may have another.
        is_local = name in _THIS_MACHINE and (not port or port.isdecimal())
        if not is_local and not (self._tunnel and host == urlsplit(self._tunnel).netloc):
            raise _RefusedError(403, "this server does not answer to that host name")
        if "origin" in headers and headers["origin"] not in (f"http://{host}", self._tunnel):
            raise _RefusedError(403, "this server does not answer other sites' pages")

    def _holder_of(self, token: str) -> str:
        for holder, known in self._tokens.items():
            if compare_digest(token.encode(errors="replace"), known.encode()):
                return holder
        raise _RefusedError(403, "open the whole address that the command printed")

    async def _body(self, request: Request) -> bytes:
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > self._largest:
                raise _RefusedError(413, f"a request may hold {self._largest:,} bytes at most")
        return bytes(body)
