"""Overrides that were written for the rulebook which a scenario had in version 0.1."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from battlesim.core.errors import InputError, Problem
from battlesim.inputs.entries import Entries
from battlesim.inputs.key_paths import Change
from battlesim.scenario import library
from battlesim.scenario.draft import Draft

_DEFAULT = "division-commander"
_SCALED = "rules.movement.rates", "rules.movement.scale"
_SHIPPED = {
    "aspern-essling-1809": "calibrated",
    "eckmuhl-1809": "calibrated",
    "marengo-1800": "calibrated",
    "novara-1849": "calibrated",
    "sforzesca-1849": "calibrated",
    "village-assault": _DEFAULT,
    "waterloo-1815": "calibrated",
}


def former_rules(path: Path, entries: Entries) -> str | None:
    """The rulebook that version 0.1 gave the scenario file at `path`, if it now gets another."""
    if entries.get("rules") is None:
        return _DEFAULT
    name = path.parent.name
    return _SHIPPED[name] if name in _SHIPPED and library.battles()[name] == path else None


def under_former_rules(draft: Draft, groups: Iterable[Sequence[Change]]) -> Draft | None:
    """The draft under its former rulebook, with a warning, if a stored file's overrides need that.

    Each group is applied by itself, as a variant is. All must then fit that rulebook, or neither.
    """
    if draft.former_rules is None:
        return None
    of_rules = [_of_rules(changes) for changes in groups]
    fits = [
        (group, _fits(draft, group), _fits(_former(draft), group)) for group in of_rules if group
    ]
    needing = [group for group, now, then in fits if then and not now]
    if not needing or any(now and not then for _, now, then in fits):
        return None
    culprit, former = _first_misfit(draft, needing[0]), _former(draft)
    cause = (
        f"{culprit.path}: {_misfit(draft)}, so every battle is fought under {draft.former_rules}. "
        f"Write `rules: {draft.former_rules}` in this file to keep it so"
    )
    former.rules_warnings = (str(culprit.origin.problem(cause)),)
    return former


def advice(draft: Draft, changes: Sequence[Change]) -> list[Problem]:
    """What to add to the error, if these overrides fail only for want of the former rulebook."""
    group = _of_rules(changes)
    if draft.former_rules is None or _fits(draft, group) or not _fits(_former(draft), group):
        return []
    culprit = _first_misfit(draft, group)
    cause = f"{culprit.path}: {_misfit(draft)}. Choose that one first: --rules {draft.former_rules}"
    return [culprit.origin.problem(cause)]


def rescaled(draft: Draft) -> Iterator[str]:
    """A warning of rates that fit both rulebooks, but that the former one read in centimetres."""
    change = next((c for c in draft.rule_changes if c.path.startswith(_SCALED)), None)
    if change and draft.former_rules:
        rules = draft.read_rules().name
        cause = (
            f"this is read under {rules}, whose rates are metres. In version 0.1 this scenario's "
            f"rulebook was {draft.former_rules}, whose rates are centimetres on a table. "
            "Name the rules that you mean"
        )
        yield str(change.error(cause))


def _misfit(draft: Draft) -> str:
    return (
        f"this does not fit {draft.read_rules().name}, but fits {draft.former_rules}, "
        "which was this scenario's rulebook in version 0.1"
    )


def _of_rules(changes: Sequence[Change]) -> list[Change]:
    return [change for change in changes if change.path.partition(".")[0] == "rules"]


def _first_misfit(draft: Draft, changes: Sequence[Change]) -> Change:
    return next(c for i, c in enumerate(changes, 1) if not _fits(draft, changes[:i]))


def _former(draft: Draft) -> Draft:
    former = draft.copy()
    former.apply([Change("rules", draft.former_rules, draft.entries.origin)])
    return former


def _fits(draft: Draft, changes: Sequence[Change]) -> bool:
    trial = draft.copy()
    try:
        trial.apply(changes)
        trial.read_rules().rulebook()
    except InputError:
        return False
    return True
