"""What the page may ask to have changed. Each edit is one step of undo."""

from typing import Annotated

from pydantic import Field

from battlesim.editor.edits.entries import Put, Remove, Rename
from battlesim.editor.edits.features import Draw, Erase, Locate, Redraw
from battlesim.editor.edits.forces import CopyForces, Move, Paste, Turn
from battlesim.editor.edits.scan import DropScan, PinScan, UnpinScan

AnyEdit = Annotated[
    Put
    | Remove
    | Rename
    | Draw
    | Redraw
    | Erase
    | Locate
    | Move
    | Turn
    | Paste
    | CopyForces
    | PinScan
    | UnpinScan
    | DropScan,
    Field(discriminator="do"),
]
