"""What `battlesim explain` prints."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from battlesim.core.measures import MINUTE
from battlesim.core.result import STAGES
from battlesim.core.wording import count
from battlesim.report.layout import STAGE_HEADINGS, spaced, table, timeline
from battlesim.report.study import explanation_text as words
from battlesim.report.study.story_text import story_text
from battlesim.studies.explain.differences import Finding, LedgerLine
from battlesim.studies.explain.digest import Fight, OrderKey
from battlesim.studies.explain.explanation import Explanation

_MOST_ROWS = 8


def explanation_report(found: Explanation) -> RenderableType:
    """The findings, their tables, and the typical pair."""
    flipped = found.replayed[found.main]
    return spaced(
        Text(words.heading(found), style="bold"),
        Text(" ".join(story_text(found)), style="bold"),
        *map(Text, words.summary(found)),
        *_totals(found, "Orders that came", found.orders),
        *_totals(found, "Units that fought", found.fights),
        *([Text(words.CAUTION, style="dim")] if flipped else []),
        *_ledger(found),
        *_typical(found),
    )


def _totals(found: Explanation, what: str, findings: Sequence[Finding]) -> Iterator[RenderableType]:
    if not findings:
        return
    ways = dict(words.ways(found))
    by = f"“{found.asked.name}”" if found.asked else f"how they went for the {found.side} side"
    title = f"{what} differently: pairs, by {by}"
    totals = table(title, ["", "", *ways.values()])
    for finding in findings[:_MOST_ROWS]:
        label = _label(finding.what)
        for how in ("later", "never") if finding.setback else ("earlier", "only"):
            counts = [finding.ways[w].counts.get(how, 0) if finding.pairs(w) else 0 for w in ways]
            if any(counts):
                told = "only here" if how == "only" else how
                totals.add_row(Text(label), told, *(f"{pairs:,}" for pairs in counts))
                label = ""
    if (more := len(findings) - _MOST_ROWS) > 0:
        totals.add_row(f"and {more:,} more, in --json")
    yield totals


def _label(what: OrderKey | Fight) -> str:
    if isinstance(what, Fight):
        return f"{what.unit}, {words.fight_place(what)}"
    if what.origin == "written":
        return f'"{what.name}", to {what.to}'
    if what.name is not None:
        return f'"{what.name}", passed down to {what.to}'
    origin = "passed down" if what.origin == "passed" else "his own"
    return f"{what.sender} to {what.to}: {what.do} ({origin})"


def ledger_label(line: LedgerLine) -> str:
    """A written order's name; or a side, and the kind of its orders."""
    kind = "passed down" if line.origin == "passed" else "own initiative"
    return f"{line.side}, {kind}" if line.order is None else f'"{line.order}"'


def _ledger(found: Explanation) -> Iterator[Table]:
    battles = count(found.ledger_pairs, "battle")
    for arm in (found.against, found.arm):
        lines = sorted(found.ledgers[arm], key=lambda line: (line.side, line.order is None))
        title = f'Order ledger of "{arm}", in mean minutes'
        ledger = table(title, [f"in {battles}", "written", "came", *STAGE_HEADINGS])
        for line in lines:
            minutes = (round(line.seconds.get(stage, 0) / MINUTE) for stage in STAGES)
            ledger.add_row(
                Text(ledger_label(line)),
                f"{line.written:,}",
                f"{line.arrived:,}",
                *(str(spent or "-") for spent in minutes),
            )
        if lines:
            yield ledger


def _typical(found: Explanation) -> Iterator[RenderableType]:
    if (pair := found.typical) is None:
        return
    yield Text.assemble(("A typical pair\n", "bold"), words.choice(found, pair))
    for arm, lines in words.sequels(found, pair).items():
        yield timeline(f'In "{arm}":', found.study.manifest.plan.start, lines)
