import pytest

from battlesim import InputError
from battlesim.inputs.yaml_file import read_yaml
from tests.scenario.mill import refusal


def read(folder, content):
    path = folder / "a.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_yaml(path)


def test_times_and_no_are_text_and_numbers_keep_their_spelling(tmp_path):
    data = read(tmp_path, "no: 6:00\n1806: [1.10, +30, true, ~, '7']")
    assert data == {"no": "6:00", "1806": [1.1, 30, True, None, "7"]}
    assert [str(number) for number in data["1806"][:2]] == ["1.10", "+30"]


def test_every_key_knows_its_line_even_through_a_merge(tmp_path):
    data = read(tmp_path, "a: &a\n  men: 1\n  guns: 2\nb:\n  <<: *a\n  guns: 3\n")
    assert data["b"] == {"men": 1, "guns": 3}
    assert [data.origin_of(["b", key]).line for key in ("men", "guns", "absent")] == [2, 6, 4]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("a: 1\nb: 2\na: 3", "line 3: duplicate key 'a'; it is first given on line 1"),
        ("a: 1\nb: {c: 1\nd: 2", "starts on line 2"),
        ("a:\n\tb: 1", "line 2: not valid YAML: indent with spaces"),
        ("a: !!python/object/apply:os.getcwd []", "tags are not allowed"),
        ("a: 1\n---\na: 2", "line 3: a second document"),
        ("a: &a [*a]", "*a refers to nothing"),
        ("a: " + "[" * 60 + "]" * 60, "nested more than"),
        ("", "expected lines of `key: value`"),
        ("name: The mill \x01\n", "not valid YAML"),
        (b"a: 1\nb: \x81\xf3\xf2\xf3\xe7\xee\xe2\n", "this is not UTF-8"),
    ],
)
def test_bad_yaml_is_refused_with_its_place(tmp_path, content, said):
    assert said in refusal(read, tmp_path, content)


def test_aliases_cannot_multiply_without_end(tmp_path):
    lines = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
    assert "aliases expand" in refusal(read, tmp_path, "\n".join(["a0: &a0 x", *lines]))


def test_a_file_past_the_limit_on_values_is_refused_without_being_read(tmp_path, monkeypatch):
    monkeypatch.setattr("battlesim.inputs.yaml_file.MOST_VALUES", 9)
    text = "a: {b: 1, c: [2, '3, 4, 5', {d: }]}  # 6, 7\ne: 8\n"
    (file := tmp_path / "long.yaml").write_text(text)
    assert read_yaml(file)["e"] == 8
    file.write_text(text + "f: 9\n")
    monkeypatch.setattr("battlesim.inputs.yaml_file._Reader", None)
    with pytest.raises(InputError, match="line 3: the file has more than 9 values"):
        read_yaml(file)
