"""What must hold for any bytes at all. Each target raises if its input breaks a promise."""

import gzip
import json
import os
import tempfile
from functools import cache, partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from kontext_agent import batch, hook
from kontext_agent.agents.registry import AGENTS
from kontext_agent.batch.record import OPTIONAL_FIELDS, to_record
from kontext_agent.collector import ingest
from kontext_agent.endpoint.read import spool
from kontext_agent.ledger.db import entries
from kontext_agent.ledger.schema import open_ledger, transaction
from kontext_agent.ledger.tables import access, transcripts
from kontext_agent.ledger.write import bulk, writes
from kontext_agent.names import is_printable
from kontext_agent.usage import UNKNOWN_SUBAGENT, merge
from tests.support import cases
from tests.support.requests import PRICES, request

CASES = Path(__file__).parents[1] / "cases"
SENDER = batch.Sender("dev", "laptop")


class Undo(Exception):
    pass


def read_transcript(agent, data):
    lines = [line + b"\n" for line in data.split(b"\n")]
    whole = AGENTS[agent].reader(b"")
    whole.read(b"".join(lines))

    state, reads, resumed, damaged = b"", [], {}, False
    for number, line in enumerate(lines, 1):
        reader = AGENTS[agent].reader(state)
        reader.read(line)
        if number < len(lines):
            reader.drop_guesses()  # as the daemon does while a transcript grows
        damaged |= bool(reader.damage)
        state = reader.save()
        reads.append(reader.requests)
        for key, observation in reader.requests.items():
            resumed[key] = merge(resumed.get(key, observation), observation)
    spans_lines = damaged and not whole.damage  # such a record is reported if a cut falls in it
    if not (spans_lines or resumed == whole.requests):
        cut, uncut = _stored(reads), _stored([whole.requests])
        if _given_ids(cut) != cut.keys() or _given_ids(uncut) != uncut.keys():
            # A stated limit: an id repeats, and a mutated line may lack what tells the two apart.
            cut, uncut = _given_ids(cut), _given_ids(uncut)
        assert cut == uncut, "cutting the transcript changed its requests"

    requests = [  # with the type that the daemon gives a subagent whose lines name none
        replace(r, subagent_type=r.subagent_type or UNKNOWN_SUBAGENT) if r.subagent_id else r
        for r in list(whole.requests.values())[: batch.MAX_RECORDS]
    ]
    decoded = ingest.decode(_batch(requests), "")
    assert (decoded.requests, decoded.rejected) == (requests, []), "a collector would not take it"
    _round_trip(requests, lambda db: writes.record(db, requests, PRICES, "dev"))


def take_hook_input(data):
    for agent in AGENTS:
        if (note := hook.note_for(agent, data)) is None:
            continue
        assert len(note) <= spool.MAX_NOTE_BYTES
        allowed = {"agent", "transcript_path", "agent_transcript_path", "agent_id", "agent_type"}
        assert json.loads(note).keys() <= allowed | {"transcript_key"}
        (Path(_spool().name) / "note.json").write_bytes(note)
        (taken,) = spool.read_notes(Path(_spool().name))
        assert taken.agent == agent, "the daemon would throw the whole note away"
        assert all(os.path.isabs(transcript.path) for transcript in taken.transcripts)
        _undone(partial(transcripts.register, transcripts=taken.transcripts))


def decode_batch(data):
    encoding = "gzip" if data.startswith(b"\x1f") else ""
    try:
        decoded = ingest.decode(data, encoding)
    except ingest.Refused as refusal:
        assert 400 <= refusal.status < 500
        assert is_printable(str(refusal))
        return
    assert all(is_printable(rejection.reason) for rejection in decoded.rejected)
    again = ingest.decode(_batch(decoded.requests), "")
    assert (again.requests, again.rejected) == (decoded.requests, [])
    with open_ledger(None) as db:
        grant = access.grant_for(db, access.add_token(db, "ingest"))
        receipt = ingest.store(db, decoded, grant, PRICES)
        msgspec.json.encode(receipt)
        stored = entries.find(db, "")
        ids = [entry.request.id for entry in stored]
        assert _given_ids(ids) == _given_ids(r.id for r in decoded.requests)
        ingest.store(db, decoded, grant, PRICES)
        # No laptop sends an id twice in a batch, and such records may contradict each other.
        if len({r.id for r in decoded.requests}) == len(decoded.requests):
            assert entries.find(db, "") == stored, "a resent batch changed the ledger"


TARGETS = {
    **{agent: partial(read_transcript, agent) for agent in AGENTS},
    "hook": take_hook_input,
    "batch": decode_batch,
}


def seeds(target):
    """Sound inputs for a fuzzer to start from."""
    if target == "hook":
        for file in sorted(CASES.glob("*subagent*/hooks.jsonl")):
            for line in file.read_bytes().splitlines():
                yield json.dumps(json.loads(line)["payload"]).encode()
    elif target == "batch":
        weighed = {"counter": "o200k_base", "parts": [["tool", "Read", 1000, 0, 110]]}
        body = json.loads(_batch([request(), request(provisional=True), request("msg_b", [None])]))
        body["requests"][0]["breakdown"] = weighed
        body["sender"]["last_hooks"] = {"codex": 1}
        yield from (_batch([]), json.dumps(body).encode(), gzip.compress(_batch([request()])))
    else:
        # Only what the reader decodes is kept, so that most mutations land on something it reads.
        decode = AGENTS[target].reader(b"").decoder.decode
        for data in (data for case in cases.CASES if case.agent == target for data in case.lines()):
            lines = [_essentials(decode, line) for line in data.splitlines()]
            yield b"\n".join([line for line in dict.fromkeys(lines) if len(line) < 2_000][:24])


def _essentials(decode, line):
    try:
        return msgspec.json.encode(decode(line))
    except (msgspec.MsgspecError, UnicodeError):
        return line


def _batch(requests):
    return msgspec.json.encode(
        batch.Batch(batch.VERSION, SENDER, [to_record(r, OPTIONAL_FIELDS) for r in requests])
    )


def _given_ids(ids):
    """Without what is added to tell repeats apart."""
    return {request_id.partition("@")[0] for request_id in ids}


def _stored(reads):
    """What the ledger holds after these reads. Only it can tell a repeated id across two."""
    found = {}

    def write(db):
        for requests in filter(None, reads):
            bulk.write(
                db, [bulk.PreparedRows.of([*requests.values()], PRICES, "dev")], PRICES, "dev"
            )
        found.update((entry.request.id, entry.request) for entry in entries.find(db, ""))

    _undone(write)
    return found


def _round_trip(requests, write):
    def write_and_read(db):
        write(db)
        stored = {entry.request.id: entry.request for entry in entries.find(db, "")}
        assert stored == {r.id: r for r in requests}, "the ledger changed a request"

    _undone(write_and_read)


def _undone(write):
    try:
        with transaction(db := _ledger()):
            write(db)
            raise Undo
    except Undo:
        pass


_ledger = cache(partial(open_ledger, None))
_spool = cache(tempfile.TemporaryDirectory)
