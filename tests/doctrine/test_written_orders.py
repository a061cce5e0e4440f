"""A doctrine leaves the scenario's orders alone, up to its stated thresholds."""

import pytest

import battlesim
from battlesim.core.measures import HOUR
from tests.doctrine.staffs import FARM, battle, blue, decisions, farm, general, red, story, where
from tests.doctrine.test_reactions import a_disaster, distant_guns
from tests.support import advance, fight, order


def a_post_attacked(men, doctrine="balanced", **terms):
    forces = [
        general(doctrine=doctrine),
        blue("Post", FARM, men=1000, quality="elite"),
        blue("Idle", (1200, -500)),
        red("Attacker", (0, 390), men=men, quality="militia"),
    ]
    return battle(forces, [order("Post", "hold"), order("Idle", "hold", **terms)], turns=2)


@pytest.mark.parametrize(
    ("men", "binding", "overridden"),
    [(1200, False, False), (4000, False, True), (4000, True, False)],
)
def test_an_order_is_set_aside_only_past_the_threshold_and_never_if_binding(
    men, binding, overridden
):
    result = fight(a_post_attacked(men, binding=binding))
    assert bool(decisions(result, to="Idle")) == overridden
    assert bool(decisions(result, "whatever was written")) == overridden


@pytest.mark.parametrize(
    ("doctrine", "binding", "marches"),
    [("balanced", False, False), ("aggressive", False, True), ("aggressive", True, False)],
)
def test_only_the_aggressive_leave_a_post_for_the_guns(doctrine, binding, marches):
    result = fight(distant_guns(doctrine, orders=[order("Wing", "hold", binding=binding)]))
    assert bool(decisions(result, "has heard them")) == marches


def test_a_binding_order_keeps_a_beaten_commander_on_the_field():
    result = fight(a_disaster(orders=[order("blue HQ", "hold", binding=True)]))
    assert not decisions(result, "he is beaten")


def test_a_written_attack_is_not_called_off():
    forces = [general((0, -2000)), blue("A", (0, -1500), men=1500), red("R", FARM, men=3000)]
    assert not decisions(story(forces, [advance("A", FARM)], **farm("red")), to="A")


@pytest.mark.parametrize("to", ["A", "blue HQ"])
def test_he_does_not_forestall_an_order_that_is_yet_to_be_sent(to):
    forces = [general((0, -2500)), blue("A", (0, -2000))]
    later = order(to, "hold", (3000, -2000), sent=2 * HOUR)
    result = story(forces, [later], turns=24, **farm())
    assert not decisions(result)
    assert where(result, "A") == pytest.approx((3000, -2000))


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
        shot = min(r.t for r in results[0].records if r.kind == "fire" and r.weapon != "guns")
        moves = [[r for r in x.records if r.kind == "move" and r.t <= shot] for x in results]
        assert moves[0] == moves[1]
