"""Typing commands, and following a page of the docs as its reader would."""

import io
import os
import re
import shlex
import socket
import subprocess
import sys
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from battlesim.cli.app import main
from battlesim.core import plugins
from battlesim.core.measures import TURN
from battlesim.engine.battle import Battle

ROOT = Path(__file__).parent.parent
SHELLS = ("console", "sh", "")
"""The languages of blocks that may hold commands."""
RUN_ELSEWHERE = ("make ", "pip ", "dask ", "python -m benchmarks.", "git ")
"""`.ci/run` and tests/studies/test_cluster.py stand for these."""

_MANY = ("study", "compare", "backtest", "calibrate")
_FOUR_BATTLES = ROOT / "tests/release/format-1/battles.csv"
_LARGE = 30
"""A battle of more forces than this takes seconds."""


class Said(NamedTuple):
    status: int
    out: str
    err: str


def typed(line):
    """Run `battlesim ...` in this process, and with no others unless it asks for them."""
    out, err = io.StringIO(), io.StringIO()
    with (
        mock.patch("sys.argv", shlex.split(line, comments=True)),
        mock.patch("battlesim.cli.batches.cores", lambda: 1),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as ended:
            return Said(ended.code, out.getvalue(), err.getvalue())
    raise AssertionError("a command always ends with a status")


def battlesim(*arguments, cwd, **more):
    """Run the command in a process of its own."""
    command = [sys.executable, "-m", "battlesim", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False, **more)


@contextmanager
def own_plugins():
    """What is loaded inside is forgotten afterwards."""
    with mock.patch.object(plugins, "_loaded", []), mock.patch.object(plugins, "_classes", {}):
        yield


@contextmanager
def large_battles_cut_short():
    """For tests of the way to a battle and back, which need not wait for all of it."""

    def brief(setup, *rest):
        turns = 2 if len(setup.forces) > _LARGE else setup.duration
        return Battle(replace(setup, duration=min(setup.duration, turns * TURN)), *rest)

    with mock.patch("battlesim.battle.Battle", brief):
        yield


@contextmanager
def servers_stopped():
    """A command that serves a page takes any free port, opens no browser, and returns at once."""
    listen = socket.create_server
    with (
        mock.patch("socket.create_server", lambda address: listen((address[0], 0))),
        mock.patch("uvicorn.Server.run"),
        mock.patch("webbrowser.open"),
    ):
        yield


def blocks(page):
    """The language, the title and the text of each fenced block of a page."""
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(r'^```(\w*)(?: title="(.*?)")?\n(.*?)^```', text, re.MULTILINE | re.DOTALL)


def commands(language, text):
    """A block with no language holds commands only if it starts with one."""
    lines = text.replace("\\\n", " ").splitlines()
    if language == "console":
        return [line.removeprefix("$ ") for line in lines if line.startswith("$ ")]
    is_shell = language == "sh" or (not language and text.startswith(("battlesim", *RUN_ELSEWHERE)))
    return [line for line in lines if line.strip() and not line.startswith("#")] if is_shell else []


def follow(page, folder):
    """Save each titled block, and run each command and each other block of Python, in order.

    Studies are cut to a few battles. Returns what each printed, by its arguments or its text.
    """
    printed = {}
    with chdir(folder), own_plugins(), large_battles_cut_short(), servers_stopped():
        for language, title, text in blocks(page):
            if title:
                Path(title).write_text(
                    re.sub(r"points: \d\d+", "points: 4", text), encoding="utf-8"
                )
            elif language == "python":
                with redirect_stdout(io.StringIO()) as out:
                    exec(re.sub(r"\bn=\d+", "n=2", text), {})
                printed[text] = out.getvalue()
            for line in commands(language, text):
                if line.startswith("cd "):
                    os.chdir(line.removeprefix("cd "))
                elif not line.startswith(RUN_ELSEWHERE):
                    assert line.startswith("battlesim "), f"{page}: no test can run {line!r}"
                    said = typed(_cheaply(line))
                    assert said.status == 0, f"{line}\n{said.err}"
                    printed[line.removeprefix("battlesim ")] = said.out + said.err
    return printed


def _cheaply(line):
    """Of a flag that is given twice, the last counts."""
    line = re.sub(r" --scheduler \S+", "", shlex.join(shlex.split(line, comments=True)))
    if line.split()[1] == "calibrate":
        line = line.replace("cdb90", shlex.quote(str(_FOUR_BATTLES)))
        line += " --settings 8 --folds 2 --check-runs 2"
    if line.split()[1] == "search":
        line += " --budget 20"
    return f"{line} -n 2" if line.split()[1] in _MANY or "--odds" in line else line
