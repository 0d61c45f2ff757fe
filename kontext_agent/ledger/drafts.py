"""A laptop's quick way into the ledger. Most requests are new, so all are written as if they were.

A draft is worked out before the writer's turn, while its requests are in the processor's cache.
Those that prove to be known go through `writes`, and the outcome is the same as if all had.
"""

from collections.abc import Sequence
from functools import reduce
from operator import iadd
from typing import Any, Self

from msgspec import Struct

from kontext_agent.ledger import entries, writes
from kontext_agent.ledger.database import Database, Row
from kontext_agent.ledger.entries import PRICE_COLUMN, Entry
from kontext_agent.ledger.facts import LAST_REVISION
from kontext_agent.ledger.rollups import TOTALS, Sums, accumulate
from kontext_agent.ledger.sqlite import ROWS_PER_INSERT, placeholders
from kontext_agent.pricing.cost import total_cost
from kontext_agent.pricing.table import PriceTable
from kontext_agent.usage import Request

_REVISIONS_AFTER = "SELECT revision FROM requests WHERE revision > ?"


class Draft(Struct, gc=False):
    """Requests with no breakdown, as rows that lack a revision and a number for their price."""

    rows: list[Row] = []
    sums: Sums = {}

    @classmethod
    def of(cls, requests: Sequence[Request], prices: PriceTable, person: str) -> Self:
        rows, priced = [], []
        for request in requests:
            price = prices.price(request.model, request.timestamp)
            priced.append(entry := Entry(request, person, False, price, total_cost(request, price)))
            rows.append(entries.as_row(entry, price))
        return cls(rows, TOTALS.sum(priced))


def write(db: Database, drafts: Sequence[Draft], prices: PriceTable, person: str) -> int:
    """The caller holds the transaction. Returns how many requests were added or changed."""
    rows: list[Row] = []
    sums: Sums = {}
    for draft in drafts:
        rows += draft.rows
        for key, values in draft.sums.items():
            accumulate(sums, key, values)
    last = LAST_REVISION.get(db)
    left = rows if writes.any_pruned(db) else _insert_new(db, rows, last)
    known = [entries.from_row(row, row[PRICE_COLUMN]) for row in left]
    TOTALS.add(db, TOTALS.less(sums, known))
    change = writes.merged(db, (entry.request for entry in known), prices, person, vouched=False)
    change.write(db)
    seen_twice = sum(old.revision > last for old in change.before)
    return len(rows) - len(left) + len(change.after) - seen_twice


def _insert_new(db: Database, rows: list[Row], last: int) -> list[Row]:
    """Offer the rows under the revisions after `last`. Returns those whose ids were taken."""
    numbers, left = entries.PriceNumbers(db), []
    for start in range(0, len(rows), ROWS_PER_INSERT):
        some = rows[start : start + ROWS_PER_INSERT]
        width, revisions = len(some[0]), range(last + 1, last + 1 + len(some))
        cells: list[Any] = reduce(iadd, some, [])
        cells[::width] = revisions
        cells[PRICE_COLUMN::width] = map(numbers.__getitem__, cells[PRICE_COLUMN::width])
        db.query(f"INSERT OR IGNORE INTO requests VALUES {placeholders(len(some), width)}", cells)
        if db.value("SELECT changes()") == len(some):
            last = revisions[-1]
        else:
            added = {n for (n,) in db.query(_REVISIONS_AFTER, [last])}
            left += [row for n, row in zip(revisions, some, strict=True) if n not in added]
            last = max(added, default=last)
    if len(left) < len(rows):
        LAST_REVISION.set(db, last)
    return left
