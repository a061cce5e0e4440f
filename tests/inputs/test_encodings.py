"""Bytes become the text that was saved."""

from pathlib import Path

import pytest

from battlesim.inputs.files import File
from tests.pages import ROOT

TABLE = (ROOT / "tests/release/format-1/scenario/forces.csv").read_text(encoding="utf-8")
WESTERN = [("e", "é"), ("u", "ü"), ("00", "\xa000"), ("-", "\u2013"), ("r", "«œ»")]
WIDER = [("-", "\u2212"), ("00", "\u202f00"), ("e", "e\u0301"), ("l", "ł"), ("o", "Ж")]


def decoded(text, encoding):
    return File("army.csv", Path("army.csv"), text.encode(encoding)).decoded()


@pytest.mark.parametrize("times", [1, 3, 999])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_unicode_is_never_taken_for_anything_else(encoding, times):
    for plain, special in WESTERN + WIDER:
        text = TABLE.replace(plain, special, times)
        assert decoded(text, encoding) == (text, ())


@pytest.mark.parametrize("times", [1, 3, 999])
def test_windows_1252_is_read_with_a_warning(times):
    for plain, special in WESTERN:
        text = TABLE.replace(plain, special, times)
        read, (warning,) = decoded(text, "cp1252")
        assert (read, "Windows-1252 is assumed" in warning) == (text, True)
