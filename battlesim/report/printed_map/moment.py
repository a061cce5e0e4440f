"""A moment of a battle, as it was or as one commander believed it: `run --figure`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import dist
from typing import cast

from battlesim.core import records as r
from battlesim.core.measures import HOUR, TURN, clock, heading, span
from battlesim.core.setup import Objective
from battlesim.core.wording import count, listed
from battlesim.core.words import ON_FIELD, Arm, branch_of
from battlesim.report.battle.timeline import Stance, Timeline
from battlesim.report.printed_map.labels import shortened
from battlesim.report.printed_map.scene import Arrow, Piece, Scene
from battlesim.scenario import Scenario
from battlesim.scenario.start.position import starting_position

_LEAST_METRES = 150.0  # A shorter move gets no arrow.
_FRONT_METRES = 1500.0  # Troops so near the enemy are in any close-up.
_MOST_ARROWS = 25  # With more, each command has one.
_IN_THE_FIGHT = ("steady", "shaken")


def moment(scenario: Scenario, records: Sequence[r.Record], t: int, commander: str | None) -> Scene:
    """The field at `t`, or at the end if that came first."""
    timeline, start = Timeline(records), starting_position(scenario)
    t = min(t, timeline.end)
    seen = _seen(timeline, commander, t)
    stances = {name: timeline.stance(name, when) for name, when in seen.items()}
    shown = {name: each for name, each in stances.items() if each and each.status in ON_FIELD}
    pieces = {name: _piece(timeline.forces[name], at, t - seen[name]) for name, at in shown.items()}
    seen = {name: seen[name] for name in shown}
    arrows = _arrows(timeline, commander, t, seen, pieces)
    by_command = len(arrows) > _MOST_ARROWS
    if by_command:
        by_size = sorted(arrows, key=lambda name: shown[name].men)
        largest = {timeline.forces[name].parent: name for name in by_size}
        arrows = {name: arrows[name] for name in largest.values()}
    time = clock(scenario.setup.start, t) + " (the end)" * (t == timeline.end)
    whose = f"as {commander} believes it" if commander else "as it is"
    since = clock(scenario.setup.start, max(t - HOUR, 0))
    sentences = [
        f"{_dated(scenario)}: the field at {time}, {whose}.",
        _knowledge(timeline, commander, t, seen) if commander else _losses(timeline, records, t),
        f"Arrows show moves since {since}{', one for each command' * by_command}." * bool(arrows),
        f"This is one simulated battle: {timeline.opening.rules} rules, "
        f"seed {timeline.opening.seed}.",
    ]
    return Scene(
        scenario.setup,
        start.loaded_map,
        start.ground,
        f"At {time}, {shortened(whose, 60)}",
        list(pieces.values()),
        list(_objectives(scenario, records, commander, t)),
        "Where last heard of",
        [point for arrow in arrows.values() for point in arrow.path],
        list(arrows.values()),
        " ".join(filter(None, sentences)),
        surroundings=0,
        focus=[a.at for a in pieces.values() if any(_face(a, b) for b in pieces.values())],
    )


def _face(one: Piece, other: Piece) -> bool:
    are_troops = "hq" not in (one.branch, other.branch)
    return are_troops and one.side != other.side and dist(one.at, other.at) <= _FRONT_METRES


def _seen(timeline: Timeline, commander: str | None, t: int) -> dict[str, int]:
    return timeline.known_to(commander, t) if commander else dict.fromkeys(timeline.forces, t)


def _piece(force: r.ForceListed, stance: Stance, age: int) -> Piece:
    is_old = age >= TURN
    return Piece(
        shortened(force.force) + f" ({span(age)} ago)" * is_old,
        force.side,
        force.contingent,
        "hq" if force.arm == "hq" else branch_of(cast(Arm, force.arm)),
        stance.at,
        force.parent is None,
        is_old,
        stance.men,
        heading(stance.facing or 0),
        stance.formation or "line",
        stance.frontage,
        stance.status not in _IN_THE_FIGHT,
    )


def _arrows(
    timeline: Timeline,
    commander: str | None,
    t: int,
    seen: Mapping[str, int],
    pieces: Mapping[str, Piece],
) -> dict[str, Arrow]:
    """Each unit's way in the last hour. A commander knows only the places where it was seen."""
    turns = range(max(t - HOUR, 0), t + 1, TURN)
    pictures = [_seen(timeline, commander, turn) for turn in turns]
    arrows = {}
    for name, when in seen.items():
        sightings = [picture[name] for picture in pictures if name in picture]
        stances = [timeline.stance(name, sighting) for sighting in (*sightings, when)]
        path = [stance.at for stance in stances if stance]
        marches = [] if commander else timeline.marches(name, turns[0], t)
        if marches:
            path[1:] = [point for move in marches for point in move.path]
        if pieces[name].branch != "hq" and dist(path[0], path[-1]) >= _LEAST_METRES:
            is_forced = marches[-1].forced if marches else False
            arrows[name] = Arrow(pieces[name], list(dict.fromkeys(path)), is_forced)
    return arrows


def _objectives(
    scenario: Scenario, records: Sequence[r.Record], commander: str | None, t: int
) -> Iterator[Objective]:
    true = [one for one in records if isinstance(one, r.ObjectiveHeld) and not commander]
    his = [o for o in records if isinstance(o, r.HolderBelieved) and o.headquarters == commander]
    holders = {one.objective: one.side for news in (true, his) for one in news if one.t <= t}
    return (replace(each, held_by=holders.get(each.name)) for each in scenario.setup.objectives)


def _dated(scenario: Scenario) -> str:
    date = scenario.setup.date
    if date is None or str(date.year) in scenario.name:
        return scenario.name
    return f"{scenario.name}, {date.day} {date:%B} {date.year}"


def _losses(timeline: Timeline, records: Sequence[r.Record], t: int) -> str:
    lost = dict.fromkeys(timeline.opening.sides, 0)
    for record in records:
        if isinstance(record, r.MenLost) and record.t <= t:
            lost[timeline.forces[record.unit].side] += record.men
    sides = listed([f"{side} {men:,}" for side, men in lost.items()])
    return f"Men lost so far: {sides}." if any(lost.values()) else "Nobody has fallen yet."


def _knowledge(timeline: Timeline, commander: str, t: int, seen: Mapping[str, int]) -> str:
    own = timeline.forces[commander].side
    units = [timeline.forces[name] for name in seen if timeline.forces[name].arm != "hq"]
    enemies = sum(unit.side != own for unit in units)
    told = f"He knows of {count(enemies, 'enemy unit')}." if enemies else "He knows of no enemy."
    oldest = max((t - seen[unit.force] for unit in units), default=0)
    if oldest < TURN:
        return told
    return f"{told} Pale troops stand where he last heard of them, up to {span(oldest)} ago."
