"""A file's text, changed, in the encoding that it had."""

from collections.abc import Callable
from contextlib import suppress

from battlesim.inputs.files import File

_BOM = "\ufeff"
_CODECS = ("utf-8", "cp1252", "utf-16-le", "utf-16-be")


def recoded(file: File, change: Callable[[str], str]) -> bytes:
    """If the old encoding lacks a new letter, UTF-8, with the mark that spreadsheets need."""
    text = file.text().removeprefix(_BOM)
    changed = change(text)
    for codec in _CODECS:
        for mark in ("", _BOM):
            with suppress(UnicodeEncodeError):
                if (mark + text).encode(codec) == file.content:
                    return (mark + changed).encode(codec)
    return (_BOM + changed).encode(errors="replace")


def newline_of(text: str) -> str:
    """The line end that a text uses."""
    return "\r\n" if "\r\n" in text else "\r" if "\r" in text else "\n"
