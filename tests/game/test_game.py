"""`battlesim.play`: what a player can do, and what he is told."""

import pytest

import battlesim
from battlesim.extend import Picture, Task
from battlesim.game.words import Words
from tests.game.mill import at, written


@pytest.fixture
def game(mill):
    return battlesim.play(mill, seed=1, commands=["Ney"])


def line(game, name, commander="Ney"):
    return next(line for line in game.order_book(commander) if line.name == name)


def said(game, commander="Ney"):
    return " ".join(dispatch.text for dispatch in game.dispatches(commander))


def test_a_played_commander_decides_nothing_and_sends_none_of_his_drafts(mill, game):
    assert list(game.drafts("Ney")) == ["attack", "summons", "pursue"]
    assert written(game.finish(), "Ney") == []
    assert {"attack", "summons"} <= {o.order for o in written(battlesim.run(mill, 1), "Ney")}


def test_the_picture_is_his_beliefs(game):
    game.advance(minutes=20)
    picture = game.picture("Ney")
    assert (type(picture), picture.now, game.now, game.over) == (Picture, 1200, 1200, False)
    assert {enemy.name for enemy in picture.enemies} == {"Garrison", "Supports"}
    with pytest.raises(battlesim.InputError, match="nobody plays 'Kray'"):
        game.picture("Kray")


@pytest.mark.parametrize("to", ["Foy", "Ney", "First"])
def test_the_picture_shows_no_order_of_another_before_its_rider_comes(mill, to):
    def expected(game, commander):
        picture = game.picture(commander)
        bodies = (picture, *picture.subordinates)
        return [(list(body.awaited), body.earmarked, body.hold) for body in bodies]

    game = battlesim.play(mill, 1, ["Ney", "Foy"])
    game.advance(minutes=1)
    before = {name: expected(game, name) for name in game.commands}
    game.order("Ney", to=to, do="march", target="Farm", binding=True)
    game.advance(minutes=2)
    assert expected(game, "Foy") == before["Foy"]
    assert to == "First" or expected(game, "Ney") != before["Ney"]


def test_a_binding_order_shows_in_the_picture_once_it_has_come(mill):
    game = battlesim.play(mill, 1, ["Ney", "Foy"])
    game.order("Ney", to="Foy", do="march", target="Farm", binding=True)
    game.advance(minutes=15)
    picture = game.picture("Foy")
    assert (picture.mission.do, picture.hold, picture.awaited) == ("march", "binding", [])


def test_an_order_takes_the_pen_and_a_ride_and_comes_when_he_was_told(game):
    order = {"to": "Reserve", "do": "march", "target": "Farm"}
    game.order("Ney", to="Horse", do="hold")
    due = game.preview("Ney", **order).due
    name = game.order("Ney", **order)
    entry = next(entry for entry in game.finish().ledger if entry.name == name)
    # It waits for the first order, and then rides 2,600 m of road at 12 km/h.
    assert (entry.writing, entry.riding) == (599, pytest.approx(780, abs=5))
    assert due == pytest.approx(entry.arrived, abs=5)


def test_orders_of_one_moment_are_written_in_the_order_that_they_were_given(game):
    names = [
        game.order("Ney", to="Horse", do="march", target=(-2000, y)) for y in range(0, 600, 100)
    ]
    sent = [r.order for r in game.finish().records if r.kind == "order_sent" and r.sender == "Ney"]
    assert sent == names


def test_he_hears_of_an_order_only_when_its_rider_is_back(mill):
    game = battlesim.play(mill.with_changes({"weather": "fog"}), 1, "Ney")
    name = game.order("Ney", to="Reserve", do="march", target="Farm")
    stages = {}
    for _ in range(60):
        game.advance(minutes=1)
        stages.setdefault(line(game, name).stage, game.now)
    entry = next(entry for entry in game.finish().ledger if entry.name == name)
    assert list(stages) == ["writing", "riding", "received"]
    assert 0 <= stages["received"] - (entry.arrived + entry.riding) < 60


def test_a_lost_rider_just_does_not_come_back(mill):
    game = battlesim.play(mill.with_changes({"sides.blue.courier_loss": 1}), 1, "Ney")
    name = game.order("Ney", to="Reserve", do="march", target="Farm")
    game.advance(minutes=30)
    assert any(record.kind == "order_lost" and record.order == name for record in game.truth)
    assert line(game, name).fate == "The rider left at 06:05. No word yet."
    game.advance(minutes=30)
    assert line(game, name).stage == "overdue"
    assert "The rider who left for Reserve at 06:05 should have been back" in said(game)


def test_a_general_who_has_not_come_cannot_say_when_his_order_will_arrive(mill):
    game = battlesim.play(mill.with_changes({"forces.Ney.arrives": "06:30"}), 1, "Ney")
    name = game.order("Ney", to="Horse", do="hold")
    assert (line(game, name).due, line(game, name).fate) == (None, "Nothing can be written yet.")
    game.advance(minutes=30)
    assert line(game, name).due > at("6:30")
    assert "You have reached the field" in said(game)


def test_a_draft_goes_at_its_hour_without_its_mishap_and_answers_those_who_wait_on_it(game):
    name = game.order("Ney", draft="summons")
    assert "summons" not in game.drafts("Ney")
    result = game.finish()
    entry = next(entry for entry in result.ledger if entry.name == name)
    assert (entry.begun, entry.delayed) == (at("7:00"), 0)
    assert result.outcomes["summoned"] == entry.arrived
    assert "follow" in {order.order for order in written(result, "Wrede")}


def test_his_staff_remind_him_of_a_draft_at_its_hour(game):
    game.advance(until_news=True)
    last = game.dispatches("Ney")[-1]
    assert (game.time, last.draft) == ("06:10", "attack")
    assert "Foy to advance on Mill" in last.text


def test_until_he_takes_over_the_battle_runs_as_written(mill):
    game = battlesim.play(mill, 1, "Ney", from_time="07:00")
    assert (game.now, next(iter(game.drafts("Ney")))) == (at("7:00"), "summons")

    def before(records):
        return [record for record in records if record.t < at("7:00")]

    result = game.finish()
    assert before(result.records) == before(battlesim.run(mill, 1).records)
    assert all(order.t < at("7:00") for order in written(result, "Ney"))


def test_an_order_from_above_comes_to_his_inbox_and_waits_for_him_to_pass_it_down(mill):
    game = battlesim.play(mill, 1, "Foy")
    game.advance(minutes=30)
    order = next(dispatch for dispatch in game.dispatches("Foy") if dispatch.task)
    assert (order.sender, order.urgent) == ("Ney", True)
    assert order.text.startswith("You are to advance on Mill.")
    game.order("Foy", to="Foy", do="advance", target="Mill")
    shares = [order for order in written(game.finish(), "Foy") if order.origin == "passed"]
    assert {share.to for share in shares} == {"First", "Second"}
    assert min(share.t for share in shares) == at("6:30")


def test_a_letter_rides_to_an_ally_with_all_that_its_writer_knows(mill):
    far = mill.with_changes(
        {"forces.Wrede.at": [-6000, -3000], "forces.Bavarians.at": [-6000, -2800]}
    )
    game = battlesim.play(far, 1, ["Ney", "Wrede"])
    game.write("Ney", "Wrede", "Come <at once>.\nNey")
    game.advance(minutes=10)
    assert (game.picture("Wrede").enemies, said(game, "Wrede").count("Come")) == ((), 0)
    game.advance(minutes=50)
    (letter,) = (dispatch for dispatch in game.dispatches("Wrede") if dispatch.is_letter)
    assert (letter.sender, letter.written, letter.text) == ("Ney", 0, "Come <at once>.\nNey")
    assert "Garrison" in {enemy.name for enemy in game.picture("Wrede").enemies}


def test_his_headquarters_rides_where_he_says_and_follows_the_troops_again(game):
    name = game.move("Ney", "Camp")
    due = line(game, name).due
    game.advance(minutes=10)
    assert -5000 < game.picture("Ney").at[0] < -2400
    game.advance(minutes=50)
    assert (game.picture("Ney").at, due) == ((-5000, 0), at("6:20"))
    game.move("Ney")
    game.advance(minutes=60)
    assert game.picture("Ney").at[0] > -4000


def test_dispatches_tell_of_the_enemy_in_round_numbers_and_by_places(game):
    first = game.dispatches("Ney")[0]
    assert (first.t, first.text) == (0, "The enemy shows some 4,000 foot near Mill.")
    game.move("Ney", "Camp")  # Out of hail, so that Foy has to write.
    game.advance(minutes=120)
    last = [dispatch for dispatch in game.dispatches("Ney") if dispatch.sender == "Foy"][-1]
    assert "I have some 4,800 men in hand " in last.text


def test_an_attack_on_his_troops_is_news_once(mill):
    game = battlesim.play(mill, 1, ["Kray", "Ney"])
    game.order("Ney", to="First", do="advance", target="Mill")
    game.finish()
    for words in ("moving close to our troops", "Garrison is in action, near Mill"):
        assert any(each.urgent and words in each.text for each in game.dispatches("Kray"))
    assert said(game, "Kray").count("Garrison is in action") == 1


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        ({"to": "Hrose", "do": "hold"}, "did you mean 'Horse'"),
        ({"to": "Bavarians", "do": "hold"}, "not under your command"),
        ({"to": "Garrison", "do": "hold"}, "unknown force of yours 'Garrison'"),
        ({"do": "hold"}, "say whom the order is `to`"),
        ({"to": "Horse", "do": "dance"}, "^do: .*dance"),
        ({"to": "Horse", "do": "march"}, "^target: `march` needs a `target`"),
        ({"to": "Horse", "do": "bombard", "target": "Mill"}, "needs guns"),
        ({"to": "Horse", "do": "march", "target": "Mil"}, "did you mean 'Mill'"),
        ({"to": "Horse", "do": "march", "target": (float("nan"), 0)}, "a position is"),
        ({"to": "Horse", "do": "march", "target": (1e7, 0)}, "more than 300 km away"),
        ({"to": "Horse", "do": "hold", "start": "soon"}, "^start: expected a time"),
        ({"to": "Horse", "do": "hold", "sent": "06:05"}, "from now, 06:10"),
        ({"to": "Horse", "do": "hold", "lost": True}, "unknown key 'lost'"),
        ({"to": "Horse", "do": "hold", "then": "run"}, "`then` is a mapping"),
        ({"to": "Horse", "do": "hold", "when": {"holds": "Farm"}}, "must name an objective"),
        ({"draft": "sumons"}, "did you mean 'summons'"),
    ],
)
def test_a_bad_order_gets_its_cause_and_changes_nothing(game, tmp_path, order, cause):
    game.advance()
    game.save(tmp_path / "before.yaml")
    with pytest.raises(battlesim.InputError, match=cause):
        game.order("Ney", **order)
    game.save(tmp_path / "after.yaml")
    assert (tmp_path / "after.yaml").read_bytes() == (tmp_path / "before.yaml").read_bytes()


@pytest.mark.parametrize(
    "keys", [{"target": "NAME"}, {"after": "NAME"}, {"to": "NAME"}, {"when": {"shaken": "NAME"}}]
)
def test_a_refusal_never_tells_whether_an_unseen_enemy_exists(mill, keys):
    causes = set()
    for scenario in (mill, mill.with_changes({"forces.Lurkers": None})):
        game = battlesim.play(scenario, 1, "Ney")
        for name in ("Lurkers", "Lurker"):
            named = eval(repr(keys).replace("NAME", name))
            with pytest.raises(battlesim.InputError) as refused:
                game.order("Ney", **{"to": "Horse", "do": "advance", "target": "Mill", **named})
            causes.add(str(refused.value).replace(repr(name), "NAME", 1))
    assert len(causes) == 1
    assert "Lurk" not in causes.pop()


def test_what_is_taken_back_leaves_no_trace(mill, game):
    def begun(game):
        game.order("Ney", to="Foy", do="advance", target="Mill")
        game.advance(minutes=40)
        return game

    begun(game).order("Ney", draft="summons")
    game.move("Ney", "Camp")
    game.advance(minutes=60)
    for _ in range(3):
        game.take_back()
    assert (game.time, "summons" in game.drafts("Ney")) == ("06:40", True)
    other = begun(battlesim.play(mill, 1, "Ney"))
    assert game.dispatches("Ney") == other.dispatches("Ney")
    assert game.finish() == other.finish()


def test_an_order_can_be_torn_up_until_its_hour_has_passed(game):
    now, later = (game.order("Ney", to="Horse", do="hold", sent=t) for t in (0, "07:00"))
    game.advance()
    game.cancel("Ney", later)
    with pytest.raises(battlesim.InputError, match="has left your hands"):
        game.cancel("Ney", now)
    assert [order.order for order in written(game.finish(), "Ney")] == [now]
    with pytest.raises(battlesim.InputError, match="the battle is over"):
        game.order("Ney", to="Horse", do="hold")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, r"say whom you take: Kray \(red\), Ney \(blue\)"),
        ({"commands": "Nay"}, "did you mean 'Ney'"),
        ({"commands": "First"}, "is a unit, not a headquarters; its own is 'Foy'"),
        ({"commands": "Ney", "from_time": "05:00"}, "cannot begin at 05:00: the battle starts"),
        ({"commands": "Ney", "from_time": "09:00"}, "cannot begin at 09:00: the battle ends"),
        ({"commands": "Ney", "seed": 1.5}, "a seed is a whole number"),
    ],
)
def test_a_game_that_cannot_begin_says_why(mill, arguments, cause):
    with pytest.raises(battlesim.InputError, match=cause):
        battlesim.play(mill, **arguments)


@pytest.mark.parametrize("minutes", [-1, 0.5, "ten", float("nan")])
def test_the_clock_goes_forward_by_whole_minutes(game, minutes):
    with pytest.raises(battlesim.InputError, match="whole minutes"):
        game.advance(minutes=minutes)


def test_he_may_send_troops_to_a_place_that_a_force_is_called_after(mill):
    garrison = {"parent": "Ney", "arm": "infantry", "men": 500, "at": [-2000, 900]}
    game = battlesim.play(mill.with_changes({"forces.Inn": garrison}), 1, "Ney")
    names = [game.order("Ney", to="Horse", do=do, target="Inn") for do in ("march", "support")]
    march, support = (order.task.target for order in game.setup.orders if order.name in names)
    assert (march.at, support) == ((-7000, -4000), "Inn")


def test_a_change_of_front_is_told_with_the_way_to_face():
    words = Words(None, 0, [])
    assert words.task(Task("hold", facing=(1.0, 0.0))) == "hold facing east"
    assert words.task(Task("hold")) == "hold"
