"""The figures of the page's first view, all from one snapshot of the ledger."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from starlette.responses import Response

from kontext_agent.collector.coverage import project_note
from kontext_agent.collector.page import budgets, chart, timeline
from kontext_agent.collector.page.chart import Chart
from kontext_agent.collector.page.period_before import period_before
from kontext_agent.collector.page.visit import Visit
from kontext_agent.errors import KontextError
from kontext_agent.ledger.ledger import Ledger
from kontext_agent.ledger.query.reports import Report
from kontext_agent.ledger.query.selection import Selection
from kontext_agent.ledger.query.session_labels import labels_of
from kontext_agent.ledger.query.sessions import Session
from kontext_agent.ledger.totals import Totals

STACKS = ("model", "agent", "team", "person", "project")
# Those that are usually long come first, so that the cards in a row are of like height.
RANKINGS = ("person", "project", "model", "team", "branch", "subagent_type", "agent", "effort")
SESSIONS = 7
# Each of these has a summary of its own, so they are read apart.
_KINDS = ("agent", "model", "subagent_type", "effort")
_OWNERS = ("team", "person", "project", "branch")

Ranking = list[tuple[str, Totals]]


class Overview(NamedTuple):
    report: Report
    left_out: Totals
    chart: Chart
    rankings: dict[str, Ranking]
    sessions: list[Session]


async def show(visit: Visit) -> Response:
    selection, options = visit.selection, visit.address.options
    stack = options.get("stack", STACKS[0])
    if stack not in STACKS:
        raise KontextError(f"The chart can be stacked by {', '.join(STACKS)}.")

    def read(ledger: Ledger) -> dict[str, Any]:
        with ledger.snapshot():
            found = overview(ledger, selection, stack, visit.now)
            lacks_project = not visit.laptop and "" in dict(found.rankings.get("project", ()))
            return found._asdict() | {
                "before": period_before(ledger, selection, options.get("since", ""), visit.now),
                "labels": labels_of(ledger.db, found.sessions) if visit.laptop else {},
                "why": ledger.why(selection, with_sessions=False),
                "project_note": project_note(ledger.db, selection) if lacks_project else "",
            }

    figures, standings = await asyncio.gather(visit.ask(read), budgets.standings(visit))
    if visit.laptop and len(figures["rankings"].get("person", ())) == 1:
        del figures["rankings"]["person"]
    stacks = [name for name in STACKS if name == stack or name in figures["rankings"]]
    return await visit.render(
        "overview.html", stack=stack, stacks=stacks, standings=standings, **figures
    )


def overview(ledger: Ledger, selection: Selection, stack: str, now: int) -> Overview:
    with ledger.snapshot():
        by_kind = ledger.report(selection, _KINDS)
        by_owner = ledger.costs_by(selection, _OWNERS)
        over_time = ledger.costs_by(selection, (timeline.unit_for(selection, now), stack))
        sessions = ledger.costliest_sessions(selection, SESSIONS)
    costs = {(unit, name): totals.cost for (unit, name), totals in over_time.items()}
    floors = [key for key, totals in over_time.items() if totals.is_floor("cost")]
    period, slots = timeline.slots(selection, now, (unit for unit, _ in costs))
    rankings = dict((*_rankings(_KINDS, by_kind.groups), *_rankings(_OWNERS, by_owner)))
    return Overview(
        report=by_kind,
        left_out=Totals.of(by_kind.left_out.values()),
        chart=chart.lay_out(period, slots, costs, floors),
        rankings={key: rankings[key] for key in RANKINGS if _says_something(key, rankings[key])},
        sessions=[session for session in sessions if session.id],
    )


def _rankings(
    keys: Sequence[str], groups: Mapping[tuple[str, ...], Totals]
) -> Iterator[tuple[str, Ranking]]:
    """The groups added up by each of their keys, costliest first."""
    for place, key in enumerate(keys):
        by_name = defaultdict(list)
        for names, totals in groups.items():
            by_name[names[place]].append(totals)
        rows = [(name, Totals.of(parts)) for name, parts in by_name.items()]
        yield key, sorted(rows, key=lambda row: (-row[1].cost, -row[1].requests, row[0]))


def _says_something(dimension: str, ranking: Ranking) -> bool:
    """The lack of a project may need explaining. The lack of any other name does not."""
    return any(name or dimension == "project" for name, _ in ranking)
