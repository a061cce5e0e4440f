"""What orders of battle call the words of `core.words`. Where a name goes is our own judgement.

A name that is listed under two words is refused as ambiguous.
"""

_ANY_CAVALRY = "cavalry, cav, horse"

ARMS = {
    "hq": "headquarters, h.q., staff, general",
    "infantry": "inf, foot, line, line infantry, fusiliers, musketeers, grenadiers, highlanders",
    "light_infantry": "light, light inf, jägers, jaegers, rifles, riflemen, voltigeurs, "
    "tirailleurs, caçadores, grenzers, chasseurs à pied, chasseurs",
    "light_cavalry": "light, light cav, light horse, hussars, lancers, uhlans, cossacks, "
    f"light dragoons, chevau-légers, chevaulégers, chasseurs à cheval, chasseurs, {_ANY_CAVALRY}",
    "heavy_cavalry": "heavy cav, heavy horse, cuirassiers, dragoons, heavy dragoons, "
    f"dragoon guards, carabiniers, horse grenadiers, grenadiers à cheval, {_ANY_CAVALRY}",
    "foot_artillery": "artillery, guns, battery, foot battery",
    "horse_artillery": "horse battery",
    "engineers": "sappers, pioneers, pontoniers, pontonniers",
}
QUALITIES = {
    "militia": "landwehr",
    "poor": "raw, green, conscripts",
    "average": "regulars, trained",
    "good": "veterans",
    "elite": "guards",
}
FORMATIONS = {
    "column": "attack column",
    "march_column": "column of march",
    "open_order": "skirmish, skirmish order",
}
