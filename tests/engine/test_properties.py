"""What must hold in any battle, tried on generated scenarios."""

from collections import Counter, defaultdict
from math import dist

import pytest
import shapely
import shapely.affinity
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as some

import battlesim
from battlesim.core.measures import TURN
from battlesim.core.words import OBEYING, ON_FIELD
from battlesim.scenario import library
from tests.engine.stage import length, scenario_data, write
from tests.support import records

RIVER = shapely.LineString([(-60_000, 5), (60_000, 5)])
ARMS = ["infantry", "light_infantry", "mixed", "light_cavalry", "heavy_cavalry", "engineers"]
ARMS += ["foot_artillery", "horse_artillery"]
# The Corsican Ogre's fastest rates, in metres a turn. No rung is longer than the least of them.
# Other rulebooks dice the number of moves in a turn, and their own tests check their rates.
BY_THE_TABLE = ("division-commander", "corsican-ogre")
FASTEST = defaultdict(lambda: 600, light_cavalry=1000, heavy_cavalry=800, horse_artillery=800)

across = some.integers(-15, 15).map(lambda n: 100 * n)
points = some.tuples(across, across.map(lambda y: y + 50)).map(list)
# Ranges stay under 100: in wider ones Hypothesis also draws constants from the source that it finds
# imported, and the examples would change with every edit.
clocks = some.integers(0, 56).map(lambda n: f"{5 + (n + 10) // 20}:{3 * (n + 10) % 60:02d}")


def one_of(*choices):
    return some.sampled_from(choices)


@some.composite
def maps(draw):
    """Features, and where the river may be crossed: None if there is no river."""
    kinds = one_of("woods", "village", "marsh")
    features = [(draw(kinds), f"POINT ({x} {y})") for x, y in draw(some.lists(points, max_size=3))]
    features += [
        ("hill", f"POINT ({x} {y})", f"Hill {x} {y}", 25)
        for x, y in draw(some.lists(points, max_size=1))
    ]
    road = draw(across)
    if not draw(some.booleans()):
        return [*features, ("road", f"LINESTRING ({road} -4000, 0 4000)")], None
    crossings = draw(some.lists(across, max_size=2, unique=True))
    features.append(("river", RIVER.wkt))
    for x, kind in zip(crossings, ("bridge", "ford"), strict=False):
        features.append((kind, f"POINT ({x} 5)", kind.title()))
    features += [("road", f"LINESTRING ({x} -4000, {x} 4000)") for x in crossings[:1]]
    return features, crossings


@some.composite
def armies(draw, side, sign):
    forces = {f"{side} 0": {"side": side, "arm": "hq", "at": [0, sign * 2000]}}
    for number in range(1, draw(some.integers(1, 3))):
        parent = draw(one_of(*forces))
        forces[f"{side} {number}"] = {"parent": parent, "arm": "hq", "at": [0, sign * 1700]}
    commands = list(forces)
    posts = some.tuples(some.integers(-3, 3), some.integers(1, 3))
    for file, rank in draw(some.lists(posts, min_size=1, max_size=5, unique=True)):
        arm = draw(one_of("infantry", *ARMS))
        force = {"parent": draw(one_of(*commands)), "arm": arm}
        force["at"] = [500 * file, sign * 400 * rank]
        if "artillery" in arm:
            force["guns"] = draw(some.integers(2, 16))
        else:
            force["men"] = draw(one_of(2400, 40, 600, 1200, 5000))
            force["quality"] = draw(one_of("average", "militia", "elite"))
        if draw(some.integers(0, 7)) == 7:
            force["arrives"] = {"from": draw(clocks), "chance": 0.5}
        forces[f"{side} {arm} {file} {rank}"] = force
    return forces


@some.composite
def tasks(draw, to, forces, chained=True):
    side, force = to.split()[0], forces[to]
    friends = [name for name in forces if name.startswith(side) and name != to]
    enemies = [name for name in forces if not name.startswith(side)]
    able = ["advance", "advance", "advance", "march", "hold", "reserve", "withdraw", "screen"]
    able += ["support"] + ["bombard"] * ("guns" in force) + ["bridge"] * ("engineers" in to)
    task = {"do": (do := draw(one_of(*able)))}
    if do == "support":
        task["target"] = draw(one_of(*friends))
    elif do in ("advance", "bombard"):
        task["target"] = draw(one_of(*enemies) | points)
    elif do in ("march", "bridge") or draw(some.booleans()):
        task["target"] = draw(points)
    if do in ("advance", "march"):
        extras = {"via": some.lists(points, min_size=1, max_size=2), "after": one_of(*friends)}
        task |= draw(some.fixed_dictionaries({}, optional=extras))
    if draw(some.integers(0, 3)) == 3:
        task["start"] = draw(clocks)
    if chained and draw(some.integers(0, 2)) == 2:
        task |= {"until": "8:35", "then": draw(tasks(to, forces, chained=False))}
    return task


@some.composite
def scenarios(draw):
    features, crossings = draw(maps())
    forces = draw(armies("blue", -1)) | draw(armies("red", 1))
    sendings = {
        "sent": clocks,
        "delay": some.integers(1, 25),
        "when": one_of({"hears_guns": True}, {"enemy_near": "Mill"}, {"holds": "Mill"}),
    }
    orders = {}
    for number, to in enumerate(draw(some.lists(one_of(*forces), min_size=3, max_size=10))):
        sending = draw(some.fixed_dictionaries({}, optional=sendings))
        orders[f"order {number}"] = {"to": to, **draw(tasks(to, forces)), **sending}
    staffs = some.fixed_dictionaries(
        {"doctrine": one_of("scripted", "scripted", "balanced", "aggressive")},
        optional={
            "aides": some.integers(1, 2),
            "staff_time": some.integers(0, 5),
            "supply": some.lists(points, min_size=1, max_size=1),
            "break_point": some.just(1),
        },
    )
    data = scenario_data() | {
        "end": "10:00",
        "rules": draw(one_of(*BY_THE_TABLE, *library.rulebooks())),
        "weather": draw(one_of("clear", "clear", "rain", "fog")),
        "places": {"Mill": draw(points)},
        "objectives": {"Mill": {"points": 1}},
        "sides": {"blue": draw(staffs), "red": draw(staffs)},
        "forces": forces,
        "orders": orders,
    }
    if crossings and draw(some.booleans()):
        data["events"] = {
            "blown": {"at": draw(one_of("6:00", "6:25", "7:30")), "destroy": "Bridge"}
        }
    return data, features, crossings, draw(some.integers(0, 99))


def men_are_conserved(result):
    men = {name: unit.men for name, unit in result.units.items()}
    lost = Counter()
    for record in result.records:
        if record.kind in ("loss", "stragglers"):
            men[record.unit] -= record.men
            assert men[record.unit] == record.left >= 0
            lost[record.unit] += record.men * (record.kind == "loss")
    for name, unit in result.units.items():
        assert unit.casualties == lost[name]
        assert (unit.status == "destroyed") == (men[name] == 0)
    for name, side in result.sides.items():
        own = [unit for unit in result.units.values() if unit.side == name]
        assert side.men == sum(unit.men for unit in own)
        assert side.casualties == sum(unit.casualties for unit in own)


def nobody_jumps_or_outruns_his_rate(result):
    arms = {listed.force: listed.arm for listed in records(result, "force")}
    at = {arrival.force: (arrival.x, arrival.y) for arrival in records(result, "arrived")}
    marched = Counter()
    for move in records(result, "move"):
        start, end = (move.path[0], move.path[-1]) if move.path else [(move.x, move.y)] * 2
        assert dist(start, at[move.unit]) < 0.01, move
        assert end == (move.x, move.y), move
        at[move.unit] = end
        marched[move.unit, move.t] += 0 if move.forced else length(move.path)
        if result.rules in BY_THE_TABLE:
            assert marched[move.unit, move.t] <= FASTEST[arms[move.unit]] + 1, move


def nobody_crosses_the_river_but_at_a_crossing(result, crossings):
    open_at = list(crossings)
    for record in result.records:
        if record.kind == "event" and record.effect == "destroy":
            open_at.remove(crossings[0])
        elif record.kind == "event" and record.effect in ("repair", "pontoon"):
            open_at.append(record.x)
        elif record.kind == "move" and len(record.path) > 1:
            wet = shapely.LineString(record.path).intersection(RIVER)
            caught_on_a_falling_bridge = abs(record.path[0][1] - 5) <= 2
            for x, _ in () if caught_on_a_falling_bridge else shapely.get_coordinates(wet):
                assert any(abs(x - crossing) < 80 for crossing in open_at), record


def nobody_walks_through_an_enemy(result, has_river):
    sides = {name: unit.side for name, unit in result.units.items()}
    stances, statuses = {}, defaultdict(lambda: "steady")
    movers = {(move.t, move.unit) for move in records(result, "move") if move.path}
    for record in result.records:
        if record.kind == "status":
            statuses[record.unit] = record.status
        elif record.kind == "move":
            for name, enemy in stances.items() if len(record.path) > 1 else ():
                standing = statuses[name] in OBEYING and (record.t, name) not in movers
                if standing and sides[name] != sides[record.unit]:
                    front = front_of(enemy)
                    if has_river:  # What of a front is drawn over the water is not there.
                        bank = RIVER.buffer(1e5 if enemy.y > 5 else -1e5, single_sided=True)
                        front = front.intersection(bank)
                    # Reinforcements may come on in among the enemy, and must get out.
                    clear = front.distance(shapely.Point(record.path[0])) > 1
                    assert not (clear and front.crosses(shapely.LineString(record.path))), record
            stances[record.unit] = record


def front_of(stance):
    half = stance.frontage * 0.25  # Its middle, as losses narrow a front without a record.
    front = shapely.LineString([(stance.x - half, stance.y), (stance.x + half, stance.y)])
    return shapely.affinity.rotate(front, -stance.facing)


def no_order_acts_before_it_arrives(result):
    written = {order.order: order for order in records(result, "order_written")}
    received = {receipt.order: receipt.t for receipt in records(result, "order_received")}
    first = defaultdict(lambda: float("inf"))
    for settled in records(result, "order_settled", fate="obeyed"):
        order = written[settled.order]
        carried = order.origin != "standing" and order.sender != order.to
        in_hand = received[order.order] if carried else order.t
        assert order.t <= in_hand <= settled.t
        first[order.to] = min(first[order.to], in_hand)
    for move in records(result, "move", forced=False):
        assert not move.path or first[move.unit] < move.t, move


def the_ledger_adds_up(result):
    assert len({line.name for line in result.ledger}) == len(result.ledger)
    for line in result.ledger:
        stages = line.writing, line.delayed, line.waiting, line.riding, line.searching
        assert min(*stages, line.reacting) >= 0, line
        if line.arrived is None:
            assert line.fate in ("lost", "captured", "superseded", "under way"), line
        else:
            assert line.begun + sum(stages) == line.arrived, line
            assert line.fate not in ("lost", "captured"), line


def the_gone_do_nothing(result):
    here = set()
    for record in result.records:
        if record.kind == "arrived":
            here.add(record.force)
        elif record.kind == "status" and record.status not in ON_FIELD:
            here.remove(record.unit)
        elif record.kind == "move":
            assert record.unit in here, record


def it_ends_in_order(result):
    clock = [record.t for record in result.records]
    assert clock == sorted(clock)
    assert (result.records[-1].kind, clock[-1]) == ("battle_ended", result.turns * TURN)
    assert result.turns == 24 if result.end_reason == "time" else result.turns <= 24
    assert result.winner in ("blue", "red", "draw")


def check(folder, drawn):
    data, features, crossings, seed = drawn
    result = battlesim.run(write(folder, data, features), seed)
    it_ends_in_order(result)
    men_are_conserved(result)
    the_gone_do_nothing(result)
    no_order_acts_before_it_arrives(result)
    the_ledger_adds_up(result)
    nobody_jumps_or_outruns_his_rate(result)
    nobody_walks_through_an_enemy(result, crossings is not None)
    if crossings is not None:
        nobody_crosses_the_river_but_at_a_crossing(result, crossings)


def trying(examples):
    # Shrinking a whole battle takes minutes, so a failure shows the scenario as it was drawn.
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )


@trying(30)
@given(drawn=scenarios())
def test_any_battle_keeps_the_laws(tmp_path, drawn):
    check(tmp_path, drawn)


@pytest.mark.statistics
@trying(300)
@given(drawn=scenarios())
def test_many_more_battles_keep_the_laws(tmp_path, drawn):
    check(tmp_path, drawn)
