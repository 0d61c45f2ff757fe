"""What the daemon does besides following: weighing, and housekeeping."""

import subprocess
import sys
import time
from contextlib import suppress

from kontext_agent import clock
from kontext_agent.endpoint import register
from kontext_agent.endpoint.intake import MISSING
from kontext_agent.folders import Folders
from kontext_agent.ledger import outbox, transcripts
from kontext_agent.ledger.database import Database
from kontext_agent.ledger.schema import transaction
from kontext_agent.settings import Settings

# Loading the counter costs half a second, so work is gathered first and runs are spaced out.
WEIGH_DELAY_SECONDS = 10
WEIGH_SPACING_SECONDS = 120
FORGET_MISSING_DAYS = 30
PRUNE_STEP = 1_000


class Weighing:
    """Runs the weigher as a child whenever there are transcripts that it has not caught up with."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._not_before = 0.0
        self._start_at: float | None = None

    @property
    def busy(self) -> bool:
        return self._child is not None and self._child.poll() is None

    def expect_work(self) -> None:
        if self._start_at is None:
            self._start_at = max(time.monotonic() + WEIGH_DELAY_SECONDS, self._not_before)

    def tend(self, db: Database) -> None:
        if self.busy or self._start_at is None or time.monotonic() < self._start_at:
            return
        self._start_at = None
        if transcripts.any_unweighed(db):
            self._not_before = time.monotonic() + WEIGH_SPACING_SECONDS
            command = [sys.executable, "-P", "-m", "kontext_agent.endpoint.weigher"]
            null = subprocess.DEVNULL  # a traceback could quote a transcript
            self._child = subprocess.Popen(command, stdin=null, stdout=null, stderr=null)

    def stop(self) -> None:
        if self._child:
            self._child.kill()
            self._child.wait()


def tidy_up(db: Database, folders: Folders) -> None:
    """Forget transcripts that are long gone, and the drafts of hooks that were killed."""
    with transaction(db):
        transcripts.forget(db, MISSING, clock.now() - FORGET_MISSING_DAYS * clock.DAY)
        register.rewrite(db, folders)
    for draft in folders.state.glob("note-*.tmp"):
        with suppress(FileNotFoundError):
            if time.time() - draft.stat().st_mtime > 3600:
                draft.unlink()


def prune_step(db: Database, settings: Settings) -> bool:
    """Drop some requests that are past retention. Returns whether more may be left."""
    if not settings.retention_days:
        return False
    # Age is counted from the newest request too, so that a clock that leaps ahead drops nothing.
    newest = db.value("SELECT MAX(timestamp) FROM requests") or 0
    before = min(clock.now(), newest) - settings.retention_days * clock.DAY
    return outbox.prune(db, before, settings.collector, PRUNE_STEP) == PRUNE_STEP
