"""Runs of lines that were printed before, as when a runner lists its failures again at the end."""

from kontext_agent.compress.lines import Omissions

MIN_LINES, MIN_CHARACTERS = 3, 80


def without_repeats(lines: list[str], omitted: Omissions) -> list[str]:
    """A run keeps its first line. The rest is what follows where that line first appears."""
    texts = [line.lstrip() for line in lines]
    # A run may be indented differently as a whole, but a failure may be about one line's indent.
    indents = [len(line) - len(text) for line, text in zip(lines, texts, strict=True)]
    steps = [(text, indents[at] - indents[at - 1]) for at, text in enumerate(texts)]
    first: dict[str, int] = {}
    kept: list[str] = []
    at = 0
    while at < len(lines):
        start, size = first.setdefault(texts[at], at), 1
        while start + size < at and steps[at + size : at + size + 1] == [steps[start + size]]:
            size += 1
        if size > MIN_LINES and sum(map(len, texts[at + 1 : at + size])) >= MIN_CHARACTERS:
            kept.append(f"{lines[at]} [+{size - 1} lines as the first time]")
            omitted.add("repeated line", size - 1)
        else:
            kept += lines[at : at + size]
        at += size
    return kept
