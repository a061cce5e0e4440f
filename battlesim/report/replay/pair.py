"""What the page says of two battles side by side: which is which, and why they part."""

from typing import TYPE_CHECKING

from battlesim.core.parting import facts, parting
from battlesim.core.result import Result
from battlesim.core.wording import listed
from battlesim.report.battle.account import MAJOR, Line
from battlesim.report.study.explanation_text import contrasted
from battlesim.report.study.page.names import plain, sampled_values

if TYPE_CHECKING:
    from battlesim.studies.plan.arms import Arm, Plan


def caption(plan: "Plan", arm: "Arm") -> str:
    """`What if: french order delay at 60 min`. The map gives the rules."""
    parts = [f"the variant “{arm.variant}”"] if arm.variant else []
    parts += [f"{s.path}={arm.label(s.path)}" for s in plan.settings if not s.sampled]
    parts += sampled_values(plan, arm)
    role = "Baseline" if arm.baseline is None else "What if"
    if not parts:
        return arm.name if len(plan.rulebooks) > 1 else "Baseline: the scenario as written"
    return f"{role}: {plain(plan, listed(parts))}"


def parting_line(first: Result, second: Result) -> Line | None:
    """The first thing that one battle has and the other lacks; None if they are the same."""
    parted = parting(facts(first.records), facts(second.records))
    if parted is None:
        return None
    own = zip(("first", "second"), contrasted(parted), strict=True)
    reasons = "; ".join(f"in the {which} alone, {fact}" for which, fact in own if fact)
    return Line(parted.t, f"Here the two battles part: {reasons}.", MAJOR)
