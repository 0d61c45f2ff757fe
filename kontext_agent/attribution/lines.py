"""A stretch of a transcript as what each line adds to the context, parents first."""

import io
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct

from kontext_agent.agents.agent import Agent
from kontext_agent.agents.contents import Chained, Content
from kontext_agent.sources.damage import UNDECODABLE, Damage, salvage

_DECODER = msgspec.json.Decoder(dict[str, Any])
_decoder = cache(msgspec.json.Decoder[Any])


class Line(Struct, gc=False):
    data: bytes
    # Among all the bytes that the source has handed over.
    offset: int
    contents: list[Content]
    id: str = ""
    parent: str = ""
    damage: Damage | None = None


def line_decoder(agent: Agent) -> Callable[[bytes], list[Content]]:
    """The function that gives the contents of one of the agent's lines."""
    contents, decode = agent.contents(), _decoder(agent.line_type()).decode

    def contents_of(line: bytes) -> list[Content]:
        try:
            try:
                return list(contents(decode(line)))
            except UNDECODABLE:
                records = filter(None, (record for record, _ in salvage(line, _DECODER)))
                return [content for record in records for content in contents(record)]
        except (RecursionError, UnicodeEncodeError):
            return []  # its tokens still count, under another source

    return contents_of


class Lines:
    """A source's consumer. It saves nothing: the caller does, once it has weighed the lines."""

    def __init__(self, agent: Agent, offset: int = 0) -> None:
        self._agent, self._contents_of, self.offset = agent, line_decoder(agent), offset
        self._lines: list[Line] = []

    def read(self, lines: bytes | memoryview) -> None:
        offset, contents_of, kept = self.offset, self._contents_of, self._lines
        for data in io.BytesIO(lines):
            contents = contents_of(data)
            if contents and type(place := contents[0]) is Chained:
                del contents[0]
                kept.append(Line(data, offset, contents, place.id, place.parent))
            else:
                kept.append(Line(data, offset, contents))
            offset += len(data)
        if offset > self.offset and not kept[-1].data.endswith(b"\n"):
            kept[-1].data += b"\n"
        self.offset = offset

    def skip(self, damage: Damage) -> None:
        self._lines.append(Line(b"", self.offset, [], damage=damage))

    def save(self) -> bytes:
        return b""

    def in_order(self) -> Iterator[Line]:
        """A line that was written before its parent waits for it."""
        to_come = {line.id for line in self._lines if line.id}
        waiting: dict[str, list[Line]] = {}
        for line in self._lines:
            if line.parent in to_come:
                waiting.setdefault(line.parent, []).append(line)
                continue
            ready = [line]
            while ready:
                yield (line := ready.pop())
                to_come.discard(line.id)
                if waiting and line.id in waiting:
                    ready += reversed(waiting.pop(line.id))
        for circle in waiting.values():
            yield from circle
