"""The few fields of a Claude Code line that are decoded. The rest is skipped unread.

Counts are `Any` so that an absurd one becomes unknown, and does not cost the whole line.
"""

from typing import Any

from msgspec import Struct


class Durations(Struct, gc=False):
    ephemeral_5m_input_tokens: Any = 0
    ephemeral_1h_input_tokens: Any = 0


class Counts(Struct, gc=False):
    input_tokens: Any = None
    cache_read_input_tokens: Any = None
    cache_creation_input_tokens: Any = None
    output_tokens: Any = None
    cache_creation: Durations | None = None


class Iteration(Counts, gc=False):
    type: str | None = None
    model: str | None = None


class Usage(Counts, gc=False):
    iterations: list[Iteration] | None = None
    speed: str | None = None
    service_tier: str | None = None
    inference_geo: str | None = None


class Block(Struct, gc=False):
    type: str = ""
    id: str | None = None
    name: str | None = None
    tool_use_id: str | None = None


class Message(Struct, gc=False):
    id: str | None = None
    model: str | None = None
    content: list[Block] | str | None = None
    stop_reason: str | None = None
    usage: Usage | None = None


class Segment(Struct, gc=False, rename="camel"):
    tail_uuid: str | None = None


class Compaction(Struct, gc=False, rename="camel"):
    preserved_segment: Segment | None = None


class Line(Struct, gc=False, rename="camel"):
    parent_uuid: str | None = None
    is_sidechain: bool | None = None
    # Kinds of line that are not read may use this key for something else.
    message: Message | str | float | None = None
    request_id: str | None = None
    request_ref: str | None = None
    type: str = ""
    uuid: str | None = None
    timestamp: Any = None
    cwd: Any = None
    session_id: str | None = None
    request_session_id: str | None = None
    forked_from: Any = None
    agent_id: str | None = None
    attribution_agent: str | None = None
    compact_metadata: Compaction | None = None
