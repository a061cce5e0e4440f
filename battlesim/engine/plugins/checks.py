"""What the values must be that a user's own system or doctrine hands to the engine."""

import reprlib
from collections.abc import Callable, Iterable, Sequence
from math import hypot, inf, isclose, isfinite
from typing import Any, get_args, get_type_hints

from battlesim.core.errors import unknown
from battlesim.core.orders import Place, Task
from battlesim.core.protocols import outcomes as o
from battlesim.core.protocols.field import WIDEST_CONTACT
from battlesim.core.protocols.picture import Decision, Rest
from battlesim.core.protocols.systems import Activation
from battlesim.core.units import Headquarters, Unit
from battlesim.core.words import Do, Formation, Status, Weapon

Check = Callable[[Any], str | None]
"""Gives what is wrong with a value, if anything."""


class _Brief(reprlib.Repr):
    def repr_Unit(self, unit: Unit, level: int) -> str:  # noqa: N802 - reprlib's own naming.
        return f"<Unit {unit.name!r}>"

    def repr_Headquarters(self, headquarters: Headquarters, level: int) -> str:  # noqa: N802
        return f"<Headquarters {headquarters.name!r}>"


brief = _Brief()
brief.maxother = brief.maxstring = 60


def _expect(what: str, holds: Callable[[Any], bool]) -> Check:
    return lambda value: None if holds(value) else f"expected {what}, not {brief.repr(value)}"


def word(what: str, words: Iterable[str]) -> Check:
    valid = tuple(words)
    return lambda value: None if value in valid else unknown(what, value, valid)


def _optional(check: Check) -> Check:
    return lambda value: None if value is None else check(value)


def _is_whole(value: Any) -> bool:
    # Not numpy's integers: they would reach the records, and JSON has no place for them.
    return isinstance(value, int) and not isinstance(value, bool)


def _is_number(value: Any, least: float = -inf, most: float = inf) -> bool:
    is_finite = _is_whole(value) or (isinstance(value, float) and isfinite(value))
    return is_finite and least <= value <= most


def _is_point(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and all(map(_is_number, value))


def _is_a_way(value: Any) -> bool:
    return _is_point(value) and isclose(hypot(*value), 1, abs_tol=1e-3)


def _is_unit(value: Any) -> bool:
    return isinstance(value, Unit)


def _is_posting(value: Any) -> bool:
    match value:
        case (Headquarters(), Unit() | None):
            return True
    return False


def _all(holds: Callable[[Any], bool]) -> Callable[[Any], bool]:
    # A generator would be empty at its second reading, and a set's order is not the dice's.
    return lambda value: isinstance(value, Sequence) and all(map(holds, value))


_TEXT = _expect("text", lambda value: isinstance(value, str))
_COUNT = _expect("an int of 0 or more", lambda value: _is_whole(value) and value >= 0)
AMOUNT = _expect("an int or a float of 0 or more", lambda value: _is_number(value, 0))
_TIME = _expect("seconds from the start, as an int", _is_whole)
_POINT = _expect("a tuple (x, y)", _is_point)
_UNIT = _expect("a Unit", _is_unit)
_HEADQUARTERS = _expect("a Headquarters", lambda value: isinstance(value, Headquarters))
_UNITS = _expect("a list of Units", _all(_is_unit))
_PARTY = _expect("a list of one Unit or more", lambda value: _all(_is_unit)(value) and bool(value))
WEAPON = word("weapon", get_args(Weapon))
CONTACT = _expect(
    f"from 0 to {WIDEST_CONTACT:.0f} metres", lambda value: _is_number(value, 0, WIDEST_CONTACT)
)

FIELDS: dict[type, dict[str, Check]] = {
    o.Fire: {
        "unit": _UNIT,
        "target": _UNIT,
        "weapon": WEAPON,
        "share": AMOUNT,
        "hits": _expect("an int or a float", _is_number),
    },
    o.Melee: {
        "attackers": _PARTY,
        "defenders": _PARTY,
        "winner": word("winner", get_args(get_type_hints(o.Melee)["winner"])),
    },
    o.Loss: {"unit": _UNIT, "men": _COUNT, "cause": _TEXT},
    o.Become: {
        "unit": _UNIT,
        "status": word("status", (s for s in get_args(Status) if s != "absent")),
        "cause": _TEXT,
    },
    o.Halt: {"unit": _UNIT, "turns": _COUNT},
    o.Retreat: {"unit": _UNIT, "away_from": _POINT, "metres": AMOUNT},
    o.FollowUp: {
        "unit": _UNIT,
        "to": _expect("a tuple (x, y) or a Unit", lambda to: _is_point(to) or _is_unit(to)),
        "metres": AMOUNT,
    },
    o.Reform: {"unit": _UNIT, "formation": word("formation", get_args(Formation))},
    o.LeaderHit: {
        "headquarters": _HEADQUARTERS,
        "cause": _TEXT,
    },
    o.GiveWay: {"headquarters": _HEADQUARTERS, "cause": _TEXT},
    Activation: {
        "units": _UNITS,
        "move": AMOUNT,
        "fire": AMOUNT,
        "rally": _UNITS,
        "generals": _expect("a list of (Headquarters, Unit or None)", _all(_is_posting)),
        "urge": _UNITS,
    },
    Decision: {
        "to": _TEXT,
        "task": _expect("a Task", lambda value: isinstance(value, Task)),
        "reason": _TEXT,
        "news": _optional(_TIME),
    },
    Task: {
        "do": word("order", get_args(Do)),
        "target": _expect(
            "a Place or a force's name", lambda value: isinstance(value, Place | str | None)
        ),
        "via": _expect("a tuple of (x, y)", _all(_is_point)),
        "after": _optional(_TEXT),
        "start": _optional(_TIME),
        "until": _optional(_TIME),
        "then": _expect("a Task", lambda value: isinstance(value, Task | None)),
        "formation": _optional(word("formation", get_args(Formation))),
        "halts_for": _expect("a number of men", lambda men: men is None or isinstance(men, int)),
        "abreast": _expect("a tuple of names", lambda names: isinstance(names, tuple)),
        "facing": _optional(_expect("a unit vector (x, y)", _is_a_way)),
        "objective": _optional(_POINT),
    },
    Place: {"at": _POINT, "name": _optional(_TEXT)},
    Rest: {
        "until": _expect("seconds from the start", lambda until: until == inf or _is_number(until)),
        "unless": word("news", get_args(get_type_hints(Rest)["unless"])),
        "within": _optional(_expect("metres", lambda metres: _is_number(metres) and metres >= 0)),
    },
}
OUTCOMES = get_args(o.Outcome)
