"""Rows of short fields and a path, as from `git ls-tree`, `wc` or `grep -c`."""

import re
from collections import Counter
from itertools import pairwise

from kontext_agent.compress.by_folder import by_folder
from kontext_agent.compress.lines import Omissions, share

SHORT_ID = 10
_DATE_WORD = (
    "Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|[A-Z]{2,3}[TC]"
)
_FIELD = (
    rf"(?:v?\d[\d.:+-]*+(?:[kKMGT]?i?B|[kKMGT%])?|[0-9a-f]{{7,128}}+|[A-Z-]\d{{0,3}}(?=\t)"
    rf"|[-dl][-rwxsStT]{{9}}(?: [a-z][\w-]*+(?= )){{0,2}}|blob|tree|commit|{_DATE_WORD})"
)
_PATH = r"(?P<path>[\w.@~/][^\s:=(;,]*+)"
_PATH_LAST = re.compile(rf" *+(?P<fields>(?:{_FIELD}[ \t]++){{1,8}}){_PATH}$")
_PATH_FIRST = re.compile(rf"{_PATH}(?P<fields>(?: ++{_FIELD}){{1,8}}|:\d++)$")
_GIT_OBJECT = re.compile(r"([0-7]{6} (?:\w++ )?)([0-9a-f]{40,64}+)")
_HAS_FOLDER_OR_SUFFIX = re.compile(r"/[A-Za-z_]|\w\.[a-z]+$")


def recognises(lines: list[str]) -> bool:
    rows = list(filter(None, map(_row, lines)))
    # Numbers that count up or down are those of lines, in a file that is being read.
    numbers = [int(text) for row in rows if (text := row["fields"].strip()).isdecimal()]
    steps = sum(abs(a - b) == 1 for a, b in pairwise(numbers))
    return (
        len(rows) >= 0.85 * len(lines)
        and steps < 0.8 * (len(rows) - 1)
        and share([row["path"] for row in rows], _HAS_FOLDER_OR_SUFFIX.search) >= 0.5
    )


def shorten(lines: list[str], omitted: Omissions) -> list[str]:
    rows = list(map(_row, lines))
    fields = [_fields(row["fields"], omitted) if row else [] for row in rows]
    # A line with another number of fields, such as a total, is no row.
    [(width, _)] = Counter(map(len, fields)).most_common(1)
    columns = zip(*(cells for cells in fields if len(cells) == width), strict=True)
    shared = {at: cells[0] for at, cells in enumerate(columns) if len(set(cells)) == 1}
    layout = " ".join(shared.get(at, "*") for at in range(width))
    kept = [f"[each name is followed by the * in: {layout}]"] if shared else []
    run: list[tuple[str, str]] = []
    for line, row, cells in zip(lines, rows, fields, strict=True):
        if row and len(cells) == width:
            own = "".join(f" {cell}" for at, cell in enumerate(cells) if at not in shared)
            run.append((row["path"], own))
        elif line:
            kept += [*by_folder(run), line]
            run = []
    return [*kept, *by_folder(run)]


def _row(line: str) -> re.Match[str] | None:
    return _PATH_LAST.match(line) or _PATH_FIRST.match(line)


def _fields(text: str, omitted: Omissions) -> list[str]:
    """git takes a short id in place of a whole one. A checksum stays whole."""
    if found := _GIT_OBJECT.match(text):
        omitted.add("object id ending")
        text = found[1] + found[2][:SHORT_ID] + text[found.end() :]
    return text.removeprefix(":").split()
