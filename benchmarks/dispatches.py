"""Real dispatches, ridden again by the simulator's couriers.

`dispatches.csv` holds those of a model-compiled list whose two times are both sourced. Every
distance is an estimate, and so is `weather`. Each is sent at its real hour down one straight road,
with the default staff, so no rulebook comes into it. The sources:

- W. Siborne, The Waterloo Campaign, 1815
- H. Belloc, Waterloo
- J. H. Rose, The Life of Napoleon I, vol. 2
- J. Hussey, Conversations with the Duke of Wellington: A Commentary
- Soult's letter to Gérard, Charleroi, 16 June 1815
- De Cugnac, Campagne de l'armée de réserve en 1800
- Lapoype's letter to Moncey, 15 June 1800
- École Marengo, "14 giugno 1800, battaglia di Marengo"
"""

import csv
import json
import tempfile
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
from rich.console import Console
from rich.table import Table

import battlesim
from battlesim.core.measures import span
from battlesim.report.layout import table

RIDES = 100

_UNFIT = frozenset({"disputed", "misaddressed"})
_SLOWEST_KMH = 2  # The scenario lasts long enough for a rider of this pace, and an hour more.


class Dispatch(NamedTuple):
    """A row of the table."""

    sender: str
    recipient: str
    sent: datetime
    received: datetime
    km: float
    weather: str
    sources: str
    flag: str

    @property
    def seconds(self) -> float:
        """From dating to receipt."""
        return (self.received - self.sent).total_seconds()

    @property
    def is_sound(self) -> bool:
        """Whether its time says anything of a rider's pace."""
        return self.flag not in _UNFIT


def dispatches() -> list[Dispatch]:
    """The table."""
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8", newline="") as file:
        return [
            Dispatch(
                row["sender"],
                row["recipient"],
                datetime.fromisoformat(row["sent"]),
                datetime.fromisoformat(row["received"]),
                float(row["km"]),
                row["weather"],
                ", ".join(dict.fromkeys((row["sent_source"], row["received_source"]))),
                row["flag"],
            )
            for row in csv.DictReader(file)
        ]


def rides(dispatch: Dispatch, seeds: range) -> list[int]:
    """Seconds from dating to receipt, for each seed in which it came to hand."""
    with tempfile.TemporaryDirectory() as folder:
        scenario = battlesim.load(_written(dispatch, Path(folder)))
    came = (battlesim.run(scenario, seed, records=False).arrivals["dispatch"] for seed in seeds)
    return [seconds for seconds in came if seconds is not None]


class Ridden(NamedTuple):
    """A real dispatch, and the 5th, 50th and 95th percentiles of its simulated rides."""

    real: Dispatch
    low: float
    middle: float
    high: float

    @classmethod
    def of(cls, real: Dispatch, seconds: Sequence[int]) -> "Ridden":
        return cls(real, *np.quantile(seconds, [0.05, 0.5, 0.95]))

    @property
    def ratio(self) -> float:
        return self.middle / self.real.seconds


def score(ridden: Sequence[Ridden]) -> tuple[float, int, int]:
    """The median ratio, and how many are within a factor of two, and within the simulated range."""
    near = sum(1 / 2 <= each.ratio <= 2 for each in ridden)
    inside = sum(each.low <= each.real.seconds <= each.high for each in ridden)
    return median(each.ratio for each in ridden), near, inside


def _tables(ridden: Sequence[Ridden]) -> tuple[Table, Table]:
    each = table("Dispatches", ["", "km", "took", "simulated [5%, 95%]", "ratio"])
    for one in ridden:
        real = one.real
        name = f"{real.sender} to {real.recipient}" + f" ({real.flag})" * bool(real.flag)
        rides = f"{span(one.middle)} [{span(one.low)}, {span(one.high)}]"
        each.add_row(name, f"{real.km:g}", span(real.seconds), rides, f"{one.ratio:.2f}")
    sums = table("In sum", ["", "rows", "median ratio", "within a factor of 2", "inside"])
    sound = [one for one in ridden if one.real.is_sound]
    for label, some in ("all", ridden), ("neither disputed nor misaddressed", sound):
        ratio, near, inside = score(some)
        sums.add_row(label, str(len(some)), f"{ratio:.2f}", str(near), str(inside))
    return each, sums


def _written(dispatch: Dispatch, folder: Path) -> Path:
    """A scenario that starts as the dispatch is dated. The enemy is out of everybody's way."""
    ends = [[0, 0], [dispatch.km * 1000, 0]]
    road = {"type": "LineString", "coordinates": ends}
    feature = {"type": "Feature", "properties": {"kind": "road"}, "geometry": road}
    (folder / "map.geojson").write_text(json.dumps(feature))
    end = dispatch.sent + timedelta(hours=1 + round(dispatch.km / _SLOWEST_KMH))
    scenario = {
        "start": f"{dispatch.sent:%Y-%m-%d %H:%M}",
        "end": f"{end:%Y-%m-%d %H:%M}",
        "weather": dispatch.weather,
        "map": {"files": ["map.geojson"], "crs": "local"},
        "sides": {"own": {"doctrine": "scripted"}, "enemy": {"doctrine": "scripted"}},
        "forces": {
            "Sender": {"side": "own", "arm": "hq", "at": ends[0]},
            "Recipient": {"parent": "Sender", "arm": "infantry", "men": 1000, "at": ends[1]},
            "Enemy": {"side": "enemy", "arm": "hq"},
            "Picket": {"parent": "Enemy", "arm": "infantry", "men": 1000, "at": [0, 30_000]},
        },
        "orders": {
            "dispatch": {"to": "Recipient", "do": "hold", "sent": f"{dispatch.sent:%H:%M}"},
        },
    }
    (folder / "scenario.yaml").write_text(json.dumps(scenario))
    return folder


if __name__ == "__main__":
    Console().print(*_tables([Ridden.of(d, rides(d, range(RIDES))) for d in dispatches()]))
