"""On PostgreSQL, a batch leaves its charges pending. No answer may show that."""

import random
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from msgspec.structs import replace

from kontext_agent.breakdown import Breakdown, Detail, Part, Step
from kontext_agent.clock import DAY
from kontext_agent.ledger import schema
from kontext_agent.ledger.db import entries
from kontext_agent.ledger.query import queries
from kontext_agent.ledger.query.selection import Selection
from kontext_agent.ledger.sums import pending_charges
from kontext_agent.ledger.sums.charges import CHARGES
from kontext_agent.usage import MAX_NAME_BYTES
from tests.collector.helpers import site_on
from tests.collector.sample_fleet import people
from tests.ledger.test_summaries import added_up
from tests.support.requests import NOON, request

[PERSON] = people(1, projects=1)
REQUESTS = [r for r in PERSON.day(NOON - 3 * DAY, 300) if r.breakdown and r.kind == "tool"]


@pytest.fixture
def site(postgres_url):
    with site_on(postgres_url) as site:
        yield site


def pending(site):
    return len(site.stored()[pending_charges.TABLE])


def check_sums(db):
    stored = entries.find(db, "")
    assert CHARGES.sum(stored)
    for keys in (CHARGES.keys, ("charge",), ("person", "name"), ("model", "detail")):
        assert queries.summed(db, CHARGES, Selection(), keys) == added_up(CHARGES, stored, keys)


def draft(final):
    """Its charges cost less than the request's own, and count the same."""
    return replace(final, tokens=replace(final.tokens, output=1), provisional=True)


def test_a_pending_change_of_cost_alone_is_read(site):
    site.send(draft(REQUESTS[0]))
    site.pool.use(pending_charges.apply)
    site.send(REQUESTS[0])
    assert (0,) in site.pool.use(lambda db: db.query("SELECT requests FROM pending_charges"))
    site.pool.use(check_sums)


def test_senders_at_once_leave_little_pending_and_the_same_sums(site, monkeypatch):
    monkeypatch.setattr(pending_charges, "MOST_REQUESTS", 10)
    sent = [*REQUESTS[:150], *map(draft, REQUESTS[:150])]
    random.Random(0).shuffle(sent)
    with ThreadPoolExecutor(4) as senders:
        list(senders.map(lambda at: site.send(*sent[at : at + 3]), range(0, len(sent), 3)))
    site.pool.use(check_sums)
    largest = max(len(CHARGES.sum([e])) for e in site.pool.use(lambda db: entries.find(db, "")))
    assert pending(site) < pending_charges.MOST_REQUESTS * largest


def test_a_charge_that_is_taken_out_again_leaves_no_row(site):
    site.send(replace(REQUESTS[0], timestamp=REQUESTS[0].timestamp + DAY))
    site.pool.use(pending_charges.apply)
    site.send(REQUESTS[0])
    site.pool.use(pending_charges.apply)
    assert len({quarter for quarter, *_ in site.stored()["charges"]}) == 1
    site.pool.use(check_sums)


@pytest.mark.parametrize("change", [("erase", "dev-01"), ("rename", "dev-01", "dev-02")])
def test_an_old_name_leaves_the_pending_charges_too(site, change):
    site.send(*REQUESTS[:5])
    assert pending(site)
    site.run("person", *change, "--yes")
    sums = {table: rows for table, rows in site.stored().items() if table.endswith("charges")}
    assert "dev-01" not in str(sums)


def test_a_migration_keeps_what_is_pending(site, postgres_url, monkeypatch):
    site.send(*REQUESTS[:5])
    assert pending(site)
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, schema.Migration()])
    with schema.open_ledger(postgres_url) as db:
        check_sums(db)


@pytest.mark.parametrize(("counter_bytes", "explained"), [(1, True), (MAX_NAME_BYTES, False)])
def test_names_too_long_for_an_index_are_counted_and_stop_nothing(site, counter_bytes, explained):
    def name(size=MAX_NAME_BYTES):
        return chance.randbytes(size).hex()[:size]

    chance = random.Random(0)
    parts = (Part("tool", name(), 1_000, 0, 110, (Detail(name(), 0, 1),)),)
    breakdown = Breakdown(name(counter_bytes), parts, step=Step("", 0, 0, 0))
    long = {key: name() for key in ("project", "branch", "session_id", "subagent_type", "effort")}
    model = f"arn:aws:bedrock:{name(100 if explained else 190)}:1:foundation-model/"
    sent = request("a", agent=name(), breakdown=breakdown, payer="subscription", **long)
    site.send(replace(sent, model=model + sent.model), person=name())
    site.pool.use(pending_charges.apply)
    assert float(site.report()["total"]["cost_usd"]) > 0
    assert bool(site.stored()["charges"]) == explained


def test_charges_that_cannot_be_applied_are_logged_and_still_read(site, caplog, monkeypatch):
    monkeypatch.setattr(pending_charges, "MOST_REQUESTS", 1)
    refuse = """CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN RAISE disk_full USING MESSAGE = 'no space'; END $$;
        CREATE TRIGGER refuse BEFORE INSERT ON charges EXECUTE FUNCTION refuse()"""
    site.pool.use(lambda db: db.query(refuse))
    assert site.send(*REQUESTS[:5])["accepted"] == 5
    assert "no space" in caplog.text
    site.pool.use(check_sums)


def test_a_server_that_publishes_its_changes_can_apply_them(site, postgres_url):
    site.send(*REQUESTS[:5])
    name = site.pool.use(lambda db: db.value("SELECT current_schema()"))
    with psycopg.connect(postgres_url, autocommit=True) as admin:
        admin.execute(f"CREATE PUBLICATION {name} FOR TABLE pending_charges")
        try:
            site.pool.use(pending_charges.apply)
        finally:
            admin.execute(f"DROP PUBLICATION {name}")
    assert not pending(site)


def test_a_new_ledger_leaves_one_alone_that_is_later_on_its_search_path(site, postgres_url):
    site.send(*REQUESTS[:5])
    before = site.stored()
    first = site.pool.use(lambda db: db.value("SELECT current_schema()")) + "_first"
    with psycopg.connect(postgres_url, autocommit=True) as admin:
        admin.execute(f"CREATE SCHEMA {first}")
        try:
            schema.open_ledger(postgres_url.replace("path%3D", f"path%3D{first},")).close()
        finally:
            admin.execute(f"DROP SCHEMA {first} CASCADE")
    assert site.stored() == before
