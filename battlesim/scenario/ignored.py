"""Settings that are valid, but that the chosen rules make no use of."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, get_args

from battlesim.core.errors import InputError
from battlesim.core.protocols.systems import Rulebook
from battlesim.core.setup import Force, Setup
from battlesim.core.words import Trait
from battlesim.inputs.key_paths import value_at
from battlesim.scenario import library
from battlesim.scenario.draft import Draft
from battlesim.scenario.resolve.warnings import steps
from battlesim.scenario.rulebooks import KINDS
from battlesim.scenario.values import described_section

LEADER = "leader"
OPTIONAL = frozenset({LEADER, *get_args(Trait)})
"""What a scenario can say of a unit that the engine itself never reads."""

READS: Mapping[str, frozenset[str]] = {
    "action-dice": frozenset(),
    "chit-pull": frozenset(),
    "division-commander": frozenset({LEADER}),
    "in-command": frozenset({LEADER}),
    "reaction-points": frozenset(),
    "simultaneous": frozenset(),
    "free": frozenset(),
    "ladder": frozenset(),
    "squares": frozenset(),
    "cohesion": OPTIONAL,
    "disorder-points": OPTIONAL - {LEADER},
    "efficiency-boxes": OPTIONAL - {"ancien_regime"},
    "engagements": OPTIONAL,
    "odds-table": OPTIONAL,
    "volley-groups": OPTIONAL - {"ancien_regime"},
}
"""Which of those each shipped system reads. Any other system is taken to read them all."""


class _Need(NamedTuple):
    """Something that one section of a rulebook needs of another, for a number to count."""

    is_lacking: Callable[[Rulebook], bool]
    reason: str


_SQUARES = _Need(
    lambda book: getattr(book.combat.system, "forms_square", None) is False,
    "nobody forms square under the combat system {combat}",
)
_OWN_RALLIES = _Need(
    lambda book: getattr(book.command.system, "grants_rallies", None) is True,
    "the command system {command} decides who rallies",
)
_NUMBERS: Mapping[tuple[str, str], _Need] = {
    ("free", "movement.drill.square"): _SQUARES,
    ("ladder", "movement.drill.square"): _SQUARES,
    ("squares", "movement.drill.square"): _SQUARES,
    ("chit-pull", "command.needs.square"): _SQUARES,
    ("efficiency-boxes", "combat.morale.logistics"): _OWN_RALLIES,
    ("volley-groups", "combat.morale.steady_turns"): _OWN_RALLIES,
}
"""By system and path, the numbers that count only in some rulebooks. All others always do."""
_MOST_NAMED = 3


class Ignored(NamedTuple):
    """A setting's override path, its value, and why the value cannot matter."""

    keys: tuple[str, ...]
    value: object
    reason: str


def ignored_settings(setup: Setup, rulebook: Rulebook) -> Iterator[Ignored]:
    """The scenario's ignored settings that are not at their defaults, and every ignored number."""
    systems: dict[str, str] = {kind: getattr(rulebook, kind).system.name for kind in KINDS}
    unread = OPTIONAL.difference(*(READS.get(name, OPTIONAL) for name in systems.values()))
    for force in setup.forces:
        yield from _of_unit(force, unread)
    yield from _idle_sectors(setup)
    for order in setup.orders if _SQUARES.is_lacking(rulebook) else ():
        for where, task in steps(order):
            if task.formation == "square":
                reason = _SQUARES.reason.format_map(systems)
                yield Ignored((*map(str, where), "formation"), task.formation, reason)
    if not (rulebook.calibration.form or any(side.form for side in setup.sides)):
        reason = "form is not diced (`calibration.form` is 0), and no side is given one"
        power = "rules", "calibration", "form_in_combat"
        yield Ignored(power, rulebook.calibration.form_in_combat, reason)
    for (system, path), need in _NUMBERS.items():
        part, *keys = path.split(".")
        if system in systems.values() and need.is_lacking(rulebook):
            value = value_at(described_section(getattr(rulebook, part)), keys)
            yield Ignored(("rules", part, *keys), value, need.reason.format_map(systems))


def _idle_sectors(setup: Setup) -> Iterator[Ignored]:
    """A sector binds only a commander's own decisions, and `scripted` ones make none."""
    for force in setup.forces:
        if force.sector and all(
            other.staff.doctrine == "scripted"
            for other in setup.forces
            if other.side == force.side and other.arm == "hq"
        ):
            reason = "its side's doctrine is `scripted`, and written orders may leave a sector"
            yield Ignored(("forces", force.name, "sector"), force.sector, reason)


def _of_unit(force: Force, unread: frozenset[str]) -> Iterator[Ignored]:
    for trait in sorted(unread & force.traits):
        reason = f"no system of the rulebook reads the trait {trait}"
        yield Ignored(("forces", force.name, "traits"), trait, reason)
    if LEADER in unread and force.arm != "hq" and force.leader != "average":
        reason = "no system of the rulebook reads a unit's own leader"
        yield Ignored(("forces", force.name, LEADER), force.leader, reason)


def ignored_warnings(draft: Draft, setup: Setup, rulebook: Rulebook) -> Iterator[str]:
    """A warning for each ignored setting that the user wrote. Units share one for each reason."""
    units: dict[str, list[tuple[str, ...]]] = {}
    for keys, _, reason in ignored_settings(setup, rulebook):
        cause = f"this is ignored under {rulebook.name}, as {reason}"
        if keys[0] == "forces":
            units.setdefault(cause, []).append(keys)
        elif keys[0] != "rules":
            yield str(draft.entries.problem(keys, cause))
        elif _is_users(draft, keys[1:]):
            origin = draft.read_rules().sections.origin_of(keys[1:])
            yield str(origin.problem(f"{'.'.join(keys)}: {cause}"))
    for cause, (first, *others) in units.items():
        names = [keys[1] for keys in others[:_MOST_NAMED]] + ["..."] * (len(others) > _MOST_NAMED)
        more = f"; so too for {len(others):,} more: {', '.join(names)}" if others else ""
        yield str(draft.entries.problem(first, cause + more))
    yield from _dropped(draft)


def _is_users(draft: Draft, keys: tuple[str, ...]) -> bool:
    """Whether an override, or the user's own rulebook file, gave the number at `keys`."""
    sections = draft.read_rules().sections
    if value_at(sections, keys) is None:
        return False
    origin = sections.origin_of(keys)
    if origin.folder in {path.parent for path in library.rulebooks().values()}:
        return False
    # A stored study's copy of a rulebook has neither lines nor overrides.
    return origin.line is not None or bool(draft.rule_changes)


def _dropped(draft: Draft) -> Iterator[str]:
    """Overrides of numbers that a later choice of system has taken away."""
    for change in draft.rule_changes:
        try:
            draft.read_rules().slot(change)
        except InputError:
            cause = "this is ignored, as a later change left the rules with no such number"
            yield str(change.error(cause))
