"""The view of what other settings would have cost."""

from typing import Any

from starlette.responses import Response

from kontext_agent.attribution.replay.levers import LEVER_OPTIONS, Levers
from kontext_agent.attribution.replay.scenarios import SAVINGS_ARE_NET
from kontext_agent.collector import web
from kontext_agent.collector.page.visit import Visit
from kontext_agent.errors import KontextError
from kontext_agent.ledger.ledger import Ledger
from kontext_agent.pricing.table import PriceTable


async def show(visit: Visit) -> Response:
    counted = await visit.count_tokens()
    prices, most = visit.prices(), None if visit.laptop else web.MAX_REPLAYED
    typed = {name: visit.address.options.get(name, "") for name in LEVER_OPTIONS}
    errors = _errors(typed, prices)
    levers = Levers() if errors else Levers.parse(typed, prices)

    def read(ledger: Ledger) -> dict[str, Any]:
        answer = ledger.what_if(visit.selection, levers, prices, most)
        return {"report": ledger.report(visit.selection), "answer": answer}

    return await visit.render(
        "what_if.html",
        status=400 if errors else 200,
        typed=typed,
        errors=errors,
        counted=counted,
        is_ranking=levers == Levers(),
        models=sorted(prices.models),
        LEVER_OPTIONS=LEVER_OPTIONS,
        SAVINGS_ARE_NET=SAVINGS_ARE_NET,
        **({} if errors else await visit.ask(read)),
    )


def _errors(typed: dict[str, str], prices: PriceTable) -> dict[str, str]:
    errors = {}
    for name, text in typed.items():
        try:
            Levers.parse({name: text}, prices)
        except KontextError as error:
            errors[name] = str(error)
    return errors
