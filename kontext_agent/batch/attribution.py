"""A breakdown with its details, as it is sent. A hashed label is never among them."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import astuple

from kontext_agent import breakdown as stored
from kontext_agent.batch.name import Name
from kontext_agent.breakdown import HASHED, MAX_PARTS, SKILL, PartKind, RebuildCause
from kontext_agent.usage import MAX_COUNT, MAX_LINKS, Count

MAX_DETAILS = 32

Sizes = Annotated[dict[Name, Count], Meta(max_length=MAX_PARTS)]


class Closed(Struct, frozen=True, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Detail(Closed, frozen=True, array_like=True):
    """Some of a part's tokens: read from the cache, or not."""

    name: Name
    cached: Count
    uncached: Count = 0


class DetailedPart(Closed, frozen=True, array_like=True):
    """One source's tokens in a prompt: read from the cache, sent again, or new."""

    source: PartKind
    name: Name
    cached: Count
    resent: Count = 0
    new: Count = 0
    details: Annotated[tuple[Detail, ...], Meta(max_length=MAX_DETAILS)] = ()


class Step(Closed, frozen=True, array_like=True):
    """How a prompt came from the one before it."""

    follows: Name
    pause: Count
    preamble: Count
    new: Count
    results: Annotated[tuple[Count, ...], Meta(max_length=MAX_LINKS)] = ()
    restarted: bool = False


class Attribution(Closed, frozen=True):
    """What filled a request's prompt and its response, as inferred with the named counter."""

    counter: Name
    parts: Annotated[tuple[DetailedPart, ...], Meta(max_length=MAX_PARTS)]
    step: Step
    rebuild: RebuildCause | None = None
    wrote: Sizes = {}
    rewrote: Sizes = {}
    skills: Sizes = {}
    blocks: Count = 0
    doubt: Count = 0

    def names(self) -> list[str]:
        names = [self.counter, self.step.follows, *self.wrote, *self.rewrote, *self.skills]
        for part in self.parts:
            names.append(part.name)
            if part.details:
                names += [detail.name for detail in part.details]
        return names


def to_attribution(breakdown: stored.Breakdown, with_names: bool) -> Attribution | None:
    """None for format 1. Without names, it says only that some skill was used."""
    if (s := breakdown.step) is None:
        return None
    parts = (
        DetailedPart(p.source, p.name, p.cached, p.resent, p.new, _details(p, with_names))
        for p in breakdown.parts
    )
    skills = dict(list(breakdown.skills.items())[-MAX_PARTS:])
    if not with_names:
        skills = {SKILL: 0} if 0 in skills.values() else {}
    pause, results = min(s.pause, MAX_COUNT), s.results[:MAX_LINKS]
    return Attribution(
        breakdown.counter,
        tuple(parts),
        Step(s.follows, pause, s.preamble, s.new, results, s.restarted),
        breakdown.rebuild,
        breakdown.wrote,
        breakdown.rewrote,
        skills,
        breakdown.blocks,
        breakdown.doubt,
    )


def _details(part: stored.Part, with_names: bool) -> tuple[Detail, ...]:
    details = []
    for d in part.details:
        if d.name.startswith(SKILL):
            details.append(Detail(d.name if with_names else SKILL, d.cached, d.uncached))
        elif d.name[:1] != HASHED and (with_names or part.source not in stored.RESULT_KINDS):
            details.append(Detail(d.name, d.cached, d.uncached))
    return tuple(details)


def _stored_details(part: DetailedPart) -> tuple[stored.Detail, ...]:
    """None if they exceed the part. A plain loop, since a collector runs it for every part."""
    details, cached, uncached = [], 0, 0
    for d in part.details:
        if d.name and d.name[0] != HASHED:  # one with no name would count as a source
            details.append(stored.Detail(d.name, d.cached, d.uncached))
            cached += d.cached
            uncached += d.uncached
    return tuple(details) if cached <= part.cached and uncached <= part.resent + part.new else ()


def from_attribution(a: Attribution) -> stored.Breakdown:
    parts = []
    for p in a.parts:
        details = _stored_details(p) if p.details else ()
        parts.append(stored.Part(p.source, p.name, p.cached, p.resent, p.new, details))
    step = stored.Step(*astuple(a.step))
    return stored.Breakdown(
        a.counter, tuple(parts), a.rebuild, step, a.wrote, a.rewrote, a.skills, a.blocks, a.doubt
    )
