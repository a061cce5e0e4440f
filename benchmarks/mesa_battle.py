"""A toy battle in Mesa, as a baseline: no terrain, sight, orders or couriers.

Two lines stand as far apart as those of `two_lines`. Each brigade walks toward the nearest enemy,
shoots when it is in range, and is gone when it has lost half its men.
"""

from math import dist

import mesa
from mesa.space import ContinuousSpace

from benchmarks.two_lines import FRONT

STEPS = 18
STRIDE, RANGE, SIGHT = 400.0, 300.0, 2000.0
MEN = 2400


class Brigade(mesa.Agent):
    """One agent."""

    def __init__(self, model: "Battle", sign: int) -> None:
        super().__init__(model)
        self.sign, self.men = sign, MEN

    def step(self) -> None:
        """Shoot, or else close."""
        space, (x, y) = self.model.space, self.pos
        foes = [other for other in space.get_neighbors(self.pos, SIGHT) if other.sign != self.sign]
        foe = min(foes, key=lambda other: dist(other.pos, self.pos), default=None)
        if foe is None:
            space.move_agent(self, (x, y - self.sign * min(STRIDE, self.sign * y)))
        elif (metres := dist(foe.pos, self.pos)) > RANGE:
            share = min(STRIDE, metres - RANGE / 2) / metres
            space.move_agent(self, (x + (foe.pos[0] - x) * share, y + (foe.pos[1] - y) * share))
        else:
            foe.men -= round(self.men * self.random.uniform(0, 0.1))
            if foe.men < MEN / 2:
                space.remove_agent(foe)
                foe.remove()


class Battle(mesa.Model):
    """Half of the brigades on each side."""

    def __init__(self, brigades: int, seed: int) -> None:
        super().__init__(seed=seed)
        self.space = ContinuousSpace(brigades * FRONT / 10, 2000, False, -1, -2000)
        for sign in (-1, 1):
            for number in range(brigades // 2):
                self.space.place_agent(Brigade(self, sign), (number * FRONT / 5, sign * 1200.0))


def fight(brigades: int, seed: int) -> int:
    """Fight until time is up or a side is gone. Returns the agents' steps."""
    battle, steps = Battle(brigades, seed), 0
    for _ in range(STEPS):
        if len({brigade.sign for brigade in battle.agents}) < 2:
            break
        steps += len(battle.agents)
        battle.agents.shuffle_do("step")
    return steps
