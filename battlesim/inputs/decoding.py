"""Bytes to text, in the encodings that editors and spreadsheets save."""

import codecs
import re

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_WESTERN = re.compile(
    rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}"  # UTF-8, mixed with something else
    rb"|[\x81\x8d\x8f\x90\x9d]"  # not in Windows-1252
    rb"|[\xc0-\xff]{4}|[A-Za-z][\xa5\xb3\xb9\xbf][a-z]"  # Cyrillic, Greek, Polish and the like
)


class UndecodableError(ValueError):
    """Text in no encoding that can be told for sure. The trouble starts on `line`."""

    def __init__(self, before: str) -> None:
        super().__init__("this is not UTF-8, UTF-16 or Windows-1252 text; save the file as UTF-8")
        self.line = len(re.findall("\r\n?|\n", before)) + 1


def decoded(content: bytes) -> str:
    """UTF-8 or UTF-16, with or without a byte-order mark; or else Windows-1252."""
    encoding = next((name for mark, name in _MARKS if content.startswith(mark)), None)
    encoding = encoding or _unmarked_utf16(content[:400])
    try:
        return content.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding or _NOT_WESTERN.search(content):
            before = content[: error.start].decode(encoding or "utf-8", "replace")
            raise UndecodableError(before) from None
    return content.decode("cp1252")


def _unmarked_utf16(start: bytes) -> str | None:
    """Keys and digits are ASCII, which leaves every other byte zero."""
    for encoding, high in (("utf-16-le", start[1::2]), ("utf-16-be", start[::2])):
        if high.count(0) > len(high) / 2:
            return encoding
    return None
