"""Three maps, and equal armies on them: one thinks, and one marches straight at the objective."""

from battlesim.core.setup import Staff
from tests.doctrine.staffs import FARM, farm
from tests.support import advance, ground, headquarters, setup, unit

MAPS = {
    "plain": ground(
        ("road", "LINESTRING (0 -5000, 0 5000)"),
        ("stream", "LINESTRING (-4000 -1700, 4000 -1500)"),
        ("stream", "LINESTRING (4000 1700, -4000 1500)"),
    ),
    "ridge": ground(
        ("hill", "POLYGON ((-1400 -300, 900 -500, 1400 300, -900 500, -1400 -300))", "Ridge", 20),
    ),
    "village": ground(
        ("village", "POLYGON ((-160 -110, 110 -160, 160 110, -110 160, -160 -110))"),
        ("woods", "POLYGON ((1000 -900, 1500 -900, 1500 -300, 1000 -300, 1000 -900))"),
        ("woods", "POLYGON ((-1000 900, -1500 900, -1500 300, -1000 300, -1000 900))"),
    ),
}


def army(side, way, brigades, doctrine):
    staff = Staff(doctrine=doctrine)
    troops = [
        (f"{side} {n}", ((n - brigades / 2) * 280, 2700 + n % 2 * 300), "infantry", 2200, 0)
        for n in range(brigades)
    ]
    troops += [
        (f"{side} horse", (1100, 2900), "light_cavalry", 900, 0),
        (f"{side} guns", (300, 2550), "foot_artillery", 120, 8),
    ]
    return [
        headquarters(f"{side} HQ", side, (0, way * 3300), staff=staff),
        *(
            unit(name, side, (way * x, way * y), arm, men, guns=guns, staff=staff)
            for name, (x, y), arm, men, guns in troops
        ),
    ]


def against_one_body(map_, ordered, brigades=5):
    """Red has a standing order to advance, to its `headquarters` or to `every unit`."""
    red = army("red", 1, brigades, "scripted")
    orders = [
        advance(force.name, FARM) for force in (red[:1] if ordered == "headquarters" else red[1:])
    ]
    return setup(
        army("blue", -1, brigades, "balanced") + red, orders, turns=48, map=MAPS[map_], **farm()
    )
