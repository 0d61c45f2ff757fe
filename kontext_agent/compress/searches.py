"""grep and ripgrep: every match with its line number, under a path that is printed once."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from kontext_agent.compress import diagnostics
from kontext_agent.compress.by_folder import by_folder
from kontext_agent.compress.diagnostics import UNDER_FILE
from kontext_agent.compress.folder_tree import places_as_tree
from kontext_agent.compress.lines import Omissions, sample, share
from kontext_agent.compress.times import TIME

_MAX_PATH = 400
_HEADING_COST = 30  # in characters
# A drive, or the revision that `git grep` searched, may come before the path.
_NUMBERED = re.compile(r"((?:[\w.~^/-]{1,40}+:(?=[^\d\s]))??[^\s:][^:]{0,400}+):(\d++):(.*)")
_UNNUMBERED = re.compile(r"([^\s:/]*+/[^\s:]++|[\w-]++\.[a-z]{1,4}(?=:[^ ]|:  )):()(.*)")
_UNDER_HEADING = re.compile(r"(\d++)([:=-])(.*)")
_PATH = re.compile(r"(?:[\w.~^/-]++:)?[^\s:]*[A-Za-z][^\s:]*$|[\w./ -]+\.[A-Za-z]\w*$")
_NO_PATH = re.compile(r"^//|,.*,")
_COUNT = re.compile(r"[^:]++:\d++$")
_HOUR = re.compile(r"[T\[=\"]\d\d$")
_COLUMN = re.compile(r"(\d++) (\d++):(?!\d\d:)\s*+")
# The function that a match is in, from `git grep -p`.
_FUNCTION = re.compile(r"([^\s:=]++)=(\d++=)(.*)")
_INDENTED = re.compile(r"\d[:-]\s")
_NOTICE = re.compile(r"--$|Binary file |(?:grep|rg): ")


def recognises(lines: list[str]) -> bool:
    findings = share(lines, lambda line: diagnostics.parse(line) or UNDER_FILE.match(line))
    if findings >= 0.5 or share(lines, _COUNT.match) > 0.9:
        return False
    if _has_headings(lines):
        return True
    paths = {found[0] for line in lines if (found := _match(line))}
    known = share(lines, lambda line: _NOTICE.match(line) or _match(line) or _context(line, paths))
    return bool(paths) and known >= 0.9


def shorten(lines: list[str], omitted: Omissions) -> list[str]:
    omitted.add("indent", sum(1 for line in lines if _INDENTED.search(line, 0, _MAX_PATH)))
    if _has_headings(sample(lines)):
        lines = list(_with_paths(lines))
    return list(_grouped(list(filter(None, lines))))


def _grouped(lines: list[str]) -> Iterator[str]:
    """A context line starts with a space. Its number follows from that of the match."""
    matches = [_match(line) for line in lines]
    if all(_COLUMN.match(found[1]) for found in matches if found):
        matches = [m and (m[0], _COLUMN.sub(r"\1:\2 ", m[1], count=1)) for m in matches]
    paths = {found[0] for found in matches if found}
    files: list[tuple[str, list[str]]] = []
    notices = []
    gap = False
    for line, match in zip(lines, matches, strict=True):
        found = _context(line, paths) or match
        if line == "--":
            gap = True
        elif not found:
            notices.append(line)
        else:
            if not files or found[0] != files[-1][0]:
                files.append((found[0], []))
            elif gap:
                files[-1][1].append("--")
            gap = False
            files[-1][1].append(found[1])
    yield from _by_file_or_text(files)
    yield from notices


def _by_file_or_text(files: list[tuple[str, list[str]]]) -> Iterator[str]:
    """A line that many files have is printed once, with its places. Context keeps its order."""
    rows = [(path, *row.partition(" ")[::2]) for path, shown in files for row in shown]
    if any(number in ("", "--") for _, number, _ in rows):
        files.sort(key=lambda file: file[0])
        # An indented name would look like a line of context.
        yield from by_folder([(path, "\n".join(["", *shown])) for path, shown in files], "…/")
        return
    places: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for path, number, text in rows:
        places[text][path].append(number)
    matches = Counter(path for path, _, _ in rows)
    common = {text: paths for text, paths in places.items() if _is_common(text, paths, matches)}
    others: dict[str, dict[str, str]] = defaultdict(dict)
    for path, _, text in rows:
        if text not in common and text not in others[path]:
            others[path][text] = f"\n{_numbers(places[text][path])} {text}"
    yield from by_folder([(path, "".join(others[path].values())) for path in sorted(others)])
    for text, paths in common.items():
        yield f"[in {len(paths)} files] {text}"
        yield from places_as_tree(paths)


def _numbers(numbers: list[str]) -> str:
    """Of the lines in a file that have one text. With no numbers, they are counted."""
    if ":" not in numbers:
        return ",".join(numbers)
    return f"×{len(numbers)}" if len(numbers) > 1 else ":"


def _is_common(text: str, paths: dict[str, list[str]], matches: Counter[str]) -> bool:
    """A file with other matches is named again for this text, which must save more than that."""
    again = [path for path, numbers in paths.items() if len(numbers) < matches[path]]
    cost = _HEADING_COST + sum(len(path.rpartition("/")[2]) + 8 for path in again)
    return (len(paths) - 1) * len(text) > cost


def _match(line: str) -> tuple[str, str] | None:
    """The path, and the line as it is shown under that path."""
    found = _FUNCTION.match(line) or _NUMBERED.match(line) or _UNNUMBERED.match(line)
    if not found or not _is_path(found[1]):
        return None
    if _HOUR.search(found[1]) and TIME.match(line, max(found.end(1) - 2, 0)):
        return None
    return found[1], f"{found[2] or ':'} {found[3].lstrip()}"


def _context(line: str, paths: set[str]) -> tuple[str, str] | None:
    """Paths can hold dashes too, so the longest that has a match is taken."""
    head = line[:_MAX_PATH].partition(":")[0]
    end = len(head)
    while (end := head.rfind("-", 0, end)) > 0:
        if line[:end] in paths:
            numbered = _UNDER_HEADING.match(line, end + 1)
            if numbered and numbered[2] == "-":
                return line[:end], f" {numbered[3].lstrip()}"
            if head not in paths:
                return line[:end], f" {line[end + 1 :].lstrip()}"
    return None


def _is_path(text: str) -> bool:
    return len(text) <= _MAX_PATH and bool(_PATH.match(text)) and not _NO_PATH.search(text)


def _has_headings(lines: list[str]) -> bool:
    """Numbered lines with no path above them are a file being read, and not a search."""
    headings = [line for line in lines if line != "--" and not _UNDER_HEADING.match(line)]
    return (
        1 < len(headings) <= len(lines) / 2
        and headings[0] == lines[0]
        and all(_is_path(line) and ("." in line or "/" in line) for line in headings)
    )


def _with_paths(lines: list[str]) -> Iterator[str]:
    """Lines under a heading, as they are printed with no headings."""
    path = ""
    for line in lines:
        if found := _UNDER_HEADING.match(line):
            yield f"{path}{found[2]}{line}"
        elif _is_path(line):
            path = line
        else:
            yield line
