"""What each Claude Code line adds to the context."""

from collections.abc import Iterator
from typing import Any, TypedDict

from kontext_agent.agents.contents import (
    CacheMiss,
    Call,
    Chained,
    Cleared,
    Compacted,
    Content,
    Definitions,
    Inherited,
    Loaded,
    ReasoningTokens,
    Result,
    Said,
    SeveralPasses,
    SkillListing,
    Subject,
    SubjectKeys,
    Text,
    Wrote,
    arguments_of,
    dig,
    name_at,
    objects,
    strings,
    subject_of,
    text_of,
)
from kontext_agent.breakdown import MEMORY_FILES, SKILL

Json = dict[str, Any]


class _File(TypedDict, total=False):
    filePath: Any


class _Outcome(TypedDict, total=False):
    """The rest of it repeats the result, and is often most of the line."""

    file: _File | str | None
    interrupted: Any


class _Iteration(TypedDict, total=False):
    type: Any


class _Usage(TypedDict, total=False):
    output_tokens_details: Any
    server_tool_use: Any
    iterations: list[_Iteration] | None


class _Message(TypedDict, total=False):
    model: Any
    id: Any
    content: Any
    usage: _Usage | None
    diagnostics: Any


class Line(TypedDict, total=False):
    """The keys that `contents` reads."""

    type: Any
    subtype: Any
    uuid: Any
    parentUuid: Any
    message: _Message | None
    attachment: Any
    rendered: Any
    shape: Any
    isMeta: Any
    isCompactSummary: Any
    sourceToolUseID: Any
    compactMetadata: Any
    microcompactMetadata: Any
    toolUseResult: _Outcome | str | list[Any] | None


_SUBJECTS: SubjectKeys = {
    "Bash": ("command", "command"),
    "PowerShell": ("command", "command"),
    "Read": ("read", "file_path"),
    "Write": ("write", "file_path"),
    "Skill": ("skill", "skill"),
}
_CACHE_MISSES = {
    "model_changed": CacheMiss("model_switch"),
    "system_changed": CacheMiss("system_changed"),
    "tools_changed": CacheMiss("tools_changed"),
    "messages_changed": CacheMiss("history_changed"),
}
# For an attachment with no `rendered`: where its text is, and the tokens that are wrapped round it.
_ATTACHMENTS: dict[str, tuple[tuple[str, ...], int]] = {
    "skill_listing": (("content",), 18),
    "agent_listing_delta": (("addedLines",), 40),
    "mcp_instructions_delta": (("addedBlocks",), 26),
    "deferred_tools_delta": (("addedLines",), 40),
    "nested_memory": (("content", "content"), 19),
    "edited_text_file": (("snippet",), 80),
    "file": (("content", "file", "content"), 60),
    "invoked_skills": (("skills",), 130),
    "hook_additional_context": (("content",), 19),
    "hook_success": (("content",), 17),
    "dynamic_skill": (("skillNames",), 30),
    "queued_command": (("prompt",), 30),
    "task_reminder": (("content",), 87),
    "todo_reminder": (("content",), 87),
}
_SKILL_START = "Base directory for this skill: "


def contents(line: Json) -> Iterator[Content]:
    uuid, parent = line.get("uuid"), line.get("parentUuid")
    if uuid and type(uuid) is str:
        yield Chained(uuid, parent if type(parent) is str else "")
    match line.get("type"):
        case "assistant" if isinstance(message := line.get("message"), dict):
            if not parent:
                yield Inherited()
            if message.get("model") != "<synthetic>":
                yield from _response(message)
        case "user":
            yield from _user(line)
        case "attachment" if isinstance(attachment := line.get("attachment"), dict):
            yield from _attachment(attachment, line.get("rendered"))
        case "system" if line.get("subtype") == "compact_boundary":
            yield Compacted(_kept(line.get("compactMetadata")))
        case "system" if line.get("subtype") == "microcompact_boundary":
            yield Cleared(strings(dig(line, "microcompactMetadata", "compactedToolIds")))
        case "fork-context-ref":
            yield Inherited()
        case "api-request-shape" if tools := objects(dig(line, "shape", "tools")):
            yield Definitions(
                {name_at(t, "name"): text_of(t) for t in tools if not t.get("defer_loading")},
                {name_at(t, "name"): text_of(t) for t in tools if t.get("defer_loading")},
                text_of(system) if (system := dig(line, "shape", "system")) else None,
            )


def _response(message: Json) -> Iterator[Content]:
    response = name_at(message, "id") or "unnamed"
    for block in objects(message.get("content")):
        match block.get("type"):
            case "thinking" | "redacted_thinking":
                yield Wrote("reasoning", Text(), response)
            case "tool_use" | "server_tool_use" | "mcp_tool_use":
                tool, given = name_at(block, "name"), block.get("input")
                subject = subject_of(_SUBJECTS, tool, given)
                yield Call(name_at(block, "id"), tool, arguments_of(given), subject, response)
            case _:
                yield Wrote("text", text_of(block), response)
    if isinstance(usage := message.get("usage"), dict):
        if type(count := dig(usage, "output_tokens_details", "thinking_tokens")) is int and count:
            yield ReasoningTokens(count)
        if _has_several_passes(usage):
            yield SeveralPasses()
    if miss := _CACHE_MISSES.get(name_at(message.get("diagnostics"), "cache_miss_reason", "type")):
        yield miss


def _has_several_passes(usage: Json) -> bool:
    iterations, tools = usage.get("iterations"), usage.get("server_tool_use")
    if isinstance(iterations, list) and len(iterations) > 2:
        kinds = [entry.get("type") for entry in objects(iterations)]
        if "advisor_message" in kinds and kinds.count("message") > 1:
            return True
    return bool(tools and (dig(tools, "web_search_requests") or dig(tools, "web_fetch_requests")))


def _user(line: Json) -> Iterator[Content]:
    content = dig(line, "message", "content")
    for block in content if isinstance(content, list) else [content]:
        if isinstance(block, dict) and block.get("type") == "tool_result":
            yield from _result(block, line.get("toolUseResult"))
        elif line.get("isCompactSummary"):
            yield Said("summary", text_of(block))
        elif call_id := name_at(line, "sourceToolUseID"):  # a skill's text
            yield Result(call_id, text_of(block))
        elif (text := text_of(block)).words.startswith("<system-reminder>") or line.get("isMeta"):
            yield Said("instructions", text, _skill_named_by(text.words))
        else:
            yield Said("user", text)


def _skill_named_by(words: str) -> str:
    """A skill that the user invoked has no call, and its folder has its name."""
    if not words.startswith(_SKILL_START):
        return ""
    folder = words[:4096].partition("\n")[0].replace("\\", "/").rstrip("/ ")
    return SKILL + folder.rpartition("/")[2] if "/" in folder else ""


def _result(block: Json, outcome: Any) -> Iterator[Content]:
    call_id, content = name_at(block, "tool_use_id"), block.get("content")
    if loaded := [b for b in objects(content) if b.get("type") == "tool_reference"]:
        yield from (Loaded(name_at(reference, "tool_name")) for reference in loaded)
        content = [b for b in content if b not in loaded]  # type: ignore[union-attr]
    if path := name_at(outcome, "file", "filePath"):
        yield Result(call_id, text_of(content), "Read", Subject("read", path))
    else:
        yield Result(
            call_id, text_of(content), "" if dig(outcome, "interrupted") is None else "Bash"
        )


def _attachment(attachment: Json, rendered: Any) -> Iterator[Content]:
    kind = name_at(attachment, "type")
    if rendered:
        text = text_of([text_of(entry.get("content")).words for entry in objects(rendered)])
    elif kind in _ATTACHMENTS:
        path, wrapper = _ATTACHMENTS[kind]
        if not (value := dig(attachment, *path)) and not kind.endswith("_reminder"):
            return
        if kind == "invoked_skills":
            value = [skill.get("content") for skill in objects(value)]
        text = text_of(value)
        text.extra_tokens += wrapper + (text.words.count("\n") if kind == "file" else 0)
    else:
        return
    if kind == "skill_listing":
        yield SkillListing(text, strings(attachment.get("names")))
    elif kind in ("instructions", "nested_memory"):
        yield Said("instructions", text, MEMORY_FILES)
    else:
        yield Said("user" if kind == "queued_command" else "instructions", text)


def _kept(metadata: Any) -> tuple[str, ...]:
    head, tail = (name_at(metadata, "preservedSegment", end) for end in ("headUuid", "tailUuid"))
    return tuple(filter(None, (head, *strings(dig(metadata, "preservedMessages", "uuids")), tail)))
