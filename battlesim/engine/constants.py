"""The engine's own figures, which hold under every rulebook. "Sourced" is from a published account,
"estimate" is a period figure from general knowledge, and "ours" is a ruling.

A ruling that one module alone needs may stand at the head of that module instead.
"""

from battlesim.core.measures import HOUR, MINUTE
from battlesim.core.protocols.ground import Surface
from battlesim.core.words import Branch, Leader, Weather

# Staff. Ours: at these times a division is moving 20-30 minutes after its order comes (estimate).
STAFF_TIME: dict[Leader, int] = {
    "poor": 15 * MINUTE,
    "average": 10 * MINUTE,
    "good": 7 * MINUTE,
    "excellent": 5 * MINUTE,
}
SUCCESSION = 30 * MINUTE  # Ours.
REPORT_INTERVAL = 30 * MINUTE  # Ours: a force sends routine reports no oftener.
REPEAT_AFTER = HOUR  # Ours: news that an order waits for is sent again after this.
HAIL_METRES = 1000.0  # Ours: a commander this near, and in sight, needs no report.
ARRIVED_METRES = 500.0  # Ours: for the condition `arrived`.
WORD_OF_A_PLACE_METRES = 2000.0  # Ours: noise and fugitives tell who holds a place this near.
MEMORY = 3 * HOUR  # Ours: an older sighting is forgotten.

# Headquarters. All ours.
LEASH_METRES = 600.0
HEADQUARTERS_METRES_A_TURN = 1500.0
OVERRUN_METRES = 200.0
OVERRUN_CHANCE: dict[Branch, float] = {"horse": 0.3, "foot": 0.05, "guns": 0.0}
EVADE_METRES = 600.0

# Couriers. Estimates: open ground 0.8 of the road; 6-8 km/h by night or in mud against 12;
# 5-30 minutes to find a recipient; 10-25% lost near the enemy. The distances are ours.
RIDING: dict[Surface, float] = {
    "road": 1.25,
    "track": 1.1,
    "woods": 0.4,
    "village": 0.8,
    "marsh": 0.2,
    "stream": 0.5,
    "ford": 0.5,
}
RIDING_BY_NIGHT = 0.6
RIDING_IN: dict[Weather, float] = {"clear": 1, "rain": 0.85, "mud": 0.6, "fog": 0.8, "snow": 0.6}
ASKING_THE_WAY = 10 * MINUTE
ERRAND_METRES = 4000.0
URGING_TURNS = 2
HANDOVER_METRES = 100.0
CAPTURE: dict[Branch, tuple[float, float]] = {  # Within these metres, with this chance.
    "horse": (500.0, 0.25),
    "foot": (200.0, 0.1),
    "guns": (100.0, 0.1),
}
# Ours: a sender reckons that a force sets off an hour after he writes and makes 2 km/h. He allows
# for no march shorter than 2 km, and sends his rider no nearer than that to its end.
RECKONED_AFTER = HOUR
RECKONED_METRES_AN_HOUR = 2000.0
RECKONED_SHORT_METRES = 2000.0
ADC_REPLACED_AFTER = 2 * HOUR  # Ours.

# Sight and sound. Sourced: men are specks at 2,000 m. Estimates: the rest.
NAKED_EYE_METRES = 2000.0
TELESCOPE_METRES = 5000.0
SIGHT_IN: dict[Weather, float] = {
    "clear": TELESCOPE_METRES,
    "mud": TELESCOPE_METRES,
    "rain": 1500.0,
    "snow": 600.0,
    "fog": 200.0,
}
SIGHT_BY_NIGHT = 150.0
TWILIGHT = 40 * MINUTE
TELESCOPE_EVERY = 3  # Turns between a commander's sweeps of the distance. Ours.
ENEMIES_IN_A_REPORT = 8  # The nearest. Ours.
GUNS_HEARD_METRES = 15_000.0
GUNS_RING_FOR = 30 * MINUTE  # Ours: for the condition `hears_guns`.
MUSKETRY_HEARD_METRES = 4000.0
LULL = HOUR  # Ours: firing, or contact, after a longer pause is a new fight.
ARC_OF_FIRE = 0.25  # Ours: the cosine of 75 degrees either side of the front.

# Marching. Estimates: 0.7 of the pace at night, 0.5-0.7 in mud; 0.4 m of road a man and 1.5 m
# a horseman, by which a corps passes in 4-5 hours; a halt of ten minutes in the hour. Sourced: 32 m
# of road a gun; 6,000-7,000 men an hour over a boat bridge.
PACE_BY_NIGHT = 0.7
PACE_IN: dict[Weather, float] = {"clear": 1, "rain": 0.9, "mud": 0.6, "fog": 0.9, "snow": 0.7}
ROAD_METRES_A_MAN = 0.4
ROAD_METRES_A_HORSEMAN = 1.5
ROAD_METRES_A_GUN = 32.0
PACE_WITH_HALTS = 5 / 6
HALTS_AFTER = 6  # Turns of marching in column.
CROSSING_MEN_AN_HOUR = 6500.0
# Estimates: 1,000 horsemen an hour, or 125 vehicles; a gun is three vehicles.
HORSEMAN_AS_MEN = 6.5
GUN_AS_MEN = 156.0

# Bridging. Estimates: an hour to prepare and 75 m an hour, for a river of 75 m; 1-5 h to mend.
PONTOON_TURNS = 12
MENDING_TURNS = 18

# Ammunition, in turns of fire. Sourced: 60 cartridges a man, 200 rounds a gun.
# Estimate: five of either are fired in ten minutes.
CARTRIDGES = 12.0
SHOT = 40.0
SEND_FOR_MORE_AT = 0.5  # Ours: this share left.
SHORT_AT = 0.25  # Ours.
PARK_METRES = 10_000.0  # Ours: a corps's wagons follow it this far behind, by road.
TRAIN_METRES_A_TURN = 500.0  # Estimate: 3 km/h.
WAGONS: dict[Surface, float] = {  # Estimate: half speed off the road; the rest ours.
    "road": 2.0,
    "track": 1.6,
    "woods": 0.3,  # By rides, or on men's backs: bad ground alone cuts nobody off.
    "marsh": 0.2,
    "stream": 0.3,
    "ford": 0.5,
}
CAISSONS_COME_IN = HOUR  # Ours: for a side with no supply places.
SUPPLY_TRACED_EVERY = 3  # Turns. Ours.
CUT_OFF_TELLS_AFTER = HOUR  # Ours.

# Endurance, in turns of marching. Sourced: a day's march takes a division 8-10 hours, and a
# forced one 16. Ours: what that does to the men.
TIRED = 54.0
EXHAUSTED = 96.0
STARTS_AT = {"fresh": 0.0, "tired": 72.0, "exhausted": 110.0}
FIGHTING_TIRES = 1.5
REST_BY_DAY = 0.5
REST_BY_NIGHT = 1.5
PACE_TIRED = 0.85
PACE_EXHAUSTED = 0.65
STRAGGLING_AN_HOUR = {"fresh": 0.0, "tired": 0.01, "exhausted": 0.03}
STRAGGLING_HUNGRY = 0.01
RETURNING_AN_HOUR = 0.2
RATIONS = 3 * 24  # Hours. Estimate: three days' bread.

# Breaking. Ours: troops within an hour and a half's march of the fighting can help.
HELP_METRES = 5000.0
HELP_METRES_A_TURN = 550.0
REAR_METRES = 10_000.0  # Ours: with no supply place, home is this far behind where a unit came on.
FORM_DEVIATION = 0.03  # Ours: what one of a side's `form` is worth, where form is not diced.

# Objectives. Ours.
STANDS_ON_METRES = 150.0
OPPOSES_METRES = 200.0
