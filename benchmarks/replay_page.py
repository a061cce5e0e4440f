"""The size of the replay of a day's battle of 200 units, and how soon Chromium shows it.

    python -m benchmarks.replay_page

The time runs from the request for the file to the first frame with the whole page drawn in it,
in a new tab of a browser that is already open.
"""

import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import Browser

import battlesim
from battlesim.core.measures import TURN
from battlesim.report.replay import Showing, write_replay
from benchmarks.two_lines import write_scenario
from tests.browser import chromium, open_page

ROUNDS = 5
SHOWN = """() => new Promise(function poll(resolve) {
    requestAnimationFrame(() => document.body.dataset.shown
        ? requestAnimationFrame(() => resolve(performance.now() / 1000))
        : poll(resolve));
})"""


def days_battle(folder: Path) -> battlesim.Result:
    """Fourteen hours, under commanders who think, with sides that fight to the last."""
    scenario = battlesim.load(write_scenario(folder, 200, "balanced"))
    unbreakable = {f"sides.{side}.break_point": 1 for side in ("blue", "red")}
    return battlesim.run(scenario.with_changes({"end": "20:00", **unbreakable}))


def measure(browser: Browser, path: Path) -> tuple[float, float]:
    """Seconds by the clock; and of the processor, which a busy machine disturbs less."""
    page, _ = open_page(browser, path, f"#t={6 * TURN}")
    waited = page.evaluate(SHOWN)
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable")
    metrics = {m["name"]: m["value"] for m in tools.send("Performance.getMetrics")["metrics"]}
    page.close()
    return waited, metrics["ProcessTime"]


def main() -> None:
    """Print the figures."""
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        result, path = days_battle(Path(folder)), Path(folder, "battle.html")
        write_replay(path, Showing(result))
        waits, work = zip(*(measure(browser, path) for _ in range(ROUNDS)), strict=True)
        print(f"{len(result.units)} units, {result.turns} turns, {len(result.records):,} records")
        print(f"{path.stat().st_size / 1e6:.2f} MB")
        print(f"Shown in {statistics.median(waits):.2f} s (median), {max(waits):.2f} s at most")
        print(f"Processor time of the page's process: {statistics.median(work):.2f} s (median)")


if __name__ == "__main__":
    main()
