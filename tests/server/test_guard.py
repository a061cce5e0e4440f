"""What the server of `play` and `edit` refuses."""

import subprocess
import sys

import pytest
from fastapi import Request

from battlesim import InputError
from battlesim.server.site import Site, new_app, new_token
from tests.serving import ask, served

TUNNEL = "https://friends.example"


@pytest.fixture(scope="module")
def site():
    app = new_app()

    @app.get("/")
    def who(request: Request):
        return request.state.holder

    @app.post("/count")
    def count(men: list[int]):
        if not men:
            raise InputError("there are no men")
        return sum(men)

    tokens = {"Ney": new_token(), "Soult": new_token()}
    with served(Site(app, tokens, largest=100, tunnel=TUNNEL)) as site:
        yield site


def test_each_token_names_its_own_holder(site):
    assert [ask(site.address(name)).json for name in ("Ney", "Soult")] == ["Ney", "Soult"]
    assert site.address("Ney").startswith("http://127.0.0.1:")


def test_an_address_that_has_lost_its_last_stroke_leads_to_the_page(site):
    moved = ask(site.address("Ney").removesuffix("/"))
    assert site.address("Ney").endswith(moved.headers["location"])


@pytest.mark.parametrize("path", ["", "count", "wrong/", "%C3%A9/", "/"])
def test_nothing_is_answered_without_a_token(site, path):
    assert ask(f"http://127.0.0.1:{site.port}/{path}").status == 403


@pytest.mark.parametrize("path", ["docs", "openapi.json", "setup.cfg", "../setup.cfg"])
def test_no_other_file_is_served(site, path):
    assert ask(site.address("Ney") + path).status == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9"}, 200),
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
        ({"Host": "friends.example", "Origin": TUNNEL}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Host": "localhost:9", "Origin": "http://localhost:8"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_host_and_origin_are_checked(site, headers, status):
    assert ask(site.address("Ney") + "count", [1], **headers).status == status


def test_a_large_request_is_refused_whether_or_not_it_gives_its_length(site):
    address = site.address("Ney") + "count"
    assert ask(address, [1] * 30).json == 30
    assert ask(address, [1] * 40).status == 413
    assert ask(address, iter([b"[", b"1," * 60, b"1]"])).status == 413


@pytest.mark.parametrize(
    ("body", "cause"), [([], "there are no men"), (["x"], "valid integer"), (b"[", "JSON")]
)
def test_bad_input_gets_its_cause(site, body, cause):
    answer = ask(site.address("Ney") + "count", body)
    assert answer.status == 400
    assert cause in answer.json["problems"][0]


def test_a_port_that_is_taken_is_refused_in_plain_words(site):
    with pytest.raises(InputError, match=f"--port: cannot listen on port {site.port}: Address"):
        Site(new_app(), {}, site.port)


def test_without_the_extra_it_says_what_to_install():
    program = "import sys; sys.modules['uvicorn'] = None; import battlesim.server"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "pip install 'battlesim-napoleonic[play]'" in done.stderr
