"""A saved game is a scenario file, and the same battle."""

import json
import shutil

import pytest

import battlesim
from battlesim.extend import Place
from battlesim.inputs.entries import scalar
from battlesim.inputs.files import File
from battlesim.inputs.yaml_file import parse_yaml
from battlesim.inputs.yaml_text import yaml_text
from battlesim.scenario import saved_game
from battlesim.studies.build import this_build
from tests.game.mill import loaded, write
from tests.pages import servers_stopped, typed

DISPUTED = {"forces.Garrison.turnout": ["50%", "150%"], "orders.attack.sent": ["06:00", "06:20"]}


def played(scenario, seed, **more):
    """A game with some of everything, stopped within a turn and with an order still to go."""
    game = battlesim.play(scenario, seed, ["Ney", "Kray"], **more)
    game.order("Ney", to="Foy", do="advance", target="Mill", then={"do": "hold"})
    game.order("Ney", to="Guns", do="bombard", target="Garrison", start=game.now + 900)
    game.order("Ney", draft="pursue")
    game.advance(minutes=23)
    game.order("Kray", to="Supports", do="march", target=(-100.25, 300), via=[(200, 500)], copies=2)
    game.write("Ney", "Wrede", 'Come: "now" # é\n```\n1.10')
    game.move("Ney", "Farm")
    game.advance(minutes=34)
    game.order("Ney", to="Ney", do="advance", target="Mill")
    game.order("Ney", to="Reserve", do="hold", sent="08:59")
    return game


@pytest.mark.parametrize(
    ("seed", "changes", "more"),
    [
        (0, {}, {}),
        (1, {}, {"from_time": "06:25"}),
        (2, {"rules": "chit-pull", "rules.movement.drill.square": 350}, {}),
        (5, {"disputed": DISPUTED}, {"from_time": "06:10"}),
        (3, {"sides.blue.instant_messages": True, "orders.attack.sent": "05:50"}, {}),
    ],
)
def test_a_saved_game_run_as_a_scenario_is_the_same_battle(mill, tmp_path, seed, changes, more):
    game = played(mill.with_changes(changes), seed, **more)
    game.save(tmp_path / "mine.yaml")
    assert battlesim.run(tmp_path / "mine.yaml", seed) == game.finish()


def test_a_game_that_another_build_saved_goes_on_with_a_warning(mill, tmp_path):
    battlesim.play(mill, 0, "Ney").save(file := tmp_path / "mine.yaml")
    file.write_text(file.read_text().replace(str(this_build()), "battlesim 0.0"))
    with servers_stopped():
        first, second = (typed(f"battlesim play {file}") for _ in range(2))
    assert "warning: battlesim 0.0 saved this game" in first.err
    assert (second.status, "saved this game" in second.err) == (0, False)


def test_a_game_draws_what_is_disputed_as_a_run_does(mill):
    scenario = mill.with_changes({"disputed": DISPUTED})

    def garrison(seed, **more):
        return battlesim.play(scenario, seed, "Ney", **more).finish().units["Garrison"].men

    assert garrison(1) == battlesim.run(scenario, 1).units["Garrison"].men != garrison(2)
    assert garrison(1, disputes=False) == 2200


def test_a_saved_game_goes_on_where_it_stopped_without_the_files_that_it_came_from(tmp_path):
    game = played(loaded(tmp_path / "mill"), 4)
    game.save(tmp_path / "mine.yaml")
    shutil.rmtree(tmp_path / "mill")
    again = battlesim.play(tmp_path / "mine.yaml")
    assert (again.now, again.seed, set(again.commands)) == (game.now, 4, {"Ney", "Kray"})
    for name in game.commands:
        for asked in ("dispatches", "order_book", "drafts"):
            assert getattr(again, asked)(name) == getattr(game, asked)(name)
    again.save(tmp_path / "again.yaml")
    assert battlesim.load(tmp_path / "again.yaml").fingerprint == game.scenario.fingerprint
    assert again.finish() == game.finish()


def test_the_commands_run_check_and_study_take_a_saved_game(mill, tmp_path):
    game = played(mill, 3)
    result = game.finish()
    game.save(file := tmp_path / "mine.yaml")
    assert battlesim.play(file).over
    ran = typed(f"battlesim run {file} --seed 3 --json")
    assert (json.loads(ran.out), ran.err) == (json.loads(json.dumps(result.as_json())), "")
    assert typed(f"battlesim check {file}").status == 0
    row = battlesim.study(file, n=1, seed=3, variants=[]).runs.to_pylist()[0]
    assert (row["blue_casualties"], row["Ney-1_arrived"]) == (
        result.sides["blue"].casualties,
        result.arrivals["Ney-1"],
    )


def test_the_history_of_a_saved_game_is_the_scenario_as_written(mill, tmp_path):
    played(mill, 0).save(tmp_path / "mine.yaml")
    history = battlesim.play(tmp_path / "mine.yaml").history
    assert history.fingerprint == mill.fingerprint
    assert history.with_variant("late").fingerprint == mill.with_variant("late").fingerprint


def test_a_what_if_may_take_a_draft_away(mill):
    saved = played(mill, 0).scenario
    assert saved.warnings == ()
    for change in ({"orders.attack": None}, {"orders.attack.sent": None}):
        warnings = "\n".join(saved.with_changes(change).warnings)
        assert "game.drafts.attack: no played commander has such an order" in warnings


def test_a_saved_game_can_be_forked_before_and_after_a_player_takes_over(mill):
    game = played(mill, 0, from_time="06:25")
    result = game.finish()
    for time in ("06:10", "07:00"):
        assert battlesim.run(game.scenario, 0, fork_at=time, fork_seed=0) == result


def test_on_a_real_map_a_position_is_metres_or_degrees_and_is_saved_exactly(tmp_path):
    scenario = battlesim.load("sforzesca-1849")
    chief, unit = next((f.parent, f.name) for f in scenario.setup.forces if f.men)
    game = battlesim.play(scenario, 0, chief)
    degrees = saved_game.position(Place((500, -700)), saved_game.map_of(scenario))
    for target in [(500, -700), degrees, list(degrees.values())]:
        name = game.order(chief, to=unit, do="march", target=target)
        assert game.scenario.value(f"orders.{name}.target") == pytest.approx((500, -700), abs=0.02)
    game.move(chief, (123.4, 567.8))
    game.save(tmp_path / "mine.yaml")
    assert battlesim.load(tmp_path / "mine.yaml").fingerprint == game.scenario.fingerprint


def test_a_large_map_is_kept_beside_the_game(mill, tmp_path, monkeypatch):
    monkeypatch.setattr(saved_game, "_MOST_CARRIED", 10)
    game = battlesim.play(mill, 0, "Ney")
    game.save(tmp_path / "mine.yaml")
    assert len(list(tmp_path.glob("mine-*.deflated"))) == 1
    assert battlesim.load(tmp_path / "mine.yaml").fingerprint == game.scenario.fingerprint


def test_only_a_saved_game_is_overwritten(mill, tmp_path):
    game = battlesim.play(mill, 0, "Ney")
    with pytest.raises(battlesim.InputError, match="this is no saved game"):
        game.save(write(tmp_path) / "scenario.yaml")
    with pytest.raises(battlesim.InputError, match="end its name in"):
        game.save(tmp_path / "mine.html")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("    Ney: ", "    Nay: ", r"line \d+: game.played.Nay: .*did you mean 'Ney'"),
        ("to: Wrede", "to: Kray", "another commander of his own side"),
        ("by: Ney", "by: Horse", "'Horse' is a unit"),
        ("<stored map>: eA", "<stored map>: AA", "game.carried.<stored map>: this is damaged"),
    ],
)
def test_a_mistake_in_the_game_key_is_named(mill, tmp_path, old, new, cause):
    played(mill, 0).save(file := tmp_path / "mine.yaml")
    head, key, rest = file.read_text(encoding="utf-8").partition("\ngame:")
    assert old in rest
    file.write_text(head + key + rest.replace(old, new, 1), encoding="utf-8")
    with pytest.raises(battlesim.InputError, match=cause):
        battlesim.load(file)


def test_a_saved_game_keeps_its_seed_and_its_clock_but_takes_a_new_player(mill, tmp_path):
    game = played(mill, 4)
    game.save(file := tmp_path / "mine.yaml")
    for arguments, cause in [({"seed": 5}, "seed 4"), ({"from_time": "07:00"}, "its own clock")]:
        with pytest.raises(battlesim.InputError, match=cause):
            battlesim.play(file, **arguments)
    joined = battlesim.play(file, commands="Wrede")
    assert (joined.now, joined.commands[0]) == (game.now, "Wrede")
    assert joined.dispatches("Ney") == game.dispatches("Ney")


def test_text_stays_text_and_a_number_keeps_its_spelling(tmp_path):
    texts = ["1.10", "null", "true", "", " a", "a: b", "#", "[x]", "*a", "é\n\t", "6:00", "---"]
    data = {"texts": texts, "by name": dict.fromkeys(texts, 1), "shift": scalar("+30"), "no": None}
    read = parse_yaml(File("file", tmp_path, yaml_text(data).encode()))
    assert (read, str(read["shift"])) == (data, "+30")
