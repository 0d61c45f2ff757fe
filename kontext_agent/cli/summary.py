"""What `kontext-agent` shows when it is given no command."""

import click

from kontext_agent import clock
from kontext_agent.cli import output
from kontext_agent.cli.explanation import print_finding
from kontext_agent.cli.sessions import print_sessions
from kontext_agent.cli.weighing import weigh_selection
from kontext_agent.endpoint.read.local_explanation import explain_locally
from kontext_agent.endpoint.read.partial import why_partial
from kontext_agent.figures import dollars
from kontext_agent.folders import Folders
from kontext_agent.ledger.ledger import Ledger
from kontext_agent.ledger.query import notes, periods
from kontext_agent.ledger.query.selection import Selection
from kontext_agent.ledger.query.session_labels import labels_of
from kontext_agent.tokens import BASIS

RECENT_DAYS = 7
_SESSIONS, _DETAILS = 3, 2
_PERIODS = {"Today": "today", "This week": "week"}


def print_summary() -> None:
    path = Folders.of_user().ledger
    with Ledger.at(path) as ledger, ledger.snapshot():
        latest = ledger.page(Selection(), 1, newest_first=True)
        if not latest:
            _print_welcome(why_partial(ledger.db, Selection()))
            return
        totals = {
            title: ledger.total(Selection.parse({"since": word, "until": word}))
            for title, word in _PERIODS.items()
        }
        recent, when = _recent(latest[0].request.timestamp)
        found = ledger.sessions(recent, "cost", _SESSIONS).sessions
        shown, unread = labels_of(ledger.db, found), why_partial(ledger.db, recent)
    rows = [[title, f"{t.requests:,}", t.shown("cost")] for title, t in totals.items()]
    output.table(["API-equivalent cost", "Tool requests", "Cost"], rows, labels=1)
    if totals["This week"].unpriced:
        output.paragraph(notes.unpriced(totals["This week"]))
    click.echo()
    output.heading(f"Costliest sessions of {when}")
    print_sessions(found, shown, None)

    unread += weigh_selection(recent)
    with Ledger.at(path) as ledger, ledger.snapshot():
        why = explain_locally(ledger, recent, _DETAILS)
    click.echo()
    if why.findings:
        output.heading(f"Top finding ({BASIS}, with {why.counter})")
        print_finding(why.findings[0], len(dollars(why.findings[0].cost)) + 2, listed=False)
    else:
        output.paragraph(" ".join(["No findings.", *why.notes]))
    click.echo()
    if unread:
        output.paragraph(" ".join(["This is partial.", *unread]), fg="yellow")
    output.paragraph("More: `kontext-agent sessions`, `session ID`, `why`, `report`, `--help`.")


def _recent(latest: int) -> tuple[Selection, str]:
    """The last days or, after a longer break, the last days that had any work."""
    span = RECENT_DAYS * clock.DAY
    end, words = clock.now(), f"the last {RECENT_DAYS} days"
    if latest < end - span:
        day = clock.strftime(periods.local(latest, None), "%b %-d, %Y")
        end, words = latest, f"the {RECENT_DAYS} days up to {day}"
    return Selection(max(end - span, 0) // clock.QUARTER_HOUR * clock.QUARTER_HOUR), words


def _print_welcome(unread: list[str]) -> None:
    output.paragraph("No tool requests are recorded yet.")
    if unread:
        output.paragraph(" ".join(unread), fg="yellow")
    click.echo()
    for command, purpose in (
        ("setup", "Hook the agents, and import their history."),
        ("demo", "See what it shows, on made-up sessions."),
        ("--help", "List the commands."),
    ):
        click.echo(f"  kontext-agent {command:<6}  {purpose}")
