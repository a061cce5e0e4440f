"""The troops' positions through time, as GeoJSON for a GIS."""

import datetime
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from battlesim.core.measures import TURN
from battlesim.core.records import Record
from battlesim.report.battle.timeline import Timeline
from battlesim.report.outputs import POSITIONS

_UNDATED = "1800-01-01"
# Without this, a GIS would take a local map's metres for degrees.
_IN_METRES = {"type": "name", "properties": {"name": 'LOCAL_CS["local",UNIT["metre",1]]'}}


def write_positions(records: Sequence[Record], path: Path) -> None:
    """Write a point for each unit and turn, from when it comes on, one a line."""
    timeline = Timeline(records)
    head = {"type": "FeatureCollection", "name": timeline.opening.scenario}
    crs = {} if timeline.opening.projection else {"crs": _IN_METRES}
    features = ",\n".join(json.dumps(each, ensure_ascii=False) for each in _features(timeline))
    text = f'{json.dumps(head | crs)[:-1]}, "features": [\n{features}\n]}}\n'
    POSITIONS.write(path, text.encode(errors="backslashreplace"))


def _features(timeline: Timeline) -> Iterator[dict[str, Any]]:
    from pyproj import Proj

    opening = timeline.opening
    midnight = datetime.datetime.fromisoformat(opening.date or _UNDATED)
    plane = Proj(opening.projection) if opening.projection else None
    units = sorted((f for f in timeline.forces.values() if f.arm != "hq"), key=lambda f: f.force)
    for t in range(0, timeline.end + 1, TURN):
        time, until = (
            (midnight + datetime.timedelta(seconds=opening.start + moment)).isoformat()
            for moment in (t, t + TURN)
        )
        for unit in units:
            if (stance := timeline.stance(unit.force, t)) is None:
                continue
            at = plane(*stance.at, inverse=True) if plane else stance.at
            properties = {
                "unit": unit.force,
                "side": unit.side,
                "time": time,
                "until": until,
                "men": stance.men,
                "status": stance.status,
                "parent": unit.parent,
                "contingent": unit.contingent,
                "arm": unit.arm,
                "formation": stance.formation,
                "facing": stance.facing and round(stance.facing, 1),
                "frontage": round(stance.frontage),
            }
            point = {"type": "Point", "coordinates": [round(x, 7 if plane else 2) for x in at]}
            yield {"type": "Feature", "properties": properties, "geometry": point}
