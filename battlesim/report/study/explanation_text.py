"""An explanation in sentences. They say what the records show, and claim no more."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from battlesim.core import records as r
from battlesim.core.measures import TURN, clock, span
from battlesim.core.parting import Parting
from battlesim.core.result import DRAW, Result
from battlesim.core.wording import capital, count, listed
from battlesim.report.battle.account import MAJOR, MINOR, Line, abridged, account
from battlesim.report.shell import command
from battlesim.report.study.story_text import direction, story_text, went
from battlesim.studies.explain.differences import Finding, Total, Way
from battlesim.studies.explain.digest import UNWRITTEN, Fight, OrderKey
from battlesim.studies.explain.explanation import Explanation, Pair

CAUTION = (
    "These are counts from the records, not proofs of cause. Once two battles part they meet other "
    "dice, so a late difference may be a result of the flip as well as a reason for it. What "
    "happened after either battle of a pair had ended is not compared."
)
_MOST_TOLD = 3
_MOST_LINES = 10
_OFTEN = 0.25
_FATES = {
    "under way": "it was still on its way at the end",
    "lost": "it went astray",
    "captured": "its rider was taken",
    UNWRITTEN: "it was never written",
    "superseded": "a later order overtook it",
    "unheeded": "it was not heeded",
}


def heading(found: Explanation) -> str:
    """The battle, and the two arms."""
    return f'{found.study.manifest.plan.title}: "{found.arm}" against "{found.against}"'


def summary(found: Explanation) -> list[str]:
    """Paragraphs: how many battles flipped, and what the commoner kind of flip had in common."""
    told = [_flips(found)]
    if found.study.manifest.fork:
        told.insert(0, f"{found.study.forked}.")
    if found.mismatches:
        seeds = len({mismatch.seed for mismatch in found.mismatches})
        told.append(
            f"In {count(seeds, 'pair')}, a replay did not give its stored row. "
            "Those are left out of all that follows."
        )
    main, replayed = found.main, found.replayed[found.main]
    if not replayed:
        return told
    flips = f"the {count(found.ways[main], 'pair')} {went(found, main)}"
    if replayed < found.ways[main]:
        flips = f"a sample of {replayed:,} of {flips}"
    orders = [_of_order(found, finding) for finding in _common(found, found.orders)]
    fights = [_of_fight(found, finding) for finding in _common(found, found.fights)]
    none = "No {} differed in the same way in a quarter of them."
    return [
        *told,
        f'These counts are from replays of {flips}, and say what happened in "{found.arm}".',
        *(orders or [none.format("order")]),
        *(fights or [none.format("unit's part in the fighting")]),
    ]


def _flips(found: Explanation) -> str:
    pairs = f"Of {count(found.pairs, 'pair')} of battles"
    if found.asked is not None:
        ways = [f"{direction(found.asked, way)} in {n:,}" for way, n in found.ways.items() if n]
        told = f"{pairs}, each pair with one seed, “{found.asked.name}” was {listed(ways)}."
    elif not found.flips:
        return f"{pairs}, none has another winner."
    else:
        ways = [f"{f.pairs:,} from {_outcome(f.was)} to {_outcome(f.now)}" for f in found.flips]
        flipped = found.pairs - found.ways["same"]
        told = f"{pairs}, each pair with one seed, {flipped:,} flipped: {listed(ways)}."
    if found.study.manifest.plan.given:
        return f"{told} These seeds were kept for their result, so luck alone would move some."
    if found.shift.way or found.ways["same"] == found.pairs:
        return told
    return f"{told} The change cannot be told from zero, so this may be only reshuffled luck."


def _common(found: Explanation, findings: Sequence[Finding]) -> list[Finding]:
    """The frequent findings, led by those that differ first or that follow a changed order."""
    main = found.main
    often = [f for f in findings if f.pairs(main) >= _OFTEN * found.replayed[main]]
    often.sort(key=lambda f: -max(f.ways[main].first, sum(f.ways[main].orders.values())))
    often.sort(key=lambda f: isinstance(f.what, Fight) and f.side != found.side)
    return often[:_MOST_TOLD]


def _of_order(found: Explanation, finding: Finding) -> str:
    total, n = finding.ways[found.main], found.replayed[found.main]
    assert isinstance(finding.what, OrderKey)
    verbs = {"later": "came later", "earlier": "came earlier", "never": "never came"}
    parts = []
    for how, pairs in _ranked(total):
        part = f"{verbs.get(how, 'came in this arm alone')} in {_of(pairs, n)}"
        parts.append(part + (_by(total, how) or (f" ({_fates(total)})" if how == "never" else "")))
    told = f"{capital(order_name(finding.what))} {', and '.join(parts)}."
    if total.first >= _OFTEN * n:
        told += f" In {_of(total.first, n)}, no order or fight had differed before it."
    elif not total.first:
        told += " It was never the first thing to differ."
    return told + _elsewhere(found, finding)


def _of_fight(found: Explanation, finding: Finding) -> str:
    total, n = finding.ways[found.main], found.replayed[found.main]
    assert isinstance(finding.what, Fight)
    where = f"the fighting {fight_place(finding.what)}"
    parts = []
    for how, pairs in _ranked(total):
        verb = {
            "later": f"came later to {where}",
            "earlier": f"came earlier to {where}",
            "never": f"missed {where}",
            "only": f"joined {where} in this arm alone",
        }[how]
        parts.append(f"{verb} in {_of(pairs, n)}{_by(total, how)}")
        where = "it"
    told = f"{finding.what.unit} {', and '.join(parts)}."
    for order, pairs in list(total.orders.items())[:1]:
        came = "had come later or not at all" if finding.setback else "had come sooner"
        share = "" if pairs == total.pairs else f" in {pairs:,} of those"
        told += f" Before that{share}, {order_name(order)} {came}."
    return told + _elsewhere(found, finding)


def _elsewhere(found: Explanation, finding: Finding) -> str:
    """A sentence on how often the same difference arose in pairs that did not flip."""
    n = found.replayed["same"]
    if not n:
        return ""
    subject = "The unit" if isinstance(finding.what, Fight) else "It"
    was = "late or missing" if finding.setback else "early or extra"
    pairs, others = finding.pairs("same"), f"{count(n, 'replayed pair')} {went(found, 'same')}"
    some = "all" if pairs == n > 2 else f"{pairs or 'none'} of"
    return f" {subject} was {'also ' * bool(pairs)}{was} in {some} {others}."


def _ranked(total: Total) -> list[tuple[Any, int]]:
    return Counter(total.counts).most_common()


def _by(total: Total, how: Any) -> str:
    if how not in total.seconds:
        return ""
    return f", by {span(total.seconds[how])}{' at the median' * (total.counts[how] > 1)}"


def _fates(total: Total) -> str:
    if len(total.fates) == 1:
        return _FATES[next(iter(total.fates))]
    return "; ".join(f"in {pairs:,} {_FATES[fate]}" for fate, pairs in total.fates.items())


def order_name(key: OrderKey) -> str:
    """An order as a sentence would name it."""
    if key.origin == "written":
        return f'the order "{key.name}" to {key.to}'
    if key.name is not None:
        return f'the order from {key.sender} to {key.to} that passes down "{key.name}"'
    if key.origin == "passed":
        return f"the first order to {key.do} that {key.sender} passed down to {key.to}"
    if key.sender == key.to:
        return f"the first decision of {key.sender} to {key.do}"
    return f"the first order to {key.do} that {key.sender} gave {key.to} on his own initiative"


def fight_place(fight: Fight) -> str:
    """`near Village`, or `against Brigade D`."""
    return f"near {fight.place}" if fight.place is not None else f"against {fight.enemy}"


def choice(found: Explanation, pair: Pair) -> str:
    """Which pair is typical, by what rule, and when its battles part."""
    start, main = found.study.manifest.plan.start, found.main
    way = went(found, main) if found.asked else f"that went {main}"
    flips = f"{count(pair.among, 'replayed pair')} {way}"
    if (shown := pair.showing) and isinstance(shown.what, Fight):
        did = "missed or came later to" if shown.setback else "joined or came earlier to"
        flips += f" and in which {shown.what.unit} {did} the fighting {fight_place(shown.what)}"
    told = f"Of the {flips}, seed {pair.seed} has the median swing in the balance of losses."
    if pair.among == 1:
        told = f"Seed {pair.seed} is the {flips.replace('1', 'only', 1)}."
    if pair.parts is None:
        return f"{told} Its two battles are the same, and are only judged differently."
    told += f" Its two battles part at {clock(start, pair.parts.t)}"
    own = zip((found.arm, found.against), contrasted(pair.parts), strict=True)
    firsts = [f'in "{arm}" alone, {fact}' for arm, fact in own if fact]
    told += f": {'; '.join(firsts)}."
    if pair.parts_on_the_ground is not None and pair.parts_on_the_ground > pair.parts.t:
        told += f" The troops are not affected until {clock(start, pair.parts_on_the_ground)}."
    return told


def contrasted(parts: Parting) -> tuple[str, str]:
    """For each battle of a pair, its first record that the other lacks, in distinct words."""
    one, other = _telling(parts.first), _telling(parts.second)
    first, second = (_fact(record) if record else "" for record in (one, other))
    if one and other and first == second:
        lines = one.as_json(), other.as_json()
        keys = [key for key, value in lines[0].items() if value != lines[1][key]]
        first, second = (f"{first}, with {_fields(line, keys)}" for line in lines)
        if first == second:
            second = f"the same, but for its {listed(keys)}"
    return first, second


def _telling(records: Sequence[r.Record]) -> r.Record | None:
    """The first record of a moment that says more than a ruling does."""
    return min(records, key=lambda record: isinstance(record, r.Ruling), default=None)


def _fact(record: r.Record) -> str:
    """A record as a clause."""
    if told := _message_fact(record) or _troop_fact(record):
        return told
    line = record.as_json()
    return f"the log has a record of the kind {record.kind} ({_fields(line, list(line)[2:])})"


def _message_fact(record: r.Record) -> str | None:
    match record:
        case r.OrderWritten():
            return f'{record.to} is ordered to {record.do} ("{record.order}")'
        case r.OrderSent():
            return f'a rider leaves {record.sender} with "{record.order}"'
        case r.OrderReceived():
            return f'{record.to} receives "{record.order}"'
        case r.OrderLost():
            return f'"{record.order}" is lost'
        case r.ReportSent():
            return f"a rider leaves {record.sender} with a report"
        case r.Rode():
            return f'the rider with "{record.message}" ends a stretch of his ride'
    return None


def _troop_fact(record: r.Record) -> str | None:
    match record:
        case r.ForceListed():
            return f"{record.force} is listed ({record.men:,} men, {record.quality})"
        case r.ForceArrived():
            return f"{record.force} is on the field at ({record.x:.0f}, {record.y:.0f})"
        case r.UnitMoved():
            return f"{record.unit} stands at ({record.x:.0f}, {record.y:.0f})"
        case r.Fired():
            hits = f"{record.hits:g} hit{'s' * (record.hits != 1)}"
            return f"{record.unit} fires at {record.target} from {record.metres:,} m, for {hits}"
        case r.MenLost():
            men = "1 man" if record.men == 1 else f"{record.men:,} men"
            return f"{record.unit} loses {men} ({record.cause}) and has {record.left:,} left"
        case r.Ruling():
            return f"for {record.actor}, {record.rule}: {record.text}"
    return None


def _fields(line: Mapping[str, Any], keys: Sequence[str]) -> str:
    return ", ".join(f"{key}: {_worded(line[key])}" for key in keys)


def _worded(value: object) -> str:
    """A record's field in words. A path or a grid is too long to spell out, and is counted."""
    if value is None or value == ():
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return listed(value) if isinstance(value[0], str) else f"a list of {len(value):,}"
    return f"{value:.8g}" if isinstance(value, float) else str(value)


def sequels(found: Explanation, pair: Pair) -> Mapping[str, list[Line]]:
    """By arm, the chief events that are in that battle alone, and its end."""
    battles = {found.against: pair.against, found.arm: pair.arm}
    accounts = {arm: account(battle.records) for arm, battle in battles.items()}
    shared = set.intersection(*map(set, accounts.values()))
    what = pair.showing and pair.showing.what
    unit = f"{what.unit} " if isinstance(what, Fight) else ()

    staffs = tuple(
        f"{force.force} orders "
        for force in (*pair.arm.records, *pair.against.records)
        if isinstance(force, r.ForceListed) and force.parent is not None
    )

    def ranked(line: Line) -> Line:
        """The unit that the pair was chosen for counts for more, and juniors' orders for less."""
        rank = line.rank - line.text.startswith(unit) + line.text.startswith(staffs)
        return line._replace(rank=min(rank, MINOR)) if line.rank > MAJOR else line

    def chief(lines: Sequence[Line]) -> list[Line]:
        return abridged([ranked(line) for line in lines if line not in shared], _MOST_LINES)

    return {arm: [*chief(lines), _end(battles[arm])] for arm, lines in accounts.items()}


def _end(result: Result) -> Line:
    lost = " and ".join(f"{side.casualties:,} {name}" for name, side in result.sides.items())
    return Line(result.turns * TURN, f"It ends in {_outcome(result.winner)}; {lost} lost.", MAJOR)


def commands(found: Explanation, pair: Pair, folder: str) -> Mapping[str, str]:
    """By arm, the command that replays that battle from the study's folder alone."""
    more = ["--stored-plugins"] if found.study.manifest.plugins else []
    return {
        arm: command("run", folder, "--arm", arm, "--seed", pair.seed, *more)
        for arm in (found.against, found.arm)
    }


def as_json(found: Explanation, folder: str) -> dict[str, Any]:
    """The facts, with their sentences and the commands."""
    facts = found.as_json()
    facts["story"] = story_text(found)
    facts["findings"] = [" ".join(facts["story"]), *summary(found)]
    if (pair := found.typical) is not None:
        facts["typical"]["rule"] = choice(found, pair)
        events, replays = sequels(found, pair), commands(found, pair, folder)
        for which, arm in (("arm", found.arm), ("against", found.against)):
            lines = [{"t": line.t, "text": line.text} for line in events[arm]]
            facts["typical"][which] |= {"events": lines, "command": replays[arm]}
    return facts


def ways(found: Explanation) -> Iterator[tuple[Way, str]]:
    """Each way that has replays, with a heading: the commoner flip first."""
    other: Way = "better" if found.main == "worse" else "worse"
    for way in (found.main, other, "same"):
        if found.replayed[way]:
            label = direction(found.asked, way) if found.asked else way
            yield way, f"{label}\nof {found.replayed[way]:,}"


def _outcome(winner: str) -> str:
    return "a draw" if winner == DRAW else f"a win for {winner}"


def _of(some: int, n: int) -> str:
    return (
        f"{some:,}" if some < n else "that pair" if n == 1 else "both" if n == 2 else f"all {n:,}"
    )
