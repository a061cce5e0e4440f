"""Laws of war: small battles whose answer any historian would grant.

The thresholds are our judgement, not measurements. A law must hold because of a mechanism, on any
ground and at any size.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from validation.field import HOLD, POST, STEP, Data, Field, Point, box, go, line, pitched


class Figures(NamedTuple):
    """Each side's share of the wins, and the shares of its men that red lost, and had taken."""

    blue: float
    red: float
    red_lost: float
    red_taken: float


Arms = Mapping[str, Figures]
Trial = tuple[Mapping[str, Field], Callable[[Arms], float]]
"""A law's arms, and the room that their figures leave: a share, which is negative if it fails."""


class Law(NamedTuple):
    """A `ladder` fights each arm at fifteen odds, so that a difference is not lost at 0 or 100%."""

    text: str
    build: Callable[[], Trial]
    ladder: bool


LAWS: dict[str, Law] = {}


def law(ladder: bool = False) -> Callable[[Callable[[], Trial]], Law]:
    """Add a law under its function's name, with its docstring as its text."""

    def register(build: Callable[[], Trial]) -> Law:
        LAWS[build.__name__] = Law(" ".join((build.__doc__ or "").split()), build, ladder)
        return LAWS[build.__name__]

    return register


def gains(better: str, worse: str, points: int) -> Callable[[Arms], float]:
    """Blue wins that much more often in the one arm."""
    return lambda arms: arms[better].blue - arms[worse].blue - points / 100


def sooner_is_better(arms: Arms) -> float:
    """Each arm is later than the one before. Eight points are allowed for the dice."""
    first, second, third = (arm.blue for arm in arms.values())
    return min(first - second + 0.08, second - third + 0.08, first - third - 0.25)


def _spread(arms: Arms) -> float:
    return max(arm.blue for arm in arms.values()) - min(arm.blue for arm in arms.values())


@law(ladder=True)
def flank() -> Trial:
    """A fresh corps on the flank, or in the rear, is worth 12 points more than in front."""

    def arm(at: Point, facing: int) -> Field:
        return pitched(5, 8, end="16:00").corps("blue II", 3, at, facing, go(), arrives="11:00")

    arms = {
        "front": arm([0, -2500], 0),
        "flank": arm([3300, 200], 270),
        "rear": arm([0, 2900], 180),
    }
    return arms, lambda arms: min(gains(way, "front", 12)(arms) for way in ("flank", "rear"))


@law(ladder=True)
def sooner_defending() -> Trial:
    """Help for a hard-pressed defender: sooner never hurts, and four hours are worth 25 points."""

    def arm(hour: str) -> Field:
        field = (
            Field(holder="blue").corps("blue I", 3, POST).corps("red I", 6, [0, 1500], order=go())
        )
        return field.corps("blue II", 4, [0, -2500], order=go(), arrives=hour)

    return {hour: arm(hour) for hour in ("10:10", "12:10", "14:10")}, sooner_is_better


@law(ladder=True)
def sooner_attacking() -> Trial:
    """Help for an attacker: sooner never hurts, and four hours are worth 25 points."""

    def arm(hour: str) -> Field:
        return pitched(3, 5, end="16:00").corps("blue II", 4, [0, -2500], order=go(), arrives=hour)

    return {hour: arm(hour) for hour in ("10:10", "12:10", "14:10")}, sooner_is_better


@law(ladder=True)
def in_detail() -> Trial:
    """An enemy whose halves are four hours apart is 20 points easier to beat than when united."""

    def arm(hour: str | None) -> Field:
        second = go([0, -300]) if hour else {"do": "reserve"}
        field = Field(holder=None).corps("red I", 4, POST)
        field.corps("red II", 4, [0, 4000 if hour else 700], arrives=hour, order=second)
        return field.corps("blue I", 8, [0, -1500], order=go("red HQ"))

    return {"united": arm(None), "apart": arm("13:00")}, gains("apart", "united", 20)


@law(ladder=True)
def flank_charge() -> Trial:
    """600 heavy horse on the flank of an attacking column are worth 20 points."""

    def arm(charges: bool) -> Field:
        field = Field(end="12:00", holder="blue", doctrine="scripted").unit(
            "blue foot", POST, order=HOLD
        )
        field.corps("red I", 2, [0, 700], each=go(), wide=1, quality="good", formation="column")
        at, order = ([900, 300], go("red I 1", start="10:10")) if charges else ([0, -6000], None)
        return field.unit(
            "blue horse", at, "heavy_cavalry", 600, order=order, facing=270, quality="good"
        )

    return {"none": arm(False), "charge": arm(True)}, gains("charge", "none", 20)


@law(ladder=True)
def bombardment() -> Trial:
    """Ninety minutes of 48 guns at 700 m before an attack are worth 15 points."""

    def arm(**when: Any) -> Field:
        field = Field(end="15:00").corps("red I", 4, POST, men=3600, order=HOLD)
        field.corps("blue I", 4, [0, -1300], order=go(start="11:30"))
        fire = {"do": "bombard", "target": "Post"}
        for i in range(4):
            field.unit(
                f"blue guns {i}",
                [(i - 1.5) * 300, -700],
                "foot_artillery",
                240,
                order=fire,
                guns=12,
                **when,
            )
        return field

    return {"late": arm(arrives="11:30"), "prepared": arm()}, gains("prepared", "late", 15)


@law(ladder=True)
def high_ground() -> Trial:
    """A ridge 50 m high is worth 8 points to its defender."""
    ridge = pitched(5, 4).feature("hill", box(0, 200, 6000, 1400), height=50)
    return {"plain": pitched(5, 4), "ridge": ridge}, gains("plain", "ridge", 8)


@law(ladder=True)
def paperwork() -> Trial:
    """A corps attacks within 12 points as well through divisions as without them."""
    flat, deep = pitched(8, 6, end="16:00"), pitched(8, 6, end="16:00")
    forces = deep.data["forces"]
    for i in range(4):
        forces[f"blue div {i}"] = {"parent": "blue I", "arm": "hq", "at": [(i - 1.5) * STEP, -2200]}
        for number in (i + 1, i + 5):
            forces[f"blue I {number}"]["parent"] = f"blue div {i}"
    return {"flat": flat, "divisions": deep}, lambda arms: 0.12 - _spread(arms)


@law(ladder=True)
def rows() -> Trial:
    """Listing the same men as brigades or as regiments moves the chance by 15 points at most."""

    def arm(blue: int, red: int) -> Field:
        field = Field(end="16:00").corps("red I", red, POST, men=9600 // red, wide=red * 3 // 4)
        for side in field.data["sides"].values():
            side["staff_time"] = 0  # Or more rows would mean more writing.
        return field.corps(
            "blue I", blue, [0, -1500], order=go(), men=12000 // blue, wide=blue * 3 // 4
        )

    arms = {"4 on 4": arm(4, 4), "4 on 12": arm(4, 12), "12 on 4": arm(12, 4)}
    return arms, lambda arms: 0.15 - _spread(arms)


@law()
def numbers() -> Trial:
    """In the open, 3 to 1 wins 90%, 2 to 1 wins 75%, and 1 to 2 wins 10% at most."""
    arms = {"3:1": pitched(9, 3), "2:1": pitched(6, 3), "1:2": pitched(3, 6)}
    return arms, lambda arms: min(
        arms["3:1"].blue - 0.9, arms["2:1"].blue - 0.75, 0.1 - arms["1:2"].blue
    )


@law()
def quality() -> Trial:
    """Guards beat as many militia nine times in ten."""
    field = Field().corps("red I", 3, POST, order=HOLD, quality="militia")
    field.corps("blue I", 3, [0, -1500], order=go(), quality="elite")
    return {"guards": field}, lambda arms: arms["guards"].blue - 0.9


@law()
def hold_order() -> Trial:
    """Twelve brigades keep their post against three nine times in ten, told to hold it or not."""
    arms = {"free": pitched(3, 12), "hold": pitched(3, 12, HOLD)}
    return arms, lambda arms: min(arm.red for arm in arms.values()) - 0.9


@law()
def generalship() -> Trial:
    """At 2 to 1, a general left to himself wins 75%, and nearly as often as a straight march."""

    def arm(order: Data | None) -> Field:
        field = Field().corps("red I", 3, POST)
        for i in range(6):
            field.unit(f"blue {i}", [(i % 3 - 1) * STEP, -2000 - i // 3 * 400], order=order)
        return field

    arms = {"straight": arm(go()), "free": arm(None)}
    return arms, lambda arms: arms["free"].blue - max(0.75, arms["straight"].blue - 0.1)


@law()
def farm() -> Trial:
    """800 good troops hold a walled farm against 4,000 for three hours (60%), but not a field
    (20%)."""

    def arm() -> Field:
        field = Field(end="13:20", doctrine="scripted")
        for side in field.data["sides"].values():
            side["break_point"] = 1
        field.unit("red garrison", POST, men=800, quality="good", order=HOLD)
        return field.corps("blue I", 2, [0, -900], each=go(), men=2000)

    arms = {"farm": arm().feature("earthwork", box(0, 0, 120, 120)), "open": arm()}
    return arms, lambda arms: min(arms["farm"].red - 0.6, 0.2 - arms["open"].red)


@law()
def squares() -> Trial:
    """Horse alone beat steady foot 15% of the time at most; with horse guns half the time, and
    more than guns alone."""

    def arm(horse: bool, guns: bool) -> Field:
        field = Field(end="13:00", doctrine="scripted").unit("red foot", POST, order=HOLD)
        if guns:
            fire = {"do": "bombard", "target": "red foot"}
            field.unit("blue guns", [500, -700], "horse_artillery", 240, order=fire, guns=12)
        return (
            field.corps("blue I", 2, [0, -1200], each=go(), men=900, arm="heavy_cavalry")
            if horse
            else field
        )

    arms = {"horse": arm(True, False), "guns": arm(False, True), "both": arm(True, True)}
    return arms, lambda arms: min(
        0.15 - arms["horse"].blue, arms["both"].blue - max(0.5, arms["guns"].blue + 0.2)
    )


@law()
def surrounded() -> Trial:
    """Two brigades that are ringed by eight lose 70% of their men, killed or taken."""
    field = Field(holder=None).corps("red I", 2, POST, order=HOLD, wide=1)
    field.data["forces"]["red HQ"]["at"] = field.data["forces"]["red I"]["at"] = [0, 200]
    for name, at, facing in (
        ("S", [0, -1200], 0),
        ("N", [0, 1600], 180),
        ("E", [1400, 200], 270),
        ("W", [-1400, 200], 90),
    ):
        field.corps(f"blue {name}", 2, at, facing, each=go("red I"))
    return {"ring": field}, lambda arms: arms["ring"].red_lost - 0.7


@law()
def retreat_cut() -> Trial:
    """A beaten army with a division across its only bridge home loses a third more."""

    def arm(y: int, facing: int) -> Field:
        field = pitched(8, 3, HOLD).feature("river", line([-15000, 3400], [15000, 3400]))
        field.feature("road", line([0, -9000], [0, 9000]))
        return field.corps("blue II", 3, [0, y], facing, each={**HOLD, "binding": True})

    arms = {"open": arm(-6000, 0), "cut": arm(3000, 180)}
    return arms, lambda arms: min(
        arms["open"].red_lost - 0.05, arms["cut"].red_lost - 1.33 * arms["open"].red_lost
    )


@law()
def pursuit() -> Trial:
    """3,600 fresh light horse double the prisoners, and take a twentieth of the beaten army at
    least."""

    def arm(y: int) -> Field:
        order = {"do": "reserve", "binding": y < -5000}
        return pitched(8, 3, HOLD).corps(
            "blue horse", 3, [0, y], order=order, men=1200, arm="light_cavalry"
        )

    return {
        "none": arm(-30000),
        "horse": arm(-2000),
    }, lambda arms: arms["horse"].red_taken - max(0.05, 2 * arms["none"].red_taken)


@law()
def rearguard() -> Trial:
    """A rearguard at 1 to 4, with no orders and nothing to hold, loses 15% at most."""
    field = Field(end="14:00", holder=None).corps("red I", 2, POST)
    field.corps("blue I", 8, [0, -2500], order=go([0, 4000]))
    return {"rearguard": field}, lambda arms: 0.15 - arms["rearguard"].red_lost


@law()
def absent_friends() -> Trial:
    """A corps 40 km away does not stiffen an army: it is beaten as often, within 15 points."""

    def arm() -> Field:
        return (
            Field(holder=None)
            .corps("red I", 3, POST, order=HOLD)
            .corps("blue I", 7, [0, -1500], order=go("red I"))
        )

    arms = {
        "alone": arm(),
        "absent": arm().corps("red II", 4, [0, 40000], order={**HOLD, "binding": True}),
    }
    return arms, lambda arms: min(arms["alone"].blue - 0.5, 0.15 - _spread(arms))
