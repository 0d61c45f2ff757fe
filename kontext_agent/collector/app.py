"""The collector as an ASGI application, and the server that runs it."""

import gc
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.types import ASGIApp

from kontext_agent.collector import api
from kontext_agent.collector.admin.oidc import Provider
from kontext_agent.collector.metrics import Measured, ProcessMetrics
from kontext_agent.collector.page.sign_in import SignIn
from kontext_agent.collector.page.views import CostPage
from kontext_agent.collector.pool import LedgerPool
from kontext_agent.collector.price_route import price_route
from kontext_agent.collector.throttle import ReadThrottle
from kontext_agent.errors import KontextError
from kontext_agent.pricing.table import PriceTable


def collector_app(
    pool: LedgerPool, prices: PriceTable, provider: Provider | None = None
) -> Starlette:
    sign_in, readers, counters = SignIn(pool, provider), ReadThrottle(pool), ProcessMetrics()
    page = CostPage(readers.run, sign_in.viewer, lambda: prices, sign_in_form=sign_in.form)
    routes = [
        *api.Api(pool, prices, readers, counters).routes(),
        price_route(pool, prices),
        *page.routes(),
        *sign_in.routes(page.views()),
    ]
    app = Starlette(
        routes=routes,
        middleware=[Middleware(Measured, counters, {route.path for route in routes})],
        exception_handlers={KontextError: api.explain_failure},
    )
    app.router.redirect_slashes = False  # behind a proxy, the redirect would lose HTTPS
    return app


def serve(app: ASGIApp, host: str, port: int, on_listening: Callable[[int], None]) -> None:
    """Serve until a signal. `on_listening` gets the port, which matters if 0 was asked for."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise KontextError(f"Cannot listen on {host} port {port}: {error.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # The thread that holds the ledger's lock would wait 5 ms for its turn after every query.
    sys.setswitchinterval(0.0002)
    # A batch makes thousands of tuples and no cycles, and would be searched for them many times.
    gc.set_threshold(50_000)
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=10,
    )
    # uvicorn raises the signal again once it has stopped. Callers must still get to clean up.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        on_listening(listener.getsockname()[1])
        uvicorn.Server(config).run([listener])
