"""The little that the ledger asks of a database engine. SQL uses `?` for its parameters."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Literal, Self

Row = tuple[Any, ...]
Workload = Literal["bulk", "background", "weighing"]


class Database(ABC):
    """One connection, for one thread at a time."""

    # How this engine spells the column types and table options in the schema.
    dialect: dict[str, str]
    # Whether it keeps the coarser sums that a large fleet needs.
    has_summaries = False

    @abstractmethod
    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Row]:
        """Run one statement, and return all of its rows."""

    @abstractmethod
    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> int:
        """Run one statement for each row. Returns how many rows that changed."""

    @abstractmethod
    def append(self, table: str, rows: Sequence[Row]) -> None:
        """Insert rows in the engine's fastest way. Columns may be listed after the table."""

    @abstractmethod
    def among(self, column: str, values: Sequence[str]) -> tuple[str, Any]:
        """A condition that the column is one of the values, and its single parameter."""

    @abstractmethod
    def exclusive(self) -> AbstractContextManager[None]:
        """A write transaction. There is one writer at a time, across processes and machines."""

    @abstractmethod
    def snapshot(self) -> AbstractContextManager[None]:
        """Queries inside this all see the same data. It may be nested."""

    @abstractmethod
    def format(self) -> int:
        """The schema's version, which is 0 in a new database."""

    @abstractmethod
    def set_format(self, version: int) -> None: ...

    @abstractmethod
    def why_unwritable(self) -> str:
        """What would keep a write from succeeding, as far as can be told without one, or ""."""

    @abstractmethod
    def close(self) -> None: ...

    def add_to(
        self, table: str, keys: Sequence[str], measures: Sequence[str], rows: Sequence[Row]
    ) -> None:
        """Add whole rows to a table of running sums. No two of them have the same keys."""
        columns = [*keys, *measures]
        insert = (
            f"INSERT INTO {table} ({', '.join(columns)}) VALUES (?{', ?' * (len(columns) - 1)})"
        )
        self.run_many(f"{insert} {adding(table, keys, measures)}", rows)

    def tune(self, workload: Workload) -> None:  # noqa: B027
        """Set this connection up for a kind of work, where the engine gains by that."""

    def value(self, sql: str, parameters: Sequence[Any] = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.query(sql, parameters)
        return rows[0][0] if rows else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def adding(table: str, keys: Sequence[str], measures: Sequence[str]) -> str:
    """The end of an INSERT that adds to the rows that are already there."""
    sums = ", ".join(f"{name} = {table}.{name} + excluded.{name}" for name in measures)
    return f"ON CONFLICT ({', '.join(keys)}) DO UPDATE SET {sums}"
