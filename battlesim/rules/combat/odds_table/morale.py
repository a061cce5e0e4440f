"""What follows from losses: morale checks, retreats, breaking, running, and being rallied."""

from collections.abc import Iterator, Mapping, Sequence

from battlesim.core.measures import SLACK
from battlesim.core.protocols.outcomes import Become, FollowUp, Halt, Outcome, Reform, Retreat
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING, Status
from battlesim.rules.combat.contact import is_within
from battlesim.rules.combat.odds_table.close_combat import Verdict
from battlesim.rules.combat.odds_table.roster import Roster


class Morale:
    """The checks and rallies of one battle. A broken unit's status is `routing`."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._rule = roster.numbers.morale
        self._rally = roster.numbers.rally
        self._field = roster.field
        self._dice = roster.dice

    def after_fire(self, struck: Mapping[Unit, float]) -> Iterator[Outcome]:
        """Check the units that fire has cost steps. Shaken ones that fail fall back."""
        for unit, steps in struck.items():
            if unit.status not in OBEYING:
                continue
            status = self._worn(unit)
            share = steps / self._roster.size(unit)
            checks = status != "routing" and self._dice.chance(unit.name, "galled", share)
            if checks and not self._roster.passes(unit, "morale", {}):
                status = "shaken"
                if unit.status == "shaken":
                    yield Retreat(unit, self._roster[unit].foe, self._rule.retreat)
                    yield Halt(unit, self._rule.halt_turns)
            yield from self._become(unit, status, "fire")

    def after_combat(self, verdicts: Sequence[Verdict]) -> list[Outcome]:
        """The beaten check and retreat; then attackers who won take the ground, or pursue."""
        outcomes: list[Outcome] = []
        statuses: dict[Unit, Status] = {}
        for verdict in verdicts:
            unit, effect = verdict.unit, verdict.effect
            if unit.status not in OBEYING:
                continue
            self._roster[unit].foe = verdict.foe.nearest_to(unit.x, unit.y)
            status = self._worn(unit) if effect.steps else unit.status
            if effect.retreats:
                status = self._beaten(verdict, status)
            if status in OBEYING and (effect.retreats or verdict.repulsed or _recoils(verdict)):
                self._roster.thrown_back.add(unit)
                status = self._fall_back(unit, status, outcomes)
            statuses[unit] = status
            outcomes += self._become(unit, status, "melee")
        for verdict in verdicts:
            unit, foe = verdict.unit, verdict.foe
            if verdict.won and verdict.attacked and statuses.get(unit) in OBEYING:
                pursues = unit.branch == "horse" and statuses.get(foe) == "routing"
                move = self._field.full_move(unit, "open_order" if pursues else unit.formation)
                outcomes.append(FollowUp(unit, foe if pursues else foe.at, move))
        return outcomes

    def _worn(self, unit: Unit) -> Status:
        """The status that a unit's losses alone leave it, when it has just had more."""
        lost = unit.casualties / unit.muster
        if lost >= self._rule.breaks_at:
            return "routing"
        return "shaken" if lost >= self._rule.shaken_at else unit.status

    def _beaten(self, verdict: Verdict, status: Status) -> Status:
        unit = verdict.unit
        if verdict.alone and verdict.foe.branch != "guns":
            return "destroyed"
        ridden_into = unit.formation == "square" and verdict.foe.branch == "horse"
        if verdict.effect.breaks or ridden_into or status == "routing":
            return "routing"
        charged = verdict.charged and unit.branch == "foot"
        if self._roster.passes(unit, "morale", {"charged": self._rule.charged} if charged else {}):
            return status
        return "routing" if unit.status == "shaken" else "shaken"

    def _fall_back(self, unit: Unit, status: Status, outcomes: list[Outcome]) -> Status:
        """Retreat a unit, and return its status.

        With no way back, the steady lose more and stand, and the shaken lay down their arms.
        """
        roster, rule = self._roster, self._rule
        foe = roster[unit].foe
        if self._field.line_of_retreat(unit, foe, rule.retreat) is not None:
            outcomes += Retreat(unit, foe, rule.retreat), Halt(unit, rule.halt_turns)
        elif status == "shaken":
            return "destroyed"
        else:
            outcomes.append(roster.loss(unit, rule.cornered * roster.size(unit), "cornered"))
        return status

    def _become(self, unit: Unit, status: Status, cause: str) -> Iterator[Outcome]:
        if status != unit.status:
            surrenders = status == "destroyed" and unit.branch != "guns"
            if status == "destroyed":
                cause = "surrender" if surrenders else "guns taken"
            yield Become(unit, status, cause, surrenders)
            if status == "routing":
                self._roster[unit].broke_in = self._field.turn
                yield self._run(unit)

    def _run(self, unit: Unit) -> Outcome:
        foe, metres = self._roster[unit].foe, self._field.full_move(unit, "open_order")
        if self._field.line_of_retreat(unit, foe, metres) is None and self._field.in_contact(unit):
            return Become(unit, "destroyed", "surrender", taken=True)
        return Retreat(unit, foe, metres)

    def needs_rally(self, unit: Unit) -> bool:
        """Whether a unit is shaken or broken, is not past rallying, and has a moment's peace."""
        if unit.status == "steady":
            return False
        return (
            unit.status in ("shaken", "routing")
            and unit.casualties < self._rule.breaks_at * unit.muster
            and self._field.turn not in (unit.melee_in, self._roster[unit].broke_in)
            and (unit.threat is None or self._is_clear(unit, unit.threat))
        )

    def _is_clear(self, unit: Unit, threat: Unit) -> bool:
        """Whether a unit is far enough from the enemy to rally. A garrison has its walls."""
        if not is_within(unit, threat, self._rally.clear):
            return True
        return (
            unit.status == "shaken"
            and self._roster.is_garrison(unit, threat)
            and not is_within(unit, threat, self._roster.numbers.contact + SLACK)
        )

    def rally(self, unit: Unit) -> list[Outcome]:
        """One attempt: the broken form again, shaken, and the shaken steady."""
        if not self.needs_rally(unit):
            return []
        broken = unit.status == "routing"
        modifiers = {
            "leader": self._rally.leader[unit.leader],
            "broken": self._rally.broken * broken,
        }
        if not self._roster.passes(unit, "rally", modifiers):
            return []
        if broken:
            return [Become(unit, "shaken", "rallied"), Reform(unit, "line")]
        return [Become(unit, "steady", "rallied")]

    def run_on(self, unit: Unit) -> list[Outcome]:
        """A broken unit's end of turn: it runs until it is safe, and in the end it scatters."""
        sheet, threat = self._roster[unit], unit.threat
        since = self._field.turn - sheet.broke_in
        if since >= self._rally.turns:
            return [Become(unit, "fled", "could not be rallied")]
        if since == 0 or threat is None or not is_within(unit, threat, self._rally.safe):
            return []
        sheet.foe = threat.nearest_to(unit.x, unit.y)
        return [self._run(unit)]


def _recoils(verdict: Verdict) -> bool:
    """Whether these are horse who attacked foot or guns in vain, and so must fall back."""
    stood = not verdict.won and verdict.foe.branch != "horse"
    return stood and verdict.attacked and verdict.unit.branch == "horse"
