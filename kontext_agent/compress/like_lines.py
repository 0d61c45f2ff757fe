"""Lines in a row that start and end with the same words, as when an installer names packages."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from kontext_agent.compress.by_folder import by_folder
from kontext_agent.compress.log_forms import is_problem

MIN_LINES, MIN_SHARED = 5, 4
# Only what a tool did. A message stays whole even if it has no word such as "error".
_ACTION = re.compile(
    r"\W{0,12}(?:go: )?(?!(?i:missing|un|expect))(?:[A-Za-z]+(?:ing|ed)|Inst|already satisfied:) "
)
_FILE_WITH_SIZE = re.compile(r"\w[^\s:/]*+/[^\s:]++ ++[\d.,]++ ?[kKM]?i?B\b")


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
    if is_problem(line):
        return ""
    found = _ACTION.match(line)
    return found[0] if found else "/" if _FILE_WITH_SIZE.match(line) else ""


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
