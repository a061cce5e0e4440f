"""The names for writing a doctrine or a rule system of your own. See docs/reference/python.md."""

from battlesim.core.dice import Dice
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.forecast import Forecast
from battlesim.core.protocols.outcomes import (
    Become,
    Fire,
    FollowUp,
    GiveWay,
    Halt,
    LeaderHit,
    Loss,
    Melee,
    Reform,
    Retreat,
)
from battlesim.core.protocols.picture import Decision, Doctrine, Picture, Rest
from battlesim.core.protocols.systems import Activation, CombatSystem, CommandSystem, Numbers
from battlesim.core.units import Unit, aspect, gap
from battlesim.doctrine.scripted import Scripted

__all__ = [
    "Activation",
    "Become",
    "CombatSystem",
    "CommandSystem",
    "Decision",
    "Dice",
    "Doctrine",
    "Field",
    "Fire",
    "FollowUp",
    "Forecast",
    "GiveWay",
    "Halt",
    "LeaderHit",
    "Loss",
    "Melee",
    "Numbers",
    "Picture",
    "Place",
    "Reform",
    "Rest",
    "Retreat",
    "Scripted",
    "Task",
    "Unit",
    "aspect",
    "gap",
]
