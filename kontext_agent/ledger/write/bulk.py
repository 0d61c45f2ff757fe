"""A laptop's quick way into the ledger. Most requests are new, so all are written as if they were.

Rows are prepared before the writer's turn, while their requests are in the processor's cache.
Those that prove to be known go through `writes`, and the outcome is the same as if all had.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Self

from msgspec import Struct, msgpack

from kontext_agent.clock import QUARTER_HOUR
from kontext_agent.ledger.db import entries
from kontext_agent.ledger.db.database import Database, Row
from kontext_agent.ledger.db.entries import (
    COMMON,
    OWN,
    common_cells,
    common_fields,
    own_cells,
)
from kontext_agent.ledger.db.facts import LAST_REVISION
from kontext_agent.ledger.db.sqlite import placeholders, portions
from kontext_agent.ledger.entry import Entry
from kontext_agent.ledger.sums.rollups import Sums, accumulate, slice_of
from kontext_agent.ledger.sums.totals import TOTALS, totals_of
from kontext_agent.ledger.write import writes
from kontext_agent.ledger.write.repeats import told_apart
from kontext_agent.pricing.cost import Price, total_cost
from kontext_agent.pricing.table import PriceTable
from kontext_agent.usage import Request


class Run(Struct, gc=False):
    """Requests that share their names and their price.

    Handing SQLite a text costs as much as five numbers, so the names are handed over once.
    """

    common: Row
    price: Price | None
    # Packed, so that they are small and cheap to pass on while they wait for the writer.
    own: bytes


class PreparedRows(Struct, gc=False):
    """Distinct requests with no breakdown, ready to be written."""

    size: int = 0
    runs: list[Run] = []
    sums: Sums = {}
    # Those with an id that a gateway repeated, which the ledger may hold under another.
    repeats: list[Request] = []

    @classmethod
    def of(cls, requests: Sequence[Request], prices: PriceTable, person: str) -> Self:
        if repeats := [request for request in requests if "@" in request.id]:
            requests = [request for request in requests if "@" not in request.id]
        sums: Sums = {}
        runs: dict[tuple[Row, Price | None], list[Entry]] = {}
        for alike in _runs_in_one_quarter(requests):
            # A price changes only at midnight, and so never within a quarter of an hour.
            price = prices.price(alike[0].model, alike[0].timestamp)
            priced = [Entry(r, person, False, price, total_cost(r, price)) for r in alike]
            accumulate(sums, slice_of(priced[0]), totals_of(priced))
            runs.setdefault((common_cells(priced[0]), price), []).extend(priced)
        packed = [Run(*shared, msgpack.encode(own_cells(run))) for shared, run in runs.items()]
        return cls(len(requests), packed, sums, repeats)


def write(db: Database, prepared: Sequence[PreparedRows], prices: PriceTable, person: str) -> int:
    """The caller holds the transaction. Returns how many requests were added or changed."""
    sums: Sums = {}
    for rows in prepared:
        for key, values in rows.sums.items():
            accumulate(sums, key, values)
    last = LAST_REVISION.get(db)
    known = list(_insert_new(db, (run for rows in prepared for run in rows.runs), last))
    TOTALS.add(db, TOTALS.less(sums, known))
    observations = [entry.request for entry in known]
    observations += [request for rows in prepared for request in rows.repeats]
    stored = entries.Lookup(db)
    told = told_apart(stored, observations)
    change = writes.merged(db, told, prices, person, False, stored=stored)
    change.write(db)
    seen_twice = sum(old.revision > last for old in change.before)
    return sum(rows.size for rows in prepared) - len(known) + len(change.after) - seen_twice


def _insert_new(db: Database, runs: Iterable[Run], first: int) -> Iterator[Entry]:
    """Offer the runs to the ledger, and yield the requests that it did not take."""
    numbers, last = entries.PriceNumbers(db), first
    # SQLite numbers a row after the highest that it holds, and a revision is never used twice.
    highest = db.value("SELECT IFNULL(MAX(revision), 0) FROM requests")
    may_insert = highest == last and not writes.any_pruned(db)
    for run in runs:
        common, own = [*run.common, numbers[run.price]], msgpack.decode(run.own)
        for portion in portions(len(own) // len(OWN)):
            size, added = portion.stop - portion.start, 0
            parameters = common + own[portion.start * len(OWN) : portion.stop * len(OWN)]
            if may_insert:
                added = db.run_many(_insert(size), [parameters])
            if added < size:
                for row in db.query(_left_over(size), [*parameters, last]):
                    yield entries.from_row(row, run.price)
            last += added
    if last > first:
        LAST_REVISION.set(db, last)


def _runs_in_one_quarter(requests: Sequence[Request]) -> Iterator[list[Request]]:
    """Neighbours that share their common fields, and their quarter of an hour."""
    for _, alike in groupby(requests, common_fields):
        for _, run in groupby(alike, lambda request: request.timestamp // QUARTER_HOUR):
            yield list(run)


@cache
def _insert(size: int) -> str:
    return f"INSERT OR IGNORE INTO requests ({', '.join((*COMMON, *OWN))}) SELECT {_rows(size)}"


def _left_over(size: int) -> str:
    """As whole rows, with no revision."""
    taken = "SELECT id FROM requests WHERE revision > ?"
    return f"SELECT NULL, {_rows(size)} WHERE column1 NOT IN ({taken})"


def _rows(size: int) -> str:
    """What to select: the common cells, and then each request's own."""
    return f"{'?, ' * len(COMMON)}* FROM (VALUES {placeholders(size, len(OWN))})"
