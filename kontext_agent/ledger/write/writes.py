"""Merging, and every change to a stored request. The caller holds the transaction."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from kontext_agent.ledger.db import entries
from kontext_agent.ledger.db.database import Database
from kontext_agent.ledger.db.facts import LAST_REVISION, PERSON
from kontext_agent.ledger.entry import Entry
from kontext_agent.ledger.sums import pending_charges
from kontext_agent.ledger.sums.charges import CHARGES
from kontext_agent.ledger.sums.registry import ROLLUPS
from kontext_agent.pricing.cost import total_cost
from kontext_agent.pricing.table import PriceTable
from kontext_agent.usage import Request, merge

# Why an observation is ignored, in the words that its sender is shown.
REMOVED = "erased or expired"
OTHER_PERSON = "recorded under another person"
NEEDS_OWN_TOKEN = "recorded with the person's own token, which a shared one cannot overrule"


class Change:
    """Entries to take out, entries to put in under new revisions, and the effect on the sums."""

    def __init__(
        self, before: Sequence[Entry], after: list[Entry], only_breakdowns: bool = False
    ) -> None:
        self.before, self.after = before, after
        self.ignored: Counter[str] = Counter()
        changed = (CHARGES,) if only_breakdowns else ROLLUPS
        self._sums = [(r, r.rows(r.less(r.sum(after), before))) for r in changed]
        self._rows = entries.prepare(after)

    @property
    def revisions(self) -> range:
        """Those that `write` gave."""
        first = self.after[0].revision if self.after else 0
        return range(first, first + len(self.after))

    def write(self, db: Database, leave_pending: bool = False) -> None:
        """With `leave_pending`, the caller sees to it that `pending_charges` are applied."""
        if self.before:
            revisions = [(old.revision,) for old in self.before]
            db.run_many("DELETE FROM requests WHERE revision = ?", revisions)
        if self.after:
            last = LAST_REVISION.get(db)
            for revision, entry in enumerate(self.after, last + 1):
                entry.revision = revision
            LAST_REVISION.set(db, last + len(self.after))
            entries.insert(db, self.after, self._rows)
        for rollup, rows in self._sums:
            if rollup is not CHARGES or not db.has_summaries:
                rollup.add_rows(db, rows)
            elif rows:
                pending_charges.append(db, rows)
                if not leave_pending:
                    pending_charges.apply(db)


def record(
    db: Database,
    observations: Iterable[Request],
    prices: PriceTable,
    person: str,
    person_from_token: bool = False,
) -> list[Entry]:
    """Merge observations into the ledger and price them. Returns the entries that changed."""
    change = merged(db, observations, prices, person, person_from_token)
    change.write(db)
    return change.after


def merged(
    db: Database,
    observations: Iterable[Request],
    prices: PriceTable,
    person: str,
    person_from_token: bool,
    device: str = "",
    stored: entries.Lookup | None = None,
) -> Change:
    """What `record` would do. It holds for as long as none of these requests changes."""
    requests: dict[str, Request] = {}
    for observation in observations:
        seen = requests.get(observation.id)
        requests[observation.id] = merge(seen, observation) if seen else observation
    if not requests:
        return Change([], [])
    ignored: Counter[str] = Counter()
    for request_id in _pruned(db, list(requests)):
        del requests[request_id]
        ignored[REMOVED] += 1

    known = (stored or entries.Lookup(db)).by_id(requests)
    before, after = [], []
    for request in requests.values():
        price, first_device = None, device
        if old := known.get(request.id):
            # A request belongs to whoever reported it first, and nobody else can change it.
            if old.person != person or (old.person_from_token and not person_from_token):
                ignored[OTHER_PERSON if old.person != person else NEEDS_OWN_TOKEN] += 1
                continue
            request, price = merge(old.request, request), old.price
            first_device = old.device or device
            same_owner = (person_from_token, first_device) == (old.person_from_token, old.device)
            if request == old.request and same_owner:
                continue
            before.append(old)
            if request.model != old.request.model:
                price = None
        price = price or prices.price(request.model, request.timestamp)
        cost = total_cost(request, price)
        after.append(Entry(request, person, person_from_token, price, cost, device=first_device))
    change = Change(before, after)
    change.ignored = ignored
    return change


def fill_prices(db: Database, prices: PriceTable, after: int, limit: int) -> tuple[int, int]:
    """Price unpriced requests past a revision. Returns how many, and where to go on from, or 0."""
    clauses = "WHERE cost IS NULL AND revision > ? ORDER BY revision LIMIT ?"
    unpriced = entries.find(db, clauses, [after, limit])
    before, filled = [], []
    for old in unpriced:
        new = at_current_rates(old, prices)
        # A request that gains a rate may still lack a count, and should then say so.
        if new.cost is not None or old.unpriced_reason == "unknown_model" != new.unpriced_reason:
            before.append(old)
            filled.append(new)
    Change(before, filled).write(db)
    priced = sum(entry.cost is not None for entry in filled)
    return priced, unpriced[-1].revision if len(unpriced) == limit else 0


def at_current_rates(entry: Entry, prices: PriceTable) -> Entry:
    price = prices.price(entry.request.model, entry.request.timestamp)
    return replace(entry, price=price, cost=total_cost(entry.request, price))


def adopt_person(db: Database, person: str) -> None:
    """A laptop's ledger is one person's, under whatever name they go by now."""
    if PERSON.get(db) != person:
        PERSON.set(db, person)
        for table in ("requests", *(rollup.table for rollup in ROLLUPS)):
            db.query(f"UPDATE {table} SET person = ?", [person])


def last_revision(db: Database) -> int:
    return LAST_REVISION.get(db)


def changed_since(db: Database, revision: int, ids: Sequence[str]) -> bool:
    among, listed = db.among("id", ids)
    sql = f"SELECT COUNT(*) FROM requests WHERE revision > ? AND {among}"
    return bool(db.value(sql, [revision, listed]))


def ids_changed_since(db: Database, revision: int) -> set[str]:
    """If the revision is recent, this is quicker than `changed_since` for a whole batch."""
    return {name for (name,) in db.query("SELECT id FROM requests WHERE revision > ?", [revision])}


def any_pruned(db: Database) -> bool:
    return db.value("SELECT 1 FROM pruned LIMIT 1") is not None


def _pruned(db: Database, ids: list[str]) -> list[str]:
    if not any_pruned(db):
        return []
    condition, parameter = db.among("id", ids)
    return [row[0] for row in db.query(f"SELECT id FROM pruned WHERE {condition}", [parameter])]
