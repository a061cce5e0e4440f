"""What a study found, in plain sentences.

They call an effect clear only by its `adjusted` interval, and they quote that interval.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import fsum

from battlesim.core.wording import capital, count, listed
from battlesim.report.study.causes import why_alike
from battlesim.report.study.dispute_findings import dispute_finding
from battlesim.report.study.outcome_findings import outcome_findings, shifts
from battlesim.studies import Study
from battlesim.studies.plan.arms import Arm, Asked
from battlesim.studies.stats import family
from battlesim.studies.stats.curves import TEN_MINUTES, Curve
from battlesim.studies.stats.disputes import Ranking
from battlesim.studies.stats.formatting import (
    FINE_FROM,
    allowing,
    change_in_points,
    in_points,
    points,
)
from battlesim.studies.stats.intervals import Estimate
from battlesim.studies.stats.sensitivity import Sensitivity
from battlesim.studies.stats.summary import Change, Summary, favourite, sought

MOST_TOLD = 4
"""With more changes, curves or samples than this, the sentences keep to the largest."""

Comparison = tuple[Summary, Change]


def findings(study: Study) -> list[str]:
    """The main finding comes first."""
    if not any(summary.n for summary in study.arms.values()):
        return ["No battle was finished, so there is no finding."]
    groups, among = comparisons(study), family.comparisons(study.tally)
    samples = study.sensitivities[: 2 * MOST_TOLD]
    told = [_sample(sample, among) + _unmeasured(sample) for sample in samples]
    if groups:
        told += _changes(study, groups, among)
    elif not told:
        told.append(_chances(study, among))
    if len(study.curves) <= MOST_TOLD:
        told += [_curve(study, curve, among) for curve in study.curves]
    clear, unclear = outcome_findings(study)
    # When no chance to win has clearly moved, an outcome that has is the news.
    is_news = not any(found.sign for group in groups for found in _effects_told(group))
    told = [*clear, *told, *unclear] if is_news else [*told, *clear, *unclear]
    told[1:1] = _of_luck(study)
    ranking = leading_ranking(study)
    return [*told, dispute_finding(study, ranking)] if ranking else told


def _of_luck(study: Study) -> list[str]:
    """Under `given`, why the arm's own battles are no measure of its effect."""
    if not study.manifest.plan.given or not (main := leading(study)):
        return []
    summary, side = study.arms[main[0].name], main[0].side
    own, baseline, control = (
        points(each.wins[side], each.n)[0]
        for each in (summary, study.arms[main[0].baseline or ""], summary.trial[1])
    )
    return [
        f"On the seeds that were kept, the {side} side wins {baseline}% in the baseline, and "
        f"{own}% with {main[0].change}. That is no finding by itself: with no change at all, but "
        f"fresh dice from the moment that the two part, it wins {control}%."
    ]


def leading(study: Study) -> tuple[Arm, Asked] | None:
    """The arm of the main finding, and what that is of."""
    if not (groups := largest_first(comparisons(study))):
        return None
    if not any(found.sign for found in _effects_told(groups[0])):
        for asked in study.tally.named:
            for summary, shift in shifts(study, asked)[:1]:
                if shift.way:
                    return summary.arm, asked
    summary, _ = max(groups[0], key=lambda comparison: abs(effect(comparison).value or 0))
    return summary.arm, Asked.win(summary.arm.side)


def leading_ranking(study: Study) -> Ranking | None:
    """The disputed inputs, by how far they move the main finding."""
    if not study.manifest.plan.drawn:
        return None
    first = study.manifest.plan.arms[0]
    main = leading(study) or (first, Asked.win(first.side))
    return next((each for each in study.rankings if (each.arm, each.asked) == main), None)


def comparisons(study: Study) -> list[list[Comparison]]:
    """Each change from a baseline, under each of the rulebooks. Sampled points are left out."""
    groups: dict[tuple[str, str], list[Comparison]] = defaultdict(list)
    for summary in study.arms.values():
        arm, change = summary.arm, summary.versus_baseline
        if arm.baseline and arm.point is None and change and change.pairs:
            groups[arm.change, study.arms[arm.baseline].arm.change].append((summary, change))
    return list(groups.values())


def effect(comparison: Comparison) -> Estimate:
    """The adjusted change in the chance of the side that the arm concerns."""
    summary, change = comparison
    return change.adjusted[summary.arm.side]


def largest_first(groups: Sequence[list[Comparison]]) -> list[list[Comparison]]:
    """The clear changes first, and then by their size, summed over the rulebooks."""

    def rank(group: list[Comparison]) -> tuple[bool, float]:
        effects = _effects_told(group)
        return not any(e.sign for e in effects), -fsum(abs(e.value or 0) for e in effects)

    return sorted(groups, key=rank)


def step_in_words(study: Study, curve: Curve) -> str:
    """`ten minutes`, or the whole of a shorter curve: `5 min`."""
    if curve.step == TEN_MINUTES:
        return "ten minutes"
    return study.manifest.plan.worded(replace(curve.setting, kind="duration"), curve.step)


def _side_told(comparison: Comparison) -> str:
    """The side that the arm concerns; or its enemy, if only his chance has clearly changed.

    That is how it shows when defeats become draws.
    """
    summary, change = comparison
    sides = [summary.arm.side, *change.adjusted]
    return next((side for side in sides if change.adjusted[side].sign), summary.arm.side)


def _effects_told(group: Sequence[Comparison]) -> list[Estimate]:
    """Rulebooks are compared on one side's chance, so only a lone change may follow the enemy."""
    if len(group) == 1:
        return [group[0][1].adjusted[_side_told(group[0])]]
    return [effect(comparison) for comparison in group]


def _changes(study: Study, groups: list[list[Comparison]], among: int) -> Iterator[str]:
    rulebooks = len(study.manifest.plan.rulebooks)
    ranked = largest_first(groups)
    # A single curve's other points are in the table, and in the cost of ten minutes.
    one_curve = len(study.curves) == rulebooks and len(study.curves[0].arms) == len(groups) + 1
    most = 1 if one_curve else MOST_TOLD
    if len(groups) > 1 and not any(found.sign for found in _effects_told(ranked[0])):
        yield (
            f"None of the {len(groups):,} changes has an effect on the chance to win that can be "
            f"told from zero{allowing(among)}."
        )
    for group in ranked[:most]:
        yield _agreement(study, group) if rulebooks > 1 else _change(study, group[0])
    rest = [
        (comparison, found.sign)
        for group in ranked[most:]
        for comparison, found in zip(group, _effects_told(group), strict=True)
    ]
    unclear = [comparison for comparison, sign in rest if not sign]
    if len(unclear) == 1 and rulebooks == 1:
        yield _change(study, unclear[0])
    elif unclear:
        some = f"{len(unclear):,} cannot" if len(unclear) < len(rest) else "none can"
        others = count(len(rest), "other change")
        yield f"Of the {others}, {some} be told from zero.{_runs_needed(unclear)}"


def _runs_needed(unclear: Sequence[Comparison]) -> str:
    """How many runs the nearest of these changes needs, and in how many no winner has changed."""
    runs = [change.runs_to_tell for _, change in unclear if change.runs_to_tell]
    told = f" The nearest would take about {min(runs):,} runs an arm." if runs else ""
    if alike := sum(not change.flipped for _, change in unclear):
        told += f" In {alike:,} of them, every pair of battles had the same winner."
    return told


def _change(study: Study, comparison: Comparison) -> str:
    summary, change = comparison
    arm, side = summary.arm, _side_told(comparison)
    found = change.adjusted[side]
    now, then = (points(rate, change.pairs)[0] for rate in change.rates[side])
    is_whole = change.pairs == summary.n == study.arms[arm.baseline or arm.name].n
    battles = "battles" if is_whole else f"the {count(change.pairs, 'battle')} that have a pair"
    opening = (
        f"With {arm.change}, the {side} side wins {now}% of {battles}, "
        f"against {then}% in {study.yardstick}"
    )
    if found.sign:
        return f"{opening}: {_more_or_less(found, change)}."
    told = f"The change, {change_in_points(found, change.pairs, change.comparisons)}"
    if change.runs_to_tell is None:
        cause = why_alike(study, arm, change)
        return f"{opening}. {told}, cannot be told from zero. {capital(cause)}."
    size = "this size" if found.value else in_points(f"{100 * sought(found):.2g}")
    return (
        f"{opening}. {told}, cannot be told from zero; "
        f"about {change.runs_to_tell:,} runs an arm would tell an effect of {size}."
    )


def _agreement(study: Study, group: Sequence[Comparison]) -> str:
    told = _directions(group)
    unclear = [comparison for comparison in group if not effect(comparison).sign]
    if runs := {s.arm.rules: change.runs_to_tell for s, change in unclear if change.runs_to_tell}:
        told += (
            f" Under {listed(list(runs))} the change cannot be told from zero, which would take "
            f"about {min(runs.values()):,} runs an arm{' or more' * (len(runs) > 1)}."
        )
    causes: dict[str, list[str]] = defaultdict(list)
    for summary, change in unclear:
        if change.runs_to_tell is None:
            causes[why_alike(study, summary.arm, change)].append(summary.arm.rules)
    return told + "".join(f" Under {listed(books)}, {cause}." for cause, books in causes.items())


def _directions(group: Sequence[Comparison]) -> str:
    arm, allowed = group[0][0].arm, allowing(group[0][1].comparisons)
    books = {sign: [c[0].arm.rules for c in group if effect(c).sign == sign] for sign in (-1, 1, 0)}
    clear = [
        f"{verb} under {listed(books[sign])}"
        for sign, verb in ((-1, "falls"), (1, "rises"))
        if books[sign]
    ]
    subject = f"with {arm.change}, the {arm.side} chance to win"
    if not clear:
        return (
            f"No rulebook gives a direction: {subject} changes by nothing that can be told from "
            f"zero{allowed}."
        )
    if len(group) - len(books[0]) == 1:
        told = f"Only one rulebook gives a direction: {subject} {clear[0]}"
    elif len(clear) == 2:
        told = f"The rulebooks disagree in direction: {subject} {clear[0]}, but {clear[1]}"
    elif books[0]:
        told = f"The rulebooks agree in direction as far as they show one: {subject} {clear[0]}"
    else:
        sizes = sorted(((effect(c), c[1].pairs) for c in group), key=lambda e: abs(e[0].value or 0))
        least, most = (points(*size)[0].lstrip("-") for size in (sizes[0], sizes[-1]))
        by = in_points(least if least == most else f"{least} to {most}")
        verb = "falls" if books[-1] else "rises"
        told = f"The rulebooks agree in direction: {subject} {verb} under each, by {by}"
    return f"{told}{allowed}."


def _chances(study: Study, among: int) -> str:
    """For a study that changes nothing, or nothing but the rulebook."""
    summaries = [summary for summary in study.arms.values() if summary.n]
    if len(summaries) == 1:
        (only,) = summaries
        one, other = (
            "the {} side wins {}% of battles (95% interval {} to {})".format(
                side, *points(only.wins[side], only.n)
            )
            for side in study.manifest.plan.sides
        )
        return f"{capital(one)}, and {other}."
    ahead: dict[str | None, list[str]] = defaultdict(list)
    for summary in summaries:
        ahead[favourite(study.tally, summary.arm.name, among)].append(summary.arm.rules)
    parts = [
        f"{f'the {side} side is' if side else 'neither side is clearly'} ahead under {listed(of)}"
        for side, of in ahead.items()
    ]
    favourites = len(ahead.keys() - {None})
    verdict = ("name no favourite", "agree on the favourite", "disagree on the favourite")
    hedge = " as far as they name one" if favourites == 1 and None in ahead else ""
    return f"The rulebooks {verdict[favourites]}{hedge}: {'; '.join(parts)}{allowing(among)}."


def _curve(study: Study, curve: Curve, among: int) -> str:
    plan, setting = study.manifest.plan, curve.setting
    least, most = (plan.worded(setting, curve.seconds[end]) for end in (0, -1))
    slope = curve.per_step(curve.adjusted)
    # A slope is an average over the arms, and is known more finely than any of them.
    value, low, high = points(slope, FINE_FROM, signed=True)
    told = (
        f"{f'Under {curve.held}, from' if curve.held else 'From'} {least} to {most} of "
        f"{setting.path}, each {step_in_words(study, curve)} "
        f"{'later' if setting.kind == 'time' else 'more'} "
    )
    if slope.sign:
        low, high = sorted((low.lstrip("+-"), high.lstrip("+-")), key=float)
        told += (
            f"{'costs' if slope.sign < 0 else 'gains'} the {setting.side} side "
            f"{in_points(value.lstrip('+-'))} on average ({low} to {high}{allowing(among)})."
        )
    else:
        told += (
            f"changes the {setting.side} chance by {in_points(value)} on average "
            f"({low} to {high}{allowing(among)}), which cannot be told from zero."
        )
    if (tip := curve.tipping) is None:
        return f"{told} No change of favourite can be told in that range."
    below = f"under {least}" if curve.seconds[0] or setting.kind == "time" else least
    low = below if tip.low is None else plan.worded(setting, tip.low)
    high = f"over {most}" if tip.high is None else plan.worded(setting, tip.high)
    return (
        f"{told} The favourite {'changes' if tip.clear else 'may change'} from {tip.before} to "
        f"{tip.after} at about {plan.worded(setting, tip.at)} ({low} to {high})."
    )


def _sample(sample: Sensitivity, among: int) -> str:
    side = sample.arms[0].side
    opening = f"Under {sample.held}, of" if sample.held else "Of"
    measured = [one for one in sample.influences[side] if one.adjusted.value is not None]
    if not measured:
        return (
            f"{opening} the sampled settings, none has an effect that could be measured from "
            f"{count(len(sample.arms), 'point')}: the sample is too small."
        )
    # A total Sobol index is no evidence of an effect, as luck alone makes it positive.
    first = max(measured, key=lambda one: (abs(one.adjusted.sign), abs(one.adjusted.value or 0)))
    change = change_in_points(first.adjusted, 0, among)
    if not first.adjusted.sign:
        return (
            f"{opening} the sampled settings, even the strongest, {first.setting.path}, has an "
            f"effect on the {side} chance that cannot be told from zero: {change}."
        )
    told = (
        f"{opening} the sampled settings, {first.setting.path} has the largest clear effect on "
        f"the {side} chance: across its range the change is {change}"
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


def _more_or_less(found: Estimate, change: Change) -> str:
    value, *bounds = (figure.lstrip("+-") for figure in points(found, change.pairs, signed=True))
    low, high = sorted(bounds, key=float)
    way = "less" if found.sign < 0 else "more"
    return f"{in_points(value)} {way} (95% interval {low} to {high}{allowing(change.comparisons)})"
