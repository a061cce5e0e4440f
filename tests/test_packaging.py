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


def test_setup_cfg_ships_every_template_style_and_script():
    config = configparser.ConfigParser()
    config.read(ROOT / "setup.cfg")
    shipped = {
        file
        for package, patterns in config["options.package_data"].items()
        for pattern in patterns.split(",")
        for file in ROOT.joinpath(*package.split(".")).glob(pattern.strip())
    }
    files = {file for file in (ROOT / "battlesim").rglob("[!.]*") if file.is_file()}
    data = {file for file in files if file.suffix != ".py" and "__pycache__" not in file.parts}
    assert data == shipped
