"""What a line adds to the model's context. Only attribution needs this, and only to weigh it.

An agent's `contents` turns one decoded line into these, in the order in which the model is sent
them, and keeps no state. `Said`, `Result`, `Wrote`, `Call` and `Compacted` are enough for a start.
"""

from typing import Any, Literal

from msgspec import Struct, json

from kontext_agent.agents.images import image_tokens


class Text(Struct, gc=False):
    """Something that the model will be sent."""

    words: str = ""
    # What the provider counts besides the words: images, or a wrapper that is not written down.
    extra_tokens: int = 0


class Subject(Struct, frozen=True, gc=False):
    """What a call is about: a command line, a file's path or a skill's name."""

    kind: Literal["command", "read", "write", "skill"]  # "write" replaces the whole file
    value: str


# By tool: the kind of its subject, and the argument that holds it.
SubjectKeys = dict[str, tuple[Literal["command", "read", "write", "skill"], str]]


class Said(Struct, gc=False):
    """Input that is no tool's result. It lasts until compaction."""

    source: Literal["user", "instructions", "summary"]
    text: Text
    # For instructions: `MEMORY_FILES`, or `SKILL` and a name (see `breakdown`). It is stored.
    detail: str = ""


class SkillListing(Struct, gc=False):
    text: Text
    names: list[str]


class Wrote(Struct, gc=False):
    """Part of a response. Reasoning is rarely written down whole, so it needs no text."""

    kind: Literal["text", "reasoning"]
    text: Text
    # The same for all of one response. Needed if its later parts follow the line of its counts.
    response: str = ""


class Call(Struct, gc=False):
    """A tool call in a response."""

    id: str
    tool: str
    arguments: Text
    subject: Subject | None = None
    response: str = ""
    # It is a script, inside which other tools run.
    runs_tools: bool = False


class ReasoningTokens(Struct, gc=False):
    """The provider's count for the latest request."""

    count: int
    # The request's whole output, if this can come before the reader has begun the request.
    output: int | None = None


class CacheMiss(Struct, gc=False):
    """The provider's reason, for the latest request."""

    cause: Literal["model_switch", "tools_changed", "system_changed", "history_changed"]


class Result(Struct, gc=False):
    """A tool's result. Several for one call add up."""

    call_id: str
    text: Text
    # What the result itself shows of its call, in case the call's line is missing.
    tool: str = ""
    subject: Subject | None = None


class InnerResult(Struct, gc=False):
    """The result of a tool that ran inside the script whose results come next."""

    tool: str
    text: Text
    subject: Subject | None = None


class Definitions(Struct, gc=False):
    """The tools on offer from here on, by name. They outlive compaction."""

    tools: dict[str, Text]
    # These are free until they are `Loaded`.
    deferred: dict[str, Text] = {}
    system_prompt: Text | None = None


class Loaded(Struct, gc=False):
    """A search put a deferred tool's definition into the conversation."""

    tool: str
    text: Text | None = None  # if `Definitions` does not have it


class Compacted(Struct, gc=False):
    """The conversation so far was replaced by what comes next."""

    # The ids of the lines at its end that stay, oldest first.
    kept: tuple[str, ...] = ()


class Cleared(Struct, gc=False):
    """These calls' results were taken out of the prompt."""

    call_ids: list[str]


class Inherited(Struct, gc=False):
    """The context starts with another thread's history."""

    thread: str = ""  # its subagent id, or else its session id


class SeveralPasses(Struct, gc=False):
    """The server ran a tool and prompted the model again, so the counts overstate the context."""


class NextResponse(Struct, gc=False):
    """In a line that holds several requests, what follows is of the next one."""


class Chained(Struct, gc=False):
    """The line's place among lines that can be written out of order. It comes first."""

    id: str
    parent: str


Content = (
    Said | SkillListing | Wrote | Call | ReasoningTokens | CacheMiss | Result | InnerResult
    | Definitions | Loaded | Compacted | Cleared | Inherited | SeveralPasses | Chained
    | NextResponse
)  # fmt: skip

_MEDIA = ("image", "input_image", "document", "input_file")


def text_of(content: Any) -> Text:
    """The text of a string, or of a list of content blocks as the providers write them."""
    if type(content) is str:
        return Text(content)
    words, extra = [], 0
    for block in content if isinstance(content, list) else [content]:
        if isinstance(block, str):
            words.append(block)
        elif not isinstance(block, dict):
            continue
        elif block.get("type") in _MEDIA:
            extra += image_tokens(block)
        elif isinstance(block.get("text"), str):
            words.append(block["text"])
        else:
            words.append(json.encode(block).decode())
    return Text("\n".join(words), extra)


def arguments_of(arguments: Any) -> Text:
    """A call's arguments as the model wrote them."""
    return Text(arguments if isinstance(arguments, str) else json.encode(arguments).decode())


def subject_of(subjects: SubjectKeys, tool: str, arguments: Any) -> Subject | None:
    if tool not in subjects:
        return None
    kind, key = subjects[tool]
    return Subject(kind, value) if (value := name_at(arguments, key)) else None


def objects(value: Any) -> list[dict[str, Any]]:
    """The objects in what ought to be a list of them."""
    return [item for item in value if type(item) is dict] if type(value) is list else []


def strings(value: Any) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def dig(value: Any, *keys: str) -> Any:
    """The value at the end of a path of keys, or None if the path breaks off."""
    for key in keys:
        if type(value) is not dict:
            return None
        value = value.get(key)
    return value


def name_at(value: Any, *keys: str) -> str:
    """Names are stored, so anything that is not a string is dropped: it could hold any text."""
    for key in keys:
        if type(value) is not dict:
            return ""
        value = value.get(key)
    return value if type(value) is str else ""
