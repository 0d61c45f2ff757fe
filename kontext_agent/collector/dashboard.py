"""The Cost page for this machine's own ledger.

Every URL starts with a secret that lasts for one run. A cookie would not do: a browser sends it to
every port of 127.0.0.1, and any user of the machine can listen on one.
"""

import secrets
import threading
from collections.abc import Callable
from pathlib import Path

import anyio
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.routing import Mount, Router
from starlette.types import Receive, Scope, Send

from kontext_agent.collector import web
from kontext_agent.collector.page.views import CostPage
from kontext_agent.collector.page.visit import Explaining, Health, Laptop
from kontext_agent.collector.pool import Result
from kontext_agent.collector.viewer import SEES_EVERYONE, Viewer
from kontext_agent.errors import KontextError
from kontext_agent.ledger.db.database import Database
from kontext_agent.ledger.ledger import Ledger
from kontext_agent.ledger.query.selection import Selection
from kontext_agent.ledger.schema import open_if_present
from kontext_agent.pricing.table import PriceTable

HOST = "127.0.0.1"
# How long a view waits for the counting of tokens, before it shows the progress instead.
WAIT_SECONDS = 3.0

# Counts what is outstanding of a selection, and reports how much of how much it has done.
Counting = Callable[[Callable[[int, int], None], Selection], None]


class Dashboard:
    def __init__(
        self,
        ledger: Path,
        counting: Counting,
        explain: Explaining = Ledger.why,
        health: Callable[[Selection], Health] = lambda selection: Health(),
        prices: Callable[[], PriceTable] = PriceTable.load,
    ) -> None:
        self._ledger, self._secret = ledger, secrets.token_urlsafe(24)

        async def check(selection: Selection) -> Health:
            return await anyio.to_thread.run_sync(health, selection)

        page = CostPage(
            self._run, _anyone, prices, Laptop(_Background(counting).finish, explain, check)
        )
        self._app = Starlette(routes=[Mount(f"/{self._secret}", Router(page.routes()))])

    def url(self, port: int) -> str:
        return f"http://{HOST}:{port}/{self._secret}/"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and not self._admits(Request(scope)):
            advice = "Open the address that `kontext-agent dashboard` printed.\n"
            await PlainTextResponse(advice, 403, web.PRIVATE)(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _admits(self, request: Request) -> bool:
        host = request.headers.get("host", "").partition(":")[0]  # a tunnel may change the port
        offered = request.scope["path"].removeprefix("/").partition("/")[0]
        return (
            host in (HOST, "localhost")
            and not web.comes_from_elsewhere(request)
            and secrets.compare_digest(offered.encode(), self._secret.encode())
        )

    async def _run(self, work: Callable[[Database], Result]) -> Result:
        """The ledger is opened each time, since it may appear or be rebuilt meanwhile."""

        def use() -> Result:
            with open_if_present(self._ledger) as db:
                return work(db)

        return await anyio.to_thread.run_sync(use)


async def _anyone(request: Request) -> Viewer:
    return SEES_EVERYONE


class _Background:
    """One counting at a time, which goes on between the views that ask for it."""

    def __init__(self, counting: Counting) -> None:
        self._counting, self._thread = counting, threading.Thread()
        self._done = 0.0

    async def finish(self, selection: Selection) -> float | None:
        if self._thread.is_alive():  # it may be another selection's
            await anyio.to_thread.run_sync(self._thread.join, WAIT_SECONDS)
        if not self._thread.is_alive():
            self._done = 0.0
            self._thread = threading.Thread(target=self._count, args=[selection], daemon=True)
            self._thread.start()
            await anyio.to_thread.run_sync(self._thread.join, WAIT_SECONDS)
        return self._done if self._thread.is_alive() else None

    def _count(self, selection: Selection) -> None:
        try:
            self._counting(self._note, selection)
        except (KontextError, OSError) as error:
            web.log.error("Tokens cannot be counted: %s", error)

    def _note(self, done: int, total: int) -> None:
        self._done = done / total if total else 1.0
