"""The measuring of battles against their records, on a battle small enough to work out."""

import pytest

import battlesim
from benchmarks import dispatches, history
from benchmarks.record import RECORD_FILE, Outcome, read_record

# A column covers 600 m a turn, so it is 3 km on, and within 500 m of the Inn, at 06:50.
SCENARIO = """\
start: 6:00
end: 9:00
rules: corsican-ogre
places: {Inn: [0, 3300], Mill: [0, 6000], Far: [9000, 0]}
sides:
  french: {doctrine: scripted, courier_spread: 0, courier_loss: 0, staff_time: 10}
  prussian: {doctrine: scripted, break_point: 1}
forces:
  French HQ: {side: french, arm: hq, at: [0, 0]}
  Division: {parent: French HQ, arm: hq, at: [0, 0]}
  Van: {parent: Division, arm: infantry, men: 4000, at: [0, 0], formation: march_column}
  Rear: {parent: French HQ, arm: infantry, men: 1000, at: [1600, 0]}
  Prussian HQ: {side: prussian, arm: hq, at: [0, 9000]}
  Guard: {parent: Prussian HQ, arm: infantry, men: 2000, at: Mill}
orders:
  go: {to: Van, do: advance, target: Mill}
  stay: {to: Rear, do: hold, sent: 6:00}
objectives:
  Inn: {}
"""
RECORD = """\
winner: french
losses:
  french: {men: 100, without: [Division], basis: ours}
  prussian: {men: 500, basis: ours}
arrivals:
  passes: {force: Division, at: Inn, time: 6:30, key: true, basis: ours}
  fights: {force: Van, time: 8:00, basis: ours}
  stays away: {force: Rear, at: Far, within: 1 km, time: 7:00, key: true, basis: ours}
orders:
  stay: {time: 6:15, basis: ours}
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "scenario.yaml").write_text(SCENARIO)
    (tmp_path / RECORD_FILE).write_text(RECORD)
    return tmp_path


def cells(text, label):
    (row,) = [line for line in text.splitlines() if f"| {label} |" in line]
    return [cell.strip() for cell in row.split("|")[1:-1]]


def test_a_run_is_measured_in_the_terms_of_the_record(folder):
    (trial,) = history.trials([history.Case(folder, None)], 2)
    result, outcome = battlesim.run(folder, 1), trial.outcomes[1]
    assert result.units["Van"].casualties > 0
    assert outcome.losses == {"french": 0, "prussian": result.units["Guard"].casualties}
    first_shot = min(r.t for r in result.records if r.kind == "fire" and r.unit == "Van")
    assert outcome.arrivals == {"passes": 3000, "fights": first_shot, "stays away": None}
    assert outcome.orders == {"stay": 1200}


def test_the_tables_give_medians_and_say_what_is_missed(folder):
    (trial,) = history.trials([history.Case(folder, None)], 1)
    runs = [
        Outcome(
            winner,
            winner == "french",
            {"french": french, "prussian": 1000},
            {"passes": passes, "fights": 7200, "stays away": away},
            {"stay": 1200},
        )
        for winner, french, passes, away in (
            ("french", 10, 5400, 3600),
            ("prussian", 49, 600, None),
            ("draw", 900, None, None),
        )
    ]
    found = [trial._replace(outcomes=runs)]
    won = ["3", "33% (6% to 79%)", "1", "1", "**missed**"]
    assert cells(history.winners(found), "french")[3:] == won
    lost = history.losses(found)
    assert cells(lost, "french")[3:] == ["100", "49", "0.49", "**missed**", "0.10"]
    assert cells(lost, "prussian")[3:] == ["500", "1,000", "2.00", "met", "2.00"]
    times = history.timings(found)
    assert cells(times, "passes")[3:] == ["06:30", "07:30", "+60", "2 of 3", "met"]
    assert cells(times, "fights")[3:] == ["08:00", "08:00", "+0", "3 of 3", ""]
    assert cells(times, "stays away")[3:] == ["07:00", "never", "", "1 of 3", "**missed**"]


def test_the_number_of_workers_changes_nothing(folder, capsys):
    printed = []
    for workers in "12":
        asked = f"--rules corsican-ogre,chit-pull -n 2 --rides 0 --workers {workers}"
        assert history.main(["--battles", str(folder), *asked.split()]) == 0
        printed.append(capsys.readouterr().out)
    assert printed[0] == printed[1]
    assert "| chit-pull | Order `stay` comes | 06:15 | 06:20 | +5 | 2 of 2 |" in printed[0]


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("winner: french", "winner: frnch", "unknown side 'frnch'; did you mean 'french'"),
        ("force: Van", "force: Vam", "unknown force 'Vam'"),
        ("at: Inn", "at: Im", "unknown place 'Im'"),
        ("  stay: {", "  go: {", "unknown order 'go'"),
        ("time: 8:00", "time: teatime", "'teatime' is not a clock time"),
        ("men: 500", "lost: 500", "losses.prussian.lost: Extra inputs"),
        ("  prussian: {men: 500, basis: ours}\n", "", "no entry for prussian"),
    ],
)
def test_a_faulty_record_is_refused(folder, capsys, right, wrong, message):
    (folder / RECORD_FILE).write_text(RECORD.replace(right, wrong))
    assert history.main(["--battles", str(folder), "--workers", "1"]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(("name", "path"), history.recorded_battles().items())
def test_each_shipped_record_fits_its_scenario(name, path):
    setup = battlesim.load(name).setup
    record = read_record(path / RECORD_FILE, setup)
    assert all(arrival.t(setup) <= setup.duration for arrival in record.arrivals.values())


def test_a_dispatch_is_ridden_at_its_own_hour():
    table = dispatches.dispatches()
    assert (len(table), sum(row.is_sound for row in table)) == (15, 9)
    day, night = (row for row in table if row.km == 15)
    by_day, by_night = (dispatches.rides(row, range(3)) for row in (day, night))
    # The same dice and ten minutes of writing; the ride itself is at 0.6 of the pace.
    assert [t - 600 for t in by_day] == pytest.approx([(t - 600) * 0.6 for t in by_night], abs=30)


def test_dispatches_are_scored_against_the_simulated_range():
    hour = dispatches.dispatches()[0]
    text = history.couriers(
        [hour, hour._replace(flag="disputed")], [[3000, 3600, 4200], [9000, 10800, 12000]]
    )
    assert cells(text, "All") == ["All", "2", "2.00", "1", "1"]
    assert cells(text, "Neither disputed nor misaddressed")[1:] == ["1", "1.00", "1", "1"]
