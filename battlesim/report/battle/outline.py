"""A large battle in outline: what its commands did, where the account follows every unit.

Each kind of news has so many lines, and its weightiest items get them.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import dist
from statistics import mode
from typing import NamedTuple

from battlesim.core import records as r
from battlesim.core.commands import Commands
from battlesim.core.measures import DAY, HOUR, Point, clock, span
from battlesim.core.wording import listed, whose
from battlesim.report.battle.account import MAJOR, MINOR, NOTABLE, Line, account
from battlesim.report.battle.actions import Action, actions
from battlesim.report.battle.landmarks import Landmarks
from battlesim.report.battle.reverses import reverses

_ASIDE = re.compile(r' \((".*"|news .* old)\)\.$')  # What the account adds to an order.
_LARGE = 80  # Lines that are more than minor.
_MANY_UNITS = 30
_MARCH_METRES = 3000.0
_THERE_METRES = 700.0
_MOST_DEFENDERS = 2
_A_BRUSH = 50  # Men. A fight that costs fewer is passed over.
_IN_ACTION = 0.1  # Of a command's men. With fewer engaged, only its pickets are.
_LEAST_SHARE = 0.04  # Of a side's men. A smaller force's marches and orders are passed over.
_WEIGHTS = {"advance": 2, "support": 2, "withdraw": 2, "reserve": 0.5}  # Of a decision; else 1.
_LEAST_DECIDED = 0.015  # But a chief's own decision is told of a force as small as this.


class _Item(NamedTuple):
    """Sentences that are told together or not at all."""

    weight: float
    sentences: Sequence[tuple[int, str]]


def is_large(records: Sequence[r.Record], lines: Sequence[Line]) -> bool:
    """Whether no choice of the account's lines would tell the battle.

    Large armies always count, so that a what-if is told in the same way as its baseline.
    """
    units = sum(isinstance(one, r.ForceListed) and one.arm != "hq" for one in records)
    return units > _MANY_UNITS or sum(line.rank < MINOR for line in lines) > _LARGE


def outline(records: Sequence[r.Record]) -> list[Line]:
    """About 50 lines for a day's battle, and half as many again for each further day."""
    news = _News(records)
    room = 1 + (records[-1].t // DAY) / 2
    kinds = (
        (news.scenery(), 8),
        (news.orders(), 6),
        (news.decisions(), 4),
        (news.late_orders(), 2),
        (news.marches(), 4),
        (news.interventions(), 4),
        (news.attacks(), 10),
        (news.objectives(), 6),
        (news.setbacks(), 2),
        (news.surrenders(), 2),
        (news.breaks(), 3),
        (news.defeats(), 8),  # Last, as the end of whatever else happened in that turn.
    )
    told = [
        sentence
        for items, most in kinds
        for item in sorted(items, key=lambda item: -item.weight)[: round(most * room)]
        for sentence in item.sentences
    ]
    told = sorted(dict.fromkeys(told), key=lambda sentence: sentence[0])
    return [Line(t, f"{text.removesuffix('.')}.", MAJOR) for t, text in told]


def outlined_account(records: Sequence[r.Record]) -> list[Line]:
    """The whole account. If it is large, its outline is all that is major in it."""
    lines = account(records)
    if not is_large(records, lines):
        return lines
    chief = outline(records)
    said = {(line.t, line.text) for line in chief}
    rest = [
        line._replace(rank=max(line.rank, NOTABLE))
        for line in lines
        if (line.t, _ASIDE.sub(".", line.text)) not in said and line[:2] not in said
    ]
    return sorted([*chief, *rest], key=lambda line: line.t)


@dataclass(frozen=True, slots=True)
class _March:
    order: r.OrderWritten
    goal: Point


class _News:
    """What an outline might tell of a battle. Each public method gives the items of one kind."""

    def __init__(self, records: Sequence[r.Record]) -> None:
        self._records = records
        self._start = next(one.start for one in records if isinstance(one, r.BattleBegun))
        self._commands = Commands(records)
        self._landmarks = Landmarks(records)
        self._orders = {one.order: one for one in records if isinstance(one, r.OrderWritten)}
        self._came = {one.order: one.t for one in records if isinstance(one, r.OrderReceived)}
        self._reverses = list(reverses(records, self._commands.of.__getitem__))

    def _from_the_account(self, kept: Iterable[r.Record]) -> list[Line]:
        """The account's own words for some records."""
        return account([*self._commands.forces.values(), *kept])

    def scenery(self) -> Iterator[_Item]:
        """The armies' form, the first shot, bridges and weather; and dusk, if there is but one."""
        shot = next(([one] for one in self._records if isinstance(one, r.Fired)), [])
        for line in self._from_the_account(
            [*(one for one in self._records if isinstance(one, r.Ruling) and one.t <= 0), *shot]
        ):
            yield _Item(2, [line[:2]])
        events = [one for one in self._records if isinstance(one, r.Happened)]
        if sum(event.effect == "light" for event in events) > 2:
            events = [event for event in events if event.effect != "light"]
        places = [one for one in self._records if isinstance(one, r.PlaceListed | r.FeatureMapped)]
        yield from (_Item(1, [line[:2]]) for line in self._from_the_account([*places, *events]))

    def breaks(self) -> Iterator[_Item]:
        """The first time that each command gives way."""
        told = set()
        for t, text, force, is_slight in self._reverses:
            if force and not is_slight and force not in told:
                told.add(force)
                yield _Item(self._commands.share(force), [(t, text)])

    def defeats(self) -> Iterator[_Item]:
        """An army's giving way, its retreat and its rescue. The latest count for most."""
        of_armies = [reverse for reverse in self._reverses if reverse.force is None]
        for t, of_a_moment in groupby(of_armies, key=lambda reverse: reverse.t):
            yield _Item(t, [(t, reverse.text) for reverse in of_a_moment])

    def surrenders(self) -> Iterator[_Item]:
        """The men of one command who lay down their arms in one turn."""
        men: Counter[tuple[int, str]] = Counter()
        units: dict[tuple[int, str], list[str]] = {}
        for loss in self._records:
            if isinstance(loss, r.MenLost) and loss.cause == "surrender":
                men[key := (loss.t, self._commands.of[loss.unit])] += loss.men
                units.setdefault(key, []).append(loss.unit)
        for key, names in units.items():
            verb = "surrenders" if len(names) == 1 else "surrender"
            yield _Item(men[key], [(key[0], f"{listed(names)} {verb}, {men[key]:,} strong")])

    def orders(self) -> Iterator[_Item]:
        """The scenario's orders, by the share of an army that they move."""
        given = set()
        for order in self._orders.values():
            share, text = self._commands.share(order.to), self._landmarks.ordering(order)
            matters = order.origin == "written" and share >= _LEAST_SHARE
            if matters and text not in given and order.t < self._records[-1].t:
                given.add(text)
                from_the_top = self._commands.forces[order.sender].parent is None
                yield _Item(share * (2 if from_the_top else 1), [(order.t, text)])

    def decisions(self) -> Iterator[_Item]:
        """The chiefs' own orders, with their reasons: each force's first of each kind."""
        commands, given = self._commands, set()
        for decision in (one for one in self._records if isinstance(one, r.Decided)):
            order, share = self._orders.get(decision.order), commands.share(decision.to)
            is_a_chiefs = commands.forces[decision.headquarters].parent is None
            is_new = (decision.to, decision.do) not in given and decision.t < self._records[-1].t
            if order and is_a_chiefs and is_new and share >= _LEAST_DECIDED:
                given.add((decision.to, decision.do))
                text = self._landmarks.deciding(order, decision)
                yield _Item(share * _WEIGHTS.get(decision.do, 1), [(order.t, text)])

    def late_orders(self) -> Iterator[_Item]:
        """The scenario's orders that took over an hour, or never came."""
        lost = {one.order: one for one in self._records if isinstance(one, r.OrderLost)}
        end = self._records[-1].t
        for name, order in self._orders.items():
            carried = order.origin == "written" and order.sender != order.to
            share, took = self._commands.share(order.to), self._came.get(name, end) - order.t
            if name in self._came:
                fate = self._came[name], f'{order.to} receives "{name}", after {span(took)}'
            elif name in lost:
                how = "goes astray" if lost[name].by is None else f"is taken by {lost[name].by}"
                fate = lost[name].t, f'The rider with "{name}" {how}, and {order.to} never has it'
            else:
                fate = end, f'{order.to} has still not received "{name}"'
            if carried and took > HOUR and share >= _LEAST_SHARE:
                yield _Item(share * took, [(order.t, self._landmarks.ordering(order)), fate])

    def marches(self) -> Iterator[_Item]:
        """The end of each long march that the scenario orders, and reinforcements."""
        commands = self._commands
        at: dict[str, Point] = {}
        under_way: dict[str, _March] = {}
        come = set()
        for record in self._records:
            if isinstance(record, r.ForceArrived):
                at[record.force], command = (record.x, record.y), commands.of[record.force]
                if record.t > 0 and command not in come and commands.men[record.force]:
                    near = self._landmarks.district(at[record.force])
                    text = f"{record.force} arrives" + (f" near {near}" if near else "")
                    yield _Item(commands.share(record.force), [(record.t, text)])
                come.add(command)
            elif isinstance(record, r.OrderSettled) and record.fate == "obeyed":
                if march := self._march(self._orders[record.order], at):
                    under_way |= dict.fromkeys(commands.units[record.to], march)
            elif isinstance(record, r.UnitMoved):
                at[record.unit] = record.x, record.y
                march = under_way.get(record.unit)
                if march and dist(at[record.unit], march.goal) <= _THERE_METRES:
                    under_way = {unit: m for unit, m in under_way.items() if m is not march}
                    who = march.order.to
                    who = who if who == record.unit else f"{whose(who)} van"
                    text = f"{who} reaches {self._landmarks.target(march.order)}"
                    yield _Item(commands.share(march.order.to), [(record.t, text)])

    def _march(self, order: r.OrderWritten, at: dict[str, Point]) -> _March | None:
        if order.x is None or order.y is None or order.origin not in ("standing", "written"):
            return None
        goal = order.x, order.y
        away = (dist(at[unit], goal) for unit in self._commands.units[order.to] if unit in at)
        matters = self._commands.share(order.to) >= _LEAST_SHARE
        return _March(order, goal) if matters and min(away, default=0) > _MARCH_METRES else None

    def interventions(self) -> Iterator[_Item]:
        """Commands that come from afar, or from off the field, into a battle that has begun."""
        commands = self._commands
        came: dict[str, r.ForceArrived | r.UnitMoved] = {}
        at: dict[str, Point] = {}
        engaged: dict[str, set[str]] = {}
        told, first_shot = set(), None
        for record in self._records:
            if isinstance(record, r.ForceArrived):
                came[record.force], at[record.force] = record, (record.x, record.y)
            elif isinstance(record, r.UnitMoved):
                came.setdefault(record.unit, record)
                at[record.unit] = record.x, record.y
            for unit in _fighters(record):
                first_shot, command = first_shot or record.t, commands.of[unit]
                engaged.setdefault(command, set()).add(unit)
                men = sum(commands.men[name] for name in engaged[command])
                if command in told or men < _IN_ACTION * commands.men[command]:
                    continue
                told.add(command)
                start, share = came[unit], commands.share(command)
                is_from_afar = start.t > 0 or dist((start.x, start.y), at[unit]) > _MARCH_METRES
                if is_from_afar and record.t - first_shot >= HOUR and share >= _LEAST_SHARE:
                    near = self._landmarks.district(at[unit])
                    text = f"{command} comes into action" + (f" near {near}" if near else "")
                    yield _Item(share, [(record.t, text)])

    def attacks(self) -> Iterator[_Item]:
        """The attacks of commands, weighted by the men that they cost."""
        for action in actions(self._records, self._commands):
            if (weight := action.lost + action.inflicted) >= _A_BRUSH:
                yield _Item(weight, [(action.begins, self._attack(action))])

    def _attack(self, action: Action) -> str:
        foes = [name for name, _ in action.defenders.most_common(_MOST_DEFENDERS)]
        who, forces = action.attacker, self._commands.forces
        has_foot = any("infantry" in forces[unit].arm for unit in self._commands.units[who])
        who = f"{whose(who)} cavalry" if action.is_mounted and has_foot else who
        text = f"{who} {_verb(action)} {listed(foes)}"
        if near := mode(map(self._landmarks.district, action.spots)):
            text += f" near {near}"
        if action.ends > action.begins:
            *day, time = clock(self._start, action.ends).split()
            same_day = day == clock(self._start, action.begins).split()[:-1]
            text += f" until {time}" if same_day else f" until {time} on {' '.join(day)}"
        if action.gains > 1.5 * action.checks and not _is_a_pursuit(action):
            text += ", and gains ground"
        elif action.checks > 1.5 * action.gains:
            text += ", and is beaten off"
        return f"{text} (losses {_round(action.lost)} to {_round(action.inflicted)})"

    def objectives(self) -> Iterator[_Item]:
        """Objectives taken. One that is lost again within the hour takes a single line."""
        points = {one.place: one.points for one in self._records if isinstance(one, r.PlaceListed)}
        changes: dict[str, list[tuple[int, str]]] = {}
        for record in self._records:
            if isinstance(record, r.ObjectiveHeld) and record.unit is not None:
                taker = self._commands.of[record.unit]
                changes.setdefault(record.objective, []).append((record.t, taker))
        for place, left in changes.items():
            worth = 1 + (points.get(place) or 0)
            while left:
                t, taker = left.pop(0)
                if left and left[0][0] - t <= HOUR:
                    again, retaker = left.pop(0)
                    text = f"{taker} takes {place}, but {retaker} retakes it in {span(again - t)}"
                    yield _Item(worth / 4, [(t, text)])
                else:
                    yield _Item(worth if left else 100 * worth, [(t, f"{taker} takes {place}")])

    def setbacks(self) -> Iterator[_Item]:
        """Commands that give up the fight, and their generals' falls."""
        commands, withdrawn = self._commands, set()
        for record in self._records:
            t = record.t
            if isinstance(record, r.LeaderFell):
                who, text = record.headquarters, self._from_the_account([record])[0].text
            elif (
                isinstance(record, r.Decided)
                and (record.do, record.to) == ("withdraw", record.headquarters)
                and record.to not in withdrawn
                and (order := self._orders.get(record.order))
            ):
                # In the words and at the time of `decisions`, so that it is not told twice.
                who, text, t = record.to, self._landmarks.deciding(order, record), order.t
                withdrawn.add(who)
            else:
                continue
            if commands.of[who] == who and commands.share(who) >= _LEAST_SHARE:
                yield _Item(commands.share(who), [(t, text)])


def _fighters(record: r.Record) -> Sequence[str]:
    if isinstance(record, r.MeleeFought):
        return *record.attackers, *record.defenders
    return (record.unit,) if isinstance(record, r.Fired) else ()


def _is_a_pursuit(action: Action) -> bool:
    return 2 * action.chases > len(action.spots)


def _verb(action: Action) -> str:
    if _is_a_pursuit(action):
        return "pursues"
    return "charges" if action.is_mounted else "counter-attacks" if action.answers else "attacks"


def _round(men: int) -> str:
    return f"{round(men, -2 if men >= 1000 else -1):,}"
