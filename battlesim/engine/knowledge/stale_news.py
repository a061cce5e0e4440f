"""Whether a unit's report would tell its general anything. All the figures are ours."""

from collections.abc import Iterable
from math import dist

from battlesim.core.measures import TURN
from battlesim.core.protocols.picture import Holding, Sighting
from battlesim.engine import constants
from battlesim.engine.knowledge.beliefs import Beliefs, Return

LATELY = constants.TELESCOPE_EVERY * TURN
_MOVED_METRES = 500.0  # A shorter move is no news,
_MEN_LEFT = 0.9  # and nor are lighter losses.


def has_changed(state: Return, known: Return) -> bool:
    """Whether a unit's place, strength or doings are news to one who has the `known` return."""
    if known.seen >= state.seen - LATELY:
        return False  # He is watching it.
    return (
        state.engaged != known.engaged
        or state.order is not known.order
        or state.men < _MEN_LEFT * known.men
        or dist((state.x, state.y), (known.x, known.y)) > _MOVED_METRES
    )


def knows_of_friend(reader: Beliefs, state: Return) -> bool:
    """Whether he has a return of one of his own units that tells much the same."""
    known = reader.friends[state.name]
    return (
        known.status == state.status
        and known.engaged == state.engaged
        and known.settled == state.settled
        and known.order is state.order
        and known.retreating == state.retreating
        and known.cut_off == state.cut_off
        and known.has_been_shaken == state.has_been_shaken
        and not has_changed(state, known)
    )


def knows_of_enemy(reader: Beliefs, enemy: Sighting) -> bool:
    """Whether he has a recent sighting that tells much the same."""
    known = reader.enemies.get(enemy.name)
    return (
        known is not None
        and known.seen >= enemy.seen - LATELY
        and known.status == enemy.status
        and dist((known.x, known.y), (enemy.x, enemy.y)) <= _MOVED_METRES
    )


def knows_of_holdings(reader: Beliefs, holdings: Iterable[Holding]) -> bool:
    """Whether he would name the same holder of each objective."""
    return all(reader.holdings[each.name].holder == each.holder for each in holdings)


def knows_of_ammunition(reader: Beliefs, unit: str, is_short: bool) -> bool:
    """He supposes that a unit has enough, until he is told otherwise."""
    word = reader.ammunition.get(unit)
    return is_short == (word is not None and word[1])
