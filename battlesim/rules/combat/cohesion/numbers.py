"""The numbers of the `cohesion` combat system. `models/rulebooks/cohesion.yaml` explains each."""

from bisect import bisect_left
from itertools import pairwise
from typing import Annotated, Literal

from pydantic import AfterValidator, NonNegativeFloat, NonNegativeInt, PositiveFloat
from pydantic import Field as Bounds

from battlesim.core.protocols.field import WIDEST_CONTACT
from battlesim.core.protocols.systems import Numbers, Share, every
from battlesim.core.words import Formation, Leader, Quality, Shelter

Points = tuple[tuple[NonNegativeFloat, NonNegativeFloat], ...]


def _rising(points: Points) -> Points:
    if not points or any(a[0] >= b[0] for a, b in pairwise(points)):
        raise ValueError("needs pairs of [metres, hits], with the nearest first")
    return points


Curve = Annotated[Points, AfterValidator(_rising)]
ByFormation = Annotated[dict[Formation, NonNegativeFloat], every(Formation)]
ByShelter = Annotated[dict[Shelter, PositiveFloat], every(Shelter)]
Skirmishers = Literal["open_order", "light_infantry", "skirmishers", "ordinary", "ancien_regime"]


def read_off(curve: Points, metres: float) -> float:
    """The hits at a range: straight between the points, level before them, and none beyond."""
    index = bisect_left(curve, (metres,))
    if index == 0:
        return curve[0][1]
    if index == len(curve):
        return 0.0
    (near, most), (far, least) = curve[index - 1], curve[index]
    return most + (least - most) * (metres - near) / (far - near)


class Grade(Numbers):
    """What troops of one quality are."""

    worth: PositiveFloat
    bears: Annotated[float, Bounds(gt=0, le=1)]


class TroopNumbers(Numbers):
    """What the men and their leaders are worth."""

    grades: Annotated[dict[Quality, Grade], every(Quality)]
    levy: PositiveFloat
    ancien_regime: PositiveFloat
    leader: Annotated[dict[Leader, PositiveFloat], every(Leader)]
    aim: Share
    wild_fire: Share
    general_present: PositiveFloat
    general_risk: NonNegativeFloat


class MusketryNumbers(Numbers):
    """Volleys and skirmishing."""

    scale: NonNegativeFloat
    hits: Curve
    muskets_a_metre: PositiveFloat
    overlap: PositiveFloat
    bearing: ByFormation
    smoke: Share
    closing_volley: NonNegativeFloat
    point_blank: NonNegativeFloat
    column_head: NonNegativeFloat = 1.0
    parting_volley: NonNegativeFloat
    on_the_move: Share
    stands_at: PositiveFloat
    uphill: NonNegativeFloat
    galling: Annotated[float, Bounds(ge=1)]
    skirmish_turns: NonNegativeInt
    skirmish_hits: NonNegativeFloat
    skirmish_metres: PositiveFloat
    rifles: PositiveFloat
    skirmishers: Annotated[dict[Skirmishers, Share], every(Skirmishers)]
    skirmish_cartridges: Share
    light_ranks: Share = 1.0
    target: ByFormation
    at_horse: NonNegativeFloat
    at_guns: NonNegativeFloat
    cover: ByShelter


class GunNumbers(Numbers):
    """Shot and canister."""

    scale: NonNegativeFloat
    hits: Curve
    dread: PositiveFloat
    canister_metres: PositiveFloat
    heavy: PositiveFloat
    saving_metres: PositiveFloat
    light: PositiveFloat
    saving_turns: NonNegativeFloat
    bounds_metres: NonNegativeFloat
    bounds_on: Share
    beaten_metres: PositiveFloat
    stands_at: PositiveFloat
    target: ByFormation
    enfilade: NonNegativeFloat
    at_horse: NonNegativeFloat
    at_guns: NonNegativeFloat
    attached: Share
    at_rest: Share
    uphill: NonNegativeFloat
    reverse_slope: NonNegativeFloat
    cover: ByShelter


class NerveNumbers(Numbers):
    """What drains cohesion, and what restores it."""

    steady: Share
    shaken: Share
    routs: Share
    rallies: Share
    scatters: Share
    shock: NonNegativeFloat
    wear: NonNegativeFloat
    wear_power: PositiveFloat
    luck: NonNegativeFloat
    cannonade_floor: Share
    lies_low_turns: NonNegativeInt = 0
    unanswered: NonNegativeFloat
    sheltered: Share
    supported: Share
    each_rout: Share
    gloom: Share
    alarm: Share = 0.0
    alarm_metres: NonNegativeFloat = 2500.0
    exhaustion: Share
    toil_metres: NonNegativeFloat
    advance: Share
    bad_ground: Share
    wading: Share
    climb: NonNegativeFloat
    advance_floor: Share
    menace: NonNegativeFloat
    idle_menace: Share
    menace_metres: PositiveFloat
    turned: NonNegativeFloat
    wheeling: Share
    changes_front: Annotated[float, Bounds(gt=0, le=1)]
    panic: NonNegativeFloat
    panic_by_night: NonNegativeFloat
    panic_metres: PositiveFloat
    brigade_men: PositiveFloat
    retreat: Share
    general_falls: Share
    surprise: Share = 0.0
    surprise_metres: NonNegativeFloat = 0.0
    recovery: Share
    recovery_under_fire: Share
    recovery_groping: Share = 1.0
    recovery_metres: NonNegativeFloat
    rally: Share
    reforms: Share
    reform_turns: NonNegativeInt
    stands_off: PositiveFloat


class HorseNumbers(Numbers):
    """Cavalry's part in a contest."""

    horseman: PositiveFloat
    heavy: PositiveFloat
    against: ByFormation
    in_cover: PositiveFloat
    most_odds: PositiveFloat
    forms_square: Share
    blown: Share
    each_charge: Share = 1.0
    recovers: PositiveFloat = 1.0
    overturned: Share
    stands_at: PositiveFloat
    least_wanted: Share
    seizes_metres: NonNegativeFloat
    seizes_chance: Share
    cuts_down: NonNegativeFloat
    takes: NonNegativeFloat
    most_loss: Share


class AssaultNumbers(Numbers):
    """The contest of cohesion at close quarters."""

    contact: Annotated[float, Bounds(gt=0, le=WIDEST_CONTACT)]
    helps_metres: PositiveFloat
    numbers_power: NonNegativeFloat
    most_odds: PositiveFloat
    room_in_streets: PositiveFloat | None = None
    most_odds_at_works: PositiveFloat
    impetus: PositiveFloat
    unready: PositiveFloat = 1
    ready_turns: PositiveFloat = 18
    formation: ByFormation
    limbers: Share = 0.0
    gunners: PositiveFloat
    flank: PositiveFloat
    rear: PositiveFloat
    covered_flank: Share
    cover: ByShelter
    bridge: PositiveFloat
    stream: PositiveFloat
    slope: NonNegativeFloat
    most_slope: PositiveFloat
    luck: PositiveFloat
    stalls: NonNegativeFloat
    stalls_in_streets: Share
    wanted: Share
    counter_metres: NonNegativeFloat
    counter_chance: Share
    reluctance: NonNegativeFloat
    impatience: Share
    better_fire: PositiveFloat
    winner_drain: Share
    loser_drain: Share
    margin_drain: NonNegativeFloat
    winner_loss: Share
    loser_loss: Share
    street_fighting: Share
    recoil_metres: NonNegativeFloat
    halt_turns: NonNegativeInt


class FlightNumbers(Numbers):
    """Rout, pursuit and surrender."""

    safe_metres: PositiveFloat
    runs_turns: NonNegativeInt
    pursuit_metres: NonNegativeFloat
    overtaken_metres: NonNegativeFloat
    overtaken: Share
    stragglers: Share
    harried: NonNegativeFloat
    by_horse: PositiveFloat
    escorts: NonNegativeFloat
    followed_metres: NonNegativeFloat
    cut_off: NonNegativeFloat
    left_behind: Share
    slips_away_turns: NonNegativeInt
    ring_metres: PositiveFloat
    ring_odds: NonNegativeFloat
    ring_degrees: Annotated[float, Bounds(gt=0, le=360)]
    surrender: Share
    surrender_broken: Share


class CollapseNumbers(Numbers):
    """When a command gives way."""

    fresh: Share
    broken: Share
    broken_if_outflanked: Share
    field_metres: PositiveFloat
    flank_metres: PositiveFloat
    flank_share: Share
    outmatched: PositiveFloat
    covered_metres: NonNegativeFloat
    covered_share: Share


class CohesionNumbers(Numbers):
    """The whole section."""

    troops: TroopNumbers
    musketry: MusketryNumbers
    guns: GunNumbers
    nerve: NerveNumbers
    assault: AssaultNumbers
    horse: HorseNumbers
    flight: FlightNumbers
    collapse: CollapseNumbers
