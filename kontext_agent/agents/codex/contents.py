"""What each Codex line adds to the context."""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TypedDict
from urllib.parse import unquote

import msgspec

from kontext_agent.agents.codex.records import tool_name
from kontext_agent.agents.contents import (
    Call,
    Compacted,
    Content,
    Definitions,
    Inherited,
    InnerResult,
    Loaded,
    ReasoningTokens,
    Result,
    Said,
    SkillListing,
    Subject,
    Text,
    Wrote,
    arguments_of,
    dig,
    name_at,
    objects,
    strings,
    text_of,
)
from kontext_agent.agents.images import USUAL_TOKENS
from kontext_agent.breakdown import MEMORY_FILES, SKILL

Json = dict[str, Any]


class _Payload(TypedDict, total=False):
    """What it leaves out, such as encrypted reasoning and repeated output, is most of a rollout."""

    type: Any
    id: Any
    call_id: Any
    role: Any
    content: Any
    name: Any
    namespace: Any
    arguments: Any
    input: Any
    action: Any
    output: Any
    tools: Any
    item: Any
    usage: Any
    info: Any
    message: Any
    replacement_history: Any
    forked_from_id: Any
    history_base: Any


class Line(TypedDict, total=False):
    """The keys that `contents` reads."""

    type: Any
    payload: _Payload | None


_SHELLS = ("exec_command", "shell", "shell_command", "local_shell", "container.exec")
_SCRIPTS = ("exec", "wait")
# How the texts start that Codex puts in the user's mouth.
_MEMORY = ("<user_instructions>", "# AGENTS.md instructions")
_INJECTED = ("<environment_context>", "<turn_aborted>", "<recommended_plugins>", "<skill>")
_SUMMARY = "Another language model started to solve this problem"
_SKILL_FILE = re.compile(r"<path>[^<\n]*[/\\]([^/\\<\n]+)[/\\]SKILL\.md</path>")
_LISTED_SKILL = re.compile(r"^- ([\w.:-]{1,64}?):? .*SKILL\.md\)?$", re.MULTILINE)
_OUTPUT_HEADER = re.compile(r"(?:[A-Z][^\n]{0,80}\n){1,8}?Output:\n")
_ADDED_FILE = re.compile(r"\*\*\* Add File: ([^\n\\]+)")


def contents(line: Json) -> Iterator[Content]:
    payload = line.get("payload")
    if not isinstance(payload, dict):
        return
    match line.get("type"):
        case "response_item":
            yield from _item(payload)
        case "event_msg" if name_at(payload, "item", "id").startswith("exec-"):
            yield from _inner_result(payload["item"])
        case "event_msg" | "token_usage_record":
            usage = payload.get("usage") or dig(payload, "info", "last_token_usage")
            output = dig(usage, "output_tokens")
            if type(count := dig(usage, "reasoning_output_tokens")) is int and count:
                yield ReasoningTokens(count, output if type(output) is int else None)
        case "compacted":
            yield Compacted()
            summary = name_at(payload, "message")
            for item in objects(payload.get("replacement_history")):
                if summary and (text := text_of(item.get("content"))).words.endswith(summary):
                    yield Said("summary", text)
                else:
                    yield from _item(item)
        case "session_meta" if payload.get("forked_from_id") or payload.get("history_base"):
            yield Inherited(name_at(payload, "forked_from_id") or name_at(payload, "id"))


def command_output(result: str) -> str:
    """Older versions wrap it in JSON, and newer ones put a few lines before it."""
    if result.startswith('{"output":'):
        with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
            return name_at(msgspec.json.decode(result), "output")
    header = _OUTPUT_HEADER.match(result)
    return result[header.end() :] if header else result


def _item(item: Json) -> Iterator[Content]:
    kind = name_at(item, "type")
    if kind == "tool_search_output":
        yield Result(name_at(item, "call_id"), Text())
        yield from (Loaded(name, text) for name, text, _ in _definitions(item.get("tools")))
    elif kind.endswith("_output"):
        output = item.get("output")
        for block in output if output and isinstance(output, list) else [output]:
            yield Result(name_at(item, "call_id"), text_of(block))
    elif kind.endswith("_call"):
        yield _call(item, kind)
    elif kind == "reasoning":
        yield Wrote("reasoning", Text())
    elif kind == "additional_tools":
        tools = list(_definitions(item.get("tools")))
        yield Definitions({name: text for name, text, deferred in tools if not deferred})
    elif kind == "message" and item.get("role") == "assistant":
        yield Wrote("text", text_of(item.get("content")))
    elif kind in ("message", "agent_message"):
        content, by_codex = item.get("content"), item.get("role") in ("developer", "system")
        for block in content if isinstance(content, list) else [content]:
            yield _said(text_of(block), by_codex)


def _said(text: Text, by_codex: bool) -> Content:
    words = text.words
    if words.startswith("<skills_instructions>"):
        return SkillListing(text, _LISTED_SKILL.findall(words))
    if words.startswith("<skill>") and (skill := _SKILL_FILE.search(words, 0, 4096)):
        return Said("instructions", text, SKILL + skill[1])
    if words.startswith(_MEMORY):
        return Said("instructions", text, MEMORY_FILES)
    if by_codex or words.startswith(_INJECTED):
        return Said("instructions", text)
    return Said("summary" if words.startswith(_SUMMARY) else "user", text)


def _call(item: Json, kind: str) -> Call:
    name = name_at(item, "name") or kind[:64].removesuffix("_call")
    given = item.get("arguments") or item.get("input") or item.get("action") or ""
    arguments, subject = arguments_of(given), None
    if name in _SHELLS or name == "view_image":
        try:
            fields = msgspec.json.decode(given) if isinstance(given, str) else given
        except msgspec.DecodeError:
            fields = None
        subject = _command(dig(fields, "cmd") or dig(fields, "command")) or _image(fields)
    elif added := _ADDED_FILE.search(arguments.words):
        subject = Subject("write", added[1])
    call_id = name_at(item, "call_id") or name_at(item, "id")
    tool = tool_name(name_at(item, "namespace"), name)
    return Call(call_id, tool, arguments, subject, runs_tools=name in _SCRIPTS)


def _command(command: Any) -> Subject | None:
    line = command if isinstance(command, str) else shlex.join(strings(command))
    return Subject("command", line) if line else None


def _image(fields: Any) -> Subject | None:
    path = name_at(fields, "path")
    if path.startswith("file://"):
        path = unquote(path.removeprefix("file://"))
    return Subject("read", path) if path else None


def _definitions(tools: Any) -> Iterator[tuple[str, Text, bool]]:
    """Each tool's name and definition, and whether it is deferred."""
    for entry in objects(tools):
        namespace = name_at(entry, "name") if entry.get("type") == "namespace" else None
        for tool in objects(entry.get("tools")) if namespace else [entry]:
            deferred = bool(tool.get("defer_loading") or entry.get("defer_loading"))
            yield tool_name(namespace, name_at(tool, "name")), text_of(tool), deferred


def _inner_result(item: Json) -> Iterator[Content]:
    """In code mode, the tools that a script runs are only named in these events."""
    match item.get("type"):
        case "CommandExecution":
            output = text_of(item.get("aggregated_output"))
            yield InnerResult("exec_command", output, _command(item.get("command")))
        case "FileChange":
            yield InnerResult("apply_patch", text_of(item.get("stdout")))
        case "ImageView":
            yield InnerResult("view_image", Text("", USUAL_TOKENS), _image(item))
        case "McpToolCall":
            name = tool_name(f"mcp__{name_at(item, 'server')}", name_at(item, "tool"))
            yield InnerResult(name, text_of(dig(item, "result", "content")))
