"""Test runners: each failure with its message, output and own frames, and the final counts."""

import re
from itertools import compress

from kontext_agent.compress import pass_marks, pytest_reports
from kontext_agent.compress.drawn_lines import without_drawing
from kontext_agent.compress.excerpts import CARETS, without_excerpts
from kontext_agent.compress.lines import Omissions, share
from kontext_agent.compress.passing_blocks import headings_of_passes, without_passing_blocks
from kontext_agent.compress.progress import is_progress
from kontext_agent.compress.repeats import without_repeats
from kontext_agent.compress.source_text import may_be_written
from kontext_agent.compress.traces import without_library_frames

_COUNTS = re.compile(
    r"=* ?\d+ (?:passed|failed|errors?|skipped)\b.* in [\d.]+s|test result: |Ran \d+ tests? in "
    r"| *Tests:? +\d+ (?:passed|failed)| +\d+ (?:passing|failing)\b|\S (?:pass|fail) \d+$"
    r"|(?:ok|FAIL) *\t\S|(?:\[\w+\] )?Tests run: \d|\d+ (?:examples?|runs|tests?), \d+ "
    r"|\d+% tests passed|\[ +PASSED +\] \d|=+ test session starts =|(?:Passed|Failed)! +- Failed"
    r"| +\d+ (?:tests? (?:passed|failed)|passed \([\d.]+m?s?\))$|Files=\d+, Tests=\d"
    r"|\W*+(?:\S++ ++){0,8}\d++ (?:passed, \d++ failed|failed, \d++ passed)(?:$|, \d| in \d| \()"
    # Any other runner: a line that is only counts, of which one is of passes or failures.
    r"|(?=.*(?i:\d (?:\w+ )?(?:pass|fail)|(?:passed|failed|failures): +\d))[\W\d]*+"
    r"(?:(?i:tests?|specs?|examples?|scenarios?|steps?|features?|assertions?|checks?|total|of|and"
    r"|completed|pass\w*|fail\w*|errors?|skip\w*|pending|undefined|incomplete)\b[\W\d]*+){2,}+$"
)
# With passing lines above it, any line that counts passes or failures will do.
_ANY_COUNT = re.compile(r"(?i:\d (?:\w++ )?(?:pass|fail)|\b(?:pass|fail|ok)\w*+:? ++\d)")
_BANNER = re.compile(
    r"platform \w+ -- |(?:cachedir|rootdir|configfile|plugins|testpaths|asyncio): |-- Docs: http"
    r"|=+ test session starts|hypothesis profile |\S+::\S+ $|(?:\S+ )?[.FEsxX]++ *+\[ *\d+%\]$"
    r"|\.{4,}+$"
    r"|[-=⎯*]{20,}+(?:$|\[\d+/\d+\]⎯$)"
    r"|\.++ ++\d+ / \d+ \( *\d+%\)$|\? +\t\S+\t\[no test files"
    r"| *+(?:# Subtest: |Start +\d+: |duration_ms: |---$|1\.\.\d+$)|TAP version|Ran all test suites"
    r"|\[INFO\] (?:Running |$|--)|\[[-=]{10}\]"
    r"|\[gw\d++\] \w++ -- |running 0 tests$|\[INFO\] ++T E S T S"
    r"|[.FEsxS]{8,}+(?: ++[\d /]++\( *+\d++%\))?$"
)
_HINT = re.compile(r"note: [^`]*+`RUST_BACKTRACE|stack backtrace:$|\[INFO\] Results:")
# Kept only when the test prints something, to say whose output it is.
_STARTED = re.compile(
    r"=== (?:RUN|PAUSE|CONT|NAME) |\[ RUN +\] |test\w*+ \([\w.]++\)$|\W*+Test .* started\b"
    r"|\S++ > .* STARTED$"
)
_RUNNING = re.compile(r"={3}|running \d+ tests?$|(?:--- )?FAIL|\[INFO\] Running |TAP version")
_OWN_OUTPUT = re.compile(r"-++ Captured |---- .* stdout ----")
_HEADING = re.compile(r"([-=_⎯])\1{2,}+ (.+) \1+$")
_OWN_OUTPUT_END = re.compile(r"failures:$|={3,}+ .* =+$|_++ .* _+$")
_PERCENT = re.compile(r" \[[ \d]{3}%\]$")
_TAP_DETAIL = re.compile(r" ++(?:---$|\.\.\.$|duration_ms: |type: ')")


def recognises(lines: list[str]) -> bool:
    if any(map(_COUNTS.match, lines[:3] + lines[-25:])):
        return any(map(_COUNTS.match, lines[-1:])) or share(lines, _is_sentence) < 0.3
    results = list(compress(lines, pass_marks.passing_lines(lines)))
    if len(results) >= 3 and any(map(_COUNTS.match, lines)):
        return share(lines, _is_sentence) < 0.3
    if len(results) >= max(3, 0.15 * len(lines)) and any(map(_ANY_COUNT.search, lines[-15:])):
        others = set(lines).difference(results)
        if len(results) >= 0.4 * len(lines) or not may_be_written(list(others)):
            return True
    # A checklist in a document has ticks too, so those alone are no proof.
    results = [line for line in results if pass_marks.is_certain(line)]
    results = [line for line in results if line.lstrip()[0] not in "✓✔√✅"]
    return len(results) >= max(3, 0.3 * len(lines))


def shorten(lines: list[str], omitted: Omissions) -> list[str]:
    lines = pytest_reports.without_source(lines, omitted)
    lines = without_library_frames(without_passing_blocks(lines, omitted), omitted)
    lines = without_excerpts(lines, omitted, keep_marked=True)
    kept: list[str] = []
    started = in_own_output = after_pass = False
    lines = list(filter(str.strip, lines))
    passing = pass_marks.passing_lines(lines)
    headings = headings_of_passes(lines, passing)
    for at, line in enumerate(lines):
        in_own_output = bool(_OWN_OUTPUT.match(line)) or (
            in_own_output and not _OWN_OUTPUT_END.match(line)
        )
        if after_pass and _TAP_DETAIL.match(line):
            continue
        after_pass = not in_own_output and (passing[at] or at in headings)
        is_start = bool(_STARTED.match(line))
        if (after_pass or is_start) and kept and _STARTED.match(kept[-1]):
            kept.pop()
        started = started or after_pass or is_start or bool(_RUNNING.match(line))
        if after_pass:
            omitted.add("passing line")
        elif _HINT.match(line) or (not in_own_output and _is_noise(line, started)):
            omitted.add("progress line")
        elif heading := _HEADING.match(line):
            kept.append(f"{heading[1] * 2} {heading[2]}")
        elif in_own_output:
            kept.append(line)
        elif not CARETS.match(line):
            kept.append(_without_percent(line))
    return without_repeats(without_drawing(kept, omitted), omitted)


def _is_noise(line: str, started: bool) -> bool:
    """Once tests run, a line such as "Processing order 7" may be what one of them printed."""
    from_build = not started or line.startswith(("[INFO] ", "[ERROR] ", "npm "))
    return bool(_BANNER.match(line)) or (from_build and is_progress(line))


def _is_sentence(line: str) -> bool:
    return line[0].isalpha() and len(line.split()) > 8 and not ("::" in line or "..." in line)


def _without_percent(line: str) -> str:
    return line.rpartition("[")[0].rstrip() if _PERCENT.search(line[-7:]) else line
