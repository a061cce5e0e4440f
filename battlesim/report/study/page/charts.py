"""Which charts a study gets, and what goes into each."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import ceil, fsum

import numpy as np

from battlesim.core.measures import MINUTE
from battlesim.core.result import DRAW, STAGES
from battlesim.core.wording import capital, count
from battlesim.report.pages.palette import PALETTE, side_colours
from battlesim.report.study.explanation_tables import ledger_label
from battlesim.report.study.findings import comparisons, effect, largest_first
from battlesim.report.study.page import drawing, question_charts
from battlesim.report.study.page.drawing import Bar, Panel, Row, Style
from battlesim.report.study.page.evidence import Evidence, cause
from battlesim.report.study.page.files import Chart, DrawnChart
from battlesim.report.study.page.names import plain
from battlesim.studies import Study
from battlesim.studies.stats import family, formatting
from battlesim.studies.stats.curves import Curve
from battlesim.studies.stats.sensitivity import Sensitivity

_MOST_ROWS, _MOST_PANELS, _MOST_HISTOGRAMS, _MOST_ORDERS = 36, 9, 24, 8
# From Okabe and Ito's palette, with neighbours that differ in lightness.
_STAGES = {
    "writing": "#56b4e9",
    "held back": PALETTE["ink"],
    "waiting for a rider": "#cc79a7",
    "riding": PALETTE["gold"],
    "finding the recipient": "#007a59",
    "reacting": PALETTE["rule"],
}


def drawn(study: Study, evidence: Evidence) -> tuple[list[DrawnChart], list[str]]:
    """The pictures, and a sentence for each section whose charts could not be drawn."""
    sections = _Sections(study, evidence)
    pictures, gaps = [], []
    for section, charts in {
        "curves": sections.curves(),
        "sensitivity": sections.samples(),
        "comparisons": sections.comparisons(),
        "outcomes": question_charts.outcomes(study),
        "disputes": question_charts.disputes(study),
        "losses": sections.losses(),
        "orders": sections.order_time(),
    }.items():
        try:
            for name, caption, alt, draw in charts:
                pictures.append(DrawnChart(section, name, caption, alt, *drawing.exported(draw)))
        except Exception as error:  # The other charts, and the words, are still worth having.
            gaps.append(f"a chart of the {section} could not be drawn: {cause(error)}")
    return pictures, gaps


class _Sections:
    """Each method gives the charts of one section: none, if the study has nothing for it."""

    def __init__(self, study: Study, evidence: Evidence) -> None:
        self._study, self._evidence, self._plan = study, evidence, study.manifest.plan
        self._plain = partial(plain, self._plan)
        colours = side_colours(self._plan.sides).items()
        self._styles = {
            s: Style(s, c, marker) for (s, c), marker in zip(colours, "os", strict=True)
        }
        self._finished = [s for s in study.arms.values() if s.n and s.arm.point is None]
        allowed = formatting.allowing(family.comparisons(study.tally))
        self._marks = f"A line is a 95% interval{allowed}; a hollow mark cannot be told from zero."

    def curves(self) -> Iterator[Chart]:
        settings = list(dict.fromkeys(curve.setting for curve in self._study.curves))
        for number, setting in enumerate(settings, 1):
            curves = [curve for curve in self._study.curves if curve.setting == setting]
            shown, name = curves[:_MOST_PANELS], self._plain(setting.path)
            panels = [self._panel(curve, 9 if len(shown) == 1 else 5) for curve in shown]
            title = f"The chance to win, against {name}"
            axis = capital(name) + (", in minutes" if setting.kind == "duration" else "")
            caption = "Each dot is an arm, and each band its side's 95% interval."
            if any(panel.mark for panel in panels):
                caption += " At the dashed line the two chances cross."
            yield Chart(
                f"curve-{number}",
                caption + _some(len(shown), len(curves), "the first {}", "curves"),
                f"{title}. {' '.join(map(self._curve_in_words, shown))}",
                partial(drawing.curves, title, axis, panels),
            )

    def _panel(self, curve: Curve, most_ticks: int) -> Panel:
        worded, xs = partial(self._plan.worded, curve.setting), curve.seconds
        ticks = {xs[0]: ""}
        for x in xs:  # Only those with room for their labels.
            if x - max(ticks) >= (xs[-1] - xs[0]) / (2 * most_ticks) or x == xs[0]:
                ticks[x] = worded(x) if curve.setting.kind == "time" else f"{x / MINUTE:.4g}"
        if curve.setting.kind == "time":
            ticks = dict(list(ticks.items())[:: ceil(len(ticks) / most_ticks)])
        styles = self._styles | {DRAW: Style(DRAW, drawing.FAINT, "")}
        tip = curve.tipping
        verb = "changes" if tip and tip.clear else "may change"
        return Panel(
            self._plain(curve.held),
            xs,
            {styles[who]: chances for who, chances in curve.wins.items()},
            ticks,
            (tip.at, f"the favourite {verb} at about {worded(tip.at)}") if tip else None,
        )

    def _curve_in_words(self, curve: Curve) -> str:
        side = curve.setting.side
        points = (
            f"{formatting.share(chance, 0)} at {self._plan.worded(curve.setting, x)}"
            for x, chance in zip(curve.seconds, curve.wins[side], strict=True)
        )
        held = f" under {self._plain(curve.held)}" if curve.held else ""
        return f"The {side} chance{held}, %: {'; '.join(points)}."

    def comparisons(self) -> Iterator[Chart]:
        if groups := comparisons(self._study):
            several = len(self._plan.rulebooks) > 1
            most = max(1, _MOST_ROWS // (len(self._plan.rulebooks) + several))
            largest = largest_first(groups)[:most]
            rows = []
            for group in sorted(largest, key=lambda g: self._study.tally.number[g[0][0].arm.name]):
                name = self._plain(group[0][0].arm.change)
                rows += [Row(capital(name))] * several
                for summary, change in group:
                    found, arm = effect((summary, change)), summary.arm
                    told = formatting.share(found, change.pairs, signed=True)
                    rows.append(
                        Row(arm.rules if several else name, found, self._styles[arm.side], told)
                    )
            yield _forest(
                "changes",
                "What each change does to the chance to win",
                f"Points gained or lost against {self._study.yardstick}",
                rows,
                f"{self._study.pairing} "
                + self._marks
                + _some(most, len(groups), "the {} largest", "changes"),
            )
        elif self._finished and not self._study.sensitivities:
            rows, shown = [], self._finished[: _MOST_ROWS // 3]
            for summary in shown:
                rows += [Row(self._plain(summary.arm.name))] * (len(self._plan.arms) > 1)
                for side, style in self._styles.items():
                    chance = summary.wins[side]
                    rows.append(Row(side, chance, style, formatting.share(chance, summary.n)))
            caption = "A line is a 95% interval. The rest of the battles were drawn."
            caption += _some(len(shown), len(self._finished), "the first {}", "arms")
            title = "Each side's chance to win"
            yield _forest("chances", title, "Battles won, %", rows, caption, signed=False)

    def samples(self) -> Iterator[Chart]:
        samples = self._study.sensitivities
        if not samples:
            return
        settings = len(samples[0].influences[self._plan.sides[0]])
        shown = samples[: max(1, _MOST_ROWS // (2 * settings + 1))]
        effects, indices = [], []
        kinds = Style("alone", drawing.FAINT, "^"), Style("with its interactions", drawing.INK, "D")
        for sample in shown:
            side, heading = sample.arms[0].side, [Row(self._plain(sample.held))] * bool(sample.held)
            effects += heading
            indices += heading
            for influence in sample.influences[side]:
                name, told = (
                    self._plain(influence.setting.path),
                    formatting.share(influence.adjusted, 0, True),
                )
                ends = (
                    self._plan.worded(influence.setting, e) for e in influence.setting.sampled or ()
                )
                effects.append(
                    Row(
                        f"{name}, {' to '.join(ends)}", influence.adjusted, self._styles[side], told
                    )
                )
                for style, index in zip(
                    kinds, (influence.first_order, influence.total), strict=True
                ):
                    if index:
                        label = name if style == kinds[0] else "… with its interactions"
                        spread = f"{100 * (index.value or 0):z.0f} ± {100 * index.half_width:.0f}"
                        spread = "not measured" if index.value is None else spread
                        indices.append(Row(label, index, style, spread))
        some = _some(len(shown), len(samples), "the first {}", "samples")
        yield _forest(
            "sensitivity",
            "What moves the chance to win",
            "Points gained or lost, from the bottom of the range to the top",
            effects,
            f"Read off the plane that best fits the sampled arms. {self._marks}{some}",
        )
        if any(row.estimate and row.estimate.value is not None for row in indices):
            caption = f"Sobol's indices. With few battles an arm, luck raises the totals.{some}"
            title = "Each setting's share of the variance"
            yield _forest("sobol", title, "Share of the variance, %", indices, caption)
        yield self._scatter(samples[0])

    def _scatter(self, sample: Sensitivity) -> Chart:
        side = sample.arms[0].side
        settings = [influence.setting for influence in sample.influences[side]]
        chances = {
            self._styles[side]: [self._study.arms[arm.name].wins[side] for arm in sample.arms]
        }
        panels = [
            Panel(
                self._plain(setting.path),
                [float(arm.values[setting.path] or 0) for arm in sample.arms],
                chances,
                {end: self._plan.worded(setting, end) for end in setting.sampled or ()},
            )
            for setting in settings[:_MOST_PANELS]
        ]
        title = f"The {side} chance in each of {count(len(sample.arms), 'sampled arm')}"
        title += f" ({self._plain(sample.held)})" if sample.held else ""
        return Chart(
            "sample",
            "Every panel has the same arms, spread along one setting while the others vary too."
            + _some(len(panels), len(settings), "the {} strongest", "settings"),
            f"{title}, as dots against {', '.join(panel.title for panel in panels)}.",
            partial(drawing.scatters, title, panels),
        )

    def losses(self) -> Iterator[Chart]:
        tally, last = self._study.tally, len(self._finished) - 1
        picks = np.linspace(0, last, min(last + 1, _MOST_HISTOGRAMS)).round().astype(int)
        names = [self._finished[at].arm.name for at in picks]
        rows = [(self._plain(name), [tally.number[name]]) for name in names]
        sampled = [n for n, arm in enumerate(self._plan.arms) if arm.point is not None]
        if tally.finished[sampled].any():
            rows.append(("all the sampled arms", sampled))
        if not rows:
            return
        lost = {
            style: [tally.casualties[side][arms][tally.finished[arms]] for _, arms in rows]
            for side, style in self._styles.items()
        }
        labels, title = [label for label, _ in rows], "The men that each side lost"
        told = (
            f"{label}, {style.name}: {men.min():,.0f} to {men.max():,.0f}, mean {men.mean():,.0f}"
            for style, samples in lost.items()
            for label, men in zip(labels, samples, strict=True)
        )
        yield Chart(
            "losses",
            "The taller the bar, the more battles ended with such losses."
            + _some(len(names), last + 1, "{}, evenly spaced,", "arms"),
            f"{title}. {'; '.join(told)}.",
            partial(drawing.histograms, title, labels, lost),
        )

    def order_time(self) -> Iterator[Chart]:
        bars, cut = [], False
        for arm, ledger in self._evidence.ledgers.items():
            lines = sorted(ledger, key=lambda line: (line.order is None, line.side))
            cut |= len(lines) > _MOST_ORDERS
            bars += [Bar(capital(self._plain(arm)))] * bool(lines and len(self._plan.arms) > 1)
            for line in lines[:_MOST_ORDERS]:
                minutes = [line.seconds.get(stage, 0) / MINUTE for stage in STAGES]
                told = f"{fsum(minutes):,.0f} min; {line.arrived:,}" if line.arrived else "none"
                label = f"{line.side}, " * (line.order is not None) + ledger_label(line)
                bars.append(Bar(label, minutes, f"{told} of {line.written:,} came"))
        if not bars:
            return
        title = "Where an order's time went"
        yield Chart(
            "order-time",
            f"Means for the orders that arrived, in {count(self._evidence.battles, 'replay')} of "
            "each arm shown. A name in quotes is one of the scenario's written orders."
            + f" Only an arm's first {_MOST_ORDERS} lines are shown."
            * cut,
            f"{title}. {' '.join(map(_bar_in_words, bars))}",
            partial(drawing.stacks, title, "Minutes from the decision to the deed", _STAGES, bars),
        )


def _forest(
    name: str, title: str, axis: str, rows: Sequence[Row], caption: str, signed: bool = True
) -> Chart:
    told = " ".join(
        f"{row.label} ({row.style.name}): {row.figures};" if row.style else f"{row.label}:"
        for row in rows
    )
    draw = partial(drawing.forest, title, axis, rows, signed)
    return Chart(name, caption, f"{title}. {axis}. {told}", draw)


def _bar_in_words(bar: Bar) -> str:
    if not bar.parts:
        return f"{bar.label}:"
    stages = [f"{s} {m:.0f}" for s, m in zip(_STAGES, bar.parts, strict=True) if round(m)]
    return f"{', '.join([bar.label, bar.figures, *stages])}."


def _some(shown: int, of: int, which: str, things: str) -> str:
    return f" Of {of:,} {things}, {which.format(shown)} are shown." if shown < of else ""
