"""What a study found of its outcomes, in a sentence or two for each."""

from collections.abc import Iterator

from battlesim.core.measures import MINUTE
from battlesim.core.wording import count
from battlesim.studies import Study
from battlesim.studies.plan.arms import Asked
from battlesim.studies.stats import family, formatting
from battlesim.studies.stats.curves import TEN_MINUTES, Curve
from battlesim.studies.stats.formatting import allowing, figures, in_units
from battlesim.studies.stats.intervals import Estimate
from battlesim.studies.stats.outcomes import Shift
from battlesim.studies.stats.summary import Summary

_MOST_CURVES = 2
_WAYS = {"number": ("less", "more"), "chance": ("less", "more"), "time": ("sooner", "later")}


def outcome_findings(study: Study) -> tuple[list[str], list[str]]:
    """The sentences that tell of a clear change, and the others."""
    told: dict[bool, list[str]] = {True: [], False: []}
    for asked in study.tally.named:
        for is_clear, sentence in _of_outcome(study, asked):
            told[is_clear].append(sentence)
    return told[True], told[False]


def shifts(study: Study, asked: Asked) -> list[tuple[Summary, Shift]]:
    """Each changed arm's shift in an outcome: the clear ones first, and then by size."""
    found = [
        (summary, change.outcomes[asked.name])
        for summary in study.arms.values()
        if (change := summary.versus_baseline) and summary.arm.point is None
        if change.outcomes[asked.name].pairs
    ]
    return sorted(found, key=lambda each: (not each[1].way, -abs(each[1].value or 0)))


def stated(asked: Asked, level: Estimate, n: int, start: int) -> str:
    """`45%`, `2,100` or `12:10`."""
    return figures(asked, level, n, start)[0] + "%" * (asked.kind == "chance")


def change_in_words(asked: Asked, change: Estimate, n: int, among: int) -> str:
    """`25 min later (95% interval 10 to 40)`; or its figures, and that it is not clear."""
    value, low, high = figures(asked, change, n)
    if not change.sign:
        interval = f"95% interval {low} to {high}{allowing(among)}"
        return f"a change of {in_units(asked, value)} ({interval}), which cannot be told from zero"
    least, most = (end.lstrip("+-") for end in (low, high)[:: change.sign])
    way = _WAYS[asked.kind][change.sign > 0]
    if asked.most is not None and change.sign < 0:
        way = "fewer"
    interval = f"95% interval {least} to {most}{allowing(among)}"
    return f"{in_units(asked, value.lstrip('+-'))} {way} ({interval})"


def moved_in_words(asked: Asked, shift: Shift, among: int) -> str:
    """`change_in_words`, unless the pairs are clear and their mean is not."""
    if shift.way == shift.adjusted.sign:
        return change_in_words(asked, shift.adjusted, shift.pairs, among)
    _, low, high = figures(asked, shift.adjusted, shift.pairs)
    return (
        f"{_by_pairs(asked, shift)}, which is more than luck would give, though a rare battle "
        f"could move the mean (95% interval {low} to {in_units(asked, high)}{allowing(among)})"
    )


def _by_pairs(asked: Asked, shift: Shift) -> str:
    way = ("sooner", "later") if asked.kind == "time" else ("lower", "higher")
    pairs, is_higher = max((shift.lower, False), (shift.higher, True))
    return f"{way[is_higher]} in {pairs:,} of {count(shift.pairs, 'pair')}"


def shift_in_words(asked: Asked, shift: Shift, start: int, among: int, other: str) -> str:
    """A clause on an arm against the `other`, with the outcome as its subject."""
    now, then = (stated(asked, mean, shift.pairs, start) for mean in shift.means)
    verb = {"chance": "comes about in {} of battles", "number": "averages {}"}.get(
        asked.kind, "comes at {} on average"
    )
    change = moved_in_words(asked, shift, among)
    return f"“{asked.name}” {verb.format(now)}, against {then} in {other}: {change}"


def _of_outcome(study: Study, asked: Asked) -> Iterator[tuple[bool, str]]:
    among, start = family.comparisons(study.tally), study.manifest.plan.start
    if not (ranked := shifts(study, asked)):
        if (first := next(iter(study.arms.values()))).outcomes[asked.name].n:
            yield False, _level(study, asked, first)
        return
    (summary, shift), *rest = ranked
    if not any(each.higher or each.lower or _came_otherwise(each) for _, each in ranked):
        yield False, f"No change moves “{asked.name}” in any pair of battles."
        return
    arm, sign = summary.arm, shift.way
    under = f" under {arm.rules}" * (len(study.manifest.plan.rulebooks) > 1)
    told = (
        f"With {arm.change}{under}, {shift_in_words(asked, shift, start, among, study.yardstick)}."
    )
    if shift.higher != shift.lower and asked.kind != "chance" and sign == shift.adjusted.sign:
        told += f" It is {_by_pairs(asked, shift)}."
    told += _how_often(study, asked, summary)
    if rest:
        clear = sum(abs(other.way) for _, other in rest)
        others = f"{count(clear, 'other change')} clearly move{'s' * (clear == 1)}"
        told += f" {others if clear else 'No other change clearly moves'} it."
    yield bool(sign), told
    curves = [curve for curve in study.curves if len(curve.arms) > 2]
    for curve in curves if len(curves) <= _MOST_CURVES else ():
        if curve.outcomes[asked.name].adjusted.sign:
            yield True, _along(study, asked, curve, among)


def _came_otherwise(shift: Shift) -> bool:
    """A time at the very end counts as never does, and yet is not the same."""
    return bool(shift.happened and shift.happened.value)


def _how_often(study: Study, asked: Asked, summary: Summary) -> str:
    """For a time that did not always come."""
    pair = summary.trial or (summary, study.arms[summary.arm.baseline or ""])
    levels = (each.outcomes[asked.name] for each in pair)
    rates = [level.happened for level in levels if level.happened]
    if all(rate.value == 1 for rate in rates):
        return ""
    now, then = (formatting.points(rate, summary.n)[0] for rate in rates)
    return f" It happens in {now}% of battles, against {then}%; never counts as the end."


def _level(study: Study, asked: Asked, summary: Summary) -> str:
    level = summary.outcomes[asked.name]
    value, low, high = figures(asked, level, level.n, study.manifest.plan.start)
    interval = f"(95% interval {low} to {high})"
    opening = f"In {summary.arm.name}, " * (len(study.arms) > 1) + f"“{asked.name}”"
    if asked.kind == "chance":
        return f"{opening} comes about in {value}% of battles {interval}."
    if level.happened is None:
        return f"{opening} averages {value} {interval}."
    if not level.happened.value:
        return f"{opening} happens in none of {count(level.n, 'battle')}."
    told = f"{opening} comes at {value} on average {interval}"
    if level.happened.value == 1:
        return f"{told}."
    often = formatting.points(level.happened, level.n)[0]
    return f"{told}, with never counted as the end. It happens in {often}% of battles."


def _along(study: Study, asked: Asked, curve: Curve, among: int) -> str:
    plan, setting = study.manifest.plan, curve.setting
    least, most = (plan.worded(setting, curve.seconds[end]) for end in (0, -1))
    slope = curve.outcomes[asked.name].adjusted.times(curve.step / TEN_MINUTES)
    change = change_in_words(asked, slope, formatting.FINE_FROM, among)
    return (
        f"{f'Under {curve.held}, from' if curve.held else 'From'} {least} to {most} of "
        f"{setting.path}, each {curve.step / MINUTE:g} min "
        f"{'later' if setting.kind == 'time' else 'more'} "
        f"makes “{asked.name}” {change}."
    )
