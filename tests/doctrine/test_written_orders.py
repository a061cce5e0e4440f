"""A general among the scenario's orders: those in force, and those that are yet to come."""

from dataclasses import replace
from math import dist

import pytest

import battlesim
from battlesim.core.measures import HOUR, MINUTE
from battlesim.extend import Decision, Place, Scripted, Task
from tests.doctrine.staffs import (
    FARM,
    THINKING,
    battle,
    blue,
    decisions,
    division,
    farm,
    fighters,
    first_step,
    fought,
    general,
    led_by,
    pictures,
    red,
    row,
    sent_to,
    story,
    trail,
    where,
)
from tests.doctrine.stories import a_post_attacked, distant_guns, outnumbered, told_to_attack
from tests.support import advance, order, records

# Orders in force


@pytest.mark.parametrize(
    ("men", "binding", "overridden"),
    [(1500, False, False), (9000, False, True), (9000, True, False)],
)
def test_a_quiet_post_is_given_up_only_in_a_crisis_and_never_if_binding(men, binding, overridden):
    result = fought(a_post_attacked(men, binding=binding))
    assert bool(decisions(result, to="Idle")) == overridden


@pytest.mark.parametrize(
    ("doctrine", "binding", "marches"),
    [("balanced", False, False), ("aggressive", False, True), ("aggressive", True, False)],
)
def test_only_the_aggressive_leave_a_post_for_the_guns(doctrine, binding, marches):
    result = fought(distant_guns(doctrine, orders=[order("Wing", "hold", binding=binding)]))
    assert bool(decisions(result, to="Wing")) == marches


def test_a_binding_order_keeps_a_beaten_commander_on_the_field():
    assert decisions(fought(outnumbered()), to="blue HQ", do="withdraw")
    bound = outnumbered(orders=[order("blue HQ", "hold", binding=True)])
    assert not decisions(fought(bound), to="blue HQ")


def test_troops_are_free_again_once_a_written_march_is_over():
    forces = [general((0, -3500)), blue("A", (0, -3000))]
    result = story(forces, [order("A", "march", (0, -2000))], **farm())
    assert result.objectives == {"Farm": "blue"}


def test_a_fully_written_battle_opens_as_it_would_with_no_doctrine():
    written = battlesim.load("village-assault")
    thinking = written.with_changes(
        {f"sides.{s.name}.doctrine": "balanced" for s in written.setup.sides}
    )
    for seed in range(3):
        results = [battlesim.run(scenario, seed) for scenario in (written, thinking)]
        shot = min(fighters(results[0]).values())
        moves = [[r for r in records(x, "move") if r.t <= shot] for x in results]
        assert moves[0] == moves[1]


def test_a_chief_whose_front_is_all_written_still_has_the_use_of_the_rest():
    forces = [general((0, -2800)), *division("Line", (0, -1500), 3), *division("Guard", (0, -2500))]
    result = story(
        [*forces, *row("R", FARM, 3, red)], [advance("Line", FARM)], turns=42, **farm("red")
    )
    assert decisions(result, headquarters="blue HQ", to="Guard")
    assert {"Guard 0", "Guard 1"} & set(fighters(result))


def test_guns_are_not_sent_for_an_objective_without_an_escort():
    forces = [general((0, -6000)), blue("Foot", (500, -5500)), red("R", FARM)]
    forces.append(blue("Guns", (0, -5500), "foot_artillery", 240, guns=12))
    result = story(forces, [order("Foot", "march", FARM, start=5 * HOUR)], turns=24, **farm())
    assert max(where(result, "Guns")[1], where(result, "Foot")[1]) < -1500


# Orders that are yet to come

LATE = {
    "pending": {"sent": 3 * HOUR},
    "delayed": {"sent": 0, "delay": 3 * HOUR},
    "standing, and delayed": {"delay": 3 * HOUR},
    "lost": {"sent": 0, "lost": True},
}


@pytest.mark.parametrize("doctrine", THINKING)
@pytest.mark.parametrize("to", ["D", "D 0", "blue HQ"])
@pytest.mark.parametrize("late", LATE)
def test_nobody_forestalls_an_order_that_has_not_come(late, to, doctrine):
    forces = [general((0, -2800), doctrine), *division("D", (0, -2000), 1, doctrine)]
    if to == "blue HQ":
        forces[0] = replace(forces[0], parent="Court")
        forces.append(general((0, -3500), doctrine, "Court"))
    assert story(forces, turns=17, **farm()).objectives == {"Farm": "blue"}
    result = story(forces, [advance(to, FARM, **LATE[late])], turns=17, **farm())
    assert result.objectives == {"Farm": None}
    assert not result.anticipated


def test_so_delaying_an_order_delays_what_it_asks():
    def taken(minutes):
        forces = [general((0, -2800)), *division("D", (0, -2000))]
        late = advance("D", FARM, sent=0, delay=minutes * MINUTE)
        return records(story(forces, [late], turns=30, **farm()), "objective")[0].t

    assert taken(120) - taken(0) == pytest.approx(2 * HOUR, abs=10 * MINUTE)


def test_an_unforeseen_order_holds_nobody_back():
    forces = [general((0, -2500)), blue("A", (0, -2000))]
    result = story(forces, [advance("A", FARM, sent=2 * HOUR, unforeseen=True)], **farm())
    assert first_step(result, "A") < HOUR


def a_threat(*orders):
    """The Line is attacked by twice its number, with the Reserve at hand."""
    forces = [general(), blue("Line", FARM), blue("Reserve", (300, -1000), men=3000)]
    forces.append(red("Attacker", (0, 1200), men=4500))
    return battle(
        forces,
        [order("Line", "hold"), advance("Attacker", FARM), *orders],
        turns=30,
        **farm("blue"),
    )


@pytest.mark.parametrize("to", ["Reserve", "blue HQ"])
def test_a_pending_order_freezes_nobody(to):
    away = order(to, "march", (9000, -1000), sent=3 * HOUR)
    result = fought(a_threat(away))
    assert max(fighters(fought(a_threat()))["Reserve"], fighters(result)["Reserve"]) < 3 * HOUR
    assert decisions(result, to="Reserve")[0].t < 2 * HOUR
    assert records(result, "order_settled", order=away.name, fate="obeyed")


def test_unless_it_is_binding():
    away = order("Reserve", "march", (9000, -1000), sent=3 * HOUR, binding=True)
    assert not decisions(fought(a_threat(away)), to="Reserve")


@pytest.mark.parametrize(("hour", "goes"), [(2, False), (6, True)])
def test_troops_who_await_an_order_go_on_other_errands_if_there_is_time(hour, goes):
    forces = [general((0, -2500)), blue("A", (0, -2000))]
    later = order("A", "hold", (3000, -2000), sent=hour * HOUR)
    result = story(forces, [later], turns=6 * hour + 15, **farm())
    assert (result.objectives == {"Farm": "blue"}) == bool(decisions(result)) == goes
    assert where(result, "A") == pytest.approx((3000, -2000))


def test_a_march_that_is_sent_later_never_ends_sooner():
    def arrives(minutes):
        forces = [general((0, -4500)), blue("A", (0, -4000))]
        later = order("A", "march", (0, 4500), sent=minutes * MINUTE)
        return records(story(forces, [later], turns=60, **farm()), "move", unit="A")[-1].t

    early, late = arrives(120), arrives(240)
    assert late - early == pytest.approx(2 * HOUR, abs=10 * MINUTE)


def a_guard_that_waits(*orders, in_a_corps=False, brigades=3):
    """The Line attacks the farm. The Guard, with its guns, is far in rear."""
    forces = [general((0, -2000)), *division("Line", (0, -1300), brigades), *row("R", FARM, 4, red)]
    if in_a_corps:
        forces.append(general((0, -4000), name="Corps", parent="blue HQ"))
    forces += division("Guard", (0, -3800), parent="Corps" if in_a_corps else "blue HQ")
    forces.append(blue("Guns", (700, -3000), "foot_artillery", 500, guns=24, parent="Guard"))
    return story(forces, [advance("Line", FARM), *orders], turns=48, **farm("red"))


def test_a_guard_that_is_to_attack_later_is_brought_up_and_lends_its_guns():
    last_blow = advance("Guard", FARM, sent=6 * HOUR)
    result = a_guard_that_waits(last_blow, brigades=4)  # Enough to keep the attack up.
    early = [each for each in decisions(result, headquarters="blue HQ") if each.t < 6 * HOUR]
    given = {(each.to.split()[0], each.do) for each in early if each.to.startswith("G")}
    assert given == {("Guard", "reserve"), ("Guns", "bombard"), ("Guns", "reserve")}
    assert records(result, "fire", unit="Guns")[0].t < 4 * HOUR
    assert all(t > 6 * HOUR for name, t in fighters(result).items() if name.startswith("Guard"))
    assert not result.anticipated


def test_the_later_its_attack_is_sent_the_later_it_goes_in():
    def goes_in(minutes):
        result = a_guard_that_waits(advance("Guard", FARM, sent=minutes * MINUTE))
        moves = records(result, "move", unit="Guard 0")
        return next(move.t for move in moves if dist((move.x, move.y), FARM) < 1200)

    hours = [goes_in(minutes) for minutes in range(60, 301, 40)]
    assert hours == sorted(hours)
    assert hours[-1] - hours[0] > 2 * HOUR


@pytest.mark.parametrize(
    "late",
    [
        advance("Guard", "R 1", sent=6 * HOUR),
        order("Guard", "support", "Line", sent=6 * HOUR),
        advance("Guns", FARM, sent=6 * HOUR),
        order("Guns", "bombard", "R 2", sent=6 * HOUR),
    ],
    ids=lambda late: f"{late.to} {late.task.do}",
)
def test_no_order_is_forestalled_for_naming_a_force_or_being_to_a_battery(late):
    result = a_guard_that_waits(late)
    assert not result.anticipated
    early = [d for d in decisions(result) if d.to.startswith(late.to) and d.t < 6 * HOUR]
    assert all(each.do == "reserve" or "threaten" in each.reason for each in early)


@pytest.mark.parametrize("in_a_corps", [False, True])
def test_lent_guns_go_back_to_their_command_when_the_attack_has_failed(in_a_corps):
    result = a_guard_that_waits(advance("Guard", "R 1", sent=6 * HOUR), in_a_corps=in_a_corps)
    lent, recalled, *_ = decisions(result, headquarters="blue HQ", to="Guns")
    assert (lent.do, recalled.do) == ("bombard", "reserve")
    checks = [each.t for each in records(result, "status") if each.unit.startswith("Line")]
    assert lent.t < min(checks) < recalled.t
    rows = [move.y for move in records(result, "move", unit="Guns") if move.t < 6 * HOUR]
    assert rows[-1] < max(rows) - 1000


def test_a_command_that_has_lent_its_guns_still_obeys_its_order():
    result = a_guard_that_waits(order("Guard", "reserve", (6000, -3800), sent=210 * MINUTE))
    assert decisions(result, to="Guns", do="bombard")
    assert max(x for x, _ in trail(result, "Guard 0")) > 5000


def test_a_chief_has_the_use_of_all_of_a_corps_that_has_ended_a_written_march():
    forces = [general((0, -4500)), general((0, -5200), name="Corps", parent="blue HQ")]
    forces += [*division("D", (-500, -5000), parent="Corps"), *row("R", FARM, 2, red)]
    forces += division("E", (500, -5000), parent="Corps")
    result = story(forces, [order("Corps", "march", (0, -4000))], turns=48, **farm("red"))
    assert {"D", "E"} <= {decision.to for decision in decisions(result, headquarters="blue HQ")}
    assert result.objectives == {"Farm": "blue"}


@pytest.mark.parametrize("written", [{"do": "bombard"}, {"do": "advance", "binding": True}])
def test_its_guns_are_not_lent_if_that_is_the_order_to_come_or_it_is_binding(written):
    result = a_guard_that_waits(order("Guard", target=FARM, sent=6 * HOUR, **written))
    assert all(each.t > 6 * HOUR for each in decisions(result, to="Guns", do="bombard"))


def test_a_march_stays_over_though_its_general_then_finds_his_brigades_work():
    is_over = {}

    class Busy(Scripted):
        def decide(self, picture):
            if picture.is_top:
                is_over[picture.now] = picture.subordinates[0].settled
            elif picture.now == 2 * HOUR:
                yield from (Decision(f"D {n}", Task("hold", Place((n, 1300)))) for n in (0, 1))

    forces = [general((0, -300)), *division("D", (0, -900))]
    result = led_by(Busy, battle(forces, [order("D", "march", FARM)], turns=20))
    assert where(result, "D 0")[1] > 1000
    assert not is_over[min(is_over)]
    assert all(is_over[now] for now in is_over if now >= 2 * HOUR)


def test_a_commander_who_awaits_an_order_retakes_his_own_ground():
    forces = [general((0, -1500)), blue("Near", (0, -1300)), blue("Far", (900, -1900))]
    later = advance("blue HQ", (0, 9000), sent=9 * HOUR)
    result = story([*forces, red("Raiders", FARM, men=800)], [later], **farm("blue"))
    assert [held.side for held in records(result, "objective")] == ["blue", "red", "blue"]


def test_a_division_does_not_march_to_the_guns_while_its_corps_awaits_an_order():
    later = order("blue HQ", "hold", sent=9 * HOUR)
    assert not decisions(fought(distant_guns(orders=[later])))


@pytest.mark.parametrize("delay", [HOUR, 4 * HOUR])
def test_a_bold_general_waits_for_an_order_that_is_on_the_road(delay):
    late = order("Wing", "march", (9000, -3000), sent=0, delay=delay)
    result = fought(replace(distant_guns(orders=[late]), duration=delay + 3 * HOUR))
    assert records(result, "order_settled", order=late.name, fate="obeyed")
    assert all(decision.t > result.arrivals[late.name] for decision in decisions(result, to="Wing"))


def test_a_general_knows_that_an_order_over_his_head_is_on_the_road():
    forces = [general((0, -30_000), "scripted"), *division("Division", (0, -2000), brigades=1)]
    direct = order("Division 0", "march", (5000, -2000), sender="blue HQ", sent=0)
    seen = pictures(battle(forces, [direct], turns=24), "Division")
    awaited = {picture.now: picture.subordinates[0].awaited for picture in seen}
    assert [each.task for each in awaited[2 * HOUR]] == [direct.task]
    assert not awaited[max(awaited)]


def test_a_command_that_awaits_a_binding_order_fights_the_enemy_in_front_of_it():
    recall = order("blue HQ", "march", (0, -9000), sent=9 * HOUR, binding=True)
    result = fought(a_threat(recall))
    assert decisions(result, to="Reserve")
    assert all(dist(at, FARM) < 2500 for at in sent_to(result, "Reserve"))
    assert not decisions(result, to="blue HQ")


def test_but_no_doctrine_goes_for_that_orders_target():
    class Eager(Scripted):
        def decide(self, picture):
            yield Decision("A", Task("advance", Place(FARM)))
            yield Decision("B", Task("hold", Place((900, -1500))))

    forces = [general((0, -2000)), blue("A", (0, -1500)), blue("B", (400, -1500)), red("R", FARM)]
    orders = [order("blue HQ", "hold"), advance("blue HQ", FARM, sent=9 * HOUR, binding=True)]
    assert {decision.to for decision in decisions(led_by(Eager, battle(forces, orders)))} == {"B"}


def test_a_chief_feeds_a_written_attack_only_once_it_has_been_tried():
    forces = [general((0, -2200)), blue("First", (0, -1900)), blue("Spare", (600, -2200), men=6000)]
    made = battle([*forces, red("Z", FARM, men=3000)], [advance("First", FARM)], **farm("red"))
    result = fought(made)
    fed, *_ = decisions(result, "to feed the attack", to="Spare")
    assert fed.t >= records(result, "fire", unit="First")[0].t


def test_a_withdrawal_to_an_objective_waits_for_its_hour():
    forces = [general(), *division("Left", (0, 1200))]
    result = story(forces, [order("Left", "withdraw", FARM, start=2 * HOUR)], **farm("blue"))
    assert first_step(result, "Left 0") > 2 * HOUR


@pytest.mark.parametrize(
    ("leader", "rules", "turns_it"),
    [("good", "cohesion", True), ("average", "cohesion", False), ("good", "corsican-ogre", False)],
)
def test_a_good_general_who_is_told_to_attack_sends_a_wing_round_an_open_flank(
    leader, rules, turns_it
):
    result = fought(told_to_attack(leader), rules)
    first_hours = [
        abs(move.x)
        for n in range(5)
        for move in records(result, "move", unit=f"Left {n}")
        if move.t <= 90 * MINUTE
    ]
    assert (max(first_hours) > 1300) == turns_it


def test_he_goes_straight_if_the_order_ends_at_a_set_hour():
    made = told_to_attack()
    (attack,) = made.orders
    timed = replace(attack, task=replace(attack.task, until=70 * MINUTE))
    assert "Left 2" in fighters(fought(replace(made, orders=(timed,))))
