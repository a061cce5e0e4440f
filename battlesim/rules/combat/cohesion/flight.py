"""Those who run or retreat, those who ride after them, and those who lay down their arms."""

from collections.abc import Iterable, Iterator, Sequence
from math import dist, fsum

from battlesim.core.protocols.field import Field
from battlesim.core.protocols.outcomes import Become, FollowUp, Melee, Outcome, Retreat
from battlesim.core.units import Unit, gap
from battlesim.core.words import ATTACKING, OBEYING
from battlesim.rules.combat.cohesion.assault import Assaults
from battlesim.rules.combat.cohesion.captures import Captures, formed_enemies
from battlesim.rules.combat.cohesion.numbers import CohesionNumbers
from battlesim.rules.combat.cohesion.state import State, States, is_retiring
from battlesim.rules.combat.shelter import shelter

_OTHER_BUSINESS = frozenset({"march", "withdraw", "bridge"})
_A_HEIGHT_METRES = 5.0
_GIVES_ROOM_METRES = 200.0  # Horse and limbered guns do not wait for foot to come nearer.


class Flight:
    """The flights and pursuits of one battle."""

    def __init__(
        self,
        numbers: CohesionNumbers,
        field: Field,
        states: States,
        assaults: Assaults,
        captures: Captures,
    ) -> None:
        self._rule = numbers.flight
        self._nerve = numbers.nerve
        self._horse = numbers.horse
        self._assault = numbers.assault
        self._recoil = numbers.assault.recoil_metres
        self._field = field
        self._captures = captures
        self._states = states
        self._assaults = assaults

    # Pursuit

    def seize_chances(self, units: Iterable[Unit]) -> Iterator[Outcome]:
        """Unbidden, horse ride after fugitives, and horse or foot charge an enemy who is ripe."""
        turn = self._field.turn
        chased: set[Unit] = set()
        running = {unit.side for unit in self._field.units() if unit.status == "routing"}
        for unit in units:
            if unit.branch != "horse" and unit.fired_in < turn:
                continue  # Foot only follow up their fire.
            is_far = unit.threat is None or gap(unit, unit.threat) > self._rule.pursuit_metres
            if is_far and (unit.branch != "horse" or running <= {unit.side}):
                continue
            if unit.status != "steady" or unit.assaulting is not None:
                continue
            busy = unit.retreating or unit.intent.doing in _OTHER_BUSINESS or not unit.pace
            if busy or unit.melee_in == turn or unit.halted_in >= turn:
                continue
            if unit.branch == "horse" and (prey := self._prey(unit, chased)):
                chased.add(prey)
                yield FollowUp(unit, prey, self._rule.pursuit_metres)
            elif unit.branch == "foot" and unit.threat and self._would_charge(unit, unit.threat):
                self._states.sallies.setdefault(unit, (unit.at, unit.threat.at))
                yield FollowUp(unit, unit.threat, self._assault.counter_metres)

    def recall_sallies(self) -> Iterator[Outcome]:
        """Foot who have charged from a post go back to it, unless they were thrown farther."""
        sallies, self._states.sallies = self._states.sallies, {}
        for unit, (post, enemy) in sallies.items():
            if unit.status in OBEYING and dist(unit.at, enemy) < dist(post, enemy):
                beyond = 2 * unit.x - post[0], 2 * unit.y - post[1]
                yield Retreat(unit, beyond, dist(unit.at, post))

    def _would_charge(self, unit: Unit, enemy: Unit) -> bool:
        """Whether foot with no walls to keep follow up their fire on an attacker who falters."""
        rule, field = self._assault, self._field
        if unit.fired_in < field.turn or unit.formation == "square" or enemy.branch != "foot":
            return False
        if unit.intent.do in ATTACKING and not unit.intent.done:
            return False  # An attack chooses its own moment.
        if enemy.status not in OBEYING or gap(unit, enemy) > rule.counter_metres:
            return False
        is_below = field.ground.height(*unit.at) - field.ground.height(*enemy.at) > _A_HEIGHT_METRES
        if is_below and enemy.status == "steady":
            return False  # They do not give up their height for that.
        is_free = shelter(field.ground, unit, enemy) in ("none", "woods")
        is_free = is_free and field.can_meet(unit.at, enemy.at)
        return is_free and self._assaults.chance(unit, enemy) >= rule.counter_chance

    def _prey(self, unit: Unit, chased: set[Unit]) -> Unit | None:
        field, horse = self._field, self._horse
        may_charge = unit.intent.do != "reserve"
        for metres, enemy in field.enemies_near(unit, self._rule.pursuit_metres):
            if enemy in chased or not field.can_meet(unit.at, enemy.at):
                continue
            if enemy.status not in OBEYING:
                if field.sees(unit, enemy) and not self._is_covered(enemy):
                    return enemy
            elif self._is_caught_blown(enemy, unit):
                return enemy
            elif may_charge and metres <= horse.seizes_metres and field.sees(unit, enemy):
                if self._assaults.chance(unit, enemy) >= horse.seizes_chance:
                    return enemy
            elif enemy.status == "steady" and enemy.branch != "guns" and metres <= self._recoil:
                return None  # It has a nearer enemy to mind.
        return None

    def _is_caught_blown(self, enemy: Unit, unit: Unit) -> bool:
        """Whether these are horse who have just charged, and have come in among a fresher line.
        That is what a second line or a reserve is there for, and it waits for no order."""
        states, lately = self._states, self._field.turn - 1
        if enemy.branch != "horse" or states[enemy].charged_in < lately:
            return False
        is_fresher = states[unit].cohesion > max(self._nerve.steady, states[enemy].cohesion)
        if not (is_fresher and self._field.sees(unit, enemy)):
            return False
        return self._assaults.chance(unit, enemy) >= self._assault.wanted

    def _is_covered(self, fugitives: Unit) -> bool:
        """Whether steady friends are beside them, or houses and woods about them."""
        is_hidden = self._field.ground.terrain(fugitives.x, fugitives.y) in ("woods", "village")
        return is_hidden or self._has_friends(fugitives, self._rule.overtaken_metres)

    def _has_friends(self, unit: Unit, metres: float) -> bool:
        near = self._field.friends_near(unit, metres)
        return any(friend.status == "steady" and friend.branch != "guns" for _, friend in near)

    def cut_down(self, units: Iterable[Unit]) -> Iterator[Outcome]:
        """The work of horse who have caught troops that are running."""
        states = self._states
        caught: dict[Unit, list[Unit]] = {}
        for unit in units:
            enemy = unit.assaulting
            if enemy is not None and enemy.status == "routing" and unit.branch == "horse":
                caught.setdefault(enemy, []).append(unit)
        for enemy, horse in caught.items():
            yield Melee(horse, [enemy], "attackers")
            riders = fsum(unit.men * states[unit].cohesion for unit in horse)
            yield from self._assaults.ride_down(enemy, riders)
            states.track(enemy).danger = horse[0].at
            if states.ceiling(states[enemy]) < self._nerve.scatters:
                yield from self._captures.take_stragglers(enemy)
                yield Become(enemy, "fled", "scattered")
            for unit in horse:
                states.track(unit).charged_in = self._field.turn
                states.strain(unit, self._horse.blown / 2, "disorder")

    # The end of a turn

    def pass_turn(self) -> Iterator[Outcome]:
        """Move those who run, and take those who cannot get away."""
        yield from self._captures.round_up()
        for unit in self._field.units():
            if unit.status not in OBEYING:
                yield from self._flee(self._states.track(unit))
            elif unit.threat is not None:
                if is_retiring(unit) or unit.status == "shaken":
                    yield from self._fall_behind(self._states.track(unit))
                if unit.branch != "foot":
                    yield from self._give_room(unit, unit.threat)

    def _flee(self, state: State) -> Iterator[Outcome]:
        unit, rule, field = state.unit, self._rule, self._field
        near = formed_enemies(self._field, unit, rule.safe_metres)
        if near:
            state.danger = near[0][1].at
            yield from self._run_the_gauntlet(state, near)
        elif unit.status == "routing" and field.turn - state.routed_in >= rule.runs_turns:
            if self._states.ceiling(state) < self._nerve.scatters:
                yield Become(unit, "fled", "scattered")
            else:
                state.cohesion = max(state.cohesion, self._nerve.routs)
                yield Become(unit, "rallying", "out of danger")
        elif unit.status == "routing" or (unit.retreating and unit.threat is not None):
            yield Retreat(unit, state.danger, field.full_move(unit, "open_order"))
        elif unit.status == "spent" and unit.threat and unit.threat.status in OBEYING:
            yield Retreat(unit, unit.threat.at, field.full_move(unit, "open_order"))

    def _run_the_gauntlet(self, state: State, near: list[tuple[float, Unit]]) -> Iterator[Outcome]:
        unit, rule, field = state.unit, self._rule, self._field
        metres = field.full_move(unit, "open_order" if unit.status == "routing" else "column")
        is_close = near[0][0] <= rule.overtaken_metres
        no_way_out = field.line_of_retreat(unit, state.danger, metres) is None
        if (no_way_out and near[0][0] <= self._recoil) or self._gives_up(unit):
            yield Become(unit, "destroyed", "surrender", taken=True)
            return
        if not self._has_friends(unit, self._recoil):
            yield from self._lose_prisoners(
                unit, rule.overtaken if is_close else rule.stragglers, near
            )
        yield Retreat(unit, state.danger, metres)

    def _fall_behind(self, state: State) -> Iterator[Outcome]:
        """A retreat that is followed leaves men on the road. The shaken give up if hemmed in."""
        unit, rule = state.unit, self._rule
        near = formed_enemies(self._field, unit, rule.followed_metres)
        if not near:
            return
        if unit.status == "shaken" and self._gives_up(unit):
            yield Become(unit, "destroyed", "surrender", taken=True)
        elif is_retiring(unit) and unit.moved_in == self._field.turn:
            yield from self._lose_prisoners(unit, rule.stragglers * (1 - state.cohesion), near)
            if unit.retreating and unit.branch == "foot":
                self._harry(state, [enemy for _, enemy in near])

    def _harry(self, state: State, pursuers: Sequence[Unit]) -> None:
        """A beaten brigade that steady troops follow comes apart, the faster the more worn."""
        states, unit = self._states, state.unit
        fresh = [e for e in pursuers if e.status == "steady" and e.moved_in == self._field.turn]
        fresh = [enemy for enemy in fresh if not _is_held_off(enemy, unit)]
        if fresh:
            weight = min(1.0, fsum(map(states.ranks, fresh)) / states.ranks(unit))
            drain = self._rule.harried * weight * (1 - state.cohesion) / states.skill(unit)
            states.strain(unit, drain, "retreat", fresh[0].at)

    def _lose_prisoners(
        self, unit: Unit, share: float, near: list[tuple[float, Unit]]
    ) -> Iterator[Outcome]:
        lately, close = self._field.turn - 1, self._rule.overtaken_metres
        # Those who stand where they are gather up nobody, unless he comes by.
        near = [(m, enemy) for m, enemy in near if m <= close or enemy.moved_in >= lately]
        by_horse = self._rule.by_horse if any(enemy.branch == "horse" for _, enemy in near) else 1
        cut_off = self._rule.cut_off if unit.encircled else 1
        # Formed troops keep their ranks the closer, the worse their plight.
        share *= max(by_horse, cut_off) if unit.status in OBEYING else by_horse * cut_off
        share /= 2 if unit.branch == "horse" else 1
        hands = fsum(
            enemy.men * self._states[enemy].cohesion * (by_horse if enemy.branch == "horse" else 1)
            for _, enemy in near
        )
        men = min(unit.men * min(share, 1.0), hands * self._rule.escorts)
        yield from self._states.hurt(unit, men, "pursuit", taken=True)

    def _gives_up(self, unit: Unit) -> bool:
        return self._captures.gives_up(unit, unit.status not in OBEYING)

    def _give_room(self, unit: Unit, threat: Unit) -> Iterator[Outcome]:
        """Horse do not stand under musketry, and rally in the rear. Shaken gunners limber up."""
        if threat.status not in OBEYING:
            return
        if dist(unit.at, threat.at) > self._recoil + unit.berth + threat.berth:
            return
        if unit.branch == "horse":
            pressed = threat.branch == "foot" and gap(unit, threat) <= _GIVES_ROOM_METRES
            pressed = pressed and unit.under_fire_in == self._field.turn > unit.melee_in
            if pressed or unit.status == "shaken":
                metres = self._recoil * (1 if unit.status == "steady" else 2)
                yield Retreat(unit, threat.nearest_to(*unit.at), metres)
        elif unit.status == "shaken" and threat.branch != "guns":
            yield Retreat(unit, threat.nearest_to(*unit.at), self._recoil)


def _is_held_off(pursuer: Unit, pursued: Unit) -> bool:
    """Whether it has a rearguard to deal with first."""
    nearest = pursuer.threat
    if nearest is None or nearest is pursued:
        return False
    stands = nearest.status == "steady" and nearest.intent.doing != "withdraw"
    return stands and nearest.branch != "guns"
