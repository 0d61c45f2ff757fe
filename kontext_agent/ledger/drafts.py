"""A laptop's quick way into the ledger. Most requests are new, so all are written as if they were.

A draft is worked out before the writer's turn, while its requests are in the processor's cache.
Those that prove to be known go through `writes`, and the outcome is the same as if all had.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Self

from msgspec import Struct

from kontext_agent.ledger import entries, writes
from kontext_agent.ledger.database import Database, Row
from kontext_agent.ledger.entries import Entry, encode_detail
from kontext_agent.ledger.facts import LAST_REVISION
from kontext_agent.ledger.rollups import QUARTER, TOTALS, Sums, accumulate, slice_of, totals_of
from kontext_agent.ledger.sqlite import placeholders, portions
from kontext_agent.pricing.cost import Price, total_cost
from kontext_agent.pricing.table import PriceTable
from kontext_agent.usage import Request

_OWN_CELLS = 11


class Run(Struct, gc=False):
    """Neighbouring requests that share their names and their price.

    Handing SQLite a text costs as much as five numbers, so the names are handed over once.
    """

    names: Row
    price: Price | None
    cells: list[object]  # what each request has of its own, one after another


class Draft(Struct, gc=False):
    """Distinct requests with no breakdown, ready to be written."""

    size: int = 0
    runs: list[Run] = []
    sums: Sums = {}

    @classmethod
    def of(cls, requests: Sequence[Request], prices: PriceTable, person: str) -> Self:
        draft = cls(len(requests))
        for (_, kind, agent, model, *place), neighbours in groupby(requests, _likeness):
            alike = list(neighbours)
            price = prices.price(model, alike[0].timestamp)  # prices change only at midnight
            priced = [Entry(r, person, False, price, total_cost(r, price)) for r in alike]
            accumulate(draft.sums, slice_of(priced[0]), totals_of(priced))
            names = (kind, agent, model, person, *place)
            draft.runs += [Run(names, price, _own_cells(some)) for some in portions(priced)]
        return draft


def write(db: Database, drafts: Sequence[Draft], prices: PriceTable, person: str) -> int:
    """The caller holds the transaction. Returns how many requests were added or changed."""
    sums: Sums = {}
    for draft in drafts:
        for key, values in draft.sums.items():
            accumulate(sums, key, values)
    last = LAST_REVISION.get(db)
    known = list(_insert_new(db, (run for draft in drafts for run in draft.runs), last))
    TOTALS.add(db, TOTALS.less(sums, known))
    change = writes.merged(db, (entry.request for entry in known), prices, person, vouched=False)
    change.write(db)
    seen_twice = sum(old.revision > last for old in change.before)
    return sum(draft.size for draft in drafts) - len(known) + len(change.after) - seen_twice


def _insert_new(db: Database, runs: Iterable[Run], first: int) -> Iterator[Entry]:
    """Offer the runs to the ledger, and yield the requests that it did not take."""
    numbers, last = entries.PriceNumbers(db), first
    # SQLite numbers a row after the highest that it holds, and a revision is never used twice.
    highest = db.value("SELECT IFNULL(MAX(revision), 0) FROM requests")
    may_insert = highest == last and not writes.any_pruned(db)
    for run in runs:
        size = len(run.cells) // _OWN_CELLS
        select, parameters = _select(size), [*run.names, numbers[run.price], *run.cells]
        added = 0
        if may_insert:
            db.query(f"INSERT OR IGNORE INTO requests {select}", parameters)
            added = db.value("SELECT changes()")
        if added < size:
            left = f"{select} WHERE column1 NOT IN (SELECT id FROM requests WHERE revision > ?)"
            for row in db.query(left, [*parameters, last]):
                yield entries.from_row(row, run.price)
        last += added
    if last > first:
        LAST_REVISION.set(db, last)


def _likeness(r: Request) -> Row:
    return (
        r.timestamp // QUARTER, r.kind, r.agent, r.model,
        r.project, r.session_id, r.subagent_type, r.subagent_id, r.tier,
    )  # fmt: skip


def _own_cells(priced: Sequence[Entry]) -> list[object]:
    cells: list[object] = []
    for entry in priced:
        r, t = entry.request, entry.request.tokens
        cells += (
            r.id, r.timestamp, t.input, t.cache_read, t.cache_write, t.output, r.cache_write_1h,
            +r.provisional, +r.copied, entry.cost, encode_detail((r.calls, r.reads, None)).decode(),
        )  # fmt: skip
    return cells


@cache
def _select(size: int) -> str:
    """A run as whole rows of `requests`. It takes the names, the price's number and the cells."""
    return (
        "SELECT NULL, column1, column2, ?, ?, ?, ?, ?, ?, ?, ?, ?, column3, column4, column5,"
        " column6, column7, column8, column9, 0, ?, column10, column11"
        f" FROM (VALUES {placeholders(size, _OWN_CELLS)})"
    )
