"""A table of real battles: what was known beforehand, kept apart from how each one ended."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from battlesim.core.errors import InputError, unknown
from battlesim.inputs.files import read_file
from battlesim.inputs.limits import LARGEST_TABLE
from battlesim.inputs.names import Vocabulary, keyword
from battlesim.inputs.tables import Column, Row, read_table, sheet_named
from battlesim.inputs.validation import Problems
from battlesim.scenario import library

SIDES = ("attacker", "defender")
RATINGS = (
    "surprise",
    "combat_effectiveness",
    "leadership",
    "training",
    "morale",
    "logistics",
    "momentum",
    "intelligence",
    "technology",
    "initiative",
)
"""Ratings that historians gave knowing who had won. Above zero favours the attacker."""
_HIGHEST_RATING = 4
_MOST_MEN = 100_000_000

_WORDS: Mapping[str, Mapping[str, str]] = {
    "defender_posture": {
        "hasty": "hasty defence, hasty defense",
        "prepared": "prepared defence, prepared defense",
        "fortified": "fortified defence, fortified defense, entrenched",
    },
    "terrain_relief": {"flat": "level", "rolling": "", "rugged": "hilly, mountainous"},
    "terrain_cover": {"bare": "open", "mixed": "", "wooded": "woods, forest", "desert": ""},
    "terrain_feature": {"urban": "town, city", "none": ""},
    "weather": {"dry": "", "wet": ""},
    "weather_sky": {
        "sunny": "clear",
        "overcast": "cloudy",
        "light_precipitation": "light rain",
        "heavy_precipitation": "heavy rain",
    },
    "weather_temperature": {"cold": "", "temperate": "mild", "hot": ""},
    "winner": {"attacker": "attackers", "defender": "defenders", "draw": "drawn, tie, indecisive"},
}
_VOCABULARIES = {column: Vocabulary(words, words) for column, words in _WORDS.items()}
_NOT_RECORDED = frozenset({"na", "nan", "unknown", "?"})
_PASSED_OVER = (
    *("isqno", "war", "date", "notes", "active_periods", "defender_posture_secondary"),
    *(side + more for side in SIDES for more in ("", "_force", "_initial_strength")),
    "judged_clear_cut",
)
"""Columns that are never read, but draw no warning."""


@dataclass(frozen=True)
class Army:
    """One side's strength. `cavalry` is part of `men`. None means not recorded."""

    men: int
    cavalry: int | None = None
    guns: int | None = None
    front_km: float | None = None


@dataclass(frozen=True)
class Situation:
    """All that a prediction may read. It has no name, date, nation or outcome."""

    attacker: Army
    defender: Army
    posture: str | None = None
    relief: str | None = None
    cover: str | None = None
    feature: str | None = None
    weather: str | None = None
    sky: str | None = None
    temperature: str | None = None
    ratings: tuple[float, ...] = (0,) * len(RATINGS)
    """In the order of `RATINGS`; all zero unless they were asked for."""
    rated: bool = field(default=False, repr=False)
    """Whether any was read. If not, the zeros mean unknown, and not even."""


@dataclass(frozen=True)
class Outcome:
    """How a battle ended. None means not recorded."""

    winner: str | None = None
    attacker_casualties: int | None = None
    defender_casualties: int | None = None
    hours: float | None = None


class PastBattle(NamedTuple):
    """A real battle: one row of the table."""

    name: str
    situation: Situation
    outcome: Outcome


class BattleTable(NamedTuple):
    """Real battles. `credit` is the notice that goes with results from a shipped table."""

    source: str
    battles: tuple[PastBattle, ...]
    judged: bool
    """Whether the ratings were read."""
    has_ratings: bool
    warnings: tuple[str, ...]
    credit: str


def read_battles(name_or_path: str | os.PathLike[str], judged: bool = False) -> BattleTable:
    """A CSV, TSV or xlsx file, or a shipped table by name. Bad input raises `InputError`."""
    name, sheet = sheet_named(os.fspath(name_or_path))
    shipped, path, credit = library.tables(), Path(name), ""
    if not os.path.isfile(name):  # noqa: PTH113 - unlike Path.is_file, it never raises.
        if name in shipped:
            path = shipped[name]
            credit = " ".join(path.with_name("NOTICE").read_text(encoding="utf-8").split())
        elif not path.suffix and path.name == name:
            raise InputError(f"there is no file {name!r}, and {unknown('table', name, shipped)}")
    table = read_table(read_file(path, largest=LARGEST_TABLE), _columns(judged), sheet)
    warnings = table.warnings
    has_ratings = any(f"judged_{rating}" in table.columns for rating in RATINGS)
    if judged and not has_ratings:
        cause = "there are no ratings to read, such as `judged_leadership`"
        warnings += (str(table.origin.problem(cause)),)
    battles, problems = [], Problems()
    for row in table.rows:
        with problems.gathered():
            reader = _Reader(row)
            battles.append(reader.battle(judged))
            warnings += tuple(str(row.origin.problem(doubt)) for doubt in reader.doubts)
    problems.raise_any()
    return BattleTable(
        os.fspath(name_or_path), tuple(battles), judged, has_ratings, warnings, credit
    )


def _columns(judged: bool) -> list[Column]:
    columns = [Column("name", "name", "battle, battle name", required=True)]
    for side in SIDES:
        columns += (
            Column(f"{side}_strength", "count", f"{side} men, {side} troops", required=True),
            Column(f"{side}_cavalry", "count", f"{side} horse"),
            Column(f"{side}_guns", "count", f"{side} artillery, {side} cannon"),
            Column(f"{side}_front_km", "number", f"{side} frontage km"),
            Column(f"{side}_casualties", "count", f"{side} losses"),
        )
    also = {"defender_posture": "posture", "terrain_relief": "relief", "terrain_cover": "cover"}
    return [
        *columns,
        Column("duration_hours", "number", "hours, duration (h)"),
        *(Column(name, also=also.get(name, "")) for name in _WORDS),
        *(Column(f"judged_{rating}", "number" if judged else "text") for rating in RATINGS),
        *map(Column, _PASSED_OVER),
    ]


class _Reader:
    """Reads one row, and finds all that is wrong with it."""

    def __init__(self, row: Row) -> None:
        self._row = row
        self._causes: list[str] = []
        self.doubts: list[str] = []
        """Odd figures, which need not stop a prediction."""

    def battle(self, judged: bool) -> PastBattle:
        if "name" not in self._row.cells:
            self._causes.append("this row has no `name`")
        attacker, defender = map(self._army, SIDES)
        *ground, winner = map(self._word, _WORDS)
        posture, relief, cover, feature, weather, sky, temperature = ground
        ratings = tuple(self._rating(rating) if judged else 0 for rating in RATINGS)
        outcome = Outcome(
            winner,
            self._part("attacker", "casualties", attacker.men, self.doubts),
            self._part("defender", "casualties", defender.men, self.doubts),
            self._positive("duration_hours"),
        )
        if self._causes:
            raise InputError(*map(self._row.origin.problem, self._causes))
        rated = judged and any(f"judged_{rating}" in self._row.cells for rating in RATINGS)
        known = posture, relief, cover, feature, weather, sky, temperature
        situation = Situation(attacker, defender, *known, ratings, rated)
        return PastBattle(str(self._row.cells["name"]), situation, outcome)

    def _army(self, side: str) -> Army:
        men = self._count(f"{side}_strength", 1)
        if f"{side}_strength" not in self._row.cells:
            self._causes.append(f"this row has no `{side}_strength`")
        cavalry = self._part(side, "cavalry", men or 0, self._causes)
        guns = self._count(f"{side}_guns", 0)
        return Army(men or 0, cavalry, guns, self._positive(f"{side}_front_km"))

    def _count(self, column: str, least: int) -> int | None:
        cell = self._row.cells.get(column)
        if cell is not None and not least <= int(cell) <= _MOST_MEN:
            self._causes.append(f"{column}: expected {least} to {_MOST_MEN:,}, not {cell}")
            return None
        return None if cell is None else int(cell)

    def _part(self, side: str, what: str, men: int, faults: list[str]) -> int | None:
        part = self._count(f"{side}_{what}", 0)
        if part is not None and 0 < men < part:
            faults.append(f"{side}_{what}: {part:,} is more than `{side}_strength`, {men:,}")
        return part

    def _positive(self, column: str) -> float | None:
        cell = self._row.cells.get(column)
        if cell == 0:
            self.doubts.append(f"{column}: 0 is taken to mean that it is not recorded")
        elif cell is not None and float(cell) < 0:
            self._causes.append(f"{column}: expected more than 0, not {cell}")
        return float(cell) if cell else None

    def _rating(self, rating: str) -> float:
        value = float(self._row.cells.get(f"judged_{rating}", 0))
        if abs(value) > _HIGHEST_RATING:
            cause = f"expected -{_HIGHEST_RATING} to {_HIGHEST_RATING}, not {value:g}"
            self._causes.append(f"judged_{rating}: {cause}")
        return value

    def _word(self, column: str) -> str | None:
        cell = self._row.cells.get(column)
        if cell is None or keyword(str(cell)) in _NOT_RECORDED:
            return None
        word = _VOCABULARIES[column].meaning(str(cell))
        if word is None:
            self._causes.append(f"{column}: {unknown('word', str(cell), _WORDS[column])}")
        return word
