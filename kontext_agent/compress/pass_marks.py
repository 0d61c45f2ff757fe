"""The line of a passing test, known by a mark at its start or end."""

import re
from collections import Counter

MIN_ALIKE = 3

# These need no other evidence.
_CERTAIN = re.compile(
    r"\s*+(?:[✓✔√✅] |\. {2,}+test\w++$|--- PASS: |ok \d+\b(?!.*# (?i:skip|todo))"
    r"|PASS(?:ED)?:? ++\S|\(pass\) |\[ +OK \]|\[gw\d+\] .{0,8}PASSED )"
    r"|(?=\S*::|\w\S*+ > ).* PASSED(?: *+\[[ \d/%]++\])? *+$"
    r"|(?![E>] )\S.*\.\. ?ok$"
    r"|(?![E>] )\S++ = [\d.]++ s = \.$"
    r"|\[INFO\] Tests run: \d+, Failures: 0, Errors: 0, Skipped: 0, Time"
)
_WORD = r"[\[(]?(?:ok|OK|[Pp]ass(?:ed)?|PASS(?:ED)?|SUCCESS|[✓✔√+](?=\])|[✓✔√])[\])]?"
_DURATION = r"[\[(]?[<\s]{0,9}+\d[\d.]*+ ?(?:[nµum]?s|secs?|seconds|(?=\)))[\])]?"
_AT_START = re.compile(rf"(?:[\d/:\[\]%\s-]|INFO\]){{0,20}}({_WORD}):? ++\S")
_AT_END = re.compile(rf"(?<=[\s.])({_WORD}|(?<=\s)\.(?=: )):?(?:\s++(?:in )?{_DURATION})?[\s.|]*+$")
# A count, a line of a failure's report, or a comparison.
_NO_RESULT = re.compile(
    r"(?<!\S)\d++ (?:tests? )?(?:[Pp]assed|failed)|^\s*+(?:[E>+-] |\w++: ++\d++$)|\b(?:FAIL|not ok)"
    r"|^ok  \t|^\W*+[A-Za-z]++:? ++\(?\d++ [a-z]"
    r"|(?i:\b(?:expected|actual|received|got|want|left|right)\W*+(?:ok|pass|success)|# skip|# todo)"
)
_TEST_NAME = re.compile(r"(?i:test|spec)|\.\.\.|::")


def is_certain(line: str) -> bool:
    return bool(_CERTAIN.match(line))


def passing_lines(lines: list[str]) -> list[bool]:
    """Any other mark counts if several different lines have it in the same place."""
    marks = {line: _mark(line) for line in lines}
    uses = Counter(marks.values())
    # A runner has one way to mark a pass, so another one is what the tests printed.
    certain = sum(map(is_certain, marks))
    usual = max(filter(None, uses), key=uses.__getitem__, default=None)
    if uses[usual] < max(MIN_ALIKE, certain):
        usual = None
    return [is_certain(line) or (usual is not None and marks[line] == usual) for line in lines]


def _mark(line: str) -> str | None:
    if len(line) > 500 or is_certain(line):
        return None
    if start := _AT_START.match(line):
        mark = f"{start[1]} …"
    elif (end := _AT_END.search(line, max(len(line) - 50, 0))) and (
        end[0].strip() != end[1] or "  " in line.strip() or _TEST_NAME.search(line)
    ):
        mark = f"… {end[1]}"
    else:
        return None
    return None if _NO_RESULT.search(line) else mark
