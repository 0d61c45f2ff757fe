"""Entries as rows of the `requests` table."""

from collections.abc import Collection, Iterable, Sequence
from operator import attrgetter, itemgetter
from typing import Any

import msgspec

from kontext_agent.breakdown import Breakdown
from kontext_agent.dimensions import OF_REQUEST
from kontext_agent.ledger.db.database import Database, Row
from kontext_agent.ledger.entry import Entry
from kontext_agent.pricing.cost import Price
from kontext_agent.usage import Link, Request, Tokens

# A row is a revision, then what the requests of a thread have in common, then what each has alone.
# Any field of `Request` that is not listed here is a common one, in a column of its name.
_OWN_FIELDS = (
    "id", "timestamp", "tokens", "cache_write_1h", "provisional", "copied",
    "calls", "reads", "breakdown",
)  # fmt: skip
_COMMON_FIELDS = [name for name in Request.__struct_fields__ if name not in _OWN_FIELDS]
common_fields = attrgetter(*_COMMON_FIELDS)
# From the common fields and then the own ones. Keywords would be several times slower.
_in_field_order = itemgetter(*map([*_COMMON_FIELDS, *_OWN_FIELDS].index, Request.__struct_fields__))
COMMON = (
    *(OF_REQUEST.get(name, name) for name in _COMMON_FIELDS),
    *("person", "vouched", "device", "price"),
)
OWN = (
    "id", "timestamp", "input", "cache_read", "cache_write", "output", "cache_write_1h",
    "provisional", "copied", "cost", "detail",
)  # fmt: skip
COLUMNS = ", ".join(("revision", *COMMON, *OWN))
_PREPARED = ", ".join(name for name in (*COMMON, *OWN) if name != "price")

_encode_detail = msgspec.json.Encoder().encode
_decode_detail = msgspec.json.Decoder(
    tuple[tuple[Link, ...], tuple[Link, ...], Breakdown | None]
).decode


def find(db: Database, clauses: str, parameters: Sequence[Any] = ()) -> list[Entry]:
    """The entries that `SELECT … FROM requests <clauses>` gives."""
    rows = db.query(f"SELECT {COLUMNS} FROM requests {clauses}", parameters)
    prices = stored_prices(db) if rows else {}
    return [from_row(row, prices.get(row[len(COMMON)])) for row in rows]


def by_id(db: Database, ids: Sequence[str]) -> dict[str, Entry]:
    condition, parameter = db.among("id", ids)
    return {entry.request.id: entry for entry in find(db, f"WHERE {condition}", [parameter])}


class Lookup:
    """Entries by id. It asks for each id once, so it holds only until the next write."""

    def __init__(self, db: Database) -> None:
        self._db, self._asked, self._found = db, set[str](), dict[str, Entry]()

    def by_id(self, ids: Collection[str]) -> dict[str, Entry]:
        if new := set(ids) - self._asked:
            self._found |= by_id(self._db, list(new))
            self._asked |= new
        return {name: self._found[name] for name in ids if name in self._found}


def prepare(entries: Iterable[Entry]) -> list[Row]:
    """The cells that can be worked out before the writer's turn."""
    return [(*common_cells(entry), *own_cells([entry])) for entry in entries]


def insert(db: Database, entries: Sequence[Entry], prepared: Sequence[Row]) -> None:
    numbers = PriceNumbers(db)
    rows = [(e.revision, numbers[e.price], *row) for e, row in zip(entries, prepared, strict=True)]
    db.append(f"requests (revision, price, {_PREPARED})", rows)


class PriceNumbers(dict[Price | None, int | None]):
    """The number that stands for each price in a row. Asking for a new price stores it."""

    def __init__(self, db: Database) -> None:
        super().__init__({price: number for number, price in stored_prices(db).items()})
        self[None], self._db = None, db

    def __missing__(self, price: Price) -> int:
        number: int = self._db.value("SELECT COALESCE(MAX(id), 0) + 1 FROM prices")
        self._db.append("prices", [(number, msgspec.json.encode(price).decode())])
        self[price] = number
        return number


def common_cells(entry: Entry) -> Row:
    """All but the price, whose number only a writer can tell."""
    return *common_fields(entry.request), entry.person, +entry.person_from_token, entry.device


def own_cells(entries: Iterable[Entry]) -> list[object]:
    """One entry's after another's."""
    cells: list[object] = []
    for entry in entries:
        r, t = entry.request, entry.request.tokens
        cells += (
            r.id, r.timestamp, t.input, t.cache_read, t.cache_write, t.output, r.cache_write_1h,
            +r.provisional, +r.copied, entry.cost,
            _encode_detail((r.calls, r.reads, r.breakdown)).decode(),
        )  # fmt: skip
    return cells


def from_row(row: Row, price: Price | None) -> Entry:
    person, from_token, device, _, request_id, timestamp, *rest = row[1 + len(_COMMON_FIELDS) :]
    *counts, cache_write_1h, provisional, copied, cost, detail = rest
    own = (
        request_id, timestamp, Tokens(*counts), cache_write_1h, bool(provisional), bool(copied),
        *_decode_detail(detail),
    )  # fmt: skip
    request = Request(*_in_field_order(row[1 : 1 + len(_COMMON_FIELDS)] + own))
    return Entry(request, person, bool(from_token), price, cost, row[0], device)


def stored_prices(db: Database) -> dict[int, Price]:
    rows = db.query("SELECT id, price FROM prices")
    return {number: msgspec.json.decode(price, type=Price) for number, price in rows}
