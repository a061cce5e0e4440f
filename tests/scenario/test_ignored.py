"""What is said to be ignored is ignored, and what a system reads is declared."""

import inspect
import re
from pathlib import Path

import pytest

from battlesim.battle import run
from battlesim.core import plugins
from battlesim.scenario import ignored, library, load
from battlesim.scenario.rulebooks import KINDS
from tests.pages import typed

UNIT = "forces.Brigade A"
IGNORED = [
    ({}, f"{UNIT}.traits", ["ancien_regime"]),
    ({"rules": "reaction-points"}, f"{UNIT}.traits", ["ancien_regime"]),
    ({"rules": "simplicity", "rules.command": "chit-pull"}, f"{UNIT}.leader", "excellent"),
    ({}, "forces.French HQ.sector", {"at": "Village", "within": 100}),
    ({"rules": "action-dice"}, "orders.attack.formation", "square"),
    ({}, "rules.calibration.form_in_combat", 2),
    ({"rules": "action-dice"}, "rules.movement.drill.square", 100),
    ({"rules": "chit-pull", "rules.combat": "action-dice"}, "rules.command.needs.square", 99),
    ({"rules": "reaction-points"}, "rules.combat.morale.logistics", 1),
    ({"rules.command": "chit-pull"}, "rules.combat.morale.steady_turns", 9),
]


@pytest.fixture(scope="module")
def village():
    return load("village-assault").with_changes(
        {"rules": "division-commander"} | {f"forces.Brigade {x}.leader": "average" for x in "DE"}
    )


def warnings_of(scenario):
    return list(scenario.warnings)


@pytest.mark.parametrize(("rules", "path", "value"), IGNORED)
def test_an_ignored_setting_has_a_warning_and_changes_no_battle(village, rules, path, value):
    plain = village.with_changes(rules)
    changed = plain.with_changes({path: value})
    assert warnings_of(plain) == []
    (warning,) = warnings_of(changed)
    assert f"{path}: this is ignored under {plain.rulebook.name}, as " in warning
    with pytest.warns(UserWarning, match="this is ignored"):
        result = run(changed, 1, records=False)
    assert result.as_json() == run(plain, 1, records=False).as_json()


@pytest.mark.parametrize(
    ("rules", "path", "value"),
    [
        ("simplicity", f"{UNIT}.traits", ["ancien_regime"]),
        ("simplicity", f"{UNIT}.leader", "excellent"),
        ("calibrated", "sides.french.form", 3),
        ("cohesion", "sides.french.form", 3),
        ("cohesion", f"{UNIT}.traits", ["ancien_regime", "levy", "rifles", "skirmishers"]),
        ("corsican-ogre", "rules.movement.drill.square", 100),
        ("corsican-ogre", "rules.combat.morale.steady_turns", 9),
    ],
)
def test_a_setting_that_is_read_has_none(village, rules, path, value):
    assert warnings_of(village.with_rules(rules).with_changes({path: value})) == []


@pytest.mark.parametrize("book", library.rulebooks())
def test_a_shipped_rulebooks_own_numbers_have_none(village, book):
    assert warnings_of(village.with_changes({"rules": book, "rules.calibration.nerve": 2})) == []


def test_a_number_in_the_users_rulebook_is_named_with_its_line(village, tmp_path):
    (tmp_path / "club.yaml").write_text("extends: action-dice\nmovement: {drill: {square: 9}}\n")
    (warning,) = warnings_of(village.with_rules(tmp_path / "club.yaml"))
    assert "club.yaml, line 2: rules.movement.drill.square: this is ignored under club" in warning


def test_an_override_is_not_dropped_in_silence_with_its_system(village):
    changes = {"rules.command.under_fire": 2, "rules.command.system": "simultaneous"}
    (warning,) = warnings_of(village.with_changes(changes))
    assert "rules.command.under_fire: this is ignored, as a later change" in warning


@pytest.mark.parametrize("command", ["check", "run", "study -n 1 --workers 1"])
def test_every_command_gives_the_warning(command):
    setting = "rules.calibration.form_in_combat"
    status, _, err = typed(f"battlesim {command} village-assault --set {setting}=2")
    assert (status, f"{setting}: this is ignored" in err) == (0, True)


def test_units_share_one_warning(village):
    changes = {f"forces.Brigade {letter}.traits": ["ancien_regime"] for letter in "AB"}
    (warning,) = warnings_of(village.with_changes(changes))
    assert warning.endswith("; so too for 1 more: Brigade B")


@pytest.mark.parametrize("kind", KINDS)
def test_each_shipped_system_declares_what_its_code_reads(kind):
    for name in plugins.names(kind):
        file = Path(inspect.getmodule(system := plugins.find(kind, name)).__file__)
        if not system.__module__.startswith("battlesim."):
            continue
        files = [file] if kind == "command" else file.parent.glob("*.py")
        code = "".join(path.read_text(encoding="utf-8") for path in files)
        traits = ignored.OPTIONAL - {ignored.LEADER}
        reads = {trait for trait in traits if f'"{trait}"' in code or "dict[Trait" in code}
        reads |= {ignored.LEADER} if re.search(r"\b(unit|u)\.leader\b", code) else set()
        assert (name, ignored.READS.get(name)) == (name, reads)
