"""A request as it is sent. Only what is named here can leave a laptop."""

from collections.abc import Collection
from operator import attrgetter
from typing import Annotated, Literal

from msgspec import Meta, Struct, ValidationError
from msgspec.structs import replace

from kontext_agent import usage
from kontext_agent.batch.attribution import Attribution, from_attribution, to_attribution
from kontext_agent.batch.breakdown import Breakdown, from_wire, to_wire
from kontext_agent.batch.name import Name
from kontext_agent.names import are_safe
from kontext_agent.usage import MAX_LINKS, MAX_NAME_BYTES, Count, Request, Timestamp, unite

# A collector of the first release rejects a record that has any of these.
# "details" is no field: it lets `attribution` name skills and programs.
NEWER_FIELDS = (
    "branch", "effort", "payer", "web_searches", "project_rank", "attribution", "details",
)  # fmt: skip
# These are sent only where the caller allows them.
OPTIONAL_FIELDS = ("project", *NEWER_FIELDS)


class Tokens(Struct, frozen=True, gc=False, forbid_unknown_fields=True):
    """Four counts that do not overlap. An unknown count is None, never 0."""

    input: Count | None = None
    cache_read: Count | None = None
    cache_write: Count | None = None
    output: Count | None = None


class Link(Struct, frozen=True, gc=False, array_like=True, forbid_unknown_fields=True):
    """A tool call that a request wrote, or whose result it read."""

    id: Name
    name: Name


Links = Annotated[tuple[Link, ...], Meta(max_length=MAX_LINKS)]


class Record(Struct, frozen=True, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    """One model response, or one observation of it. A name that is not known is empty."""

    id: Annotated[Name, Meta(min_length=1)]
    agent: Name
    kind: Literal["chat", "compaction", "tool"]
    model: Name
    timestamp: Timestamp
    tokens: Tokens
    cache_write_1h: Count | None = None
    provisional: bool = False
    tier: Name = ""
    session_id: Name = ""
    subagent_id: Name = ""
    subagent_type: Name = ""
    project: Name = ""
    copied: bool = False
    calls: Links = ()
    reads: Links = ()
    breakdown: Breakdown | None = None
    branch: Name = ""
    effort: Name = ""
    payer: Literal["", "api", "subscription"] = ""
    web_searches: Count = 0
    project_rank: Literal[0, 1, 2, 3] = 1
    # In place of `breakdown`, for a collector that takes it.
    attribution: Attribution | None = None


# The fields that a request and a record hold in the same form, and those of them that are names.
_NESTED = ("tokens", "calls", "reads", "breakdown", "attribution")
_PLAIN = [f for f in Record.__struct_fields__ if f not in _NESTED]
_NAMES = ["id", *(f for f in _PLAIN if Record.__annotations__[f] is Name)]
_plain_of, _names_of = attrgetter(*_PLAIN), attrgetter(*_NAMES)


def to_record(request: Request, allowed: Collection[str]) -> Record:
    """`allowed` says which of the `OPTIONAL_FIELDS` to fill in."""
    t, breakdown, attribution = request.tokens, request.breakdown, None
    if breakdown and "attribution" in allowed:
        attribution = to_attribution(breakdown, with_names="details" in allowed)
    return Record(
        **{f: getattr(request, f) for f in _PLAIN if f in allowed or f not in OPTIONAL_FIELDS},
        tokens=Tokens(t.input, t.cache_read, t.cache_write, t.output),
        calls=tuple(Link(link.id, link.name) for link in request.calls),
        reads=tuple(Link(link.id, link.name) for link in request.reads),
        breakdown=to_wire(breakdown) if breakdown and not attribution else None,
        attribution=attribution,
    )


def from_record(record: Record) -> Request:
    """The request in the canonical form that the merge expects. Every name is checked."""
    names = list(_names_of(record))
    for link in record.calls + record.reads:
        names += link.id, link.name
    breakdown = None
    if record.attribution:
        names += record.attribution.names()
        breakdown = from_attribution(record.attribution)
    elif record.breakdown:
        names += record.breakdown.names()
        breakdown = from_wire(record.breakdown)
    if not are_safe(names):
        raise ValidationError(f"Names must be printable and at most {MAX_NAME_BYTES} bytes")
    if record.subagent_id and not record.subagent_type:  # as the first release sends it
        record = replace(record, subagent_type=usage.UNKNOWN_SUBAGENT)
    t = record.tokens
    return Request(
        **dict(zip(_PLAIN, _plain_of(record), strict=True)),
        tokens=usage.Tokens(t.input, t.cache_read, t.cache_write, t.output),
        calls=unite(tuple([usage.Link(link.id, link.name) for link in record.calls])),
        reads=unite(tuple([usage.Link(link.id, link.name) for link in record.reads])),
        breakdown=breakdown,
    )
