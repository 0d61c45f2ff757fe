"""Changes to `charges` that are stored, but not yet added to it. Only PostgreSQL has these.

Adding them and their summaries is half of a batch's work. So a batch only appends them in the
writer's turn, and they are added afterwards, many at a time, beside the next writer. Readers
include what is pending, so no answer depends on when that happens.
"""

from collections.abc import Sequence

from kontext_agent.ledger.db.database import Database, Row, adding
from kontext_agent.ledger.sums.charges import CHARGES

TABLE = "pending_charges"
# The charges of about this many requests are left pending at most.
MOST_REQUESTS = 200

_LOCK = int.from_bytes(b"charges")


def append(db: Database, rows: Sequence[Row]) -> None:
    db.append(f"{TABLE} ({', '.join((*CHARGES.keys, *CHARGES.sums))})", rows)


def apply(db: Database) -> None:
    """Inside a writer's transaction, nobody else can then change `charges` until it ends."""
    if db.has_summaries:
        db.query(f"SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SELECT apply_{TABLE}()")


def apply_if_due(db: Database, revisions: range) -> None:
    """After the writer's turn. Going by revisions needs no count that collectors would share."""
    if revisions.start // MOST_REQUESTS != revisions.stop // MOST_REQUESTS:
        apply(db)


def create(db: Database) -> None:
    keys = ", ".join(CHARGES.keys)
    sums = ", ".join(f"SUM({name})" for name in CHARGES.sums)
    db.query(f"CREATE TABLE {TABLE} (LIKE charges)")
    # With no key, a server that publishes its changes would refuse to delete a row.
    db.query(f"ALTER TABLE {TABLE} REPLICA IDENTITY FULL")
    db.query(
        f"""CREATE FUNCTION apply_{TABLE}() RETURNS void LANGUAGE plpgsql SET jit = off AS $$
        DECLARE emptied tid[];
        BEGIN
            PERFORM pg_advisory_xact_lock({_LOCK});
            WITH taken AS (DELETE FROM {TABLE} RETURNING *), added AS (
                INSERT INTO charges ({keys}, {", ".join(CHARGES.sums)})
                SELECT {keys}, {sums} FROM taken GROUP BY {keys} ORDER BY quarter, person
                {adding("charges", CHARGES.keys, CHARGES.sums)} RETURNING ctid, requests
            ) SELECT array_agg(ctid) INTO emptied FROM added WHERE requests = 0;
            -- Planned each time, since a plan made for an empty table would read all of it.
            IF emptied IS NOT NULL THEN
                EXECUTE 'DELETE FROM charges WHERE ctid = ANY($1)' USING emptied;
            END IF;
        END $$"""
    )


def drop(db: Database) -> None:
    if db.value("SELECT to_regclass(?)", [TABLE]):
        apply(db)
        db.query(f"DROP FUNCTION apply_{TABLE}; DROP TABLE {TABLE}")
