"""Whichever tables answer a question, the answer is that of adding up the requests themselves."""

import random
from collections import Counter as Tally

from msgspec.structs import replace

from kontext_agent.clock import DAY, HOUR, MINUTE
from kontext_agent.dimensions import OF_REQUEST
from kontext_agent.ledger import schema
from kontext_agent.ledger.db import entries
from kontext_agent.ledger.query import queries
from kontext_agent.ledger.query.selection import Selection
from kontext_agent.ledger.schema import open_ledger, transaction
from kontext_agent.ledger.sums import summaries
from kontext_agent.ledger.sums.charges import CHARGES
from kontext_agent.ledger.sums.rollups import accumulate
from kontext_agent.ledger.sums.summaries import Stretch
from kontext_agent.ledger.sums.totals import COSTS, TOTALS
from kontext_agent.ledger.write import writes
from tests.collector.sample_fleet import people
from tests.support.requests import NOON, record

START = NOON - 12 * HOUR - 4 * DAY


def fill(db):
    """Requests that arrive, then change and move in time, and of which some are then removed."""
    for person in people(3, projects=3):
        requests = [r for day in range(4) for r in person.day(START + day * DAY, 150)[::5]]
        drafts = [replace(r, timestamp=r.timestamp + DAY, breakdown=None) for r in requests[::2]]
        record(db, *drafts, person=person.name)
        record(db, *requests, person=person.name)
    with transaction(db):
        writes.Change(entries.find(db, "WHERE revision % 7 = 0"), []).write(db)
    return entries.find(db, "ORDER BY timestamp, id")


def names_of(entry):
    named = {name: getattr(entry.request, field) for field, name in OF_REQUEST.items()}
    return named | {"person": entry.person}


def selections(everything, count):
    chance = random.Random(0)
    for _ in range(count):
        unit = chance.choice((1, 15 * MINUTE, DAY))
        since = START + chance.randrange(-DAY, 3 * DAY) // unit * unit
        until = since + chance.randrange(5 * DAY) // unit * unit + unit
        filters = dict(
            chance.sample([*names_of(chance.choice(everything)).items()], k=chance.randrange(3))
        )
        chosen = [
            entry
            for entry in everything
            if since <= entry.request.timestamp < until
            and filters.items() <= names_of(entry).items()
        ]
        yield (
            Selection(since, until, filters={name: (v,) for name, v in filters.items()}),
            chance.sample([*names_of(everything[0])], chance.randrange(3)),
            chosen,
        )


def added_up(rollup, chosen, keys):
    sums = {}
    for key, values in rollup.sum(chosen).items():
        accumulate(sums, tuple(key[rollup.keys.index(k)] for k in keys), values)
    return sums


def check(db, everything, count):
    for selection, keys, chosen in selections(everything, count):
        for rollup in (TOTALS, COSTS, CHARGES):
            assert queries.summed(db, rollup, selection, keys) == added_up(rollup, chosen, keys)
        costs = Tally()
        for entry in chosen:
            costs[entry.request.session_id] += entry.cost or 0
        ranked = sorted(costs, key=lambda session: (-costs[session], session))
        assert queries.costliest_sessions(db, selection, 3) == ranked[:3]
        assert queries.page(db, selection, 9, newest_first=True) == chosen[::-1][:9]


def test_sums_sessions_and_pages_agree_with_the_requests(db):
    check(db, fill(db), 80)


def test_whole_days_come_from_a_summary(postgres_url):
    with open_ledger(postgres_url) as db:
        assert summaries.stretches(db, CHARGES, {"name"}, {"person"}, 90, 300) == [
            Stretch("daily_charges", 96, 288),
            Stretch("charges", 90, 96),
            Stretch("charges", 288, 300),
        ]


def test_most_of_a_day_is_the_day_less_the_rest(postgres_url):
    with open_ledger(postgres_url) as db:
        covering = summaries.stretches(db, CHARGES, {"name"}, {"project"}, 10, 380)
    assert summaries.shortened(covering) == [
        Stretch("project_charges", 0, 384),
        Stretch("charges", 0, 10, "-"),
        Stretch("charges", 380, 384, "-"),
    ]


def test_a_migration_builds_the_summaries_again(postgres_url, monkeypatch):
    with open_ledger(postgres_url) as db:
        everything = fill(db)
    monkeypatch.setattr(
        schema,
        "MIGRATIONS",
        [*schema.MIGRATIONS, schema.Migration("CREATE TABLE later (id {text})")],
    )
    with open_ledger(postgres_url) as db:
        check(db, everything, 20)
