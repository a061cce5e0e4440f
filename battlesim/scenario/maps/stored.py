"""A map as a stored study keeps it: the features and heights that were read, and nothing else.

The user's files may hold other properties, other layers, authors and paths. None of those is here.
"""

import zlib
from base64 import b64decode, b64encode
from functools import lru_cache
from typing import Literal

import numpy as np
import shapely
from pydantic import BaseModel, FiniteFloat
from shapely.errors import ShapelyError

from battlesim.core.errors import InputError
from battlesim.core.maps import Elevation, Feature
from battlesim.core.words import FeatureKind
from battlesim.inputs.entries import Origin
from battlesim.inputs.files import Files
from battlesim.scenario.format.schema import LayerSpec, MapSpec
from battlesim.scenario.maps.indexing import indexed_map
from battlesim.scenario.maps.loaded_map import LoadedMap
from battlesim.scenario.maps.projections import Projection

STORED_MAP = "<stored map>"
"""What a snapshot gives as its `map`, and the name of the file that `deflated_map` makes."""

_HEIGHT = np.dtype("<f4")


class _Heights(BaseModel):
    west: FiniteFloat
    south: FiniteFloat
    cell: FiniteFloat
    columns: int
    metres: str
    """Base 64 of little-endian 32-bit floats, row by row from the south."""


class _StoredMap(BaseModel):
    format: Literal[1]
    crs: str
    middle: tuple[FiniteFloat, FiniteFloat] | None
    features: list[tuple[FeatureKind, str, str | None, FiniteFloat, bool]]
    """The fields of each `Feature`, with its shape as WKB in hexadecimal."""
    heights: _Heights | None


@lru_cache(maxsize=4)  # A study's arms share their map, and there may be thousands.
def deflated_map(loaded_map: LoadedMap) -> bytes:
    """The content of the file `STORED_MAP`, deflated."""
    features = [
        (f.kind, shapely.to_wkb(f.geometry, hex=True), f.name, f.height, f.may_be_cut)
        for f in loaded_map.map.features
    ]
    heights = None
    if grid := loaded_map.map.elevation:
        metres = b64encode(grid.metres.astype(_HEIGHT).tobytes()).decode()
        columns = grid.metres.shape[1]
        heights = _Heights(
            west=grid.west, south=grid.south, cell=grid.cell, columns=columns, metres=metres
        )
    crs, middle = loaded_map.projection.crs, loaded_map.projection.middle
    stored = _StoredMap(format=1, crs=crs, middle=middle, features=features, heights=heights)
    return zlib.compress(stored.model_dump_json().encode(), level=1)


def read_stored(spec: MapSpec, origin: Origin, files: Files) -> LoadedMap:
    """The map that `deflated_map` was given, without its warnings."""
    name = spec.files[0].file  # A variant's map has more after `STORED_MAP`.
    if spec != MapSpec(files=[LayerSpec(file=name)]):
        cause = "a study keeps its map as it was read; to change that, start from the scenario"
        raise InputError(origin.problem(cause))
    content = files.read(name, origin).content
    try:
        stored = _StoredMap.model_validate_json(content)
        features = [
            Feature(kind, shapely.from_wkb(shape), name, height, may_be_cut)
            for kind, shape, name, height, may_be_cut in stored.features
        ]
        elevation = None
        if grid := stored.heights:
            metres = np.frombuffer(b64decode(grid.metres), _HEIGHT).reshape(-1, grid.columns)
            elevation = Elevation(grid.west, grid.south, grid.cell, metres.astype(np.float32))
    except (ValueError, ShapelyError):
        raise InputError(origin.problem("its map is damaged, or needs a later battlesim")) from None
    return indexed_map(features, elevation, Projection(stored.crs, stored.middle), ())
