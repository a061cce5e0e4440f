"""Serving one game until it is stopped."""

import sys
from contextlib import closing, suppress
from urllib.parse import urlsplit

from fastapi import FastAPI

from battlesim.core.errors import InputError, Problem
from battlesim.game.web import keeping
from battlesim.game.web.app import game_app
from battlesim.game.web.table import UMPIRE, Table
from battlesim.server.site import Site


def host(found: keeping.Kept, port: int, tunnel: str | None, browser: bool, workers: int) -> None:
    """Print each address on a line of its own, the first player's first, and serve them."""
    game, path = found.game, found.path
    with keeping.claimed(path), closing(Table(game, path, workers)) as table:
        known = keeping.addresses(found, (*game.commands, UMPIRE))
        site = _site(game_app(table), known, port, tunnel)
        game.save(path)
        keeping.keep_addresses(path, known.model_copy(update={"port": site.port}))
        for number, (holder, token) in enumerate(known.tokens.items()):
            site.announce(holder, browser and number == 0)
            afar = f"; through the tunnel, {tunnel}/{token}/" if tunnel else ""
            print(f"  is for {holder or 'an umpire, who sees the truth'}{afar}", flush=True)
        doing = f"Going on from {game.time}" if found.is_resumed else f"It is {game.time}"
        print(f"{doing}. Every move is saved in {path}. Ctrl-C stops.", file=sys.stderr)
        site.serve()


def origin_of(tunnel: str) -> str:
    """A tunnel's address, as a browser names it in `Origin`."""
    with suppress(ValueError):
        parts = urlsplit(tunnel.strip().lower())
        if parts.scheme in ("http", "https") and parts.hostname and not parts.path.strip("/"):
            return f"{parts.scheme}://{parts.netloc}"
    cause = f"expected an address such as https://name.example, not {tunnel!r}"
    raise InputError(Problem(cause, "--tunnel"))


def _site(app: FastAPI, known: keeping.Addresses, port: int, tunnel: str | None) -> Site:
    """With no `port`, the one that the game had before, if that is free."""
    if not port:
        with suppress(InputError):
            return Site(app, known.tokens, known.port, tunnel=tunnel)
    return Site(app, known.tokens, port, tunnel=tunnel)
