"""What `check` finds, each with the entry or the feature that it is about."""

import re
from collections.abc import Iterator
from typing import Any

from battlesim.core.errors import InputError, Problem
from battlesim.editor.document import Document
from battlesim.scenario.checking import variant_findings, warnings_of
from battlesim.scenario.record import RECORD_FILE, parsed_record

Found = dict[str, Any]

_SECTIONS = ("forces", "orders", "objectives", "outcomes", "events", "places", "sides", "variants")
_WHERE = re.compile(r"^.*?(?:, (?:line|row) \d+): ")
_VARIANT = re.compile(r" \(in variant (.*)\)$")


def at_once(document: Document) -> list[Found]:
    """The errors; or, with none, the warnings that cost nothing to find."""
    if not document.forces:
        return [{"text": "There are no forces yet.", "error": True, "about": None}]
    found = document.errors or document.scenario().warnings
    return [_found(document, each) for each in found]


def in_full(document: Document) -> Iterator[list[Found]]:
    """All that `check` would say, in steps: the scenario, its record, and each of its what-ifs."""
    if document.errors:
        yield at_once(document)
        return
    scenario = document.scenario()
    warnings = warnings_of(scenario)
    yield [_found(document, each) for each in warnings]
    yield _of_the_record(document)
    for name in scenario.variants:
        yield [_found(document, each) for each in variant_findings(scenario, name, warnings)]


def _of_the_record(document: Document) -> list[Found]:
    """They are warnings, since a faulty record stops no battle."""
    try:
        if document.record is not None:
            parsed_record(document.record, document.scenario())
    except InputError as error:
        return [_found(document, f"{RECORD_FILE}: {problem.cause}") for problem in error.problems]
    return []


def _found(document: Document, problem: Problem | str) -> Found:
    """An error is a `Problem`, and a warning is text."""
    text = _WHERE.sub("", str(problem))
    return {"text": text, "error": isinstance(problem, Problem), "about": _subject(document, text)}


def _subject(document: Document, text: str) -> dict[str, str] | None:
    """A message begins with the path of its value. Names may hold dots, so the longest counts."""
    if variant := _VARIANT.search(text):
        return {"section": "variants", "name": variant[1]}
    for section in _SECTIONS:
        entries = document.forces if section == "forces" else document.section(section)
        names = [n for n in entries if text.startswith((f"{section}.{n}.", f"{section}.{n}:"))]
        if names:
            return {"section": section, "name": max(names, key=len)}
    return None
