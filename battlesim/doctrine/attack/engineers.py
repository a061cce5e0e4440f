"""Setting the engineers to work at a river. All of it is ours."""

from math import dist

from battlesim.core.measures import Point, direction
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Picture
from battlesim.doctrine.attack.courses import Course
from battlesim.doctrine.desk import Desk
from battlesim.doctrine.layout.lines import centre_of, is_dry, known_ground, onward
from battlesim.doctrine.situation import Situation

_PACES = 100.0  # Metres between the points at which a march is looked over for water.
_DETOUR_METRES = 6000.0  # A crossing that adds less than this to the march will do.


def awaits_a_bridge(situation: Situation, desk: Desk, course: Course) -> bool:
    """Whether an attack must wait for the engineers. They are set to work, if they are not yet."""
    sappers = [body for body in situation.bodies if body.has_engineers]
    bridging = [body for body in sappers if body.task is not None and body.task.do == "bridge"]
    if bridging:
        return not all(body.settled for body in bridging)
    free = [body for body in sappers if desk.is_free(body)]
    party = course.fresh or course.committed
    site = _site(situation.picture, centre_of(party), course.goal.at) if free and party else None
    if site is not None:
        reason = f"the river bars the way to {course.goal.name}, and no crossing is near"
        desk.give(free[0], Task("bridge", Place(site)), reason)
    return site is not None


def _site(picture: Picture, origin: Point, aim: Point) -> Point | None:
    """Where a bridge is wanted: a broken one, or else on the straight way."""
    ground, broken = picture.ground, picture.broken
    if is_dry(known_ground(picture), origin, aim):
        return None
    longest = dist(origin, aim) + _DETOUR_METRES
    near = [c for c in ground.crossings if dist(origin, c.at) + dist(c.at, aim) <= longest]
    if any(crossing not in broken for crossing in near):
        return None
    if near:
        return min((crossing.at for crossing in near), key=lambda at: dist(origin, at))
    way = direction(origin, aim, (0.0, 0.0))
    for pace in range(int(dist(origin, aim) / _PACES)):
        at = onward(origin, way, pace * _PACES)
        site = ground.bridge_site(at)
        if site is not None and dist(site, at) <= _PACES:
            return site
    return None
