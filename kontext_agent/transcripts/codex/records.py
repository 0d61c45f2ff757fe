"""The few fields of a Codex line that are decoded. The rest is skipped unread.

One `Payload` serves every kind of line. A key that means different things on different lines is
`Any`, and so is a count, so that an absurd one does not cost the whole line.
"""

from typing import Any

from msgspec import Struct

from kontext_agent.transcripts.fields import count
from kontext_agent.usage import Tokens

_ABSENT = object()


class Usage(Struct, gc=False):
    input_tokens: Any = None
    cached_input_tokens: Any = None
    cache_write_input_tokens: Any = _ABSENT
    output_tokens: Any = None

    def tokens(self) -> Tokens:
        """Codex's input includes both kinds of cached token, so they are taken out."""
        prompt, read = count(self.input_tokens), count(self.cached_input_tokens)
        written = count(self.cache_write_input_tokens)
        fresh = None
        readable = written is not None or self.cache_write_input_tokens is _ABSENT
        if prompt is not None and read is not None and readable:
            fresh = count(prompt - read - (written or 0))
        return Tokens(fresh, read, written, count(self.output_tokens))

    def reading(self) -> tuple[int, ...]:
        """The figures by which a repeat of the running total is known."""
        figures = (self.input_tokens, self.cached_input_tokens, self.output_tokens)
        return tuple(n if type(n) is int and 0 <= n < 2**63 else -1 for n in figures)


class Info(Struct, gc=False):
    total_token_usage: Usage | None = None
    last_token_usage: Usage | None = None


class ThreadSettings(Struct, gc=False):
    service_tier: str | None = None


class Item(Struct, gc=False):
    type: str | None = None


class Payload(Struct, gc=False):
    type: str | None = None
    id: Any = None
    role: str | None = None
    name: str | None = None
    namespace: str | None = None
    call_id: str | None = None
    thread_id: str | None = None
    turn_id: str | None = None
    session_id: Any = None
    response_id: str | None = None
    model: str | None = None
    usage: Usage | None = None
    info: Info | None = None
    item: Item | None = None
    thread_settings: ThreadSettings | None = None
    compaction_response_id: str | None = None
    cwd: Any = None
    source: Any = None
    parent_thread_id: str | None = None
    forked_from_id: str | None = None


class Metadata(Struct, gc=False):
    compaction_output: Any = None


class Line(Struct, gc=False):
    timestamp: Any = None
    type: str = ""
    payload: Payload | None = None
    metadata: Metadata | None = None


def tool_name(namespace: str | None, name: str) -> str:
    """An MCP tool is named as Claude Code names it, so that both group by server."""
    if namespace and namespace.startswith("mcp__"):
        return f"{namespace.removesuffix('__')}__{name}"
    return name
