"""Unified diffs: every changed line as it is, with the line above it and short headers."""

import re
from collections.abc import Iterator

from kontext_agent.compress import git_log, older_diffs
from kontext_agent.compress.lines import Omissions, sample, share

_HUNK = re.compile(r"@@ -\d{1,9}(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@(.*)")
_START = re.compile(r"diff |--- |Index: |From [0-9a-f]{40} |Only in |commit [0-9a-f]{7}")
_HEADER = re.compile(r"index [0-9a-f]+\.\.|(?:dis)?similarity index ")
_NAME = re.compile(r"\w")
_PARAMETERS = re.compile(r"(?<=\w)\(.*")
_EPOCH = re.compile(r"\t19(?:70-01-01|69-12-31)")
LOCK_FILE = re.compile(
    r"(?:\.lock|\.lockfile|-lock\.(?:json|yaml)|\.lock\.(?:json|hcl)|Package\.resolved|npm-shrinkwrap\.json|\bgo\.sum)$"
)


def recognises(lines: list[str]) -> bool:
    if any(map(_HUNK.match, lines)):
        return bool(_START.match(lines[0])) or _is_mostly_diff(lines)
    if older_diffs.recognises(lines):
        return True
    return lines[0].startswith("diff --git ") or share(lines, git_log.STAT.match) > 0.9


def shorten(lines: list[str], omitted: Omissions) -> list[str]:
    if older_diffs.recognises(sample(lines)):
        return older_diffs.shorten(lines, omitted)
    kept: list[str] = []
    between: list[str] = []
    path = ""
    scope = None
    at = 0
    while at < len(lines):
        line = lines[at]
        at += 1
        if hunk := _HUNK.match(line):
            end = _hunk_end(lines, at, int(hunk[1] or 1), int(hunk[3] or 1))
            kept += _headers(between, omitted)
            between = []
            if LOCK_FILE.search(path):
                changed = sum(row.startswith(("+", "-")) for row in lines[at:end])
                omitted.add(f"{path} change", changed)
            else:
                # git names the function that a hunk is in. Its name will do, and only once.
                is_new = (path, hunk[4]) != scope
                scope = path, hunk[4]
                name = _PARAMETERS.sub("", hunk[4]) if is_new else ""
                kept += _hunk(lines[at:end], int(hunk[2]), name, omitted)
            at = end
        elif line.startswith("@@@"):
            # A merge's hunks have a column of signs for each parent, and stay as they are.
            end = at
            while end < len(lines) and lines[end].startswith((" ", "+", "-", "\\")):
                end += 1
            kept += [*_headers(between, omitted), *lines[at - 1 : end]]
            between, at = [], end
        else:
            if line.startswith(("--- ", "+++ ")) and "/dev/null" not in line:
                path = line[4:].partition("\t")[0].removeprefix("a/").removeprefix("b/")
            between.append(line)
    return kept + _headers(between, omitted)


def _is_mostly_diff(lines: list[str]) -> bool:
    has_header = any(line.startswith("+++ ") for line in lines)
    fenced = any(line.startswith(("```", '"""')) for line in lines)
    return has_header and not fenced and share(lines, _is_diff_line) >= 0.97


def _is_diff_line(line: str) -> bool:
    return bool(line[0] in " +-@\\" or _START.match(line) or _HEADER.match(line))


def _hunk_end(lines: list[str], at: int, old: int, new: int) -> int:
    """By the header's counts, since a removed line can look like a header."""
    while at < len(lines):
        sign = lines[at][:1] or " "
        if sign not in " +-\\" or (old <= 0 and new <= 0 and sign != "\\"):
            break
        old -= sign in " -"
        new -= sign in " +"
        at += 1
    return at


def _hunk(lines: list[str], number: int, scope: str, omitted: Omissions) -> Iterator[str]:
    """Each run of lines follows "@@" and its first line's number in the new file."""
    changed = [line[:1] not in ("", " ") for line in lines]
    if not any(changed) or any(_has_changed_words(line) for line in lines if line[:1] == " "):
        # --word-diff marks its changes inside the lines.
        changed = [True] * len(lines)
    in_run = False
    for at, line in enumerate(lines):
        is_above = any(changed[at + 1 : at + 2])
        if changed[at] or (is_above and (in_run or _NAME.search(line))):
            if not in_run:
                yield f"@@ {number}{scope}"
            in_run, scope = True, ""
            yield line
        else:
            in_run = False
            omitted.add("context line")
        number += not line.startswith(("-", "\\"))


def _has_changed_words(line: str) -> bool:
    return "-]" in line.partition("[-")[2] or "+}" in line.partition("{+")[2]


def _without_plain_headers(lines: list[str]) -> Iterator[str]:
    """`diff -ru` names both files twice, and gives their times."""
    for at, line in enumerate(lines):
        following = "".join(lines[at + 1 : at + 2])
        if line.startswith("diff ") and "--git" not in line and following.startswith("--- "):
            continue
        if line.startswith("--- ") and _same_file(line, following):
            continue
        # A time at the epoch marks a file that is missing on that side.
        is_dated = line.startswith(("--- ", "+++ ")) and not _EPOCH.search(line)
        yield line.partition("\t")[0] if is_dated else line


def _same_file(old: str, new: str) -> bool:
    """In two folders that are compared, or before and after a formatter."""
    paths = (line[4:].partition("\t")[0].removesuffix(".orig") for line in (old, new))
    names = {path.split("/", 1)[-1] for path in paths}
    return new.startswith("+++ ") and len(names) == 1 and not _EPOCH.search(old)


def _headers(lines: list[str], omitted: Omissions) -> list[str]:
    """What stands between hunks: the headers of files and commits."""
    kept: list[str] = []
    in_git_header = False
    for line in _without_plain_headers(lines):
        if line.startswith("diff --git "):
            in_git_header = True
            names = line.removeprefix("diff --git ")
            old, new = names[: len(names) // 2], names[len(names) // 2 + 1 :]
            kept.append(f"diff {new[2:]}" if (old[:2], old[2:]) == ("a/", new[2:]) else line)
        elif not (in_git_header and (_HEADER.match(line) or line.startswith(("--- ", "+++ ")))):
            kept.append(line)
    has_commit = any(git_log.COMMIT.match(line) or git_log.STAT.match(line) for line in kept)
    return git_log.shorten(kept, omitted) if has_commit else kept
