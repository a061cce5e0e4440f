"""Names and words, which are the same however they were typed or pasted."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

_UNSEEN = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_FENCE = re.compile(r"^```[\w-]* *$", re.MULTILINE)
_PLAIN_MARKS = str.maketrans("\u2018\u2019\u02bc\u2010\u2011\u2013\u2212", "'''----")


def tidy(text: str) -> str:
    """The text with accents in one Unicode form, ordinary spaces, and no invisible marks."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ODD_SPACE.sub(" ", _UNSEEN.sub("", text)))


def pasted(text: str) -> str:
    """A whole file, tidied, with one kind of line end and no code fence. Lines keep their place."""
    return _FENCE.sub("", re.sub("\r\n?", "\n", tidy(text)))


def folded(text: str) -> str:
    """What is left when case, width, spacing and the style of dashes are set aside."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", tidy(text)).translate(_PLAIN_MARKS)
    return " ".join(text.casefold().split())


def keyword(text: str) -> str:
    """The text as the format spells its words: `Light Cavalry` is `light_cavalry`."""
    letters = unicodedata.normalize("NFD", folded(text))
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.sub(r"[\s_.:'-]+", "_", unaccented).strip("_")


class Spellings:
    """The user's own names, found in any case."""

    def __init__(self, names: Iterable[str]) -> None:
        self._alike: dict[str, list[str]] = {}
        for name in names:
            self._alike.setdefault(folded(name), []).append(name)

    def of(self, typed: str) -> str:
        """The one name that `typed` can mean; or else `typed` itself."""
        alike = self._alike.get(folded(typed), ())
        return alike[0] if len(alike) == 1 else typed


class Vocabulary:
    """A few fixed words, and what else people call them."""

    def __init__(self, words: Iterable[str], synonyms: Mapping[str, str] | None = None) -> None:
        """`synonyms` has, for a word, its other names with commas between them."""
        self._meanings: dict[str, dict[str, None]] = {}
        for word in words:
            for name in (word, *filter(None, (synonyms or {}).get(word, "").split(","))):
                self._meanings.setdefault(keyword(name), {})[word] = None

    def spellings(self) -> list[str]:
        """Every keyword that means one word, in the plural where it is listed so."""
        return [name for name, words in self._meanings.items() if len(words) == 1]

    def meaning(self, typed: str) -> str | None:
        """The word that `typed` means, if any. Raises `ValueError` if it may mean several."""
        name = keyword(typed)
        words = list(self._meanings.get(name) or self._meanings.get(f"{name}s") or ())
        if len(words) > 1:
            raise ValueError(f"{typed!r} is ambiguous; write {' or '.join(words)}")
        return words[0] if words else None
