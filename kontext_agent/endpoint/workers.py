"""Spreading work on many transcripts over the machine's cores."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from msgspec import Struct

from kontext_agent.errors import KontextError
from kontext_agent.ledger.transcripts import Transcript

# The ledger has one writer at a time, so more than this only queue for it.
MAX_WORKERS = 8
# Opening a transcript and saving its cursor take as long as reading this much.
_OPENING_BYTES = 2**16

Result = TypeVar("Result")


class Bundle(Struct):
    """One worker's task."""

    transcripts: list[Transcript] = []
    size: int = 0


def size_of(transcript: Transcript) -> int:
    try:
        return os.stat(transcript.path).st_size
    except OSError:
        return 0


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(usable or 1, MAX_WORKERS)


def bundles(transcripts: Iterable[Transcript], most_bytes: int) -> list[Bundle]:
    """Bundles that get smaller towards the end, so that the workers finish together."""
    sized = sorted(((size_of(t) + _OPENING_BYTES, t) for t in transcripts), key=lambda p: -p[0])
    left, room = sum(size for size, _ in sized), 0
    least_bytes = max(left // (4 * cores()), most_bytes // 32)  # each bundle costs a commit
    bundled: list[Bundle] = []
    for size, transcript in sized:
        if room <= 0:
            bundled.append(Bundle())
            room = min(most_bytes, max(left // (cores() + 1), least_bytes))
        bundled[-1].transcripts.append(transcript)
        bundled[-1].size += size
        left, room = left - size, room - size
    return bundled


def spread(
    work: Callable[[Bundle], Result], tasks: Sequence[Bundle], workers: int
) -> Iterator[Result]:
    """The results as they come. The caller must have no ledger open and no thread running."""
    if min(len(tasks), workers) < 2:
        yield from map(work, tasks)
        return
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed

    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(min(len(tasks), workers), context, _live_and_die_with_parent)
    try:
        for future in as_completed([pool.submit(work, task) for task in tasks]):
            yield future.result()
    except BrokenExecutor:
        raise KontextError("A worker was killed. Nothing is lost: run the command again.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _live_and_die_with_parent() -> None:
    import multiprocessing

    def wait_for_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait_for_parent, daemon=True).start()
