"""Making a battle's systems and doctrines, and wrapping those that are a user's own.

The engine trusts what it is given, so a wrong word would spoil a battle without a sign. A user's
class therefore sees a read-only field, and a mistake in what it returns raises `InputError`.
Shipped classes are not wrapped, for speed.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, ClassVar, cast

from battlesim.core.dice import Dice
from battlesim.core.errors import InputError, unknown
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.field import Aim, Field, Tactics
from battlesim.core.protocols.forecast import Forecast
from battlesim.core.protocols.ground import Ground
from battlesim.core.protocols.outcomes import GiveWay, Move, Outcome
from battlesim.core.protocols.picture import Decision, Doctrine, Picture, Rest
from battlesim.core.protocols.systems import (
    Activation,
    CombatSystem,
    CommandSystem,
    MovementSystem,
    Section,
)
from battlesim.core.units import Headquarters, Unit
from battlesim.core.words import NEED_TARGET, Weapon
from battlesim.engine.plugins import checks
from battlesim.engine.plugins.read_only import Guard, members, view
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield

_CLASS_MEMBERS = frozenset({"name", "schema"})
_END = object()


class Plugins:
    """Makes the systems and doctrines of one battle."""

    def __init__(self, field: Battlefield) -> None:
        self._field = field
        self._guard: Guard | None = None

    def combat(self, section: Section) -> CombatSystem:
        """The combat system."""
        return cast("CombatSystem", self._system(section, _Combat))

    def command(self, section: Section) -> CommandSystem:
        """The command system."""
        return cast("CommandSystem", self._system(section, _Command))

    def movement(self, section: Section) -> MovementSystem:
        """The movement system."""
        return cast("MovementSystem", self._system(section, _Movement))

    def protect(self, armies: Armies) -> None:
        """Make the forces read-only to any of those systems that is a user's."""
        if self._guard is not None:
            self._guard.protect((*armies.units.values(), *armies.headquarters.values()))

    def doctrines(self, sections: Mapping[str, Section], armies: Armies) -> dict[str, Doctrine]:
        """One for each headquarters. A picture holds no unit, so there is nothing to guard."""
        made: dict[str, Any] = {}
        for name in armies.headquarters:
            section = sections[armies.forces[name].staff.doctrine]
            made[name] = section.system(section.numbers)
            if not _is_shipped(section):
                made[name] = _Doctrine(made[name], name, armies, self._field.map)
        return made

    def _system(self, section: Section, wrapper: "type[_System]") -> Any:
        field = self._field
        if _is_shipped(section):
            return section.system(section.numbers, field, field.dice)
        guard = self._guard = self._guard or Guard()
        plugin = f"{wrapper.kind} {getattr(section.system, 'name', section.system.__name__)!r}"
        shown = view(plugin, "Field", wrapper.may_ask, _Questions(field, plugin).answer)
        dice = view(plugin, "Dice", members(Dice), partial(getattr, field.dice))
        return wrapper(section.system(section.numbers, shown, dice), plugin, guard)


def _is_shipped(section: Section) -> bool:
    return section.system.__module__.startswith("battlesim.")


def _ground_view(plugin: str, ground: Ground) -> Ground:
    return cast("Ground", view(plugin, "Ground", members(Ground), partial(getattr, ground)))


class _Checker:
    """Words the mistakes of one plug-in."""

    def __init__(self, plugin: str) -> None:
        self._plugin = plugin

    def _refuse(self, where: str, fault: str | None) -> None:
        if fault is not None:
            raise InputError(f"the {self._plugin}, in {where}: {fault}")

    def _require(self, instance: object, protocol: type, kind: str) -> None:
        needed = sorted(members(protocol) - _CLASS_MEMBERS)
        if missing := [name for name in needed if not hasattr(instance, name)]:
            lacks = ", ".join(missing)
            raise InputError(f"the {self._plugin} lacks {lacks}, which a {kind} must have")

    def _check(self, where: str, item: Any, *kinds: type) -> None:
        kind = next((kind for kind in kinds if isinstance(item, kind)), None)
        if kind is None:
            names = " or ".join(kind.__name__ for kind in kinds)
            self._refuse(where, f"expected {names}, not {checks.brief.repr(item)}")
            return
        for name, check in checks.FIELDS.get(kind, {}).items():
            if fault := check(getattr(item, name)):
                self._refuse(where, f"{kind.__name__}.{name}: {fault}")

    def _each(self, where: str, returned: Any, *kinds: type) -> Iterator[Any]:
        if isinstance(returned, kinds) or not isinstance(returned, Iterable):
            got = checks.brief.repr(returned)
            self._refuse(where, f"expected a list, which may be empty, or `yield`, not {got}")
        for item in returned:
            self._check(where, item, *kinds)
            yield item


class _Questions(_Checker):
    """The field's answers to a plug-in: words are checked, and nothing leads to the engine."""

    def __init__(self, field: Battlefield, plugin: str) -> None:
        super().__init__(plugin)
        self._field = field
        self._view_of: Callable[[Any], Ground] = cache(partial(_ground_view, plugin))
        self.tactics = view(plugin, "Tactics", members(Tactics), self._advice)

    def answer(self, name: str) -> Any:
        """A member of `Field`."""
        return getattr(self if hasattr(self, name) else self._field, name)

    def _advice(self, name: str) -> Any:
        return getattr(self._field.tactics, name)

    @property
    def ground(self) -> Ground:
        return self._view_of(self._field.ground)

    def aims(
        self, unit: Unit, weapon: Weapon, reach: float, troops_first: bool = False
    ) -> Sequence[Aim]:
        self._refuse("field.aims()", checks.WEAPON(weapon))
        return self._field.aims(unit, weapon, reach, troops_first)

    def units(self, side: str | None = None) -> Sequence[Unit]:
        return list(self._field.units(self._side("field.units()", side)))

    def headquarters(self, side: str | None = None) -> Sequence[Headquarters]:
        return list(self._field.headquarters(self._side("field.headquarters()", side)))

    def around(self, side: str, x: float, y: float, metres: float) -> Sequence[Unit]:
        self._side("field.around()", side)
        return list(self._field.around(side, x, y, metres))

    def _side(self, where: str, side: str | None) -> str | None:
        if side is not None and side not in self._field.sides:
            self._refuse(where, unknown("side", side, self._field.sides))
        return side


class _System(_Checker):
    """A user's system. Whatever is not checked is passed through, under the guard."""

    kind: ClassVar[str]
    protocol: ClassVar[type]
    may_ask: ClassVar[frozenset[str]] = members(Field) - {"admit"}  # That books a place at a gate.

    def __init__(self, inner: Any, plugin: str, guard: Guard) -> None:
        super().__init__(plugin)
        self._require(inner, self.protocol, self.kind)
        self.inner = inner
        self._guard = guard

    def __getattr__(self, name: str) -> Any:
        found = self._call(getattr, self.inner, name)
        return partial(self._call, found) if callable(found) else found

    def _call(self, function: Callable[..., Any], *arguments: object) -> Any:
        with self._guard.running(self._plugin):
            return function(*arguments)

    def _results(self, method: str, kinds: Sequence[type], *arguments: object) -> Iterator[Any]:
        """Lazily, since an activation is played before the next is asked for."""
        returned = self._call(getattr(self.inner, method), *arguments)
        items = self._each(f"{method}()", returned, *kinds)
        while (item := self._call(next, items, _END)) is not _END:
            yield item


def _copy(activation: Activation) -> Activation:
    """The engine goes on reading an activation after a system has seen it."""
    return replace(activation, units=list(activation.units), rally=list(activation.rally))


class _Command(_System):
    kind, protocol = "command system", CommandSystem

    def activations(self) -> Iterator[Activation]:
        return self._results("activations", [Activation])


class _Movement(_System):
    kind, protocol, may_ask = "movement system", MovementSystem, members(Field)

    def moves(self, activation: Activation) -> Iterator[Move]:
        return self._results("moves", [Move], _copy(activation))


class _Combat(_System):
    kind, protocol = "combat system", CombatSystem

    def __init__(self, inner: Any, plugin: str, guard: Guard) -> None:
        super().__init__(inner, plugin, guard)
        self._refuse("contact", checks.CONTACT(inner.contact))
        if hasattr(inner, "forecast"):
            self._check("forecast", inner.forecast, Forecast)

    @property
    def contact(self) -> float:
        return self._metres("contact", checks.CONTACT, self._call(getattr, self.inner, "contact"))

    def reach(self, unit: Unit) -> float:
        return self._metres("reach()", checks.AMOUNT, self._call(self.inner.reach, unit))

    def fighting_range(self, unit: Unit) -> float:
        metres = self._call(self.inner.fighting_range, unit)
        return self._metres("fighting_range()", checks.AMOUNT, metres)

    def fight(self, activation: Activation) -> Iterator[Outcome]:
        return self._results("fight", checks.OUTCOMES, _copy(activation))

    def melee(self, activation: Activation) -> Iterator[Outcome]:
        return self._results("melee", checks.OUTCOMES, _copy(activation))

    def morale(self) -> Iterator[Outcome]:
        return self._results("morale", checks.OUTCOMES)

    def rally(self, units: Sequence[Unit]) -> Iterator[Outcome]:
        return self._results("rally", checks.OUTCOMES, list(units))

    def end_turn(self, rallies: bool) -> Iterator[Outcome]:
        return self._results("end_turn", checks.OUTCOMES, rallies)

    def _results(self, method: str, kinds: Sequence[type], *arguments: object) -> Iterator[Any]:
        for outcome in super()._results(method, kinds, *arguments):
            if isinstance(outcome, GiveWay) and not getattr(self.inner, "fights_on", False):
                self._refuse(f"{method}()", "GiveWay needs a system that has `fights_on = True`")
            yield outcome

    def _metres(self, where: str, check: checks.Check, metres: float) -> float:
        self._refuse(where, check(metres))
        return metres


class _Doctrine(_Checker):
    """A user's doctrine, for one headquarters."""

    def __init__(self, inner: Any, name: str, armies: Armies, ground: Ground) -> None:
        super().__init__(f"doctrine {armies.forces[name].staff.doctrine!r} of {name}")
        self._require(inner, Doctrine, "doctrine")
        self._inner = inner
        self._ground = _ground_view(self._plugin, ground)
        below = (force for force in armies.forces if name in armies.superiors(force))
        self._recipient = checks.word("subordinate", (name, *below))
        self._force = checks.word("force", armies.forces)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._inner, name)

    def pass_down(self, picture: Picture, task: Task) -> list[Decision]:
        return self._decisions("pass_down()", self._inner.pass_down(self._shown(picture), task))

    def decide(self, picture: Picture) -> list[Decision]:
        decisions = self._decisions("decide()", self._inner.decide(self._shown(picture)))
        if (rest := getattr(self._inner, "rest", None)) is not None:
            self._check("self.rest", rest, Rest)
        return decisions

    def _shown(self, picture: Picture) -> Picture:
        return replace(picture, ground=self._ground)

    def _decisions(self, where: str, returned: Any) -> list[Decision]:
        decisions = list(self._each(where, returned, Decision))
        for decision in decisions:
            self._refuse(where, self._recipient(decision.to))
            for step in decision.task.steps():
                self._check_step(where, step)
        return decisions

    def _check_step(self, where: str, step: Task) -> None:
        self._check(where, step, Task)
        if isinstance(step.target, Place):
            self._check(where, step.target, Place)
        elif step.target is None and not step.via and step.do in NEED_TARGET:
            self._refuse(where, f"Task.target: {step.do!r} needs one")
        for name in step.target, step.after, *step.abreast:
            if isinstance(name, str):
                self._refuse(where, self._force(name))
