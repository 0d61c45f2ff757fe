"""From a transcript to the ledger. The daemon and `import` both go through here."""

import os
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from kontext_agent import clock
from kontext_agent.endpoint import discovery, projects, tail
from kontext_agent.ledger import drafts, transcripts, writes
from kontext_agent.ledger.database import Database
from kontext_agent.ledger.drafts import Draft
from kontext_agent.ledger.schema import transaction
from kontext_agent.ledger.transcripts import Transcript
from kontext_agent.pricing.table import PriceTable
from kontext_agent.settings import Settings
from kontext_agent.transcripts.agents import AGENTS
from kontext_agent.transcripts.reader import Reader
from kontext_agent.usage import Request

MISSING = "missing"


class Reading(Struct):
    """One step through one transcript, not yet committed."""

    transcript: Transcript
    draft: Draft = field(default_factory=Draft)
    cursor: bytes = b""
    signature: str = ""  # empty while there is more to read
    bytes_read: int = 0
    restarted: bool = False
    problem: str = ""

    @property
    def finished(self) -> bool:
        return bool(self.signature or self.problem)


def has_changed(transcript: Transcript) -> bool:
    """Whether a read could find anything new. It costs one `stat` at most."""
    if not (transcript.signature or transcript.problem):
        return True
    try:
        return tail.signature(os.stat(transcript.path)) != transcript.signature
    except (FileNotFoundError, NotADirectoryError):
        return transcript.problem != MISSING
    except OSError:
        return True


class Intake:
    def __init__(self, db: Database, settings: Settings, prices: PriceTable) -> None:
        self.db, self._settings, self._prices = db, settings, prices

    def read(self, transcript: Transcript, budget: int, start: bytes | None = None) -> Reading:
        """Go on from a cursor, by default the committed one.

        Whatever is wrong with this file comes back as a problem, and stalls no other.
        """
        if start is None:
            start = transcripts.cursors(self.db, transcript.path)[0]
        cursor = tail.Cursor.load(start)
        try:
            step = tail.advance(transcript.path, cursor, partial(_reader, transcript), budget)
            reader = step.consumer
            if entry := self._excluded_by(cursor.excluded_by, reader.state.cwd, transcript.path):
                # No more is kept, since a reader's state holds the names of tools and models.
                verdict = tail.Cursor(excluded_by=entry).save()
                return Reading(transcript, cursor=verdict, signature=step.signature, restarted=True)
            requests = self._placed(list(reader.requests.values()), transcript)
            draft = Draft.of(requests, self._prices, self._settings.person)
        except (FileNotFoundError, NotADirectoryError):
            return Reading(transcript, problem=MISSING)
        except OSError as error:
            return Reading(transcript, problem=(error.strerror or str(error)).lower())
        except Exception as error:  # only its type: the message could quote the transcript
            return Reading(transcript, problem=f"reader fault ({type(error).__name__})")
        if reader.damage:
            step.cursor.damage = dict(reader.damage + Counter(step.cursor.damage))
        signature = step.signature if step.finished else ""
        saved = step.cursor.save()
        return Reading(transcript, draft, saved, signature, step.bytes_read, step.restarted)

    def commit(self, readings: Sequence[Reading]) -> int:
        """Cursors, states and requests go in together. Returns how many requests changed."""
        db, person = self.db, self._settings.person
        # A problem is news if it differs from the stored one, which any good reading clears.
        cleared = {r.transcript.path for r in readings if not r.problem}
        news = [
            r for r in readings if r.transcript.path in cleared or r.problem != r.transcript.problem
        ]
        if not news:
            return 0
        with transaction(db):
            writes.adopt_person(db, person)
            changed = drafts.write(db, [reading.draft for reading in news], self._prices, person)
            for reading in news:
                path = reading.transcript.path
                if reading.problem:
                    transcripts.note_problem(db, path, reading.problem)
                else:
                    transcripts.save_reading(
                        db, path, reading.signature, reading.cursor, reading.restarted
                    )
        for reading in news:
            reading.transcript.signature = reading.signature
            reading.transcript.problem = reading.problem
        return changed

    def follow_move(self, transcript: Transcript) -> Transcript | None:
        """Look for a missing transcript, and register it at its new path."""
        path = discovery.relocate(transcript)
        if path is None or path == transcript.path:
            return None
        with transaction(self.db):
            transcripts.move(self.db, transcript.path, path)
        return Transcript(path, transcript.agent, transcript.subagent_type)

    def _excluded_by(self, *folders: str) -> str:
        entries = (projects.excluded_by(folder, self._settings.exclude) for folder in folders)
        return next(filter(None, entries), "")

    def _placed(self, requests: list[Request], transcript: Transcript) -> list[Request]:
        """Leave out what is too early, and name a subagent that its own lines do not."""
        if since := self._settings.since:
            start = clock.milliseconds(datetime(since.year, since.month, since.day))
            requests = [r for r in requests if r.timestamp >= start]
        unnamed = [r for r in requests if r.subagent_id and not r.subagent_type]
        if not (unnamed and (label := discovery.subagent_type(transcript))):
            return requests
        return [
            replace(r, subagent_type=r.subagent_type or label) if r.subagent_id else r
            for r in requests
        ]


def _reader(transcript: Transcript, saved: bytes) -> Reader[Any, Any]:
    reader = AGENTS[transcript.agent].reader(saved)
    reader.name_project = projects.project_name
    return reader
