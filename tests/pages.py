"""Running the examples in the docs as a reader would."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def blocks(page):
    """The language, the title and the text of each fenced block of a page."""
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```', text, re.MULTILINE | re.DOTALL)


def battlesim(*arguments, cwd, **more):
    """Run the command in a process of its own."""
    command = [sys.executable, "-m", "battlesim", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False, **more)


def follow(page, folder):
    """Save each titled block, and run each `$ battlesim` line. Returns what each printed."""
    printed = {}
    for language, title, text in blocks(page):
        if title:
            (folder / title).write_text(text, encoding="utf-8")
        for line in (
            re.findall(r"^\$ battlesim (.*)", text, re.MULTILINE) if language == "console" else ()
        ):
            done = battlesim(*shlex.split(line, comments=True), cwd=folder)
            assert done.returncode == 0, f"battlesim {line}\n{done.stderr}"
            printed[line] = done.stdout
    return printed
