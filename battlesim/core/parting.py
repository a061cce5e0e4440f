"""Where two battles part, read from their records."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from battlesim.core import records as r

# A roll counts by what comes of it, and beliefs by the marches and messages that they follow from.
_BOOKKEEPING = (
    r.BattleBegun,
    r.Annotated,
    r.PlaceListed,
    r.Ledgered,
    r.Rolled,
    r.InView,
    r.Told,
    r.Forgot,
    r.HolderBelieved,
)


@dataclass(frozen=True)
class Parting:
    """The first moment at which two battles differ, and what each alone has then."""

    t: int
    first: Sequence[r.Record]
    second: Sequence[r.Record]


def facts(records: Sequence[r.Record]) -> Iterator[r.Record]:
    """The records that say what happened, without the bookkeeping."""
    opening = records[0].t if records else 0
    sent = {o.order for o in records if isinstance(o, r.OrderWritten) and o.origin != "standing"}
    for record in records:
        if not isinstance(record, _BOOKKEEPING):
            # If an order is sent before the start, the armies are listed that early too.
            early = record.t == opening < 0 and getattr(record, "order", None) not in sent
            yield replace(record, t=0) if early else record


def parting(first: Iterable[r.Record], second: Iterable[r.Record]) -> Parting | None:
    """None if they have the same records. Within one moment, their order does not count."""
    one, other = Counter(first), Counter(second)
    alone = one - other, other - one
    t = min((record.t for records in alone for record in records), default=None)
    if t is None:
        return None
    return Parting(t, *([record for record in records if record.t == t] for records in alone))
