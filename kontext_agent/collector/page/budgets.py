"""The view of a collector's budgets."""

from starlette.responses import Response

from kontext_agent.collector.page.visit import Visit
from kontext_agent.ledger.query import fleet_spending
from kontext_agent.ledger.query.fleet_spending import Standing


async def show(visit: Visit) -> Response:
    return await visit.render("budgets.html", standings=await standings(visit))


async def standings(visit: Visit) -> list[Standing]:
    """Those that the reader may see. A budget selects its own requests, whatever the filters."""
    if visit.laptop:
        return []
    return await visit.run(
        lambda db: fleet_spending.standings(db, visit.now, visit.viewer.sees_budget)
    )
