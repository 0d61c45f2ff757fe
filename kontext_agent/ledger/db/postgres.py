"""The ledger on PostgreSQL."""

import os
import ssl
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import certifi
import msgspec
import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.pq import TransactionStatus

from kontext_agent.errors import KontextError
from kontext_agent.ledger.db.database import Database, Row, adding
from kontext_agent.ledger.errors import LedgerUnavailable

_WRITER_LOCK = int.from_bytes(b"kontext")
# A server that vanishes without a word is given up on within a minute, unless the URL says more.
_PATIENCE = {
    "connect_timeout": "10",
    "keepalives_idle": "30",
    "keepalives_interval": "10",
    "keepalives_count": "3",
    "tcp_user_timeout": "60000",
}
# Whatever the server's default, a writer must see the last writer's commit. One that freezes must
# not hold up the others for ever.
_WRITING = f"""SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    SET LOCAL idle_in_transaction_session_timeout = '60s'; SET LOCAL jit = off;
    SELECT pg_advisory_xact_lock({_WRITER_LOCK})"""
# Compiling a report's query takes longer than running it, and its groups should fit in memory.
# By default, the planner would read all of a table and not a team's part of it through an index.
_READING = """SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY;
    SET LOCAL jit = off; SET LOCAL work_mem = '64MB'; SET LOCAL random_page_cost = 1.1"""


class Postgres(Database):
    dialect = {
        "text": 'TEXT COLLATE "C"',
        "blob": "BYTEA",
        "row_key": "BIGINT PRIMARY KEY",
        "clustered": "",
    }
    has_summaries = True

    def __init__(self, url: str) -> None:
        self._has_format = False
        try:
            given = conninfo_to_dict(url)
            address = make_conninfo("", **_PATIENCE | given | _trusted_roots(given))
            with _translated():
                # Behind PgBouncer, a prepared statement may be left on another connection.
                self._connection = psycopg.connect(
                    address, autocommit=True, client_encoding="utf8", prepare_threshold=None
                )
        except psycopg.ProgrammingError:  # its message would quote the password
            raise KontextError("The database's address is not a valid PostgreSQL URL.") from None

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Row]:
        with _translated():
            cursor = self._connection.execute(_marked(sql), parameters)
            return cursor.fetchall() if cursor.description else []

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> int:
        with _translated(), self._connection.cursor() as cursor:
            cursor.executemany(_marked(sql), rows)
            return cursor.rowcount

    def append(self, table: str, rows: Sequence[Row]) -> None:
        if not rows:
            return
        with _translated(), self._connection.cursor().copy(f"COPY {table} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)

    def add_to(
        self, table: str, keys: Sequence[str], measures: Sequence[str], rows: Sequence[Row]
    ) -> None:
        """In one statement, which is quicker and fires the summaries' triggers only once."""
        cells = (
            f"r->>{n}" if isinstance(cell, str) else f"CAST(r->{n} AS BIGINT)"
            for n, cell in enumerate(rows[0])
        )
        self.query(
            f"INSERT INTO {table} ({', '.join([*keys, *measures])}) SELECT {', '.join(cells)}"
            f" FROM jsonb_array_elements(CAST(? AS JSONB)) AS r {adding(table, keys, measures)}",
            [msgspec.json.encode(rows).decode()],
        )

    def among(self, column: str, values: Sequence[str]) -> tuple[str, Any]:
        """As JSON, since psycopg adapts a list one value at a time."""
        listed = "ARRAY(SELECT json_array_elements_text(CAST(? AS JSON)))"
        return f"{column} = ANY({listed})", msgspec.json.encode(values).decode()

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        with _translated(), self._connection.transaction():
            self.query(_WRITING)
            yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        if self._connection.info.transaction_status != TransactionStatus.IDLE:
            yield
            return
        with _translated(), self._connection.transaction():
            self.query(_READING)
            yield

    def format(self) -> int:
        listed = "SELECT 1 FROM pg_tables WHERE tablename = ? AND schemaname = current_schema()"
        # Every write asks for the format, and the list of tables is slow to search.
        self._has_format = self._has_format or bool(self.value(listed, ["ledger_format"]))
        return int(self.value("SELECT version FROM ledger_format")) if self._has_format else 0

    def set_format(self, version: int) -> None:
        self.query("CREATE TABLE IF NOT EXISTS ledger_format (version INTEGER NOT NULL)")
        self.query("DELETE FROM ledger_format")
        self.query("INSERT INTO ledger_format VALUES (?)", [version])

    def why_unwritable(self) -> str:
        is_read_only = self.value("SHOW transaction_read_only") == "on"
        return "the database is read-only" if is_read_only else ""

    def close(self) -> None:
        self._connection.close()


def _trusted_roots(given: dict[str, Any]) -> dict[str, str]:
    """With no file of its own, `verify-full` trusts the system's authorities.

    libpq would fail. It has `sslrootcert=system`, but its build in psycopg's wheel looks for them
    in the wrong folder. With `verify-ca`, any public certificate would pass, so that gets none.
    """
    roots = given.get("sslrootcert") or os.environ.get("PGSSLROOTCERT")
    mode = given.get("sslmode") or os.environ.get("PGSSLMODE")
    if roots == "system":
        roots, mode = None, mode or "verify-full"
    elif os.path.exists(os.path.expanduser("~/.postgresql/root.crt")):
        return {}
    if roots or mode != "verify-full":
        return {}
    bundle = ssl.get_default_verify_paths().cafile or certifi.where()
    return {"sslmode": mode, "sslrootcert": bundle}


def _marked(sql: str) -> str:
    return sql.replace("%", "%%").replace("?", "%s")


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except (
        psycopg.OperationalError,
        psycopg.InternalError,
        psycopg.errors.InsufficientPrivilege,
        psycopg.errors.InvalidSchemaName,
    ) as error:
        cause = str(error).partition("\n")[0]
        if "certificate verify failed" in cause:
            cause += ". Name the file of its authority in the URL, as `&sslrootcert=PATH`."
        raise LedgerUnavailable(f"PostgreSQL cannot be used: {cause}") from None
