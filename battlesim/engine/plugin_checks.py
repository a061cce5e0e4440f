"""Checking what a user's own system or doctrine hands to the engine.

The engine trusts what it is given, so a wrong word would spoil a battle without a sign. A user's
class is therefore wrapped, and a mistake raises `InputError`. Shipped classes are not, for speed.
"""

import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from math import inf, isfinite
from typing import Any, cast, get_args, get_type_hints

from battlesim.core.errors import InputError, unknown
from battlesim.core.orders import Place, Task
from battlesim.core.protocols import outcomes as o
from battlesim.core.protocols.field import WIDEST_CONTACT, Aim
from battlesim.core.protocols.picture import Decision, Doctrine, Picture, Rest
from battlesim.core.protocols.systems import Activation, CombatSystem, CommandSystem, Section
from battlesim.core.setup import Force
from battlesim.core.units import Headquarters, Unit
from battlesim.core.words import NEED_TARGET, Do, Formation, Status, Weapon
from battlesim.engine.world.battlefield import Battlefield

_Check = Callable[[Any], str | None]
"""Gives what is wrong with a value, if anything."""


def combat_system(section: Section, field: Battlefield) -> CombatSystem:
    """The system for one battle."""
    return cast("CombatSystem", _system(section, field, _Combat))


def command_system(section: Section, field: Battlefield) -> CommandSystem:
    """The system for one battle."""
    return cast("CommandSystem", _system(section, field, _Command))


def doctrine_of(section: Section, force: Force, forces: Mapping[str, Force]) -> Doctrine:
    """The doctrine for one headquarters."""
    doctrine: Any = section.system(section.numbers)
    if not _is_shipped(section):
        doctrine = _Doctrine(doctrine, force, forces)
    return cast("Doctrine", doctrine)


def _is_shipped(section: Section) -> bool:
    return section.system.__module__.startswith("battlesim.")


def _system(section: Section, field: Battlefield, wrapper: "type[_Combat | _Command]") -> Any:
    if _is_shipped(section):
        return section.system(section.numbers, field, field.dice)
    name = getattr(section.system, "name", section.system.__name__)
    plugin = f"{wrapper.kind} {name!r}"
    return wrapper(section.system(section.numbers, _Field(field, plugin), field.dice), plugin)


# What values must be


class _Brief(reprlib.Repr):
    def repr_Unit(self, unit: Unit, level: int) -> str:  # noqa: N802 - reprlib's own naming.
        return f"<Unit {unit.name!r}>"

    def repr_Headquarters(self, headquarters: Headquarters, level: int) -> str:  # noqa: N802
        return f"<Headquarters {headquarters.name!r}>"


_brief = _Brief()
_brief.maxother = _brief.maxstring = 60


def _expect(what: str, holds: Callable[[Any], bool]) -> _Check:
    return lambda value: None if holds(value) else f"expected {what}, not {_brief.repr(value)}"


def _word(what: str, words: Iterable[str]) -> _Check:
    valid = tuple(words)
    return lambda value: None if value in valid else unknown(what, value, valid)


def _optional(check: _Check) -> _Check:
    return lambda value: None if value is None else check(value)


def _is_whole(value: Any) -> bool:
    # Not numpy's integers: they would reach the records, and JSON has no place for them.
    return isinstance(value, int) and not isinstance(value, bool)


def _is_number(value: Any, least: float = -inf, most: float = inf) -> bool:
    is_finite = _is_whole(value) or (isinstance(value, float) and isfinite(value))
    return is_finite and least <= value <= most


def _is_point(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and all(map(_is_number, value))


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
_AMOUNT = _expect("an int or a float of 0 or more", lambda value: _is_number(value, 0))
_TIME = _expect("seconds from the start, as an int", _is_whole)
_POINT = _expect("a tuple (x, y)", _is_point)
_UNIT = _expect("a Unit", _is_unit)
_UNITS = _expect("a list of Units", _all(_is_unit))
_PARTY = _expect("a list of one Unit or more", lambda value: _all(_is_unit)(value) and bool(value))
_WEAPON = _word("weapon", get_args(Weapon))
_CONTACT = _expect(
    f"from 0 to {WIDEST_CONTACT:.0f} metres", lambda value: _is_number(value, 0, WIDEST_CONTACT)
)

_FIELDS: dict[type, dict[str, _Check]] = {
    o.Fire: {
        "unit": _UNIT,
        "target": _UNIT,
        "weapon": _WEAPON,
        "share": _AMOUNT,
        "hits": _expect("an int or a float", _is_number),
    },
    o.Melee: {
        "attackers": _PARTY,
        "defenders": _PARTY,
        "winner": _word("winner", get_args(get_type_hints(o.Melee)["winner"])),
    },
    o.Loss: {"unit": _UNIT, "men": _COUNT, "cause": _TEXT},
    o.Become: {
        "unit": _UNIT,
        "status": _word("status", (word for word in get_args(Status) if word != "absent")),
        "cause": _TEXT,
    },
    o.Halt: {"unit": _UNIT, "turns": _COUNT},
    o.Retreat: {"unit": _UNIT, "away_from": _POINT, "metres": _AMOUNT},
    o.FollowUp: {
        "unit": _UNIT,
        "to": _expect("a tuple (x, y) or a Unit", lambda to: _is_point(to) or _is_unit(to)),
        "metres": _AMOUNT,
    },
    o.Reform: {"unit": _UNIT, "formation": _word("formation", get_args(Formation))},
    o.LeaderHit: {
        "headquarters": _expect("a Headquarters", lambda value: isinstance(value, Headquarters)),
        "cause": _TEXT,
    },
    Activation: {
        "units": _UNITS,
        "move": _AMOUNT,
        "fire": _AMOUNT,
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
        "do": _word("order", get_args(Do)),
        "target": _expect(
            "a Place or a force's name", lambda value: isinstance(value, Place | str | None)
        ),
        "via": _expect("a tuple of (x, y)", _all(_is_point)),
        "after": _optional(_TEXT),
        "start": _optional(_TIME),
        "until": _optional(_TIME),
        "then": _expect("a Task", lambda value: isinstance(value, Task | None)),
    },
    Place: {"at": _POINT, "name": _optional(_TEXT)},
    Rest: {
        "until": _expect("seconds from the start", lambda until: until == inf or _is_number(until)),
        "unless": _word("news", get_args(get_type_hints(Rest)["unless"])),
    },
}
_OUTCOMES = get_args(o.Outcome)


# The wrappers


class _Wrapper:
    """Whatever is not checked is passed through."""

    def __init__(self, inner: Any, plugin: str) -> None:
        self._inner, self._plugin = inner, plugin

    def __getattr__(self, name: str) -> Any:
        return getattr(self._inner, name)

    def _refuse(self, where: str, fault: str | None) -> None:
        if fault is not None:
            raise InputError(f"the {self._plugin}, in {where}: {fault}")

    def _check(self, where: str, item: Any, *kinds: type) -> None:
        kind = next((kind for kind in kinds if isinstance(item, kind)), None)
        if kind is None:
            names = " or ".join(kind.__name__ for kind in kinds)
            self._refuse(where, f"expected {names}, not {_brief.repr(item)}")
            return
        for name, check in _FIELDS[kind].items():
            if fault := check(getattr(item, name)):
                self._refuse(where, f"{kind.__name__}.{name}: {fault}")

    def _each(self, where: str, returned: Any, *kinds: type) -> Iterator[Any]:
        if isinstance(returned, kinds) or not isinstance(returned, Iterable):
            fault = f"expected a list, which may be empty, or `yield`, not {_brief.repr(returned)}"
            self._refuse(where, fault)
        for item in returned:
            self._check(where, item, *kinds)
            yield item


class _Field(_Wrapper):
    """The field, for the questions that take a word."""

    def aims(self, unit: Unit, weapon: Weapon, reach: float) -> Sequence[Aim]:
        self._refuse("field.aims()", _WEAPON(weapon))
        aims: Sequence[Aim] = self._inner.aims(unit, weapon, reach)
        return aims

    def units(self, side: str | None = None) -> Sequence[Unit]:
        units: Sequence[Unit] = self._inner.units(self._side("field.units()", side))
        return units

    def headquarters(self, side: str | None = None) -> Sequence[Headquarters]:
        side = self._side("field.headquarters()", side)
        headquarters: Sequence[Headquarters] = self._inner.headquarters(side)
        return headquarters

    def _side(self, where: str, side: str | None) -> str | None:
        if side is not None and side not in self._inner.sides:
            self._refuse(where, unknown("side", side, self._inner.sides))
        return side


class _Command(_Wrapper):
    kind = "command system"

    def activations(self) -> Iterator[Activation]:
        # Lazily, as each is played before the next is asked for.
        return self._each("activations()", self._inner.activations(), Activation)


class _Combat(_Wrapper):
    kind = "combat system"

    @property
    def contact(self) -> float:
        return self._metres("contact", _CONTACT, self._inner.contact)

    def reach(self, unit: Unit) -> float:
        return self._metres("reach()", _AMOUNT, self._inner.reach(unit))

    def fighting_range(self, unit: Unit) -> float:
        return self._metres("fighting_range()", _AMOUNT, self._inner.fighting_range(unit))

    def fight(self, activation: Activation) -> Iterator[o.Outcome]:
        return self._each("fight()", self._inner.fight(activation), *_OUTCOMES)

    def melee(self, activation: Activation) -> Iterator[o.Outcome]:
        return self._each("melee()", self._inner.melee(activation), *_OUTCOMES)

    def morale(self) -> Iterator[o.Outcome]:
        return self._each("morale()", self._inner.morale(), *_OUTCOMES)

    def rally(self, units: Sequence[Unit]) -> Iterator[o.Outcome]:
        return self._each("rally()", self._inner.rally(units), *_OUTCOMES)

    def end_turn(self, rallies: bool) -> Iterator[o.Outcome]:
        return self._each("end_turn()", self._inner.end_turn(rallies), *_OUTCOMES)

    def _metres(self, where: str, check: _Check, metres: float) -> float:
        self._refuse(where, check(metres))
        return metres


class _Doctrine(_Wrapper):
    def __init__(self, inner: Any, force: Force, forces: Mapping[str, Force]) -> None:
        super().__init__(inner, f"doctrine {force.staff.doctrine!r} of {force.name}")
        below = (name for name, other in forces.items() if other.parent == force.name)
        self._recipient = _word("subordinate", (force.name, *below))
        self._force = _word("force", forces)

    def pass_down(self, picture: Picture, task: Task) -> list[Decision]:
        return self._decisions("pass_down()", self._inner.pass_down(picture, task))

    def decide(self, picture: Picture) -> list[Decision]:
        decisions = self._decisions("decide()", self._inner.decide(picture))
        if (rest := getattr(self._inner, "rest", None)) is not None:
            self._check("self.rest", rest, Rest)
        return decisions

    def _decisions(self, where: str, returned: Any) -> list[Decision]:
        decisions = list(self._each(where, returned, Decision))
        for decision in decisions:
            self._refuse(where, self._recipient(decision.to))
            step = decision.task
            while step is not None:
                self._check_step(where, step)
                step = step.then
        return decisions

    def _check_step(self, where: str, step: Task) -> None:
        self._check(where, step, Task)
        if isinstance(step.target, Place):
            self._check(where, step.target, Place)
        elif step.target is None and not step.via and step.do in NEED_TARGET:
            self._refuse(where, f"Task.target: {step.do!r} needs one")
        for name in step.target, step.after:
            if isinstance(name, str):
                self._refuse(where, self._force(name))
