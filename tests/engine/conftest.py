import pytest

import battlesim
from tests.engine.stage import scenario_data, write


@pytest.fixture
def staged(tmp_path):
    """Load YAML texts, laid over the backdrop, from a real file."""

    def load(*texts, features=()):
        return battlesim.load(write(tmp_path, scenario_data(*texts), features))

    return load


@pytest.fixture
def story(staged):
    """Fight the battle that `staged` would load."""

    def fight(*texts, features=(), seed=0):
        return battlesim.run(staged(*texts, features=features), seed)

    return fight
