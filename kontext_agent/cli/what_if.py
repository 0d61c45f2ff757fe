"""`what-if`."""

from functools import partial
from typing import Any

import click
from msgspec.structs import replace

from kontext_agent.attribution.replay.levers import Levers
from kontext_agent.attribution.replay.scenarios import SAVINGS_ARE_NET, Scenario, WhatIf
from kontext_agent.cli import output
from kontext_agent.cli.options import example, json_option, selection_options
from kontext_agent.cli.selection import describe_selection, print_checklist
from kontext_agent.cli.weighing import weigh_selection
from kontext_agent.endpoint.memory import no_cycle_collection
from kontext_agent.endpoint.read import workers
from kontext_agent.endpoint.read.partial import why_partial
from kontext_agent.figures import dollars, plural, signed_dollars
from kontext_agent.folders import Folders
from kontext_agent.ledger.ledger import Ledger
from kontext_agent.ledger.query.selection import Selection
from kontext_agent.names import printable
from kontext_agent.pricing.table import PriceTable
from kontext_agent.tokens import BASIS


@click.command(
    "what-if",
    epilog=example(
        "kontext-agent what-if --since month",
        "kontext-agent what-if --compact-at 150k --cache 1h --project shop",
    ),
)
@click.option("--cache", metavar="5m|1h", help="Keep the prompt cache for this long.")
@click.option("--compact-at", metavar="TOKENS", help="Compact when a prompt would pass this size.")
@click.option("--cap", metavar="TOKENS", help="Cut each tool result to this size.")
@click.option(
    "--model", "to_model", metavar="NAME", help="Price the recorded counts at this model's rates."
)
@click.option("--compress", is_flag=True, help="Put command output through `compress`.")
@partial(selection_options, model="--recorded-model")
@json_option
def what_if(compress: bool, as_json: bool, **options: Any) -> None:
    """Replay the recorded requests under other settings.

    With no option, it tries each lever and ranks them. Options together make one scenario.
    """
    folders = Folders.of_user()
    selection, prices = Selection.parse(options), PriceTable.of(folders)
    levers = Levers.parse(options, prices)
    unread = weigh_selection(selection)
    if compress:
        from kontext_agent.endpoint.read.compressible import compressible

        with output.progress_bar("Compressing results") as progress:
            outputs, gone = compressible(folders, selection, workers.cores(), progress)
        levers = replace(levers, outputs=outputs)
        if gone:
            unread.append(f"Gone or unreadable, so not compressed: {plural(gone, 'transcript')}.")
    with Ledger.at(folders.ledger) as ledger, no_cycle_collection():
        answer = ledger.what_if(selection, levers, prices)
        unread += why_partial(ledger.db, selection)
    if as_json:
        output.print_json(answer.as_json() | {"partial": unread})
        return
    print_what_if(answer, describe_selection(options), is_ranking=levers == Levers())
    if notes := answer.notes + unread:
        output.paragraph(" ".join(notes), fg="yellow")


def print_what_if(answer: WhatIf, selection: str = "all time", is_ranking: bool = True) -> None:
    output.heading(f"{dollars(answer.recorded)} of API-equivalent cost replayed, {selection}")
    output.paragraph(f"Savings are {BASIS}, with {answer.counter}, for that time only.", dim=True)
    click.echo()
    if not answer.recorded:
        if not answer.notes:
            print_checklist()
        return
    shown = [s for s in answer.scenarios if s.saving > 0 or not is_ranking]
    for scenario in shown:
        _print_scenario(scenario, answer.recorded)
    if rest := [s for s in answer.scenarios if s not in shown]:
        losses = (f"{s.name} ({signed_dollars(s.saving)})." for s in rest)
        output.paragraph(" ".join(losses), lead="No gain: ")
    hint = " `--compress` tries one more lever." if is_ranking else ""
    output.paragraph(SAVINGS_ARE_NET + hint, dim=True)


def _print_scenario(s: Scenario, recorded: int) -> None:
    verb, indent = "costs" if s.saving < 0 else "saves", "  "
    change = f"{dollars(abs(s.saving))}{' more' if s.saving < 0 else ''}"
    output.paragraph(f"{s.name}: {verb} {change} ({abs(s.saving) / recorded:.1%})", bold=True)
    output.paragraph(f"{s.effect} {s.assumes}".strip(), lead=indent, dim=True)
    if s.programs:
        click.echo()
        rows = [[name, signed_dollars(saving, plus="")] for name, saving in s.programs.items()]
        output.table(["Program", "Saving"], rows, labels=1)
        click.echo()
    for paste in s.pastes if s.saving > 0 else ():  # never wrapped, so that it can be pasted
        click.echo(f"{indent}In {paste.file}: {output.styled(printable(paste.paste), fg='green')}")
    click.echo()
