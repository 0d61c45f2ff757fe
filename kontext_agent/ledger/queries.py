"""Reading a selection: as sums from a rollup, or request by request."""

from collections.abc import Iterator, Sequence

from kontext_agent.ledger import entries, periods
from kontext_agent.ledger.database import Database
from kontext_agent.ledger.entries import Entry
from kontext_agent.ledger.rollups import MICRO, QUARTER, Rollup, Sums, accumulate
from kontext_agent.ledger.selection import Selection

PAGE = 2_000


def summed(db: Database, rollup: Rollup, selection: Selection, keys: Sequence[str]) -> Sums:
    """The rollup's measures, grouped by some of its keys or by `day`, as a day's number."""
    first, end = -(-selection.since // QUARTER), selection.until // QUARTER
    with db.snapshot():
        sums = _whole_quarters(db, rollup, selection, keys, first, end)
        # A range that starts or ends inside a quarter takes those requests one by one.
        head_end = min(first * QUARTER, selection.until)
        edges = [(selection.since, head_end), (max(end * QUARTER, head_end), selection.until)]
        for start, stop in edges:
            if start < stop:
                strays = entries.find(db, *selection.conditions("timestamp", start, stop))
                for key, values in rollup.sum(strays).items():
                    named = dict(zip(rollup.keys, key, strict=True))
                    named["day"] = periods.day_number(named["quarter"], selection.zone)
                    accumulate(sums, tuple(named[name] for name in keys), values)
    return sums


def page(
    db: Database,
    selection: Selection,
    limit: int,
    after: tuple[int, str] | None = None,
    newest_first: bool = False,
) -> list[Entry]:
    """Requests in order of time and id, starting past the one with the given timestamp and id."""
    since, until = selection.since, selection.until
    if selection.filters:
        # The rollup knows when the matches happened, which spares a walk through all of time.
        where, parameters = selection.conditions("quarter", since // QUARTER, until // QUARTER + 1)
        [(first, last)] = db.query(
            f"SELECT MIN(quarter), MAX(quarter) FROM totals {where}", parameters
        )
        if first is None:
            return []
        since, until = max(since, first * QUARTER), min(until, (last + 1) * QUARTER)
    beyond, order = ("<", "DESC") if newest_first else (">", "ASC")
    if after:
        since, until = (
            (since, min(until, after[0] + 1)) if newest_first else (max(since, after[0]), until)
        )
    where, parameters = selection.conditions("timestamp", since, until)
    if after:
        where += f" AND (timestamp, id) {beyond} (?, ?)"
        parameters += after
    clauses = f"{where} ORDER BY timestamp {order}, id {order} LIMIT ?"
    return entries.find(db, clauses, [*parameters, limit])


def every(db: Database, selection: Selection) -> Iterator[Entry]:
    """All the selected requests, oldest first. No transaction stays open between pages."""
    after = None
    while found := page(db, selection, PAGE, after):
        yield from found
        after = (found[-1].request.timestamp, found[-1].request.id)


def _whole_quarters(
    db: Database, rollup: Rollup, selection: Selection, keys: Sequence[str], first: int, end: int
) -> Sums:
    columns = list(keys)
    if "day" in keys:
        earliest = db.value("SELECT MIN(quarter) FROM totals") or 0
        latest = db.value("SELECT MAX(quarter) FROM totals") or 0
        days = periods.day_number_sql(max(first, earliest), min(end, latest), selection.zone)
        columns[keys.index("day")] = days
    width = len(columns)
    columns += [f"SUM({name})" for name in (*rollup.measures, "cost_micro", "cost_pico")]
    where, parameters = selection.conditions("quarter", first, end)
    grouping = f"GROUP BY {', '.join(str(n + 1) for n in range(width))}" if keys else ""
    rows = db.query(
        f"SELECT {', '.join(columns)} FROM {rollup.table} {where} {grouping}", parameters
    )
    return {
        row[:width]: (*map(int, row[width:-2]), int(row[-2]) * MICRO + int(row[-1]))
        for row in rows
        if row[width]
    }
