"""The sentences that open an explanation: the order, the command, the fight and the outcome."""

from battlesim.core.measures import clock
from battlesim.core.orders import Order, Place
from battlesim.core.wording import capital, count, listed
from battlesim.report.study.outcome_findings import change_in_words, shift_in_words, stated
from battlesim.studies.explain.differences import Way
from battlesim.studies.explain.explanation import Explanation
from battlesim.studies.explain.story import ChangedOrder, MovedCommand, Story, Timing
from battlesim.studies.plan.arms import Asked

_FAR_METRES = 200.0
_DIRECTIONS = {
    "number": ("lower", "higher"),
    "time": ("sooner", "later"),
    "chance": ("lost", "gained"),
}


def direction(asked: Asked, way: Way) -> str:
    """Which way an outcome moves in the pairs of that way."""
    if way == "same":
        return "the same"
    return _DIRECTIONS[asked.kind][(way == "better") == asked.more_is_better]


def went(found: Explanation, way: Way) -> str:
    """What follows `the pairs`: `that went worse for the french side`."""
    if found.asked is not None:
        return f"in which “{found.asked.name}” was {direction(found.asked, way)}"
    return "that did not flip" if way == "same" else f"that went {way} for the {found.side} side"


def story_text(found: Explanation) -> list[str]:
    """Up to four sentences. The last is of all the pairs, and the others of those replayed."""
    if (story := found.story) is None:
        return [_outcome(found)]
    start = found.study.manifest.plan.start
    parts = [
        story.order and _order(story.order, story.pairs, start),
        story.command and _command(story.command, story.pairs, start),
        _fight(story, found.side),
    ]
    if not (clauses := [part for part in parts if part]):
        return [_outcome(found)]
    way = found.main if found.replayed[found.main] else "same"
    pairs = f"the {count(story.pairs, 'replayed pair')} {went(found, way)}"
    return [f"In {pairs}, {clauses[0]}.", *(f"{capital(c)}." for c in clauses[1:]), _outcome(found)]


def _order(order: ChangedOrder, pairs: int, start: int) -> str:
    (now, then), subject = order.orders, f'the order "{order.name}"'
    if now is None:
        came = _when(order.came[1], pairs, start)
        return f'{order.to} had no order "{order.name}", which otherwise came{came}'
    if then is None:
        came = _when(order.came[0], pairs, start)
        return f'{order.to} had the new order "{order.name}", to {_task(now)}, which came{came}'
    if _task(now) != _task(then):
        came = _when(order.came[0], pairs, start)
        return f"{subject} told {order.to} to {_task(now)}, not to {_task(then)}, and came{came}"
    return f"{subject} {_contrast(order.came, pairs, start, f'reached {order.to}')}"


def _task(order: Order) -> str:
    task = order.task
    target = task.target
    if isinstance(target, Place):
        target = target.name or "({:,.0f}, {:,.0f})".format(*target.at)
    link = {"support": "", "bombard": "", "hold": "at ", "advance": "on "}.get(task.do, "to ")
    return task.do + f" {link}{target}" * bool(target)


def _when(timing: Timing, pairs: int, start: int) -> str:
    """` at 14:10`, ` at 14:10 in 3 of them` or ` in none of them`."""
    if timing.t is None:
        return " in none of them"
    some = f" in {timing.battles:,} of them" * (timing.battles < pairs)
    return f" at {clock(start, timing.t)}{some}"


def _contrast(timings: tuple[Timing, Timing], pairs: int, start: int, did: str) -> str:
    now, then = (_when(timing, pairs, start) for timing in timings)
    if now == then:
        return f"{did}{now} in both battles" if timings[0].t is not None else f"never {did}"
    if timings[0].t is None:
        return f"never {did}, but otherwise did{then}"
    if timings[1].t is None:
        return f"{did}{now}, but otherwise never"
    if min(timing.battles for timing in timings) < pairs:
        return f"{did}{now}, and otherwise did so{then}"
    return f"{did}{now}, instead of{then}"


def _command(command: MovedCommand, pairs: int, start: int) -> str | None:
    told = []
    if any(timing.battles for timing in command.fought):
        did = "came into action" + f" near {command.place}" * bool(command.place)
        told.append(_contrast(command.fought, pairs, start, did))
    elif command.metres_apart >= _FAR_METRES:
        told.append(f"ended {command.metres_apart / 1000:.1f} km from where it otherwise stood")
    if round(command.lost[0]) != round(command.lost[1]):
        told.append("lost {:,.0f} men against {:,.0f}".format(*command.lost))
    return f"{command.name} {'; the command '.join(told)}" if told else None


def _fight(story: Story, side: str) -> str | None:
    told = []
    if fight := story.fight:
        where = f"the fighting changed most near {fight.place}, where" if fight.place else "in all,"
        lost = [
            f"the {who} side lost {a:,.0f} against {b:,.0f}" for who, (a, b) in fight.lost.items()
        ]
        told.append(f"{where} {listed(lost)}")
    if hands := story.hands:
        now, then = (f"{held:,}" if held else "none" for held in hands.held)
        told.append(
            f"the {side} side ended with {hands.objective} in {now} of them, against {then}"
        )
    return "; ".join(told) or None


def _outcome(found: Explanation) -> str:
    study, shift = found.study, found.shift
    other = "its control" if study.manifest.plan.given else f'"{found.against}"'
    opening, start = f"Over all {count(shift.pairs, 'pair')},", study.manifest.plan.start
    if found.asked is not None:
        return f"{opening} {shift_in_words(found.asked, shift, start, found.comparisons, other)}."
    chance = Asked.win(found.side)
    now, then = (stated(chance, mean, shift.pairs, start) for mean in shift.means)
    change = change_in_words(chance, shift.adjusted, shift.pairs, found.comparisons)
    return f"{opening} the {found.side} side wins {now}, against {then} in {other}: {change}."
