"""Choosing the ground for a line: a crest, a stream in front, or cover. All of it is ours."""

from battlesim.core.measures import Point
from battlesim.core.protocols.ground import DRY_SHOD
from battlesim.core.protocols.picture import Picture
from battlesim.doctrine.layout.lines import is_dry, onward

_SHIFTS = 0, -100, 100, -200, 200, -300, 300  # Metres toward the enemy, the least first.
_APPROACH_METRES = 150.0
_A_SLOPE, _MOST_FOR_A_SLOPE = 6.0, 1.4  # A rise of one in twenty is worth 1.3.
_A_STREAM = 1.25
_WORTH_THE_WALK = 1.05


def best_ground(picture: Picture, post: Point, way: Point) -> Point:
    """The strongest place near a post, against an enemy who lies along `way`."""
    best, strength = post, 0.0
    for metres in _SHIFTS:
        at = onward(post, way, metres)
        found = _strength(picture, at, way)
        if found > strength * _WORTH_THE_WALK and is_dry(picture.ground, post, at):
            best, strength = at, found
    return best


def _strength(picture: Picture, at: Point, way: Point) -> float:
    ground, before = picture.ground, onward(at, way, _APPROACH_METRES)
    if ground.terrain(*at) in ("stream", "marsh", "water"):
        return 0.0
    rise = (ground.height(*at) - ground.height(*before)) / _APPROACH_METRES
    slope = min(1 + _A_SLOPE * abs(rise), _MOST_FOR_A_SLOPE) ** (1 if rise > 0 else -1)
    stream = 1 if ground.going(DRY_SHOD).is_open(at, before) else _A_STREAM
    return picture.forecast.cover.get(ground.cover(at, before), 1.0) * slope * stream
