"""The list of sessions or, where the filters name one, its story."""

from functools import partial
from typing import Any

from starlette.responses import Response

from kontext_agent.collector.page import session_charts
from kontext_agent.collector.page.visit import Visit
from kontext_agent.errors import KontextError
from kontext_agent.ledger.ledger import Ledger
from kontext_agent.ledger.query import session_labels
from kontext_agent.ledger.query.gap import gap
from kontext_agent.ledger.query.session_labels import Shown
from kontext_agent.ledger.query.session_times import time_in, time_span
from kontext_agent.ledger.query.sessions import Session

ROWS = 50


async def show(visit: Visit) -> Response:
    named = visit.selection.filters.get("session", ())
    if len(named) == 1 and named[0]:
        counted = await visit.count_tokens()
        if story := await visit.ask(partial(_story, visit, named[0])):
            return await visit.render("session.html", counted=counted, **story)
    return await visit.render("sessions.html", **await visit.ask(partial(_list, visit)))


def _list(visit: Visit, ledger: Ledger) -> dict[str, Any]:
    sort, number = visit.address.sort("cost"), visit.query.get("page", "1")
    if not (number.isdecimal() and len(number) < 10 and int(number)):
        raise KontextError("This link to a page of sessions is damaged.")
    page = int(number)
    with ledger.snapshot():
        found, size = ledger.sessions(visit.selection, sort, ROWS, (page - 1) * ROWS)
        pages = -(-size // ROWS)
        if page > pages > 0:
            page = pages
            found = ledger.sessions(visit.selection, sort, ROWS, (page - 1) * ROWS).sessions
        figures = {"report": ledger.report(visit.selection), "sessions": found, "size": size}
        return (
            figures | {"sort": sort, "page": page, "pages": pages} | _labels(visit, ledger, found)
        )


def _story(visit: Visit, session_id: str, ledger: Ledger) -> dict[str, Any] | None:
    zone, laptop = visit.selection.zone, visit.laptop
    with ledger.snapshot():
        selection = ledger.narrowed(visit.selection)
        session = ledger.session(selection, session_id)
        if session is None:
            return None
        story = ledger.story(selection)
        own = session_labels.own_total(ledger.db, session) if laptop else None
        return _labels(visit, ledger, [session]) | {
            "report": ledger.report(selection),
            "session": session,
            "story": story,
            "charts": session_charts.charts(story, session, zone),
            "why": laptop.explain(ledger, selection) if laptop else ledger.why(selection),
            "gap": gap(ledger.db, session_id, own) if own else None,
            "time_in": partial(time_in, session, zone=zone),
        }


def _labels(visit: Visit, ledger: Ledger, found: list[Session]) -> dict[str, Any]:
    """Only a laptop has the transcripts."""
    shown = {session.id: Shown() for session in found}
    if visit.laptop:
        shown = session_labels.labels_of(ledger.db, found)
    return {
        "shown": shown,
        "gone_note": session_labels.gone_note(found, shown),
        "time_span": partial(time_span, zone=visit.selection.zone),
    }
