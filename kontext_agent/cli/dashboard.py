"""`dashboard`."""

import os
import tempfile
import threading
import webbrowser
from functools import partial
from pathlib import Path

import click

from kontext_agent import system
from kontext_agent.cli.options import example
from kontext_agent.folders import Folders


@click.command(epilog=example("kontext-agent dashboard --port 8400 --no-browser"))
@click.option("--port", type=click.IntRange(0, 65_535), default=0, help="By default, a free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def dashboard(port: int, no_browser: bool) -> None:
    """Open the Cost page for this machine."""
    from kontext_agent.collector import app
    from kontext_agent.collector.dashboard import HOST, Dashboard
    from kontext_agent.collector.page.visit import Health
    from kontext_agent.endpoint import health
    from kontext_agent.endpoint.read.breakdowns import weigh_outstanding
    from kontext_agent.endpoint.read.local_explanation import explain_locally
    from kontext_agent.pricing.table import PriceTable

    folders = Folders.of_user()
    page = Dashboard(
        folders.ledger,
        # On one core, since a process with threads must not fork.
        partial(weigh_outstanding, folders, 1),
        explain_locally,
        lambda selection: Health(*health.problems_and_gaps(folders, selection)),
        lambda: PriceTable.of(folders),
    )
    with tempfile.TemporaryDirectory(prefix="kontext-dashboard-") as private:

        def announce(port: int) -> None:
            click.echo(f"The Cost page is at {page.url(port)}")
            click.echo("Keep that address to yourself. Ctrl-C stops the page.", err=True)
            if not no_browser and _has_browser():
                _open(page.url(port), Path(private, "open.html"))

        app.serve(page, HOST, port, announce)


def _has_browser() -> bool:
    """With no display, Python would start a text browser in this terminal."""
    hints = ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")
    return system.is_macos() or any(map(os.environ.get, hints))


def _open(url: str, redirect: Path) -> None:
    """By way of a private file, since every user can see a browser's command line."""
    redirect.write_text(f'<!doctype html><meta http-equiv="refresh" content="0; url={url}">\n')
    threading.Thread(target=webbrowser.open, args=[redirect.as_uri()], daemon=True).start()
