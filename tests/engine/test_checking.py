"""What a user's own classes hand to the engine is checked."""

import re
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import get_type_hints

import pytest

import battlesim
from battlesim.engine.battle import Battle
from battlesim.engine.plugins import checks as value_checks
from battlesim.scenario import library
from tests.pages import own_plugins, typed

CLUB = """
from battlesim.extend import *

class Cards:
    name, schema, grants_rallies = "cards", Numbers, False
    def __init__(self, numbers, field, dice):
        self.field = field
    def activations(self):
        yield Activation(self.field.units(), move=1, fire=1)

class Volleys:
    name, schema, contact, forms_square = "volleys", Numbers, 30, False
    def __init__(self, numbers, field, dice):
        self.field = field
    def fight(self, activation):
        unit, enemy = self.field.units("french")[0], self.field.units("british")[0]
        self.field.aims(unit, "small_arms", 100)
        yield Fire(unit, enemy, "guns", 1, 2)
        yield Melee([unit], [enemy], "attackers")
        yield Loss(enemy, 20, "fire")
        yield Become(enemy, "shaken", "fire")
        yield Halt(enemy, 1)
        yield Retreat(enemy, unit.at, 50)
        yield FollowUp(unit, enemy.at, 10)
        yield Reform(unit, "line")
        yield LeaderHit(enemy.command, "fire")
    def reach(self, unit):
        return 150
    fighting_range = reach
    def morale(self, *_):
        return ()
    melee = rally = end_turn = should_close = needs_rally = morale

class Dog(Scripted):
    name = "dog"
    def decide(self, picture):
        self.rest = Rest(picture.now + 600, "done")
        task = Task("advance", Place((0, 0)), then=Task("hold", start=900))
        return [Decision(picture.name, task)]
"""
RULES = "command: {system: cards}\nmovement: corsican-ogre\ncombat: {system: volleys}\n"
CHANGES = {"end": "06:30", "sides.french.doctrine": "dog"}

CARDS, VOLLEYS, DOG = "command system 'cards'", "combat system 'volleys'", "doctrine 'dog'"
MISTAKES = [
    (CARDS, "self.field.units(),", "iter(self.field.units()),", "Activation.units: expected a"),
    (CARDS, "move=1", "move=-1", "Activation.move: expected an int or a float of 0 or more"),
    (CARDS, "move=1", "generals=self.field.headquarters()", "Activation.generals"),
    (CARDS, "yield Activation", "return Activation", "in activations(): expected a list"),
    (VOLLEYS, '"shaken"', '"routed"', "unknown status 'routed'; did you mean 'routing'?"),
    (VOLLEYS, '"shaken"', '"absent"', "unknown status 'absent'"),
    (
        VOLLEYS,
        "enemy, 20",
        "enemy, 2.5",
        "Loss.men: expected an int of 0 or more, not 2.5",
    ),
    (VOLLEYS, "enemy, 20", "enemy, -20", "not -20"),
    (VOLLEYS, "Loss(enemy", "Loss(enemy.name", "Loss.unit: expected a Unit, not '"),
    (VOLLEYS, '"guns"', '"artillery"', "weapon 'artillery'; choose from guns, small_arms"),
    (VOLLEYS, '"small_arms"', '"musket"', "in field.aims(): unknown weapon 'musket'"),
    (VOLLEYS, '"french"', '"French"', "unknown side 'French'; did you mean 'french'?"),
    (VOLLEYS, '"attackers"', '"attacker"', "did you mean 'attackers'?"),
    (VOLLEYS, "[enemy]", "[]", "Melee.defenders"),
    (VOLLEYS, "enemy, 1)", "enemy, 0.5)", "Halt.turns"),
    (VOLLEYS, "unit.at, 50", "unit, 50", "Retreat.away_from: expected a tuple (x, y), not <Unit"),
    (VOLLEYS, "enemy.at, 10", "enemy.at, float('nan')", "FollowUp.metres"),
    (VOLLEYS, '"line"', '"skirmish"', "unknown formation 'skirmish'"),
    (VOLLEYS, "enemy.command", "enemy", "LeaderHit.headquarters"),
    (VOLLEYS, "yield Halt(enemy, 1)", "yield [Halt(enemy, 1)]", "expected Fire or Melee or"),
    (VOLLEYS, "self.field = field", "self.field, self.contact = field, 500", "200 metres, not 500"),
    (VOLLEYS, "return 150", "return None", "not None"),
    (VOLLEYS, "return ()", "pass", "in morale(): expected a list"),
    (VOLLEYS, "yield Halt(enemy, 1)", "enemy.men = 0", "tried to change Unit.men"),
    (VOLLEYS, "yield Halt(enemy, 1)", "del enemy.status", "tried to change Unit.status"),
    (VOLLEYS, "yield Halt(enemy, 1)", "unit.intent.done = True", "tried to change Intent.done"),
    (VOLLEYS, "yield Halt(enemy, 1)", "unit.command.x = 0", "tried to change Headquarters.x"),
    (VOLLEYS, "yield Halt(enemy, 1)", "self.field.turn = 0", "tried to change Field.turn"),
    (VOLLEYS, "yield Halt(enemy, 1)", "self.field.tactics.contact = 0", "change Tactics.contact"),
    (VOLLEYS, "return 150", "unit.x += 1", "tried to change Unit.x"),
    (VOLLEYS, "self.field = field", "dice.seed = 4", "tried to change Dice.seed"),
    (VOLLEYS, "contact, forms_square =", "contact, squares =", "lacks forms_square, which a"),
    (CARDS, "grants_rallies =", "rallies =", "lacks grants_rallies, which a command system"),
    (CARDS, "yield Act", "self.field.units()[0].y = 0; yield Act", "tried to change Unit.y"),
    (DOG, "self.rest =", "picture.ground.height = 0; self.rest =", "change Ground.height"),
    (DOG, '"advance"', '"attack"', "unknown order 'attack'; choose from advance, bombard"),
    (DOG, '"hold"', '"held"', "did you mean 'hold'?"),
    (DOG, "Place((0, 0))", "(0, 0)", "expected a Place or a force's name, not (0, 0)"),
    (DOG, "Place((0, 0))", "None", "'advance' needs one"),
    (DOG, "Place((0, 0))", "Place('Village')", "Place.at"),
    (DOG, "Place((0, 0))", "'Brigade Z'", "unknown force 'Brigade Z'; did you mean"),
    (DOG, "start=900", "start=900.5", "Task.start"),
    (DOG, "start=900", "facing=(3, 4)", "Task.facing: expected a unit vector"),
    (DOG, "(picture.name,", "('Nobody',", "unknown subordinate 'Nobody'"),
    (DOG, "[Decision(picture.name, task)]", "Decision(picture.name, task)", "expected a list"),
    (DOG, '"done"', '"never"', "in self.rest: Rest.unless: unknown news 'never'"),
]


@pytest.fixture
def club(tmp_path, monkeypatch):
    def load(right="", wrong=""):
        assert right in CLUB
        Path("club.py").write_text(CLUB.replace(right, wrong))
        battlesim.load_plugin("club.py")
        return battlesim.load("village-assault").with_rules("club.yaml").with_changes(CHANGES)

    monkeypatch.chdir(tmp_path)
    Path("club.yaml").write_text(RULES)
    with own_plugins():
        yield load


def test_what_is_right_passes(club):
    assert battlesim.run(club()).sides["british"].casualties == 60


@pytest.mark.parametrize(("plugin", "right", "wrong", "said"), MISTAKES)
def test_a_mistake_is_named_with_its_plugin(club, plugin, right, wrong, said):
    with pytest.raises(battlesim.InputError, match=f"^the {plugin}.*{re.escape(said)}"):
        battlesim.run(club(right, wrong), records=False)


@pytest.mark.parametrize("command", ["run", "study -n 2 --workers 1", "study -n 2 --workers 2"])
def test_a_mistake_stops_a_command_as_bad_input(club, command):
    club('"shaken"', '"routed"')
    said = typed(f"battlesim {command} village-assault --plugin club.py --rules club.yaml")
    assert (said.status, "did you mean 'routing'?" in said.err) == (2, True)


@pytest.mark.parametrize("name", ["env", "movement", "set_bridge", "admit", "tactics.fight"])
def test_the_field_that_a_plugin_is_shown_leads_nowhere_else(club, name):
    with pytest.raises(AttributeError, match=name.split(".")[-1]):
        battlesim.run(club("yield Halt(enemy, 1)", f"self.field.{name}"))


def test_a_plugin_may_do_as_it_likes_with_the_lists_that_it_is_given(club):
    spoil = "self.field.units().clear(); activation.units.clear(); yield Halt("
    assert battlesim.run(club("yield Halt(", spoil)) == battlesim.run(club())


def test_every_field_but_a_flag_has_a_check():
    for kind, checks in value_checks.FIELDS.items():
        names = [field.name for field in fields(kind)] if is_dataclass(kind) else kind._fields
        assert set(checks) == {name for name in names if get_type_hints(kind)[name] is not bool}


@pytest.mark.parametrize("rules", sorted(library.rulebooks()))
def test_the_shipped_classes_are_not_wrapped_but_would_pass_and_fight_the_same(rules):
    def as_a_users(section):
        return replace(section, system=type("Own", (section.system,), {"__module__": "own"}))

    scenario = battlesim.load("meeting-engagement").with_rules(rules)
    book, doctrines = scenario.rulebook, scenario.doctrines
    plain = Battle(scenario.setup, book, doctrines, 1, True)
    book = replace(
        book, **{k: as_a_users(getattr(book, k)) for k in ("command", "movement", "combat")}
    )
    doctrines = {name: as_a_users(section) for name, section in doctrines.items()}
    checked = Battle(scenario.setup, book, doctrines, 1, True)
    assert [hasattr(b.command.system, "inner") for b in (plain, checked)] == [False, True]
    assert checked.result() == plain.result()
