"""The combat of a Napoleonic variant of Neil Thomas's Simplicity in Practice.

Every unit rolls four dice. Hits from fire may cause a disorder point, a lost close combat causes
two, and four remove the unit.
"""

from battlesim.rules.combat.disorder_points.system import DisorderPoints

__all__ = ["DisorderPoints"]
