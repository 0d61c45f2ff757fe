"""The rules, boxes and padding that tools draw around their text."""

import re
from itertools import groupby

from kontext_agent.compress.lines import Omissions

RULE = re.compile(r"(?=.*(?:[-=─━═―]{3}|[╷╵]))[-=+|― \u2500-\u257f]++$")
_BAR = re.compile(r"[|│┃║]")
_PADDED_CELL = re.compile(r"  [|│┃║]|[|│┃║]  ")
MIN_ROWS = 3


def cells(row: str) -> list[str]:
    row = row.strip()
    if _BAR.match(row) and _BAR.match(row[-1]):
        row = row[1:-1]
    return [cell.strip() for cell in _BAR.split(row)]


def without_drawing(lines: list[str], omitted: Omissions) -> list[str]:
    kept: list[str] = []
    in_box = False
    for line in lines:
        if in_box and line.startswith("│"):
            line = line[2:]
        # A short rule, or one after a diff's sign, may be a value.
        if line in ("╷", "╵") or (len(line) >= 20 and line[1] != " " and RULE.match(line)):
            in_box = line == "╷"
            omitted.add("drawn line")
        else:
            kept.append(line.rstrip("━─ ") if line.endswith(("━━━━", "────")) else line)
    return [line for _, rows in groupby(kept, _bar_places) for line in _unpadded(list(rows))]


def _bar_places(line: str) -> list[int]:
    return [bar.start() for bar in _BAR.finditer(line)]


def _unpadded(rows: list[str]) -> list[str]:
    """One bar is the margin of quoted source. Several, in line, are a table."""
    if len(rows) < MIN_ROWS or len(_bar_places(rows[0])) < 3:
        return rows
    return ["|".join(cells(row)) if _PADDED_CELL.search(row) else row for row in rows]
