"""`why`."""

from typing import Any

import click
from msgspec.structs import replace

from kontext_agent.attribution.explanation import DEFAULT_DETAILS
from kontext_agent.cli import output
from kontext_agent.cli.comparison import both_periods_csv, print_comparison
from kontext_agent.cli.explanation import explanation_csv, print_explanation
from kontext_agent.cli.options import (
    compare_option,
    csv_option,
    example,
    json_option,
    one_format,
    selection_options,
)
from kontext_agent.cli.selection import describe_selection, print_checklist, warn_partial
from kontext_agent.cli.weighing import weigh_selection
from kontext_agent.endpoint.read.local_explanation import explain_locally
from kontext_agent.endpoint.read.partial import why_partial
from kontext_agent.folders import Folders
from kontext_agent.ledger.ledger import Ledger
from kontext_agent.ledger.query.previous import previous_period
from kontext_agent.ledger.query.selection import Selection

# Enough for the details that fit on a source's line.
_DETAILS_ON_A_LINE = 4


@click.command(
    epilog=example("kontext-agent why --since week", "kontext-agent why --project shop --top 10")
)
@click.option(
    "--top",
    type=click.IntRange(min=1),
    metavar="N",
    help="Show N findings, N sources and N details of each. JSON and CSV have every finding and"
    f" source, with {DEFAULT_DETAILS} details by default.",
)
@selection_options
@compare_option
@json_option
@csv_option
def why(top: int | None, compare: bool, as_json: bool, as_csv: bool, **options: Any) -> None:
    """Say where the cost went, and what to change.

    It names the commands, files and settings behind the cost. By default it fits one screen.
    """
    one_format(as_json, as_csv)
    selection = Selection.parse(options)
    if compare:
        _compare(selection, options, top, as_json, as_csv)
        return
    unread = weigh_selection(selection)
    details = top or (DEFAULT_DETAILS if as_json or as_csv else _DETAILS_ON_A_LINE)
    with Ledger.at(Folders.of_user().ledger) as ledger, ledger.snapshot():
        explanation = explain_locally(ledger, selection, details)
        totals = ledger.total(selection)
        unread += why_partial(ledger.db, selection)
    if as_json:
        output.print_json(explanation.as_json() | {"partial": unread})
    elif as_csv:
        output.print_csv(explanation_csv(explanation))
        warn_partial(unread + explanation.notes)
    else:
        print_explanation(explanation, totals, describe_selection(options), top, unread)
        if not totals.requests:
            print_checklist()


def _compare(
    selection: Selection, options: dict[str, Any], top: int | None, as_json: bool, as_csv: bool
) -> None:
    periods = selection, previous_period(selection, options["since"])
    unread = weigh_selection(replace(selection, since=periods[1].since))
    with Ledger.at(Folders.of_user().ledger) as ledger, ledger.snapshot():
        now, before = (explain_locally(ledger, p, top or DEFAULT_DETAILS) for p in periods)
        comparison = ledger.compare(*periods).with_explanations(before, now)
        unread += why_partial(ledger.db, periods[1])
    if as_json:
        answers = (explanation.as_json() | {"partial": unread} for explanation in (now, before))
        output.print_json(comparison.joined(*answers))
        return
    if as_csv:
        output.print_csv(both_periods_csv(explanation_csv(now), explanation_csv(before)))
    else:
        print_comparison(comparison, describe_selection(options), top, now.counter)
    warn_partial(unread + [n for e in (now, before) if e.analysed < e.total for n in e.notes])
