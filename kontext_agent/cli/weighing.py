"""Weighing what a command selects, before it answers."""

from kontext_agent.cli import output
from kontext_agent.endpoint.read import workers
from kontext_agent.endpoint.read.breakdowns import weigh_outstanding
from kontext_agent.folders import Folders
from kontext_agent.ledger.errors import LedgerUnavailable
from kontext_agent.ledger.query.selection import Selection


def weigh_selection(selection: Selection) -> list[str]:
    """Weigh the selected sessions, with a progress bar. Returns why that could not be done."""
    try:
        with output.progress_bar("Counting tokens") as progress:
            weigh_outstanding(Folders.of_user(), workers.cores(), progress, selection)
    except LedgerUnavailable as error:
        return [str(error)]
    return []
