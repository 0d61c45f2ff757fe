"""What a view is given: who asks for what, and the ways to read the ledger and to answer."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import Response

from kontext_agent.attribution.explanation import Explanation
from kontext_agent.collector.page import rendering
from kontext_agent.collector.page.address import Address
from kontext_agent.collector.page.empty_selection import elsewhere
from kontext_agent.collector.page.range_form import RangeForm
from kontext_agent.collector.pool import Result, Run
from kontext_agent.collector.viewer import Viewer
from kontext_agent.ledger.ledger import Ledger
from kontext_agent.ledger.query.selection import Selection
from kontext_agent.pricing.table import PriceTable

Explaining = Callable[[Ledger, Selection], Explanation]


class Health(NamedTuple):
    """In sentences: what `status` calls a problem, and why the figures are partial."""

    problems: Sequence[str] = ()
    partial: Sequence[str] = ()


class Laptop(NamedTuple):
    """What the page needs when it shows one machine's own ledger."""

    # Has a selection's tokens counted. Gives the share that is done, or None once all of it is.
    count_tokens: Callable[[Selection], Awaitable[float | None]]
    # Explains a selection, with the labels that only this machine can read.
    explain: Explaining
    health: Callable[[Selection], Awaitable[Health]]


class View(NamedTuple):
    show: Callable[["Visit"], Awaitable[Response]]
    # Its name in the navigation. A view without one is reached by links alone.
    title: str = ""
    on_laptop: bool = True
    at_collector: bool = True


class Visit(NamedTuple):
    request: Request
    address: Address
    range_form: RangeForm
    selection: Selection
    viewer: Viewer
    now: int
    # What the figures leave out, if anything.
    warning: str
    views: Mapping[str, View]
    laptop: Laptop | None
    run: Run
    prices: Callable[[], PriceTable]

    @property
    def query(self) -> Mapping[str, str]:
        return self.request.query_params

    async def ask(self, question: Callable[[Ledger], Result]) -> Result:
        return await self.run(lambda db: question(Ledger(db)))

    async def count_tokens(self) -> float | None:
        """As `Laptop.count_tokens`. A session's story shows its chat too, so no scope applies."""
        if self.laptop is None:
            return None
        return await self.laptop.count_tokens(replace(self.selection, scope="all"))

    async def render(self, template: str, **figures: Any) -> Response:
        """The template also gets this visit's fields, and what `costs.html` needs of a `report`."""
        health = await self.laptop.health(self.selection) if self.laptop else Health()
        context: dict[str, Any] = self._asdict() | {
            "on_laptop": bool(self.laptop),
            "health": health,
        }
        if "report" in figures and not figures["report"].total.requests:
            context["elsewhere"] = await self.ask(
                lambda ledger: elsewhere(ledger, self.selection, self.viewer)
            )
        return rendering.render(template, **context | figures)
