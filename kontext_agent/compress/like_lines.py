"""Lines in a row that start and end with the same words, as when an installer names packages."""

from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from kontext_agent.compress.by_folder import by_folder
from kontext_agent.compress.log_forms import is_problem

MIN_LINES, MIN_SHARED = 5, 4


def joined(lines: list[str]) -> Iterator[str]:
    """`Installing …: a 1.0, b 2.0` stands for a line for each. A problem is always whole."""
    for start, group in groupby(lines, _start):
        run = list(group)
        if not start or len(run) < MIN_LINES:
            yield from run
        elif start == "/":
            rows = [line.split() for line in run]
            yield from by_folder([(row[0], " ".join(["", *row[1:]])) for row in rows])
        else:
            yield from _as_list(run)


def _start(line: str) -> str:
    words = line.split(maxsplit=2)
    if not words or "\n" in line or is_problem(line):
        return ""
    if "/" in words[0] and ":" not in words[0] and words[0][0].isalpha():
        return "/"
    return words[0] if words[0][0].isalpha() else " ".join(words[:2])


def _as_list(lines: list[str]) -> list[str]:
    rows = [line.split() for line in lines]
    spare = min(map(len, rows)) - 1
    start = _shared(rows)[:spare]
    end = _shared([row[::-1] for row in rows])[: spare - len(start)][::-1]
    items = [" ".join(row[len(start) : len(row) - len(end)]) for row in rows]
    if len("".join(start + end)) < MIN_SHARED or max(map(len, items)) > 80:
        return lines
    separator = "; " if any("," in item for item in items) else ", "
    return [f"[each: {' '.join([*start, '…', *end])}] {separator.join(items)}"]


def _shared(rows: Sequence[list[str]]) -> list[str]:
    columns = zip(*rows, strict=False)
    return [words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns)]
