"""The commander who passes on the written orders, and decides nothing."""

from collections.abc import Iterable
from typing import ClassVar

from battlesim.core.orders import Task
from battlesim.core.protocols.picture import Decision, Picture
from battlesim.doctrine.layout import Layout

_LAYOUT = Layout(reserve_share=0.25, reserve_metres=400, reserve_follows=True)


class Scripted:
    """Follows `core.picture.Doctrine`. A doctrine of your own can extend it and add `decide`."""

    name: ClassVar[str] = "scripted"

    def __init__(self, numbers: object) -> None:
        self.takes_initiative = type(self).decide is not Scripted.decide

    def pass_down(self, picture: Picture, task: Task) -> Iterable[Decision]:
        """Side by side, with a second line that supports the first."""
        bodies = [body for body in picture.subordinates if body.hold != "binding"]
        return _LAYOUT.orders(picture, task, bodies)

    def decide(self, picture: Picture) -> Iterable[Decision]:
        """Nothing."""
        return ()
