"""Taking a position from its defenders: skirmishers wear down those who are most exposed for as
long as that pays, and then a mass goes in against the least supported. All of it is ours."""

from collections.abc import Sequence
from dataclasses import replace
from math import dist

from battlesim.core.measures import MINUTE, Point, direction
from battlesim.core.orders import Place, Task
from battlesim.core.picture import Decision, Sighting, Subordinate
from battlesim.doctrine.appreciation import (
    SAME_SPOT,
    Appreciation,
    bound_for,
    doing,
    middle,
    nearest,
    position_of,
    toward,
)
from battlesim.doctrine.approaches import (
    Approach,
    FiringLine,
    approaches,
    length,
    shelter,
    way_round,
)

_WORTH_THE_POWDER = 0.03  # The least share of the defenders that a spell of fire must bring down.
_FIRST_WAVE = 3


class Attack:
    """One attack, from the first skirmisher to the last assault."""

    def __init__(self, aim: Place, purpose: str) -> None:
        self._aim = aim
        self._purpose = purpose
        self._spell: tuple[int, dict[str, int]] | None = None
        """When this spell of fire began, and the men that each force then had."""
        self._stalled = False

    def next_orders(
        self, view: Appreciation, group: Sequence[Subordinate], defenders: Sequence[Sighting]
    ) -> list[Decision]:
        """What the attack needs next, if anything."""
        names = {body.name for body in group}
        spare = [body for body in view.spare() if body.name in names]
        if commands := [body for body in spare if body.is_command]:
            return self._send_command(view, commands, defenders)
        units = [b for b in group if b.branch == "foot" and not b.is_command]
        self._take_stock(view, units, defenders)
        in_hand = [
            body
            for body in units
            if view.may_order(body)
            and not body.short_of_ammunition
            and body.name not in view.garrisons
            and (doing(body) != "advance" or body.settled)
        ]
        if in_hand or not units:
            last = view.time_is_short()
            fit = [body for body in in_hand if last or view.is_fit(body)]
            overwhelming = view.total(fit) >= view.total(defenders) * view.temper.assault_odds**2
            if self._stalled or overwhelming or not view.temper.skirmish_minutes or not units:
                horse = [body for body in spare if body.branch == "horse"]
                if decisions := self._assault(view, fit + horse, defenders):
                    return decisions
        if view.temper.skirmish_minutes:
            return self._skirmish(view, [b for b in in_hand if view.is_fit(b)], defenders)
        return []

    def _send_command(
        self, view: Appreciation, commands: Sequence[Subordinate], defenders: Sequence[Sighting]
    ) -> list[Decision]:
        """A subordinate commander is told whom to attack, and left to find the way."""
        body = min(commands, key=lambda body: dist(body.at, self._aim.at))
        foe = nearest(defenders, body.at)
        sent = [b for b in view.troops if doing(b) == "advance" and view.is_busy(b)]
        if view.total(sent) >= view.total(defenders) * view.temper.assault_odds:
            return []
        target = self._aim if dist(foe.at, self._aim.at) <= view.reach else position_of(foe)
        if doing(body) == "advance" and dist(bound_for(body), target.at) <= SAME_SPOT:
            return []
        return [Decision(body.name, Task("advance", target), f"to {self._purpose}", foe.seen)]

    def _take_stock(
        self, view: Appreciation, units: Sequence[Subordinate], defenders: Sequence[Sighting]
    ) -> None:
        """After each spell of fire, judge whether it is costing the enemy more than us."""
        if self._spell is None and not any(
            view.facing(body) or (doing(body) == "screen" and view.has_had_time(body))
            for body in units
        ):
            idle = all(doing(body) != "screen" for body in units)
            self._stalled = idle and (self._stalled or view.time_is_short())
            return
        if self._spell is not None:
            since, before = self._spell
            if view.now - since < view.temper.skirmish_minutes * MINUTE:
                return
            # Those who have run are counted too.
            seen = {e.name: e.men for e in view.picture.enemies}
            standing = {e.name for e in view.enemies}
            ours = {body.name: body.men for body in view.picture.subordinates}
            given = sum(
                men - seen[name] * (name in standing)
                for name, men in before.items()
                if name in seen
            )
            taken = sum(men - ours[name] for name, men in before.items() if name in ours)
            enough = _WORTH_THE_POWDER * view.total(defenders)
            self._stalled = given < max(taken / 2, enough) or view.time_is_short()
        forces: list[Sighting | Subordinate] = [*defenders, *units]
        self._spell = view.now, {force.name: force.men for force in forces}

    def _skirmish(
        self, view: Appreciation, bodies: Sequence[Subordinate], defenders: Sequence[Sighting]
    ) -> list[Decision]:
        """Extend the firing line; and move a body whose fire does nothing, or draw it off."""
        line = FiringLine(view)
        idle = [body for body in bodies if not _fire_tells(view, line, body)]
        first_wave = not line.posts
        marches = []
        while idle and len(marches) < (_FIRST_WAVE if first_wave else 1):
            best = line.best(idle, defenders)
            if best is None:
                break
            body, post = best
            idle.remove(body)
            line.posts[body.name] = post
            reason = f"to wear {post.foe.name} down, and so {self._purpose}"
            marches.append((body, skirmish(view, body, post, reason)))
        if marches:
            return _together(view, marches)
        self._stalled |= first_wave
        for body in idle:
            post = line.posts.get(body.name)
            if post and body.engaged and line.gain(body, post) < 0:
                return [draw_off(view, body, post.foe, "it is losing the exchange of fire")]
        return []

    def _assault(
        self, view: Appreciation, bodies: Sequence[Subordinate], defenders: Sequence[Sighting]
    ) -> list[Decision]:
        """Send enough against one defender, or nobody."""
        if not bodies:
            return []
        temper, origin = view.temper, middle(bodies)
        weighed = [(opposition(view, post), post) for post in approaches(view, defenders, origin)]
        if not weighed:
            foe = nearest(defenders, origin)
            side = direction(foe.at, origin, (0.0, 1.0))
            post = Approach(foe, toward(foe.at, side, temper.musket_metres), ())
            weighed = [(opposition(view, post), post)]
        under_way = [b for b in view.troops if doing(b) == "advance" and not b.settled]

        def going_for(post: Approach) -> float:
            return view.total(b for b in under_way if dist(bound_for(b), post.foe.at) <= view.reach)

        def cost(option: tuple[float, Approach]) -> float:
            met, post = option
            march = length(origin, way_round(view, origin, post))
            astray = dist(post.foe.at, self._aim.at) * (4 if view.time_is_short() else 1)
            return met * (1 + (march + astray) / temper.sector_metres) - going_for(post)

        met, post = min(weighed, key=cost)
        sent, chosen = going_for(post), []
        for body in sorted(bodies, key=lambda b: (b.branch == "horse", dist(b.at, post.at))):
            if sent < met * temper.assault_odds * 1.25:
                chosen.append(body)
                sent += view.strength(body)
        if sent < met * (temper.call_off_odds if view.time_is_short() else temper.assault_odds):
            return []
        foe, marches = post.foe, []
        alone = len(defenders) == 1 and dist(foe.at, self._aim.at) <= SAME_SPOT
        reason = f"to {self._purpose}, at {sent / met:.1f} to 1 against {foe.name}"
        for body in chosen:
            close = dist(body.at, foe.at) <= view.reach * 1.5
            via = () if close else way_round(view, body.at, post)[:-1]
            task = Task("advance", self._aim if alone else position_of(foe), via)
            marches.append((body, Decision(body.name, task, reason, foe.seen)))
        return _together(view, marches) if marches else []


def opposition(view: Appreciation, post: Approach) -> float:
    """The strength that an assault from a spot would meet."""
    foe = post.foe
    behind = [e for e in view.enemies_near(foe.at, view.reach / 2) if e not in (foe, *post.others)]
    own = view.strength(foe) * shelter(view, foe.at, post.at)
    return max(own + view.total(post.others) + view.total(behind) / 2, 1.0)


def skirmish(view: Appreciation, body: Subordinate, post: Approach, reason: str) -> Decision:
    """Send a body in open order to fire on an enemy. It follows him up if he gives way."""
    task = Task("screen", position_of(post.foe), way_round(view, body.at, post))
    return Decision(body.name, task, reason, post.foe.seen)


def draw_off(view: Appreciation, body: Subordinate, foe: Sighting, reason: str) -> Decision:
    """Take a body out of the fight and into reserve."""
    away = direction(foe.at, body.at, (0.0, 1.0))
    rear = Place(toward(foe.at, away, max(view.temper.forming_up_metres, dist(foe.at, body.at))))
    return Decision(body.name, Task("withdraw", rear, then=Task("reserve")), reason, body.seen)


def _fire_tells(view: Appreciation, line: FiringLine, body: Subordinate) -> bool:
    """Whether a body is skirmishing to some purpose, or may yet."""
    if doing(body) != "screen" or body.settled:
        return False
    if not view.has_had_time(body) or view.now - view.track(body).moved < view.patience:
        return True
    post = line.posts.get(body.name)
    if post is None or line.gain(body, post) < 0:
        return False
    return view.now - view.track(post.foe).hurt <= view.patience


def _together(view: Appreciation, orders: Sequence[tuple[Subordinate, Decision]]) -> list[Decision]:
    """Time the orders so that all come under fire at once: the farthest is written to first."""
    marches = []
    for body, decision in orders:
        assert isinstance(decision.task.target, Place)
        metres = length(body.at, (*decision.task.via, decision.task.target.at))
        marches.append((view.march_time(metres), body, decision))
    marches.sort(key=lambda march: -march[0])
    ready = [view.delivery(body, ahead) for ahead, (_, body, _) in enumerate(marches)]
    hour = max(at + march for at, (march, _, _) in zip(ready, marches, strict=True))
    return [
        decision._replace(task=replace(decision.task, start=hour - march))
        if hour - march > at and not (body.engaged and decision.task.do == "screen")
        else decision
        for at, (march, body, decision) in zip(ready, marches, strict=True)
    ]
