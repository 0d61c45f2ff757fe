"""Which of the numbers in a Claude response are real, and what they mean."""

import re
from collections.abc import Iterator

from kontext_agent.transcripts.claude_code.records import Counts, Iteration, Message, Usage
from kontext_agent.transcripts.fields import TIERS, count
from kontext_agent.usage import Tokens

# The start of a stream reports an output count no larger than this.
MAX_PLACEHOLDER_OUTPUT = 10

_REGIONS = frozenset({"us", "eu"})
_REGIONAL_MODEL = re.compile(r"(?!global\.)[a-z-]+\.anthropic\.")


def tokens_of(counts: Counts) -> tuple[Tokens, int | None]:
    """The four counts, and the part of the cache write that lasts an hour."""
    fresh = count(counts.input_tokens)
    read = count(counts.cache_read_input_tokens)
    written = count(counts.cache_creation_input_tokens)
    output = count(counts.output_tokens) or None  # the client writes 0 for what it was not told
    if not (fresh or read or written):
        return Tokens(output=output), None
    short: int | None = 0
    long: int | None = 0
    if durations := counts.cache_creation:
        short = count(durations.ephemeral_5m_input_tokens)
        long = count(durations.ephemeral_1h_input_tokens)
    adds_up = (short or 0) + (long or 0) == written
    return Tokens(fresh, read, written, output), (long or 0) if adds_up else None


def is_provisional(output: int | None, stop_reason: str | None, usage: Usage) -> bool:
    if output is None:
        return False
    return stop_reason is None or (output <= MAX_PLACEHOLDER_OUTPUT and usage.iterations == [])


def tier_of(usage: Usage, model: str) -> str:
    """The price modifiers in force, such as "fast+us". They are recorded and not applied."""
    names = [name for name in (usage.speed, usage.service_tier) if name in TIERS]
    if usage.inference_geo in _REGIONS:
        names.append(usage.inference_geo)
    elif "." in model and _REGIONAL_MODEL.match(model):
        names.append("regional")
    return "+".join(names)


def billed_apart(message: Message, iterations: list[Iteration]) -> Iterator[tuple[int, Iteration]]:
    """The iterations outside the response's own counts: advice, and refusals before a fallback."""
    attempts = [entry for entry in iterations if entry.type != "advisor_message"]
    for index, entry in enumerate(iterations):
        if entry.type == "advisor_message":
            yield index, entry
        elif entry is not attempts[-1] and entry.model and count(entry.output_tokens):
            answer = attempts[-1]
            if entry.model != (answer.model or message.model):
                yield index, entry
