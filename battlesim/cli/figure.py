"""`run --figure`: its flags, which are checked before the battle, and the drawing after it."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from battlesim.cli import options
from battlesim.core.errors import InputError, Problem, unknown
from battlesim.core.measures import clock

if TYPE_CHECKING:
    from battlesim.core.result import Result
    from battlesim.scenario import Scenario


class Figure(NamedTuple):
    """The picture that was asked for: the moment `t`, through `commander`'s eyes if he is given."""

    path: Path
    scenario: "Scenario"
    t: int
    commander: str | None

    def write(self, result: "Result") -> None:
        from battlesim.report.printed_map.moment import moment
        from battlesim.report.printed_map.sheet import write_map

        if (end := result.records[-1].t) < self.t:
            time = clock(self.scenario.setup.start, end)
            options.warn(f"this battle ended at {time}, so the figure shows that")
        write_map(moment(self.scenario, result.records, self.t, self.commander), self.path)


def asked_for(path: Path, scenario: "Scenario", at: str, commander: str | None) -> Figure:
    """Refuses a time that is outside the scenario, and a name that is no commander's."""
    from battlesim.battle import fork_time
    from battlesim.inputs.names import Spellings, tidy

    setup = scenario.setup
    t = fork_time(setup, at, "draw the field")
    if t > setup.duration:
        end = clock(setup.start, setup.duration)
        raise InputError(f"cannot draw the field at {at}: the battle ends by {end}")
    if commander is not None:
        commanders = [force.name for force in setup.forces if force.arm == "hq"]
        commander = Spellings(commanders).of(tidy(commander).strip())
        if commander not in commanders:
            raise InputError(Problem(unknown("commander", commander, commanders), "--as"))
    return Figure(path, scenario, t, commander)
