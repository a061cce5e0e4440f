import pytest

from battlesim.scenario import load
from tests import pages
from tests.studies.ford import write_ford


@pytest.fixture
def ford_file(tmp_path):
    return write_ford(tmp_path)


@pytest.fixture
def ford(ford_file):
    return load(ford_file)


@pytest.fixture
def typed(ford_file, monkeypatch):
    """From a command line, typed beside ford.yaml, to its exit status, output and errors."""
    monkeypatch.chdir(ford_file.parent)
    return pages.typed
