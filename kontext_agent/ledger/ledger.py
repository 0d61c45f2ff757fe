"""The questions that a ledger answers. Commands, the API and the page all ask through this."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from msgspec.structs import replace

from kontext_agent.attribution.explanation import Explanation
from kontext_agent.ledger.db.database import Database
from kontext_agent.ledger.entry import Entry
from kontext_agent.ledger.query import costliest, queries, reports, sessions, story, why
from kontext_agent.ledger.query.reports import Report
from kontext_agent.ledger.query.selection import Selection
from kontext_agent.ledger.query.sessions import Session, SessionList
from kontext_agent.ledger.query.story import Story
from kontext_agent.ledger.schema import open_if_present
from kontext_agent.ledger.sums.totals import COSTS, TOTALS, totals_of_costs
from kontext_agent.ledger.totals import Totals

if TYPE_CHECKING:
    from kontext_agent.attribution.replay.levers import Levers
    from kontext_agent.attribution.replay.scenarios import WhatIf
    from kontext_agent.ledger.query.comparison import Comparison
    from kontext_agent.pricing.table import PriceTable


class Ledger:
    def __init__(self, db: Database) -> None:
        self.db = db

    @classmethod
    def at(cls, path: Path) -> Self:
        """A laptop's ledger, or an empty one. Asking a question creates no file."""
        return cls(open_if_present(path))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.db.close()

    def snapshot(self) -> AbstractContextManager[None]:
        """Questions inside this are all answered from the same data."""
        return self.db.snapshot()

    def total(self, selection: Selection) -> Totals:
        return reports.total(self.db, selection)

    def report(self, selection: Selection, by: Sequence[str] = ()) -> Report:
        return reports.report(self.db, selection, by)

    def totals_by(self, selection: Selection, by: Sequence[str]) -> dict[tuple[Any, ...], Totals]:
        """By dimensions, and by `quarter` or `day` as numbers since 1970. In no order."""
        sums = queries.summed(self.db, TOTALS, selection, by)
        return {key: Totals(*values) for key, values in sums.items()}

    def costs_by(self, selection: Selection, by: Sequence[str]) -> dict[tuple[Any, ...], Totals]:
        """A quicker `totals_by`, with only the requests, the cost and what makes it a floor."""
        sums = queries.summed(self.db, COSTS, selection, by)
        return {key: totals_of_costs(*values) for key, values in sums.items()}

    def why(self, selection: Selection, with_sessions: bool = True) -> Explanation:
        """Naming each finding's costliest sessions takes most of the time."""
        return why.explanation(self.db, selection, with_sessions)

    def compare(self, selection: Selection, previous: Selection) -> "Comparison":
        from kontext_agent.ledger.query.comparison import comparison  # `report` must start fast

        return comparison(self.db, selection, previous)

    def what_if(
        self, selection: Selection, levers: "Levers", prices: "PriceTable", most: int | None = None
    ) -> "WhatIf":
        """It refuses a selection of more than `most` requests."""
        from kontext_agent.ledger.query.replay import what_if  # it loads the agents

        return what_if(self.db, selection, levers, prices, most)

    def requests(self, selection: Selection) -> Iterator[Entry]:
        """All of them, oldest first."""
        return queries.every(self.db, selection)

    def page(
        self,
        selection: Selection,
        limit: int,
        after: queries.Place | None = None,
        newest_first: bool = False,
    ) -> list[Entry]:
        return queries.page(self.db, selection, limit, after, newest_first)

    def page_by_cost(
        self, selection: Selection, limit: int, after: queries.Place | None, costliest_first: bool
    ) -> list[Entry]:
        return costliest.page(self.db, selection, limit, after, costliest_first)

    def sessions(
        self, selection: Selection, sort: str, limit: int | None = None, skip: int = 0
    ) -> SessionList:
        return sessions.listed(self.db, selection, sort, limit, skip)

    def costliest_sessions(self, selection: Selection, limit: int) -> list[Session]:
        return sessions.costliest(self.db, selection, limit)

    def session_id(self, prefix: str) -> str:
        return sessions.resolve(self.db, prefix)

    def session(self, selection: Selection, session_id: str) -> Session | None:
        return sessions.one(self.db, selection, session_id)

    def narrowed(self, selection: Selection) -> Selection:
        return sessions.narrowed(self.db, selection)

    def story(self, selection: Selection) -> Story:
        """Of a selection that names one session."""
        return story.story(self.requests(replace(selection, scope="all")), selection.scope)
