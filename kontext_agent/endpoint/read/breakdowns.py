"""Giving requests their breakdowns, by reading transcripts again with the token counter.

The counter takes 80 MB that a process never gives back, so the daemon runs this module as a
short-lived child. It only goes as far as the reader has gone, and so never delays a cost.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from kontext_agent import system, tokens
from kontext_agent.agents.registry import source_of
from kontext_agent.endpoint.memory import no_cycle_collection
from kontext_agent.endpoint.read import workers
from kontext_agent.figures import plural
from kontext_agent.folders import Folders
from kontext_agent.ledger.db.database import Database
from kontext_agent.ledger.query import session_labels, why
from kontext_agent.ledger.query.selection import Selection
from kontext_agent.ledger.schema import open_ledger, transaction
from kontext_agent.ledger.tables import transcripts, weighing
from kontext_agent.sources.source import MISSING, Transcript

BUNDLE_BYTES = 16 * 2**20


class _Outcome(NamedTuple):
    size: int
    learned: set[weighing.Learned]
    postponed: list[Transcript]


def weigh_outstanding(
    folders: Folders,
    cores: int = 1,
    progress: Callable[[int, int], None] = lambda done, total: None,
    selection: Selection | None = None,
) -> None:
    """All that is not weighed yet, or only the sessions of a selection. Failures are retried."""
    if not folders.ledger.exists():
        return
    with open_ledger(folders.ledger) as db:
        outstanding = _outstanding(db, selection)
        # What was missing before and still is needs no worker.
        outstanding = [t for t in outstanding if not _is_still_missing(db, t)]
    if outstanding and system.worker_start_method() == "fork":
        tokens.default()  # loaded once, for the workers of both rounds
    # Ratios are only stored between the rounds, so that no result depends on the workers' order.
    postponed = _weigh_round(folders, outstanding, cores, progress, may_postpone=True)
    _weigh_round(folders, postponed, cores, lambda done, total: None, may_postpone=False)


def _weigh_round(
    folders: Folders,
    among: list[Transcript],
    cores: int,
    progress: Callable[[int, int], None],
    may_postpone: bool,
) -> list[Transcript]:
    """Returns the transcripts that wait for a ratio from the others."""
    tasks = workers.bundles(among, BUNDLE_BYTES)
    work, outcomes = partial(_weigh_bundle, folders, may_postpone), list[_Outcome]()
    total = sum(task.size for task in tasks)
    for ready in workers.spread(work, tasks, min(cores, len(tasks))):
        outcomes += ready
        progress(sum(outcome.size for outcome in outcomes), total)
    if learned := {ratio for outcome in outcomes for ratio in outcome.learned}:
        with open_ledger(folders.ledger) as db, transaction(db):
            weighing.add_ratios(db, learned)
    return [transcript for outcome in outcomes for transcript in outcome.postponed]


def why_not_weighed(db: Database, selection: Selection) -> list[str]:
    """A sentence for each thing that is wrong with the selection's transcripts."""
    # Weighing has caught up with a reader that must start again, as it must after an upgrade.
    unread = [t for t in transcripts.registered(db) if not (t.signature or t.problem)]
    waiting = [*_outstanding(db, selection), *selected_transcripts(db, unread, selection)]
    problems = Counter({t.id: weighing.problem_of(db, t.id) or "" for t in waiting}.values())
    sentences = []
    for problem, count in problems.most_common():
        some = plural(count, "transcript")
        if problem == MISSING:
            sentences.append(
                f"Not found on disk: {some}. Any that come back are analysed then, and"
                " `kontext-agent import` finds those that moved."
            )
        elif problem:
            sentences.append(f"Could not be analysed, and will be tried again: {some}: {problem}.")
        else:
            sentences.append(f"Not analysed yet: {some}.")
    return sentences


def _outstanding(db: Database, selection: Selection | None) -> list[Transcript]:
    return selected_transcripts(db, transcripts.registered(db, unweighed_only=True), selection)


def selected_transcripts(
    db: Database, among: list[Transcript], selection: Selection | None
) -> list[Transcript]:
    if not (among and selection) or selection in (Selection(), Selection(scope="all")):
        return among
    selected, known = why.transcript_ids(db, selection), weighing.with_threads(db)
    return [
        t
        for t in among
        if t.id in selected or (t.id not in known and _modified(t) * 1000 >= selection.since)
    ]


def _modified(transcript: Transcript) -> float:
    try:
        return source_of(transcript).modified(transcript)
    except OSError:
        return -1


def _is_still_missing(db: Database, transcript: Transcript) -> bool:
    return _modified(transcript) < 0 and weighing.problem_of(db, transcript.id) == MISSING


@no_cycle_collection()
def _weigh_bundle(folders: Folders, may_postpone: bool, bundle: workers.Bundle) -> _Outcome:
    from kontext_agent.endpoint.read.weighing import Weighing

    with open_ledger(folders.ledger) as db:
        work = Weighing(db, may_postpone)
        work.weigh_all(bundle.transcripts)
        session_labels.locate(db, bundle.transcripts)
    return _Outcome(bundle.size, work.learned, work.postponed)


if __name__ == "__main__":
    system.lower_priority()
    weigh_outstanding(Folders.of_user())
