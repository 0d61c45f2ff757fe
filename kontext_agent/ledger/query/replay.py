"""Reading the selected sessions whole, to replay them."""

import os
from collections import Counter as Tally
from collections import defaultdict
from collections.abc import Iterator

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from kontext_agent.attribution.replay import scenarios
from kontext_agent.attribution.replay.history import Recorded, Session
from kontext_agent.attribution.replay.levers import Levers
from kontext_agent.attribution.sources import USUAL_COUNTER
from kontext_agent.breakdown import Step
from kontext_agent.clock import QUARTER_HOUR
from kontext_agent.errors import KontextError
from kontext_agent.ledger.db import entries
from kontext_agent.ledger.db.database import Database, Row
from kontext_agent.ledger.query import queries
from kontext_agent.ledger.query.selection import Selection
from kontext_agent.ledger.sums.totals import TOTALS
from kontext_agent.ledger.totals import Totals
from kontext_agent.pricing.table import PriceTable
from kontext_agent.usage import Link

PAGE = 2_000


class _Breakdown(Struct, gc=False):
    """Skipping the parts is most of what makes a replay quick."""

    counter: str = ""
    rebuild: str | None = None
    step: Step | None = None


_decode_detail = msgspec.json.Decoder(tuple[Raw, Raw, _Breakdown | None]).decode
_decode_links = msgspec.json.Decoder(tuple[Link, ...]).decode
_NO_BREAKDOWN = _Breakdown()


def what_if(
    db: Database, selection: Selection, levers: Levers, prices: PriceTable, most: int | None
) -> scenarios.WhatIf:
    cut_above = _smallest_cut(levers)
    with db.snapshot():
        sums = queries.summed(db, TOTALS, selection, ["session", "agent", "model", "subagent_type"])
        total = Totals.of(sums.values())
        if most and total.requests > most:
            raise KontextError(
                f"A replay here takes at most {most:,} requests, and this has {total.requests:,}."
                " Choose a shorter time, a team, a person or a project."
            )
        reading = _Reading(db, selection, list({key[0] for key in sums}), cut_above)
    costs: scenarios.Costs = Tally()
    for (_, agent, model, subagent_type), measures in sorted(sums.items()):
        if (some := Totals(*measures)).requests > some.unpriced:
            costs[agent, model, bool(subagent_type)] += some.cost
    answer = scenarios.ranked(reading.sessions, costs, levers, prices)
    not_analysed = reading.not_analysed if cut_above is not None else 0
    counter = ", ".join(sorted(reading.counters - {""})) or USUAL_COUNTER
    return scenarios.WhatIf(counter, total.cost, answer, total.unpriced, not_analysed)


def sessions_by_transcript(db: Database) -> dict[str, list[str]]:
    """On a laptop, by the id of each transcript that has been weighed."""
    found: dict[str, list[str]] = {}
    for path, session in db.query("SELECT DISTINCT path, session FROM threads"):
        found.setdefault(os.fsdecode(path), []).append(session)
    return found


def _smallest_cut(levers: Levers) -> int | None:
    """The size above which a result may be cut, or None if none is."""
    if levers.outputs is not None:
        return -1
    return scenarios.CAP if levers == Levers() else levers.cap or None


class _Reading:
    def __init__(
        self, db: Database, selection: Selection, session_ids: list[str], cut_above: int | None
    ) -> None:
        self.counters: set[str] = set()
        self.not_analysed = 0
        prices, all_kinds = entries.stored_prices(db), selection.scope == "all"
        # A name is kept once, however many requests have it.
        name = dict[str, str]().setdefault
        found: defaultdict[tuple[str, str, str], list[Recorded]] = defaultdict(list)
        for (
            timestamp, request_id, matches, kind, person, agent, model, session, subagent,
            fresh, read, write, write_1h, output, number, cost, detail,
        ) in _rows(db, selection, session_ids):  # fmt: skip
            if fresh is None or read is None:
                continue
            _, reads, breakdown = _decode_detail(detail)
            breakdown, price, write = breakdown or _NO_BREAKDOWN, prices.get(number), write or 0
            if write_1h is None or write_1h > write:
                write_1h = write if price and price.write_duration == "1h" else 0
            sizes = breakdown.step.results if breakdown.step else ()
            may_be_cut = sizes and cut_above is not None and max(sizes) > cut_above
            selected = bool(matches) and (all_kinds or kind == "tool")
            if selected:
                self.counters.add(breakdown.counter)
                self.not_analysed += breakdown.step is None
            found[person, agent, session].append(
                Recorded(
                    request_id, timestamp, name(agent, agent), name(model, model), subagent,
                    kind == "compaction", bool(matches), selected,
                    fresh + read + write, read, write, write_1h, output or 0, price, cost,
                    _decode_links(reads) if may_be_cut else (), breakdown.rebuild, breakdown.step,
                )
            )  # fmt: skip
        self.sessions = [Session.of(key[-1], requests) for key, requests in found.items()]


def _rows(db: Database, selection: Selection, session_ids: list[str]) -> Iterator[Row]:
    """Oldest first. Only the filters on people hold, since they say what a reader may see."""
    among, sessions = db.among("session", session_ids)
    first, last = db.query(
        f"SELECT MIN(quarter), MAX(quarter) FROM totals WHERE {among}", [sessions]
    )[0]
    if first is None:
        return
    any_kind = replace(selection, scope="all")
    matches, wanted = any_kind.conditions("timestamp", selection.since, selection.until)
    people = {name: v for name, v in selection.filters.items() if name in ("person", "team")}
    after = first * QUARTER_HOUR, ""
    while True:
        where, parameters = replace(any_kind, filters=people).conditions(
            "timestamp", after[0], (last + 1) * QUARTER_HOUR
        )
        rows = db.query(
            f"SELECT timestamp, id, {matches.removeprefix('WHERE ')}, kind, person, agent, model,"
            " session, subagent_id, input, cache_read, cache_write, cache_write_1h, output, price,"
            f" cost, detail FROM requests {where} AND {among} AND (timestamp, id) > (?, ?)"
            " ORDER BY timestamp, id LIMIT ?",
            [*wanted, *parameters, sessions, *after, PAGE],
        )
        yield from rows
        if len(rows) < PAGE:
            return
        after = rows[-1][:2]
