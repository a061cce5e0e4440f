"""From cohesion to status: strain, panic, menace on a flank, the toil of an advance, and rest."""

from collections.abc import Iterable, Iterator
from math import dist, exp, fsum, inf

from battlesim.core.dice import Dice
from battlesim.core.measures import SLACK, Point, direction
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.ground import DRY_SHOD
from battlesim.core.protocols.outcomes import Become, Halt, Outcome, Retreat
from battlesim.core.units import Headquarters, Unit, gap
from battlesim.core.words import ALL_ROUND, ATTACKING, OBEYING, Branch
from battlesim.rules.combat.cohesion.captures import Captures, formed_enemies
from battlesim.rules.combat.cohesion.drawing_off import seconds_a_defence
from battlesim.rules.combat.cohesion.numbers import CohesionNumbers
from battlesim.rules.combat.cohesion.state import State, States, has_got_round, turned_by
from battlesim.rules.combat.shelter import shelter

_BAD_GROUND = frozenset({"woods", "village"})
_IDLE_TURNS = 3
_LEVEL_METRES = 100.0
_A_NEW_LINE_METRES = 700.0
_ABREAST = 0.25  # Of his distance. One who is only close in front has not come level.
_REMEMBERED = 0.7  # Of a drain, at the next test: a rout is not put down to the last straw.
_SLIGHT = 0.03  # A smaller strain is not worth a roll.
_WIND_BY_NIGHT = 0.005  # Ours: regained in a turn. A night makes good three charges.
_FROM_THE_REAR = 1.5  # Times the menace of an enemy on the flank.


class Nerve:
    """The morale of one battle."""

    def __init__(
        self, numbers: CohesionNumbers, field: Field, dice: Dice, states: States, captures: Captures
    ) -> None:
        self._rule = numbers.nerve
        self._assault = numbers.assault
        self._horse = numbers.horse
        self._field = field
        self._dice = dice
        self._captures = captures
        self._states = states
        self._fallen: set[Headquarters] = set()
        self._light_in = -1
        """The last turn of daylight."""

    # Tests

    def test(self) -> Iterator[Outcome]:
        """Take each unit's strain off its cohesion. A rout strains its neighbours, who are tested
        the next time, so that panic spreads along a line over some minutes."""
        states = self._states
        strained, states.strained = states.strained, {}
        drains = [(state, self._drain(state)) for state in strained.values()]
        routed = []
        for state, (drain, cause) in drains:
            unit = state.unit
            breaks_none = cause in ("round shot", "disorder")
            floor = min(state.cohesion, self._rule.cannonade_floor) if breaks_none else 0.0
            latest, earlier = (drain, cause), (state.worst[0] * _REMEMBERED, state.worst[1])
            state.worst = earlier if earlier > latest else latest
            has_had_enough = cause == "round shot" and floor > state.cohesion - drain
            state.cohesion = min(max(floor, state.cohesion - drain), states.ceiling(state))
            if state.cohesion < self._rule.routs and unit.status in (*OBEYING, "rallying"):
                routed.append(state)
                yield from self._rout(state, state.worst[1])
            elif state.cohesion < self._rule.shaken and unit.status == "steady":
                yield Become(unit, "shaken", cause)
            elif has_had_enough and unit.status == "shaken":
                yield Retreat(unit, state.danger, self._assault.recoil_metres)
                state.lies_low = unit.intent, self._field.turn + self._rule.lies_low_turns
        for state in routed:
            self._spread_panic(state.unit)

    def _drain(self, state: State) -> tuple[float, str]:
        unit, rule, strain = state.unit, self._rule, state.strain
        if len(strain) == 1:
            cause, drain = strain.popitem()
        else:
            drain, cause = fsum(strain.values()), max(strain, key=strain.__getitem__)
        state.strain = {}
        if drain >= _SLIGHT and unit.status in OBEYING and cause != "ridden down":
            drain *= exp(rule.luck * self._dice.normal(unit.name, "nerve") - rule.luck**2 / 2)
            if self._field.ground.cover(unit.at, state.danger) != "none":
                drain *= rule.sheltered
            drain *= 1 - (1 - rule.supported) * self._support(unit)
        return drain, cause

    def _support(self, unit: Unit) -> float:
        """From 0 to 1: how far fresh friends are at hand."""
        rule, states = self._rule, self._states
        enough, men = max(states.ranks(unit), rule.brigade_men), 0.0
        for _, friend in self._field.friends_near(unit, rule.panic_metres):
            if friend.branch != "guns" and self.is_fresh(friend):
                men += states.ranks(friend)
                if men >= enough:
                    return 1.0
        return men / enough

    def is_fresh(self, unit: Unit) -> bool:
        """Whether a unit is steady, with something in hand."""
        steady = unit.status == "steady" and not unit.retreating
        return steady and self._states[unit].cohesion >= self._rule.steady

    def surprise(self, units: Iterable[Unit]) -> None:
        """Troops who come blind on a line that is waiting for them. By night it is blind too."""
        rule, states, turn = self._rule, self._states, self._field.turn
        for unit in units:
            enemy = unit.threat
            if enemy is None or unit.status not in OBEYING:
                continue
            state = states.track(unit)
            last, seen_in = state.faced
            state.faced = enemy, turn
            is_blind = last is not enemy and seen_in < turn - _IDLE_TURNS
            if not is_blind or unit.moved_in < turn - 1 or self._field.dark:
                continue
            waits = enemy.status == "steady" and enemy.moved_in < turn - 2
            waits = waits and enemy.branch == "foot" and not turned_by(states[enemy], unit)
            if waits and gap(unit, enemy) <= rule.surprise_metres:
                size = min(1.0, states.ranks(enemy) / states.ranks(unit))
                states.strain(unit, rule.surprise * size / states.skill(unit), "surprise", enemy.at)

    def _rout(self, state: State, cause: str) -> Iterator[Outcome]:
        unit = state.unit
        state.broke_at = state.broke_at or unit.at
        if self._captures.gives_up(unit, is_broken=True):
            yield Become(unit, "destroyed", "surrender", taken=True)
            return
        if unit.status != "rallying":
            state.routs += 1
            self._captures.drop_stragglers(state)
        state.routed_in, state.checked = self._field.turn, 0
        yield Become(unit, "routing", cause)
        if dist(unit.at, state.danger) < self._assault.recoil_metres:
            yield Retreat(unit, state.danger, self._assault.recoil_metres)

    def wait_for_dawn(self) -> Iterator[Outcome]:
        """Troops who are shaken in the dark cannot be formed for an attack."""
        for unit in self._field.units() if self._field.dark else ():
            attacks = unit.intent.do in ATTACKING and not unit.intent.done
            is_shaken = self._states[unit].shaken_in > self._light_in
            if attacks and is_shaken and not seconds_a_defence(unit):
                yield Halt(unit, 1)

    def _spread_panic(self, routed: Unit) -> None:
        rule, states = self._rule, self._states
        men = 0.0 if routed.branch == "guns" else states.ranks(routed)
        for metres, friend in self._field.friends_near(routed, rule.panic_metres) if men else ():
            if friend.status in OBEYING:
                size = min(1.0, men / max(states.ranks(friend), rule.brigade_men))
                nearness = 1 - (metres / rule.panic_metres) ** 2
                brittleness = 1.5 - states[friend].cohesion
                panic = rule.panic * size * nearness * brittleness / states.skill(friend)
                panic *= rule.panic_by_night if self._field.dark else 1
                states.strain(friend, max(0.0, panic), "panic", states[routed].danger)

    # The end of a turn

    def pass_turn(self) -> None:
        """What ten minutes of marching, menace or rest do to every unit that obeys."""
        states, field, turn = self._states, self._field, self._field.turn
        fallen = {each for each in field.headquarters() if each.fallen}
        bereft, self._fallen = fallen - self._fallen, fallen
        self._light_in = self._light_in if field.dark else turn
        for unit in field.units():
            if unit.status not in OBEYING:
                continue
            state = states.get(unit) or states.track(unit)
            state.look_about(turn)
            toils = unit.moved_in == turn and self._is_formed_for_battle(unit)
            if unit.threat is None and state.cohesion == 1 and not (bereft or state.gloom or toils):
                state.front = state.first_front = unit.fx, unit.fy
                state.at, state.checked = unit.at, 0
                state.was_retreating = unit.retreating
                continue
            if unit.status == "shaken":
                state.shaken_in = turn
            if unit.command in bereft:
                states.strain(unit, self._rule.general_falls, "general fallen")
            near = dist(unit.at, unit.threat.at) if unit.threat else None
            if unit.retreating and not state.was_retreating and unit.threat is not None:
                # Fresh troops, and good ones, go off in order from a field that others run from.
                frailty = min(1.0, 2 * (1 - states.ceiling(state, gloom=0))) / states.skill(unit)
                dismay = self._rule.retreat + self._rule.gloom * state.gloom * frailty
                states.strain(unit, dismay, "retreat", unit.threat.at)
            state.was_retreating = unit.retreating
            self._turn_front(state, near)
            if toils:
                self._toil(state)
            elif state.cohesion < 1:
                self._rest(state, near)
            if state.gloom:
                state.cohesion = min(state.cohesion, max(self._rule.shaken, states.ceiling(state)))
            state.at = unit.at

    def _is_formed_for_battle(self, unit: Unit) -> bool:
        """Whether it moves near the enemy. A wood or a crest may hide him from an attack, which
        is none the fresher for that; but it keeps its order in streets where it meets nobody."""
        field, metres = self._field, self._rule.toil_metres
        if unit.threat is not None and dist(unit.at, unit.threat.at) <= metres:
            return True
        is_deployed = unit.formation != "march_column" and unit.intent.doing in ATTACKING
        if not is_deployed or field.ground.terrain(unit.x, unit.y) == "village":
            return False
        return bool(formed_enemies(field, unit, metres))

    def _turn_front(self, state: State, near: float | None) -> None:
        unit, rule = state.unit, self._rule
        facing, turn = (unit.fx, unit.fy), self._field.turn
        if near is None or near > rule.menace_metres + 2 * unit.berth + 300:
            state.front, state.first_front, state.checked = facing, facing, 0
            return
        attacks = unit.intent.do in ATTACKING and not unit.intent.done
        if attacks and unit.moved_in == turn:
            state.front = state.first_front = facing
        elif state.front != facing:
            share, (x, y) = rule.changes_front, state.front
            blend = x + share * (facing[0] - x), y + share * (facing[1] - y)
            is_about = x * facing[0] + y * facing[1] < -0.9
            state.front = (y, -x) if is_about else direction((0.0, 0.0), blend, facing)
            if unit.branch == "foot" and unit.formation != "square":
                disorder = rule.wheeling * dist((x, y), state.front)
                _disorder(state, disorder, rule.steady)
        if attacks and not seconds_a_defence(unit):
            self._count_the_check(state)
        else:
            state.checked = 0
        self._menace(state)

    def _count_the_check(self, state: State) -> None:
        """An attack that has driven in the outposts begins afresh against a line that stands behind
        them. One that follows a retreat does not."""
        unit, enemy, turn = state.unit, state.unit.threat, self._field.turn
        if enemy is None or gap(unit, enemy) >= self._rule.stands_off - SLACK:
            return
        is_new = dist(enemy.at, state.checked_by) > _A_NEW_LINE_METRES
        if not state.checked or (is_new and self._states[enemy].posted_in < turn - _IDLE_TURNS):
            state.checked, state.checked_by = 0, enemy.at
        state.checked += unit.fired_in == turn or unit.moved_in < turn or unit.branch == "horse"

    def _menace(self, state: State) -> None:
        """Formed enemies on a flank or in the rear, unless they have somebody else to deal with.

        Troops who stand fear one who has got round toward their home, even when they face him.
        """
        unit, rule, states = state.unit, self._rule, self._states
        near = self._field.enemies_near(unit, rule.menace_metres)
        if not near:
            return
        menace, worst, lately = 0.0, None, self._field.turn - _IDLE_TURNS
        harmless = _harmless_to(unit)
        stands = unit.intent.do not in ATTACKING or unit.intent.done
        homeward = self._homeward(state) if stands else None
        for metres, enemy in near:
            if enemy.status != "steady" or enemy.branch in harmless or enemy.formation == "square":
                continue
            weight = turned_by(state, enemy)
            weight = weight if weight < _FROM_THE_REAR else _FROM_THE_REAR
            if homeward and weight < rule.turned and _has_got_round(state, enemy, homeward):
                weight = rule.turned
            if weight and self._field.can_meet(unit.at, enemy.at):
                busy = metres if enemy.threat is None else gap(enemy, enemy.threat)
                if busy < metres:
                    weight *= ((busy + 50) / (metres + 50)) ** 2
                weight *= 1 - (metres / rule.menace_metres) ** 2
                if enemy.moved_in < lately and states[enemy].volleyed_in < lately:
                    # One who lies still and out of sight gives no sign that he is there.
                    weight *= rule.idle_menace if self._field.sees(unit, enemy) else 0.0
                menace += weight * states.ranks(enemy)
                worst = worst or enemy
        if worst and shelter(self._field.ground, unit, worst) not in ALL_ROUND:
            share = min(1.5, menace / max(states.ranks(unit), rule.brigade_men))
            states.strain(unit, rule.menace * share / states.skill(unit), "outflanked", worst.at)

    def _homeward(self, state: State) -> Point:
        """For troops who stand at their base, it is toward the rear that they first had."""
        unit, (fx, fy) = state.unit, state.first_front
        home = self._field.home(unit)
        is_at_home = dist(unit.at, home) <= self._rule.menace_metres
        return (-fx, -fy) if is_at_home else direction(unit.at, home, (0.0, 0.0))

    def _toil(self, state: State) -> None:
        """An advance near the enemy disorders troops, down to a floor."""
        unit, rule, ground = state.unit, self._rule, self._field.ground
        if unit.branch == "guns":
            return
        drain = rule.advance * min(1.0, dist(state.at, unit.at) / 300)
        if self._gropes(unit):
            drain += rule.bad_ground
        climbed = max(0.0, ground.height(unit.x, unit.y) - ground.height(*state.at))
        drain = drain / self._states.skill(unit) + rule.climb * climbed
        _disorder(state, drain, rule.advance_floor)
        was_in_it = ground.terrain(*state.at) == "stream"  # A stream is paid for on entering.
        if not (was_in_it or ground.going(DRY_SHOD).is_open(state.at, unit.at)):
            # Unseen, they halt to dress.
            floor = rule.shaken if unit.threat else rule.advance_floor
            _disorder(state, rule.wading * (2 if unit.branch == "horse" else 1), floor)

    def _gropes(self, unit: Unit) -> bool:
        """Whether its officers cannot see their ranks: in the dark, or among trees or houses."""
        field = self._field
        return field.dark or (
            unit.formation != "open_order" and field.ground.terrain(unit.x, unit.y) in _BAD_GROUND
        )

    def _rest(self, state: State, near: float | None) -> None:
        unit, rule, turn = state.unit, self._rule, self._field.turn
        gain = min(1.0, rule.recovery * (self._horse.recovers if unit.branch == "horse" else 1))
        is_shot_at, is_close = unit.under_fire_in == turn, (near or inf) < rule.recovery_metres
        if unit.melee_in == turn or (is_shot_at and is_close):
            gain = 0.0
        elif is_close:
            gain *= rule.recovery_under_fire
        elif is_shot_at:  # A stray shot does not keep a brigade from forming again.
            gain *= max(rule.recovery_under_fire, 1 - state.pounded[1] / _SLIGHT)
        if unit.intent.attacks and self._gropes(unit):
            gain *= rule.recovery_groping
        if menace := state.strain.get("outflanked"):
            gain *= max(0.0, 1 - menace / rule.menace)
        if state.wind < 1 and self._light_in < turn:
            state.wind = min(1.0, state.wind + _WIND_BY_NIGHT)
        ceiling = self._states.ceiling(state)
        rested = state.cohesion + gain * (ceiling - state.cohesion)
        state.cohesion = rested if rested < ceiling else ceiling

    def rally(self, units: Iterable[Unit]) -> Iterator[Outcome]:
        """Those who have stopped running form again, and the shaken who have rested are steady."""
        rule, states = self._rule, self._states
        for unit in units:
            if unit.status == "shaken" and states[unit].cohesion >= rule.steady:
                yield Become(unit, "steady", "rested")
            elif unit.status == "rallying":
                state = states.track(unit)
                ceiling = states.ceiling(state)
                state.cohesion = min(ceiling, state.cohesion + rule.rally * states.skill(unit))
                if ceiling < rule.rallies:
                    yield Become(unit, "spent", "fought out")
                elif state.cohesion >= rule.rallies:
                    yield Become(unit, "shaken", "rallied")


def _has_got_round(state: State, enemy: Unit, homeward: Point) -> bool:
    unit = state.unit
    level = min(_ABREAST * dist(unit.at, enemy.at), _LEVEL_METRES)
    return has_got_round((enemy.x - unit.x, enemy.y - unit.y), state.first_front, homeward, level)


def _harmless_to(unit: Unit) -> tuple[Branch, ...]:
    """The arms that it does not fear on a flank. Horse can always ride away from foot."""
    if unit.branch == "horse":
        return "guns", "foot"
    return ("guns", "horse") if unit.formation == "square" else ("guns",)


def _disorder(state: State, drain: float, floor: float) -> None:
    """Marching and wheeling weaken troops for the next blow, but break none."""
    if state.cohesion > floor:
        left = state.cohesion - drain
        state.cohesion = left if left > floor else floor
