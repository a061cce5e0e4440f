"""Combat by cohesion: our own system, in rates at the speed of history.

`state` holds each unit's cohesion. `fire` and `assault` drain it, `nerve` turns it into statuses,
`flight` follows those who run, and `collapse` says when a whole command gives way.
"""

from battlesim.rules.combat.cohesion.system import Cohesion

__all__ = ["Cohesion"]
