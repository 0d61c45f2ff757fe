"""Spreading work on many transcripts over the machine's cores."""

import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from msgspec import Struct

from kontext_agent import system
from kontext_agent.agents.registry import source_of
from kontext_agent.endpoint.memory import keep_freed_blocks
from kontext_agent.errors import KontextError
from kontext_agent.sources.source import Cursor, Transcript

# The ledger has one writer at a time, so more than this only wait for it.
MAX_WORKERS = 8
# Enough to keep the workers busy while the caller commits, and few enough to bound its memory.
_TASKS_AHEAD = 32
# Opening a transcript and saving its cursor take as long as reading this much.
_OPENING_BYTES = 2**16

Task = TypeVar("Task")
Result = TypeVar("Result")

# In a worker, what it does with each task.
_work: Callable[[Any], Any]


class Bundle(Struct):
    transcripts: list[Transcript] = []
    size: int = 0


def unread_bytes(transcript: Transcript, cursor: Cursor) -> int:
    try:
        return source_of(transcript).unread_bytes(transcript, cursor)
    except OSError:
        return 0


def cores() -> int:
    return min(system.usable_cores(), MAX_WORKERS)


def bundles(transcripts: Iterable[Transcript], most_bytes: int) -> list[Bundle]:
    """Bundles that get smaller towards the end, so that the workers finish together.

    Large transcripts come first, as one worker must read each. The rest come smallest first, so
    that few are left to save when the reading ends.
    """
    least_bytes, shares = most_bytes // 4, 2 * cores()
    sized = [(unread_bytes(t, Cursor()) + _OPENING_BYTES, t) for t in transcripts]
    sized.sort(key=lambda pair: -pair[0] if pair[0] > least_bytes else pair[0])
    left, room = sum(size for size, _ in sized), 0
    bundled: list[Bundle] = []
    for size, transcript in sized:
        if room <= 0:
            bundled.append(Bundle())
            room = min(most_bytes, max(left // shares, least_bytes))
        bundled[-1].transcripts.append(transcript)
        bundled[-1].size += size
        left, room = left - size, room - size
    return bundled


def spread(
    work: Callable[[Task], Result], tasks: Iterable[Task], workers: int
) -> Iterator[list[Result]]:
    """Each time, all the results that are ready.

    On Linux the workers are forks: if the work opens the ledger, the caller must not have it open.
    On macOS they are spawned, so the work and the tasks must pickle.
    """
    if workers < 2:
        yield from ([work(task)] for task in tasks)
        return
    import multiprocessing
    from concurrent import futures

    context = multiprocessing.get_context(system.worker_start_method())
    pool = futures.ProcessPoolExecutor(workers, context, _become_worker, (work,))
    waiting = iter(tasks)
    try:
        running = {pool.submit(_do, task) for task in islice(waiting, _TASKS_AHEAD)}
        while running:
            done, running = futures.wait(running, return_when=futures.FIRST_COMPLETED)
            running |= {pool.submit(_do, task) for task in islice(waiting, len(done))}
            yield [future.result() for future in done]
    except futures.BrokenExecutor:
        raise KontextError("A worker was killed. Nothing is lost: run the command again.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _become_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    keep_freed_blocks()
    system.lower_priority()  # for the user's programs, and for the caller that all wait for
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _do(task: Any) -> Any:
    return _work(task)


def _die_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
