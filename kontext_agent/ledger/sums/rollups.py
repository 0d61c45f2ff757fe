"""Running sums, kept in step with the requests so that a report never has to read them all.

They are kept by the quarter of an hour, on which the days of every time zone begin.
"""

from collections.abc import Callable, Iterable
from operator import add, attrgetter, neg
from typing import NamedTuple

from kontext_agent.clock import QUARTER_HOUR
from kontext_agent.dimensions import OF_REQUEST
from kontext_agent.ledger.db.database import Database, Row
from kontext_agent.ledger.entry import Entry

MICRO = 10**6
# The keys that every rollup starts with.
SLICE = ("quarter", "kind", "person", *OF_REQUEST.values())

_dimensions_of = attrgetter(*OF_REQUEST)

Sums = dict[Row, tuple[int, ...]]


class Rollup(NamedTuple):
    table: str
    keys: tuple[str, ...]
    # The first counts requests. Last of all comes a cost, which is not listed.
    measures: tuple[str, ...]
    sum: Callable[[Iterable[Entry]], Sums]

    @property
    def sums(self) -> tuple[str, ...]:
        """The columns that are added up."""
        return (*self.measures, "cost_micro", "cost_pico")

    def less(self, sums: Sums, removed: Iterable[Entry]) -> Sums:
        changes = sums.copy()
        for key, values in self.sum(removed).items():
            accumulate(changes, key, tuple(map(neg, values)))
        return changes

    def add(self, db: Database, changes: Sums) -> None:
        self.add_rows(db, self.rows(changes))

    def rows(self, changes: Sums) -> list[Row]:
        """The part of `add` that can be done before the writer's turn."""
        return [(*key, *n[:-1], *divmod(n[-1], MICRO)) for key, n in changes.items() if any(n)]

    def add_rows(self, db: Database, rows: list[Row]) -> None:
        if not rows:
            return
        db.add_to(self.table, self.keys, self.sums, rows)
        width = len(self.keys)
        if shrunk := [row[:width] for row in rows if row[width] < 0]:
            match = " AND ".join(f"{name} = ?" for name in self.keys)
            db.run_many(f"DELETE FROM {self.table} WHERE {match} AND requests = 0", shrunk)


def accumulate(sums: Sums, key: Row, values: tuple[int, ...]) -> None:
    sums[key] = tuple(map(add, sums[key], values)) if key in sums else values


def slice_of(entry: Entry) -> Row:
    r = entry.request
    return r.timestamp // QUARTER_HOUR, r.kind, entry.person, *_dimensions_of(r)
