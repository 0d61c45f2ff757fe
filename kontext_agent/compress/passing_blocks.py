"""Passing tests that have no mark on their own line."""

import re
from itertools import groupby, pairwise, takewhile

from kontext_agent.compress.lines import PROBLEM, Omissions

_TOTAL = re.compile(r"(\d{1,9}) (?:examples|specs), \d+ failures?")
_OUTLINE_END = re.compile(r"Failures:|Pending:|Finished in ")
_MARKED = re.compile(r"\((?:FAILED|PENDING)|^ *+[✗✖*]")
_SCENARIOS_PASSED = re.compile(
    r"(?:\d++ scenarios? \((?:\d++ \w++, )*)?(\d{1,9}) (?:scenarios? passed|passed\))"
)
_STEP = re.compile(r" # [^\s:]++:\d++$")
_NOT_IN_A_NAME = re.compile(r"[:=]|^\W*+\d|^ *+[^\w #.]")
_TIMED_TOTAL = re.compile(r"(\d{1,9}) tests, \d+ failures?$")
_TIMED = re.compile(r" ++\W (.+) \([\d.]++ms\)(?: \[\S++)?$")
_PASSED_ITEM = re.compile(r" ++\d++ tests? in \S++$")


def without_passing_blocks(lines: list[str], omitted: Omissions) -> list[str]:
    for rule in (_without_outline, _without_scenarios, _without_timed, _without_examples):
        lines = rule(lines, omitted)
    return lines


def headings_of_passes(lines: list[str], passing: list[bool]) -> set[int]:
    """Indented lines with only passes under them. What tests print starts at the margin."""
    headings: set[int] = set()
    other_depth = 0  # of the nearest line below that stays
    below_depth = 0
    for at in reversed(range(len(lines))):
        depth = len(lines[at]) - len(lines[at].lstrip())
        is_name = not PROBLEM.search(lines[at]) and not _NOT_IN_A_NAME.search(lines[at])
        if not passing[at]:
            if is_name and other_depth <= depth and 0 < depth == below_depth - 2:
                headings.add(at)
            else:
                other_depth = depth
        below_depth = depth if passing[at] or at in headings else 0
    return headings


def _without_scenarios(lines: list[str], omitted: Omissions) -> list[str]:
    """Blocks of steps with their places and no message, if they are as many as have passed."""
    total = next(filter(None, map(_SCENARIOS_PASSED.match, reversed(lines))), None)
    if not total:
        return lines
    blocks = [list(block) for _, block in groupby(lines, lambda line: not line.strip())]
    passing = [block[0].startswith(" ") and all(map(_STEP.search, block)) for block in blocks]
    if sum(passing) != int(total[1]):
        return lines
    omitted.add("passing scenario", sum(passing))
    return [line for block, ok in zip(blocks, passing, strict=True) if not ok for line in block]


def _without_outline(lines: list[str], omitted: Omissions) -> list[str]:
    """An outline of groups and tests. If its tests are as many as were run, none is other text."""
    total = next(filter(None, map(_TOTAL.match, reversed(lines))), None)
    if not total:
        return lines
    outline = [*takewhile(lambda line: not _OUTLINE_END.match(line), lines), ""]
    depths = [len(line) - len(line.lstrip()) for line in outline]
    tests = [at for at, (depth, below) in enumerate(pairwise(depths)) if depth >= max(below, 1)]
    if len(tests) != int(total[1]):
        return lines
    passing = {at for at in tests if not _MARKED.search(lines[at])}
    omitted.add("passing line", len(passing))
    return [line for at, line in enumerate(lines) if at not in passing]


def _without_timed(lines: list[str], omitted: Omissions) -> list[str]:
    """Each test has a line with its time. One that failed has its report after that line."""
    total = next(filter(None, map(_TIMED_TOTAL.match, reversed(lines))), None)
    timed = {
        at: found[1] for at, line in enumerate(lines) if total and (found := _TIMED.match(line))
    }
    if not total or len(timed) != int(total[1]):
        return lines
    passing = {at for at, name in timed.items() if name not in "".join(lines[at + 1 : at + 4])}
    omitted.add("passing line", len(passing))
    return [line for at, line in enumerate(lines) if at not in passing]


def _without_examples(lines: list[str], omitted: Omissions) -> list[str]:
    """doctest prints each example, what it expects, and then "ok"."""
    kept: list[str] = []
    start = None
    for line in lines:
        if line == "ok" and start is not None:
            omitted.add("passing line", len(kept) - start + 1)
            del kept[start:]
            start = None
        elif _PASSED_ITEM.match(line):
            omitted.add("passing line")
        else:
            if line == "Trying:":
                start = len(kept)
            elif not line.startswith((" ", "Expecting")):
                start = None
            kept.append(line)
    return kept
