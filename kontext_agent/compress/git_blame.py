"""`git blame`: each line exactly, under its commit, whose author and day are given once."""

import re

from kontext_agent.compress.lines import Omissions

ROW = re.compile(
    r"(\^?[0-9a-f]{7,40}+(?: [^\s(]++)?) ++\((.{1,80}?) ++(\d{4}-\d\d-\d\d) [\d:]{8} [-+]\d{4}"
    r" ++(\d++)\) ?(.*)"
)


def shorten(lines: list[str], omitted: Omissions) -> list[str]:
    kept: list[str] = []
    seen: set[str] = set()
    above = None
    for line in lines:
        if not (row := ROW.match(line)):
            kept.append(line)
            continue
        commit, author, day, number, text = row.groups()
        if commit != above:
            kept.append(f"[{commit}]" if commit in seen else f"[{commit} {author} {day}]")
        seen.add(above := commit)
        omitted.add("time stamp")
        kept.append(f"{number} {text}")
    return kept
