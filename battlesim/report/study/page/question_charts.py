"""The charts of a study's own questions: its outcomes and its disputed inputs."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle

from matplotlib.figure import Figure

from battlesim.core.measures import MINUTE, clock
from battlesim.core.wording import capital
from battlesim.report.pages.palette import PALETTE, side_colours
from battlesim.report.study import dispute_findings
from battlesim.report.study.findings import leading_ranking
from battlesim.report.study.page import drawing
from battlesim.report.study.page.drawing import Axis, Row, Style
from battlesim.report.study.page.files import Chart
from battlesim.report.study.page.names import plain
from battlesim.studies import Study
from battlesim.studies.plan.arms import Asked, Plan, Setting
from battlesim.studies.stats import family, formatting
from battlesim.studies.stats.curves import Curve

_MOST_OUTCOMES, _MOST_ROWS = 12, 24
_LINES = (PALETTE["ink"], "#007a59", "#cc79a7", PALETTE["gold"])


def outcomes(study: Study) -> Iterator[Chart]:
    """For each outcome, its curves if those hold every arm, and else its mean in each arm."""
    curves = [curve for curve in study.curves if curve.setting == study.curves[0].setting]
    is_curved = len(curves) <= len(_LINES) and any(len(curve.arms) > 2 for curve in curves)
    for number, asked in enumerate(study.tally.named[:_MOST_OUTCOMES], 1):
        if any(summary.outcomes[asked.name].n for summary in study.arms.values()):
            caption, alt, draw = _curves(study, asked, curves) if is_curved else _arms(study, asked)
            caption += f" {formatting.NEVER}" * (asked.kind == "time")
            yield Chart(f"outcome-{number}", caption, alt, draw)


def disputes(study: Study) -> Iterator[Chart]:
    """The disputed inputs, by how far they move the main finding."""
    if (ranking := leading_ranking(study)) is None or ranking.is_blank:
        return
    plan, asked = study.manifest.plan, ranking.asked
    rows = [
        Row(
            f"{plain(plan, sway.dispute.path)}, {dispute_findings.ends(sway)}",
            sway.adjusted,
            style_of(plan, asked),
            formatting.bracketed(asked, sway.adjusted, 0),
        )
        for sway in ranking.sways[:_MOST_ROWS]
        if sway.adjusted.value is not None
    ]
    title = f"What moves {plain(plan, dispute_findings.subject(ranking))}"
    unit = {"chance": 100, "time": 1 / MINUTE}.get(asked.kind, 1)
    label = f"{capital(formatting.in_units(asked, '').strip() or 'change')}, across the dispute"
    axis = Axis(label, lambda change: f"{unit * change:z,.4g}", asked.kind == "time")
    allowed = formatting.allowing(family.comparisons(study.tally))
    caption = f"The first is the one most worth settling. A line is a 95% interval{allowed}."
    alt = f"{title}. {'; '.join(f'{row.label}: {row.figures}' for row in rows)}."
    yield Chart("disputes", caption, alt, partial(drawing.estimates, title, axis, rows, 0))


def outcome_axis(plan: Plan, asked: Asked) -> Axis:
    """For an outcome's own values."""
    if asked.kind == "time":
        return Axis("Mean time", partial(clock, plan.start), True, plan.start)
    if asked.kind == "chance":
        return Axis("Share of battles", lambda share: f"{100 * share:zg}%")
    return Axis("Mean" if asked.most is None else "Men, on average", "{:z,g}".format)


def setting_axis(plan: Plan, setting: Setting) -> Axis:
    """For the values of a varied path."""
    label, is_time = capital(plain(plan, setting.path)), setting.kind == "time"
    worded = partial(plan.worded, setting)
    return Axis(label, worded, is_time or setting.kind == "duration", plan.start * is_time)


def style_of(plan: Plan, asked: Asked) -> Style:
    """An outcome has the colour of its side."""
    return Style(asked.name, side_colours(plan.sides).get(asked.side or "", drawing.INK), "o")


def _arms(study: Study, asked: Asked) -> tuple[str, str, partial[Figure]]:
    plan, rows = study.manifest.plan, []
    for summary in study.arms.values():
        if summary.arm.point is None and (level := summary.outcomes[asked.name]).n:
            told = formatting.bracketed(asked, level, level.n, plan.start)
            rows.append(Row(plain(plan, summary.arm.name), level, style_of(plan, asked), told))
    caption = "A line is an arm's own 95% interval. A change is known better, as arms share seeds."
    caption += f" The first {_MOST_ROWS} arms are shown." * (len(rows) > _MOST_ROWS)
    rows, title = rows[:_MOST_ROWS], capital(asked.name)
    alt = f"{title}. {'; '.join(f'{row.label}: {row.figures}' for row in rows)}."
    return caption, alt, partial(drawing.estimates, title, outcome_axis(plan, asked), rows)


def _curves(
    study: Study, asked: Asked, curves: Sequence[Curve]
) -> tuple[str, str, partial[Figure]]:
    plan, setting = study.manifest.plan, curves[0].setting
    styles = [style_of(plan, asked)]
    if len(curves) > 1:
        looks = zip(curves, _LINES, cycle("os^D"))
        styles = [Style(plain(plan, curve.held), colour, mark) for curve, colour, mark in looks]
    lines = {
        style: dict(zip(curve.seconds, curve.outcomes[asked.name].points, strict=True))
        for style, curve in zip(styles, curves, strict=True)
    }
    title = f"{capital(asked.name)}, against {plain(plan, setting.path)}"
    told = (
        f"{formatting.bracketed(asked, level, 0, plan.start)} at {plan.worded(setting, x)}"
        for points in lines.values()
        for x, level in points.items()
    )
    axes = setting_axis(plan, setting), outcome_axis(plan, asked)
    caption = "Each dot is an arm, and the band its 95% interval."
    return caption, f"{title}: {'; '.join(told)}.", partial(drawing.response, title, *axes, lines)
