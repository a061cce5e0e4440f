import pytest

from battlesim.scenario import library
from tests.scenario.mill import refusal
from tests.support import load_rulebook

HOUSE = "extends: corsican-ogre\nmovement:\n  drill: {square: 555}\n"


def book(folder, text, name="house"):
    (folder / f"{name}.yaml").write_text(text)
    return load_rulebook(folder / f"{name}.yaml")


@pytest.mark.parametrize("name", library.rulebooks())
def test_every_shipped_rulebook_loads(name):
    rulebook = load_rulebook(name)
    assert (rulebook.name, bool(rulebook.title)) == (name, True)


def test_house_rules_change_one_number_and_keep_the_rest(tmp_path):
    house, ogre = book(tmp_path, HOUSE), load_rulebook("corsican-ogre")
    expected = ogre.movement.numbers.model_dump()
    expected["drill"]["square"] = 555
    assert house.movement.numbers.model_dump() == expected
    assert (house.name, house.command, house.combat) == ("house", ogre.command, ogre.combat)


def test_a_quoted_format_and_an_empty_title_are_taken_as_in_a_scenario(tmp_path):
    assert book(tmp_path, f'format: "1"\ntitle:\n{HOUSE}').title == ""


def test_sections_are_borrowed_from_files_beside_the_borrower(tmp_path):
    house = book(tmp_path, HOUSE)
    (tmp_path / "club").mkdir()
    text = "command: division-commander\nmovement: ../house.yaml\ncombat: {extends: corsican-ogre}"
    mixed = book(tmp_path / "club", text, "mixed")
    assert mixed.command == load_rulebook("division-commander").command
    assert (mixed.movement, mixed.combat) == (house.movement, house.combat)


def test_another_system_inherits_only_the_numbers_it_knows(tmp_path):
    house = book(tmp_path, "extends: division-commander\ncommand: {system: simultaneous}")
    assert house.command.system.name == "simultaneous"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            HOUSE.replace("square", "sqare"),
            "line 3: movement.drill.sqare: unknown key 'sqare'; did",
        ),
        (HOUSE.replace("555", "far"), "line 3: movement.drill.square: expected a number"),
        (HOUSE.replace("555", "true"), "expected a number"),
        (HOUSE + "combat: {system: voley-groups}", "line 4: combat.system: unknown combat system"),
        (HOUSE + "comand: x", "did you mean 'command'?"),
        ("extends: corsican-oger", "line 1: unknown rulebook 'corsican-oger'; did you mean"),
        ("extends: house.yaml", "circle: house.yaml -> house.yaml"),
        ("command: corsican-ogre", "combat: this section is missing"),
        ("command: {general_metres: 3}", "needs a `system`"),
    ],
)
def test_a_bad_rulebook_is_refused_with_its_line(tmp_path, text, said):
    assert said in refusal(book, tmp_path, text)


def test_overrides_of_rules_outlast_a_change_of_rulebook(mill):
    changed = mill.with_changes({"rules.movement.drill.square": "555"})
    other = changed.with_rules("division-commander")
    assert other.rulebook.name == other.value("rules") == "division-commander"
    assert other.value("rules.movement.drill.square") == 555
    assert other.fingerprint == changed.with_changes({"rules": "division-commander"}).fingerprint
    assert mill.rulebook == load_rulebook("corsican-ogre")


def test_an_override_borrows_one_section(mill):
    rulebook = mill.with_changes({"rules.command": "division-commander"}).rulebook
    assert rulebook.command == load_rulebook("division-commander").command
    assert rulebook.combat == mill.rulebook.combat


def test_a_path_into_the_rules_must_name_something(mill):
    said = refusal(mill.with_changes, {"rules.movement.dril.square": 1})
    assert (
        said
        == "with_changes: rules.movement.dril.square: unknown key 'dril'; did you mean 'drill'?"
    )


@pytest.mark.parametrize(
    ("path", "name"),
    [("rules", "house.yaml"), ("rules", "heir.yaml"), ("rules.movement", "house.yaml")],
)
def test_the_encoding_assumed_for_a_rulebook_is_told_once(mill, tmp_path, path, name):
    (tmp_path / "house.yaml").write_text(f"title: Règles d'Eckmühl\n{HOUSE}", encoding="cp1252")
    (tmp_path / "heir.yaml").write_text("extends: house.yaml")
    scenario = mill.with_changes({path: str(tmp_path / name), "rules.movement.drill.square": 400})
    (warning,) = scenario.warnings
    assert "house.yaml: this is not Unicode, so Windows-1252 is assumed" in warning
    if path == "rules":
        assert scenario.with_rules("corsican-ogre").warnings == ()
