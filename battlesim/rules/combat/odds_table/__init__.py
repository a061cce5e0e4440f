"""A board game's combat: the ratio of strengths picks a column, shifts move it, and one die gives
step losses and retreats. Radetzky's March has such tables, but this one is ours.
"""

from battlesim.rules.combat.odds_table.system import OddsTable

__all__ = ["OddsTable"]
