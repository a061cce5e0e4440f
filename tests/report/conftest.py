import os

import pytest

from tests.browser import MISSING, chromium, executable, open_page


@pytest.fixture(scope="module")
def browser():
    """One a module: while Playwright runs, other tests can have no event loop of their own."""
    if executable() is None:
        (pytest.fail if os.environ.get("BATTLESIM_REQUIRE_BROWSER") else pytest.skip)(MISSING)
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser):
    """Open a page. The test fails if it logs an error or asks for anything."""
    opened = []

    def open_(path, address=""):
        opened.append(open_page(browser, path, address))
        return opened[-1][0]

    yield open_
    for page, _ in opened:
        page.close()
    assert [fault for _, faults in opened for fault in faults] == []
