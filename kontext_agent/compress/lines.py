"""What the compressors share: a sample to detect a type from, and the note of what was left out."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from kontext_agent.figures import plural

SAMPLE_LINES = 300
SAMPLE_WIDTH = 500

PROBLEM = re.compile(
    r"\b(?:err|errors?|warn|warnings?|fail|failed|failure|fatal|panic|critical|severe|exception"
    r"|denied|refused|cannot|unable|deprecated)\b",
    re.IGNORECASE,
)


class Omissions:
    """Counts of what was dropped, by a noun in the singular."""

    def __init__(self) -> None:
        self.counts: dict[str, int] = defaultdict(int)

    def add(self, noun: str, count: int = 1) -> None:
        self.counts[noun] += count

    def note(self) -> list[str]:
        parts = [plural(count, noun) for noun, count in self.counts.items() if count]
        return [f"[left out: {', '.join(parts)}]"] if parts else []


def sample(lines: list[str]) -> list[str]:
    """The start and the end, so that detection takes the same time at any size."""
    if len(lines) > 2 * SAMPLE_LINES:
        lines = lines[:SAMPLE_LINES] + lines[-SAMPLE_LINES:]
    return [line[:SAMPLE_WIDTH] for line in lines if line.strip()]


def share(lines: Sequence[str], test: Callable[[str], object]) -> float:
    return sum(1 for line in lines if test(line)) / len(lines) if lines else 0.0
