"""What a general expects of a firefight under these numbers. The reckoning is ours."""

from math import sqrt
from statistics import fmean

from battlesim.core.protocols.forecast import Forecast
from battlesim.core.words import Shelter
from battlesim.rules.combat.reckoning import TURNS_AN_HOUR, even_odds, stamina, steepness, times
from battlesim.rules.combat.volley_groups.arithmetic import mean_score
from battlesim.rules.combat.volley_groups.numbers import MoraleNumbers, VolleyNumbers

_EVEN_TEST = 3  # The morale factor that fails half its tests.


def forecast(numbers: VolleyNumbers) -> Forecast:
    """Lines trade volleys at short range, in smoke, after one that the attacker cannot answer."""
    muskets, melee, morale = numbers.musketry, numbers.melee, numbers.morale
    average = numbers.troops["average"]
    bears = _bears(average.morale, morale)
    die_range = muskets.die_range + muskets.modifiers["short_range"] + muskets.modifiers["smoke"]
    groups = muskets.front["line"] / average.group

    def volley(modifier: int) -> float:
        return times(mean_score(die_range + modifier), mean_score(die_range))

    def blow(modifier: int) -> float:
        return mean_score(max(melee.die_range + modifier, 1)) / mean_score(melee.die_range)

    def nerve(factor: int) -> float:
        return stamina(_bears(factor, morale)) / stamina(bears)

    def shelter(cover: Shelter) -> float:
        # The attacker chooses between shooting it out and storming it.
        harm = max(volley(muskets.cover[cover]), blow(melee.cover[cover]))
        return sqrt(nerve(average.morale + morale.cover[cover]) / harm)

    dispersed = times(muskets.front["open_order"], muskets.front["line"])
    dispersed /= volley(muskets.modifiers["dispersed_target"])
    fallen = _fallen_for_a_hit(numbers.fire.hit_group)
    opening = groups * mean_score(muskets.die_range) * fallen
    battalion, artillery = numbers.battalion, numbers.artillery
    a_battalion = groups * mean_score(die_range) * battalion.figures
    usual, far = artillery.tables["field"][:2][-1], artillery.tables["field"][-1]
    a_piece = usual.dice * mean_score(usual.die_range)
    an_hour = TURNS_AN_HOUR * far.dice * mean_score(far.die_range + artillery.modifiers["smoke"])
    riders = fmean([melee.weight["light_cavalry"], melee.weight["heavy_cavalry"]])
    return Forecast(
        horseman=sqrt(riders / melee.weight["infantry"]),
        gun=times(a_piece, a_battalion) * battalion.men / artillery.piece.guns,
        shaken=sqrt(times(morale.retire_at - morale.first_step, morale.retire_at)),
        quality={
            quality: sqrt(average.group / troops.group * nerve(troops.morale))
            for quality, troops in numbers.troops.items()
        },
        cover={cover: shelter(cover) for cover in muskets.cover},
        flank=sqrt(blow(melee.modifiers["flanking"]) / blow(melee.modifiers["outflanked"])),
        even_odds=even_odds(opening, bears, max(dispersed, 1.0)),
        steepness=steepness(morale.retire_at / morale.test_at),
        open_order=dispersed > 1,
        cannonade=an_hour * fallen * battalion.men / battalion.figures / artillery.piece.guns,
    )


def _bears(factor: int, morale: MoraleNumbers) -> float:
    """The share lost at which troops of this morale factor fail half their tests, or retire."""
    percent = morale.first_step + (factor - _EVEN_TEST - 1) * morale.step
    return min(max(percent, morale.test_at), morale.retire_at) / 100


def _fallen_for_a_hit(group: int) -> float:
    """A group of casualty dice fells a figure for each different face."""
    return 6 * (1 - (5 / 6) ** group) / group
