"""All the rollups, and building them again from the requests."""

from kontext_agent.ledger.db import entries
from kontext_agent.ledger.db.database import Database
from kontext_agent.ledger.sums.charges import CHARGES
from kontext_agent.ledger.sums.totals import TOTALS

ROLLUPS = (TOTALS, CHARGES)
REBUILD_PAGE = 5_000


def rebuild(db: Database) -> None:
    """The caller holds the transaction, and has applied any pending charges."""
    for rollup in ROLLUPS:
        db.query(f"DELETE FROM {rollup.table}")
    clauses, after = "WHERE revision > ? ORDER BY revision LIMIT ?", 0
    while page := entries.find(db, clauses, [after, REBUILD_PAGE]):
        for rollup in ROLLUPS:
            rollup.add(db, rollup.sum(page))
        after = page[-1].revision
