"""From a batch's bytes to the ledger. A bad batch is refused, and a bad record rejected alone."""

import threading
import zlib
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

import msgspec
from msgspec import Raw, Struct

from kontext_agent import batch, clock
from kontext_agent.batch.record import NEWER_FIELDS, Record, from_record
from kontext_agent.collector.reporter import Reporter, reporter_of
from kontext_agent.collector.web import Refused, log
from kontext_agent.ledger.admin import devices
from kontext_agent.ledger.db import entries
from kontext_agent.ledger.db.database import Database
from kontext_agent.ledger.db.facts import LEDGER_ID
from kontext_agent.ledger.errors import LedgerUnavailable
from kontext_agent.ledger.schema import transaction
from kontext_agent.ledger.sums import pending_charges
from kontext_agent.ledger.tables import fleet, streams
from kontext_agent.ledger.tables.access import Grant
from kontext_agent.ledger.write import writes
from kontext_agent.ledger.write.repeats import told_apart
from kontext_agent.names import are_safe, printable
from kontext_agent.pricing.table import PriceTable
from kontext_agent.usage import MAX_NAME_BYTES, Request

_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_ERASED = "An administrator has erased this name, so nothing that is sent under it is kept."
_OF_ANOTHER = (
    "If the requests that are recorded under another person are yours, ask an administrator to run"
    " `kontext-agent collector device move`. Then run `kontext-agent flush --resend`."
)
# It does not name the other device, since an ingest token may not read.
_NAME_CLASH = (
    "Another device reports under the same name, so the two count as one person. If it is not"
    " yours, ask an administrator to run `kontext-agent collector device move`."
)


class Decoded(NamedTuple):
    sender: batch.Sender
    requests: list[Request]
    rejected: list[batch.Rejection]


class _Versioned(Struct):
    version: int


class _Envelope(Struct, forbid_unknown_fields=True):
    version: int
    sender: batch.Sender
    requests: list[Raw]


_decode_record = msgspec.json.Decoder(Record).decode
# Only one thread can compute at a time anyway, and switching between batches wastes the processor.
_computing = threading.Lock()


def decode(body: bytes, encoding: str) -> Decoded:
    text = _unzipped(body, encoding)
    try:
        envelope = _envelope(text)
    except _UNREADABLE as error:
        raise Refused(400, f"The body is not a batch: {_cause(error)}") from None
    if len(envelope.requests) > batch.MAX_RECORDS:
        raise Refused(413, f"A batch may hold at most {batch.MAX_RECORDS} requests.")
    sender = envelope.sender
    agents = [*sender.last_hooks, *(sender.setup.hooks if sender.setup else ())]
    _check_names([sender.person, sender.device, sender.version, *agents])
    decoded = Decoded(sender, [], [])
    with _computing:
        for index, record in enumerate(envelope.requests):
            try:
                decoded.requests.append(from_record(_decode_record(record)))
            except _UNREADABLE as error:
                decoded.rejected.append(batch.Rejection(index, _cause(error)))
    return decoded


def decode_enrolment(body: bytes) -> batch.Enrolment:
    try:
        asked = msgspec.json.decode(body, type=batch.Enrolment)
    except _UNREADABLE as error:
        raise Refused(400, f"The body is not an enrolment: {_cause(error)}") from None
    _check_names([asked.person, asked.device])
    return asked


def store(db: Database, decoded: Decoded, grant: Grant, prices: PriceTable) -> batch.Receipt:
    sender, ids = decoded.sender, [request.id for request in decoded.requests]

    def plan(reporter: Reporter, turn: AbstractContextManager[object]) -> writes.Change:
        reasons = list(map(reporter.reason_to_ignore, decoded.requests))
        kept = [r for r, reason in zip(decoded.requests, reasons, strict=True) if not reason]
        stored = entries.Lookup(db)
        told = told_apart(stored, kept)
        with turn:
            change = writes.merged(
                db, told, prices, reporter.person, reporter.own_token, reporter.device, stored
            )
        change.ignored.update(filter(None, reasons))
        return change

    reporter = reporter_of(db, grant.id, sender)
    if reporter.moved_from:
        devices.finish_move(db, ids, reporter.moved_from, reporter.person)
    # Writers take turns, so the arithmetic is done first. It is rarely out of date by our turn.
    seen = writes.last_revision(db)
    change = plan(reporter, _computing)
    touched = {*ids, *(entry.request.id for entry in change.after)}
    ledger_id = LEDGER_ID.get(db)
    with transaction(db):
        planned_for, reporter = reporter, reporter_of(db, grant.id, sender)
        # Not merely equal: any administrator's change may have deleted requests of the plan.
        if reporter is not planned_for or touched & writes.ids_changed_since(db, seen):
            change = plan(reporter, nullcontext())  # a writer must wait for nobody
        change.write(db, leave_pending=True)
        held = streams.advance(db, sender)
        device = _device_of(reporter, sender, grant)
        if reporter.person:
            fleet.note_heartbeat(db, device)
    try:
        pending_charges.apply_if_due(db, change.revisions)
    except LedgerUnavailable as error:  # the batch is stored, and a later one tries again
        log.warning("Pending charges were not summed, which slows the Why view. %s", error)
    return batch.Receipt(
        ledger_id,
        len(decoded.requests),
        decoded.rejected,
        (*NEWER_FIELDS, "span", "setup"),
        person=reporter.person,
        ignored=dict(change.ignored),
        warning=_warning(db, device, change),
        held=held,
    )


def _envelope(text: bytes) -> _Envelope:
    """A batch of another version is refused as that, whatever its shape."""
    try:
        envelope = msgspec.json.decode(text, type=_Envelope)
    except msgspec.ValidationError:
        _check_version(msgspec.json.decode(text, type=_Versioned).version)
        raise
    _check_version(envelope.version)
    return envelope


def _check_version(version: int) -> None:
    if version != batch.VERSION:
        raise Refused(400, f"This collector takes batches of version {batch.VERSION} only.")


def _device_of(reporter: Reporter, sender: batch.Sender, grant: Grant) -> fleet.Device:
    return fleet.Device(
        reporter.person,
        reporter.device,
        sender.version,
        clock.now(),
        sender.backlog,
        sender.person,
        not reporter.own_token,
        sender.last_hooks,
        sender.setup or None,
        grant.id,
    )


def _warning(db: Database, device: fleet.Device, change: writes.Change) -> str:
    if change.ignored[writes.OTHER_PERSON]:
        return _OF_ANOTHER
    if not device.person:
        return _ERASED
    return _NAME_CLASH if fleet.has_namesake(db, device) else ""


def _check_names(names: Sequence[str]) -> None:
    if not are_safe(names):
        raise Refused(
            400, f"The sender's names must be printable and at most {MAX_NAME_BYTES} bytes."
        )


def _unzipped(body: bytes, encoding: str) -> bytes:
    if encoding in ("", "identity"):
        return body
    if encoding != "gzip":
        raise Refused(415, "The content encoding must be gzip, or none.")
    unzipper = zlib.decompressobj(wbits=31)
    try:
        text = unzipper.decompress(body, batch.MAX_UNZIPPED_BYTES + 1)
    except zlib.error:
        raise Refused(400, "The body is not valid gzip.") from None
    if len(text) > batch.MAX_UNZIPPED_BYTES:
        raise Refused(413, f"A batch may be at most {batch.MAX_UNZIPPED_BYTES} bytes unzipped.")
    if not unzipper.eof or unzipper.unused_data:
        raise Refused(400, "The body is not one whole gzip stream.")
    return text


def _cause(error: Exception) -> str:
    return printable(str(error)[:200]) if isinstance(error, msgspec.DecodeError) else "not JSON"
