"""With objectives and no orders, a commander plans and fights his own battle."""

from collections import Counter
from dataclasses import replace
from itertools import combinations
from math import dist

import pytest

from battlesim.core.measures import HOUR
from battlesim.core.setup import Arrival, Objective
from battlesim.scenario import library
from tests.doctrine.fields import against_one_body
from tests.doctrine.staffs import (
    FARM,
    assault_on_the_farm,
    battle,
    blue,
    decisions,
    farm,
    general,
    orders_to,
    red,
    story,
    under,
    where,
)
from tests.support import advance, fight, ground, order, records


def an_army(doctrine):
    """Three corps of three divisions of three brigades."""
    forces = [general((0, -9000), doctrine)]
    for c in range(3):
        x, y = (c - 1) * 2500, -7000 - 1000 * (c == 1)
        forces.append(general((x, y - 600), doctrine, f"C{c}", parent="blue HQ"))
        for d in range(3):
            name, at = f"C{c}D{d}", (x + (d - 1) * 800, y - 300 * (d == 1))
            forces.append(general((at[0], at[1] - 200), doctrine, name, parent=f"C{c}"))
            for b in range(3):
                forces.append(blue(f"{name}B{b}", (at[0] + (b - 1) * 260, at[1]), parent=name))
    return forces


@pytest.mark.parametrize("doctrine", ["scripted", "balanced"])
def test_an_order_to_an_army_puts_its_brigades_side_by_side_with_reserves(doctrine):
    result = story(an_army(doctrine), [order("blue HQ", "hold", FARM)], turns=36)
    places = [where(result, name) for name in result.units if name != "Rearguard"]
    front = [x for x, y in places if y > -300]
    assert min(dist(one, other) for one, other in combinations(places, 2)) >= 100
    assert 6 <= len(front) <= 12
    assert max(front) - min(front) > 1500
    assert max(y for _, y in places) < 600
    assert min(y for _, y in places) > -3000
    for level in ("blue HQ", "C0", "C0D0"):
        assert "reserve" in {r.do for r in records(result, "order_written", sender=level)}


def test_an_army_three_levels_deep_takes_a_held_objective_with_few_orders():
    result = story([*an_army("balanced"), red("R", FARM)], turns=48, **farm("red"))
    assert result.objectives == {"Farm": "blue"}
    assert max(Counter(r.to for r in records(result, "order_written")).values()) <= 8


@pytest.mark.parametrize("rules", library.rulebooks())
def test_a_division_attacks_under_every_rulebook_without_a_storm_of_orders(rules):
    result = fight(assault_on_the_farm(), rules=rules)
    assert result.sides["red"].casualties > 500 or result.objectives == {"Farm": "blue"}
    assert max(Counter(decision.to for decision in decisions(result)).values()) <= 8


def test_the_three_doctrines_attack_differently():
    orders = {
        name: [
            d.do for d in decisions(fight(assault_on_the_farm(name), rules="division-commander"))
        ]
        for name in ("balanced", "aggressive")
    }
    assert orders["balanced"][0] == "screen"
    assert orders["aggressive"][0] == "advance"
    assert "screen" not in orders["aggressive"]


def an_even_match(doctrine="balanced"):
    forces = [general((0, -2500), doctrine), blue("A", (-200, -2000)), blue("B", (200, -2000))]
    return battle([*forces, red("R0", FARM), red("R1", (300, 0))], turns=24, **farm("red"))


def test_at_even_odds_the_cautious_wait_until_time_is_short():
    made = an_even_match()
    attacks = {}
    for doctrine in ("balanced", "cautious"):
        result = fight(under(doctrine, made))
        attacks[doctrine] = min(d.t for d in decisions(result) if d.do in ("screen", "advance"))
    assert attacks == {"balanced": 0, "cautious": made.duration - HOUR}


def test_a_defender_who_is_well_placed_writes_nothing():
    forces = [general(), blue("A", FARM), blue("B", (300, 0)), blue("C", (0, -600))]
    assert not decisions(story(forces, **farm("blue")))


def test_a_defender_garrisons_his_objective_and_keeps_a_reserve():
    forces = [general((0, -3300)), *(blue(f"B{n}", (n * 300, -3000)) for n in range(4))]
    result = story(forces, **farm("blue"))
    away = sorted(dist(where(result, f"B{n}"), FARM) for n in range(4))
    assert away[0] < 100
    assert away[2] < 400 < away[3] < 800


def test_several_objectives_are_all_taken():
    objectives = tuple(Objective(f"O{n}", (n * 2500 - 2500, 0)) for n in range(3))
    forces = [general((0, -2500)), *(blue(f"B{n}", (n * 300, -2000)) for n in range(4))]
    result = story(forces, turns=36, objectives=objectives)
    assert set(result.objectives.values()) == {"blue"}


def test_a_late_division_is_brought_into_the_battle():
    forces = [
        general((0, -2500)),
        blue("Picket", (0, -2000), men=500),
        general((0, -4300), name="Late", parent="blue HQ", arrives=Arrival(2 * HOUR)),
        *(blue(f"L{n}", (n * 300, -4000), parent="Late") for n in range(3)),
        red("R", FARM, men=1500),
    ]
    result = story(forces, turns=48, **farm("red"))
    assert not records(result, "fire", target="Picket", weapon="small_arms", t=HOUR)
    assert 2 * HOUR <= orders_to(result, "Late")[0].t < 3 * HOUR
    assert result.objectives == {"Farm": "blue"}


def test_allies_attack_together_an_enemy_who_is_too_strong_for_either():
    def attacks_early(*allies):
        forces = [general((-600, -2300)), blue("A", (-600, -2000), men=2400), *allies]
        result = story([*forces, red("R0", FARM), red("R1", (0, 200))], turns=24, **farm("red"))
        return any(d.do == "screen" and d.t < 2 * HOUR for d in decisions(result, to="A"))

    assert not attacks_early()
    assert attacks_early(general((600, -2300), name="Ally"), blue("B", (600, -2000), parent="Ally"))


RIVER = ("river", "LINESTRING (-20000 -1000, 20000 -1000)")


def test_he_crosses_a_river_by_its_bridge():
    forces = [general((0, -3000)), blue("A", (0, -2500)), blue("B", (300, -2500))]
    bridged = ground(RIVER, ("bridge", "POINT (1500 -1000)", "Bridge"))
    result = story([*forces, red("R", FARM, men=800)], turns=48, map=bridged, **farm("red"))
    assert result.objectives == {"Farm": "blue"}


def test_he_bridges_a_river_that_has_no_crossing():
    forces = [
        general((0, -3000)),
        blue("A", (0, -2500)),
        blue("Sappers", (300, -2500), "engineers", 300),
    ]
    result = story(forces, turns=36, map=ground(RIVER), **farm())
    assert decisions(result, "the river bars the way", to="Sappers")
    assert result.objectives == {"Farm": "blue"}


def test_an_attack_stops_at_nightfall_and_is_renewed_at_dawn():
    forces = [general((0, -2500)), blue("A", (-200, -2000)), blue("B", (200, -2000))]
    made = battle([*forces, red("R", FARM, men=3000)], turns=120, **farm("red"))
    result = fight(replace(made, start=17 * HOUR, daylight=(6 * HOUR, 17 * HOUR)))
    assert decisions(result, "night has fallen")
    assert not [r for r in records(result, "fire") if 3 * HOUR < r.t < 12 * HOUR]
    assert [d for d in decisions(result, "take Farm") if 12 * HOUR < d.t < 14 * HOUR]


def test_an_enemy_whom_nobody_has_seen_or_heard_changes_no_decision():
    hidden = ground(
        ("woods", "POLYGON ((2500 -3000, 4500 -3000, 4500 -1000, 2500 -1000, 2500 -3000))")
    )
    made = replace(assault_on_the_farm(), map=hidden)

    def with_a_corps_at(at):
        lurking = red("Lurking", at, men=9000)
        return decisions(fight(replace(made, forces=(*made.forces, lurking)), seed=3))

    alone = decisions(fight(made, seed=3))
    assert len(alone) > 5
    assert with_a_corps_at((3500, -2000)) == alone
    assert with_a_corps_at((700, 500)) != alone


def test_with_no_objective_he_seeks_out_a_weaker_enemy_but_not_beside_written_orders():
    forces = [general((0, -2500)), blue("A", (0, -2000)), blue("B", (300, -2000)), red("R", FARM)]
    assert decisions(story(forces, turns=3))
    assert not decisions(story(forces, [advance("A", (-900, -2000))], turns=2))


@pytest.mark.parametrize("rules", library.rulebooks())
def test_his_foot_skirmish_only_under_rules_that_give_them_the_range(rules):
    orders = {d.do for d in decisions(fight(assault_on_the_farm(), rules=rules))}
    assert ("screen" in orders) == (rules in ("corsican-ogre", "division-commander"))


def test_where_foot_cannot_skirmish_the_guns_prepare_the_assault():
    orders = [d.do for d in decisions(fight(assault_on_the_farm(), rules="reaction-points"))]
    assert orders.index("bombard") < orders.index("advance")


def test_he_goes_to_an_empty_objective_formed():
    result = story([general((0, -2500)), blue("A", (0, -2000)), blue("B", (300, -2000))], **farm())
    assert "open_order" not in {move.formation for move in records(result, "move")}
    assert result.objectives == {"Farm": "blue"}


def test_he_defends_an_objective_that_is_his_however_strong_the_enemy():
    forces = [general(), blue("A", (0, -420)), red("Host", (0, 450), men=9000)]
    assert [d.reason for d in decisions(story(forces, turns=1, **farm("blue")))] == [
        "to defend Farm"
    ]


def test_where_foot_cannot_skirmish_reserves_are_not_fed_to_a_checked_approach():
    for seed in range(3):
        made = against_one_body("plain", "every unit")
        result = fight(made, rules="reaction-points", seed=seed)
        ours = [r.t for r in records(result, "objective", side="blue")]
        assert all(ours and d.t >= ours[0] for d in decisions(result, "the need is greatest"))
        assert decisions(result, "to 1 against")


def test_guns_are_not_sent_for_an_objective_without_an_escort():
    forces = [
        general((0, -6000)),
        blue("Foot", (500, -5500)),
        blue("Guns", (0, -5500), "foot_artillery", 240, guns=12),
        red("R", FARM),
    ]
    later = order("Foot", "march", FARM, start=5 * HOUR)
    result = story(forces, [later], turns=24, **farm())
    assert where(result, "Guns") == (0, -5500)
