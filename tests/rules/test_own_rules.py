"""House rules, and users' own systems."""

import json
import os
import re

import pytest

import battlesim
from battlesim.scenario import library
from tests import pages


@pytest.fixture(scope="module")
def followed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    return folder, pages.follow("docs/guide/own-rules.md", folder)


def test_the_pages_examples_do_what_it_says(followed):
    _, printed = followed
    compared = next(text for line, text in printed.items() if "--rules all" in line)
    assert all(name in compared for name in library.rulebooks())
    assert "direction" in compared
    duel = printed["run village-assault --plugin duel.py --rules duel.yaml"]
    assert "rules: duel" in duel
    assert "opens fire" in duel
    assert "closes with" not in duel


def test_house_rules_change_only_what_they_give(followed):
    scenario = battlesim.load("village-assault").with_rules("division-commander")
    house = scenario.with_rules(followed[0] / "my-rules.yaml")
    same = {"rules.command.under_fire": 1, "rules.combat.musketry.die_range": 2}
    assert house.rulebook.combat == scenario.with_changes(same).rulebook.combat
    assert house.rulebook.command == scenario.with_changes(same).rulebook.command
    assert house.rulebook.movement == scenario.rulebook.movement
    assert battlesim.run(house).units != battlesim.run(scenario).units


def test_an_installed_package_offers_its_systems_as_entry_points(followed):
    folder, _ = followed
    arguments = "run", "village-assault", "--rules", "duel.yaml", "--json"
    refused = pages.battlesim(*arguments, cwd=folder)
    assert refused.returncode == 2
    assert "unknown command system 'alternate'" in refused.stderr

    info = folder / "site" / "duel-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: duel\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "[battlesim.command]\nalternate = duel:Alternate\n[battlesim.combat]\nduel = duel:Duel\n"
    )
    installed = pages.battlesim(
        *arguments, cwd=folder, env=os.environ | {"PYTHONPATH": str(info.parent)}
    )
    by_flag = pages.battlesim(*arguments, "--plugin", "duel.py", cwd=folder)
    assert json.loads(installed.stdout) == json.loads(by_flag.stdout)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\ny = (\n", "line 2: SyntaxError"),
        ("x = 1\n1 / 0\n", "line 2: ZeroDivisionError"),
        ("x = 1\n", "no class here has a `name`"),
        ("class A:\n name = 'a'\n def fight(self): ...\n", "A lacks schema"),
        ("class A:\n name = 'chit-pull'\n def activations(self): ...\n", "battlesim's own"),
    ],
)
def test_a_faulty_plugin_is_bad_input(tmp_path, source, message):
    (tmp_path / "faulty.py").write_text(source)
    with pytest.raises(battlesim.InputError, match=message):
        battlesim.load_plugin(tmp_path / "faulty.py")


@pytest.mark.parametrize("name", sorted(library.rulebooks()))
def test_each_rulebook_has_a_page_and_runs_every_invented_battle(name):
    assert (pages.ROOT / "docs/reference/rulebooks" / f"{name}.md").is_file()
    for battle, file in library.battles().items():
        if (file.parent / "record.yaml").exists():
            continue  # The real ones are long, and `make history` fights them.
        result = battlesim.run(battle, rules=name, records=False)
        assert result.rules == name
        assert sum(side.casualties for side in result.sides.values()) > 0


def test_the_engine_names_no_rule_system():
    from battlesim.core import plugins

    names = {*library.rulebooks(), *plugins.names("command"), *plugins.names("combat")}
    source = "".join(
        file.read_text() for file in (pages.ROOT / "battlesim" / "engine").rglob("*.py")
    )
    assert [
        name for name in names if re.search(rf"[\"'`]{name}[\"'`]|rules\.\w+\.{name}", source)
    ] == []
