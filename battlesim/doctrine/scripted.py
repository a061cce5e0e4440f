"""The commander who passes on the written orders, and decides nothing."""

from collections.abc import Iterable
from typing import ClassVar

from battlesim.core.orders import Task
from battlesim.core.protocols.picture import Decision, Picture
from battlesim.doctrine.layout.shares import share_out


class Scripted:
    """Follows `core.protocols.picture.Doctrine`. A plug-in can extend it and add `decide`."""

    name: ClassVar[str] = "scripted"

    def __init__(self, numbers: object) -> None:
        self.takes_initiative = type(self).decide is not Scripted.decide

    def pass_down(self, picture: Picture, task: Task) -> Iterable[Decision]:
        """Side by side, with a second line that supports the first."""
        bodies = [body for body in picture.subordinates if body.hold != "binding"]
        shares = share_out(picture, task, bodies, supports=True)
        return [Decision(name, share) for name, share in shares.items()]

    def decide(self, picture: Picture) -> Iterable[Decision]:
        """Nothing."""
        return ()
