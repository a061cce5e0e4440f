"""How long a commander leaves things to run before he looks again. All of it is ours."""

from math import dist

from battlesim.core.measures import HOUR, MINUTE, TURN
from battlesim.core.protocols.picture import Rest
from battlesim.doctrine.attack.cannonade import may_cannonade
from battlesim.doctrine.defence.flanks import MINDS_METRES
from battlesim.doctrine.situation import AT_HAND, Situation

_WATCHFUL_METRES = 3000.0
_WARNING_METRES = 2000.0  # An enemy who comes this near his troops is news.
_LONGEST = 3 * HOUR
_A_QUIET_LOOK = 20 * MINUTE
_IN_A_FIGHT = 40 * MINUTE
_A_GREAT_ARMY = 20  # Units. Its orders take an hour to tell, so its chief looks less often.
_SETTLED_LOOKS = 3  # After so many that call for no order, he leaves more to news.
_POSTS = frozenset({"hold", "reserve"})
_TO_THE_GUNS = _ON_GUARD = 30 * MINUTE


def rest_after(situation: Situation, quiet_looks: int, is_committed: bool) -> Rest:
    """A chief keeps watch. A general looks less often while he has nothing to order,
    and one whose troops are all committed waits to hear that some are done."""
    picture, bodies, now = situation.picture, situation.bodies, situation.now
    if not bodies or is_committed:
        # No word will tell him that a whole command is at its post, or a unit that has more to do.
        awaits_posts = any(
            b.task and b.task.do in _POSTS and (b.is_command or b.task.then) for b in bodies
        )
        wait = _ON_GUARD if awaits_posts else HOUR if picture.is_top else 2 * HOUR
        return Rest(now + wait, "done")
    nearest = min(map(situation.nearest_enemy, bodies))
    if picture.is_top:
        if nearest <= _WATCHFUL_METRES or not quiet_looks:
            wait = max(situation.patience, _A_QUIET_LOOK) if quiet_looks > 1 else situation.patience
            if sum(len(body.parts) for body in bodies) > _A_GREAT_ARMY:
                wait = max(wait, _IN_A_FIGHT if quiet_looks else _A_QUIET_LOOK)
            return Rest(now + wait, "fighting")
        # An enemy whom he has already seen is no news, so he looks again before that one is near.
        spare = (nearest - _WATCHFUL_METRES) / max(picture.pace, 1.0) * TURN
        return Rest(now + round(max(situation.patience, min(HOUR, spare))), "sighting")
    if may_cannonade(situation):
        return Rest(now + situation.patience, "sighting")  # He must halt his foot in good time.
    wait = situation.patience * 2 ** min(quiet_looks, 4)
    if nearest <= AT_HAND and any(body.engaged for body in bodies):
        longest = _IN_A_FIGHT if quiet_looks < _SETTLED_LOOKS else HOUR
        return Rest(now + min(wait, max(longest, situation.patience)), "fighting")
    watch = HOUR if quiet_looks < _SETTLED_LOOKS else 2 * HOUR
    if nearest > AT_HAND:
        wait = watch if nearest <= _WATCHFUL_METRES else _LONGEST
    else:
        wait = min(wait, watch)
    may_march = picture.gunfire and picture.leader in situation.temper.bold_leaders
    if (
        may_march or (picture.is_a_newcomer and picture.mission is None)
    ) and nearest > _WATCHFUL_METRES:
        wait = min(wait, _TO_THE_GUNS)
    guards_flanks = picture.has_main_body and picture.hold == "written"
    if guards_flanks and picture.mission and picture.mission.do in ("hold", "march", "withdraw"):
        wait = min(wait, _ON_GUARD)  # It is for him to form a front, so he keeps watch.
    steps = picture.mission.steps() if picture.mission else ()
    hours = (hour for step in steps for hour in (step.start, step.until) if hour and hour > now)
    reach = max(dist(at, picture.at) for body in bodies for at in body.parts or [body.at])
    warning = MINDS_METRES if guards_flanks else _WARNING_METRES
    return Rest(min([now + wait, *hours]), "sighting", reach + warning)
