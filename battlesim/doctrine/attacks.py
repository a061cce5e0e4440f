"""Taking a position from its defenders: skirmishers, or else the guns, wear them down for as long
as that pays, and then a mass goes in against the least supported. All of it is ours."""

from collections.abc import Sequence
from math import dist

from battlesim.core.measures import MINUTE, direction
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Decision, Sighting, Subordinate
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
    is_stuck,
    opposition,
    shelter,
    supports,
    way_round,
)
from battlesim.doctrine.layout import line_up
from battlesim.doctrine.timing import March, is_benighted, length, together

_WORTH_THE_POWDER = 0.03
"""The least share of the defenders that a spell of fire must bring down; half, for guns alone."""
_ABREAST = 0.7  # Of a musket shot, between the spots from which two bodies assault.
_EVEN = 1.0
_AMPLE = 1.5  # Of assault odds. Foot who have so much do not wait on the guns for another spell.
_AT_A_TIME = 2  # Bodies that are sent together to fire on one enemy.


class Attack:
    """One attack, from the first skirmisher to the last assault."""

    def __init__(self, aim: Place, purpose: str, begun: int) -> None:
        self._begun = begun
        self._aim = aim
        self._purpose = purpose
        self._spell: tuple[int, dict[str, int]] | None = None
        """When this spell of fire began, and the men that each force then had."""
        self._stalled = False
        self._exchanged = False
        """Whether skirmishers have ever come within range."""
        self.cannonading = False
        """Whether the guns are preparing the way, while the rest wait out of range."""

    def next_orders(
        self, view: Appreciation, group: Sequence[Subordinate], defenders: Sequence[Sighting]
    ) -> list[Decision]:
        """What the attack needs next, if anything."""
        names = {body.name for body in group}
        spare = [body for body in view.spare() if body.name in names]
        if commands := [body for body in spare if body.is_command]:
            return self._send_command(view, commands, defenders)
        units = [b for b in group if b.branch == "foot" and not b.is_command]
        if view.by_fire:
            self._take_stock(view, units, defenders)
        elif self._cannonade(view, group, defenders):
            return []
        in_hand = [
            body
            for body in units
            if view.may_order(body)
            and not body.short_of_ammunition
            and body.name not in view.garrisons
            and (doing(body) not in ("advance", "withdraw") or body.settled)
        ]
        if not units or self._is_time_to_assault(view, in_hand):
            foot = [body for body in in_hand if view.time_is_short() or view.is_fit(body)]
            horse = [body for body in spare if body.branch == "horse"]
            if decisions := self._assault(view, foot + horse, defenders):
                return decisions
        if not view.by_fire:
            return []
        # The formed brigades go in wherever the skirmishers have shaken a defender.
        formed = [body for body in in_hand if doing(body) != "screen" and view.is_fit(body)]
        shaken = [foe for foe in defenders if foe.status == "shaken"]
        ripe = shaken and view.has_the_upper_hand(shaken[0].at)
        if ripe and (decisions := self._assault(view, formed, shaken)):
            return decisions
        horse = [
            body
            for body in group
            if body.branch == "horse"
            and not body.is_command
            and (body in spare or (doing(body) == "screen" and view.may_order(body)))
        ]
        return self._skirmish(view, [b for b in in_hand if view.is_fit(b)], horse, defenders)

    def _cannonade(
        self, view: Appreciation, group: Sequence[Subordinate], defenders: Sequence[Sighting]
    ) -> bool:
        """Foot who cannot fight by fire leave it to the guns, for as long as that pays."""
        temper = view.temper
        guns = [b for b in group if b.branch == "guns" and not b.short_of_ammunition]
        spell = temper.skirmish_minutes * MINUTE
        left = view.last_chance() - view.now
        units = [body for body in group if not body.is_command]
        met = any(body.engaged for body in units if body.branch != "guns")
        self._stalled |= met or not (guns and spell) or left <= 2 * spell
        opened = any(doing(body) == "bombard" and body.engaged for body in guns)
        if not self._stalled and (self._spell or opened or view.now >= self._begun + 2 * spell):
            self._judge_spell(view, units, defenders)
        self.cannonading = not self._stalled
        return self.cannonading

    def _is_time_to_assault(self, view: Appreciation, foot: Sequence[Subordinate]) -> bool:
        """Fire that pays is kept up almost to the last. An assault on an equal enemy is dearer."""
        temper = view.temper
        if not view.by_fire:
            return True
        if view.now >= view.last_chance() + temper.last_minutes * MINUTE / 3:
            return True
        if not self._stalled or view.time_is_short() or not self._exchanged:
            return self._stalled
        enemies = view.enemies_near(self._aim.at, temper.sector_metres)
        fit = [body for body in foot if view.is_fit(body)]
        return view.total(fit) >= view.total(enemies) * temper.assault_odds

    def _send_command(
        self, view: Appreciation, commands: Sequence[Subordinate], defenders: Sequence[Sighting]
    ) -> list[Decision]:
        """One subordinate commander is told whom to attack, and left to find the way. Several go
        in side by side, each at his hour."""
        foe = nearest(defenders, middle(commands))
        target = self._aim if dist(foe.at, self._aim.at) <= view.reach else position_of(foe)
        sent = view.total(
            body
            for body in view.troops
            if doing(body) == "advance"
            and view.is_busy(body)
            and dist(bound_for(body), target.at) <= view.temper.sector_metres
        )
        enough = view.total(defenders) * view.temper.assault_odds
        chosen = []
        for body in sorted(commands, key=lambda body: dist(body.at, target.at)):
            there = doing(body) == "advance" and dist(bound_for(body), target.at) <= SAME_SPOT
            if sent < enough and not there:
                chosen.append(body)
                sent += view.strength(body)
        reason = f"to {self._purpose}"
        near = [b for b in chosen if dist(b.at, target.at) <= 3 * view.temper.forming_up_metres]
        if len(near) < 2:
            return [Decision(b.name, Task("advance", target), reason, foe.seen) for b in chosen[:1]]
        ahead = direction(middle(near), target.at, (0.0, 1.0))
        marches: list[March] = []
        for body, post in line_up(near, target.at, ahead, middle_first=True):
            task = Task("advance", target if dist(post, target.at) < 1 else Place(post))
            marches.append(
                (body, Decision(body.name, task, f"{reason}, in concert", foe.seen), post)
            )
        return together(view, marches)

    def _take_stock(
        self, view: Appreciation, units: Sequence[Subordinate], defenders: Sequence[Sighting]
    ) -> None:
        """After each spell of fire, judge whether it is costing the enemy more than us."""
        self._exchanged |= any(body.engaged and doing(body) == "screen" for body in units)
        if self._spell is None and not any(
            doing(body) == "screen"
            and view.has_had_time(body)
            and (body.engaged or is_stuck(view, body))
            for body in units
        ):
            idle = all(doing(body) != "screen" for body in units)
            self._stalled = idle and (self._stalled or view.time_is_short())
            return
        self._judge_spell(view, units, defenders)

    def _judge_spell(
        self, view: Appreciation, units: Sequence[Subordinate], defenders: Sequence[Sighting]
    ) -> None:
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
            enough = _WORTH_THE_POWDER * view.total(defenders) / (1 if view.by_fire else 2)
            self._stalled = given < max(taken / 2, enough)
            if not view.by_fire:
                foot = view.total(body for body in units if body.branch == "foot")
                self._stalled |= foot >= view.total(defenders) * view.temper.assault_odds * _AMPLE
        forces: list[Sighting | Subordinate] = [*defenders, *units]
        self._spell = view.now, {force.name: force.men for force in forces}

    def _skirmish(
        self,
        view: Appreciation,
        bodies: Sequence[Subordinate],
        horse: Sequence[Subordinate],
        defenders: Sequence[Sighting],
    ) -> list[Decision]:
        """Extend the firing line; and move a body whose fire does nothing, or draw it off."""
        line = FiringLine(view)
        idle = [body for body in bodies if not _fire_tells(view, line, body)]
        for body in idle:
            if body.settled and body.name in view.memory.posts and is_stuck(view, body):
                view.memory.barren.append(view.memory.posts.pop(body.name))
        nobody_fires = not line.posts
        foes = [foe for foe in defenders if not view.is_moving(foe)]
        marches: list[March] = []
        while idle and foes and len(marches) < _AT_A_TIME:
            sent = sum(body.men for body, _, _ in marches if doing(body) != "screen")
            able = [b for b in idle if doing(b) == "screen" or view.may_extend(b, sent)]
            best = line.best(able, foes) if able else None
            if best is None:
                break
            body, post = best
            idle.remove(body)
            joins = any(
                other.foe is post.foe for name, other in line.posts.items() if name != body.name
            )
            line.place(body, post)
            foes = [post.foe]
            reason = f"to wear {post.foe.name} down, and so {self._purpose}"
            marches.append((body, skirmish(view, body, post, reason), post.at))
            if joins:
                break
        if marches:
            menace = _menace(view, line, horse, line.posts[marches[0][0].name])
            view.note(menace)
            return menace + together(view, marches)
        self._stalled |= (
            nobody_fires and bool(idle and foes) and view.now >= self._begun + view.patience
        )
        for body in idle:
            held = line.posts.get(body.name)
            if held and body.engaged and line.gain(body, held) < 0:
                return [draw_off(view, body, held.foe, "it is losing the exchange of fire")]
        return []

    def _assault(
        self, view: Appreciation, bodies: Sequence[Subordinate], defenders: Sequence[Sighting]
    ) -> list[Decision]:
        """Send enough against one defender, or nobody."""
        if not bodies or not defenders:
            return []
        temper = view.temper
        odds = temper.call_off_odds if view.time_is_short() else temper.assault_odds
        if self._stalled and _has_no_cause_to_wait(view, odds):
            odds = min(odds, _EVEN)
        under_way = [b for b in view.troops if doing(b) == "advance" and not b.settled]
        # It is no use looking for the way to one who is too strong from every side.
        most = view.total(bodies) + view.total(under_way)
        foes = [
            foe for foe in defenders if (view.strength(foe) + supports(view, foe)) * odds <= most
        ]
        if not foes:
            return []
        front = nearest(foes, middle(bodies)).at
        bodies = [b for b in bodies if view.is_within(b, front, 3 * temper.forming_up_metres)]
        if not bodies:
            return []
        origin = middle(bodies)
        weighed = [(opposition(view, post), post) for post in approaches(view, foes, origin)]
        if not weighed:
            foe = nearest(foes, origin)
            side = direction(foe.at, origin, (0.0, 1.0))
            post = Approach(foe, toward(foe.at, side, view.shot), ())
            weighed = [(opposition(view, post), post)]

        def going_for(post: Approach) -> float:
            return view.total(b for b in under_way if dist(bound_for(b), post.foe.at) <= view.reach)

        def cost(option: tuple[float, Approach]) -> float:
            met, post = option
            march = length(origin, (*way_round(view, origin, post), post.at))
            astray = dist(post.foe.at, self._aim.at) * (4 if view.time_is_short() else 1)
            return met * (1 + (march + astray) / temper.sector_metres) - going_for(post)

        possible = [(met, post) for met, post in weighed if met * odds <= most]
        if not possible:
            return []
        met, post = min(possible, key=cost)
        sent = going_for(post)
        chosen: list[Subordinate] = []
        # Troops who can only fight at close quarters are of no use standing by.
        enough = (
            met * temper.assault_odds * (1.25 if view.by_fire or not temper.skirmish_minutes else 3)
        )
        firm = post.foe.branch == "foot" and post.foe.status == "steady"
        walled = shelter(view, post.foe.at, post.at) > 1 and not view.time_is_short()
        for body in sorted(bodies, key=lambda b: (b.branch == "horse", dist(b.at, post.at))):
            if sent < enough and not (body.branch == "horse" and (walled or (firm and sent))):
                chosen.append(body)
                sent += view.strength(body)
        foe = post.foe
        if sent < met * odds or is_benighted(view, chosen, foe.at):
            return []
        marches: list[March] = []
        alone = len(defenders) == 1 and dist(foe.at, self._aim.at) <= SAME_SPOT
        reason = f"to {self._purpose}, at {sent / met:.1f} to 1 against {foe.name}"
        for body in chosen:
            close = dist(body.at, foe.at) <= view.reach * 1.5
            if marches and not view.by_fire:
                # Each comes at him from another side, while there are sides to be had.
                sides = [
                    side
                    for _, side in weighed
                    if side.foe is foe
                    and all(dist(side.at, at) > view.shot * _ABREAST for _, _, at in marches)
                ]
                post = min(sides, key=lambda p: (len(p.others), dist(p.at, body.at)), default=post)
            via = () if close else way_round(view, body.at, post)
            task = Task("advance", self._aim if alone else position_of(foe), via)
            marches.append((body, Decision(body.name, task, reason, foe.seen), post.at))
        return together(view, marches) if marches else []


def _has_no_cause_to_wait(view: Appreciation, odds: float) -> bool:
    """He has these odds over the whole enemy; or a superior, who has weighed them with more troops
    than his, has sent him in, and he cannot better them by fire."""
    picture = view.picture
    sent_in = not picture.is_top and picture.mission is not None and picture.mission.do == "advance"
    ample = view.total(view.troops) >= view.total(view.enemies) * odds
    return ample or (sent_in and not view.by_fire)


def skirmish(view: Appreciation, body: Subordinate, post: Approach, reason: str) -> Decision:
    """Send a body in open order to fire on an enemy."""
    task = Task("screen", position_of(post.foe), way_round(view, body.at, post))
    view.memory.posts[body.name] = post.at
    return Decision(body.name, task, reason, post.foe.seen)


def draw_off(view: Appreciation, body: Subordinate, foe: Sighting, reason: str) -> Decision:
    """Take a body out of the fight and into reserve."""
    away = direction(foe.at, body.at, (0.0, 1.0))
    back = view.way_back(body.at, foe.at)
    if back[0] * away[0] + back[1] * away[1] < 0:
        away = back  # He has got round the enemy, and must not retire into their rear.
    clear, apart = view.temper.forming_up_metres, dist(foe.at, body.at)
    if apart > 2 * clear:
        # It is still coming up, and must not be sent back to where he last heard of it.
        halt = Task("reserve", Place(toward(foe.at, away, clear), "the rear"))
        return Decision(body.name, halt, reason, body.seen)
    rear = toward(foe.at, away, max(clear, apart))
    task = Task("withdraw", Place(rear, "the rear"), then=Task("reserve"))
    if doing(body) == "screen":
        # A column that turns its back is what gunners hope for.
        until = view.delivery(body) + view.march_time(dist(body.at, rear))
        task = Task("screen", Place(rear, "its own retreat"), until=until, then=Task("reserve"))
    return Decision(body.name, task, reason, body.seen)


def _menace(
    view: Appreciation, line: FiringLine, horse: Sequence[Subordinate], post: Approach
) -> list[Decision]:
    """Bring horse up to a body of foot, so that it must form square while ours fire on it."""
    foe, fired_on = post.foe, {other.foe.name for other in line.posts.values()}
    busy = {b.task.target: b for b in horse if b.task and doing(b) == "screen" and not b.settled}
    free = [b for b in horse if not any(busy.get(name) is b for name in fired_on)]
    squares = view.picture.weapons.squares and foe.branch == "foot"
    if not squares or foe.name in busy or not free or shelter(view, foe.at, post.at) > 1:
        return []
    body = min(free, key=lambda body: dist(body.at, post.at))
    task = Task("screen", foe.name, way_round(view, body.at, post))
    reason = f"to threaten a charge, so that {foe.name} must form square under fire"
    return [Decision(body.name, task, reason, foe.seen)]


def _fire_tells(view: Appreciation, line: FiringLine, body: Subordinate) -> bool:
    """Whether a body is skirmishing to some purpose, or may yet."""
    if doing(body) != "screen":
        return False
    if body.name in view.memory.posts and not (body.acknowledged or view.has_had_time(body)):
        return True  # Its order is still on the road.
    post = line.posts.get(body.name)
    if post is None or (body.name not in view.memory.posts and not body.engaged):
        return False
    return not (body.engaged and body.acknowledged and line.gain(body, post) < 0)
