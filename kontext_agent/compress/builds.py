"""Compilers, linters and installers: every error and warning, with no progress or quoted source."""

import re
from itertools import groupby, pairwise, takewhile

from kontext_agent.compress import diagnostics, like_lines, logs, marked_lines
from kontext_agent.compress.diagnostics import ARROW, UNDER_FILE, Diagnostic
from kontext_agent.compress.drawn_lines import without_drawing
from kontext_agent.compress.excerpts import CARETS, GUTTER, without_excerpts
from kontext_agent.compress.lines import Omissions, share
from kontext_agent.compress.progress import is_progress, is_step, progress_lines, rising_percentages
from kontext_agent.compress.repeats import without_repeats
from kontext_agent.compress.source_text import may_be_written
from kontext_agent.compress.traces import without_library_frames

# The line number that follows says the same.
_FUNCTION = re.compile(r"\S++ (?:In (?:member )?function .*|At top level:)$")
_SATISFIED = re.compile(r"Requirement already satisfied: ([\w.-]++)\S*+ in .* (\([^()]++\))$")
_ENTERING = re.compile(r"g?make(?:\[\d+\])?: Entering directory")
_OTHER = re.compile(
    r"npm (?:warn|error) |(?:Setting up|Inst) \S+ [(\[]|#\d+ "
    r"|.*\.\.\. ?OK$| ?\+ \S+(?:==|@| v?)\d++\."
)
_MAVEN = re.compile(r"\[(?:INFO|WARNING|ERROR)\]")
_FILE_OR_VERSION = re.compile(r"\w[./]\w|-----|\d%|\d, ")
_HEADLINE = re.compile(
    r"[│ ]{0,4}(?:[Ee]rror|[Ww]arning|ERROR|WARNING)(?:\[\w++\])?(?::| in) \S"
    r"|\W \[(?:ERROR|WARNING)\] |.*\s[\w./-]{1,200}\.[a-z]{1,4}:\d++:\d++$"
)
_OUTCOME = re.compile(
    r"^\W{0,3}(?:BUILD (?:SUCCESS|FAIL)|Build (?:succeeded|FAILED|completed|failed)"
    r"|(?:Apply|Bundle|Destroy) complete!|Plan: \d|Successfully (?:built|installed|tagged) "
    r"|(?:[\w.]++ ){0,4}(?i:built|done|compiled|finished|installed|added)(?: [\w,]++){0,6}"
    r" in [\d.]++ ?m?s\b|(?:\[ERROR\] )?Found \d++ (?:errors?|issues?|warnings?)\b)"
)
_INSIDE_LIBRARY = re.compile(
    r"/usr/\S++ ++(?:required (?:from|by) |note: |In (?:instantiation|substitution) of )"
    r"|(?:In file included| ++) ?from /usr/| *+(?:-->|:::) /rustc/"
)
_LINT_LINK = re.compile(r"^= help: for further information visit [^#]++#")
_DETAIL = re.compile(r"\s(?!\s*+\d++ \w++\(s\))|help: |note: |\[(?:ERROR|WARNING)\]  ")


def recognises(lines: list[str]) -> bool:
    lines = list(marked_lines.as_one_line(lines, Omissions()))
    findings = sum(map(_is_finding, lines))
    rising = rising_percentages(lines)
    steps = [line for at, line in enumerate(lines) if at in rising or _is_step(line)]
    # Sentences can start with "Building" too, but a tool names a version or a file.
    named = sum(1 for line in steps if _FILE_OR_VERSION.search(line))
    if any(line.startswith("[INFO] ---") for line in lines):
        return share(lines, lambda line: _MAVEN.match(line) or is_progress(line)) >= 0.4
    quoted = sum(2 if CARETS.match(line) else bool(GUTTER.match(line)) for line in lines)
    quoted += sum(1 for line in lines if _INSIDE_LIBRARY.match(line))
    known = findings + len(steps) + (quoted if findings else 0)
    if (findings or named >= 3) and known >= 0.4 * len(lines):
        return True
    # Less will do if it ends as a build does, or has findings, and reads like nobody's writing.
    outcomes = sum(1 for line in lines[-8:] if _OUTCOME.search(line))
    headlines = sum(1 for line in lines if _HEADLINE.match(line))
    if 2 * outcomes + findings + headlines < 2 or logs.recognises(lines):
        return False
    others = [line for line in lines if not (GUTTER.match(line) or _is_step(line))]
    others = [line for line in others if not line[0].isspace() and not _is_finding(line)]
    is_plain = lines[0] == "╷" or _OUTCOME.match(lines[-1]) or (outcomes and named >= 3)
    return bool(is_plain) or not may_be_written(others or lines)


def shorten(lines: list[str], omitted: Omissions) -> list[str]:
    lines = without_library_frames(list(marked_lines.as_one_line(lines, omitted)), omitted)
    lines = without_excerpts(without_drawing(lines, omitted), omitted, keep_marked=False)
    items = _with_diagnostics(_without_noise(lines, omitted))
    kept: list[str] = []
    seen: set[tuple[str, str, str]] = set()
    for is_text, group in groupby(items, lambda item: isinstance(item, str)):
        run = list(group)
        if is_text:
            kept += like_lines.joined(without_repeats(list(map(str, run)), omitted))
            continue
        found = {(d.path, d.place, d.text): d for d in run if isinstance(d, Diagnostic)}
        new = [diagnostic for key, diagnostic in found.items() if key not in seen]
        omitted.add("repeated finding", len(run) - len(new))
        seen.update(found)
        kept += diagnostics.grouped(new)
    return kept


def _is_finding(line: str) -> bool:
    return bool(diagnostics.parse(line) or ARROW.match(line) or UNDER_FILE.match(line))


def _is_heading(line: str, path: str) -> bool:
    """The name of the file or package, which the findings under it repeat."""
    folder = path.rpartition("/")[0]
    return line == path or (line.startswith("# ") and bool(folder) and line.endswith(f"/{folder}"))


def _is_step(line: str) -> bool:
    return is_step(line) or any(p.match(line) for p in (_SATISFIED, _ENTERING, _OTHER))


def _without_noise(lines: list[str], omitted: Omissions) -> list[str]:
    kept: list[str] = []
    after_finding = False
    progress = progress_lines(lines)
    for at, (line, following) in enumerate(pairwise([*lines, ""])):
        if not line.strip():
            continue
        if _INSIDE_LIBRARY.match(line):
            omitted.add("library frame")
        elif _is_finding(line):
            after_finding = True
            kept.append(line)
        elif (after_finding and CARETS.match(following)) or CARETS.match(line):
            omitted.add("source line")
        elif kept and _is_finding(kept[-1]) and any(map(CARETS.match, lines[at + 2 : at + 3])):
            kept.append(f" {line}")  # the rest of a wrapped message
        elif _FUNCTION.match(line):
            omitted.add("function name")
        elif progress[at] and not (after_finding and _DETAIL.match(line) and not is_progress(line)):
            omitted.add("progress line")
        elif _ENTERING.match(line) and kept and _ENTERING.match(kept[-1]):
            omitted.add("progress line")
            kept[-1] = line
        elif installed := _SATISFIED.match(line[:2000]):
            kept.append(f"already satisfied: {installed[1]} {installed[2]}")
        else:
            kept.append(line)
    return kept


def _take_message(items: list[str | Diagnostic]) -> list[str]:
    """The lines above a place: those from the nearest headline on, or else the last."""
    texts = [str(item) for item in takewhile(lambda item: isinstance(item, str), items[:-5:-1])]
    size = next((n for n, text in enumerate(texts, 1) if _HEADLINE.match(text)), 1)
    del items[-size:]
    return [text.strip() for text in reversed(texts[:size])]


def _with_diagnostics(lines: list[str]) -> list[str | Diagnostic]:
    items: list[str | Diagnostic] = []
    for line, following in pairwise([*lines, ""]):
        last = items[-1] if items else None
        if (arrow := ARROW.match(line)) and isinstance(last, str):
            message, *details = _take_message(items)
            details += [arrow["scope"]] if arrow["scope"] else []
            items.append(Diagnostic(arrow["path"], arrow["place"][1:], message, details))
        elif (row := UNDER_FILE.match(line)) and last is not None:
            if isinstance(last, str):
                items.pop()
            path = last if isinstance(last, str) else last.path
            message = re.sub(r"  ++", " ", row["message"])
            items.append(Diagnostic(path, row["place"], message))
        elif found := diagnostics.parse(line):
            if isinstance(last, Diagnostic) and found.message.startswith("note"):
                last.details.append(line.removeprefix(f"{last.path}:"))
            elif isinstance(last, str) and _is_heading(last, found.path):
                items[-1] = found
            else:
                items.append(found)
        elif line[0].isspace() and (ARROW.match(following) or _HEADLINE.match(line)):
            items.append(line)  # the next finding's message
        elif isinstance(last, Diagnostic) and _DETAIL.match(line):
            # The help of a finding that `--fix` corrects only words the message as an order.
            if not (line.startswith("help: ") and "[*]" in last.message) or ARROW.match(following):
                last.details.append(_LINT_LINK.sub("lint: ", line.removeprefix("[ERROR]").strip()))
        else:
            items.append(line)
    return items
