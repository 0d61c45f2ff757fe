"""The selected requests by session. A subagent's requests carry its parent's session."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from kontext_agent.clock import QUARTER_HOUR, iso
from kontext_agent.errors import KontextError
from kontext_agent.figures import usd
from kontext_agent.ledger.db.database import Database
from kontext_agent.ledger.query import queries
from kontext_agent.ledger.query.selection import MAX_FILTER_VALUES, Selection
from kontext_agent.ledger.sums.rollups import MICRO
from kontext_agent.ledger.sums.totals import TOTALS
from kontext_agent.ledger.totals import Totals

SORTS = ("cost", "recent")

_NAMES = ("agent", "person", "project", "branch")
_CANDIDATES = 5

# Some of a session: a subagent type, the `_NAMES`, and their totals.
_Part = tuple[str, list[str], Totals]


class Session(NamedTuple):
    # Empty for all the requests that name no session.
    id: str
    # Of several, the one that cost most.
    agent: str
    person: str
    project: str
    branch: str
    # The times of its first and last selected request, or 0 if none has a time.
    started: int
    ended: int
    totals: Totals
    subagent_cost: int

    def as_json(self) -> dict[str, Any]:
        return {
            **{name: getattr(self, name) or None for name in ("id", *_NAMES)},
            "started": iso(self.started) if self.started else None,
            "ended": iso(self.ended) if self.ended else None,
            **self.totals.as_json(),
            "subagent_cost_usd": usd(self.subagent_cost),
            "floors": self.totals.floors,
        }


class SessionList(NamedTuple):
    sessions: list[Session]
    # How many there are in all.
    size: int


def listed(
    db: Database, selection: Selection, sort: str, limit: int | None = None, skip: int = 0
) -> SessionList:
    wanted = slice(skip, None if limit is None else skip + limit)
    with db.snapshot():
        ids, size = (_by_cost if sort == "cost" else _by_time)(db, selection, wanted)
        sessions = _described(db, selection, ids[wanted])
    if sort == "recent":
        sessions.sort(key=lambda session: (-session.ended, session.id))
    return SessionList(sessions, size)


def costliest(db: Database, selection: Selection, limit: int) -> list[Session]:
    """Quicker than `listed`, since it does not count them all."""
    with db.snapshot():
        ids, _ = _by_cost(db, selection, slice(limit), count="0")
        return _described(db, selection, ids)


def one(db: Database, selection: Selection, session: str) -> Session | None:
    """Also one that has only requests outside the scope. Its totals are then empty."""
    own = selection.only("session", session)
    if found := listed(db, own, "cost").sessions:
        return found[0]
    found = listed(db, replace(own, scope="all"), "cost").sessions
    return found[0]._replace(totals=Totals(), subagent_cost=0) if found else None


def narrowed(db: Database, selection: Selection) -> Selection:
    """The same requests, in the shortest range of whole quarters. The sums are in order of time."""
    source, parameters = queries.session_parts(db, replace(selection, scope="all"), timed=True)
    [(first, last)] = db.query(
        f"SELECT MIN(quarter), MAX(quarter) FROM ({source}) AS parts", parameters
    )
    if first is None:
        return selection
    since, until = first * QUARTER_HOUR, (last + 1) * QUARTER_HOUR
    return replace(selection, since=max(since, selection.since), until=min(until, selection.until))


def resolve(db: Database, prefix: str) -> str:
    """The one session whose id is this or starts with it. Letter case counts only if it must."""
    typed = prefix.strip().removesuffix("…")
    ids = [
        session
        for (session,) in db.query("SELECT DISTINCT session FROM totals WHERE requests != 0")
    ]
    found = (
        [session for session in ids if session in (prefix, typed)]
        or [session for session in ids if session.startswith(typed)]
        or [session for session in ids if session.lower().startswith(typed.lower())]
    )
    if not (typed and found):
        raise KontextError(
            f"No session starts with {prefix!r}. `kontext-agent sessions` lists them."
        )
    if len(found) > 1:
        some = ", ".join(sorted(found)[:_CANDIDATES]) + (", …" if found[_CANDIDATES:] else "")
        raise KontextError(
            f"{len(found):,} sessions start with {prefix!r}: {some}. Give more of the id."
        )
    return str(found[0])


def _by_cost(
    db: Database, selection: Selection, wanted: slice, count: str = "COUNT(*) OVER ()"
) -> tuple[list[str], int]:
    """The ids up to the last that is wanted, and how many there are in all."""
    source, parameters = queries.session_parts(db, selection, timed=False)
    micro, pico = (f"CAST(COALESCE(SUM(cost_{unit}), 0) AS BIGINT)" for unit in ("micro", "pico"))
    rows = db.query(
        f"SELECT session, {count} FROM ({source}) AS parts GROUP BY session"
        f" ORDER BY {micro} + {pico} / {MICRO} DESC, {pico} % {MICRO} DESC, session"
        + ("" if wanted.stop is None else f" LIMIT {max(wanted.stop, 1):d}"),
        parameters,
    )
    return [session for session, _ in rows], rows[0][1] if rows else 0


def _by_time(db: Database, selection: Selection, wanted: slice) -> tuple[list[str], int]:
    """By the last quarter of an hour and, in the two at the ends of a page, by the exact time."""
    last = {session: end for session, (_, end) in _quarters(db, selection).items()}
    page, exact = sorted(last.values(), reverse=True)[wanted], dict[str, int]()
    for quarter in page[-1:] + page[:1]:
        where, parameters = _within(selection, quarter)
        sql = f"SELECT session, MAX(timestamp) FROM requests {where} GROUP BY session"
        exact |= db.query(sql, parameters)
    ids = sorted(last, key=lambda session: (-last[session], -exact.get(session, 0), session))
    return ids, len(ids)


def _quarters(db: Database, selection: Selection) -> dict[str, tuple[int, int]]:
    """Each session's first and last. Quarter 0 holds the requests whose time is not known."""
    source, parameters = queries.session_parts(db, selection, timed=True)
    rows = db.query(
        "SELECT session, COALESCE(MIN(NULLIF(quarter, 0)), 0), MAX(quarter)"
        f" FROM ({source}) AS parts GROUP BY session",
        parameters,
    )
    return {session: (first, last) for session, first, last in rows}


def _described(db: Database, selection: Selection, ids: Sequence[str]) -> list[Session]:
    if not ids:
        return []
    among = selection.only("session", *ids) if len(ids) <= MAX_FILTER_VALUES else selection
    quarters = _quarters(db, among)
    sums = queries.summed(db, TOTALS, among, ("session", "subagent_type", *_NAMES))
    parts: defaultdict[str, list[_Part]] = defaultdict(list)
    for (session, subagent_type, *names), values in sorted(sums.items()):
        parts[session].append((subagent_type, names, Totals(*values)))

    def described(session: str) -> Session:
        own, (first, last) = selection.only("session", session), quarters[session]
        agent, person, project, branch = _main_names(parts[session])
        return Session(
            session, agent, person, project, branch,
            started=_time(db, own, first, "ASC"),
            ended=_time(db, own, last, "DESC"),
            totals=Totals.of(totals for _, _, totals in parts[session]),
            subagent_cost=sum(totals.cost for kind, _, totals in parts[session] if kind),
        )  # fmt: skip

    return [described(session) for session in ids]


def _main_names(parts: list[_Part]) -> list[str]:
    """For each of the `_NAMES`, the known one that cost most."""
    if len(parts) == 1:
        return parts[0][1]
    costs = [defaultdict[str, int](int) for _ in _NAMES]
    for _, names, totals in parts:
        for by_name, name in zip(costs, names, strict=True):
            by_name[name] += totals.cost + 1 if name else 0
    return [max(by_name, key=by_name.__getitem__) for by_name in costs]


def _time(db: Database, selection: Selection, quarter: int, order: str) -> int:
    where, parameters = _within(selection, quarter)
    sql = f"SELECT timestamp FROM requests {where} ORDER BY timestamp {order} LIMIT 1"
    return db.value(sql, parameters) or 0


def _within(selection: Selection, quarter: int) -> tuple[str, list[Any]]:
    start, stop = quarter * QUARTER_HOUR, (quarter + 1) * QUARTER_HOUR
    return selection.conditions(
        "timestamp", max(start, selection.since), min(stop, selection.until)
    )
