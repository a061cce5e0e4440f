"""What `battlesim search` prints, and the files that it leaves in its folder."""

import json
from collections.abc import Callable, Iterator
from functools import wraps
from typing import TYPE_CHECKING, Any, ParamSpec

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from battlesim.core.wording import capital, count, listed
from battlesim.report import layout
from battlesim.report.study.outcome_findings import moved_in_words, stated
from battlesim.studies.plan.arms import Arm
from battlesim.studies.search import conduct
from battlesim.studies.search.result import Search
from battlesim.studies.stats import formatting
from battlesim.studies.stats.intervals import Estimate
from battlesim.studies.store.files import SEARCH, write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_ROWS, _MOST_DRAWN, _MOST_RIVALS = 10, 24, 3
_FLATTERED = "The trials flatter the best, which is why it is fought again."

_Arguments = ParamSpec("_Arguments")


def search_report(found: Search) -> RenderableType:
    """The table of trials, and then the findings."""
    return layout.spaced(
        Text(heading(found), style="bold"),
        _trials(found),
        *(Text(finding, style="bold") for finding in findings(found)),
        Text(found.confirmation.caveat + f" {_FLATTERED}" * bool(found.chosen), style="dim"),
    )


def as_json(found: Search) -> dict[str, Any]:
    """The facts, with their sentences."""
    return found.as_json() | {"findings": findings(found)}


def heading(found: Search) -> str:
    """The battle, the rules and the size of the search."""
    plan, tried = found.trials.manifest.plan, count(len(found.tried), "candidate")
    return f"{plan.title} under {plan.rulebooks[0]}: {tried} in {count(found.battles, 'battle')}"


def findings(found: Search) -> list[str]:
    """The answer, how it stood on fresh seeds, and what else might do as well."""
    if found.chosen is None:
        (path,) = found.settings(found.tried[0].arm)
        return [
            f"At no value of {path} that was tried is {_subject(found)} {_enough(found)} or more.",
            f"In the scenario as it stands, it is {_stated(found, found.check.baseline)}.",
        ]
    if found.goal.at_least is None:
        return [*_of_the_best(found, found.chosen), *_of_rivals(found), *_of_ends(found)]
    return [*_of_the_latest(found, found.chosen, found.goal.at_least), *_of_ends(found)]


def _subject(found: Search) -> str:
    name = found.goal.asked.name
    if found.goal.asked.is_win:
        return f"the {name} chance to win"
    return f"the {'chance of' if found.goal.asked.kind == 'chance' else 'mean of'} “{name}”"


def _enough(found: Search) -> str:
    return f"{100 * (found.goal.at_least or 0):g}%"


def _named(found: Search, arm: Arm) -> str:
    pairs = zip(arm.settings, found.worded(arm), strict=True)
    return ", ".join(f"{path}={value}" for path, value in pairs)


def _stated(found: Search, level: Estimate) -> str:
    asked, n, start = found.goal.asked, found.check.n, found.trials.manifest.plan.start
    _, low, high = formatting.figures(asked, level, n, start)
    return f"{stated(asked, level, n, start)} (95% interval {low} to {high})"


def _of_the_best(found: Search, chosen: Arm) -> Iterator[str]:
    goal, check, plan = found.goal, found.check, found.trials.manifest.plan
    words = ("latest", "earliest") if goal.asked.kind == "time" else ("highest", "lowest")
    sought = f"{_subject(found)} was {words[goal.is_lowest]} with {_named(found, chosen)}"
    asked = goal.asked
    fresh = (
        f"On {check.n:,} fresh seeds it is {_stated(found, check.best)}, against "
        f"{stated(asked, check.baseline, check.n, plan.start)} in the scenario as it stands: "
        f"{moved_in_words(asked, check.gain, 1)}."
    )
    if found.is_gain:
        yield f"{capital(sought)}. {fresh}"
    else:
        opening = "The search found no gain that can be told from luck."
        yield f"{opening} In the trials, {sought}. {fresh}"


def _of_rivals(found: Search) -> Iterator[str]:
    others, rivals = len(found.tried) - 1, found.rivals
    if not rivals:
        yield "In the trials, it was clearly better than every other candidate."
        return
    some = "any other candidate" if len(rivals) == others else f"{len(rivals):,} of the others"
    nearest = listed([" with ".join(found.worded(arm)) for arm in rivals[:_MOST_RIVALS]])
    link = ". Those that lasted longest were" if len(rivals) > _MOST_RIVALS else ":"
    yield f"The trials cannot tell it from {some}{link} {nearest}."


def _of_the_latest(found: Search, chosen: Arm, at_least: float) -> Iterator[str]:
    check = found.check
    verdict = "which leaves in doubt whether it is enough: a larger budget would tell"
    if check.best.low >= at_least or check.best.value == 1:
        verdict = "which bears that out"
    elif check.best.high < at_least:
        verdict = "which falls short: the true limit is earlier"
    yield (
        f"{capital(_subject(found))} is still {_enough(found)} or more as late as "
        f"{_named(found, chosen)}. On {check.n:,} fresh seeds it is {_stated(found, check.best)}, "
        f"{verdict}."
    )
    (path,) = chosen.values
    later = [
        t for t in found.tried if float(t.arm.values[path] or 0) > float(chosen.values[path] or 0)
    ]
    if later:
        arm, n, level = min(later, key=lambda trial: float(trial.arm.values[path] or 0))
        chance = f"{stated(found.goal.asked, level, n, 0)} in {count(n, 'trial')}"
        yield f"At {found.worded(arm)[0]}, the next that was tried, it was {chance}."


def _of_ends(found: Search) -> Iterator[str]:
    """The answer may lie beyond a range whose end was chosen."""
    assert found.chosen is not None
    arms, is_latest = found.trials.manifest.plan.arms, found.goal.at_least is not None
    for path in found.steps if is_latest or found.is_gain else ():
        values = [float(arm.values[path] or 0) for arm in arms]
        if found.chosen.values[path] in (max(values), None if is_latest else min(values)):
            yield f"That is the end of the range of {path}, so the answer may lie beyond it."


def _trials(found: Search) -> Table:
    plan, asked, shown = found.trials.manifest.plan, found.goal.asked, found.tried[:_MOST_ROWS]
    title = "The candidates" + " that were fought most" * (len(shown) < len(found.tried))
    result = f"{asked.name} wins" if found.goal.asked.is_win else asked.name
    paths = ", ".join(setting.path for setting in plan.settings)
    table = layout.table(title, [paths, "battles", result + ", %" * (asked.kind == "chance")])
    if found.goal.at_least is not None:
        shown = sorted(shown, key=lambda trial: float(trial.arm.values[paths] or 0))
    for arm, n, level in shown:
        cells = ", ".join(found.worded(arm)), f"{n:,}"
        table.add_row(*map(Text, (*cells, formatting.bracketed(asked, level, n, plan.start))))
    return table


def search_chart(found: Search) -> "Figure":
    """What was tried: along the path if there is one number, and else as a list."""
    from battlesim.report.study.page import drawing, question_charts
    from battlesim.report.study.page.names import plain

    plan, goal, check = found.trials.manifest.plan, found.goal, found.check
    axis = question_charts.outcome_axis(plan, goal.asked)
    style = question_charts.style_of(plan, goal.asked)
    title = f"{capital(_subject(found))}, in {count(len(found.tried), 'candidate')}"
    setting, *others = plan.settings
    xs = [trial.arm.values[setting.path] for trial in found.tried]
    if others or not all(isinstance(x, float) for x in xs):
        rows = [
            drawing.Row(", ".join(found.worded(arm)), level, style, count(n, "battle"))
            for arm, n, level in found.tried[:_MOST_DRAWN]
        ]
        fresh = drawing.Style("", drawing.INK, "D")
        checked = [
            ("the first, on fresh seeds", check.best),
            ("the baseline, on those", check.baseline),
        ]
        rows += [
            drawing.Row(name, level, fresh, count(check.n, "battle")) for name, level in checked
        ]
        return drawing.estimates(title, axis, rows)
    dots = [(float(x or 0), trial.level, trial.n) for x, trial in zip(xs, found.tried, strict=True)]
    rules = {"the baseline": check.baseline.value, "enough": goal.at_least}
    return drawing.trials(
        f"{title}, against {plain(plan, setting.path)}",
        (question_charts.setting_axis(plan, setting), axis),
        style,
        dots,
        (dots[0][0], check.best) if found.chosen else None,
        {name: value for name, value in rules.items() if value is not None},
    )


def leave_files(found: Search) -> None:
    """Write the answer and its chart into the search's folder, if it has one."""
    from battlesim.report.study.page.drawing import exported

    if found.saved_in is not None:
        contents = (
            json.dumps(as_json(found), indent=1).encode(),
            *exported(lambda: search_chart(found)),
        )
        for name, content in zip(SEARCH, contents, strict=True):
            write_whole(found.saved_in, name, content)


def _leaving_files(seek: Callable[_Arguments, Search]) -> Callable[_Arguments, Search]:
    """The layer of studies may not import that of reports."""

    @wraps(seek, assigned=("__name__", "__qualname__", "__doc__"))
    def reported(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> Search:
        leave_files(found := seek(*args, **kwargs))
        return found

    return reported


search = _leaving_files(conduct.search)
