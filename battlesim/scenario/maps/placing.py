"""Laying a map's layers on one plane of true metres, and noticing when they cannot belong there."""

from collections.abc import Iterator, Sequence

import numpy as np

from battlesim.core.errors import InputError, Problem
from battlesim.core.measures import Point
from battlesim.inputs.validation import Problems
from battlesim.scenario.maps.feature_sets import FeatureSet, Vertices
from battlesim.scenario.maps.projections import (
    LOCAL,
    REACH,
    Projection,
    is_in_degrees,
    label,
    lon_lat,
)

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


def project_all(
    layers: Sequence[FeatureSet], crs: str
) -> tuple[Projection, list[Vertices], list[str]]:
    """The projection of a map whose positions are in `crs`, each layer's metres, and warnings."""
    problems, degrees = Problems(), []
    for layer in layers:
        with problems.gathered():
            _check_fit(layer, crs)
            if crs != LOCAL:
                degrees.append(_degrees(layer))
    problems.raise_any()
    if crs == LOCAL:
        metres = [layer.points for layer in layers]
        if _is_tiny(np.concatenate(metres)):
            return Projection(), metres, [f"{layers[0].source}: {_not_metres(layers[0])}"]
        return Projection(), metres, []
    projection = Projection(crs, _middle(np.concatenate(degrees)))
    cautions = list(_apart(layers, degrees))
    metres = [np.column_stack(projection.flatten(*points.T)) for points in degrees]
    for layer, points in zip(layers, metres, strict=True):
        if not (np.hypot(*points.T) <= REACH).all():
            cause = f"read in {label(layer.crs)}, the map is over {2 * REACH // 1000:,} km wide"
            wide = Problem(f"{cause}; check its coordinates: {_IN_METRES}", layer.source)
            raise InputError(*(cautions or [wide]))
        if is_in_degrees(layer.crs):
            cautions += [Problem(caution, layer.source) for caution in _misread(layer, points)]
    return projection, metres, [str(caution) for caution in cautions]


def project(layer: FeatureSet, projection: Projection) -> Vertices:
    """A further layer's points, in the metres of a map that has been placed."""
    _check_fit(layer, projection.crs)
    if projection.middle is None:
        return layer.points
    return np.column_stack(projection.flatten(*_degrees(layer).T))


def _check_fit(layer: FeatureSet, crs: str) -> None:
    if (layer.crs == LOCAL) != (crs == LOCAL):
        cause = f"it is in {label(layer.crs)}, and cannot be laid on a map in {label(crs)}"
        raise InputError(Problem(cause, layer.source))
    if not np.isfinite(layer.points).all():
        raise InputError(Problem("a coordinate is not a number", layer.source))
    if crs != LOCAL and not is_in_degrees(layer.crs) and _may_be_degrees(layer.points):
        raise InputError(Problem(_not_metres(layer), layer.source))


def _may_be_degrees(points: Vertices) -> bool:
    return bool((np.abs(points) <= (180, 90)).all() and np.ptp(points, axis=0).max() <= _TINY)


def _is_tiny(points: Vertices) -> bool:
    return _may_be_degrees(points) and bool((points % 1).any())


def _not_metres(layer: FeatureSet) -> str:
    fix = "leave out `crs`" if layer.crs == LOCAL else "name it as {file: ..., crs: EPSG:4326}"
    return f"its coordinates look like degrees, but its crs is {label(layer.crs)}; if so, {fix}"


def _degrees(layer: FeatureSet) -> Vertices:
    degrees = np.column_stack(lon_lat(layer.crs, *layer.points.T))
    if (np.abs(degrees) <= (360, 90)).all():
        return degrees
    is_swapped = is_in_degrees(layer.crs) and _may_be_degrees(layer.points[:, ::-1])
    cause = f"its coordinates cannot be in {label(layer.crs)}"
    raise InputError(Problem(f"{cause}; {_SWAPPED if is_swapped else _IN_METRES}", layer.source))


def _middle(degrees: Vertices) -> Point:
    if np.ptp(degrees[:, 0]) > 340:  # It lies across the 180th meridian.
        degrees = np.column_stack([degrees[:, 0] % 360, degrees[:, 1]])
    lon, lat = ((degrees.min(axis=0) + degrees.max(axis=0)) / 2).round(7).tolist()
    return lon, lat


def _apart(layers: Sequence[FeatureSet], degrees: Sequence[Vertices]) -> Iterator[Problem]:
    """Warnings of layers that lie far from the one with most on it."""
    main = max(range(len(layers)), key=lambda index: len(degrees[index]))
    flatten = Projection(middle=_middle(degrees[main])).flatten
    edge = np.hypot(*flatten(*degrees[main].T)).max()
    for layer, points in zip(layers, degrees, strict=True):
        if (
            layer is not layers[main]
            and (gap := np.hypot(*flatten(*points.T)).min() - edge) > _APART
        ):
            is_swapped = np.hypot(*flatten(*points.T[::-1])).min() - edge < _APART
            hint = f"in one of them {_SWAPPED}" if is_swapped else "check the crs of each"
            cause = f"it lies {gap / 1000:,.0f} km from {layers[main].source}; {hint}"
            yield Problem(cause, layer.source)


def _misread(layer: FeatureSet, metres: Vertices) -> Iterator[str]:
    low, high = _EUROPE_SWAPPED
    if (width := np.ptp(metres, axis=0).max()) > _WIDE:
        yield f"read as degrees, its coordinates span {width / 1000:,.0f} km; {_IN_METRES}"
    elif ((layer.points >= low) & (layer.points <= high)).all():
        lon, lat = _middle(layer.points)
        where = f"latitude {lat:.1f}, longitude {lon:.1f}"
        yield f"it lies at {where}; if it is in Europe, {_SWAPPED}"
