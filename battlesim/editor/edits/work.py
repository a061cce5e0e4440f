"""One edit in progress: plain data to change, and the files that are then written from it."""

from collections.abc import Mapping
from itertools import count
from pathlib import PurePath
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from battlesim.core.errors import InputError
from battlesim.editor.document import Document
from battlesim.editor.edits.force_rows import rewritten_tables
from battlesim.editor.files import yaml_splices
from battlesim.editor.files.disk import Disk
from battlesim.editor.files.encoding import recoded
from battlesim.inputs.files import File
from battlesim.scenario.format.fields import FARTHEST, text
from battlesim.scenario.format.schema import ScenarioSpec
from battlesim.scenario.record import RECORD_FILE

Metres = Annotated[float, Field(ge=-FARTHEST, le=FARTHEST)]
PagePoint = tuple[Metres, Metres]
Name = Annotated[str, AfterValidator(text)]


class Edit(BaseModel):
    model_config = ConfigDict(extra="forbid")

    def apply(self, work: "Work") -> None:
        """Change `work`, or raise `InputError`."""
        raise NotImplementedError


class Work:
    """`data` is the scenario, with its forces in it even if they come from tables."""

    def __init__(self, document: Document, disk: Disk) -> None:
        self.document, self._disk = document, disk
        self.data: dict[str, Any] = copied({**document.entries, "forces": document.forces})
        self.record: dict[str, Any] = copied(document.record or {})
        """What `record.yaml` holds."""
        self.former_names: dict[str, str] = {}
        """Of the forces that have been renamed."""
        self.new_table: str | None = None
        """A file that is to hold all the forces from now on."""
        self._files: dict[str, bytes] = {}

    def section(self, name: str) -> dict[str, Any]:
        """Some entries, to be changed in place. A new section goes where the format lists it."""
        if self.data.get(name) is None:
            self.put(name, {})
        if not isinstance(section := self.data[name], dict):
            raise InputError(f"`{name}` should hold named entries; mend it in the file")
        return section

    def put(self, key: str, value: Any) -> None:
        """Set a key at the top."""
        if key not in self.data:
            order = list(ScenarioSpec.model_fields)
            earlier = order[: order.index(key)]
            items = list(self.data.items())
            after = max(
                (n + 1 for n, (other, _) in enumerate(items) if other in earlier), default=0
            )
            self.data = dict([*items[:after], (key, value), *items[after:]])
        self.data[key] = value

    def write(self, name: str, content: bytes) -> None:
        """Give a file in the folder new content."""
        self._files[name] = content

    def free_name(self, wanted: str) -> str:
        """`wanted`, or the like with a number, so that no other file is overwritten."""
        path, document = PurePath(wanted), self.document
        names = (wanted if n == 1 else f"{path.stem}-{n}{path.suffix}" for n in count(1))
        paths = (document.folder / name for name in names)
        return next(p.name for p in paths if self._disk.is_free(p) and p not in document.edited)

    def finished(self) -> Document:
        """The document after the edit. Raises `InputError` if it could not be read back."""
        old, data = self.document, dict(self.data)
        if old.tables and not self.new_table:
            self._files |= rewritten_tables(old, data["forces"], self.former_names)
        if old.tables or self.new_table or not (data["forces"] or old.forces):
            data["forces"] = self.new_table or old.entries.get("forces")
        if "forces" not in old.entries and not data["forces"]:
            del data["forces"]
        if not yaml_splices.is_same(old.record, self.record):
            self.write(RECORD_FILE, _rewritten(old.read(RECORD_FILE), self.record))
        file, files, edited = old.file, old.files.copy(), dict(old.edited)
        if not yaml_splices.is_same(old.entries, data):
            file = file._replace(content=_rewritten(file, data))
            self._disk.note(file.path, old.file.content)
            edited[file.path] = file.content
        for name, content in self._files.items():
            before = self._before(name)
            path = before.path if before else old.folder / name
            self._disk.note(path, before.content if before else None)
            files.keep(name, old.file.origin(), File(name, path, content))
            edited[path] = content
        layers = {spec.file for spec in old.map_spec.files}
        is_same_map = data.get("map") == old.entries.get("map") and layers.isdisjoint(self._files)
        return Document(file, files, edited, old.plane, old.loaded_map if is_same_map else None)

    def _before(self, name: str) -> File | None:
        """A file as the document has read it. One that has only now appeared is not its own."""
        document = self.document
        return document.read(name) if document.files.holds(name, document.file.origin()) else None


def _rewritten(file: File, data: Mapping[str, Any]) -> bytes:
    return recoded(file, lambda text: yaml_splices.rewritten(text, data))


def copied(value: Any) -> Any:
    """A deep copy, in which what was shared through an anchor is no longer shared."""
    if isinstance(value, Mapping):
        return {key: copied(item) for key, item in value.items()}
    return [copied(item) for item in value] if isinstance(value, list) else value
