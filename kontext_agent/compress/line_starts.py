"""The words with which a runner starts every line of another tool's output."""

import re
from collections import Counter

from kontext_agent.compress.lines import PROBLEM, sample

# `npm notice`, a monorepo's `web:build:`, or a container's `api-1 |`.
_START = re.compile(r"npm [a-z]++(?= |$)|[\w@/.-]++[: ][\w-]++:(?= |$)|[a-z][\w.-]++ ++\|(?= |$)")
MIN_LINES = 10


def shared_start(lines: list[str]) -> str:
    """Empty unless nearly all of the lines have the same one. One that names a problem stays."""
    shown = sample(lines)
    starts = Counter(found[0] for line in shown if (found := _START.match(line)))
    for start, count in starts.most_common(1):
        if count >= max(MIN_LINES, 0.85 * len(shown)) and not PROBLEM.search(start):
            return start
    return ""


def without_start(lines: list[str], start: str) -> list[str]:
    return [
        line[len(start) + 1 :] if f"{line} ".startswith(f"{start} ") else line for line in lines
    ]
