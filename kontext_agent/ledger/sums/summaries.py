"""Coarser sums of the rollups, so that a month of a large fleet is read in a moment.

Only PostgreSQL has them, and its triggers keep them in step. They hold nothing of their own, so a
migration simply builds them again.
"""

from collections.abc import Iterator
from typing import NamedTuple

from kontext_agent.dimensions import DIMENSIONS
from kontext_agent.ledger.db.database import Database, adding
from kontext_agent.ledger.sums import pending_charges
from kontext_agent.ledger.sums.charges import CHARGES
from kontext_agent.ledger.sums.registry import ROLLUPS
from kontext_agent.ledger.sums.rollups import Rollup
from kontext_agent.ledger.sums.totals import TOTALS

_DAY = 96
_PERSONAL = tuple(name for name, d in DIMENSIONS.items() if not d.in_fleet_sums)
_OF_THREAD = ("model", "session", "subagent_type", "effort")
# A batch's rows lie together in an index that starts with these, and differ in its first few keys.
_LEADING = ("quarter", "person", "project", "detail", "name", "charge")
# For each kind of change, the rows that a trigger sees and the sign that they are added with.
_CHANGES = {"INSERT": {"NEW": "+"}, "UPDATE": {"NEW": "+", "OLD": "-"}, "DELETE": {"OLD": "-"}}


class Summary(NamedTuple):
    table: str
    rollup: Rollup
    # How many quarters a row spans. Its `quarter` is the first of them.
    span: int
    without: tuple[str, ...]
    # The filters that select a small share of its many rows.
    indexed: tuple[str, ...] = ()

    @property
    def keys(self) -> list[str]:
        return [key for key in self.rollup.keys if key not in self.without]

    @property
    def primary_key(self) -> list[str]:
        return [key for key in dict.fromkeys((*_LEADING, *self.keys)) if key in self.keys]

    @property
    def groups(self) -> str:
        return ", ".join([f"quarter / {self.span} * {self.span}", *self.keys[1:]])

    def insert_from(self, source: str) -> str:
        sums = ", ".join(f"SUM({name})" for name in self.rollup.sums)
        select = f"SELECT {self.groups}, {sums} FROM {source} GROUP BY {self.groups}"
        return f"INSERT INTO {self.table} {select}"


# The smaller of a rollup's summaries comes first.
SUMMARIES = [
    Summary("fleet_daily_totals", TOTALS, _DAY, _PERSONAL),
    Summary("fleet_totals", TOTALS, 1, _PERSONAL),
    Summary("owner_totals", TOTALS, _DAY, ("agent", *_OF_THREAD)),
    Summary("daily_totals", TOTALS, _DAY, (), ("person", "project")),
    # The page starts with this one, so its short span leaves little to read at a range's ends.
    Summary("agent_charges", CHARGES, _DAY // 6, (*_PERSONAL, "payer", *_OF_THREAD)),
    Summary("fleet_charges", CHARGES, _DAY, _PERSONAL),
    Summary(
        "project_charges", CHARGES, _DAY, ("person", "branch", "payer", *_OF_THREAD), ("project",)
    ),
    Summary("daily_charges", CHARGES, _DAY, ("session",), ("person", "project", "branch")),
]


class Stretch(NamedTuple):
    table: str
    first: int
    end: int
    # "-" if its sums are to be subtracted.
    sign: str = ""


def stretches(
    db: Database, rollup: Rollup, keys: set[str], filters: set[str], first: int, end: int
) -> list[Stretch]:
    """The cheapest tables that together cover a half-open range of quarters."""
    # One session's rows are few, and the rollup's index finds them.
    if db.has_summaries and "session" not in filters:
        for table, summarised, span, without, _ in SUMMARIES:
            start, stop = -(-first // span) * span, end // span * span
            lacks = {*without, "quarter"} if span > 1 else set(without)
            if summarised.table == rollup.table and start < stop and not lacks & (keys | filters):
                edges = [Stretch(rollup.table, first, start), Stretch(rollup.table, stop, end)]
                return [Stretch(table, start, stop), *(e for e in edges if e.first < e.end)]
    return [Stretch(rollup.table, first, end)]


def shortened(covering: list[Stretch]) -> list[Stretch]:
    """Most of a span at either end is quicker to read as the whole span, less the rest of it."""
    middle, *edges = covering
    span = next((s.span for s in SUMMARIES if s.table == middle.table), 1)
    kept = []
    for edge in edges:
        if edge.end - edge.first <= span // 2:
            kept.append(edge)
        elif edge.end == middle.first:
            middle = middle._replace(first=middle.first - span)
            kept.append(Stretch(edge.table, middle.first, edge.first, "-"))
        else:
            middle = middle._replace(end=middle.end + span)
            kept.append(Stretch(edge.table, edge.end, middle.end, "-"))
    return [middle, *kept]


def drop(db: Database) -> None:
    # A name that this schema lacks must not be found in another ledger's.
    db.query("SELECT set_config('search_path', quote_ident(current_schema()), true)")
    pending_charges.drop(db)
    for summary in SUMMARIES:
        db.query(f"DROP TABLE IF EXISTS {summary.table}")
    for rollup in ROLLUPS:
        db.query(f"DROP INDEX IF EXISTS {rollup.table}_by_session")
        for change in _CHANGES:
            db.query(f"DROP FUNCTION IF EXISTS {_trigger_name(rollup, change)} CASCADE")


def build(db: Database) -> None:
    for summary in SUMMARIES:
        table, rollup, keys = summary.table, summary.rollup, ", ".join(summary.keys)
        db.query(
            f"CREATE TABLE {table} WITH (fillfactor = 85) AS"
            f" SELECT {keys}, {', '.join(rollup.sums)} FROM {rollup.table} WITH NO DATA"
        )
        # In order, so that a person's rows of a day share a few pages, as they do from a batch.
        db.query(f"{summary.insert_from(rollup.table)} ORDER BY {summary.groups}")
        db.query(f"ALTER TABLE {table} ADD PRIMARY KEY ({', '.join(summary.primary_key)})")
        for key in summary.indexed:
            db.query(f"CREATE INDEX ON {table} ({key})")
    for rollup in ROLLUPS:
        db.query(f"CREATE INDEX {rollup.table}_by_session ON {rollup.table} (session)")
        for change in _CHANGES:
            for statement in _trigger(rollup, change):
                db.query(statement)
    pending_charges.create(db)


def _trigger(rollup: Rollup, change: str) -> Iterator[str]:
    name, sides = _trigger_name(rollup, change), _CHANGES[change]
    signed = " UNION ALL ".join(
        f"SELECT {', '.join([*rollup.keys, *(f'{sign}{n} AS {n}' for n in rollup.sums)])}"
        f" FROM {side}_rows"
        for side, sign in sides.items()
    )
    steps = (
        f"{s.insert_from(f'({signed}) AS changes')} {adding(s.table, s.keys, rollup.sums)}"
        for s in SUMMARIES
        if s.rollup is rollup
    )
    # An upsert fires the triggers for both inserts and updates, often one of them with no rows.
    yield (
        f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
        f" IF EXISTS (SELECT FROM {min(sides)}_rows) THEN {'; '.join(steps)}; END IF;"
        " RETURN NULL; END $$"
    )
    tables = " ".join(f"{side} TABLE AS {side}_rows" for side in sides)
    yield (
        f"CREATE TRIGGER {name} AFTER {change} ON {rollup.table} REFERENCING {tables}"
        f" FOR EACH STATEMENT EXECUTE FUNCTION {name}()"
    )


def _trigger_name(rollup: Rollup, change: str) -> str:
    return f"summarise_{rollup.table}_{change.lower()}"
