"""Keeping up with the registered transcripts.

A sweep alone is enough to be right. Hooks and file events only say where to look first.
"""

import os
import time
from collections.abc import Iterable

from kontext_agent.endpoint import register, spool
from kontext_agent.endpoint.intake import MISSING, Intake, Reading, has_changed
from kontext_agent.folders import Folders
from kontext_agent.ledger import transcripts
from kontext_agent.ledger.facts import LAST_HOOKS
from kontext_agent.ledger.schema import transaction
from kontext_agent.ledger.transcripts import Transcript

# A transcript that a hook named, or that changed, is polled closely for this long.
ACTIVE_SECONDS = 600
# One file's turn is this long, so a huge one cannot stall the others.
STEP_BYTES = 4 * 2**20
STEP_FILES = 200
SEARCH_SECONDS = 3


class Follower:
    def __init__(self, folders: Folders, intake: Intake) -> None:
        self._folders, self._intake, self._db = folders, intake, intake.db
        self.followed: dict[str, Transcript] = {}
        self._due: dict[str, None] = {}
        self._active_until: dict[str, float] = {}
        self._searched_at: dict[str, float] = {}

    @property
    def behind(self) -> bool:
        return bool(self._due)

    @property
    def active(self) -> bool:
        return bool(self._active_until)

    def take_notes(self) -> list[Transcript]:
        """Register what the hooks named, and return it. A note goes only once it is committed."""
        notes = spool.read_notes(self._folders.spool)
        if not notes:
            return []
        named = [transcript for note in notes for transcript in note.transcripts]
        with transaction(self._db):
            last_hooks = LAST_HOOKS.get(self._db)
            for note in sorted(notes, key=lambda note: note.written):
                last_hooks |= {note.agent: note.written} if note.agent else {}
            LAST_HOOKS.set(self._db, last_hooks)
            self._register(named)
        for note in notes:
            spool.discard(note)
        self.notice(transcript.path for transcript in named)
        return named

    def adopt(self, found: Iterable[Transcript]) -> None:
        if new := [transcript for transcript in found if transcript.path not in self.followed]:
            with transaction(self._db):
                self._register(new)
            self.notice(transcript.path for transcript in new)

    def notice(self, paths: Iterable[str]) -> None:
        """Something may have happened to these. Those that are not registered are ignored."""
        until = time.monotonic() + ACTIVE_SECONDS
        for path in paths:
            if transcript := self.followed.get(path):
                self._active_until[path] = until
                self._searched_at.pop(path, None)
                self._check(transcript)

    def sweep_active(self) -> None:
        if transcripts.count(self._db) != len(self.followed):  # as when `import` runs beside us
            self.sweep_all()
        now = time.monotonic()
        for path, until in list(self._active_until.items()):
            if until > now and path in self.followed:
                self._check(self.followed[path])
            else:
                del self._active_until[path]

    def sweep_all(self) -> None:
        self.followed = {t.path: t for t in transcripts.registered(self._db)}
        self._searched_at = {p: at for p, at in self._searched_at.items() if p in self.followed}
        for transcript in list(self.followed.values()):
            self._check(transcript)

    def search_again(self) -> None:
        """Have the next sweep look once more for every missing transcript."""
        self._searched_at.clear()

    def step(self) -> int:
        """Give the transcripts that are due a turn each. Returns how many requests changed."""
        readings: list[Reading] = []
        room = STEP_BYTES
        while self._due and room > 0 and len(readings) < STEP_FILES:
            del self._due[path := next(iter(self._due))]
            if transcript := self.followed.get(path):
                readings.append(self._intake.read(transcript, STEP_BYTES))
                room -= readings[-1].bytes_read
        changed = self._intake.commit(readings)
        for reading in readings:
            transcript = reading.transcript
            if not reading.finished:
                self._due[transcript.path] = None
            elif reading.problem == MISSING:
                self.notice([transcript.path])
            elif not reading.problem and _is_recent(transcript.path):
                self._active_until[transcript.path] = time.monotonic() + ACTIVE_SECONDS
        return changed

    def _register(self, named: list[Transcript]) -> None:
        new = []
        for transcript in named:
            known = self.followed.setdefault(transcript.path, transcript)
            if known is transcript or transcript.subagent_type not in ("", known.subagent_type):
                known.subagent_type = transcript.subagent_type
                new.append(transcript)
        register.add(self._db, self._folders, new)

    def _check(self, transcript: Transcript) -> None:
        if has_changed(transcript):
            self._due[transcript.path] = None
        elif transcript.problem == MISSING:
            self._search(transcript)

    def _search(self, transcript: Transcript) -> None:
        path, now = transcript.path, time.monotonic()
        last = self._searched_at.get(path)
        if last is not None and (path not in self._active_until or now - last < SEARCH_SECONDS):
            return
        self._searched_at[path] = now
        if moved := self._intake.follow_move(transcript):
            del self.followed[path]
            self.followed.setdefault(moved.path, moved)
            self.notice([moved.path])


def _is_recent(path: str) -> bool:
    try:
        return time.time() - os.stat(path).st_mtime < ACTIVE_SECONDS
    except OSError:
        return False
