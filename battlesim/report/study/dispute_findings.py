"""Which disputed input matters most: the one to take to the archives."""

from battlesim.inputs.entries import as_text
from battlesim.studies import Study
from battlesim.studies.stats import family, formatting
from battlesim.studies.stats.disputes import Ranking, Sway


def subject(ranking: Ranking) -> str:
    """`the effect of order-lost on the french chance`."""
    name = ranking.asked.name
    what = f"the {name} chance" if ranking.asked.is_win else f"“{name}”"
    return f"the effect of {ranking.arm.name} on {what}" if ranking.arm.baseline else what


def ends(sway: Sway) -> str:
    """`0.9 to 1.1`, `clear to rain`."""
    if sway.between:
        return " to ".join(map(as_text, sway.between))
    return str(sway.dispute).partition(", likeliest")[0]


def dispute_finding(study: Study, ranking: Ranking) -> str:
    """A sentence on the first in a ranking."""
    first, asked = ranking.sways[0], ranking.asked
    if ranking.is_blank:
        return f"The disputed inputs cannot be ranked: {subject(ranking)} varies in too few seeds."
    value, low, high = formatting.figures(asked, first.adjusted, 0)
    allowed = formatting.allowing(family.comparisons(study.tally))
    size = f"{formatting.in_units(asked, value)} (95% interval {low} to {high}{allowed})"
    if first.adjusted.sign:
        return (
            f"Of the disputed inputs, {first.dispute.path} most moves {subject(ranking)}: from "
            f"{ends(first)}, by {size}."
        )
    return (
        f"No disputed input moves {subject(ranking)} by what can be told from zero. The largest "
        f"sign is of {first.dispute.path}: from {ends(first)}, {size}."
    )
