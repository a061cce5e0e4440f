import pytest

from tests.scenario.mill import loaded


@pytest.fixture(scope="session")
def mill(tmp_path_factory):
    return loaded(tmp_path_factory.mktemp("mill"))
