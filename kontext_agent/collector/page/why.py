"""The view of where the cost went."""

from typing import Any

from starlette.responses import Response

from kontext_agent.collector.page.visit import Visit
from kontext_agent.ledger.ledger import Ledger


async def show(visit: Visit) -> Response:
    counted = await visit.count_tokens()
    explain = visit.laptop.explain if visit.laptop else Ledger.why

    def read(ledger: Ledger) -> dict[str, Any]:
        with ledger.snapshot():
            report = ledger.report(visit.selection)
            return {"report": report, "why": explain(ledger, visit.selection)}

    return await visit.render("why.html", counted=counted, **await visit.ask(read))
