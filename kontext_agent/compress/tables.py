"""Aligned tables with a heading, as from ps or kubectl: no padding, and a usual value said once."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from kontext_agent.compress.drawn_lines import RULE, cells
from kontext_agent.compress.lines import Omissions, sample, share
from kontext_agent.compress.repeated_values import nameable, with_names

MIN_ROWS, MAX_WIDTH, MAX_PREAMBLE, MAX_COLUMNS = 5, 1000, 6, 12
_CAPITALS = re.compile(r" *+[A-Z%][A-Z\d%/()_:. -]++$")
_TITLES = re.compile(r" *+(?:[A-Z%][^\s,;=]*+(?: [a-z]++)?(?: ++|$)|\d\S*+ ++){3,}+$")
_DRAWN_RULE = re.compile(r"(?=.*\+)[-+]++$| ?[\u2500-\u257f]")
_RULE = re.compile(r" *+[-=─+]{2}[-=─+ ]*+$")


def recognises(lines: list[str]) -> bool:
    return _is_drawn(lines) or _heading(lines) is not None


def shorten(lines: list[str], omitted: Omissions) -> list[str]:
    lines = [line for line in lines if line.strip()]
    if _is_drawn(sample(lines)):
        rows = [cells(line) for line in lines if not RULE.match(line)]
        width = len(rows[len(rows) // 2])
        kept: list[str] = []
        for is_row, group in groupby(rows, lambda row: len(row) == width):
            run = list(group)
            kept += _written(*run) if is_row and len(run) > 1 else map("|".join, run)
        return kept
    at = _heading(lines)
    if at is None:
        return lines
    body = [line for line in lines[at:] if not _RULE.match(line)]
    spans = list(pairwise([*_column_starts(body), None]))
    if len(spans) < 2:
        return lines
    return lines[:at] + _written(*([line[a:b].strip() for a, b in spans] for line in body))


def shorten_without_heading(lines: list[str], omitted: Omissions) -> list[str]:
    """Its columns are numbered. The last takes the rest of the line."""
    lines = [line for line in lines if line.strip()]
    width = min(len(line.split(None, MAX_COLUMNS - 1)) for line in lines)
    names = [f"c{number}" for number in range(1, width + 1)]
    return _written(names, *(line.split(None, width - 1) for line in lines), first_names_row=False)


def _written(names: list[str], *rows: list[str], first_names_row: bool = True) -> list[str]:
    own = 0 if first_names_row else len(names) - 1
    usual = {
        n: value
        for n, column in enumerate(zip(*rows, strict=True))
        if n != own and (value := usual_value(column)) is not None
    }
    shown = [n for n in range(len(names)) if n not in usual]
    is_plain = all(row[n] and " " not in row[n] for row in [names, *rows] for n in shown[:-1])
    separator = " " if is_plain else "\t"
    kept = []
    if usual:
        values = ", ".join(f"{names[n]}={value}" for n, value in usual.items())
        kept.append(f"[unless shown: {values}]")
    kept.append(separator.join(names[n] for n in shown))
    for row in rows:
        unusual = [f"{names[n]}={row[n]}" for n, value in usual.items() if row[n] != value]
        kept.append("\t".join([separator.join(nameable(row[n]) for n in shown), *unusual]))
    return with_names("\n".join(kept)).split("\n")


def usual_value(column: Sequence[str]) -> str | None:
    """The value of so many cells that it is shorter to name the exceptions."""
    value, count = Counter(column).most_common(1)[0]
    return value if count >= max(MIN_ROWS, 0.75 * len(column)) else None


def _is_drawn(lines: list[str]) -> bool:
    """A document's table has a rule that starts with a bar, or one of equals signs."""
    rules = [line for line in lines if RULE.match(line)]
    rows = [line for line in lines if not RULE.match(line)]
    if len(rows) <= MIN_ROWS or not any(map(RULE.match, lines[:3])):
        return False
    width = len(cells(rows[len(rows) // 2]))
    return (
        all(_DRAWN_RULE.match(rule) for rule in rules)
        and (len(rules) <= 3 or not rules[0].isascii())
        and width > 1
        and share(rows, lambda row: len(cells(row)) == width) >= 0.85
    )


def _heading(lines: list[str]) -> int | None:
    """Aligned source has no heading, and a document's underlined title has no columns."""
    for at, (line, below) in enumerate(pairwise(lines[:MAX_PREAMBLE])):
        if _RULE.match(below) or (at == 0 and (_CAPITALS.match(line) or _TITLES.match(line))):
            body = [row for row in lines[at:] if not _RULE.match(row)]
            is_drawn = share(body, lambda row: " | " in row or "\t" in row) > 0.5
            is_padded = share(body, lambda row: "  " in row.strip()) > 0.8
            if len(body) > MIN_ROWS and is_padded and not is_drawn and _column_starts(body)[1:]:
                return at
    return None


def _column_starts(lines: list[str]) -> list[int]:
    """A column starts after a position that is blank in every line, and has a name above it."""
    width = min(len(lines[0]), MAX_WIDTH)
    filled = {at for line in lines for at, letter in enumerate(line[:width]) if letter != " "}
    edges = [at for at in sorted(filled) if at - 1 not in filled]
    spans = [(a, b) for a, b in pairwise([*edges, width]) if lines[0][a:b].strip()]
    # A word over nothing, one space after another, goes on with that column's name.
    return [0] + [
        start
        for start, end in spans[1:]
        if lines[0][start - 2] == " " or any(line[start:end].strip() for line in lines[1:])
    ]
