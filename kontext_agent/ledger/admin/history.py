"""Counting, moving and deleting a collector's requests. The caller holds the transaction."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from kontext_agent.figures import dollars, plural
from kontext_agent.ledger.db import entries
from kontext_agent.ledger.db.database import Database
from kontext_agent.ledger.entry import Entry
from kontext_agent.ledger.sums import pending_charges, summaries
from kontext_agent.ledger.sums.registry import ROLLUPS
from kontext_agent.ledger.sums.rollups import MICRO
from kontext_agent.ledger.write.writes import Change

PAGE = 2_000


class Where(NamedTuple):
    sql: str
    parameters: Sequence[Any]


class Amount(NamedTuple):
    requests: int
    cost: int
    unpriced: int

    def __str__(self) -> str:
        cost = [dollars(self.cost)] if self.unpriced < self.requests else []
        unpriced = [f"{self.unpriced:,} unpriced"] if self.unpriced else []
        counted = plural(self.requests, "request")
        return f"{counted} ({', '.join(cost + unpriced)})" if self.requests else counted


def of_person(person: str) -> Where:
    return Where("person = ?", [person])


def of_device(person: str, device: str) -> Where:
    return Where("person = ? AND device = ?", [person, device])


def amount(db: Database, where: Where) -> Amount:
    sums = f"COUNT(*), COUNT(cost), SUM(cost / {MICRO}), SUM(cost % {MICRO})"
    sql = f"SELECT {sums} FROM requests WHERE {where.sql}"
    [(count, priced, micro, pico)] = db.query(sql, where.parameters)
    return Amount(count, int(micro or 0) * MICRO + int(pico or 0), count - priced)


def people(db: Database) -> set[str]:
    table = "daily_totals" if db.has_summaries else "totals"
    sql = f"SELECT DISTINCT person FROM {table} WHERE requests != 0"
    return {person for (person,) in db.query(sql)}


def move(db: Database, where: Where, person: str) -> None:
    """Give the requests to another person. They keep their ids and their rates."""
    pending_charges.apply(db)
    clauses, after = f"WHERE {where.sql} AND revision > ? ORDER BY revision LIMIT {PAGE}", 0
    while page := entries.find(db, clauses, [*where.parameters, after]):
        after = page[-1].revision
        give(db, page, person)
    _drop_empty_summaries(db)


def give(db: Database, moved: Sequence[Entry], person: str) -> None:
    Change(moved, [replace(entry, person=person) for entry in moved]).write(db)


def delete(db: Database, requests: Where, sums: Where) -> None:
    """Both conditions must select the same requests."""
    pending_charges.apply(db)
    ids = f"SELECT id FROM requests WHERE {requests.sql}"
    db.query(f"DELETE FROM exported WHERE id IN ({ids})", requests.parameters)
    db.query(f"DELETE FROM requests WHERE {requests.sql}", requests.parameters)
    for rollup in ROLLUPS:
        db.query(f"DELETE FROM {rollup.table} WHERE {sums.sql}", sums.parameters)
    _drop_empty_summaries(db)


def _drop_empty_summaries(db: Database) -> None:
    """The triggers leave rows of zeros, which still hold names."""
    if db.has_summaries:
        for summary in summaries.SUMMARIES:
            db.query(f"DELETE FROM {summary.table} WHERE requests = 0")
