"""What the user docs show keeps working. See docs/reference/compatibility.md."""

import inspect
import re

import battlesim
import battlesim.extend
from tests.pages import ROOT
from tests.release import promises


def test_every_promise_is_kept():
    assert promises.broken(promises.promised(), promises.offered()) == []


def test_only_what_the_docs_show_is_promised():
    assert sorted(line for line in promises.promised() if not promises.is_shown(line)) == []
    assert promises.is_shown("json study .arms[].wins.*.rate")
    assert not promises.is_shown("json study .arms[].secret")
    assert promises.is_shown("key combat:volley-groups.musketry.die_range")
    assert not promises.is_shown("key combat:volley-groups.musketry.hurried")


def test_a_removal_is_noticed_and_an_addition_is_not():
    old = {"name battlesim.run", "json run .units", "json run .units.*", "json run .units.*.x"}
    assert promises.broken(old, old | {"json run .units.*.z", "name battlesim.walk"}) == []
    for gone in "name battlesim.run", "json run .units.*.x":
        assert promises.broken(old, old - {gone} | {"json run .units.*.east"}) == [gone]


def test_the_python_page_lists_every_public_name_and_nothing_that_is_not_there():
    offers, listed = set(promises.python()), set()
    for owner, members in promises.documented():
        listed |= {owner} if owner else {name for name, _ in members}
        for name, arguments in members:
            label = f"{owner}.{name}" if owner else name
            assert owner is None or f"member {label}" in offers
            function = arguments and (
                getattr(promises.named(owner), name) if owner else promises.named(name)
            )
            for argument in re.findall(r"\w+", arguments):
                assert argument in inspect.signature(function).parameters, label
    for module in battlesim, battlesim.extend:
        assert set(module.__all__) <= listed
        assert all(getattr(module, name).__doc__ for name in module.__all__)


def test_every_command_and_flag_is_in_the_docs():
    pages = (ROOT / "README.md", *ROOT.glob("docs/**/*.md"))
    text = "".join(page.read_text(encoding="utf-8") for page in pages)
    words = {
        line.split()[3].rstrip(",") if " takes " in line else line.split()[1]
        for line in promises.command_line()
    }
    assert [word for word in words if not re.search(rf"{word}(?![\w-])", text)] == []
