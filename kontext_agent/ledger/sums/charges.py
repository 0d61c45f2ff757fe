"""The rollup behind `why`."""

from collections import defaultdict
from collections.abc import Iterable

from kontext_agent.attribution.charges import charges
from kontext_agent.ledger.db.database import Row
from kontext_agent.ledger.entry import Entry
from kontext_agent.ledger.sums.rollups import SLICE, Rollup, Sums, slice_of

# A row of PostgreSQL's index holds 2,704 bytes, and a person, a name and a detail need the rest.
MAX_NAMES_BYTES = 1_700


def _sum_charges(entries: Iterable[Entry]) -> Sums:
    """A request has dozens of charges, so each is added in place, under a short key."""
    slices: defaultdict[Row, dict[Row, list[int]]] = defaultdict(dict)
    for entry in entries:
        if breakdown := entry.request.breakdown:
            sums = slices[*slice_of(entry), breakdown.counter]
            for c in charges(entry.request, breakdown, entry.price):
                if total := sums.get(key := (c.kind, c.name, c.detail)):
                    total[0] += 1
                    total[1] += c.tokens
                    total[2] += c.new_tokens
                    total[3] += c.cost
                else:
                    sums[key] = [1, c.tokens, c.new_tokens, c.cost]
    return {
        start + key: tuple(total)
        for start, sums in slices.items()
        if _fits_an_index(start)
        for key, total in sums.items()
    }


def _fits_an_index(start: Row) -> bool:
    """A request whose names do not fit is left as not analysed."""
    return len("".join(start[SLICE.index("person") + 1 :]).encode()) <= MAX_NAMES_BYTES


CHARGES = Rollup(
    "charges",
    (*SLICE, "counter", "charge", "name", "detail"),
    ("requests", "tokens", "new_tokens"),
    _sum_charges,
)
