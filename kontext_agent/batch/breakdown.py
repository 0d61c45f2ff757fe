"""A breakdown as the first release sends and takes it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from kontext_agent import breakdown as stored
from kontext_agent.batch.name import Name
from kontext_agent.usage import Count

MAX_PARTS = 128

Kind = Literal["instructions", "definitions", "user", "output", "tool", "oversized", "remainder"]


class Part(Struct, frozen=True, gc=False, array_like=True, forbid_unknown_fields=True):
    """One source's tokens in a prompt: read from the cache, sent again, or new."""

    source: Kind
    name: Name
    cached: Count
    resent: Count
    new: Count


class Breakdown(Struct, frozen=True, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    """What filled a request's prompt, as inferred with the named counter."""

    counter: Name
    parts: Annotated[tuple[Part, ...], Meta(max_length=MAX_PARTS)]
    rebuild: Literal["idle", "model_switch", "tools_changed", "unknown"] | None = None

    def names(self) -> list[str]:
        return [self.counter, *(part.name for part in self.parts)]


def to_wire(breakdown: stored.Breakdown) -> Breakdown:
    """Newer kinds go back into their sources, and newer causes are unknown."""
    parts = (Part(_kind(p.source), p.name, p.cached, p.resent, p.new) for p in breakdown.parts)
    cause = breakdown.rebuild
    if cause == "system_changed" or cause == "history_changed":
        cause = "unknown"
    return Breakdown(breakdown.counter, tuple(parts), cause)


def _kind(source: stored.PartKind) -> Kind:
    return "tool" if source == "reread" else "output" if source == "rewritten" else source


def from_wire(breakdown: Breakdown) -> stored.Breakdown:
    parts = (stored.Part(p.source, p.name, p.cached, p.resent, p.new) for p in breakdown.parts)
    return stored.Breakdown(breakdown.counter, tuple(parts), breakdown.rebuild)
