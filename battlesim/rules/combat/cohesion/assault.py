"""Assaults and charges: the defenders' volley, the contest, and what comes of it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from math import fsum, log

from battlesim.core.dice import Dice
from battlesim.core.measures import SLACK
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.outcomes import (
    Become,
    FollowUp,
    Halt,
    Melee,
    Outcome,
    Reform,
    Retreat,
)
from battlesim.core.units import Unit, gap
from battlesim.core.words import ALL_ROUND, ATTACKING, OBEYING, ON_FIELD, Formation
from battlesim.rules.combat.cohesion.captures import Captures
from battlesim.rules.combat.cohesion.contest import FULLY_IN, Contest, Contests, Party
from battlesim.rules.combat.cohesion.evasion import Evasion
from battlesim.rules.combat.cohesion.fire import Firing, Shot
from battlesim.rules.combat.cohesion.numbers import CohesionNumbers
from battlesim.rules.combat.cohesion.state import States, face_shown
from battlesim.rules.combat.shelter import shelter

_BUSY_METRES = 200.0  # Foot with enemy foot this near have no time to form square.
_WARNING_TURNS = 2  # Foot who have had horse at hand for so long are ready for them on any side.
_WAITS_TURNS = 3  # Horse who are told to attack wait no longer for foot or guns to do it.
_PACES_BACK = 80.0  # An attack that stalls stands this far off, and fires.


class Assaults:
    """Those of one battle."""

    def __init__(
        self,
        numbers: CohesionNumbers,
        field: Field,
        dice: Dice,
        states: States,
        firing: Firing,
        captures: Captures,
    ) -> None:
        self._rule = numbers.assault
        self._horse = numbers.horse
        self._nerve = numbers.nerve
        self._captures = captures
        self._overlap = numbers.musketry.overlap
        self._field = field
        self._dice = dice
        self._states = states
        self._firing = firing
        self._contests = Contests(numbers, field, states)
        self._evasion = Evasion(numbers.assault, field, dice, states, firing)

    def chance(self, unit: Unit, enemy: Unit) -> float:
        """That a unit would win, if it went in now with its friends who are doing so."""
        return self._contests.chance(self._foreseen(unit, enemy))

    def _foreseen(self, unit: Unit, enemy: Unit) -> Contest:
        others = self._field.enemies_near(enemy, self._rule.contact + SLACK)
        going_in = [unit, *(o for _, o in others if o.assaulting is enemy and o is not unit)]
        shaken_by: dict[Unit, float] = {}
        for shot in self._volleys(going_in, enemy):
            shock = self._states.shock_of(shot.target, shot.hits) * shot.dread
            shaken_by[shot.target] = shaken_by.get(shot.target, 0.0) + shock
        formation: Formation | None = "square" if self._can_form_square(enemy, unit) else None
        return self._contests.between(going_in, enemy, shaken_by, formation)

    def should_close(self, unit: Unit, enemy: Unit) -> bool:
        """An attack goes in at good odds; the longer it has stood, the poorer the odds that do."""
        if unit.branch == "guns" or unit.status != "steady":
            return False
        if enemy.status not in OBEYING:
            return unit.branch == "horse" or enemy.status != "routing"
        if unit.branch == "foot" and enemy.branch == "horse":
            return False
        rule, state = self._rule, self._states[unit]
        is_eager = unit.branch == "horse" and unit.intent.do == "advance" and state.checked > 1
        is_eager = is_eager and state.cohesion >= self._nerve.steady
        if is_eager and enemy.branch == "foot":
            is_eager = shelter(self._field.ground, enemy, unit) == "none"
        if is_eager and (state.checked > _WAITS_TURNS or self._is_left_to_horse(enemy)):
            return True  # Fresh horse who are told to attack will try even a square.
        would_deploy = unit.intent.formation is None and self._firing.laps(enemy, unit)
        if would_deploy or self._firing.outshoots(unit, enemy, rule.better_fire):
            return self.chance(unit, enemy) >= rule.wanted
        worn = rule.reluctance * max(0.0, self._nerve.reforms - self._states.ceiling(state))
        least = self._horse.least_wanted if unit.branch == "horse" else worn
        wanted = max(least, rule.wanted - rule.impatience * state.checked)
        if enemy.branch == "guns":
            # Nobody stands under canister to fire.
            wanted = min(wanted, self._horse.least_wanted) if state.checked < 2 else least
        return wanted <= 0 or self._contests.prospect(self._foreseen(unit, enemy)) >= wanted

    def baulks(self, unit: Unit) -> bool:
        """Whether foot have stood as long as an attack ever waits, and have much the worse of the
        fire. Those who are too worn to go in then only skirmish."""
        rule, enemy = self._rule, unit.threat
        if enemy is None or rule.impatience * self._states[unit].checked < rule.wanted:
            return False
        return enemy.status == "steady" and self._firing.outshoots(enemy, unit, rule.better_fire)

    def break_off(self, unit: Unit) -> Iterator[Outcome]:
        """An attack that baulks goes back out of the enemy's volleys."""
        enemy = unit.threat
        if enemy and self._states[enemy].volleyed_in == self._field.turn and self.baulks(unit):
            short = self._firing.skirmish_range(unit) - gap(unit, enemy)
            if short > _PACES_BACK and not self.should_close(unit, enemy):
                yield Retreat(unit, enemy.nearest_to(*unit.at), short)
                yield Halt(unit, 1)  # Or a charge that it had begun would go on.

    def _is_left_to_horse(self, enemy: Unit) -> bool:
        near = self._field.enemies_near(enemy, self._nerve.menace_metres)
        has_foot = any(unit.branch == "foot" and unit.status in OBEYING for _, unit in near)
        return not has_foot and enemy.under_fire_in < self._field.turn - 1

    def fight(self, units: Iterable[Unit]) -> Iterator[Outcome]:
        """The assaults of those who have closed with a formed enemy, all at the same moment."""
        bouts: dict[Unit, list[Unit]] = {}
        for unit in units:
            enemy = unit.assaulting
            if enemy is None or unit.status not in OBEYING or enemy.status not in ON_FIELD:
                continue
            meets_a_charge = enemy in bouts.get(unit, ())
            if enemy.status != "routing" and not meets_a_charge:
                bouts.setdefault(enemy, []).append(unit)
        fought, gone = [], []
        for target, going_in in bouts.items():
            if self._gets_away(target, going_in):
                gone.append(target)
                yield from self._evasion.slip_away(target, going_in)
                continue
            formation = target.formation
            if self._forms_square(target, going_in):
                formation = "square"
                yield Reform(target, formation)
            for shot in self._volleys(going_in, target):
                yield from self._firing.land(shot)
            fought.append((target, going_in, formation))
        shaken_by = {u: fsum(s.strain.values()) for u, s in self._states.strained.items()}
        contests = [
            self._contests.between(going_in, target, shaken_by, formation, gone)
            for target, going_in, formation in fought
        ]
        settled: set[Unit] = set()
        for (target, going_in, _), contest in zip(fought, contests, strict=True):
            if target not in settled and not settled.issuperset(going_in):
                yield from self._decide(going_in, target, contest, settled)

    def _gets_away(self, target: Unit, going_in: Sequence[Unit]) -> bool:
        """A screen always tries to. Gunners stay, if they and their friends are likely to win."""
        if not self._evasion.is_open_to(target, going_in):
            return False
        return target.branch != "guns" or (
            self.chance(going_in[0], target) > 0.5 and self._evasion.limbers(target, going_in)
        )

    def _volleys(self, going_in: Sequence[Unit], target: Unit) -> Iterator[Shot]:
        """The target's, shared among its attackers; and that of any who attack it in line."""
        if target.status not in OBEYING:
            return
        front = fsum(unit.berth * 2 for unit in going_in)
        for unit in going_in:
            part = unit.berth * 2 / front
            if target.assaulting is None or target.formation == "line":
                share = min(1.0, self._overlap * front / target.frontage) * part
                closes = target.assaulting is not None
                yield from self._firing.at_the_charge(target, unit, share, closes)
            if unit.formation == "line":
                share = min(1.0, self._overlap * target.frontage / front)
                yield from self._firing.at_the_charge(unit, target, share, closes=True)

    def _can_form_square(self, target: Unit, unit: Unit) -> bool:
        if unit.branch != "horse" or target.branch != "foot" or target.status not in OBEYING:
            return False
        if target.assaulting is not None or target.formation in ("square", "march_column"):
            return False
        near = self._field.enemies_near(target, _BUSY_METRES)
        busy = any(other.branch == "foot" and other.status in OBEYING for _, other in near)
        # A column has only to face outward, unless it is intent on an attack.
        is_mass = target.formation == "column" and target.intent.doing not in ATTACKING
        state = self._states[target]
        is_warned = state.clear_of_horse_in < self._field.turn - _WARNING_TURNS
        return not busy and (is_mass or is_warned or face_shown(state, unit) == "front")

    def _forms_square(self, target: Unit, going_in: Sequence[Unit]) -> bool:
        return all(self._can_form_square(target, unit) for unit in going_in) and self._dice.chance(
            target.name, "form square", self._horse.forms_square
        )

    def _decide(
        self, going_in: list[Unit], target: Unit, contest: Contest, settled: set[Unit]
    ) -> Iterator[Outcome]:
        rule = self._rule
        draw = self._dice.uniform(target.name, "assault")
        margin = contest.lead + rule.luck * log(draw / (1 - draw))
        if target.status not in OBEYING:
            margin = max(margin, 1.0)
        self._note(going_in[0], target, contest, margin)
        defenders = [u for u in self._at_stake(target, going_in[0], contest) if u not in settled]
        going_in = [unit for unit in going_in if unit not in settled]
        settled.update(going_in, defenders)
        for unit in going_in:
            state = self._states.track(unit)
            state.checked, state.charged_in = 0, self._field.turn
            state.wind *= self._horse.each_charge if unit.branch == "horse" else 1
        excess = min(abs(margin) - contest.stalls, 1.0)
        if excess < 0:
            yield Melee(going_in, defenders, "neither")
            yield from self._stall(going_in, defenders, target, contest)
        elif margin > 0:
            yield Melee(going_in, defenders, "attackers")
            yield from self._beat(going_in, defenders, excess, contest, attack_won=True)
            for unit in going_in:
                if unit not in self._states.sallies:
                    yield FollowUp(unit, target.at, rule.recoil_metres / 2)
                if unit.branch == "foot":
                    yield Halt(unit, rule.halt_turns)
        else:
            yield Melee(going_in, defenders, "defenders")
            yield from self._beat(defenders, going_in, excess, contest, attack_won=False)

    def _at_stake(self, target: Unit, attacker: Unit, contest: Contest) -> list[Unit]:
        """The defenders who share the result. A garrison is not beaten with troops who stand
        outside it, nor are other foot ridden down with the target of a charge."""
        party = [unit for unit, share in contest.defenders.items() if share >= FULLY_IN]
        if attacker.branch == "horse" and target.branch == "foot":
            return [target]
        ground = self._field.ground
        if contest.cover == "none":
            return [u for u in party if u is target or shelter(ground, u, attacker) == "none"]
        return party

    def _stall(
        self, going_in: list[Unit], defenders: list[Unit], target: Unit, contest: Contest
    ) -> Iterator[Outcome]:
        for party, enemy in ((going_in, target), (defenders, going_in[0])):
            yield from self._bleed(party, self._rule.winner_loss, contest)
            for unit in party:
                self._states.strain(unit, self._rule.winner_drain, "assault", enemy.at)
        for unit in going_in:
            yield Retreat(unit, target.at, _PACES_BACK)
            yield Halt(unit, 1)

    def _beat(
        self,
        winners: list[Unit],
        losers: list[Unit],
        excess: float,
        contest: Contest,
        attack_won: bool,
    ) -> Iterator[Outcome]:
        rule, states, victor = self._rule, self._states, winners[0]
        is_beaten_off = not attack_won and losers[0].branch == "horse" != victor.branch
        yield from self._bleed(winners, rule.winner_loss / (3 if is_beaten_off else 1), contest)
        for unit in () if is_beaten_off else winners:
            drain = rule.winner_drain * (1 - excess / 2)
            drain = self._horse.blown if unit.branch == "horse" else drain
            exposed = unit.branch == "horse" or attack_won
            states.strain(unit, drain if exposed else drain / 3, "disorder", losers[0].at)
        yield from self._bleed(losers, rule.loser_loss * (1 + excess), contest)
        if contest.cover != "village":  # There the losers are round a corner at once.
            yield from self._parting_volleys(winners, losers)
        horsemen = sum(unit.men for unit in winners if unit.branch == "horse")
        # A small party does not shake a large one as much as it would its equal.
        weight = min(1.0, fsum(map(states.ranks, winners)) / fsum(map(states.ranks, losers))) ** 0.5
        for unit in losers:
            drain = (rule.loser_drain + rule.margin_drain * excess) * weight
            if unit.branch == "horse" != victor.branch and not attack_won:
                drain = self._horse.blown  # They sheer off from the bayonets, and ride back.
            elif unit.branch == "horse" == victor.branch:
                drain += self._horse.overturned * weight
            if unit.branch == "guns":
                yield from self._overrun(unit)
            elif horsemen and unit.branch == "foot" and attack_won and unit is losers[0]:
                states.strain(unit, 1.0, "ridden down", victor.at)
                yield from self.ride_down(unit, horsemen)
            else:
                yield from self._throw_back(unit, victor, drain, attack_won)

    def _parting_volleys(self, winners: list[Unit], losers: list[Unit]) -> Iterator[Outcome]:
        ours, theirs = (fsum(unit.berth for unit in party) for party in (winners, losers))
        bearing = min(1.0, self._overlap * theirs / ours)
        for unit, enemy in product(winners, losers):
            if enemy.men and enemy.branch != "horse":  # Horse are out of range at once.
                for shot in self._firing.at_their_backs(
                    unit, enemy, bearing * enemy.berth / theirs
                ):
                    yield from self._firing.land(shot)

    def _throw_back(
        self, unit: Unit, victor: Unit, drain: float, attack_won: bool
    ) -> Iterator[Outcome]:
        rule, state = self._rule, self._states.track(unit)
        self._states.strain(unit, drain, "assault" if attack_won else "repulse", victor.at)
        left = state.cohesion - fsum(state.strain.values())
        breaks, may_yield = left < self._nerve.routs, attack_won and left < self._nerve.shaken
        if may_yield and self._captures.gives_up(unit, breaks):
            yield Become(unit, "destroyed", "surrender", taken=True)
            return
        metres = rule.recoil_metres * (2 if unit.branch == "horse" else 1)
        yield Retreat(unit, victor.nearest_to(*unit.at), metres)
        yield Halt(unit, rule.halt_turns)

    def _overrun(self, guns: Unit) -> Iterator[Outcome]:
        yield from self._states.hurt(guns, guns.men * self._horse.most_loss, "guns taken", True)
        yield Become(guns, "fled", "guns taken")

    def ride_down(self, unit: Unit, horsemen: float) -> Iterator[Outcome]:
        """What horsemen do in a turn among troops who have broken."""
        horse = self._horse
        each = horse.cuts_down + horse.takes
        if each:
            men = min(horsemen * each, unit.men * horse.most_loss)
            men /= 2 if unit.branch == "horse" else 1
            yield from self._states.hurt(unit, men * horse.cuts_down / each, "sabres")
            yield from self._states.hurt(unit, men * horse.takes / each, "pursuit", taken=True)

    def _bleed(self, units: list[Unit], share: float, contest: Contest) -> Iterator[Outcome]:
        """Cold steel hits few, and no more than the smaller party can reach. Among houses, or
        between foot in the dark, many more are shot at arm's length."""
        men = sum(unit.men for unit in units)
        engaged = min(men, _men(contest.attackers), _men(contest.defenders))
        is_indoors = contest.cover in ALL_ROUND
        fighters = *contest.attackers, *contest.defenders
        is_blind = self._field.dark and all(unit.branch == "foot" for unit in fighters)
        shot = self._rule.street_fighting if is_indoors or is_blind else 0
        cause = "street fighting" if is_indoors else "night fighting"
        for unit in units:
            part = engaged * unit.men / men
            yield from self._states.hurt(unit, part * share, "close combat")
            yield from self._states.hurt(unit, part * shot, cause)

    def _note(self, unit: Unit, target: Unit, contest: Contest, margin: float) -> None:
        if self._field.listening:
            factors = contest.factors.items()
            told = ", ".join(f"{name} {x:.2f}" for name, x in factors if abs(x - 1) >= 0.005)
            chance, metres = self._contests.chance(contest), gap(unit, target)
            text = f"on {target.name} at {metres:.0f} m: {chance:.0%} to win ({told or 'even'})"
            self._field.note(unit.name, "assault", f"{text}; margin {margin:+.2f}")


def _men(party: Party) -> float:
    return fsum(unit.men * share for unit, share in party.items())
