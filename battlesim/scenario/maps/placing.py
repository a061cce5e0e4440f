"""Laying a map's sheets on one plane of true metres, and noticing when they cannot belong there."""

from collections.abc import Iterator, Sequence

import numpy as np

from battlesim.core.errors import InputError, Problem
from battlesim.core.measures import Point
from battlesim.inputs.validation import Problems
from battlesim.scenario.maps.projections import (
    LOCAL,
    REACH,
    Projection,
    is_in_degrees,
    label,
    lon_lat,
)
from battlesim.scenario.maps.sheets import Sheet, Vertices

_IN_METRES = "if they are metres, write map: {files: [...], crs: local}, or give an EPSG code"
_SWAPPED = "longitude and latitude look swapped; longitude comes first"

_WIDE = 600_000
"""Metres. A map in degrees that is wider was probably drawn in something else."""
_APART = 100_000
"""Metres between layers that can hardly be of one battle."""
_TINY = 5
"""A map in metres that is no wider was probably drawn in degrees."""
_EUROPE_SWAPPED = (36, -10), (60, 30)
"""Where Europe lies when its latitudes are read as longitudes: Arabia and the sea south of it."""


def placed(sheets: Sequence[Sheet], crs: str) -> tuple[Projection, list[Vertices], list[str]]:
    """The projection of a map whose positions are in `crs`, each sheet's metres, and warnings."""
    problems, degrees = Problems(), []
    for sheet in sheets:
        with problems.gathered():
            _check_fit(sheet, crs)
            if crs != LOCAL:
                degrees.append(_degrees(sheet))
    problems.raise_any()
    if crs == LOCAL:
        metres = [sheet.points for sheet in sheets]
        if _is_tiny(np.concatenate(metres)):
            return Projection(), metres, [f"{sheets[0].source}: {_not_metres(sheets[0])}"]
        return Projection(), metres, []
    projection = Projection(crs, _middle(np.concatenate(degrees)))
    doubts = list(_apart(sheets, degrees))
    metres = [np.column_stack(projection.flatten(*points.T)) for points in degrees]
    for sheet, points in zip(sheets, metres, strict=True):
        if not (np.hypot(*points.T) <= REACH).all():
            cause = f"read in {label(sheet.crs)}, the map is over {2 * REACH // 1000:,} km wide"
            wide = Problem(f"{cause}; check its coordinates: {_IN_METRES}", sheet.source)
            raise InputError(*(doubts or [wide]))
        if is_in_degrees(sheet.crs):
            doubts += [Problem(doubt, sheet.source) for doubt in _misread(sheet, points)]
    return projection, metres, [str(doubt) for doubt in doubts]


def laid(sheet: Sheet, projection: Projection) -> Vertices:
    """A further sheet's points, in the metres of a map that has been placed."""
    _check_fit(sheet, projection.crs)
    if projection.middle is None:
        return sheet.points
    return np.column_stack(projection.flatten(*_degrees(sheet).T))


def _check_fit(sheet: Sheet, crs: str) -> None:
    if (sheet.crs == LOCAL) != (crs == LOCAL):
        cause = f"it is in {label(sheet.crs)}, and cannot be laid on a map in {label(crs)}"
        raise InputError(Problem(cause, sheet.source))
    if not np.isfinite(sheet.points).all():
        raise InputError(Problem("a coordinate is not a number", sheet.source))
    if crs != LOCAL and not is_in_degrees(sheet.crs) and _may_be_degrees(sheet.points):
        raise InputError(Problem(_not_metres(sheet), sheet.source))


def _may_be_degrees(points: Vertices) -> bool:
    return bool((np.abs(points) <= (180, 90)).all() and np.ptp(points, axis=0).max() <= _TINY)


def _is_tiny(points: Vertices) -> bool:
    return _may_be_degrees(points) and bool((points % 1).any())


def _not_metres(sheet: Sheet) -> str:
    fix = "leave out `crs`" if sheet.crs == LOCAL else "name it as {file: ..., crs: EPSG:4326}"
    return f"its coordinates look like degrees, but its crs is {label(sheet.crs)}; if so, {fix}"


def _degrees(sheet: Sheet) -> Vertices:
    degrees = np.column_stack(lon_lat(sheet.crs, *sheet.points.T))
    if (np.abs(degrees) <= (360, 90)).all():
        return degrees
    is_swapped = is_in_degrees(sheet.crs) and _may_be_degrees(sheet.points[:, ::-1])
    cause = f"its coordinates cannot be in {label(sheet.crs)}"
    raise InputError(Problem(f"{cause}; {_SWAPPED if is_swapped else _IN_METRES}", sheet.source))


def _middle(degrees: Vertices) -> Point:
    if np.ptp(degrees[:, 0]) > 340:  # It lies across the 180th meridian.
        degrees = np.column_stack([degrees[:, 0] % 360, degrees[:, 1]])
    lon, lat = ((degrees.min(axis=0) + degrees.max(axis=0)) / 2).round(7).tolist()
    return lon, lat


def _apart(sheets: Sequence[Sheet], degrees: Sequence[Vertices]) -> Iterator[Problem]:
    """Sheets that lie far from the one with most on it."""
    main = max(range(len(sheets)), key=lambda index: len(degrees[index]))
    flatten = Projection(middle=_middle(degrees[main])).flatten
    edge = np.hypot(*flatten(*degrees[main].T)).max()
    for sheet, points in zip(sheets, degrees, strict=True):
        if (
            sheet is not sheets[main]
            and (gap := np.hypot(*flatten(*points.T)).min() - edge) > _APART
        ):
            is_swapped = np.hypot(*flatten(*points.T[::-1])).min() - edge < _APART
            hint = f"in one of them {_SWAPPED}" if is_swapped else "check the crs of each"
            cause = f"it lies {gap / 1000:,.0f} km from {sheets[main].source}; {hint}"
            yield Problem(cause, sheet.source)


def _misread(sheet: Sheet, metres: Vertices) -> Iterator[str]:
    low, high = _EUROPE_SWAPPED
    if (width := np.ptp(metres, axis=0).max()) > _WIDE:
        yield f"read as degrees, its coordinates span {width / 1000:,.0f} km; {_IN_METRES}"
    elif ((sheet.points >= low) & (sheet.points <= high)).all():
        lon, lat = _middle(sheet.points)
        where = f"latitude {lat:.1f}, longitude {lon:.1f}"
        yield f"it lies at {where}; if it is in Europe, {_SWAPPED}"
