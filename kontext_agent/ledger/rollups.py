"""Running sums, kept in step with the requests so that a report never has to read them all.

They are kept by the quarter of an hour, on which the days of every time zone begin.
"""

from collections.abc import Callable, Iterable, Iterator
from operator import add, neg
from typing import NamedTuple

from kontext_agent.attribution.charges import charges
from kontext_agent.clock import MINUTE
from kontext_agent.ledger.database import Database, Row
from kontext_agent.ledger.entries import Entry

QUARTER = 15 * MINUTE
MICRO = 10**6
DIMENSIONS = ("agent", "model", "person", "project", "session", "subagent_type")

Sums = dict[Row, tuple[int, ...]]


class Rollup(NamedTuple):
    table: str
    keys: tuple[str, ...]
    # The first counts requests. Last of all comes a cost, which is not listed.
    measures: tuple[str, ...]
    rows_of: Callable[[Entry], Iterable[tuple[Row, tuple[int, ...]]]]

    def sum(self, entries: Iterable[Entry]) -> Sums:
        groups: dict[Row, list[tuple[int, ...]]] = {}
        for entry in entries:
            for key, values in self.rows_of(entry):
                groups.setdefault(key, []).append(values)
        return {key: tuple(map(sum, zip(*rows, strict=True))) for key, rows in groups.items()}

    def update(self, db: Database, removed: Iterable[Entry], added: Iterable[Entry]) -> None:
        changes = self.sum(added)
        for key, values in self.sum(removed).items():
            accumulate(changes, key, tuple(map(neg, values)))
        rows = [(*key, *n[:-1], *divmod(n[-1], MICRO)) for key, n in changes.items() if any(n)]
        if not rows:
            return
        db.add_to(self.table, self.keys, (*self.measures, "cost_micro", "cost_pico"), rows)
        if shrunk := [key for key, values in changes.items() if values[0] < 0]:
            match = " AND ".join(f"{name} = ?" for name in self.keys)
            db.run_many(f"DELETE FROM {self.table} WHERE {match} AND requests = 0", shrunk)


def accumulate(sums: Sums, key: Row, values: tuple[int, ...]) -> None:
    sums[key] = tuple(map(add, sums[key], values)) if key in sums else values


def _slice(entry: Entry) -> Row:
    r = entry.request
    quarter = r.timestamp // QUARTER
    return quarter, r.kind, r.agent, r.model, entry.person, r.project, r.session_id, r.subagent_type


def _totals_of(entry: Entry) -> Iterable[tuple[Row, tuple[int, ...]]]:
    request, tokens = entry.request, entry.request.tokens
    reason = entry.unpriced_reason if entry.cost is None else None
    values = (
        1, tokens.input or 0, tokens.cache_read or 0, tokens.cache_write or 0, tokens.output or 0,
        not request.complete, request.tier != "",
        reason == "unknown_model", reason == "unknown_count", reason == "unknown_cache_duration",
        entry.cost or 0,
    )  # fmt: skip
    return ((_slice(entry), values),)


def _charges_of(entry: Entry) -> Iterator[tuple[Row, tuple[int, ...]]]:
    if breakdown := entry.request.breakdown:
        key = (*_slice(entry), breakdown.counter)
        for kind, name, cost, tokens, new_tokens in charges(entry.request, breakdown, entry.price):
            yield (*key, kind, name), (1, tokens, new_tokens, cost)


_SLICE = ("quarter", "kind", *DIMENSIONS)
TOTALS = Rollup(
    "totals",
    _SLICE,
    (
        *("requests", "input", "cache_read", "cache_write", "output", "incomplete", "tiered"),
        *("unknown_model", "unknown_count", "unknown_cache_duration"),
    ),
    _totals_of,
)
CHARGES = Rollup(
    "charges",
    (*_SLICE, "counter", "charge", "name"),
    ("requests", "tokens", "new_tokens"),
    _charges_of,
)
