"""The turn sequence: the one place that says what happens first."""

from collections.abc import Generator, Mapping
from dataclasses import astuple
from typing import Any, cast

from simpy import Event

from battlesim.core.measures import TURN
from battlesim.core.protocols.outcomes import Move
from battlesim.core.protocols.systems import Activation, CombatSystem, Rulebook, Section
from battlesim.core.records import BattleEnded, Happened, Ledgered
from battlesim.core.result import EndReason, Result, SideResult, UnitResult
from battlesim.core.setup import Setup
from battlesim.core.words import OBEYING, Weather
from battlesim.engine import constants
from battlesim.engine.armies import Armies
from battlesim.engine.calibration import Day, Paced
from battlesim.engine.command.brigade import Brigade
from battlesim.engine.phases.endurance import Endurance
from battlesim.engine.phases.quarters import Quarters
from battlesim.engine.phases.supply import Supply
from battlesim.engine.phases.umpire import Umpire
from battlesim.engine.phases.victory import Judge
from battlesim.engine.plugin_checks import combat_system, command_system
from battlesim.engine.preamble import preamble
from battlesim.engine.schedule import Life, Phase
from battlesim.engine.world.battlefield import Battlefield


class Battle:
    """One battle, from its set-up to its result."""

    def __init__(
        self,
        setup: Setup,
        rulebook: Rulebook,
        doctrines: Mapping[str, Section],
        seed: int,
        records: bool,
    ) -> None:
        self.field = field = Battlefield(setup, seed, records)
        self._rules, self._seed = rulebook.name, seed
        if records:
            field.records += preamble(setup, rulebook.name, seed, field.now)
        calibration = rulebook.calibration
        self._day = Day(calibration, field)
        combat = combat_system(rulebook.combat, field)
        if calibration.pace < 1 or calibration.form:
            combat = cast("CombatSystem", Paced(combat, self._day, field))
        field.tactics = self._combat = combat
        field.movement = rulebook.movement.system(rulebook.movement.numbers, field, field.dice)
        self._command = command_system(rulebook.command, field)
        self.armies = armies = Armies(field, doctrines)
        self._supply = Supply(armies)
        self._umpire = Umpire(armies, self._supply, calibration.casualties)
        self._endurance = Endurance(armies, self._supply)
        self._quarters = Quarters(armies)
        self.judge = Judge(armies, self._day)
        self._dark = field.sky.is_dark(0)
        self._divided: list[Brigade] = []
        self._life = field.env.process(self._fight())

    def play_until(self, t: int) -> None:
        """Play every turn that ends by `t`, unless the battle ends first."""
        env = self.field.env
        while self._life.is_alive and env.peek() <= t:
            env.step()

    def result(self) -> Result:
        """Fight to the end."""
        field, armies, judge = self.field, self.armies, self.judge
        winner, reason = cast("tuple[str, EndReason]", field.env.run(self._life))
        armies.post.close(armies.ledger)
        if field.listening:
            field.records += (Ledgered(field.now, *astuple(entry)) for entry in armies.ledger)
        field.record(BattleEnded(field.now, winner, reason))
        units = [armies.units[f.name] for f in field.setup.forces if f.name in armies.units]
        return Result(
            scenario=field.setup.name,
            rules=self._rules,
            seed=self._seed,
            winner=winner,
            turns=field.turn,
            end_reason=reason,
            sides={
                side: SideResult(
                    sum(unit.start_men for unit in units if unit.side == side),
                    judge.casualties(side),
                    judge.points(side),
                )
                for side in field.sides
            },
            objectives=field.holders,
            units={
                u.name: UnitResult(
                    u.side,
                    u.start_men,
                    u.casualties - u.strays,
                    u.status,
                    round(u.x, 1),
                    round(u.y, 1),
                )
                for u in units
            },
            arrivals=armies.script.arrivals,
            anticipated=tuple(armies.script.anticipated),
            ledger=armies.ledger,
            records=field.records,
        )

    def _fight(self) -> Generator[Event, Any, tuple[str, EndReason]]:
        field, env, armies = self.field, self.field.env, self.armies
        armies.script.begin()
        dice = field.dice
        for event in sorted(field.setup.events, key=lambda e: dice.uniform(e.name, "event lot")):
            env.process(
                self._happen(event.name, event.t, event.chance, event.effect, event.subject)
            )
        yield Phase(env, -field.now)
        self._supply.trace()
        armies.lookout.survey()
        for turn in range(1, field.setup.turns + 1):
            # 1. Every message and scripted event that is due comes before a phase; then arrivals.
            yield Phase(env, TURN)
            field.turn = turn
            if armies.arrive():
                yield Phase(env)  # So that they take up their orders.
            self._open_turn()
            # 2, 3. Command; and movement, combat and morale for each activation.
            for activation in self._command.activations():
                yield from self._play(activation)
            # 4. The combat system's end of turn, and logistics.
            yield Phase(env)
            self._umpire.apply(self._combat.end_turn(not self._command.grants_rallies))
            self._close_turn()
            if turn % constants.SUPPLY_TRACED_EVERY == 0:
                self._supply.trace()
            self._endurance.reckon()
            self._day.rejoin()
            self._quarters.move()
            # 5. Sighting, of the field as it now is.
            yield Phase(env)
            self.judge.check_objectives(self._umpire.marches)
            self._umpire.marches.clear()
            armies.lookout.survey()
            # 6. Victory.
            yield Phase(env)
            if self._umpire.strength_changed:
                self._umpire.strength_changed = False
                if verdict := self.judge.check_breaks():
                    return verdict
        return self.judge.winner_on_points(), "time"

    def _happen(self, name: str, t: int, chance: float, effect: str, subject: str) -> Life:
        field = self.field
        yield field.env.timeout(max(0, t - field.now))
        if not field.dice.chance(name, "event", chance):
            return
        if effect == "weather":
            field.sky.weather = cast("Weather", subject)
            field.record(Happened(field.now, effect, subject))
        else:
            field.set_bridge(subject, usable=effect == "repair")

    def _open_turn(self) -> None:
        field = self.field
        if field.sky.is_dark(field.now) != self._dark:
            self._dark = not self._dark
            field.record(Happened(field.now, "light", "night" if self._dark else "day"))
        field.traffic.drop_leavers(field.now)
        self._divided, self.armies.reordered = self.armies.reordered, []
        for brigade in self._divided:
            brigade.divide_turn()
        self._endurance.set_pace()

    def _close_turn(self) -> None:
        for brigade in self._divided:
            brigade.close_turn()
        for unit in self._umpire.moved:
            unit.moved = 0.0
        self._umpire.moved.clear()
        self._end_assaults()

    def _play(self, activation: Activation) -> Life:
        field, umpire, combat = self.field, self._umpire, self._combat
        for headquarters, unit in activation.generals:
            umpire.attach(headquarters, unit)
        for unit in activation.urge:
            umpire.urge(unit)
        if activation.units and (activation.move > 0 or activation.reform):
            yield Phase(field.env)
            moves = field.movement.moves(activation)
            umpire.move(map(self._within_supply, moves) if activation.in_supply else moves)
        if activation.units and activation.fire > 0:
            yield Phase(field.env)
            umpire.apply(combat.fight(activation))
            umpire.apply(combat.morale())
            for unit in activation.units:
                unit.moved = 0.0
        if activation.units and activation.melee:
            yield Phase(field.env)
            umpire.apply(combat.melee(activation))
            umpire.apply(combat.morale())
            self._end_assaults(activation)
        if umpire.follow_ups:
            yield from self._follow_up(activation)
        if activation.rally:
            umpire.apply(combat.rally(activation.rally))

    def _within_supply(self, move: Move) -> Move:
        """A move cut short, by thirds, at the last point that supply still reaches."""
        unit, way = move.unit, move.way
        if way is None or not unit.supplied or self._supply.reaches(unit.side, way.points[-1]):
            return move
        parts = (way.until(way.efforts[-1] * third / 3) for third in (2, 1))
        short = next((p for p in parts if self._supply.reaches(unit.side, p.points[-1])), None)
        return Move(unit, short, move.facing, move.formation, move.spent if short else 0.0)

    def _end_assaults(self, activation: Activation | None = None) -> None:
        field = self.field
        for unit in field.units() if activation is None else activation.units:
            if unit.assaulting is not None:
                field.assaulted.pop(unit.assaulting, None)
                unit.assaulting = None
        if activation is None:
            field.assaulted.clear()

    def _follow_up(self, cause: Activation) -> Life:
        """Take won ground, and pursue. A pursuit is not itself followed by another."""
        umpire, movement = self._umpire, self.field.movement
        follow_ups, umpire.follow_ups = umpire.follow_ups, []
        pursuers = []
        for follow_up in follow_ups:
            unit, to = follow_up.unit, follow_up.to
            gone = not isinstance(to, tuple) and (
                cause.pursuit or to.men == 0 or to.status == "fled"
            )
            if (
                unit.status in OBEYING
                and not gone
                and (move := movement.follow_up(unit, to, follow_up.metres))
            ):
                move = self._within_supply(move) if cause.in_supply else move
                pursuers += umpire.move([move], forced=True)
        if pursuers:
            yield from self._play(Activation(pursuers, melee=True, pursuit=True))
