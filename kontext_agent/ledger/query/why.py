"""Where the selected requests' cost went."""

import os

from msgspec.structs import replace

from kontext_agent.attribution.explanation import ChargeSum, Explanation
from kontext_agent.ledger.db.database import Database
from kontext_agent.ledger.query import queries, reports
from kontext_agent.ledger.query.selection import Selection
from kontext_agent.ledger.sums.charges import CHARGES

# A fleet's sums have no sessions, so those of a finding are looked for among the costliest.
FLEET_SESSIONS = 100

_KEYS = ("counter", "agent", "charge", "name", "detail")


def explanation(db: Database, selection: Selection, with_sessions: bool = True) -> Explanation:
    from kontext_agent.attribution.sources import explain  # it loads the agents, for their advice

    def by_session(kinds: list[str]) -> list[ChargeSum]:
        if not with_sessions:
            return []
        among = selection
        if db.has_summaries and "session" not in selection.filters:
            sessions = queries.costliest_sessions(db, selection, FLEET_SESSIONS)
            among = selection.only("session", *sessions or [""])
        sums = queries.summed(db, CHARGES, among, (*_KEYS, "session"), ("charge", kinds))
        return [replace(ChargeSum(*k[:-1], *v), session=k[-1]) for k, v in sums.items()]

    with db.snapshot():
        total = reports.total(db, selection)
        sums = queries.summed(db, CHARGES, selection, _KEYS)
        return explain(total.cost, [ChargeSum(*k, *v) for k, v in sums.items()], by_session)


def transcript_ids(db: Database, selection: Selection) -> set[str]:
    """On a laptop, those of the transcripts that hold a selected thread."""
    where, parameters = selection.conditions("timestamp", selection.since, selection.until)
    rows = db.query(
        "SELECT path FROM threads WHERE (session, subagent_id) IN"
        f" (SELECT session, subagent_id FROM requests {where})",
        parameters,
    )
    return {os.fsdecode(path) for (path,) in rows}
