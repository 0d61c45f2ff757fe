"""`run` and `stop`."""

import click

from kontext_agent.endpoint.lock import daemon_pid, stop_daemon
from kontext_agent.errors import KontextError
from kontext_agent.folders import Folders


@click.command()
@click.option("--exit-when-idle", is_flag=True, help="Exit after a long spell with nothing to do.")
def run(exit_when_idle: bool) -> None:
    """Run the daemon in the foreground."""
    from kontext_agent.endpoint import daemon

    folders = Folders.of_user()
    if not exit_when_idle:
        _refuse_bad_start(folders)
    if not daemon.run(folders, exit_when_idle):
        raise KontextError(f"A daemon is already running (pid {daemon_pid(folders.daemon_lock)}).")


@click.command()
def stop() -> None:
    """Stop the daemon. The next hook starts it again."""
    pid = stop_daemon(Folders.of_user().daemon_lock)
    click.echo("No daemon is running." if pid is None else f"Stopped the daemon (pid {pid}).")


def _refuse_bad_start(folders: Folders) -> None:
    """Tell a person at a terminal what an unattended daemon would log and wait out."""
    from contextlib import suppress

    from kontext_agent.ledger.database import LedgerCorrupt, LedgerUnavailable
    from kontext_agent.ledger.schema import open_if_present
    from kontext_agent.pricing.table import PriceTable
    from kontext_agent.settings import load_settings

    load_settings(folders)
    PriceTable.load(folders.prices)
    with suppress(LedgerCorrupt, LedgerUnavailable):  # the daemon mends or outlasts these
        open_if_present(folders.ledger).close()
