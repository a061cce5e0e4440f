"""The server of a game: who is sent what, and when the clock moves."""

import time
from contextlib import contextmanager

import pytest

import battlesim
from battlesim.game.web.app import game_app
from battlesim.game.web.table import UMPIRE, Table
from battlesim.server.site import Site, new_token
from tests.game.mill import at
from tests.serving import ask, served

ATTACK = {"to": "Foy", "do": "advance", "target": "Mill"}


class Seat:
    """One address, and every answer that has come from it."""

    def __init__(self, address):
        self.address, self.answers = address, []

    def ask(self, path, body=None):
        answer = ask(self.address + path, body)
        headers = {name: value for name, value in answer.headers.items() if name != "date"}
        self.answers.append(answer._replace(headers=headers))
        return answer

    @property
    def view(self):
        return self.ask("view").json

    def wait(self, **until):
        return self.ask("wait", {"now": self.view["now"], **until}).json


@contextmanager
def seats(scenario, folder, *commands, runs=200):
    """One for each commander, and the umpire's."""
    table = Table(battlesim.play(scenario, 1, commands), folder / "game.yaml", runs=runs)
    tokens = {holder: new_token() for holder in (*commands, UMPIRE)}
    with served(Site(game_app(table), tokens)) as site:
        yield [Seat(site.address(holder)) for holder in tokens]
    table.close()


def test_moving_an_enemy_whom_nobody_has_seen_changes_no_byte_that_a_player_is_sent(mill, tmp_path):
    def sent(changes, red_order):
        with seats(mill.with_changes(changes), tmp_path, "Ney", "Kray") as (ney, kray, umpire):
            for path in ("", "sheet", "view", "truth", "replay", "refight"):
                ney.ask(path)
            ney.ask("preview", ATTACK)
            ney.ask("order", ATTACK)
            ney.ask("order", {**ATTACK, "target": "Lurkers"})
            ney.ask("letter", {"to": "Wrede", "text": "Come."})
            assert ney.ask("order", {"to": ATTACK["to"], "do": "withdraw"}).status == 200
            if red_order:
                assert kray.ask("order", {"to": "Lurkers", "do": "hold", **red_order}).status == 200
            for _ in range(4):
                kray.wait(minutes=20)
                ney.wait(minutes=20)
            assert ney.view["now"] == at("7:20")
            return ney.answers, umpire.ask("truth").body

    there, truth = sent({}, None)
    moved = {"forces.Lurkers.at": [9000, -3000], "forces.Lurkers.men": 1500}
    elsewhere, other_truth = sent(moved, {"target": [9000, 2000]})
    assert elsewhere == there
    assert other_truth != truth
    assert b"Garrison" in there[-1].body
    assert not any(b"Lurkers" in answer.body for answer in there if answer.status == 200)


def test_one_address_opens_no_other_view(mill, tmp_path):
    with seats(mill, tmp_path, "Ney", "Kray") as (ney, kray, umpire):
        assert len({ney.address, kray.address, umpire.address}) == 3
        assert b"Lurkers" in kray.ask("view").body
        assert b"Lurkers" in umpire.ask("truth").body
        for path in ("view?holder=Kray", "view?commander=Kray"):
            assert ney.ask(path).json["commander"] == "Ney"
        for path in ("truth", "replay", "refight"):
            assert ney.ask(path).status == 400
        his = {"to": "Garrison", "do": "withdraw"}
        for order in (his, {**his, "from": "Kray"}, {**his, "commander": "Kray"}):
            assert ney.ask("order", order).status == 400
        assert umpire.ask("order", his).json == {"problems": ["an umpire only watches"]}
        kray.ask("order", his)
        assert ney.ask("cancel", {"name": "Kray-1"}).json["problems"] == [
            "unknown order 'Kray-1'; there are none"
        ]
        assert "only when you play alone" in ney.ask("take-back", {}).json["problems"][0]
        secrets = [seat.address.split("/")[-2].encode() for seat in (kray, umpire)]
        ney.ask("")
        assert not any(secret in answer.body for answer in ney.answers for secret in secrets)


def test_the_clock_moves_when_all_are_ready_and_nobody_sees_it_stop_for_another(mill, tmp_path):
    with seats(mill, tmp_path, "Ney", "Kray") as (ney, kray, umpire):
        waiting = ney.wait(minutes=30)
        assert (waiting["now"], waiting["waiting"], kray.view["now"]) == (0, True, 0)
        assert [player["ready"] for player in umpire.view["players"]] == [True, False]
        assert "stop waiting first" in ney.ask("order", ATTACK).json["problems"][0]
        assert kray.wait(minutes=10)["now"] == at("6:10")
        assert ney.view == waiting
        assert kray.wait(minutes=60)["waiting"]
        assert (ney.view["now"], ney.view["waiting"]) == (at("6:30"), False)
        assert kray.ask("stop-waiting", {}).json["now"] == at("6:30")


def test_a_second_press_of_a_button_does_not_move_the_clock_again(mill, tmp_path):
    with seats(mill, tmp_path, "Ney") as (ney, _):
        statuses = [ney.ask("wait", {"now": 0, "minutes": 10}).status for _ in range(2)]
        assert (statuses, ney.view["now"]) == ([200, 400], 600)


def test_the_game_is_saved_after_every_change(mill, tmp_path):
    def saved():
        game = battlesim.play(tmp_path / "game.yaml")
        return game.now, len(game.order_book("Ney"))

    with seats(mill, tmp_path, "Ney") as (ney, _):
        ney.ask("order", ATTACK)
        assert saved() == (0, 1)
        ney.wait(for_news=True)
        assert saved() == (at("6:10"), 1)
        ney.ask("drafts", {})
        assert saved() == (at("6:10"), 4)
        ney.ask("take-back", {})
        assert saved() == (at("6:10"), 3)
        (tmp_path / "game.yaml").write_text("mine", encoding="utf-8")
        assert "no saved game" in ney.wait(minutes=10)["unsaved"]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("order", []),
        ("order", b'{"to": "Horse", "do": "march", "target": [NaN, 1e999]}'),
        ("order", {"to": ["Horse"], "do": {"a": 1}}),
        ("order", {"to": "\ud800", "do": "hold"}),
        ("order", {"to": "Horse", "do": "hold", "start": 10**400}),
        ("order", {"to": "Horse", "do": "hold", "sent": 10**400}),
        ("order", {"to": "Horse", "do": "hold", "when": {"received": {}}}),
        ("order", {"draft": {}}),
        ("move", {"to": {"lon": 1, "lat": 2}}),
        ("letter", {"to": "Kray", "text": ""}),
        ("letter", {"to": "Wrede", "text": "x" * 3000}),
        ("wait", {"now": 0, "minutes": -5}),
    ],
)
def test_a_bad_request_gets_its_cause_and_changes_nothing(alone, path, body):
    before = alone.view
    answer = alone.ask(path, body)
    assert (answer.status, bool(answer.json["problems"]), alone.view) == (400, True, before)


@pytest.fixture(scope="module")
def alone(mill, tmp_path_factory):
    with seats(mill, tmp_path_factory.mktemp("alone"), "Ney") as (ney, _):
        yield ney


def test_refighting_gives_what_studies_of_the_saved_game_and_of_the_scenario_give(mill, tmp_path):
    with seats(mill, tmp_path, "Ney", runs=4) as (ney, _):
        ney.ask("order", {**ATTACK, "to": "Ney"})
        assert ney.wait()["ending"]["sides"]["blue"]["casualties"] > 0
        assert ney.ask("refight").json is None
        found = ney.ask("refight", {"start": True}).json
        while found["running"]:
            time.sleep(0.05)
            found = ney.ask("refight").json
    assert (found["pairs"], found["side"], found["trouble"]) == (4, "blue", None)
    for arm, scenario in [("played", tmp_path / "game.yaml"), ("written", mill)]:
        (summary,) = battlesim.study(scenario, n=4, variants=[]).arms.values()
        assert found["wins"][arm]["value"] == summary.wins["blue"].value
        assert found["losses"]["red"][arm]["value"] == summary.casualties["red"].value
