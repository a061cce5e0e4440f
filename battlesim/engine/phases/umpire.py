"""Applying what the rules return. Nothing else changes a unit's men, place or status."""

from collections.abc import Iterable

from battlesim.core.measures import SLACK, Point
from battlesim.core.protocols.ground import Way
from battlesim.core.protocols.outcomes import (
    Become,
    Fire,
    FollowUp,
    GiveWay,
    Halt,
    LeaderHit,
    Loss,
    Melee,
    Move,
    Outcome,
    Reform,
    Retreat,
)
from battlesim.core.records import (
    Fired,
    HeadquartersMoved,
    MeleeFought,
    MenLost,
    StatusChanged,
    Straggled,
)
from battlesim.core.units import Headquarters, Unit, gap
from battlesim.core.words import OBEYING, ON_FIELD, Formation, Status
from battlesim.engine import constants
from battlesim.engine.command.chain import Chain
from battlesim.engine.knowledge.gunfire import Firing
from battlesim.engine.phases.supply import Supply
from battlesim.engine.world.battlefield import Battlefield


class Umpire:
    """Applies moves and outcomes, and records them."""

    def __init__(self, field: Battlefield, chain: Chain, supply: Supply, casualties: float) -> None:
        """`casualties` is the share of the men lost who are not merely strays."""
        self._straying = 1 - casualties
        self._field = field
        self._chain = chain
        self._supply = supply
        self.follow_ups: list[FollowUp] = []
        self.collapses: list[GiveWay] = []
        self._firing = Firing()
        self._marches: list[tuple[Unit, Way]] = []

    def take_marches(self) -> list[tuple[Unit, Way]]:
        """The moves that units have made of their own will, since this was last asked."""
        marches, self._marches = self._marches, []
        return marches

    def take_firing(self) -> Firing:
        """The firing since this was last asked."""
        firing, self._firing = self._firing, Firing()
        return firing

    # Places

    def bring_on(self, unit: Unit, formation: Formation) -> None:
        """Put a unit on the field."""
        unit.status, unit.formation = "steady", formation
        self._field.enter(unit)

    def face(self, unit: Unit, facing: Point) -> None:
        """Turn a unit that has just come on."""
        unit.fx, unit.fy = fx, fy = unit.came_facing = facing
        self._field.place(unit)
        back = constants.REAR_METRES
        self._field.rears[unit] = unit.x - fx * back, unit.y - fy * back
        self._field.record_position(unit)

    def move_headquarters(self, headquarters: Headquarters, to: Point) -> None:
        """Put a headquarters somewhere else."""
        headquarters.x, headquarters.y = to
        if self._field.listening:
            self._field.record(HeadquartersMoved(self._field.now, headquarters.name, *to))

    def attach(self, headquarters: Headquarters, unit: Unit | None) -> None:
        """Put a commander with a unit, or take him from the one that he is with."""
        if headquarters.leading is not None and headquarters.leading.general is headquarters:
            headquarters.leading.general = None
        headquarters.leading = None if headquarters.fallen else unit
        if headquarters.leading is not None:
            headquarters.leading.general = headquarters

    def move(self, moves: Iterable[Move], forced: bool = False) -> list[Unit]:
        """Make moves together. Returns the units that have closed with an enemy."""
        field, brigades, turn = self._field, self._chain.brigades, self._field.turn
        assaults = []
        for move in list(moves):
            unit, way = move.unit, move.way
            unit.fx, unit.fy = move.facing
            unit.formation = move.formation
            if move.spent:
                unit.moved += move.spent
            if way is not None and way.efforts[-1] > 0:
                unit.x, unit.y = way.points[-1]
                unit.moved_in = turn
                on_road = unit.formation == "march_column" and field.ground.on_road(unit.x, unit.y)
                field.traffic.note_move(unit, way, on_road)
                if not forced:
                    self._marches.append((unit, way))
                    if not unit.retreating:
                        unit.stood_at = way.points[-1]
            if move.intent is not None:
                brigades[unit.name].note_move(move)
            field.place(unit)
            if move.assault is not None:
                assaults.append((unit, move.assault))
            if field.listening:
                field.record_position(unit, way, forced)
        return [unit for unit, enemy in assaults if self._close(unit, enemy)]

    def _close(self, unit: Unit, enemy: Unit) -> bool:
        field = self._field
        if enemy.status not in ON_FIELD or gap(unit, enemy) > field.tactics.contact + SLACK:
            return False
        if not field.can_meet(unit.at, enemy.at):
            return False
        unit.assaulting = unit.threat = enemy
        field.assaulted[enemy] = unit
        if enemy.assaulting is None:
            enemy.threat = unit
        if unit.branch == "horse":
            enemy.cavalry_threat = unit
        return True

    def forget_moves(self, units: Iterable[Unit]) -> None:
        """What these units have moved takes nothing from their next fire."""
        for unit in units:
            unit.moved = 0.0

    def end_assaults(self, units: Iterable[Unit]) -> None:
        """These units are no longer closing with anybody."""
        for unit in units:
            if unit.assaulting is not None:
                self._field.assaulted.pop(unit.assaulting, None)
                unit.assaulting = None

    def close_turn(self) -> None:
        """No move or assault carries over into the next turn."""
        self.forget_moves(self._field.units())
        self.end_assaults(self._field.units())
        self._field.assaulted.clear()

    # Outcomes

    def apply(self, outcomes: Iterable[Outcome]) -> None:
        """Apply outcomes together: losses and statuses first, then retreats."""
        for outcome in sorted(outcomes, key=lambda outcome: isinstance(outcome, Retreat)):
            match outcome:
                case Fire():
                    self._fire(outcome)
                case Loss():
                    self.lose(outcome.unit, outcome.men, outcome.cause, outcome.taken)
                case Become():
                    self.become(outcome.unit, outcome.status, outcome.cause, outcome.taken)
                case Melee():
                    self._melee(outcome)
                case FollowUp():
                    self.follow_ups.append(outcome)
                case LeaderHit():
                    self.hit_commander(outcome.headquarters.name, outcome.cause)
                case GiveWay():
                    self.collapses.append(outcome)
                case _:
                    self._compel(outcome)

    def hit_commander(self, headquarters: str, cause: str = "hit") -> None:
        """The commander of a headquarters falls."""
        commander = self._chain.commanders[headquarters]
        commander.fall(cause)
        self.attach(commander.headquarters, None)

    def _compel(self, outcome: Halt | Reform | Retreat) -> None:
        field, unit = self._field, outcome.unit
        if unit.status not in ON_FIELD:
            return
        if isinstance(outcome, Reform):
            self.move([Move(unit, None, (unit.fx, unit.fy), outcome.formation)], forced=True)
            return
        self._break_off(unit)
        if isinstance(outcome, Halt):
            unit.halted_in = max(unit.halted_in, field.turn + outcome.turns)
        elif move := field.movement.retreat(unit, outcome.away_from, outcome.metres):
            self.move([move], forced=True)

    def _break_off(self, unit: Unit) -> None:
        enemy, unit.assaulting = unit.assaulting, None
        if enemy is not None and self._field.assaulted.get(enemy) is unit:
            del self._field.assaulted[enemy]

    def _fire(self, fire: Fire) -> None:
        field, unit, target = self._field, fire.unit, fire.target
        unit.fired_in = target.under_fire_in = turn = field.turn
        if field.first_shot_in is None:
            field.first_shot_in = turn
        self._supply.spend(unit, fire.weapon, fire.share)
        guns = fire.weapon == "guns"
        heard = constants.GUNS_HEARD_METRES if guns else constants.MUSKETRY_HEARD_METRES
        self._firing.add(unit.x, unit.y, heard)
        if field.listening:
            metres = round(gap(unit, target))
            field.record(Fired(field.now, unit.name, target.name, fire.weapon, metres, fire.hits))

    def _melee(self, melee: Melee) -> None:
        field = self._field
        if field.first_shot_in is None:
            field.first_shot_in = field.turn
        for unit in (*melee.attackers, *melee.defenders):
            unit.melee_in = field.turn
        self._firing.add(*melee.defenders[0].at, constants.MUSKETRY_HEARD_METRES)
        if field.listening:
            attackers = tuple(unit.name for unit in melee.attackers)
            defenders = tuple(unit.name for unit in melee.defenders)
            field.record(MeleeFought(field.now, attackers, defenders, melee.winner))

    # Men and status

    def straggle(self, unit: Unit, men: int) -> None:
        """Men fall out of the ranks; or come back, if `men` is negative."""
        if men:
            unit.men -= men
            unit.stragglers += men
            self._field.place(unit)
            self._field.record(Straggled(self._field.now, unit.name, men, unit.men))

    def recall(self, unit: Unit, strays: int) -> None:
        """Strays come back to their colours."""
        if strays:
            unit.strays -= strays
            unit.casualties -= strays
            unit.men += strays
            self._field.record(Straggled(self._field.now, unit.name, -strays, unit.men))
            if unit.status in ON_FIELD:
                self._field.place(unit)

    def round_up(self, unit: Unit, men: int, strays: int) -> None:
        """The battle is over, and the pursuit takes these of a unit's men and of its strays."""
        self.recall(unit, strays)
        if taken := men + strays:
            unit.men -= taken
            unit.casualties += taken
            unit.prisoners += taken
            self._field.record(
                MenLost(self._field.now, unit.name, taken, unit.men, "pursuit", True)
            )

    def lose(self, unit: Unit, men: int, cause: str, taken: bool = False) -> None:
        """Take casualties from a unit."""
        men = min(men, unit.men)
        if men <= 0 or unit.status not in ON_FIELD:
            return
        field = self._field
        strays = 0
        if self._straying and not taken:
            before = round(unit.casualties * self._straying)
            strays = round((unit.casualties + men) * self._straying) - before
            unit.strays += strays
        unit.men -= men
        unit.casualties += men
        unit.prisoners += men * taken
        if unit.assaulting is None and unit not in field.assaulted:
            # In a melee its front stays, or those at its corners would lose contact.
            field.place(unit)
        if field.listening:
            if strays:
                field.record(Straggled(field.now, unit.name, strays, unit.men + men - strays))
            if men > strays:
                field.record(MenLost(field.now, unit.name, men - strays, unit.men, cause, taken))
        if unit.men == 0:
            self.become(unit, "destroyed", cause)

    def become(self, unit: Unit, status: Status, cause: str, taken: bool = False) -> None:
        """Change a unit's status."""
        if status == unit.status or unit.status not in ON_FIELD:
            return
        if status == "destroyed" and unit.men:
            self.lose(unit, unit.men, cause, taken)
            return
        field, brigade = self._field, self._chain.brigades[unit.name]
        obeyed, unit.status = unit.status in OBEYING, status
        if field.listening:
            field.record(StatusChanged(field.now, unit.name, status, cause))
        brigade.has_been_shaken |= status != "steady"
        brigade.has_news(status)
        if obeyed != (status in OBEYING):
            self._break_off(unit)
            brigade.rouse()
        if status not in ON_FIELD:
            field.leave(unit)
            unit.threat = None
            if unit.general is not None:
                self.attach(unit.general, None)
