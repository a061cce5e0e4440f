"""Edits to the scanned map that lies underneath."""

import re
from math import dist
from typing import Literal

from battlesim.core.errors import InputError, unknown
from battlesim.core.measures import Point
from battlesim.editor import underlay
from battlesim.editor.document import Document
from battlesim.editor.edits.features import is_blank, put_on_earth
from battlesim.editor.edits.work import Edit, PagePoint, Work
from battlesim.editor.underlay import Pin, Underlay
from battlesim.inputs.quantities import metres
from battlesim.scenario.maps.projections import LON_LAT

_PAIR = re.compile(r"[\[(]?\s*(-?\d+(?:\.\d+)?)\s*[,; ]\s*(-?\d+(?:\.\d+)?)\s*[\])]?")


class AddScan(Edit):
    """The picture is copied into the folder."""

    picture: bytes

    def apply(self, work: Work) -> None:
        name = work.free_name(f"underlay.{underlay.format_of(self.picture)}")
        work.write(name, self.picture)
        _keep(work, Underlay(image=name))


class PinScan(Edit):
    """Say where a pixel is: at a point of the page; or, as typed, at a place, at coordinates, or
    at a distance from the first pin, with north up."""

    do: Literal["pin_scan"]
    pixel: PagePoint
    at: PagePoint | str

    def apply(self, work: Work) -> None:
        document = work.document
        scan = document.underlay
        if scan.image is None or len(scan.pins) >= underlay.MOST_PINS:
            raise InputError(f"a scan is fixed by {underlay.MOST_PINS} points at most")
        typed = _PAIR.fullmatch(self.at.strip()) if isinstance(self.at, str) else None
        pair = (float(typed[1]), float(typed[2])) if typed else None
        if pair and is_blank(document) and abs(pair[0]) <= 180 and abs(pair[1]) <= 90:
            put_on_earth(work, pair)
            _keep(work, Underlay(image=scan.image, pins=[Pin(pixel=self.pixel, at=pair)]))
            return
        x, y = document.plane.written(self._point(document, pair))
        scan = Underlay(image=scan.image, pins=[*scan.pins, Pin(pixel=self.pixel, at=(x, y))])
        underlay.fit([pin.pixel for pin in scan.pins], pinned(document, scan))
        _keep(work, scan)

    def _point(self, document: Document, pair: Point | None) -> Point:
        plane, pins = document.plane, document.underlay.pins
        if not isinstance(self.at, str):
            return self.at
        if pair:
            if found := plane.read(pair) or plane.read(pair, LON_LAT):
                return found
            raise InputError(f"{self.at} is nowhere near the map; longitude comes first")
        if found := document.point(self.at.strip()):
            return found
        try:
            length = metres(self.at)
        except ValueError:
            raise InputError(unknown("place", self.at, document.places)) from None
        if len(pins) != 1 or pins[0].pixel == self.pixel or length <= 0:
            raise InputError("a distance can fix only the second point, away from the first")
        (across, down), ((x, y),) = pins[0].pixel, pinned(document, document.underlay)
        scale = length / dist(self.pixel, (across, down))
        return x + (self.pixel[0] - across) * scale, y - (self.pixel[1] - down) * scale


class UnpinScan(Edit):
    do: Literal["unpin_scan"]

    def apply(self, work: Work) -> None:
        _keep(work, Underlay(image=work.document.underlay.image))


class DropScan(Edit):
    """A picture that has been saved stays in the folder."""

    do: Literal["drop_scan"]

    def apply(self, work: Work) -> None:
        _keep(work, Underlay())


def pinned(document: Document, scan: Underlay) -> list[Point]:
    """Where a scan's pins are on the page."""
    points = [document.plane.read(pin.at) for pin in scan.pins]
    if None in points:
        raise InputError("the scan's known points are nowhere near the map")
    return [point for point in points if point]


def _keep(work: Work, scan: Underlay) -> None:
    work.write(underlay.FILE, f"{scan.model_dump_json(exclude_defaults=True)}\n".encode())
