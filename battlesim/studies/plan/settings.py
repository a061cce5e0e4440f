"""The range of a sampled setting."""

from battlesim.core.errors import InputError
from battlesim.inputs.entries import Entries
from battlesim.scenario import Scenario
from battlesim.scenario.ranges import Span
from battlesim.studies.plan import concerns
from battlesim.studies.plan.arms import Setting


class Range:
    """A setting that is sampled evenly between two ends."""

    def __init__(self, scenario: Scenario, ranges: Entries, path: str) -> None:
        self.origin = ranges.origins[path]
        ends = [scenario.with_changes({path: end}, self.origin) for end in ranges[path]]
        if (span := Span.between(ends[0], ends[1], path, scenario.setup.start)) is None:
            cause = "only numbers, durations and times can be sampled; list its values under `vary`"
            raise InputError(ranges.problem([path], cause))
        if span.low >= span.high:
            raise InputError(ranges.problem([path], "the first end must be less than the second"))
        self.span = span
        side = concerns.side_to_follow(
            scenario.setup, concerns.sides_changed(*(e.setup for e in ends))
        )
        self.setting = Setting(path, span.kind, side, (span.low, span.high))

    def at(self, share: float) -> str | float:
        """The value that lies `share` of the way along, as an override."""
        return self.span.override(self.span.at(share))
