"""Telling apart responses to which a gateway gave the same id.

The first one to be stored keeps the id. Each other is known by the id and its own time, which a
copy of it has too.
"""

from kontext_agent.names import safe_name
from kontext_agent.usage import Link, Request

# A shorter id is a gateway's, and may be the same for every response, so readers derive another.
TRUSTED_ID_LENGTH = 16


def timed_id(given_id: str, time: int) -> str:
    return safe_name(f"{given_id}@{time}")


def given_id(request: Request) -> str:
    return request.id.removesuffix(f"@{request.timestamp}") if "@" in request.id else request.id


def are_distinct(a: Request, b: Request) -> bool:
    """Whether two observations with one id cannot be of one response."""
    if len(a.id) < TRUSTED_ID_LENGTH or a.id.startswith("derived_"):
        return False  # no gateway chose it
    same_call = _overlap(a.calls, b.calls)
    two_times = a.timestamp != b.timestamp and bool(a.timestamp and b.timestamp)
    two_sessions = a.session_id != b.session_id and bool(a.session_id and b.session_id)
    if _prompts_differ(a, b):
        if same_call:  # behind a gateway, a stream can begin with other counts than it ends with
            return two_times and not (a.provisional or b.provisional)
        return two_times or two_sessions
    if same_call:
        return False
    two_readings = bool(a.reads and b.reads) and not _overlap(a.reads, b.reads)
    if not two_sessions:  # each line of one response has its own time and its own call
        return two_times and two_readings and a.session_id == b.session_id and a.tokens != b.tokens
    if a.calls and b.calls:
        return True
    if a.reads and b.reads:
        return two_readings
    return two_times and a.complete and b.complete and a.tokens != b.tokens


def _prompts_differ(a: Request, b: Request) -> bool:
    if None in (a.prompt, b.prompt) or a.prompt == b.prompt:
        return False
    x, y = a.tokens, b.tokens
    # The merge fills in a cache write that one of them lacks, and that makes no other response.
    lacks_write = None in (x.cache_write, y.cache_write)
    return not (lacks_write and (x.input, x.cache_read) == (y.input, y.cache_read))


def _overlap(some: tuple[Link, ...], others: tuple[Link, ...]) -> bool:
    return not {link.id for link in some}.isdisjoint(link.id for link in others)
