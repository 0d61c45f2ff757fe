"""One stretch of the daemon's work, with one ledger and one set of settings."""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import PurePath
from typing import TYPE_CHECKING

from kontext_agent.endpoint import chores, discovery, register
from kontext_agent.endpoint.follower import Follower
from kontext_agent.endpoint.health import WATCHING
from kontext_agent.endpoint.intake import MISSING, Intake
from kontext_agent.endpoint.logs import log
from kontext_agent.endpoint.watcher import EVERYTHING, Watcher
from kontext_agent.folders import Folders
from kontext_agent.ledger import outbox
from kontext_agent.ledger.facts import LAST_REVISION
from kontext_agent.ledger.schema import transaction
from kontext_agent.ledger.sqlite import SQLite
from kontext_agent.pricing.table import PriceTable
from kontext_agent.settings import Settings
from kontext_agent.transcripts.agents import AGENTS

if TYPE_CHECKING:
    from kontext_agent.endpoint.courier import Courier

POLL_SECONDS = 1.0
QUIET_POLL_SECONDS = 3.0
SWEEP_SECONDS = 30.0
HOUSEKEEPING_SECONDS = 6 * 3600.0


class Every:
    """A timer on the monotonic clock, which a change of the date does not disturb."""

    def __init__(self, seconds: float, first: float = 0) -> None:
        self._seconds, self._next = seconds, time.monotonic() + first

    def due(self) -> bool:
        if (now := time.monotonic()) < self._next:
            return False
        self._next = now + self._seconds
        return True


class Shift:
    def __init__(
        self, folders: Folders, settings: Settings, wake: Callable[[str], None], stack: ExitStack
    ) -> None:
        self._folders, self._settings, self._wake = folders, settings, wake
        prices = PriceTable.load(folders.prices)
        self._db = stack.enter_context(register.open_own_ledger(folders))
        self._follower = Follower(folders, Intake(self._db, settings, prices))
        self._spool = os.path.realpath(folders.spool)
        self._roots = {self._spool}.union(*map(discovery.roots_of, AGENTS.values()))
        self._watcher = Watcher(self._on_event)
        stack.callback(self._watcher.stop)
        self._weighing = chores.Weighing()
        stack.callback(self._weighing.stop)
        self._courier = self._start_courier(stack)
        self._poll, self._sweep = Every(POLL_SECONDS * 0.9), Every(SWEEP_SECONDS)
        self._housekeeping = Every(HOUSEKEEPING_SECONDS, first=5)
        self._revision, self._pruning, self._watching = -1, False, ""
        self.last_activity = time.monotonic()

    def work(self, paths: set[str]) -> float:
        """One pass, given the paths that events named. Returns how long the daemon may sleep."""
        follower = self._follower
        self._take_notes()
        sweeping, polling = self._sweep.due(), self._poll.due()
        missed_events = (sweeping or polling) and self._keep_watching(retry=sweeping)
        if sweeping or missed_events or EVERYTHING in paths:
            follower.sweep_all()
            if self._settings.discover:
                follower.adopt(discovery.in_agent_folders())
        elif polling:
            follower.sweep_active()
        self._notice(paths)
        if follower.behind and follower.step():
            self.last_activity = time.monotonic()
        self._pass_on_changes(sweeping)
        if follower.behind:
            return 0
        self._do_chores()
        if self._pruning:
            return 0
        quiet = self._watching == "events" and not follower.active
        return QUIET_POLL_SECONDS if quiet else POLL_SECONDS

    def has_nothing_left(self) -> bool:
        collector = self._settings.collector
        unsent = collector and outbox.backlog(
            self._db, outbox.delivery_to(self._db, collector).acknowledged
        )
        return not (unsent or self._follower.behind or self._weighing.busy)

    def _start_courier(self, stack: ExitStack) -> "Courier | None":
        if not self._settings.collector:
            return None
        from kontext_agent.endpoint.courier import Courier  # httpx is large, and often not needed

        courier = Courier(self._folders, self._settings)
        courier.start()
        stack.callback(courier.stop)
        return courier

    def _take_notes(self) -> None:
        for transcript in self._follower.take_notes():
            self.last_activity = time.monotonic()
            # A service does not know the agent's environment, so hooks show where its folders are.
            if root := AGENTS[transcript.agent].root_of(PurePath(transcript.path)):
                self._roots.add(str(root))

    def _on_event(self, path: str) -> None:
        """Runs on the observer's thread."""
        if path == EVERYTHING or path.startswith(self._spool) or ".jsonl" in path:
            self._wake(path)

    def _notice(self, paths: set[str]) -> None:
        follower = self._follower
        follower.notice(paths)
        strangers = {
            os.path.basename(p) for p in paths if ".jsonl" in p and p not in follower.followed
        }
        if strangers:  # perhaps a missing transcript, in a new place
            missing = [path for path, t in follower.followed.items() if t.problem == MISSING]
            follower.notice(path for path in missing if os.path.basename(path) in strangers)

    def _keep_watching(self, retry: bool) -> bool:
        restarted, watching = False, "polling"
        if self._settings.watch:
            restarted = self._watcher.watch(self._roots, retry)
            watching = f"polling ({self._watcher.problem})" if self._watcher.problem else "events"
        if watching != self._watching:
            log.info("watching", by=watching)
            with transaction(self._db):
                WATCHING.set(self._db, watching)
            self._watching = watching
        return restarted

    def _pass_on_changes(self, sweeping: bool) -> None:
        """By the ledger's revision, so that what `import` or the weigher wrote is seen too."""
        revision = LAST_REVISION.get(self._db)
        if revision != self._revision or sweeping:
            self._revision = revision
            self._weighing.expect_work()
            if self._courier:
                self._courier.nudge()

    def _do_chores(self) -> None:
        self._weighing.tend(self._db)
        if self._housekeeping.due():
            if isinstance(self._db, SQLite):
                self._db.check()
            chores.tidy_up(self._db, self._folders)
            self._follower.search_again()
            self._pruning = True
        if self._pruning:
            self._pruning = chores.prune_step(self._db, self._settings)
