"""A folder that is open in the editor: its history, and the lock round its map."""

import os
from collections.abc import Callable
from pathlib import Path
from threading import Lock

from battlesim.core.errors import InputError, Problem
from battlesim.core.wording import listed
from battlesim.editor import problems, underlay, view
from battlesim.editor.document import Document
from battlesim.editor.edits.force_rows import EMPTY_TABLE
from battlesim.editor.edits.work import Edit, Work
from battlesim.editor.files.disk import Disk
from battlesim.editor.view import Json
from battlesim.inputs.entries import Origin
from battlesim.inputs.files import File, Files, read_file
from battlesim.inputs.limits import LARGEST_YAML
from battlesim.inputs.yaml_text import one_line
from battlesim.scenario import Scenario, library
from battlesim.studies.store.files import is_stored_study

_MOST_UNDONE = 200
_NEW = """\
format: 1
name: {name}
start: "08:00"
end: "14:00"
forces:

sides:
  french: {{}}
  allied: {{}}
"""


class Session:
    """Requests come on several threads, and compiled ground serves only one at a time."""

    def __init__(self, target: Path) -> None:
        self._path = _scenario_file(target)
        self._lock = Lock()
        self._version = 0
        """Rises with every change, and before the change waits for the lock."""
        self._warned: Document | None = None
        self._open()

    def _open(self) -> None:
        disk, files = Disk(), Files(self._path.parent)
        if not os.path.lexists(scan := self._path.with_name(underlay.FILE)):
            disk.note(scan, None)  # So that one which is saved later can still be undone.
            here = Origin(self._path.name, folder=scan.parent)
            files.keep(scan.name, here, File(scan.name, scan, b"{}"))
        if os.path.lexists(self._path):
            document = Document(read_file(self._path, largest=LARGEST_YAML), files, {})
        else:
            document = _new_document(self._path, files, disk)
        self._disk, self._history, self._now = disk, [document], 0

    @property
    def document(self) -> Document:
        return self._history[self._now]

    def view(self) -> Json:
        """All that the page shows, but the painted ground."""
        with self._lock:
            return view.view(self.document) | {
                "version": self._version,
                "can_undo": self._now > 0,
                "can_redo": self._now + 1 < len(self._history),
                "unsaved": sorted(path.name for path in self._disk.unsaved(self.document.edited)),
            }

    def ground(self) -> list[Json]:
        with self._lock:
            return view.ground(self.document)

    def scenario(self) -> Scenario:
        """The battle as it stands, saved or not."""
        with self._lock:
            return self.document.scenario()

    def check(self) -> list[Json] | None:
        """It gives way to an edit between its steps, and then returns None."""
        version, found = self._version, list[Json]()
        steps = problems.in_full(self.document)
        while version == self._version:
            with self._lock:
                if (more := next(steps, None)) is None:
                    return found
            found += more
        return None

    def edit(self, edit: Edit, version: int) -> None:
        """`version` is that of the view which the edit was made on."""

        def change() -> None:
            work = Work(self.document, self._disk)
            edit.apply(work)
            document = work.finished()
            if document.edited != self.document.edited:
                view.view(document)  # What cannot be shown is not kept.
                self._history = [*self._history[: self._now + 1], document][-_MOST_UNDONE - 1 :]
                self._now = len(self._history) - 1

        if version != self._version:
            raise InputError("the battle has been changed in another tab; try again")
        self._changing(change)

    def step(self, way: int) -> None:
        """Undo, with -1, or redo, with 1."""

        def change() -> None:
            self._now = min(max(self._now + way, 0), len(self._history) - 1)

        self._changing(change)

    def reopen(self) -> None:
        """Forget all edits, and read the files again."""
        self._changing(self._open)

    def _changing(self, change: Callable[[], None]) -> None:
        self._version += 1
        with self._lock:
            change()

    def save(self) -> None:
        with self._lock:
            self._disk.save(self.document.edited)

    def objection_to_ending(self) -> str | None:
        """That edits would be lost, unless that has been said since the last of them."""
        document = self.document
        unsaved = sorted(path.name for path in self._disk.unsaved(document.edited))
        if not unsaved or len(self._history) == 1 or document is self._warned:
            return None
        self._warned = document
        return (
            f"Your edits to {listed(unsaved)} are not saved. Save them in the page, with Ctrl-S, "
            "or press Ctrl-C again to drop them."
        )


def _scenario_file(target: Path) -> Path:
    if is_stored_study(str(target)):
        raise InputError(Problem("this holds a study, and not a scenario to edit", str(target)))
    if not target.exists() and str(target) in library.battles():
        advice = f"copy it first: battlesim new mine --from {target}"
        raise InputError(Problem(f"this is a shipped battle; {advice}", str(target)))
    is_file = target.is_file() or (target.suffix in (".yaml", ".yml") and not target.is_dir())
    # Without `..`, as `read_file` has it, or the files that are kept for it would not be found.
    file = target if is_file else target / library.SCENARIO_FILE
    return Path(os.path.normpath(file.absolute()))


def _new_document(path: Path, files: Files, disk: Disk) -> Document:
    """Nothing is written until it is saved."""
    title = path.resolve().parent.name if path.name == library.SCENARIO_FILE else path.stem
    content = _NEW.format(name=one_line(title or "My battle")).encode(errors="replace")
    disk.note(path, None)
    work = Work(Document(File(path.name, path, content), files, {path: content}), disk)
    work.new_table = work.free_name("forces.csv")
    work.write(work.new_table, EMPTY_TABLE.encode())
    return work.finished()
