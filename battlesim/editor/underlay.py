"""A scanned map, and the known points that fix it on the ground. No battle reads it."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

from battlesim.core.errors import InputError
from battlesim.core.measures import Point

FILE = "underlay.json"
LARGEST_SCAN = 60 * 2**20
MOST_PINS = 3

_SIGNATURES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif", b"RIFF": "webp"}
_THINNEST = 0.02  # A triangle of pins that is flatter than this fixes nothing across its base.

Pair = tuple[FiniteFloat, FiniteFloat]


class Pin(BaseModel):
    """A pixel of the scan, from its top left, and where that is in the scenario's coordinates."""

    pixel: Pair
    at: Pair


class Underlay(BaseModel):
    model_config = ConfigDict(extra="forbid")

    image: str | None = None
    pins: Annotated[list[Pin], Field(max_length=MOST_PINS)] = []


def format_of(picture: bytes) -> str:
    """`png`, `jpeg`, `gif` or `webp`."""
    for signature, name in _SIGNATURES.items():
        if picture.startswith(signature):
            return name
    raise InputError("a scan must be a PNG, JPEG, GIF or WebP picture; save it as one of those")


def fit(pixels: Sequence[Point], points: Sequence[Point]) -> list[list[float]] | None:
    """The matrix that takes `[across, down, 1]` to the ground; None with fewer than two pins.

    Two pins move, turn and scale the scan. A third also stretches it.
    """
    if len(pixels) < 2:
        return None
    scan, ground = np.array(pixels, float), np.array(points, float)
    if len(pixels) == 2:  # A third is made at a right angle. Rows of pixels run down.
        scan = np.vstack([scan, scan[0] + (scan[1] - scan[0])[::-1] * (1, -1)])
        ground = np.vstack([ground, ground[0] + (ground[1] - ground[0])[::-1] * (-1, 1)])
    for corners in (scan, ground):
        long, short = np.linalg.svd(corners[1:] - corners[0], compute_uv=False)
        if short <= _THINNEST * long:
            raise InputError("the known points must be well apart, and not in one line")
    matrix = np.linalg.solve(np.column_stack([scan, np.ones(3)]), ground).T
    if np.linalg.det(matrix[:, :2]) > 0:
        raise InputError("these points would turn the scan over; are two of them swapped?")
    rows: list[list[float]] = matrix.tolist()
    return rows
