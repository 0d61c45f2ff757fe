"""Shorter tool output. Source code, prose and unknown text are never changed."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from kontext_agent.compress import (
    builds,
    diffs,
    json_data,
    listings,
    logs,
    searches,
    terminal,
    test_runs,
)
from kontext_agent.compress.drawn_lines import without_drawing
from kontext_agent.compress.line_starts import shared_start, without_start
from kontext_agent.compress.lines import Omissions, sample
from kontext_agent.compress.source_text import may_be_written, starts_as_source
from kontext_agent.tokens import Counter

MAX_INPUT_BYTES = 32 * 2**20
TEXT = "text"
BINARY = "binary"


class Compressor(Protocol):
    def recognises(self, lines: list[str]) -> bool:
        """Whether a sample of the output, with no blank lines, has this type's shape."""

    def shorten(self, lines: list[str], omitted: Omissions) -> list[str] | None:
        """The lines that a reader needs, or None if they prove to be of another type.

        What is dropped is added to `omitted`.
        """


# In the order of detection: the stricter shapes first.
COMPRESSORS: dict[str, Compressor] = {
    "json": json_data,
    "diff": diffs,
    "search": searches,
    "listing": listings,
    "test": test_runs,
    "build": builds,
    "log": logs,
}
TYPES = (*COMPRESSORS, TEXT)


class Shortened(NamedTuple):
    type: str
    data: bytes


@dataclass(frozen=True)
class Compressed:
    type: str
    data: bytes
    before: int
    after: int

    @property
    def text(self) -> str:
        return self.data.decode(errors="replace")

    @property
    def reduction_percent(self) -> float:
        return round(100 * (self.before - self.after) / self.before, 1) if self.before else 0.0


def compress(data: bytes, counter: Counter, kind: str | None = None) -> Compressed:
    """The shorter output, or the input if the counter finds that nothing is saved."""
    kind, short = shorten(data, kind)
    before = counter.count(data)
    if short != data and (after := counter.count(short)) < before:
        return Compressed(kind, short, before, after)
    return Compressed(kind, data, before, before)


def tokens_saved(data: bytes, counter: Counter) -> int:
    """What `compress` would save. Output that it leaves alone is not counted at all."""
    short = shorten(data).data
    return 0 if short == data else max(0, counter.count(data) - counter.count(short))


def shorten(data: bytes, kind: str | None = None) -> Shortened:
    """The type and the shorter output, with no counting. `kind` is one of TYPES."""
    if b"\0" in data:
        return Shortened(BINARY, data)
    if kind == TEXT or len(data) > MAX_INPUT_BYTES:
        return Shortened(TEXT, data)
    text = data.decode(errors="surrogateescape")
    omitted = Omissions()
    lines = terminal.final_lines(text, omitted)
    if not any(map(str.strip, lines)):
        return Shortened(kind or TEXT, data)
    start = shared_start(lines)
    if start and (found := _by_type(without_start(lines, start), omitted, kind)):
        omitted.add(f'"{start}" mark', sum(line.startswith(start) for line in lines))
    else:
        found = _by_type(lines, omitted, kind)
    if not found:
        # Colours and progress bars show that a tool printed it, though its type is not known.
        shown = sample(lines)
        is_coloured = "\x1b[" in text and not (starts_as_source(shown) or may_be_written(shown))
        if kind or not (is_coloured or terminal.has_progress_bars(omitted)):
            return Shortened(kind or TEXT, data)
        found = "log", without_drawing(lines, omitted)
    detected, kept = found
    short = "\n".join([*kept, *omitted.note(), ""]).encode(errors="surrogateescape")
    return Shortened(detected, short if len(short) < len(data) else data)


def _by_type(
    lines: list[str], omitted: Omissions, kind: str | None
) -> tuple[str, list[str]] | None:
    for detected in [kind] if kind else _detected(sample(lines)):
        if (kept := COMPRESSORS[detected].shorten(lines, omitted)) is not None:
            return detected, kept
    return None


def _detected(shown: list[str]) -> Iterator[str]:
    # A diff quotes source and prose, and `git log -p` starts with a commit's message.
    kinds = ["diff"] if starts_as_source(shown) else COMPRESSORS
    return (kind for kind in kinds if shown and COMPRESSORS[kind].recognises(shown))
