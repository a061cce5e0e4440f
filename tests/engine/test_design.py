"""What docs/internals/architecture.md says of the engine is true."""

import ast

import pytest
from simpy import Environment

from battlesim.engine import battle, schedule
from tests.pages import ROOT
from tests.support import advance, play, table, unit


def test_each_phase_is_a_simpy_event_and_they_fire_in_this_order(monkeypatch):
    fired = []

    class Watched(schedule.Phase):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            self.callbacks.append(lambda event: fired.append((event.env.now, event.value)))

    monkeypatch.setattr(battle, "Phase", Watched)
    play(table([unit("A", "blue", (0, 0)), unit("B", "red", (0, 1500))], [advance("A", "B")]))
    assert [name for t, name in fired if t == 0] == ["logistics", "sighting"]
    assert [name for t, name in fired if t == 600] == [
        *("reinforcements", "command", "movement", "combat", "morale", "combat", "morale"),
        *("morale", "logistics", "sighting", "victory"),
    ]


def test_a_phase_comes_after_events_of_its_moment_that_are_scheduled_later():
    env, fired = Environment(), []

    def rider():
        yield env.timeout(600)
        yield env.timeout(0)
        fired.append("rider")

    schedule.Phase(env, "command", 600).callbacks.append(lambda event: fired.append(event.value))
    env.process(rider())
    env.run()
    assert (fired, env.now) == (["rider", "command"], 600)


def writers(attributes):
    """The modules that assign to an attribute of these names, on anything but `self`."""
    found = set()
    for layer in ("engine", "rules"):
        for file in (ROOT / "battlesim" / layer).rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
                is_write = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
                if is_write and node.attr in attributes and ast.unparse(node.value) != "self":
                    found.add(file.relative_to(ROOT / "battlesim").as_posix())
    return found


@pytest.mark.parametrize(
    ("attributes", "owner"),
    [
        ("men casualties stragglers strays x y fx fy status", "engine/phases/umpire.py"),
        ("fate writing delayed riding searching reacting", "engine/command/ledger.py"),
    ],
)
def test_one_module_writes(attributes, owner):
    assert writers(attributes.split()) == {owner}
