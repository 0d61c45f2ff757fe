"""Sending what waits in the outbox: at least once, in bounded batches."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from kontext_agent import __version__, batch
from kontext_agent.endpoint.client import CollectorClient, TooLarge
from kontext_agent.ledger import outbox
from kontext_agent.ledger.database import Database
from kontext_agent.ledger.entries import Entry
from kontext_agent.ledger.facts import LAST_HOOKS
from kontext_agent.names import tidy
from kontext_agent.settings import Settings

BATCH_RECORDS = 500
# Under the collector's limits even if gzip saves nothing.
BATCH_BYTES = 2**20


class Parcel(NamedTuple):
    entries: list[Entry]
    body: bytes


def parcels(db: Database, settings: Settings, from_start: bool = False) -> Iterator[Parcel]:
    """The batches that would be sent now, without sending them."""
    after = 0 if from_start else outbox.delivery_to(db, settings.collector).acknowledged
    backlog = outbox.backlog(db, after)
    while (parcel := pack(db, settings, after, BATCH_RECORDS, backlog)).entries:
        yield parcel
        after, backlog = parcel.entries[-1].revision, backlog - len(parcel.entries)


def pack(db: Database, settings: Settings, after: int, limit: int, backlog: int) -> Parcel:
    entries, last_hooks = outbox.waiting(db, after, limit), LAST_HOOKS.get(db)
    while True:
        left = max(backlog - len(entries), 0)
        person, device = tidy(settings.person), tidy(settings.device)
        requests = [
            e.request if settings.send_project else replace(e.request, project="") for e in entries
        ]
        sender = batch.Sender(person, device, __version__, last_hooks, left)
        body = msgspec.json.encode(batch.Batch(batch.VERSION, sender, requests))
        if len(body) <= BATCH_BYTES or len(entries) < 2:
            return Parcel(entries, body)
        entries = entries[: len(entries) // 2]


class Uploader:
    def __init__(self, db: Database, settings: Settings, client: CollectorClient) -> None:
        self._db, self._settings, self._client = db, settings, client
        self._limit = BATCH_RECORDS

    def drain(self, heartbeat: bool = False) -> Iterator[int]:
        """Send until nothing waits, yielding each batch's number of accepted requests."""
        backlog = 0
        while True:
            start = outbox.delivery_to(self._db, self._settings.collector)
            backlog = backlog if backlog > 0 else outbox.backlog(self._db, start.acknowledged)
            parcel = pack(self._db, self._settings, start.acknowledged, self._limit, backlog)
            if not (parcel.entries or heartbeat):
                self._limit = BATCH_RECORDS
                return
            try:
                receipt = self._client.post(parcel.body, len(parcel.entries))
            except TooLarge:
                if len(parcel.entries) > 1:
                    self._limit = len(parcel.entries) // 2
                    continue
                receipt = self._too_large_alone(start.acknowledged, backlog)
            ids = [entry.request.id for entry in parcel.entries]
            rejected = {
                ids[r.index]: tidy(r.reason) for r in receipt.rejected if 0 <= r.index < len(ids)
            }
            outbox.acknowledge(self._db, start, parcel.entries, receipt.ledger, rejected)
            backlog, heartbeat = backlog - len(ids), False
            yield receipt.accepted

    def _too_large_alone(self, after: int, backlog: int) -> batch.Receipt:
        """Blame the request only if an empty batch gets through: a proxy may refuse everything."""
        receipt = self._client.post(pack(self._db, self._settings, after, 0, backlog).body, 0)
        return replace(receipt, rejected=[batch.Rejection(0, "too large for the collector")])
