"""A session's two charts, whose bars are its main thread's requests in order."""

from collections import Counter
from datetime import tzinfo
from typing import NamedTuple

from kontext_agent.attribution.sources import source_name
from kontext_agent.breakdown import SUMMARY
from kontext_agent.collector.page import chart
from kontext_agent.collector.page.chart import Chart
from kontext_agent.collector.page.timeline import Slot
from kontext_agent.ledger.query.events import Event
from kontext_agent.ledger.query.session_times import time_in
from kontext_agent.ledger.query.sessions import Session
from kontext_agent.ledger.query.story import Story
from kontext_agent.usage import Request

MOST_BARS = 120


class Charts(NamedTuple):
    context: Chart
    spent: Chart
    # By the number of a bar, what happened to the main thread in its requests.
    events: dict[int, list[Event]]


def charts(story: Story, session: Session, zone: tzinfo | None) -> Charts:
    event_of: dict[str, list[Event]] = {}
    for event in story.events:
        event_of.setdefault(event.request.id, []).append(event)
    tokens: dict[tuple[int, str], int] = {}
    slots, costs, events = [], {}, {}
    for n, column in enumerate(story.columns(MOST_BARS)):
        request, last = column.largest.entry.request, column.last
        when = time_in(session, request.timestamp, zone)
        slots.append(Slot(when, f"{when}, turn {column.largest.turn}", [n], "", ""))
        tokens |= {(n, name): size for name, size in _by_source(request).items()}
        costs[n, "Main thread"] = last.spent - last.spent_by_subagents
        costs[n, "Subagents"] = last.spent_by_subagents
        events[n] = [e for point in column.run for e in event_of.get(point.entry.request.id, ())]
    context = chart.lay_out("request", slots, tokens, scale=chart.TOKENS)
    return Charts(context, chart.lay_out("request", slots, costs), events)


def _by_source(request: Request) -> Counter[str]:
    """It adds up to the recorded size of the prompt."""
    found = request.breakdown.by_source() if request.breakdown else {}
    if sum(found.values()) != request.prompt:
        return Counter({"Not analysed": request.prompt or 0})
    sizes: Counter[str] = Counter()
    for (kind, name), size in found.items():
        if kind == "remainder":
            sizes["Summary after compaction" if name == SUMMARY else "Not attributed"] += size
        else:
            sizes[f"{name} results" if kind == "tool" else source_name(kind, name)[0]] += size
    return sizes
