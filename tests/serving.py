"""A site served from a thread, and a plain client for it."""

import json
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from threading import Thread
from typing import NamedTuple
from urllib.parse import urlsplit


class Answer(NamedTuple):
    status: int
    body: bytes
    headers: dict

    @property
    def json(self):
        return json.loads(self.body)


@contextmanager
def served(site):
    thread = Thread(target=site.serve)
    thread.start()
    try:
        yield site
    finally:
        site.stop()
        thread.join()


def ask(address, body=None, **headers):
    """GET; or POST `body`, which is bytes, an iterator of them, or else sent as JSON."""
    parts = urlsplit(address)
    if isinstance(body, dict | list):
        body = json.dumps(body).encode()
    with closing(HTTPConnection(parts.netloc)) as connection:
        path = address.partition(parts.netloc)[2]
        headers = {"Content-Type": "application/json", **headers}
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        return Answer(response.status, response.read(), dict(response.getheaders()))
