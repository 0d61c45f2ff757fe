"""A reader sees one transcript, so only the ledger can tell that another used the same id."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from kontext_agent.ledger.db.entries import Lookup
from kontext_agent.names import safe_name
from kontext_agent.repeated_ids import are_distinct, given_id, timed_id
from kontext_agent.usage import Request


def told_apart(stored: Lookup, observations: Sequence[Request]) -> list[Request]:
    """The observations, each under the id of the response that it is of."""
    holders = _requests(stored, map(given_id, observations))
    told = [_by_time(request, holders) for request in observations]
    holders = _requests(stored, (request.id for request in told if "@" in request.id))
    return [_by_prompt(request, holders) if "@" in request.id else request for request in told]


def _by_time(request: Request, holders: dict[str, Request]) -> Request:
    given = given_id(request)
    if request.id == given:
        holder = holders.setdefault(given, request)
        if holder is not request and are_distinct(holder, request):
            return replace(request, id=timed_id(given, request.timestamp))
    elif (first := holders.get(given)) and first.timestamp == request.timestamp:
        # A copy that began with this response was read first, so it has the plain id.
        return request if are_distinct(first, request) else replace(request, id=given)
    return request


def _by_prompt(request: Request, holders: dict[str, Request]) -> Request:
    """Two sessions can each be given the id in the same millisecond."""
    if are_distinct(holders.setdefault(request.id, request), request):
        return replace(request, id=safe_name(f"{request.id}/{request.prompt}"))
    return request


def _requests(stored: Lookup, ids: Iterable[str]) -> dict[str, Request]:
    return {request_id: entry.request for request_id, entry in stored.by_id(list(ids)).items()}
