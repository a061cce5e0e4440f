"""A change to a user's file leaves the rest of its text alone."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from battlesim.editor.edits.work import copied
from battlesim.editor.files.geojson_text import EMPTY, Collection
from battlesim.editor.files.yaml_splices import is_same, rewritten
from battlesim.inputs.files import File
from battlesim.inputs.yaml_file import parse_yaml

AWKWARD = """\
# A title
name:   "Mill"     # aligned
end:
places: {A: [4.420, 50.6], B: [1, 2]}
sides:
    blue: &staff {aides: 3, order_delay: +30}
    red: *staff

orders:
  # The first
  one: &charge
    to: A    # who
    via:
      - X  # by the lane
      - Y
    note: |
      Two
      lines

  two: {<<: *charge, to: B}
  three:
    {to: C, men: 2,400,
     do: hold}
variants: {}  # none yet
"""


def read(text):
    return copied(parse_yaml(File("", Path(), text.encode())))


def changed(text, *changes):
    """Each change is some keys and then a value; `...` removes the key."""
    data = read(text)
    for *keys, last, value in changes:
        inner = data
        for key in keys:
            inner = inner[key]
        if value is ...:
            del inner[last]
        else:
            inner[last] = value
    return rewritten(text, data)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        (("name", "The: #1"), '"Mill"', '"The: #1"'),
        (("end", "9:00"), "end:\n", 'end: "9:00"\n'),
        (("places", "B", 1, 7), "[1, 2]", "[1, 7]"),
        (("places", "B", ...), ", B: [1, 2]", ""),
        (("places", "true", [0, 0]), "[1, 2]}", '[1, 2], "true": [0, 0]}'),
        (("sides", "red", "aides", 4), "*staff", "{aides: 4, order_delay: +30}"),
        (("places", "A", 0, 4.42), "", ""),
        (("orders", "two", "to", "Z"), "to: B", "to: Z"),
        (("orders", "two", "via", ...), "to: B}", "to: B, via: null}"),
        (("orders", "one", "to", "Z"), "to: A ", "to: Z "),
        (
            ("orders", "three", "do", "x"),
            "\n    {to: C, men: 2,400,\n     do: hold}",
            "\n    {to: C, men: '2,400', do: x}",
        ),
        (("orders", "four", {"to": "D"}), "hold}\n", "hold}\n  four: {to: D}\n"),
        (("variants", "a", {"b": None}), "{}  # none yet", " # none yet\n  a: {b: null}"),
    ],
)
def test_only_the_changed_value_is_written_again(change, old, new, newline):
    wanted = AWKWARD.replace(old, new).replace("\n", newline)
    assert changed(AWKWARD.replace("\n", newline), change) == wanted


def test_what_shared_an_anchor_keeps_its_own_values():
    text = changed(AWKWARD, ("orders", "one", "via", ["X", "Y", "Z"]), ("sides", "blue", ...))
    assert "      - X  # by the lane\n      - Y\n      - Z\n" in text
    assert "two: {<<: *charge, to: B, via: [X, Y]}" in text
    assert read(text)["sides"] == {"red": {"aides": 3, "order_delay": 30}}


def test_comments_inside_braces_outlast_the_keys_beside_them():
    text = "a: {\n  b: 1,  # one\n  c: 2,\n  # three\n  d: 3\n }\n"
    assert changed(text, ("a", "c", ...)) == text.replace("c: 2,", "")
    assert changed(text, ("a", "d", ...)) == text.replace("d: 3", "")


def test_a_shift_is_not_the_same_as_its_number():
    assert rewritten("delay: 30\n", read("delay: +30")) == "delay: +30\n"


def paths(data, keys=()):
    for key, value in data.items():
        yield *keys, key
        if isinstance(value, dict):
            yield from paths(value, (*keys, key))


WORDS = st.text("ab :#-'\"é{,\n7", min_size=1, max_size=4).filter(lambda text: text == text.strip())
VALUES = st.recursive(
    WORDS | st.integers(-5, 2000) | st.booleans(),
    lambda inner: (
        st.lists(WORDS, min_size=1, max_size=3)
        | st.dictionaries(WORDS, inner, min_size=1, max_size=2)
    ),
    max_leaves=3,
)


@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(st.data())
def test_any_changes_are_read_back_as_they_were_made(draws):
    def filled(data):
        """`null` stands for a key that is inherited and unwanted."""
        if not isinstance(data, dict):
            return data
        return {key: filled(value) for key, value in data.items() if value is not None}

    data = read(AWKWARD)
    for _ in range(draws.draw(st.integers(1, 3))):
        *keys, last = draws.draw(st.sampled_from(list(paths(data))))
        inner = data
        for key in keys:
            inner = inner[key]
        action = draws.draw(st.sampled_from(("remove", "change", "add")))
        if action == "remove":
            del inner[last]
        else:
            inner[last if action == "change" else draws.draw(WORDS)] = draws.draw(VALUES)
    text = rewritten(AWKWARD, data)
    found, wanted = filled(read(text)), filled(data)
    assert all(is_same(found.get(key), wanted.get(key)) for key in found | wanted)
    assert text.startswith("# A title\n")


def test_a_feature_is_added_changed_and_removed_alone():
    text = '{"crs": {"features": [0]},\n "features": [\n  {"a": 1.50},\n  {"b":  2}\n ], "z": 1}'
    assert Collection(text).replacing(1, "é") == text.replace('{"b":  2}', '"é"')
    assert Collection(text).adding(3) == text.replace("2}", "2},\n  3")
    assert Collection(text).without(0) == text.replace('{"a": 1.50},\n  ', "")
    assert Collection(text).without(1) == text.replace(',\n  {"b":  2}', "")
    assert Collection(Collection(EMPTY).adding(1)).without(0) == EMPTY


def test_a_file_pasted_from_a_web_page_is_tidied_and_then_changed():
    text = "a:\N{NO-BREAK SPACE}1  # one\nb:\n  c:\N{NO-BREAK SPACE}2\n"
    assert changed(text, ("b", "d", 3)) == "a: 1  # one\nb:\n  c: 2\n  d: 3\n"
