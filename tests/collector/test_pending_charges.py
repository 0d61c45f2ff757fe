"""On PostgreSQL, a batch leaves its charges pending. No answer may show that."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from kontext_agent.clock import DAY
from kontext_agent.ledger import schema
from kontext_agent.ledger.db import entries
from kontext_agent.ledger.query import queries
from kontext_agent.ledger.query.selection import Selection
from kontext_agent.ledger.sums import pending_charges
from kontext_agent.ledger.sums.charges import CHARGES
from kontext_agent.ledger.sums.rollups import accumulate
from tests.collector.helpers import site_on
from tests.collector.sample_fleet import people
from tests.support.requests import NOON

[PERSON] = people(1, projects=1)
REQUESTS = [r for r in PERSON.day(NOON - 3 * DAY, 300) if r.breakdown and r.kind == "tool"]


@pytest.fixture
def site(postgres_url):
    with site_on(postgres_url) as site:
        yield site


def pending(site):
    return len(site.stored()[pending_charges.TABLE])


def check_sums(db):
    whole = CHARGES.sum(entries.find(db, ""))
    assert whole
    for keys in (CHARGES.keys, ("charge",), ("person", "name"), ("model", "detail")):
        expected = {}
        for key, values in whole.items():
            accumulate(expected, tuple(key[CHARGES.keys.index(k)] for k in keys), values)
        assert queries.summed(db, CHARGES, Selection(), keys) == expected


def draft(request):
    """Its charges cost less than the request's own, and count the same."""
    return replace(request, tokens=replace(request.tokens, output=1), provisional=True)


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
    request = REQUESTS[0]
    site.send(replace(request, timestamp=request.timestamp + DAY))
    site.pool.use(pending_charges.apply)
    site.send(request)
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
