"""A plug-in with a nosy copy of every shipped rule system, named `nosy.` and the original's name.

A copy plays as its original does. Before and after each of its phases it asks every question about
every unit, and throws the answers away. It also checks that the original wrote to no unit.
"""

from collections import Counter
from typing import ClassVar

import numpy as np

from battlesim.core.plugins import find, names

SPEEDS = {"woods": 0.5, "village": 0.75, "marsh": 0.3, "stream": 0.4, "ford": 0.3}
"""Those of the shipped foot, so that the movement system's own `Going` is the one asked."""

# By protocol and name: the lists of arguments to ask with, given a unit and an enemy of it.
# None marks an attribute.
QUESTIONS = {
    "Field": {
        **dict.fromkeys(("turn", "dark", "sides", "ground", "tactics")),
        **dict.fromkeys(("first_shot_in", "listening")),
        "units": lambda u, e: [(), (u.side,)],
        "headquarters": lambda u, e: [(), (u.side,)],
        "enemies_near": lambda u, e: [(u, 900)],
        "friends_near": lambda u, e: [(u, 900)],
        "around": lambda u, e: [(e.side, u.x, u.y, 900)],
        "in_contact": lambda u, e: [(u,)],
        "can_meet": lambda u, e: [(u.at, e.at)],
        "sees": lambda u, e: [(u, e)],
        "aims": lambda u, e: [(u, "small_arms", 400), (u, "guns", 1200)],
        "full_move": lambda u, e: [(u, "line"), (u, "column")],
        "attack_range": lambda u, e: [(u,)],
        "home": lambda u, e: [(u,)],
        "line_of_retreat": lambda u, e: [(u, e.nearest_to(u.x, u.y), 300)],
    },
    "Tactics": {
        **dict.fromkeys(("contact", "forms_square")),
        "reach": lambda u, e: [(u,)],
        "fighting_range": lambda u, e: [(u,)],
        "should_close": lambda u, e: [(u, e)],
        "needs_rally": lambda u, e: [(u,)],
    },
    "Ground": {
        "crossings": None,
        "terrain": lambda u, e: [u.at],
        "on_road": lambda u, e: [u.at],
        "height": lambda u, e: [u.at],
        "cover": lambda u, e: [(u.at, e.at)],
        "in_sight": lambda u, e: [(*u.at, *e.at)],
        "sight_index": lambda u, e: [(np.array([u.at, e.at], float),)],
        "going": lambda u, e: [(SPEEDS,)],
        "bridge_site": lambda u, e: [(u.at,)],
        "altered": lambda u, e: [(), (frozenset({"Bridge"}),)],
    },
    "Going": {
        "passable": lambda u, e: [u.at],
        "is_open": lambda u, e: [(u.at, e.at)],
        "straight": lambda u, e: [(u.at, e.at)],
        "evenly": lambda u, e: [(u.at, e.at)],
        "walk": lambda u, e: [(u.at, e.at, 300)],
        "route": lambda u, e: [(u.at, e.at)],
        "connected": lambda u, e: [(u.at, (0, 0), [e.at])],
        "connections": lambda u, e: [([u.at], [(0, 0)], [e.at])],
    },
}


class Nosy:
    """What the three kinds share."""

    asked: ClassVar[Counter] = Counter()
    """How often each question has been asked, in all battles."""

    def __init__(self, numbers, field, dice):
        super().__init__(numbers, field, dice)
        self.nosy_field, self.nosy_turn = field, 0

    def pry(self):
        field = self.nosy_field
        ground = field.ground
        subjects = {"Field": field, "Tactics": field.tactics, "Ground": ground}
        if self.nosy_turn != field.turn:
            # Only once a turn, since a route costs more than all the other questions together.
            self.nosy_turn, subjects["Going"] = field.turn, ground.going(SPEEDS)
        for unit in field.units():
            enemy = unit.threat or next((e for e in field.units() if e.side != unit.side), unit)
            for protocol, subject in subjects.items():
                for name, arguments in QUESTIONS[protocol].items():
                    question = getattr(subject, name)
                    for given in arguments(unit, enemy) if arguments else ():
                        question(*given)
                    self.asked[protocol, name] += 1

    def watched(self, phase, *arguments):
        """What one of the original's phases returns, with the questions asked on either side."""
        before = _state(self.nosy_field)
        self.pry()
        found = phase(*arguments)
        self.pry()
        assert _state(self.nosy_field) == before, "a rule or a question changed a unit"
        return found


def _state(field):
    """Every attribute of every unit, intent and headquarters."""
    units = field.units()
    return [
        (name, list(value) if isinstance(value, list) else value)
        for thing in (*units, *(unit.intent for unit in units), *field.headquarters())
        for name in dir(thing)
        if not name.startswith("_") and not callable(value := getattr(thing, name))
    ]


class NosyCommand(Nosy):
    def activations(self):
        activations = super().activations()
        while (activation := self.watched(next, activations, None)) is not None:
            yield activation


class NosyMovement(Nosy):
    def moves(self, activation):
        moves = super().moves
        return self.watched(lambda: list(moves(activation)))


class NosyCombat(Nosy):
    def outcomes_of(self, phase, *arguments):
        return self.watched(lambda: list(phase(*arguments)))

    def fight(self, activation):
        return self.outcomes_of(super().fight, activation)

    def melee(self, activation):
        return self.outcomes_of(super().melee, activation)

    def morale(self):
        return self.outcomes_of(super().morale)

    def rally(self, units):
        return self.outcomes_of(super().rally, units)

    def end_turn(self, rallies):
        return self.outcomes_of(super().end_turn, rallies)


for kind, base in {"command": NosyCommand, "movement": NosyMovement, "combat": NosyCombat}.items():
    for name in (name for name in names(kind) if "." not in name):
        members = {"name": f"nosy.{name}", "__module__": __name__}
        globals()[f"{kind} {name}"] = type(name, (base, find(kind, name)), members)
