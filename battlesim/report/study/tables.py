"""A study as tables and sentences that fit 80 columns."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from battlesim.report import layout
from battlesim.report.study import dispute_findings
from battlesim.report.study.findings import (
    MOST_TOLD,
    comparisons,
    effect,
    findings,
    leading_ranking,
    step_in_words,
)
from battlesim.studies import Study
from battlesim.studies.stats import family, formatting
from battlesim.studies.stats.intervals import Estimate
from battlesim.studies.stats.summary import Summary

_DIRECTIONS = {-1: "falls", 0: "unclear", 1: "rises"}


def study_report(study: Study) -> RenderableType:
    """The tables, and then the findings, which a terminal leaves in view."""
    return layout.spaced(
        Text(study.heading, style="bold"),
        *_arms(study),
        *_rulebooks(study),
        *_curves(study),
        *_samples(study),
        *_disputes(study),
        *(Text(finding, style="bold") for finding in findings(study)),
        Text(_footnote(study), style="dim"),
    )


def _arms(study: Study) -> Iterator[Table]:
    plan = study.manifest.plan
    shown = [summary for summary in study.arms.values() if summary.arm.point is None]
    varied = [setting.path for setting in plan.settings if not setting.sampled]
    # A lone varied path heads the column, and its values label the rows.
    lone = varied[0] if len(varied) == 1 else None

    def label(summary: Summary) -> str:
        arm = summary.arm
        text = arm.change.replace(f"{lone}=", "") if lone else arm.change
        if arm.baseline is None:
            return f"{text} (baseline)" if text else "baseline"
        return text

    for title, (headings, lines) in formatting.grids(study.tally, shown, label).items():
        table = layout.table(f"{title}, by {lone}" if lone else title, ["", *headings])
        for summary, of_arm in zip(shown, lines, strict=True):
            if summary.arm.baseline is None and len(plan.rulebooks) > 1:
                if len(shown) == len(plan.rulebooks):
                    of_arm = [(summary.arm.rules, of_arm[0][1])]
                else:
                    table.add_row(Text(summary.arm.rules, style="italic"))
            for name, cells in of_arm:
                table.add_row(*map(Text, (name, *cells)))
        yield table


def _rulebooks(study: Study) -> Iterator[Table]:
    if len(study.manifest.plan.rulebooks) == 1:
        return
    for group in comparisons(study):
        arm = group[0][0].arm
        table = layout.table(
            f"The {arm.side} chance with {arm.change}, %"
            + formatting.allowing(group[0][1].comparisons),
            ["rulebook", "baseline", "changed", "change", "direction"],
        )
        for summary, change in group:
            found, (now, then) = effect((summary, change)), change.rates[arm.side]
            cells = (
                summary.arm.rules,
                *(formatting.points(rate, change.pairs)[0] for rate in (then, now)),
                formatting.share(found, change.pairs, signed=True),
                _DIRECTIONS[found.sign],
            )
            table.add_row(*map(Text, cells))
        yield table


def _curves(study: Study) -> Iterator[Table]:
    """A table of the curves, when there are too many for a sentence each."""
    if len(study.curves) <= MOST_TOLD:
        return
    plan = study.manifest.plan
    for setting in dict.fromkeys(curve.setting for curve in study.curves):
        curves = [curve for curve in study.curves if curve.setting == setting]
        step = step_in_words(study, curves[0])
        table = layout.table(
            f"The {setting.side} chance against {setting.path}"
            + formatting.allowing(family.comparisons(study.tally)),
            ["", f"points in {step}", "favourite changes at"],
        )
        for curve in curves:
            slope = formatting.share(curve.per_step(curve.adjusted), formatting.FINE_FROM, True)
            if (its_step := step_in_words(study, curve)) != step:
                slope += f" in {its_step}"
            tip = curve.tipping
            at = f"{'' if tip.clear else 'perhaps '}{plan.worded(setting, tip.at)}" if tip else "-"
            table.add_row(*map(Text, (curve.held, slope, at)))
        yield table


def _samples(study: Study) -> Iterator[Table]:
    plan = study.manifest.plan
    for sample in study.sensitivities:
        side = sample.arms[0].side
        influences = sample.influences[side]
        indexed = influences[0].total is not None
        table = layout.table(
            f"What moves the {side} chance, over {len(sample.arms):,} sampled arms"
            + (f" ({sample.held})" if sample.held else ""),
            ["", "bottom to top, %", *(["Sobol: alone", "Sobol: in all"] if indexed else [])],
        )
        for influence in influences:
            setting = influence.setting
            ends = " to ".join(plan.worded(setting, end) for end in setting.sampled or ())
            indices = [_index(e) for e in (influence.first_order, influence.total) if e]
            table.add_row(Text(setting.path), end_section=False)
            cells = f"  {ends}", formatting.share(influence.effect, 0, signed=True), *indices
            table.add_row(*map(Text, cells))
        yield table


def _disputes(study: Study) -> Iterator[Table]:
    if (ranking := leading_ranking(study)) is None or ranking.is_blank:
        return
    asked = ranking.asked
    unit = formatting.in_units(asked, "").strip()
    title = f"The disputed inputs, by how far they move {dispute_findings.subject(ranking)}"
    table = layout.table(title, ["", "from, to", unit or "change"])
    for sway in ranking.sways:
        cells = dispute_findings.ends(sway), formatting.bracketed(asked, sway.change, 0)
        table.add_row(*map(Text, (sway.dispute.path, *cells)))
    yield table


def _index(index: Estimate) -> str:
    if index.value is None:
        return "not measured"
    return f"{index.value:z.2f} ± {index.half_width:.2f}"


def _footnote(study: Study) -> str:
    notes = [study.caveat]
    if comparisons(study):
        notes.append(study.pairing)
        if study.missing or study.failures or study.manifest.counts:
            notes.append("A change counts only the seeds that both arms finished.")
    if any(asked.kind == "time" for asked in study.tally.outcomes.values()):
        notes.append(formatting.NEVER)
    if family.comparisons(study.tally) > 1:
        notes.append(formatting.ALONE)
        notes.append("The findings allow for all the arms, sides and settings compared.")
    if study.failures:
        notes.append(f"Failed battles, which count for neither side: {len(study.failures):,}.")
    return " ".join(notes)
