"""The words with which a runner starts every line of another tool's output."""

import re
from collections import Counter

from kontext_agent.compress.lines import Omissions, sample

# `npm notice`, a monorepo's `web:build:`, or a container's `api-1 |`.
_START = re.compile(r"npm [a-z]++(?= |$)|[\w@/.-]++[: ][\w-]++:(?= |$)|[a-z][\w.-]++ ++\|(?= |$)")
MIN_LINES = 10


def without_shared_start(lines: list[str], omitted: Omissions) -> list[str] | None:
    """None unless nearly all of the lines have the same one."""
    shown = sample(lines)
    starts = Counter(found[0] for line in shown if (found := _START.match(line)))
    for start, count in starts.most_common(1):
        if count >= max(MIN_LINES, 0.85 * len(shown)):
            rest = [line.removeprefix(start) for line in lines]
            omitted.add(f'"{start}" mark', sum(map(str.__ne__, lines, rest)))
            return [b if a == b else b.removeprefix(" ") for a, b in zip(lines, rest, strict=True)]
    return None
