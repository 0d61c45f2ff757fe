"""How far each transcript has been weighed, and where its labels are. On a laptop."""

import os
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from kontext_agent.clock import HOUR
from kontext_agent.ledger.db import entries
from kontext_agent.ledger.db.database import Database
from kontext_agent.ledger.db.facts import Fact
from kontext_agent.ledger.entry import Entry

# Keys the hashes of paths and programs. It never leaves the laptop.
LABEL_KEY = Fact("label_key", bytes)
# By counter and model, for a transcript that is too short to show its own.
RATIOS = Fact("ratios", dict[str, dict[str, float]])
# A counter, a model, and the ratio that one transcript showed.
Learned = tuple[str, str, float]

# In `weighed`, besides 0 for work to do and 1 for none. It is tried again with any other work.
_FAILED = 2
_FORK_POINTS = 200
_THREAD = "(subagent_id = ? OR (session = ? AND subagent_id = ''))"


def label_key(db: Database) -> bytes:
    """It is made on first use, so the caller holds the transaction."""
    if not LABEL_KEY.get(db):
        LABEL_KEY.set(db, os.urandom(16))
    return LABEL_KEY.get(db)


def add_ratios(db: Database, learned: set[Learned]) -> None:
    """A model that has none yet gets the median. The caller holds the transaction."""
    ratios = {counter: dict(models) for counter, models in RATIOS.get(db).items()}
    for (counter, model), group in groupby(sorted(learned), itemgetter(0, 1)):
        values = [ratio for _, _, ratio in group]
        ratios.setdefault(counter, {}).setdefault(model, values[len(values) // 2])
    RATIOS.set(db, ratios)


def save(
    db: Database, transcript_id: str, cursor: bytes, labels: bytes, up_to: bytes, done: bool
) -> None:
    """It only counts as weighed if the reader has not gone past `up_to` in the meantime."""
    db.query(
        "UPDATE transcripts SET weigh_cursor = ?, labels = ?, weigh_problem = '',"
        " weighed = (? AND IFNULL(read_cursor, x'') = ?) WHERE path = ?",
        [cursor, labels, done, up_to, os.fsencode(transcript_id)],
    )


def note_problem(db: Database, transcript_id: str, problem: str) -> None:
    sql = f"UPDATE transcripts SET weighed = {_FAILED}, weigh_problem = ? WHERE path = ?"
    db.query(sql, [problem, os.fsencode(transcript_id)])


def problem_of(db: Database, transcript_id: str) -> str | None:
    """None if the transcript is weighed, and empty if it has not been tried."""
    sql = (
        f"SELECT CASE weighed WHEN {_FAILED} THEN weigh_problem ELSE '' END FROM transcripts"
        " WHERE path = ? AND weighed != 1"
    )
    problem: str | None = db.value(sql, [os.fsencode(transcript_id)])
    return problem


def labels_of(db: Database, transcript_id: str) -> bytes:
    sql = "SELECT labels FROM transcripts WHERE path = ?"
    return db.value(sql, [os.fsencode(transcript_id)]) or b""


def all_labels(db: Database) -> dict[str, bytes]:
    rows = db.query("SELECT path, labels FROM transcripts WHERE LENGTH(labels) > 1")
    return {os.fsdecode(path): labels for path, labels in rows}


def with_threads(db: Database) -> set[str]:
    """The transcripts whose threads are known."""
    return {os.fsdecode(path) for (path,) in db.query("SELECT DISTINCT path FROM threads")}


def of_thread(db: Database, thread: str) -> list[str]:
    """The transcripts of a subagent, or of a session's main thread."""
    rows = db.query(f"SELECT DISTINCT path FROM threads WHERE {_THREAD}", [thread, thread])
    return [os.fsdecode(path) for (path,) in rows]


def latest_of_thread(db: Database, thread: str, until: int) -> Iterator[Entry]:
    """A thread's requests, newest first. No index has threads, so the last hour is tried alone."""
    clauses = f"WHERE timestamp BETWEEN ? AND ? AND {_THREAD} ORDER BY timestamp DESC LIMIT ?"
    for times in ((until - HOUR, until), (0, until - HOUR - 1)):
        yield from entries.find(db, clauses, [*times, thread, thread, _FORK_POINTS])
