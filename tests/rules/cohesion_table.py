"""Small fights under `cohesion`. Its numbers are fitted, so tests compare fights and pin none."""

from dataclasses import replace

from scipy.stats import binomtest

from tests.support import fight, headquarters, records, rulebook, table, unit

POST = (0, 0)
COVERS = {
    "woods": ("woods", "POLYGON ((-300 -20, 300 -20, 300 300, -300 300, -300 -20))"),
    "village": ("village", "POLYGON ((-300 -20, 300 -20, 300 300, -300 300, -300 -20))"),
    "wall": ("wall", "LINESTRING (-600 -10, 600 -10)"),
    "earthwork": ("earthwork", "LINESTRING (-600 -10, 600 -10)"),
}
"""For one who stands at `POST`, against the south."""
UNLIKELY = 1e-3


def blue(name="A", at=(0, -100), arm="infantry", men=2400, **more):
    return unit(name, "blue", at, arm, men, **{"facing": 0, **more})


def red(name="Z", at=POST, arm="infantry", men=2400, **more):
    return unit(name, "red", at, arm, men, **{"facing": 180, **more})


def battery(at, guns=8, **more):
    return blue("A", at, "foot_artillery", 20 * guns, guns=guns, **more)


def changed(section, book=None, **changes):
    """The rulebook, with other numbers in one section of its combat."""
    book = book or rulebook("cohesion")
    numbers = book.combat.numbers
    part = getattr(numbers, section).model_copy(update=changes)
    return replace(
        book, combat=replace(book.combat, numbers=numbers.model_copy(update={section: part}))
    )


def _settings(forces, more):
    """No army quits, and no general is near enough to take a hand."""
    given = {force.name for force in forces}
    chiefs = [
        headquarters(f"{side} HQ", side, (0, y))
        for side, y in (("blue", -6000), ("red", 6000))
        if f"{side} HQ" not in given
    ]
    return [*forces, *chiefs], {"rules": "cohesion", "break_point": 1, **more}


def staged(forces, orders=(), **more):
    forces, more = _settings(forces, more)
    return table(forces, orders, **more)


def fought(forces, orders=(), **more):
    forces, more = _settings(forces, more)
    return fight(forces, orders, **more)


def shake(battle, name, cohesion):
    """Take so much from a unit's cohesion, as an unseen enemy in the south would."""
    troops = battle.armies.units[name]
    states = battle.field.tactics.states
    states.track(troops).cohesion -= cohesion
    states.strain(troops, 0.001, "volley", (troops.x, troops.y - 1000))


def vigour(battle, name):
    """What one of a unit's men is now worth."""
    troops = battle.armies.units[name]
    return battle.field.tactics.worth(troops) / troops.men


def statuses(source, name):
    return [record.status for record in records(source, "status", unit=name)]


def taken(source, name=None):
    """The prisoners from one unit, or from all."""
    losses = records(source, "loss", taken=True)
    return sum(loss.men for loss in losses if name in (None, loss.unit))


def chance_of_so_many_more(more, fewer):
    """Of two sets of seeds: how likely so great a lead is, if the two fights are really alike."""
    apart = len(more ^ fewer)
    return binomtest(len(more - fewer), apart, alternative="greater").pvalue if apart else 1.0


def clearly_more(more, fewer):
    return chance_of_so_many_more(more, fewer) < UNLIKELY
