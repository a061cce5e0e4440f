"""What a commander does about the enemy, one behaviour a story."""

from dataclasses import replace
from math import dist

import pytest

from battlesim.core.measures import HOUR, TURN
from battlesim.core.orders import Place, Task
from battlesim.core.setup import Objective, Side, Staff
from battlesim.doctrine.desk import Desk
from battlesim.doctrine.situation import Situation
from battlesim.doctrine.withdrawal import Plight, keep_help_in_hand
from tests.doctrine.staffs import (
    FARM,
    VILLAGE,
    battle,
    blue,
    decisions,
    division,
    farm,
    fighters,
    first_step,
    fought,
    general,
    mind,
    pictures,
    red,
    row,
    sent_to,
    story,
    temper,
    trail,
    where,
)
from tests.doctrine.stories import a_battery_before_horse, a_rout, outnumbered, two_posts_attacked
from tests.support import advance, ground, headquarters, order, records

# Reserves


def test_the_reserve_goes_where_the_need_is_greatest():
    result = fought(two_posts_attacked())
    assert "Right" in decisions(result, to="Reserve")[0].reason
    assert where(result, "Reserve")[0] > 300


def test_no_reserve_is_spent_on_a_weak_attack():
    forces = [general(), blue("Line", FARM), blue("Reserve", (0, -1300))]
    forces.append(red("Few", (0, 380), men=500))
    result = story(forces, [order("Line", "hold")], turns=4, **farm("blue"))
    assert records(result, "fire", unit="Line")
    assert not decisions(result, to="Reserve")


@pytest.mark.parametrize(("men", "helped"), [(250, False), (2000, True)])
def test_no_division_is_spent_on_a_skirmish(men, helped):
    forces = [general(), blue("Post", FARM, men=men), *division("Main", (1500, -1800), 3)]
    forces.append(red("R", (0, 500), men=2 * men))
    result = story(forces, [order("Post", "hold")], turns=1, **farm("blue"))
    assert bool(decisions(result, to="Main")) == helped


def test_a_reserve_division_seconds_the_front_and_does_not_cross_to_the_enemy():
    forces = [general((0, -900)), *division("Front", FARM), *division("Reserve", (900, -1500))]
    forces += row("R", (0, 450), 4, red)
    result = story(forces, [order("Front", "hold")], turns=14, **farm("blue"))
    first, *_ = records(result, "order_written", to="Reserve")
    assert (first.do, first.target) == ("support", "Front")
    reached = {m.unit: m.y for m in records(result, "move") if m.unit.startswith("Reserve")}
    assert -600 < max(reached.values()) < 300


def test_no_reserve_is_sent_to_a_fight_that_a_river_keeps_it_from():
    river = ("river", "LINESTRING (-30000 -300, 30000 -300)")
    made = replace(two_posts_attacked(), map=ground(river, ("bridge", "POINT (12000 -300)")))
    assert not decisions(fought(made), to="Reserve")


def test_a_reserve_meets_an_enemy_who_comes_round_the_flank():
    forces = [general((0, -500)), *row("Line", FARM, 2), blue("Reserve", (-100, -800))]
    forces += [*row("Front", (0, 1500), 2, red), red("Turning", (2600, -100), men=8000)]
    orders = [order("Line 0", "hold"), order("Line 1", "hold"), advance("Turning", FARM)]
    result = story(forces, orders, turns=9, **farm("blue"))
    assert 1 <= len(decisions(result, to="Reserve")) <= 3
    assert max(x for x, _ in trail(result, "Reserve")) > 0
    assert "Reserve" in fighters(result)


def test_idle_batteries_are_brought_up_to_the_threatened_line_and_no_farther():
    forces = [general(), *row("Line", FARM, 2), *row("R", (0, 550), 2, red)]
    forces += row("Guns", (0, -2500), 2, arm="foot_artillery", men=120, guns=8)
    orders = [order("Line 0", "hold"), order("Line 1", "hold")]
    result = story(forces, orders, turns=9, **farm("blue"))
    for name in ("Guns 0", "Guns 1"):
        assert records(result, "fire", unit=name)
        assert max(y for _, y in trail(result, name)) < 150


def test_an_attacker_who_is_spent_is_counter_attacked_and_a_fresh_one_is_not():
    forces = [general(), *row("B", FARM, 3), *row("R", (0, 550), 3, red)]
    fresh, *_ = pictures(battle(forces, turns=48, **farm("blue")))
    spent = replace(fresh, enemies=[enemy._replace(status="shaken") for enemy in fresh.enemies])
    assert "advance" not in {decision.task.do for decision in mind().decide(fresh)}
    sallies = [decision.task for decision in mind().decide(spent) if decision.task.do == "advance"]
    assert sallies
    assert all(task.until and task.then.do == "hold" for task in sallies)


# Horse


@pytest.mark.parametrize(("escort", "charges"), [((5000, 0), True), ((1050, 1100), False)])
def test_horse_charge_guns_that_have_no_support(escort, charges):
    result = fought(a_battery_before_horse(escort))
    assert bool(records(result, "order_written", to="Horse", target="Battery")) == charges


@pytest.mark.parametrize("walls", [False, True])
def test_horse_are_not_sent_to_charge_a_village(walls):
    forces = [general(), blue("Horse", (0, -1200), "light_cavalry", 2000)]
    forces += [blue("Foot", (900, -1200)), red("Few", FARM, men=300)]
    made = battle(forces, [order("Foot", "hold")], turns=1, map=ground(*[VILLAGE] * walls))
    assert bool(records(fought(made), "order_written", to="Horse", target="Few")) != walls


@pytest.mark.parametrize(("doctrine", "pursues"), [("balanced", True), ("cautious", False)])
def test_horse_pursue_unless_he_is_cautious(doctrine, pursues):
    made = replace(a_rout(doctrine), orders=(order("Line", "hold", sender="blue HQ"),))
    seen, *_ = pictures(replace(made, forces=a_rout().forces, **farm("blue")))
    running = replace(seen, enemies=[enemy._replace(status="routing") for enemy in seen.enemies])
    chases = [(d.to, d.task.target) for d in mind(doctrine).decide(running)]
    assert (("Horse", "Levy") in chases) == pursues


def test_short_of_a_victory_no_horse_are_sent_after_troops_who_will_never_rally():
    forces = [*a_rout().forces, red("Host", (-1500, 1000), men=3000)]
    seen, *_ = pictures(replace(a_rout(), forces=tuple(forces), **farm("blue")))

    def chased(status):
        enemies = [e._replace(status=status) if e.name == "Levy" else e for e in seen.enemies]
        return any(d.task.target == "Levy" for d in mind().decide(replace(seen, enemies=enemies)))

    assert chased("rallying")
    assert not chased("spent")


# Giving up


def test_a_hopeless_attack_of_his_own_is_broken_off():
    """The wood hides a corps, until the attack is near."""
    wood = ground(("woods", "POLYGON ((-1500 300, 1500 300, 1500 1500, -1500 1500, -1500 300))"))
    hidden = row("Hidden", (0, 900), 5, red, men=5000)
    forces = [general((0, -3300)), *row("B", (0, -3000), 2), red("R", FARM, men=1000), *hidden]
    orders = [order(each.name, "hold", (each.at[0], 150), start=HOUR // 3) for each in hidden]
    result = story(forces, orders, turns=30, map=wood, **farm("red"))
    assert attacked(result) == {"B 0", "B 1"}
    assert all(where(result, name)[1] < -1000 for name in attacked(result))
    assert not records(result, "status", status="routing")


def attacked(result):
    return {decision.to for decision in decisions(result, do="advance")}


def test_a_chief_who_is_far_outmatched_withdraws_behind_a_rearguard_and_stays_away():
    result = fought(outnumbered())
    (resolve,) = decisions(result, to="blue HQ")
    assert resolve.do == "withdraw"
    *body, rearguard = sorted(first_step(result, f"B {n}") for n in range(4))
    assert rearguard > max(body)
    assert all(where(result, f"B {n}")[1] < -2500 for n in range(4))
    assert (result.winner, result.margin) == ("red", "retreat")


def test_he_stands_for_an_objective_until_he_has_been_beaten():
    result = fought(outnumbered(**farm("blue")))
    first_loss = min(loss.t for loss in records(result, "loss"))
    assert all(decision.t > first_loss for decision in decisions(result, do="withdraw"))


def test_a_side_that_is_never_to_quit_is_not_withdrawn():
    assert not decisions(fought(outnumbered(break_point=1)), to="blue HQ")


def test_an_order_that_went_astray_is_sent_again_but_not_at_every_turn():
    careless = Staff(staff_time=0, courier_loss=1)
    forces = [headquarters("blue HQ", "blue", (0, -3500), staff=careless), blue("A", (0, -3000))]
    first, second, *_ = sent = decisions(story(forces, turns=30, **farm()), to="A")
    assert 2 * TURN <= second.t - first.t < HOUR  # As soon as the receipt is overdue.
    assert len(sent) <= 30 / 3
    assert dist(*(sent_to(story(forces, turns=30, **farm()), "A")[:2])) == 0


@pytest.mark.parametrize("help_comes", [True, False])
def test_a_worsted_chief_falls_back_to_meet_his_help_and_stands_there(help_comes):
    bridge = Objective("Bridge", (0, -6000), held_by="blue")
    host = row("Host", (0, 1200), 5, red, men=3600)
    forces = [general((0, -700)), *row("B", FARM, 4), *host, blue("Help", (0, -13_000), men=7000)]
    made = battle(
        forces,
        [order("Help", "march", bridge.at if help_comes else (0, -60_000))],
        turns=60,
        objectives=(Objective("Farm", FARM, held_by="blue"), bridge),
        sides=(Side("blue", 0.95, (Place((0, -12_000)),)), Side("red", 1)),
    )

    def worsted(picture, y):
        """His line has lost two fifths of its worth, and stands so far north."""
        bodies = [
            replace(b, worth=0.6 * b.worth, at=(b.at[0], y)) if b.name != "Help" else b
            for b in picture.subordinates
        ]
        return replace(picture, subordinates=bodies, at=(0, y - 700))

    picture = pictures(made)[2]
    own = [each for each in mind().decide(worsted(picture, 0)) if each.to == "blue HQ"]
    retreat = Task("withdraw", Place(bridge.at, "Bridge"))
    assert [each.task for each in own] == [retreat] * help_comes
    retreating = replace(picture, mission=retreat)
    assert not mind().decide(worsted(retreating, -3000))
    (stand,) = mind().decide(worsted(retreating, -5500))
    assert stand.task == Task("hold", retreat.target)

    if help_comes:  # Once there, it holds the place, and the line is to rally behind it.
        worn = worsted(retreating, 0)
        there = [replace(b, at=bridge.at) if b.name == "Help" else b for b in worn.subordinates]
        orders = mind().pass_down(replace(worn, subordinates=there), retreat)
        tasks = {each.to: each.task for each in orders}
        held, *rallied = (list(tasks[name].steps())[-1] for name in ("Help", "B 0", "B 3"))
        assert held.do == "hold"
        assert all(held.target.at[1] > task.target.at[1] + 300 for task in rallied)

    # He gives no order to fall back which he would at once countermand.
    rallying = replace(picture.subordinates[0], name="Rallied", at=bridge.at, men=90_000, worth=1)
    worn = worsted(picture, 0)
    behind = replace(worn, at=(0, -3000), subordinates=[*worn.subordinates, rallying])
    assert mind().decide(replace(behind, mission=retreat))[0].task.do == "hold"
    assert retreat not in [each.task for each in mind().decide(behind)]


def test_a_body_whose_sally_is_over_is_no_longer_taken_to_be_attacking():
    seen, *_ = pictures(battle([general(), *division("D", FARM), red("R", (0, 3000))]))
    sally = Task("advance", Place((0, 600)), until=HOUR, then=Task("hold", Place(FARM)))
    body = replace(seen.subordinates[0], task=sally, by="himself", settled=False, acknowledged=True)
    for now, is_attacking in ((HOUR - 1, True), (HOUR, False)):
        assert Situation(replace(seen, now=now), temper()).is_attacking(body) == is_attacking


def test_a_chief_who_leads_does_not_forget_an_army_that_has_dropped_out_of_sight():
    places = Objective("Farm", FARM, 3, "blue"), Objective("Inn", (0, 1900), 1, "red")
    forces = [general((0, -100)), *row("B", FARM, 6), *row("R", (0, 1900), 6, red)]
    seen, *_ = pictures(battle(forces, turns=72, objectives=places))
    picket, *rest = seen.enemies
    late = replace(seen, now=8 * HOUR, enemies=[picket._replace(seen=8 * HOUR), *rest])
    beaten = replace(late, enemies=[late.enemies[0], *(e._replace(status="fled") for e in rest)])
    assert "advance" not in {decision.task.do for decision in mind().decide(late)}
    assert "advance" in {decision.task.do for decision in mind().decide(beaten)}


def a_worsted_line(*others, holder="blue", turns=60):
    """What a chief sees, whose line at the farm has lost two fifths of its worth before a host."""
    forces = [general((0, -700)), *row("B", FARM, 4), *row("Host", (0, 1200), 5, red, men=3600)]
    objectives = Objective("Farm", FARM, held_by=holder), Objective("Bridge", (0, -5000), 0, "blue")
    sides = Side("blue", 0.95, (Place((0, -12_000)),)), Side("red", 1)
    seen, *_ = pictures(battle([*forces, *others], turns=turns, objectives=objectives, sides=sides))
    worn = [replace(b, worth=0.6 * b.worth) if b.name[0] == "B" else b for b in seen.subordinates]
    return replace(seen, subordinates=worn)


def to_himself(picture):
    return [each for each in mind().decide(picture) if each.to == "blue HQ"]


def test_help_that_has_come_early_is_fallen_back_on_as_help_that_is_yet_to_come():
    (retreat,) = to_himself(a_worsted_line(blue("Help", (0, -5000), men=7000)))
    assert retreat.task == Task("withdraw", Place((0, -5000), "Bridge"))
    assert not to_himself(a_worsted_line())


def test_an_army_does_not_retreat_because_its_outposts_are_worsted():
    assert not to_himself(a_worsted_line(blue("Main body", (0, -5000), men=30_000)))


@pytest.mark.parametrize(
    ("holder", "turns", "quits"), [("red", 5, True), ("red", 60, False), ("blue", 5, False)]
)
def test_a_worsted_chief_who_is_behind_quits_at_the_end_of_the_day(holder, turns, quits):
    picture = a_worsted_line(holder=holder, turns=turns)
    farm_held = [
        each._replace(holder=holder) if each.points else each for each in picture.objectives
    ]
    reasons = [each.reason for each in to_himself(replace(picture, objectives=farm_held))]
    assert any("the day is lost" in reason for reason in reasons) == quits


@pytest.mark.parametrize(("binding", "pursues"), [(False, True), (True, False)])
def test_a_victorious_chief_calls_posted_troops_to_the_pursuit(binding, pursues):
    forces = [general(), blue("Line", FARM), red("Levy", (0, 1000))]
    made = battle(forces, [order("Line", "hold", binding=binding)], turns=6, **farm("blue"))
    seen = pictures(made)[-1]
    running = replace(seen, enemies=[enemy._replace(status="routing") for enemy in seen.enemies])
    assert [each.to for each in mind().decide(running)] == ["Line"] * pursues


def test_those_on_whom_a_line_may_have_to_fall_back_are_kept_in_hand():
    def is_kept(picture):
        situation = Situation(picture, temper())
        desk = Desk(situation)
        keep_help_in_hand(situation, desk, Plight.of(situation))
        return not desk.is_free(next(b for b in situation.bodies if b.name == "Help"))

    picture = a_worsted_line(blue("Help", (0, -5000), men=7000))
    assert is_kept(picture)
    assert not is_kept(replace(picture, enemies=[picture.enemies[0]._replace(men=500)]))


def test_he_cannot_know_that_an_order_is_lost_before_its_receipt_is_due():
    careless = Staff(staff_time=0, courier_loss=1, courier_spread=0, courier_speed=12)
    chief = headquarters("blue HQ", "blue", (0, -15_000), staff=careless, stays_until=9 * HOUR)
    first, second, *_ = decisions(story([chief, blue("A", (0, -3000))], turns=48, **farm()), to="A")
    assert second.t - first.t >= 2 * HOUR  # 12 km there, and back.


@pytest.mark.parametrize(("hours_left", "quits"), [(2, True), (20, False)])
def test_a_beaten_army_slips_away_in_the_last_night_and_does_not_turn_back(hours_left, quits):
    picture = pictures(outnumbered(**farm("red")))[1]
    beaten = [replace(body, worth=0.3 * body.worth) for body in picture.subordinates]
    ends = picture.now + hours_left * HOUR
    lost = [each._replace(holder="red") for each in picture.objectives]
    night = replace(picture, subordinates=beaten, enemies=(), objectives=lost, dark=True, ends=ends)
    own = [each.task for each in mind().decide(night) if each.to == "blue HQ"]
    assert [task.do for task in own] == ["withdraw"] * quits
    straggler = picture.enemies[0]._replace(men=100)
    assert not any(
        mind().decide(replace(night, dark=False, mission=task, enemies=(straggler,)))
        for task in own
    )


def test_a_few_men_under_a_binding_order_do_not_keep_an_army_on_the_field():
    made = outnumbered(**farm("red"))
    picture = pictures(made)[1]
    beaten = [replace(body, worth=0.3 * body.worth) for body in picture.subordinates]

    def quits(men):
        bound = replace(beaten[0], name="Bound", men=men, hold="binding")
        decided = mind().decide(replace(picture, subordinates=[*beaten, bound]))
        return any(each.to == "blue HQ" for each in decided)

    assert quits(200)
    assert not quits(4000)


@pytest.mark.parametrize(("pursuers", "covers"), [("light_cavalry", True), ("infantry", False)])
def test_horse_do_not_ride_clear_of_foot_whom_enemy_horse_may_follow(pursuers, covers):
    forces = [general((0, -3000)), *division("Left", FARM), red("Z", (0, 1300), pursuers, 900)]
    forces += [blue("Horse", (0, -300), "light_cavalry", 900, parent="Left")]
    result = story(forces, [order("Left", "withdraw", (0, -9000), sent=600)], turns=10)
    assert where(result, "Left 0")[1] < -2000
    assert (where(result, "Horse")[1] > where(result, "Left 0")[1]) == covers
