"""The source that compilers and test runners quote around a place, with its carets and labels."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from kontext_agent.compress.lines import Omissions

# "12 | code" and "   | ^^^ label", and a suggested fix: "12 + code", "   - code".
GUTTER = re.compile(
    r" *+(?:> *+)?(?:\d++ *+(?:\d++ *+)?|\+\+\+ )?[|│]| *+\d++ [-+~](?: |$)| ++- |\.\.\.$"
    r"| ++[:·╵] | ++[`╰][-─]{3,}+$"
)
CARETS = re.compile(r"\s*+[~^][~^ ]*+$")
_UNNUMBERED = re.compile(r" *+[|│:·╵]([-~^+_|│/\\`─┬╰▲ ]*+)(.*)")
_UNDERLINE_OR_FIX = re.compile(r" ++│ [-+ ]++$| *+\d++ ++│ [-+] ")
_LABEL = re.compile(r"\w \S|\w: ")


def without_excerpts(lines: list[str], omitted: Omissions, keep_marked: bool) -> list[str]:
    """Labels stay. With `keep_marked`, so does the line that the carets point at."""
    kept: list[str] = []
    for in_gutter, group in groupby(_with_margins(lines), lambda line: bool(GUTTER.match(line))):
        block = list(group)
        if in_gutter and any(map(_is_marker, block)):
            needed = list(_needed(block, keep_marked))
            omitted.add("source line", len(block) - len(needed))
            block = needed
        kept += block
    return kept


def _with_margins(lines: list[str]) -> Iterator[str]:
    """Some tools leave the margin off the line of carets."""
    for above, line in pairwise(["", *lines]):
        yield f"|{line}" if CARETS.match(line) and GUTTER.match(above) else line


def _is_marker(line: str) -> bool:
    """What tells an excerpt from a table that a program printed."""
    marks = _UNNUMBERED.match(line)
    is_bare = marks is not None and (_has_carets(line) or not line.strip(" |│"))
    return is_bare or bool(_UNDERLINE_OR_FIX.match(line))


def _needed(block: list[str], keep_marked: bool) -> Iterator[str]:
    for line, following in pairwise([*block, ""]):
        if marks := _UNNUMBERED.match(line):
            if marks[2] and not marks[1].strip(" /_"):  # text in a margin, with no carets
                yield f"  {(marks[1] + marks[2]).strip()}"
            elif _LABEL.search(marks[2]):
                yield f"  {' '.join(marks[2].split())}"
        elif keep_marked and (line.lstrip().startswith(">") or _has_carets(following)):
            yield line.strip()


def _has_carets(line: str) -> bool:
    marks = _UNNUMBERED.match(line)
    return marks is not None and any(caret in marks[1] for caret in "^~┬▲")
