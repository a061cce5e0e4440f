import pytest

from battlesim.scenario import load
from tests.studies.ford import write_ford


@pytest.fixture
def ford_file(tmp_path):
    return write_ford(tmp_path)


@pytest.fixture
def ford(ford_file):
    return load(ford_file)
