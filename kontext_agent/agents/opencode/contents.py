"""What each OpenCode message adds to the context. Its system prompt and tools are not stored."""

from collections.abc import Iterator
from typing import Any

from kontext_agent.agents.contents import (
    Call,
    Compacted,
    Content,
    InnerResult,
    NextResponse,
    ReasoningTokens,
    Result,
    Said,
    Subject,
    Text,
    Wrote,
    arguments_of,
    dig,
    name_at,
    objects,
)
from kontext_agent.agents.images import image_tokens
from kontext_agent.breakdown import SKILL

Json = dict[str, Any]

# Version 2 runs MCP tools inside this one.
_SCRIPT = "execute"


def contents(line: Json) -> Iterator[Content]:
    message = line.get("message")
    if not isinstance(message, dict) or line.get("again"):
        return
    parts = objects(line.get("parts") or message.get("content"))
    text = name_at(message, "text")
    match line.get("type"):
        case "assistant" if message.get("summary") is not True:
            yield from _response(message, parts)
        case "assistant" | "compaction" if not message.get("error"):
            yield Compacted()
            yield Said("summary", Text(name_at(message, "summary") or _text(parts).words))
        case "user":
            typed = [part for part in parts if not part.get("synthetic")]
            yield Said("user", _text([message, *typed, *objects(message.get("files"))]))
            if added := [part for part in parts if part.get("synthetic")]:
                yield Said("instructions", _text(added))
        case "shell":
            output = name_at(message, "output", "output") or name_at(message, "output")
            yield Said("user", Text(f"{name_at(message, 'command')}\n{output}"))
        case "skill":
            yield Said("instructions", Text(text), SKILL + name_at(message, "name"))
        case "system" | "synthetic":
            yield Said("instructions", Text(text))


def _response(message: Json, parts: list[Json]) -> Iterator[Content]:
    """In early releases, one message holds all the requests of a turn."""
    steps = [part for part in parts if part.get("type") == "step-finish"]
    counted = iter(steps or [message])
    yield from _start_of(next(counted))
    for part in parts:
        match part.get("type"):
            case "step-finish" if step := next(counted, None):
                yield from _start_of(step)
            case "text":
                yield Wrote("text", Text(name_at(part, "text")))
            case "reasoning":
                yield Wrote("reasoning", Text())
            case "tool":
                yield from _tool(part)


def _start_of(step: Json) -> Iterator[Content]:
    yield NextResponse()
    if type(count := dig(step, "tokens", "reasoning")) is int and count > 0:
        yield ReasoningTokens(count)


def _tool(part: Json) -> Iterator[Content]:
    """The result is in the call's own part."""
    call_id = name_at(part, "callID") or name_at(part, "id")
    tool, state = name_at(part, "tool") or name_at(part, "name"), part.get("state")
    given = dig(state, "input")
    yield Call(
        call_id, tool, arguments_of(given), _subject(tool, given), runs_tools=tool == _SCRIPT
    )
    for inner in objects(dig(state, "metadata", "toolCalls")) if tool == _SCRIPT else ():
        server, _, name = name_at(inner, "tool").rpartition(".")
        yield InnerResult(f"mcp__{server}__{name}" if server else name, Text())
    error = name_at(state, "error") or name_at(state, "error", "message")
    blocks = [*objects(dig(state, "content")), *objects(dig(state, "attachments"))]
    yield Result(call_id, _text([{"text": name_at(state, "output") or error}, *blocks]))


def _subject(tool: str, given: Any) -> Subject | None:
    path = name_at(given, "filePath") or name_at(given, "path")
    match tool:
        case "bash" | "shell" if command := name_at(given, "command"):
            return Subject("command", command)
        case "read" if path:
            return Subject("read", path)
        case "write" if path:
            return Subject("write", path)
        case "skill" if name := name_at(given, "name") or name_at(given, "id"):
            return Subject("skill", name)
    return None


def _text(blocks: list[Json]) -> Text:
    sent = [
        block for block in blocks if not (block.get("ignored") or block.get("type") == "reasoning")
    ]
    media = (b for b in sent if name_at(b, "mime").startswith(("image/", "application/pdf")))
    extra = sum(
        image_tokens({"data": b.get("url") or b.get("uri") or b.get("data")}) for b in media
    )
    return Text("\n".join(filter(None, (name_at(block, "text") for block in sent))), extra)
