"""What an installed copy needs."""

import configparser

import battlesim
import battlesim.extend
from tests.pages import ROOT, blocks


def test_setup_cfg_lists_every_package():
    config = configparser.ConfigParser()
    config.read(ROOT / "setup.cfg")
    folders = (file.parent.relative_to(ROOT) for file in (ROOT / "battlesim").rglob("__init__.py"))
    packages = {".".join(folder.parts) for folder in folders}
    data = {"battlesim.models", "battlesim.experiments"}
    assert set(config["options"]["packages"].split()) == packages | data


def test_every_public_name_is_there_and_documented():
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    for module in (battlesim, battlesim.extend):
        for name in module.__all__:
            assert getattr(module, name).__doc__
            assert f"`{name}" in page


def test_the_python_pages_example_runs(capsys):
    (_, _, example), *_ = blocks("docs/python.md")
    exec(example, {})
    assert capsys.readouterr().out.splitlines()[-1] == "40"
