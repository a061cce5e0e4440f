import pytest

from tests.game.mill import loaded
from tests.report.conftest import browser  # noqa: F401


@pytest.fixture(scope="session")
def mill(tmp_path_factory):
    return loaded(tmp_path_factory.mktemp("mill"))
