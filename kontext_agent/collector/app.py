"""The collector as an ASGI application, and the server that runs it."""

import logging
import socket
from collections.abc import Callable

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response

from kontext_agent.collector.api import Api, json_response
from kontext_agent.collector.ingest import Refused
from kontext_agent.collector.pool import LedgerPool
from kontext_agent.errors import KontextError
from kontext_agent.ledger.database import LedgerCorrupt, LedgerTooNew, LedgerUnavailable
from kontext_agent.pricing.table import PriceTable


def collector_app(pool: LedgerPool, prices: PriceTable) -> Starlette:
    handlers = {Refused: _explain_failure, KontextError: _explain_failure}
    return Starlette(routes=Api(pool, prices).routes(), exception_handlers=handlers)


def serve(app: Starlette, host: str, port: int, on_listening: Callable[[int], None]) -> None:
    """Serve until a signal. `on_listening` gets the port, which matters if 0 was asked for."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise KontextError(f"Cannot listen on {host} port {port}: {error.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    on_listening(listener.getsockname()[1])
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=10,
    )
    uvicorn.Server(config).run([listener])


def _explain_failure(request: Request, error: Exception) -> Response:
    if isinstance(error, LedgerUnavailable | LedgerCorrupt | LedgerTooNew):
        logging.getLogger("uvicorn.error").error("%s", error)
        return json_response({"error": "The ledger is not available."}, 503, retry_after="5")
    status = error.status if isinstance(error, Refused) else 400
    challenge = {"www_authenticate": "Bearer"} if status == 401 else {}
    return json_response({"error": str(error)}, status, **challenge)
