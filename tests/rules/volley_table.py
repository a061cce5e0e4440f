"""Builders for the tests of volley groups. Blue faces north and red south, unless a test says."""

from dataclasses import replace

from battlesim.core.protocols.systems import Activation, Numbers, Section
from tests.support import ground, records, rulebook, unit

MISS = 6
"""A volley or gunfire die that is over any die range but 6."""


def blue(name="A", at=(0, 0), arm="infantry", men=800, **more):
    return unit(name, "blue", at, arm, men, **{"facing": 0, **more})


def red(name="B", at=(0, 300), arm="infantry", men=800, **more):
    return unit(name, "red", at, arm, men, **{"facing": 180, **more})


def battery(arm="foot_artillery", guns=8, **more):
    return blue(arm=arm, men=round(guns * 400 / 24), guns=guns, **more)


def patch(kind, y):
    """A map with some cover for troops at (0, y) against the south."""
    if kind in ("wall", "earthwork"):
        return ground((kind, f"LINESTRING (-300 {y - 25}, 300 {y - 25})"))
    south, north = y - 30, y + 150
    ring = f"-300 {south}, 300 {south}, 300 {north}, -300 {north}, -300 {south}"
    return ground((kind, f"POLYGON (({ring}))"))


def commanded(*turn, grants_rallies=False):
    """The Corsican Ogre, with these activations in every turn: (units' names, settings)."""

    class Listed:
        def __init__(self, numbers, field, dice):
            self.field, self.grants_rallies = field, grants_rallies

        def named(self, names):
            return [u for u in self.field.units() if u.name in names.split()]

        def activations(self):
            for names, settings in turn:
                rally = self.named(settings.get("rally", ""))
                yield Activation(self.named(names), **{**settings, "rally": rally})

    return replace(rulebook("corsican-ogre"), command=Section(Listed, Numbers()))


A_FIRES = ("A", {"fire": 1})


def wound(battle, name, figures):
    """Take figures from a unit before the test's own fighting."""
    hurt = battle.armies.units[name]
    hurt.casualties = round(figures * 800 / 24)
    hurt.men = hurt.start_men - hurt.casualties
    return battle


def scoring(hits, dice):
    """A roll of so many dice that scores exactly `hits` at die range 3, 4 or 5."""
    pips = [3] * (hits // 3) + [hits % 3] * (hits % 3 > 0)
    return pips + [MISS] * (dice - len(pips))


def killing(figures):
    """The fewest casualty dice that kill so many figures: one die for each hit."""
    groups, rest = divmod(figures - 1, 6)
    return [1, 2, 3, 4, 5, 6, 1, 1] * groups + [1, 2, 3, 4, 5, 6][: rest + 1]


def volleys(*figures, dice=6):
    """Rolls by which A's volleys take these numbers of figures from B, one after another."""
    kills = [killing(lost) for lost in figures]
    return {
        ("A", "volley"): [scoring(len(roll), dice) for roll in kills] + [MISS] * 20,
        ("B", "casualties"): kills,
    }


def rulings(battle, actor, rule):
    return [record.text for record in records(battle, "ruling", actor=actor, rule=rule)]


def statuses(battle, name):
    """Each status that a unit took, after the turn in which it took it."""
    return [(record.t // 600, record.status) for record in records(battle, "status", unit=name)]
