"""The sums hold nothing of their own, so a migration can work them out again."""

from kontext_agent.ledger import schema
from kontext_agent.ledger.schema import open_ledger, transaction
from kontext_agent.ledger.sums import pending_charges, registry
from kontext_agent.ledger.sums.rollups import MICRO
from tests.collector.sample_fleet import people
from tests.support.requests import NOON, record


def sums_in(db):
    """A cost's two columns depend on the order of adding, and their total does not."""
    pending_charges.apply(db)
    cost = f"cost_micro * {MICRO} + cost_pico"
    return {
        table: sorted(db.query(f"SELECT {', '.join(keys + measures)}, {cost} FROM {table}"))
        for table, keys, measures, *_ in registry.ROLLUPS
    }


def test_a_migration_can_rebuild_the_sums(db, database_url, monkeypatch):
    for person in people(2, projects=2):
        record(db, *person.day(NOON, 60), person=person.name)
    before = sums_in(db)
    assert all(before.values())
    with transaction(db):
        db.query("DELETE FROM charges")
        db.query("UPDATE totals SET requests = 999")
    monkeypatch.setattr(registry, "REBUILD_PAGE", 7)
    rebuilding = schema.Migration(rebuild_sums=True)
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, rebuilding])
    with open_ledger(database_url) as migrated:
        assert sums_in(migrated) == before
