import pytest

from battlesim import InputError
from battlesim.studies.backtest.battle_table import Army, Outcome, Situation, read_battles

BARE = {"name": "A", "attacker_strength": 9000, "defender_strength": 8000}


def test_the_shipped_table_is_read_whole_and_brings_its_notice():
    table = read_battles("cdb90")
    assert (len(table.battles), table.warnings) == (57, ())
    assert "Jeffrey B. Arnold" in table.credit
    assert table.battles[4][1:] == (
        Situation(
            Army(5400, 400, 12, 0.7),
            Army(9000, None, 16, 1.5),
            *("hasty", "rolling", "mixed", None, "wet", "light_precipitation", "cold"),
        ),
        Outcome("defender", 1558, 309, 0.667),
    )


@pytest.mark.parametrize("name", ["Total", "Average"])
def test_a_row_of_totals_is_no_battle(table, name):
    assert [one.name for one in read_battles(table(BARE, BARE | {"name": name})).battles] == ["A"]


def test_a_strength_in_scientific_notation(table):
    (battle,) = read_battles(table(BARE | {"attacker_strength": "9.000E+03"})).battles
    assert battle.situation.attacker.men == 9000


def test_ratings_are_read_only_when_asked_for(table):
    file = table(BARE | {"judged_surprise": -2, "judged_initiative": 1, "judged_clear_cut": 1})
    assert not any(read_battles(file).battles[0].situation.ratings)
    assert read_battles(file, judged=True).battles[0].situation.ratings == (-2, *[0] * 8, 1)


def test_judged_warns_of_a_table_with_no_ratings(table):
    assert "no ratings" in read_battles(table(BARE), judged=True).warnings[0]


def test_a_table_as_a_european_spreadsheet_saves_it(tmp_path):
    (tmp_path / "t.csv").write_bytes(
        "Title\r\n\r\nBattle;Attacker men;Defender Strength;Attacker front km;Posture;Winner\r\n"
        "Eckmühl;70 000;35 000;4,5;Hasty defence;ATTACKER\r\n".encode("cp1252")
    )
    ((name, situation, outcome),) = read_battles(tmp_path / "t.csv").battles
    assert name == "Eckmühl"
    assert situation == Situation(Army(70_000, front_km=4.5), Army(35_000), "hasty")
    assert outcome == Outcome("attacker")


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"attacker_strength": ""}, "no `attacker_strength`"),
        ({"name": ""}, "no `name`"),
        ({"defender_strength": 0}, "defender_strength: expected 1 to"),
        ({"defender_strength": "many"}, "expected a whole number"),
        ({"attacker_guns": -3}, "attacker_guns"),
        ({"attacker_cavalry": 9001}, "9,001 is more than `attacker_strength`"),
        ({"duration_hours": -1}, "expected more than 0"),
        ({"terrain_relief": "roling"}, "did you mean 'rolling'"),
        ({"winner": "France"}, "winner: unknown word 'France'"),
        ({"judged_morale": 5}, "expected -4 to 4"),
    ],
)
def test_a_bad_cell_is_named_with_its_row(table, cells, message):
    with pytest.raises(InputError, match=message) as raised:
        read_battles(table(BARE, BARE | cells), judged=True)
    assert "3" in str(raised.value.problems[0]).partition(message[:8])[0]


def test_an_odd_outcome_only_warns(table):
    read = read_battles(table(BARE | {"defender_casualties": 8001, "duration_hours": 0}))
    assert read.battles[0].outcome == Outcome(None, None, 8001, None)
    assert "8,001 is more than `defender_strength`" in read.warnings[0]
    assert "not recorded" in read.warnings[1]


def test_a_misspelt_column_and_an_unknown_table_are_refused(table):
    with pytest.raises(InputError, match="did you mean 'attacker_cavalry'"):
        read_battles(table(BARE | {"attacker_cavalery": 5}))
    with pytest.raises(InputError, match="did you mean 'cdb90'"):
        read_battles("cdb9")
