"""Chromium under Playwright, for the tests, the benchmark and the README's pictures."""

import os
import shutil
from contextlib import contextmanager

MISSING = "no browser: install Chromium, or name one in BATTLESIM_BROWSER"


def executable():
    """The browser's path, or None."""
    named = os.environ.get("BATTLESIM_BROWSER")
    names = [named] if named else ["chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    if executable() is None:
        raise FileNotFoundError(MISSING)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable(), args=["--disable-gpu"])


def open_page(browser, path, address="", **options):
    """The page of a local file, offline, and a list that gathers its errors and its requests."""
    page = browser.new_page(viewport={"width": 1440, "height": 900}, offline=True, **options)
    faults, url = [], path.resolve().as_uri()
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
    page.goto(url + address)
    return page, faults
