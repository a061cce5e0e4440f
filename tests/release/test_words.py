"""The words that docs/reference/python.md lists are the code's."""

import re
from typing import get_args, get_type_hints

from battlesim.core import words
from battlesim.core.protocols.picture import Hold
from battlesim.core.result import EndReason, Margin
from battlesim.extend import Melee, Rest
from tests.pages import ROOT

WORDS = {
    "status": words.Status,
    "weapon": words.Weapon,
    "branch": words.Branch,
    "aspect": words.Aspect,
    "formation": words.Formation,
    "do": words.Do,
    "hold": Hold,
    "Melee.winner": get_type_hints(Melee)["winner"],
    "Rest.unless": get_type_hints(Rest)["unless"],
    "end_reason": EndReason,
    "margin": Margin,
}


def test_the_page_lists_every_word_and_no_other():
    table = (
        (ROOT / "docs/reference/python.md").read_text(encoding="utf-8").partition("\n## Words\n")[2]
    )
    rows = re.findall(r"^\| `(.*?)` \|(.*?)\|", table, re.MULTILINE)
    listed = {name: tuple(re.findall(r"`(\w+)`", cell)) for name, cell in rows}
    assert listed == {name: get_args(kind) for name, kind in WORDS.items()}
