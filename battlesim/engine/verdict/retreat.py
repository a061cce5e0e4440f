"""Under a combat system that `fights_on`: commands and armies give way, retreat, and may stand
again. The battle ends when the armies have parted. All the figures are ours."""

from collections.abc import Callable, Iterable, Sequence
from math import dist, fsum

from battlesim.core.measures import HOUR, MINUTE, Point, direction
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.outcomes import GiveWay
from battlesim.core.records import Stood
from battlesim.core.result import DRAW, EndReason
from battlesim.core.units import Unit
from battlesim.core.words import ALL_ROUND, OBEYING, ON_FIELD
from battlesim.engine.command.chain import Chain
from battlesim.engine.command.commander import Commander
from battlesim.engine.constants import HELP_METRES
from battlesim.engine.knowledge.beliefs import News
from battlesim.engine.verdict.breaks import Breaks, Verdict
from battlesim.engine.verdict.defeat import (
    RESCUERS_METRES,
    RESCUERS_SHARE,
    Defeat,
    is_near_the_enemy,
)
from battlesim.engine.verdict.strength import share_lost
from battlesim.engine.world.battlefield import Battlefield

_STANDING = OBEYING | {"absent"}
_FALLS_BACK_METRES = 1500.0  # A command goes this far at a time.
_PRESSED_METRES = 700.0
_REFORMS_AFTER = HOUR
_BEATEN_SHARE = 0.6  # Of an army's men at hand: lost, running or falling back.
_FRESH_SHARE = 0.2  # Estimate: a loser had less than this left in hand.
_STRAY_SHOTS = 0.01  # Of its men. A unit that has lost no more has not been in the fight.
_PAST_HOME_METRES = 20_000.0  # A retreat does not stop at the depot.
_REARGUARD_SHARE = 0.25  # Of the men who still obey.
_REARGUARD_STANDS = 30 * MINUTE
_RALLIES_METRES = 2500.0  # A rallying point is so far back, and no more out of the way.
_AWAITS_HELP = 5 * HOUR  # From when it gave way.
_RESCUE_WORTH = 0.7  # Of the enemy's.


class Retreats:
    """Those of one battle. `worth` is the combat system's measure of a unit as it now is."""

    def __init__(
        self, field: Battlefield, chain: Chain, breaks: Breaks, worth: Callable[[Unit], float]
    ) -> None:
        self._field = field
        self._chain = chain
        self._breaks = breaks
        self._worth = worth
        self._falling_back: dict[Commander, tuple[int, list[Unit]]] = {}
        """Since when each has been left in peace, and its units that went."""
        self._defeats: dict[str, Defeat] = {}
        self._last_defeat: tuple[str, int, Point] | None = None
        """The side that last gave way, when, and where its foremost troops then stood."""

    def check(self, collapses: Iterable[GiveWay]) -> Verdict | None:
        """After a turn in which these commands gave way. A verdict, if the battle is over."""
        for collapse in collapses:
            self._give_way(self._chain.commanders[collapse.headquarters.name], collapse.cause)
        for commander in self._breaks.commands_that_break():
            self._fall_back(commander, self._breaks.troops(commander))
        if self._defeats or any(map(self._is_in_danger, self._field.sides)):
            self._judge_armies()
        self._reform_commands()
        return self.verdict() if any(map(self._has_parted, self._defeats)) else None

    def _has_parted(self, side: str) -> bool:
        is_past_rescue = self._has_lost_a_decisive_command(side, for_good=True)
        return self._defeats[side].has_parted(is_past_rescue)

    def verdict(self) -> Verdict | None:
        """As things stand; None while both armies hold the field."""
        if not self._defeats:
            return None
        loser, defeat = next(iter(self._defeats.items()))
        if len(self._defeats) == 2:
            return Verdict(DRAW, defeat.reason, "draw", None)
        return Verdict(self._field.opponent[loser], defeat.reason, defeat.margin(), defeat.since)

    def by_the_field(self) -> Verdict | None:
        """An army that gave way, and stands again only far behind, has lost the field."""
        if self._last_defeat is None:
            return None
        side, since, at = self._last_defeat
        near = self._field.around(side, *at, _RALLIES_METRES)
        if any(u.status in OBEYING and dist(u.at, at) <= _RALLIES_METRES for u in near):
            return None
        return Verdict(self._field.opponent[side], "broken", "retreat", since)

    # Commands

    def _give_way(self, commander: Commander, cause: str) -> None:
        at_hand = set(self._breaks.strength[commander.side].at_hand())
        troops = [unit for unit in self._breaks.troops(commander) if unit in at_hand]
        never_quits = self._breaks.of_side[commander.side] >= 1 and len(troops) == len(at_hand)
        troops = _in_the_fight(troops)
        if commander.side not in self._defeats:
            troops = [unit for unit in troops if not self._is_a_garrison(unit)]
        if not never_quits and any(u.status in OBEYING and not u.retreating for u in troops):
            share = _share_beaten(troops, retreat_counts=False)
            self._breaks.record(commander.name, commander.side, share, cause)
            self._fall_back(commander, troops)

    def _is_a_garrison(self, unit: Unit) -> bool:
        """Steady foot who hold houses or works stay in them, until the whole army goes."""
        is_standing = unit.branch == "foot" and unit.status == "steady"
        is_standing = is_standing and not unit.intent.is_under_way
        before = unit.x + unit.fx * _PRESSED_METRES, unit.y + unit.fy * _PRESSED_METRES
        return is_standing and self._field.ground.cover(unit.at, before) in ALL_ROUND

    def _fall_back(self, commander: Commander, troops: Iterable[Unit]) -> None:
        going = [unit for unit in troops if unit.status in ON_FIELD and not unit.retreating]
        self._falling_back[commander] = self._field.now, going
        if commander.side in self._defeats:
            self._retreat_home(going)
        else:
            for unit in going:
                self._step_back(unit)
        commander.has_news("given way")

    def _step_back(self, unit: Unit) -> None:
        dx, dy = direction(unit.at, self._way_home(unit)[0], (-unit.fx, -unit.fy))
        post = unit.x + dx * _FALLS_BACK_METRES, unit.y + dy * _FALLS_BACK_METRES
        self._chain.brigades[unit.name].retreat(Task("withdraw", Place(post)))

    def _reform_commands(self) -> None:
        now = self._field.now
        for commander, (since, troops) in list(self._falling_back.items()):
            if commander.side in self._defeats:
                continue
            formed = (unit for unit in troops if unit.status in OBEYING)
            pressed = [unit for unit in formed if is_near_the_enemy(unit, _PRESSED_METRES)]
            for unit in pressed:
                if unit.intent.done:
                    self._step_back(unit)
            if pressed:
                self._falling_back[commander] = now, troops
            elif now - since >= _REFORMS_AFTER and not commander.quit and _can_stand(troops):
                del self._falling_back[commander]
                self._stand(commander.name, commander.side, troops)

    def _stand(
        self, force: str, side: str, troops: Iterable[Unit], by: Iterable[Unit] = ()
    ) -> None:
        self._field.record(Stood(self._field.now, force, side, tuple(unit.name for unit in by)))
        for unit in troops:
            self._chain.brigades[unit.name].stand()
        if force == side:
            self._falling_back = {
                c: going for c, going in self._falling_back.items() if c.side != side or c.quit
            }

    # Armies

    def _is_in_danger(self, side: str) -> bool:
        """A quick test: if not, it has no cause of defeat, whichever of its troops are at hand."""
        breaks = self._breaks
        strength, share = breaks.strength[side], min(breaks.of_side[side], _BEATEN_SHARE)
        beaten = fought = 0
        for unit in strength.units:
            if unit.status not in _STANDING or unit.retreating:
                beaten += unit.start_men
            else:
                beaten += unit.casualties
            if unit.casualties:
                fought += unit.start_men  # These are at hand, whoever else is.
        return (
            beaten >= share * max(fought, strength.least_men)
            or self._has_lost_a_decisive_command(side)
            or breaks.has_all_quit(side)
            or self._chain.is_any_leaving(side)
        )

    def _judge_armies(self) -> None:
        sides = self._field.sides
        at_hand = {side: self._breaks.strength[side].at_hand() for side in sides}
        for side in sorted(sides, key=lambda side: -_share_beaten(at_hand[side])):
            if side not in self._defeats:
                self._judge(side, at_hand)
            elif self._is_rescued(side, at_hand):
                by = [] if self._defeats[side].by_choice else self._defeats[side].rescuers()
                self._stand(side, side, self._defeats.pop(side).units, by)

    def _judge(self, side: str, at_hand: dict[str, list[Unit]]) -> None:
        """Have an army give way, if it has cause."""
        troops, enemy = at_hand[side], self._field.opponent[side]
        found = self._cause_of_defeat(side, troops, at_hand[enemy])
        if found is None:
            return
        reason, cause = found
        if other := self._defeats.get(enemy):
            if other.since == self._field.now and not self._is_dissolved(side):
                return  # The one that was the worse off has gone first.
            if self._is_dissolved(enemy) or self._has_lost_a_decisive_command(enemy, for_good=True):
                return
            if cause == "ordered" and other.enemy_was_leaving:
                return
            self._stand(enemy, enemy, self._defeats.pop(enemy).units)
        now, by_choice = self._field.now, cause == "ordered"
        troops = [unit for unit in troops if unit.status != "absent"]
        if cause in ("collapse", "ordered"):
            troops = _in_the_fight(troops)
        is_collapse = cause == "collapse"
        share = _share_beaten(troops, retreat_counts=False) if is_collapse else share_lost(troops)
        self._breaks.record(side, side, share, cause)
        strength, was_leaving = self._breaks.strength[side], other is not None and other.by_choice
        self._defeats[side] = Defeat(
            self._field, side, strength, reason, troops, by_choice, was_leaving
        )
        front = max(troops, key=lambda unit: dist(unit.at, self._field.home(unit)), default=None)
        self._last_defeat = None if front is None else (side, now, front.at)
        # An ordered retreat waits for its riders, but those who have given way heed none.
        going = [u for u in troops if u.status in ON_FIELD and (u.retreating or not by_choice)]
        self._retreat_home(going)

    def _standing(self, troops: Iterable[Unit]) -> float:
        return fsum(self._worth(u) for u in troops if u.status in OBEYING and not u.retreating)

    def _cause_of_defeat(
        self, side: str, troops: list[Unit], enemies: list[Unit]
    ) -> tuple[EndReason, str] | None:
        breaks = self._breaks
        if self._has_lost_a_decisive_command(side):
            return "decisive", "decisive command"
        if self._is_dissolved(side):
            return "broken", "dissolved"
        if breaks.of_side[side] >= 1:
            return None
        least = breaks.strength[side].least_men
        if share_lost(troops, least) >= breaks.of_side[side] or breaks.has_all_quit(side):
            return "broken", "losses"
        is_beaten = _share_beaten(troops, least) >= _BEATEN_SHARE and not _has_reserves(troops)
        if is_beaten and self._standing(troops) < _RESCUE_WORTH * self._standing(enemies):
            return "broken", "collapse"
        return ("broken", "ordered") if self._is_mostly_leaving(side, troops) else None

    def _is_mostly_leaving(self, side: str, troops: Sequence[Unit]) -> bool:
        if not self._chain.is_any_leaving(side):
            return False
        leaving = sum(unit.start_men for unit in troops if self._chain.is_leaving(unit))
        men = max(self._breaks.strength[side].least_men, sum(unit.start_men for unit in troops))
        return leaving > 0 and leaving >= _BEATEN_SHARE * men

    def _has_lost_a_decisive_command(self, side: str, for_good: bool = False) -> bool:
        return any(
            commander.side == side and commander.force.decisive and (commander.quit or not for_good)
            for commander in self._falling_back
        )

    def _is_dissolved(self, side: str) -> bool:
        units = self._breaks.strength[side].units
        return bool(units) and all(u.status in ("fled", "destroyed", "spent") for u in units)

    def _retreat_home(self, troops: Sequence[Unit]) -> None:
        """All set off, but for a rearguard that stays a while. Their generals see them go."""
        rearguard = self._rearguard(troops)
        for unit in troops:
            *via, goal = self._way_home(unit)
            task = Task("withdraw", Place(goal), tuple(via))
            if post := self._rallying_point(unit):
                wait = Task("hold", until=self._field.now + _AWAITS_HELP, then=task)
                task = Task("withdraw", Place(post), then=wait)
            if unit in rearguard:
                self._field.note(unit.name, "rearguard", "covers the retreat")
                task = Task("hold", until=self._field.now + _REARGUARD_STANDS, then=task)
            brigade = self._chain.brigades[unit.name]
            brigade.retreat(task)
            for general in brigade.superiors():
                general.learn(News((brigade.state(),)))

    def _rallying_point(self, unit: Unit) -> Point | None:
        """If help is on its way: an objective of its side's, well back along its way home."""
        field, home = self._field, self._field.home(unit)
        defeat = self._defeats[unit.side]
        beaten = sum(each.start_men for each in defeat.units)
        if sum(each.men for each in defeat.reserves()) < RESCUERS_SHARE * beaten:
            return None
        posts = [
            each.at
            for each in field.setup.objectives
            if field.holders[each.name] == unit.side
            and dist(each.at, home) + _RALLIES_METRES <= dist(unit.at, home)
            and dist(unit.at, each.at) + dist(each.at, home)
            <= dist(unit.at, home) + _RALLIES_METRES
        ]
        return min(posts, key=lambda at: dist(at, home), default=None)

    def _rearguard(self, troops: Sequence[Unit]) -> list[Unit]:
        """On each field, the steadiest of those who have the enemy in sight."""
        formed = [unit for unit in troops if unit.status in OBEYING]
        fit = [u for u in formed if _is_fresh(u) and u.threat]
        chosen: list[Unit] = []
        for unit in sorted(fit, key=lambda unit: -self._worth(unit) / unit.men):
            room = _REARGUARD_SHARE * _men_about(unit, formed) - _men_about(unit, chosen)
            if unit.men / 2 <= room:
                chosen.append(unit)
        return chosen

    def _way_home(self, unit: Unit) -> tuple[Point, Point]:
        home = self._field.home(unit)
        dx, dy = direction(unit.at, home, (-unit.fx, -unit.fy))
        return home, (home[0] + dx * _PAST_HOME_METRES, home[1] + dy * _PAST_HOME_METRES)

    def _is_rescued(self, side: str, at_hand: dict[str, list[Unit]]) -> bool:
        """Whether fresh troops have come up, with whom it is near a match for its pursuers."""
        defeat, troops = self._defeats[side], at_hand[side]
        if defeat.by_choice:
            if not any(map(self._chain.is_withdrawing, defeat.units)):
                return True
            if not defeat.prizes_won() or self._is_mostly_leaving(side, troops):
                return False
        rescuers = defeat.rescuers()
        if sum(unit.men for unit in rescuers) < RESCUERS_SHARE * sum(
            unit.start_men for unit in troops
        ):
            return False
        if self._has_lost_a_decisive_command(side, for_good=True):
            return False
        ours, theirs = (
            fsum(
                self._worth(unit)
                for unit in at_hand[each]
                if unit.status in OBEYING
                and any(dist(unit.at, other.at) <= RESCUERS_METRES for other in rescuers)
            )
            for each in (side, self._field.opponent[side])
        )
        bearable = share_lost(troops) < self._breaks.of_side[side]
        broken = _share_beaten(troops, retreat_counts=False) >= _BEATEN_SHARE
        return bearable and not broken and ours >= _RESCUE_WORTH * theirs


def _in_the_fight(troops: Sequence[Unit]) -> list[Unit]:
    """Fresh troops far to the rear are not carried away with a line, and it may rally on them."""
    line = [unit.at for unit in troops if unit.status in ON_FIELD and _has_fought(unit)]
    return [
        unit
        for unit in troops
        if not line
        or _has_fought(unit)
        or unit.status != "steady"
        or any(dist(unit.at, at) <= RESCUERS_METRES for at in line)
    ]


def _has_fought(unit: Unit) -> bool:
    return unit.casualties > _STRAY_SHOTS * unit.start_men


def _can_stand(troops: Iterable[Unit]) -> bool:
    return any(unit.status == "steady" for unit in troops)


def _has_reserves(troops: Sequence[Unit]) -> bool:
    steady = sum(unit.men for unit in troops if _is_fresh(unit))
    return steady >= _FRESH_SHARE * sum(unit.start_men for unit in troops)


def _share_beaten(
    units: Sequence[Unit], least_men: float = 0.0, retreat_counts: bool = True
) -> float:
    """The share of their men who no longer stand in the line."""
    men = standing = 0
    for unit in units:
        men += unit.start_men
        if unit.status in _STANDING and not (unit.retreating and retreat_counts):
            standing += unit.men + unit.stragglers
    return (men - standing) / max(men, least_men, 1)


def _men_about(unit: Unit, troops: Iterable[Unit]) -> int:
    return sum(other.men for other in troops if dist(other.at, unit.at) <= HELP_METRES)


def _is_fresh(unit: Unit) -> bool:
    return unit.status in ("steady", "absent") and unit.branch != "guns" and not unit.retreating
