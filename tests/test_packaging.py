"""What an installed copy needs."""

import configparser

from tests.pages import ROOT


def test_setup_cfg_lists_every_package():
    config = configparser.ConfigParser()
    config.read(ROOT / "setup.cfg")
    folders = (file.parent.relative_to(ROOT) for file in (ROOT / "battlesim").rglob("__init__.py"))
    packages = {".".join(folder.parts) for folder in folders}
    data = {"battlesim.models", "battlesim.experiments"}
    assert set(config["options"]["packages"].split()) == packages | data
