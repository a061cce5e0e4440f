"""How long attackers have stood before the enemy."""

import pytest

from battlesim.core.units import Intent
from battlesim.rules.combat.waiting import Waits
from tests.support import table, unit


@pytest.mark.parametrize("between", [Intent("hold"), Intent("advance", (0, 0), done=True)])
def test_a_wait_does_not_outlast_its_attack(between):
    battle = table([unit("A", "blue", (0, 0)), unit("B", "red", (0, 300))])
    battle.play_until(0)
    attacker, waits = battle.armies.units["A"], Waits(battle.field, lambda _: 400)
    attack, counts = Intent("advance", (0, 300)), []
    for intent in (attack, attack, between, attack):
        attacker.intent = intent
        waits.count_turn()
        counts.append(waits[attacker])
    assert counts == [1, 2, 0, 1]
