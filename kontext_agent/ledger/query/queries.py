"""Reading a selection: as sums from a rollup, or request by request."""

from collections.abc import Iterator, Sequence
from typing import Any

from kontext_agent.clock import QUARTER_HOUR
from kontext_agent.ledger.db import entries
from kontext_agent.ledger.db.database import Database
from kontext_agent.ledger.entry import Entry
from kontext_agent.ledger.query import periods
from kontext_agent.ledger.query.selection import Selection
from kontext_agent.ledger.sums import pending_charges, summaries
from kontext_agent.ledger.sums.charges import CHARGES
from kontext_agent.ledger.sums.rollups import MICRO, Rollup, Sums, accumulate
from kontext_agent.ledger.sums.summaries import Stretch
from kontext_agent.ledger.sums.totals import TOTALS

PAGE = 2_000

# A request's place in the order of time: its timestamp and its id.
Place = tuple[int, str]


def summed(
    db: Database,
    rollup: Rollup,
    selection: Selection,
    keys: Sequence[str],
    only: tuple[str, Sequence[str]] | None = None,
) -> Sums:
    """The rollup's measures, grouped by some of its keys, `team`, or `day` as a day's number.

    `only` is a key that the rollup has and a request has not, and the values of it to add up.
    """
    with db.snapshot():
        if "team" in keys:
            return _by_team(db, rollup, selection, keys)
        stored = selection.only(only[0], *only[1]) if only else selection
        sums = _whole_quarters(db, rollup, stored, keys)
        for start, stop in _ragged_ends(selection):
            strays = entries.find(db, *selection.conditions("timestamp", start, stop))
            for key, values in rollup.sum(strays).items():
                named = dict(zip(rollup.keys, key, strict=True))
                if only and named[only[0]] not in only[1]:
                    continue
                named["day"] = periods.day_number(named["quarter"], selection.zone)
                accumulate(sums, tuple(named[name] for name in keys), values)
    return sums


def session_parts(db: Database, selection: Selection, timed: bool) -> tuple[str, list[Any]]:
    """A query for parts of sessions: `session`, `quarter` if timed, `cost_micro`, `cost_pico`."""
    keys = ["session", "quarter"] if timed else ["session"]
    stretches = _stretches(db, TOTALS, selection, keys)
    costs = ["cost_micro", "cost_pico"]
    # A summary keeps a row of zeros for a session whose requests have gone.
    source, parameters = _source(stretches, selection, keys, costs, "requests != 0")
    own = f"session, timestamp / {QUARTER_HOUR}" if timed else "session"
    for start, stop in _ragged_ends(selection):
        where, more = selection.conditions("timestamp", start, stop)
        source += f" UNION ALL SELECT {own}, cost / {MICRO}, cost % {MICRO} FROM requests {where}"
        parameters += more
    if db.has_summaries and not timed:
        source += " ORDER BY session"  # most have one part, so this is quicker than hashing them
    return source, parameters


def costliest_sessions(db: Database, selection: Selection, limit: int) -> list[str]:
    source, parameters = session_parts(db, selection, timed=False)
    rows = db.query(
        f"SELECT session FROM ({source}) AS parts WHERE session != '' GROUP BY session"
        f" ORDER BY COALESCE(SUM(cost_micro) + SUM(cost_pico) / {MICRO}.0, 0) DESC, session"
        " LIMIT ?",
        [*parameters, limit],
    )
    return [session for (session,) in rows]


def page(
    db: Database,
    selection: Selection,
    limit: int,
    after: Place | None = None,
    newest_first: bool = False,
) -> list[Entry]:
    """Requests in order of time and id, starting past the given place."""
    since, until = selection.since, selection.until
    beyond, order = ("<", "DESC") if newest_first else (">", "ASC")
    if after and newest_first:
        until = min(until, after[0] + 1)
    elif after:
        since = max(since, after[0])
    found: list[Entry] = []
    with db.snapshot():
        for start, stop in _busy_times(db, selection, since, until, order, limit):
            where, parameters = selection.conditions("timestamp", start, stop)
            if after:
                where += f" AND (timestamp, id) {beyond} (?, ?)"
                parameters += after
            clauses = f"{where} ORDER BY timestamp {order}, id {order} LIMIT ?"
            found += entries.find(db, clauses, [*parameters, limit - len(found)])
            if len(found) == limit:
                break
    return found


def every(db: Database, selection: Selection) -> Iterator[Entry]:
    """All the selected requests, oldest first. No transaction stays open between pages."""
    after = None
    while found := page(db, selection, PAGE, after):
        yield from found
        after = place_of(found[-1])


def place_of(entry: Entry) -> Place:
    return entry.request.timestamp, entry.request.id


def newest_timestamp(db: Database) -> int:
    return db.value("SELECT MAX(timestamp) FROM requests") or 0


def _by_team(db: Database, rollup: Rollup, selection: Selection, keys: Sequence[str]) -> Sums:
    teams: dict[str, str] = dict(db.query("SELECT member, team FROM teams"))
    place = keys.index("team")
    by_person = summed(db, rollup, selection, ["person" if k == "team" else k for k in keys])
    sums: Sums = {}
    for key, values in by_person.items():
        accumulate(sums, (*key[:place], teams.get(key[place], ""), *key[place + 1 :]), values)
    return sums


def _busy_times(
    db: Database, selection: Selection, since: int, until: int, order: str, limit: int
) -> list[tuple[int, int]]:
    """The rollup knows when the matches happened, which spares a walk through all of time."""
    if not selection.filters:
        return [(since, until)]
    where, parameters = selection.conditions(
        "quarter", since // QUARTER_HOUR, until // QUARTER_HOUR + 1
    )
    # Each of these quarters has a match, though the first one's may lie outside the range.
    rows = db.query(
        f"SELECT DISTINCT quarter FROM totals {where} ORDER BY quarter {order} LIMIT ?",
        [*parameters, limit + 2],
    )
    return [(max(since, n * QUARTER_HOUR), min(until, (n + 1) * QUARTER_HOUR)) for (n,) in rows]


def _quarters(selection: Selection) -> tuple[int, int]:
    return -(-selection.since // QUARTER_HOUR), selection.until // QUARTER_HOUR


def _ragged_ends(selection: Selection) -> list[tuple[int, int]]:
    """A range that starts or ends inside a quarter takes those requests one by one."""
    first, end = _quarters(selection)
    head_end = min(first * QUARTER_HOUR, selection.until)
    ends = [(selection.since, head_end), (max(end * QUARTER_HOUR, head_end), selection.until)]
    return [(start, stop) for start, stop in ends if start < stop]


def _whole_quarters(
    db: Database, rollup: Rollup, selection: Selection, keys: Sequence[str]
) -> Sums:
    stored = list(dict.fromkeys("quarter" if key == "day" else key for key in keys))
    stretches = summaries.shortened(_stretches(db, rollup, selection, stored))
    if rollup is CHARGES and db.has_summaries:
        stretches.append(Stretch(pending_charges.TABLE, *_quarters(selection)))
    source, parameters = _source(stretches, selection, stored, rollup.sums)
    columns = [_day_number(db, selection) if key == "day" else key for key in keys]
    width = len(columns)
    columns += [f"CAST(SUM({name}) AS BIGINT)" for name in rollup.sums]
    grouping = f"GROUP BY {', '.join(str(n + 1) for n in range(width))}" if keys else ""
    rows = db.query(f"SELECT {', '.join(columns)} FROM ({source}) AS parts {grouping}", parameters)
    return {row[:width]: (*row[width:-2], row[-2] * MICRO + row[-1]) for row in rows if row[width]}


def _stretches(
    db: Database, rollup: Rollup, selection: Selection, keys: list[str]
) -> list[Stretch]:
    """The selection's whole quarters, in the tables that have the fewest rows."""
    filtered = {"person" if name == "team" else name for name in selection.filters}
    return summaries.stretches(db, rollup, set(keys), filtered, *_quarters(selection))


def _source(
    stretches: list[Stretch],
    selection: Selection,
    keys: list[str],
    measures: Sequence[str],
    condition: str = "TRUE",
) -> tuple[str, list[Any]]:
    selects, parameters = [], []
    for table, first, end, sign in stretches:
        where, more = selection.conditions("quarter", first, end)
        columns = ", ".join([*keys, *(f"{sign}{name} AS {name}" for name in measures)])
        selects.append(f"SELECT {columns} FROM {table} {where} AND {condition}")
        parameters += more
    return " UNION ALL ".join(selects), parameters


def _day_number(db: Database, selection: Selection) -> str:
    first, end = _quarters(selection)
    earliest = db.value("SELECT MIN(quarter) FROM totals") or 0
    latest = db.value("SELECT MAX(quarter) FROM totals") or 0
    return periods.day_number_sql(max(first, earliest), min(end, latest), selection.zone)
