"""Keeping up with the registered transcripts.

A sweep alone is enough to be right. Hooks and file events only say where to look first.
"""

import os
import time
from collections.abc import Iterable

from kontext_agent.endpoint import register, spool, timers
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
# Looking for a missing transcript costs a walk of the agent's folders, so it is done less and less.
FIRST_SEARCH_SECONDS = 1.0
MAX_SEARCH_SECONDS = 6 * 3600.0
SEARCH_GROWTH = 4


class Follower:
    def __init__(self, folders: Folders, intake: Intake) -> None:
        self._folders, self._intake, self._db = folders, intake, intake.db
        self.followed: dict[str, Transcript] = {}
        self._due: dict[str, None] = {}  # in the order of their turns
        self._active_until: dict[str, float] = {}
        self._searches: dict[str, tuple[float, float]] = {}  # when the last was, and the pause
        self._loaded_at: object = None
        self._load()
        for path in self.followed:
            self._poll_if_recent(path)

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
        hooks = {n.agent: n.written for n in sorted(notes, key=lambda n: n.written) if n.agent}
        with transaction(self._db):
            LAST_HOOKS.set(self._db, LAST_HOOKS.get(self._db) | hooks)
            self._register(named)
        for note in notes:
            spool.discard(note)
        self.notice(transcript.path for transcript in named)
        return named

    def adopt(self, found: Iterable[Transcript]) -> None:
        if new := [transcript for transcript in found if transcript.path not in self.followed]:
            with transaction(self._db):
                self._register(new)
            self._due.update(dict.fromkeys(transcript.path for transcript in new))

    def notice(self, paths: Iterable[str]) -> None:
        """Something may have happened to these. One that is not registered is never read."""
        strangers = set()
        for path in paths:
            if transcript := self.followed.get(path):
                self._active_until[path] = timers.now() + ACTIVE_SECONDS
                self._searches.pop(path, None)
                self._check(transcript)
            else:
                strangers.add(_name(path))
        if strangers:  # perhaps a missing transcript, in a new place
            missing = [path for path, t in self.followed.items() if t.problem == MISSING]
            self.notice([path for path in missing if _name(path) in strangers])

    def sweep_active(self) -> None:
        if transcripts.count(self._db) != len(self.followed):  # as when `import` runs beside us
            self.sweep_all()
        now = timers.now()
        for path, until in list(self._active_until.items()):
            if until > now and path in self.followed:
                self._check(self.followed[path])
            else:
                del self._active_until[path]

    def sweep_all(self) -> None:
        self._load()
        for transcript in list(self.followed.values()):
            self._check(transcript)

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
            path = reading.transcript.path
            self._searches.pop(path, None)
            if not reading.finished:
                self._due[path] = None
            elif reading.problem == MISSING:
                self._search(reading.transcript)
            elif not reading.problem:
                self._poll_if_recent(path)
        return changed

    def _load(self) -> None:
        """Read the list again, unless nobody else can have changed it."""
        version = transcripts.version(self._db)
        if version != self._loaded_at:
            self._loaded_at = version
            self.followed = {t.path: t for t in transcripts.registered(self._db)}
            self._searches = {p: s for p, s in self._searches.items() if p in self.followed}

    def _register(self, named: list[Transcript]) -> None:
        new = []
        for transcript in named:
            known = self.followed.setdefault(transcript.path, transcript)
            if known is transcript or transcript.subagent_type not in ("", known.subagent_type):
                known.subagent_type = transcript.subagent_type
                new.append(transcript)
        register.add(self._db, self._folders, new)

    def _poll_if_recent(self, path: str) -> None:
        try:
            age = time.time() - os.stat(path).st_mtime
        except OSError:
            return
        if age < ACTIVE_SECONDS:
            self._active_until[path] = timers.now() + ACTIVE_SECONDS

    def _check(self, transcript: Transcript) -> None:
        if has_changed(transcript):
            self._due[transcript.path] = None
        elif transcript.problem == MISSING:
            self._search(transcript)

    def _search(self, transcript: Transcript) -> None:
        path, now = transcript.path, timers.now()
        last, pause = self._searches.get(path, (now, 0.0))
        if now - last < pause:
            return
        pause = min(pause * SEARCH_GROWTH or FIRST_SEARCH_SECONDS, MAX_SEARCH_SECONDS)
        self._searches[path] = now, pause
        if moved := self._intake.follow_move(transcript):
            del self.followed[path], self._searches[path]
            self.followed.setdefault(moved.path, moved)
            self._due[moved.path] = None


def _name(path: str) -> str:
    return os.path.basename(path).removesuffix(".zst")
