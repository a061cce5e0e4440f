"""One battle: it builds the engine's parts, and is the one place that says what happens first."""

from collections.abc import Generator, Mapping, Sequence
from math import inf
from typing import Any, cast

from simpy import Event

from battlesim.core.errors import InputError
from battlesim.core.measures import TURN, clock
from battlesim.core.orders import Order
from battlesim.core.protocols.picture import Holding
from battlesim.core.protocols.systems import Activation, Rulebook, Section
from battlesim.core.records import BattleEnded
from battlesim.core.result import LedgerEntry, Result, SideResult, UnitResult
from battlesim.core.setup import Setup
from battlesim.engine.calibration import Day
from battlesim.engine.command.chain import Chain
from battlesim.engine.command.ledger import Ledger
from battlesim.engine.command.players import Players
from battlesim.engine.command.post import Post
from battlesim.engine.command.written_orders import WrittenOrders
from battlesim.engine.knowledge.foresight import Foresight
from battlesim.engine.knowledge.sight import Eyes
from battlesim.engine.phases.combat import Combat
from battlesim.engine.phases.command import Command
from battlesim.engine.phases.endurance import Endurance
from battlesim.engine.phases.headquarters import HeadquartersMoves
from battlesim.engine.phases.logistics import Logistics
from battlesim.engine.phases.morale import Morale
from battlesim.engine.phases.movement import Movement
from battlesim.engine.phases.reinforcements import Reinforcements
from battlesim.engine.phases.sighting import Lookout
from battlesim.engine.phases.supply import Supply
from battlesim.engine.phases.umpire import Umpire
from battlesim.engine.phases.victory import Judge
from battlesim.engine.phases.witnesses import Witnesses
from battlesim.engine.plugins.wrappers import Plugins
from battlesim.engine.preamble import order_of_battle, preamble
from battlesim.engine.schedule import Life, Phase
from battlesim.engine.verdict.breaks import Verdict
from battlesim.engine.verdict.objectives import Objectives
from battlesim.engine.verdict.outcomes import OutcomeWatch
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield
from battlesim.engine.world.events import schedule_events


class Battle:
    """From its set-up to its result. It can be played in steps, and given orders between them."""

    def __init__(
        self,
        setup: Setup,
        rulebook: Rulebook,
        doctrines: Mapping[str, Section],
        seed: int,
        records: bool,
    ) -> None:
        self._rules, self._seed = rulebook.name, seed
        self.field = field = Battlefield(setup, seed, records)
        if records:
            field.records += preamble(setup, rulebook.name, seed, field.now)

        plugins = Plugins(field)
        self.day = day = Day(rulebook.calibration, field)
        combat = plugins.combat(rulebook.combat)
        field.tactics = combat = day.calibrated(combat)
        field.movement = plugins.movement(rulebook.movement)
        command = plugins.command(rulebook.command)

        objectives = sorted(
            setup.objectives, key=lambda o: field.dice.uniform(o.name, "objective lot")
        )
        holdings = [Holding(o.name, o.at, o.points, o.held_by, 0) for o in objectives]
        self.armies = armies = Armies(setup, field.dice)
        day.give_form(armies.units.values())
        plugins.protect(armies)
        if records:
            field.records += order_of_battle(setup, field.now)

        self.foresight = Foresight(setup)
        self._ledger = ledger = Ledger(field, armies)
        self._post = post = Post(field, armies, ledger)
        eyes = Eyes(field, armies, holdings)
        minds = plugins.doctrines(doctrines, armies)
        self.chain = chain = Chain(
            field, armies, self.foresight, ledger, post, eyes, minds, holdings
        )
        self._orders = WrittenOrders(field, chain, self.foresight, ledger, post)
        self.players = Players(field, chain, self.foresight, self._orders, doctrines)

        supply = Supply(field, chain)
        self.umpire = umpire = Umpire(field, chain, supply, day.numbers.casualties)
        self._reinforcements = Reinforcements(field, armies, chain, eyes, umpire)
        self._reinforcements.draw_up()
        chain.brief()
        endurance = Endurance(field, chain, supply, umpire)
        headquarters = HeadquartersMoves(field, armies, chain, umpire)
        witnesses = Witnesses(field, armies, chain, eyes, self._orders.orders)
        self.command = Command(command, field, chain, post, umpire, endurance)
        self._movement = Movement(field, umpire, supply)
        self._combat = Combat(combat, umpire)
        self._morale = Morale(combat, command, umpire)
        self._logistics = Logistics(field, supply, endurance, headquarters)
        self._lookout = Lookout(field, armies, chain, eyes, witnesses)
        self._objectives = Objectives(field, chain, eyes)
        self.judge = Judge(field, armies, chain, self._objectives, umpire, day)
        self._outcomes = OutcomeWatch(field, armies, self._objectives, self.judge.breaks)
        self._life = field.env.process(self._fight())

    # The order of the phases

    def _fight(self) -> Generator[Event, Any, Verdict]:
        field, env = self.field, self.field.env
        self._lookout.first_look()
        self._orders.begin()
        schedule_events(field, self.umpire.hit_commander)
        yield Phase(env, "logistics", -field.now)
        self._logistics.play()
        yield Phase(env, "sighting")
        self._lookout.play(self.umpire.take_firing())
        self._outcomes.look(())
        for turn in range(1, field.setup.turns + 1):
            yield Phase(env, "reinforcements", TURN)
            field.turn = turn
            self._reinforcements.play()
            yield Phase(env, "command")
            for activation in self.command.activations():
                yield from self._play(activation)
            self._movement.end_turn()
            yield Phase(env, "morale")
            self._morale.end_turn()
            self.command.close_turn()
            yield Phase(env, "logistics")
            self._logistics.play()
            yield Phase(env, "sighting")
            marches = self.umpire.take_marches()
            self._objectives.check(marches)
            self._lookout.play(self.umpire.take_firing())
            yield Phase(env, "victory")
            verdict = self.judge.play()
            self._outcomes.look(marches)
            if verdict:
                return verdict
        return self.judge.at_the_end()

    def _play(self, activation: Activation) -> Life:
        """One activation: movement, fire, close combat, pursuit and rallies."""
        env = self.field.env
        if activation.units and (activation.move > 0 or activation.reform):
            yield Phase(env, "movement")
            self._movement.play(activation)
        if activation.units and activation.fire > 0:
            yield Phase(env, "combat")
            self._combat.fire(activation)
            yield Phase(env, "morale")
            self._morale.after_fire(activation)
        if activation.units and activation.melee:
            yield Phase(env, "combat")
            self._combat.melee(activation)
            yield Phase(env, "morale")
            self._morale.after_melee(activation)
        if self.umpire.follow_ups:
            yield Phase(env, "movement")
            if pursuers := self._movement.follow_up(activation):
                yield from self._play(Activation(pursuers, melee=True, pursuit=True))
        if activation.rally:
            yield Phase(env, "morale")
            self._morale.rally(activation)

    # Stepping

    @property
    def over(self) -> bool:
        """Whether the battle has ended."""
        return self._life.processed

    @property
    def messages(self) -> Sequence[LedgerEntry]:
        """The ledger so far."""
        return self._ledger.entries

    def play_until(self, t: float) -> None:
        """Play all that happens by `t`, with the turn that ends then, unless the battle ends first.

        Unforeseen orders, and players' letters and rides, come after everything else of their
        moment, as the clock moves on.
        """
        orders, players = self._orders, self.players
        while not self.over and (due := min(orders.next_unforeseen(), players.next_due())) < t:
            self._run_clock(due)
            if not self.over:
                orders.send_unforeseen()
                players.act()
        self._run_clock(t)

    def hand_order(self, order: Order) -> None:
        """Add an unforeseen written order, to be `sent` now or later.

        The battle goes on exactly as if the scenario had had it from the start.
        """
        now, start = self.field.now, self.field.setup.start
        if self.over:
            raise InputError("the battle is over")
        if not order.unforeseen or order.sent is None or order.sent < max(now, 0):
            raise InputError(f"a new order must be unforeseen, and sent from {clock(start, now)}")
        if order.name in self._orders.orders:
            raise InputError(f"there is already an order called {order.name!r}")
        if order.when is not None and self.chain[order.sender].beliefs is None:
            raise InputError("only a headquarters can be handed a new order that has a condition")
        self._orders.add(order)

    def _run_clock(self, t: float) -> None:
        field, env, life = self.field, self.field.env, self._life
        if env.now < t < inf and not self.over:
            env.timeout(t - env.now)
        # An event has no callbacks once it is processed.
        while life.callbacks is not None and (now := env.peek()) <= t:
            field.now = now  # type: ignore[assignment]
            env.step()

    def result(self) -> Result:
        """Fight to the end."""
        self.play_until(inf)
        field, armies, judge = self.field, self.armies, self.judge
        verdict = cast("Verdict", self._life.value)
        self._post.close()
        self._ledger.close()
        field.record(BattleEnded(field.now, *verdict))
        units = [armies.units[f.name] for f in field.setup.forces if f.name in armies.units]
        return Result(
            scenario=field.setup.name,
            rules=self._rules,
            seed=self._seed,
            winner=verdict.winner,
            turns=field.turn,
            end_reason=verdict.end_reason,
            margin=verdict.margin,
            decided=verdict.decided,
            sides={
                side: SideResult(
                    men, judge.casualties(side), judge.points(side), judge.prisoners(side)
                )
                for side, men in field.setup.men.items()
            },
            objectives=field.holders,
            outcomes=self._outcomes.values(verdict, self._ledger.receipts),
            units={
                u.name: UnitResult(
                    u.side, u.start_men, u.casualties - u.strays, u.status,
                    round(u.x, 1), round(u.y, 1),
                )
                for u in units
            },
            arrivals=self._ledger.arrivals,
            anticipated=tuple(self._ledger.anticipated),
            ledger=self._ledger.entries,
            records=field.records,
        )  # fmt: skip
