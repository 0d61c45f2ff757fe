"""Registering many transcripts and reading them to their ends, on every core."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from msgspec import Struct

from kontext_agent.endpoint import discovery, register, tail, workers
from kontext_agent.endpoint.intake import MISSING, Intake, Reading, has_changed
from kontext_agent.folders import Folders
from kontext_agent.ledger import transcripts
from kontext_agent.ledger.database import LedgerCorrupt
from kontext_agent.ledger.schema import open_ledger, transaction
from kontext_agent.ledger.transcripts import Transcript
from kontext_agent.pricing.table import PriceTable
from kontext_agent.settings import Settings, load_settings

# A commit rewrites most of the index of ids, so the ledger is written in few, large steps.
BUNDLE_BYTES = 256 * 2**20
REQUESTS_PER_COMMIT = 24_000
STEP_BYTES = 16 * 2**20

# Called with the bytes done so far and the bytes in all.
Progress = Callable[[int, int], None]


class Imported(Struct):
    found: int = 0
    read: set[str] = set()
    size: int = 0
    requests: int = 0
    problems: dict[str, str] = {}
    set_aside: Path | None = None


def import_transcripts(
    folders: Folders,
    paths: Sequence[Path] = (),
    reread: bool = False,
    progress: Progress = lambda done, total: None,
) -> Imported:
    """Register what is at the paths, or in the agents' folders, and read all that is unread."""
    settings = load_settings(folders)
    found = [t for path in paths for t in discovery.at(path)]
    if not paths:
        found = list(discovery.in_agent_folders())
    try:
        return _import(folders, settings, found, reread, progress)
    except LedgerCorrupt:
        aside = register.set_ledger_aside(folders)
        outcome = _import(folders, settings, found, reread, progress)
        outcome.set_aside = aside
        return outcome


def _import(
    folders: Folders,
    settings: Settings,
    found: list[Transcript],
    reread: bool,
    progress: Progress,
) -> Imported:
    with register.open_own_ledger(folders) as db:
        with transaction(db):
            known = {t.path: t.agent for t in transcripts.registered(db)}
            register.add(db, folders, [t for t in found if known.get(t.path) != t.agent])
            for path in (t.path for t in found if reread):
                cursor = tail.Cursor.load(transcripts.cursors(db, path)[0])
                transcripts.rewind(db, path, cursor.rewound().save())
        unread = [t for t in transcripts.registered(db) if has_changed(t)]

    outcome = Imported(found=len({transcript.path for transcript in found}))
    tasks = workers.bundles(unread, BUNDLE_BYTES)
    total = sum(task.size for task in tasks)
    # One more worker than cores, since one is usually waiting for the disk or for the ledger.
    work = partial(_read_bundle, folders, settings)
    for part in workers.spread(work, tasks, workers.cores() + 1):
        outcome.read |= part.read
        outcome.size += part.size
        outcome.requests += part.requests
        outcome.problems |= part.problems
        progress(outcome.size, total)
    return outcome


def _read_bundle(folders: Folders, settings: Settings, bundle: workers.Bundle) -> Imported:
    outcome = Imported(size=bundle.size)
    readings: list[Reading] = []
    waiting = 0
    with open_ledger(folders.ledger) as db, _no_cycle_collection():
        db.query("PRAGMA cache_size = -24576")
        intake = Intake(db, settings, PriceTable.load(folders.prices))
        with db.snapshot():
            queue = [(t, transcripts.cursors(db, t.path)[0]) for t in bundle.transcripts]
        while queue:
            transcript, cursor = queue.pop()
            readings.append(reading := intake.read(transcript, STEP_BYTES, cursor))
            waiting += reading.draft.size
            if reading.problem == MISSING:
                if moved := intake.follow_move(transcript):
                    queue.append((moved, transcripts.cursors(db, moved.path)[0]))
            elif reading.problem:
                outcome.problems[transcript.path] = reading.problem
            elif reading.finished:
                outcome.read.add(transcript.path)
            else:
                queue.append((transcript, reading.cursor))
            if waiting >= REQUESTS_PER_COMMIT or not queue:
                outcome.requests += intake.commit(readings)
                readings, waiting = [], 0
    return outcome


@contextmanager
def _no_cycle_collection() -> Iterator[None]:
    """Reading makes millions of objects and no cycles, so looking for them is wasted time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
