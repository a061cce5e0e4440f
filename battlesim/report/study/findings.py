"""What a study found, in plain sentences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import fsum

from battlesim.core.wording import listed
from battlesim.studies import Study
from battlesim.studies.plan.arms import Plan
from battlesim.studies.stats.curves import Curve
from battlesim.studies.stats.formatting import FINE_FROM, in_points, points
from battlesim.studies.stats.intervals import Estimate
from battlesim.studies.stats.sensitivity import Sensitivity
from battlesim.studies.stats.summary import Change, Summary, sought

MOST_TOLD = 4
"""With more changes, curves or samples than this, the sentences keep to the largest."""

Comparison = tuple[Summary, Change]


def findings(study: Study) -> list[str]:
    """The main finding comes first."""
    plan = study.manifest.plan
    if not any(summary.n for summary in study.arms.values()):
        return ["No battle was finished, so there is no finding."]
    groups = comparisons(study)
    told = [
        _sample(sample) + _unmeasured(sample) for sample in study.sensitivities[: 2 * MOST_TOLD]
    ]
    if groups:
        told += _changes(study, groups)
    elif not told:
        told += _chances(plan, [summary for summary in study.arms.values() if summary.n])
    if len(study.curves) <= MOST_TOLD:
        told += [_curve(study, curve) for curve in study.curves]
    return told


def comparisons(study: Study) -> list[list[Comparison]]:
    """Each change from a baseline, under each of the rulebooks. Sampled points are left out."""
    groups: dict[tuple[str, str], list[Comparison]] = defaultdict(list)
    for summary in study.arms.values():
        arm, change = summary.arm, summary.versus_baseline
        if arm.baseline and arm.point is None and change and change.pairs:
            groups[arm.change, study.arms[arm.baseline].arm.change].append((summary, change))
    return list(groups.values())


def effect(comparison: Comparison) -> Estimate:
    """The change in the chance of the side that the arm concerns."""
    summary, change = comparison
    return change.wins[summary.arm.side]


def largest_first(groups: Sequence[list[Comparison]]) -> list[list[Comparison]]:
    """By the size of the change, summed over the rulebooks."""
    return sorted(groups, key=lambda group: -fsum(abs(effect(c).value or 0) for c in group))


def _side_told(comparison: Comparison) -> str:
    """The side that the arm concerns; or its enemy, if only his chance has clearly changed.

    That is how it shows when defeats become draws.
    """
    summary, change = comparison
    sides = [summary.arm.side, *change.casualties]
    return next((side for side in sides if change.wins[side].sign), summary.arm.side)


def _effect_told(comparison: Comparison) -> Estimate:
    return comparison[1].wins[_side_told(comparison)]


def _changes(study: Study, groups: list[list[Comparison]]) -> Iterator[str]:
    several = len(study.manifest.plan.rulebooks) > 1
    ranked = largest_first(groups)
    if not several:
        ranked.sort(key=lambda group: -abs(_effect_told(group[0]).value or 0))
    # A single curve's other points are in the table, and in the cost of ten minutes.
    one_curve = len(study.curves) == len(study.manifest.plan.rulebooks) and (
        len(study.curves[0].arms) == len(groups) + 1
    )
    told = ranked[: 1 if one_curve else MOST_TOLD]
    for group in told:
        yield _agreement(group) if several else _change(study, group[0])
    if rest := [comparison for group in ranked[len(told) :] for comparison in group]:
        unclear = [c for c in rest if not _effect_told(c).sign]
        if len(unclear) == 1 and not several:
            yield _change(study, unclear[0])
        elif unclear:
            runs = min(change.runs_to_tell or 0 for _, change in unclear)
            some = f"{len(unclear)} cannot" if len(unclear) < len(rest) else "none can"
            yield (
                f"Of the {len(rest)} other comparisons, {some} be told from zero; "
                f"the clearest of those would take about {runs:,} runs an arm."
            )


def _change(study: Study, comparison: Comparison) -> str:
    summary, change = comparison
    arm, side, found = summary.arm, _side_told(comparison), _effect_told(comparison)
    baseline = study.arms[arm.baseline or arm.name]
    now, then = (points(s.wins[side], s.n)[0] for s in (summary, baseline))
    opening = (
        f"With {arm.change}, the {side} side wins {now}% of battles, "
        f"against {then}% in the baseline"
    )
    if found.sign:
        return f"{opening}: {_more_or_less(found, change.pairs)}."
    size = "this size" if found.value else in_points(f"{100 * sought(found):.2g}")
    return (
        f"{opening}. The change, {_signed(found, change.pairs)}, cannot be told from zero; "
        f"about {change.runs_to_tell:,} runs an arm would tell an effect of {size}."
    )


def _agreement(group: Sequence[Comparison]) -> str:
    arm = group[0][0].arm
    books = {sign: [c[0].arm.rules for c in group if effect(c).sign == sign] for sign in (-1, 1, 0)}
    clear = [
        f"{verb} under {listed(books[sign])}"
        for sign, verb in ((-1, "falls"), (1, "rises"))
        if books[sign]
    ]
    subject = f"with {arm.change}, the {arm.side} chance to win"
    runs = min((change.runs_to_tell for _, change in group if change.runs_to_tell), default=0)
    if not clear:
        return (
            f"No rulebook gives a direction: {subject} changes by nothing that can be told from "
            f"zero. The clearest would take about {runs:,} runs an arm."
        )
    if len(group) - len(books[0]) == 1:
        told = f"Only one rulebook gives a direction: {subject} {clear[0]}."
    elif len(clear) == 2:
        told = f"The rulebooks disagree in direction: {subject} {clear[0]}, but {clear[1]}."
    elif books[0]:
        told = f"The rulebooks agree in direction as far as they show one: {subject} {clear[0]}."
    else:
        sizes = sorted(((effect(c), c[1].pairs) for c in group), key=lambda e: abs(e[0].value or 0))
        least, most = (points(*size)[0].lstrip("-") for size in (sizes[0], sizes[-1]))
        by = in_points(least if least == most else f"{least} to {most}")
        verb = "falls" if books[-1] else "rises"
        told = f"The rulebooks agree in direction: {subject} {verb} under each, by {by}."
    if books[0]:
        told += (
            f" Under {listed(books[0])} the change cannot be told from zero, "
            f"which would take about {runs:,} runs an arm{' or more' * (len(books[0]) > 1)}."
        )
    return told


def _chances(plan: Plan, summaries: Sequence[Summary]) -> Iterator[str]:
    """For a study that changes nothing, or nothing but the rulebook."""
    if len(summaries) == 1:
        (only,) = summaries
        one, other = (
            "the {} side wins {}% of battles (95% interval {} to {})".format(
                side, *points(only.wins[side], only.n)
            )
            for side in plan.sides
        )
        yield f"T{one[1:]}, and {other}."
        return
    ahead: dict[str | None, list[str]] = defaultdict(list)
    for summary in summaries:
        first, second = sorted(plan.sides, key=lambda side: -(summary.wins[side].value or 0))
        clear = summary.wins[first].low > summary.wins[second].high
        ahead[first if clear else None].append(summary.arm.rules)
    parts = [
        f"{f'the {side} side is' if side else 'neither side is clearly'} ahead under {listed(of)}"
        for side, of in ahead.items()
    ]
    favourites = len(ahead.keys() - {None})
    verdict = ("name no favourite", "agree on the favourite", "disagree on the favourite")
    hedge = " as far as they name one" if favourites == 1 and None in ahead else ""
    yield f"The rulebooks {verdict[favourites]}{hedge}: {'; '.join(parts)}."


def _curve(study: Study, curve: Curve) -> str:
    plan, setting = study.manifest.plan, curve.setting
    side = setting.side
    least, most = (plan.worded(setting, curve.seconds[end]) for end in (0, -1))
    step = "later" if setting.kind == "time" else "more"
    slope = curve.ten_minutes[side]
    # A slope is an average over the arms, and is known more finely than any of them.
    value, low, high = points(slope, FINE_FROM, signed=True)
    told = (
        f"{f'Under {curve.held}, from' if curve.held else 'From'} {least} to {most} of "
        f"{setting.path}, each ten minutes {step} "
    )
    if slope.sign:
        low, high = sorted((low.lstrip("+-"), high.lstrip("+-")), key=float)
        told += (
            f"{'costs' if slope.sign < 0 else 'gains'} the {side} side "
            f"{in_points(value.lstrip('+-'))} on average ({low} to {high})."
        )
    else:
        told += (
            f"changes the {side} chance by {in_points(value)} on average ({low} to {high}), "
            "which cannot be told from zero."
        )
    if (tip := curve.tipping) is None:
        return f"{told} The favourite does not change in that range."
    below = f"under {least}" if curve.seconds[0] or setting.kind == "time" else least
    low = below if tip.low is None else plan.worded(setting, tip.low)
    high = f"over {most}" if tip.high is None else plan.worded(setting, tip.high)
    return (
        f"{told} The favourite changes from {tip.before} to {tip.after} at about "
        f"{plan.worded(setting, tip.at)} ({low} to {high})."
    )


def _sample(sample: Sensitivity) -> str:
    side = sample.arms[0].side
    first = sample.influences[side][0]
    opening = f"Under {sample.held}, of" if sample.held else "Of"
    if not first.effect.sign and not (first.total and first.total.sign):
        return (
            f"{opening} the sampled settings, even the strongest, {first.setting.path}, has an "
            f"effect on the {side} chance that cannot be told from zero: {_signed(first.effect)}."
        )
    told = (
        f"{opening} the sampled settings, {first.setting.path} matters most to the {side} chance: "
        f"across its range the change is {_signed(first.effect)}"
    )
    return (
        f"{told}, and its total Sobol index is {first.total.value:.2f}."
        if first.total and first.total.value is not None
        else f"{told}."
    )


def _unmeasured(sample: Sensitivity) -> str:
    influences = sample.influences[sample.arms[0].side]
    paths = [i.setting.path for i in influences if i.total and i.total.value is None]
    if not paths:
        return ""
    which = "" if len(paths) == len(influences) else f" for {listed(paths)}"
    return (
        f" No Sobol index could be measured{which}: too few results changed to tell a setting "
        "that does nothing from one that needs more points or replications."
    )


def _more_or_less(found: Estimate, n: int) -> str:
    value, *bounds = (figure.lstrip("+-") for figure in points(found, n, signed=True))
    low, high = sorted(bounds, key=float)
    way = "less" if found.sign < 0 else "more"
    return f"{in_points(value)} {way} (95% interval {low} to {high})"


def _signed(found: Estimate, n: int = 0) -> str:
    value, low, high = points(found, n, signed=True)
    return f"{in_points(value)} (95% interval {low} to {high})"
