"""The collector's HTTP API."""

from typing import Any

import anyio
import msgspec
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from kontext_agent import __version__, batch
from kontext_agent.collector import access, ingest
from kontext_agent.collector.access import Grant, Role
from kontext_agent.collector.ingest import Refused
from kontext_agent.collector.pool import LedgerPool
from kontext_agent.ledger import reports
from kontext_agent.ledger.selection import Selection, parse_keys
from kontext_agent.pricing.table import PriceTable

BODY_SECONDS = 60


def json_response(content: Any, status: int = 200, **headers: str) -> Response:
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    headers |= {"cache-control": "no-store", "x-content-type-options": "nosniff"}
    return Response(msgspec.json.encode(content), status, headers, "application/json")


class Api:
    def __init__(self, pool: LedgerPool, prices: PriceTable) -> None:
        self._pool, self._prices = pool, prices

    def routes(self) -> list[Route]:
        return [
            Route("/healthz", self.health),
            Route(batch.PATH, self.usage, methods=["POST"]),
            Route("/v1/report", self.report),
            Route("/v1/why", self.why),
        ]

    async def health(self, request: Request) -> Response:
        await self._pool.run(lambda db: db.format())
        return json_response({"status": "ok", "version": __version__})

    async def usage(self, request: Request) -> Response:
        grant = await self._authorise(request, "ingest")
        body = await read_body(request, batch.MAX_BODY_BYTES)
        encoding = request.headers.get("content-encoding", "").strip().lower()
        decoded = await anyio.to_thread.run_sync(ingest.decode, body, encoding)
        receipt = await self._pool.run(lambda db: ingest.store(db, decoded, grant, self._prices))
        return json_response(receipt)

    async def report(self, request: Request) -> Response:
        selection = await self._selection(request)
        keys = parse_keys(request.query_params.get("by", ""))
        report = await self._pool.run(lambda db: reports.report(db, selection, keys))
        return json_response(report.as_json())

    async def why(self, request: Request) -> Response:
        selection = await self._selection(request)
        explanation = await self._pool.run(lambda db: reports.why(db, selection))
        return json_response(explanation.as_json())

    async def _selection(self, request: Request) -> Selection:
        grant = await self._authorise(request, "read")
        own = {"person": grant.person} if grant.person else {}
        return Selection.parse(dict(request.query_params) | own)

    async def _authorise(self, request: Request, role: Role) -> Grant:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        grant = None
        if scheme.lower() == "bearer":
            grant = await self._pool.run(lambda db: access.grant_for(db, token.strip()))
        if grant is None:
            raise Refused(401, "A valid bearer token is needed.")
        if grant.role != role:
            raise Refused(403, f"This needs a token with the {role} role.")
        return grant


async def read_body(request: Request, limit: int) -> bytes:
    too_large = Refused(413, f"The body may be at most {limit} bytes.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    try:
        with anyio.fail_after(BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        raise Refused(408, "The body did not arrive whole.") from None
    return bytes(body)
