"""Opening an agent's SQLite database without changing it or holding up its writer."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple
from urllib.parse import quote

BUSY_SECONDS = 0.5


class Stamp(NamedTuple):
    """Another after each commit. While the agent runs, only the log may change."""

    file: tuple[int, int, int]
    log: tuple[int, int, int] | None

    @classmethod
    def of(cls, path: str) -> "Stamp":
        try:
            log = _facts(f"{path}-wal")
        except FileNotFoundError:
            log = None
        return cls(_facts(path), log)

    @property
    def modified(self) -> float:
        return max(self.file[0], self.log[0] if self.log else 0) / 1e9


@contextmanager
def snapshot(path: str) -> Iterator[sqlite3.Connection]:
    """One consistent view. Keep it short: the writer cannot empty its log meanwhile.

    With no log, nobody has the database open. An ordinary reader would then create a log beside
    it, or fail where it cannot, so the file is read as immutable and checked afterwards.
    """
    before = Stamp.of(path)
    if not os.path.isfile(path):  # opening a pipe would wait for ever
        raise OSError(errno.EINVAL, "Not a regular file")
    address = f"file:{quote(os.fsencode(path))}?mode=ro" + ("" if before.log else "&immutable=1")
    try:
        with closing(sqlite3.connect(address, timeout=BUSY_SECONDS, uri=True)) as db:
            db.text_factory = lambda text: text.decode(errors="replace")
            db.execute("BEGIN")
            yield db
    except sqlite3.Error as error:  # its message could quote a row
        code = getattr(error, "sqlite_errorcode", 0)
        cause = _CAUSES.get(code & 0xFF, f"The database cannot be read (SQLite error {code})")
        raise OSError(errno.EIO, cause) from None
    if not before.log and _facts(path) != before.file:
        raise OSError(errno.EAGAIN, "The database changed while it was read")


def columns(db: sqlite3.Connection, table: str) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))}


def tables(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


_CAUSES = {
    sqlite3.SQLITE_BUSY: "The database is locked",
    sqlite3.SQLITE_CANTOPEN: "The database cannot be opened",
    sqlite3.SQLITE_CORRUPT: "The database is damaged",
    sqlite3.SQLITE_NOTADB: "Not a database",
}


def _facts(path: str) -> tuple[int, int, int]:
    status = os.stat(path)
    return status.st_mtime_ns, status.st_size, status.st_ino
