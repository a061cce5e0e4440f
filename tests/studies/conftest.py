import shlex
import sys

import pytest

from battlesim.cli.app import main
from battlesim.scenario import load
from tests.studies.ford import write_ford


@pytest.fixture
def ford_file(tmp_path):
    return write_ford(tmp_path)


@pytest.fixture
def ford(ford_file):
    return load(ford_file)


@pytest.fixture
def typed(ford_file, monkeypatch, capsys):
    """From a command line, typed beside ford.yaml, to its exit status, output and errors."""
    monkeypatch.chdir(ford_file.parent)

    def call(line):
        monkeypatch.setattr(sys, "argv", shlex.split(line))
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return call
