"""The ledger on SQLite."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from functools import lru_cache, reduce
from operator import iadd
from pathlib import Path
from typing import Any, Self

import msgspec

from kontext_agent import system
from kontext_agent.ledger.db.database import Database, Row, Workload
from kontext_agent.ledger.errors import LedgerCorrupt, LedgerUnavailable

_FAILURES = (sqlite3.DatabaseError, OSError)
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_TUNING: dict[Workload, tuple[str, ...]] = {
    "bulk": (
        "cache_size = -24576",
        "wal_autocheckpoint = 100",  # while an import's workers read, and not at the end
        "temp_store = MEMORY",  # a newer SQLite journals each insert to a file
    ),
    # Another connection's commit empties SQLite's cache anyway, and the kernel has the pages.
    "background": ("cache_size = -256",),
    "weighing": (
        "synchronous = NORMAL",  # what a power cut takes back is weighed again
        "cache_size = -16384",  # all the pages that a commit changes, so that each is written once
    ),
}


class SQLite(Database):
    dialect = {
        "text": "TEXT",
        "blob": "BLOB",
        "row_key": "INTEGER PRIMARY KEY",
        "clustered": "WITHOUT ROWID",
    }

    def __init__(self, path: Path | None) -> None:
        """With no path, the ledger is empty and lives in memory."""
        self.path = path
        with self._translated():
            if path:
                with suppress(FileExistsError):
                    os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
            self._connection = sqlite3.connect(
                path or ":memory:", timeout=30, isolation_level=None, check_same_thread=False
            )
        self._configured = False
        self._refusal: LedgerUnavailable | None = None

    @classmethod
    def copy_of(cls, path: Path) -> Self:
        """The ledger in memory, for when nothing can be written to it or beside it."""
        real, copy = path.resolve(), cls(None)
        with copy._translated():
            try:
                _copy(real, "", copy._connection)
            except sqlite3.OperationalError:
                # WAL mode's shared index cannot be made, so no writer has the ledger open either.
                has_log = (log := Path(f"{real}-wal")).exists() and log.stat().st_size > 0
                _copy(real, "vfs=unix-none" if has_log else "immutable=1", copy._connection)
        return copy

    def refuse_writes(self, reason: LedgerUnavailable) -> None:
        self._refusal = reason

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Row]:
        try:
            return self._connection.execute(sql, parameters).fetchall()
        except _FAILURES as error:
            raise self._translation(error) from None

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> int:
        try:
            return self._connection.executemany(sql, rows).rowcount
        except _FAILURES as error:
            raise self._translation(error) from None

    def append(self, table: str, rows: Sequence[Row]) -> None:
        # Many rows to a statement is a third faster. OR FAIL spares it a journal of its own.
        for portion in portions(len(rows)):
            some = rows[portion]
            places = placeholders(len(some), len(some[0]))
            self.query(f"INSERT OR FAIL INTO {table} VALUES {places}", reduce(iadd, some, []))

    def among(self, column: str, values: Sequence[str]) -> tuple[str, Any]:
        listed = msgspec.json.encode(values).decode()
        return f"{column} IN (SELECT value FROM json_each(?))", listed

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        if self._refusal:
            raise self._refusal
        with self._translated(), writer_lock(self.path):
            if not self._configured:
                self.query("PRAGMA page_size = 16384")
                self.query("PRAGMA journal_mode = WAL")
                self.query("PRAGMA synchronous = FULL")
                self.query("PRAGMA journal_size_limit = 16777216")
                self._configured = True
            with self._transaction("BEGIN IMMEDIATE"):
                yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        if self._connection.in_transaction:
            yield
        else:
            with self._transaction("BEGIN"):
                yield

    def tune(self, workload: Workload) -> None:
        for setting in _TUNING[workload]:
            self.query(f"PRAGMA {setting}")

    def format(self) -> int:
        return int(self.value("PRAGMA user_version"))

    def set_format(self, version: int) -> None:
        self.query(f"PRAGMA user_version = {version}")

    def check(self, thoroughly: bool = False) -> None:
        """Raise `LedgerCorrupt` if a page is damaged or, if thorough, an index is wrong."""
        if self.value(f"PRAGMA {'integrity' if thoroughly else 'quick'}_check(1)") != "ok":
            raise self._corrupt()

    def why_unwritable(self) -> str:
        return system.why_unwritable(self.path) if self.path else ""

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        self.query(begin)
        try:
            yield
            self.query("COMMIT")
        finally:
            if self._connection.in_transaction:  # a full disk rolls back by itself
                self.query("ROLLBACK")

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except _FAILURES as error:
            raise self._translation(error) from None

    def _translation(self, error: Exception) -> Exception:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED:
            return self._corrupt()
        if isinstance(error, sqlite3.OperationalError | OSError):
            cause = self.why_unwritable() or error
            return LedgerUnavailable(f"The ledger {self.path} cannot be used: {cause}.")
        return error

    def _corrupt(self) -> LedgerCorrupt:
        if self.path:
            with suppress(OSError):
                damage_flag(self.path).touch(0o600)
        return damaged(self.path)


def _copy(path: Path, without_locks: str, target: sqlite3.Connection) -> None:
    address = f"{path.as_uri()}?mode=ro&{without_locks}"
    with closing(sqlite3.connect(address, uri=True)) as original:
        if without_locks:
            original.execute("PRAGMA locking_mode = EXCLUSIVE")  # keeps the log's index in memory
        original.execute("PRAGMA user_version")  # raises if it is locked, where a backup would wait
        original.backup(target)


def portions(rows: int) -> Iterator[slice]:
    """In few sizes, since a connection keeps a prepared statement for each size it meets."""
    start = 0
    while left := rows - start:
        size = 32 if left >= 32 else 16 if left >= 16 else min(left, 8)
        yield slice(start, start := start + size)


@lru_cache(maxsize=16)
def placeholders(rows: int, columns: int) -> str:
    return ",".join([f"({','.join('?' * columns)})"] * rows)


def damage_flag(path: Path) -> Path:
    """Whoever meets a damaged page leaves this file, as the one who can rebuild may never do."""
    return Path(f"{path}.damaged")


def damaged(path: Path | None) -> LedgerCorrupt:
    return LedgerCorrupt(
        f"The ledger {path} is damaged. On a laptop, `kontext-agent import` sets it aside and"
        " rebuilds it from the transcripts. At a collector, restore a backup."
    )


def obstacle(path: Path) -> str:
    """Why nothing could be written to the ledger just now, or ""."""
    return system.why_unwritable(path) or system.why_stalled(f"{path}.lock")


def writer_lock(path: Path | None) -> AbstractContextManager[None]:
    """Before 3.51.3, SQLite can corrupt a database that one writer checkpoints as another commits.

    A checkpoint only runs inside a commit, so one lock around every commit rules that out.
    """
    return system.file_lock(f"{path}.lock") if path else nullcontext()
