"""Which of a user's files gives a name its class, and which of them a study keeps."""

import json
import shutil
import sys
from contextlib import chdir
from pathlib import Path

import pytest

import battlesim
from battlesim import InputError, load_plugin
from battlesim.core import plugins
from tests.pages import own_plugins, typed
from tests.release.promises import FORMAT_1

CLUB = (FORMAT_1 / "plugins.py").read_text(encoding="utf-8")
FILES = {
    "club.py": CLUB,
    "bloody.py": CLUB.replace("4 * hits", "12 * hits"),
    "spare.py": "from battlesim.extend import Scripted\nclass A(Scripted):\n name = 'spare'\n",
    "heir.py": "from battlesim.core.plugins import find\n"
    "class Heir(find('combat', 'club.brawl')):\n name = 'heir'\n",
    "club.yaml": "extends: corsican-ogre\ncombat: {system: club.brawl, metres: 200}\n",
    "heir.yaml": "extends: corsican-ogre\ncombat: {system: heir, metres: 200}\n",
}


@pytest.fixture(autouse=True)
def among_the_files(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    with chdir(tmp_path), own_plugins():
        yield


def load(*names):
    for name in names:
        load_plugin(f"{name}.py")


def losses(rules, **more):
    found = battlesim.study("village-assault", 2, rules=rules, **more)
    return found.runs["british_casualties"].to_pylist()


def kept(folder):
    return [plugin.path for plugin in battlesim.Study.open(folder).manifest.plugins]


@pytest.mark.parametrize(
    ("files", "rules", "like"),
    [
        ("club bloody club", "club.yaml", "club"),
        ("club heir bloody club", "heir.yaml", "club"),
        ("club heir bloody", "heir.yaml", "club"),
        ("club heir bloody heir", "heir.yaml", "bloody"),
    ],
)
def test_workers_and_stored_copies_fight_with_the_classes_of_this_process(files, rules, like):
    expected = {}
    for name in "club", "bloody":
        with own_plugins():
            load(name)
            expected[name] = losses("club.yaml")
    assert expected["club"] != expected["bloody"]
    load(*files.split())
    assert losses(rules, out="kept") == losses(rules, workers=2) == expected[like]
    assert kept("kept") == [f"{like}.py", *["heir.py"] * (rules == "heir.yaml")]
    with own_plugins():
        assert typed("battlesim study kept -n 3 --workers 1 --stored-plugins").status == 0


def test_a_file_that_takes_the_name_of_its_base_does_not_build_on_itself():
    Path("heir.py").write_text(FILES["heir.py"].replace("'heir'", "'club.brawl'"))
    load("club", "heir", "heir")
    assert plugins.find("combat", "club.brawl").__base__.__name__ == "Brawl"
    assert [plugin.path for plugin in plugins.loaded()] == ["club.py", "heir.py"]


def test_a_study_is_not_tied_to_a_file_that_it_does_not_use():
    battlesim.study("village-assault", 1, out="before")
    load("club", "spare")
    battlesim.study("village-assault", 1, out="after")
    before, after = (json.loads(Path(f, "study.json").read_bytes()) for f in ("before", "after"))
    assert (after["plugins"], after["hash"]) == ([], before["hash"])
    assert len(battlesim.study("before", 2).runs) == 2


def test_a_study_keeps_what_any_arm_uses():
    load("club", "spare")
    vary = {"sides.french.doctrine": ["scripted", "spare"]}
    battlesim.study("village-assault", 1, vary=vary, out="kept")
    battlesim.study("kept", 2)
    assert kept("kept") == ["spare.py"]


def test_a_study_keeps_only_the_last_version_of_an_edited_file():
    for version in "club.py", "bloody.py":
        load_plugin(shutil.copy(version, "mine.py"))
    losses("club.yaml", out="kept")
    with own_plugins():
        assert typed("battlesim study kept -n 3 --workers 1 --plugin mine.py").status == 0


def test_other_code_is_refused_with_the_way_to_the_studys_own():
    load("club")
    losses("club.yaml", out="kept")
    load("bloody")
    with pytest.raises(InputError, match=r"(?s)differ.*club\.py.*--plugin.*--stored-plugins"):
        battlesim.study("kept", 3)


def test_a_system_with_no_schema_is_refused_as_it_is_loaded():
    Path("club.py").write_text("class A:\n name = 'a'\n def activations(self): ...\n")
    with pytest.raises(InputError, match=r"club\.py: A lacks schema"):
        load("club")


@pytest.mark.parametrize(
    "given",
    [
        "contact = 200",
        "contact = property(lambda self: 50)",
        "def prepare(self): self.contact = 50",
        "def prepare(self): set_up(self)",
        "def __getattr__(self, name): return 50",
    ],
)
def test_an_attribute_may_be_given_in_any_usual_way(given):
    Path("club.py").write_text(CLUB.replace("contact = 50", given))
    load("club")


@pytest.mark.parametrize("kind", ["command", "movement", "combat", "doctrine"])
def test_every_shipped_class_would_pass_as_a_plug_in(kind):
    for name in plugins.names(kind):
        plugins._check(kind, plugins.find(kind, name), name)


@pytest.mark.filterwarnings("ignore::ImportWarning")
@pytest.mark.parametrize("line", ["import spare", "from . import spare"])
def test_a_plug_in_is_one_file(line, monkeypatch):
    monkeypatch.setattr(sys, "path", [folder for folder in sys.path if folder])
    Path("club.py").write_text(f"{line}\n{CLUB}")
    with pytest.raises(InputError, match=r"club\.py, line 1: .*A plug-in is one file"):
        load("club")


@pytest.mark.parametrize(
    ("path", "system", "advice"),
    [
        ("rules.command", "club.alternate", "rules.command.system=club.alternate"),
        ("rules.command", "simultaneous", "rules.command=corsican-ogre"),
        ("rules.combat", "odds-table", "rules.combat=chit-pull"),
        ("rules", "odds-table", "rules.combat=chit-pull"),
        ("rules.combat.system", "odds-table", "rules.combat=chit-pull"),
    ],
)
def test_a_misplaced_system_is_told_what_works(path, system, advice):
    load("club")
    scenario = battlesim.load("village-assault")
    with pytest.raises(InputError) as caught:
        scenario.with_changes({path: system})
    (problem,) = caught.value.problems
    assert (problem.source, f"write {advice}," in problem.cause) == ("with_changes", True)
    path, _, value = advice.partition("=")
    rulebook = scenario.with_changes({path: value}).rulebook
    assert system in (rulebook.command.system.name, rulebook.combat.system.name)


@pytest.mark.parametrize(
    "head", ["extends: division-commander", "{command: simplicity, movement: simplicity,"]
)
def test_a_system_without_its_numbers_is_one_mistake(head):
    end = "}" * head.startswith("{")
    Path("house.yaml").write_text(f"{head}\ncombat: {{system: odds-table}}{end}")
    with pytest.raises(InputError, match=r"^house\.yaml, line 2: .*`combat: chit-pull`$"):
        battlesim.load("village-assault").with_rules("house.yaml")


def test_a_mistake_beside_missing_numbers_is_still_told():
    load("club")
    Path("house.yaml").write_text("extends: simplicity\ncombat: {system: club.brawl, odd: 1}")
    with pytest.raises(InputError, match=r"its own for metres\n.*combat\.odd: unknown key"):
        battlesim.load("village-assault").with_rules("house.yaml")
