"""The formats of plain `diff` and `diff -c`: every changed line, with no context."""

import re

from kontext_agent.compress.lines import Omissions, share

_PLACE = re.compile(r"\d++(?:,\d++)?[acd]\d++(?:,\d++)?$|\*{3} \d++(?:,\d++)? \*{4}$")
_BODY = re.compile(r"[-<>!+ \\](?: |$)|diff |Only in |Binary files |---|\*{3}")
_SAME_FILE = re.compile(r" [^\s/]++/(\S++) ([^\s/]++/\1)$")
_SEPARATORS = ("---", "*" * 15)


def recognises(lines: list[str]) -> bool:
    is_whole = share(lines, lambda line: _BODY.match(line) or _PLACE.match(line)) == 1
    return is_whole and any(map(_PLACE.match, lines))


def shorten(lines: list[str], omitted: Omissions) -> list[str]:
    kept: list[str] = []
    for line in lines:
        if line.startswith("  "):
            omitted.add("context line")
        elif line.startswith(("*** ", "--- ")) and "\t" in line:
            if kept and kept[-1].startswith("diff "):
                kept.pop()
            kept.append(line.partition("\t")[0])
        elif line.startswith("diff -") and (names := _SAME_FILE.search(line[-1000:])):
            kept.append(f"diff {names[2]}")
        elif line not in _SEPARATORS:
            kept.append(line)
    return kept
