"""Take the pictures that the README and the docs show: `make pictures`."""

import io
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PIL import Image

import battlesim
from battlesim.core.records import Fired, MeleeFought, Record, Rode
from battlesim.game.web.app import game_app
from battlesim.game.web.table import Table
from battlesim.report.replay import Showing, write_replay
from battlesim.server.site import Site, new_token
from tests.browser import chromium, open_page
from tests.serving import served

HERE = Path(__file__).parent
BATTLE, SEED = "marengo-1800", 0
STUDY = "command-delay"
BEFORE_THE_TURN = 200
"""Seconds. By then the smoke is up, and the beaten have not yet run."""


def liveliest(records: Sequence[Record]) -> int:
    """The moment with the most to see, so that the picture outlives changes to the rules."""

    def interest(turn: int) -> int:
        t = turn - BEFORE_THE_TURN
        riding = [r for r in records if isinstance(r, Rode) and r.began <= t < r.t]
        fighting = [r for r in records if isinstance(r, Fired | MeleeFought) and r.t == turn]
        return len(fighting) + sum(4 if r.carrying == "order" else 1 for r in riding)

    return (
        max(sorted({r.t for r in records if isinstance(r, Fired)}), key=interest) - BEFORE_THE_TURN
    )


def save(screenshot: bytes, name: str) -> None:
    """With 256 colours, which keeps it under 400 kB."""
    picture = Image.open(io.BytesIO(screenshot)).convert("RGB")
    picture.quantize(256, Image.Quantize.FASTOCTREE).save(HERE / name, optimize=True)


def game_picture(browser: Any, folder: Path) -> None:
    """Bonaparte, with the order that recalls Desaix in hand."""
    table = Table(
        battlesim.play(BATTLE, SEED, "Bonaparte", from_time="11:00"), folder / "game.yaml"
    )
    with served(Site(game_app(table), {"Bonaparte": new_token()})) as site:
        page = browser.new_page(viewport={"width": 1440, "height": 900}, device_scale_factor=1.25)
        page.goto(site.address("Bonaparte"))
        page.locator("#to").select_option('"Desaix"')
        page.locator("#where").select_option(label="San Giuliano")
        page.wait_for_selector("#preview b")
        save(page.screenshot(), "play.png")


def main() -> None:
    """Write each picture beside this file."""
    result = battlesim.run(BATTLE, SEED)
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        path = Path(folder, "battle.html")
        write_replay(path, Showing(result))
        page, _ = open_page(
            browser, path, f"#t={liveliest(result.records)}", device_scale_factor=1.25
        )
        page.wait_for_selector("body[data-shown]")
        save(page.screenshot(), "replay.png")
        game_picture(browser, Path(folder))
        battlesim.study(STUDY, workers=2, out=Path(folder, STUDY))
        page, _ = open_page(browser, Path(folder, STUDY, "report.html"), device_scale_factor=1.25)
        page.set_viewport_size({"width": 1060, "height": 900})
        foot = page.locator("#losses").evaluate("section => section.offsetTop")
        top = {"x": 0, "y": 0, "width": 1060, "height": foot}
        save(page.screenshot(full_page=True, clip=top), "report.png")


if __name__ == "__main__":
    main()
