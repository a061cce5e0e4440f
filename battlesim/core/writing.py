"""Writing files whole or not at all."""

import os
import shutil
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from uuid import uuid4

from battlesim.core.errors import InputError, Problem


def replace_file(path: Path, content: bytes, draft_folder: Path | None = None) -> None:
    """Write a draft, by default beside `path`, and rename it to `path`. Raises `OSError`."""
    # The draft has a name of its own, since others may be writing too.
    draft = (draft_folder or path.parent) / f".draft-{uuid4().hex}"
    try:
        with draft.open("xb") as file:
            if path.is_file():  # A private file stays private.
                shutil.copymode(path, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def check_absent(folder: Path, files: Mapping[str, bytes]) -> None:
    """Refuse `files`, which are named from `folder`, if any of them is there already."""
    if taken := [folder / name for name in files if os.path.lexists(folder / name)]:
        cause = "this is there already, so nothing was written; name another folder"
        raise InputError(*(Problem(cause, str(path)) for path in taken[:10]))


def create_files(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    """Make new files in `folder`, and list them. If one cannot be made, nothing is left."""
    check_absent(folder, files)
    try:
        with ExitStack() as undo:
            for name, content in files.items():
                path = folder / name
                for parent in reversed(path.parents):
                    if not parent.is_dir():
                        parent.mkdir()
                        undo.callback(parent.rmdir)
                with path.open("xb") as file:
                    undo.callback(path.unlink)
                    file.write(content)
            undo.pop_all()
    except OSError as error:
        is_file = isinstance(error, FileExistsError | NotADirectoryError)
        reason = "a file is in the way" if is_file else error.strerror
        raise InputError(f"cannot write in {folder}: {reason}") from None
    return [folder / name for name in files]
