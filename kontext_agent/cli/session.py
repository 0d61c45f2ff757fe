"""`session`."""

from datetime import tzinfo
from typing import Any

import click
from msgspec.structs import replace

from kontext_agent.agents.registry import AGENTS
from kontext_agent.cli import output
from kontext_agent.cli.explanation import print_explanation
from kontext_agent.cli.options import example, json_option, selection_options
from kontext_agent.cli.sessions import print_session
from kontext_agent.cli.weighing import weigh_selection
from kontext_agent.endpoint.memory import no_cycle_collection
from kontext_agent.endpoint.read.local_explanation import explain_locally
from kontext_agent.endpoint.read.partial import why_partial
from kontext_agent.errors import KontextError
from kontext_agent.figures import compact, dollars, plural
from kontext_agent.folders import Folders
from kontext_agent.ledger.ledger import Ledger
from kontext_agent.ledger.query import session_labels
from kontext_agent.ledger.query.events import Event
from kontext_agent.ledger.query.gap import Gap, gap
from kontext_agent.ledger.query.selection import Selection
from kontext_agent.ledger.query.session_times import time_in
from kontext_agent.ledger.query.sessions import Session
from kontext_agent.ledger.query.story import Group, Story
from kontext_agent.tokens import BASIS

_ROWS = 5
_JSON_DETAILS, _DETAILS = 40, 4
_BARS = "▁▂▃▄▅▆▇█"
_MOST_BARS, _ROOM_BESIDE_BARS = 60, 28


@click.command(
    epilog=example("kontext-agent session 7f3a", "kontext-agent session 7f3a --scope all --json")
)
@click.argument("prefix", metavar="ID")
@click.option(
    "--top", type=click.IntRange(min=1), metavar="N", help=f"Show N rows of each kind, not {_ROWS}."
)
@selection_options
@json_option
@no_cycle_collection()
def session(prefix: str, top: int | None, as_json: bool, **options: Any) -> None:
    """Tell the story of one session.

    Its context and cost over time, compactions and cache rebuilds, its costliest turns and
    subagents, and why it cost that. Any start of the ID that no other has is enough.
    """
    selection, path = Selection.parse(options), Folders.of_user().ledger
    with Ledger.at(path) as ledger:
        session_id = ledger.session_id(prefix)
        selection = ledger.narrowed(selection.only("session", session_id))
    unread = weigh_selection(replace(selection, scope="all"))
    with Ledger.at(path) as ledger, ledger.snapshot():
        found = ledger.session(selection, session_id)
        if found is None:
            raise KontextError(f"The options select no request of session {session_id}.")
        story = ledger.story(selection)
        why = explain_locally(ledger, selection, top or (_JSON_DETAILS if as_json else _DETAILS))
        shown = session_labels.labels_of(ledger.db, [found])
        own = session_labels.own_total(ledger.db, found)
        difference = gap(ledger.db, found.id, own) if own else None
        unread += why_partial(ledger.db, selection.only("agent", found.agent))
    if as_json:
        answer = found.as_json() | shown[found.id].as_json() | {"scope": selection.scope}
        answer |= story.as_json() | {"agent_total": difference and difference.as_json()}
        output.print_json(answer | {"why": why.as_json(), "partial": unread}, indent=0)
        return
    print_session(found, shown[found.id], selection.zone)
    if note := session_labels.gone_note([found], shown):
        output.paragraph(note, fg="yellow")
    _print_story(story, found, selection.zone, top or _ROWS)
    if difference:
        _print_gap(difference, AGENTS[found.agent].title)
    elif story.left_out.requests:
        click.echo()
        others = f"{plural(story.left_out.requests, 'request')} ({story.left_out.shown('cost')})"
        output.paragraph(f"Left out, as they use no tool: {others}. `--scope all` adds them.")
    if found.totals.requests:
        click.echo()
        why = replace(why, findings=[replace(finding, sessions=[]) for finding in why.findings])
        print_explanation(why, found.totals, "this session", top, unread)


def _print_story(story: Story, found: Session, zone: tzinfo | None, rows: int) -> None:
    def table(header: list[str], cells: list[list[str]], size: int) -> None:
        if cells:
            click.echo()
            header[0] += f" ({len(cells)} of {size:,})" if size > len(cells) else ""
            output.table(header, cells, labels=3)

    def group(name: str, g: Group) -> list[str]:
        when = time_in(found, g.first.timestamp, zone)
        return [name, when, g.main_calls, f"{g.totals.requests:,}", g.totals.shown("cost")]

    def event(e: Event) -> list[str]:
        return [e.title, time_in(found, e.request.timestamp, zone), e.details, e.shown_cost]

    _print_bars(story, found)
    columns = ["From", "Calls", "Requests", "Cost"]
    turns = [group(f"Turn {turn.turn}", turn) for turn in story.turns[:rows]]
    table(["Costliest turns", *columns], turns, len(story.turns))
    subagents = [group(run.first.subagent_type, run) for run in story.subagents[:rows]]
    table(["Subagents", *columns], subagents, len(story.subagents))
    events = story.main_events(rows)
    table(["Events", "At", "Tokens", "Extra cost"], list(map(event, events)), len(story.events))
    if events:
        counters = ", with " + ", ".join(story.counters) if story.counters else ""
        output.paragraph(f"Events are {BASIS}{counters}.", dim=True)


def _print_bars(story: Story, found: Session) -> None:
    columns = story.columns(min(max(output.width() - _ROOM_BESIDE_BARS, 10), _MOST_BARS))
    if len(columns) > 1:
        sizes = [column.largest.entry.request.prompt or 0 for column in columns]
        click.echo()
        click.echo(f"Context  {_bars(sizes)}  peak {compact(max(sizes))} tokens")
        spent = _bars([column.last.spent for column in columns])
        click.echo(f"Spent    {spent}  {found.totals.shown('cost')} in all")


def _bars(values: list[int]) -> str:
    highest = max(values) or 1
    return "".join(_BARS[max(value * len(_BARS) - 1, 0) // highest] for value in values)


def _print_gap(difference: Gap, agent: str) -> None:
    click.echo()
    output.table(
        [f"From our total to {agent}'s", "Cost"],
        [[line.title, line.shown] for line in difference.lines],
        labels=1,
        total=[f"{agent}'s own total", dollars(difference.total)],
    )
    if difference.notes:
        output.paragraph(" ".join(difference.notes), dim=True)
