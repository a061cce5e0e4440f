"""What `battlesim check` says of a map's road network."""

from typing import Any

from battlesim.core.setup import Setup
from battlesim.core.wording import count
from battlesim.terrain import road_graph
from battlesim.terrain.road_questions import Part, Roads

_MOST_LISTED = 3


def road_facts(setup: Setup) -> dict[str, Any]:
    """The networks, what each lost bridge would cut off, and the roads from supply to objective."""
    depots = [place for side in setup.sides for place in side.supply if place.name]
    places = {place.name: place.at for place in (*setup.places, *depots) if place.name}
    roads = Roads(road_graph(setup.map), places | {o.name: o.at for o in setup.objectives})
    cut_off = sorted(roads.cut_off().items(), key=lambda each: -each[1].metres)
    return {
        "networks": [_as_json(part) for part in roads.networks()],
        "cut_off": {bridge: _as_json(part) for bridge, part in cut_off},
        "shortest": [
            {"from": depot.name, "to": objective.name, "km": round(metres / 1000, 3)}
            for objective in sorted(setup.objectives, key=lambda objective: -objective.points)
            for depot in depots
            if depot.name and (metres := roads.shortest(depot.name, objective.name))
        ],
    }


def road_rows(facts: dict[str, Any]) -> list[tuple[str, str]]:
    """The first few of `road_facts`, as labelled lines."""
    networks = [f"{part['km']:,.1f} km" for part in facts["networks"]]
    cut_off = [
        f"losing {bridge} cuts off {part['km']:,.1f} km of road"
        + (f", with {_first_few(part['places'])}" if part["places"] else "")
        for bridge, part in facts["cut_off"].items()
    ]
    if more := cut_off[_MOST_LISTED:]:
        cut_off[_MOST_LISTED:] = [f"no road leads round {count(len(more), 'other')} either"]
    shortest = [f"{way['from']} to {way['to']}, {way['km']:,.1f} km" for way in facts["shortest"]]
    parted = f"{len(networks)} separate networks: {_first_few(networks)}"
    groups = {
        "Roads": [parted if len(networks) > 1 else "all connected"] if networks else [],
        "Bridges": cut_off,
        "By road": shortest[:_MOST_LISTED],
    }
    return [
        ("" if number else label, line)
        for label, lines in groups.items()
        for number, line in enumerate(lines)
    ]


def _as_json(part: Part) -> dict[str, Any]:
    return {"km": round(part.metres / 1000, 3), "places": part.places}


def _first_few(names: list[str]) -> str:
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")
