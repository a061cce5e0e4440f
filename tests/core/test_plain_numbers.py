"""The quick copy of a system's numbers."""

from battlesim.core.plain_numbers import plain
from battlesim.core.protocols.systems import Numbers


class Grade(Numbers):
    worth: float


class Table(Numbers):
    usual: Grade
    grades: dict[str, Grade]
    ranges: tuple[float, ...] = (50, 100)


def test_it_has_the_same_fields_at_every_depth_and_no_model_among_them():
    copy = plain(Table(grades={"elite": Grade(worth=2)}, usual=Grade(worth=1)))
    assert (copy.usual.worth, copy.grades["elite"].worth, copy.ranges) == (1, 2, (50, 100))
    assert not any(isinstance(each, Numbers) for each in (copy, copy.usual, copy.grades["elite"]))
