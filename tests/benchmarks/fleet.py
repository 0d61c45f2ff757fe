"""How fast a collector on PostgreSQL takes batches, and shows a month of a large fleet.

    KONTEXT_TEST_POSTGRES=postgresql://… python -m tests.benchmarks.fleet

It makes a database of its own on that server, and drops it at the end.
"""

import argparse
import gzip
import html
import os
import re
import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import httpx
import msgspec
import psycopg
from msgspec.structs import replace

from kontext_agent import __version__, batch, clock
from kontext_agent.batch.record import OPTIONAL_FIELDS, to_record
from kontext_agent.budgets import Budget
from kontext_agent.clock import QUARTER_HOUR
from kontext_agent.endpoint.upload.uploader import BATCH_RECORDS
from kontext_agent.figures import PICO
from kontext_agent.ledger.db.facts import LAST_REVISION
from kontext_agent.ledger.schema import open_ledger, transaction
from kontext_agent.ledger.sums import summaries
from kontext_agent.ledger.tables import budgets, teams
from tests.benchmarks.details import detailed
from tests.collector.sample_fleet import PROJECTS, people
from tests.support.processes import Collector

DATABASE = "kontext_fleet_benchmark"
# Whole days before today, so that every stored request is in the page's 30 days.
DAYS = 29
SENDERS = 4
LOADERS = 10
TEAM_SIZE = 12
RUNS = 5
SETUP = batch.Setup({"claude-code": "fine", "codex": "fine"}, send_project=True)
INGEST_TARGET, PAGE_TARGET_SECONDS, SHARE_TARGET = 5_000, 1.0, 0.5


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--requests", type=int, default=5_000_000)
    parser.add_argument("--people", type=int, default=300)
    parser.add_argument("--keep", action="store_true", help="keep the database for the next run")
    options = parser.parse_args()
    fleet, today = people(options.people, len(PROJECTS)), clock.now() // clock.DAY * clock.DAY
    with (
        own_database(os.environ["KONTEXT_TEST_POSTGRES"], options.keep) as url,
        tempfile.TemporaryDirectory() as home,
        Collector(Path(home), url) as collector,
    ):
        if not collector.total()["requests"]:
            a_day = batches(fleet, today - DAYS * clock.DAY, -(-options.requests // DAYS))
            ingest(collector, a_day, "into an empty ledger")
            repeat_the_day(url)
        form_teams(url, fleet)
        describe(url)
        yesterday = today - clock.DAY
        backlog, at_work = (fleet[:100], yesterday, 50_000), (fleet, yesterday, 1_500, 3)
        rate, share = ingest_twice(collector, *backlog, title="into the full ledger")
        _, small_share = ingest_twice(collector, *at_work, title="in batches of 3")
        share = min(share, small_share)
        slowest = max(time_view(collector, path) for path in views(collector))
    print(f"Ingest: {rate:,.0f} a second, against a target of {INGEST_TARGET:,}.")
    print(f"Slowest view: {slowest:.2f} s, against a target of {PAGE_TARGET_SECONDS} s.")
    print(f"Ingest under page loads: {share:.0%} of its rate, against {SHARE_TARGET:.0%}.")
    return rate < INGEST_TARGET or slowest >= PAGE_TARGET_SECONDS or share < SHARE_TARGET


@contextmanager
def own_database(server, keep):
    with psycopg.connect(server, autocommit=True) as admin:
        if not admin.execute("SELECT 1 FROM pg_database WHERE datname = %s", [DATABASE]).rowcount:
            admin.execute(f"CREATE DATABASE {DATABASE}")
        try:
            query = urlencode(dict(parse_qsl(urlsplit(server).query)) | {"dbname": DATABASE})
            yield f"{server.partition('?')[0]}?{query}"
        finally:
            if not keep:
                admin.execute(f"DROP DATABASE {DATABASE} WITH (FORCE)")


def batches(fleet, midnight, total, records=BATCH_RECORDS):
    """One day's requests, as endpoints send them. They are new to the ledger on every run."""
    run, appetite = os.urandom(2).hex(), sum(person.appetite for person in fleet)
    bodies = []
    for person in fleet:
        day = person.day(midnight, int(total * person.appetite / appetite) + 1)
        renamed = (replace(r, id=r.id + run, session_id=r.session_id[:-4] + run) for r in day)
        requests = list(detailed(renamed))
        hooks, stream = {"claude-code": midnight}, os.urandom(16).hex()
        sender = batch.Sender(person.name, "laptop", __version__, hooks, setup=SETUP)
        for start in range(0, len(requests), records):
            some = [to_record(r, OPTIONAL_FIELDS) for r in requests[start : start + records]]
            span = batch.Span(stream, start, start + len(some))
            sent = batch.Batch(batch.VERSION, replace(sender, span=span), some)
            bodies.append(gzip.compress(msgspec.json.encode(sent), 3))
    return bodies


def ingest(collector, bodies, title):
    headers = {"authorization": f"Bearer {collector.ingest_token}", "content-encoding": "gzip"}
    before = collector.total()["requests"]
    with (
        httpx.Client(headers=headers, trust_env=False, timeout=120) as client,
        ThreadPoolExecutor(SENDERS) as senders,
    ):
        started = time.perf_counter()
        replies = senders.map(lambda b: client.post(collector.url + batch.PATH, content=b), bodies)
        accepted = sum(reply.raise_for_status().json()["accepted"] for reply in replies)
        rate = accepted / (time.perf_counter() - started)
    assert collector.total()["requests"] == before + accepted
    print(f"{rate:8,.0f} requests a second {title} ({accepted:,} in {len(bodies):,} batches)")
    return rate


def ingest_twice(collector, *sent, title):
    """The rate alone, and the share of it that is left while people load the page."""
    alone, bodies = ingest(collector, batches(*sent), title), batches(*sent)
    with page_loaders(collector):
        return alone, ingest(collector, bodies, f"{title}, with {LOADERS} page loaders") / alone


@contextmanager
def page_loaders(collector):
    """Each asks for one of the heaviest views again as soon as it has it."""
    headers, done = {"authorization": f"Bearer {collector.read_token}"}, threading.Event()

    def load(path):
        seconds = []
        while not done.is_set():
            started = time.perf_counter()
            client.get(collector.url + path).raise_for_status()
            seconds.append(time.perf_counter() - started)
        return seconds

    with (
        httpx.Client(headers=headers, trust_env=False, timeout=300) as client,
        ThreadPoolExecutor(LOADERS) as loaders,
    ):
        paths = ("/", "/?stack=person", "/why")
        loads = loaders.map(load, (paths[n % len(paths)] for n in range(LOADERS)))
        try:
            yield
        finally:
            done.set()
        seconds = [one for some in loads for one in some]
    print(f"{statistics.median(seconds):8.2f} s for a page meanwhile ({len(seconds)} loads)")


def form_teams(url, fleet):
    """Each with a budget, which the overview then checks."""
    members = [teams.Member(p.name, f"team-{n // TEAM_SIZE}") for n, p in enumerate(fleet)]
    with open_ledger(url) as db:
        teams.replace_all(db, members, "benchmark")
        for team in {member.team for member in members}:
            budgets.save(db, Budget("month", 20_000 * PICO, "team", team), "UTC", "benchmark")


def repeat_the_day(url):
    """Copy the one day to each of the others inside the server, with new ids and sessions."""
    with open_ledger(url) as db:
        with transaction(db):
            db.query("SET LOCAL work_mem = '256MB'; SET LOCAL maintenance_work_mem = '512MB'")
            summaries.drop(db)
            last = LAST_REVISION.get(db)
            LAST_REVISION.set(db, last * DAYS)
            for table in ("requests", "totals", "charges"):
                copy_rows(db, table, last)
            summaries.build(db)
        db.query("VACUUM ANALYZE")
        db.query("CHECKPOINT")


def copy_rows(db, table, revisions):
    columns = db.query(
        "SELECT attname FROM pg_attribute WHERE attrelid = CAST(? AS regclass) AND attnum > 0"
        " ORDER BY attnum",
        [table],
    )
    constraints = db.query(
        "SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint"
        " WHERE conrelid = CAST(? AS regclass) AND contype IN ('p', 'u')",
        [table],
    )
    for name, _ in constraints:  # an index is built far faster than it is grown
        db.query(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
    db.query(f"CREATE TEMPORARY TABLE one_day AS SELECT * FROM {table}")
    for day in range(1, DAYS):
        changed = {
            "revision": f"revision + {day * revisions}",
            "id": f"id || '{day:02}'",
            "session": f"'{day:02}' || substr(session, 3)",
            "timestamp": f"timestamp + {day * clock.DAY}",
            "quarter": f"quarter + {day * clock.DAY // QUARTER_HOUR}",
        }
        cells = ", ".join(changed.get(name, name) for (name,) in columns)
        db.query(f"INSERT INTO {table} SELECT {cells} FROM one_day")
    db.query("DROP TABLE one_day")
    for name, definition in constraints:
        db.query(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}")


def describe(url):
    with open_ledger(url) as db:
        [(requests, persons, projects, sessions)] = db.query(
            "SELECT SUM(requests), COUNT(DISTINCT person), COUNT(DISTINCT project),"
            " COUNT(DISTINCT session) FROM totals"
        )
        size = db.value("SELECT pg_database_size(current_database())")
    print(
        f"Stored: {requests:,} requests of {persons} people, {projects} projects and"
        f" {sessions:,} sessions, in {size / 10**9:.1f} GB"
    )


def views(collector):
    """Each view of 30 days: whole, in another time zone, and under heavy and rare filters."""
    # No request is in the part of a day that starts the 30 days, so one range starts at 14:00.
    midday = clock.now() // clock.DAY * clock.DAY - DAYS * clock.DAY + 14 * clock.HOUR
    filters = ["", "tz=America/Los_Angeles", urlencode({"since": clock.iso(midday)})]
    for key in ("person", "team", "project", "model", "agent", "session"):
        filters.append(f"{key}={groups(collector, key)[0][key]}")
    rare = [g for g in groups(collector, "person,subagent_type") if g["subagent_type"]][-1]
    filters.append(f"person={rare['person']}&subagent_type={rare['subagent_type']}")
    older = re.search(r'rel="next" href="\.(.*?)"', collector.get("/requests").text)[1]
    paths = [
        f"/{view}?{query}" for view in ("", "why", "sessions", "requests") for query in filters
    ]
    return [
        *paths,
        *(f"/?stack={key}&{query}" for key in ("person", "team") for query in ("", filters[2])),
        html.unescape(older),
        "/fleet",
        "/budgets",
        "/metrics",
    ]


def groups(collector, keys):
    return collector.get("/v1/report", by=keys).json()["groups"]


def time_view(collector, path):
    headers, seconds = {"authorization": f"Bearer {collector.read_token}"}, []
    with httpx.Client(headers=headers, trust_env=False, timeout=120) as client:
        for _ in range(RUNS):
            started = time.perf_counter()
            page = client.get(collector.url + path).raise_for_status().text
            seconds.append(time.perf_counter() - started)
    assert "No requests to show" not in page
    median = statistics.median(seconds)
    print(f"{median:8.2f} s, at worst {max(seconds):.2f} s  {path}")
    return median


if __name__ == "__main__":
    sys.exit(main())
